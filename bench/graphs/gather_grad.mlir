!dense = tensor<?x?xf32>

func.func @main(%x: !dense, %index: tensor<?xi64>, %dout: !dense) -> !dense {
  %dx = sparse.gather_grad %x, %index, %dout : (!dense, tensor<?xi64>, !dense) -> !dense
  return %dx : !dense
}
