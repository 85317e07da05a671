// Sums and extremes along axes.
include "Sparse/Dialect.td"

class Sparse_ReductionOp<string mnemonic, string what, string domain, bit widens>
    : Sparse_ValueOp<mnemonic, [Reducing, MakesPattern], "inferReduction(op, Domain::" # domain #
                               ", " # !if(widens, "true", "false") # ")"> {
  let summary = what;
  let description = "No `axes` means all. Of a sparse operand it sees the stored entries, and a " #
      "slice with none gives 0, or no entry in a sparse result." #
      !if(widens, " It adds in the result's type, which may be wider.", "");
  let arguments = (ins AnyValue:$input, OptionalAttr<I64ArrayAttr>:$axes, UnitAttr:$keep_dims);
}

def SumOp : Sparse_ReductionOp<"sum", "Sum", "All", 1>;
def MeanOp : Sparse_ReductionOp<"mean", "Mean", "All", 1>;
def MaxOp : Sparse_ReductionOp<"max", "Largest element", "Ordered", 0>;
def MinOp : Sparse_ReductionOp<"min", "Smallest element", "Ordered", 0>;

def ArgmaxOp : Sparse_ValueOp<"argmax"> {
  let summary = "The position of the first largest element";
  let description = "Absent entries count as 0. Without `axis` it is the position in row-major order.";
  let arguments = (ins AnyValue:$input, OptionalAttr<IntegerValue>:$axis, UnitAttr:$keep_dims);
  let results = (outs Indices:$result);
}
