#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Calls/Segment.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {
namespace {

Ref<Tensor> sizesOf(Context &context, const Grouping &grouping) {
  const auto &gathers = context.kernels<kernels::GatherKernels>();
  Ref<Tensor> sizes = context.zeros(DType::I64, {grouping.groupCount});
  if (grouping.memberCount == 0 || grouping.groupCount == 0)
    return sizes;
  if (const auto &few = grouping.few) {
    Ref<Tensor> ofRuns = sizesOf(context, *few->runs);
    gathers.scatter(context.stream(),
                    {few->groups->array(), 1, ofRuns->elements(), grouping.groupCount, 1},
                    ofRuns->array(), sizes->array());
  } else {
    gathers.countMembers(context.stream(), grouping.view(), sizes->array());
  }
  return sizes;
}

} // namespace

void execute(const PlanGroupSizesCall &call) {
  call.setResult(sizesOf(call.context(), sorted(call.context(), call.plan())));
}

} // namespace sparse_mlir::runtime
