// The dialect that users write, its types, and questions that any pass asks of a type.
#pragma once

#include "sparse-mlir/Dialect/Utils/Traits.h"
#include "sparse-mlir/Support/ValueType.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Types.h.inc"

namespace sparse_mlir::compiler {

using sparse::CooType;
using sparse::CsrType;
using sparse::FactorsType;
using sparse::PatternType;
using sparse::SparseDialect;

bool isDense(Type type);
bool isSparse(Type type);
bool isPattern(Type type);
/// Whether it is dense, sparse or a pattern.
bool isShaped(Type type);
/// Whether the runtime counts references to it; all else is a scalar.
bool isObject(Type type);
bool isIndexTensor(Type type);
bool isCount(Type type);
bool isSizes(Type type);
/// Whether it holds real or complex numbers.
bool isInexact(Type type);

/// `index` counts as `i64`.
std::optional<DType> dtypeOf(Type element);
Type elementType(MLIRContext *context, DType dtype);
/// A scalar is its own element type.
Type elementOf(Type type);
/// Nothing for a plan, a tape, or a type that graphs cannot use.
std::optional<ValueType> tryDescribe(Type type);
/// Fails where `tryDescribe` gives nothing.
ValueType describe(Type type);
inline ValueType describe(Value value) { return describe(value.getType()); }
int rankOf(Value value);
/// The inverse of `describe`. A layout that the sparse rank rules out becomes the next simpler one.
Type typeOf(MLIRContext *context, const ValueType &type);
/// `type` with another shape.
Type reshapedType(Type type, const Shape &shape);

constexpr DType realPartOf(DType dtype) {
  if (isComplex(dtype))
    return dtype == DType::C32 ? DType::F32 : DType::F64;
  return dtype;
}

double toDouble(Attribute number);
SmallVector<int64_t> toIntegers(ArrayAttr array);

/// An op's operands as they are written: each a value or a number.
SmallVector<OpFoldResult> writtenOperands(Operation *op);

} // namespace sparse_mlir::compiler
