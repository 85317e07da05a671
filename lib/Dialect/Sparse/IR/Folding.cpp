#include "Folding.h"

#include "Inference.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler::sparse {
namespace {

bool isStatic(Value value) { return !llvm::is_contained(describe(value).shape, kAnySize); }

/// Whether the declared type of the op's result says no more of its sizes than its operands do.
bool declaresNothing(Operation *op) {
  SmallVector<Type> inferred;
  return succeeded(cast<InferTypeOpInterface>(op).inferReturnTypes(
             op->getContext(), std::nullopt, op->getOperands(), op->getRawDictionaryAttrs(),
             op->getPropertiesStorage(), {}, inferred)) &&
         conforms(describe(inferred[0]).shape, describe(op->getResult(0)).shape);
}

/// The op of the same kind that makes the operand of `op`, if it is a step that can be skipped.
template <class Op>
Op stepBefore(Op op) {
  auto earlier = op->getOperand(0).template getDefiningOp<Op>();
  return earlier && declaresNothing(earlier) ? earlier : Op();
}

/// The real number that an operand of a binary op is, if that stretches nothing.
std::optional<double> numberIn(OpFoldResult operand, Type result) {
  if (auto literal = dyn_cast<Attribute>(operand))
    return toDouble(literal);
  auto value = cast<Value>(operand);
  SplatElementsAttr splat;
  if (!matchPattern(value, m_Constant(&splat)) || (rankOf(value) > 0 && value.getType() != result))
    return std::nullopt;
  auto number = splat.getSplatValue<Attribute>();
  if (auto whole = dyn_cast<IntegerAttr>(number); whole && whole.getType().isInteger(1))
    return whole.getValue().getZExtValue();
  return isa<IntegerAttr, FloatAttr>(number) ? std::optional(toDouble(number)) : std::nullopt;
}

/// The operand of a binary op whose other one is `neutral`. The sign of a zero counts for reals, as
/// -0.0 + 0.0 is 0.0. A complex product with 1 may turn Inf into NaN, so that stays.
Value besideNeutral(Operation *op, double neutral, bool commutes) {
  Type type = op->getResultTypes()[0];
  DType dtype = describe(type).dtype;
  SmallVector<OpFoldResult> written = writtenOperands(op);
  for (unsigned side = 0; side < (commutes ? 2U : 1U) && !isComplex(dtype); ++side)
    if (std::optional<double> number = numberIn(written[1 - side], type);
        number == neutral && (isInteger(dtype) || std::signbit(*number) == std::signbit(neutral)))
      return dyn_cast<Value>(written[side]);
  return {};
}

Value transposedBack(TransposeOp op) {
  SmallVector<int64_t> order = permutationOf(op);
  if (llvm::is_sorted(order))
    return op.getInput();
  TransposeOp earlier = stepBefore(op);
  if (!earlier)
    return {};
  SmallVector<int64_t> first = permutationOf(earlier);
  for (int64_t &axis : order)
    axis = first[axis];
  return llvm::is_sorted(order) ? earlier.getInput() : Value();
}

/// A value that the op's result equals, if the two have one type.
Value equalValue(Operation *op) {
  auto first = [&] { return op->getOperand(0); };
  auto firstIf = [&](bool holds) { return holds ? first() : Value(); };
  auto dtype = [&] { return describe(first()).dtype; };
  auto repeats = [&] {
    return first().getDefiningOp() && first().getDefiningOp()->getName() == op->getName();
  };
  auto undone = [](auto op) {
    auto earlier = stepBefore(op);
    return earlier ? earlier->getOperand(0) : Value();
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](AddOp) { return besideNeutral(op, -0.0, true); })
      .Case([&](SubtractOp) { return besideNeutral(op, 0, false); })
      .Case([&](MultiplyOp) { return besideNeutral(op, 1, true); })
      .Case<DivideOp, PowOp>([&](auto) { return besideNeutral(op, 1, false); })
      .Case<MaximumOp, MinimumOp, MaskAsOp>(
          [&](auto) { return firstIf(op->getNumOperands() == 2 && first() == op->getOperand(1)); })
      .Case([&](NegateOp negate) { return undone(negate); })
      .Case([&](ConjOp conj) { return isComplex(dtype()) ? undone(conj) : first(); })
      .Case<AbsOp, ReluOp, Relu6Op, StopGradientOp>([&](auto) { return firstIf(repeats()); })
      .Case<FloorOp, CeilOp, RoundOp>(
          [&](auto) { return firstIf(isInteger(dtype()) || repeats()); })
      .Case<RealOp, CastOp, ToDenseOp, PatternOp>([&](auto) { return first(); })
      .Case([&](ConvertOp convert) {
        return first().getType() == convert.getType() ? first() : undone(convert);
      })
      .Case<ReshapeOp, BroadcastOp, ConcatOp>([&](auto) {
        return firstIf(op->getNumOperands() == 1 && (isa<ConcatOp>(op) || isStatic(first())));
      })
      .Case(transposedBack)
      .Case([&](WithValuesOp made) {
        auto values = made.getValues().getDefiningOp<ValuesOp>();
        return firstIf(values && values.getInput() == first() && declaresNothing(values));
      })
      .Default(Value());
}

