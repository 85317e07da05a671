"""Systems that are hard for a solver, and what solving keeps from one use to the next."""

import collections

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from support.compare import widen
from support.jobs import OPTIMISED, Job, run_jobs
from support.systems import METHODS, diffusion_graph, laplacian, solve_graph, stokes, stored
from support.values import DTYPES, Sparse

from cases.notation import ALIASES, f32, op_case, vjp_case


def solve(sparse_run, method, a, b, *flags):
    inputs = [stored(a, b.dtype), b]
    return sparse_run.evaluate(solve_graph(method, b.dtype), inputs, [".npy"], *flags)[0]


def awkward_systems():
    """Yields methods, a matrix and a right side."""
    rng = np.random.default_rng(0)
    grid, b = laplacian(9).toarray(), rng.standard_normal(81)
    units = 10.0 ** rng.integers(-20, 20, 81)
    yield ("lu", "bicgstab"), units[:, None] * grid, units * b
    yield ("lu", "bicgstab"), grid * units, b
    yield METHODS, grid * np.outer(units, units), units * b
    for scale in (0, 1e-200, 1e200, 1e307):
        yield METHODS, grid, scale * b / 4
    for scale in (1e-300, 1e300):
        yield METHODS, scale * grid, b
        yield METHODS, scale * grid, scale * b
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


def test_entries_that_grow_under_partial_pivoting(sparse_run):
    """Wilkinson's matrix, and Wright's for a boundary value problem. Both are well conditioned."""
    doubling = np.eye(300) - np.tri(300, k=-1)
    doubling[:, -1] = 1
    shooting = np.eye(800) - np.kron(np.eye(400, k=-1), [[0.96, 0.29], [0.29, 0.96]])
    shooting[:2, -2:] = np.eye(2)
    jobs = []
    for a in (doubling, doubling.T, shooting, shooting[::-1, ::-1]):
        x = np.random.default_rng(0).standard_normal(len(a))
        jobs.append(op_case("solve", [stored(a), a @ x], [x], atol=1e-10))
    run_jobs(sparse_run, jobs)


@pytest.mark.parametrize("widest", [30, 200])
def test_large_system_in_wild_units(sparse_run, widest):
    rng = np.random.default_rng(0)
    grid, x = laplacian(100), rng.standard_normal((10_000, 1))
    rows, columns = 2.0 ** rng.integers(-widest, widest, (2, 10_000, 1))
    found = solve(sparse_run, "lu", grid * rows * columns.T, rows * (grid @ x))
    np.testing.assert_allclose(found * columns, x, atol=1e-10)


def ring(weights):
    edges = np.roll(np.diag(weights), 1, 1)
    return np.diag((edges + edges.T).sum(1)) - edges - edges.T


DEPENDENT_CONSTRAINTS = [
    [6, 0, 0, 0, 2, -2],
    [0, 3, 0, -2, 2, 0],
    [0, 0, 1, -3, 0, 3],
    [0, -2, -3, 0, 0, 0],
    [2, 2, 0, 0, 0, 0],
    [-2, 0, 3, 0, 0, 0],
]


@pytest.mark.parametrize(
    ("method", "a", "element"),
    [
        ("lu", ring([1, 1000, 1, 1]), "f64"),
        ("cholesky", ring([1, 1000, 1, 1]), "f64"),
        ("cholesky", ring([1, 1000, 1, 1]), "f16"),
        ("lu", DEPENDENT_CONSTRAINTS, "f64"),
        ("lu", DEPENDENT_CONSTRAINTS, "complex<f32>"),
        # Only the rounding of their diagonals keeps these from being singular.
        ("lu", ring([0.1, 1000.3, 0.7, 1.9]), "f32"),
        ("cholesky", ring(np.random.default_rng(1).random(500)), "f32"),
    ],
)
def test_singular_matrix_with_no_small_pivot_is_refused(sparse_run, device, method, a, element):
    inputs = sparse_run.input_flags([stored(a, np.float64), np.eye(len(a), 1)])
    assert "singular" in sparse_run.error(solve_graph(method, DTYPES[element]), *inputs)


@pytest.mark.parametrize("method", ["lu", "cholesky"])
def test_stiff_spring_beside_a_million_other_rows(sparse_run, method):
    spring = 1e10 * np.array([[1, -1], [-1, 1]]) + np.eye(2)
    a = scipy.sparse.block_diag([spring, scipy.sparse.eye_array(10**6)])
    np.testing.assert_allclose(solve(sparse_run, method, a, np.ones((10**6 + 2, 1))), 1, rtol=1e-5)


