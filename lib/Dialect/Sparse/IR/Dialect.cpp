#include "Bytecode.h"
#include "Dialect/Utils/Definitions.h"
#include "sparse-mlir/Support/Words.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include "sparse-mlir/Dialect/Dialect.cpp.inc"

namespace sparse_mlir::compiler {
namespace {

LogicalResult refuseAttribute(Operation *op, StringRef name) {
  std::vector<std::string> known;
  for (StringAttr candidate : op->getName().getAttributeNames())
    if (candidate != "literals" && candidate != "callee")
      known.push_back(candidate.str());
  std::string hint = suggestion(name, known);
  if (hint.empty())
    hint = "; it takes " + (known.empty() ? "none" : llvm::join(known, ", "));
  return op->emitOpError("has no attribute '") << name << "'" << hint;
}

} // namespace

void SparseDialect::initialize() {
  addInterfaces<VersionedBytecode>();
  addTypes();
  addFamily<family::Elementwise>();
  addFamily<family::Structure>();
  addFamily<family::Math>();
  addFamily<family::Control>();
  addFamily<family::Plan>();
  addFamily<family::Kernel>();
  addFamily<family::Internal>();
  addFamily<family::Attention>();
  addFamily<family::Spgemm>();
  addFamily<family::Solve>();
  addFamily<family::Convolution>();
  addFamily<family::Selection>();
  addFamily<family::Shard>();
}

LogicalResult verifyStrictly(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (attribute.getName() != kConsumes)
      return refuseAttribute(op, attribute.getName());
  return runCheck(op, [&] {
    for (TypeRange types : {TypeRange(op->getOperands()), TypeRange(op->getResults())})
      for (Type type : types)
        if (!isa<AlignmentType, GroupingType, PlanType, TapeType>(type))
          describe(type);
  });
}

double toDouble(Attribute number) {
  if (auto integer = dyn_cast<IntegerAttr>(number))
    return integer.getValue().signedRoundToDouble();
  return cast<FloatAttr>(number).getValueAsDouble();
}

SmallVector<int64_t> toIntegers(ArrayAttr array) {
  SmallVector<int64_t> integers;
  if (array)
    for (auto element : array.getAsRange<IntegerAttr>())
      integers.push_back(element.getInt());
  return integers;
}

SmallVector<OpFoldResult> writtenOperands(Operation *op) {
  SmallVector<OpFoldResult> written(op->getOperands().begin(), op->getOperands().end());
  if (auto literals = op->getAttrOfType<ArrayAttr>("literals"))
    for (auto [position, literal] : llvm::enumerate(literals))
      if (isa<IntegerAttr, FloatAttr>(literal))
        written.insert(written.begin() + std::min(position, written.size()), literal);
  return written;
}

} // namespace sparse_mlir::compiler
