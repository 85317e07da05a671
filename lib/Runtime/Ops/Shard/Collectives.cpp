// Divisions, and the collectives that move values.
#include "Shard.h"

#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

Division ownPart(const Counts &starts) {
  int rank = Ranks::all().rank();
  return {starts.back(), starts[rank], starts[rank + 1]};
}

int64_t countOf(const Call &call, int index) {
  int64_t count = call.scalar(index);
  if (count < 0)
    fail("a size cannot be negative, but one is ", count);
  return count;
}

} // namespace

Division Division::of(const Call &call, int index) {
  Shape sizes = call.sizes(index);
  if (sizes.rank() != 3 || sizes[1] > sizes[2] || sizes[2] > sizes[0])
    fail("expected a division of rows, found ", sizes);
  return {sizes[0], sizes[1], sizes[2]};
}

SPARSE_RUNTIME_OP(shard_divide) {
  call.setResult(0, ownPart(Ranks::all().division(countOf(call, 0))).tensor());
}

SPARSE_RUNTIME_OP(shard_locate) {
  call.setResult(0, ownPart(startsOf(Ranks::all().allGather(countOf(call, 0)))).tensor());
}

SPARSE_RUNTIME_OP(shard_fit) {
  Division division = Division::of(call, 0);
  int64_t size = call.scalar(1);
  if (size != division.total && size != 1)
    fail("expected ", division.total, " rows, as a split operand has, found ", size);
  call.setResult(0, (size == division.total ? division : Division{1, 0, 1}).tensor());
}

SPARSE_RUNTIME_OP(shard_reshape) {
  Division division = Division::of(call, 0);
  Shape whole = call.sizes(1);
  Shape requested = call.tensor(2).integers(call.context());
  Shape shape = requested;
  if (const int64_t *open = std::ranges::find(shape, kAnySize); open != shape.end()) {
    int64_t &size = shape[static_cast<int>(open - shape.begin())] = 1;
    size = whole.elements() / std::max<int64_t>(shape.elements(), 1);
  }
  if (shape.rank() == 0 || std::ranges::min(shape) < 0 || shape.elements() != whole.elements())
    fail("cannot reshape ", whole, " to ", requested);
  if (shape[0] != division.total)
    fail("cannot be split over ranks: ", whole, " to ", shape, " does not keep the rows");
  shape[0] = division.length();
  call.setResult(0, Tensor::ofIntegers(shape, 1));
}

SPARSE_RUNTIME_OP(shard_require_same) {
  Division lhs = Division::of(call, 0);
  Division rhs = Division::of(call, 1);
  if (lhs.total != rhs.total)
    fail("the sizes ", lhs.total, " and ", rhs.total,
         " differ, along an axis that is split over ranks");
}

SPARSE_RUNTIME_OP(shard_require) {
  if (call.scalar(0) != 0)
    fail(call.text("message"));
}

SPARSE_RUNTIME_OP(shard_vary) { call.setResult(0, &call.operand(0)); }

SPARSE_RUNTIME_OP(shard_sum) { call.setResult(0, sumOverRanks(call.context(), call.tensor(0))); }

SPARSE_RUNTIME_OP(shard_extreme) {
  Context &context = call.context();
  const Tensor &x = call.tensor(0);
  Shape shape = call.sizes(1);
  kernels::Reduction reduction = reductionNamed(call.text("reduce", "max"));
  bool hasTerms = x.elements() > 0 || shape.elements() == 0;
  Ref<Tensor> own = hasTerms ? reduceTo(context, x, shape, reduction)->reshaped(Shape{1} + shape)
                             : context.allocate(x.dtype(), Shape{0} + shape);
  Ref<Tensor> all = Ranks::all().joinRows(context, own, Ranks::all().allGather(own->shape()[0]));
  call.setResult(0, reduceTo(context, *all, Shape{1} + shape, reduction)->reshaped(shape));
}

SPARSE_RUNTIME_OP(shard_send) {
  const Exchange &plan = call.plan<Exchange>(0);
  bool isReverse = call.flag("reverse");
  const Counts &outgoing = isReverse ? plan.received : plan.sent;
  Tensor &rows = call.tensor(1);
  if (int64_t count = startsOf(outgoing).back(); rows.shape()[0] != count)
    fail("expected ", count, " rows to send, found ", rows.shape()[0]);
  call.setResult(0, Ranks::all().start(call.context(), &rows, outgoing,
                                       isReverse ? plan.sent : plan.received));
}

SPARSE_RUNTIME_OP(shard_receive) {
  Ranks::all().wait(call.context(), call.tensor(1));
  call.setResult(0, &call.operand(1));
}

} // namespace sparse_mlir::runtime
