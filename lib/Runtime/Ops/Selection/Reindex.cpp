// The ops that choose, join and renumber the entries of patterns, and move their values.
#include "Runtime/Plans/Reindex.h"

#include "Ranges.h"
#include "Runtime/Core/PatternResults.h"
#include "sparse-mlir/Support/Diagonal.h"

namespace sparse_mlir::runtime {

SPARSE_RUNTIME_OP(pick) {
  call.setResult(0, pick(call.context(), call.plan<Picks>(0), call.tensor(1)));
}

SPARSE_RUNTIME_OP(unpick) {
  call.setResult(0, unpick(call.context(), call.plan<Picks>(0), call.tensor(1)));
}

SPARSE_RUNTIME_OP(plan_slice) {
  Pattern &pattern = call.pattern(0);
  int axis = axisOf(call);
  setResults(call, slice(call.context(), pattern, axis, rangeOf(call, 1, pattern.shape()[axis])));
}

SPARSE_RUNTIME_OP(plan_gather) {
  setResults(call, gather(call.context(), call.pattern(0), axisOf(call), call.tensor(1)));
}

SPARSE_RUNTIME_OP(plan_scatter) {
  setResults(call, scatter(call.context(), call.pattern(0), axisOf(call), call.tensor(1),
                           call.sizes(2)[0]));
}

SPARSE_RUNTIME_OP(plan_concat) {
  std::vector<Pattern *> parts(call.operandCount());
  for (int part = 0; part < call.operandCount(); ++part)
    parts[part] = &call.pattern(part);
  setResults(call, concatenate(call.context(), parts, axisOf(call)));
}

SPARSE_RUNTIME_OP(plan_broadcast) {
  setResults(call, broadcast(call.context(), call.pattern(0), resultShape(call, 1)));
}

SPARSE_RUNTIME_OP(plan_reshape) {
  call.setResult(0, reshape(call.context(), call.pattern(0), resultShape(call, 1)));
}

SPARSE_RUNTIME_OP(plan_collapse) {
  setResults(call, collapse(call.context(), call.pattern(0), Shape(call.integers("axes"))));
}

SPARSE_RUNTIME_OP(plan_members) {
  call.setResult(0, members(call.context(), call.plan<Grouping>(0)));
}

SPARSE_RUNTIME_OP(plan_full) { call.setResult(0, full(call.context(), resultShape(call, 0))); }

SPARSE_RUNTIME_OP(plan_diagonal) {
  setResults(call, diagonal(call.context(), call.pattern(0), call.integer("offset")));
}

SPARSE_RUNTIME_OP(plan_embed) {
  call.setResult(
      0, embed(call.context(), call.pattern(0), resultShape(call, 1), call.integer("offset")));
}

SPARSE_RUNTIME_OP(diagonal_shape) {
  Shape shape = call.sizes(0);
  bool isInverse = call.flag("inverse");
  if (shape.rank() < (isInverse ? 1 : 2))
    fail("the shape ", shape, " has too few dimensions");
  auto other = isInverse ? squareShape : diagonalShape;
  call.setResult(0, Tensor::ofIntegers(other(shape, call.integer("offset")), 1));
}

} // namespace sparse_mlir::runtime
