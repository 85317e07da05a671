"""Spectra that are hard for `eigsh`, its gradients where eigenvalues repeat, and hard `lstsq`."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from cases.notation import op_case
from support.finite_elements import elasticity
from support.jobs import Job, run_jobs
from support.systems import laplacian, stored

TYPES = """
!a = !sparse.csr<?x?xf64>
!v = tensor<?xf64>
!x = tensor<?x?xf64>
!s = tensor<f64>
"""


def pairs_job(a, k, mass=None, which="smallest", want=None):
    """Any basis of a repeated eigenvalue will do."""
    matrices = [scipy.sparse.csr_array(each) for each in (a, mass) if each is not None]
    if want is None:
        want = scipy.linalg.eigvalsh(*(each.toarray() for each in matrices))
    scale = np.abs(want).max() or 1
    want = want[:k] if which == "smallest" else want[-k:]

    def check(found):
        values, x = found
        weighted = x if mass is None else mass @ x
        np.testing.assert_allclose(values, want, rtol=1e-10, atol=1e-13 * scale)
        np.testing.assert_allclose(x.T @ weighted, np.eye(k), atol=1e-10)
        np.testing.assert_allclose(
            a @ x, weighted * values, atol=1e-10 * scale * abs(weighted).max()
        )
        assert (x[np.abs(x).argmax(0), range(k)] > 0).all()

    inputs = [stored(each) for each in matrices]
    text = op_case("eigsh", inputs, [want, np.zeros((1, 1))], {"k": k, "which": which}).text
    return Job(f"{k} {which} of {a.shape}", text, inputs, check)


def copies(a, count):
    return scipy.sparse.block_diag([a] * count)


def test_repeated_eigenvalues_are_all_found(sparse_run, device):
    eye, path = scipy.sparse.eye_array(200), laplacian(30, 1, ends=1)
    jobs = [pairs_job(laplacian(7, 3), 17), pairs_job(laplacian(20), 6, which="largest")]
    jobs += [pairs_job(copies(path, count), k) for count, k in ((9, 12), (4, 4), (20, 3))]
    jobs += [pairs_job(scale * eye, 5) for scale in (0, 1, -3)]
    jobs.append(pairs_job(scipy.sparse.diags_array(np.arange(200.0) // 50), 53))
    run_jobs(sparse_run, jobs)


def test_spectra_anywhere(sparse_run, device):
    rng = np.random.default_rng(0)
    grid, eye = (
        scipy.sparse.kronsum(laplacian(19, 1), laplacian(16, 1)),
        scipy.sparse.eye_array(304),
    )
    edges = scipy.sparse.random_array((300, 300), density=0.02, rng=rng).tolil()
    edges[0, 1:] = 1
    beam = elasticity(40, 3)
    consistent = abs(laplacian(320, 1)) + 2 * scipy.sparse.eye_array(320)
    line = laplacian(400, 1, ends=1)
    matrices = [grid + 1e4 * eye, grid - 3 * eye, 1e-200 * grid, 1e200 * grid, line, line @ line]
    jobs = [pairs_job(a, 5) for a in (*matrices, edges + edges.T, laplacian(18, ends=1), beam)]
    jobs += [pairs_job(a, 4, which="largest") for a in (edges + edges.T, beam, line)]
    for which in ("smallest", "largest"):
        jobs.append(pairs_job(beam, 6, 1e-9 * consistent, which))
        jobs.append(pairs_job(-beam, 3, scipy.sparse.diags_array(10 ** rng.random(320)), which))
    run_jobs(sparse_run, jobs)


def test_boundary_held_by_a_penalty(sparse_run, device):
    a = laplacian(200, 1) + scipy.sparse.diags_array(1e30 * (np.arange(200) == 0))
    job = op_case("eigsh", [stored(a)], [np.zeros(1), np.zeros((1, 1))], {"k": 3})
    values, _ = sparse_run.evaluate(job.text, job.inputs, [".npy"] * 2)
    np.testing.assert_allclose(values, 4 * np.sin(np.arange(1, 4) * np.pi / 400) ** 2, rtol=1e-10)


@pytest.mark.parametrize(
    ("matrices", "k", "message"),
    [
        ([[[1, 2], [0, 1]]], 1, "not symmetric at entry (0, 1)"),
        ([[[1, 0], [0, np.nan]]], 1, "entry (1, 1) is NaN"),
        ([[[1, 2, 3], [0, 1, 2]]], 1, "square"),
        ([np.eye(2)], 3, "only 2 eigenvalues"),
        ([np.eye(2), [[1, 0], [0, 0]]], 1, "mass is not positive definite"),
        ([np.eye(2), [[1, 2], [2, 1]]], 1, "mass is not positive definite"),
        ([np.eye(2), np.eye(3)], 1, "3x3"),
    ],
)
def test_refusals(sparse_run, matrices, k, message):
    inputs = [stored(np.array(each, float)) for each in matrices]
    job = op_case("eigsh", inputs, [np.zeros(1), np.zeros((1, 1))], {"k": k})
    assert message in sparse_run.error(job.text, *sparse_run.input_flags(inputs))


def loss_graph(k, loss, derivative="grad"):
    """`loss` makes `%terms` of `%values`, `%x` and the weights `%w`, which are `[n, k]`."""
    calls = {
        "grad": "%l, %da, %dm = sparse.grad @loss(%a, %m, %w) {wrt = [0, 1]}"
        " : (!a, !a, !x) -> (!s, !a, !a)",
        "nested": "%l, %da, %dm = sparse.grad @slope(%a, %m, %w) {wrt = [0, 1]}"
        " : (!a, !a, !x) -> (!s, !a, !a)",
    }
    return f"""{TYPES}
    func.func private @loss(%a: !a, %m: !a, %w: !x) -> !s {{
      %values, %x = sparse.eigsh %a, %m {{k = {k}}} : (!a, !a) -> (!v, !x)
      {loss}
      %l = sparse.sum %terms : (!x) -> !s
      return %l : !s
    }}
    func.func private @slope(%a: !a, %m: !a, %w: !x) -> !s {{
      %l, %t = sparse.jvp @loss(%a, %m, %w, %m) {{wrt = [0]}} : (!a, !a, !x, !a) -> (!s, !s)
      return %t : !s
    }}
    func.func @main(%a: !a, %m: !a, %w: !x) -> (!a, !a, !s) {{
      {calls[derivative]}
      %t = func.call @slope(%a, %m, %w) : (!a, !a, !x) -> !s
      return %da, %dm, %t : !a, !a, !s
    }}"""


# A heat kernel between the weights: it is symmetric in a cluster's values, and sees its subspace.
INVARIANT = """
      %wt = sparse.transpose %w : !x
      %along = sparse.matmul %wt, %x : (!x, !x) -> !x
      %squares = sparse.multiply %along, %along : !x
      %decay = sparse.exp %values : !v
      %terms = sparse.add %squares, %decay : (!x, !v) -> !x"""
BY_BASIS = "%terms = sparse.multiply %x, %w : !x"
BY_ORDER = "%terms = sparse.multiply %w, %values : (!x, !v) -> !x"


def square(side):
    """Its second and third eigenvalues are equal, and so are its fifth and sixth."""
    a = laplacian(side)
    return a, abs(a) + 4 * scipy.sparse.eye_array(side**2)


@pytest.mark.parametrize("side", [4, 12])
def test_gradient_at_repeated_eigenvalues(sparse_run, device, side):
    rng = np.random.default_rng(0)
    (a, m), w = square(side), rng.standard_normal((side**2, 6))
    inputs = [stored(a), stored(m), w]
    da, dm, tangent = sparse_run.evaluate(
        loss_graph(6, INVARIANT), inputs, [".npz", ".npz", ".npy"]
    )

    def slope(along_a, along_m, step=1e-6):
        def loss(h):
            values, x = scipy.linalg.eigh((a + h * along_a).toarray(), (m + h * along_m).toarray())
            return ((w.T @ x[:, :6]) ** 2 + np.exp(values[:6])).sum()

        return (loss(step) - loss(-step)) / (2 * step)

    direction = a.multiply(rng.standard_normal(a.shape))
    direction = direction + direction.T
    moved = stored(direction).values
    found = [da.values @ moved, dm.values @ moved, tangent]
    want = [slope(direction, 0 * a), slope(0 * a, direction), slope(m, 0 * a)]
    np.testing.assert_allclose(found, want, rtol=1e-6)


@pytest.mark.parametrize(
    ("k", "loss", "derivative", "message"),
    [
        (2, INVARIANT, "grad", "k = 2 cuts a cluster"),
        (3, BY_BASIS, "grad", "depends on which basis"),
        (3, BY_ORDER, "grad", "treats them differently"),
        (3, INVARIANT, "nested", "needs distinct eigenvalues"),
    ],
    ids=["cut", "basis", "order", "second"],
)
def test_derivative_that_does_not_exist(sparse_run, device, k, loss, derivative, message):
    inputs = [*map(stored, square(10)), np.random.default_rng(0).standard_normal((100, k))]
    flags = sparse_run.input_flags(inputs)
    assert message in sparse_run.error(loss_graph(k, loss, derivative), *flags)


@pytest.mark.sanitize
def test_same_bits(sparse_run, device):
    inputs = [*map(stored, square(70)), np.random.default_rng(0).standard_normal((4900, 6))]
    one, many = (
        sparse_run.evaluate(loss_graph(6, INVARIANT), inputs, [".npz", ".npz", ".npy"], flag)
        for flag in ("--threads=1", "--threads=3")
    )
    assert one[0].values.tobytes() == many[0].values.tobytes()


def test_least_squares_beyond_the_normal_equations(sparse_run, device):
    """Lauchli's matrix, whose `a^T a` is singular in 64 bits; and columns in wild units."""
    rng = np.random.default_rng(0)
    lauchli, x = np.vstack([np.ones(30), 1e-9 * np.eye(30)]), rng.standard_normal(30)
    jobs = [op_case("lstsq", [stored(lauchli), lauchli @ x], [x], atol=1e-6)]
    least = lauchli[:, 0]
    jobs.append(op_case("lstsq", [stored(lauchli.T), lauchli.T @ least], [least], atol=1e-6))
    a = scipy.sparse.vstack(
        [laplacian(8), scipy.sparse.random_array((40, 64), density=0.1, rng=rng)]
    )
    units, b = 10.0 ** rng.integers(-30, 30, 64), rng.standard_normal(104)
    x = np.linalg.lstsq(a.toarray(), b)[0]
    jobs.append(op_case("lstsq", [stored(a * units), b], [x / units], rtol=1e-9))
    run_jobs(sparse_run, jobs)
