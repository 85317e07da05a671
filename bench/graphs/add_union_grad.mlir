!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix, %b: !matrix, %values: tensor<?xf32>) -> (!matrix, !matrix, !matrix) {
  %c = sparse.add %a, %b : !matrix
  %dc = sparse.with_values %c, %values : (!matrix, tensor<?xf32>) -> !matrix
  %da, %db = sparse.add_grad %a, %b, %dc : (!matrix, !matrix, !matrix) -> (!matrix, !matrix)
  return %c, %da, %db : !matrix, !matrix, !matrix
}
