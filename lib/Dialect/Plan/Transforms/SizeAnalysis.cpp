#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Dialect/SelectionOps.h"
#include "sparse-mlir/Dialect/ShardOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler {
namespace {

using MaybeExtents = std::optional<Extents>;

Extent atom(SizeAtom::Kind kind, Value value, int64_t index) { return {1, {{kind, value, index}}}; }

Extent joinOne(Extent a, const Extent &b) {
  if (a.constant != 1 || b.constant != 1)
    return a.constant != 1 ? a : b;
  for (const SizeAtom &other : b.atoms)
    if (!llvm::is_contained(a.atoms, other))
      a.atoms.push_back(other);
  return a;
}

Extents permuted(const Extents &extents, ArrayAttr permutation) {
  Extents result;
  for (int64_t axis : toIntegers(permutation))
    result.push_back(extents[axis]);
  return result;
}

void applyConstants(Extents &extents, std::span<const int64_t> sizes) {
  for (auto [extent, size] : llvm::zip(extents, sizes))
    if (size != kAnySize)
      extent = {size};
}

} // namespace

Extents operator+(Extents a, ArrayRef<Extent> b) {
  llvm::append_range(a, b);
  return a;
}

Extents slice(const Extents &extents, size_t first, size_t last) {
  return {extents.begin() + first, extents.begin() + std::min(last, extents.size())};
}

Extents join(const Extents &a, const Extents &b) {
  if (a.size() < b.size())
    return join(b, a);
  Extents joined = a;
  for (auto [extent, other] : llvm::zip(llvm::reverse(joined), llvm::reverse(b)))
    extent = joinOne(extent, other);
  return joined;
}

bool isSurelyASize(const Extent &extent, ArrayRef<Extent> known) {
  return extent.constant >= 0 && llvm::all_of(extent.atoms, [&](const SizeAtom &atom) {
           return atom.kind != SizeAtom::Kind::Element ||
                  isa_and_nonnull<AddSizesOp, InferSizesOp, CountElementsOp, DiagonalShapeOp>(
                      atom.value.getDefiningOp()) ||
                  (atom.value.getDefiningOp<SliceRangeOp>() && atom.index == 1) ||
                  llvm::any_of(known, [&](const Extent &size) {
                    return llvm::is_contained(size.atoms, atom);
                  });
         });
}

SizeAnalysis::RuleTable &SizeAnalysis::rules() {
  static RuleTable table;
  return table;
}

bool Extent::operator==(const Extent &other) const {
  return constant == other.constant && std::ranges::is_permutation(atoms, other.atoms);
}

Extents SizeAnalysis::opaque(Value value) {
  Extents extents;
  for (int axis = 0; axis < rankOf(value); ++axis)
    extents.push_back(atom(SizeAtom::Kind::Dimension, value, axis));
  applyConstants(extents, describe(value).shape);
  return extents;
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
  Extents own = opaque(value);
  Operation *op = value.getDefiningOp();
  MaybeExtents extents = op ? inferDense(op, value) : std::nullopt;
  if (op && !extents)
    extents = inferSparse(op, value);
  if (auto rule = op ? rules().find(op->getName().getTypeID()) : rules().end();
      rule != rules().end())
    extents = rule->second(*this, cast<OpResult>(value));
  if (!extents || extents->size() != own.size())
    return own;
  for (auto [extent, fallback] : llvm::zip(*extents, own))
    if (extent.constant < 0 || extent.atoms.size() > kMostAtoms || fallback.atoms.empty())
      extent = fallback;
  return *extents;
}

Extents SizeAnalysis::contents(Value sizes, int length) {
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
        extent = joinOne(extent, contents(part.source, static_cast<int>(part.value) + 1).back());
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
  for (size_t step = 0;
       step < kMostAtoms && isa_and_nonnull<RefineOp, CheckShapeOp, PlanTransposeOp, PlanReshapeOp,
                                            PlanEmbedOp, ShardColumnsOp>(op);
       ++step) {
    pattern = op->getOperand(0);
    op = pattern.getDefiningOp();
  }
  if (isa_and_nonnull<PatternOp>(op))
    pattern = op->getOperand(0);
  return atom(SizeAtom::Kind::Entries, pattern, 0);
}

