!matrix = !sparse.csr<?x?xf32>

func.func @main(%coords: tensor<2x?xi64>, %values: tensor<?xf32>, %shape: tensor<2xi64>) -> !matrix {
  %a = sparse.from_coo %coords, %values, %shape
      : (tensor<2x?xi64>, tensor<?xf32>, tensor<2xi64>) -> !sparse.coo<?x?xf32>
  %csr = sparse.convert %a : (!sparse.coo<?x?xf32>) -> !matrix
  return %csr : !matrix
}
