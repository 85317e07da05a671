#include "sparse-mlir/Runtime/RowWindows.h"

#include "ViewPlan.h"

namespace sparse_mlir::runtime {

kernels::RowWindows windowsOf(Context &context, const Pattern &pattern, const Tensor &offsets,
                              int64_t windowSize) {
  using kernels::RowWindows;
  PlanKey key{"row windows", &pattern, nullptr, {windowSize}};
  return cachedView<RowWindows>(context, key, [&](RowWindows &windows, PlanArrays &arrays) {
    constexpr int64_t kWordBits = 32;
    windows.step = RowWindows::stepFor(windowSize);
    windows.count = ceilDiv(pattern.nnz(), windows.step);
    windows.rows = arrays.zeros<kernels::WindowRows>(context, windows.count);
    windows.ends = arrays.zeros<uint32_t>(context, ceilDiv(pattern.nnz() + windowSize, kWordBits));
    windows.parts =
        arrays.allocate<kernels::LongRowPart>(context, 4 * windows.count) + 2 * windows.count;
    context.kernels<kernels::RowWindowKernels>().find(context.stream(), offsets.array(),
                                                      offsets.elements() - 1, windowSize, windows);
  });
}

} // namespace sparse_mlir::runtime
