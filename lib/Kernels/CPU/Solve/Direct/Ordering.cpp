#include "Ordering.h"

#include "Arena.h"

#include <Eigen/OrderingMethods>

#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Eigen allocates its own work space. As much is reserved here, untouched, so that it counts
/// against the memory limit.
template <class Ordering, int Layout>
HostVector<int32_t> permutationByEigen(const HostPattern &pattern) {
  constexpr int64_t kBytesPerEntry = 24;
  constexpr int64_t kBytesPerRow = 64;
  Arena reserve(pattern.memory(), kBytesPerEntry * pattern.nnz() + kBytesPerRow * pattern.size());
  int8_t *ones = reserve.take<int8_t>(pattern.nnz());
  std::fill_n(ones, pattern.nnz(), 1);
  Eigen::SparseMatrix<int8_t> matrix = Eigen::Map<const Eigen::SparseMatrix<int8_t, Layout>>(
      pattern.size(), pattern.size(), pattern.nnz(), pattern.offsets.data(), pattern.columns.data(),
      ones);
  typename Ordering::PermutationType permutation;
  Ordering()(matrix, permutation);
  return {permutation.indices().begin(), permutation.indices().end(), pattern.memory()};
}

/// The column elimination tree (that of `A^T A`), by Liu's method. A root's parent is the size.
HostVector<int32_t> findParents(const OrderedColumns &columns, HostMemory *memory) {
  auto size = static_cast<int32_t>(columns.order.size());
  HostVector<int32_t> parents(size, size, memory), ancestors(size, size, memory);
  HostVector<int32_t> latestOfRow(size, size, memory);
  for (int32_t step = 0; step < size; ++step)
    for (int32_t entry = columns.offsets[step]; entry < columns.offsets[step + 1]; ++entry)
      for (int32_t at = std::exchange(latestOfRow[columns.rows[entry]], step); at < step;) {
        if (ancestors[at] == size)
          parents[at] = step;
        at = std::exchange(ancestors[at], step);
      }
  return parents;
}

/// The place of each node when every subtree is kept together, with its root last.
HostVector<int32_t> postorder(const HostVector<int32_t> &parents, HostMemory *memory) {
  auto size = static_cast<int32_t>(parents.size());
  HostVector<int32_t> counts(size + 1, 1, memory), places(size, memory),
      ends(size + 1, size, memory);
  for (int32_t node = 0; node < size; ++node)
    counts[parents[node]] += counts[node];
  for (int32_t node = size - 1; node >= 0; --node) {
    places[node] = ends[node] = ends[parents[node]] - 1;
    ends[parents[node]] -= counts[node];
  }
  return places;
}

void arrange(OrderedColumns &columns, const HostPattern &pattern,
             const HostVector<int32_t> &steps) {
  for (int32_t column = 0; column < pattern.size(); ++column)
    columns.order[steps[column]] = column;
  columns.offsets.assign(pattern.size() + 2, 0);
  for (int32_t column : pattern.columns)
    ++columns.offsets[steps[column] + 2];
  std::partial_sum(columns.offsets.begin(), columns.offsets.end(), columns.offsets.begin());
  pattern.forEachEntry([&](int32_t row, int32_t entry) {
    int32_t place = columns.offsets[steps[pattern.columns[entry]] + 1]++;
    columns.rows[place] = row;
    columns.sources[place] = entry;
  });
}

} // namespace

HostVector<int32_t> orderByDegree(const HostPattern &pattern) {
  return permutationByEigen<Eigen::AMDOrdering<int32_t>, Eigen::ColMajor>(pattern);
}

OrderedColumns::OrderedColumns(const HostPattern &pattern)
    : order(pattern.size(), pattern.memory()), offsets(pattern.memory()),
      rows(pattern.nnz(), pattern.memory()), sources(pattern.nnz(), pattern.memory()) {
  auto steps = permutationByEigen<Eigen::COLAMDOrdering<int32_t>, Eigen::RowMajor>(pattern);
  arrange(*this, pattern, steps);
  // A postorder changes no fill, but makes the columns of a supernode adjacent.
  HostVector<int32_t> places = postorder(findParents(*this, pattern.memory()), pattern.memory());
  for (int32_t &step : steps)
    step = places[step];
  arrange(*this, pattern, steps);
}

} // namespace sparse_mlir::kernels::cpu
