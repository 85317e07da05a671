// Lowered ops that do not fit their plan fail, and read nothing out of bounds.
// RUN: not sparse-run %s --input=[[1,0,1]] --input=[[1],[2],[3]] --input=[[[1]]] 2>&1 | FileCheck %s --check-prefix=VALUES
// RUN: not sparse-run %s --input=[[1,0,1]] --input=[[1],[2]] --input=[[[1]]] 2>&1 | FileCheck %s --check-prefix=WINDOW
// RUN: sparse-run %s --input=[[1,1,0]] --input=[[1],[2]] --input=[[[100]],[[10]],[[1]]] | FileCheck %s

// VALUES: the pattern has 2 entries, but there are 3 values
// WINDOW: the plan has a window of 3, but the weights are 1x1x1
// CHECK: [12]
// CHECK: [120]

!pattern = !sparse.pattern<coo, ?x?>
!values = tensor<?x?xf32>
!weights = tensor<?x?x?xf32>

func.func @main(%mask: !values, %values: !values, %weights: !weights) -> !values {
  %pattern = plan.nonzeros %mask : (!values) -> !pattern
  %window = arith.constant dense<[3]> : tensor<1xi64>
  %plan = plan.neighbours %pattern, %pattern, %window
      {strides = [1], padding = [1, 1], dilations = [1]}
      : (!pattern, !pattern, tensor<1xi64>) -> !plan.of<"neighbours">
  %y = plan.convolve %plan, %values, %weights {groups = 1}
      : (!plan.of<"neighbours">, !values, !weights) -> !values
  return %y : !values
}
