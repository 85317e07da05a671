#include "Kernels/Common/Structure/Sort.h"
#include "Rows.cuh"
#include "SmallGroups.h"
#include "sparse-mlir/Kernels/Core/Combine.h"

namespace sparse_mlir::kernels::cuda {
namespace {

template <class Index>
__global__ void takePayload(const Index *payload, const Index *order, int64_t count, Index *to) {
  if (int64_t i = threadIndex(); i < count)
    __stcs(to + i, payload[__ldcs(order + i)]);
}

enum class Mirrors : int { Missing, Near, Far };

/// One block looks at a sample of the entries.
template <class Index>
__global__ void sampleMirrors(const Index *offsets, const Index *rows, const Index *columns,
                              int64_t nnz, Mirrors *verdict) {
  // The entries within this distance of those being worked on stay in the cache.
  constexpr int64_t kNear = 1 << 21;
  int64_t entry = nnz * threadIdx.x / kBlockSize;
  Index image = findEntry(offsets, columns, columns[entry], rows[entry]);
  int missing = __syncthreads_count(image < 0);
  int far = __syncthreads_count(abs(image - entry) > kNear);
  if (threadIdx.x == 0)
    *verdict = missing > 0 ? Mirrors::Missing : far > kBlockSize / 4 ? Mirrors::Far : Mirrors::Near;
}

/// Of two entries that mirror each other, the one in the longer row searches the shorter.
template <class Index>
__global__ void __launch_bounds__(kBlockSize)
    searchMirrors(const Index *__restrict__ offsets, const Index *__restrict__ rows,
                  const Index *__restrict__ columns, int64_t nnz, Index *mirrors,
                  unsigned long long *matched) {
  int64_t stride = static_cast<int64_t>(gridDim.x) * blockDim.x;
  unsigned long long found = 0;
  for (int64_t entry = threadIndex(); entry < nnz; entry += stride) {
    Index row = rows[entry];
    Index column = columns[entry];
    Index lead = (offsets[row + 1] - offsets[row]) - (offsets[column + 1] - offsets[column]);
    if (lead < (column <= row ? 0 : 1))
      continue;
    if (Index image = findEntry(offsets, columns, column, row); image >= 0) {
      mirrors[entry] = image;
      mirrors[image] = static_cast<Index>(entry);
      found += image == entry ? 1 : 2;
    }
  }
  found = warpReduce(found, Sum());
  if (threadIdx.x % kWarpSize == 0)
    atomicAdd(matched, found);
}

/// Finds the mirrors by a sort, which is slower than searches that hit the cache, but quicker than
/// searches that miss it.
template <class Index>
bool sortMirrors(Stream &stream, const PatternView &pattern, Index *mirrors) {
  using Key = std::make_unsigned_t<Index>;
  const Index *offsets = pattern.offsets.as<Index>();
  const Index *rows = pattern.rows.as<Index>();
  const Index *columns = pattern.columns.as<Index>();
  auto *sorted = stream.scratch<Key>(pattern.nnz);
  Loops::sortKeys(stream, pattern.columns.as<const Key>(), pattern.nnz,
                  {0, bitsFor(pattern.columnCount)}, sorted, mirrors);
  return !Loops::any(stream, pattern.nnz, [=] __device__(int64_t entry) {
    Index image = __ldcs(mirrors + entry);
    Index column = __ldcs(columns + entry);
    bool hasColumn = __ldcs(sorted + entry) == static_cast<Key>(__ldcs(rows + entry));
    Index rowBegin = offsets[column];
    Index rowEnd = offsets[column + 1];
    return !hasColumn || image < rowBegin || image >= rowEnd;
  });
}

template <class Index>
bool findMirrorsAs(Stream &stream, const PatternView &pattern, Index *mirrors) {
  const Index *offsets = pattern.offsets.as<Index>();
  const Index *rows = pattern.rows.as<Index>();
  const Index *columns = pattern.columns.as<Index>();
  auto *sampled = stream.scratch<Mirrors>(1);
  launch(stream, sampleMirrors<Index>, blocks(1), offsets, rows, columns, pattern.nnz, sampled);
  if (Mirrors verdict = stream.read(sampled); verdict != Mirrors::Near)
    return verdict == Mirrors::Far && sortMirrors(stream, pattern, mirrors);
  auto *matched = stream.scratch<unsigned long long>(1);
  stream.setBytes(matched, 0, sizeof(*matched));
  launch(stream, searchMirrors<Index>, residentThreads(stream, pattern.nnz), offsets, rows, columns,
         pattern.nnz, mirrors, matched);
  return static_cast<int64_t>(stream.read(matched)) == pattern.nnz;
}

struct Kernels final : CommonSortKernels<Loops> {
  void group(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
             Array sortedPayload) const override {
    if (hasSmallGroups(grouping))
      return groupByCounting(stream, keys, grouping, payload, sortedPayload);
    dispatch<IndexTypes>(keys.dtype, [&]<class Index>() {
      using Key = std::make_unsigned_t<Index>;
      int64_t count = grouping.itemCount;
      auto *sorted = stream.scratch<Index>(count);
      auto *order = grouping.order.as<Index>();
      Loops::sortKeys(stream, keys.as<const Key>(), count, {0, bitsFor(grouping.groupCount)},
                      reinterpret_cast<Key *>(sorted), order);
      launch(stream, compressRows<Index>, threads(grouping.groupCount + 1), sorted, count,
             grouping.groupCount, grouping.offsets.as<Index>());
      if (payload)
        launch(stream, takePayload<Index>, threads(count), payload.as<Index>(), order, count,
               sortedPayload.as<Index>());
    });
  }

  bool findMirrors(Stream &stream, const PatternView &pattern, Array mirrors) const override {
    return pattern.nnz == 0 || dispatch<IndexTypes>(mirrors.dtype, [&]<class Index>() {
             return findMirrorsAs(stream, pattern, mirrors.as<Index>());
           });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
