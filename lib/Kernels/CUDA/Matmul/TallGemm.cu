// Multiplies in `f64` and rounds once, so no bit of an operand is lost. Those tensor cores need far
// fewer instructions than the `f32` units, and so come much nearer to their peak on a shallow
// product. A block keeps a slab of the weights' columns in shared memory. Each of its warps walks
// down the rows by itself, and reads them straight into registers.
//
// TF32 has the same fragments, with sums of `f32`. cuBLAS is as quick then, but would leave the
// epilogue and the gathering of rows to further passes.
#include "TallGemm.h"

#include "FastDoubles.cuh"
#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/CUDA/Core/Staging.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarps = 16;
/// The shape of a tile.
constexpr int kTileRows = 16, kTileColumns = 8, kTileDepth = 16;
/// Four adjacent lanes share a row of a tile, with a pack each.
constexpr int kRowLanes = 4;
constexpr int kRun = kPackWidth<float>;
/// A step reads a cache line of each row.
constexpr int kStepTiles = 2, kStepDepth = kStepTiles * kTileDepth;

/// A tile of weights, as the lanes hand it to `mma`.
template <class Sum>
struct WeightTile {
  Pack<Sum, 2> halves[2][kWarpSize];
};

/// Half the depth of a tile, which takes fewer registers than the whole. `upper` and `lower` are of
/// two rows that are 8 apart. The order of the terms is free, so adjacent elements of a lane can
/// stand for the depths that `mma` expects of it.
__device__ __forceinline__ void addProduct(double (&sums)[4], const float *upper,
                                           const float *lower, Pack<double, 2> weights) {
  multiplyDoubles({upper[0], lower[0], upper[1], lower[1]}, weights.lanes, sums);
}
__device__ __forceinline__ void addProduct(float (&sums)[4], const float *upper, const float *lower,
                                           Pack<float, 2> weights) {
  multiplyFragments<float>(bitCast<uint4>(Pack<float>{{upper[0], lower[0], upper[1], lower[1]}}),
                           bitCast<unsigned>(weights[0]), bitCast<unsigned>(weights[1]), sums);
}

/// The columns of two tiles interleave, so that a lane ends up with four adjacent sums. Beyond the
/// weights there are zeros.
template <int kTiles, class Sum>
__device__ void stageWeights(const GemmProblem &problem, int firstColumn, WeightTile<Sum> *staged) {
  const GemmOperand &rhs = problem.rhs;
  int lane = laneNumber(), place = lane / kRowLanes;
  int count = roundUp(problem.depth, kStepDepth) / kTileDepth * kTiles;
#pragma unroll 4
  for (int tile = threadIdx.x / kWarpSize; tile < count; tile += kWarps) {
    int depth = tile / kTiles * kTileDepth + lane % kRowLanes * kRun;
    int column = firstColumn + tile % kTiles / 2 * 2 * kTileColumns + place / 2 * kRun +
                 tile % 2 * 2 + place % 2;
    auto at = [&](int k) {
      const auto *weights = static_cast<const float *>(rhs.data);
      return depth < problem.depth && column < problem.columns
                 ? weights[(depth + k) * rhs.rowStride + column * rhs.columnStride]
                 : 0.0F;
    };
    staged[tile].halves[0][lane] = {at(0), at(1)};
    staged[tile].halves[1][lane] = {at(2), at(3)};
  }
  __syncthreads();
}

