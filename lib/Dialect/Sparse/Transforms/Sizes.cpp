#include "Sizes.h"

namespace sparse_mlir::compiler::sparse {

SizeList sizesAskedFor(GraphBuilder &builder, Operation *op, ValueRange sizes) {
  Shape declared = describe(op->getResult(0)).shape;
  if (sizes.size() == 1 && rankOf(sizes[0]) == 1) {
    Value shape = builder.checkShape(sizes[0], Size(declared.rank()), "the list of sizes");
    return GraphBuilder::elementsOf(shape, declared.rank());
  }
  // With no sizes left, the last serves again (for `eye`) or one is inferred (for `reshape`).
  SizeList requested;
  size_t taken = 0;
  for (int64_t size : declared) {
    if (size != kAnySize || sizes.empty())
      requested.emplace_back(size);
    else
      requested.emplace_back(sizes[std::min(taken++, sizes.size() - 1)], 0);
  }
  return requested;
}

} // namespace sparse_mlir::compiler::sparse
