// What the equation of an `einsum` means, for its inference and its decomposition alike.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

#include <map>

namespace sparse_mlir::compiler::sparse {

/// Names a dimension: a letter, or a further code for one that the user did not name.
using Label = char16_t;
using Labels = std::u16string;
/// No equation has a label from here on.
constexpr Label kFirstFreeLabel = 256;

/// The labels of `a` that `b` has too, and that it lacks. Both keep the order of `a`.
Labels common(const Labels &a, const Labels &b);
Labels without(const Labels &a, const Labels &b);
/// `a`, then the labels that only `b` has.
inline Labels merged(const Labels &a, const Labels &b) { return a + without(b, a); }
inline bool has(const Labels &labels, Label label) { return labels.find(label) != Labels::npos; }
inline bool hasAll(const Labels &labels, const Labels &part) {
  return without(part, labels).empty();
}

struct Equation {
  /// Fails unless the equation is well formed, and fits the ranks and static sizes of the operands.
  explicit Equation(EinsumOp op);

  /// A label for each dimension, also for those that `...` stands for.
  SmallVector<Labels> inputs;
  Labels output;
  /// What the types say of each label's size; may be `kAnySize`.
  std::map<Label, int64_t> sizes;
};

} // namespace sparse_mlir::compiler::sparse
