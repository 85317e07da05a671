"""Multigrid and eigenvalues on the matrices of continuum mechanics, in `f64`.

A workload is `poisson` or `elasticity` and the grid's nodes, as in `poisson512x512`.
"""

import functools
import importlib
import itertools
import re
from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

from bench.case import GRAPHS, Case, plain
from bench.matrix import Matrix
from bench.workloads import Workload

#: As in the graphs.
TOLERANCE = 1e-8
EIGENVALUES = 10
#: SuperLU's settings for a matrix whose pivots can stay on the diagonal.
SYMMETRIC_MODE = {
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0.1,
    "options": {"SymmetricMode": True},
}


def _line(nodes: int, *stencil: float) -> Any:
    return scipy.sparse.diags_array(stencil, offsets=[-1, 0, 1], shape=(nodes,) * 2, dtype=float)


def _poisson(sides: list[int]) -> Any:
    """Finite differences, which are also linear elements on a regular mesh."""
    return functools.reduce(scipy.sparse.kronsum, [_line(n, -1, 2, -1) for n in sides]).tocsr()


def _elasticity(sides: list[int]) -> Any:
    """Multilinear elements with a Poisson's ratio of 0.3. One face is held, and the others free."""
    axes = range(len(sides))

    def along(axis: int, of_row: bool, of_column: bool) -> Any:
        slope, mean = np.array([-1, 1]), np.array([0.5, 0.5])
        cell = np.outer(slope if of_row else mean, slope if of_column else mean)
        cell = cell if of_row or of_column else np.array([[2, 1], [1, 2]]) / 6
        line = _line(sides[axis], cell[1, 0], cell.trace(), cell[0, 1]).tolil()
        line[-1, -1] = cell[1, 1]
        if axis > 0:
            line[0, 0] = cell[0, 0]
        return line

    def product(a: int, b: int) -> Any:
        factors = [along(axis, axis == a, axis == b) for axis in axes]
        return functools.reduce(lambda x, y: scipy.sparse.kron(x, y, "csr"), factors)

    unit = np.eye(len(sides))
    total = 0
    for a, b in itertools.product(axes, axes):
        coupling = 1.5 * np.outer(unit[a], unit[b]) + np.outer(unit[b], unit[a]) + (a == b) * unit
        total = total + scipy.sparse.kron(product(a, b), scipy.sparse.csr_array(coupling), "csr")
    return scipy.sparse.bsr_array(total, blocksize=unit.shape)


def _rigid_motions(sides: list[int]) -> Any:
    points, unit = np.indices(sides).reshape(len(sides), -1).T, np.eye(len(sides))
    translations = [np.tile(direction, len(points)) for direction in unit]
    rotations = [
        (points @ (np.outer(a, b) - np.outer(b, a))).ravel()
        for a, b in itertools.combinations(unit, 2)
    ]
    return np.column_stack(translations + rotations)


def _problem(workload: Workload) -> tuple[Any, Any]:
    """The matrix, and for elasticity its smoothest vectors, which only the peer is told."""
    sides = [int(side) for side in re.findall(r"\d+", workload.name)]
    if workload.name.startswith("poisson"):
        return _poisson(sides), None
    return _elasticity(sides), _rigid_motions(sides)


def multigrid(workload: Workload) -> Case:
    """Each call of a peer builds its hierarchy, as it must for new values."""
    a, motions = _problem(workload)
    b = workload.positive(a.shape[0]).double()
    on_host = b.cpu().numpy()

    def with_pyamg(name: str, **settings: Any) -> Any:
        solver = getattr(importlib.import_module("pyamg"), name)(a, **settings)
        x, failure = solver.solve(on_host, tol=TOLERANCE, accel="cg", return_info=True)
        if failure:
            raise RuntimeError("it did not converge")
        return x

    peers = [plain("PyAMG", lambda: with_pyamg("smoothed_aggregation_solver", B=motions))]
    if motions is None:
        peers.append(plain("PyAMG, classical", lambda: with_pyamg("ruge_stuben_solver")))
    inputs = [Matrix.from_scipy(a.tocsr().sorted_indices(), workload.device), b]
    return Case(GRAPHS / "solve_amg.mlir", inputs, [".npy"], peers, tolerance=1e-6)


def eigenvalues(workload: Workload) -> Case:
    """The vectors of a repeated eigenvalue are no basis for a comparison."""
    a = _problem(workload)[0].tocsr().sorted_indices()
    by_columns = a.tocsc()

    def with_arpack(inverse: Any = None) -> Any:
        return scipy.sparse.linalg.eigsh(by_columns, EIGENVALUES, sigma=0, OPinv=inverse)[0]

    def in_symmetric_mode() -> Any:
        factors = scipy.sparse.linalg.splu(by_columns, **SYMMETRIC_MODE)
        return with_arpack(
            scipy.sparse.linalg.LinearOperator(a.shape, factors.solve, dtype=a.dtype)
        )

    peers = [plain("SciPy", with_arpack), plain("SciPy, symmetric mode", in_symmetric_mode)]
    matrix = Matrix.from_scipy(a, workload.device)
    return Case(GRAPHS / "eigsh.mlir", [matrix], [".npy", None], peers, tolerance=1e-9)
