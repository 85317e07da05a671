#include "Kernels/CPU/Core/Parallel.h"
#include "Kernels/Common/Core/Summation.h"
#include "Slabs.h"
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::kernels::cpu {
namespace {

/// How many columns the plain kernel combines at a time.
constexpr int64_t kBlockColumns = 256;

/// Combines the products of entries `[first, end)` with `count` columns of one head.
template <class T>
void combineProducts(const SpmmProblem &problem, int64_t first, int64_t end, int64_t head,
                     const T *dense, int64_t count, Accumulator<T> *__restrict combined) {
  using A = Accumulator<T>;
  RowReduction reduction = problem.reduction;
  std::fill_n(combined, count, identityOf<A>(reduction));
  for (int64_t entry = first; entry < end; ++entry) {
    A value = widen(problem.values.as<T>()[entry * problem.shape.heads + head]);
    const T *gathered = dense + IndexArray{problem.pattern.columns}[entry] * problem.shape.width();
    for (int64_t column = 0; column < count; ++column)
      combined[column] = combine<A>(reduction, combined[column], value * widen(gathered[column]));
  }
}

template <class T>
void multiplyPlainly(const SpmmProblem &problem, const SpmmTask &task) {
  const Tile &tile = task.tile;
  int64_t features = problem.shape.features;
  int64_t first = tile.firstEntry;
  for (int64_t row = tile.firstSegment; row < tile.endSegment; ++row) {
    int64_t end = std::min(IndexArray{problem.pattern.offsets}[row + 1], tile.endEntry);
    const T *dense = problem.denseFor<T>(task.copy, row);
    T *result = problem.resultRow<T>(task.copy, row);
    for (int64_t head = 0; head < problem.shape.heads; ++head) {
      for (int64_t feature = 0; feature < features; feature += kBlockColumns) {
        int64_t position = head * features + feature;
        int64_t count = std::min(kBlockColumns, features - feature);
        Accumulator<T> combined[kBlockColumns];
        combineProducts(problem, first, end, head, dense + position, count, combined);
        if (row == tile.firstSegment && tile.startsWithChunk)
          std::copy_n(combined, count, static_cast<Accumulator<T> *>(task.chunkResult) + position);
        else
          for (int64_t column = 0; column < count; ++column)
            result[position + column] =
                problem.finish<T>(combined[column], end - first, feature + column);
      }
    }
    first = end;
  }
}

/// Finishes the rows that were cut.
template <class T>
void combineChunks(const SpmmProblem &problem, const ScheduleView &schedule, int64_t copy,
                   const ChunkResults<Accumulator<T>> &chunks) {
  for (int64_t tile = 0; tile < schedule.tileCount; ++tile) {
    int64_t count = schedule.chunksFrom(tile);
    if (count == 0)
      continue;
    mergePairwise(count, [&](int64_t into, int64_t from) {
      Accumulator<T> *merged = chunks.of(copy, tile + into);
      const Accumulator<T> *other = chunks.of(copy, tile + from);
      for (int64_t position = 0; position < chunks.width; ++position)
        merged[position] = combine(problem.reduction, merged[position], other[position]);
    });
    const Accumulator<T> *combined = chunks.of(copy, tile);
    int64_t row = schedule.cuts[tile].segment;
    int64_t length = schedule.offset(row + 1) - schedule.offset(row);
    for (int64_t position = 0; position < chunks.width; ++position)
      problem.resultRow<T>(copy, row)[position] =
          problem.finish<T>(combined[position], length, position % problem.shape.features);
  }
}

SpmmKernel vectorKernel(const SpmmProblem &problem) {
  if (problem.pattern.indexType() != DType::I32)
    return nullptr;
  return problem.isSumWithVector() ? vectorSpmvKernel(problem.values.dtype)
                                   : vectorSpmmKernel(problem);
}

template <class T>
void multiplyInPlace(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) {
  const ScheduleView &schedule = work.schedule;
  auto chunks = ChunkResults<Accumulator<T>>::borrow(stream, problem.shape, schedule.tileCount);
  SpmmKernel kernel = vectorKernel(problem);
  if (!kernel)
    kernel = multiplyPlainly<T>;
  const auto *codes = static_cast<const uint16_t *>(work.codes.codes);
  int64_t tileWork = schedule.tileSize * (2 + problem.shape.width() / 4);
  int64_t tiles = problem.shape.copies * schedule.tileCount;
  // Once threads share the work, small tasks let them end together.
  int64_t taskWork = tiles * tileWork > kTaskWork ? kTaskWork / 4 : kTaskWork;
  parallelForEach(stream, tiles, ceilDiv(taskWork, tileWork), [&](int64_t index, int) {
    int64_t copy = index / schedule.tileCount;
    int64_t tile = index % schedule.tileCount;
    kernel(problem, {schedule.tile(tile), copy, chunks.of(copy, tile), work.bands, codes,
                     codes ? work.codes.table[tile] : 0});
  });
  for (int64_t copy = 0; copy < problem.shape.copies; ++copy)
    combineChunks<T>(problem, schedule, copy, chunks);
}

struct Kernels final : SpmmKernels {
  SpmmNeeds needs(const SpmmProblem &problem) const override {
    // Smaller tiles cut more rows, so they are only for a small pattern with much work in each
    // entry.
    constexpr int64_t kTileProducts = 1 << 18;
    constexpr int64_t kEnoughTiles = 32;
    int64_t entries = std::clamp<int64_t>(
        std::max(kTileProducts / problem.shape.width(), problem.pattern.nnz / kEnoughTiles), 64,
        kLargestSpmmTile);
    constexpr int64_t kFewestCodedEntries = 1 << 15;
    SpmmNeeds needs{static_cast<int64_t>(std::bit_floor<uint64_t>(entries)), false};
    needs.bands = problem.isSumWithVector() && vectorKernel(problem) != nullptr;
    needs.codes = needs.bands && problem.pattern.nnz >= kFewestCodedEntries;
    return needs;
  }

  void multiply(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) const override {
    dispatch(problem.values.dtype, [&]<class T>() {
      auto multiply = [&](const SpmmProblem &part) { multiplyInPlace<T>(stream, part, work); };
      if (gainsBySlabs(problem))
        multiplyBySlabs<T>(stream, problem, multiply);
      else
        multiply(problem);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
