"""Python holds factors from one call to the next."""

import numpy as np
import pytest
import scipy.sparse
from support.systems import laplacian

import sparse_mlir
from sparse_mlir import ops

factor = sparse_mlir.jit(lambda a: ops.factor(a))
solve = sparse_mlir.jit(lambda factors, b: ops.solve(factors, b))

A = scipy.sparse.csr_array(laplacian(4) + 0.3 * scipy.sparse.eye_array(16, k=1))
B = np.arange(16.0)


def test_factors_keep_their_own_matrix():
    a = A.copy()
    factors = factor(a)
    a.data[:] = 0
    assert isinstance(factors, sparse_mlir.Factors)
    np.testing.assert_allclose(A @ solve(factors, B), B, atol=1e-13)
    product, logdet = sparse_mlir.jit(lambda f: (f @ B, ops.logdet(f)))(factors)
    np.testing.assert_allclose(product, A @ B)
    np.testing.assert_allclose(logdet, np.linalg.slogdet(A.toarray())[1])


def test_a_solve_needs_no_memory_for_new_factors():
    a, b = scipy.sparse.csr_array(laplacian(24, 3)), np.ones(24**3)
    factors = factor(a)
    try:
        sparse_mlir.set_memory_limit(1 << 20, "cpu")
        with pytest.raises(sparse_mlir.Error, match="the factors need") as error:
            factor(a)
        assert "limit" in str(error.value)
        # The factors take 15 MiB, and their analysis 2.
        sparse_mlir.set_memory_limit(28 << 20, "cpu")
        np.testing.assert_allclose(a @ solve(factors, b), b)
    finally:
        sparse_mlir.set_memory_limit(None, "cpu")


def test_a_traced_loop_carries_factors():
    @sparse_mlir.jit
    def repeat(factors, b):
        return ops.for_loop(3, lambda _, state: (state[0], ops.solve(*state)), (factors, b))

    factors, x = repeat(factor(A), B)
    np.testing.assert_allclose(A @ (A @ (A @ x)), B, atol=1e-12)
    np.testing.assert_allclose(A @ solve(factors, B), B, atol=1e-13)


def test_gradients_flow_through_factors_between_calls():
    torch = pytest.importorskip("torch")
    values, b = torch.tensor(A.data, requires_grad=True), torch.tensor(B, requires_grad=True)
    factors = factor(sparse_mlir.Pattern(A).with_values(values))
    found = torch.autograd.grad(solve(factors, solve(factors, b)).square().sum(), (values, b))
    dense = torch.zeros(A.shape, dtype=b.dtype).index_put(
        tuple(torch.tensor(np.array(A.tocoo().coords))), values
    )
    twice = torch.linalg.solve(dense, torch.linalg.solve(dense, b))
    torch.testing.assert_close(found, torch.autograd.grad(twice.square().sum(), (values, b)))


def test_factors_of_another_type_are_refused(compile_graph):
    module = compile_graph("""
    func.func @main(%f: !sparse.factors<f32>, %b: tensor<?xf32>) -> tensor<?xf32> {
      %x = sparse.solve %f, %b : (!sparse.factors<f32>, tensor<?xf32>) -> tensor<?xf32>
      return %x : tensor<?xf32>
    }""")
    with pytest.raises(sparse_mlir.Error, match="found factors of f64"):
        module.main(factor(A), B)
