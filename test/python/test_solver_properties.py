"""Seeded random systems, in one process because most must fail. `--fuzz-count` makes more."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from support import systems

import sparse_mlir

TYPES = (np.float64, np.float32, np.complex128, np.complex64)
SINGULAR = {
    "lu": (
        systems.network,
        systems.directed_network,
        systems.constrained,
        systems.low_rank,
        systems.gram,
    ),
    "cholesky": (systems.network, systems.gram),
    "cg": (systems.network, systems.gram),
    "bicgstab": (systems.network, systems.directed_network, systems.constrained, systems.low_rank),
}
REGULAR = {
    "lu": (
        systems.grounded_network,
        systems.independent_constraints,
        systems.dominant,
        systems.shuffled,
    ),
    "cholesky": (systems.grounded_network,),
}


def pairs(families, methods):
    return [
        pytest.param(method, family, id=f"{method}-{family.__name__}")
        for method in methods
        for family in families[method]
    ]


@pytest.fixture
def draws(request):
    """A generator, a size and an element type for each seed."""
    first, count = (request.config.getoption(name) for name in ("--fuzz-seed", "--fuzz-count"))
    for_seed = ((seed, np.random.default_rng(seed)) for seed in range(first, first + count))
    return [(rng, int(2 ** rng.uniform(2, 6.5)), TYPES[seed % 4]) for seed, rng in for_seed]


@pytest.fixture
def solve(compile_graph):
    """Gives the solution, or None for a system that is refused as singular or unsolved."""

    def run(method, a, b):
        module = compile_graph(systems.solve_graph(method, a.dtype))
        try:
            return module.main(scipy.sparse.csr_array(a), b.astype(a.dtype)[:, None])[:, 0]
        except sparse_mlir.Error as error:
            if any(word in str(error) for word in ("singular", "definite", "not converge")):
                return None
            raise

    return run


def units(rng, method, a, widest=None):
    """Powers of two for the rows and the columns, alike where the method needs symmetry."""
    widest = widest or rng.choice([4, 16, 40] if np.finfo(a.dtype).bits == 32 else [8, 40, 200])
    rows, columns = 2.0 ** rng.integers(-widest, widest + 1, (2, len(a)))
    return rows, rows if method in ("cholesky", "cg") else columns


def forms(rng, method, a):
    """Yields the matrix, scaled, and beside another; and the units of its rows and columns."""
    rows, columns = units(rng, method, a)
    yield a, np.ones(len(a)), np.ones(len(a))
    yield (rows[:, None] * a * columns).astype(a.dtype), rows, columns
    other = systems.grounded_network(rng, 30) * 2.0 ** rng.integers(-60, 60)
    places = np.argsort(np.r_[np.arange(len(a)), rng.uniform(0, len(a), 30)], kind="stable")
    both = scipy.linalg.block_diag(a, other).astype(a.dtype)[np.ix_(places, places)]
    yield both, np.r_[np.ones(len(a)), np.full(30, other[0, 0])][places], np.ones(len(both))


@pytest.mark.parametrize(("method", "family"), pairs(SINGULAR, ["lu", "cholesky"]))
def test_singular_matrices_are_refused_in_any_form(solve, draws, method, family):
    for number, (rng, size, dtype) in enumerate(draws):
        for a, rows, _ in forms(rng, method, systems.with_phases(rng, family(rng, size), dtype)):
            assert solve(method, a, rows) is None, number


def test_singular_matrix_whose_complex_equations_fix_a_real_solution(solve):
    rng = np.random.default_rng(511)
    size = int(2 ** rng.uniform(2, 6.5))
    given = systems.with_phases(rng, systems.constrained(rng, size), np.complex64)
    assert all(solve("lu", a, rows) is None for a, rows, _ in forms(rng, "lu", given))


@pytest.mark.parametrize(("method", "family"), pairs(REGULAR, ["lu", "cholesky"]))
def test_regular_matrices_are_solved_in_any_form(solve, draws, method, family):
    for number, (rng, size, dtype) in enumerate(draws):
        given = systems.with_phases(rng, family(rng, size), dtype)
        for a, rows, columns in forms(rng, method, given):
            b = rng.integers(-9, 10, len(a)) * (rng.random(len(a)) < rng.choice([0.1, 1]))
            want = np.linalg.solve(a / rows[:, None] / columns, b)
            x = solve(method, a, rows * b)
            assert x is not None, number
            assert np.abs(x * columns - want).max() <= 2e-7 * np.abs(want).max(), number


@pytest.mark.parametrize("method", ["lu", "cholesky"])
def test_nearly_singular_matrices_get_one_verdict_in_any_form(solve, draws, method):
    verdicts = set()
    for number, (rng, size, _) in enumerate(draws):
        # The condition is `2^bits`. Rounding may tip the verdict at the limit, which is 2^49.
        bits = rng.choice([30, 40, 44, 47, 51, 53])
        given = systems.network(rng, size, 3)
        given[0, 0] += np.abs(given).sum() * 2.0**-bits
        for a, rows, _ in forms(rng, method, given):
            verdicts.add(is_solved := solve(method, a, rows) is not None)
            assert is_solved == (bits < 49), (number, bits)
    assert len(verdicts) == 2


@pytest.mark.parametrize(("method", "family"), pairs(SINGULAR, ["cg", "bicgstab"]))
def test_inconsistent_systems_do_not_converge(device, solve, draws, method, family):
    for number, (rng, size, dtype) in enumerate(draws[::3]):
        a = family(rng, size)
        b = rng.standard_normal(len(a))
        b += scipy.linalg.null_space(a.T)[:, 0] * np.linalg.norm(b) * 2
        rows, columns = units(rng, method, a, 16)
        if method == "bicgstab":
            rows, columns = (rows, 1) if rng.integers(2) else (np.ones(len(a)), columns)
        assert solve(method, a.astype(dtype), b) is None, number
        assert solve(method, (rows[:, None] * a * columns).astype(dtype), rows * b) is None, number


@pytest.mark.parametrize(
    ("method", "scaled"),
    [("cg", "alike"), *(("bicgstab", each) for each in ("alike", "rows", "columns"))],
)
def test_iterations_are_right_in_any_units(device, solve, draws, method, scaled):
    """Where unknowns that should be 0 have huge units, their noise may get a system refused."""
    refusals = 0
    for number, (rng, size, dtype) in enumerate(draws):
        a = systems.dominant(rng, size)
        a = systems.with_phases(rng, a @ a.T if method == "cg" else a, dtype)
        rows, columns = units(
            rng, "cg" if scaled == "alike" else "lu", a, 16 if np.finfo(dtype).bits == 32 else 60
        )
        rows, columns = rows ** (scaled != "columns"), columns ** (scaled != "rows")
        b = rng.integers(-9, 10, size) * (rng.random(size) < rng.choice([0.3, 1]))
        want = np.linalg.solve(a.astype(complex), b)
        x = solve(method, (rows[:, None] * a * columns).astype(dtype), rows * b)
        refusals += x is None
        tolerance = 1e-3 if np.finfo(dtype).bits == 32 else 1e-7
        if x is not None:
            assert np.abs(x * columns - want).max() <= tolerance * np.abs(want).max(), number
    assert refusals <= len(draws) // 50
