#include "Bytecode.h"
#include "Folding.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.cpp.inc"
#include "sparse-mlir/Dialect/Sparse/IR/Interfaces.cpp.inc"

namespace sparse_mlir::compiler {

void SparseDialect::initialize() {
  addInterfaces<VersionedBytecode, sparse::Folding>();
  addTypes();
  forEach(sparse::Families(), [&](auto family) { addFamily(family); });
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
