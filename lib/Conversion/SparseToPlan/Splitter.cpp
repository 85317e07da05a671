#include "Splitter.h"

#include "Dialect/Sparse/Transforms/Sizes.h"
#include "Spgemm.h"
#include "sparse-mlir/Dialect/ShardOps.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/SaveAndRestore.h"

#include <mutex>

namespace sparse_mlir::compiler {

#define GEN_PASS_DEF_SPARSESPLIT
#include "sparse-mlir/Dialect/Passes.h.inc"

namespace {

/// Errors at run time name the op that the user wrote.
Location namedLocation(Operation *op) {
  if (isa<NameLoc>(op->getLoc()))
    return op->getLoc();
  return NameLoc::get(op->getName().getIdentifier(), op->getLoc());
}

bool isScalar(Type type) {
  return type.isSignlessIntOrIndex() || (isa<FloatType>(type) && dtypeOf(type));
}

void requireSupportedTypes(TypeRange types) {
  for (Type type : types)
    if (!isScalar(type) && !isa<SparseDialect>(type.getDialect())) {
      if (describe(type).shape.rank() > kMaxRank)
        fail("has a value of rank above the limit of ", kMaxRank);
      if (!isDense(type))
        fail("has a scalar of type ", describe(type).dtype, "; keep it in a rank-0 tensor");
    }
}

struct SplitPass : impl::SparseSplitBase<SplitPass> {
  void runOnOperation() override {
    if (failed(splitPatterns(getOperation())))
      signalPassFailure();
  }
};

} // namespace

LogicalResult splitPatterns(func::FuncOp function) {
  if (function->hasAttr(kSplit))
    return success();
  if (failed(splitAgain(function)))
    return failure();
  addSizeChecks(function);
  shareEqualOps(function);
  return success();
}

LogicalResult splitAgain(func::FuncOp function) {
  static std::once_flag once;
  std::call_once(once, [] {
    addElementwiseRules();
    addStructureRules();
    addReductionRules();
    addProductRules();
    addAttentionRules();
    addSpgemmRules();
    addSolveRules();
    addConvolutionRules();
    addSelectionRules();
    addShardRules();
    addUpstreamRules();
  });
  Splitter splitter(function);
  splitter.location = namedLocation(function);
  try {
    splitter.rewrite(function);
    function->setAttr(kSplit, splitter.getUnitAttr());
    simplify(function);
    return success();
  } catch (const Error &error) {
    return reportAt(splitter.location, error.what());
  }
}

Splitter::RuleTable &Splitter::rules() {
  static RuleTable table;
  return table;
}

void Splitter::rewrite(Operation *function) {
  Region &body = function->getRegion(0);
  if (!body.hasOneBlock())
    fail(body.empty() ? "has no body" : "has several blocks; use scf.if, scf.for or scf.while");
  Block &original = body.front();
  requireSupportedTypes(original.getArgumentTypes());
  requireSupportedTypes(original.getTerminator()->getOperandTypes());
  MaskedProducts maskedProducts(function);
  llvm::SaveAndRestore whileRewriting(maskedProducts_, &maskedProducts);
  SmallVector<Location> locations(original.getNumArguments(), function->getLoc());
  Block *block = createBlock(&body, body.end(), original.getArgumentTypes(), locations);
  for (auto [old, argument] : llvm::zip(original.getArguments(), block->getArguments()))
    parts_[old] = disassemble(argument);
  rewriteOps(original);
  original.erase();
}

void Splitter::rewriteOps(Block &block) {
  for (Operation &op : block) {
    location = namedLocation(&op);
    requireSupportedTypes(op.getResultTypes());
    Results results = maskedProducts_->split(*this, &op);
    location = namedLocation(&op);
    for (auto [original, result] : llvm::zip_equal(op.getResults(), results))
      define(original, result);
  }
}

Splitter::Results Splitter::rewriteOpWith(Operation *op,
                                          ArrayRef<std::pair<Value, Parts>> operands) {
  SmallVector<Parts> own;
  for (const auto &[operand, other] : operands)
    own.push_back(std::exchange(parts_[operand], other));
  Results results = rewriteOp(op);
  for (const auto &[operand, other] : llvm::reverse(operands))
    parts_[operand] = own.pop_back_val();
  return results;
}

Splitter::Results Splitter::rewriteOp(Operation *op) {
  if (auto rule = rules().find(op->getName().getTypeID()); rule != rules().end())
    return rule->second(*this, op);
  if (isControlFlow(op) || isa<scf::YieldOp, scf::ConditionOp>(op))
    return rewriteControlFlow(op);
  if (isa<func::CallOp, func::ReturnOp, GradOp, VjpOp, PrintOp, ExpectCloseOp, FusedOp,
          ShardExpectCloseOp, CheckpointSaveOp, CheckpointRestoreOp>(op))
    return rewriteBoundary(op);
  if (isa<arith::ArithDialect>(op->getDialect())) {
    if (!llvm::all_of(op->getOperandTypes(), isScalar))
      fail("takes only scalars here; use the ops of the sparse dialect on tensors");
  } else if (!isa<SparseDialect>(op->getDialect())) {
    fail("is not supported in a graph");
  }
  // What has no rule is in split form already.
  if (llvm::any_of(op->getOperandTypes(), isSparse) || llvm::any_of(op->getResultTypes(), isSparse))
    fail("takes patterns and tensors, not sparse values");
  TypeRange types = op->getResultTypes();
  return unflatten(types, copy(op, flatten(types), flatten(op->getOperands()))->getResults());
}

Splitter::Results Splitter::rewriteControlFlow(Operation *op) {
  TypeRange types = op->getResultTypes();
  Operation *split = copy(op, flatten(types), flatten(op->getOperands()));
  for (auto [original, region] : llvm::zip(op->getRegions(), split->getRegions())) {
    if (original.empty())
      continue;
    InsertionGuard guard(*this);
    SmallVector<Type> flat = flatten(original.getArgumentTypes());
    Block *block = createBlock(&region, {}, flat, SmallVector<Location>(flat.size(), op->getLoc()));
    location = namedLocation(op);
    Results arguments = unflatten(original.getArgumentTypes(), block->getArguments());
    for (auto [old, argument] : llvm::zip(original.getArguments(), arguments))
      define(old, argument);
    rewriteOps(original.front());
  }
  return unflatten(types, split->getResults());
}

Splitter::Results Splitter::rewriteBoundary(Operation *op) {
  IRMapping mapping;
  for (Value operand : op->getOperands()) {
    Parts whole = parts(operand);
    if (isa<PrintOp>(op) && !isObject(operand.getType()))
      mapping.map(operand, box(whole.values));
    else
      mapping.map(operand, assemble(whole, operand.getType()));
  }
  Operation *cloned = clone(*op, mapping);
  cloned->setLoc(location);
  return llvm::map_to_vector<2>(cloned->getResults(),
                                [&](Value result) { return disassemble(result); });
}

Operation *Splitter::copy(Operation *op, TypeRange types, ValueRange operands) {
  OperationState state(location, op->getName(), operands, types,
                       op->getAttrDictionary().getValue());
  for (unsigned region = 0; region < op->getNumRegions(); ++region)
    state.addRegion();
  return create(state);
}

Parts Splitter::disassemble(Value whole) {
  Type type = whole.getType();
  if (!isShaped(type))
    return whole;
  ValueType described = describe(type);
  if (isSparse(type))
    return {make<PatternOp>(patternType(described.sparseRank()), whole),
            make<ValuesOp>(tensorType(1 + described.denseDims, whole), whole)};
  Value erased = refine(whole, eraseSizes(type), Shape::filled(rankOf(whole), kAnySize));
  return isPattern(type) ? Parts(erased, {}) : Parts(erased);
}

Value Splitter::assemble(const Parts &parts, Type type) {
  if (isSparse(type))
    return make<WithValuesOp>(type, {parts.pattern, parts.values});
  if (!isShaped(type))
    return parts.values;
  return refine(isPattern(type) ? parts.pattern : parts.values, type, describe(type).shape);
}

Parts Splitter::conformed(Value original, Parts parts) {
  if (isShaped(original.getType())) {
    ValueType type = describe(original);
    if (!type.isSparse())
      parts = toDense(parts);
    Shape valuesShape = type.shape;
    if (parts.pattern) {
      int sparseRank = type.sparseRank();
      parts.pattern =
          refine(parts.pattern, parts.pattern.getType(), type.shape.slice(0, sparseRank));
      valuesShape = Shape{kAnySize} + type.shape.from(sparseRank);
    }
    if (parts.values)
      parts.values = refine(parts.values, parts.values.getType(), valuesShape);
  }
  return parts;
}

SmallVector<Value> Splitter::flatten(ValueRange originals) {
  SmallVector<Value> flat;
  for (Value original : originals)
    for (Value part : {parts(original).pattern, parts(original).values})
      if (part)
        flat.push_back(part);
  return flat;
}

SmallVector<Type> Splitter::flatten(TypeRange types) {
  SmallVector<Type> flat;
  for (Type type : types) {
    if (isSparse(type))
      flat.append({patternType(describe(type).sparseRank()),
                   tensorType(1 + describe(type).denseDims, elementOf(type))});
    else
      flat.push_back(eraseSizes(type));
  }
  return flat;
}

Splitter::Results Splitter::unflatten(TypeRange types, ValueRange flat) {
  Results results;
  auto next = flat.begin();
  for (Type type : types) {
    Parts &parts = results.emplace_back();
    if (isSparse(type) || isPattern(type))
      parts.pattern = *next++;
    if (!isPattern(type))
      parts.values = *next++;
  }
  return results;
}

SizeList Splitter::denseSizesOf(const Parts &parts) {
  return parts.values ? SizeList(llvm::drop_begin(sizesOf(parts.values))) : SizeList();
}

SizeList Splitter::sizesOf(const Parts &parts) {
  return parts.isSparse() ? sizesOf(parts.pattern) + denseSizesOf(parts) : sizesOf(parts.values);
}

SizeList Splitter::requestedSizes(Operation *op, ValueRange sizes) {
  return sizesAskedFor(*this, op, llvm::map_to_vector(sizes, [&](Value x) { return dense(x); }));
}

Value Splitter::toDense(const Parts &parts) {
  return parts.isSparse() ? densify(parts.pattern, parts.values) : parts.values;
}

Value Splitter::readAt(const Parts &parts, Value pattern, int denseDims) {
  if (parts.isSparse())
    return parts.pattern == pattern
               ? parts.values
               : make<RealignOp>(parts.values.getType(),
                                 {align(parts.pattern, pattern), parts.values});
  if (parts.rank() <= denseDims)
    return parts.values;
  return readAt(pattern, pad(parts.values, rankOf(pattern) + denseDims - parts.rank(), 0));
}

} // namespace sparse_mlir::compiler
