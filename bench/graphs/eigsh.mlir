!values = tensor<?xf64>
!vectors = tensor<?x?xf64>

func.func @main(%a: !sparse.csr<?x?xf64>) -> (!values, !vectors) {
  %values, %vectors = sparse.eigsh %a {k = 10} : (!sparse.csr<?x?xf64>) -> (!values, !vectors)
  return %values, %vectors : !values, !vectors
}
