// Two ways for a warp to hold consecutive entries. In *stripes* adjacent lanes have adjacent
// elements, for coalesced access. In *runs* (CUB's blocked arrangement) each lane has consecutive
// entries.
#pragma once

#include "Kernels/CUDA/Core/Pack.cuh"
#include "Kernels/CUDA/Reduction/Slabs.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kRunLength = 16;
constexpr int kWarpElements = kWarpSize * kRunLength;
constexpr int kWindowWarps = 4;
constexpr int kWindowThreads = kWindowWarps * kWarpSize;
constexpr int kWindowElements = kWindowWarps * kWarpElements;

template <int kStride = 1, class Body>
__device__ __forceinline__ void forEachStep(Body body) {
#pragma unroll
  for (int step = 0; step < kRunLength; step += kStride)
    body(step);
}

/// The same value, hidden from the compiler, which would otherwise keep the outcome of every
/// earlier test on it in registers. The whole warp must call it.
template <class Integer>
__device__ __forceinline__ Integer opaqueCopy(Integer value) {
  return shuffleFrom(value, threadIdx.x);
}

/// A thread's stripes of the entries from `origin` on, of which `[first, end)` are moved. Packs of
/// a `kWidth` above 1 are for a single column and an aligned origin.
template <class T, int kWidth = 1>
class Stripes {
public:
  using Wide = Accumulator<T>;

  __device__ Stripes(Slabs slabs, int64_t origin, int first, int end)
      : isPadding_(slabs.isPadding()), count_((end - first) << slabs.shift),
        stride_((kWarpSize >> slabs.shift) * slabs.columns) {
    int element = threadIdx.x / kWarpSize * kWarpElements + threadIdx.x % kWarpSize * kWidth;
    start_ = (origin + (element >> slabs.shift)) * slabs.columns + slabs.column();
    position_ = element - (first << slabs.shift);
  }

  __device__ __forceinline__ void load(Array array, Wide (&values)[kRunLength],
                                       Wide absent = 0) const {
    const T *from = static_cast<const T *>(array.data) + start_;
    forEachStep<kWidth>([&](int step) {
      if (kWidth > 1 && holds(step, 0) && holds(step, kWidth - 1)) {
        Pack<T, kWidth> pack = loadPack<kWidth>(from + step * stride_);
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          values[step + k] = widen(pack[k]);
      } else {
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          values[step + k] = holds(step, k) ? widen(from[step * stride_ + k]) : absent;
      }
    });
  }

  __device__ __forceinline__ void store(Array array, const Wide (&values)[kRunLength]) {
    position_ = opaqueCopy(position_);
    if (isPadding_)
      return;
    T *to = static_cast<T *>(array.data) + start_;
    forEachStep<kWidth>([&](int step) {
      Pack<T, kWidth> pack;
#pragma unroll
      for (int k = 0; k < kWidth; ++k)
        pack[k] = narrow<T>(values[step + k]);
      if (kWidth > 1 && holds(step, 0) && holds(step, kWidth - 1)) {
        storePack(to + step * stride_, pack);
      } else {
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          if (holds(step, k))
            to[step * stride_ + k] = pack[k];
      }
    });
  }

  __device__ bool warpHoldsAny() const { return warpAny(position_ < count_); }

private:
  __device__ bool holds(int step, int k) const {
    return static_cast<unsigned>(position_ + step * kWarpSize + k) < static_cast<unsigned>(count_);
  }

  const bool isPadding_;
  const int count_;
  const int64_t stride_;
  int64_t start_;
  int position_;
};

/// Converts between stripes and runs. It lives in shared memory.
template <class Wide, int kWidth>
class RunExchange {
public:
  __device__ __forceinline__ void toRuns(Wide (&values)[kRunLength], Slabs slabs) {
    put(values, slabs, placeInStripe);
    take(values, slabs, placeInRun);
  }
  __device__ __forceinline__ void toStripes(Wide (&values)[kRunLength], Slabs slabs) {
    put(values, slabs, placeInRun);
    take(values, slabs, placeInStripe);
  }

  /// Between these two, `inRun` reaches a step that is known only at run time.
  __device__ __forceinline__ void putRun(const Wide (&values)[kRunLength], Slabs slabs) {
    put(values, slabs, placeInRun);
  }
  __device__ __forceinline__ void takeRun(Wide (&values)[kRunLength], Slabs slabs) {
    warpSync();
    take(values, slabs, placeInRun);
  }
  __device__ Wide &inRun(int step, Slabs slabs) { return *at(placeInRun, step, slabs); }

private:
  /// A gap after the runs of each group of lanes spreads them over the banks.
  __device__ static int placeInStripe(int lane, int step, Slabs slabs) {
    auto padded = [&](int element) {
      return element + (element / kRunLength & -slabs.width()) * kWidth;
    };
    return padded(lane * kWidth) + padded(step * kWarpSize);
  }
  __device__ static int placeInRun(int lane, int step, Slabs slabs) {
    return lane * kWidth + (lane & -slabs.width()) * kRunLength + (step << slabs.shift);
  }

  template <class Place>
  __device__ __forceinline__ Wide *at(Place place, int step, Slabs slabs) {
    return elements_[threadIdx.x / kWarpSize] + place(threadIdx.x % kWarpSize, step, slabs);
  }

  template <class Place>
  __device__ __forceinline__ void put(const Wide (&values)[kRunLength], Slabs slabs, Place place) {
    forEachStep<kWidth>([&](int step) {
      Pack<Wide, kWidth> pack;
#pragma unroll
      for (int k = 0; k < kWidth; ++k)
        pack[k] = values[step + k];
      storePack(at(place, step, slabs), pack);
    });
    warpSync();
  }

  template <class Place>
  __device__ __forceinline__ void take(Wide (&values)[kRunLength], Slabs slabs, Place place) {
    forEachStep<kWidth>([&](int step) {
      Pack<Wide, kWidth> pack = loadPack<kWidth>(at(place, step, slabs));
#pragma unroll
      for (int k = 0; k < kWidth; ++k)
        values[step + k] = pack[k];
    });
  }

  alignas(16) Wide elements_[kWindowWarps][kWarpElements + kWarpSize * kWidth];
};

} // namespace sparse_mlir::kernels::cuda
