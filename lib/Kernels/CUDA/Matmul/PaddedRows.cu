#include "PaddedRows.h"

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Pack.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// A thread for each pack of the copy.
template <class T>
__global__ void copyRows(const T *from, int64_t rows, int64_t features, int64_t packs, T *to) {
  int64_t row = threadIndex() / packs;
  if (row >= rows)
    return;
  int64_t first = (threadIndex() - row * packs) * kPackWidth<T>;
  Pack<T> pack;
#pragma unroll
  for (int k = 0; k < kPackWidth<T>; ++k)
    pack[k] = first + k < features ? from[row * features + first + k] : T{};
  storePack(to + threadIndex() * kPackWidth<T>, pack);
}

} // namespace

int64_t paddedFeatures(DType dtype, int64_t features, int64_t rows, int64_t gathers) {
  constexpr int64_t kFewestGathers = 1 << 20;
  constexpr int64_t kFewestGathersPerRow = 6;
  int64_t packWidth = kPackWidth<std::byte> / sizeOf(dtype);
  // Half types are as fast with packs of four.
  bool repays = isFloat(dtype) && features % 4 != 0 && features > std::max<int64_t>(packWidth, 4) &&
                gathers >= kFewestGathers && gathers / kFewestGathersPerRow >= rows;
  return repays ? roundUp(features, packWidth) : features;
}

const void *padRows(Stream &stream, DType dtype, const void *data, int64_t rows, int64_t features,
                    int64_t padded) {
  return dispatchSize(sizeOf(dtype), [&]<class T>() -> const void * {
    T *copy = stream.scratch<T>(rows * padded);
    int64_t packs = padded / kPackWidth<T>;
    launch(stream, copyRows<T>, threads(rows * packs), static_cast<const T *>(data), rows, features,
           packs, copy);
    return copy;
  });
}

} // namespace sparse_mlir::kernels::cuda
