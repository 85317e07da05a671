#include "ProductPlan.h"

#include "sparse-mlir/Kernels/Spgemm/Spgemm.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::PatternKernels;
using kernels::ProductPatternKernels;

/// The shapes of two sparse factors that fit.
struct ProductShape {
  ProductShape(const Shape &first, const Shape &second)
      : lhs(FactorShape::ofLhs(first)), rhs(FactorShape::ofRhs(second)),
        batch(lhs.batch.rank() < rhs.batch.rank() ? rhs.batch : lhs.batch) {
    auto refuse = [&](const auto &...cause) {
      fail("cannot multiply sparse ", first, " by sparse ", second, ": ", cause...);
    };
    auto endsBatch = [&](const Shape &own) { return batch.from(batch.rank() - own.rank()) == own; };
    if (lhs.inner != rhs.inner)
      refuse("the inner sizes ", lhs.inner, " and ", rhs.inner, " differ");
    if (!endsBatch(lhs.batch) || !endsBatch(rhs.batch))
      refuse("the batches differ, and a sparse dimension is never stretched");
  }

  Shape result() const { return batch + lhs.outer + rhs.outer; }
  bool endsInVector() const { return rhs.outer.rank() == 0; }
  /// The dimensions of the batch that one first operand serves.
  Shape lhsCopies() const { return batch.slice(0, batch.rank() - lhs.batch.rank()); }

  FactorShape lhs, rhs;
  Shape batch;
};

/// All dimensions but the last as rows, in the form that the pattern has.
PatternArrays asMatrix(Context &context, const Pattern &pattern, DType type) {
  PatternArrays matrix = PatternArrays::of(context, pattern, type, pattern.hasOffsets());
  matrix.shape = {pattern.rowCount(), pattern.columnCount()};
  return matrix;
}

void useRows(Context &context, PatternArrays &matrix) {
  if (!matrix.rows)
    matrix = PatternArrays::of(context, *matrix.finish(), matrix.columns->dtype(), false);
}

/// Reads `matrix` as of `shape`, and moves a dimension of size 1, which keeps the entries' order.
void moveUnitDimension(Context &context, PatternArrays &matrix, const Shape &shape,
                       const Shape &permutation) {
  useRows(context, matrix);
  auto size = [&](int axis) { return shape[static_cast<int>(permutation[axis])]; };
  PatternArrays moved =
      PatternArrays::allocate(context, {size(0) * size(1), size(2)}, matrix.columns->elements(),
                              matrix.columns->dtype(), false);
  context.kernels<PatternKernels>().permute(context.stream(), matrix.view(), shape, permutation,
                                            moved.rows->array(), moved.columns->array());
  matrix = moved;
}

/// Reshapes `matrix` to a single column.
void makeColumn(Context &context, PatternArrays &matrix) {
  moveUnitDimension(context, matrix, Shape{1} + matrix.shape, {1, 2, 0});
}

/// The indices of one matrix along its rows (0) or columns (1).
struct Along {
  PatternArrays *matrix;
  int axis;

  Ref<Tensor> &indices() const { return axis == 0 ? matrix->rows : matrix->columns; }
};

/// Compresses the indices of a dimension that matrices share, keeping their order, if it is far
/// larger than their count of entries. Gives the old index for each new one, or null if it is not.
Ref<Tensor> shrink(Context &context, std::span<const Along> uses, int64_t entries) {
  constexpr int64_t kMostPerEntry = 8;
  constexpr int64_t kNegligible = 1 << 16;
  int64_t size = uses[0].matrix->shape[uses[0].axis];
  if (size <= kMostPerEntry * entries + kNegligible)
    return {};
  int64_t count = 0;
  for (const Along &use : uses)
    count += use.matrix->columns->elements();
  DType type = uses[0].matrix->columns->dtype();
  kernels::Stream &stream = context.stream();
  PatternArrays keys{{size, 1}, {}, context.allocate(type, {count}), context.zeros(type, {count})};
  char *next = keys.rows->array().as<char>();
  for (const Along &use : uses) {
    useRows(context, *use.matrix);
    stream.copy(next, use.indices()->data(), use.indices()->bytes());
    next += use.indices()->bytes();
  }
  Ref<Tensor> order = context.allocate(type, {count});
  context.kernels<kernels::SortKernels>().sort(stream, keys.view(), false, order->array());
  for (const Along &use : uses) {
    Ref<Tensor> places = context.allocate(type, use.indices()->shape());
    context.kernels<ProductPatternKernels>().locate(stream, keys.rows->array(), count,
                                                    use.indices()->array(), places->elements(),
                                                    places->array());
    use.indices() = places;
    use.matrix->shape[use.axis] = count;
  }
  return keys.rows;
}

