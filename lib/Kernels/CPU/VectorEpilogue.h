// Compiled once for each instruction set, like `Vector.h`.
#if defined(SPARSE_CPU_VECTOR_EPILOGUE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARSE_CPU_VECTOR_EPILOGUE_H
#undef SPARSE_CPU_VECTOR_EPILOGUE_H
#else
#define SPARSE_CPU_VECTOR_EPILOGUE_H
#endif

#include "Vector.h"
#include "sparse-mlir/Kernels/Epilogue.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// `Epilogue::apply` on the lanes from `position` on, short of rounding them.
template <class T, class D>
HWY_INLINE hn::Vec<D> applyEpilogue(D d, Epilogue epilogue, hn::Vec<D> values, int64_t position) {
  if (epilogue.bias)
    values = hn::Add(values, loadWide(d, static_cast<const T *>(epilogue.bias) + position));
  return epilogue.relu ? hn::IfThenZeroElse(hn::Lt(values, hn::Zero(d)), values) : values;
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
