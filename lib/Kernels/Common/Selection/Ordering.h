// All lines go through one radix sort, with the number of the line above the bits of each key.
#pragma once

#include "Ranking.h"
#include "sparse-mlir/Kernels/Selection/Ordering.h"

namespace sparse_mlir::kernels {

template <class Loops>
struct CommonOrderingKernels final : OrderingKernels {
  static constexpr int kKeyBits = 64;

  void argsort(Stream &stream, Array values, SortedLines lines, bool descending,
               int64_t *positions) const override {
    int valueBits = 8 * static_cast<int>(sizeOf(values.dtype));
    int lineBits = bitsFor(lines.count / lines.length);
    uint64_t *keys = keysOf(stream, values, lines.count, descending);
    if (valueBits + lineBits > kKeyBits) {
      sortTwice(stream, keys, lines, valueBits, positions);
    } else {
      if (lineBits > 0)
        markLines(stream, keys, lines, valueBits);
      sortKeys(stream, keys, lines.count, valueBits + lineBits, positions);
    }
    if (lineBits > 0)
      countWithinLines(stream, lines, positions);
  }

  void permute(Stream &stream, Array values, SortedLines lines, const int64_t *positions,
               bool inverse, Array result) const override {
    dispatchSize(sizeOf(values.dtype), [&]<class Word>() {
      permuteWords(stream, values.as<const Word>(), lines, positions, inverse, result.as<Word>());
    });
  }

  void findRuns(Stream &stream, Array values, int64_t count, int64_t *positions,
                SelectionWord *starts) const override {
    uint64_t *keys = keysOf(stream, values, count, false);
    sortKeys(stream, keys, count, 8 * static_cast<int>(sizeOf(values.dtype)), positions);
    selectChanges(stream, keys, count, starts);
  }

  void listRuns(Stream &stream, Array values, const int64_t *positions, const SelectionView &starts,
                Array distinct, int64_t *runs) const override {
    dispatchSize(sizeOf(values.dtype), [&]<class Word>() {
      listWords(stream, values.as<const Word>(), positions, starts, distinct.as<Word>(), runs);
    });
  }

  static uint64_t *keysOf(Stream &stream, Array values, int64_t count, bool descending) {
    auto *keys = stream.scratch<uint64_t>(count);
    dispatchSize(sizeOf(values.dtype), [&]<class Word>() {
      if constexpr (std::is_integral_v<Word>)
        fillKeys(stream, ScoreKeys<Word>({values, count, 1, false}), count, descending, keys);
    });
    return keys;
  }

  template <class Word>
  static void fillKeys(Stream &stream, ScoreKeys<Word> scores, int64_t count, bool descending,
                       uint64_t *keys) {
    uint64_t flipped = descending ? std::numeric_limits<Word>::max() : 0;
    Loops::forEach(stream, count,
                   [=] SPARSE_DEVICE(int64_t i) { keys[i] = scores.ofElement(i) ^ flipped; });
  }

  static void markLines(Stream &stream, uint64_t *keys, SortedLines lines, int shift) {
    Loops::forEach(stream, lines.count, [=] SPARSE_DEVICE(int64_t i) {
      keys[i] |= static_cast<uint64_t>(i / lines.length) << shift;
    });
  }

  /// In place. `order` gets where each key came from.
  static void sortKeys(Stream &stream, uint64_t *keys, int64_t count, int bits, int64_t *order) {
    auto keyOf = [=] SPARSE_DEVICE(int64_t i) { return keys[i]; };
    auto take = [=] SPARSE_DEVICE(int64_t i, uint64_t key) { keys[i] = key; };
    Loops::template sort<uint64_t>(stream, count, {0, bits}, keyOf, order, take);
  }

  /// By value and then by line, for keys that have no room for both.
  static void sortTwice(Stream &stream, uint64_t *keys, SortedLines lines, int valueBits,
                        int64_t *order) {
    auto *byValue = stream.scratch<int64_t>(lines.count);
    sortKeys(stream, keys, lines.count, valueBits, byValue);
    Loops::forEach(stream, lines.count, [=] SPARSE_DEVICE(int64_t i) {
      keys[i] = static_cast<uint64_t>(byValue[i] / lines.length);
    });
    sortKeys(stream, keys, lines.count, bitsFor(lines.count / lines.length), order);
    Loops::forEach(stream, lines.count,
                   [=] SPARSE_DEVICE(int64_t i) { order[i] = byValue[order[i]]; });
  }

  static void countWithinLines(Stream &stream, SortedLines lines, int64_t *positions) {
    Loops::forEach(stream, lines.count,
                   [=] SPARSE_DEVICE(int64_t i) { positions[i] %= lines.length; });
  }

  template <class Word>
  static void permuteWords(Stream &stream, const Word *from, SortedLines lines,
                           const int64_t *positions, bool inverse, Word *to) {
    Loops::forEachRun(stream, lines.count, [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      int64_t start = begin / lines.length * lines.length;
      for (int64_t i = begin; i < end; ++i) {
        start = i - start == lines.length ? i : start;
        // Only a hand-written plan has a position outside its line.
        int64_t other = positions[i] >= 0 && positions[i] < lines.length ? start + positions[i] : i;
        to[inverse ? other : i] = from[inverse ? i : other];
      }
    });
  }

  static void selectChanges(Stream &stream, const uint64_t *keys, int64_t count,
                            SelectionWord *words) {
    Loops::select(stream, count, words,
                  [=] SPARSE_DEVICE(int64_t i) { return i == 0 || keys[i] != keys[i - 1]; });
  }

  template <class Word>
  static void listWords(Stream &stream, const Word *values, const int64_t *positions,
                        SelectionView starts, Word *distinct, int64_t *runs) {
    Loops::forEachSelected(stream, starts, [=] SPARSE_DEVICE(int64_t run, int64_t place) {
      distinct[run] = values[positions[place]];
    });
    Loops::forEach(stream, starts.size, [=] SPARSE_DEVICE(int64_t place) {
      runs[positions[place]] = starts.rank(place + 1) - 1;
    });
  }
};

} // namespace sparse_mlir::kernels
