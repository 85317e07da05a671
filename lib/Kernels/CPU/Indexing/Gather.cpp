#include "Kernels/Common/Indexing/Gather.h"

#include "Kernels/CPU/Core/Loops.h"
#include "Kernels/CPU/Core/Prefetch.h"
#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Runs `body(outer, begin, end)` on runs of positions that cover the list.
template <class Body>
void forEachRun(Stream &stream, const RowMap &map, const Body &body) {
  int64_t grain = ceilDiv(kTaskWork, 1 + map.width / 4);
  parallelFor(stream, map.outer * map.count, grain, [&](int64_t begin, int64_t end) {
    for (int64_t outer = begin / map.count; outer * map.count < end; ++outer) {
      int64_t first = outer * map.count;
      body(outer, std::max<int64_t>(begin - first, 0), std::min(end - first, map.count));
    }
  });
}

/// The row that an index outside `[0, size)` means, or -1.
HWY_NOINLINE int64_t wrapOrReport(int64_t index, int64_t position, int64_t size, Check check) {
  if (!check.fault)
    return -1;
  if (index < 0 && index >= -size)
    return index + size;
  report(check, position, index);
  return -1;
}

/// Copies a batch of units, or returns false if an index is negative or too large. Prefetches the
/// `next` batch, unless that is null.
template <int kBatch, class Unit, class Index>
HWY_INLINE bool gatherBatch(const Unit *table, int64_t size, const Index *indices,
                            const Index *next, Unit *to) {
  using Unsigned = std::make_unsigned_t<Index>;
  Unsigned highest = 0;
  for (int i = 0; i < kBatch; ++i)
    highest = std::max(highest, static_cast<Unsigned>(indices[i]));
  if (std::cmp_greater_equal(highest, std::min<int64_t>(size, std::numeric_limits<Index>::max())))
    return false;
  if (next)
    for (int i = 0; i < kBatch; ++i)
      prefetchRow(table, next[i], sizeof(Unit));
  for (int i = 0; i < kBatch; ++i)
    to[i] = table[indices[i]];
  return true;
}

/// For rows that are a single `Unit`.
template <class Unit, class Index>
void gatherUnits(Stream &stream, const RowMap &map, const Unit *table, Unit *list, Check check) {
  constexpr int kBatch = 32;
  constexpr int kAhead = 2 * kBatch;
  forEachRun(stream, map, [&](int64_t outer, int64_t begin, int64_t end) {
    const int64_t size = map.size;
    const auto *indices = map.index.array.as<const Index>();
    // For a table in the cache, the processor's own look-ahead is enough.
    const bool prefetches = size * sizeof(Unit) > kStreamingBytes / 4;
    const Unit *from = table + outer * size;
    Unit *to = list + outer * map.count;
    if (!indices) {
      std::fill(to + begin, to + end, *from);
      return;
    }
    for (int64_t first = begin; first < end; first += kBatch) {
      const Index *next =
          prefetches && first + kAhead + kBatch <= end ? indices + first + kAhead : nullptr;
      if (first + kBatch <= end &&
          gatherBatch<kBatch>(from, size, indices + first, next, to + first))
        continue;
      for (int64_t position = first; position < std::min(first + kBatch, end); ++position) {
        int64_t row = indices[position];
        if (row < 0 || row >= size)
          row = wrapOrReport(row, position, size, check);
        to[position] = row < 0 ? Unit{} : from[row];
      }
    }
  });
}

