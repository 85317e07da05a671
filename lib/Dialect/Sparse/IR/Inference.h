// Each op has one function, `infer`, that checks its operands and gives the types of its results.
// The verifier compares those with the declared ones, and `InferTypeOpInterface` hands them out.
//
// An inferred type is the most that is known. A declared one may know fewer sizes or more, may have
// the other sparse layout, and may be dense where the inferred one is sparse. Where the declared
// type chooses what the op does, `infer` reads it, by `chosenResult` or `neededResult` alone: it
// also runs on ops that have no results yet.
#pragma once

#include "Dialect/Utils/Definitions.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

namespace sparse_mlir::compiler::sparse {

using ResultTypes = SmallVector<ValueType, 1>;

/// Fails unless the results of `op` may be declared as they are.
void requireDeclared(Operation *op, ArrayRef<ValueType> inferred);
/// `InferTypeOpInterface::refineReturnTypes` for any op. `types` are the declared ones, or none.
LogicalResult refineTypes(OperationName name, std::optional<Location> location, ValueRange operands,
                          DictionaryAttr attributes, OpaqueProperties properties,
                          SmallVectorImpl<Type> &types, ResultTypes (*infer)(Operation *));

/// The declared type of the first result, if there is one.
std::optional<ValueType> chosenResult(Operation *op);
/// The same for an op that means nothing without it.
ValueType neededResult(Operation *op);

inline ValueType tensorOf(DType dtype, const Shape &shape) { return {Layout::Dense, dtype, shape}; }
/// A sparse `type` as it is. A dense one takes the declared layout and dense dimensions, if those
/// are sparse, or else becomes COO.
ValueType storedAsChosen(Operation *op, ValueType type);

void requireRank(Value value, int rank, const char *what);
/// Whether the shapes are equal for some choice of their `?`s.
bool mayEqual(const Shape &a, const Shape &b);
/// `what` must be able to have the shape `expected`.
void requireShape(const Shape &found, const Shape &expected, const char *what = "its result");
/// If `found`, which is `what`, is sparse, it must have this many sparse dimensions.
void requireSparseRank(const ValueType &found, int rank, const char *what);
/// `a` and `b` must have the same dense dimensions if both are sparse.
void requireSameDenseDims(const ValueType &a, const ValueType &b);
/// NumPy's rule, where a `?` may turn out to be anything.
Shape broadcastStatic(const Shape &a, const Shape &b);
/// One count for each `?` of the result, or one shape.
void requireSizes(Operation *op, ValueRange sizes);

inline Shape sparseShape(const ValueType &type) { return type.shape.slice(0, type.sparseRank()); }
inline Shape denseShape(const ValueType &type) { return type.shape.from(type.sparseRank()); }

} // namespace sparse_mlir::compiler::sparse
