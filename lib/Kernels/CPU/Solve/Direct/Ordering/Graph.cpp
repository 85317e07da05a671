#include "Graph.h"

#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Columns are sorted, so the rows that store a column come by in the order of that column's row.
bool isSymmetric(const HostPattern &pattern, Vertices rows) {
  HostVector<int32_t> cursors(pattern.size(), pattern.memory());
  for (int32_t vertex = 0; vertex < pattern.size(); ++vertex)
    cursors[vertex] = pattern.offsets[rows[vertex]];
  for (int32_t vertex = 0; vertex < pattern.size(); ++vertex)
    for (int32_t column : pattern[rows[vertex]])
      if (int32_t entry = cursors[column]++;
          entry >= pattern.offsets[rows[column] + 1] || pattern.columns[entry] != vertex)
        return false;
  return true;
}

} // namespace

Graph graphOf(const HostPattern &pattern, Vertices rows) {
  int32_t size = pattern.size();
  HostPattern mirror{HostVector<int32_t>(size + 2, pattern.memory()),
                     HostVector<int32_t>(pattern.memory())};
  if (!isSymmetric(pattern, rows)) {
    mirror.columns.resize(pattern.nnz());
    for (int32_t column : pattern.columns)
      ++mirror.offsets[column + 2];
    std::partial_sum(mirror.offsets.begin(), mirror.offsets.end(), mirror.offsets.begin());
    for (int32_t vertex = 0; vertex < size; ++vertex)
      for (int32_t column : pattern[rows[vertex]])
        mirror.columns[mirror.offsets[column + 1]++] = vertex;
  }
  Graph graph(pattern.memory());
  graph.weights.assign(size, 1);
  graph.offsets.resize(size + 1);
  graph.neighbours.resize(pattern.nnz() + mirror.columns.size());
  int32_t *end = graph.neighbours.data();
  for (int32_t vertex = 0; vertex < size; ++vertex) {
    end = std::remove(end, std::ranges::set_union(pattern[rows[vertex]], mirror[vertex], end).out,
                      vertex);
    graph.offsets[vertex + 1] = static_cast<int32_t>(end - graph.neighbours.data());
  }
  graph.neighbours.resize(graph.offsets.back());
  return graph;
}

Graph subgraphOf(const Graph &graph, Vertices kept, const int32_t *numbers, HostMemory *memory) {
  Graph part(memory);
  part.offsets.resize(kept.size() + 1);
  part.weights.resize(kept.size());
  int64_t most = 1;
  for (int32_t vertex : kept)
    most += graph.degreeOf(vertex);
  part.neighbours.resize(most);
  int32_t *neighbours = part.neighbours.data(), count = 0;
  for (size_t place = 0; place < kept.size(); ++place) {
    for (int32_t neighbour : graph[kept[place]]) {
      int32_t number = numbers[neighbour];
      neighbours[count] = number;
      count += number >= 0;
    }
    part.offsets[place + 1] = count;
    part.weights[place] = graph.weights[kept[place]];
  }
  part.neighbours.resize(count);
  return part;
}

HostVector<int32_t> inverseOf(const HostVector<int32_t> &permutation) {
  HostVector<int32_t> places(permutation.size(), permutation.get_allocator());
  for (int32_t place = 0; place < std::ssize(permutation); ++place)
    places[permutation[place]] = place;
  return places;
}

HostVector<int32_t> identityOf(int32_t size, HostMemory *memory) {
  HostVector<int32_t> numbers(size, memory);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

} // namespace sparse_mlir::kernels::cpu
