// A row of the product that has no notes is added up in a dense row, and read from there at its
// pattern.
#include "Family.h"
#include "Places.h"
#include "ProductNotes.h"
#include "ProductWorkers.h"

namespace sparse_mlir::kernels::cpu {
namespace {

int64_t sumBytesOf(DType dtype) { return sizeOf(isHalf(dtype) ? DType::F32 : dtype); }

/// The room is a dense row of sums, all 0 before and after.
using RowsKernel = void (*)(const ProductPatterns &, const ProductValues &, void *room,
                            int64_t firstRow, int64_t endRow);

template <class T, class Index>
void multiplyRows(const ProductPatterns &patterns, const ProductValues &values, void *room,
                  int64_t firstRow, int64_t endRow) {
  auto *sums = static_cast<Accumulator<T> *>(room);
  const CompressedRows<Index> lhs(patterns.lhs), rhs(patterns.rhs), result(patterns.result);
  for (int64_t head = 0; head < values.heads; ++head) {
    for (Index row = firstRow; row < endRow; ++row) {
      const SparseRow<T, Index> factors(lhs, values.lhs, head, row);
      for (Index entry = 0; entry < factors.length; ++entry) {
        Accumulator<T> factor = widen(factors.values[entry]);
        const SparseRow<T, Index> terms(rhs, values.rhs, head, factors.columns[entry]);
        forEachPlace(terms.columns, terms.length, [=](int64_t term, int64_t column) {
          sums[column] = sums[column] + factor * widen(terms.values[term]);
        });
      }
      T *out = values.result.as<T>() + head * result.nnz + result.offsets[row];
      forEachPlace(result.columns + result.offsets[row], result.lengthOf(row),
                   [=](int64_t i, int64_t column) {
                     out[i] = narrow<T>(std::exchange(sums[column], Accumulator<T>{}));
                   });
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
    auto clear = [&](int64_t worker) {
      std::fill_n(rooms(worker), result.columnCount * sumBytes, std::byte{});
    };
    workers.run(clear, [&](int64_t worker, int64_t begin, int64_t end) {
      if (!notes.data)
        return plainly(patterns, values, rooms(worker), begin, end);
      RowNotes rows(notes.data, result.rowCount);
      forEachKind(rows, begin, end, [&](int64_t first, int64_t last, bool haveNotes) {
        if (haveNotes)
          fromNotes(patterns, rows, values, first, last);
        else
          plainly(patterns, values, rooms(worker), first, last);
      });
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
