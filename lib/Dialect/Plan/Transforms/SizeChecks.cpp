#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace sparse_mlir::compiler::plan {
namespace {

using MaybeCondition = std::optional<SizeCondition>;

/// Nothing for an op that no pass removes while its result is needed, or that takes any sizes.
MaybeCondition conditionOf(Operation *op, SizeAnalysis &sizes) {
  auto sized = dyn_cast<SizedOp>(op);
  return sized ? sized.sizeCondition(sizes) : std::nullopt;
}

/// Nothing if the length of a shape is hidden.
MaybeCondition conditionOf(CheckSizesOp check, SizeAnalysis &sizes) {
  SizeCondition condition{
      check.getRule(), {}, check.getHeadDims(), check.getWhatAttr(), check.getAxis()};
  for (Value shape : check.getShapes()) {
    Extent length = sizes.of(shape)[0];
    if (!length.atoms.empty() || length.constant > Shape::kCapacity)
      return std::nullopt;
    condition.shapes.push_back(sizes.contents(shape, static_cast<int>(length.constant)));
  }
  return condition;
}

bool stretches(const Extent &from, const Extent &to) { return from.is(1) || from == to; }

/// Whether `part` went into a broadcast that gave `whole`, and that was checked then.
bool isJoinedInto(const Extent &part, const Extent &whole) {
  return stretches(part, whole) ||
         (!part.atoms.empty() && llvm::all_of(part.atoms, [&](const SizeAtom &atom) {
           return llvm::is_contained(whole.atoms, atom);
         }));
}

bool broadcastTogether(const Extent &a, const Extent &b) {
  return isJoinedInto(a, b) || isJoinedInto(b, a);
}

/// Whether `holds` for the sizes that the two lists have in common, counted from their ends.
bool allFromEnd(ArrayRef<Extent> a, ArrayRef<Extent> b,
                function_ref<bool(const Extent &, const Extent &)> holds) {
  return llvm::all_of(llvm::zip(llvm::reverse(a), llvm::reverse(b)),
                      [&](auto pair) { return std::apply(holds, pair); });
}

/// Whether `rows`, which is `[batch..., rows, heads..., features]`, surely has `count` rows, these
/// heads, and a batch that `batch` serves.
bool hasRows(ArrayRef<Extent> rows, ArrayRef<Extent> batch, const Extent &count,
             ArrayRef<Extent> heads) {
  ArrayRef<Extent> leading = rows.drop_back(1 + heads.size());
  return leading.back() == count && rows.drop_back().take_back(heads.size()) == heads &&
         allFromEnd(leading.drop_back(), batch, stretches);
}

bool isProductProved(const SizeCondition &condition) {
  ArrayRef<Extent> first = condition.shapes[0];
  ArrayRef<Extent> second = condition.shapes[1];
  size_t heads = condition.headDims;
  if (condition.rule == "gemm")
    return first.back() == second.drop_back().back() &&
           allFromEnd(first.drop_back(2), second.drop_back(2), broadcastTogether);
  if (condition.rule == "spmm")
    return hasRows(second, first.drop_back(2 + heads), first.drop_back(heads).back(),
                   first.take_back(heads));
  ArrayRef<Extent> third = condition.shapes[2];
  ArrayRef<Extent> headSizes = second.drop_back().take_back(heads);
  return second.back() == third.back() &&
         std::max(second.size(), third.size()) <= first.size() + heads &&
         hasRows(second, first.drop_back(2), first.drop_back().back(), headSizes) &&
         hasRows(third, first.drop_back(2), first.back(), headSizes);
}

bool isProved(const SizeCondition &condition) {
  StringRef rule = condition.rule;
  if (rule == "gemm" || rule == "spmm" || rule == "sddmm")
    return llvm::all_of(
               ArrayRef(condition.shapes).drop_front(rule == "sddmm" ? 1 : 0),
               [&](const Extents &shape) { return std::ssize(shape) >= 2 + condition.headDims; }) &&
           condition.shapes[0].size() >= 2 && isProductProved(condition);
  const Extents &first = condition.shapes[0];
  if (rule == "join")
    return llvm::all_of(condition.shapes, [&](const Extents &shape) {
      return shape.size() == first.size() && condition.axis < std::ssize(first) &&
             withAxis(shape, condition.axis, {}) == withAxis(first, condition.axis, {});
    });
  const Extents &second = condition.shapes[1];
  if (rule == "elementwise") {
    Extents joined;
    return llvm::all_of(condition.shapes, [&](const Extents &shape) {
      return allFromEnd(std::exchange(joined, join(joined, shape)), shape, broadcastTogether);
    });
  }
  if (rule == "broadcast")
    return first.size() <= second.size() && allFromEnd(first, second, stretches) &&
           llvm::all_of(second, [&](const Extent &size) { return isSurelyASize(size, first); });
  if (rule == "refine")
    return allFromEnd(first, second, [](const Extent &size, const Extent &declared) {
      return declared.is(kAnySize) || size == declared;
    });
  if (rule == "check_fits" || rule == "read_at")
    return allFromEnd(slice(first, 0, second.size()), second, stretches);
  return first == second;
}

void requirePositiveStep(scf::ForOp loop) {
  if (APInt step; matchPattern(loop.getStep(), m_ConstantInt(&step)) && step.isStrictlyPositive())
    return;
  GraphBuilder builder(loop);
  Value zero = arith::ConstantOp::create(builder, loop.getLoc(),
                                         builder.getIntegerAttr(loop.getStep().getType(), 0));
  auto predicate = loop.getUnsignedCmp() ? arith::CmpIPredicate::ugt : arith::CmpIPredicate::sgt;
  Value isPositive = arith::CmpIOp::create(builder, loop.getLoc(), predicate, loop.getStep(), zero);
  builder.build<RequireOp>({}, isPositive, builder.text("message", "the step must be positive"));
}

} // namespace

