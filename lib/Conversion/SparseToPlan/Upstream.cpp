// The ops of `arith` and `tensor` that touch tensors.
#include "Splitter.h"

#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler {
namespace {

Parts split(Splitter &splitter, arith::ConstantOp op) {
  if (!isDense(op.getType()))
    return splitter.clone(*op)->getResult(0);
  auto value = dyn_cast<DenseIntOrFPElementsAttr>(op.getValue());
  if (!value)
    fail("must list its elements as dense<...>");
  DenseElementsAttr elements = value;
  if (value.getElementType().isIndex())
    elements = elements.mapValues(splitter.getI64Type(), [](const APInt &index) { return index; });
  auto constant = [&](DenseElementsAttr held) {
    return splitter.make<ConstantOp>(eraseSizes(held.getType()), {}, {{"value", held}});
  };
  ShapedType type = elements.getType();
  if (!elements.isSplat() || type.getRank() == 0 ||
      (isSizes(type) && type.getDimSize(0) <= kMaxRank))
    return constant(elements);
  Value one = constant(elements.resizeSplat(type.clone(ArrayRef<int64_t>())));
  return splitter.broadcast(one, SizeList(type.getShape().begin(), type.getShape().end()));
}

/// A choice between values with references is a branch.
Parts split(Splitter &splitter, arith::SelectOp op) {
  if (isObject(op.getCondition().getType()))
    fail("takes only a scalar condition here; use sparse.select on tensors");
  Value condition = splitter.dense(op.getCondition());
  auto choose = [&](Value a, Value b) -> Value {
    if (!a || !isObject(a.getType()))
      return a ? arith::SelectOp::create(splitter, splitter.location, condition, a, b) : Value();
    auto yielding = [](Value value) {
      return [value](OpBuilder &builder, Location at) { scf::YieldOp::create(builder, at, value); };
    };
    return scf::IfOp::create(splitter, splitter.location, condition, yielding(a), yielding(b))
        .getResult(0);
  };
  Parts a = splitter.parts(op.getTrueValue());
  Parts b = splitter.parts(op.getFalseValue());
  return {choose(a.pattern, b.pattern), choose(a.values, b.values)};
}

Parts split(Splitter &splitter, tensor::FromElementsOp op) {
  auto elements = llvm::map_to_vector(op.getElements(), [&](Value element) -> Value {
    if (!element.getType().isIndex())
      return splitter.dense(element);
    return arith::IndexCastOp::create(splitter, splitter.location, splitter.getI64Type(),
                                      splitter.dense(element));
  });
  return splitter.make<BoxOp>(eraseSizes(op.getType()), elements,
                              splitter.integers("shape", op.getType().getShape()));
}

Parts split(Splitter &splitter, tensor::ExtractOp op) {
  auto position = llvm::map_to_vector(op.getIndices(), [&](Value x) { return splitter.dense(x); });
  return splitter.unbox(splitter.dense(op.getTensor()), op.getType(), position);
}

Parts split(Splitter &splitter, tensor::DimOp op) {
  return splitter.unbox(splitter.shapeOf(splitter.dense(op.getSource())), op.getType(),
                        splitter.dense(op.getIndex()));
}

Parts split(Splitter &splitter, tensor::CastOp op) { return splitter.parts(op.getSource()); }

} // namespace

SPARSE_SPLIT_RULES(UpstreamOps, arith::ConstantOp, arith::SelectOp, tensor::FromElementsOp,
                   tensor::ExtractOp, tensor::DimOp, tensor::CastOp)

} // namespace sparse_mlir::compiler
