// RUN: sparse-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{CSR needs at least 2 sparse dimensions, but rank 1 with dense_dims = 0 leaves 1; use COO}}
func.func private @f(!sparse.csr<?xf32>)

// -----

// expected-error @+1 {{COO needs at least 1 sparse dimension}}
func.func private @f(!sparse.coo<?xf32, dense_dims = 1>)

// -----

// expected-error @+1 {{dense_dims cannot be negative}}
func.func private @f(!sparse.coo<?xf32, dense_dims = -1>)

// -----

// expected-error @+1 {{is not an element type; use f16, bf16}}
func.func private @f(!sparse.coo<?xui16>)

// -----

// expected-error @+1 {{rank 13 is above the limit of 12}}
func.func private @f(!sparse.coo<1x1x1x1x1x1x1x1x1x1x1x1x1xf32>)

// -----

// expected-error @+1 {{a pattern starts with coo or csr}}
func.func private @f(!sparse.pattern<csc, ?x?>)
