"""Factors as values of a graph and of Python, and the determinants that come from them."""

import collections

import numpy as np
import pytest
import scipy.sparse
from support.systems import laplacian, stokes, stored

ALIASES = """
!a = !sparse.csr<?x?xf64>
!f = !sparse.factors<f64>
!x = tensor<?xf64>
!s = tensor<f64>
"""

# Inverse iteration, which shifts and factors again in every third step.
ITERATION = """
func.func private @iterate(%a: !a, %b: !x) -> !s {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %first = sparse.factor %a {method = "cholesky"} : (!a) -> !f
  %r:2 = scf.for %i = %c1 to %c7 step %c1 iter_args(%f = %first, %x = %b) -> (!f, !x) {
    %rest = arith.remui %i, %c3 : index
    %is_due = arith.cmpi eq, %rest, %c0 : index
    %g = scf.if %is_due -> !f {
      %half = sparse.multiply %f, 0.5 : (!f) -> !a
      %fresh = sparse.factor %half {method = "cholesky"} : (!a) -> !f
      scf.yield %fresh : !f
    } else {
      scf.yield %f : !f
    }
    %y = sparse.solve %g, %x : (!f, !x) -> !x
    scf.yield %g, %y : !f, !x
  }
  %total = sparse.sum %r#1 : (!x) -> !s
  return %total : !s
}
"""
GRID = laplacian(5) + scipy.sparse.eye_array(25)
B = np.random.default_rng(0).standard_normal(25)


def iterated(a):
    return 2**5 * (np.linalg.matrix_power(a, -6) @ B).sum()


def test_a_loop_carries_factors_and_their_gradient(sparse_run, device):
    main = """
    func.func @main(%a: !a, %b: !x) -> (!s, !x) {
      %total, %da = sparse.grad @iterate(%a, %b) {wrt = [0]} : (!a, !x) -> (!s, !a)
      %values = sparse.values %da : (!a) -> !x
      return %total, %values : !s, !x
    }"""
    a, graph = stored(GRID), ALIASES + ITERATION + main
    total, found = sparse_run.evaluate(graph, [a, B], [".npy"] * 2, "--profile=trace.json")
    np.testing.assert_allclose(total, iterated(GRID.toarray()), rtol=1e-12)
    for entry, place in list(enumerate(zip(*a.coords, strict=True)))[::9]:
        moved = GRID.toarray().astype(complex)
        moved[place] += 1e-30j
        np.testing.assert_allclose(found[entry], iterated(moved).imag * 1e30, rtol=1e-9)
    assert collections.Counter(event["cat"] for event in sparse_run.trace())["factor"] == 3


def test_a_checkpoint_saves_the_matrix(sparse_run, device):
    main = """
    func.func @main(%a: !a, %b: !x) -> !s {
      %total = func.call @iterate(%a, %b) : (!a, !x) -> !s
      return %total : !s
    }"""
    # It is symmetric only up to rounding, so that `lu` would give other bits.
    inputs = [stored(GRID + 1e-14 * scipy.sparse.triu(GRID, 1)), B]
    graph, flags = ALIASES + ITERATION + main, ["--checkpoint=saved", "--checkpoint-every=0"]
    (whole,) = sparse_run.evaluate(graph, inputs, [".npy"])
    (sparse_run.folder / "saved").mkdir()
    obstacle = sparse_run.folder / "saved" / "loop-0-save-4"
    obstacle.touch()
    assert obstacle.name in sparse_run.error(graph, *sparse_run.input_flags(inputs), *flags)
    obstacle.unlink()
    (resumed,) = sparse_run.evaluate(graph, inputs, [".npy"], *flags, "--profile=trace.json")
    assert resumed.tobytes() == whole.tobytes()
    assert collections.Counter(event["cat"] for event in sparse_run.trace())["substitute"] < 6


def logdet_graph(method, element):
    a = f"!sparse.csr<?x?x{element}>"
    return f"""
    func.func private @logdet(%a: {a}) -> tensor<f64> {{
      %y = sparse.logdet %a {{method = "{method}"}} : ({a}) -> tensor<f64>
      return %y : tensor<f64>
    }}
    func.func @main(%a: {a}) -> (tensor<f64>, tensor<?x{element}>) {{
      %y, %da = sparse.grad @logdet(%a) : ({a}) -> (tensor<f64>, {a})
      %values = sparse.values %da : ({a}) -> tensor<?x{element}>
      return %y, %values : tensor<f64>, tensor<?x{element}>
    }}"""


def twisted(a):
    """With random magnitudes and phases, so that pivots must be sought."""
    a = scipy.sparse.csr_array(a, dtype=complex)
    a.data = np.random.default_rng(0).standard_normal(2 * a.nnz).view(complex)
    return a


MATRICES = {
    "cube": ("cholesky", lambda: laplacian(11, 3)),
    "stokes": ("lu", lambda: stokes(18, penalty=0)),
    "hermitian": ("lu", lambda: twisted(laplacian(9, 3)) + twisted(laplacian(9, 3)).conj().T),
    "random": ("lu", lambda: twisted(laplacian(10, 3)).real),
    "shuffled": ("lu", lambda: 1e200 * twisted(laplacian(20))[np.arange(400) * 7 % 400]),
}


@pytest.mark.parametrize("name", MATRICES)
def test_gradient_of_logdet_is_the_inverse_at_the_pattern(sparse_run, device, name):
    method, make = MATRICES[name]
    dense, a = make().toarray(), stored(make())
    graph = logdet_graph(method, "complex<f64>" if dense.dtype.kind == "c" else "f64")
    (value, gradient), shared = (
        sparse_run.evaluate(graph, [a], [".npy"] * 2, f"--threads={count}") for count in (1, 4)
    )
    np.testing.assert_allclose(value, np.linalg.slogdet(dense)[1], rtol=1e-11)
    want = np.linalg.inv(dense).conj().T[tuple(a.coords)]
    np.testing.assert_allclose(gradient, want, rtol=0, atol=1e-9 * np.abs(want).max())
    assert gradient.tobytes() == shared[1].tobytes()
