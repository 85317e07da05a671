// What the ops that make patterns share.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {

template <class PlanAndPattern>
void setResults(const Call &call, const PlanAndPattern &results) {
  const auto &[plan, pattern] = results;
  call.setResult(0, plan);
  call.setResult(1, pattern);
}

/// The sizes in `operand`, which must be as many as the dimensions of the op's last result.
inline Shape resultShape(const Call &call, int operand) {
  Shape shape = call.sizes(operand);
  if (int rank = call.site().results.back().shape.rank(); shape.rank() != rank)
    fail("the result has ", rank, " sparse dimensions, but the shape has ", shape.rank());
  return shape;
}

} // namespace sparse_mlir::runtime
