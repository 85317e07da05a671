// Loads and prefetches for inner loops, in which every instruction counts.
#pragma once

#include "Pack.cuh"
#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels::cuda {

/// This many adjacent lanes, with a pack each, read one cache line.
constexpr int kLineLanes = 8;

/// For data that the kernel does not write.
template <int Width, class T>
__device__ __forceinline__ Pack<T, Width> loadPackReadOnly(const T *from) {
  using Word = detail::Word<sizeof(T) * Width>;
  return bitCast<Pack<T, Width>>(__ldg(reinterpret_cast<const Word *>(from)));
}

/// Like `loadPackReadOnly` of one element of 2 or 4 bytes, which takes no room in L1.
template <class T>
__device__ __forceinline__ T loadPastL1(const T *from) {
  detail::Word<sizeof(T)> word;
  if constexpr (sizeof(T) == 2)
    asm volatile("ld.global.nc.L1::no_allocate.b16 %0, [%1];" : "=h"(word) : "l"(from));
  else
    asm volatile("ld.global.nc.L1::no_allocate.b32 %0, [%1];" : "=r"(word) : "l"(from));
  return bitCast<T>(word);
}

/// Like `loadPackReadOnly`, for any number of bytes.
template <int Count, class T>
__device__ __forceinline__ Pack<T, Count> loadRun(const T *from) {
  constexpr int kWidth = Count < kPackWidth<T> ? Count : kPackWidth<T>;
  Pack<T, Count> run;
#pragma unroll
  for (int first = 0; first < Count; first += kWidth) {
    Pack<T, kWidth> pack = loadPackReadOnly<kWidth>(from + first);
#pragma unroll
    for (int k = 0; k < kWidth; ++k)
      run[first + k] = pack[k];
  }
  return run;
}

/// The same, for elements that are only widened.
template <int Count, class T>
__device__ __forceinline__ LoadedPack<T, Count> loadFactors(const T *from) {
  using Word = detail::Word<std::min<size_t>(sizeof(T) * Count, 16)>;
  return bitCast<LoadedPack<T, Count>>(
      loadRun<sizeof(T) * Count / sizeof(Word)>(reinterpret_cast<const Word *>(from)));
}

/// Like `streamPack`, for any number of bytes.
template <int Count, class T>
__device__ __forceinline__ void streamRun(T *to, Pack<T, Count> run) {
  constexpr int kWidth = std::min(Count, kPackWidth<T>);
  auto packs = bitCast<Pack<Pack<T, kWidth>, Count / kWidth>>(run);
#pragma unroll
  for (int first = 0; first < Count; first += kWidth)
    streamPack(to + first, packs[first / kWidth]);
}

/// Pins an address in registers. The compiler would otherwise recompute it at every use.
template <class T>
__device__ __forceinline__ const T *inRegisters(const T *address) {
  auto bits = reinterpret_cast<uintptr_t>(address);
  asm("" : "+l"(bits));
  return reinterpret_cast<const T *>(bits);
}

/// The same for a number, which would otherwise keep all that it is made of.
template <std::integral Integer>
__device__ __forceinline__ Integer inRegisters(Integer number) {
  if constexpr (sizeof(Integer) == 4)
    asm volatile("" : "+r"(number));
  return number;
}

/// `first`, moved down by `row` rows of a matrix. In bytes it takes half the instructions.
template <class T, class Index>
__device__ __forceinline__ const T *rowAddress(const T *first, Index row, Index rowBytes) {
  int64_t offset;
  if constexpr (sizeof(Index) == 4)
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(offset) : "r"(row), "r"(rowBytes));
  else
    offset = row * rowBytes;
  return reinterpret_cast<const T *>(reinterpret_cast<const char *>(first) + offset);
}

__device__ __forceinline__ void prefetchToL2(const void *address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Replaces each position by the index there; a null array leaves them. Branching on the width once
/// lets all the loads be in flight together.
template <int kCount>
__device__ __forceinline__ void lookUp(IndexArray indices, int64_t (&positions)[kCount]) {
  auto readFrom = [&](const auto *data) {
#pragma unroll
    for (int64_t &position : positions)
      position = __ldg(data + position);
  };
  if (!indices)
    return;
  if (indices.array.dtype == DType::I32)
    readFrom(static_cast<const int32_t *>(indices.array.data));
  else
    readFrom(static_cast<const int64_t *>(indices.array.data));
}

} // namespace sparse_mlir::kernels::cuda
