#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/APSInt.h"

namespace sparse_mlir::compiler::plan {

SizeList operator+(SizeList a, ArrayRef<Size> b) {
  llvm::append_range(a, b);
  return a;
}

Type eraseSizes(Type type) {
  auto open = [](size_t rank) { return SmallVector<int64_t>(rank, ShapedType::kDynamic); };
  if (auto pattern = dyn_cast<PatternType>(type))
    return PatternType::get(type.getContext(), Layout::Coo, open(pattern.getShape().size()));
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return type;
  Type element = tensor.getElementType();
  return RankedTensorType::get(open(tensor.getRank()), element.isIndex()
                                                           ? IntegerType::get(type.getContext(), 64)
                                                           : element);
}

void forEachOp(Operation *root, function_ref<void(Operation *)> body) {
  for (Region &region : root->getRegions())
    for (Operation &op : llvm::make_early_inc_range(region.getOps())) {
      bool hasBody = op.getNumRegions() > 0 && !op.hasTrait<Generated>();
      body(&op);
      if (hasBody)
        forEachOp(&op, body);
    }
}

SmallVector<Value> cloneBody(OpBuilder &builder, Block &block, ValueRange arguments) {
  IRMapping mapping;
  mapping.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(block.back().getOperands(),
                             [&](Value value) { return mapping.lookupOrDefault(value); });
}

bool isScalarDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp, arith::CeilDivSIOp,
             arith::CeilDivUIOp, arith::FloorDivSIOp>(op);
}

bool isIntegerDivision(Operation *op) {
  return op->hasTrait<Dividing>() && !isInexact(op->getResultTypes()[0]);
}

Location namedLocation(Operation *op) {
  if (isa<NameLoc>(op->getLoc()))
    return op->getLoc();
  return NameLoc::get(op->getName().getIdentifier(), op->getLoc());
}

LogicalResult reportAt(Location location, StringRef cause) {
  auto named = dyn_cast<NameLoc>(location);
  if (!named)
    return emitError(location, "this op ") << cause;
  return emitError(named.getChildLoc()) << "'" << named.getName().getValue() << "' op " << cause;
}

SmallVector<int64_t> inverseOf(ArrayRef<int64_t> permutation) {
  SmallVector<int64_t> inverse(permutation.size());
  for (auto [position, axis] : llvm::enumerate(permutation))
    inverse[axis] = static_cast<int64_t>(position);
  return inverse;
}

SmallVector<int64_t> swapping(int rank, int first, int second) {
  auto permutation = llvm::to_vector(llvm::seq<int64_t>(rank));
  std::swap(permutation[first], permutation[second]);
  return permutation;
}

SmallVector<int64_t> movingLast(int rank, int axis) {
  auto permutation = llvm::to_vector(llvm::seq<int64_t>(rank));
  std::rotate(permutation.begin() + axis, permutation.begin() + axis + 1, permutation.end());
  return permutation;
}

Operation *GraphBuilder::build(StringRef name, TypeRange types, ValueRange operands,
                               Attributes attributes) {
  OperationState state(location, name, operands, types);
  for (NamedAttribute attribute : attributes) {
    auto flag = attribute.getName().strref().contains('.')
                    ? nullptr
                    : dyn_cast<BoolAttr>(attribute.getValue());
    if (!flag || flag.getValue())
      state.addAttribute(attribute.getName(), flag ? getUnitAttr() : attribute.getValue());
  }
  return create(state);
}

Type GraphBuilder::tensorType(int rank, Type element) {
  return RankedTensorType::get(SmallVector<int64_t>(rank, ShapedType::kDynamic), element);
}

Type GraphBuilder::patternType(int rank) {
  return PatternType::get(context, Layout::Coo, SmallVector<int64_t>(rank, ShapedType::kDynamic));
}

Value GraphBuilder::constant(Attribute number, Type element) {
  auto whole = dyn_cast<IntegerAttr>(number);
  if (!whole || !element.isSignlessInteger(64))
    return constant(toDouble(number), element);
  auto type = RankedTensorType::get({}, element);
  return make<ConstantOp>(type, {}, {{"value", DenseElementsAttr::get(type, whole.getInt())}});
}

