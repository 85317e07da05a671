// Vector helpers of the products, attention and softmax. Include it after `EachTarget.h`.
#include "Kernels/CPU/Core/Vector.h"
#include "sparse-mlir/Kernels/Matmul/Epilogue.h"

#include <array>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// `Epilogue::apply` on the lanes from `position` on, short of the last rounding.
template <class T, class D>
HWY_INLINE hn::Vec<D> applyEpilogue(D d, Epilogue epilogue, hn::Vec<D> values, int64_t position) {
  if (epilogue.bias) {
    if constexpr (kIsHalf<T>) {
      T rounded[hn::MaxLanes(D())];
      storeNarrow(values, d, rounded);
      values = loadWide(d, rounded);
    }
    values = hn::Add(values, loadWide(d, static_cast<const T *>(epilogue.bias) + position));
  }
  return epilogue.relu ? hn::IfThenZeroElse(hn::Lt(values, hn::Zero(d)), values) : values;
}

/// All bits are set in the first `count` lanes, which is from `-Lanes(d)` to `2 * Lanes(d)`. This
/// one load is cheaper than making a mask.
template <class D>
HWY_INLINE hn::Vec<D> firstLanes(D d, int64_t count) {
  using Bits = hwy::MakeUnsigned<hn::TFromD<D>>;
  constexpr int kLanes = hn::MaxLanes(D());
  alignas(64) static constexpr auto kOnesThenZeros = [] {
    std::array<Bits, 4 * kLanes> bits{};
    std::fill_n(bits.begin(), 2 * kLanes, ~Bits{0});
    return bits;
  }();
  return hn::BitCast(
      d, hn::LoadU(hn::RebindToUnsigned<D>(), kOnesThenZeros.data() + 2 * kLanes - count));
}

/// Reduces `count` elements to one vector, whose lanes are yet to be combined. It reads `kStep` at
/// a time, so a short run takes no branch; that many past the end must be readable.
template <int kStep, class D, class Combine>
HWY_INLINE hn::Vec<D> reduceInLanes(D d, const hn::TFromD<D> *first, int64_t count,
                                    hn::Vec<D> identity, Combine combine) {
  constexpr int kLanes = hn::MaxLanes(D());
  static_assert(kStep == kLanes || kStep == 2 * kLanes);
  auto step = [&](const auto &load) HWY_ATTR {
    return kStep == kLanes ? load(0) : combine(load(0), load(kStep - kLanes));
  };
  auto rest = [&](int at) HWY_ATTR {
    auto isInside = firstLanes(d, count - at);
    return hn::Or(hn::And(isInside, hn::LoadU(d, first + at)), hn::AndNot(isInside, identity));
  };
  if (count <= kStep)
    return step(rest);
  auto total = identity;
#pragma GCC unroll 1
  for (; count > kStep; count -= kStep, first += kStep)
    total = combine(total, step([&](int at) HWY_ATTR { return hn::LoadU(d, first + at); }));
  return combine(total, step(rest));
}

/// How many sums are finished together.
constexpr int kGroup = 4;

#if HWY_TARGET != HWY_SCALAR
/// Combines halves until `kGroup` lanes are left.
template <class D, class Combine>
HWY_INLINE auto fold(D /*d*/, hn::Vec<D> lanes, Combine combine) {
  if constexpr (hn::MaxLanes(D()) == kGroup) {
    return lanes;
  } else {
    hn::Half<D> half;
    return fold(half, combine(hn::LowerHalf(half, lanes), hn::UpperHalf(half, lanes)), combine);
  }
}

/// Lane `k` of the result combines the lanes of `parts[k]`.
template <class D, class Combine>
HWY_INLINE auto combineEach(D d, const hn::Vec<D> (&parts)[kGroup], Combine combine) {
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    // Shuffles within 16 bytes are the cheapest.
    auto merge = [&](hn::Vec<D> a, hn::Vec<D> b) HWY_ATTR {
      return combine(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
    };
    return fold(d, merge(merge(parts[0], parts[2]), merge(parts[1], parts[3])), combine);
  } else {
    hn::CappedTag<hn::TFromD<D>, kGroup> group;
    auto merge = [&](auto low, auto high) HWY_ATTR {
      return combine(hn::ConcatEven(group, high, low), hn::ConcatOdd(group, high, low));
    };
    auto part = [&](int k) HWY_ATTR { return fold(d, parts[k], combine); };
    return merge(merge(part(0), part(1)), merge(part(2), part(3)));
  }
}

template <class D>
HWY_INLINE auto sumEach(D d, const hn::Vec<D> (&sums)[kGroup]) {
  return combineEach(d, sums, [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); });
}
#endif

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
