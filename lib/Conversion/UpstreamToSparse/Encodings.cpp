#include "Encodings.h"

#include "Rules.h"

namespace sparse_mlir::compiler::upstream {
namespace {

bool isFull(LevelType level) { return isDenseLT(level) || isBatchLT(level); }

/// Stores zeros wherever a block or a dense row holds another entry.
Value fillBlocks(Emitter &emit, Value value, Encoding encoding) {
  Levels levels(encoding);
  SmallVector<int64_t> full;
  for (auto level = std::ssize(levels.axes) - 1; isFull(encoding.getLvlType(level)); --level)
    full.push_back(levels.axes[level]);
  if (full.empty() || holdsZeros(value))
    return value;
  Value ones = levels.cut(emit, emit.onesAt(value, emit.getF32Type()));
  Value blocks = emit.apply(
      "sum", ones, {{"axes", emit.getI64ArrayAttr(full)}, {"keep_dims", emit.getUnitAttr()}});
  Value filled = emit.broadcast(blocks, emit.extentsOf(ones));
  if (rankOf(filled) != rankOf(value))
    filled = emit.reshape(filled, emit.extentsOf(value));
  return emit.readAt(value, filled);
}

} // namespace

Levels::Levels(Encoding encoding) : blocks_(encoding.getDimRank()) {
  AffineMap map = encoding.getDimToLvl();
  if (!map)
    map = AffineMap::getMultiDimIdentityMap(encoding.getLvlRank(), encoding.getContext());
  // Each level's dimension, and whether it runs within a block.
  SmallVector<std::pair<unsigned, bool>> places;
  for (AffineExpr level : map.getResults()) {
    auto part = dyn_cast<AffineBinaryOpExpr>(level);
    auto dimension = dyn_cast<AffineDimExpr>(part ? part.getLHS() : level);
    auto block = part ? dyn_cast<AffineConstantExpr>(part.getRHS()) : AffineConstantExpr();
    bool isInner = level.getKind() == AffineExprKind::Mod;
    bool isCut =
        block && block.getValue() > 0 && (isInner || level.getKind() == AffineExprKind::FloorDiv);
    if (!dimension || (part && !isCut))
      fail("cannot be imported with the level '", spelled(level), "' in an encoding");
    if (isCut)
      blocks_[dimension.getPosition()] = block.getValue();
    places.emplace_back(dimension.getPosition(), isInner);
  }
  if (std::ssize(places) != 2 * std::ssize(blocks_) - llvm::count(blocks_, 0))
    fail("cannot be imported with the levels ", spelled(map), " in an encoding");
  for (auto place : places)
    axes.push_back(llvm::count_if(places, [&](auto other) { return other < place; }));
}

Value Levels::cut(Emitter &emit, Value value) const {
  if (axes.size() == blocks_.size())
    return value;
  Extents extents;
  for (auto [extent, block] : llvm::zip(emit.extentsOf(value), blocks_)) {
    if (block == 0)
      extents.push_back(extent);
    else
      extents.append({emit.quotient(extent, block), emit.count(block)});
  }
  return emit.reshape(value, extents);
}

Value Levels::fromLevels(Emitter &emit, Value value) const {
  SmallVector<int64_t> inverse(axes.size());
  for (auto [level, axis] : llvm::enumerate(axes))
    inverse[axis] = static_cast<int64_t>(level);
  value = emit.transpose(value, inverse);
  if (axes.size() == blocks_.size())
    return value;
  Extents parts = emit.extentsOf(value);
  ArrayRef<Value> rest = parts;
  Extents extents;
  for (int64_t block : blocks_) {
    extents.push_back(emit.product(rest.take_front(block == 0 ? 1 : 2)));
    rest = rest.drop_front(block == 0 ? 1 : 2);
  }
  return emit.reshape(value, extents);
}

bool isEncoded(Type type) { return static_cast<bool>(getSparseTensorEncoding(type)); }

Type importedType(Type type) {
  Encoding encoding = getSparseTensorEncoding(type);
  if (!encoding || !isa<RankedTensorType>(type))
    return type;
  ValueType plain = describe(cast<RankedTensorType>(type).dropEncoding());
  if (!llvm::all_of(encoding.getLvlTypes(), isFull)) {
    bool hasAllRows = isFull(encoding.getLvlType(0)) && Levels(encoding).axes[0] == 0;
    plain.layout = hasAllRows && plain.shape.rank() == 2 ? Layout::Csr : Layout::Coo;
  }
  return typeOf(type.getContext(), plain);
}

Value conform(Emitter &emit, Value value, Type type) {
  Type wanted = importedType(type);
  if (!isSparse(wanted))
    return emit.castTo(wanted, emit.dense(value));
  if (!isSparse(value.getType()))
    value = emit.apply("from_dense", value);
  if (Encoding encoding = getSparseTensorEncoding(type)) {
    value = fillBlocks(emit, value, encoding);
    if (Attribute number = encoding.getExplicitVal()) {
      if (!isa<IntegerAttr, FloatAttr>(number))
        fail("cannot be imported with a complex explicitVal in an encoding");
      value = emit.readAt(emit.constant(number, elementOf(type)), value);
    }
  }
  return emit.castTo(wanted, value);
}

} // namespace sparse_mlir::compiler::upstream
