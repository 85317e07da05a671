// The arithmetic of slices, for the verifier and the runtime alike.
#pragma once

#include "sparse-mlir/Support/Error.h"

#include <algorithm>
#include <cstdint>

namespace sparse_mlir {

/// The `count` positions `first`, `first + step`, ...
struct Progression {
  int64_t first;
  int64_t count;
  int64_t step;

  /// Python's `range(size)[start:stop:step]`.
  static Progression ofSlice(int64_t size, int64_t start, int64_t stop, int64_t step) {
    int64_t lowest = step < 0 ? -1 : 0;
    auto resolve = [&](int64_t bound) {
      return std::clamp(bound < 0 ? bound + size : bound, lowest, size + lowest);
    };
    int64_t first = resolve(start);
    int64_t distance = resolve(stop) - first;
    if (distance == 0 || (distance < 0) != (step < 0))
      return {0, 0, 1};
    return {first, (distance + (step < 0 ? 1 : -1)) / step + 1, step};
  }

  int64_t last() const { return first + (count - 1) * step; }

  /// The same positions, which must all be below `size`, with a step of 1 if the step is never
  /// taken. So the step is at most the size, and products with it do not overflow.
  Progression within(int64_t size) const {
    int64_t span = 0;
    if (count == 0)
      return {0, 0, 1};
    if (count < 0 || first < 0 || first >= size || __builtin_mul_overflow(count - 1, step, &span) ||
        span < -first || span >= size - first || (span == 0 && count > 1))
      fail(count, " positions from ", first, " in steps of ", step, " do not fit a size of ", size);
    return {first, count, count == 1 ? 1 : step};
  }
};

inline int64_t addSizes(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum))
    fail("the sizes ", a, " and ", b, " add up to 2^63 or more");
  return sum;
}

} // namespace sparse_mlir