/// Empty if the plan's origin is hidden; so is `groupsOf`.
Extents SizeAnalysis::itemsOf(Value grouping) {
  return TypeSwitch<Operation *, Extents>(ownerOf(grouping))
      .Case([&](PlanGroupOp op) { return of(op.getIndex()); })
      .Case([&](PlanFromCooOp op) { return slice(of(op.getCoords()), 1); })
      .Case([&](PlanFromCsrOp op) { return of(op.getColumns()); })
      .Case<PlanTransposeOp, PlanScatterOp, PlanCollapseOp>(
          [&](auto op) { return Extents{entriesOf(op.getPattern())}; })
      .Default(Extents());
}

Extents SizeAnalysis::groupsOf(Value grouping) {
  return TypeSwitch<Operation *, Extents>(ownerOf(grouping))
      .Case([&](PlanGroupOp op) { return contents(op.getSize(), 1); })
      .Case<PlanFromCooOp, PlanFromCsrOp, PlanTransposeOp, PlanScatterOp, PlanCollapseOp>(
          [&](auto op) { return Extents{entriesOf(op.getResult())}; })
      .Default(Extents());
}

MaybeExtents SizeAnalysis::inferDense(Operation *op, Value result) {
  auto operand = [&](unsigned index) { return of(op->getOperand(index)); };
  if (op->hasTrait<Elementwise>()) {
    Extents extents;
    for (Value input : op->getOperands())
      extents = join(extents, of(input));
    return extents;
  }
  if (isa<StopGradientOp, CheckFitsOp, SoftmaxOp, LogSoftmaxOp, SoftmaxGradOp, CrossEntropyGradOp,
          DropoutOp>(op))
    return operand(0);
  if (isa<DivideGradOp>(op))
    return operand(cast<OpResult>(result).getResultNumber());
  if (isa<ReshapeOp>(op)) {
    // A size that the user computed may be -1, and then says nothing.
    Extents extents = contents(op->getOperand(1), rankOf(result));
    Extents input = operand(0);
    for (auto [extent, own] : llvm::zip(extents, opaque(result)))
      if (!isSurelyASize(extent, input))
        extent = own;
    return extents;
  }
  if (isa<BroadcastOp, ReduceToOp, CheckShapeOp, IotaOp, RandomUniformOp, RandomNormalOp>(op))
    return contents(op->getOperands().back(), rankOf(result));
  auto constants = [&](std::span<const int64_t> sizes, Extents extents) {
    applyConstants(extents, sizes);
    return extents;
  };
  auto axis = [](auto op) { return static_cast<size_t>(axisOf(op, 0)); };
  return TypeSwitch<Operation *, MaybeExtents>(op)
      .Case([&](ConstantOp op) {
        return constants(describe(op.getValue().getType()).shape, opaque(result));
      })
      .Case([&](BoxOp op) { return constants(toIntegers(op.getShape()), opaque(result)); })
      .Case([&](RefineOp op) { return constants(toIntegers(op.getSizes()), operand(0)); })
      .Case([&](ShapeOp op) { return Extents{{rankOf(op.getInput())}}; })
      .Case([&](MakeShapeOp op) { return Extents(rankOf(result), {std::ssize(op.getSizes())}); })
      .Case([&](TransposeOp op) { return permuted(operand(0), op.getPermutationAttr()); })
      .Case([&](ArgmaxOp op) {
        return slice(operand(0), 0, axis(op)) + slice(operand(0), axis(op) + 1);
      })
      .Case([&](GatherOp op) {
        return slice(operand(0), 0, axis(op)) + operand(1) + slice(operand(0), axis(op) + 1);
      })
      .Case([&](GroupSumOp op) -> MaybeExtents {
        if (op.getBase())
          return of(op.getBase());
        Extents values = of(op.getValues());
        size_t inner = rankOf(result) - axis(op) - 1;
        return slice(values, 0, axis(op)) + groupsOf(op.getPlan()) +
               slice(values, values.size() - inner);
      })
      .Case([&](GroupSpreadOp op) {
        return slice(operand(1), 0, axis(op)) + itemsOf(op.getPlan()) +
               slice(operand(1), axis(op) + 1);
      })
      .Case([&](GemmOp op) {
        Extents lhs = operand(0);
        Extents rhs = operand(1);
        return join(slice(lhs, 0, lhs.size() - 2), slice(rhs, 0, rhs.size() - 2)) +
               lhs[lhs.size() - (op.getTransposeLhs() ? 1 : 2)] +
               rhs[rhs.size() - (op.getTransposeRhs() ? 2 : 1)];
      })
      .Default(std::nullopt);
}

