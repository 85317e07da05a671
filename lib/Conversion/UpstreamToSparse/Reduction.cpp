#include "Reduction.h"

#include "Formulas.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler::upstream {
namespace {

struct Summand {
  Value scalar;
  bool isSubtracted = false;
};

StringRef counterpartIn(Value scalar, Block *block) {
  Operation *op = scalar.getDefiningOp();
  return op && op->getBlock() == block ? counterpartOf(op) : "";
}

/// The terms that the body adds to the output, if that is all that it does.
std::optional<SmallVector<Summand>> summandsOf(const Accumulation &output) {
  SmallVector<Summand> summands;
  DenseSet<Value> dependents = dependentsOf(output.before);
  for (Value sum = output.after; sum != output.before;) {
    StringRef name = counterpartIn(sum, output.block);
    if (name != "add" && name != "subtract")
      return std::nullopt;
    Value term = sum.getDefiningOp()->getOperand(1);
    sum = sum.getDefiningOp()->getOperand(0);
    if (name == "add" && dependents.contains(term))
      std::swap(sum, term);
    if (dependents.contains(term))
      return std::nullopt;
    summands.push_back({term, name == "subtract"});
  }
  return summands;
}

/// A factor that the body computes is needed only where the sparse ones are stored.
SmallVector<Field> factorsOf(Body &body, Value term, Block *block) {
  SmallVector<Value> scalars;
  for (SmallVector<Value> next = {term}; !next.empty();) {
    Value scalar = next.pop_back_val();
    // A product that is used twice stays whole, or squaring would double the list at each step.
    if (counterpartIn(scalar, block) == "multiply" && scalar.hasOneUse())
      llvm::append_range(next, llvm::reverse(scalar.getDefiningOp()->getOperands()));
    else
      scalars.push_back(scalar);
  }
  auto factors = llvm::map_to_vector(scalars, [&](Value x) { return body.fieldOf(x); });
  auto supports = llvm::filter_to_vector(factors, [](const Field &x) { return x.isSparse(); });
  if (supports.size() > 1)
    supports.push_back(body.fieldOf(term));
  for (auto [scalar, factor] : llvm::zip(scalars, factors))
    for (const Support &support : supports)
      if (!factor.isSparse())
        factor = body.fieldAt(scalar, support);
  return factors;
}

/// The sum of `term` over the reduced loops.
Field total(Body &body, Value term, const Accumulation &output) {
  if (output.reduced.empty())
    return body.fieldOf(term);
  LoopNest &nest = body.nest;
  SmallVector<Field> all = factorsOf(body, term, output.block);
  auto factors = llvm::filter_to_vector(all, [](const Field &x) { return !x.loops.empty(); });
  auto scales = llvm::filter_to_vector(all, [](const Field &x) { return x.loops.empty(); });
  Loops used = loopsOf(all);
  auto isUsed = [&](unsigned loop) { return llvm::is_contained(used, loop); };
  for (unsigned loop : output.reduced)
    if (!isUsed(loop))
      scales.push_back({convertSigned(nest.emit, nest.extentsOf(loop)[0], all[0].element())});
  bool sparse =
      output.isSparse && llvm::any_of(factors, [](const Field &x) { return x.isSparse(); });
  Field sum = factors.empty()
                  ? scales.pop_back_val()
                  : nest.contract(factors, llvm::filter_to_vector<4>(output.kept, isUsed), sparse);
  for (const Field &scale : scales)
    sum = nest.arithmetic("multiply", sum, scale);
  return sum;
}

Field addUp(Body &body, SmallVector<Summand> summands, const Accumulation &output) {
  LoopNest &nest = body.nest;
  std::optional<Field> sum;
  if (summands.empty() || !holdsZeros(output.initial.value))
    sum = output.initial;
  while (!summands.empty()) {
    auto [scalar, isSubtracted] = summands.pop_back_val();
    // A sparse and a dense term are summed apart, as together they would be dense.
    StringRef name = counterpartIn(scalar, output.block);
    if (!output.reduced.empty() && (name == "add" || name == "subtract")) {
      Value left = scalar.getDefiningOp()->getOperand(0);
      Value right = scalar.getDefiningOp()->getOperand(1);
      if (body.fieldOf(left).isSparse() != body.fieldOf(right).isSparse()) {
        summands.append({{right, isSubtracted != (name == "subtract")}, {left, isSubtracted}});
        continue;
      }
    }
    Field term = total(body, scalar, output);
    if (sum)
      sum = nest.arithmetic(isSubtracted ? "subtract" : "add", *sum, term);
    else
      sum = isSubtracted ? Field{nest.emit.apply("negate", term.value), term.loops} : term;
  }
  return *sum;
}

/// A reduction by an associative op other than a plain sum. That of `sparse_tensor.reduce` sees
/// stored entries only, and starts from its identity. For any other an absent entry is 0.
class Fold {
public:
  Fold(Body &body, Operation *combiner, const Accumulation &output)
      : body_(body), emit_(body.nest.emit), combiner_(combiner), output_(output) {}

