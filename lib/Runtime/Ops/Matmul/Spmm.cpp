// Sparse times dense, and the plans for its gradients and for reading a table in place.
#include "DenseParts.h"
#include "Runtime/Plans/PatternArrays.h"
#include "Runtime/Plans/ProductPlan.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Matmul/Winners.h"
#include "sparse-mlir/Runtime/Calls/Matmul.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

using kernels::RowReduction;

RowReduction rowReductionOf(SpmmCall::Reduce reduce) {
  using enum SpmmCall::Reduce;
  if (reduce == Sum || reduce == Mean)
    return reduce == Sum ? RowReduction::Sum : RowReduction::Mean;
  return reduce == Max ? RowReduction::Max : RowReduction::Min;
}

/// The factors of a product, with their sizes checked.
class Factors {
public:
  Factors(Context &context, const Pattern &pattern, const Tensor &values, const Tensor &dense)
      : context_(context), pattern_(pattern), values_(values), dense_(dense),
        parts_(dense.shape(), values.rank() - 1) {
    checkValueCount(values.shape(), pattern.nnz());
    batch_ = checkSpmm(pattern.shape() + values.shape().from(1), dense.shape(), values.rank() - 1);
  }

  Shape resultShape() const {
    return batch_ + Shape{pattern_.shape()[pattern_.rank() - 2]} + parts_.heads +
           Shape{parts_.features};
  }

  /// The result must not be empty.
  kernels::SpmmProblem problem(RowReduction reduction, kernels::Epilogue epilogue,
                               void *result) const {
    int64_t copies = batch_.elements() / batchOf(pattern_.shape()).elements();
    return {pattern_.withOffsets(context_),
            values_.array(),
            gatheredOperand(context_, pattern_, dense_, parts_, batch_),
            {copies, parts_.heads.elements(), parts_.features},
            reduction,
            epilogue,
            result};
  }

  /// For each matrix in the result's batch, which one of the dense operand it is a product with.
  Ref<Tensor> denseMembers() const {
    std::vector<int64_t> numbers(parts_.batch.elements());
    std::iota(numbers.begin(), numbers.end(), 0);
    return broadcastTo(context_,
                       *Tensor::upload(context_, DType::I64, parts_.batch, numbers.data()), batch_);
  }

private:
  Context &context_;
  const Pattern &pattern_;
  const Tensor &values_;
  const Tensor &dense_;
  DenseRows parts_;
  Shape batch_;
};

/// Groups `keys` by value, leaving out those that are `groupCount`.
Ref<Grouping> groupWinners(Context &context, const Tensor &keys, int64_t groupCount) {
  Ref<Grouping> all = groupByKey(context, keys, groupCount + 1);
  DType indexType = all->offsets->dtype();
  alignas(int64_t) std::byte word[sizeof(int64_t)];
  context.download(word, all->offsets->array().as<char>() + groupCount * sizeOf(indexType),
                   sizeOf(indexType));
  int64_t memberCount = kernels::IndexArray{{word, indexType}}[0];
  return make<Grouping>(keys.shape(), groupCount, memberCount,
                        all->offsets->reshaped({groupCount + 1}),
                        all->order ? all->order->reshaped({memberCount}) : nullptr);
}

} // namespace

void execute(const SpmmCall &call) {
  Context &context = call.context();
  Factors factors(context, call.pattern(), call.values(), call.dense());
  Shape shape = factors.resultShape();
  kernels::Epilogue epilogue = epilogueOf(context, call.bias(), call.relu(), shape);
  const Tensor &result = call.setResult(context.allocate(call.dense().dtype(), shape));
  if (result.elements() > 0)
    multiplySparse(context, call.pattern(), call.values(),
                   factors.problem(rowReductionOf(call.reduce()), epilogue, result.data()),
                   call.allowsTf32());
}

void execute(const PlanRowLengthsCall &call) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern();
  Shape shape = pattern.shape().slice(0, pattern.rank() - 1) + Shape{1};
  call.setResult(derived(context, {"row lengths", &pattern}, [&] {
    Ref<Tensor> lengths = context.allocate(DType::I64, shape);
    kernels::GroupingView rows{
        pattern.nnz(), pattern.rowCount(), pattern.nnz(), pattern.offsets(context)->array(), {}};
    call.kernels<kernels::GatherKernels>().countMembers(call.stream(), rows, lengths->array());
    return lengths;
  }));
}

void execute(const PlanGatherColumnsCall &call) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern();
  const Grouping &rows = call.plan();
  if (rows.itemShape != Shape{pattern.columnCount()} || rows.memberCount != pattern.columnCount())
    fail("needs a group for each of the ", pattern.columnCount(), " columns");
  call.setResult(context.plans().get<Pattern>({"gathered columns", &pattern, &rows}, [&] {
    Shape shape = {pattern.rowCount(), rows.groupCount};
    DType type = indexTypeFor(context, shape, pattern.nnz());
    Ref<Tensor> columns = takeIndices(context, *keysOf(context, rows), *pattern.columns(context));
    auto result = make<Pattern>(shape, withIndexType(context, *pattern.offsets(context), type),
                                Ref<Tensor>(), withIndexType(context, *columns, type));
    result->setUnsorted();
    result->setRowLengthBound(pattern.rowLengthBound());
    return result;
  }));
}

void execute(const PlanWinnersCall &call) {
  Context &context = call.context();
  Factors factors(context, call.pattern(), call.values(), call.dense());
  int64_t valueCount = call.values().elements(), denseCount = call.dense().elements();
  DType keyType = context.indexTypeFor(std::max(valueCount, denseCount));
  Ref<Tensor> inValues = context.allocate(keyType, factors.resultShape());
  Ref<Tensor> inDense = context.allocate(keyType, factors.resultShape());
  if (inValues->elements() > 0) {
    bool isMax = call.reduce() == PlanWinnersCall::Reduce::Max;
    Ref<Tensor> members = factors.denseMembers();
    call.kernels<kernels::WinnerKernels>().find(
        call.stream(), factors.problem(isMax ? RowReduction::Max : RowReduction::Min, {}, nullptr),
        {{inValues->array()}, {inDense->array()}, members->array().as<int64_t>(), denseCount});
  }
  if (call.wantsByValue())
    call.setByValue(groupWinners(context, *inValues, valueCount));
  if (call.wantsByDense())
    call.setByDense(groupWinners(context, *inDense, denseCount));
}

void execute(const CheckFactorsCall &call) {
  Shape dense = call.dense(), sparse = call.sparse();
  auto refuse = [&](const auto &...cause) {
    fail("cannot multiply dense ", dense, " by sparse ", sparse, ": ", cause...);
  };
  if (dense.rank() == 0 || sparse.rank() == 0)
    refuse("a factor has rank 1 or more");
  FactorShape lhs = FactorShape::ofLhs(dense);
  FactorShape rhs = FactorShape::ofRhs(sparse);
  if (lhs.inner != rhs.inner)
    refuse("the inner sizes ", lhs.inner, " and ", rhs.inner, " differ");
  commonBatchOrRefuse(rhs.batch, lhs.batch, refuse);
  call.setResult(&call.input());
}

} // namespace sparse_mlir::runtime
