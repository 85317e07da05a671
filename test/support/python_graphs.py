"""Graphs that several tests of the Python package call."""

PRODUCT = """
!matrix = !sparse.csr<?x?xf64>
func.func @main(%a: !matrix, %x: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %y = sparse.matmul %a, %x : (!matrix, tensor<?x?xf64>) -> tensor<?x?xf64>
  return %y : tensor<?x?xf64>
}
"""

GATHER = """
func.func @main(%x: tensor<?xf32>, %index: tensor<?xi64>) -> tensor<?xf32> {
  %y = sparse.gather %x, %index : (tensor<?xf32>, tensor<?xi64>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
"""

SQUARES = """
func.func @main(%x: tensor<?xf32>) -> tensor<f32> {
  %squares = sparse.multiply %x, %x : tensor<?xf32>
  %sum = sparse.sum %squares : (tensor<?xf32>) -> tensor<f32>
  return %sum : tensor<f32>
}
"""

#: Runs for centuries, unless `%count` is small.
LOOP = """
func.func @main(%x: tensor<?xf32>, %count: index) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %y = scf.for %i = %zero to %count step %one iter_args(%sum = %x) -> tensor<?xf32> {
    %next = sparse.add %sum, %x : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}
"""

CONTROL_FLOW = """
!t = tensor<?xf64>
func.func @main(%x: !t, %w: !t, %count: index, %squares: i1) -> !t {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %y = scf.for %i = %zero to %count step %one iter_args(%h = %x) -> !t {
    %product = sparse.multiply %h, %w : !t
    %next = sparse.sin %product : !t
    scf.yield %next : !t
  }
  %z = scf.if %squares -> !t {
    %square = sparse.square %y : !t
    scf.yield %square : !t
  } else {
    scf.yield %y : !t
  }
  sparse.print %count {label = "forward"} : index
  return %z : !t
}"""


def identity(kind):
    return f"func.func @main(%x: {kind}) -> {kind} {{ return %x : {kind} }}"


def unary(op, kind):
    return f"""func.func @main(%x: {kind}) -> {kind} {{
      %y = sparse.{op} %x : {kind}
      return %y : {kind}
    }}"""
