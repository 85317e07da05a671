// Functions on edges: whatever stands between gathers and reductions, as one generated kernel.
include "Plan/Dialect.td"

def PlacesOp : Plan_PlanningOp<"places", "true", None> {
  let summary = "The grouping behind `read_at` and `reduce_at`";
  let description = [{
    The items are the pattern's entries. The groups are the elements of `shape`, which broadcasts to
    the pattern's, in row-major order.
  }];
  let arguments = (ins Positions:$pattern, Sizes:$shape);
  let results = (outs Grouping:$plan);
  let planSizes = "Extents{Extent{kAnySize}, s.entriesOf(op.getPattern())}";
}

// `space` is `[edges, features...]`, and has the rank `rank`. A *port* is a tensor that the kernel
// reads or writes. `ports` has four numbers for each, which are the fields of `kernels::EdgePortSpec`.
defvar EdgeArguments =
    (ins Sizes:$space, Variadic<AnyType>:$inputs, IntegerValue:$rank, I64ArrayAttr:$ports);

def EdgeMapFitsOp : Plan_PureOp<"edge_map_fits", "isWellFormed(op)", None, [Bookkeeping]> {
  let summary = "1 if `edge_map` can take these operands and is worth it, or else 0";
  let description = "`equal` names pairs of `inputs`, which are sizes that must be equal too.";
  let arguments = !con(EdgeArguments, (ins I64ArrayAttr:$equal));
  let results = (outs Count:$result);
}

def EdgeMapOp : Op<Plan_Dialect, "edge_map",
                   [NoMemoryEffect, IsolatedFromAbove, Strict, Generated] # PlanInterfaces>,
                Plan_CallOp<"edge_map"> {
  let summary = "One pass over the edges";
  let description = [{
    The body is a function of numbers, which are tensors of rank 0. It has an argument for each port
    that is read, and yields a value for each of the others, which are the results.
  }];
  let arguments = EdgeArguments;
  let results = (outs Variadic<Dense>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results) $body";
  // `product`: the body only multiplies its one or two arguments, as SpMM and SDDMM do.
  let siteAttributes = (ins IntegerValue:$kernel, I64ArrayAttr:$ports, UnitAttr:$product);
  let hasVerifier = 1;
}
