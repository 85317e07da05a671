#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace sparse_mlir::compiler::plan {
namespace {

Extent atom(SizeAtom::Kind kind, Value value, int64_t index) { return {1, {{kind, value, index}}}; }

/// For an argument of a fused region, the operand that it stands for.
Value outsideOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto fused = dyn_cast_or_null<FusedOp>(argument ? ownerOf(value) : nullptr);
  return fused ? fused.getInputs()[argument.getArgNumber()] : Value();
}

} // namespace

Extents SizeAnalysis::opaque(Value value) {
  Extents extents;
  for (int axis = 0; axis < rankOf(value); ++axis)
    extents.push_back(atom(SizeAtom::Kind::Dimension, value, axis));
  return withConstants(extents, describe(value).shape);
}

Extents SizeAnalysis::merge(const Extents &a, const Extents &b, Value target, Operation *owner) {
  Extents merged = opaque(target);
  auto isInside = [&](const SizeAtom &atom) { return isDefinedIn(atom.value, owner); };
  for (auto [extent, first, second] : llvm::zip(merged, a, b))
    if (first == second && llvm::none_of(first.atoms, isInside))
      extent = first;
  return merged;
}

Extents SizeAnalysis::infer(Value value) {
  if (Value outside = outsideOf(value))
    return of(outside);
  Extents extents = opaque(value);
  if (auto op = value.getDefiningOp<SizedOp>())
    for (auto [extent, inferred] :
         llvm::zip(extents, op.inferSizes(*this, cast<OpResult>(value).getResultNumber())))
      if (!extent.atoms.empty() && inferred.constant >= 0 && inferred.atoms.size() <= kMostAtoms)
        extent = inferred;
  return extents;
}

Extents SizeAnalysis::ofPlan(Value plan) {
  auto op = plan.getDefiningOp<SizedOp>();
  return op ? op.inferSizes(*this, cast<OpResult>(plan).getResultNumber()) : Extents();
}

Extents SizeAnalysis::contents(Value sizes, int length) {
  if (Value outside = outsideOf(sizes))
    return contents(outside, length);
  Extents extents;
  Operation *op = sizes.getDefiningOp();
  if (isa_and_nonnull<RefineOp>(op))
    return contents(op->getOperand(0), length);
  if (isa_and_nonnull<ShapeOp>(op)) {
    extents = of(op->getOperand(0));
  } else if (isa_and_nonnull<NnzOp>(op)) {
    extents = {entriesOf(op->getOperand(0))};
  } else if (auto constant = dyn_cast_or_null<ConstantOp>(op)) {
    for (int64_t size : constant.getValue().getValues<int64_t>())
      extents.push_back({size});
  } else if (auto made = dyn_cast_or_null<MakeShapeOp>(op)) {
    extents = contents(made);
  } else if (auto box = dyn_cast_or_null<BoxOp>(op)) {
    for (Value element : box.getElements().take_front(length))
      extents.push_back(scalarContents(element).value_or(
          atom(SizeAtom::Kind::Element, sizes, std::ssize(extents))));
  }
  while (std::ssize(extents) < length)
    extents.push_back(atom(SizeAtom::Kind::Element, sizes, std::ssize(extents)));
  return slice(extents, 0, length);
}

Extents SizeAnalysis::contents(MakeShapeOp op) {
  SmallVector<int64_t> picks = toIntegers(op.getPicks());
  Extents extents;
  for (auto [axis, size] : llvm::enumerate(toIntegers(op.getSizes()))) {
    SmallVector<Size> joined;
    for (size_t pick = 0; pick + 2 < picks.size(); pick += 3)
      if (std::cmp_equal(picks[pick], axis))
        joined.emplace_back(op.getOperand(picks[pick + 1]), picks[pick + 2]);
    Extent extent{size};
    if (joined.size() <= kMostAtoms)
      for (const Size &part : joined)
        extent = join(extent, contents(part.source, static_cast<int>(part.value) + 1).back());
    bool isKnown = std::max(joined.size(), extent.atoms.size()) <= kMostAtoms;
    extents.push_back(isKnown ? extent : atom(SizeAtom::Kind::Element, op, std::ssize(extents)));
  }
  return extents;
}

