#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, DropoutOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  bool isByPlaces = static_cast<bool>(input.byPlaces);
  Value x = isByPlaces ? input.byPlaces : input.local;
  bool hasEntries = isSparse(op.getType());
  RankBuilder::Share share =
      hasEntries ? sharder.entriesOf(input, isByPlaces) : sharder.rowsOf(input.division);
  SizeList sizes = sharder.sizesOf(hasEntries ? sharder.storedValues(x) : x);
  SmallVector<Value> operands = {
      x, sharder.continuedSeed(op.getSeed(), share, ArrayRef(sizes).drop_front())};
  if (op.getEnabled())
    operands.push_back(sharder.whole(op.getEnabled()));
  Placed kept = sharder.apply(op, operands, 0, input.division);
  return isByPlaces ? sharder.fromPlaces(input, sharder.storedValues(kept.local), op.getType())
                    : kept;
}

} // namespace

SPARSE_SHARD_RULES(RandomOps)

} // namespace sparse_mlir::compiler::sparse