/// For rows of `kPart` to `2 * kPart` bytes. Two moves of a fixed size, which may overlap, cost far
/// less than a call of `memcpy`.
template <int64_t kPart>
void gatherShortRows(Stream &stream, const RowMap &map, int64_t rowBytes, const char *table,
                     char *list, Check check) {
  forEachRun(stream, map, [&](int64_t outer, int64_t begin, int64_t end) {
    const RowMap local = map;
    const int64_t bytes = rowBytes, ahead = prefetchDistance(2 * kPart);
    const bool prefetches = local.size * bytes > kStreamingBytes / 4;
    const char *from = table + outer * local.size * bytes;
    char *to = list + (outer * local.count + begin) * bytes;
    for (int64_t position = begin; position < end; ++position, to += bytes) {
      if (prefetches && position + ahead < end)
        prefetchRow(from, local[position + ahead], bytes);
      int64_t row = local[position];
      if (HWY_UNLIKELY(row < 0 || row >= local.size))
        row = wrapOrReport(row, position, local.size, check);
      if (HWY_UNLIKELY(row < 0)) {
        std::memset(to, 0, bytes);
        continue;
      }
      std::memcpy(to, from + row * bytes, kPart);
      std::memcpy(to + bytes - kPart, from + (row + 1) * bytes - kPart, kPart);
    }
  });
}

void gatherRows(Stream &stream, const RowMap &map, int64_t rowBytes, const char *table, char *list,
                Check check) {
  bool streams = rowBytes % kCacheLine == 0 && map.outer * map.count * rowBytes >= kStreamingBytes;
  int64_t ahead = prefetchDistance(rowBytes);
  forEachRun(stream, map, [&](int64_t outer, int64_t begin, int64_t end) {
    const char *from = table + outer * map.size * rowBytes;
    for (int64_t position = begin; position < end; ++position) {
      if (position + ahead < end)
        prefetchRow(from, map[position + ahead], rowBytes);
      char *to = list + (outer * map.count + position) * rowBytes;
      int64_t row = map[position];
      if (row < 0 || row >= map.size)
        row = wrapOrReport(row, position, map.size, check);
      if (row < 0)
        std::memset(to, 0, rowBytes);
      else if (streams)
        streamBytes(to, from + row * rowBytes, rowBytes);
      else
        std::memcpy(to, from + row * rowBytes, rowBytes);
    }
    if (streams)
      hwy::FlushStream();
  });
}

template <class T, class Store>
void scatterRows(Stream &stream, const RowMap &map, const T *list, T *table, Store store) {
  forEachRun(stream, map, [&](int64_t outer, int64_t begin, int64_t end) {
    const RowMap local = map;
    for (int64_t position = begin; position < end; ++position) {
      int64_t row = local[position];
      if (row < 0)
        continue;
      const T *from = list + (outer * local.count + position) * local.width;
      T *to = table + (outer * local.size + row) * local.width;
      for (int64_t column = 0; column < local.width; ++column)
        store(to[column], from[column]);
    }
  });
}

struct Kernels final : CommonGatherKernels<Loops> {
  void gather(Stream &stream, const RowMap &map, Array table, Array list,
              Check check) const override {
    int64_t rowBytes = map.width * sizeOf(table.dtype);
    if (rowBytes != map.unitBytes(table.dtype)) {
      auto *move = gatherRows;
      if (rowBytes > 8 && rowBytes <= 16)
        move = gatherShortRows<8>;
      else if (rowBytes > 16 && rowBytes <= 32)
        move = gatherShortRows<16>;
      move(stream, map, rowBytes, table.as<char>(), list.as<char>(), check);
      return;
    }
    dispatchSize(rowBytes, [&]<class Unit>() {
      dispatch<IndexTypes>(map.index.array.dtype, [&]<class Index>() {
        gatherUnits<Unit, Index>(stream, map, table.as<Unit>(), list.as<Unit>(), check);
      });
    });
  }

  void scatter(Stream &stream, const RowMap &map, Array list, Array table) const override {
    dispatchSize(map.unitBytes(table.dtype), [&]<class Unit>() {
      scatterRows(stream, map.inUnits(table.dtype), list.as<Unit>(), table.as<Unit>(),
                  [](Unit &to, Unit from) { to = from; });
    });
  }

  void scatterAdd(Stream &stream, const RowMap &map, Array list, Array table) const override {
    dispatch<OrderedTypes>(table.dtype, [&]<class T>() {
      scatterRows(stream, map, list.as<T>(), table.as<T>(),
                  [](T &to, T from) { to = narrow<T>(Sum()(widen(to), widen(from))); });
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(GatherKernels, Kernels)
