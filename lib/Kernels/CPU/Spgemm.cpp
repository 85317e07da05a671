// A row of the product that has no notes is added up in a dense row, and read from there at its
// pattern.
#include "Family.h"
#include "ProductNotes.h"
#include "ProductWorkers.h"

namespace sparse_mlir::kernels::cpu {
namespace {

int64_t sumBytesOf(DType dtype) { return sizeOf(isHalf(dtype) ? DType::F32 : dtype); }

/// The room is a dense row of sums, all 0 before and after.
using RowsKernel = void (*)(const ProductPatterns &, const ProductValues &, void *room,
                            int64_t firstRow, int64_t endRow);

template <class T, class Index>
void multiplyRows(const ProductPatterns &patterns, const ProductValues &values,
                  void *__restrict room, int64_t firstRow, int64_t endRow) {
  auto *sums = static_cast<Accumulator<T> *>(room);
  const CompressedRows<Index> lhs(patterns.lhs), rhs(patterns.rhs), result(patterns.result);
  for (int64_t head = 0; head < values.heads; ++head) {
    T *out = values.result.as<T>() + head * result.nnz;
    for (Index row = firstRow; row < endRow; ++row) {
      const SparseRow<T, Index> factors(lhs, values.lhs, head, row);
      for (Index entry = 0; entry < factors.length; ++entry) {
        Accumulator<T> factor = widen(factors.values[entry]);
        const SparseRow<T, Index> terms(rhs, values.rhs, head, factors.columns[entry]);
        for (Index term = 0; term < terms.length; ++term) {
          Accumulator<T> &sum = sums[terms.columns[term]];
          sum = sum + factor * widen(terms.values[term]);
        }
      }
      for (Index entry = result.offsets[row], end = result.offsets[row + 1]; entry < end; ++entry)
        out[entry] = narrow<T>(std::exchange(sums[result.columns[entry]], Accumulator<T>{}));
    }
  }
}

/// Calls `body(first, end, haveNotes)` for the longest runs of rows that all have notes or all lack
/// them.
template <class Body>
void forEachKind(const RowNotes &rows, int64_t first, int64_t end, const Body &body) {
  for (int64_t next = first; first < end; first = next) {
    while (next < end && rows.cover(next) == rows.cover(first))
      ++next;
    body(first, next, rows.cover(first));
  }
}

struct Kernels final : SpgemmKernels {
  bool notesPayAtOnce() const override { return false; }

  int64_t takeNotes(Stream &stream, const ProductPatterns &patterns, DType dtype,
                    NotesRoom room) const override {
    if (patterns.lhs.indexType() == DType::I32 && notedRowsKernel(dtype))
      takeRowNotes(stream, patterns, sumBytesOf(dtype), room);
    return 0;
  }

  void multiply(Stream &stream, const ProductPatterns &patterns, ProductNotes notes,
                const ProductValues &values) const override {
    const PatternView &result = patterns.result;
    RowsKernel plainly = nullptr;
    dispatchProduct(patterns, values,
                    [&]<class T, class Index>() { plainly = multiplyRows<T, Index>; });
    NotedRowsKernel fromNotes = notedRowsKernel(values.result.dtype);
    ProductWorkers workers(stream, result.rowCount,
                           values.heads * (estimateWork(patterns.lhs, patterns.rhs) + result.nnz),
                           entriesOf(patterns), result.columnCount);
    int64_t sumBytes = sumBytesOf(values.result.dtype);
    auto rooms = workers.rooms<std::byte>(sumBytes);
    workers.run([&](int64_t worker) {
      std::byte *sums = rooms(worker);
      std::fill_n(sums, result.columnCount * sumBytes, std::byte{});
      return [&, sums](int64_t begin, int64_t end) {
        if (!notes.data)
          return plainly(patterns, values, sums, begin, end);
        RowNotes rows(notes.data, result.rowCount);
        forEachKind(rows, begin, end, [&](int64_t first, int64_t last, bool haveNotes) {
          if (haveNotes)
            fromNotes(patterns, rows, values, first, last);
          else
            plainly(patterns, values, sums, first, last);
        });
      };
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
