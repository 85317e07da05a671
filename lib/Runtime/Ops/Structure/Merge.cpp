// The ops that match two patterns, and move values between them.
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/Alignment.h"
#include "sparse-mlir/Runtime/Calls/Structure.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::Combination;
using kernels::RealignKernels;

void requireOneTarget(const Alignment &lhs, const Alignment &rhs) {
  if (lhs.to.size != rhs.to.size)
    fail("the plans must lead to one pattern, but lead to ", lhs.to.size, " and ", rhs.to.size,
         " entries");
}

} // namespace

void execute(const PlanUnionCall &call) {
  call.setResult(unite(call.context(), call.lhs(), call.rhs()));
}

void execute(const PlanIntersectCall &call) {
  call.setResult(intersect(call.context(), call.lhs(), call.rhs()));
}

void execute(const PlanAlignCall &call) {
  call.setPlan(align(call.context(), call.from(), call.to()));
}

void execute(const RealignCall &call) {
  const Alignment &plan = call.plan();
  auto [from, to] = call.reverse() ? std::tie(plan.to, plan.from) : std::tie(plan.from, plan.to);
  checkEntryCount(call.values().shape(), from.size);
  call.setResult(realign(call.context(), from, to, call.values()));
}

void execute(const MergeAddCall &call) {
  const Alignment &lhsPlan = call.lhsPlan(), &rhsPlan = call.rhsPlan();
  const Tensor &lhs = call.lhs(), &rhs = call.rhs();
  requireOneTarget(lhsPlan, rhsPlan);
  checkEntryCount(lhs.shape(), lhsPlan.from.size);
  checkEntryCount(rhs.shape(), rhsPlan.from.size);
  Shape block = lhs.shape().from(1);
  if (block != rhs.shape().from(1))
    fail("the dense dimensions ", block, " and ", rhs.shape().from(1), " differ");

  // An operand with as many entries as the result either has the result's positions, or is packed
  // into other memory before anything is written.
  const Tensor &result = call.setResult(
      call.reuseOrAllocate(lhs.dtype(), blocksLike(lhs, lhsPlan.to.size), {&lhs, &rhs}));
  if (result.elements() == 0)
    return;
  Ref<Tensor> a = pack(call.context(), lhsPlan.from, lhs);
  Ref<Tensor> b = pack(call.context(), rhsPlan.from, rhs);
  kernels::SelectionView inA = lhsPlan.to.view();
  kernels::SelectionView inB = rhsPlan.to.view();
  int64_t width = block.elements();
  if (lhsPlan.to.isAll() && rhsPlan.to.isAll()) {
    inA = inB = {result.elements(), result.elements(), nullptr};
    width = 1;
  }
  call.kernels<RealignKernels>().combine(call.stream(),
                                         call.subtract() ? Combination::Subtract : Combination::Add,
                                         {inA, a->data()}, {inB, b->data()}, width, result.array());
}

void execute(const MergeSplitCall &call) {
  Context &context = call.context();
  const Alignment &lhsPlan = call.lhsPlan(), &rhsPlan = call.rhsPlan();
  const Tensor &values = call.values();
  requireOneTarget(lhsPlan, rhsPlan);
  checkEntryCount(values.shape(), lhsPlan.to.size);
  // One pass for both pays only if both have entries to leave out.
  if (!call.wantsLhs() || !call.wantsRhs() || lhsPlan.to.isAll() || rhsPlan.to.isAll() ||
      values.elements() == 0) {
    if (call.wantsLhs())
      call.setLhs(realign(context, lhsPlan.to, lhsPlan.from, values));
    if (call.wantsRhs())
      call.setRhs(realign(context, rhsPlan.to, rhsPlan.from, values));
    return;
  }
  Ref<Tensor> lhs = context.allocate(values.dtype(), blocksLike(values, lhsPlan.to.count));
  Ref<Tensor> rhs = context.allocate(values.dtype(), blocksLike(values, rhsPlan.to.count));
  call.kernels<RealignKernels>().split(call.stream(), values.data(), blockBytes(values),
                                       {lhsPlan.to.view(), lhs->data()},
                                       {rhsPlan.to.view(), rhs->data()});
  call.setLhs(spread(context, lhsPlan.from, *lhs));
  call.setRhs(spread(context, rhsPlan.from, *rhs));
}

} // namespace sparse_mlir::runtime
