// The ops that make patterns and groupings.
#include "sparse-mlir/Kernels/Patterns.h"
#include "sparse-mlir/Runtime/Call.h"
#include "sparse-mlir/Runtime/Construct.h"
#include "sparse-mlir/Runtime/Segments.h"

namespace sparse_mlir::runtime {
namespace {

void setResults(const Call &call, const GroupedPattern &results) {
  call.setResult(0, results.grouping);
  call.setResult(1, results.pattern);
}

/// The shape of the pattern that is the op's second result.
Shape patternShape(const Call &call, int operand) {
  Shape shape = call.sizes(operand);
  if (int rank = call.resultType(1).shape.rank(); shape.rank() != rank)
    fail("the result has ", rank, " sparse dimensions, but the shape has ", shape.rank());
  return shape;
}

} // namespace

SPARSE_RUNTIME_OP(plan_from_coo) {
  setResults(call, fromCoo(call.context(), call.tensor(0), patternShape(call, 1)));
}

SPARSE_RUNTIME_OP(plan_from_csr) {
  setResults(call, fromCsr(call.context(), call.tensor(0), call.tensor(1), patternShape(call, 2)));
}

SPARSE_RUNTIME_OP(plan_nonzeros) {
  call.setResult(0, nonzeros(call.context(), call.tensor(0), call.resultType(0).shape.rank()));
}

SPARSE_RUNTIME_OP(plan_transpose) {
  setResults(call, transpose(call.context(), call.pattern(0), Shape(call.integers("permutation"))));
}

SPARSE_RUNTIME_OP(plan_repeat) {
  call.setResult(0, repeat(call.context(), call.pattern(0), call.sizes(1)));
}

SPARSE_RUNTIME_OP(plan_group) {
  Context &context = call.context();
  const Tensor &index = call.tensor(0);
  int64_t size = call.scalar(1);
  if (size < 0)
    fail("a size cannot be negative, but one is ", size);
  int64_t count = index.elements();
  Ref<Tensor> keys = context.allocate(context.indexTypeFor(std::max(count, size)), index.shape());
  call.kernels<kernels::PatternKernels>().linearize(
      call.stream(), {index.array(), count, size, -size, context.check(describeBadIndex, size)}, {},
      keys->array());
  // A bad index goes to group 0, which must then exist.
  if (size == 0 && count > 0)
    context.raiseFaults();
  call.setResult(0, groupByKey(context, *keys, size));
}

SPARSE_RUNTIME_OP(indices) { call.setResult(0, indices(call.context(), call.pattern(0))); }

} // namespace sparse_mlir::runtime
