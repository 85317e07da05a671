// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<4xf32>, %r: tensor<f32>) {
  // expected-error @+1 {{needs points of rank 2}}
  %0 = sparse.radius_graph %x, %r : (tensor<4xf32>, tensor<f32>) -> !sparse.pattern<csr, 4x4>
  return
}

// -----

func.func @f(%x: tensor<4x3xf32>, %r: tensor<4xf32>) {
  // expected-error @+1 {{needs a radius of rank 0}}
  %0 = sparse.radius_graph %x, %r : (tensor<4x3xf32>, tensor<4xf32>) -> !sparse.pattern<csr, 4x4>
  return
}

// -----

func.func @f(%x: tensor<4x3xf32>, %r: tensor<f64>) {
  // expected-error @+1 {{mixes the element types f32 and f64}}
  %0 = sparse.radius_graph %x, %r : (tensor<4x3xf32>, tensor<f64>) -> !sparse.pattern<csr, 4x4>
  return
}

// -----

func.func @f(%x: tensor<4x3xi32>) {
  // expected-error @+1 {{i32}}
  %0 = sparse.knn_graph %x {k = 2} : (tensor<4x3xi32>) -> !sparse.pattern<csr, 4x4>
  return
}

// -----

func.func @f(%x: tensor<4x3xf32>, %batch: tensor<5xi64>) {
  // expected-error @+1 {{needs the shape of its batch to be 4, but it is 5}}
  %0 = sparse.knn_graph %x, %batch {k = 2} : (tensor<4x3xf32>, tensor<5xi64>) -> !sparse.pattern<csr, 4x4>
  return
}

// -----

func.func @f(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{must be pattern}}
  %0 = sparse.knn_graph %x {k = 2} : (tensor<4x3xf32>) -> !sparse.csr<4x4xf32>
  return
}
