// The symbolic phase of SpGEMM for one row, which is the union of some rows of `rhs`. Rows are
// united as bit sets: that handles 64 columns in one step, and leaves them sorted. Include it after
// `EachTarget.h`.
#include "Kernels/CPU/Core/Loops.h"
#include "Kernels/CPU/Core/ScatterLoop.h"
#include "Kernels/CPU/Core/Vector.h"
#include "Kernels/Common/Spgemm/Spgemm.h"

#include <span>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// Each row of a pattern as a compressed bit set: the `numbers` and `bits` of its nonzero words. A
/// row's words start at the same offset as its entries.
template <class Index>
struct WordRows {
  /// Padding makes it safe to read this many words from any position.
  static constexpr int kStep = 8;

  WordRows(Stream &stream, const CompressedRows<Index> &pattern)
      : starts(pattern.offsets), ends(stream.scratch<Index>(pattern.rowCount)),
        numbers(stream.scratch<Index>(pattern.nnz + kStep)),
        bits(stream.scratch<uint64_t>(pattern.nnz + kStep)) {
    auto pack = [&](int64_t begin, int64_t end) {
      WordRows(*this).packRows(pattern.columns, begin, end);
    };
    Loops::forEachRun(stream, pattern.rowCount, pack,
                      4 + 2 * int64_t{pattern.nnz} / std::max<Index>(pattern.rowCount, 1));
  }

  const Index *starts;
  Index *ends;
  Index *numbers;
  uint64_t *bits;

private:
  void packRows(const Index *columns, int64_t firstRow, int64_t endRow) const {
    for (int64_t row = firstRow; row < endRow; ++row) {
      Index last = starts[row] - 1;
      Index previous = -1;
      uint64_t word = 0;
      for (Index entry = starts[row], end = starts[row + 1]; entry < end; ++entry) {
        auto column = static_cast<uint64_t>(columns[entry]);
        auto number = static_cast<Index>(column / kWordBits);
        uint64_t isNew = number != previous ? 1 : 0;
        last += isNew;
        word = (word & (isNew - 1)) | uint64_t{1} << column % kWordBits;
        numbers[last] = previous = number;
        bits[last] = word;
      }
      ends[row] = last + 1;
    }
  }
};

/// The columns of one row of the product. Each `gather` must be followed by one `take...`.
template <class Index>
class ColumnSet {
public:
  /// Each array has an element for each word of a row, and `kWordBits` more. `words` and `flags`
  /// are all 0 before and after.
  ColumnSet(uint64_t *words, uint8_t *flags, Index *used)
      : words_(words), flags_(flags), used_(used) {}

  /// Unites a row, and returns an upper bound on its columns. The words of several rows of `rhs`
  /// are first concatenated, because a short loop over each would end in a mispredicted branch.
  HWY_INLINE int64_t gather(const CompressedRows<Index> &lhs, WordRows<Index> rhs, int64_t row) {
    constexpr int kStep = WordRows<Index>::kStep;
    int64_t terms = 0;
    int64_t waiting = 0;
    bool areAllWaiting = true;
    Index lowest = std::numeric_limits<Index>::max();
    Index highest = 0;
    for (int64_t entry = lhs.offsets[row], end = lhs.offsets[row + 1]; entry < end; ++entry) {
      Index inner = lhs.columns[entry];
      int64_t word = rhs.starts[inner];
      int64_t last = rhs.ends[inner];
      if (word == last)
        continue;
      terms += rhs.starts[inner + 1] - word;
      lowest = std::min(lowest, rhs.numbers[word]);
      highest = std::max(highest, rhs.numbers[last - 1]);
      if (waiting + last - word > kMostWaiting) {
        unite(numbers_, bits_, std::exchange(waiting, 0));
        unite(rhs.numbers + word, rhs.bits + word, last - word);
        areAllWaiting = false;
        continue;
      }
      int64_t at = std::exchange(waiting, waiting + last - word);
#pragma GCC unroll 1
      do {
        std::memcpy(numbers_ + at, rhs.numbers + word, kStep * sizeof(Index));
        std::memcpy(bits_ + at, rhs.bits + word, kStep * sizeof(uint64_t));
        at += kStep;
      } while ((word += kStep) < last);
    }
    unite(numbers_, bits_, waiting);
    if (areAllWaiting && waiting * kFlagsPerSortedWord < highest - lowest)
      listBySorting(waiting);
    else
      listByFlags(lowest, highest);
    return std::min(terms, usedCount_ * kWordBits);
  }

  int64_t takeCount() {
    int64_t count = 0;
    for (Index number : std::span(used_, usedCount_))
      count += countBits(std::exchange(words_[number], 0));
    return count;
  }

