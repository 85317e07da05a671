// A *pack* is several elements that one vectorised load or store moves.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels::cuda {

/// How many `T` fill the widest load, of 16 bytes.
template <class T>
constexpr int kPackWidth = 16 / sizeof(T);

template <class T, int Width = kPackWidth<T>>
struct alignas(sizeof(T) * Width < 16 ? sizeof(T) * Width : 16) Pack {
  T lanes[Width];

  SPARSE_INLINE T &operator[](int lane) { return lanes[lane]; }
  SPARSE_INLINE const T &operator[](int lane) const { return lanes[lane]; }
};

namespace detail {
/// The compiler may split a copy of a struct, but not one of these.
template <size_t Bytes>
using Word = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<Bytes == 8, uint2,
                       std::conditional_t<Bytes == 4, unsigned,
                                          std::conditional_t<Bytes == 2, uint16_t, uint8_t>>>>;
} // namespace detail

/// A pack as it was loaded, whose elements are widened when they are used. The compiler would give
/// each element of a half type a register, at two or three instructions for each.
template <class T, int Width>
struct LoadedPack {
  static constexpr bool kIsInPairs = kIsHalf<T> && Width > 1;

  __device__ __forceinline__ Accumulator<T> operator[](int lane) const {
    if constexpr (!kIsInPairs)
      return widen(words[lane]);
    else if constexpr (std::is_same_v<T, BFloat16>)
      return __uint_as_float(lane % 2 == 0 ? words[lane / 2] << 16 : words[lane / 2] & 0xFFFF0000);
    else
      return widen(bitCast<Pack<T, 2>>(words[lane / 2])[lane % 2]);
  }

  std::conditional_t<kIsInPairs, Pack<unsigned, (Width + 1) / 2>, Pack<T, Width>> words;
};

/// `from` is aligned to the pack, of at most 16 bytes.
template <int Width, class T>
__device__ __forceinline__ Pack<T, Width> loadPack(const T *from) {
  return bitCast<Pack<T, Width>>(*reinterpret_cast<const detail::Word<sizeof(T) * Width> *>(from));
}

template <int Width, class T>
__device__ __forceinline__ void storePack(T *to, Pack<T, Width> pack) {
  using Word = detail::Word<sizeof(pack)>;
  *reinterpret_cast<Word *>(to) = bitCast<Word>(pack);
}

/// `loadPack` of a pack of any size, if all its elements are `valid`. Otherwise the last valid one
/// is repeated.
template <int Width, class T>
__device__ __forceinline__ Pack<T, Width> loadPackFirst(const T *from, int valid) {
  if constexpr (sizeof(T) * Width <= 16)
    if (valid == Width)
      return loadPack<Width>(from);
  Pack<T, Width> pack;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    pack[lane] = from[min(lane, valid - 1)];
  return pack;
}

template <int Width, class T>
__device__ __forceinline__ void storePackFirst(T *to, Pack<T, Width> pack, int valid,
                                               bool isAligned = true) {
  if constexpr (sizeof(T) * Width <= 16)
    if (valid >= Width && isAligned)
      return storePack(to, pack);
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    if (lane < valid)
      to[lane] = pack[lane];
}

/// For data that is read once, and should not push reused data out of the caches.
template <int Width, class T>
__device__ __forceinline__ Pack<T, Width> loadPackOnce(const T *from) {
  using Word = detail::Word<sizeof(T) * Width>;
  return bitCast<Pack<T, Width>>(__ldcs(reinterpret_cast<const Word *>(from)));
}

/// For data that nothing reads soon.
template <int Width, class T>
__device__ __forceinline__ void streamPack(T *to, Pack<T, Width> pack) {
  using Word = detail::Word<sizeof(pack)>;
  __stcs(reinterpret_cast<Word *>(to), bitCast<Word>(pack));
}

template <class T, int Width>
__device__ __forceinline__ Pack<Accumulator<T>, Width> widenPack(Pack<T, Width> pack) {
  Pack<Accumulator<T>, Width> wide;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    wide[lane] = widen(pack[lane]);
  return wide;
}

template <class T, int Width>
__device__ __forceinline__ Pack<T, Width> narrowPack(Pack<Accumulator<T>, Width> wide) {
  Pack<T, Width> pack;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    pack[lane] = narrow<T>(wide[lane]);
  return pack;
}

} // namespace sparse_mlir::kernels::cuda
