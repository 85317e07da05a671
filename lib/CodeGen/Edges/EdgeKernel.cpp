#include "EdgeKernel.h"

#include "CodeGen/Scalar/Formulas.h"

namespace sparse_mlir::compiler {

using kernels::EdgeRole;

SmallVector<BodyPort> portsOf(EdgeMapOp op) {
  Block &body = op.getBody().front();
  SmallVector<Value> values(body.getArguments());
  llvm::append_range(values, body.back().getOperands());
  SmallVector<BodyPort> ports;
  for (auto [spec, value] : llvm::zip(kernels::decodePorts(toIntegers(op.getPorts())), values)) {
    Value plan = spec.plan < 0 ? Value() : op.getInputs()[spec.plan];
    Value tensor = isRead(spec.role) ? op.getInputs()[spec.operand]
                                     : op.getResult(ports.size() - body.getNumArguments());
    bool isParameter = !plan && rankOf(tensor) < op.getRank();
    ports.push_back({spec.role, value, describe(value).dtype, plan, isParameter, spec.base >= 0});
  }
  return ports;
}

void emitEdgeBody(Target &target, EdgeMapOp op, DenseMap<Value, Lanes> &values) {
  for (Operation &inner : op.getBody().front().without_terminator()) {
    auto operands = llvm::map_to_vector(inner.getOperands(), [&](Value x) { return values.at(x); });
    values[inner.getResult(0)] = emitScalarOp(target, &inner, operands);
  }
}

llvm::Value *combine(Target &target, EdgeRole role, llvm::Value *known, llvm::Value *more) {
  if (role != EdgeRole::Max && role != EdgeRole::Min)
    return target.CreateFAdd(known, more);
  Mask beats =
      role == EdgeRole::Max ? target.CreateFCmpOGT(more, known) : target.CreateFCmpOLT(more, known);
  return target.CreateSelect(isNan({&target, more}), more, target.CreateSelect(beats, more, known));
}

} // namespace sparse_mlir::compiler
