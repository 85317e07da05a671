// The pattern of a Jacobian, from the graph of a `jvp`. Only linear ops work on its tangents, and
// any custom rule has been applied, so few ops need a rule here. `dialects/Plan/Jacobian.td` says
// what a dependence and its numbers are.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler {

/// Builds the dependence of `result` from those of its op's operands. `of` gives one, or null for
/// an operand that depends on no unknown. It reads no real or complex value, only their shapes. An
/// op without a rule makes each element of its result depend on all that its operands do.
Value buildDependence(GraphBuilder &builder, OpResult result, function_ref<Value(Value)> of);

/// `linear` is split, and its last result is linear in its last argument; both are vectors. Each of
/// these makes it give one value in place of its results: the pattern of that linear map, or a
/// digest that is far cheaper, and differs whenever the pattern may.
LogicalResult givePattern(func::FuncOp linear, SymbolTable &symbols);
LogicalResult giveDigestOfPattern(func::FuncOp linear, SymbolTable &symbols);

} // namespace sparse_mlir::compiler
