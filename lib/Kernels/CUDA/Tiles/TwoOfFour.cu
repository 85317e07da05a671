// The values are first written out as the tensor cores take them. A block then makes one patch of
// the result after another: one thread has the operands copied, and two warpgroups multiply.
#include "sparse-mlir/Kernels/Tiles/TwoOfFour.h"

#include "Kernels/CUDA/Core/GroupProduct.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Core/StageRing.cuh"
#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kGroups = 2, kPatchRows = kGroups * kGroupRows, kPatchColumns = 256;
/// A step multiplies this many columns of the matrix.
constexpr int kStepColumns = kWordBits;
/// Each needs a register of its own, so the steps come in whole sets of so many.
constexpr int kStepsInFlight = 2;
constexpr int kMultiplyingThreads = kGroups * kGroupThreads;
constexpr int kThreads = kMultiplyingThreads + kWarpSize;

/// Which positions a pattern stores, a step of a row at a time.
struct StoredPositions {
  StoredPositions(const PatternView &pattern, const SelectionWord *words)
      : words(words), columnCount(pattern.columnCount),
        steps(static_cast<int>(roundUp(ceilDiv(columnCount, kStepColumns), kStepsInFlight))) {}

  __device__ SelectionWord at(int64_t row, int step) const {
    uint64_t first = row * columnCount + step * kStepColumns, shift = first % kWordBits;
    int64_t width = min(columnCount - step * kStepColumns, int64_t{kStepColumns});
    if (width <= 0)
      return {};
    SelectionWord low = words[first / kWordBits];
    uint64_t bits = low.bits >> shift;
    if (shift + width > kWordBits)
      bits |= words[first / kWordBits + 1].bits << (kWordBits - shift);
    return {bits & firstBits(width), low.rank + countBits(lowBits(low.bits, shift))};
  }

  const SelectionWord *words;
  int64_t columnCount;
  int steps;
};

__device__ uint64_t withoutFirstOfEachFour(uint64_t bits) {
  return bits & ((bits << 1 & 0xEEEEEEEEEEEEEEEE) | (bits << 2 & 0xCCCCCCCCCCCCCCCC) |
                 (bits << 3 & 0x8888888888888888));
}

/// A warp takes a row. Gives the length of its surplus, and writes that to `list` unless it is
/// null.
__device__ int findSurplus(const StoredPositions &stored, int64_t row, SurplusEntry *list) {
  int count = 0;
  for (int step = laneNumber(); step - laneNumber() < stored.steps; step += kWarpSize) {
    SelectionWord word = step < stored.steps ? stored.at(row, step) : SelectionWord{};
    uint64_t surplus = withoutFirstOfEachFour(withoutFirstOfEachFour(word.bits));
    int end = count + warpPrefixSum(countBits(surplus));
    for (; list && surplus != 0; surplus &= surplus - 1) {
      int place = lowestBit(surplus);
      list[end - countBits(surplus)] = {
          static_cast<int32_t>(word.rank + countBits(lowBits(word.bits, place))),
          static_cast<int32_t>(row), step * kStepColumns + place};
    }
    count = shuffleFrom(end, kWarpSize - 1);
  }
  return count;
}

template <class T>
using StepValues = TwoOfFourTile<T>[kGroups];

/// Gives the pack for 16 positions of a step, and adds their places above bit `shift`.
template <class T>
__device__ __forceinline__ Pack<T> keepTwoOfFour(SelectionWord word, int firstPosition,
                                                 const T *values, unsigned &places, int shift) {
  values += word.rank + countBits(lowBits(word.bits, firstPosition));
  auto bits = static_cast<unsigned>(word.bits >> firstPosition);
  Pack<T> kept;
#pragma unroll
  for (int lane = 0; lane < kPackWidth<T>; lane += 2, bits >>= 4) {
    // Zeros make up for entries that are missing. These are the places for each set of four bits.
    constexpr uint64_t kPlaces = [] {
      uint64_t table = 0;
      for (unsigned four = 0; four < 16; ++four) {
        uint64_t first = std::countr_zero(four | 4);
        uint64_t second = std::countr_zero((four & -(2U << first)) | 8);
        table |= (first | second << 2) << 4 * four;
      }
      return table;
    }();
    unsigned four = bits & 15, both = kPlaces >> 4 * four & 15;
    unsigned hasFirst = (four & 7) != 0, count = __popc(four);
    kept[lane] = hasFirst ? values[0] : T{};
    kept[lane + 1] = count > hasFirst ? values[hasFirst] : T{};
    places |= both << (shift + 2 * lane);
    values += count;
  }
  return kept;
}

