#include "sparse-mlir/Kernels/Selection/Copy.h"

#include "Kernels/CPU/Core/Parallel.h"

#include <cstring>

namespace sparse_mlir::kernels::cpu {
namespace {

constexpr int64_t kTaskBytes = 4 * kTaskWork;

struct Run {
  int64_t begin;
  int64_t end;
};

/// Copies `bytes` of `count` blocks. A short block takes two moves of a fixed size, which overlap.
template <int64_t kMove>
void copyBlocks(const char *from, int64_t fromStride, char *to, int64_t toStride, int64_t count,
                int64_t bytes) {
  if constexpr (kMove > 1)
    if (bytes < kMove)
      return copyBlocks<kMove / 2>(from, fromStride, to, toStride, count, bytes);
  for (int64_t block = 0; block < count; ++block, from += fromStride, to += toStride) {
    if (bytes > 2 * kMove) {
      std::memcpy(to, from, bytes);
      continue;
    }
    std::memcpy(to, from, kMove);
    if (bytes > kMove)
      std::memcpy(to + bytes - kMove, from + bytes - kMove, kMove);
  }
}

void copyPart(const StridedCopy &copy, Run outers, Run blocks, Run bytes) {
  constexpr int64_t kWidestMove = 32;
  auto start = [&](const StridedCopy::Side &side, int64_t outer) {
    return side.data + outer * side.outerStride + blocks.begin * side.stride + bytes.begin;
  };
  if (copy.count == 1)
    return copyBlocks<kWidestMove>(start(copy.from, outers.begin), copy.from.outerStride,
                                   start(copy.to, outers.begin), copy.to.outerStride,
                                   outers.end - outers.begin, bytes.end - bytes.begin);
  for (int64_t outer = outers.begin; outer < outers.end; ++outer)
    copyBlocks<kWidestMove>(start(copy.from, outer), copy.from.stride, start(copy.to, outer),
                            copy.to.stride, blocks.end - blocks.begin, bytes.end - bytes.begin);
}

/// For a copy whose every outer position is work for several tasks.
void copyInPieces(Stream &stream, int64_t outer, const StridedCopy &copy) {
  int64_t blocksEach = ceilDiv(kTaskBytes, copy.width);
  int64_t runs = ceilDiv(copy.count, blocksEach);
  int64_t cuts = ceilDiv(copy.width, 4 * kTaskBytes);
  parallelTasks(stream, outer * runs * cuts, [&](int64_t task, int) {
    int64_t position = task / cuts / runs;
    int64_t block = task / cuts % runs * blocksEach;
    int64_t byte = task % cuts * 4 * kTaskBytes;
    copyPart(copy, {position, position + 1}, {block, std::min(block + blocksEach, copy.count)},
             {byte, std::min(byte + 4 * kTaskBytes, copy.width)});
  });
}

struct Kernels final : CopyKernels {
  void copy(Stream &stream, int64_t outer, std::span<const StridedCopy> copies) const override {
    int64_t bytesEach = 0;
    for (const StridedCopy &copy : copies)
      bytesEach += copy.count * copy.width;
    if (bytesEach > 2 * kTaskBytes) {
      for (const StridedCopy &copy : copies)
        copyInPieces(stream, outer, copy);
      return;
    }
    // A task fills its part of the result from all sources while that is in the cache.
    parallelFor(stream, outer, ceilDiv(kTaskBytes, bytesEach), [&](int64_t begin, int64_t end) {
      for (const StridedCopy &copy : copies)
        copyPart(copy, {begin, end}, {0, copy.count}, {0, copy.width});
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
