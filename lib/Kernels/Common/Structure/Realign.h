#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Structure/Realign.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <numeric>

namespace sparse_mlir::kernels {

template <class T>
SPARSE_INLINE T combined(Combination combination, T a, T b) {
  if constexpr (std::is_same_v<T, Bool>) {
    return combination == Combination::Subtract ? Bool(a.bit != b.bit) : a + b;
  } else {
    if constexpr (std::is_integral_v<T>)
      if (combination == Combination::Either)
        return a | b;
    return narrow<T>(combination == Combination::Subtract ? widen(a) - widen(b)
                                                          : widen(a) + widen(b));
  }
}

/// The value of an absent entry. A sum takes -0.0, because adding 0.0 would change -0.0.
template <class T>
SPARSE_INLINE T absent(Combination combination) {
  if constexpr (kIsFloat<T> || kIsComplex<T>)
    return combination == Combination::Add ? narrow<T>(-widen(T{})) : T{};
  else
    return T{};
}

/// Calls `visit(position, begin, end)` for the part of each block of `width` elements that lies in
/// `[first, last)`.
template <class Visit>
SPARSE_INLINE void visitBlocks(int64_t first, int64_t last, int64_t width, const Visit &visit) {
  for (int64_t position = first / width; position * width < last; ++position)
    visit(position, std::max<int64_t>(first - position * width, 0),
          std::min(last - position * width, width));
}

/// Null if the position is not selected.
template <class T>
SPARSE_INLINE T *blockAt(const SelectedValues &side, int64_t position, int64_t width) {
  if (!side.selection.contains(position))
    return nullptr;
  return static_cast<T *>(side.data) + side.selection.rank(position) * width;
}

/// Beside its loops, `Device` has `combine<T>` and `split<Word>` for blocks of one element.
template <class Device>
struct CommonRealignKernels final : RealignKernels {
  using Types = TypeList<Half, BFloat16, float, double, Bool, uint8_t, int16_t, int32_t, int64_t,
                         Complex<float>, Complex<double>>;

  void combine(Stream &stream, Combination combination, const SelectedValues &lhs,
               const SelectedValues &rhs, int64_t width, Array result) const override {
    dispatch<Types>(result.dtype == DType::I8 ? DType::UI8 : result.dtype, [&]<class T>() {
      if (width == 1)
        Device::combine(stream, combination, lhs, rhs, result.as<T>());
      else
        combineBlocks(stream, combination, lhs, rhs, width, result.as<T>());
    });
  }

  template <class T>
  static void combineBlocks(Stream &stream, Combination combination, SelectedValues lhs,
                            SelectedValues rhs, int64_t width, T *result) {
    auto body = [=] SPARSE_DEVICE(int64_t first, int64_t last) {
      visitBlocks(first, last, width, [&](int64_t position, int64_t begin, int64_t end) {
        const T *a = blockAt<T>(lhs, position, width);
        const T *b = blockAt<T>(rhs, position, width);
        T filler = a || b ? absent<T>(combination) : T{};
        for (int64_t i = begin; i < end; ++i)
          result[position * width + i] =
              combined(combination, a ? a[i] : filler, b ? b[i] : filler);
      });
    };
    Device::forEachRun(stream, lhs.selection.size * width, body);
  }

  void split(Stream &stream, const void *blocks, int64_t blockBytes, const SelectedValues &lhs,
             const SelectedValues &rhs) const override {
    int64_t wordBytes = std::gcd(blockBytes, int64_t{16});
    dispatchSize(wordBytes, [&]<class Word>() {
      if (blockBytes == wordBytes)
        Device::split(stream, static_cast<const Word *>(blocks), lhs, rhs);
      else
        splitBlocks(stream, static_cast<const Word *>(blocks), blockBytes / wordBytes, lhs, rhs);
    });
  }

  template <class Word>
  static void splitBlocks(Stream &stream, const Word *blocks, int64_t width, SelectedValues lhs,
                          SelectedValues rhs) {
    auto body = [=] SPARSE_DEVICE(int64_t first, int64_t last) {
      visitBlocks(first, last, width, [&](int64_t position, int64_t begin, int64_t end) {
        Word *a = blockAt<Word>(lhs, position, width);
        Word *b = blockAt<Word>(rhs, position, width);
        for (int64_t i = begin; i < end; ++i) {
          Word word = blocks[position * width + i];
          if (a)
            a[i] = word;
          if (b)
            b[i] = word;
        }
      });
    };
    Device::forEachRun(stream, lhs.selection.size * width, body);
  }
};

} // namespace sparse_mlir::kernels
