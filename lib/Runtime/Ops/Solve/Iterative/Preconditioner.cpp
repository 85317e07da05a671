#include "Preconditioner.h"

#include "Runtime/Ops/Solve/Square.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"

namespace sparse_mlir::runtime {
namespace {

Preconditioner &start(const auto &call) {
  Preconditioner &result = call.setPreconditioner(make<Preconditioner>());
  result.matrix = {&call.pattern(), &call.values()};
  result.choice = static_cast<Preconditioner::Kind>(call.kind());
  return result;
}

void approximateInverse(Context &context, Preconditioner &preconditioner) {
  // The checks of the matrix come before anything relies on them.
  context.raiseFaults();
  const SystemMatrix &matrix = preconditioner.matrix;
  if (preconditioner.choice == Preconditioner::Kind::Amg)
    preconditioner.inverse = buildMultigrid(context, matrix.stacked(context),
                                            preconditioner.isDefinite, preconditioner.unknowns);
  else if (preconditioner.choice == Preconditioner::Kind::Ilu)
    preconditioner.inverse =
        factorIncompletely(context, matrix.stacked(context), preconditioner.isDefinite);
}

bool needsInverse(const Preconditioner &preconditioner) {
  return preconditioner.choice == Preconditioner::Kind::Amg ||
         preconditioner.choice == Preconditioner::Kind::Ilu;
}

} // namespace

void execute(const PreconditionCall &call) {
  Context &context = call.context();
  requireSquare(call.pattern());
  Preconditioner &result = start(call);
  result.isDefinite = call.definite();
  result.unknowns = call.pattern().columnCount();
  if (call.pattern().rowCount() == 0)
    return;
  SystemMatrices checked(context, call.pattern(), call.values());
  if (result.isDefinite)
    checked.requireHermitian(call.precision());
  result.inverseDiagonal = checked.inverseDiagonal(result.isDefinite);
  if (needsInverse(result))
    approximateInverse(context, result);
}

void execute(const ShardPreconditionCall &call) {
  Division own = Division::of(call.division());
  Exchange &plan = call.plan();
  Shape expected = {own.length(), startsOf(plan.received).back()};
  if (call.pattern().shape() != expected || call.values().elements() != call.pattern().nnz() ||
      call.inverseDiagonal().elements() != own.length() ||
      call.sent().elements() != startsOf(plan.sent).back() ||
      plan.received[Ranks::all().rank()] != own.length())
    fail("the matrix, ", call.pattern().shape(), " on this rank, does not fit its halo, ",
         expected);
  Preconditioner &result = start(call);
  result.matrix.halo = Halo{&plan, &call.sent()};
  result.isDefinite = true;
  result.unknowns = own.total;
  result.inverseDiagonal = &call.inverseDiagonal();
  if (own.total > 0 && needsInverse(result))
    approximateInverse(call.context(), result);
}

} // namespace sparse_mlir::runtime