/// The matrices of a `ProductPlan`, while it is made.
class Matrices {
public:
  /// `mask` may be null.
  Matrices(Context &context, const ProductShape &shape, Pattern &lhs, const Pattern &rhs,
           const Pattern *mask)
      : context_(context), shape_(shape), lhsEntries_(lhs.nnz()) {
    Ref<Pattern> repeated = repeat(context, lhs, shape.lhsCopies());
    int64_t entries = repeated->nnz() + rhs.nnz() + (mask ? mask->nnz() : 0);
    DType type = std::max({repeated->indexType(), rhs.indexType(), context.indexTypeFor(entries),
                           mask ? mask->indexType() : DType::I32});
    lhs_ = asMatrix(context, *repeated, type);
    rhs_ = asMatrix(context, rhs, type);
    if (mask)
      result_ = asMatrix(context, *mask, type);
    if (shape.endsInVector()) {
      makeColumn(context, rhs_);
      if (mask)
        makeColumn(context, result_);
    }
    stackBatch();
    auto shrinkShared = [&](Along first, Along second) {
      std::array uses{first, second};
      return shrink(context, std::span(uses).first(second.matrix->columns ? 2 : 1), entries);
    };
    rowKeys_ = shrinkShared({&lhs_, 0}, {&result_, 0});
    shrinkShared({&lhs_, 1}, {&rhs_, 0});
    columnKeys_ = shrinkShared({&rhs_, 1}, {&result_, 1});
    useOffsets(type);
  }

  /// Finds the pattern of the whole product, and gives it in the operands' terms.
  Ref<Pattern> multiply() {
    const auto &family = context_.kernels<ProductPatternKernels>();
    Shape shape{lhs_.shape[0], rhs_.shape[1]};
    Ref<Tensor> offsets = context_.allocate(DType::I64, {shape[0] + 1});
    auto *starts = offsets->array().as<int64_t>();
    const void *draft = family.findOffsets(context_.stream(), lhs_.view(), rhs_.view(), starts);
    int64_t nnz = 0;
    context_.download(&nnz, starts + shape[0], sizeof(nnz));
    DType type = std::max(lhs_.columns->dtype(), context_.indexTypeFor(nnz));
    result_ = {shape, withIndexType(context_, *offsets, type), {}, context_.allocate(type, {nnz})};
    if (nnz > 0)
      family.findColumns(context_.stream(), lhs_.view(), rhs_.view(), starts, draft,
                         result_.columns->array());
    useOffsets(type);
    return unstackedResult();
  }

  Ref<ProductPlan> plan() const {
    auto plan = make<ProductPlan>();
    plan->lhs = lhs_.finish();
    plan->rhs = rhs_.finish();
    plan->result = result_.finish();
    plan->lhsCopies = shape_.lhsCopies().elements();
    plan->lhsEntries = lhsEntries_;
    return plan;
  }

private:
  /// Makes the columns of `lhs_` count through the stacked rows of `rhs_`.
  void stackBatch() {
    if (shape_.rhs.batch.rank() == 0)
      return;
    useRows(context_, lhs_);
    Ref<Tensor> stacked = context_.allocate(lhs_.columns->dtype(), lhs_.columns->shape());
    context_.kernels<ProductPatternKernels>().stackColumns(
        context_.stream(), lhs_.view(), shape_.lhs.outer.elements(), shape_.rhs.batch.elements(),
        stacked->array());
    lhs_.columns = stacked;
    lhs_.shape[1] = rhs_.shape[0];
  }

