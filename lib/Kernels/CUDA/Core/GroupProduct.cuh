// Products of half types by a *warpgroup*: four warps, of which each has 16 of the 64 rows of sums.
// On Hopper the tensor cores read the operands from shared memory themselves, while the warps go
// on. Other GPUs do the same work at once, with each warp's own instructions.
//
// Only the files that CMakeLists.txt lists get Hopper's instructions.
#pragma once

#include "Fragments.cuh"
#include "Staging.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {

using HalfTypes = TypeList<Half, BFloat16>;

constexpr int kGroupThreads = 4 * kWarpSize, kGroupRows = 4 * kFragmentRows;
/// The depth of one instruction.
constexpr int kFragmentDepth = 16;

/// The first of the warpgroup's rows that this warp has.
__device__ __forceinline__ int firstRowOfWarp() {
  return threadIdx.x % kGroupThreads / kWarpSize * kFragmentRows;
}

/// Which way the depth of a product runs through a tile.
enum class Depth : uint8_t { AlongRows, DownColumns };

template <Depth kWay, class Tile>
struct TileOperand {
  using Element = typename Tile::Element;
  static constexpr bool kIsDown = kWay == Depth::DownColumns;
  static constexpr int kDepth = kIsDown ? Tile::kHeight : Tile::kColumns;
  static constexpr uint64_t kRowBytes = Tile::kSlabColumns * sizeof(Element);
  static_assert(kRowBytes == kSlabBytes || (kRowBytes == kSlabBytes / 2 && !kIsDown));

  __device__ __forceinline__ static unsigned offsetOf(int index, int depth) {
    return kIsDown ? Tile::offsetOf(depth, index) : Tile::offsetOf(index, depth);
  }
  __device__ __forceinline__ const Element *at(int index, int depth) const {
    return first + offsetOf(index, depth);
  }

  /// The matrix descriptor of PTX: an address, the distances between slabs and between sets of
  /// eight rows, all in units of 16 bytes, and the kind of swizzle.
  __device__ __forceinline__ uint64_t descriptor(int depth) const {
    constexpr unsigned kSlab = kIsDown ? Tile::kHeight * kSlabBytes / 16 : 1;
    constexpr uint64_t kUpper = (kSlabBytes / kRowBytes) << 62 | (8 * kRowBytes / 16) << 32;
    auto start = static_cast<unsigned>(__cvta_generic_to_shared(first));
    return kUpper |
           (start % (1 << 18) / 16 + (kSlab << 16) + offsetOf(0, depth) / kPackWidth<Element>);
  }

  const Element *first;
};

/// A tile from its row or column `first` on, whichever does not count the depth. That is a multiple
/// of 64.
template <Depth kWay, class T, int kRows, int kColumns>
__device__ __forceinline__ auto operand(const SwizzledTile<T, kRows, kColumns> &tile,
                                        int first = 0) {
  using Operand = TileOperand<kWay, SwizzledTile<T, kRows, kColumns>>;
  return Operand{tile.elements + Operand::offsetOf(first, 0)};
}

/// A left operand in registers: rounded sums.
template <class T, int kColumns>
struct RoundedOperand {
  __device__ __forceinline__ explicit RoundedOperand(const Fragments<kColumns> &sums) {
#pragma unroll
    for (int step = 0; step < kColumns / kFragmentDepth; ++step) {
      const float *left = sums.cells[2 * step], *right = sums.cells[2 * step + 1];
      steps[step] = {narrowPair<T>(left), narrowPair<T>(left + 2), narrowPair<T>(right),
                     narrowPair<T>(right + 2)};
    }
  }

  uint4 steps[kColumns / kFragmentDepth];
};

