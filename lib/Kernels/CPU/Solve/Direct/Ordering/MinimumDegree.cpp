#include "MinimumDegree.h"

#include "Kernels/CPU/Solve/Direct/BlockCache.h"

#include <Eigen/SparseCore>

#include <Eigen/OrderingMethods>

namespace sparse_mlir::kernels::cpu {
namespace {

constexpr int32_t kWordBits = 64;
/// A leaf's further neighbours are ignored.
constexpr int32_t kMostNumbered = 4 * kMostLeafVertices;

/// Numbers a few vertices of a large graph from 0, by open addressing.
class Numbering {
public:
  explicit Numbering(int64_t most)
      : mask_(std::bit_ceil(2 * static_cast<uint32_t>(std::min<int64_t>(most, kMostNumbered))) -
              1) {
    std::fill_n(vertices_, mask_ + 1, -1);
  }

  int32_t size() const { return size_; }

  /// -1 if there is no room.
  int32_t operator()(int32_t vertex) {
    uint32_t slot = static_cast<uint32_t>(vertex) * 0x9E3779B1 >> 20 & mask_;
    for (; vertices_[slot] != vertex; slot = (slot + 1) & mask_)
      if (vertices_[slot] < 0) {
        if (size_ == kMostNumbered)
          return -1;
        vertices_[slot] = vertex;
        return numbers_[slot] = size_++;
      }
    return numbers_[slot];
  }

private:
  uint32_t mask_;
  int32_t size_ = 0;
  int32_t vertices_[2 * kMostNumbered], numbers_[2 * kMostNumbered];
};

} // namespace

HostVector<int32_t> orderByDegree(const Graph &graph) {
  // Eigen allocates its own work space. As much is reserved here, untouched, so that it counts
  // against the memory limit.
  constexpr int64_t kBytesPerEdge = 16;
  constexpr int64_t kBytesPerVertex = 64;
  Scratch<std::byte> reserve(kBytesPerEdge * graph.offsets.back() + kBytesPerVertex * graph.size(),
                             graph.memory());
  Eigen::SparseMatrix<int8_t> lower(graph.size(), graph.size());
  lower.reserve(graph.offsets.back() / 2 + graph.size());
  for (int32_t vertex = 0; vertex < graph.size(); ++vertex) {
    lower.startVec(vertex);
    lower.insertBack(vertex, vertex) = 1;
    for (int32_t other : graph[vertex])
      if (other > vertex)
        lower.insertBack(other, vertex) = 1;
  }
  lower.finalize();
  Eigen::AMDOrdering<int32_t>::PermutationType order;
  Eigen::AMDOrdering<int32_t>()(lower.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end(), graph.memory()};
}

// A leaf is small enough to eliminate outright, with each vertex's neighbours as a row of bits.
void orderLeaf(const Graph &graph, std::span<int32_t> leaf) {
  auto size = static_cast<int32_t>(leaf.size());
  if (size <= 2)
    return;
  int64_t reach = size;
  for (int32_t vertex : leaf)
    reach += graph.degreeOf(vertex);
  Numbering numberOf(reach);
  for (int32_t vertex : leaf)
    numberOf(vertex);
  constexpr int32_t kMostWords = kMostNumbered / kWordBits;
  uint64_t rows[kMostLeafVertices][kMostWords];
  auto bitOf = [](int32_t number) { return uint64_t{1} << (number % kWordBits); };
  // A degree, above the vertex's number.
  int32_t keys[kMostLeafVertices], given[kMostLeafVertices];
  for (int32_t own = 0; own < size; ++own) {
    std::ranges::fill(rows[own], 0);
    rows[own][own / kWordBits] = bitOf(own);
    for (int32_t other : graph[given[own] = leaf[own]])
      if (int32_t number = numberOf(other); number >= 0)
        rows[own][number / kWordBits] |= bitOf(number);
    keys[own] = std::min(graph.degreeOf(leaf[own]), kMostNumbered) * kMostLeafVertices + own;
  }
  int32_t words = (numberOf.size() + kWordBits - 1) / kWordBits;
  for (int32_t &next : leaf) {
    int32_t least = INT32_MAX;
    for (int32_t own = 0; own < size; ++own)
      least = std::min(least, keys[own]);
    int32_t pivot = least % kMostLeafVertices;
    next = given[pivot];
    keys[pivot] = INT32_MAX;
    uint64_t *clique = rows[pivot];
    clique[pivot / kWordBits] ^= bitOf(pivot);
    for (int32_t first = 0; first < size; first += kWordBits)
      for (uint64_t left = clique[first / kWordBits]; left != 0; left &= left - 1) {
        int32_t other = first + std::countr_zero(left), change = -1;
        if (other >= size)
          break;
        rows[other][pivot / kWordBits] ^= bitOf(pivot);
        for (int32_t word = 0; word < words; ++word) {
          change += std::popcount(clique[word] & ~rows[other][word]);
          rows[other][word] |= clique[word];
        }
        keys[other] += change * kMostLeafVertices;
      }
  }
}

} // namespace sparse_mlir::kernels::cpu
