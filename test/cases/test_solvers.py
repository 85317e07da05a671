"""Systems that are hard for a solver, and what solving keeps from one use to the next."""

import collections
import re

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.jobs import OPTIMISED, run_jobs
from support.values import ELEMENT_NAMES, Sparse

from cases.notation import ALIASES, f32, op_case, vjp_case

METHODS = ("lu", "cholesky", "cg", "bicgstab")


def stored(matrix, dtype=None):
    coo = scipy.sparse.csr_array(matrix, dtype=dtype).sorted_indices().tocoo()
    return Sparse(np.array(coo.coords, np.int64), coo.data, coo.shape, "csr")


def laplacian(side, dimensions=2, ends=2.0):
    """With `ends` of 1 nothing is grounded."""
    middle = np.r_[ends, np.full(side - 2, 2.0), ends]
    total = path = scipy.sparse.diags_array([-1, middle, -1], offsets=[-1, 0, 1], shape=(side,) * 2)
    for _ in range(dimensions - 1):
        total = scipy.sparse.kronsum(total, path, "csr")
    return total


def solve_graph(method, dtype):
    element = ELEMENT_NAMES[np.dtype(dtype)]
    a, b = f"!sparse.csr<?x?x{element}>", f"tensor<?x?x{element}>"
    return f"""
    func.func @main(%a: {a}, %b: {b}) -> {b} {{
      %x = sparse.solve %a, %b {{method = "{method}"}} : ({a}, {b}) -> {b}
      return %x : {b}
    }}"""


def solve(sparse_run, method, a, b, *flags):
    inputs = [stored(a, b.dtype), b]
    return sparse_run.evaluate(solve_graph(method, b.dtype), inputs, [".npy"], *flags)[0]


def awkward_systems():
    """Yields methods, a matrix and a right side."""
    rng = np.random.default_rng(0)
    grid, b = laplacian(9).toarray(), rng.standard_normal(81)
    units = 10.0 ** rng.integers(-20, 20, 81)
    yield ("lu",), units[:, None] * grid, units * b
    yield ("lu",), grid * units, b
    yield ("lu", "cholesky"), grid * np.outer(units, units), units * b
    for scale in (0, 1e-200, 1e200):
        yield METHODS, grid, scale * b
    # The first residual is orthogonal to all later ones, or to its own product with the matrix.
    yield ("bicgstab",), np.eye(40) - 0.9 * np.eye(40, k=-1), np.eye(40)[0]
    yield ("lu", "bicgstab"), np.array([[0.0, 1], [1, 2]]), np.array([1.0, 0])
    # Pivots on the diagonal would lose everything.
    yield ("lu",), np.array([[1e-12, 1, 1], [1, 1e-12, 1], [1, 1, 1e-12]]), np.array([1.0, 2, 4])
    yield ("lu",), grid - 3.7 * np.eye(81), b
    # Columns that need very different numbers of iterations.
    yield METHODS, grid, np.column_stack([b, 0 * b, np.linalg.eigh(grid)[1][:, 0]])


def test_awkward_systems(sparse_run, device):
    jobs = []
    for methods, a, b in awkward_systems():
        x = np.linalg.solve(a / np.abs(a).max(1, keepdims=True), (b.T / np.abs(a).max(1)).T)
        tolerances = {"rtol": 1e-6, "atol": 1e-9 * np.median(np.abs(x[x != 0])) if x.any() else 0}
        inputs = [stored(a), b]
        jobs += [op_case("solve", inputs, [x], {"method": m}, **tolerances) for m in methods]
    run_jobs(sparse_run, jobs, OPTIMISED)


@pytest.mark.parametrize("shift", [3.7, 3.7 + 1e-3j])
def test_small_pivots_cost_no_accuracy(sparse_run, device, shift):
    grid = laplacian(20).toarray()
    a = grid + 0.01 * np.tril(grid, -1) - shift * np.eye(400)
    a[0, 0] = 1e-7
    b, g = np.random.default_rng(0).standard_normal((2, 400)).astype(a.dtype)
    x, db = np.linalg.solve(a, b), np.linalg.solve(a.conj().T, g)
    job = vjp_case("solve", [stored(a), b], x, g, {1: db}, rtol=0, atol=1e-12 * np.abs(x).max())
    run_jobs(sparse_run, [job], OPTIMISED)


