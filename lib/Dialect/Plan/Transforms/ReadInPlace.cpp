// The first layer of a sampled batch gathers its nodes' features, only to aggregate them and to
// take the first few. Each such reader can go to the table itself:
//
//     a x[i] = (a with the column j renamed i[j]) x          x[i][range] = x[i[range]]
//
// This runs after differentiation, so it finds the readers of the backward pass too.
#include "DelayProducts.h"
#include "Reorder/Features.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Whether the op of `use` only picks rows of that operand.
bool picksRows(OpOperand &use) {
  Operation *reader = use.getOwner();
  if (auto slice = dyn_cast<ReadRangeOp>(reader))
    return use.getOperandNumber() == 0 && slice.getAxis() == 0;
  if (!isa<SpmmOp, SddmmOp>(reader) || use.getOperandNumber() != 2)
    return false;
  // With a batch, the rows are not the first axis.
  Value entries = isa<SpmmOp>(reader) ? reader->getOperand(1) : reader->getResult(0);
  return rankOf(reader->getOperand(0)) == 2 && rankOf(use.get()) == rankOf(entries) + 1;
}

/// Collects the ops that read the elements of `rows`; false if one of them needs it stored.
bool findReaders(Value rows, SmallVectorImpl<Operation *> &readers) {
  return llvm::all_of(rows.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<ShapeOp>(user))
      return true;
    if (user->hasTrait<ChecksOperand>() && use.getOperandNumber() == 0)
      return findReaders(user->getResult(0), readers);
    readers.push_back(user);
    // In another block it might not run, and a bad index would go unnoticed.
    return picksRows(use) && user->getBlock() == rows.getParentBlock();
  });
}

/// The index that `gather` reads its table by, or null if only a grouping is known.
Value indexOf(Operation *gather) {
  auto direct = dyn_cast<GatherOp>(gather);
  return direct ? direct.getIndex() : Value();
}

void readTable(Edges &edges, Operation *gather) {
  SmallVector<Operation *> readers;
  if (!findReaders(gather->getResult(0), readers) ||
      llvm::none_of(readers, llvm::IsaPred<SpmmOp, SddmmOp>) ||
      (!indexOf(gather) && llvm::any_of(readers, llvm::IsaPred<ReadRangeOp>)))
    return;
  // A table that could have gone by then may be far larger than the rows.
  Value table = tableOf(gather);
  if (!llvm::all_of(readers, [&](Operation *reader) { return isAliveAt(table, reader); }))
    return;
  Value grouping = edges.groupingOf(gather);
  for (Operation *reader : readers) {
    GraphBuilder builder(reader);
    if (isa<ReadRangeOp>(reader)) {
      Value index = indexOf(gather);
      Value part = builder.make<ReadRangeOp>(index.getType(), {index, reader->getOperand(1)},
                                             reader->getAttrDictionary().getValue());
      builder.location = gather->getLoc();
      reader->getResult(0).replaceAllUsesWith(
          builder.make<GatherOp>(table.getType(), {table, part}));
    } else {
      Value pattern = reader->getOperand(0);
      reader->setOperand(0, builder.make<GatherColumnsOp>(pattern.getType(), {pattern, grouping}));
      reader->setOperand(2, table);
    }
  }
}

} // namespace

void readInPlace(func::FuncOp function) {
  SmallVector<Operation *> gathers;
  bool hasProducts = false;
  forEachOp(function, [&](Operation *op) {
    hasProducts |= isa<SpmmOp, SddmmOp>(op);
    if (isa<GatherOp, GroupSpreadOp>(op))
      gathers.push_back(op);
  });
  if (!hasProducts || gathers.empty())
    return;
  Edges edges(function, false);
  for (Operation *gather : gathers) {
    // Narrow rows share cache lines, so a compact copy of them is quicker to read.
    if (edges.isGather(gather) && mayBeWide(edges.sizesOf(gather->getResult(0))))
      readTable(edges, gather);
  }
  simplify(function);
}

} // namespace sparse_mlir::compiler::plan
