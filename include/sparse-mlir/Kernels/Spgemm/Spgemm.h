// SpGEMM, the product of two sparse matrices: a symbolic phase finds its pattern, and a numeric
// phase its values. The patterns of one call have offsets and one index type, and a kernel may
// allocate memory for each of their rows and columns. Values are `[heads, nnz]`.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::kernels {

struct ProductPatterns {
  PatternView lhs;
  PatternView rhs;
  PatternView result;
};

inline int64_t entriesOf(const ProductPatterns &patterns) {
  return patterns.lhs.nnz + patterns.rhs.nnz + patterns.result.nnz;
}

struct ProductValues {
  const void *lhs;
  const void *rhs;
  Array result;
  int64_t heads;
};

/// *Notes* record where each term of a product goes, as in an inspector-executor scheme. They are
/// taken once for the patterns, and spare later numeric phases their searches.
struct ProductNotes {
  /// Null if none were taken.
  void *data = nullptr;
  /// The number of jobs that they list; only CUDA sets it.
  int64_t jobs = 0;
  /// Whether a sum may have so many terms that it needs extra precision; only CUDA sets it.
  bool hasLongSums = false;
};

/// The symbolic phase.
struct ProductPatternKernels : KernelFamily {
  static constexpr const char *kName = "product pattern";

  /// The count of pairs of entries that the product multiplies. Waits for the device.
  virtual int64_t countTerms(Stream &stream, const PatternView &lhs,
                             const PatternView &rhs) const = 0;
  /// Fills the product's `lhs.rowCount + 1` offsets. Returns scratch data, to be passed to
  /// `findColumns` as its `draft` within the same op.
  virtual const void *findOffsets(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                                  int64_t *offsets) const = 0;
  /// The index type of `columns` is that of the factors, or wider.
  virtual void findColumns(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                           int64_t *offsets, const void *draft, Array columns) const = 0;
  /// The lower bound of each index among the sorted `keys`. Each array may have either index type.
  virtual void locate(Stream &stream, Array keys, int64_t keyCount, Array indices, int64_t count,
                      Array places) const = 0;
  /// Turns a batched product into a plain one. `pattern`, which has its `rows`, is a stack of
  /// matrices of `rowsPerMember` rows. They multiply the `members` matrices of a second stack in
  /// turn, and `stacked` gets the row of that stack to which each entry's column points.
  virtual void stackColumns(Stream &stream, const PatternView &pattern, int64_t rowsPerMember,
                            int64_t members, Array stacked) const = 0;
};

/// The numeric phase. `result` is the full pattern of `lhs` times `rhs`, and is not empty.
struct SpgemmKernels : KernelFamily {
  static constexpr const char *kName = "spgemm";

  /// Allocates this many bytes for as long as the plan lives, or returns null if that is too much.
  using NotesRoom = FunctionRef<void *(int64_t)>;

  /// Whether taking notes pays off in the first product. If not, they are taken before the second.
  virtual bool notesPayAtOnce() const = 0;
  /// Takes notes for these patterns and this element type, if any would help. May wait for the
  /// device.
  virtual ProductNotes takeNotes(Stream &stream, const ProductPatterns &patterns, DType dtype,
                                 NotesRoom room) const = 0;
  virtual void multiply(Stream &stream, const ProductPatterns &patterns, ProductNotes notes,
                        const ProductValues &values) const = 0;
};

/// A masked product: the values of `lhs` times the transpose of `rhs` at any pattern `result`,
/// which has rows in place of offsets. Each is a dot product of two rows, and costs about the
/// length of the shorter.
struct SparseDotKernels : KernelFamily {
  static constexpr const char *kName = "sparse dot";

  virtual void multiply(Stream &stream, const ProductPatterns &patterns,
                        const ProductValues &values) const = 0;
};

} // namespace sparse_mlir::kernels
