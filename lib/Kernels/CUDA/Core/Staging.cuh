// Rows that are gathered into shared memory, while the rows before them are used.
#pragma once

#include "Launch.cuh"
#include "Pack.cuh"

namespace sparse_mlir::kernels::cuda {

/// A tile from some row and column on. The row is a multiple of 8, and the column one of the
/// number of columns that are read.
template <class Tile>
struct TileCorner {
  using Element = typename Tile::Element;

  __device__ __forceinline__ Element *at(unsigned row, unsigned column) const {
    return first + Tile::offsetOf(row, column ^ flipped);
  }

  Element *first;
  /// The bits of the first column that lie within a slab.
  unsigned flipped;
};

/// Rows in shared memory, padded so that the same column of 8 rows falls into different banks.
/// Copies to every other row are then not aligned to sectors, and read those twice from L2.
template <class T, int kRows, int kWidth>
struct alignas(16) PaddedTile {
  using Element = T;
  static constexpr int kHeight = kRows, kColumns = kWidth, kSlabColumns = kWidth;

  __device__ __forceinline__ static unsigned offsetOf(unsigned row, unsigned column) {
    return row * (kColumns + kPackWidth<T>)+column;
  }
  __device__ __forceinline__ TileCorner<PaddedTile> from(unsigned row = 0, unsigned column = 0) {
    return {elements + offsetOf(row, column), 0};
  }

  T elements[kRows * (kColumns + kPackWidth<T>)];
};

constexpr int kSlabBytes = 128;

/// Rows in shared memory for the tensor cores, as those of Hopper can read them. They are cut into
/// *slabs* of 128 bytes, in which each of 8 rows has its packs in another order. In a tile of 64
/// bytes, two rows share an order.
template <class T, int kRows, int kWidth>
struct alignas(8 * kSlabBytes) SwizzledTile {
  using Element = T;
  static constexpr int kHeight = kRows, kColumns = kWidth;
  static constexpr int kSlabColumns = std::min<int>(kColumns, kSlabBytes / sizeof(T));

  __device__ __forceinline__ static unsigned offsetOf(unsigned row, unsigned column) {
    unsigned order = row % 8 * kSlabColumns * sizeof(T) / kSlabBytes;
    return (column / kSlabColumns * kRows + row) * kSlabColumns +
           (column % kSlabColumns ^ order * kPackWidth<T>);
  }
  __device__ __forceinline__ TileCorner<SwizzledTile> from(unsigned row = 0, unsigned column = 0) {
    return {elements + (column / kSlabColumns * kRows + row) * kSlabColumns, column % kSlabColumns};
  }

  T elements[kRows * kColumns];
};

/// The layout that suits a type's products.
template <class T, bool kIsTf32, int kRows, int kColumns>
using SharedTile = std::conditional_t<kIsHalf<T> || kIsTf32, SwizzledTile<T, kRows, kColumns>,
                                      PaddedTile<T, kRows, kColumns>>;

/// Whether all rows, which have `width` elements each, are made of aligned packs.
template <class T>
SPARSE_INLINE bool isInPacks(const void *data, int64_t width) {
  return width % kPackWidth<T> == 0 && reinterpret_cast<uintptr_t>(data) % sizeof(Pack<T>) == 0;
}

/// Starts to copy one pack to shared memory, or to fill it with zeros. Then `from` is not read.
__device__ __forceinline__ void copyPackAsync(void *to, const void *from, bool isPresent = true) {
  asm volatile("{ .reg .pred absent; setp.eq.b32 absent, %2, 0; "
               "cp.async.cg.shared.global [%0], [%1], 16, absent; }" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(to))),
               "l"(from), "r"(int{isPresent})
               : "memory");
}

/// Some columns of a matrix. Beyond `width` of them, and in a negative row, there are zeros.
template <class T>
struct Columns {
  const T *data;
  int64_t stride;
  int64_t width;
  bool isInPacks;

