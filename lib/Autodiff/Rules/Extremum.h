#pragma once

#include "Term.h"

namespace sparse_mlir::compiler {

/// A type that counts exactly, and that `like` converts to without loss.
inline Type countingType(Term like) {
  return elementType(like.value.getContext(), accumulatorOf(describe(like).dtype));
}

/// Equal extremes share the gradient. `spread` reads a reduced tensor at the input's elements.
template <class Spread, class Sum>
Term extremumGradient(Term g, Term input, Term result, Spread spread, Sum sum) {
  Term isChosen = compare(input, "eq", spread(result));
  Term count = sum(isChosen.as(countingType(input)));
  // Where no element is chosen the count is 0, and must not reach a higher derivative.
  Term share = (count.constant(1) / apply<MaximumOp>(count, count.constant(1))).as(input);
  return where(isChosen, spread(g * share));
}

} // namespace sparse_mlir::compiler