  void useOffsets(DType type) {
    for (PatternArrays *matrix : {&lhs_, &rhs_, &result_})
      if (matrix->columns)
        *matrix = PatternArrays::of(context_, *matrix->finish(), type, true);
  }

  Ref<Pattern> unstackedResult() const {
    PatternArrays result = result_;
    if (rowKeys_) {
      useRows(context_, result);
      result.rows = takeIndices(context_, *rowKeys_, *result.rows);
    }
    if (columnKeys_)
      result.columns = takeIndices(context_, *columnKeys_, *result.columns);
    if (shape_.endsInVector())
      moveUnitDimension(context_, result, {shape_.batch.elements(), shape_.lhs.outer[0], 1},
                        {2, 0, 1});
    result.shape = shape_.result();
    return result.finish();
  }

  Context &context_;
  const ProductShape &shape_;
  int64_t lhsEntries_;
  PatternArrays lhs_, rhs_, result_;
  Ref<Tensor> rowKeys_, columnKeys_;
};

PlannedProduct buildProduct(Context &context, Pattern &lhs, Pattern &rhs) {
  ProductShape shape(lhs.shape(), rhs.shape());
  Matrices matrices(context, shape, lhs, rhs, nullptr);
  Ref<Pattern> pattern = matrices.multiply();
  Ref<ProductPlan> plan = matrices.plan();
  // A scaling by a diagonal, or a power that has filled in, shares its operand's plans.
  for (Pattern *operand : {&lhs, &rhs})
    if (areEqual(context, *pattern, *operand))
      return {plan, operand};
  return {plan, pattern};
}

} // namespace

FactorShape FactorShape::ofLhs(const Shape &shape) {
  int batchRank = std::max(shape.rank() - 2, 0);
  return {shape.slice(0, batchRank), shape.slice(batchRank, shape.rank() - 1), shape.back()};
}

FactorShape FactorShape::ofRhs(const Shape &shape) {
  int batchRank = std::max(shape.rank() - 2, 0);
  return {shape.slice(0, batchRank), shape.from(batchRank + 1), shape[batchRank]};
}

int64_t ProductPlan::bytes() const {
  int64_t bytes = 0;
  // A matrix mostly shares its arrays with the pattern that it stands for.
  for (const Ref<Pattern> &matrix : {lhs, rhs, result})
    bytes += matrix->unsharedBytes();
  return bytes;
}

Shape productShape(const Shape &lhs, const Shape &rhs) { return ProductShape(lhs, rhs).result(); }

PlannedProduct planProduct(Context &context, Pattern &lhs, Pattern &rhs) {
  return cachedWithPattern<ProductPlan>(context, {"product", &lhs, &rhs},
                                        [&] { return buildProduct(context, lhs, rhs); });
}

Ref<ProductPlan> planProductAt(Context &context, Pattern &lhs, Pattern &rhs, Pattern &mask) {
  Ref<Token> factors = context.plans().get<Token>({"pair", &lhs, &rhs}, make<Token>);
  return context.plans().get<ProductPlan>({"product at", factors.get(), &mask}, [&] {
    ProductShape shape(lhs.shape(), rhs.shape());
    if (shape.result() != mask.shape())
      fail("the product is ", shape.result(), ", but its mask is ", mask.shape());
    Ref<ProductPlan> plan = Matrices(context, shape, lhs, rhs, &mask).plan();
    plan->isMasked = true;
    constexpr int64_t kMostTermsPerEntry = 8;
    int64_t terms = context.kernels<ProductPatternKernels>().countTerms(
        context.stream(), plan->lhs->withOffsets(context), plan->rhs->withOffsets(context));
    if (terms <= kMostTermsPerEntry * mask.nnz()) {
      PlannedProduct whole = planProduct(context, lhs, rhs);
      plan->whole = whole.plan;
      plan->wholeToMask = align(context, *whole.pattern, mask);
    }
    return plan;
  });
}

} // namespace sparse_mlir::runtime