/// A slab is `kTiles` tiles wide. Adjacent blocks have the slabs of the same rows.
template <class Sum, int kTiles, bool kGathers>
__global__ void __launch_bounds__(kWarps *kWarpSize, 1)
    multiplyTallSlabs(const __grid_constant__ GemmProblem problem, int slabs) {
  auto *staged = &sharedMemory<WeightTile<Sum>>();
  const int firstColumn = blockIdx.x % slabs * kTiles * kTileColumns;
  stageWeights<kTiles>(problem, firstColumn, staged);

  const int depth = problem.depth, columns = problem.columns, rows = problem.rows;
  const int ownRow = laneNumber() / kRowLanes, ownFirst = laneNumber() % kRowLanes * kRun;
  const int blocksOfSlab = gridDim.x / slabs;
  const int stride = blocksOfSlab * kWarps * kTileRows;
  Pack<float> ahead[2][kStepTiles];
  // Registers are short, so a lane looks up one row of a tile, and passes it on.
  [[maybe_unused]] int gathered = 0, nextGathered = 0;
  auto lookUpRow = [&](int top) {
    return kGathers ? storedRow(problem.lhsRows, min(top + laneNumber() % kTileRows, rows - 1)) : 0;
  };
  auto load = [&](int top, int first) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      int own = half * kTileRows / 2 + ownRow;
      const float *row =
          rowAddress(static_cast<const float *>(problem.lhs.data),
                     kGathers ? shuffleFrom(gathered, own) : min(top + own, rows - 1),
                     depth * static_cast<int>(sizeof(float)));
#pragma unroll
      for (int part = 0; part < kStepTiles; ++part) {
        int position = first + part * kTileDepth + ownFirst;
        ahead[half][part] =
            position < depth ? loadPackReadOnly<kRun>(row + position) : Pack<float>{};
      }
    }
  };

  int top = (threadIdx.x / kWarpSize * blocksOfSlab + blockIdx.x / slabs) * kTileRows;
  const auto *other =
      kGathers ? nullptr : static_cast<const float *>(problem.gate ? problem.gate : problem.addend);
  gathered = lookUpRow(top);
  for (load(top, 0); top < rows; top += stride) {
    nextGathered = lookUpRow(top + stride);
    if (int column = firstColumn + laneNumber() % 2 * kStepDepth;
        other && column < min(columns, firstColumn + kTiles * kTileColumns))
      prefetchToL2(other + int64_t{min(top + laneNumber() / 2, rows - 1)} * columns + column);
    Sum sums[kTiles][4] = {};
#pragma unroll 1
    for (int first = 0; first < depth; first += kStepDepth) {
      Pack<float> packs[2][kStepTiles];
      memcpy(packs, ahead, sizeof(packs));
      bool isLast = first + kStepDepth >= depth;
      gathered = isLast ? nextGathered : gathered;
      load(isLast ? top + stride : top, isLast ? 0 : first + kStepDepth);
#pragma unroll
      for (int part = 0; part < kStepTiles; ++part)
#pragma unroll
        for (int half = 0; half < 2; ++half)
#pragma unroll
          for (int tile = 0; tile < kTiles; ++tile)
            addProduct(
                sums[tile], &packs[0][part][2 * half], &packs[1][part][2 * half],
                staged[(first / kTileDepth + part) * kTiles + tile].halves[half][laneNumber()]);
    }
    auto rowOf = [&](int half) { return top + half * kTileRows / 2 + ownRow; };
    auto columnOf = [&](int tile) { return firstColumn + tile * kTileColumns + ownFirst; };
    Pack<float> others[2] = {};
    auto loadOthers = [&](int tile) {
#pragma unroll
      for (int half = 0; half < 2; ++half)
        if (other && tile < kTiles && rowOf(half) < rows && columnOf(tile) < columns)
          others[half] = loadPack<kRun>(other + int64_t{rowOf(half)} * columns + columnOf(tile));
    };
    loadOthers(0);
#pragma unroll
    for (int tile = 0; tile < kTiles; tile += 2) {
      int column = columnOf(tile);
      if (column >= columns)
        break;
      Pack<float> results[2] = {others[0], others[1]};
      loadOthers(tile + 2);
#pragma unroll
      for (int k = 0; k < kRun; ++k)
#pragma unroll
        for (int half = 0; half < 2; ++half) {
          float &result = results[half][k];
          auto sum = static_cast<float>(sums[tile + k / 2][half * 2 + k % 2]);
          sum = problem.epilogue.apply<float>(problem.addend ? sum + result : sum, column + k);
          result = problem.gate ? gated(sum, result) : sum;
        }
#pragma unroll
      for (int half = 0; half < 2; ++half)
        if (rowOf(half) < rows)
          storePack(static_cast<float *>(problem.result.data) + int64_t{rowOf(half)} * columns +
                        column,
                    results[half]);
    }
  }
}

/// The slabs are as wide as they can be without more padding.
template <class Sum, int kTiles>
void launchSlabs(Stream &stream, const GemmProblem &problem) {
  constexpr int kSlabColumns = kTiles * kTileColumns;
  if constexpr (kTiles > 2)
    if (problem.columns <= kSlabColumns / 2 ||
        (kTiles > 4 && roundUp(problem.columns, kSlabColumns / 2) % kSlabColumns != 0))
      return launchSlabs<Sum, kTiles / 2>(stream, problem);
  int64_t slabs = ceilDiv(problem.columns, kSlabColumns);
  int64_t bytes = roundUp(problem.depth, kStepDepth) * kSlabColumns * sizeof(Sum);
  int64_t blocksOfSlab = std::max<int64_t>(of(stream).multiprocessors() / slabs, 1);
  launch(stream,
         problem.lhsRows.data ? multiplyTallSlabs<Sum, kTiles, true>
                              : multiplyTallSlabs<Sum, kTiles, false>,
         blocks(blocksOfSlab * slabs, kWarps * kWarpSize, bytes), problem, slabs);
}

} // namespace

bool isTall(const GemmProblem &problem) {
  constexpr int64_t kFewestRows = 1 << 9, kMostRows = 1 << 30;
  constexpr int64_t kMostDepth = 256, kMostColumns = 512;
  return problem.result.dtype == DType::F32 && problem.batch == 1 && problem.rows >= kFewestRows &&
         problem.rows <= kMostRows && problem.depth >= kTileDepth && problem.depth <= kMostDepth &&
         problem.depth % kRun == 0 && problem.columns <= kMostColumns &&
         problem.columns % kRun == 0 && problem.lhs.columnStride == 1 &&
         problem.lhs.rowStride == problem.depth && isAligned(problem.lhs.data) &&
         isAligned(problem.result.data) && isAligned(problem.addend) && isAligned(problem.gate) &&
         hasFastDoubles();
}

void multiplyTall(Stream &stream, const GemmProblem &problem) {
  (problem.allowsTf32 ? launchSlabs<float, 8> : launchSlabs<double, 8>)(stream, problem);
}

} // namespace sparse_mlir::kernels::cuda
