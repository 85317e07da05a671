// The numbers of algebraic multigrid by smoothed aggregation (Vanek, Mandel and Brezina, 1996).
// Products with the matrices of a level are SpMM's, and those between them SpGEMM's.
#pragma once

#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Kernels/Solve/OwnRows.h"

namespace sparse_mlir::kernels {

/// A level's matrix, and arrays with an element for each of its rows.
struct MultigridLevel {
  OwnRows matrix;
  /// Which physical quantity an unknown is, such as a component of a displacement. An aggregate has
  /// only one, so that a constant in each is a smooth error.
  uint8_t *fields;
  /// A diagonal element below this is only the rounding of the finer levels.
  double *noise;
  /// The inverse root of the diagonal's size.
  double *balance;
  /// Of the matrix's type: the weights of l1-Jacobi, under which no eigenvalue exceeds 1.
  void *smoother;
  /// Of the matrix's type: 1, or 0 where the diagonal is so dominant that smoothing is enough, as
  /// in a boundary condition.
  void *tentative;
};

/// How an entry joins its row's unknown to its column's.
enum class Link : uint8_t {
  Weak = 0,
  /// Not worth aggregating along, but no reason to give up an aggregate of the pattern. So values
  /// can change within a wide margin without changing any plan.
  Tolerable = 1,
  /// The row depends on the column, but means little to it, as soft material does beside stiff.
  Strong = 2,
  Mutual = 4,
};

/// The links that an aggregation follows. Without a `Link` for each entry they are those of the
/// pattern within each field, all mutual.
struct Links {
  SPARSE_INLINE Link at(const OwnRows &matrix, int64_t row, int64_t entry) const {
    if (ofEntries)
      return ofEntries[entry];
    int64_t other = matrix.unknownOf(entry);
    return other != row && matrix.owns(other) && fields[other] == fields[row] ? Link::Mutual
                                                                              : Link::Weak;
  }

  const Link *ofEntries;
  const uint8_t *fields;
};

/// A guess at how the unknowns of the finest level are dealt to `count` fields.
struct FieldLayout {
  static constexpr int kMostFields = 6;

  enum class Order : int32_t {
    /// Node by node, where a node is a run of rows with the same columns. So boundary conditions
    /// may have taken some of a node's unknowns out.
    ByEqualRows,
    ByNode,
    ByField,
  };

  static constexpr int kChoices = 3 * (kMostFields - 1);
  SPARSE_INLINE static FieldLayout choice(int index) {
    return {static_cast<Order>(index / (kMostFields - 1)), 2 + index % (kMostFields - 1)};
  }

  Order order;
  int32_t count;
};

struct Prolongation {
  Links links;
  /// For each row, its aggregate or -1, and whether it is smoothed.
  IndexArray aggregates;
  const uint8_t *isSmoothed;
  /// Its pattern has every aggregate that a smoothed row is linked to. Its values are written.
  OwnRows result;
};

/// `result = start + weight * diagonal * (plus - minus)`, for vectors `[rows, columns]`. `start`,
/// `diagonal` and `minus` may be null, and `result` may be one of the others.
struct VectorUpdate {
  Array result;
  int64_t rows, columns;
  const void *start = nullptr;
  double weight = 1;
  const void *diagonal = nullptr, *plus = nullptr, *minus = nullptr;
};

struct MultigridKernels : KernelFamily {
  static constexpr const char *kName = "multigrid";
  static constexpr int64_t kSampleRows = 256;

  /// For each row, its place in a run of rows with equal columns, plus 16 times the run's length.
  virtual void findEqualRows(Stream &stream, const OwnRows &matrix, uint8_t *runs) const = 0;
  /// Fills `[FieldLayout::kChoices, kSampleRows]` with whether a sample row is coupled to other
  /// fields, and yet blind to a constant in each. A batch has members of `period` rows.
  virtual void tryLayouts(Stream &stream, const OwnRows &matrix, const uint8_t *runs,
                          int64_t period, uint8_t *fits) const = 0;
  virtual void assignFields(Stream &stream, const OwnRows &matrix, const uint8_t *runs,
                            int64_t period, FieldLayout layout, uint8_t *fields) const = 0;

  /// Fills `balance`, `smoother` and `tentative`, and a `Link` for each entry. With a `check`, it
  /// reports a diagonal element of 0.
  virtual void measure(Stream &stream, const MultigridLevel &level, bool isHermitian, Check check,
                       Link *links) const = 0;
  /// Selects the rows that do not depend, through a few links, on the row that they were
  /// aggregated with.
  virtual void selectMisfits(Stream &stream, const MultigridLevel &level, const Link *links,
                             IndexArray parents, SelectionWord *words) const = 0;
  /// In any bit but those `ignored`. Waits for the device.
  virtual bool differ(Stream &stream, const uint8_t *a, const uint8_t *b, int64_t count,
                      uint8_t ignored) const = 0;
  /// One step of Jacobi, with the links alone, on the constant of each aggregate. Unless the matrix
  /// `isHermitian` it takes the weaker direction of each link, so that transport smooths nothing.
  virtual void smoothProlongation(Stream &stream, const MultigridLevel &level, bool isHermitian,
                                  const Prolongation &prolongation) const = 0;
  /// Fills the `fields` and `noise` of the next level, from the root of each aggregate. `rounding`
  /// is the share of a diagonal element that becomes noise.
  virtual void inherit(Stream &stream, const MultigridLevel &fine, IndexArray roots,
                       double rounding, const MultigridLevel &coarse) const = 0;

  virtual void update(Stream &stream, const VectorUpdate &update) const = 0;
  /// Whether `updateByProduct` beats SpMM and `update`. It may wait for the device.
  virtual bool joinsProducts(Stream &, const OwnRows &) const { return false; }
  /// An update of one column, in which `matrix` times `vector` stands for `minus`, or for `plus` if
  /// that is null. The result must not be `vector`.
  virtual void updateByProduct(Stream &, const OwnRows & /*matrix*/, const void * /*vector*/,
                               const VectorUpdate &) const {}
  /// `inverse` is `[depth, rows]`, transposed. Its zeros are passed over, so that NaN in one member
  /// of a batch stays there.
  virtual void applyDense(Stream &stream, Array inverse, int64_t rows, int64_t depth,
                          int64_t columns, const void *rhs, void *result) const = 0;
};

} // namespace sparse_mlir::kernels
