// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has no attribute 'axs'; did you mean 'axes'?}}
  %0 = sparse.sum %x {axs = [0]} : (tensor<2x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has no attribute 'slope'; it takes none}}
  %0 = sparse.relu %x {slope = 0.2} : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{attribute 'axis' failed to satisfy constraint: an integer}}
  %0 = sparse.softmax %x {axis = "last"} : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{has axis 2, but rank 2 allows -2 to 1}}
  %0 = sparse.softmax %x {axis = 2} : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{lists axis -2 twice}}
  %0 = sparse.sum %x {axes = [0, -2]} : (tensor<2x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf64>) {
  // expected-error @+1 {{mixes the element types f32 and f64; convert one with sparse.cast}}
  %0 = sparse.add %x, %y : (tensor<2x3xf32>, tensor<2x3xf64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>, %y: !sparse.coo<3x3xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes 2x3 and 3x3}}
  %0 = sparse.add %x, %y : (!sparse.csr<2x3xf32>, !sparse.coo<3x3xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<1x3xf32>, %y: tensor<2x3xf32>) {
  // expected-error @+1 {{a sparse dimension is never stretched implicitly}}
  %0 = sparse.add %x, %y : (!sparse.csr<1x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{cannot align an operand of rank 1 at axis 2 of rank 2}}
  %0 = sparse.add %x, %y {axis = 2} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{a dense operand has no pattern to give it; use sparse.from_dense or sparse.mask_as}}
  %0 = sparse.add %x, %x : (tensor<2x3xf32>, tensor<2x3xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{takes 2 operands, but has 1}}
  %0 = sparse.add %x : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<3xi8>) {
  // expected-error @+1 {{has a number that i8 cannot hold}}
  %0 = sparse.multiply %x, 0.5 : tensor<3xi8>
  return
}

// -----

func.func @f(%x: tensor<3xi32>) {
  // expected-error @+1 {{is not defined for i32; cast to a floating-point type first}}
  %0 = sparse.exp %x : tensor<3xi32>
  return
}

// -----

func.func @f(%x: tensor<3xcomplex<f32>>) {
  // expected-error @+1 {{which has no order}}
  %0 = sparse.maximum %x, %x : tensor<3xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %i: tensor<4xi64>) {
  // expected-error @+1 {{needs the shape of its result to be 4x3, but it is 2x3}}
  %0 = sparse.gather %x, %i : (tensor<2x3xf32>, tensor<4xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{must be a tensor of i32 or i64}}
  %0 = sparse.gather %x, %x : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>, %y: tensor<2x3xf32>) {
  // expected-error @+1 {{needs a gradient to have its operand's type !sparse.csr<2x3xf32>}}
  %0:2 = sparse.add_grad %x, %y, %y : (!sparse.csr<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  return
}

// -----

func.func @f(%x: !sparse.csr<2x3xf32>, %y: tensor<2x3xf32>) {
  // expected-error @+1 {{cannot multiply 2x3 by 2x3: the inner sizes differ}}
  %0 = sparse.matmul %x, %y : (!sparse.csr<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{cannot reshape 2x3 (6 elements) to 4 (4)}}
  %0 = sparse.reshape %x : (tensor<2x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%n: tensor<i64>) {
  // expected-error @+1 {{needs one tensor<i64> for each of the 2 '?' of its result}}
  %0 = sparse.iota %n : tensor<?x?xi64>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x3xf32, dense_dims = 1>) {
  // expected-error @+1 {{cannot swap a sparse dimension with a dense one}}
  %0 = sparse.transpose %x {permutation = [1, 0]} : (!sparse.coo<2x3xf32, dense_dims = 1>) -> !sparse.coo<3x2xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{needs the first result of @f to be real and of rank 0}}
  %0 = sparse.grad @f(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{names @g, which is not a function with a body}}
  %0 = sparse.grad @g(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%p: !sparse.pattern<coo, ?x?>, %x: tensor<f32>) {
  // expected-error @+1 {{has operands or results of the wrong rank or element type}}
  %0 = plan.read_at %p, %x : (!sparse.pattern<coo, ?x?>, tensor<f32>) -> tensor<f32>
  return
}
