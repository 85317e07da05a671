#include "Kernels/Common/Reduction/Scan.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"
#include "Kernels/CPU/Core/WideLoops.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

template <class D>
HWY_INLINE hn::TFromD<D> productOfLanes(D, hn::Vec<D> values) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::GetLane(values);
  } else {
    hn::Half<D> half;
    return productOfLanes(half, hn::LowerHalf(half, values) * hn::UpperHalf(half, values));
  }
}

struct ScanLoops : WideLoops {
  static constexpr bool kHasVectors = true;
  static constexpr int64_t kStripColumns = 128;
  static constexpr int64_t kEnoughStrips = 16;
  static constexpr int64_t kShortestChunk = 4096;

  template <class T>
  static T productOf(const T *factors, int64_t count) {
    WideTag<T> d;
    int64_t lanes = hn::Lanes(d);
    auto one = hn::Set(d, 1);
    auto product = one;
    int64_t done = 0;
    auto at = [&](int vector) HWY_ATTR {
      constexpr int64_t kAhead = 512;
      __builtin_prefetch(factors + done + vector * lanes + kAhead);
      return hn::LoadU(d, factors + done + vector * lanes);
    };
    for (; done + 4 * lanes <= count; done += 4 * lanes)
      product *= (at(0) * at(1)) * (at(2) * at(3));
    for (; done + lanes <= count; done += lanes)
      product *= at(0);
    if (int64_t rest = count - done; rest > 0)
      product *= hn::IfThenElse(hn::FirstN(d, rest), loadWideFirst(d, factors + done, rest), one);
    return productOfLanes(d, product);
  }
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(ScanKernels, CommonScanKernels<ScanLoops>)
