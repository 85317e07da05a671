// The ops of `tensor`, and those of `bufferization` that make tensors.
#include "Body.h"
#include "Rules.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler::upstream {
namespace {

Extents boxed(Emitter &emit, ArrayRef<OpFoldResult> scalars) {
  return llvm::map_to_vector<4>(scalars, [&](OpFoldResult scalar) { return emit.box(scalar); });
}

/// Its contents are not defined, so zeros will do, and cost nothing to add to.
Value empty(Emitter &emit, Type type, ValueRange sizes) {
  return emit.zeros(emit.extentsOf(cast<ShapedType>(type).getShape(), sizes), elementOf(type),
                    isSparse(importedType(type)));
}

Value importOp(Emitter &emit, tensor::EmptyOp op) {
  return empty(emit, op.getType(), op.getDynamicSizes());
}

Value importOp(Emitter &emit, tensor::SplatOp op) {
  return emit.broadcast(emit.box(op.getInput()),
                        emit.extentsOf(op.getType().getShape(), op.getDynamicSizes()));
}

Value importOp(Emitter &emit, tensor::GenerateOp op) {
  LoopNest nest(emit, emit.extentsOf(op.getType().getShape(), op.getDynamicExtents()));
  Block &block = op.getBody().front();
  Body body(nest, block);
  for (BlockArgument index : block.getArguments())
    body.define(index, nest.indexOf(index.getArgNumber()));
  return nest.whole(body.fieldOf(block.getTerminator()->getOperand(0)), nest.allLoops(), false);
}

Value importOp(Emitter &emit, tensor::FromElementsOp op) {
  return tensor::FromElementsOp::create(emit, emit.location, op.getType().dropEncoding(),
                                        op.getElements());
}

Value importOp(Emitter &, tensor::CastOp op) { return imported(op.getSource()); }

Value importOp(Emitter &emit, tensor::RankOp op) {
  return emit.count(describe(imported(op.getTensor())).shape.rank());
}

Value importOp(Emitter &emit, tensor::DimOp op) {
  Value source = imported(op.getSource());
  if (std::optional<int64_t> axis = knownCount(op.getIndex()))
    return emit.apply("dim", source, emit.axis(*axis));
  return emit.apply("gather", {emit.apply("shape", source), emit.box(op.getIndex())});
}

Value importOp(Emitter &emit, tensor::ExtractOp op) {
  Value value = imported(op.getTensor());
  for (Value index : op.getIndices())
    value = emit.apply("gather", {value, emit.box(index)});
  return value;
}

Value importOp(Emitter &emit, tensor::CollapseShapeOp op) {
  Value source = imported(op.getSrc());
  Extents parts = emit.extentsOf(source);
  Extents extents;
  for (const ReassociationIndices &group : op.getReassociationIndices())
    extents.push_back(emit.product(ArrayRef(parts).slice(group.front(), group.size())));
  return emit.reshape(source, extents);
}

Value importOp(Emitter &emit, tensor::ExpandShapeOp op) {
  return emit.reshape(imported(op.getSrc()), boxed(emit, op.getMixedOutputShape()));
}

Value importOp(Emitter &emit, tensor::ReshapeOp op) {
  Value source = imported(op.getSource());
  ValueType type = describe(importedType(op.getType()));
  type.layout = describe(source).layout;
  return emit.make("reshape", typeOf(emit.getContext(), type),
                   {source, emit.convert(op.getShape(), emit.getI64Type())});
}

Value importOp(Emitter &emit, tensor::ConcatOp op) {
  return concatenate(emit, llvm::map_to_vector(op.getInputs(), imported),
                     static_cast<int64_t>(op.getDim()), isSparse(importedType(op.getType())));
}

Value importOp(Emitter &emit, tensor::PadOp op) {
  Value padding = op.getConstantPaddingValue();
  if (!padding)
    fail("cannot be imported with padding that depends on the position");
  Value value = imported(op.getSource());
  bool sparse = isSparse(value.getType()) && isZero(constantOf(padding));
  Extents low = boxed(emit, op.getMixedLowPad());
  Extents high = boxed(emit, op.getMixedHighPad());
  for (int64_t axis = 0; axis < std::ssize(low); ++axis) {
    if (knownCount(low[axis]) == 0 && knownCount(high[axis]) == 0)
      continue;
    auto border = [&](Value width) {
      Extents extents = emit.extentsOf(value);
      extents[axis] = width;
      return sparse ? emit.zeros(extents, padding.getType(), true)
                    : emit.broadcast(emit.box(padding), extents);
    };
    value = concatenate(emit, {border(low[axis]), value, border(high[axis])}, axis, sparse);
  }
  return value;
}

/// The part of a tensor that an op on slices names.
struct Slice {
  Slice(Emitter &emit, OffsetSizeAndStrideOpInterface op)
      : offsets(boxed(emit, op.getMixedOffsets())), sizes(boxed(emit, op.getMixedSizes())),
        strides(boxed(emit, op.getMixedStrides())) {}
  Slice(Emitter &emit, ValueRange position)
      : offsets(boxed(emit, SmallVector<OpFoldResult>(position.begin(), position.end()))),
        sizes(position.size(), emit.count(1)), strides(sizes) {}

