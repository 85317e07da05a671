// What the vector kernels of products share. Compiled once for each instruction set, like
// `Vector.h`.
#if defined(SPARSE_CPU_PRODUCT_VECTORS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARSE_CPU_PRODUCT_VECTORS_H
#undef SPARSE_CPU_PRODUCT_VECTORS_H
#else
#define SPARSE_CPU_PRODUCT_VECTORS_H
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

/// How many sums are finished together.
constexpr int kGroup = 4;

#if HWY_TARGET != HWY_SCALAR
/// Adds halves until `kGroup` lanes are left.
template <class D>
HWY_INLINE auto fold(D /*d*/, hn::Vec<D> sums) {
  if constexpr (hn::MaxLanes(D()) == kGroup) {
    return sums;
  } else {
    hn::Half<D> half;
    return fold(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
  }
}

/// The sums of neighbouring lanes: those of `low`, then those of `high`.
template <class D>
HWY_INLINE hn::Vec<D> addPairs(D d, hn::Vec<D> low, hn::Vec<D> high) {
  return hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
}

/// Lane `k` of the result is the sum of the lanes of `sums[k]`.
template <class D>
HWY_INLINE auto sumEach(D d, const hn::Vec<D> (&sums)[kGroup]) {
  hn::CappedTag<hn::TFromD<D>, kGroup> group;
  return addPairs(group, addPairs(group, fold(d, sums[0]), fold(d, sums[1])),
                  addPairs(group, fold(d, sums[2]), fold(d, sums[3])));
}
#endif

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
