// Ops are replaced in order. A cast, a *bridge*, gives a new value the type of the old one, so that
// the ops still to come see their operands' encodings.
#include "Body.h"
#include "Formulas.h"
#include "Rules.h"
#include "sparse-mlir/Conversion/UpstreamToSparse.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"

namespace sparse_mlir::compiler::upstream {
namespace {

bool hasEncodings(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isEncoded) ||
         llvm::any_of(op->getResultTypes(), isEncoded);
}

/// The rest of the compiler knows `arith` on scalars, and a few ops of `tensor`.
bool needsReplacing(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return hasEncodings(op) ||
           isa<SparseElementsAttr, DenseResourceElementsAttr>(constant.getValue());
  if (dialect == "arith")
    return op->getNumOperands() > 0 && isa<TensorType>(op->getOperand(0).getType());
  if (isa<tensor::DimOp, tensor::ExtractOp, tensor::FromElementsOp, tensor::CastOp>(op))
    return hasEncodings(op);
  return llvm::is_contained<StringRef>(
      {"bufferization", "complex", "linalg", "math", "sparse_tensor", "tensor"}, dialect);
}

bool needsImport(func::FuncOp function) {
  auto check = [](Operation *op) {
    return needsReplacing(op) || hasEncodings(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return llvm::any_of(function.getArgumentTypes(), isEncoded) ||
         llvm::any_of(function.getResultTypes(), isEncoded) ||
         function.walk(check).wasInterrupted();
}

Value importConstant(Emitter &emit, arith::ConstantOp op) {
  auto type = cast<RankedTensorType>(op.getType()).dropEncoding();
  describe(type);
  auto listed = [&](DenseElementsAttr elements, ShapedType shaped) -> Value {
    return arith::ConstantOp::create(emit, emit.location, elements.reshape(shaped));
  };
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(op.getValue())) {
    AsmResourceBlob *blob = resource.getRawHandle().getBlob();
    bool isSplat = false;
    if (!blob || type.getElementType().isInteger(1) ||
        !DenseElementsAttr::isValidRawBuffer(type, blob->getData(), isSplat))
      fail("cannot be imported: its resource does not hold its elements");
    return listed(DenseElementsAttr::getFromRawBuffer(type, blob->getData()), type);
  }
  Extents extents = emit.extentsOf(type.getShape(), {});
  auto entries = dyn_cast<SparseElementsAttr>(op.getValue());
  if (!entries) {
    auto elements = dyn_cast<DenseElementsAttr>(op.getValue());
    if (!elements)
      fail("must list its elements as dense<...> or sparse<...>");
    return isZero(constantOf(op)) ? emit.zeros(extents, type.getElementType(), true)
                                  : listed(elements, type);
  }
  if (type.getRank() == 0)
    fail("must list its element as dense<...>");
  DenseElementsAttr indices = entries.getIndices();
  int64_t count = indices.getType().getDimSize(0);
  auto numbers = llvm::to_vector(indices.getValues<int64_t>());
  DenseSet<ArrayRef<int64_t>> positions;
  for (ArrayRef<int64_t> rest = numbers; !rest.empty(); rest = rest.drop_front(type.getRank()))
    if (!positions.insert(rest.take_front(type.getRank())).second)
      fail("lists a position twice");
  Value coordinates = listed(indices, indices.getType().clone({count, type.getRank()}));
  return emit.fromCoordinates(emit.transpose(coordinates, {1, 0}),
                              listed(entries.getValues(), entries.getValues().getType()), extents);
}

/// An op of `arith`, `math` or `complex`, on tensors or on scalars.
Value importElementwise(Emitter &emit, Operation *op) {
  if (op->getNumResults() != 1)
    fail("cannot be imported as an elementwise op");
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return importConstant(emit, constant);
  Value result = op->getResult(0);
  if (op->getNumOperands() == 0 && constantOf(result))
    return emit.constant(constantOf(result), result.getType());
  if (op->getNumOperands() == 0)
    fail("cannot be imported as an elementwise op");
  LoopNest nest(emit, emit.extentsOf(imported(op->getOperand(0))));
  Loops loops = nest.allLoops();
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return nest.read(imported(operand), emit.getMultiDimIdentityMap(loops.size()));
  });
  return nest.whole(elementwise(nest, op, operands), loops,
                    isSparse(importedType(result.getType())));
}

class Importer {
public:
  explicit Importer(func::FuncOp function) : emit(function), function_(function) {}

  void run();

  Emitter emit;

private:
  void importBlock(Block &block);
  void replace(Operation *op);
  /// Changes the type of a value of an op that stays.
  void retype(Value value, bool comesFromOutside = false);
  Value bridge(Value value, Type type);
  void removeScaffolding();

  func::FuncOp function_;
  /// Uses of the results that the source does not use, so that they are not swept up.
  SetVector<Operation *> holders_;
};

