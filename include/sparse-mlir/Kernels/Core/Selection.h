// A *selection* is a subset of positions, stored as a bit vector with rank counts. The *rank* of a
// selected position, which is the number of selected ones below it, takes one load to find.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

#include <bit>

namespace sparse_mlir::kernels {

constexpr int kWordBits = 64;

SPARSE_INLINE int countBits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

/// `count` is below `kWordBits`.
SPARSE_INLINE uint64_t lowBits(uint64_t bits, uint64_t count) {
  return bits & ((uint64_t{1} << count) - 1);
}

/// One bit for each of `kWordBits` positions, and how many bits are set in the words before.
struct alignas(16) SelectionWord {
  uint64_t bits;
  int64_t rank;
};

/// The word that would start at `position`. Bits after the first `count` may be missing.
SPARSE_INLINE SelectionWord wordFrom(const SelectionWord *words, uint64_t position,
                                     uint64_t count = kWordBits) {
  SelectionWord low = words[position / kWordBits];
  uint64_t shift = position % kWordBits;
  uint64_t bits = low.bits >> shift;
  if (shift + count > kWordBits)
    bits |= words[position / kWordBits + 1].bits << (kWordBits - shift);
  return {bits, low.rank + countBits(lowBits(low.bits, shift))};
}

/// There is always a word for the position `size`, so that its rank can be asked for. The bits from
/// there on are 0.
constexpr int64_t selectionWords(int64_t size) { return size / kWordBits + 1; }

/// A selection of `count` of the positions below `size`. It takes two bits for each position.
struct SelectionView {
  int64_t size;
  int64_t count;
  /// `[selectionWords(size)]`. May be null if `count` is 0 or `size`.
  SelectionWord *words;

  /// Without `words`, bits beyond the end may be set.
  SPARSE_INLINE SelectionWord word(uint64_t index) const {
    if (words)
      return words[index];
    return count == 0 ? SelectionWord{0, 0}
                      : SelectionWord{~uint64_t{0}, static_cast<int64_t>(index * kWordBits)};
  }

  SPARSE_INLINE bool contains(uint64_t position) const {
    return (word(position / kWordBits).bits >> (position % kWordBits) & 1) != 0;
  }

  /// How many positions below this one, which may be `size`, are selected.
  SPARSE_INLINE int64_t rank(uint64_t position) const {
    SelectionWord around = word(position / kWordBits);
    return around.rank + countBits(lowBits(around.bits, position % kWordBits));
  }
};

} // namespace sparse_mlir::kernels
