// No result needs the loop, but a later check of sizes reads the shape of what it gives.

!matrix = tensor<?x?xf32>
!cube = tensor<?x?x?xf32>
!scalar = tensor<f32>
!csr = !sparse.csr<?x?xf32>
!edges = !sparse.csr<?x?x?xf32, dense_dims = 1>

func.func private @second(%ignored: !scalar, %x: !scalar) -> !scalar {
  return %x : !scalar
}

func.func @main(%a: !csr, %p: !matrix, %w: !matrix, %x: !scalar, %steps: index) -> !scalar {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %shape = arith.constant dense<[3, 1, 2]> : tensor<3xi64>
  %last = scf.for %step = %zero to %steps step %one iter_args(%h = %p) -> !matrix {
    %column = sparse.reshape %h, %shape : (!matrix, tensor<3xi64>) -> !cube
    %short = sparse.slice %column, 0, -1 {axis = 0} : !cube
    %messages = sparse.mask_as %short, %a : (!cube, !csr) -> !edges
    %means = sparse.mean %messages {axes = [1]} : (!edges) -> !matrix
    %next = sparse.multiply %h, %means : !matrix
    scf.yield %next : !matrix
  }
  %column = sparse.reshape %last, %shape : (!matrix, tensor<3xi64>) -> !cube
  %messages = sparse.mask_as %column, %a : (!cube, !csr) -> !edges
  %sums = sparse.sum %messages {axes = [1]} : (!edges) -> !matrix
  %product = sparse.matmul %sums, %w : !matrix
  %total = sparse.sum %product : (!matrix) -> !scalar
  %value, %y = sparse.grad @second(%total, %x) {wrt = [1]} : (!scalar, !scalar) -> (!scalar, !scalar)
  return %y : !scalar
}
