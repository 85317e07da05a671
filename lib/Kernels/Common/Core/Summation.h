// How every kernel keeps a long sum accurate. The error of a naive sum grows with its length, and
// in `f32` the sum stops growing at 2^24 terms. So only a *run* of a few thousand terms is added
// naively. The sums of runs go into a `Total`, or are added pairwise. Where runs end depends only
// on patterns and shapes, so results repeat to the bit.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// Even equal terms of `f32`, the worst case, then have a relative error of at most 5e-5. A kernel
/// that cannot choose the length of its runs freely stays within twice this many.
constexpr int64_t kLongestRun = 2048;

/// A running sum with twice the precision of the accumulator type `A`. For integers, or without
/// `kIsLong`, it is a plain sum. Zeroed memory is the sum 0, and `{x}` starts a real sum at `x`.
template <class A, bool kIsLong = true>
struct Total {
  SPARSE_INLINE void add(A term) { sum = static_cast<A>(sum + term); }
  SPARSE_INLINE A value() const { return sum; }

  A sum;
};

template <>
struct Total<float> {
  SPARSE_INLINE void add(float term) { sum += term; }
  SPARSE_INLINE float value() const { return static_cast<float>(sum); }

  double sum;
};

/// Collects the exact error of each addition, by Knuth's two-sum.
template <>
struct Total<double> {
  SPARSE_INLINE void add(double term) {
    double next = sum + term;
    double taken = next - sum;
    error += (sum - (next - taken)) + (term - taken);
    sum = next;
  }
  /// Beside an infinite sum the error is NaN, and adding an error of 0 would lose the sign of -0.
  SPARSE_INLINE double value() const { return std::fabs(error) > 0 ? sum + error : sum; }

  double sum;
  double error;
};

template <class Part>
struct Total<Complex<Part>> {
  SPARSE_INLINE void add(Complex<Part> term) {
    re.add(term.re);
    im.add(term.im);
  }
  SPARSE_INLINE Complex<Part> value() const { return {re.value(), im.value()}; }

  Total<Part> re, im;
};

/// The sum of `termAt(i)` for each `i` below `count`. A single run costs what a plain loop does.
template <class A, class TermAt>
SPARSE_INLINE A sumInRuns(int64_t count, const TermAt &termAt) {
  Total<A, false> run{};
  if (count <= kLongestRun) {
    for (int64_t i = 0; i < count; ++i)
      run.add(termAt(i));
    return run.value();
  }
  Total<A> total{};
  for (int64_t first = 0; first < count; first += kLongestRun, run = {}) {
    for (int64_t i = first; i < count && i < first + kLongestRun; ++i)
      run.add(termAt(i));
    total.add(run.value());
  }
  return total.value();
}

/// Calls `merge(into, from)` until the first of `count` partial results holds them all. None goes
/// through more than `log2(count)` merges.
template <class Merge>
SPARSE_INLINE void mergePairwise(int64_t count, const Merge &merge) {
  for (int64_t distance = 1; distance < count; distance *= 2)
    for (int64_t into = 0; into + distance < count; into += 2 * distance)
      merge(into, into + distance);
}

} // namespace sparse_mlir::kernels
