// Products of two sparse matrices. The patterns of one call have offsets and one index type, and a
// kernel may take memory for each of their rows and columns. Values are `[heads, nnz]`.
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

struct ProductNotes {
  /// Null if none were taken.
  void *data = nullptr;
  /// How many pieces of work they list, on a device that has to be told.
  int64_t jobs = 0;
  /// Whether a sum may have very many terms, on a device that has to be told.
  bool hasLongSums = false;
};

/// The pattern of a product.
struct ProductPatternKernels : KernelFamily {
  static constexpr const char *kName = "product pattern";

  /// The count of pairs of entries that the product multiplies. Waits for the device.
  virtual int64_t countTerms(Stream &stream, const PatternView &lhs,
                             const PatternView &rhs) const = 0;
  /// Fills the product's `lhs.rowCount + 1` offsets. Gives what `findColumns` takes as its
  /// `draft` within the same op.
  virtual const void *findOffsets(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                                  int64_t *offsets) const = 0;
  /// The index type of `columns` is that of the factors, or wider.
  virtual void findColumns(Stream &stream, const PatternView &lhs, const PatternView &rhs,
                           int64_t *offsets, const void *draft, Array columns) const = 0;
  /// The place of each index among the sorted `keys`: that of the first which is not below it. Each
  /// array may have either index type.
  virtual void locate(Stream &stream, Array keys, int64_t keyCount, Array indices, int64_t count,
                      Array places) const = 0;
  /// For a batch of matrices with `rowsPerMember` rows, the row that each entry's column means in a
  /// stack of `members` matrices, which repeats along the batch. `pattern` has rows.
  virtual void stackColumns(Stream &stream, const PatternView &pattern, int64_t rowsPerMember,
                            int64_t members, Array stacked) const = 0;
};

/// The values of a whole product: `result` is the pattern of `lhs` times `rhs`, and is not empty.
struct SpgemmKernels : KernelFamily {
  static constexpr const char *kName = "spgemm";

  /// Gives memory of so many bytes, which lives as long as the plan; or null if that is too much.
  using NotesRoom = FunctionRef<void *(int64_t)>;

  /// Whether notes cost no more than they save in one product. If not, they wait for the second.
  virtual bool notesPayAtOnce() const = 0;
  /// Notes down whatever speeds `multiply` up for these patterns and this element type, if
  /// anything. May wait for the device.
  virtual ProductNotes takeNotes(Stream &stream, const ProductPatterns &patterns, DType dtype,
                                 NotesRoom room) const = 0;
  virtual void multiply(Stream &stream, const ProductPatterns &patterns, ProductNotes notes,
                        const ProductValues &values) const = 0;
};

/// The values of `lhs` times the transpose of `rhs` at any pattern `result`, which has rows in
/// place of offsets. Each is a dot product of two rows, and costs about the length of the shorter.
struct SparseDotKernels : KernelFamily {
  static constexpr const char *kName = "sparse dot";

  virtual void multiply(Stream &stream, const ProductPatterns &patterns,
                        const ProductValues &values) const = 0;
};

} // namespace sparse_mlir::kernels
