// Sums, products and extremes along axes.
include "Sparse/Dialect.td"

// `none` is the result for no elements, and `yields` is as in `ScalarFunctions.td`.
class Sparse_ReductionOp<string mnemonic, string what, string domain, bit widens, string none = "0",
                         string yields = "Same">
    : Sparse_ValueOp<mnemonic, [Reducing, MakesPattern], "inferReduction(op, Domain::" # domain #
                               ", Yields::" # yields # ", " # !if(widens, "true", "false") # ")"> {
  let summary = what;
  let description = "No `axes` means all. Of a sparse operand it sees the stored entries, and a " #
      "slice with none gives " # none # ", or no entry in a sparse result." #
      !if(widens, " It works in the result's type, which may be wider.", "");
  let arguments = (ins AnyValue:$input, OptionalAttr<I64ArrayAttr>:$axes, UnitAttr:$keep_dims);
}

def SumOp : Sparse_ReductionOp<"sum", "Sum", "All", 1>;
def MeanOp : Sparse_ReductionOp<"mean", "Mean", "All", 1>;
def MaxOp : Sparse_ReductionOp<"max", "Largest element", "Ordered", 0>;
def MinOp : Sparse_ReductionOp<"min", "Smallest element", "Ordered", 0>;
def ProdOp : Sparse_ReductionOp<"prod", "Product", "All", 1, "1">;
def NormOp : Sparse_ReductionOp<"norm", "Euclidean norm, without overflow, and with the gradient 0 at 0",
                                "Inexact", 0, "0", "Real">;
def LogSumExpOp : Sparse_ReductionOp<"logsumexp", "`log(sum(exp(x)))`, without overflow", "Floats", 0,
                                     "-Inf">;

def CumsumOp : Sparse_ValueOp<"cumsum"> {
  let summary = "The sum of each element of a tensor and those before it along an axis";
  let description = "It adds in the result's type, which may be wider.";
  let arguments = (ins Dense:$input, Integer<0>:$axis);
  let results = (outs Dense:$result);
}

def ArgmaxOp : Sparse_ValueOp<"argmax"> {
  let summary = "The position of the first largest element";
  let description = "Absent entries count as 0. Without `axis` it is the position in row-major order.";
  let arguments = (ins AnyValue:$input, OptionalAttr<IntegerValue>:$axis, UnitAttr:$keep_dims);
  let results = (outs Indices:$result);
}
