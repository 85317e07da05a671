// RUN: sparse-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{needs an equation with an explicit output}}
  %0 = sparse.einsum %a {equation = "ij"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{has an equation for 2 operands, but has 1}}
  %0 = sparse.einsum %a {equation = "ij,jk->ik"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{cannot read its equation at "1"}}
  %0 = sparse.einsum %a {equation = "i1->i"} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{at most one '...'}}
  %0 = sparse.einsum %a {equation = "...i...->i"} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{has the labels "ijk" for operand 0, which has rank 2}}
  %0 = sparse.einsum %a {equation = "ijk->ij"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{has 'k' in its output, but in no operand}}
  %0 = sparse.einsum %a {equation = "ij->ik"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{has 'i' more than once in its output}}
  %0 = sparse.einsum %a {equation = "ij->ii"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{needs '...' in its output too}}
  %0 = sparse.einsum %a {equation = "...j->j"} : (tensor<2x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%a: tensor<1x3xf32>) {
  // expected-error @+1 {{needs equal sizes for the diagonal along 'i' of operand 0, but has 1 and 3}}
  %0 = sparse.einsum %a {equation = "ii->i"} : (tensor<1x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{has the size 3 for 'j' in operand 0, but 2 in operand 1}}
  %0 = sparse.einsum %a, %b {equation = "ij,jk->ik"}
      : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: !sparse.csr<1x3xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{a sparse operand is never stretched}}
  %0 = sparse.einsum %a, %b {equation = "ij,ij->ij"}
      : (!sparse.csr<1x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{needs the shape of its result to be 3x2, but it is 2x3}}
  %0 = sparse.einsum %a {equation = "ij->ji"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{a dense operand has no pattern to give it}}
  %0 = sparse.einsum %a {equation = "ij->ij"} : (tensor<2x3xf32>) -> !sparse.csr<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf64>) {
  // expected-error @+1 {{f64}}
  %0 = sparse.einsum %a, %b {equation = "ij,ij->ij"}
      : (tensor<2x3xf32>, tensor<2x3xf64>) -> tensor<2x3xf32>
  return
}
