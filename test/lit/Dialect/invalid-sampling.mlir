// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: !sparse.csr<4x4xf32>, %nodes: tensor<2xi64>, %seed: tensor<i64>) {
  // expected-error @+1 {{needs k to be 0 or more, but it is -1; for all neighbours}}
  %0:2 = sparse.sample_neighbors %a, %nodes, %seed {k = -1}
      : (!sparse.csr<4x4xf32>, tensor<2xi64>, tensor<i64>) -> (!sparse.csr<2x?xf32>, tensor<?xi64>)
  return
}

// -----

func.func @f(%a: !sparse.csr<4x4xf32>, %nodes: tensor<2xi64>, %seed: tensor<i64>) {
  // expected-error @+1 {{'k'}}
  %0:2 = sparse.sample_neighbors %a, %nodes, %seed {k = 2.5}
      : (!sparse.csr<4x4xf32>, tensor<2xi64>, tensor<i64>) -> (!sparse.csr<2x?xf32>, tensor<?xi64>)
  return
}

// -----

func.func @f(%a: !sparse.csr<4x5xf32>, %nodes: tensor<2xi64>, %seed: tensor<i64>) {
  // expected-error @+1 {{needs a square matrix, but has !sparse.csr<4x5xf32>}}
  %0:2 = sparse.sample_neighbors %a, %nodes, %seed {k = 2}
      : (!sparse.csr<4x5xf32>, tensor<2xi64>, tensor<i64>) -> (!sparse.csr<2x?xf32>, tensor<?xi64>)
  return
}

// -----

func.func @f(%a: !sparse.csr<4x4xf32>, %nodes: tensor<2x1xi64>, %seed: tensor<i64>) {
  // expected-error @+1 {{needs nodes of rank 1}}
  %0:2 = sparse.sample_neighbors %a, %nodes, %seed {k = 2}
      : (!sparse.csr<4x4xf32>, tensor<2x1xi64>, tensor<i64>) -> (!sparse.csr<2x?xf32>, tensor<?xi64>)
  return
}