std::optional<Extent> SizeAnalysis::scalarContents(Value scalar) {
  while (auto cast = scalar.getDefiningOp<arith::IndexCastOp>()) {
    if (!cast.getIn().getType().isIndex() && !cast.getIn().getType().isInteger(64))
      break;
    scalar = cast.getIn();
  }
  if (!scalar.getType().isIndex() && !scalar.getType().isInteger(64))
    return std::nullopt;
  if (std::optional<int64_t> number = getConstantIntValue(scalar))
    return Extent{*number};
  // As `tensor.dim` is split. Other tensors may be too short, which must still be an error.
  auto extract = scalar.getDefiningOp<tensor::ExtractOp>();
  Operation *source = extract ? extract.getTensor().getDefiningOp() : nullptr;
  if (!isa_and_nonnull<ShapeOp, MakeShapeOp, NnzOp>(source))
    return std::nullopt;
  Value sizes = extract.getTensor();
  int64_t length = rankOf(sizes) == 0 ? 1 : of(sizes)[0].constant;
  int64_t index =
      rankOf(sizes) == 0 ? 0 : getConstantIntValue(extract.getIndices()[0]).value_or(-1);
  if (index < 0 || index >= length)
    return std::nullopt;
  return contents(sizes, static_cast<int>(length))[index];
}

Extent SizeAnalysis::entriesOf(Value pattern) {
  Operation *op = pattern.getDefiningOp();
  // It looks only so far back, so that a long chain of transposes takes linear time.
  for (size_t step = 0; step < kMostAtoms && op && op->hasTrait<KeepsEntries>(); ++step) {
    pattern = op->getOperand(0);
    op = pattern.getDefiningOp();
  }
  if (isa_and_nonnull<PatternOp>(op))
    pattern = op->getOperand(0);
  return atom(SizeAtom::Kind::Entries, pattern, 0);
}

Value SizeAnalysis::materialize(GraphBuilder &builder, const Extents &extents, int rank) {
  DenseMap<Value, Value> shapes;
  auto sizeOf = [&](const SizeAtom &atom) -> Size {
    if (atom.kind == SizeAtom::Kind::Element)
      return {atom.value, atom.index};
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointAfterValue(atom.value);
    if (atom.kind == SizeAtom::Kind::Entries)
      return builder.entriesOf(atom.value);
    Value &shape = shapes[atom.value];
    shape = shape ? shape : builder.shapeOf(atom.value);
    return {shape, atom.index};
  };
  SmallVector<SizeList> lists(1, ones(static_cast<int>(extents.size())));
  for (auto [axis, extent] : llvm::enumerate(extents)) {
    lists.resize(std::max(lists.size(), extent.atoms.size()), ones(std::ssize(extents)));
    lists[0][axis] = extent.constant;
    for (auto [list, atom] : llvm::zip(lists, extent.atoms))
      list[axis] = sizeOf(atom);
  }
  // Such as the whole shape of one value.
  Value source = lists[0].empty() || lists.size() > 1 ? Value() : lists[0][0].source;
  if (source && rankOf(source) == rank &&
      (rank == 0 || (source.getDefiningOp<ShapeOp>() &&
                     rankOf(source.getDefiningOp()->getOperand(0)) == std::ssize(extents))) &&
      llvm::all_of(llvm::enumerate(lists[0]), [&](auto entry) {
        return entry.value().source == source && std::cmp_equal(entry.value().value, entry.index());
      }))
    return source;
  return builder.makeShape(SmallVector<ArrayRef<Size>>(lists.begin(), lists.end()), rank);
}

} // namespace sparse_mlir::compiler::plan
