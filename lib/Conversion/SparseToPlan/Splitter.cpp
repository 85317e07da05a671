#include "Splitter.h"

#include "Dialect/Sparse/Transforms/Sizes.h"
#include "Spgemm.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"
#include "sparse-mlir/Dialect/Plan/Transforms/StaticSizes.h"
#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"
#include "sparse-mlir/Dialect/Runtime/Transforms/PlanMemory.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Transforms.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/SaveAndRestore.h"

namespace sparse_mlir::compiler {

namespace {

bool isScalar(Type type) {
  return type.isSignlessIntOrIndex() || (isa<FloatType>(type) && dtypeOf(type));
}

void requireSupportedTypes(TypeRange types) {
  for (Type type : types)
    if (!isScalar(type) && !type.hasTrait<Counted>()) {
      if (describe(type).shape.rank() > kMaxRank)
        fail("has a value of rank above the limit of ", kMaxRank);
      if (!isDense(type))
        fail("has a scalar of type ", describe(type).dtype, "; keep it in a rank-0 tensor");
    }
}

} // namespace

void attachSplitRules(MLIRContext &context) {
  forEach(sparse::Families(), [&](auto family) { attachSplitRules(family, context); });
  attachSplitRules(UpstreamOps(), context);
}

bool needsSplitting(Operation *op) {
  if (isa_and_nonnull<PlanDialect, rt::RuntimeDialect, scf::SCFDialect, func::FuncDialect>(
          op->getDialect()))
    return false;
  return !op->hasTrait<WholeValues>() && !isa<tensor::ExtractOp>(op) &&
         (!isa_and_nonnull<arith::ArithDialect>(op->getDialect()) ||
          llvm::any_of(op->getResultTypes(), isObject));
}

LogicalResult convertToPlan(func::FuncOp function) {
  rt::eraseReferenceCounts(function);
  bool isSplit = function->hasAttr(kSplit);
  if (isSplit)
    forEachOp(function, [&](Operation *op) { isSplit &= !needsSplitting(op); });
  if (isSplit) {
    eraseStaticSizes(function);
    return success();
  }
  if (failed(sparse::decompose(function)) || failed(splitAgain(function)))
    return failure();
  addSizeChecks(function);
  shareEqualOps(function);
  return success();
}

LogicalResult splitAgain(func::FuncOp function) {
  Splitter splitter(function);
  splitter.location = namedLocation(function);
  try {
    splitter.rewrite(function);
    function->setAttr(kSplit, splitter.getUnitAttr());
    eraseStaticSizes(function);
    simplify(function);
    return success();
  } catch (const Error &error) {
    return reportAt(splitter.location, error.what());
  }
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
  if (auto splittable = dyn_cast<SplittableOp>(op)) {
    Results results;
    splittable.split(*this, results);
    return results;
  }
  if (isControlFlow(op) || isa<scf::YieldOp, scf::ConditionOp>(op))
    return rewriteControlFlow(op);
  if (op->hasTrait<WholeValues>() || op->hasTrait<Generated>() ||
      isa<func::CallOp, func::ReturnOp>(op))
    return rewriteBoundary(op);
  if (isa<arith::ArithDialect>(op->getDialect())) {
    if (!llvm::all_of(op->getOperandTypes(), isScalar))
      fail("takes only scalars here; use the ops of the sparse dialect on tensors");
  } else if (!isa<PlanDialect>(op->getDialect())) {
    fail("is not supported in a graph");
  }
  // What is left is scalar, or an op of `plan` that an earlier pass wrote.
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
  for (Value operand : op->getOperands())
    mapping.map(operand, assemble(parts(operand), operand.getType()));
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
  return sparse::sizesAskedFor(*this, op,
                               llvm::map_to_vector(sizes, [&](Value x) { return dense(x); }));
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