/// The sizes that `dim` or `shape` reads, if its operand's type has them.
Attribute knownSizes(Operation *op) {
  Shape shape = describe(op->getOperand(0)).shape;
  if (auto dim = dyn_cast<DimOp>(op))
    shape = {shape[resolveAxis(dim.getAxis(), shape.rank())]};
  auto type = cast<ShapedType>(op->getResultTypes()[0]);
  if (llvm::is_contained(shape, kAnySize) || !type.hasStaticShape())
    return {};
  return DenseElementsAttr::get(type, ArrayRef<int64_t>(shape.begin(), shape.end()));
}

/// Two transposes are one. A default permutation depends on the layout, so both are spelt out.
LogicalResult mergeTransposes(TransposeOp op, PatternRewriter &rewriter) {
  TransposeOp earlier = stepBefore(op);
  if (!earlier || isDense(earlier.getType()) != isDense(earlier.getInput().getType()))
    return failure();
  SmallVector<int64_t> first = permutationOf(earlier);
  auto both = llvm::map_to_vector(permutationOf(op), [&](int64_t axis) { return first[axis]; });
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputMutable().set(earlier.getInput());
    op.setPermutationAttr(rewriter.getI64ArrayAttr(both));
  });
  return success();
}

/// Every op takes both layouts, so a change of layout in front of another one is not needed.
template <class Op>
LogicalResult skipConversion(Op op, PatternRewriter &rewriter) {
  auto earlier = op.getInput().template getDefiningOp<ConvertOp>();
  if (!earlier || !declaresNothing(earlier))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op.getInputMutable().set(earlier.getInput()); });
  return success();
}

} // namespace

LogicalResult Folding::fold(Operation *op, ArrayRef<Attribute>,
                            SmallVectorImpl<OpFoldResult> &results) const {
  OpFoldResult folded;
  if (isa<DimOp, ShapeOp>(op))
    folded = knownSizes(op);
  else if (Value equal = equalValue(op); equal && equal.getType() == op->getResultTypes()[0])
    folded = equal;
  if (folded)
    results.push_back(folded);
  return success(!results.empty());
}

void SparseDialect::getCanonicalizationPatterns(RewritePatternSet &results) const {
  results.add(mergeTransposes).add(skipConversion<ConvertOp>).add(skipConversion<ToDenseOp>);
}

Operation *SparseDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                              Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

Speculation::Speculatability speculatabilityOf(Operation *op) {
  auto shaped = llvm::filter_to_vector(ValueRange(op->getOperands()),
                                       [](Value operand) { return rankOf(operand) > 0; });
  bool sizesFit =
      llvm::all_of(shaped, isStatic) || (llvm::all_equal(shaped) && declaresNothing(op));
  bool mayDivideByZero = op->hasTrait<Dividing>() && !isInexact(op->getResultTypes()[0]);
  return sizesFit && !mayDivideByZero ? Speculation::Speculatable : Speculation::NotSpeculatable;
}

} // namespace sparse_mlir::compiler::sparse
