// The numeric phase of SpGEMM. A row without notes is summed in a dense accumulator, by Gustavson's
// method, and then gathered at its pattern.
#include "Kernels/CPU/Core/ScatterLoop.h"
#include "ProductNotes.h"
#include "ProductWorkers.h"

namespace sparse_mlir::kernels::cpu {
namespace {

int64_t sumBytesOf(DType dtype) { return sizeOf(isHalf(dtype) ? DType::F32 : dtype); }

/// `room` is a dense row of sums, all 0 before and after.
using RowsKernel = void (*)(const ProductPatterns &, const ProductValues &, void *room,
                            int64_t firstRow, int64_t endRow);

template <class T, class Index, bool kIsLong>
void multiplyRows(const ProductPatterns &patterns, const ProductValues &values, void *room,
                  int64_t firstRow, int64_t endRow) {
  using Sum = Total<Accumulator<T>, kIsLong>;
  auto *sums = static_cast<Sum *>(room);
  const CompressedRows<Index> lhs(patterns.lhs), rhs(patterns.rhs), result(patterns.result);
  for (int64_t head = 0; head < values.heads; ++head) {
    for (Index row = firstRow; row < endRow; ++row) {
      const SparseRow<T, Index> factors(lhs, values.lhs, head, row);
      for (Index entry = 0; entry < factors.length; ++entry) {
        Accumulator<T> factor = widen(factors.values[entry]);
        const SparseRow<T, Index> terms(rhs, values.rhs, head, factors.columns[entry]);
        scatterLoop(terms.columns, terms.length, [=](int64_t term, int64_t column) {
          sums[column].add(factor * widen(terms.values[term]));
        });
      }
      T *out = values.result.as<T>() + head * result.nnz + result.offsets[row];
      scatterLoop(result.columns + result.offsets[row], result.lengthOf(row),
                  [=](int64_t i, int64_t column) {
                    out[i] = narrow<T>(std::exchange(sums[column], Sum{}).value());
                  });
    }
  }
}

/// A long row has more than a run of entries in the first factor, and never has notes.
enum class RowKind : uint8_t { Noted, Short, Long };
static_assert(Note::kFactors <= kLongestRun);

/// Calls `body(first, end, kind)` for the longest stretches of rows of one kind.
template <class KindOf, class Body>
void forEachKind(int64_t first, int64_t end, const KindOf &kindOf, const Body &body) {
  for (int64_t next = first; first < end; first = next) {
    RowKind kind = kindOf(first);
    while (next < end && kindOf(next) == kind)
      ++next;
    body(first, next, kind);
  }
}

struct Kernels final : SpgemmKernels {
  bool notesPayAtOnce() const override { return false; }

  ProductNotes takeNotes(Stream &stream, const ProductPatterns &patterns, DType dtype,
                         NotesRoom room) const override {
    if (patterns.lhs.indexType() != DType::I32 || !notedRowsKernel(dtype))
      return {};
    return {takeRowNotes(stream, patterns, sumBytesOf(dtype), room)};
  }

  void multiply(Stream &stream, const ProductPatterns &patterns, ProductNotes notes,
                const ProductValues &values) const override {
    const PatternView &result = patterns.result;
    RowsKernel ofShortRows = nullptr, ofLongRows = nullptr;
    int64_t sumBytes = 0;
    bool mayHaveLongRows = std::min(patterns.lhs.columnCount, patterns.lhs.nnz) > kLongestRun;
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      ofShortRows = multiplyRows<T, Index, false>;
      ofLongRows = multiplyRows<T, Index, true>;
      sumBytes = mayHaveLongRows ? sizeof(Total<Accumulator<T>>) : sizeof(Accumulator<T>);
    });
    NotedRowsKernel fromNotes = notedRowsKernel(values.result.dtype);
    ProductWorkers workers(stream, result.rowCount,
                           values.heads * (estimateWork(patterns.lhs, patterns.rhs) + result.nnz),
                           entriesOf(patterns), result.columnCount);
    auto rooms = workers.rooms<std::byte>(sumBytes);
    auto clear = [&](int64_t worker) {
      std::fill_n(rooms(worker), result.columnCount * sumBytes, std::byte{});
    };
    auto kindOf = [&, offsets = IndexArray(patterns.lhs.offsets)](int64_t row) {
      if (notes.data && RowNotes(notes.data, result.rowCount).cover(row))
        return RowKind::Noted;
      return offsets[row + 1] - offsets[row] > kLongestRun ? RowKind::Long : RowKind::Short;
    };
    workers.run(clear, [&](int64_t worker, int64_t begin, int64_t end) {
      forEachKind(begin, end, kindOf, [&](int64_t first, int64_t last, RowKind kind) {
        RowsKernel plainly = kind == RowKind::Long ? ofLongRows : ofShortRows;
        if (kind == RowKind::Noted)
          fromNotes(patterns, {notes.data, result.rowCount}, values, first, last);
        else
          plainly(patterns, values, rooms(worker), first, last);
      });
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
