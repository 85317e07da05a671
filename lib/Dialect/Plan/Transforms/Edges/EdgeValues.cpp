#include "EdgeValues.h"

#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"
#include "sparse-mlir/Kernels/Edges/Ports.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// So that a kernel compiles quickly.
constexpr size_t kMostOps = 96;

bool hasReals(Value value) { return isDense(value.getType()) && isFloat(describe(value).dtype); }

/// Other groupings mostly reorder entries, for which there are better kernels.
bool isOfIndex(Value plan) {
  return isa_and_nonnull<GroupOp, RowsOp, PlacesOp, CompactOp, GroupPairsOp>(
             plan.getDefiningOp()) &&
         cast<OpResult>(plan).getResultNumber() == 0;
}

bool areOnes(ArrayRef<Extent> extents) {
  return llvm::all_of(extents, [](const Extent &extent) { return extent.is(1); });
}

bool isStretched(const Extent &from, const Extent &to) { return from.is(1) && !to.is(1); }

/// Whether the op changes a few rows of this operand, which it can do in place.
bool updatesInPlace(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<GroupSumOp, AddAtOp>(op) && use.getOperandNumber() == 2;
}

/// Whether `operands`, each as large as `value`, are one tensor or take no more memory than it.
bool weighLittle(ArrayRef<Value> operands, Value value) {
  int64_t bytes = 0;
  for (Value operand : operands)
    bytes += sizeOf(describe(operand).dtype);
  return operands.size() <= 1 || bytes <= sizeOf(describe(value).dtype);
}

/// It stays with the caller, whatever the function does.
bool isArgument(Value value) {
  while (isa_and_nonnull<RefineOp, ValuesOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return isa<func::FuncOp>(ownerOf(value));
}

} // namespace

OpOperand &dataOf(Operation *step) {
  return step->getOpOperand(isDense(step->getOperand(0).getType()) ? 0 : 1);
}

void EdgeExpression::add(const EdgeExpression &other) {
  ops.insert_range(other.ops);
  stored.insert_range(other.stored);
  gathers.insert_range(other.gathers);
}

bool EdgeExpression::fitsWith(size_t outputs) const {
  return ops.size() <= kMostOps &&
         stored.size() + gathers.size() + outputs <= kernels::kMostEdgePorts;
}

bool EdgeExpression::computes() const {
  return llvm::any_of(ops, [](Operation *op) { return op->hasTrait<Elementwise>(); });
}

bool EdgeExpression::isProduct() const {
  auto maps =
      llvm::filter_to_vector(ops, [](Operation *op) { return op->hasTrait<Elementwise>(); });
  return gathers.size() + stored.size() == maps.size() + 1 &&
         (maps.empty() || (maps.size() == 1 && isa<MultiplyOp>(maps[0])));
}

EdgeValues::EdgeValues(func::FuncOp function) : invariance(function) {
  sizes.analyze(function);
  SmallVector<Operation *> steps;
  int stretch = 0;
  forEachOp(function, [&](Operation *op) {
    EdgeStep step = classify(op);
    stretches_[op] = stretch;
    if (step != EdgeStep::None) {
      steps_[op] = step;
      steps.push_back(op);
    } else if (!op->hasTrait<SharesMemory>() && llvm::any_of(op->getResults(), [](Value x) {
                 return hasReals(x) && rankOf(x) > 1;
               })) {
      ++stretch;
    }
  });
  llvm::for_each(steps, [&](Operation *op) { decide(op); });
}

bool EdgeValues::isWide(Value value) {
  if (!isDense(value.getType()) || rankOf(value) < 2 || isComplex(describe(value).dtype))
    return false;
  Extents extents = sizes.of(value);
  double width = 1;
  for (const Extent &extent : ArrayRef(extents).drop_front())
    width *=
        static_cast<double>(extent.atoms.empty() ? extent.constant : kernels::kNarrowestEdgeRow);
  return width >= kernels::kNarrowestEdgeRow && !extents.front().is(1) && !extents.back().is(1);
}

bool EdgeValues::isTemporary(Value operand, Value value) {
  return isAsLarge(operand, value) && !isArgument(operand);
}

