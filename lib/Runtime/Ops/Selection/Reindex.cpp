// The ops that slice and join patterns, or take and make diagonals, and move their values.
#include "Runtime/Plans/Reindex.h"

#include "Ranges.h"
#include "Runtime/Core/PatternResults.h"
#include "sparse-mlir/Runtime/Calls/Selection.h"
#include "sparse-mlir/Support/Diagonal.h"

namespace sparse_mlir::runtime {

void execute(const PickCall &call) {
  call.setResult(pick(call.context(), call.plan(), call.values()));
}

void execute(const UnpickCall &call) {
  call.setResult(unpick(call.context(), call.plan(), call.values()));
}

void execute(const PlanSliceCall &call) {
  auto axis = static_cast<int>(call.axis());
  Progression range = rangeOf(call, call.pattern().shape()[axis]);
  setPlanAndResult(call, slice(call.context(), call.pattern(), axis, range, &call.resultType()));
}

void execute(const PlanConcatCall &call) {
  std::vector<Pattern *> parts;
  for (Pattern &part : call.parts())
    parts.push_back(&part);
  setPlanAndResult(call, concatenate(call.context(), parts, call.axis()));
}

void execute(const PlanDiagonalCall &call) {
  setPlanAndResult(call, diagonal(call.context(), call.pattern(), call.offset()));
}

void execute(const PlanEmbedCall &call) {
  call.setResult(embed(call.context(), call.pattern(), resultShapeOf(call), call.offset()));
}

void execute(const DiagonalShapeCall &call) {
  Shape shape = call.shape();
  if (shape.rank() < (call.inverse() ? 1 : 2))
    fail("the shape ", shape, " has too few dimensions");
  call.setResult((call.inverse() ? squareShape : diagonalShape)(shape, call.offset()));
}

} // namespace sparse_mlir::runtime
