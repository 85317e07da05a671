#include "sparse-mlir/Kernels/Matmul/Bands.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The first of `count` places at which `next` is not one above `columns`, or `count`.
int64_t findBreak(const int32_t *columns, const int32_t *next, int64_t count) {
  constexpr int64_t kAhead = 2048;
  hn::ScalableTag<int32_t> d;
  int64_t at = 0;
  for (int64_t lanes = hn::Lanes(d); at + lanes <= count; at += lanes) {
    __builtin_prefetch(next + at + kAhead);
    auto steps = hn::Sub(hn::LoadU(d, next + at), hn::LoadU(d, columns + at));
    if (intptr_t lane = hn::FindFirstTrue(d, hn::Ne(steps, hn::Set(d, 1))); lane >= 0)
      return at + lane;
  }
  while (at < count && next[at] == columns[at] + 1)
    ++at;
  return at;
}

/// How many rows from `row` on, up to `most`, form a band.
int64_t bandAt(const PatternView &pattern, int64_t row, int64_t most) {
  const auto *offsets = pattern.offsets.as<int32_t>() + row;
  const auto *columns = pattern.columns.as<int32_t>() + offsets[0];
  int64_t length = offsets[1] - offsets[0];
  most = std::min(most, pattern.rowCount - row);
  int64_t rows = 1;
  while (rows < most && offsets[rows + 1] - offsets[rows] == length &&
         (length == 0 || columns[rows * length] == columns[0] + rows) &&
         offsets[rows + 1] <= pattern.nnz - kEntriesAfterBand)
    ++rows;
  return length == 0 ? rows
                     : 1 + findBreak(columns, columns + length, (rows - 1) * length) / length;
}

struct Kernels final : BandKernels {
  bool isBanded(const PatternView &pattern) const override {
    // Prime, so as not to keep step with the period of a grid.
    constexpr int64_t kSamples = 31;
    const auto *ends = pattern.offsets.as<int32_t>() + 1;
    int64_t hits = 0;
    for (int64_t sample = 0; sample < kSamples && sample - hits <= kSamples / 2; ++sample) {
      int64_t entry = pattern.nnz * sample / kSamples;
      int64_t row = std::upper_bound(ends, ends + pattern.rowCount - 1, entry) - ends;
      hits += bandAt(pattern, row, kShortestBand) == kShortestBand ? 1 : 0;
    }
    return hits > kSamples / 2;
  }

  void measure(Stream &stream, const PatternView &pattern, uint8_t *bands) const override {
    constexpr int64_t kTaskRows = 4096;
    parallelFor(stream, pattern.rowCount, kTaskRows, [&](int64_t row, int64_t end) {
      while (row < end)
        for (int64_t rows = bandAt(pattern, row, std::min<int64_t>(end - row, UINT8_MAX)); rows > 0;
             --rows)
          bands[row++] = static_cast<uint8_t>(rows);
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(BandKernels, Kernels)