bool EdgeValues::cannotFail(Operation *op) {
  if (auto reshape = dyn_cast<ReshapeOp>(op))
    return isProved(reshape, sizes);
  return isTrivial(op) || (op->hasTrait<Elementwise>() && !isIntegerDivision(op)) ||
         op->hasTrait<ChecksOperand>() || stepOf(op) != EdgeStep::None ||
         isa<GemmOp, GemmWithOp, BroadcastOp, GroupSpreadOp>(op);
}

EdgeStep EdgeValues::classify(Operation *op) {
  if (op->getNumResults() != 1 || op->getNumOperands() == 0)
    return EdgeStep::None;
  Value result = op->getResult(0);
  auto isAt = [&](Value pattern, Value table) {
    return !areOnes(slice(sizes.of(table), 0, rankOf(pattern)));
  };
  auto isByIndex = [&](Value table, Value edges) {
    return isOfIndex(op->getOperand(0)) && rankOf(table) == rankOf(edges) && axisOf(op, 0) == 0;
  };
  if (isa<GroupSumOp, GroupExtremeOp, ReduceAtOp, ReduceToOp>(op)) {
    Value values = dataOf(op).get();
    if (!hasReals(values) || !isWide(values))
      return EdgeStep::None;
    auto sum = dyn_cast<ReduceToOp>(op);
    if (!sum)
      return (isa<ReduceAtOp>(op) ? isAt(op->getOperand(0), result) : isByIndex(result, values))
                 ? EdgeStep::Segment
                 : EdgeStep::None;
    if (sum.getReduce() != "sum")
      return EdgeStep::None;
    bool surelyReduces = rankOf(result) < rankOf(values) ||
                         llvm::any_of(
                             llvm::zip(sizes.of(result), sizes.of(values)),
                             [](auto pair) { return std::apply(isStretched, pair); });
    return surelyReduces ? EdgeStep::Sum : EdgeStep::Pass;
  }

  // A size that only the result itself can tell would need that to be computed.
  auto isOwn = [&](const Extent &extent) {
    return llvm::any_of(extent.atoms, [&](const SizeAtom &atom) { return atom.value == result; });
  };
  if (!isWide(result) || llvm::any_of(sizes.of(result), isOwn))
    return EdgeStep::None;
  if (isa<GroupSpreadOp, ReadAtOp>(op)) {
    Value table = op->getOperand(1);
    return (isa<ReadAtOp>(op) ? isAt(op->getOperand(0), table) : isByIndex(table, result))
               ? EdgeStep::Gather
               : EdgeStep::None;
  }
  if (op->hasTrait<Elementwise>())
    return isIntegerDivision(op) || isComplex(describe(op->getOperands().back()).dtype)
               ? EdgeStep::None
               : EdgeStep::Map;
  return isa<BroadcastOp>(op) || op->hasTrait<ChecksOperand>() ? EdgeStep::Pass : EdgeStep::None;
}

/// Whether the user can compute this operand itself. It does not for an operand that it stretches,
/// which would then be computed again for each feature.
bool EdgeValues::takesUnstored(OpOperand &use) {
  Operation *user = use.getOwner();
  EdgeStep step = stepOf(user);
  if (step == EdgeStep::None || step == EdgeStep::Gather ||
      user->getBlock() != use.get().getParentBlock())
    return false;
  if (step != EdgeStep::Map && &use != &dataOf(user))
    return false;
  return step >= EdgeStep::Segment || rankOf(use.get()) == rankOf(user->getResult(0));
}

void EdgeValues::collect(OpOperand &operand, EdgeExpression &expression) {
  Operation *source = operand.get().getDefiningOp();
  bool isNumber = isa_and_nonnull<ConstantOp>(source) && rankOf(operand.get()) == 0;
  if (isNumber || (unstored_.contains(source) && takesUnstored(operand)))
    collect(source, expression);
  else
    expression.stored.insert(operand.get());
}

void EdgeValues::collect(Operation *op, EdgeExpression &expression) {
  if (expression.ops.contains(op))
    return;
  if (stepOf(op) == EdgeStep::Gather)
    expression.gathers.insert(op);
  else if (stepOf(op) == EdgeStep::Pass)
    collect(dataOf(op), expression);
  else
    for (OpOperand &operand : op->getOpOperands())
      collect(operand, expression);
  expression.ops.insert(op);
}

