// The verifier of the ops of `plan`, and the parts that their records' conditions are made of.
#pragma once

#include "Dialect/Utils/Definitions.h"
#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

namespace sparse_mlir::compiler::plan {

/// Questions about the ranks and element types of an op's operands and results.
struct Form {
  Operation *op;

  int in(unsigned operand) const { return rankOf(op->getOperand(operand)); }
  int out(unsigned result = 0) const { return rankOf(op->getResult(result)); }
  static bool has(Value value, DType dtype) { return describe(value).dtype == dtype; }
  /// Whether those of `operands` that are there have the element type of `reference`, by default
  /// the first result.
  bool share(std::initializer_list<unsigned> operands, Value reference = {}) const;
  /// Whether these operands and all results have one rank, at least 1, and one element type.
  bool alike(std::initializer_list<unsigned> operands) const;
  /// Whether the result is the first operand, but for what its type knows of the sizes.
  bool passesOn() const;
  bool hasAxisBelow(int bound) const { return axisOf(op, 0) >= 0 && axisOf(op, 0) < bound; }
  /// Whether it names each dimension of the first operand once.
  bool permutes(ArrayAttr permutation) const;
};

/// Checks the op's form, and then its results against the sizes that it infers.
LogicalResult verifyPlanOp(SizedOp op, function_ref<bool(Form)> isWellFormed);

inline bool isReal(Value value) { return isFloat(describe(value).dtype); }
/// Whether there are values, and all have the rank and the element type of `like`.
bool areAlike(ValueRange values, Value like);
/// Whether a solver takes them as a matrix.
bool isSolvable(Value pattern, Value values);

} // namespace sparse_mlir::compiler::plan