  Field of(const Field &term);

private:
  bool isCustom() const { return combiner_->getNumRegions() == 1; }
  Operation *soleOp() const;
  Value combine(Value total, Value term);
  Value reduce(StringRef name, Value terms);
  Value reduceInRounds(Value terms);
  Field unlessEmpty(const Field &start, function_ref<Field()> fold);

  Body &body_;
  Emitter &emit_;
  Operation *combiner_;
  const Accumulation &output_;
};

/// The one op that combines two terms, if there is one.
Operation *Fold::soleOp() const {
  if (!isCustom())
    return combiner_;
  Block &block = combiner_->getRegion(0).front();
  Operation *op = block.getTerminator()->getOperand(0).getDefiningOp();
  bool takesBoth = op && op->getNumOperands() == 2 &&
                   llvm::is_contained(op->getOperands(), block.getArgument(0)) &&
                   llvm::is_contained(op->getOperands(), block.getArgument(1));
  return takesBoth ? op : nullptr;
}

Value Fold::combine(Value total, Value term) {
  SmallVector<Value> operands = {total, term};
  if (combiner_->getOperand(0) != output_.before)
    std::swap(operands[0], operands[1]);
  if (!isCustom())
    return formula(emit_, combiner_, operands);
  Region &region = combiner_->getRegion(0);
  auto captured = llvm::map_to_vector(capturedBy(region), [&](Value scalar) {
    Field field = body_.fieldOf(scalar);
    if (!field.loops.empty())
      fail("cannot be imported with a sparse_tensor.reduce that changes between iterations");
    return field.value;
  });
  return body_.inRegion(region, operands, captured);
}

/// The dimensions of `terms` are the kept loops, then the reduced ones.
Value Fold::reduce(StringRef name, Value terms) {
  auto axes = llvm::to_vector(llvm::seq<int64_t>(std::ssize(output_.kept), rankOf(terms)));
  return emit_.apply(name, terms, {{"axes", emit_.getI64ArrayAttr(axes)}});
}

/// Round `r` joins the `r`th entry of each line with those before it.
Value Fold::reduceInRounds(Value terms) {
  bool wasSparse = isSparse(terms.getType());
  terms = wasSparse ? terms : emit_.storeAll(terms);
  auto listed = [&](Value x) { return isSparse(x.getType()) ? emit_.apply("values", x) : x; };
  // The extra 0 is what a line reads once it has ended.
  Value end = emit_.apply("nnz", terms);
  Value zero = emit_.zeros(emit_.count(1), elementOf(terms.getType()), false);
  Value values = emit_.apply("concat", {listed(terms), zero});
  Value lines = reduce("min", emit_.apply("with_values", {terms, emit_.iota(end)}));
  Value starts = listed(lines);
  Value counts = reduce("sum", emit_.onesAt(terms, emit_.getI64Type()));
  Value lengths = listed(counts);
  Value first = emit_.apply("gather", {values, starts});

  Type index = emit_.getIndexType();
  Value one = arith::ConstantIndexOp::create(emit_, emit_.location, 1);
  Value rounds = emit_.unbox(output_.kept.empty() ? counts : emit_.apply("max", counts), index);
  auto loop = scf::ForOp::create(emit_, emit_.location, one, rounds, one, first);
  emit_.setInsertionPointToStart(loop.getBody());
  Value round = emit_.box(loop.getInductionVar());
  Value total = loop.getRegionIterArg(0);
  Value goesOn =
      emit_.apply("compare", {round, lengths}, {{"predicate", emit_.getStringAttr("lt")}});
  Value next = emit_.apply("select", {goesOn, emit_.apply("add", {starts, round}), end});
  Value joined = combine(total, emit_.apply("gather", {values, next}));
  joined = emit_.castTo(total.getType(), emit_.apply("select", {goesOn, joined, total}));
  scf::YieldOp::create(emit_, emit_.location, joined);
  emit_.setInsertionPointAfter(loop);
  if (output_.kept.empty())
    return loop.getResult(0);
  Value result = emit_.apply("with_values", {lines, loop.getResult(0)});
  return wasSparse ? result : emit_.dense(result);
}

/// The `max` of no elements would fail.
Field Fold::unlessEmpty(const Field &start, function_ref<Field()> fold) {
  LoopNest &nest = body_.nest;
  Value count = emit_.product(nest.extentsOf(output_.reduced));
  if (knownCount(count))
    return knownCount(count) == 0 ? start : fold();
  // The body keeps what it builds, so that must not be inside the branch.
  if (isCustom())
    for (Value scalar : capturedBy(combiner_->getRegion(0)))
      body_.fieldOf(scalar);
  Type type = emit_.typeWith(nest.extentsOf(output_.kept), start.element(), false);
  Value hasTerms = emit_.unbox(emit_.convert(count, emit_.getI1Type()), emit_.getI1Type());
  auto branch = scf::IfOp::create(emit_, emit_.location, type, hasTerms, /*withElseRegion=*/true);
  for (Block *block : {branch.thenBlock(), branch.elseBlock()}) {
    emit_.setInsertionPointToStart(block);
    Value result = nest.whole(block == branch.thenBlock() ? fold() : start, output_.kept, false);
    scf::YieldOp::create(emit_, emit_.location, emit_.castTo(type, result));
  }
  emit_.setInsertionPointAfter(branch);
  return {branch.getResult(0), output_.kept};
}

Field Fold::of(const Field &term) {
  LoopNest &nest = body_.nest;
  Loops loops = output_.kept;
  loops.append(output_.reduced);
  Value terms = nest.stretched(term, loops);
  Operation *op = soleOp();
  StringRef name = op ? counterpartOf(op) : "";
  if (isa_and_nonnull<arith::MaxNumFOp, arith::MinNumFOp>(op)) {
    name = isa<arith::MaxNumFOp>(op) ? "maximum" : "minimum";
    Value neutral = emit_.real(name == "maximum" ? -INFINITY : INFINITY, term.element());
    terms = emit_.apply("select", {emit_.apply("isnan", terms), neutral, terms});
  } else if (op && term.element().isInteger(1) && isa<arith::OrIOp, arith::AndIOp>(op)) {
    name = isa<arith::OrIOp>(op) ? "maximum" : "minimum";
  }
  auto reduceAll = [&] {
    if (name == "multiply")
      return reduce("prod", terms);
    if (name != "add" && name != "maximum" && name != "minimum")
      return reduceInRounds(terms);
    return reduce(name == "add" ? "sum" : name.take_front(3), terms);
  };

  Field start = isCustom() ? body_.fieldOf(combiner_->getOperand(2)) : output_.initial;
  if (llvm::any_of(start.loops, [&](unsigned x) { return llvm::is_contained(output_.reduced, x); }))
    fail("cannot be imported with an identity that changes between iterations");
  if (!term.isSparse())
    return unlessEmpty(start, [&] {
      return nest.map(
          {}, {start, {reduceAll(), output_.kept}},
          [&](ValueRange x) { return combine(x[0], x[1]); }, !isCustom());
    });
  Field folded{reduceAll(), output_.kept};
  Field counts{reduce("sum", emit_.onesAt(terms, emit_.getI64Type())), output_.kept};
  Support support;
  if (output_.isSparse)
    support = isCustom() || holdsZeros(start.value) ? folded : nest.unionOf(folded, start);
  return nest.map(support, {start, folded, counts}, [&](ValueRange x) {
    Value isEmpty = emit_.apply("compare", {x[2], emit_.count(0)});
    Value result = emit_.apply("select", {isEmpty, x[0], combine(x[0], x[1])});
    if (isCustom())
      return result;
    // With each of these ops, one 0 does what many would.
    Value isFull = emit_.apply("compare", {x[2], emit_.product(nest.extentsOf(output_.reduced))});
    return emit_.apply("select",
                       {isFull, result, combine(result, emit_.integer(0, term.element()))});
  });
}

bool isAssociative(Operation *op) {
  return isNamed(op, "sparse_tensor.reduce") || counterpartOf(op) == "multiply" ||
         isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp,
             arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp, arith::AndIOp,
             arith::OrIOp, arith::XOrIOp, arith::AddIOp>(op);
}

} // namespace

DenseSet<Value> dependentsOf(Value argument) {
  Block *block = argument.getParentBlock();
  DenseSet<Value> dependent = {argument};
  for (SmallVector<Value> next = {argument}; !next.empty();)
    for (Operation *user : next.pop_back_val().getUsers())
      for (Value result : block->findAncestorOpInBlock(*user)->getResults())
        if (dependent.insert(result).second)
          next.push_back(result);
  return dependent;
}

std::optional<Field> accumulate(Body &body, const Accumulation &output) {
  if (auto summands = summandsOf(output))
    return addUp(body, *summands, output);
  if (output.reduced.empty())
    return body.fieldOf(output.after);
  Operation *combiner = output.after.getDefiningOp();
  if (!combiner || !isAssociative(combiner))
    return std::nullopt;
  for (int side : {0, 1}) {
    Value term = combiner->getOperand(1 - side);
    if (combiner->getOperand(side) == output.before && !dependentsOf(output.before).contains(term))
      return Fold(body, combiner, output).of(body.fieldOf(term));
  }
  return std::nullopt;
}

} // namespace sparse_mlir::compiler::upstream
