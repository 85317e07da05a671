// The inner loop of SpMM and SDDMM, which gathers a dense row for each entry of a piece. It is
// software-pipelined: several gathers are in flight while earlier ones are used.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels::cuda {

/// `kLineLanes` lanes take a piece in batches of as many entries. Each loads one entry's column,
/// and shuffles its row's offset to the others. The pattern has 32-bit indices. The whole warp
/// makes every call.
struct GatherPipeline {
  using Word = detail::Word<16>;

  /// It counts the packs of the dense operand in 32 bits.
  static bool reaches(int64_t rows, int64_t rowBytes) {
    return rows <= UINT32_MAX / ceilDiv(rowBytes, sizeof(Word));
  }

  const PatternView &pattern;
  /// This lane's first pack in row 0, and the packs in a row.
  const Word *dense;
  unsigned rowPacks;
  /// This lane's entry in the current batch, and how many the piece has from that batch on.
  int entry, left;
  int lane = threadIdx.x % kLineLanes;
  unsigned offset = columnAfter(0) * rowPacks, nextOffset = columnAfter(kLineLanes) * rowPacks;

  /// `load(row, from, isInPiece)` starts to gather a `Row`. `body(forEachRow)` runs for each
  /// batch, and must call `forEachRow(use)` once. That calls `use(step, row)` for each of the
  /// batch's entries, and maybe past the end of the piece.
  template <class Row, int kInFlight, class Load, class Body>
  __device__ __forceinline__ void run(const Load &load, const Body &body) {
    Row rows[kInFlight] = {};
    auto gather = [&](int step) {
      unsigned source =
          shuffleFrom(step < kLineLanes ? offset : nextOffset, step % kLineLanes, kLineLanes);
      load(rows[step % kInFlight], dense + source, step < left);
    };
#pragma unroll
    for (int step = 0; step < kInFlight; ++step)
      gather(step);
#pragma unroll 1
    for (; warpAny(left > 0); left -= kLineLanes, entry += kLineLanes) {
      int laterColumn = columnAfter(2 * kLineLanes);
      body([&](const auto &use) {
#pragma unroll
        for (int step = 0; step < kLineLanes; ++step) {
          if (step == kLineLanes / 2 && !warpAny(left > step))
            break;
          use(step, rows[step % kInFlight]);
          // Each gather starts as soon as its registers are free.
          gather(step + kInFlight);
        }
      });
      offset = nextOffset;
      nextOffset = laterColumn * rowPacks;
    }
  }

  __device__ __forceinline__ bool hasEntryAfter(int distance) const {
    return lane + distance < left;
  }
  __device__ __forceinline__ int columnAfter(int distance) const {
    const auto *columns = static_cast<const int32_t *>(pattern.columns.data);
    return hasEntryAfter(distance) ? __ldg(columns + entry + distance) : 0;
  }
};

} // namespace sparse_mlir::kernels::cuda
