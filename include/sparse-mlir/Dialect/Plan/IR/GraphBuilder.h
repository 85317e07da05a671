// Builds ops of `plan`. Every size in their types is `?`; see `StaticSizes.h` for why.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

#include "mlir/IR/Builders.h"

#include <complex>

namespace sparse_mlir::compiler::plan {

/// A constant, or element `value` of the sizes `source`.
struct Size {
  Size(int64_t constant) : value(constant) {}
  Size(Value source, int64_t index) : source(source), value(index) {}

  Value source;
  int64_t value;
};
using SizeList = SmallVector<Size, 4>;

SizeList operator+(SizeList a, ArrayRef<Size> b);
inline SizeList ones(int count) { return SizeList(count, Size(1)); }

/// `type` with `?` for each size, and a pattern as COO. A sparse type, a plan or a scalar stays as
/// it is.
Type eraseSizes(Type type);

/// Calls `body` on each op in `root`, outer ops first, but for those of generated kernels.
void forEachOp(Operation *root, function_ref<void(Operation *)> body);

/// Copies the ops of `block` with `arguments` for its own, and gives what its terminator has.
SmallVector<Value> cloneBody(OpBuilder &builder, Block &block, ValueRange arguments);

/// The ops of `arith` that fail on a divisor of 0. MLIR takes some of them for pure.
bool isScalarDivision(Operation *op);
/// Whether `op` divides tensors of integers, and so can fail on its data.
bool isIntegerDivision(Operation *op);

/// The location of `op`, with its name. Errors at run time name the op that the user wrote.
Location namedLocation(Operation *op);
/// Reports `cause` as an error of the op that the user wrote at `location`.
LogicalResult reportAt(Location location, StringRef cause);

class GraphBuilder : public OpBuilder {
public:
  using Attributes = ArrayRef<NamedAttribute>;

  /// Builds in front of `op`, with its location.
  explicit GraphBuilder(Operation *op) : OpBuilder(op), location(op->getLoc()) {}

  Operation *build(StringRef name, TypeRange types, ValueRange operands,
                   Attributes attributes = {});
  template <class Op>
  Operation *build(TypeRange types, ValueRange operands, Attributes attributes = {}) {
    return build(Op::getOperationName(), types, operands, attributes);
  }
  template <class Op>
  Value make(Type type, ValueRange operands, Attributes attributes = {}) {
    return build<Op>(type, operands, attributes)->getResult(0);
  }

  NamedAttribute integer(StringRef name, int64_t value) { return {name, getI64IntegerAttr(value)}; }
  NamedAttribute integers(StringRef name, ArrayRef<int64_t> values) {
    return {name, getI64ArrayAttr(values)};
  }
  NamedAttribute text(StringRef name, StringRef value) { return {name, getStringAttr(value)}; }
  /// Builds to nothing unless `isSet`.
  NamedAttribute flag(StringRef name, bool isSet = true) { return {name, getBoolAttr(isSet)}; }

  Type tensorType(int rank, Type element);
  /// With the elements of `like`.
  Type tensorType(int rank, Value like) { return tensorType(rank, elementOf(like.getType())); }
  Type patternType(int rank);

  /// Of rank 0. To an integer type it converts as `cast` does.
  Value constant(Attribute number, Type element);
  Value constant(std::complex<double> number, Type element);
  /// A rank-0 tensor from a scalar; `index` becomes `i64`.
  Value box(Value scalar);
  Value unbox(Value tensor, Type scalar, ValueRange position = {});

  /// An elementwise op on tensors. By default its elements are those of its last operand.
  Value map(StringRef name, ValueRange operands, Type element = {}, Attributes attributes = {});
  template <class Op>
  Value map(ValueRange operands, Type element = {}, Attributes attributes = {}) {
    return map(Op::getOperationName(), operands, element, attributes);
  }
  Value convert(Value tensor, Type element);

  /// Of a tensor or a pattern. It is read where `value` is defined, so that it keeps nothing alive.
  Value shapeOf(Value value);
  SizeList sizesOf(Value value) { return elementsOf(shapeOf(value), rankOf(value)); }
  static SizeList elementsOf(Value shape, int rank);
  Size entriesOf(Value pattern);
  /// Broadcasts two lists of sizes, without checking that they fit.
  SizeList join(ArrayRef<Size> a, ArrayRef<Size> b);
  Value shape(ArrayRef<Size> sizes) { return makeShape({sizes}, 1); }
  Value count(Size size) { return makeShape({size}, 0); }
  /// A `make_shape` of `rank` that broadcasts lists of sizes.
  Value makeShape(ArrayRef<ArrayRef<Size>> lists, int rank);

  Value reshape(Value tensor, ArrayRef<Size> sizes);
  /// With dimensions of size 1 put in front and behind.
  Value pad(Value tensor, int before, int after);
  Value broadcast(Value tensor, ArrayRef<Size> sizes);
  Value reduceTo(Value tensor, ArrayRef<Size> sizes, StringRef reduce = "sum");
  Value transpose(Value tensor, ArrayRef<int64_t> permutation);
  Value checkShape(Value value, ArrayRef<Size> sizes, StringRef what);
  /// `value` as `type`, if it has the sizes that `declared` gives.
  Value refine(Value value, Type type, const Shape &declared);

  /// A pattern, and the plan that brings values to it.
  struct Planned {
    Value plan, pattern;
  };
  Planned transposePattern(Value pattern, ArrayRef<int64_t> permutation);
  /// For a plan whose items are one dimension.
  Value groupSum(Value plan, Value values) {
    return make<GroupSumOp>(values.getType(), {plan, values});
  }
  Value groupSpread(Value plan, Value values) {
    return make<GroupSpreadOp>(values.getType(), {plan, values});
  }
  Value align(Value from, Value to);
  Value readAt(Value pattern, Value dense);
  Value reduceAt(Value pattern, Value values, ArrayRef<Size> sizes, StringRef reduce = "sum");
  Value densify(Value pattern, Value values);
  Value spmm(Value pattern, Value values, Value dense, StringRef reduce = "sum");
  /// With the last two dimensions of the pattern swapped.
  Value spmmTransposed(Value pattern, Value values, Value dense);
  Value sddmm(Value pattern, Value lhs, Value rhs, int heads);
  Value gemm(Value lhs, Value rhs, bool transposeLhs = false, bool transposeRhs = false);

  Location location;
};

/// 0, 1, ... with the axes `first` and `second` swapped.
SmallVector<int64_t> swapping(int rank, int first, int second);
SmallVector<int64_t> inverseOf(ArrayRef<int64_t> permutation);
/// The axes in order, but for `axis`, which comes last.
SmallVector<int64_t> movingLast(int rank, int axis);
inline SmallVector<int64_t> swappingLast(int rank) { return swapping(rank, rank - 2, rank - 1); }

} // namespace sparse_mlir::compiler::plan
