// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<5x3xf32>, %i: tensor<4xi32>, %n: tensor<i64>) {
  // expected-error @+1 {{needs the shape of its values to be 4x3, but it is 5x3}}
  %y = sparse.segment_reduce %x, %i, %n : (tensor<5x3xf32>, tensor<4xi32>, tensor<i64>) -> tensor<?x3xf32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %i: tensor<?xi32>, %n: tensor<i64>) {
  // expected-error @+1 {{needs values with a row for each index}}
  %y = sparse.segment_reduce %x, %i, %n : (tensor<f32>, tensor<?xi32>, tensor<i64>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%x: tensor<?xcomplex<f32>>, %i: tensor<?xi32>, %n: tensor<i64>) {
  // expected-error @+1 {{has no order}}
  %y = sparse.segment_reduce %x, %i, %n {reduce = "max"} : (tensor<?xcomplex<f32>>, tensor<?xi32>, tensor<i64>) -> tensor<?xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<?xf32>, %i: tensor<?x1xi32>, %n: tensor<i64>) {
  // expected-error @+1 {{needs an index of rank 1}}
  %y = sparse.segment_softmax %x, %i, %n : (tensor<?xf32>, tensor<?x1xi32>, tensor<i64>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%i: tensor<?xi32>, %n: tensor<i64>) {
  // expected-error @+1 {{is not defined for i32}}
  %y = sparse.segment_softmax %i, %i, %n : (tensor<?xi32>, tensor<?xi32>, tensor<i64>) -> tensor<?xi32>
  return
}

// -----

func.func @f(%x: tensor<?x3xf32>, %w: tensor<2x4x5xf32>, %g: tensor<7xi64>) {
  // expected-error @+1 {{needs the shape of its rows to be 7x4}}
  %y = sparse.grouped_matmul %x, %w, %g : (tensor<?x3xf32>, tensor<2x4x5xf32>, tensor<7xi64>) -> tensor<?x5xf32>
  return
}

// -----

func.func @f(%x: tensor<?x?xf32>, %g: tensor<?xi64>) {
  // expected-error @+1 {{needs weights of rank 3}}
  %y = sparse.grouped_matmul %x, %x, %g : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xi64>) -> tensor<?x?xf32>
  return
}