@pytest.mark.parametrize("factor", [1, 1 + 2j])
@pytest.mark.parametrize("density", [0.005, 0.5], ids=["little fill", "much fill"])
def test_equations_in_any_order(sparse_run, device, density, factor):
    rng = np.random.default_rng(0)
    others = rng.standard_normal((400, 400)) * (rng.random((400, 400)) < density)
    a = rng.permutation(factor * others + 3 * np.eye(400))
    b, g = rng.standard_normal((2, 400)).astype(a.dtype)
    x, db = np.linalg.solve(a, b), np.linalg.solve(a.conj().T, g)
    job = vjp_case("solve", [stored(a), b], x, g, {1: db}, rtol=0, atol=1e-10 * np.abs(x).max())
    run_jobs(sparse_run, [job], OPTIMISED)


@pytest.mark.parametrize("method", METHODS)
def test_floating_network_is_refused(sparse_run, device, method):
    inputs = [stored(laplacian(30, ends=1)), np.ones((900, 1))]
    message = sparse_run.error(solve_graph(method, np.float64), *sparse_run.input_flags(inputs))
    assert "singular" in message or "did not converge" in message


@pytest.mark.sanitize
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("columns", [1, 5])
def test_large_system_repeats_to_the_bit(sparse_run, device, method, columns):
    is_direct = method in ("lu", "cholesky")
    a = laplacian(16 if is_direct else 27, 3)
    if method in ("lu", "bicgstab"):
        a = a + 0.4 * scipy.sparse.tril(a, -1) + 1.2 * scipy.sparse.eye_array(a.shape[0])
    b = f32(np.random.default_rng(0).standard_normal((a.shape[0], columns)))
    x = solve(sparse_run, method, a, b, "--threads=1")
    assert (np.linalg.norm(a @ x - b, axis=0) < 1.1e-5 * np.linalg.norm(b, axis=0)).all()
    warm = solve(sparse_run, method, a, b, "--threads=3", "--benchmark=1")
    assert x.tobytes() == warm.tobytes()


def test_loop_and_backward_pass_share_the_factors(sparse_run, device):
    text = """
    func.func private @diffuse(%a: !csr, %start: !vector) -> !scalar {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %start) -> !vector {
        %next = sparse.solve %a, %x : (!csr, !vector) -> !vector
        scf.yield %next : !vector
      }
      %total = sparse.sum %end : (!vector) -> !scalar
      return %total : !scalar
    }
    func.func @main(%a: !csr, %b: !vector) -> !vector {
      %total, %db = sparse.grad @diffuse(%a, %b) {wrt = [1]} : (!csr, !vector) -> (!scalar, !vector)
      return %db : !vector
    }"""
    a = f32([[4, 1, 0], [2, 5, 1], [0, 3, 6]])
    inputs = [stored(a), f32([1, 2, 3])]
    (db,) = sparse_run.evaluate(ALIASES + text, inputs, [".npy"], "--profile=trace.json")
    np.testing.assert_allclose(db, np.linalg.matrix_power(a.T, -3).sum(1), rtol=1e-4)
    events = sparse_run.trace()
    calls = collections.Counter(event["cat"] for event in events)
    assert (calls["plan_eliminate"], calls["factor"]) == (1, 1)


@pytest.mark.parametrize(("limit", "need"), [("2M", "more than"), ("4M", r"[\d.]+ MiB")])
def test_factors_count_against_the_memory_limit(sparse_run, limit, need):
    inputs = sparse_run.input_flags([stored(laplacian(16, 3)), np.ones((4096, 1))])
    graph = solve_graph("cholesky", np.complex128)
    message = sparse_run.error(graph, *inputs, f"--memory-limit={limit}")
    assert re.search(f"the factors need {need}", message)


@pytest.mark.parametrize(
    ("name", "methods"),
    [
        ("LFAT5.mtx", METHODS),
        ("494_bus.mtx", METHODS),
        ("bcsstk13.mtx.gz", ("lu", "cholesky", "cg")),
        ("mhd1280b.mtx.gz", METHODS),
        ("young1c.mtx", ("lu", "bicgstab")),
        ("adder_dcop_05.mtx.gz", ("lu",)),
        ("bayer10.mtx.gz", ("lu",)),
    ],
)
def test_real_matrices(sparse_run, device, data_dir, name, methods):
    a = scipy.sparse.csr_array(scipy.io.mmread(data_dir / "matrices" / name))
    b = a @ np.random.default_rng(0).standard_normal((a.shape[0], 1))
    for method in methods:
        residual = np.linalg.norm(a @ solve(sparse_run, method, a, b) - b) / np.linalg.norm(b)
        assert residual < (1e-13 if method in ("lu", "cholesky") else 1.01e-10), method
