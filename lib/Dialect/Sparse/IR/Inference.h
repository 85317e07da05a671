// The parts that verifiers are made of. Each `fail`s with words that follow "'sparse.NAME' op ".
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

enum class Domain : uint8_t { All, Numbers, Ordered, Inexact, Floats };
/// The result's element type: the operands', their real part's, or `i1`.
enum class Yields : uint8_t { Same, Real, Flag };

LogicalResult runCheck(Operation *op, function_ref<void()> check);

void requireDomain(DType dtype, Domain domain);
void requireSameElements(ValueRange values);
void requireRank(Value value, int rank, const char *what);
/// Whether the shapes are equal for some choice of their `?`s.
bool mayEqual(const Shape &a, const Shape &b);
/// `what` must be able to have the shape `expected`.
void requireShape(const Shape &found, const Shape &expected, const char *what = "its result");
void requireResult(Operation *op, DType dtype, const Shape &shape);
/// `a` and `b` must have the same dense dimensions if both are sparse.
void requireSameDenseDims(const ValueType &a, const ValueType &b);
/// NumPy's rule, where a `?` may turn out to be anything.
Shape broadcastStatic(const Shape &a, const Shape &b);
/// The shape of an elementwise result, by the `axis` of `op`; no sparse dimension may stretch.
ValueType broadcastOperands(Operation *op, ValueRange operands);
/// One count for each `?` of the result, or one shape.
void requireSizes(Operation *op, ValueRange sizes);

/// The ranks and element types of an op that passes write.
struct Form {
  Operation *op;

  int in(unsigned operand) const { return rankOf(op->getOperand(operand)); }
  int out(unsigned result = 0) const { return rankOf(op->getResult(result)); }
  /// Whether those of `operands` that are there have the element type of `reference`, by default
  /// the first result.
  bool share(std::initializer_list<unsigned> operands, Value reference = {}) const;
  /// Whether these operands and all results have one rank, at least 1, and one element type.
  bool alike(std::initializer_list<unsigned> operands) const;
  bool hasAxisBelow(int bound) const { return axisOf(op, 0) >= 0 && axisOf(op, 0) < bound; }
};

void requireForm(bool holds);

/// The result is the operand, perhaps in another layout.
void checkSameValue(Operation *op);

} // namespace sparse_mlir::compiler
