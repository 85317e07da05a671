#include "sparse-mlir/Runtime/Plans/RowWindows.h"

#include "ViewPlan.h"

namespace sparse_mlir::runtime {

kernels::RowWindows windowsOf(Context &context, const Pattern &pattern, const Tensor &offsets,
                              int64_t windowSize) {
  using kernels::RowWindows;
  PlanKey key{"row windows", &pattern, nullptr, {windowSize}};
  return cachedView<RowWindows>(context, key, [&](RowWindows &windows, PlanArrays &arrays) {
    constexpr int64_t kWordBits = 32;
    int64_t nnz = pattern.nnz();
    int64_t mostParts = RowWindows::mostParts(nnz, windowSize);
    windows.windows = arrays.allocate<kernels::Window>(context, 3 * mostParts);
    windows.ends = arrays.zeros<uint32_t>(context, ceilDiv(nnz + windowSize, kWordBits));
    windows.parts = arrays.allocate<kernels::LongRowPart>(context, 2 * mostParts) + mostParts;
    context.kernels<kernels::RowWindowKernels>().find(
        context.stream(), offsets.array(), offsets.elements() - 1, nnz, windowSize, windows);
  });
}

} // namespace sparse_mlir::runtime
