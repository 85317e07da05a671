#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

/// The op is linear in each of its plan's three sides, so a side's gradient is the same op on the
/// other two: the cotangent, and the conjugate of the remaining operand.
void rule(SpgemmOp op, Pullback &pullback) {
  constexpr std::array<StringRef, 3> kSides = {"lhs", "rhs", "result"};
  auto given = static_cast<size_t>(llvm::find(kSides, op.getGives()) - kSides.begin());
  SmallVector<Value> values = {op.getFirst(), op.getSecond()};
  values.insert(values.begin() + given, op.getResult());
  for (size_t side = 0; side < kSides.size(); ++side) {
    if (side == given)
      continue;
    pullback.add(values[side], [&] {
      SmallVector<Value> operands = {op.getPlan()};
      for (size_t other = 0; other < kSides.size(); ++other)
        if (other != side)
          operands.push_back(other == given ? incoming(pullback, op).value
                                            : pullback.conjugate(values[other]));
      return pullback.make<SpgemmOp>(op.getType(), operands, pullback.text("gives", kSides[side]));
    });
  }
}

} // namespace

SPARSE_GRADIENT_RULES(SpgemmOps)

} // namespace sparse_mlir::compiler
