#include "Cublas.h"

#include "Kernels/CUDA/Core/Stream.h"
#include "sparse-mlir/Support/Error.h"

#include <cublas_v2.h>

#include <dlfcn.h>
#include <map>
#include <mutex>

namespace sparse_mlir::kernels::cuda {
namespace {

/// Which kernel cuBLAS picks, and so the order of its sums, depends on the size of its workspace.
constexpr int64_t kWorkspaceBytes = 32 << 20;

void *openLibrary() {
  std::string name = concat("libcublas.so.", CUBLAS_VER_MAJOR);
  for (const std::string &path : {name, concat(SPARSE_CUDA_LIBRARY_DIR, "/", name)})
    if (void *library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL))
      return library;
  fail("dense products on CUDA need ", name, "; put its folder on LD_LIBRARY_PATH (", dlerror(),
       ")");
}

class Cublas {
  void *library_ = openLibrary();

  template <class Function>
  Function *find(const char *name) const {
    void *function = dlsym(library_, name);
    if (!function)
      fail("the installed cuBLAS has no ", name);
    return reinterpret_cast<Function *>(function);
  }

public:
  static Cublas &get() {
    static Cublas cublas;
    return cublas;
  }

  void require(cublasStatus_t status) const {
    if (status != CUBLAS_STATUS_SUCCESS)
      fail("cuBLAS failed: ", describe(status));
  }

  /// For the current device. It is never destroyed, like the device.
  cublasHandle_t handle() {
    int device = 0;
    cuda::require(cudaGetDevice(&device));
    std::scoped_lock lock(mutex_);
    cublasHandle_t &handle = handles_[device];
    if (!handle)
      require(create(&handle));
    return handle;
  }

#define SPARSE_CUBLAS_FUNCTION(member, name)                                                       \
  decltype(name) *const member = find<decltype(name)>(#name)
  SPARSE_CUBLAS_FUNCTION(gemm, cublasGemmEx_64);
  SPARSE_CUBLAS_FUNCTION(batchedGemm, cublasGemmStridedBatchedEx_64);
  SPARSE_CUBLAS_FUNCTION(create, cublasCreate_v2);
  SPARSE_CUBLAS_FUNCTION(describe, cublasGetStatusString);
  SPARSE_CUBLAS_FUNCTION(setMathMode, cublasSetMathMode);
  SPARSE_CUBLAS_FUNCTION(setStream, cublasSetStream_v2);
  SPARSE_CUBLAS_FUNCTION(setWorkspace, cublasSetWorkspace_v2);
#undef SPARSE_CUBLAS_FUNCTION

private:
  std::mutex mutex_;
  std::map<int, cublasHandle_t> handles_;
};

cudaDataType dataTypeOf(DType dtype) {
  switch (dtype) {
  case DType::F16:
    return CUDA_R_16F;
  case DType::BF16:
    return CUDA_R_16BF;
  case DType::F32:
    return CUDA_R_32F;
  case DType::F64:
    return CUDA_R_64F;
  case DType::C32:
    return CUDA_C_32F;
  default:
    return CUDA_C_64F;
  }
}

/// cuBLAS reads a row-major matrix as its transpose.
struct Matrix {
  Matrix(const GemmOperand &operand, int64_t columns)
      : isRowMajor(operand.columnStride == 1 && operand.rowStride >= columns),
        operation(isRowMajor ? CUBLAS_OP_N : CUBLAS_OP_T),
        leadingSize(isRowMajor ? operand.rowStride : operand.columnStride) {}

  bool isRowMajor;
  cublasOperation_t operation;
  int64_t leadingSize;
};

struct Arguments : CublasProduct {
  cublasHandle_t handle;
  void *workspace;
};
static_assert(std::has_unique_object_representations_v<Arguments>);

void launchGemm(const void *bytes, cudaStream_t stream) {
  Arguments call;
  std::memcpy(&call, bytes, sizeof(call));
  DType dtype = call.dtype;
  bool isDouble = dtype == DType::F64 || dtype == DType::C64;
  // A real type reads only the first part of each.
  static constexpr Complex<float> kSingles[] = {{0, 0}, {1, 0}};
  static constexpr Complex<double> kDoubles[] = {{0, 0}, {1, 0}};
  auto scalar = [&](int64_t value) {
    return isDouble ? static_cast<const void *>(&kDoubles[value]) : &kSingles[value];
  };
  Matrix lhs(call.lhs, call.depth);
  Matrix rhs(call.rhs, call.columns);
  cudaDataType type = dataTypeOf(dtype);
  cudaDataType resultType = dataTypeOf(call.resultDType);

  const Cublas &cublas = Cublas::get();
  cublas.require(cublas.setStream(call.handle, stream));
  cublas.require(cublas.setWorkspace(call.handle, call.workspace, kWorkspaceBytes));
  // Neither mode uses TF32 by itself; the first keeps partial sums in `f32` as well.
  cublas.require(cublas.setMathMode(call.handle,
                                    isHalf(dtype) ? CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION
                                                  : CUBLAS_DEFAULT_MATH));
  cublasComputeType_t precision = isDouble ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  if (dtype == DType::F32 && call.allowsTf32)
    precision = CUBLAS_COMPUTE_32F_FAST_TF32;
  if (call.batch == 1)
    cublas.require(cublas.gemm(call.handle, rhs.operation, lhs.operation, call.columns, call.rows,
                               call.depth, scalar(1), call.rhs.data, type, rhs.leadingSize,
                               call.lhs.data, type, lhs.leadingSize, scalar(call.accumulates),
                               call.result, resultType, call.columns, precision,
                               CUBLAS_GEMM_DEFAULT));
  else
    cublas.require(cublas.batchedGemm(
        call.handle, rhs.operation, lhs.operation, call.columns, call.rows, call.depth, scalar(1),
        call.rhs.data, type, rhs.leadingSize, call.rhs.batchStride, call.lhs.data, type,
        lhs.leadingSize, call.lhs.batchStride, scalar(call.accumulates), call.result, resultType,
        call.columns, call.resultBatchStride, call.batch, precision, CUBLAS_GEMM_DEFAULT));
}

} // namespace

void multiplyWithCublas(Stream &stream, std::span<const CublasProduct> products) {
  cublasHandle_t handle = Cublas::get().handle();
  void *workspace = stream.scratch<char>(kWorkspaceBytes);
  for (const CublasProduct &product : products) {
    Arguments arguments{product, handle, workspace};
    of(stream).enqueue(launchGemm, std::as_bytes(std::span(&arguments, 1)));
  }
}

} // namespace sparse_mlir::kernels::cuda