Value Importer::bridge(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(emit, emit.location, type, value).getResult(0);
}

void Importer::retype(Value value, bool comesFromOutside) {
  Type type = value.getType();
  if (!isEncoded(type))
    return;
  SmallVector<OpOperand *> uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
  value.setType(importedType(type));
  emit.setInsertionPointAfterValue(value);
  Value bridged = bridge(comesFromOutside ? conform(emit, value, type) : value, type);
  for (OpOperand *use : uses)
    use->set(bridged);
}

void Importer::replace(Operation *op) {
  emit.setInsertionPoint(op);
  StringRef dialect = op->getName().getDialectNamespace();
  Results results;
  if (dialect == "linalg")
    results = importLinalg(emit, op);
  else if (dialect == "sparse_tensor")
    results = importSparseTensor(emit, op);
  else if (dialect == "tensor" || dialect == "bufferization")
    results = importTensor(emit, op);
  else
    results = {importElementwise(emit, op)};
  for (auto [old, result] : llvm::zip_equal(op->getResults(), results)) {
    Type type = old.getType();
    // What upstream shows as a memref stays a tensor, for `bufferization.to_tensor` to take.
    if (isa<MemRefType>(type)) {
      for (Operation *user : old.getUsers())
        if (!isNamed(user, "bufferization.to_tensor") && !holders_.contains(user))
          fail("can be imported only if bufferization.to_tensor alone uses its memref");
      old.replaceAllUsesWith(bridge(result, type));
      continue;
    }
    old.replaceAllUsesWith(isa<ShapedType>(type) ? bridge(conform(emit, result, type), type)
                                                 : emit.unbox(result, type));
  }
  op->erase();
}

void Importer::importBlock(Block &block) {
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
    if (isa<UnrealizedConversionCastOp>(op)) // A bridge.
      continue;
    emit.location = namedLocation(op);
    if (op->getNumResults() > 0 && op->use_empty()) {
      emit.setInsertionPointAfter(op);
      holders_.insert(
          UnrealizedConversionCastOp::create(emit, emit.location, TypeRange(), op->getResults()));
    }
    if (isNamed(op, "sparse_tensor.foreach")) {
      emit.setInsertionPoint(op);
      op = loopOverEntries(emit, op);
    } else if (needsReplacing(op)) {
      replace(op);
      continue;
    }
    for (OpOperand &operand : op->getOpOperands())
      if (isEncoded(operand.get().getType()))
        operand.set(imported(operand.get()));
    // What one of our ops gives may lack the zeros that its declared encoding stores.
    for (Value result : op->getResults())
      retype(result, isa_and_nonnull<SparseDialect>(op->getDialect()));
    for (Region &region : op->getRegions())
      for (Block &inner : region) {
        for (Value argument : inner.getArguments())
          retype(argument);
        importBlock(inner);
      }
  }
}

/// The bridges, and what was built in case it would be needed.
void Importer::removeScaffolding() {
  for (Operation *holder : holders_)
    for (OpOperand &held : holder->getOpOperands())
      held.set(imported(held.get()));
  function_.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (!holders_.contains(op) && isOpTriviallyDead(op))
      op->erase();
  });
  for (Operation *holder : holders_)
    holder->erase();
}

void Importer::run() {
  emit.location = namedLocation(function_);
  auto importAll = [](TypeRange types) { return llvm::map_to_vector(types, importedType); };
  function_.setType(emit.getFunctionType(importAll(function_.getArgumentTypes()),
                                         importAll(function_.getResultTypes())));
  if (function_.isExternal())
    return;
  if (!function_.getBody().hasOneBlock())
    fail("has several blocks; use scf.if, scf.for or scf.while");
  // It would pass for a bridge.
  forEachOp(function_, [&](Operation *op) {
    if (!isa<UnrealizedConversionCastOp>(op))
      return;
    emit.location = namedLocation(op);
    fail("is not supported in a graph");
  });
  for (Value argument : function_.getArguments())
    retype(argument, function_.isPublic());
  importBlock(function_.front());
  removeScaffolding();
}

} // namespace
} // namespace sparse_mlir::compiler::upstream

mlir::LogicalResult sparse_mlir::compiler::importUpstream(mlir::ModuleOp module) {
  auto functions = llvm::filter_to_vector(module.getOps<func::FuncOp>(), upstream::needsImport);
  if (functions.empty())
    return success();
  module.getContext()->loadDialect<SparseDialect, scf::SCFDialect>();
  for (func::FuncOp function : functions) {
    upstream::Importer importer(function);
    try {
      importer.run();
    } catch (const Error &error) {
      // What nothing calls need not run.
      if (function.isPublic() || !SymbolTable::symbolKnownUseEmpty(function, module))
        return reportAt(importer.emit.location, error.what());
      function.erase();
    }
  }
  return verify(module);
}
