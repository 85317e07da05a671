// Building blocks for a hand-written `BlockFunction`. Include it after `EachTarget.h`.
#include "Kernels/CPU/Core/Vector.h"
#include "Map.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

template <class T>
using BlockTag = hn::CappedTag<Accumulator<T>, kBlockLanes>;

/// One position in the operands of a block function.
template <int kInputs, int kOutputs>
struct Cursor {
  std::array<const void *, kInputs> inputs;
  std::array<int64_t, kInputs> masks;
  std::array<void *, kOutputs> outputs;
  int64_t position;

  template <class T>
  HWY_INLINE const T *input(int k) const {
    return static_cast<const T *>(inputs[k]) + (position & masks[k]);
  }
  template <class T>
  HWY_INLINE T *output(int k) const {
    return static_cast<T *>(outputs[k]) + position;
  }
};

/// Reads and writes elements stored as `T` in the accumulator type, a vector at a time.
template <class T>
struct Vectors {
  static constexpr bool kIsVector = true;
  static constexpr int64_t kStep = hn::MaxLanes(BlockTag<T>());

  HWY_INLINE static auto load(const auto &at, int k) {
    return loadWide(BlockTag<T>(), at.template input<T>(k));
  }
  HWY_INLINE static void store(const auto &at, int k, hn::Vec<BlockTag<T>> values) {
    storeNarrow(values, BlockTag<T>(), at.template output<T>(k));
  }
};

/// The same, one at a time, for the types that have no vectors.
template <class T>
struct Scalars {
  static constexpr bool kIsVector = false;
  static constexpr int64_t kStep = 1;

  HWY_INLINE static T load(const auto &at, int k) { return *at.template input<T>(k); }
  HWY_INLINE static void store(const auto &at, int k, T value) {
    *at.template output<T>(k) = value;
  }
};

template <int kInputs, int kOutputs>
Cursor<kInputs, kOutputs> cursorOf(void (*step)(const Cursor<kInputs, kOutputs> &));

/// The `BlockFunction` of `step`, a function of a `Cursor` that handles `Lanes::kStep` elements.
template <class Lanes, auto step>
HWY_FLATTEN void blockOf(const void *const *inputs, const int64_t *masks, void *const *outputs,
                         int64_t count) {
  // Copies stay in registers, as no store can change them.
  decltype(cursorOf(step)) at;
  std::copy_n(inputs, at.inputs.size(), at.inputs.begin());
  std::copy_n(masks, at.masks.size(), at.masks.begin());
  std::copy_n(outputs, at.outputs.size(), at.outputs.begin());
  for (at.position = 0; at.position < count; at.position += Lanes::kStep)
    step(at);
}

template <class T>
void widenStep(const Cursor<1, 1> &at) {
  Vectors<float>::store(at, 0, Vectors<T>::load(at, 0));
}

/// The block function that widens a half type for a reduction; null for other types.
inline BlockFunction wideningBlock(DType dtype) {
  if (!isHalf(dtype))
    return nullptr;
  return dtype == DType::F16 ? blockOf<Vectors<float>, widenStep<Half>>
                             : blockOf<Vectors<float>, widenStep<BFloat16>>;
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