namespace detail {

template <class Operand>
constexpr bool kIsInTile = requires { Operand::kIsDown; };

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

#define SPARSE_CELLS_8(j) "+f"(cells[j][0]), "+f"(cells[j][1]), "+f"(cells[j][2]), "+f"(cells[j][3])
#define SPARSE_CELLS_32(j)                                                                         \
  SPARSE_CELLS_8(j), SPARSE_CELLS_8(j + 1), SPARSE_CELLS_8(j + 2), SPARSE_CELLS_8(j + 3)
#define SPARSE_CELLS_64(j) SPARSE_CELLS_32(j), SPARSE_CELLS_32(j + 4)
#define SPARSE_CELLS_128(j) SPARSE_CELLS_64(j), SPARSE_CELLS_64(j + 8)
#define SPARSE_CELLS_256(j) SPARSE_CELLS_128(j), SPARSE_CELLS_128(j + 16)
#define SPARSE_NAMES_32 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define SPARSE_NAMES_64                                                                            \
  SPARSE_NAMES_32 ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, "  \
                  "%31"
#define SPARSE_NAMES_128                                                                           \
  SPARSE_NAMES_64 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46"    \
                  ", %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61"    \
                  ", %62, %63"
#define SPARSE_NAMES_256                                                                           \
  SPARSE_NAMES_128 ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75"                  \
                   ", %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87"                  \
                   ", %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99"                  \
                   ", %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111"      \
                   ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123"      \
                   ", %124, %125, %126, %127"
#define SPARSE_WGMMA_OF(n, type, operands, ...)                                                    \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type "." type                     \
               " {" SPARSE_NAMES_##n "}, " operands ";"                                            \
               : SPARSE_CELLS_##n(0)                                                               \
               : __VA_ARGS__)
#define SPARSE_WGMMA_WITH(n, ...)                                                                  \
  if constexpr (std::is_same_v<typename Rhs::Element, Half>)                                       \
    SPARSE_WGMMA_OF(n, "f16", __VA_ARGS__);                                                        \
  else                                                                                             \
    SPARSE_WGMMA_OF(n, "bf16", __VA_ARGS__)
/// `a` to `g` are the names of the operands that follow the sums.
#define SPARSE_WGMMA(n, a, b, c, d, e, f, g)                                                       \
  if constexpr (kColumns == n && kIsInTile<Lhs>) {                                                 \
    SPARSE_WGMMA_WITH(n, a ", " b ", " c ", 1, 1, " d ", " e, "l"(lhs.descriptor(depth)),          \
                      "l"(rhs.descriptor(depth)), "n"(int{kAdds}), "n"(int{Lhs::kIsDown}),         \
                      "n"(int{Rhs::kIsDown}));                                                     \
  } else if constexpr (kColumns == n) {                                                            \
    const uint4 &words = lhs.steps[depth / kFragmentDepth];                                        \
    SPARSE_WGMMA_WITH(n, "{" a ", " b ", " c ", " d "}, " e ", " f ", 1, 1, " g, "r"(words.x),     \
                      "r"(words.y), "r"(words.z), "r"(words.w), "l"(rhs.descriptor(depth)),        \
                      "n"(int{kAdds}), "n"(int{Rhs::kIsDown}));                                    \
  }

template <bool kAdds, class Lhs, class Rhs, int kColumns>
__device__ __forceinline__ void startStep(const Lhs &lhs, const Rhs &rhs, int depth,
                                          Fragments<kColumns> &sums) {
  static_assert(kColumns == 32 || kColumns == 64 || kColumns == 128);
  auto &cells = sums.cells;
  SPARSE_WGMMA(32, "%16", "%17", "%18", "%19", "%20", "%21", "%22")
  SPARSE_WGMMA(64, "%32", "%33", "%34", "%35", "%36", "%37", "%38")
  SPARSE_WGMMA(128, "%64", "%65", "%66", "%67", "%68", "%69", "%70")
}

#else