void addSizeChecks(Operation *function) {
  SizeAnalysis sizes;
  sizes.analyze(function);
  forEachOp(function, [&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      return requirePositiveStep(loop);
    MaybeCondition condition = conditionOf(op, sizes);
    if (!condition || isProved(*condition))
      return;
    GraphBuilder builder(op);
    NamedAttrList attributes(builder.text("rule", condition->rule));
    if (condition->headDims > 0)
      attributes.push_back(builder.integer("head_dims", condition->headDims));
    if (condition->axis > 0)
      attributes.push_back(builder.integer("axis", condition->axis));
    if (condition->what)
      attributes.append("what", condition->what);
    auto shapes = llvm::map_to_vector(condition->shapes, [&](const Extents &shape) {
      return SizeAnalysis::materialize(builder, shape, 1);
    });
    builder.build<CheckSizesOp>({}, shapes, attributes);
  });
}

bool isProved(CheckSizesOp check, SizeAnalysis &sizes) {
  MaybeCondition condition = conditionOf(check, sizes);
  return condition && isProved(*condition);
}

bool isProved(ReshapeOp reshape, SizeAnalysis &sizes) {
  auto factorsOf = [&](Value value) {
    std::pair<double, Extents> factors = {1, {}};
    for (const Extent &extent : sizes.of(value))
      if (extent.atoms.empty())
        factors.first *= static_cast<double>(extent.constant);
      else
        factors.second.push_back(extent);
    return factors;
  };
  return factorsOf(reshape.getInput()) == factorsOf(reshape.getResult());
}

void eraseChecksMadeBy(ArrayRef<Operation *> ops, SizeAnalysis &sizes) {
  constexpr int kFarthest = 1000;
  Operation *next = ops.back()->getPrevNode();
  for (int distance = 0; next && distance < kFarthest; ++distance) {
    Operation *op = std::exchange(next, next->getPrevNode());
    if (isTrivial(op) || llvm::is_contained(ops, op))
      continue;
    auto check = dyn_cast<CheckSizesOp>(op);
    if (!check || llvm::none_of(ops, [&](Operation *maker) {
          if (maker->getLoc() != check.getLoc())
            return false;
          MaybeCondition made = conditionOf(maker, sizes);
          return made && made == conditionOf(check, sizes);
        }))
      return;
    check.erase();
  }
}

bool isTrivial(Operation *op) {
  if (isa<arith::ArithDialect>(op->getDialect()))
    return !isScalarDivision(op);
  return op->hasTrait<Trivial>();
}

} // namespace sparse_mlir::compiler::plan
