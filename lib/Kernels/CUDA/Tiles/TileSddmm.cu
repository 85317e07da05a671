// SDDMM on dense tiles. A block computes one tile of one head whole, and keeps the stored entries.
#include "StripProducts.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarps = 4, kThreads = kWarps * kWarpSize, kStages = 3;
template <class T>
constexpr int kStep = 2 * kStepDepth<T>;

template <class T, bool kIsTf32, int kHeight>
struct Shared {
  SharedTile<T, kIsTf32, kHeight, kStep<T>> lhs[kStages];
  SharedTile<T, kIsTf32, kTileColumns, kStep<T>> rhs[kStages];
  int32_t columns[kTileColumns];
};

template <class T, bool kIsTf32, int kHeight>
__global__ void __launch_bounds__(kThreads) sampleTile(const __grid_constant__ SddmmProblem problem,
                                                       const __grid_constant__ DenseTiles tiles) {
  constexpr int kWarpsDown = kHeight / kFragmentRows, kColumns = kTileColumns * kWarpsDown / kWarps;
  auto &shared = sharedMemory<Shared<T, kIsTf32, kHeight>>();
  const RowShape &shape = problem.shape;
  int64_t number = blockIdx.x % tiles.count, head = blockIdx.x / tiles.count;
  const DenseTile tile = tiles.tiles[number];
  Strip strip = tiles.strips[tile.strip];
  if (int place = threadIdx.x; place < kTileColumns)
    shared.columns[place] = place < tile.width ? tiles.column(number, tile, place) : -1;
  __syncthreads();

  int warp = threadIdx.x / kWarpSize;
  int firstRow = warp % kWarpsDown * kFragmentRows, firstPlace = warp / kWarpsDown * kColumns;
  int64_t firstOfRhs = problem.rhs.firstRowFor(strip.firstRow);
  int copy = 0, feature = 0;
  auto load = [&](int stage) {
    auto from = [&](const T *row) {
      return featuresAt(row + head * shape.features + feature, shape.heads, shape.features,
                        shape.features - feature);
    };
    from(problem.lhsRow<T>(copy, strip.firstRow))
        .template gather<kThreads>(shared.lhs[stage],
                                   [&](int row) { return row < strip.rows ? row : -1; });
    from(problem.rhsRow<T>(copy, firstOfRhs))
        .template gather<kThreads>(shared.rhs[stage],
                                   [&](int place) { return shared.columns[place]; });
    feature += kStep<T>;
    if (feature >= shape.features) {
      feature = 0;
      ++copy;
    }
  };
  Fragments<kColumns> sums{};
  auto multiply = [&](int stage) {
    addDots<T, kIsTf32>(shared.lhs[stage].from(firstRow), shared.rhs[stage].from(firstPlace),
                        kStep<T>, sums);
  };
  pipeline<kStages>(static_cast<int>(shape.copies * ceilDiv(shape.features, kStep<T>)), load,
                    multiply);

  uint64_t masks[2] = {};
  int64_t firstEntries[2] = {};
#pragma unroll
  for (int own = 0; own < 2; ++own)
    if (int row = firstRow + rowOfCell(2 * own); row < strip.rows) {
      masks[own] = tiles.mask(tile, row);
      firstEntries[own] =
          IndexArray{problem.pattern.offsets}[strip.firstRow + row] + tiles.rank(number, row);
    }
  sums.forEach([&](float sum, int fragment, int cell) {
    int place = firstPlace + columnOfCell(fragment, cell);
    if (uint64_t mask = masks[cell / 2]; (mask >> place & 1) != 0) {
      int64_t entry = firstEntries[cell / 2] + countBits(lowBits(mask, place));
      static_cast<T *>(problem.result.data)[entry * shape.heads + head] = narrow<T>(sum);
    }
  });
}

template <class T, bool kIsTf32, int kHeight>
void launchTiles(Stream &stream, const SddmmProblem &problem, const DenseTiles &tiles) {
  launch(stream, sampleTile<T, kIsTf32, kHeight>,
         blocks(problem.shape.heads * tiles.count, kThreads, sizeof(Shared<T, kIsTf32, kHeight>)),
         problem, tiles);
}

struct Kernels final : TileSddmmKernels {
  TileRules rules(const ProductKind &kind) const override {
    if (kind.shape.features < 32 ||
        kind.shape.copies * kind.shape.features > longestSum(kind.dtype) ||
        !mayGainByTiles(kind.dtype, kind.rowCount, kind.nnz))
      return {};
    // Finding a tile's rows and storing its entries take as long for any depth.
    double placing = 450.0 / static_cast<double>(kind.shape.copies * kind.shape.features);
    return {{64, costFor(kind.dtype, kind.allowsTf32, 4, 6, 24) + 1.3 * placing},
            {32, costFor(kind.dtype, kind.allowsTf32, 3, 4.5, 13) + placing}};
  }

  void multiply(Stream &stream, const SddmmProblem &problem, const DenseTiles &tiles,
                bool allowsTf32) const override {
    dispatchPrecision<TileTypes>(problem.result.dtype, allowsTf32, [&]<class T, bool kIsTf32>() {
      if (tiles.strips.height == 64)
        launchTiles<T, kIsTf32, 64>(stream, problem, tiles);
      else
        launchTiles<T, kIsTf32, 32>(stream, problem, tiles);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
