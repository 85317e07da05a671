#include "sparse-mlir/Runtime/Plans/Bands.h"

#include "sparse-mlir/Kernels/Matmul/Bands.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

namespace sparse_mlir::runtime {

const uint8_t *bandsOf(Context &context, const Pattern &pattern) {
  Ref<Tensor> bands = derived(context, {"bands", &pattern}, [&] {
    const auto &family = context.kernels<kernels::BandKernels>();
    kernels::PatternView view = pattern.withOffsets(context);
    if (!family.isBanded(view))
      return context.allocate(DType::UI8, {0});
    Ref<Tensor> measured = context.allocate(DType::UI8, {view.rowCount});
    family.measure(context.stream(), view, measured->array().as<uint8_t>());
    return measured;
  });
  return bands->elements() > 0 ? bands->array().as<uint8_t>() : nullptr;
}

} // namespace sparse_mlir::runtime
