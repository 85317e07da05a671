// The parts that verifiers are made of. Each `fail`s with words that follow "'sparse.NAME' op ".
#pragma once

#include "sparse-mlir/Dialect/Axes.h"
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

/// The result is the operand, perhaps in another layout.
void checkSameValue(Operation *op);

} // namespace sparse_mlir::compiler
