// For the calls of any op that gives a pattern.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {

void setPlanAndResult(const auto &call, const auto &results) {
  const auto &[plan, pattern] = results;
  call.setPlan(plan);
  call.setResult(pattern);
}

/// The operand `shape`, which must have a size for each dimension of the result.
Shape resultShapeOf(const auto &call) {
  Shape shape = call.shape();
  if (int rank = call.resultType().shape.rank(); shape.rank() != rank)
    fail("the result has ", rank, " sparse dimensions, but the shape has ", shape.rank());
  return shape;
}

} // namespace sparse_mlir::runtime
