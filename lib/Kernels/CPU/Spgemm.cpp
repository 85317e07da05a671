// Each row of the product is added up in a dense row, and read from there at its pattern.
#include "Family.h"
#include "ProductWorkers.h"

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T, class Index>
void multiplyRows(const ProductPatterns &patterns, const ProductValues &values,
                  Accumulator<T> *__restrict sums, Index firstRow, Index endRow) {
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

struct Kernels final : SpgemmKernels {
  void takeNotes(Stream &, const ProductPatterns &, NotesRoom) const override {}

  void multiply(Stream &stream, const ProductPatterns &patterns, void * /*notes*/,
                const ProductValues &values) const override {
    const auto &[lhs, rhs, result] = patterns;
    int64_t width = result.columnCount;
    ProductWorkers workers(stream, result.rowCount,
                           values.heads * (estimateProducts(lhs, rhs) + result.nnz),
                           lhs.nnz + rhs.nnz + result.nnz, width);
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      auto rooms = workers.rooms<Accumulator<T>>();
      workers.run([&](int64_t worker) {
        Accumulator<T> *sums = rooms(worker);
        std::fill_n(sums, width, Accumulator<T>{});
        return [&, sums](Index begin, Index end) {
          multiplyRows<T, Index>(patterns, values, sums, begin, end);
        };
      });
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
