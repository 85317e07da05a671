#include "Kernels/Common/Structure/Patterns.h"

#include "Kernels/CPU/Core/Loops.h"
#include "Rows.h"

namespace sparse_mlir::kernels::cpu {
namespace {

template <class Index>
void expandOffsets(Stream &stream, const PatternView &pattern) {
  const Index *offsets = pattern.offsets.as<Index>();
  parallelFor(stream, pattern.nnz, 2 * kTaskWork, [&](Index begin, Index end) {
    fillRows<Index>(offsets, rowOf<Index>(offsets, begin, 0, pattern.rowCount - 1), begin, end,
                    pattern.rows.as<Index>() + begin);
  });
}

/// Has no branch that depends on the lengths of rows.
template <class Index>
void compressRows(Stream &stream, const PatternView &pattern) {
  const Index *rows = pattern.rows.as<Index>();
  Index *ends = pattern.offsets.as<Index>() + 1;
  int64_t nnz = pattern.nnz;
  int64_t tasks = ceilDiv(nnz + pattern.rowCount, 2 * kTaskWork);
  ends[-1] = 0;
  parallelFor(stream, pattern.rowCount, ceilDiv(pattern.rowCount + 1, tasks + 1),
              [&](Index firstRow, Index endRow) {
                auto begin =
                    static_cast<Index>(std::lower_bound(rows, rows + nnz, firstRow) - rows);
                auto end = static_cast<Index>(std::lower_bound(rows, rows + nnz, endRow) - rows);
                std::fill(ends + firstRow, ends + endRow, 0);
                for (Index entry = begin; entry < end; ++entry)
                  ends[rows[entry]] = entry + 1;
                for (Index row = firstRow, last = begin; row < endRow; ++row)
                  ends[row] = last = std::max(last, ends[row]);
              });
}

struct Kernels final : CommonPatternKernels<Loops> {
  void deriveRows(Stream &stream, const PatternView &pattern) const override {
    dispatch<IndexTypes>(pattern.rows.dtype,
                         [&]<class Index>() { expandOffsets<Index>(stream, pattern); });
  }

  void deriveOffsets(Stream &stream, const PatternView &pattern) const override {
    dispatch<IndexTypes>(pattern.rows.dtype,
                         [&]<class Index>() { compressRows<Index>(stream, pattern); });
  }

  bool areEqual(Stream &stream, Array a, Array b, int64_t count) const override {
    const auto *first = a.as<const int32_t>();
    const auto *second = b.as<const int32_t>();
    return !Loops::any(stream, count * sizeOf(a.dtype) / 4,
                       [=](int64_t i) { return first[i] != second[i]; });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
