// How every kernel keeps a long sum accurate. Each addition rounds, so a sum that takes its terms
// one by one drifts with their number, and in `f32` stops growing at 2^24 of them. So only a *run*
// of few terms is added that way. Runs, or the terms of a longer sum, go into a `Total` or are
// merged pairwise. Where runs end follows from patterns and shapes alone.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// So many equal terms of `f32`, which round alike, drift by at most 5e-5. A kernel that cannot
/// choose the length of its runs freely stays within twice as many.
constexpr int64_t kLongestRun = 2048;

/// A sum of any number of terms of an accumulator type, with twice its precision. It is plain for
/// integers, or unless `kIsLong`. Zero bytes are the sum 0, and `{x}` starts a real one at `x`.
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
