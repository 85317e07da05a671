#include "Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace sparse_mlir::compiler::upstream {

Value imported(Value value) {
  auto bridge = value.getDefiningOp<UnrealizedConversionCastOp>();
  return bridge && bridge->getNumOperands() == 1 ? bridge->getOperand(0) : value;
}

Type importedElement(Type type) {
  return elementType(type.getContext(), describe(elementOf(type)).dtype);
}

Attribute constantOf(Value value) {
  if (auto extract = value.getDefiningOp<tensor::ExtractOp>())
    value = extract.getTensor();
  Attribute constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return {};
  if (auto splat = dyn_cast<SplatElementsAttr>(constant))
    return splat.getSplatValue<Attribute>();
  return isa<IntegerAttr, FloatAttr, ArrayAttr>(constant) ? constant : Attribute();
}

bool isZero(Attribute number) {
  if (auto parts = dyn_cast_or_null<ArrayAttr>(number))
    return llvm::all_of(parts, isZero);
  return number && (matchPattern(number, m_Zero()) || matchPattern(number, m_AnyZeroFloat()));
}

bool holdsZeros(Value value) {
  while (isa_and_nonnull<sparse::BroadcastOp, sparse::CastOp, sparse::ReshapeOp, sparse::MaskAsOp>(
      value.getDefiningOp())) {
    // Zeros that are stored still give a pattern.
    if (auto mask = value.getDefiningOp<sparse::MaskAsOp>(); mask && !holdsZeros(mask.getLike()))
      return false;
    value = value.getDefiningOp()->getOperand(0);
  }
  if (auto listed = value.getDefiningOp<sparse::FromCooOp>())
    return describe(listed.getValues()).shape[0] == 0;
  return isZero(constantOf(value));
}

std::optional<int64_t> knownCount(Value count) {
  auto number = dyn_cast_or_null<IntegerAttr>(constantOf(count));
  return number ? std::optional(number.getValue().getSExtValue()) : std::nullopt;
}

Value Emitter::apply(StringRef name, ValueRange operands, Attributes attributes) {
  OperationName op(("sparse." + name).str(), context);
  SmallVector<Type> types;
  if (failed(op.getInterface<InferTypeOpInterface>()->inferReturnTypes(
          context, location, operands, getDictionaryAttr(attributes), nullptr, {}, types)))
    fail("cannot be imported for these types");
  return make(name, types[0], operands, attributes);
}

Value Emitter::make(StringRef name, Type type, ValueRange operands, Attributes attributes) {
  return create(OperationState(location, ("sparse." + name).str(), operands, type, attributes))
      ->getResult(0);
}

Value Emitter::constant(Attribute scalar, Type element) {
  auto type = RankedTensorType::get({}, importedElement(element));
  if (auto number = dyn_cast<IntegerAttr>(scalar))
    scalar = getIntegerAttr(type.getElementType(), number.getValue());
  auto parts = dyn_cast<ArrayAttr>(scalar);
  if (!parts)
    return arith::ConstantOp::create(*this, location, DenseElementsAttr::get(type, scalar));
  std::complex<APFloat> number(cast<FloatAttr>(parts[0]).getValue(),
                               cast<FloatAttr>(parts[1]).getValue());
  return arith::ConstantOp::create(*this, location, DenseElementsAttr::get(type, ArrayRef(number)));
}

Value Emitter::integer(int64_t value, Type element) {
  element = importedElement(element);
  if (!element.isInteger())
    return real(static_cast<double>(value), element);
  APInt bits = APInt(64, value).trunc(element.getIntOrFloatBitWidth());
  return constant(getIntegerAttr(element, bits), element);
}

Value Emitter::real(double value, Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  if (!complex)
    return constant(getFloatAttr(element, value), element);
  Type part = complex.getElementType();
  return constant(getArrayAttr({getFloatAttr(part, value), getFloatAttr(part, 0.0)}), element);
}

Value Emitter::box(OpFoldResult scalar) {
  auto value = dyn_cast<Value>(scalar);
  if (!value)
    return count(cast<IntegerAttr>(cast<Attribute>(scalar)).getInt());
  if (Attribute number = constantOf(value))
    return constant(number, value.getType());
  auto extract = value.getDefiningOp<tensor::ExtractOp>();
  if (extract && extract.getIndices().empty())
    return extract.getTensor();
  // Through `sparse.dim` the compiler sees which sizes are equal.
  if (auto dim = value.getDefiningOp<tensor::DimOp>(); dim && isDense(dim.getSource().getType()))
    if (auto along = knownCount(dim.getIndex()); along && *along >= 0)
      return apply("dim", dim.getSource(), axis(*along));
  if (auto index = value.getDefiningOp<arith::IndexCastOp>())
    if (index.getIn().getType().isInteger(64))
      return box(index.getIn());
  return make("cast", RankedTensorType::get({}, importedElement(value.getType())), value);
}

Value Emitter::unbox(Value tensor, Type scalar) {
  Value element = tensor::ExtractOp::create(*this, location, tensor, ValueRange());
  return element.getType() == scalar ? element
                                     : arith::IndexCastOp::create(*this, location, scalar, element);
}

