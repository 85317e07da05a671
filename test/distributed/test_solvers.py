"""Ranks judge a solution as one process does."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from support.finite_elements import elasticity
from support.systems import laplacian, stored

GRAPH = """
!a = !sparse.csr<?x?xf32>
!x = tensor<?x?xf32>
func.func private @solve(%a: !a, %b: !x) -> !x {
  %x = sparse.solve %a, %b {method = "cg"} : (!a, !x) -> !x
  return %x : !x
}
func.func @main(%a: !a {sparse.shard = 0}, %b: !x {sparse.shard = 0}, %g: !x {sparse.shard = 0})
    -> (!x, !x) {
  %x, %db = sparse.vjp @solve(%a, %b, %g) {wrt = [1]} : (!a, !x, !x) -> (!x, !x)
  return %x, %db : !x, !x
}"""


def test_penalty_rounding_and_overflowed_gradient(on_ranks, device):
    a = scipy.sparse.lil_array(laplacian(200, 1))
    a[0, 0] = 1e30
    # The second solution is so large that rounding keeps its residual above the tolerance.
    b = np.column_stack([1e30 * np.eye(200)[0], np.full(200, 0.1)]).astype(np.float32)
    g = b.copy()
    g[150, 0] = np.inf
    x, db = on_ranks(3).evaluate(GRAPH, [stored(a, np.float32), b, g], [".npy", ".npy"])
    want = scipy.sparse.linalg.spsolve(a.tocsc(), b)
    np.testing.assert_allclose(x, want, rtol=1e-3)
    np.testing.assert_allclose(db[:, 1], want[:, 1], rtol=1e-3)
    assert np.isnan(db[:, 0]).all()


def test_lopsided_matrix_of_16_bits_is_refused(on_ranks):
    inputs = ["--input=[[2, 1], [0, 2]]", *["--input=[[1], [1]]"] * 2]
    assert "not symmetric" in on_ranks(2).error(GRAPH.replace("f32", "bf16"), *inputs)


PRECONDITIONED = """
!a = !sparse.csr<?x?xf64>
!x = tensor<?xf64>
func.func private @solve(%a: !a, %b: !x, %guess: !x) -> !x {
  %x = sparse.solve %a, %b, %guess {method = "cg", OPTIONS} : (!a, !x, !x) -> !x
  return %x : !x
}
func.func @main(%a: !a {sparse.shard = 0}, %b: !x {sparse.shard = 0}, %g: !x {sparse.shard = 0})
    -> (!x, !x) {
  %x, %db = sparse.vjp @solve(%a, %b, %g, %g) {wrt = [1]} : (!a, !x, !x, !x) -> (!x, !x)
  return %x, %db : !x, !x
}"""


@pytest.mark.parametrize(
    ("preconditioner", "a", "most"),
    [
        # Jacobi takes about 400, 300 and 170 iterations.
        ("amg", laplacian(110), 25),
        ("amg", elasticity(30, 30), 40),
        ("ilu", laplacian(50), 85),
        ("amg", laplacian(2, 1), 3),
    ],
    ids=["amg", "amg of elasticity", "ilu", "a rank without rows"],
)
def test_preconditioners_and_a_guess(on_ranks, device, preconditioner, a, most):
    b, g = np.random.default_rng(0).standard_normal((2, a.shape[0]))
    options = f'preconditioner = "{preconditioner}", max_iterations = {most}'
    text = PRECONDITIONED.replace("OPTIONS", options)
    found = on_ranks(3).evaluate(text, [stored(a), b, g], [".npy", ".npy"])
    want = scipy.sparse.linalg.spsolve(a.tocsc(), np.column_stack([b, g]))
    np.testing.assert_allclose(np.column_stack(found), want, atol=1e-8 * np.abs(want).max())
