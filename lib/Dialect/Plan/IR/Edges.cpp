#include "Form.h"
#include "sparse-mlir/Kernels/Edges/Ports.h"

namespace sparse_mlir::compiler::plan {
namespace {

using kernels::EdgePortSpec;
using kernels::EdgeRole;

/// Whether input `position` is there and passes `test`.
bool hasInput(ValueRange inputs, int64_t position, bool (*test)(Type)) {
  return position >= 0 && position < std::ssize(inputs) && test(inputs[position].getType());
}

bool isWellFormed(const EdgePortSpec &port, ValueRange inputs) {
  bool hasPlan = hasInput(inputs, port.plan, [](Type type) { return isa<GroupingType>(type); });
  if (port.role > EdgeRole::Min || (!hasPlan && port.plan != -1) ||
      (port.base != -1 &&
       !(hasPlan && port.role == EdgeRole::Sum && hasInput(inputs, port.base, isDense))))
    return false;
  if (isRead(port.role))
    return hasInput(inputs, port.operand, isDense);
  if (port.role == EdgeRole::SumScalar || (port.role == EdgeRole::Sum && !hasPlan))
    return !hasPlan && hasInput(inputs, port.operand, isSizes);
  return port.operand == -1 && hasPlan == (port.role != EdgeRole::Write);
}

bool hasWellFormedPorts(auto op) {
  std::vector<EdgePortSpec> ports = kernels::decodePorts(toIntegers(op.getPorts()));
  return op.getPorts().size() == ports.size() * EdgePortSpec::kFields &&
         ports.size() <= kernels::kMostEdgePorts &&
         llvm::all_of(ports, [&](const auto &port) { return isWellFormed(port, op.getInputs()); });
}

bool isWellFormed(EdgeMapFitsOp op) {
  return hasWellFormedPorts(op) && op.getEqual().size() % 2 == 0 &&
         llvm::all_of(toIntegers(op.getEqual()),
                      [&](int64_t input) { return hasInput(op.getInputs(), input, isSizes); });
}

bool isNumber(Value value) {
  return isDense(value.getType()) && rankOf(value) == 0 && !isComplex(describe(value).dtype);
}

/// The reads come first, and the body has the element types of the ports.
bool matchesBody(EdgeMapOp op) {
  Block &body = op.getBody().front();
  std::vector<EdgePortSpec> ports = kernels::decodePorts(toIntegers(op.getPorts()));
  if (body.empty() || !isa<YieldOp>(body.back()) ||
      body.back().getNumOperands() != op.getNumResults() ||
      ports.size() != body.getNumArguments() + op.getNumResults())
    return false;
  for (auto [port, argument] : llvm::zip(ports, body.getArguments()))
    if (!isRead(port.role) || !isNumber(argument) ||
        !Form::has(op.getInputs()[port.operand], describe(argument).dtype))
      return false;
  Value order;
  for (auto [port, value, result] : llvm::zip(ArrayRef(ports).take_back(op.getNumResults()),
                                              body.back().getOperands(), op.getResults())) {
    DType dtype = describe(result).dtype;
    Value plan = port.plan < 0 ? order : op.getInputs()[port.plan];
    if (isRead(port.role) || !Form::has(value, dtype) || (order && plan != order) ||
        (port.role != EdgeRole::Write && (!isFloat(dtype) || isHalf(dtype))) ||
        (port.base >= 0 && !Form::has(op.getInputs()[port.base], dtype)))
      return false;
    order = plan;
  }
  return llvm::all_of(body.without_terminator(), [](Operation &inner) {
    return (inner.hasTrait<Elementwise>() || isa<ConstantOp>(inner)) &&
           isNumber(inner.getResult(0));
  });
}

} // namespace

LogicalResult EdgeMapOp::verify() {
  return verifyPlanOp(*this, [&](Form) { return hasWellFormedPorts(*this) && matchesBody(*this); });
}

Extents EdgeMapOp::inferSizes(SizeSource &s, unsigned result) {
  EdgePortSpec port =
      kernels::decodePorts(toIntegers(getPorts()))[getBody().getNumArguments() + result];
  int rank = rankOf(getResult(result));
  if (port.operand >= 0)
    return s.contents(getInputs()[port.operand], rank);
  Extents space = s.contents(getSpace(), rank);
  return port.plan < 0 ? space : withAxis(space, 0, s.side(getInputs()[port.plan], 0));
}

std::optional<SizeCondition> EdgeMapOp::sizeCondition(SizeSource &) { return std::nullopt; }
StringRef EdgeMapOp::getRuntimeCallee() { return "edge_map"; }

SPARSE_ADD_FAMILY(PlanDialect, EdgesOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Edges.cpp.inc"
