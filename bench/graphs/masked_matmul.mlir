!matrix = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

func.func @main(%x: !dense, %y: !dense, %mask: !matrix) -> !matrix {
  %yt = sparse.transpose %y : !dense
  %product = sparse.masked_matmul %x, %yt, %mask : (!dense, !dense, !matrix) -> !matrix
  return %product : !matrix
}
