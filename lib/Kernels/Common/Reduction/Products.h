// The products of lines, and their derivatives of any order. Those are exact at zeros.
#pragma once

#include "Strips.h"

#include <array>
#include <limits>

namespace sparse_mlir::kernels {

/// If `Device::kHasVectors`, it has its own `productOf` for real numbers.
template <class Device, class T>
struct Products {
  SPARSE_INLINE static T one() {
    if constexpr (kIsComplex<T>)
      return {1, 0};
    else
      return static_cast<T>(true);
  }
  SPARSE_INLINE static T times(T a, T b) { return static_cast<T>(a * b); }

  static void multiply(Stream &stream, const T *input, const Lines &lines, T *result) {
    Strips<Device> strips(lines, /*mayCut=*/true);
    AxisShape chunks = {lines.shape.outer, strips.chunks(), lines.shape.inner};
    T *products =
        chunks.size == 1 ? result : stream.scratch<T>(chunks.outer * chunks.size * chunks.inner);
    auto ofStrip = [=] SPARSE_DEVICE(int64_t index) {
      Strip strip = strips[index];
      if (strips.stride() == 1) {
        products[strip.slot] = productOf(input + strip.start, strip.rows);
        return;
      }
      T own[Device::kStripColumns];
      multiplyColumns(input, strip, strips.stride(), own);
      for (int64_t column = 0; column < strip.columns; ++column)
        products[strip.slot + column] = own[column];
    };
    Device::forEach(stream, strips.count(), ofStrip, strips.work());
    if (chunks.size > 1)
      multiply(stream, products, {chunks, {}}, result);
  }

  /// Of adjacent elements.
  SPARSE_INLINE static T productOf(const T *factors, int64_t count) {
    if constexpr (Device::kHasVectors && std::is_floating_point_v<T>) {
      return Device::productOf(factors, count);
    } else {
      T product = one();
      for (int64_t i = 0; i < count; ++i)
        product = times(product, factors[i]);
      return product;
    }
  }

  SPARSE_INLINE static void multiplyColumns(const T *input, Strip strip, int64_t stride,
                                            T *products) {
    for (int64_t column = 0; column < strip.columns; ++column)
      products[column] = one();
    for (int64_t row = 0; row < strip.rows; ++row)
      for (int64_t column = 0; column < strip.columns; ++column)
        products[column] = times(products[column], input[strip.start + row * stride + column]);
  }

  /// The product of the elements before each, times that of the elements after it.
  static void cofactors(Stream &stream, const T *input, const Lines &lines, T *result) {
    Strips<Device> strips(lines, /*mayCut=*/false);
    auto ofStrip = [=] SPARSE_DEVICE(int64_t index) {
      Strip strip = strips[index];
      if (strip.columns > 1)
        sweepTwice<Device::kStripColumns>(input, strip, strips.stride(), result);
      else if (strips.stride() > 1 ||
               !tryDividing(input + strip.start, strip.rows, result + strip.start))
        sweepTwice<1>(input, strip, strips.stride(), result);
    };
    Device::forEach(stream, strips.count(), ofStrip, strips.work());
  }

  /// The quicker way, for a product that has neither vanished nor overflowed.
  SPARSE_INLINE static bool tryDividing(const T *factors, int64_t count, T *result) {
    if constexpr (kIsComplex<T>) {
      return false;
    } else {
      T product = productOf(factors, count);
      T size = std::fabs(product);
      if (size >= std::numeric_limits<T>::min() && size <= std::numeric_limits<T>::max()) {
        for (int64_t i = 0; i < count; ++i)
          result[i] = product / factors[i];
        return true;
      }
      return false;
    }
  }

  template <int64_t kMostColumns>
  SPARSE_INLINE static void sweepTwice(const T *input, Strip strip, int64_t stride, T *result) {
    int64_t columns = kMostColumns == 1 ? 1 : strip.columns;
    T before[kMostColumns], after[kMostColumns];
    for (int64_t column = 0; column < columns; ++column)
      before[column] = after[column] = one();
    for (int64_t row = 0; row < strip.rows; ++row)
      for (int64_t column = 0, at = strip.start + row * stride; column < columns; ++column, ++at) {
        result[at] = before[column];
        before[column] = before[column] * input[at];
      }
    for (int64_t row = strip.rows - 1; row >= 0; --row)
      for (int64_t column = 0, at = strip.start + row * stride; column < columns; ++column, ++at) {
        result[at] = result[at] * after[column];
        after[column] = after[column] * input[at];
      }
  }

  /// The same two sweeps on *jets*: a product together with its derivative along each subset of the
  /// directions. The bits of a place in a jet say which subset that is.
  struct Jets {
    const T *input;
    std::array<const T *, ScanKernels::kMostDirections> directions;
    int64_t order;

    SPARSE_INLINE int64_t size() const { return int64_t{1} << order; }

    SPARSE_INLINE void setToOne(T *jet) const {
      for (int64_t subset = 0; subset < size(); ++subset)
        jet[subset] = subset == 0 ? one() : T{};
    }
    /// By the element `at`. `to` may be `from`.
    SPARSE_INLINE void multiply(const T *from, int64_t at, T *to) const {
      for (int64_t subset = size() - 1; subset >= 0; --subset) {
        T sum = from[subset] * input[at];
        for (int64_t bit = 0; bit < order; ++bit)
          if ((subset >> bit & 1) != 0)
            sum = sum + from[subset ^ (int64_t{1} << bit)] * directions[bit][at];
        to[subset] = sum;
      }
    }
    /// The derivative of `a * b` along all the directions.
    SPARSE_INLINE T highestDerivative(const T *a, const T *b) const {
      T sum{};
      for (int64_t subset = 0; subset < size(); ++subset)
        sum = sum + a[subset] * b[size() - 1 - subset];
      return sum;
    }
  };

  static void differentiateCofactors(Stream &stream, Jets jets, int64_t count, const Lines &lines,
                                     T *result) {
    Strips<Device> strips(lines, /*mayCut=*/false);
    T *befores = stream.scratch<T>(count * jets.size());
    T *afters = stream.scratch<T>(lines.shape.outer * lines.shape.inner * jets.size());
    auto ofStrip = [=] SPARSE_DEVICE(int64_t index) {
      Strip strip = strips[index];
      int64_t stride = strips.stride();
      for (int64_t column = 0; column < strip.columns && strip.rows > 0; ++column) {
        int64_t first = strip.start + column;
        int64_t last = first + (strip.rows - 1) * stride;
        jets.setToOne(befores + first * jets.size());
        for (int64_t at = first; at < last; at += stride)
          jets.multiply(befores + at * jets.size(), at, befores + (at + stride) * jets.size());
        T *after = afters + (strip.slot + column) * jets.size();
        jets.setToOne(after);
        for (int64_t at = last; at >= first; at -= stride) {
          result[at] = jets.highestDerivative(befores + at * jets.size(), after);
          jets.multiply(after, at, after);
        }
      }
    };
    Device::forEach(stream, strips.count(), ofStrip, strips.work() * jets.size());
  }
};

} // namespace sparse_mlir::kernels
