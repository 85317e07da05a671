// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%q: tensor<5x3xf32>, %k: tensor<7x4xf32>, %mask: !sparse.csr<5x7xf32>) {
  // expected-error @+1 {{needs the shape of its keys to be 7x3, but it is 7x4}}
  %0 = sparse.attention %q, %k, %k, %mask
      : (tensor<5x3xf32>, tensor<7x4xf32>, tensor<7x4xf32>, !sparse.csr<5x7xf32>) -> tensor<5x4xf32>
  return
}

// -----

func.func @f(%q: tensor<5x3xf32>, %mask: !sparse.csr<5x7xf32>) {
  // expected-error @+1 {{needs the shape of its mask to be 5x5, but it is 5x7}}
  %0 = sparse.attention %q, %q, %q, %mask
      : (tensor<5x3xf32>, tensor<5x3xf32>, tensor<5x3xf32>, !sparse.csr<5x7xf32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @f(%q: tensor<2x5x3xf32>, %mask: !sparse.csr<1x5x5xf32>) {
  // expected-error @+1 {{would stretch the mask 1x5x5 to the batch 2}}
  %0 = sparse.attention %q, %q, %q, %mask
      : (tensor<2x5x3xf32>, tensor<2x5x3xf32>, tensor<2x5x3xf32>, !sparse.csr<1x5x5xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @f(%q: tensor<5xf32>, %mask: !sparse.csr<5x5xf32>) {
  // expected-error @+1 {{needs queries, keys, values and a mask of rank 2 or more}}
  %0 = sparse.attention %q, %q, %q, %mask
      : (tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, !sparse.csr<5x5xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%q: tensor<?x?xf32>, %mask: !sparse.csr<5x5xf32>) {
  // expected-error @+1 {{has 0 operands after its mask, but the flags key_bias and bias announce 1}}
  %0 = sparse.attention %q, %q, %q, %mask {bias}
      : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, !sparse.csr<5x5xf32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%q: tensor<?x?xf32>, %mask: !sparse.csr<5x5xf32>, %b: tensor<2x4xf32>) {
  // expected-error @+1 {{needs the shape of its key_bias to end in 5, but it is 2x4}}
  %0 = sparse.attention %q, %q, %q, %mask, %b {key_bias}
      : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, !sparse.csr<5x5xf32>, tensor<2x4xf32>) -> tensor<?x?x?xf32>
  return
}

// -----

func.func @f(%q: tensor<?x?xf32>, %mask: !sparse.csr<5x5xf32>) {
  // expected-error @+1 {{needs a finite scale}}
  %0 = sparse.attention %q, %q, %q, %mask {scale = 0x7FF0000000000000 : f64}
      : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, !sparse.csr<5x5xf32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%p: !sparse.pattern<coo, ?x?>, %q: tensor<?x?xf32>) {
  // expected-error @+1 {{has operands or results of the wrong rank or element type}}
  %0:2 = plan.attend %p, %q, %q, %q {head_dims = 1}
      : (!sparse.pattern<coo, ?x?>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>)
  return
}

// -----

func.func @f(%p: !sparse.pattern<coo, ?x?>, %q: tensor<?x?xf32>) {
  // expected-error @+1 {{has operands or results of the wrong rank or element type}}
  %0:2 = plan.attend %p, %q, %q, %q {dropout}
      : (!sparse.pattern<coo, ?x?>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>)
  return
}

// -----

func.func @f(%x: tensor<3xi64>, %n: tensor<i64>) {
  // expected-error @+1 {{needs starts and ends with a dimension of rows and one of ranges}}
  %0 = sparse.from_ranges %x, %x, %n {several} : (tensor<3xi64>, tensor<3xi64>, tensor<i64>) -> !sparse.pattern<csr, ?x?>
  return
}

// -----

func.func @f(%n: tensor<i64>) {
  // expected-error @+1 {{needs the shape of its result to be ?x?}}
  %0 = sparse.window_mask %n {after = 0} : (tensor<i64>) -> !sparse.pattern<csr, ?x?x?>
  return
}