  /// Writes the columns in order, and returns their end.
  template <class Column>
  Column *takeColumns(Column *columns) {
    if (usedCount_ == 0)
      return columns;
    uint64_t *words = words_;
    Index last = used_[usedCount_ - 1];
    uint64_t lastBits = std::exchange(words[last], 0);
    // The last word, now empty, fills up the last group.
    std::fill_n(used_ + usedCount_, kGroupLength, last);
    for (const Index *next = used_, *end = used_ + usedCount_ - 1; next < end;
         next += kGroupLength) {
      Index numbers[kGroupLength];
      uint64_t bits[kGroupLength];
      for (int k = 0; k < kGroupLength; ++k)
        bits[k] = words[numbers[k] = next[k]];
#pragma GCC unroll 4
      for (int k = 0; k < kGroupLength; ++k) {
        words[numbers[k]] = 0;
        columns = writeWord(bits[k], static_cast<int64_t>(numbers[k]) * kWordBits, columns);
      }
    }
    while (lastBits != 0)
      writeLowest<1>(lastBits, static_cast<int64_t>(last) * kWordBits, columns++);
    return columns;
  }

private:
  static constexpr int64_t kMostWaiting = 512;
  static constexpr int64_t kFlagsPerSortedWord = 2 * kWordBits;

  HWY_INLINE void unite(const Index *numbers, const uint64_t *bits, int64_t count) const {
    scatterLoop(numbers, count, [=, words = words_, flags = flags_](int64_t i, int64_t number) {
      words[number] |= bits[i];
      flags[number] = UINT8_MAX;
    });
  }

  /// Writes the columns of a word, mostly without a branch. The next word overwrites any excess.
  template <class Column>
  HWY_INLINE static Column *writeWord(uint64_t bits, int64_t first, Column *columns) {
    Column *end = columns + countBits(bits);
    Column *second = columns + (bits != 0 ? 1 : 0);
    writeLowest<1>(bits, first, columns);
    writeLowest<1>(bits, first, second);
    if (bits != 0) {
      for (columns += 2; columns + 3 <= end; columns += 4)
        writeLowest<4>(bits, first, columns);
      if (bits != 0)
        writeLowest<2>(bits, first, columns);
    }
    return end;
  }

  /// Clears the lowest `kCount` set bits and writes their positions; missing bits give garbage.
  template <int kCount, class Place>
  HWY_INLINE static void writeLowest(uint64_t &bits, int64_t first, Place *places) {
#pragma GCC unroll 8
    for (int step = 0; step < kCount; ++step, bits &= bits - 1) {
      auto place = static_cast<Place>(first + std::countr_zero(bits));
      // Keeps the compiler from building a vector here, which is slower.
      asm("" : "+r"(place));
      places[step] = place;
    }
  }

  /// One bit for each of `kWordBits` flags, which it clears.
  HWY_INLINE static uint64_t takeFlags(uint8_t *flags) {
    uint64_t bits = 0;
    if constexpr (kHasAvx) {
      const hn::CappedTag<uint8_t, kWordBits> d;
      for (size_t first = 0; first < kWordBits; first += hn::Lanes(d)) {
        uint64_t part = 0;
        hn::StoreMaskBits(d, hn::MaskFromVec(hn::LoadU(d, flags + first)),
                          reinterpret_cast<uint8_t *>(&part));
        bits |= part << first;
      }
    } else {
      bits = Loops::packFlags(flags);
    }
    std::fill_n(flags, kWordBits, 0);
    return bits;
  }

  /// For words that are few and far apart.
  void listBySorting(int64_t count) {
    for (Index number : std::span(numbers_, count))
      flags_[number] = 0;
    std::sort(numbers_, numbers_ + count);
    usedCount_ = std::unique_copy(numbers_, numbers_ + count, used_) - used_;
  }

  HWY_INLINE void listByFlags(int64_t lowest, int64_t highest) {
    constexpr int kAtOnce = 8;
    uint8_t *flags = flags_;
    Index *next = used_;
    for (int64_t first = lowest & -kWordBits; first <= highest; first += kWordBits) {
      uint64_t bits = takeFlags(flags + first);
      Index *to = std::exchange(next, next + countBits(bits));
      do
        writeLowest<kAtOnce>(bits, first, std::exchange(to, to + kAtOnce));
      while (bits != 0);
    }
    usedCount_ = next - used_;
  }

  uint64_t *words_;
  uint8_t *flags_;
  /// The numbers of the words that are not empty, in order.
  Index *used_;
  int64_t usedCount_ = 0;
  Index numbers_[kMostWaiting + WordRows<Index>::kStep];
  uint64_t bits_[kMostWaiting + WordRows<Index>::kStep];
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
