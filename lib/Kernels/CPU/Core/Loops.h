// Parallel loops, scans and sorts; see Kernels/Common/Core/Loops.h.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "Parallel.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

#include <atomic>
#include <utility>

namespace sparse_mlir::kernels::cpu {

/// A task copies the body, so that the compiler can keep what it captures in registers.
struct Loops {
  /// `work` is the cost of one item, in the units of `kTaskWork`.
  template <class Body>
  static void forEachRun(Stream &stream, int64_t count, const Body &body, int64_t work = 1) {
    parallelFor(stream, count, ceilDiv(kTaskWork, work),
                [&](int64_t begin, int64_t end) { Body{body}(begin, end); });
  }

  template <class Body>
  static void forEach(Stream &stream, int64_t count, const Body &body, int64_t work = 1) {
    parallelFor(stream, count, ceilDiv(kTaskWork, work), [&](int64_t begin, int64_t end) {
      const Body own = body;
      for (int64_t i = begin; i < end; ++i)
        own(i);
    });
  }

  template <class Body>
  static void forEachSelected(Stream &stream, const SelectionView &selection, const Body &body) {
    auto visit = [body, words = selection.words](int64_t word) {
      int64_t rank = words[word].rank;
      for (uint64_t bits = words[word].bits; bits != 0; bits &= bits - 1)
        body(rank++, word * kWordBits + std::countr_zero(bits));
    };
    forEach(stream, selectionWords(selection.size), visit, kWordBits);
  }

  template <class Predicate>
  static bool any(Stream &stream, int64_t count, const Predicate &predicate) {
    auto holdsIn = [&](int64_t begin, int64_t end) {
      int found = 0;
      for (int64_t i = begin; i < end; ++i)
        found |= predicate(i) ? 1 : 0;
      return found != 0;
    };
    // A predicate that holds anywhere mostly holds early, so look there before waking threads.
    constexpr int64_t kGlance = 256;
    if (holdsIn(0, std::min(count, kGlance)))
      return true;
    std::atomic<bool> found = false;
    parallelFor(stream, count, kTaskWork, [&](int64_t begin, int64_t end) {
      if (!found && holdsIn(begin, end))
        found = true;
    });
    return found;
  }

  template <class Predicate>
  static void select(Stream &stream, int64_t count, SelectionWord *words,
                     const Predicate &predicate) {
    auto fill = [=](int64_t word) {
      int64_t first = word * kWordBits;
      uint8_t flags[kWordBits] = {};
      for (int64_t bit = 0; bit < std::min<int64_t>(kWordBits, count - first); ++bit)
        flags[bit] = predicate(first + bit) ? 1 : 0;
      words[word].bits = packFlags(flags);
    };
    forEach(stream, selectionWords(count), fill, kWordBits);
    for (int64_t word = 0, rank = 0; word < selectionWords(count); ++word) {
      words[word].rank = rank;
      rank += countBits(words[word].bits);
    }
  }

  template <class T>
  static void scanSerially(T *first, T *last, T sum) {
    for (; first < last; ++first)
      sum += std::exchange(*first, sum);
  }

  template <class T>
  static void scan(Stream &stream, T *values, int64_t count) {
    constexpr int64_t kGrain = 4 * kTaskWork;
    int64_t runs = ceilDiv(count, kGrain);
    if (runs <= 2)
      return scanSerially<T>(values, values + count, 0);
    T *sums = stream.scratch<T>(runs);
    parallelFor(stream, count, kGrain, [&](int64_t begin, int64_t end) {
      T sum = 0;
      for (int64_t i = begin; i < end; ++i)
        sum += values[i];
      sums[begin / kGrain] = sum;
    });
    scanSerially<T>(sums, sums + runs, 0);
    parallelFor(stream, count, kGrain, [&](int64_t begin, int64_t end) {
      scanSerially<T>(values + begin, values + end, sums[begin / kGrain]);
    });
  }

  /// Defined in RadixSort.h.
  template <class Key, class Index, class KeyOf, class Take>
  static void sort(Stream &stream, int64_t count, BitRange bits, const KeyOf &keyOf, Index *order,
                   const Take &take);

  static void report(Check check, int64_t position, int64_t value) {
    cpu::report(check, position, value);
  }

  static void setBits(uint64_t &word, uint64_t bits) {
    std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed);
  }

  static void raise(int32_t &word, int32_t value) {
    std::atomic_ref shared(word);
    for (int32_t seen = shared.load(std::memory_order_relaxed); seen < value;)
      if (shared.compare_exchange_weak(seen, value, std::memory_order_relaxed))
        return;
  }

  /// Packs bit number `which` of each of `kWordBits` bytes into one word.
  static uint64_t packFlags(const uint8_t *flags, int which = 0) {
    uint64_t bits = 0;
    for (int first = 0; first < kWordBits; first += 8) {
      uint64_t bytes = 0;
      std::memcpy(&bytes, flags + first, 8);
      bits |= (bytes >> which & 0x0101010101010101) * 0x0102040810204080 >> 56 << first;
    }
    return bits;
  }
};

} // namespace sparse_mlir::kernels::cpu
