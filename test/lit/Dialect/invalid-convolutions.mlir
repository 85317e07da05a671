// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: tensor<2x8x8x4xf32>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{use sparse.from_dense}}
  %0 = sparse.conv %x, %w
      : (tensor<2x8x8x4xf32>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x3x4x6xf32>) {
  // expected-error @+1 {{needs weights of rank 4}}
  %0 = sparse.conv %x, %w
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x5x6xf32>) {
  // expected-error @+1 {{needs weights for 4 input channels, but has weights 3x3x5x6 for 5}}
  %0 = sparse.conv %x, %w
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x5x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{needs at least 1 group, but has 0}}
  %0 = sparse.conv %x, %w {groups = 0}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{needs strides from 1 to 2147483647, but has 0}}
  %0 = sparse.conv %x, %w {strides = [1, 0]}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{needs padding from 0 to 2147483647, but has -1}}
  %0 = sparse.conv %x, %w {padding = -1}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{needs dilations for 2 spatial dimensions, or one number for all, but has 3 numbers}}
  %0 = sparse.conv %x, %w {dilations = [1, 2, 3]}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{needs room for a window that spans 9 along dimension 1, but has 8 with the padding}}
  %0 = sparse.conv %x, %w {dilations = 4}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{needs strides of 1 to keep the pattern as submanifold asks, but has 2}}
  %0 = sparse.conv %x, %w {submanifold, strides = 2}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %w: tensor<3x3x4x6xf32>) {
  // expected-error @+1 {{to be 2x3x3x6, but it is 2x4x4x6}}
  %0 = sparse.conv %x, %w {strides = 2}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<3x3x4x6xf32>) -> !sparse.coo<2x4x4x6xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>) {
  // expected-error @+1 {{requires attribute 'window'}}
  %0 = sparse.max_pool %x
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>) {
  // expected-error @+1 {{needs a window of at least 1 along each axis, but has 2x-2}}
  %0 = sparse.max_pool %x {window = [2, -2]}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>) {
  // expected-error @+1 {{needs a window of at most 32768 positions, but has 1000x1000}}
  %0 = sparse.max_pool %x {window = 1000, padding = 500}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>) -> !sparse.coo<?x?x?x?xf32, dense_dims = 1>
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %v: tensor<4xf32>) {
  // expected-error @+1 {{but has 3 operands and 1 results}}
  %0 = sparse.batch_norm %x, %v, %v
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<4xf32>, tensor<4xf32>) -> (!sparse.coo<2x8x8x4xf32, dense_dims = 1>)
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %v: tensor<5xf32>) {
  // expected-error @+1 {{needs the shape of its scale to be 4, but it is 5}}
  %0:3 = sparse.batch_norm %x, %v, %v
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<5xf32>, tensor<5xf32>) -> (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<5xf32>, tensor<5xf32>)
  return
}

// -----

func.func @f(%x: !sparse.csr<8x4xf32>, %v: tensor<4xf32>) {
  // expected-error @+1 {{whose last dimension, the channels, is dense}}
  %0:3 = sparse.batch_norm %x, %v, %v
      : (!sparse.csr<8x4xf32>, tensor<4xf32>, tensor<4xf32>) -> (!sparse.csr<8x4xf32>, tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

func.func @f(%x: !sparse.coo<2x8x8x4xf32, dense_dims = 1>, %v: tensor<4xf32>) {
  // expected-error @+1 {{needs a finite epsilon of at least 0}}
  %0:3 = sparse.batch_norm %x, %v, %v {epsilon = -1.0}
      : (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<4xf32>, tensor<4xf32>) -> (!sparse.coo<2x8x8x4xf32, dense_dims = 1>, tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

!coarse = !sparse.coo<2x4x4x4xf32, dense_dims = 1>
!fine = !sparse.coo<?x?x?x?xf32, dense_dims = 1>
func.func @f(%x: !coarse, %w: tensor<2x2x4x6xf32>, %like: !sparse.coo<2x8x8x6xf32>) {
  // expected-error @+1 {{needs `like` to have 3 sparse dimensions}}
  %0 = sparse.conv_transpose %x, %w, %like {strides = 2}
      : (!coarse, tensor<2x2x4x6xf32>, !sparse.coo<2x8x8x6xf32>) -> !fine
  return
}

// -----

func.func @f(%x: !sparse.coo<?x?x?x4xi32, dense_dims = 1>) {
  // expected-error @+1 {{i32}}
  %0 = sparse.avg_pool %x {window = 2} : !sparse.coo<?x?x?x4xi32, dense_dims = 1>
  return
}
