"""Systems with fronts that are large enough for threads, and whose pivots must be sought."""

import dataclasses

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.systems import laplacian, solve_graph, stokes, stored


def random_values(rng, pattern):
    a = scipy.sparse.csr_array(pattern, dtype=float, copy=True)
    a.data = rng.standard_normal(a.nnz)
    return a


def hermitian(rng, pattern):
    a = random_values(rng, pattern) + 1j * random_values(rng, pattern)
    return a + a.conj().T


def hollow(a):
    return a - scipy.sparse.diags_array(a.diagonal())


def bordered(a):
    """With a constraint on the mean, whose row and column are full."""
    ones = np.ones((1, a.shape[0]))
    return scipy.sparse.block_array([[a, ones.T], [ones, None]])


def scattered(rng, size):
    others = scipy.sparse.random_array((size, size), density=3 / size, rng=rng)
    return others + scipy.sparse.eye_array(size, format="csr")[rng.permutation(size)]


def pieces(rng):
    """Components of many sizes, with their unknowns mixed."""
    a = scipy.sparse.block_diag([laplacian(side) for side in (70, 2, 30, 3, 17, 9)], "csr")
    order = rng.permutation(a.shape[0])
    return a[order][:, order]


SYSTEMS = {
    "cube": ("cholesky", lambda _: laplacian(24, 3)),
    "pieces": ("cholesky", pieces),
    "twins": ("cholesky", lambda _: scipy.sparse.kron(laplacian(40), np.eye(3) + 1)),
    "stokes": ("lu", lambda _: stokes(50, penalty=0)),
    "thin fluid": ("lu", lambda _: stokes(40, 1e-7, 1e-12)),
    "mean": ("lu", lambda _: bordered(laplacian(70, ends=1))),
    "random mesh": ("lu", lambda rng: random_values(rng, laplacian(20, 3))),
    "hermitian": ("lu", lambda rng: hermitian(rng, laplacian(16, 3))),
    "no diagonal": ("lu", lambda rng: hollow(hermitian(rng, laplacian(40)))),
    "waves": ("lu", lambda _: laplacian(70) - 2 * scipy.sparse.eye_array(70**2)),
    "scattered": ("lu", lambda rng: (1 + 1j) * scattered(rng, 2000)),
    "dense": ("lu", lambda rng: rng.standard_normal((700, 700))),
    "hidden diagonal": ("lu", lambda rng: rng.permutation(np.eye(300) + 1e-9)),
}


def backward_error(a, x, b):
    return (np.abs(b - a @ x) / (abs(a) @ np.abs(x) + np.abs(b))).max()


@pytest.mark.parametrize("name", SYSTEMS)
def test_any_thread_count_gives_the_same_right_bits(sparse_run, name):
    rng = np.random.default_rng(0)
    method, make = SYSTEMS[name]
    a = scipy.sparse.csr_array(make(rng))
    b = rng.standard_normal((a.shape[0], 9)).astype(a.dtype)
    graph, inputs = solve_graph(method, a.dtype), [stored(a), b]
    alone, shared = (
        sparse_run.evaluate(graph, inputs, [".npy"], f"--threads={count}")[0] for count in (1, 5)
    )
    assert backward_error(a, alone, b) < 1e-13
    assert alone.tobytes() == shared.tobytes()


def test_real_matrices_are_solved_or_singular(sparse_run, data_dir):
    singular = set()
    for path in sorted((data_dir / "matrices").iterdir()):
        a = scipy.sparse.csr_array(scipy.io.mmread(path)) * 1.0
        if a.shape[0] != a.shape[1]:
            continue
        b = np.random.default_rng(0).standard_normal((a.shape[0], 1)).astype(a.dtype)
        graph, inputs = solve_graph("lu", a.dtype), [stored(a), b]
        if a.shape[0] < 500 and np.linalg.matrix_rank(a.toarray()) < a.shape[0]:
            assert "singular" in sparse_run.error(graph, *sparse_run.input_flags(inputs)), path
            singular.add(path)
        else:
            (x,) = sparse_run.evaluate(graph, inputs, [".npy"])
            assert backward_error(a, x, b) < 1e-12, path
    assert singular


def box(side):
    """The 27-point stencil on a cube."""
    line = scipy.sparse.diags_array([1.0] * 3, offsets=[-1, 0, 1], shape=(side, side))
    return 28 * scipy.sparse.eye_array(side**3) - scipy.sparse.kron(
        scipy.sparse.kron(line, line), line
    )


def with_constraints(a):
    """Each of them ties down a few neighbouring unknowns."""
    rows = random_values(np.random.default_rng(0), scipy.sparse.csr_array(a)[::16])
    return scipy.sparse.block_array([[a, rows.T], [rows, None]])


LARGE = {
    "cholesky": ("cholesky", lambda a: a),
    "lu": ("lu", lambda a: a + 0.3 * scipy.sparse.tril(a, -1)),
    "complex": ("lu", lambda a: a + 0.3j * scipy.sparse.tril(a, -1)),
    "saddle point": ("lu", with_constraints),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_gpu_factors_a_large_system(sparse_run, device, name):
    if device == "cpu":
        pytest.skip("needs a GPU")
    method, make = LARGE[name]
    a = scipy.sparse.csr_array(make(box(40)))
    b = np.random.default_rng(0).standard_normal((a.shape[0], 1)).astype(a.dtype)
    graph, inputs = solve_graph(method, a.dtype), [stored(a), b]
    (first,) = sparse_run.evaluate(graph, inputs, [".npy"])
    (warm,) = sparse_run.evaluate(graph, inputs, [".npy"], "--benchmark=2")
    (on_host,) = dataclasses.replace(sparse_run, device="cpu").evaluate(graph, inputs, [".npy"])
    assert backward_error(a, first, b) < 1e-13
    assert first.tobytes() == warm.tobytes()
    # The host takes over from a device that fails, and its sums have another order.
    assert first.tobytes() != on_host.tobytes()