  /// Starts to fill `kRows` rows of a tile with the rows `rowOf(0)`, ... All `kThreads` call it.
  template <int kRows, int kThreads, class Tile, class RowOf>
  __device__ __forceinline__ void gather(TileCorner<Tile> tile, const RowOf &rowOf) const {
    constexpr int kRun = kPackWidth<T>;
    constexpr int kPacks = Tile::kSlabColumns / kRun;
    constexpr int kRowsAtOnce = kThreads / kPacks;
    static_assert(kThreads % kPacks == 0 && kRows % kRowsAtOnce == 0);
    static_assert(kRowsAtOnce % 8 == 0 || alignof(Tile) == 16, "a thread's rows swizzle alike");
    int column = threadIdx.x % kPacks * kRun;
    int firstRow = threadIdx.x % kThreads / kPacks;
    T *first = tile.at(firstRow, column);
    if (isInPacks) {
#pragma unroll
      for (int row = 0; row < kRows; row += kRowsAtOnce) {
        int source = rowOf(firstRow + row);
        const T *from = addressOf(source, column);
#pragma unroll
        for (int slab = 0; slab < Tile::kColumns; slab += Tile::kSlabColumns)
          copyPackAsync(first + Tile::offsetOf(row, slab), from + slab,
                        source >= 0 && column + slab < width);
      }
      return;
    }
#pragma unroll 2
    for (int row = 0; row < kRows; row += kRowsAtOnce) {
      int source = rowOf(firstRow + row);
#pragma unroll 1
      for (int slab = 0; slab < Tile::kColumns; slab += Tile::kSlabColumns) {
        Pack<T> pack;
#pragma unroll
        for (int lane = 0; lane < kRun; ++lane)
          pack[lane] = source >= 0 && column + slab + lane < width
                           ? data[source * stride + column + slab + lane]
                           : T{};
        storePack(first + Tile::offsetOf(row, slab), pack);
      }
    }
  }
  /// The same for all rows.
  template <int kThreads, class Tile, class RowOf>
  __device__ __forceinline__ void gather(Tile &tile, const RowOf &rowOf) const {
    gather<Tile::kHeight, kThreads>(tile.from(), rowOf);
  }

private:
  /// In two instructions. The compiler would take the product apart, and need ten.
  __device__ __forceinline__ const T *addressOf(unsigned row, int column) const {
    auto rowBytes = bitCast<uint2>(stride * int64_t{sizeof(T)});
    uint64_t address;
    asm("mad.wide.u32 %0, %1, %2, %3;"
        : "=l"(address)
        : "r"(row), "r"(rowBytes.x), "l"(data + column));
    auto words = bitCast<uint2>(address);
    asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(words.y) : "r"(row), "r"(rowBytes.y));
    return bitCast<const T *>(words);
  }
};

/// Calls `load(stage)` and later `use(stage)` for each of `steps` in turn, with the loads of
/// `kStages - 1` steps under way. The whole block calls it, and ends at a barrier.
template <int kStages, class Load, class Use>
__device__ __forceinline__ void pipeline(int steps, Load load, Use use) {
  int stage = 0;
#pragma unroll 1
  for (int step = 1 - kStages; step < steps; ++step) {
    if (step >= 0) {
      asm volatile("cp.async.wait_group %0;" ::"n"(kStages - 2) : "memory");
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
      // A barrier alone does not show these writes to the products of a warpgroup.
      asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
      __syncthreads();
    }
    if (step + kStages - 1 < steps)
      load(stage);
    asm volatile("cp.async.commit_group;" ::: "memory");
    stage = stage == kStages - 1 ? 0 : stage + 1;
    if (step >= 0)
      use(stage);
  }
  __syncthreads();
}

/// The block's dynamic shared memory.
template <class Shared>
__device__ __forceinline__ Shared &sharedMemory() {
  extern __shared__ __align__(8 * kSlabBytes) uint4 tileMemory[];
  return *reinterpret_cast<Shared *>(tileMemory);
}

} // namespace sparse_mlir::kernels::cuda