MaybeExtents SizeAnalysis::inferSparse(Operation *op, Value result) {
  auto operand = [&](unsigned index) { return of(op->getOperand(index)); };
  auto denseDims = [&](unsigned index) { return slice(operand(index), 1); };
  auto stored = [&] { return Extents{entriesOf(op->getOperand(0))}; };
  auto aligned = [&](Value plan, bool atTarget) {
    auto align = plan.getDefiningOp<PlanAlignOp>();
    return align ? Extents{entriesOf(atTarget ? align.getTo() : align.getFrom())}
                 : slice(opaque(result), 0, 1);
  };
  size_t rank = rankOf(result);
  return TypeSwitch<Operation *, MaybeExtents>(op)
      .Case([&](PatternOp) { return slice(operand(0), 0, rank); })
      .Case([&](ValuesOp op) {
        return stored() + slice(operand(0), describe(op.getInput()).sparseRank());
      })
      .Case([&](WithValuesOp) { return operand(0) + denseDims(1); })
      .Case([&](IndicesOp op) { return Extents{{rankOf(op.getInput())}} + stored(); })
      .Case<PlanUnionOp, PlanIntersectOp>([&](auto) { return operand(0); })
      .Case([&](PlanTransposeOp op) { return permuted(operand(0), op.getPermutation()); })
      .Case([&](PlanRepeatOp op) {
        return contents(op.getBatch(), rankOf(result) - rankOf(op.getPattern())) + operand(0);
      })
      .Case<PlanFromCooOp, PlanFromCsrOp>(
          [&](auto op) { return contents(op.getShape(), rankOf(result)); })
      .Case([&](PlanNonzerosOp) { return slice(operand(0), 0, rank); })
      .Case([&](RealignOp op) { return aligned(op.getPlan(), !op.getReverse()) + denseDims(1); })
      .Case([&](MergeAddOp op) { return aligned(op.getLhsPlan(), true) + denseDims(2); })
      .Case([&](MergeSplitOp) {
        Value plan = op->getOperand(cast<OpResult>(result).getResultNumber());
        return aligned(plan, false) + denseDims(2);
      })
      .Case([&](ReadAtOp op) { return stored() + slice(operand(1), rankOf(op.getPattern())); })
      .Case<DensifyOp, AddAtOp>([&](auto) { return operand(0) + denseDims(1); })
      .Case([&](ReduceAtOp op) {
        return contents(op.getShape(), rankOf(op.getPattern())) + denseDims(1);
      })
      .Case([&](ArgmaxAtOp op) {
        return slice(operand(0), 0, rankOf(op.getPattern()) - 1) + denseDims(1);
      })
      .Case<RowSoftmaxOp, RowSoftmaxGradOp>([&](auto) { return stored() + denseDims(1); })
      .Case([&](SpmmOp op) {
        Extents pattern = operand(0);
        Extents dense = operand(2);
        size_t denseBatch = dense.size() - rankOf(op.getValues()) - 1;
        return join(slice(pattern, 0, pattern.size() - 2), slice(dense, 0, denseBatch)) +
               pattern[pattern.size() - 2] + slice(dense, denseBatch + 1);
      })
      .Case([&](SddmmOp) {
        Extents lhs = operand(1);
        return stored() + slice(lhs, lhs.size() - rank, lhs.size() - 1);
      })
      .Default(std::nullopt);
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

} // namespace sparse_mlir::compiler
