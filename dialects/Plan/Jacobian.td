// What `sparse.jacobian` becomes. A *dependence* is a pattern with a row for each element of a tensor,
// in row-major order, and a column for each unknown. One without entries may have any number of rows.
// *Numbers* name such rows from 1 on, so that the 0 which an op fills in names none.
include "Plan/Dialect.td"

def NumberingOp : Plan_PureOp<"numbering", "f.has(op.getResult(), DType::I64)",
                              "s.contents(op.getShape(), rank)"> {
  let summary = "A tensor of its own elements' numbers";
  let arguments = (ins Sizes:$shape);
  let results = (outs Dense:$result);
}

def ReadNeighboursOp : Plan_PureOp<"read_neighbours", "f.share({1}) && f.in(1) == 2 && f.out() == 3",
                                   Unknown> {
  let summary = "For each tap and each entry of the plan's `to`, the neighbour's row of values, or 0";
  let arguments = (ins Plan<"neighbours", "Neighbours">:$plan, Dense:$values);
  let results = (outs Dense:$result);
}

class Plan_DependenceOp<string mnemonic, string form>
    : Plan_PlanningOp<mnemonic # "_dependence", "f.out() == 2 && " # form, Unknown> {
  let results = (outs Positions:$result);
}

def OwnDependenceOp : Plan_DependenceOp<"own", "true"> {
  let summary = "The dependence of the unknowns on themselves";
  let arguments = (ins Count:$count);
}

def ReadDependenceOp : Plan_DependenceOp<"read", "f.in(0) == 2"> {
  let summary = "The rows that the numbers name";
  let arguments = (ins Positions:$dependence, Indices:$numbers);
}

def AddDependenceOp : Plan_DependenceOp<"add", "f.in(0) == 2"> {
  let summary = "Unites each row with the one that its number names, among those of a tensor of `shape`";
  let arguments = (ins Positions:$dependence, Indices:$numbers, Sizes:$shape);
}

def StretchDependenceOp : Plan_DependenceOp<"stretch", "f.in(0) == 2"> {
  let summary = "The dependence of a tensor once it is summed, and then broadcast, to another shape";
  let arguments = (ins Positions:$dependence, Sizes:$from, Sizes:$to);
}

def DigestOp : Plan_PureOp<"digest", "f.out() == 1 && f.has(op.getResult(), DType::I64)",
                           "Extents{Extent{2}}", [Bookkeeping]> {
  let summary = "A 128-bit hash, on the host, of which patterns, plans and indices these are";
  let description = [{
    Two tensors of indices count as one if their contents are equal, which is found by comparing
    them. Of any other tensor only the shape counts. Equal operands need not give equal digests.
  }];
  let arguments = (ins Variadic<AnyType>:$values, I64ArrayAttr:$salt);
  let results = (outs Dense:$result);
}

defvar Slot = Plan<"slot", "Token">;

def RecallOp : Plan_PureOp<"recall", "f.out(2) == 2", Unknown, [GivesSizes]> {
  let summary = "1 and the pattern that is remembered under a digest, or else 0 and an empty one";
  let arguments = (ins SignedSizes:$digest);
  let results = (outs Slot:$slot, Count:$found, Positions:$result);
}

def RememberOp : Plan_PureOp<"remember", "f.in(2) == 2 && f.out() == 2", "s.of(op.getPattern())"> {
  let summary = "The pattern, which it leaves in the plan cache for `recall`";
  let arguments = (ins Slot:$slot, SignedSizes:$digest, Positions:$pattern);
  let results = (outs Positions:$result);
}

defvar Colouring = Plan<"colouring", "Colouring">;

def ColourOp : Plan_PlanningOp<"colour",
    "f.in(0) == 2 && f.out(1) == 1 && f.out(2) == 1 && f.has(op.getOfColumns(), DType::I32) && "
    "f.has(op.getOfRows(), DType::I32)",
    "rank == 0 ? Extents() : Extents{s.of(op.getPattern())[result == 1 ? 1 : 0]}", [GivesSizes]> {
  let summary = "Colours a matrix, so that one product for each colour gives all its entries";
  let description = [{
    Columns of one colour share no row, and their colours are those below `columnCount`. With
    `by_rows`, very long rows are left out of that. They get the other colours below `count`, and those
    of one colour share no column. Whatever has no colour has -1.

    The products are laid end to end in a vector of `size` elements. Those are the groups of `order`,
    whose items are the entries.
  }];
  let arguments = (ins Positions:$pattern, UnitAttr:$by_rows);
  let results = (outs Colouring:$plan, Dense:$ofColumns, Dense:$ofRows, Count:$columnCount,
                      Count:$count, Count:$size, Grouping:$order);
  let planSizes = "result == 0 ? Extents() : "
                  "s.contents(op.getSize(), 1) + Extents{s.entriesOf(op.getPattern())}";
}

def ColourClassOp : Plan_PureOp<"colour_class", "true", "Extents{Extent{2}}", [Bookkeeping]> {
  let summary = "The part of one colour's product that is kept, and its range among all products";
  let arguments = (ins Colouring:$plan, Count:$colour);
  let results = (outs Grouping:$kept, Sizes:$range);
}

def WriteRangeOp : Plan_KernelOp<"write_range", "f.alike({0, 1}) && f.out() == 1",
                                 "s.of(op.getBase())"> {
  let summary = "A vector with a range replaced, in place if nothing else needs it";
  let arguments = (ins Dense:$base, Dense:$part, Sizes:$range);
}
