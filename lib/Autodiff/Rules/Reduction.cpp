#include "Extremum.h"

namespace sparse_mlir::compiler {
namespace {

void rule(ReduceToOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  pullback.add(op.getInput(), [&]() -> Value {
    if (op.getReduce() == "sum")
      return pullback.broadcast(g, pullback.sizesOf(op.getInput()));
    return extremumGradient(
        g, g.with(op.getInput()), resultOf(pullback, op), [](Term reduced) { return reduced; },
        [&](Term full) {
          return g.with(pullback.reduceTo(full, pullback.sizesOf(op.getResult())));
        });
  });
}

void rule(ReduceAtOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Value pattern = op.getPattern();
  auto spread = [&](Term reduced) { return g.with(pullback.readAt(pattern, reduced)); };
  auto sum = [&](Term values) {
    return g.with(pullback.reduceAt(pattern, values,
                                    GraphBuilder::elementsOf(op.getShape(), rankOf(pattern))));
  };
  pullback.add(op.getValues(), [&] {
    return op.getReduce() == "sum"
               ? spread(g)
               : extremumGradient(g, g.with(op.getValues()), resultOf(pullback, op), spread, sum);
  });
}

} // namespace

SPARSE_GRADIENT_RULES(ReductionOps)

} // namespace sparse_mlir::compiler