@pytest.mark.parametrize(("size", "scale"), [(300_000, 1), (20_000, 0.1)])
def test_long_chain_in_32_bits(sparse_run, size, scale):
    """Its condition is beyond `f32`, but the roundings of its entries, if any, do not decide it."""
    place = np.arange(1.0, size + 1)[:, None]
    x = solve(sparse_run, "cholesky", scale * laplacian(size, 1), f32(np.full((size, 1), scale)))
    np.testing.assert_allclose(x, place * (size + 1 - place) / 2, rtol=1e-5)


def as_job(method, a, b, check):
    inputs = [stored(a, b.dtype), b]
    return Job(f"{method} of {a.shape} {b.dtype}", solve_graph(method, b.dtype), inputs, check)


def test_penalty_does_not_hide_the_other_equations(sparse_run, device):
    jobs = []
    for method in METHODS:
        for element in ("f64", "f32", "bf16", "complex<f32>"):
            a = np.array([[1e30, -1, 0], [-1, 2, -1], [0, -1, 2]]).astype(DTYPES[element])
            b, x = a[0] * (np.arange(3) == 0), np.array([1, 2 / 3, 1 / 3]).astype(a.dtype)
            matrix = Sparse.at(a != 0, a, "csr")
            jobs.append(op_case("solve", [matrix, b], [x], {"method": method}, rtol=1e-4))
        # A batch, in which one side of a grid is held at two sets of values.
        a = np.array([laplacian(9).toarray()] * 2)
        a[:, range(9), range(9)] = [[1e30], [1e12]]
        b = np.zeros((2, 81, 2))
        b[:, :9] = a[:, :1, :1] * np.random.default_rng(0).random((9, 2))
        inputs, x = [Sparse.at(a != 0, a, "csr"), b], np.linalg.solve(a, b)
        jobs.append(op_case("solve", inputs, [x], {"method": method}, rtol=1e-7))
    run_jobs(sparse_run, jobs)


def converged(a, b, tolerance, by_diagonal=False):
    """Checks the residual as the manual defines it."""
    a, unit, b = scipy.sparse.csr_array(a), np.finfo(b.dtype).eps, widen(b)
    sizes = np.abs(a.diagonal()) if by_diagonal else abs(a).max(axis=1).toarray()

    def check(found):
        x = widen(found[0])
        for scales in (1, 1 / sizes[:, None]):
            excess = np.maximum(np.abs(b - a @ x) - 6 * unit * (abs(a) @ np.abs(x)), 0)
            assert np.linalg.norm(scales * excess) <= 2 * tolerance * np.linalg.norm(scales * b)

    return check


@pytest.mark.parametrize(("method", "side"), [("cg", 256), ("bicgstab", 100), ("cg", 60)])
def test_rounding_above_the_tolerance_is_no_failure(sparse_run, device, method, side):
    a, b = laplacian(side), np.ones((side**2, 1), np.float32)
    x = solve(sparse_run, method, a, b)
    converged(a, b, 1e-5)([x])
    np.testing.assert_allclose(x[:, 0], scipy.sparse.linalg.spsolve(a.tocsc(), widen(b)), rtol=1e-4)


def test_slightly_inconsistent_system_is_refused(sparse_run, device):
    b = np.random.default_rng(0).standard_normal((400, 1))
    inputs = sparse_run.input_flags([stored(laplacian(20, ends=1)), b - b.mean() + 1e-3])
    for method in ("cg", "bicgstab"):
        assert "singular" in sparse_run.error(solve_graph(method, np.float32), *inputs)


def test_saddle_points(sparse_run, device):
    held = scipy.sparse.lil_array(stokes(10))
    held[0, 0] = 1e30
    matrices = [stokes(16), stokes(10, penalty=0), stokes(10, 1e4, 1e-12), stokes(10, 1e-2), held]
    jobs = []
    for a in [*matrices, (1 + 2j) * stokes(10)]:
        b = np.random.default_rng(0).standard_normal((a.shape[0], 2)).astype(a.dtype)
        b[0] *= a.diagonal()[0]
        jobs += [as_job(method, a, b, converged(a, b, 1e-10)) for method in ("lu", "bicgstab")]
    a, b = stokes(10), np.ones((300, 1), np.float32)
    jobs.append(as_job("bicgstab", a, b, converged(a, b, 1e-5)))
    a, (b, g) = stokes(8), np.random.default_rng(0).standard_normal((2, 192))
    a = a * 10.0 ** (np.arange(192) % 3)[:, None]
    x, db = np.linalg.solve(a.toarray(), b), np.linalg.solve(a.T.toarray(), g)
    jobs.append(vjp_case("solve", [stored(a), b], x, g, {1: db}, {"method": "bicgstab"}, atol=1e-6))
    run_jobs(sparse_run, jobs)


