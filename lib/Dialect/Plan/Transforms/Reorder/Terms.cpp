#include "Terms.h"

namespace sparse_mlir::compiler::plan {
namespace {

constexpr int kMostOpenedOps = 16;

/// The terms of one op; none if it is not linear in this way.
Terms open(Edges &edges, const Term &term, int rank) {
  Operation *op = term.value.getDefiningOp();
  auto operand = [&](unsigned index, bool negates = false) {
    return Term{op->getOperand(index), term.isNegated != negates, term.scales};
  };
  // An argument has the type that the user wrote, which no op of `plan` should meet.
  if (!op || (isa<RefineOp>(op) && op->getOperand(0).getType() != term.value.getType()))
    return {};
  if (op->hasTrait<ChecksOperand>() || isa<BroadcastOp, NegateOp>(op))
    return {operand(0, isa<NegateOp>(op))};
  if (isa<AddOp, SubtractOp>(op))
    return {operand(0), operand(1, isa<SubtractOp>(op))};
  if (!isa<MultiplyOp, DivideOp>(op))
    return {};
  for (unsigned side : {1U, 0U})
    if (Value factor = op->getOperand(side);
        edges.isUniform(factor, rank - 1, rank) && (side == 1 || isa<MultiplyOp>(op))) {
      Term scaled = operand(1 - side);
      scaled.scales.push_back({factor, isa<DivideOp>(op)});
      return {scaled};
    }
  return {};
}

} // namespace

Value Term::scaled(GraphBuilder &builder, Value other) const {
  for (const Scale &scale : llvm::reverse(scales)) {
    Value factor = builder.convert(scale.factor, elementOf(other.getType()));
    other = scale.divides ? builder.map<DivideOp>({other, factor})
                          : builder.map<MultiplyOp>({other, factor});
  }
  return other;
}

Terms termsOf(Edges &edges, Value value, function_ref<bool(Value)> opens) {
  Terms terms;
  Terms pending = {Term{value}};
  for (int opened = 0; !pending.empty();) {
    Term term = pending.pop_back_val();
    Terms inner =
        opened < kMostOpenedOps && opens(term.value) ? open(edges, term, rankOf(value)) : Terms();
    if (inner.empty())
      terms.push_back(term);
    else
      ++opened;
    llvm::append_range(pending, llvm::reverse(inner));
  }
  return terms;
}

void accumulate(GraphBuilder &builder, Value &total, Value term, bool isNegated) {
  if (!total)
    total = isNegated ? builder.map<NegateOp>(term) : term;
  else
    total = isNegated ? builder.map<SubtractOp>({total, term}) : builder.map<AddOp>({total, term});
}

bool hasWeight(GemmOp op) {
  return rankOf(op.getRhs()) == 2 && !op.getTransposeLhs() && !op.getBias() && !op.getRelu() &&
         isFloat(describe(op.getResult()).dtype);
}

Value weightOf(GraphBuilder &builder, GemmOp op) {
  return op.getTransposeRhs() ? builder.transpose(op.getRhs(), {1, 0}) : Value(op.getRhs());
}

} // namespace sparse_mlir::compiler::plan
