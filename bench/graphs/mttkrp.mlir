!cube = !sparse.coo<?x?x?xf32>
!dense = tensor<?x?xf32>

func.func @main(%a: !cube, %b: !dense, %c: !dense) -> !dense {
  %y = sparse.einsum %a, %b, %c {equation = "ijk,jr,kr->ir"} : (!cube, !dense, !dense) -> !dense
  return %y : !dense
}