  bool covers(int64_t axis, Value extent) const {
    return knownCount(offsets[axis]) == 0 && knownCount(strides[axis]) == 1 && knownCount(extent) &&
           knownCount(extent) == knownCount(sizes[axis]);
  }
  Value indices(Emitter &emit, int64_t axis) const {
    Value steps = emit.apply("multiply", {emit.iota(sizes[axis]), strides[axis]});
    return emit.apply("add", {offsets[axis], steps});
  }

  Extents offsets, sizes, strides;
};

Value importOp(Emitter &emit, tensor::ExtractSliceOp op) {
  Value value = imported(op.getSource());
  Slice slice(emit, cast<OffsetSizeAndStrideOpInterface>(op.getOperation()));
  Extents extents = emit.extentsOf(value);
  Extents kept;
  llvm::SmallBitVector dropped = op.getDroppedDims();
  for (int64_t axis = 0; axis < std::ssize(extents); ++axis) {
    if (!dropped[axis])
      kept.push_back(slice.sizes[axis]);
    if (slice.covers(axis, extents[axis]))
      continue;
    Value start = slice.offsets[axis];
    if (int64_t step = knownCount(slice.strides[axis]).value_or(0); step > 0)
      value =
          emit.slice(value, axis, start,
                     emit.sum(start, emit.product({slice.sizes[axis], slice.strides[axis]})), step);
    else
      value = emit.apply("gather", {value, slice.indices(emit, axis)}, emit.axis(axis));
  }
  // `slice` stops at the end. This fails if it did.
  return emit.reshape(value, kept);
}

Value insertDense(Emitter &emit, Value part, Value whole, const Slice &slice) {
  Extents extents = emit.extentsOf(whole);
  part = emit.reshape(emit.dense(part), slice.sizes);
  Extents grown = slice.sizes;
  Value inside = emit.integer(1, emit.getI1Type());
  for (int64_t axis = 0; axis < std::ssize(extents); ++axis) {
    if (slice.covers(axis, extents[axis]))
      continue;
    Value indices = slice.indices(emit, axis);
    grown[axis] = extents[axis];
    Value zeros = emit.zeros(grown, elementOf(whole.getType()), false);
    part = emit.apply("scatter_add", {zeros, indices, part}, emit.axis(axis));
    Value hits = emit.apply("scatter_add", {emit.zeros(extents[axis], emit.getI64Type(), false),
                                            indices, emit.count(1)});
    Extents line(extents.size() - axis, emit.count(1));
    line[0] = extents[axis];
    inside =
        emit.apply("multiply", {inside, emit.reshape(emit.convert(hits, emit.getI1Type()), line)});
  }
  return emit.apply("select", {inside, part, whole});
}

/// Moves the entries of `part` to their places, and clears what `whole` has there.
Value insertSparse(Emitter &emit, Value part, Value whole, const Slice &slice) {
  auto column = [&](ArrayRef<Value> counts) {
    return emit.reshape(emit.join(counts), {emit.count(std::ssize(counts)), emit.count(1)});
  };
  auto compare = [&](StringRef predicate, Value a, Value b) {
    return emit.apply("compare", {a, b}, {{"predicate", emit.getStringAttr(predicate)}});
  };
  Value offsets = column(slice.offsets);
  Value strides = column(slice.strides);
  Value distance = emit.apply("subtract", {emit.apply("indices", whole), offsets});
  Value steps = emit.apply("divide", {distance, strides});
  Value inside = compare("eq", emit.apply("multiply", {steps, strides}), distance);
  inside = emit.apply("multiply", {inside, compare("ge", steps, emit.count(0))});
  inside = emit.apply("multiply", {inside, compare("lt", steps, column(slice.sizes))});
  inside = emit.apply("min", inside, {{"axes", emit.getI64ArrayAttr({0})}});
  Value outside = emit.apply(
      "select", {inside, emit.real(0, emit.getF32Type()), emit.real(1, emit.getF32Type())});
  Value kept = emit.readAt(whole, emit.apply("prune", emit.apply("with_values", {whole, outside})));

  part = emit.reshape(part, slice.sizes);
  part = isSparse(part.getType()) ? part : emit.storeAll(part);
  Value moved =
      emit.apply("add", {emit.apply("multiply", {emit.apply("indices", part), strides}), offsets});
  return emit.apply("add", {kept, emit.fromCoordinates(moved, emit.apply("values", part),
                                                       emit.extentsOf(whole))});
}

Value insert(Emitter &emit, Value part, Value whole, const Slice &slice) {
  return (isSparse(whole.getType()) ? insertSparse : insertDense)(emit, part, whole, slice);
}

Value importOp(Emitter &emit, tensor::InsertOp op) {
  return insert(emit, emit.box(op.getScalar()), imported(op.getDest()),
                Slice(emit, op.getIndices()));
}

Value importOp(Emitter &emit, tensor::InsertSliceOp op) {
  return insert(emit, imported(op.getSource()), imported(op.getDest()),
                Slice(emit, cast<OffsetSizeAndStrideOpInterface>(op.getOperation())));
}

} // namespace

