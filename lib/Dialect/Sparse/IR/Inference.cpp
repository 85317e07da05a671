#include "Inference.h"

#include "llvm/ADT/ScopeExit.h"

namespace sparse_mlir::compiler::sparse {
namespace {

void requireAllowed(const ValueType &declared, const ValueType &inferred) {
  if (declared.isPattern != inferred.isPattern)
    fail("cannot turn ", inferred, " into ", declared,
         "; use sparse.pattern or sparse.with_values");
  if (declared.dtype != inferred.dtype)
    fail("gives elements of ", inferred.dtype, ", but its result has ", declared.dtype,
         "; change the type, or convert with sparse.cast");
  requireShape(declared.shape, inferred.shape);
  if (declared.isSparse() && !inferred.isSparse())
    fail("has a sparse result, but a dense operand has no pattern to give it; use "
         "sparse.from_dense or sparse.mask_as");
  requireSparseRank(declared, inferred.sparseRank(), "its result");
}

/// With every size that either type knows.
Type refined(Type declared, const ValueType &inferred) {
  Shape shape = describe(declared).shape;
  for (int axis = 0; axis < shape.rank(); ++axis)
    shape[axis] = shape[axis] == kAnySize ? inferred.shape[axis] : shape[axis];
  return shape == describe(declared).shape ? declared : reshapedType(declared, shape);
}

} // namespace

void requireDeclared(Operation *op, ArrayRef<ValueType> inferred) {
  if (op->getNumResults() != inferred.size())
    fail("gives ", inferred.size(), " results, but has ", op->getNumResults());
  for (auto [result, type] : llvm::zip(op->getResults(), inferred))
    requireAllowed(describe(result), type);
}

LogicalResult refineTypes(OperationName name, std::optional<Location> location, ValueRange operands,
                          DictionaryAttr attributes, OpaqueProperties properties,
                          SmallVectorImpl<Type> &types, ResultTypes (*infer)(Operation *)) {
  MLIRContext *context = name.getContext();
  // In no block, and only so that `infer` has the op's accessors.
  Operation *op = Operation::create(location.value_or(UnknownLoc::get(context)), name, types,
                                    operands, NamedAttrList(attributes), properties, {}, 0);
  llvm::scope_exit destroy([&] { op->destroy(); });
  try {
    ResultTypes inferred = infer(op);
    if (types.empty()) {
      for (ValueType type : inferred) {
        // What other ops make of a factored matrix is a plain one.
        type.isFactors &= isa<FactorOp>(op);
        types.push_back(typeOf(context, type));
      }
      return success();
    }
    requireDeclared(op, inferred);
    for (auto [declared, type] : llvm::zip(types, inferred))
      declared = refined(declared, type);
    return success();
  } catch (const Error &error) {
    return emitOptionalError(location, "'", name.getStringRef(), "' op ", error.what());
  }
}

std::optional<ValueType> chosenResult(Operation *op) {
  return op->getNumResults() == 0 ? std::nullopt : std::optional(describe(op->getResult(0)));
}

ValueType neededResult(Operation *op) {
  if (op->getNumResults() == 0)
    fail("needs the type of its result, which says what it does");
  return describe(op->getResult(0));
}

ValueType storedAsChosen(Operation *op, ValueType type) {
  if (type.isSparse())
    return type;
  ValueType chosen = chosenResult(op).value_or(type);
  return {chosen.isSparse() ? chosen.layout : Layout::Coo, type.dtype, type.shape,
          chosen.denseDims};
}

void requireRank(Value value, int rank, const char *what) {
  if (rankOf(value) != rank)
    fail("needs ", what, " of rank ", rank, ", but has ", describe(value));
}

bool mayEqual(const Shape &a, const Shape &b) {
  return std::ranges::equal(
      a, b, [](int64_t x, int64_t y) { return x == y || x == kAnySize || y == kAnySize; });
}

void requireShape(const Shape &found, const Shape &expected, const char *what) {
  if (!mayEqual(found, expected))
    fail("needs the shape of ", what, " to be ", expected, ", but it is ", found);
}

void requireSparseRank(const ValueType &found, int rank, const char *what) {
  if (found.isSparse() && found.sparseRank() != rank)
    fail("needs ", what, " to have ", rank, " sparse dimensions, but ", found, " has ",
         found.sparseRank(), rank == 0 ? "; make it a tensor" : "; change dense_dims");
}

void requireSameDenseDims(const ValueType &a, const ValueType &b) {
  if (a.isSparse() && b.isSparse() && a.sparseRank() != b.sparseRank())
    fail("needs the same sparse dimensions in ", a, " and ", b, "; change dense_dims");
}

Shape broadcastStatic(const Shape &a, const Shape &b) {
  int rank = std::max(a.rank(), b.rank());
  Shape result = a.padded(rank);
  Shape other = b.padded(rank);
  for (int axis = 0; axis < rank; ++axis) {
    if (result[axis] == 1 || (result[axis] == kAnySize && other[axis] != 1))
      result[axis] = other[axis];
    else if (other[axis] != 1 && other[axis] != kAnySize && other[axis] != result[axis])
      fail("cannot broadcast the shapes ", a, " and ", b);
  }
  return result;
}

void requireSizes(Operation *op, ValueRange sizes) {
  Shape shape = neededResult(op).shape;
  if (sizes.size() == 1 && rankOf(sizes[0]) == 1)
    return requireShape(describe(sizes[0]).shape, {shape.rank()}, "its sizes");
  int64_t open = llvm::count(shape, kAnySize);
  if (static_cast<int64_t>(sizes.size()) != open || !llvm::all_of(sizes.getTypes(), isCount))
    fail("needs one tensor<i64> for each of the ", open, " '?' of its result, or one 1-D shape, ",
         "but has ", sizes.size(), " sizes");
}

} // namespace sparse_mlir::compiler::sparse
