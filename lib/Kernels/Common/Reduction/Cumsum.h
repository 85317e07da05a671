// Running sums in twice the precision of their terms, so that they do not drift. Each chunk of a
// long line starts from the total of the chunks before it.
#pragma once

#include "Kernels/Common/Core/Summation.h"
#include "Strips.h"

namespace sparse_mlir::kernels {

/// Adds `other` to `total`, without rounding it first.
template <class A>
SPARSE_INLINE void addTotal(Total<A> &total, const Total<A> &other) {
  if constexpr (kIsComplex<A>) {
    addTotal(total.re, other.re);
    addTotal(total.im, other.im);
  } else if constexpr (std::is_same_v<A, float>) {
    total.sum += other.sum;
  } else if constexpr (std::is_same_v<A, double>) {
    total.add(other.sum);
    total.error += other.error;
  } else {
    total.add(other.sum);
  }
}

template <class Device, class T>
struct Cumsum {
  using Running = Total<Accumulator<T>>;

  static void run(Stream &stream, const T *input, AxisShape shape, bool reverse, T *result) {
    Strips<Device> strips({shape, {}}, /*mayCut=*/true);
    Running *starts = nullptr;
    if (strips.chunks() > 1) {
      starts = stream.scratch<Running>(shape.outer * strips.chunks() * shape.inner);
      addUpChunks(stream, strips, input, starts);
      findStarts(stream, {shape.outer, strips.chunks(), shape.inner}, reverse, starts);
    }
    int64_t last = strips.count() - 1;
    auto scan = [=] SPARSE_DEVICE(int64_t index) {
      // Memory is quickest to read in one direction throughout.
      Strip strip = strips[reverse ? last - index : index];
      int64_t step = reverse ? -strips.stride() : strips.stride();
      strip.start += reverse ? (strip.rows - 1) * strips.stride() : 0;
      if (strip.columns == 1)
        scanStrip<1>(strip, step, starts, input, result);
      else
        scanStrip<Device::kStripColumns>(strip, step, starts, input, result);
    };
    Device::forEach(stream, strips.count(), scan, strips.work());
  }

  template <int64_t kMostColumns>
  SPARSE_INLINE static void scanStrip(Strip strip, int64_t step, const Running *starts,
                                      const T *input, T *result) {
    int64_t columns = kMostColumns == 1 ? 1 : strip.columns;
    Running sums[kMostColumns];
    for (int64_t column = 0; column < columns; ++column)
      sums[column] = starts ? starts[strip.slot + column] : Running{};
    for (int64_t row = 0, at = strip.start; row < strip.rows; ++row, at += step)
      for (int64_t column = 0; column < columns; ++column) {
        sums[column].add(widen(input[at + column]));
        result[at + column] = narrow<T>(sums[column].value());
      }
  }

  static void addUpChunks(Stream &stream, Strips<Device> strips, const T *input, Running *totals) {
    auto addUp = [=] SPARSE_DEVICE(int64_t index) {
      constexpr int64_t kColumns = Device::kStripColumns;
      Strip strip = strips[index];
      Running sums[kColumns] = {};
      int64_t row = 0;
      // A line on its own is folded into columns, which do not wait for each other.
      if (strips.stride() == 1) {
        for (; row + kColumns <= strip.rows; row += kColumns)
          for (int64_t column = 0; column < kColumns; ++column)
            sums[column].add(widen(input[strip.start + row + column]));
        for (int64_t column = 1; column < kColumns; ++column)
          addTotal(sums[0], sums[column]);
      }
      for (; row < strip.rows; ++row)
        for (int64_t column = 0; column < strip.columns; ++column)
          sums[column].add(widen(input[strip.start + row * strips.stride() + column]));
      for (int64_t column = 0; column < strip.columns; ++column)
        totals[strip.slot + column] = sums[column];
    };
    Device::forEach(stream, strips.count(), addUp, strips.work());
  }

  /// Replaces the total of each chunk by that of the chunks before it.
  static void findStarts(Stream &stream, AxisShape chunks, bool reverse, Running *totals) {
    auto scan = [=] SPARSE_DEVICE(int64_t line) {
      Running *own =
          totals + line / chunks.inner * chunks.size * chunks.inner + line % chunks.inner;
      Running before{};
      for (int64_t done = 0; done < chunks.size; ++done) {
        Running &slot = own[(reverse ? chunks.size - 1 - done : done) * chunks.inner];
        Running total = slot;
        slot = before;
        addTotal(before, total);
      }
    };
    Device::forEach(stream, chunks.outer * chunks.inner, scan, chunks.size);
  }
};

} // namespace sparse_mlir::kernels
