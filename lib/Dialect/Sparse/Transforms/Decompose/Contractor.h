// Multiplies the terms of an `einsum`, by the kernel that fits their layouts.
#pragma once

#include "ContractionOrder.h"
#include "Terms.h"

namespace sparse_mlir::compiler::sparse {

class Contractor {
public:
  Contractor(TermBuilder &builder, const ContractionOrder &order, const Labels &output)
      : builder_(builder), order_(order), output_(output) {}

  /// The product, summed over the labels that both have and that are not `kept`. With a sparse
  /// factor it is sparse, so that what is absent stays 0 against a later NaN, unless it is the
  /// dense result itself.
  Term product(Term lhs, Term rhs, const Labels &kept, bool isDenseResult);
  /// The product of two tensors and a sparse term, computed at the entries of that.
  Term sampledProduct(Term lhs, Term rhs, const Term &mask, const Labels &kept, bool isDenseResult);
  /// The dense result in one pass over the entries, if the terms are as in an MTTKRP: a sparse one
  /// of three or more labels, and several tensors that each have a row for every entry.
  std::optional<Term> inOnePass(ArrayRef<Term> terms);

private:
  /// The labels of a product of matrices, by their part in it.
  struct Roles {
    Roles(const Labels &lhs, const Labels &rhs, const Labels &kept);

    Labels batch, rows, inner, columns;
  };

  Term elementwise(Term lhs, Term rhs, const Labels &kept, bool isDenseResult);
  Term denseTimesDense(const Term &lhs, const Term &rhs, const Labels &kept);
  Term sparseTimesSparse(Term lhs, Term rhs, const Labels &kept, bool isDenseResult);
  Term sparseTimesDense(const Term &lhs, const Term &rhs, const Labels &kept, bool isDenseResult);
  Term entryByEntry(const Term &lhs, const Term &rhs, const Labels &kept);
  Term byAllRows(const Term &lhs, const Term &rhs, const Roles &roles);
  Term byStoredRows(const Term &lhs, const Term &rhs, const Roles &roles);

  /// The tensor at the entries of `pattern`, whose labels are `sparse`; then these dimensions.
  Value readAt(Value pattern, const Labels &sparse, const Term &tensor, const Groups &dense);
  /// The labels that the output has, in its order, and then the others.
  Labels inOutputOrder(const Labels &labels) const {
    return merged(common(output_, labels), labels);
  }
  /// Whether the output has a label of `second` before any of `first`.
  bool comesLater(const Labels &first, const Labels &second) const {
    return output_.find_first_of(first) > output_.find_first_of(second) &&
           output_.find_first_of(first) != Labels::npos;
  }

  TermBuilder &builder_;
  const ContractionOrder &order_;
  const Labels &output_;
};

} // namespace sparse_mlir::compiler::sparse
