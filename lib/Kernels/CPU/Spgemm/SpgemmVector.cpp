// Rows of a sparse product from their notes; see ProductNotes.h.
#include "ProductNotes.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void multiplyRows(const ProductPatterns &patterns, const RowNotes &rows,
                  const ProductValues &values, int64_t firstRow, int64_t endRow) {
  constexpr int kSums = kShuffleLanes * 4 / sizeof(Accumulator<T>);
  const hn::CappedTag<Accumulator<T>, kSums> d;
  const hn::Repartition<int32_t, decltype(d)> words;
  const CompressedRows<int32_t> lhs(patterns.lhs), rhs(patterns.rhs), result(patterns.result);
  Accumulator<T> factors[Note::kFactors];
  const T *terms[Note::kFactors];
  for (int64_t head = 0; head < values.heads; ++head) {
    T *all = values.result.as<T>() + head * result.nnz;
    T *limit = all + result.offsets[endRow];
    const Note *next = rows.notes + rows.offsets[firstRow];
    for (int64_t row = firstRow; row < endRow; ++row) {
      const SparseRow<T, int32_t> own(lhs, values.lhs, head, row);
      for (int factor = 0; factor < own.length; ++factor) {
        factors[factor] = widen(own.values[factor]);
        terms[factor] = SparseRow<T, int32_t>(rhs, values.rhs, head, own.columns[factor]).values;
      }
      for (T *out = all + result.offsets[row], *end = all + result.offsets[row + 1]; out < end;
           out += kSums) {
        auto sums = hn::Zero(d);
        Note note;
        do {
          note = *next++;
          auto run = hn::Mul(hn::Set(d, factors[note.factor]),
                             loadWide(d, terms[note.factor] + note.term));
          auto from = hn::Load(words, kShuffleTable<1>.spread[note.lanes]);
          auto placed = hn::TableLookupLanes(
              hn::BitCast(words, run),
              hn::IndicesFromVec(words, hn::And(from, hn::Set(words, kShuffleLanes - 1))));
          sums = hn::Add(sums, hn::BitCast(d, hn::AndNot(hn::ShiftRight<31>(from), placed)));
        } while (!note.endsVector);
        // What spills into the next row is overwritten with that.
        if (limit - out >= kSums)
          storeNarrow(sums, d, out);
        else
          storeNarrowFirst(sums, d, out, limit - out);
      }
    }
  }
}

} // namespace

NotedRowsKernel notedRowsKernel(DType dtype) {
  return dispatch(dtype, []<class T>() -> NotedRowsKernel {
    if constexpr (kHasAvx && kIsFloat<T>)
      return multiplyRows<T>;
    return nullptr;
  });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_CALL_BEST_TARGET(NotedRowsKernel, notedRowsKernel, (DType dtype), (dtype))
