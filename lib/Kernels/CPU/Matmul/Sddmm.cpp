#include "Kernels/CPU/Core/Parallel.h"
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T>
void multiplyPlainly(const SddmmProblem &problem, int64_t firstEntry, int64_t endEntry) {
  const RowShape &shape = problem.shape;
  for (int64_t entry = firstEntry; entry < endEntry; ++entry) {
    int64_t row = IndexArray{problem.pattern.rows}[entry];
    int64_t column = IndexArray{problem.pattern.columns}[entry] + problem.rhs.firstRowFor(row);
    for (int64_t head = 0; head < shape.heads; ++head) {
      auto ofCopy = [&](int64_t copy) {
        const T *lhs = problem.lhsRow<T>(copy, row) + head * shape.features;
        const T *rhs = problem.rhsRow<T>(copy, column) + head * shape.features;
        return sumInRuns<Accumulator<T>>(shape.features, [&](int64_t feature) {
          return widen(lhs[feature]) * widen(rhs[feature]);
        });
      };
      problem.result.as<T>()[entry * shape.heads + head] =
          narrow<T>(sumInRuns<Accumulator<T>>(shape.copies, ofCopy));
    }
  }
}

struct Kernels final : SddmmKernels {
  void multiply(Stream &stream, const SddmmProblem &problem) const override {
    SddmmKernel kernel =
        problem.pattern.indexType() == DType::I32 ? vectorSddmmKernel(problem) : nullptr;
    if (!kernel)
      kernel = dispatch(problem.result.dtype, []<class T>() { return &multiplyPlainly<T>; });
    int64_t entryWork = problem.shape.copies * (4 + problem.shape.width() / 4);
    int64_t grain = std::min(roundUp(ceilDiv(kTaskWork, entryWork), 16), kLargestSddmmTask);
    parallelFor(stream, problem.pattern.nnz, grain,
                [&](int64_t begin, int64_t end) { kernel(problem, begin, end); });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
