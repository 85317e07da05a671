// The symbolic factorization. A *front* is a dense matrix in which some unknowns, its *pivots*, are
// eliminated together. What that leaves on its other unknowns, the *border*, is added to its
// parent. Unknowns are numbered by their *step* in the order of elimination. All is in flat arrays,
// and holds for any values and on any device.
#pragma once

#include "Crew.h"
#include "Ordering/Graph.h"

namespace sparse_mlir::kernels::cpu {

/// Its *positions* are the pivots, which are consecutive steps, and then the border, ascending.
struct Front {
  int32_t firstPivot, pivots, border;
  /// -1 if there is none.
  int32_t parent, firstChild, nextSibling;
  /// Where it starts in `Fronts::borders` and `Fronts::positionsInParent`.
  int64_t firstBorder;

  int32_t size() const { return pivots + border; }
};

/// The entries of the matrix on one *side*, grouped by the earlier of their two steps. Side 0 is
/// the lower triangle with the diagonal, by columns; side 1 is the upper one, by rows.
struct SideEntries {
  struct Entry {
    /// Its number in the pattern.
    int32_t source;
    /// That of its later step, in the front of the earlier one.
    int32_t position;
  };

  explicit SideEntries(HostMemory *memory) : offsets(memory), entries(memory) {}

  std::span<const Entry> operator[](int32_t step) const {
    return {entries.data() + offsets[step], entries.data() + offsets[step + 1]};
  }

  HostVector<int32_t> offsets;
  HostVector<Entry> entries;
};

/// Consecutive fronts for one thread: small subtrees, or a path near the root.
struct FrontTask {
  int32_t begin, end;
  int32_t parent = -1, firstChild = -1, nextSibling = -1, children = 0;
};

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
};

} // namespace sparse_mlir::kernels::cpu
