// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2x3, but it is 3x2}}
  %0 = sparse.convert %x : (!sparse.csr<2x3xf32>) -> !sparse.coo<3x2xf32>
  return
}

// -----

func.func @f(%x: tensor<3x4xi64>, %y: tensor<4xf32>, %z: tensor<2xi64>) {
  // expected-error @+1 {{needs the shape of its coordinates to be 2x?, but it is 3x4}}
  %0 = sparse.from_coo %x, %y, %z : (tensor<3x4xi64>, tensor<4xf32>, tensor<2xi64>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<3xi64>, %y: tensor<4xi64>, %z: tensor<5xf32>, %w: tensor<2xi64>) {
  // expected-error @+1 {{needs the shape of its values to be 4, but it is 5}}
  %0 = sparse.from_csr %x, %y, %z, %w : (tensor<3xi64>, tensor<4xi64>, tensor<5xf32>, tensor<2xi64>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>, %y: tensor<2xf32>) {
  // expected-error @+1 {{needs a fill value of rank 0, but has tensor<2xf32>}}
  %0 = sparse.full_like %x, %y : (!sparse.csr<2x3xf32>, tensor<2xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2x?, but it is 3x?}}
  %0 = sparse.indices %x : (!sparse.csr<2x3xf32>) -> tensor<3x?xi64>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{operand #0 must be a COO or CSR value or a pattern, but got 'tensor<2x3xf32>'}}
  %0 = sparse.nnz %x : (tensor<2x3xf32>) -> tensor<i64>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2x3, but it is 3x2}}
  %0 = sparse.to_dense %x : (!sparse.csr<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be ?, but it is 2x3}}
  %0 = sparse.values %x : (!sparse.csr<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>, %y: tensor<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2x3x3, but it is 2x3}}
  %0 = sparse.with_values %x, %y : (!sparse.csr<2x3xf32>, tensor<2x3xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has axis 2, but rank 2 allows -2 to 1}}
  %0 = sparse.dim %x {axis = 2} : (tensor<2x3xf32>) -> tensor<i64>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs one tensor<i64> for each of the 2 '?' of its result, or one 1-D shape, but has 0 sizes}}
  %0 = sparse.eye : () -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2, but it is 3}}
  %0 = sparse.shape %x : (tensor<2x3xf32>) -> tensor<3xi64>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{result #0 must be a tensor of i32 or i64, but got 'tensor<2xf32>'}}
  %0 = sparse.argmax %x {axis = 1} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{lists axis -1 twice}}
  %0 = sparse.max %x {axes = [1, -1]} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 3, but it is 2}}
  %0 = sparse.mean %x {axes = [0]} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{is not defined for complex<f32>, which has no order; take real or abs first}}
  %0 = sparse.min %x : (tensor<2xcomplex<f32>>) -> tensor<complex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<3xi64>) {
  // expected-error @+1 {{needs the shape of its labels to be 2, but it is 3}}
  %0 = sparse.cross_entropy %x, %y : (tensor<2x3xf32>, tensor<3xi64>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has axis -3, but rank 2 allows -2 to 1}}
  %0 = sparse.log_softmax %x {axis = -3} : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>, %z: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{cannot multiply 2x3 by 2x3: the inner sizes differ}}
  %0 = sparse.masked_matmul %x, %y, %z : (tensor<2x3xf32>, tensor<2x3xf32>, !sparse.csr<2x3xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<i64>) {
  // expected-error @+1 {{needs a rate from 0 to 1}}
  %0 = sparse.dropout %x, %y {rate = 1.5} : (tensor<2x3xf32>, tensor<i64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<i64>, %y: tensor<f32>) {
  // expected-error @+1 {{takes a seed, then an integer, an index or a rank-0 integer tensor}}
  %0 = sparse.fold_seed %x, %y : (tensor<i64>, tensor<f32>) -> tensor<i64>
  return
}

// -----

func.func @f(%x: tensor<i64>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.random_normal %x : (tensor<i64>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%x: tensor<i64>) {
  // expected-error @+1 {{needs low to be below high}}
  %0 = sparse.random_uniform %x {low = 2.0, high = 1.0} : (tensor<i64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{needs the shape of what it got to be 3, but it is 2x3}}
  sparse.expect_close %x, %y : (tensor<2x3xf32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{attribute 'label' failed to satisfy constraint: string attribute}}
  sparse.print %x {label = 3} : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<3x3xf32>, %y: !sparse.csr<2x3xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes 3x3 and 2x3}}
  %0 = sparse.mask_as %x, %y : (tensor<3x3xf32>, !sparse.csr<2x3xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 2x3, but it is 3x2}}
  %0 = sparse.cast %x : (tensor<2x3xf32>) -> tensor<3x2xf64>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{gives elements of f32, but its result has f64; change the type, or convert with sparse.cast}}
  %0 = sparse.from_dense %x : (tensor<2x3xf32>) -> !sparse.csr<2x3xf64>
  return
}
