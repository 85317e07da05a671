#include "sparse-mlir/Kernels/Matmul/Gemm.h"

#include "DeepGemm.h"
#include "Kernels/CUDA/Core/Launch.cuh"
#include "SplitK.h"
#include "TallGemm.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kSide = 16;

template <class T>
__device__ T finished(const GemmProblem &problem, Accumulator<T> sum, int64_t index) {
  T value = problem.epilogue.apply<T>(sum, index % problem.columns);
  return problem.gate ? gated(value, static_cast<const T *>(problem.gate)[index]) : value;
}

/// A block makes one square of the result, and a thread one element.
template <class T>
__global__ void multiplySquares(const __grid_constant__ GemmProblem problem) {
  using A = Accumulator<T>;
  __shared__ A lhsSquare[kSide][kSide + 1];
  __shared__ A rhsSquare[kSide][kSide + 1];
  int64_t across = ceilDiv(problem.columns, kSide);
  int64_t down = ceilDiv(problem.rows, kSide);
  int x = threadIdx.x % kSide;
  int y = threadIdx.x / kSide;
  int64_t column = blockIdx.x % across * kSide + x;
  int64_t row = blockIdx.x / across % down * kSide + y;
  int64_t member = blockIdx.x / across / down;
  auto element = [&](const GemmOperand &operand, int64_t i, int64_t j) {
    return widen(
        static_cast<const T *>(operand.data)[member * operand.batchStride + i * operand.rowStride +
                                             j * operand.columnStride]);
  };

  A sum{};
  for (int64_t first = 0; first < problem.depth; first += kSide) {
    bool hasLhs = row < problem.rows && first + x < problem.depth;
    bool hasRhs = column < problem.columns && first + y < problem.depth;
    lhsSquare[y][x] = hasLhs ? element(problem.lhs, row, first + x) : A{};
    rhsSquare[y][x] = hasRhs ? element(problem.rhs, first + y, column) : A{};
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kSide; ++k)
      sum = Sum()(sum, static_cast<A>(lhsSquare[y][k] * rhsSquare[k][x]));
    __syncthreads();
  }
  if (row >= problem.rows || column >= problem.columns)
    return;
  int64_t index = (member * problem.rows + row) * problem.columns + column;
  if (problem.addend)
    sum = Sum()(sum, widen(static_cast<const T *>(problem.addend)[index]));
  static_cast<T *>(problem.result.data)[index] = finished<T>(problem, sum, index);
}

constexpr int kEpilogueElements = 4;

template <class T>
__global__ void applyEpilogue(const __grid_constant__ GemmProblem problem, int64_t count) {
  auto *result = static_cast<T *>(problem.result.data);
  int64_t first = int64_t{blockIdx.x} * kBlockSize * kEpilogueElements + threadIdx.x;
  T values[kEpilogueElements];
#pragma unroll
  for (int step = 0; step < kEpilogueElements; ++step)
    if (int64_t index = first + step * kBlockSize; index < count)
      values[step] = result[index];
#pragma unroll
  for (int step = 0; step < kEpilogueElements; ++step)
    if (int64_t index = first + step * kBlockSize; index < count)
      result[index] = finished<T>(problem, widen(values[step]), index);
}

/// Such a product takes no longer than a launch, so it need not wait for cuBLAS to load.
bool isSmall(const GemmProblem &problem, int64_t elements) {
  return problem.depth <= 4 * kSide && elements * problem.depth <= 1 << 20;
}

struct Kernels final : GemmKernels {
  void multiply(Stream &stream, const GemmProblem &problem) const override {
    int64_t elements = problem.batch * problem.rows * problem.columns;
    if (isInteger(problem.result.dtype) || (isSmall(problem, elements) && !problem.lhsRows.data)) {
      int64_t squares =
          problem.batch * ceilDiv(problem.rows, kSide) * ceilDiv(problem.columns, kSide);
      dispatch(problem.result.dtype, [&]<class T>() {
        launch(stream, multiplySquares<T>, blocks(squares, kSide * kSide), problem);
      });
      return;
    }
    if (isTall(problem))
      return multiplyTall(stream, problem);
    if (isDeep(problem))
      multiplyDeep(stream, problem);
    else
      multiplySplitK(stream, problem);
    if (!problem.epilogue.isEmpty() || problem.gate)
      dispatch<InexactTypes>(problem.result.dtype, [&]<class T>() {
        launch(stream, applyEpilogue<T>, blocks(ceilDiv(elements, kBlockSize * kEpilogueElements)),
               problem, elements);
      });
  }

  bool gathers(const GemmProblem &problem) const override {
    return isTall(problem) || isDeep(problem);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