/// A block takes one step of a strip. `written` is `[strips, steps]`.
template <class T>
__global__ void __launch_bounds__(kMultiplyingThreads)
    writeValues(StoredPositions stored, int memberRows, int stripsInMember, const T *values,
                StepValues<T> *written) {
  using Tile = TwoOfFourTile<T>;
  unsigned member = blockIdx.x;
  int step = takeDigit(member, stored.steps), group = threadIdx.x / kGroupThreads;
  int firstRow = takeDigit(member, stripsInMember) * kPatchRows + group * kGroupRows;
  SelectionWord words[2] = {};
#pragma unroll
  for (int own = 0; own < 2; ++own)
    if (int row = firstRow + Tile::ownRow(own); row < memberRows)
      words[own] = stored.at(member * memberRows + row, step);
  unsigned places = 0;
  Pack<T> upper = keepTwoOfFour(words[0], Tile::ownColumn(), values, places, 0);
  Pack<T> lower = keepTwoOfFour(words[1], Tile::ownColumn(), values, places, 16);
  written[blockIdx.x][group].set(upper, lower, places);
}

/// Where the sums of a row's surplus are, by the first of its entries.
struct SurplusSums {
  __device__ float *of(int64_t copy, int64_t first) const {
    return data + (copy * surplus.counts.entries + first) * features;
  }

  Surplus surplus;
  int64_t features;
  float *data;
};

template <class T>
SurplusSums addSurplus(Stream &stream, const SpmmProblem &problem, const Surplus &surplus) {
  constexpr int kWidth = kPackWidth<float>;
  int64_t features = problem.shape.features;
  int64_t count = problem.shape.copies * surplus.counts.entries * features;
  SurplusSums sums{surplus, features, stream.scratch<float>(count)};
  Loops::forEach(stream, count / kWidth, [=] __device__(int64_t copy) {
    int64_t feature = takeDigit(copy, features / kWidth) * kWidth;
    int first = takeDigit(copy, sums.surplus.counts.entries), row = sums.surplus.entries[first].row;
    if (first != sums.surplus.offsets[row])
      return;
    Pack<float> total{};
    for (int index = first, end = sums.surplus.offsets[row + 1]; index < end; ++index) {
      SurplusEntry each = sums.surplus.entries[index];
      float value = widen(static_cast<const T *>(problem.values.data)[each.entry]);
      auto factors =
          loadFactors<kWidth>(problem.denseFor<T>(copy, row) + each.column * features + feature);
#pragma unroll
      for (int k = 0; k < kWidth; ++k)
        total[k] += value * factors[k];
    }
    storePack(sums.of(copy, first) + feature, total);
  });
  return sums;
}

template <class T>
struct Stage {
  SwizzledTile<T, kStepColumns, kPatchColumns> dense;
  StepValues<T> values;
};
template <class T>
using Ring = StageRing<Stage<T>, 5>;

template <class T>
struct Product {
  CUtensorMap dense;
  SpmmProblem problem;
  SurplusSums surplusSums;
  const StepValues<T> *values;
  Strips strips;
  int steps, stripCount, panels, patches;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

/// Patches that run at the same time read the same panel of the dense operand.
struct Patch {
  template <class T>
  __device__ Patch(const Product<T> &product, int number)
      : strip(takeDigit(number, product.stripCount)),
        firstFeature(takeDigit(number, product.panels) * kPatchColumns), copy(number) {}

  int strip, firstFeature, copy;
};

template <class T>
__device__ __forceinline__ void copyOperands(const Product<T> &product, Patch patch,
                                             Ring<T> &ring) {
  int member = patch.copy * product.strips.members + product.strips[patch.strip].member;
  for (int step = 0; step < product.steps; ++step) {
    Stage<T> &stage = ring.startFilling();
    ring.copy(stage.values, product.values[int64_t{patch.strip} * product.steps + step]);
    ring.copy(stage.dense, product.dense, member, step * kStepColumns, patch.firstFeature);
  }
}

/// The rows and columns of a patch that one warp has.
struct WarpShare {
  template <class T>
  __device__ WarpShare(const Product<T> &product, Patch patch)
      : width(min(product.problem.shape.features - patch.firstFeature, int64_t{kPatchColumns})) {
    Strip strip = product.strips[patch.strip];
    int skipped = threadIdx.x / kWarpSize * kFragmentRows;
    firstRow = strip.firstRow + skipped;
    rows = min(strip.rows - skipped, kFragmentRows);
  }

