#include "Extremum.h"

#include <limits>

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

void rule(KnownRootOp op, Pullback &pullback) {
  pullback.add(op.getSquare(), [&] {
    Term root = resultOf(pullback, op);
    // A subnormal root counts as 0, as its reciprocal may overflow.
    Term isZero = compare(root, "lt",
                          describe(root).dtype == DType::F64 ? std::numeric_limits<double>::min()
                                                             : std::numeric_limits<float>::min());
    Term slope = 0.5 * incoming(pullback, op) / choose(isZero, root.constant(1), root);
    return choose(isZero, root.constant(0), slope);
  });
}

void rule(CumsumOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    return pullback.make<CumsumOp>(
        op.getType(), incoming(pullback, op).value,
        {pullback.integer("axis", op.getAxis()), pullback.flag("reverse", !op.getReverse())});
  });
}

/// The cofactors of the input of `op`, along the same lines.
template <class Op>
Term cofactorsOf(Pullback &pullback, Op op, ArrayRef<Value> directions) {
  SmallVector<Value> operands = {op.getInput()};
  llvm::append_range(operands, directions);
  Type type = op.getInput().getType();
  if constexpr (OneOf<Op, ProdOp, CofactorsOp>) {
    return {&pullback,
            pullback.make<CofactorsOp>(type, operands, pullback.integer("axis", op.getAxis()))};
  } else {
    operands.insert(operands.begin(), op.getPattern());
    return {&pullback, pullback.make<RowCofactorsOp>(type, operands)};
  }
}

void rule(ProdOp op, Pullback &pullback) {
  pullback.add(op.getInput(),
               [&] { return incoming(pullback, op) * conj(cofactorsOf(pullback, op, {})); });
}

void rule(RowProdOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    Term g = incoming(pullback, op);
    SizeList column = pullback.sizesOf(op.getResult());
    column.insert(column.begin() + 1, Size(1));
    Value spread = pullback.readAt(op.getPattern(), pullback.reshape(g, column));
    return g.with(spread) * conj(cofactorsOf(pullback, op, {}));
  });
}

/// The derivatives of a product are symmetric, so the cotangent is just one more direction.
void rule(OneOf<CofactorsOp, RowCofactorsOp> auto op, Pullback &pullback) {
  Value direction = conj(incoming(pullback, op));
  SmallVector<Value> given(op.getDirections());
  pullback.add(op.getInput(), [&] {
    SmallVector<Value> directions = given;
    directions.push_back(direction);
    return conj(cofactorsOf(pullback, op, directions));
  });
  for (size_t index = 0; index < given.size(); ++index)
    pullback.add(given[index], [&] {
      SmallVector<Value> directions = given;
      directions[index] = direction;
      return conj(cofactorsOf(pullback, op, directions));
    });
}

} // namespace

SPARSE_GRADIENT_RULES(ReductionOps)

} // namespace sparse_mlir::compiler
