// Products with four gathered rows at a time, each `[heads, features]`. Include it after
// `EachTarget.h`.
#include "Kernels/CPU/Core/Prefetch.h"
#include "Kernels/CPU/Matmul/ProductVectors.h"
#include "Kernels/Common/Core/Summation.h"

#include <array>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// One value for each entry of a group.
template <class T>
using Quad = std::array<T, kGroup>;

template <class A>
HWY_INLINE A *numbersOf(Quad<A> *quads) {
  return reinterpret_cast<A *>(quads);
}

/// Calls `body(d, first)` for the vectors that cover `count` quads: one each, but for the portable
/// target.
template <class A, class Body>
HWY_INLINE void forQuads(int64_t count, const Body &body) {
  hn::CappedTag<A, kGroup> d;
#pragma GCC unroll 1
  for (int64_t first = 0; first < count * kGroup; first += hn::Lanes(d))
    body(d, first);
}

/// Calls `body(feature, load)` for each vector of a head, where `load(head)` reads that vector.
template <class T, class Body>
HWY_INLINE void forEachVector(int64_t features, const Body &body) {
  constexpr int64_t kLanes = hn::MaxLanes(WideTag<T>());
  int64_t feature = 0;
#pragma GCC unroll 1
  for (; feature + kLanes <= features; feature += kLanes)
    body(feature, [&](const T *head) HWY_ATTR { return loadWide(WideTag<T>(), head + feature); });
  if (HWY_UNLIKELY(feature < features))
    body(feature, [&](const T *head) HWY_ATTR {
      return loadWideFirst(WideTag<T>(), head + feature, features - feature);
    });
}

/// The rows that a later group will gather, or nulls. They are prefetched head by head, because the
/// processor drops part of a longer burst.
template <class T>
struct Upcoming {
  Quad<const T *> rows = {};

  HWY_INLINE void prefetch(int64_t first, int64_t features) const {
    if (!rows[0])
      return;
#pragma GCC unroll 1
    for (int64_t at = first; at < first + features; at += kCacheLine / sizeof(T))
      for (const T *row : rows)
        __builtin_prefetch(row + at);
    // Such a head may reach into one more line.
    if (features * sizeof(T) % (kCacheLine / 2) != 0)
      for (const T *row : rows)
        __builtin_prefetch(row + first + features - 1);
  }
};

/// `dotEach` for heads in which a lane adds at most a run of products.
template <class T>
HWY_INLINE void dotShortHeads(const T *own, Quad<const T *> rows, int64_t heads, int64_t features,
                              Quad<Accumulator<T>> *products, const Upcoming<T> &upcoming = {}) {
  WideTag<T> d;
#pragma GCC unroll 1
  for (int64_t head = 0, first = 0; head < heads; ++head, first += features) {
    upcoming.prefetch(first, features);
    hn::Vec<WideTag<T>> sums[kGroup] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    forEachVector<T>(features, [&](int64_t, const auto &load) HWY_ATTR {
      auto factor = load(own + first);
#pragma GCC unroll 4
      for (int k = 0; k < kGroup; ++k)
        sums[k] = hn::MulAdd(factor, load(rows[k] + first), sums[k]);
    });
    if constexpr (kHasAvx)
      hn::StoreU(sumEach(d, sums), hn::CappedTag<Accumulator<T>, kGroup>(), products[head].data());
    else
      for (int k = 0; k < kGroup; ++k)
        products[head][k] = hn::GetLane(hn::SumOfLanes(d, sums[k]));
  }
}

template <class T>
constexpr int64_t kLongestHead = kLongestRun * hn::MaxLanes(WideTag<T>());

template <class T>
HWY_NOINLINE void dotLongHeads(const T *own, Quad<const T *> rows, int64_t heads, int64_t features,
                               Quad<Accumulator<T>> *products) {
  for (int64_t head = 0; head < heads; ++head) {
    Quad<Total<Accumulator<T>>> totals{};
    for (int64_t at = head * features, end = at + features; at < end; at += kLongestHead<T>) {
      dotShortHeads<T>(own + at, {rows[0] + at, rows[1] + at, rows[2] + at, rows[3] + at}, 1,
                       std::min(kLongestHead<T>, end - at), products + head);
      for (int k = 0; k < kGroup; ++k)
        totals[k].add(products[head][k]);
    }
    for (int k = 0; k < kGroup; ++k)
      products[head][k] = totals[k].value();
  }
}

/// For each head, the dot products of `own` with `rows`. `kIsLong` is for more features than
/// `kLongestHead`; testing that at run time would slow the loops around it.
template <bool kIsLong, class T>
HWY_INLINE void dotEach(const T *own, Quad<const T *> rows, int64_t heads, int64_t features,
                        Quad<Accumulator<T>> *products, const Upcoming<T> &upcoming = {}) {
  if constexpr (kIsLong)
    dotLongHeads(own, rows, heads, features, products);
  else
    dotShortHeads(own, rows, heads, features, products, upcoming);
}

/// A row of accumulators, in which each head begins a vector.
template <class T>
class RowSums {
public:
  using A = Accumulator<T>;
  static constexpr int64_t kLanes = hn::MaxLanes(WideTag<T>());

  RowSums(Stream &stream, int64_t heads, int64_t features)
      : heads_(heads), features_(features), stride_(roundUp(features, kLanes)),
        sums_(stream.scratch<A>(heads * stride_)) {
    std::fill_n(sums_, heads * stride_, A{});
  }

  HWY_INLINE void add(Quad<const T *> rows, const Quad<A> *weights,
                      const Upcoming<T> &upcoming = {}) const {
    WideTag<T> d;
    const int64_t heads = heads_, features = features_, stride = stride_;
    A *sums = sums_;
#pragma GCC unroll 1
    for (int64_t head = 0, first = 0; head < heads; ++head, first += features, sums += stride) {
      upcoming.prefetch(first, features);
      hn::Vec<WideTag<T>> factors[kGroup];
      for (int k = 0; k < kGroup; ++k)
        factors[k] = hn::Set(d, weights[head][k]);
      forEachVector<T>(features, [&](int64_t feature, const auto &load) HWY_ATTR {
        auto sum = hn::LoadU(d, sums + feature);
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; ++k)
          sum = hn::MulAdd(factors[k], load(rows[k] + first), sum);
        hn::StoreU(sum, d, sums + feature);
      });
    }
  }

  /// Stores a head's sums times `factor`, unless `to` is null, and starts them afresh. If
  /// `streams`, `to` belongs to a result that is too large for the caches.
  template <class Stored>
  HWY_NOINLINE void take(int64_t head, A factor, Stored *to, bool streams = false) const {
    WideTag<T> d;
    const int64_t features = features_;
    A *sums = sums_ + head * stride_;
#pragma GCC unroll 1
    for (int64_t feature = 0; feature < features; feature += kLanes) {
      auto values = hn::Mul(hn::LoadU(d, sums + feature), hn::Set(d, factor));
      hn::StoreU(hn::Zero(d), d, sums + feature);
      if (!to)
        continue;
      if (streams && features % kLanes == 0)
        streamNarrow(values, d, to + feature);
      else if (feature + kLanes <= features)
        storeNarrow(values, d, to + feature);
      else
        storeNarrowFirst(values, d, to + feature, features - feature);
    }
  }

private:
  int64_t heads_, features_, stride_;
  A *sums_;
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