  int width, firstRow, rows;
};

template <class T>
__device__ __forceinline__ Fragments<kPatchColumns> loadSurplus(const Product<T> &product,
                                                                Patch patch, WarpShare share) {
  const int32_t *offsets = product.surplusSums.surplus.offsets + share.firstRow;
  int first[2], end[2];
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    bool exists = rowOfCell(2 * own) < share.rows;
    first[own] = exists ? offsets[rowOfCell(2 * own)] : 0;
    end[own] = exists ? offsets[rowOfCell(2 * own) + 1] : 0;
  }
  Fragments<kPatchColumns> sums{};
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    const float *from =
        product.surplusSums.of(patch.copy, first[own]) + patch.firstFeature + columnOfCell(0, 0);
    int width = first[own] < end[own] ? share.width : 0;
#pragma unroll
    for (int fragment = 0; fragment < sums.kCount; ++fragment)
      if (fragment * kFragmentColumns < width) {
        Pack<float, 2> pair = loadPack<2>(from + fragment * kFragmentColumns);
        sums.cells[fragment][2 * own] = pair[0];
        sums.cells[fragment][2 * own + 1] = pair[1];
      }
  }
  return sums;
}

/// It reads the stored sums again, as no registers are left beside them. A lane has one pack of
/// each row.
template <class T>
__device__ __forceinline__ void applyEpilogue(const SpmmProblem &problem, Patch patch,
                                              WarpShare share) {
  static_assert(kWarpSize * kPackWidth<T> == kPatchColumns);
  int column = laneNumber() * kPackWidth<T>;
  if (column >= share.width)
    return;
  column += patch.firstFeature;
#pragma unroll 4
  for (int row = 0; row < share.rows; ++row) {
    T *place = problem.resultRow<T>(patch.copy, share.firstRow + row) + column;
    Pack<T> pack = loadPack<kPackWidth<T>>(place);
#pragma unroll
    for (int k = 0; k < kPackWidth<T>; ++k)
      pack[k] = problem.epilogue.apply<T>(widen(pack[k]), column + k);
    storePack(place, pack);
  }
}

template <class T>
__device__ __forceinline__ void storeSums(const SpmmProblem &problem, Patch patch, WarpShare share,
                                          Fragments<kPatchColumns> &sums) {
  bool mayHaveNan = warpAny(sums.hasNonFinite(0) || sums.hasNonFinite(1));
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    int row = rowOfCell(2 * own);
    T *result = problem.resultRow<T>(patch.copy, share.firstRow + row) + patch.firstFeature;
    storeRow(sums, own, row < share.rows ? result : nullptr, share.width, true);
  }
  warpSync();
  if (!problem.epilogue.isEmpty())
    applyEpilogue<T>(problem, patch, share);
  warpSync();
  if (mayHaveNan && laneNumber() < share.rows)
    recomputeNans<T>(problem, patch.copy, share.firstRow + laneNumber(), patch.firstFeature,
                     share.width);
}

template <class T>
__device__ __forceinline__ void multiplyPatch(const Product<T> &product, Patch patch,
                                              Ring<T> &ring) {
  const WarpShare share(product, patch);
  const bool releases = laneNumber() == 0;
  Fragments<kPatchColumns> sums = loadSurplus(product, patch, share);
#pragma unroll 1
  for (int step = 0; step < product.steps;)
#pragma unroll
    for (int turn = 0; turn < kStepsInFlight; ++turn, ++step) {
      const Stage<T> &stage = ring.take();
      startSparseProduct(stage.values[threadIdx.x / kGroupThreads],
                         operand<Depth::DownColumns>(stage.dense), sums);
      finishProducts<kStepsInFlight - 1>();
      if (releases && step > 0)
        ring.release(1);
    }
  finishProducts(sums);
  if (releases)
    ring.release(0);
  storeSums<T>(product.problem, patch, share, sums);
}

template <class T>
__global__ void __launch_bounds__(kThreads, 1)
    multiplyPatches(const __grid_constant__ Product<T> product) {
  Ring<T> ring(sharedMemory<typename Ring<T>::Shared>(), kMultiplyingThreads / kWarpSize);
  if (threadIdx.x < kMultiplyingThreads)
    for (int patch = blockIdx.x; patch < product.patches; patch += gridDim.x)
      multiplyPatch(product, {product, patch}, ring);
  else if (laneNumber() == 0)
    for (int patch = blockIdx.x; patch < product.patches; patch += gridDim.x)
      copyOperands(product, {product, patch}, ring);
}

#else

/// Its bound tells the host that the code for this GPU lacks the instructions.
template <class T>
__global__ void __launch_bounds__(1) multiplyPatches(const __grid_constant__ Product<T>) {}

#endif

bool hasSparseProducts() {
  cudaFuncAttributes code;
  require(cudaFuncGetAttributes(&code, multiplyPatches<Half>));
  return code.maxThreadsPerBlock >= kThreads;
}