template <bool kAdds, class Lhs, class Rhs, int kColumns>
__device__ __forceinline__ void startStep(const Lhs &lhs, const Rhs &rhs, int depth,
                                          Fragments<kColumns> &sums) {
  // A lane points to one row of a square of 8. Which square, the upper bits of its number say.
  int low = laneNumber() & 8, high = laneNumber() / 16 * 8, row = laneNumber() % 8;
  uint4 left;
  if constexpr (!kIsInTile<Lhs>)
    left = lhs.steps[depth / kFragmentDepth];
  else if constexpr (Lhs::kIsDown)
    left = loadFragments<true>(lhs.at(firstRowOfWarp() + low, depth + high + row));
  else
    left = loadFragments<false>(lhs.at(firstRowOfWarp() + low + row, depth + high));
  if constexpr (!kAdds)
    sums = {};
#pragma unroll
  for (int j = 0; j < sums.kCount; j += 2) {
    int column = j * kFragmentColumns + high;
    uint4 both = loadFragments<Rhs::kIsDown>(Rhs::kIsDown ? rhs.at(column, depth + low + row)
                                                          : rhs.at(column + row, depth + low));
    multiplyFragments<typename Rhs::Element>(left, both.x, both.y, sums.cells[j]);
    multiplyFragments<typename Rhs::Element>(left, both.z, both.w, sums.cells[j + 1]);
  }
}

#endif

/// Keeps the compiler from moving any use of the sums across this place.
template <int kColumns>
__device__ __forceinline__ void pin([[maybe_unused]] Fragments<kColumns> &sums) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  sums.forEach([](float &sum, int, int) { asm volatile("" : "+f"(sum)::"memory"); });
#endif
}

} // namespace detail

/// Starts to add `lhs x rhs` to `sums`, or unless `kAdds` to write it there. Nothing may touch the
/// sums, or change an operand, before `finishProducts`. The whole warpgroup calls it.
template <bool kAdds = true, class Lhs, class Rhs, int kColumns>
__device__ __forceinline__ void startProduct(const Lhs &lhs, const Rhs &rhs,
                                             Fragments<kColumns> &sums) {
  detail::pin(sums);
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#endif
  detail::startStep<kAdds>(lhs, rhs, 0, sums);
#pragma unroll
  for (int depth = kFragmentDepth; depth < Rhs::kDepth; depth += kFragmentDepth)
    detail::startStep<true>(lhs, rhs, depth, sums);
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#endif
}

/// Waits for all products that have been started, whose sums it is given, or for all but the last
/// `kLeft`.
template <int kLeft = 0, class... Sums>
__device__ __forceinline__ void finishProducts(Sums &...sums) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kLeft) : "memory");
#endif
  (detail::pin(sums), ...);
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

#define SPARSE_WGMMA_SP(type, half)                                                                \
  asm volatile("wgmma.mma_async.sp.sync.aligned.m64n256k32.f32." type "." type                     \
               " {" SPARSE_NAMES_256 "}, %128, %129, %130, %131, 1, 1, 1, 0, 1;"                   \
               : SPARSE_CELLS_256(0)                                                               \
               : "l"(lhs.descriptor((half) * kFragmentDepth)),                                     \
                 "l"(rhs.descriptor((half) * 2 * kFragmentDepth)), "r"(places), "n"(half))

/// Like `startProduct`, for a left operand that holds two of every four elements of a row. Their
/// *places* among the four take two bits each, and rise. Lane `l` gives those for the 16 columns
/// from `l % 4 * 16` on: of its first row, and above them of its second.
template <class Lhs, class Rhs>
__device__ __forceinline__ void startSparseProduct(const Lhs &lhs, unsigned places, const Rhs &rhs,
                                                   Fragments<256> &sums) {
  static_assert(!Lhs::kIsDown && Lhs::kDepth == 32 && Rhs::kIsDown && Rhs::kDepth == 64);
  auto &cells = sums.cells;
  detail::pin(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  if constexpr (std::is_same_v<typename Rhs::Element, Half>) {
    SPARSE_WGMMA_SP("f16", 0);
    SPARSE_WGMMA_SP("f16", 1);
  } else {
    SPARSE_WGMMA_SP("bf16", 0);
    SPARSE_WGMMA_SP("bf16", 1);
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

#endif

} // namespace sparse_mlir::kernels::cuda
