// The operands and intermediate results of an `einsum`, and what can be done to one alone.
#pragma once

#include "Composer.h"
#include "Dialect/Sparse/IR/Equation.h"

namespace sparse_mlir::compiler::sparse {

/// A value with a label for each dimension. A sparse one without sparse labels has one sparse
/// dimension of size 1, and so still knows whether any stored entry has reached it.
struct Term {
  Value value;
  Labels sparse, dense;

  bool isSparse() const { return compiler::isSparse(value.getType()); }
  Labels labels() const { return sparse + dense; }
};

/// The dimensions of a kernel's operand, each made of any number of labels.
using Groups = std::vector<Labels>;

/// A dimension for each label.
Groups separate(const Labels &labels);
/// One dimension for all labels, or none if there are none.
inline Groups optionalGroup(const Labels &labels) { return Groups(labels.empty() ? 0 : 1, labels); }
Groups chain(std::initializer_list<Groups> parts);

/// Builds ops on terms. Their types leave all sizes open, and layouts are COO.
class TermBuilder : public Composer {
public:
  using Composer::Composer;

  void setSize(Label label, Size size) { sizes_.insert_or_assign(label, size); }
  Size sizeOf(Label label) const { return sizes_.at(label); }
  SizeList sizesOfGroups(const Groups &groups);

  Type valueType(size_t sparseRank, size_t denseRank, Type element);
  Type valueType(size_t sparseRank, size_t denseRank, Value like) {
    return valueType(sparseRank, denseRank, elementOf(like.getType()));
  }
  Value patternOf(Value value);
  Value valuesOf(Value value);
  Value withValues(Value pattern, Value values);
  Value reshapePattern(Value pattern, ArrayRef<Size> sizes);
  /// Groups the entries of a sparse term by their positions along `kept`. In the pattern that lists
  /// the groups, the other dimensions have a size of 1.
  Planned groupEntries(const Term &term, const Labels &kept);
  /// The values of a sparse term, with a new label for its entries in front.
  Term entriesAsTensor(const Term &term);

  /// With the labels in this order; those that the term lacks are passed over.
  Term transposed(const Term &term, const Labels &sparse, const Labels &dense);
  /// With these dimensions. Labels that the term lacks count as 1.
  Value grouped(const Term &term, Groups sparse, Groups dense);
  /// The inverse of `grouped`.
  Term ungrouped(Value value, const Groups &sparse, const Groups &dense);
  /// With these dense labels, which include its own. It is repeated along the others.
  Term stretched(const Term &term, const Labels &dense);
  /// Summed, in the type that sums are made in, over the labels that are not `kept`.
  Term summed(const Term &term, const Labels &kept, bool givesTensor = false);
  /// The diagonals along labels that it has more than once.
  Term withoutRepeats(Term term);
  /// With these of its dense labels as sparse ones, along which it stores every position.
  Term sparsified(const Term &term, const Labels &labels);
  /// With these of its sparse labels, but not all, as dense ones.
  Term densified(const Term &term, const Labels &labels);

private:
  Value permuted(Value value, ArrayRef<int64_t> permutation);
  Value reshaped(Value value, const Groups &sparse, const Groups &dense);
  Term diagonalAlong(const Term &term, Label label);

  std::map<Label, Size> sizes_;
  Label nextLabel_ = kFirstFreeLabel;
};

} // namespace sparse_mlir::compiler::sparse