template <class T>
void multiplyAs(Stream &stream, const SpmmProblem &problem, StoredPositions stored,
                const Surplus &surplus) {
  int64_t rows = problem.pattern.rowCount, features = problem.shape.features;
  int64_t memberRows = problem.dense.rowsPerMember > 0 ? problem.dense.patternRowsPerMember : rows;
  Strips strips{rows / memberRows, memberRows, stored.columnCount, kPatchRows};
  auto *values = stream.scratch<StepValues<T>>(strips.count() * stored.steps);
  launch(stream, writeValues<T>, blocks(strips.count() * stored.steps, kMultiplyingThreads), stored,
         memberRows, strips.perMember(), problem.values.as<T>(), values);
  SurplusSums surplusSums = addSurplus<T>(stream, problem, surplus);
  int64_t panels = ceilDiv(features, kPatchColumns);
  int64_t patches = problem.shape.copies * panels * strips.count();
  launch(stream, multiplyPatches<T>,
         blocks(std::min<int64_t>(patches, of(stream).multiprocessors()), kThreads,
                sizeof(typename Ring<T>::Shared)),
         {describeForCopies(problem.dense.data, problem.shape.copies * strips.members,
                            stored.columnCount, features),
          problem, surplusSums, values, strips, stored.steps, static_cast<int>(strips.count()),
          static_cast<int>(panels), static_cast<int>(patches)});
}

__global__ void countSurplusOfRows(StoredPositions stored, int64_t rows, int32_t *offsets,
                                   SurplusCounts *counts) {
  int64_t row = threadIndex() / kWarpSize;
  int count = row < rows ? findSurplus(stored, row, nullptr) : 0;
  if (laneNumber() > 0 || row > rows)
    return;
  offsets[row] = count;
  if (count > 0) {
    atomicAdd(&counts->entries, count);
    Loops::raise(counts->mostInRow, count);
  }
}

__global__ void listSurplusOfRows(StoredPositions stored, int64_t rows, Surplus surplus) {
  if (int64_t row = threadIndex() / kWarpSize; row < rows)
    findSurplus(stored, row, surplus.entries + surplus.offsets[row]);
}

struct Kernels final : TwoOfFourKernels {
  double cost(const ProductKind &kind, SurplusCounts surplus) const override {
    constexpr double kStep = 0.47e6, kPatch = 3e6, kBytes = 1.125;
    // For each term of the surplus, and for each entry of the row that has most.
    constexpr double kSurplusTerm = 4, kLongestSurplus = 0.5e6;
    constexpr int64_t kPatchesAtOnce = 132;
    if (!isHalf(kind.dtype) || kind.shape.features % kPackWidth<Half> != 0 ||
        kind.nnz > INT32_MAX || kind.density() > 0.5 || kind.columnCount > longestSum(kind.dtype) ||
        !hasSparseProducts())
      return INFINITY;
    int64_t patches = kind.shape.copies * kind.members *
                      ceilDiv(kind.rowCount / kind.members, kPatchRows) *
                      ceilDiv(kind.shape.features, kPatchColumns);
    double patch = static_cast<double>(ceilDiv(kind.columnCount, kStepColumns)) * kStep + kPatch;
    auto terms = static_cast<double>(surplus.entries * kind.shape.copies * kind.shape.features);
    return costOfWrittenOut(kind, kBytes,
                            static_cast<double>(ceilDiv(patches, kPatchesAtOnce)) * patch +
                                terms * kSurplusTerm + surplus.mostInRow * kLongestSurplus);
  }

  SurplusCounts countSurplus(Stream &stream, const PatternView &pattern,
                             const SelectionWord *stored, int32_t *offsets) const override {
    auto *counts = stream.scratch<SurplusCounts>(1);
    stream.setBytes(counts, 0, sizeof(SurplusCounts));
    launch(stream, countSurplusOfRows, threads((pattern.rowCount + 1) * kWarpSize),
           {pattern, stored}, pattern.rowCount, offsets, counts);
    Loops::scan(stream, offsets, pattern.rowCount + 1);
    return stream.read(counts);
  }

  void listSurplus(Stream &stream, const PatternView &pattern, const SelectionWord *stored,
                   const Surplus &surplus) const override {
    launch(stream, listSurplusOfRows, threads(pattern.rowCount * kWarpSize), {pattern, stored},
           pattern.rowCount, surplus);
  }

  void multiply(Stream &stream, const SpmmProblem &problem, const SelectionWord *stored,
                const Surplus &surplus) const override {
    dispatch<HalfTypes>(problem.values.dtype, [&]<class T>() {
      multiplyAs<T>(stream, problem, {problem.pattern, stored}, surplus);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
