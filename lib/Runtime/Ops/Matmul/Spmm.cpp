// Sparse times dense, and the plan for the gradient of its `max` and `min`.
#include "Products.h"
#include "SpmmWork.h"
#include "sparse-mlir/Kernels/Matmul/Winners.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

using kernels::RowReduction;

RowReduction reductionOf(const Call &call) {
  std::string_view name = call.text("reduce", "sum");
  if (name == "sum")
    return RowReduction::Sum;
  if (name == "mean")
    return RowReduction::Mean;
  return name == "max" ? RowReduction::Max : RowReduction::Min;
}

/// The first three operands of a call, with their sizes checked.
class Operands {
public:
  explicit Operands(const Call &call)
      : call_(call), pattern_(call.pattern(0)), values_(call.tensor(1)), dense_(call.tensor(2)),
        parts_(dense_.shape(), values_.rank() - 1) {
    if (values_.shape()[0] != pattern_.nnz())
      fail("there are ", values_.shape()[0], " values for ", pattern_.nnz(), " stored entries");
    batch_ =
        checkSpmm(pattern_.shape() + values_.shape().from(1), dense_.shape(), values_.rank() - 1);
  }

  Shape resultShape() const {
    return batch_ + Shape{pattern_.shape()[pattern_.rank() - 2]} + parts_.heads +
           Shape{parts_.features};
  }

  /// Only for a result that is not empty.
  kernels::SpmmProblem problem(kernels::Epilogue epilogue, void *result) const {
    int64_t copies = batch_.elements() / batchOf(pattern_).elements();
    return {pattern_.withOffsets(call_.context()),
            values_.array(),
            gatheredOperand(call_.context(), pattern_, dense_, parts_, batch_),
            {copies, parts_.heads.elements(), parts_.features},
            reductionOf(call_),
            epilogue,
            result};
  }

  /// For each member of the result's batch, the number of the dense operand's.
  Ref<Tensor> denseMembers() const {
    std::vector<int64_t> numbers(parts_.batch.elements());
    std::iota(numbers.begin(), numbers.end(), 0);
    Context &context = call_.context();
    return broadcastTo(context, *Tensor::upload(context, DType::I64, parts_.batch, numbers.data()),
                       batch_);
  }

private:
  const Call &call_;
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
  auto leading = [&](const Ref<Tensor> &array, int64_t count) {
    return array ? make<Tensor>(indexType, Shape{count}, array->buffer()) : Ref<Tensor>();
  };
  return make<Grouping>(keys.shape(), groupCount, memberCount,
                        leading(all->offsets, groupCount + 1), leading(all->order, memberCount));
}

} // namespace

void multiplyRows(Context &context, const Pattern &pattern, const kernels::SpmmProblem &problem) {
  const auto &family = context.kernels<kernels::SpmmKernels>();
  family.multiply(context.stream(), problem, workFor(context, pattern, family.needs(problem)));
}

SPARSE_RUNTIME_OP(spmm) {
  Context &context = call.context();
  Operands operands(call);
  kernels::Epilogue epilogue = epilogueOf(call, 3, operands.resultShape());
  Ref<Tensor> result = context.allocate(call.tensor(2).dtype(), operands.resultShape());
  if (result->elements() > 0)
    multiplyRows(context, call.pattern(0), operands.problem(epilogue, result->data()));
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(plan_winners) {
  Context &context = call.context();
  Operands operands(call);
  const int64_t groupCounts[] = {call.tensor(1).elements(), call.tensor(2).elements()};
  DType keyType = context.indexTypeFor(std::ranges::max(groupCounts));
  const Ref<Tensor> keys[] = {context.allocate(keyType, operands.resultShape()),
                              context.allocate(keyType, operands.resultShape())};
  if (keys[0]->elements() > 0) {
    Ref<Tensor> members = operands.denseMembers();
    call.kernels<kernels::WinnerKernels>().find(
        call.stream(), operands.problem({}, nullptr),
        {{keys[0]->array()}, {keys[1]->array()}, members->array().as<int64_t>(), groupCounts[1]});
  }
  for (int index : {0, 1})
    if (call.wants(index))
      call.setResult(index, groupWinners(context, *keys[index], groupCounts[index]));
}

} // namespace sparse_mlir::runtime
