// What the rules that choose, join and renumber entries share.
#pragma once

#include "Splitter.h"

namespace sparse_mlir::compiler {

using Planned = GraphBuilder::Planned;

/// For a plan op whose results are picks and a pattern of `rank`.
template <class Op>
Planned planPicks(Splitter &splitter, int rank, ValueRange operands,
                  GraphBuilder::Attributes attributes = {}) {
  Operation *op = splitter.build<Op>(
      {PlanType::get(splitter.getContext(), "picks"), splitter.patternType(rank)}, operands,
      attributes);
  return {op->getResult(0), op->getResult(1)};
}

/// For one whose results are a grouping and a pattern of the rank of its first operand.
template <class Op>
Planned planGroups(Splitter &splitter, ValueRange operands, NamedAttribute attribute) {
  Operation *op = splitter.build<Op>(
      {GroupingType::get(splitter.getContext()), operands[0].getType()}, operands, attribute);
  return {op->getResult(0), op->getResult(1)};
}

inline Parts pick(Splitter &splitter, const Planned &planned, Value values) {
  return {planned.pattern, splitter.make<PickOp>(values.getType(), {planned.plan, values})};
}

inline Value reshapePattern(Splitter &splitter, Value pattern, ArrayRef<Size> sizes) {
  return splitter.make<ReshapePatternOp>(splitter.patternType(static_cast<int>(sizes.size())),
                                         {pattern, splitter.shape(sizes)});
}

/// The shape of the values of `pattern`.
inline SizeList blocksOf(Splitter &splitter, Value pattern, ArrayRef<Size> denseSizes) {
  return SizeList{splitter.entriesOf(pattern)} + denseSizes;
}

inline bool isSparseAxis(const Parts &parts, int axis) {
  return parts.isSparse() && axis < parts.sparseRank();
}

/// The dimension of the values that a dense `axis` is.
inline int valuesAxis(const Parts &parts, int axis) {
  return axis - parts.rank() + rankOf(parts.values);
}

/// A whole diagonal of a batch of matrices of `sizes`: on its own, and among the matrices.
std::pair<Value, Value> wholeDiagonal(Splitter &splitter, ArrayRef<Size> sizes, int64_t offset);

} // namespace sparse_mlir::compiler
