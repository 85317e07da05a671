// A lane works on one bit of each half word, so a warp's loads and stores are all contiguous.
#include "Kernels/Common/Structure/Realign.h"

#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Core/Pack.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarpWords = 4;
constexpr int kLaneItems = kWarpWords * kWordBits / kWarpSize;

LaunchShape warpsFor(int64_t size) {
  return threads(ceilDiv(size, kLaneItems * kWarpSize) * kWarpSize);
}

/// The lane's items are `kWarpSize` apart.
__device__ int64_t firstPosition() {
  return threadIndex() / kWarpSize * (kWarpWords * kWordBits) + threadIdx.x % kWarpSize;
}

/// Where a lane's items are in the values of one side.
template <class T>
class LanePlaces {
public:
  __device__ explicit LanePlaces(const SelectedValues &side) {
    int64_t first = firstPosition();
    unsigned lane = 1U << (threadIdx.x % kWarpSize);
    SelectionWord words[kWarpWords];
#pragma unroll
    for (int word = 0; word < kWarpWords; ++word)
      words[word] =
          side.selection.word(std::min(first / kWordBits + word, side.selection.size / kWordBits));
    base_ = static_cast<T *>(side.data) + words[0].rank;
    int before = 0;
#pragma unroll
    for (int item = 0; item < kLaneItems; ++item) {
      auto bits = static_cast<unsigned>(words[item / 2].bits >> (item % 2 * kWarpSize));
      bool isSelected = (bits & lane) != 0 && first + item * kWarpSize < side.selection.size;
      places_[item] = isSelected ? before + __popc(bits & (lane - 1)) : -1;
      before += __popc(bits);
    }
  }

  __device__ bool has(int item) const { return places_[item] >= 0; }
  __device__ T &operator[](int item) const { return base_[places_[item]]; }

private:
  T *base_;
  int places_[kLaneItems];
};

template <class T>
__global__ void __launch_bounds__(kBlockSize)
    combineSelected(Combination combination, SelectedValues lhs, SelectedValues rhs, T *result) {
  LanePlaces<T> placesA(lhs);
  LanePlaces<T> placesB(rhs);
  T a[kLaneItems];
  T b[kLaneItems];
#pragma unroll
  for (int item = 0; item < kLaneItems; ++item) {
    a[item] = b[item] = placesA.has(item) || placesB.has(item) ? absent<T>(combination) : T{};
    if (placesA.has(item))
      a[item] = placesA[item];
    if (placesB.has(item))
      b[item] = placesB[item];
  }
#pragma unroll
  for (int item = 0; item < kLaneItems; ++item)
    if (int64_t position = firstPosition() + item * kWarpSize; position < lhs.selection.size)
      result[position] = combined(combination, a[item], b[item]);
}

template <class T>
__global__ void combineAll(Combination combination, const T *lhs, const T *rhs, int64_t count,
                           T *result) {
  constexpr int kWidth = kPackWidth<T>;
  int64_t first = threadIndex() * kWidth;
  if (first + kWidth > count) {
    for (int64_t i = first; i < count; ++i)
      result[i] = combined(combination, lhs[i], rhs[i]);
    return;
  }
  Pack<T> a = loadPack<kWidth>(lhs + first);
  Pack<T> b = loadPack<kWidth>(rhs + first);
#pragma unroll
  for (int lane = 0; lane < kWidth; ++lane)
    a[lane] = combined(combination, a[lane], b[lane]);
  storePack(result + first, a);
}

template <class Word>
__global__ void __launch_bounds__(kBlockSize)
    splitSelected(const Word *values, SelectedValues lhs, SelectedValues rhs) {
  Word loaded[kLaneItems];
#pragma unroll
  for (int item = 0; item < kLaneItems; ++item)
    loaded[item] = values[std::min(firstPosition() + item * kWarpSize, lhs.selection.size - 1)];
  LanePlaces<Word> placesA(lhs);
  LanePlaces<Word> placesB(rhs);
#pragma unroll
  for (int item = 0; item < kLaneItems; ++item) {
    if (placesA.has(item))
      placesA[item] = loaded[item];
    if (placesB.has(item))
      placesB[item] = loaded[item];
  }
}

struct Device : Loops {
  template <class T>
  static void combine(Stream &stream, Combination combination, const SelectedValues &lhs,
                      const SelectedValues &rhs, T *result) {
    int64_t size = lhs.selection.size;
    if (lhs.selection.count == size && rhs.selection.count == size)
      launch(stream, combineAll<T>, threads(ceilDiv(size, kPackWidth<T>)), combination,
             static_cast<T *>(lhs.data), static_cast<T *>(rhs.data), size, result);
    else
      launch(stream, combineSelected<T>, warpsFor(size), combination, lhs, rhs, result);
  }

  template <class Word>
  static void split(Stream &stream, const Word *values, const SelectedValues &lhs,
                    const SelectedValues &rhs) {
    launch(stream, splitSelected<Word>, warpsFor(lhs.selection.size), values, lhs, rhs);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonRealignKernels<Device>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
