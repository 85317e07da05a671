// The symbolic factorization. All is in flat arrays, and holds for any values and on any device.
#pragma once

#include "Crew.h"
#include "Ordering/Graph.h"

namespace sparse_mlir::kernels::cpu {

/// The entries of the matrix on one side, by the step.
struct SideEntries {
  explicit SideEntries(HostMemory *memory) : offsets(memory), entries(memory) {}

  std::span<const FrontEntry> operator[](int32_t step) const {
    return {entries.data() + offsets[step], entries.data() + offsets[step + 1]};
  }

  HostVector<int32_t> offsets;
  HostVector<FrontEntry> entries;
};

/// Consecutive fronts for one thread: small subtrees, or a path near the root.
struct FrontTask {
  int32_t begin, end;
  int32_t parent = -1, firstChild = -1, nextSibling = -1, children = 0;
};

/// With less `Fronts::work` than this, the host is done before a device would be.
constexpr double kLeastWorkForDevice = 1e10;

struct Fronts {
  /// `matching` has the row to put on the diagonal of each column. Side 1 is left out if the matrix
  /// `isHermitian`. Fails if one real factor would take more than `mostBytes`.
  Fronts(Stream &stream, const HostPattern &pattern, const HostVector<int32_t> &matching,
         bool isHermitian, int64_t mostBytes);

  int32_t size() const { return static_cast<int32_t>(rows.size()); }
  HostMemory *memory() const { return rows.get_allocator().resource(); }
  int64_t bytes() const;
  /// Fails if the factors, with this much for each entry of one, would take more than `mostBytes`.
  void requireRoom(int64_t entryBytes, int64_t mostBytes) const;
  Vertices borderOf(const Front &front) const {
    return {borders.data() + front.firstBorder, static_cast<size_t>(front.border)};
  }

  using Visit = FunctionRef<void(Worker &, int32_t front)>;
  /// Visits each front after its children, on all threads.
  void climb(Stream &stream, Visit visit) const;
  /// Visits each front after its parent, on all threads.
  void descend(Stream &stream, Visit visit) const;

  /// The row and the column of the matrix at each step.
  HostVector<int32_t> rows, columns;
  /// Each subtree is together, with its root last.
  HostVector<Front> list;
  HostVector<int32_t> borders, positionsInParent;
  SideEntries sides[2];
  HostVector<FrontTask> tasks;
  /// The entries of one factor, and the size of the largest front.
  int64_t valueCount = 0;
  int32_t widest = 0;
  /// About the operations of Cholesky's method.
  double work = 0;
};

} // namespace sparse_mlir::kernels::cpu
