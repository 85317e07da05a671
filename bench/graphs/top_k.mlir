!matrix = !sparse.csr<?x?xf32>

func.func @main(%a: !matrix) -> !matrix {
  %best = sparse.top_k %a {k = 8} : !matrix
  return %best : !matrix
}