Operation *EdgeValues::makerOf(Operation *op) const {
  while (stepOf(op) == EdgeStep::Pass && unstored_.contains(dataOf(op).get().getDefiningOp()))
    op = dataOf(op).get().getDefiningOp();
  return op;
}

Value EdgeValues::valueOf(Operation *root) const {
  return isWritten(root) ? root->getResult(0) : dataOf(root).get();
}

EdgeExpression EdgeValues::expressionOf(Operation *root) {
  EdgeExpression expression;
  if (isWritten(root))
    collect(root, expression);
  else
    collect(dataOf(root), expression);
  return expression;
}

int EdgeValues::lastStretchOf(Value value, Block *block) {
  auto [entry, isNew] = lastStretches_.try_emplace({value, block}, 0);
  if (isNew)
    for (Operation *user : value.getUsers())
      entry->second = std::max(entry->second, stretches_.lookup(user));
  return entry->second;
}

/// An unstored value keeps what it is computed from alive in its place.
bool EdgeValues::keepsLittleAlive(Value value, const EdgeExpression &expression) {
  Operation *op = value.getDefiningOp();
  Block *block = op->getBlock();
  auto isNeededAfter = [&](Operation *update) {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return user->getBlock() == block && update->isBeforeInBlock(user);
    });
  };
  for (Operation *gather : expression.gathers)
    for (OpOperand &use : dataOf(gather).get().getUses())
      if (updatesInPlace(use) && use.getOwner()->getBlock() == block &&
          isNeededAfter(use.getOwner()))
        return false;
  int last = lastStretchOf(value, block);
  auto wouldDie = [&](Value stored) {
    return isTemporary(stored, value) && stored.getParentBlock() == block &&
           lastStretchOf(stored, block) < last;
  };
  return weighLittle(llvm::filter_to_vector(expression.stored, wouldDie), value);
}

void EdgeValues::decide(Operation *op) {
  EdgeExpression expression = expressionOf(op);
  if (!isWritten(op)) {
    if (!expression.gathers.empty() || (stepOf(op) == EdgeStep::Segment && expression.computes()) ||
        writerOf(op))
      roots_.push_back(op);
    return;
  }
  Value result = op->getResult(0);
  auto uses = result.getUses();
  auto whole = llvm::find_if_not(uses, [&](OpOperand &use) { return takesUnstored(use); });
  // Three operands of this size still fit one kernel.
  bool isSmall = expression.ops.size() < kMostOps / 3 * 2 &&
                 expression.fitsWith(kernels::kMostEdgePorts / 3 * 2 + 1);
  bool isCheapToKeep = isSmall && keepsLittleAlive(result, expression);
  // What only moves numbers is done again even if it is stored too.
  bool isUnstored = isCheapToKeep && (whole == uses.end() || !expression.computes());
  // Without a gather, computing it for several users must read no more than storing it would.
  auto isLarge = [&](Value stored) { return isAsLarge(stored, result); };
  if (expression.gathers.empty() && expression.computes())
    isUnstored = isUnstored &&
                 (llvm::all_equal(result.getUsers()) ||
                  weighLittle(llvm::filter_to_vector(expression.stored, isLarge), result)) &&
                 llvm::all_of(result.getUsers(), [&](Operation *user) {
                   return invariance.loopOf(op) == invariance.loopOf(user);
                 });
  if (isUnstored)
    unstored_.insert(op);
  if (expression.gathers.empty() || (isUnstored && whole == uses.end()))
    return;
  storedValues_.emplace_back(op, whole == uses.end() ? nullptr : whole->getOwner());
  // A sum whose features may be fewer than its operand's can leave that open until it runs.
  if (isa<ReduceToOp>(op) && !isHalf(describe(result).dtype) &&
      slice(sizes.of(result), 1) != slice(sizes.of(op->getOperand(0)), 1) && !isUnstored)
    steps_[op] = EdgeStep::Sum;
  if (expression.computes())
    roots_.push_back(op);
  if (expression.computes() && isWritten(op))
    writers_.insert(op);
}

Operation *EdgeValues::writerOf(Operation *root) const {
  Operation *source = isWritten(root) ? nullptr : dataOf(root).get().getDefiningOp();
  return writers_.contains(source) ? source : nullptr;
}

} // namespace sparse_mlir::compiler::plan
