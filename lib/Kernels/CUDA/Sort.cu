#include "../Common/Sort.h"
#include "Collective.cuh"
#include "Rows.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

template <class Index>
__global__ void takePayload(const Index *payload, const Index *order, int64_t count, Index *to) {
  if (int64_t i = threadIndex(); i < count)
    __stcs(to + i, payload[__ldcs(order + i)]);
}

/// Of two entries that mirror each other, the one in the longer row searches the shorter. A warp
/// gives up once an image is missing.
template <class Index>
__global__ void __launch_bounds__(kBlockSize)
    searchMirrors(const Index *__restrict__ offsets, const Index *__restrict__ rows,
                  const Index *__restrict__ columns, int64_t nnz, Index *mirrors,
                  unsigned long long *matched) {
  int64_t stride = static_cast<int64_t>(gridDim.x) * blockDim.x;
  unsigned long long found = 0;
  bool isMissing = false;
  for (int64_t entry = threadIndex();
       __any_sync(kFullWarp, entry < nnz) && !__any_sync(kFullWarp, isMissing); entry += stride) {
    if (entry >= nnz)
      continue;
    Index row = rows[entry];
    Index column = columns[entry];
    Index lead = (offsets[row + 1] - offsets[row]) - (offsets[column + 1] - offsets[column]);
    if (lead < (column <= row ? 0 : 1))
      continue;
    Index image = findEntry(offsets, columns, column, row);
    isMissing = image < 0;
    if (!isMissing) {
      mirrors[entry] = image;
      mirrors[image] = static_cast<Index>(entry);
      found += image == entry ? 1 : 2;
    }
  }
  found = warpReduce(found, Sum());
  if (threadIdx.x % kWarpSize == 0)
    atomicAdd(matched, found);
}

struct Kernels final : CommonSortKernels<Loops> {
  void group(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
             Array sortedPayload) const override {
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
    auto *matched = stream.scratch<unsigned long long>(1);
    stream.setBytes(matched, 0, sizeof(*matched));
    dispatch<IndexTypes>(mirrors.dtype, [&]<class Index>() {
      launch(stream, searchMirrors<Index>, residentThreads(stream, pattern.nnz),
             pattern.offsets.as<Index>(), pattern.rows.as<Index>(), pattern.columns.as<Index>(),
             pattern.nnz, mirrors.as<Index>(), matched);
    });
    return static_cast<int64_t>(stream.read(matched)) == pattern.nnz;
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
