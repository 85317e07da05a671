#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

int resolveAxis(int64_t axis, int rank) {
  if (rank == 0)
    fail("has axis ", axis, ", but a value of rank 0 has no axes");
  if (axis < -rank || axis >= rank)
    fail("has axis ", axis, ", but rank ", rank, " allows ", -rank, " to ", rank - 1);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

int64_t axisOf(Operation *op, int64_t absent) {
  auto axis = op->getAttrOfType<IntegerAttr>("axis");
  return axis ? axis.getInt() : absent;
}

int trailingOnes(int64_t axis, int rank, int highest) {
  if (axis < -1)
    fail("has axis ", axis, "; use -1 for NumPy's rule, or the dimension to align at");
  if (axis == -1 || rank == highest || rank == 0)
    return 0;
  if (axis > highest - rank)
    fail("cannot align an operand of rank ", rank, " at axis ", axis, " of rank ", highest,
         "; the axis can be at most ", highest - rank);
  return highest - rank - static_cast<int>(axis);
}

SmallVector<bool> reducedAxes(Operation *op) {
  int rank = rankOf(op->getOperand(0));
  auto axes = op->getAttrOfType<ArrayAttr>("axes");
  SmallVector<bool> reduced(rank, !axes);
  for (int64_t axis : toIntegers(axes))
    if (std::exchange(reduced[resolveAxis(axis, rank)], true))
      fail("lists axis ", axis, " twice");
  return reduced;
}

int softmaxAxis(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  return resolveAxis(axisOf(op, input.sparseRank() - 1), input.shape.rank());
}

SmallVector<int64_t> permutationOf(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  int rank = input.shape.rank();
  int sparseRank = input.sparseRank();
  auto permutation = llvm::to_vector(llvm::seq<int64_t>(rank));
  auto given = op->getAttrOfType<ArrayAttr>("permutation");
  if (!given) {
    if (sparseRank >= 2)
      std::swap(permutation[sparseRank - 2], permutation[sparseRank - 1]);
    return permutation;
  }
  auto length = static_cast<int>(given.size());
  if (length != rank && length != sparseRank)
    fail("has a permutation of ", length, " axes for rank ", rank);
  SmallVector<bool> seen(rank);
  for (auto [position, axis] : llvm::enumerate(toIntegers(given))) {
    int source = resolveAxis(axis, length);
    if (std::exchange(seen[source], true))
      fail("lists axis ", axis, " twice in its permutation");
    if ((source < sparseRank) != (static_cast<int>(position) < sparseRank))
      fail("cannot swap a sparse dimension with a dense one");
    permutation[position] = source;
  }
  return permutation;
}

bool dropsIndexColumn(const ValueType &input, const ValueType &index, const ValueType &gathered) {
  return index.shape.rank() == 2 && (index.shape[1] == 1 || index.shape[1] == kAnySize) &&
         gathered.shape.rank() == input.shape.rank();
}

SmallVector<int64_t> differentiatedArguments(Operation *op) {
  auto wrt = op->getAttrOfType<ArrayAttr>("wrt");
  return wrt ? toIntegers(wrt) : SmallVector<int64_t>{0};
}

} // namespace sparse_mlir::compiler
