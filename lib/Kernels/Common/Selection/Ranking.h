// Numbers of every real type are compared as unsigned keys made from their bits.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Selection/Ranking.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <limits>

namespace sparse_mlir::kernels {

/// The padding after an array of keys, so that a whole vector can be read at its end.
constexpr int64_t kSpareKeys = 64;

/// The key of the magnitude `number`, rounded to a float type or down to an integer.
template <class Word>
Word keyOfMagnitude(double number, DType dtype) {
  constexpr Word kLargest = std::numeric_limits<Word>::max();
  if (isInteger(dtype))
    return number < static_cast<double>(kLargest) ? static_cast<Word>(number) : kLargest;
  return dispatch<FloatTypes>(dtype, [&]<class T>() {
    T rounded = narrow<T>(static_cast<Accumulator<T>>(std::fabs(number)));
    Word key = 0;
    std::memcpy(&key, &rounded, std::min(sizeof(T), sizeof(Word)));
    return key;
  });
}

/// Gives blocks keys that are ordered as their scores are.
template <class Word>
class ScoreKeys {
public:
  explicit ScoreKeys(const Scores &scores)
      : words_(scores.values.as<const Word>()), width_(scores.width),
        sign_(isSigned(scores.values.dtype) ? kHighestBit : 0),
        infinity_(keyOfMagnitude<Word>(HUGE_VAL, scores.values.dtype)),
        isFloat_(isFloat(scores.values.dtype)), areMagnitudes_(scores.areMagnitudes) {}

  SPARSE_INLINE Word ofElement(int64_t element) const {
    Word bits = words_[element];
    bool isNegative = (bits & sign_) != 0;
    auto magnitude = static_cast<Word>(isFloat_ ? bits & ~sign_ : isNegative ? -bits : bits);
    auto withSign = static_cast<Word>(isNegative ? sign_ - magnitude : sign_ + magnitude);
    return magnitude > infinity_ ? kNotANumber : areMagnitudes_ ? magnitude : withSign;
  }

  SPARSE_INLINE Word ofBlock(int64_t block) const {
    Word best = 0;
    for (int64_t element = block * width_; element < (block + 1) * width_; ++element)
      best = std::max(best, ofElement(element));
    return best;
  }

private:
  static constexpr Word kNotANumber = std::numeric_limits<Word>::max();
  static constexpr Word kHighestBit = kNotANumber / 2 + 1;

  static bool isSigned(DType dtype) { return dtype != DType::UI8 && dtype != DType::I1; }

  const Word *words_;
  int64_t width_;
  Word sign_;
  Word infinity_;
  bool isFloat_;
  bool areMagnitudes_;
};

/// Beside its loops, `Device` has `markBest(stream, keys, groups, k, flags)`, which is given the
/// keys of the groups' members and sets a flag for each item.
template <class Device>
struct CommonRankingKernels final : RankingKernels {
  template <class Body>
  static void dispatchWord(const Scores &scores, const Body &body) {
    dispatchSize(sizeOf(scores.values.dtype), [&]<class Word>() {
      if constexpr (std::is_integral_v<Word>)
        body(ScoreKeys<Word>(scores));
    });
  }

  void selectAbove(Stream &stream, const Scores &scores, double threshold,
                   SelectionWord *words) const override {
    dispatchWord(scores,
                 [&](auto keys) { selectKeysAbove(stream, keys, scores, threshold, words); });
  }

  template <class Word>
  static void selectKeysAbove(Stream &stream, ScoreKeys<Word> keys, const Scores &scores,
                              double threshold, SelectionWord *words) {
    auto bound = keyOfMagnitude<Word>(threshold, scores.values.dtype);
    if (scores.width == 1)
      Device::select(stream, scores.count, words,
                     [=] SPARSE_DEVICE(int64_t i) { return keys.ofElement(i) > bound; });
    else
      Device::select(stream, scores.count, words,
                     [=] SPARSE_DEVICE(int64_t i) { return keys.ofBlock(i) > bound; });
  }

  void selectBest(Stream &stream, const Scores &scores, const GroupingView &groups, int64_t k,
                  SelectionWord *words) const override {
    auto *flags = stream.scratch<uint8_t>(scores.count);
    dispatchWord(scores, [&](auto keys) {
      Device::markBest(stream, keysOfMembers(stream, keys, scores, groups.order), groups, k, flags);
    });
    Device::select(stream, scores.count, words,
                   [=] SPARSE_DEVICE(int64_t i) { return flags[i] != 0; });
  }

  /// The keys in the order of the groups, widened to at least 32 bits.
  template <class Word, class Key = std::common_type_t<Word, uint32_t>>
  static const Key *keysOfMembers(Stream &stream, ScoreKeys<Word> keys, const Scores &scores,
                                  IndexArray order) {
    auto *listed = stream.scratch<Key>(scores.count + kSpareKeys);
    if (scores.width == 1 && !order)
      Device::forEach(stream, scores.count,
                      [=] SPARSE_DEVICE(int64_t i) { listed[i] = keys.ofElement(i); });
    else
      Device::forEach(stream, scores.count, [=] SPARSE_DEVICE(int64_t i) {
        listed[i] = keys.ofBlock(order ? order[i] : i);
      });
    return listed;
  }
};

} // namespace sparse_mlir::kernels
