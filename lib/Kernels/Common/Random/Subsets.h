// Which entries of a row are drawn. Every device makes the same draw, from the seed and the number
// of the row alone, so a node's neighbours do not depend on its batch.
#pragma once

#include "sparse-mlir/Kernels/Random/Random.h"

namespace sparse_mlir::kernels {

/// A uniform subset of `k` out of `length` positions, by Floyd's algorithm (Bentley and Floyd,
/// 1987). Step `j` takes its *candidate*, or its *fallback* if an earlier step has taken that.
class Subset {
public:
  SPARSE_INLINE Subset(RandomSource random, int64_t row, int64_t length, int64_t k)
      : firstFallback_(length - k),
        // Draws of different sizes use different stretches of the row's sequence.
        state_(philox(*random.seed, random.stream, row).low +
               static_cast<uint64_t>(k) * static_cast<uint64_t>(k) * kIncrement) {}

  /// Uniform from 0 up to and including the fallback.
  SPARSE_INLINE int64_t candidate(int64_t step) const {
    // SplitMix64 (Steele et al., 2014), which costs far less than a further block of Philox.
    uint64_t bits = state_ + static_cast<uint64_t>(step) * kIncrement;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return IntegerRange{0, static_cast<uint64_t>(fallback(step))}(bits ^ bits >> 31);
  }

  SPARSE_INLINE int64_t fallback(int64_t step) const { return firstFallback_ + step; }

  /// Takes all `k` steps one by one, in quadratic time at worst.
  template <class Index>
  SPARSE_INLINE void takeInTurn(int k, Index *taken) const {
    // A bit for each remainder that has been taken. In a short row, that is the position itself.
    constexpr int kRemainders = 64;
    uint64_t seen = 0;
    bool isShort = fallback(k) <= kRemainders;
    for (int step = 0; step < k; ++step) {
      auto wanted = static_cast<Index>(candidate(step));
      bool isTaken = (seen >> (wanted & (kRemainders - 1)) & 1) != 0;
      if (!isShort && isTaken) {
        isTaken = false;
        for (int earlier = 0; earlier < step; ++earlier)
          isTaken |= taken[earlier] == wanted;
      }
      taken[step] = isTaken ? static_cast<Index>(fallback(step)) : wanted;
      seen |= uint64_t{1} << (taken[step] & (kRemainders - 1));
    }
  }

  /// What one step takes, given which steps repeat an earlier candidate. Any other candidate is
  /// taken only if it is the fallback of a step that fell back; such chains are short.
  SPARSE_INLINE int64_t takenAt(int64_t step, const bool *repeats) const {
    for (int64_t link = step; !repeats[link];) {
      int64_t earlier = candidate(link) - firstFallback_;
      if (earlier < 0 || earlier == link)
        return candidate(step);
      link = earlier;
    }
    return fallback(step);
  }

private:
  static constexpr uint64_t kIncrement = 0x9E3779B97F4A7C15;

  int64_t firstFallback_;
  uint64_t state_;
};

} // namespace sparse_mlir::kernels
