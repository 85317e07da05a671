#include "TwoOfFourOperands.cuh"

#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda::two_of_four {
namespace {

/// The columns that a pack of kept values stands for.
constexpr int kPackColumns = 2 * kPackWidth<Half>;

/// Which positions a pattern stores, a step of a row at a time.
struct StoredPositions {
  StoredPositions(const PatternView &pattern, const SelectionWord *words)
      : words(words), columnCount(pattern.columnCount), steps(stepsFor(columnCount)) {}

  __device__ SelectionWord at(int64_t row, int step) const {
    int64_t width = min(columnCount - step * kStepColumns, int64_t{kStepColumns});
    if (width <= 0)
      return {};
    SelectionWord word = wordFrom(words, row * columnCount + step * kStepColumns, width);
    return {word.bits & firstBits(width), word.rank};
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

/// Of the first two entries among each four columns of a pack. Zeros make up for those that are
/// missing, at the last places.
__device__ unsigned placesIn(unsigned bits) {
  unsigned places = 0;
#pragma unroll
  for (int column = 0; column < kPackColumns; column += 4, bits >>= 4) {
    int first = __ffs(bits | 4) - 1, second = __ffs((bits & -(2U << first)) | 8) - 1;
    places |= (first | second << 2) << column;
  }
  return places;
}

/// A block takes one step of a strip.
__global__ void findPlaces(StoredPositions stored, Strips strips, StepPlaces *steps) {
  unsigned number = blockIdx.x, places = 0;
  int step = takeDigit(number, stored.steps);
  Strip strip = strips[number];
#pragma unroll
  for (int own = 0; own < 2; ++own) {
    int row = threadIdx.x / kWarpSize * kFragmentRows + rowOfCell(2 * own);
    uint64_t bits = row < strip.rows ? stored.at(strip.firstRow + row, step).bits : 0;
    places |= placesIn(bits >> laneNumber() % 4 * kPackColumns) << own * kPackColumns;
  }
  steps[blockIdx.x].ofThreads[threadIdx.x] = places;
}

/// A thread takes one pack, whose values go where `placesIn` says.
__global__ void writeKeptValues(StoredPositions stored, int rowCount, const uint16_t *values,
                                Pack<uint16_t> *kept) {
  constexpr int kStepPacks = kStepColumns / kPackColumns;
  unsigned row = threadIndex() / kStepPacks, first = threadIdx.x % kStepPacks * kPackColumns;
  int step = takeDigit(row, stored.steps);
  if (row >= rowCount)
    return;
  SelectionWord word = stored.at(row, step);
  values += word.rank + countBits(lowBits(word.bits, first));
  auto bits = static_cast<unsigned>(word.bits >> first);
  Pack<uint16_t> pack;
#pragma unroll
  for (int lane = 0; lane < kPackWidth<uint16_t>; lane += 2, bits >>= 4) {
    int hasFirst = (bits & 7) != 0, count = __popc(bits & 15);
    pack[lane] = hasFirst ? values[0] : 0;
    pack[lane + 1] = count > hasFirst ? values[hasFirst] : 0;
    values += count;
  }
  storePack(kept[threadIndex()].lanes, pack);
}

template <class T>
SurplusSums addSurplusAs(Stream &stream, const SpmmProblem &problem, const Surplus &surplus) {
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

struct Kernels final : TwoOfFourPlanKernels {
  SurplusCounts countSurplus(Stream &stream, const PatternView &pattern,
                             const SelectionWord *stored, int32_t *offsets) const override {
    auto *counts = stream.scratch<SurplusCounts>(1);
    stream.setBytes(counts, 0, sizeof(SurplusCounts));
    launch(stream, countSurplusOfRows, threads((pattern.rowCount + 1) * kWarpSize),
           {pattern, stored}, pattern.rowCount, offsets, counts);
    Loops::scan(stream, offsets, pattern.rowCount + 1);
    return stream.read(counts);
  }

  int64_t wordsOfPlaces(const PatternView &pattern, int64_t members) const override {
    return stripsFor(pattern, members).count() * stepsFor(pattern.columnCount) * kStripThreads;
  }

  void fill(Stream &stream, const PatternView &pattern, const TwoOfFourPlan &plan) const override {
    StoredPositions stored(pattern, plan.stored);
    if (plan.surplus.counts.entries > 0)
      launch(stream, listSurplusOfRows, threads(pattern.rowCount * kWarpSize), stored,
             pattern.rowCount, plan.surplus);
    launch(stream, findPlaces, threads(wordsOfPlaces(pattern, plan.members), kStripThreads), stored,
           stripsFor(pattern, plan.members), reinterpret_cast<StepPlaces *>(plan.places));
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace

KeptValues keepValues(Stream &stream, const SpmmProblem &problem, const TwoOfFourPlan &plan) {
  const PatternView &pattern = problem.pattern;
  if (plan.surplus.counts.entries == 0 && pattern.columnCount % kPackColumns == 0 &&
      2 * pattern.nnz == pattern.rowCount * pattern.columnCount)
    return {problem.values.data, pattern.columnCount / 2};
  StoredPositions stored(pattern, plan.stored);
  int64_t columns = stored.steps * kStepColumns / 2;
  int64_t packs = pattern.rowCount * columns / kPackWidth<uint16_t>;
  auto *kept = stream.scratch<Pack<uint16_t>>(packs);
  launch(stream, writeKeptValues, threads(packs), stored, pattern.rowCount,
         static_cast<const uint16_t *>(problem.values.data), kept);
  return {kept, columns};
}

SurplusSums addSurplus(Stream &stream, const SpmmProblem &problem, const Surplus &surplus) {
  return dispatch<HalfTypes>(problem.values.dtype,
                             [&]<class T>() { return addSurplusAs<T>(stream, problem, surplus); });
}

} // namespace sparse_mlir::kernels::cuda::two_of_four
