#include "Formulas.h"

namespace sparse_mlir::compiler {
namespace {

Mask emitCompare(Target &target, StringRef predicate, Lanes x, Lanes y) {
  using P = llvm::CmpInst::Predicate;
  static const llvm::StringMap<std::array<P, 3>> kPredicates = {
      {"eq", {P::FCMP_OEQ, P::ICMP_EQ, P::ICMP_EQ}},
      {"ne", {P::FCMP_UNE, P::ICMP_NE, P::ICMP_NE}},
      {"lt", {P::FCMP_OLT, P::ICMP_SLT, P::ICMP_ULT}},
      {"le", {P::FCMP_OLE, P::ICMP_SLE, P::ICMP_ULE}},
      {"gt", {P::FCMP_OGT, P::ICMP_SGT, P::ICMP_UGT}},
      {"ge", {P::FCMP_OGE, P::ICMP_SGE, P::ICMP_UGE}}};
  auto [real, whole, natural] = kPredicates.at(predicate);
  if (isInteger(x.dtype))
    return target.CreateCmp(x.dtype == DType::I1 || x.dtype == DType::UI8 ? natural : whole,
                            x.value, y.value);
  Mask mask = target.CreateCmp(real, x.value, y.value);
  if (!x.imaginary)
    return mask;
  Mask other = target.CreateCmp(real, x.imaginary, y.imaginary);
  return predicate == "eq" ? target.CreateAnd(mask, other) : target.CreateOr(mask, other);
}

Lanes emitConstant(Target &target, ConstantOp op) {
  DType dtype = describe(op.getResult()).dtype;
  auto real = [&](APFloat number) {
    bool losesInfo = false;
    if (isHalf(dtype))
      number.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &losesInfo);
    return target.CreateVectorSplat(target.lanes,
                                    llvm::ConstantFP::get(target.getContext(), number));
  };
  auto value = cast<DenseElementsAttr>(op.getValue());
  if (isInteger(dtype))
    return {dtype,
            target.CreateVectorSplat(target.lanes, target.getInt(value.getSplatValue<APInt>()))};
  if (isFloat(dtype))
    return {dtype, real(value.getSplatValue<APFloat>())};
  auto number = value.getSplatValue<std::complex<APFloat>>();
  return {dtype, real(number.real()), real(number.imag())};
}

Lanes emitElementwise(Target &target, Operation *op, ArrayRef<Lanes> operands) {
  Lanes x = operands[0];
  if (isa<CastOp>(op))
    return convert(target, x, describe(op->getResult(0)).dtype);
  if (isa<SelectOp>(op))
    return choose(target, x.value, operands[1], operands[2]);
  if (auto compare = dyn_cast<CompareOp>(op))
    return {DType::I1, emitCompare(target, compare.getPredicate(), x, operands[1])};
  if (isa<IsNanOp>(op))
    return {DType::I1, emitCompare(target, "ne", x, x)};
  if (isInteger(x.dtype))
    return emitInteger(target, op, operands);
  return isComplex(x.dtype) ? emitComplex(target, op, operands) : emitReal(target, op, operands);
}

} // namespace

Lanes emitSum(Target &target, Lanes a, Lanes b) {
  if (isInteger(a.dtype))
    return {a.dtype, a.dtype == DType::I1 ? target.CreateOr(a.value, b.value)
                                          : target.CreateAdd(a.value, b.value)};
  return {a.dtype, target.CreateFAdd(a.value, b.value),
          a.imaginary ? target.CreateFAdd(a.imaginary, b.imaginary) : nullptr};
}

Lanes emitScalarOp(Target &target, Operation *op, ArrayRef<Lanes> operands) {
  if (auto constant = dyn_cast<ConstantOp>(op))
    return emitConstant(target, constant);
  Lanes lanes = emitElementwise(target, op, operands);
  // Rounding after each op gives the same bits whether or not ops are fused.
  return isHalf(lanes.dtype) ? fromStorage(target, lanes.dtype, toStorage(target, lanes)) : lanes;
}

} // namespace sparse_mlir::compiler
