// Builds the ops of `sparse` that stand for an upstream op.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/IR/Builders.h"

namespace sparse_mlir::compiler::upstream {

/// The size of each dimension, as a `tensor<i64>`.
using Extents = SmallVector<Value, 4>;

/// No sparse value that it makes is a hybrid, and every `index` element becomes `i64`.
class Emitter : public OpBuilder {
public:
  using Attributes = ArrayRef<NamedAttribute>;

  explicit Emitter(Operation *op) : OpBuilder(op), location(op->getLoc()) {}

  /// The op `sparse.NAME`, in its inferred type.
  Value apply(StringRef name, ValueRange operands, Attributes attributes = {});
  Value make(StringRef name, Type type, ValueRange operands, Attributes attributes = {});
  NamedAttribute axis(int64_t which) { return {"axis", getI64IntegerAttr(which)}; }

  /// Constants of rank 0. An integer wraps to the width of `element`.
  Value constant(Attribute scalar, Type element);
  Value integer(int64_t value, Type element);
  Value real(double value, Type element);
  Value count(int64_t value) { return integer(value, getI64Type()); }
  /// A scalar or a number as a tensor of rank 0, and back.
  Value box(OpFoldResult scalar);
  Value unbox(Value tensor, Type scalar);
  Value convert(Value value, Type element);
  /// `type` may differ in its layout and in the sizes that it knows.
  Value castTo(Type type, Value value);

  /// Of counts. They fold constants, so that types keep the sizes that are known.
  Value sum(Value a, Value b);
  Value product(ArrayRef<Value> counts);
  Value quotient(Value a, int64_t b);
  Extents extentsOf(Value value);
  /// `dynamic` has a scalar for each `?` of `shape`.
  Extents extentsOf(ArrayRef<int64_t> shape, ValueRange dynamic);
  Type typeWith(ArrayRef<Value> extents, Type element, bool sparse);

  Value reshape(Value value, ArrayRef<Value> extents);
  Value broadcast(Value value, ArrayRef<Value> extents);
  Value transpose(Value value, ArrayRef<int64_t> permutation);
  Value slice(Value value, int64_t along, Value start, Value stop, int64_t step = 1);
  Value iota(Value size);
  Value dense(Value value);

  Value fromCoordinates(Value coordinates, Value values, ArrayRef<Value> extents);
  /// A tensor of zeros, or a sparse value without entries.
  Value zeros(ArrayRef<Value> extents, Type element, bool sparse);
  /// A 1 at each entry of `sparse`.
  Value onesAt(Value sparse, Type element);
  /// `value`, which may broadcast, at the entries of `sparse`.
  Value readAt(Value value, Value sparse);
  /// A sparse value that stores every element of `tensor`, zeros too.
  Value storeAll(Value tensor);
  /// One tensor that lists `counts`.
  Value join(ArrayRef<Value> counts);

  Location location;

private:
  Value sized(StringRef name, Type type, ValueRange operands, ArrayRef<Value> extents);
};

/// What stands for `value` in the imported graph.
Value imported(Value value);
/// The element type that `type` has in the imported graph.
Type importedElement(Type type);
/// The number that `value` is, or that fills it. A complex one is an array of its two parts.
Attribute constantOf(Value value);
bool isZero(Attribute number);
/// Whether `value` is known to hold only zeros, or no entries.
bool holdsZeros(Value value);
std::optional<int64_t> knownCount(Value count);

template <class Printable>
std::string spelled(const Printable &printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

} // namespace sparse_mlir::compiler::upstream