Value Emitter::convert(Value value, Type element) {
  ValueType type = describe(value);
  type.dtype = describe(element).dtype;
  return castTo(typeOf(context, type), value);
}

Value Emitter::castTo(Type type, Value value) {
  return type == value.getType() ? value : make("cast", type, value);
}

Value Emitter::sum(Value a, Value b) {
  int64_t total = 0;
  if (knownCount(a) && knownCount(b) && !llvm::AddOverflow(*knownCount(a), *knownCount(b), total))
    return count(total);
  return knownCount(a) == 0 ? b : apply("add", {a, b});
}

Value Emitter::product(ArrayRef<Value> counts) {
  Value total = count(1);
  for (Value factor : counts) {
    std::optional<int64_t> a = knownCount(total);
    std::optional<int64_t> b = knownCount(factor);
    if (int64_t both = 0; a && b && !llvm::MulOverflow(*a, *b, both))
      total = count(both);
    else if (b != 1)
      total = a == 1 ? factor : apply("multiply", {total, factor});
  }
  return total;
}

Value Emitter::quotient(Value a, int64_t b) {
  return knownCount(a) ? count(*knownCount(a) / b) : apply("divide", {a, count(b)});
}

Extents Emitter::extentsOf(Value value) {
  Extents extents;
  for (int64_t size : describe(value).shape)
    extents.push_back(size == kAnySize ? apply("dim", value, axis(std::ssize(extents)))
                                       : count(size));
  return extents;
}

Extents Emitter::extentsOf(ArrayRef<int64_t> shape, ValueRange dynamic) {
  Extents extents;
  size_t next = 0;
  for (int64_t size : shape)
    extents.push_back(ShapedType::isDynamic(size) ? box(dynamic[next++]) : count(size));
  return extents;
}

Type Emitter::typeWith(ArrayRef<Value> extents, Type element, bool sparse) {
  if (std::ssize(extents) > kMaxRank)
    fail("needs a value of rank ", extents.size(), ", which is above the limit of ", kMaxRank);
  ValueType type{sparse ? Layout::Coo : Layout::Dense, describe(element).dtype};
  for (Value extent : extents) {
    if (knownCount(extent).value_or(0) < 0)
      fail("has the negative size ", *knownCount(extent));
    type.shape.append(knownCount(extent).value_or(kAnySize));
  }
  return typeOf(context, type);
}

Value Emitter::sized(StringRef name, Type type, ValueRange operands, ArrayRef<Value> extents) {
  SmallVector<Value> all(operands);
  llvm::copy_if(extents, std::back_inserter(all), [](Value size) { return !knownCount(size); });
  return make(name, type, all);
}

Value Emitter::reshape(Value value, ArrayRef<Value> extents) {
  Type type = typeWith(extents, elementOf(value.getType()), isSparse(value.getType()));
  if (type == value.getType() && llvm::count(describe(type).shape, kAnySize) == 0)
    return value;
  return sized("reshape", type, value, extents);
}

Value Emitter::broadcast(Value value, ArrayRef<Value> extents) {
  Type type = typeWith(extents, elementOf(value.getType()), isSparse(value.getType()));
  return extents.empty() ? value : sized("broadcast", type, value, extents);
}

Value Emitter::transpose(Value value, ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation))
    return value;
  return apply("transpose", value, {{"permutation", getI64ArrayAttr(permutation)}});
}

Value Emitter::slice(Value value, int64_t along, Value start, Value stop, int64_t step) {
  return apply("slice", {value, start, stop}, {axis(along), {"step", getI64IntegerAttr(step)}});
}

Value Emitter::iota(Value size) {
  return sized("iota", typeWith(size, getI64Type(), false), {}, size);
}

Value Emitter::dense(Value value) {
  return isSparse(value.getType()) ? apply("to_dense", value) : value;
}

Value Emitter::join(ArrayRef<Value> counts) {
  auto scalars = llvm::map_to_vector(counts, [&](Value size) { return unbox(size, getI64Type()); });
  return tensor::FromElementsOp::create(*this, location, scalars);
}

Value Emitter::fromCoordinates(Value coordinates, Value values, ArrayRef<Value> extents) {
  return make("from_coo", typeWith(extents, elementOf(values.getType()), true),
              {coordinates, values, join(extents)});
}

Value Emitter::zeros(ArrayRef<Value> extents, Type element, bool sparse) {
  if (!sparse || extents.empty())
    return broadcast(integer(0, element), extents);
  return fromCoordinates(zeros({count(std::ssize(extents)), count(0)}, getI64Type(), false),
                         zeros(count(0), element, false), extents);
}

Value Emitter::onesAt(Value sparse, Type element) {
  ValueType type = describe(sparse);
  type.dtype = describe(element).dtype;
  return make("full_like", typeOf(context, type), {sparse, integer(1, element)});
}

Value Emitter::readAt(Value value, Value sparse) {
  ValueType type = describe(sparse);
  type.dtype = describe(value).dtype;
  return value == sparse ? value : make("mask_as", typeOf(context, type), {value, sparse});
}

Value Emitter::storeAll(Value tensor) {
  Value everywhere = broadcast(integer(1, getI1Type()), extentsOf(tensor));
  return readAt(tensor, apply("from_dense", everywhere));
}

} // namespace sparse_mlir::compiler::upstream
