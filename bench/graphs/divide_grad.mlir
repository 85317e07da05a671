!dense = tensor<?x?xf32>
!row = tensor<?xf32>

// The gradients need only the shape of the numerator, which is that of the quotient.
func.func @main(%y: !row, %out: !dense, %dout: !dense) -> (!dense, !row) {
  %dx, %dy = sparse.divide_grad %out, %y, %out, %dout
      : (!dense, !row, !dense, !dense) -> (!dense, !row)
  return %dx, %dy : !dense, !row
}
