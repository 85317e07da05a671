!matrix = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

func.func private @product(%a: !matrix, %x: !dense) -> !dense {
  %y = sparse.matmul %a, %x : (!matrix, !dense) -> !dense
  return %y : !dense
}

func.func @main(%a: !matrix, %x: !dense, %dy: !dense) -> (!dense, !matrix, !dense) {
  %y, %da, %dx = sparse.vjp @product(%a, %x, %dy) {wrt = [0, 1]}
      : (!matrix, !dense, !dense) -> (!dense, !matrix, !dense)
  return %y, %da, %dx : !dense, !matrix, !dense
}