Value GraphBuilder::constant(std::complex<double> number, Type element) {
  auto type = RankedTensorType::get({}, element);
  auto rounded = [](double part, Type to) { return FloatAttr::get(to, part).getValue(); };
  DenseElementsAttr value;
  if (auto complex = dyn_cast<ComplexType>(element)) {
    value = DenseElementsAttr::get(
        type, std::complex<APFloat>(rounded(number.real(), complex.getElementType()),
                                    rounded(number.imag(), complex.getElementType())));
  } else if (isa<FloatType>(element)) {
    value = DenseElementsAttr::get(type, rounded(number.real(), element));
  } else if (element.isInteger(1)) {
    value = DenseElementsAttr::get(type, number != 0.0);
  } else {
    llvm::APSInt whole(element.getIntOrFloatBitWidth(), element.isUnsignedInteger());
    bool isExact = false;
    APFloat(number.real()).convertToInteger(whole, APFloat::rmTowardZero, &isExact);
    value = DenseElementsAttr::get(type, ArrayRef<APInt>(whole));
  }
  return make<ConstantOp>(type, {}, {{"value", value}});
}

Value GraphBuilder::box(Value scalar) {
  if (scalar.getType().isIndex())
    scalar = arith::IndexCastOp::create(*this, location, getI64Type(), scalar);
  return make<BoxOp>(tensorType(0, scalar), scalar, integers("shape", {}));
}

Value GraphBuilder::unbox(Value tensor, Type scalar, ValueRange position) {
  Value element = tensor::ExtractOp::create(*this, location, tensor, position);
  return scalar.isIndex() ? arith::IndexCastOp::create(*this, location, scalar, element) : element;
}

Value GraphBuilder::map(StringRef name, ValueRange operands, Type element, Attributes attributes) {
  int rank = 0;
  for (Value operand : operands)
    rank = std::max(rank, rankOf(operand));
  Type type = element ? tensorType(rank, element) : tensorType(rank, operands.back());
  return build(name, type, operands, attributes)->getResult(0);
}

Value GraphBuilder::convert(Value tensor, Type element) {
  return elementOf(tensor.getType()) == element ? tensor : map<CastOp>(tensor, element);
}

Value GraphBuilder::shapeOf(Value value) {
  InsertionGuard guard(*this);
  setInsertionPointAfterValue(value);
  return make<ShapeOp>(tensorType(1, getI64Type()), value);
}

SizeList GraphBuilder::elementsOf(Value shape, int rank) {
  SizeList sizes;
  for (int axis = 0; axis < rank; ++axis)
    sizes.emplace_back(shape, axis);
  return sizes;
}

Size GraphBuilder::entriesOf(Value pattern) {
  return {make<NnzOp>(tensorType(0, getI64Type()), pattern), 0};
}

SizeList GraphBuilder::join(ArrayRef<Size> a, ArrayRef<Size> b) {
  return elementsOf(makeShape({a, b}, 1), static_cast<int>(std::max(a.size(), b.size())));
}

Value GraphBuilder::makeShape(ArrayRef<ArrayRef<Size>> lists, int rank) {
  size_t length = 0;
  for (ArrayRef<Size> list : lists)
    length = std::max(length, list.size());
  SmallVector<int64_t> constants(length, 1);
  SmallVector<int64_t> picks;
  SetVector<Value> sources;
  for (ArrayRef<Size> list : lists)
    for (auto [offset, size] : llvm::enumerate(list)) {
      auto position = static_cast<int64_t>(length - list.size() + offset);
      if (!size.source) {
        constants[position] = constants[position] == 1 ? size.value : constants[position];
        continue;
      }
      sources.insert(size.source);
      picks.append({position, llvm::find(sources, size.source) - sources.begin(), size.value});
    }
  return make<MakeShapeOp>(tensorType(rank, getI64Type()), sources.getArrayRef(),
                           {integers("sizes", constants), integers("picks", picks)});
}

