// Divisions, and the collectives that move values.
#include "Shard.h"

#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Ops/Reduction/Reduce.h"

namespace sparse_mlir::runtime {
namespace {

Division ownPart(const Counts &starts) {
  int rank = Ranks::all().rank();
  return {starts.back(), starts[rank], starts[rank + 1]};
}

} // namespace

Division Division::of(const Shape &sizes) {
  if (sizes.rank() != 3 || sizes[1] > sizes[2] || sizes[2] > sizes[0])
    fail("expected a division of rows, found ", sizes);
  return {sizes[0], sizes[1], sizes[2]};
}

void execute(const ShardDivideCall &call) {
  call.setDivision(ownPart(Ranks::all().division(call.total())).sizes());
}

void execute(const ShardLocateCall &call) {
  call.setDivision(ownPart(startsOf(Ranks::all().allGather(call.count()))).sizes());
}

void execute(const ShardFitCall &call) {
  Division division = Division::of(call.division());
  int64_t size = call.size();
  if (size != division.total && size != 1)
    fail("expected ", division.total, " rows, as a split operand has, found ", size);
  call.setResult((size == division.total ? division : Division{1, 0, 1}).sizes());
}

void execute(const ShardReshapeCall &call) {
  Division division = Division::of(call.division());
  Shape whole = call.shape(), requested = call.requested();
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
  call.setResult(shape);
}

void execute(const ShardRequireSameCall &call) {
  int64_t lhs = Division::of(call.lhs()).total, rhs = Division::of(call.rhs()).total;
  if (lhs != rhs)
    fail("the sizes ", lhs, " and ", rhs, " differ, along an axis that is split over ranks");
}

void execute(const ShardRequireCall &call) {
  if (call.flaws() != 0)
    fail(call.message());
}

void execute(const ShardVaryCall &call) { call.setResult(&call.input()); }

void execute(const ShardSumCall &call) {
  call.setResult(sumOverRanks(call.context(), call.input()));
}

void execute(const ShardExtremeCall &call) {
  Context &context = call.context();
  const Tensor &x = call.input();
  Shape shape = call.shape();
  kernels::Reduction reduction = reductionOf(call.reduce());
  bool hasTerms = x.elements() > 0 || shape.elements() == 0;
  Ref<Tensor> own = hasTerms ? reduceTo(context, x, shape, reduction)->reshaped(Shape{1} + shape)
                             : context.allocate(x.dtype(), Shape{0} + shape);
  Ref<Tensor> all = Ranks::all().joinRows(context, own, Ranks::all().allGather(own->shape()[0]));
  call.setResult(reduceTo(context, *all, Shape{1} + shape, reduction)->reshaped(shape));
}

void execute(const ShardSendCall &call) {
  const Exchange &plan = call.plan();
  const Counts &outgoing = call.reverse() ? plan.received : plan.sent;
  const Counts &incoming = call.reverse() ? plan.sent : plan.received;
  Tensor &rows = call.input();
  if (int64_t count = startsOf(outgoing).back(); rows.shape()[0] != count)
    fail("expected ", count, " rows to send, found ", rows.shape()[0]);
  int64_t kept = outgoing[Ranks::all().rank()];
  if (kept == rows.shape()[0] && kept == startsOf(incoming).back())
    call.setResult(&rows);
  else
    call.setResult(Ranks::all().start(call.context(), &rows, outgoing, incoming));
}

void execute(const ShardReceiveCall &call) {
  Ranks::all().wait(call.context(), call.setResult(&call.input()));
}

} // namespace sparse_mlir::runtime