@pytest.mark.parametrize("method", METHODS)
def test_overflowed_gradient_flows_on(sparse_run, device, method):
    """Through two derivatives too, and only in its own column."""
    text = f"""
    func.func private @solve(%a: !csr, %b: !matrix) -> !matrix {{
      %x = sparse.solve %a, %b {{method = "{method}"}} : (!csr, !matrix) -> !matrix
      return %x : !matrix
    }}
    func.func private @first(%a: !csr, %b: !matrix, %g: !matrix) -> !matrix {{
      %x, %db = sparse.vjp @solve(%a, %b, %g) {{wrt = [1]}}
          : (!csr, !matrix, !matrix) -> (!matrix, !matrix)
      return %db : !matrix
    }}
    func.func @main(%a: !csr, %b: !matrix, %g: !matrix) -> (!matrix, !matrix) {{
      %db, %dg = sparse.vjp @first(%a, %b, %g, %g) {{wrt = [2]}}
          : (!csr, !matrix, !matrix, !matrix) -> (!matrix, !matrix)
      return %db, %dg : !matrix, !matrix
    }}"""
    a = f32([[2, -1], [-1, 2]]) / 16
    g = f32([[np.inf, np.nan, 3e38, 1e37, 3], [0, 1, 3e38, 1e37, 0]])
    for found in sparse_run.evaluate(ALIASES + text, [stored(a), np.ones_like(g), g], [".npy"] * 2):
        assert not np.isfinite(found[:, :3]).any()
        np.testing.assert_allclose(found[:, 3:], [[16e37, 32], [16e37, 16]], rtol=1e-5)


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
    text = diffusion_graph("%a, %x : (!csr, !vector)")
    a = f32([[4, 1, 0], [2, 5, 1], [0, 3, 6]])
    inputs = [stored(a), f32([1, 2, 3])]
    (db,) = sparse_run.evaluate(ALIASES + text, inputs, [".npy"], "--profile=trace.json")
    np.testing.assert_allclose(db, np.linalg.matrix_power(a.T, -3).sum(1), rtol=1e-4)
    events = sparse_run.trace()
    calls = collections.Counter(event["cat"] for event in events)
    assert (calls["plan_eliminate"], calls["factor"]) == (1, 1)


@pytest.mark.parametrize(
    ("name", "in_64_bits", "in_32_bits"),
    [
        ("LFAT5.mtx", METHODS, METHODS),
        ("494_bus.mtx", METHODS, METHODS),
        ("bcsstk13.mtx.gz", METHODS, METHODS),
        ("mhd1280b.mtx.gz", METHODS, METHODS),
        ("young1c.mtx", ("lu", "bicgstab"), ("lu", "bicgstab")),
        ("jagmesh7.mtx", ("lu", "bicgstab"), ("lu",)),
        ("adder_dcop_05.mtx.gz", ("lu", "bicgstab"), ()),
        ("bayer10.mtx.gz", ("lu",), ("lu",)),
    ],
)
def test_real_matrices(sparse_run, device, data_dir, name, in_64_bits, in_32_bits):
    given = scipy.sparse.csr_array(scipy.io.mmread(data_dir / "matrices" / name))
    narrow = np.complex64 if given.dtype.kind == "c" else np.float32
    jobs = []
    for methods, dtype, tolerance in ((in_64_bits, given.dtype, 1e-10), (in_32_bits, narrow, 1e-5)):
        a = given.astype(dtype)
        b = (a @ np.random.default_rng(0).standard_normal((a.shape[0], 1))).astype(dtype)
        for method in methods:
            is_direct = method in ("lu", "cholesky")
            check = converged(a, b, 1e-14 if is_direct else tolerance, by_diagonal=method == "cg")
            jobs.append(as_job(method, a, b, check))
    run_jobs(sparse_run, jobs)
