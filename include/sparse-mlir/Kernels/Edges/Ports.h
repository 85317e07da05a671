// What the compiler, the runtime and the devices agree on about a generated kernel on edges.
//
// The kernel walks a space `[edges, heads, features]`, with the features across vector lanes. The
// tensors that it reads and writes are its *ports*. Each has one row for an edge.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sparse_mlir::kernels {

enum class EdgeRole : uint8_t {
  Read,
  /// One number for all features of a head.
  ReadScalar,
  Write,
  /// These combine a value with what the row holds.
  Sum,
  /// Also over the features, into one number.
  SumScalar,
  Max,
  Min,
};

constexpr bool isRead(EdgeRole role) { return role <= EdgeRole::ReadScalar; }
constexpr bool isScalar(EdgeRole role) {
  return role == EdgeRole::ReadScalar || role == EdgeRole::SumScalar;
}

/// A port of `plan.edge_map`. The numbers are positions among its `inputs`, or -1.
struct EdgePortSpec {
  static constexpr size_t kFields = 4;

  EdgeRole role;
  /// The tensor that is read, or the sizes of a sum without a plan.
  int operand = -1;
  /// The grouping that has each edge's row. Without one, there is a row for each edge or one for
  /// all. All outputs that have one have the same.
  int plan = -1;
  /// What a sum by a plan is added to.
  int base = -1;
};

inline std::vector<EdgePortSpec> decodePorts(std::span<const int64_t> numbers) {
  std::vector<EdgePortSpec> ports;
  for (; numbers.size() >= EdgePortSpec::kFields; numbers = numbers.subspan(EdgePortSpec::kFields))
    ports.push_back({static_cast<EdgeRole>(numbers[0]), static_cast<int>(numbers[1]),
                     static_cast<int>(numbers[2]), static_cast<int>(numbers[3])});
  return ports;
}

constexpr size_t kMostEdgePorts = 24;
/// Values with fewer numbers for an edge leave lanes idle, and cost little to store.
constexpr int64_t kNarrowestEdgeRow = 8;

/// The length of each port's list of rows in a call of an `EdgeFunction`.
constexpr int64_t kEdgeRowList = 96;

/// The CPU form of the kernel, for `count` edges. The row of port `k` for edge `e` is at
/// `rows[k * kEdgeRowList + e]`, and its heads are `headBytes[k]` apart. The rows of edge `e +
/// ahead` are prefetched.
using EdgeFunction = void (*)(void *const *rows, const int64_t *headBytes, int64_t count,
                              int64_t heads, int64_t features, int64_t ahead);

} // namespace sparse_mlir::kernels
