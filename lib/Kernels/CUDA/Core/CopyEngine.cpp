#include "CopyEngine.h"

#include "Stream.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::kernels::cuda {

CUtensorMap describeForCopies(const void *data, std::array<int64_t, 3> shape, unsigned slabRows,
                              unsigned slabColumns) {
  // The plugin is not linked with the driver, so that it loads without one.
  static const auto encode = [] {
    constexpr unsigned kCudaVersion = 12000;
    void *function = nullptr;
    require(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, kCudaVersion,
                                             cudaEnableDefault));
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }();
  auto [batch, rows, columns] = shape;
  const std::array sizes{static_cast<cuuint64_t>(columns), static_cast<cuuint64_t>(rows),
                         static_cast<cuuint64_t>(batch)};
  const std::array strides{sizes[0] * sizeof(uint16_t), sizes[1] * sizes[0] * sizeof(uint16_t)};
  const std::array<cuuint32_t, 3> box{slabColumns, slabRows, 1}, steps{1, 1, 1};
  auto swizzle = slabColumns == 64 ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B;
  CUtensorMap map{};
  CUresult status =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, sizes.size(), const_cast<void *>(data),
             sizes.data(), strides.data(), box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
             swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS)
    fail("CUDA cannot copy from ", batch, " matrices of ", rows, " x ", columns, ": error ",
         static_cast<int>(status));
  return map;
}

} // namespace sparse_mlir::kernels::cuda
