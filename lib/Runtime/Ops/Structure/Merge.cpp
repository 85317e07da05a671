// The ops that match two patterns, and move values between them.
#include "Runtime/Plans/Alignment.h"
#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::Combination;
using kernels::RealignKernels;

/// The values of the pattern whose entries `selection` chooses from.
const Tensor &valuesFor(const Call &call, int operand, const Selection &selection) {
  const Tensor &values = call.tensor(operand);
  if (values.shape()[0] != selection.size)
    fail("the pattern has ", selection.size, " entries, but there are ", values.shape()[0],
         " values");
  return values;
}

void requireOneTarget(const Alignment &lhs, const Alignment &rhs) {
  if (lhs.to.size != rhs.to.size)
    fail("the plans must lead to one pattern, but lead to ", lhs.to.size, " and ", rhs.to.size,
         " entries");
}

Ref<Tensor> realign(Context &context, const Selection &from, const Selection &to,
                    const Tensor &values) {
  return spread(context, to, *pack(context, from, values));
}

} // namespace

SPARSE_RUNTIME_OP(plan_union) {
  call.setResult(0, unite(call.context(), call.pattern(0), call.pattern(1)));
}

SPARSE_RUNTIME_OP(plan_intersect) {
  call.setResult(0, intersect(call.context(), call.pattern(0), call.pattern(1)));
}

SPARSE_RUNTIME_OP(plan_align) {
  call.setResult(0, align(call.context(), call.pattern(0), call.pattern(1)));
}

SPARSE_RUNTIME_OP(realign) {
  const auto &plan = call.plan<Alignment>(0);
  const Selection &from = call.flag("reverse") ? plan.to : plan.from;
  const Selection &to = call.flag("reverse") ? plan.from : plan.to;
  call.setResult(0, realign(call.context(), from, to, valuesFor(call, 1, from)));
}

SPARSE_RUNTIME_OP(merge_add) {
  const auto &lhsPlan = call.plan<Alignment>(0);
  const auto &rhsPlan = call.plan<Alignment>(1);
  requireOneTarget(lhsPlan, rhsPlan);
  const Tensor &lhs = valuesFor(call, 2, lhsPlan.from);
  const Tensor &rhs = valuesFor(call, 3, rhsPlan.from);
  Shape block = lhs.shape().from(1);
  if (block != rhs.shape().from(1))
    fail("the dense dimensions ", block, " and ", rhs.shape().from(1), " differ");

  // An operand with as many entries as the result either has the result's positions, or is packed
  // into other memory before anything is written.
  Ref<Tensor> result = call.reuseOrAllocate(lhs.dtype(), blocksLike(lhs, lhsPlan.to.size), {2, 3});
  call.setResult(0, result);
  if (result->elements() == 0)
    return;
  Ref<Tensor> a = pack(call.context(), lhsPlan.from, lhs);
  Ref<Tensor> b = pack(call.context(), rhsPlan.from, rhs);
  kernels::SelectionView inA = lhsPlan.to.view();
  kernels::SelectionView inB = rhsPlan.to.view();
  int64_t width = block.elements();
  if (lhsPlan.to.isAll() && rhsPlan.to.isAll()) {
    inA = inB = {result->elements(), result->elements(), nullptr};
    width = 1;
  }
  call.kernels<RealignKernels>().combine(
      call.stream(), call.flag("subtract") ? Combination::Subtract : Combination::Add,
      {inA, a->data()}, {inB, b->data()}, width, result->array());
}

SPARSE_RUNTIME_OP(merge_split) {
  Context &context = call.context();
  const Alignment *plans[] = {&call.plan<Alignment>(0), &call.plan<Alignment>(1)};
  requireOneTarget(*plans[0], *plans[1]);
  const Tensor &values = valuesFor(call, 2, plans[0]->to);
  auto isPacked = [&](int side) { return call.wants(side) && !plans[side]->to.isAll(); };
  if (!isPacked(0) || !isPacked(1) || values.elements() == 0) {
    for (int side : {0, 1})
      if (call.wants(side))
        call.setResult(side, realign(context, plans[side]->to, plans[side]->from, values));
    return;
  }
  Ref<Tensor> lhs = context.allocate(values.dtype(), blocksLike(values, plans[0]->to.count));
  Ref<Tensor> rhs = context.allocate(values.dtype(), blocksLike(values, plans[1]->to.count));
  call.kernels<RealignKernels>().split(call.stream(), values.data(), blockBytes(values),
                                       {plans[0]->to.view(), lhs->data()},
                                       {plans[1]->to.view(), rhs->data()});
  call.setResult(0, spread(context, plans[0]->from, *lhs));
  call.setResult(1, spread(context, plans[1]->from, *rhs));
}

} // namespace sparse_mlir::runtime
