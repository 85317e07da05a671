"""How fast the iterative methods converge, and what they keep from one use to the next.

A bound on the iterations is given as `max_iterations`, beyond which a solve fails.
"""

import collections

import numpy as np
import pytest
import scipy.sparse
from cases.notation import ALIASES, f32, op_case, vjp_case
from support.finite_elements import diffusion, elasticity, transport
from support.jobs import run_jobs
from support.systems import diffusion_graph, laplacian, stokes, stored, with_phases
from support.values import Sparse

PRECONDITIONERS = ("jacobi", "amg", "ilu", "none")
ITERATIVE = ("cg", "bicgstab", "gmres")


def options(method, preconditioner, most=None):
    return {"method": method, "preconditioner": preconditioner} | (
        {"max_iterations": most} if most else {}
    )


def within(most, a, method="cg", preconditioner="amg", accuracy=1e-7):
    """A job that finds a known solution, and its adjoint's, in so many iterations."""
    rng = np.random.default_rng(0)
    x, db = rng.random((2, a.shape[0])).astype(a.dtype)
    inputs, attributes = [stored(a), a @ x], options(method, preconditioner, most)
    return vjp_case("solve", inputs, x, a.conj().T @ db, {1: db}, attributes, atol=accuracy)


def blocks(*cells, size, contrast):
    """Coefficients that jump at random between blocks."""
    is_stiff = np.random.default_rng(0).random([side // size for side in cells]) < 0.5
    return np.kron(np.where(is_stiff, contrast, 1.0), np.ones([size] * len(cells)))


def test_iterations_hardly_grow(sparse_run, device):
    """Jacobi takes 110 and 440 iterations on the first two."""
    jobs = [within(14, laplacian(side)) for side in (32, 128)]
    jobs += [within(26, elasticity(side, side)) for side in (16, 64)]
    jobs += [within(14, laplacian(20, 3)), within(34, elasticity(8, 8, 8))]
    run_jobs(sparse_run, jobs)


def test_anisotropy_and_jumps(sparse_run, device):
    line = laplacian(64, 1)
    jobs = [within(16, scipy.sparse.kronsum(line, weak * line)) for weak in (1e-2, 1e-4)]
    jobs.append(within(22, diffusion(np.ones((64, 64)), [1, 30]), accuracy=1e-6))
    jobs.append(within(22, diffusion(blocks(64, 64, size=4, contrast=1e4)), accuracy=1e-5))
    jobs.append(
        within(60, elasticity(40, 40, moduli=blocks(40, 40, size=10, contrast=1e3)), accuracy=1e-5)
    )
    run_jobs(sparse_run, jobs)


def test_fields_are_found_in_any_layout(sparse_run, device):
    """Taken for one field, each needs three times the iterations."""
    a = elasticity(40, 40)
    numbers = np.arange(a.shape[0])
    by_field = np.r_[numbers[::2], numbers[1::2]]
    on_rollers = np.delete(numbers, numbers[::82])
    without_zeros = a.multiply(abs(a) > 1e-12)
    matrices = [a[order][:, order] for order in (by_field, on_rollers)]
    run_jobs(sparse_run, [within(30, each) for each in (*matrices, without_zeros)])


def test_systems_that_are_not_symmetric(sparse_run, device):
    flow, waves = transport(40, 20), laplacian(30) - (0.02 - 0.3j) * scipy.sparse.eye_array(900)
    jobs = []
    for method, scale in (("gmres", 1), ("bicgstab", 0.7)):
        for preconditioner, most in (("amg", 40), ("ilu", 120)):
            jobs += [within(int(scale * most), a, method, preconditioner) for a in (flow, waves)]
    # GMRES stagnates here unless its cycles grow.
    shift = scipy.sparse.csr_array(np.roll(np.eye(100), 1, 0) + 1e-3 * np.eye(100))
    jobs.append(within(400, shift, "gmres", "none"))
    jobs += [within(None, stokes(8), "gmres", each, 1e-5) for each in ("jacobi", "ilu")]
    run_jobs(sparse_run, jobs)


def test_ilu(sparse_run, device):
    """It is exact where nothing fills in. Kershaw's matrix has no such factors without a shift."""
    arrow = scipy.sparse.lil_array(3000 * scipy.sparse.eye_array(2000))
    arrow[-1, :-1] = arrow[:-1, -1] = 1
    kershaw = np.array([[3.0, -2, 0, 2], [-2, 3, -2, 0], [0, -2, 3, -2], [2, 0, -2, 3]])
    hermitian = with_phases(np.random.default_rng(0), laplacian(12).toarray(), np.complex128)
    jobs = [within(1, a, m, "ilu") for a in (laplacian(50, 1), arrow.tocsr()) for m in ITERATIVE]
    jobs += [within(most, a, "cg", "ilu") for most, a in ((5, kershaw), (22, hermitian))]
    run_jobs(sparse_run, jobs)


def test_awkward_matrices(sparse_run, device):
    rng = np.random.default_rng(0)
    grid, eye = laplacian(20), scipy.sparse.eye_array(400)
    held = grid + scipy.sparse.diags_array(1e30 * (np.arange(400) < 20))
    ends = rng.integers(2000, size=(2, 10_000)) * (rng.random((2, 10_000)) < [[0.8], [1]])
    edges = scipy.sparse.csr_array((np.ones(10_000), tuple(ends)))
    network = scipy.sparse.diags_array((edges + edges.T).sum(1) + 0.01) - edges - edges.T
    matrices = [held, 1e-150 * grid, 1e150 * grid, eye, grid + 100 * eye, abs(grid) + eye, network]
    jobs = [
        within(100, a, method, preconditioner, 1e-6)
        for a in matrices
        for method, preconditioner in (("cg", "amg"), ("gmres", "amg"), ("bicgstab", "ilu"))
    ]
    run_jobs(sparse_run, jobs)


def test_consistent_singular_system_is_solved(sparse_run, device):
    a = laplacian(40, ends=1)
    b = a @ np.random.default_rng(0).standard_normal(1600)
    for dtype, accuracy in ((np.float64, 1e-8), (np.float32, 1e-3)):
        job = op_case(
            "solve",
            [stored(a, dtype), b.astype(dtype)],
            [b.astype(dtype)],
            options("cg", "amg", 20),
        )
        (x,) = sparse_run.evaluate(job.text, job.inputs, [".npy"])
        np.testing.assert_allclose(a @ x, b, atol=accuracy)


@pytest.mark.parametrize("method", ITERATIVE)
def test_inconsistent_system_is_refused(sparse_run, device, method):
    inputs = [stored(laplacian(12, ends=1)), np.ones(144)]
    for preconditioner in PRECONDITIONERS[1:]:
        job = op_case("solve", inputs, inputs[1:], options(method, preconditioner))
        message = sparse_run.error(job.text, *sparse_run.input_flags(inputs))
        assert "singular" in message or "did not converge" in message


def test_guess(sparse_run, device):
    """A right one costs no iteration, a near one fewer, and a wild one no more than none."""
    a, x = laplacian(20), np.random.default_rng(0).random((400, 3))
    x[:, 2] = 0
    jobs = []
    for method in ITERATIVE:
        for guess, most in ((x, 1), (x + 1e-9, 12), (1e300 * (x + 1), 40)):
            inputs = [stored(a), a @ x, guess]
            attributes = options(method, "ilu", most)
            jobs.append(vjp_case("solve", inputs, x, 0 * x, {2: 0 * x}, attributes, atol=1e-8))
    run_jobs(sparse_run, jobs)


def test_overflowed_gradient_stays_in_its_member(sparse_run, device):
    a = np.array([laplacian(9).toarray()] * 2)
    g = np.ones((2, 81))
    x = np.linalg.solve(a[0], g[0])
    g[0, 3] = np.inf
    inputs, db = [Sparse.at(a != 0, a, "csr"), np.ones((2, 81))], np.array([np.nan * x, x])
    jobs = [
        vjp_case("solve", inputs, np.array([x, x]), g, {1: db}, options(method, "amg"), atol=1e-7)
        for method in ITERATIVE
    ]
    run_jobs(sparse_run, jobs)


@pytest.mark.sanitize
@pytest.mark.parametrize(("method", "preconditioner"), [("cg", "amg"), ("gmres", "ilu")])
def test_same_bits_whatever_came_before(sparse_run, device, method, preconditioner):
    """Other values on the same pattern need other aggregates, which must not be used again."""
    text = """
    func.func @main(%a: !csr, %first: !vector, %b: !matrix) -> (!matrix, !matrix) {
      %other = sparse.with_values %a, %first : (!csr, !vector) -> !csr
      %y = sparse.solve %other, %b {OPTIONS} : (!csr, !matrix) -> !matrix
      %x = sparse.solve %a, %b {OPTIONS} : (!csr, !matrix) -> !matrix
      return %y, %x : !matrix, !matrix
    }""".replace("OPTIONS", f'method = "{method}", preconditioner = "{preconditioner}"')
    cells = np.ones((24, 24, 24))
    a, other = (stored(diffusion(cells, h), np.float32) for h in ([1, 1, 8], [8, 1, 1]))
    b = f32(np.random.default_rng(0).standard_normal((a.shape[0], 3)))

    def solve(first, *flags):
        return sparse_run.evaluate(ALIASES + text, [a, first.values, b], [".npy"] * 2, *flags)[1]

    assert solve(a, "--threads=1").tobytes() == solve(other, "--threads=5").tobytes()


def test_loop_and_backward_pass_share_the_hierarchy(sparse_run, device):
    text = diffusion_graph(
        '%a, %x, %x {method = "gmres", preconditioner = "amg"} : (!csr, !vector, !vector)'
    )
    a = transport(12, 1) + scipy.sparse.eye_array(144)
    inputs = [stored(a, np.float32), f32(np.ones(144))]
    (db,) = sparse_run.evaluate(ALIASES + text, inputs, [".npy"], "--profile=trace.json")
    np.testing.assert_allclose(db, np.linalg.matrix_power(a.T.toarray(), -3).sum(1), rtol=1e-3)
    calls = collections.Counter(event["cat"] for event in sparse_run.trace())
    assert (calls["precondition"], calls["iterate"]) == (1, 6)
