// Dot products of sparse rows. A row that takes part in several is scattered into a dense array,
// where the others look up their columns. Either way, terms are added in column order.
#include "ProductWorkers.h"

namespace sparse_mlir::kernels::cpu {
namespace {

/// About how many look-ups cost as much as one search.
constexpr int64_t kSearchCost = 16;

/// `entries[column] - shift` is the column's position in `spread`, and out of range if it has none.
template <bool kIsLong, class T, class Index>
Accumulator<T> dotByLookUp(const SparseRow<T, Index> &spread, const Index *entries, Index shift,
                           const SparseRow<T, Index> &other) {
  Total<Accumulator<T>, kIsLong> sum{};
  for (Index entry = 0; entry < other.length; ++entry) {
    auto match = static_cast<uint64_t>(int64_t{entries[other.columns[entry]]} - shift);
    if (match < static_cast<uint64_t>(spread.length))
      sum.add(widen(spread.values[match]) * widen(other.values[entry]));
  }
  return sum.value();
}

/// For the entries `[begin, end)` of one row of the result.
template <class T, class Index>
void multiplyRow(const ProductPatterns &patterns, const ProductValues &values, Index *entries,
                 Index begin, Index end) {
  const CompressedRows<Index> lhs(patterns.lhs), rhs(patterns.rhs);
  const Index *columns = patterns.result.columns.as<Index>();
  Index row = patterns.result.rows.as<Index>()[begin];
  int64_t length = lhs.lengthOf(row);
  int64_t searches = 0;
  for (Index entry = begin; entry < end && searches * kSearchCost < length; ++entry)
    searches += rhs.lengthOf(columns[entry]);
  bool isSpread = searches * kSearchCost >= length;
  if (isSpread)
    for (Index entry = lhs.offsets[row], last = lhs.offsets[row + 1]; entry < last; ++entry)
      entries[lhs.columns[entry]] = entry;

  for (int64_t head = 0; head < values.heads; ++head) {
    const SparseRow<T, Index> own(lhs, values.lhs, head, row);
    T *out = values.result.as<T>() + head * patterns.result.nnz;
    for (Index entry = begin; entry < end; ++entry) {
      const SparseRow<T, Index> other(rhs, values.rhs, head, columns[entry]);
      auto dot = [&]<bool kIsLong>(std::bool_constant<kIsLong>) {
        return isSpread && other.length <= length * kSearchCost
                   ? dotByLookUp<kIsLong>(own, entries, lhs.offsets[row], other)
                   : dotBySearch<kIsLong>(own, other, 0, 1);
      };
      out[entry] =
          narrow<T>(isLongDot(own, other) ? dot(std::true_type()) : dot(std::false_type()));
    }
  }
}

template <class Index>
using RowKernel = void (*)(const ProductPatterns &, const ProductValues &, Index *, Index, Index);

template <class Index>
void multiplyRows(Stream &stream, const ProductPatterns &patterns, const ProductValues &values,
                  RowKernel<Index> kernel) {
  int64_t width = patterns.lhs.columnCount;
  ProductWorkers workers(stream, patterns.result.nnz,
                         values.heads * estimateWork(patterns.result, patterns.rhs),
                         entriesOf(patterns), width);
  const Index *rows = patterns.result.rows.as<Index>();
  auto rooms = workers.rooms<Index>();
  auto clear = [&](int64_t worker) { std::fill_n(rooms(worker), width, -1); };
  workers.run(clear, [&](int64_t worker, Index begin, Index end) {
    for (Index next = begin; begin < end; begin = next) {
      while (next < end && rows[next] == rows[begin])
        ++next;
      kernel(patterns, values, rooms(worker), begin, next);
    }
  });
}

struct Kernels final : SparseDotKernels {
  void multiply(Stream &stream, const ProductPatterns &patterns,
                const ProductValues &values) const override {
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      multiplyRows<Index>(stream, patterns, values, multiplyRow<T, Index>);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