Value GraphBuilder::reshape(Value tensor, ArrayRef<Size> sizes) {
  return make<ReshapeOp>(tensorType(static_cast<int>(sizes.size()), tensor),
                         {tensor, shape(sizes)});
}

Value GraphBuilder::pad(Value tensor, int before, int after) {
  if (before + after == 0)
    return tensor;
  return reshape(tensor, ones(before) + sizesOf(tensor) + ones(after));
}

Value GraphBuilder::broadcast(Value tensor, ArrayRef<Size> sizes) {
  return make<BroadcastOp>(tensorType(static_cast<int>(sizes.size()), tensor),
                           {tensor, shape(sizes)});
}

Value GraphBuilder::reduceTo(Value tensor, ArrayRef<Size> sizes, StringRef reduce) {
  return make<ReduceToOp>(tensorType(static_cast<int>(sizes.size()), tensor),
                          {tensor, shape(sizes)}, text("reduce", reduce));
}

Value GraphBuilder::transpose(Value tensor, ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation))
    return tensor;
  return make<TransposeOp>(eraseSizes(tensor.getType()), tensor,
                           integers("permutation", permutation));
}

Value GraphBuilder::checkShape(Value value, ArrayRef<Size> sizes, StringRef what) {
  return make<CheckShapeOp>(value.getType(), {value, shape(sizes)}, text("what", what));
}

Value GraphBuilder::refine(Value value, Type type, const Shape &declared) {
  if (type == value.getType() && llvm::count(declared, kAnySize) == declared.rank())
    return value;
  return make<RefineOp>(type, value, integers("sizes", {declared.begin(), declared.end()}));
}

GraphBuilder::Planned GraphBuilder::transposePattern(Value pattern, ArrayRef<int64_t> permutation) {
  Operation *op = build<TransposePatternOp>({GroupingType::get(context), pattern.getType()},
                                            pattern, integers("permutation", permutation));
  return {op->getResult(0), op->getResult(1)};
}

Value GraphBuilder::align(Value from, Value to) {
  return make<AlignOp>(AlignmentType::get(context), {from, to});
}

Value GraphBuilder::readAt(Value pattern, Value dense) {
  return make<ReadAtOp>(tensorType(rankOf(dense) - rankOf(pattern) + 1, dense), {pattern, dense});
}

Value GraphBuilder::reduceAt(Value pattern, Value values, ArrayRef<Size> sizes, StringRef reduce) {
  return make<ReduceAtOp>(tensorType(rankOf(pattern) + rankOf(values) - 1, values),
                          {pattern, values, shape(sizes)}, text("reduce", reduce));
}

Value GraphBuilder::densify(Value pattern, Value values) {
  return make<DensifyOp>(tensorType(rankOf(pattern) + rankOf(values) - 1, values),
                         {pattern, values});
}

Value GraphBuilder::spmm(Value pattern, Value values, Value dense, StringRef reduce) {
  int rank = std::max(rankOf(pattern) + rankOf(values) - 1, rankOf(dense));
  return make<SpmmOp>(tensorType(rank, dense), {pattern, values, dense}, text("reduce", reduce));
}

Value GraphBuilder::spmmTransposed(Value pattern, Value values, Value dense) {
  Planned transposed = transposePattern(pattern, swappingLast(rankOf(pattern)));
  return spmm(transposed.pattern, groupSum(transposed.plan, values), dense);
}

Value GraphBuilder::sddmm(Value pattern, Value lhs, Value rhs, int heads) {
  return make<SddmmOp>(tensorType(1 + heads, lhs), {pattern, lhs, rhs});
}

Value GraphBuilder::gemm(Value lhs, Value rhs, bool transposeLhs, bool transposeRhs) {
  return make<GemmOp>(tensorType(std::max(rankOf(lhs), rankOf(rhs)), lhs), {lhs, rhs},
                      {flag("transpose_lhs", transposeLhs), flag("transpose_rhs", transposeRhs)});
}

} // namespace sparse_mlir::compiler::plan