Value concatenate(Emitter &emit, ArrayRef<Value> parts, int64_t axis, bool sparse) {
  auto operands = llvm::map_to_vector(parts, [&](Value part) {
    return sparse && !isSparse(part.getType()) ? emit.apply("from_dense", part) : part;
  });
  return emit.apply("concat", operands, emit.axis(axis));
}

Results importTensor(Emitter &emit, Operation *op) {
  if (isNamed(op, "bufferization.dealloc_tensor"))
    return {};
  if (isNamed(op, "bufferization.materialize_in_destination") && op->getNumResults() == 1)
    return {imported(op->getOperand(0))};
  if (isNamed(op, "bufferization.to_tensor") && isDense(imported(op->getOperand(0)).getType()))
    return {imported(op->getOperand(0))};
  if (isNamed(op, "bufferization.alloc_tensor")) {
    for (Value copied : op->getOperands())
      if (isa<TensorType>(copied.getType()))
        return {imported(copied)};
    return {empty(emit, op->getResultTypes()[0], op->getOperands())};
  }
  Value result =
      TypeSwitch<Operation *, Value>(op)
          .Case<tensor::EmptyOp, tensor::SplatOp, tensor::GenerateOp, tensor::FromElementsOp,
                tensor::CastOp, tensor::RankOp, tensor::DimOp, tensor::ExtractOp,
                tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::ReshapeOp, tensor::ConcatOp,
                tensor::PadOp, tensor::ExtractSliceOp, tensor::InsertOp, tensor::InsertSliceOp>(
              [&](auto typed) { return importOp(emit, typed); })
          .Default(Value());
  if (!result)
    fail("cannot be imported: no op of sparse has its meaning");
  return {result};
}

} // namespace sparse_mlir::compiler::upstream
