"""Linear systems. Every call factors, or iterates from zero, for one right side."""

import functools
import importlib
import importlib.util
from typing import Any

import scipy.io
import scipy.sparse
import scipy.sparse.linalg
import torch
from torch import Tensor

from bench import finite_elements
from bench.case import GRAPHS, Case, Peer, eager, plain
from bench.matrix import Matrix
from bench.peers import graphblas, pardiso
from bench.workloads import Workload, real_files

#: The matrices of the data folder that are solved with their own values.
DEFINITE = ("494_bus", "bcsstk13")
REGULAR = (*DEFINITE, "adder_dcop_05", "bayer10")
TOLERANCE = 1e-5
ITERATIONS_BETWEEN_LOOKS = 4


def _pattern(workload: Workload) -> Matrix:
    """Beside the usual workloads, `gridN` is the 5-point stencil on an N x N grid."""
    if not workload.name.startswith("grid"):
        return workload.matrix
    side = int(workload.name.removeprefix("grid"))
    path = scipy.sparse.diags_array([1.0] * 3, offsets=[-1, 0, 1], shape=(side, side))
    return Matrix.from_scipy(scipy.sparse.kronsum(path, path, "csr"), workload.device)


def _diffusion(workload: Workload, is_symmetric: bool) -> Matrix:
    """A weighted Laplacian whose diagonal is 1% larger, and 1 for a lone node."""
    a = _pattern(workload)
    rows, columns = a.coordinates
    nodes = workload.positive(a.shape[0])
    weights = nodes[rows] * nodes[columns] if is_symmetric else workload.positive(a.nnz)
    weights[rows == columns] = 0
    degrees = torch.zeros_like(nodes).index_add_(0, rows, weights)
    diagonal = torch.where(degrees > 0, 1.01 * degrees, 1)
    return a.with_values(torch.where(rows == columns, diagonal[rows], -weights))


def _case(method: str, a: Matrix, b: Tensor, peers: list[Peer], tolerance: float) -> Case:
    element = f"f{8 * b.dtype.itemsize}"
    aliases = {
        "matrix": f"!sparse.csr<?x?x{element}>",
        "vector": f"tensor<?x{element}>",
        "method": f'"{method}"',
    }
    graph = GRAPHS / "solve.mlir"
    return Case(graph, [a, b], [".npy"], peers, aliases=aliases, tolerance=tolerance)


def direct(method: str, workload: Workload, is_indefinite: bool = False) -> Case:
    """For `lu`, a matrix of finite elements gets a flow that makes it unsymmetric, unless it is
    indefinite."""
    if finite_elements.NAME.fullmatch(workload.name):
        given = finite_elements.assemble(workload.name)
        if method == "lu" and not is_indefinite:
            given = finite_elements.with_flow(given)
        a = Matrix.from_scipy(given, "cpu")
    elif workload.data and workload.name in REGULAR:
        a = Matrix.from_scipy(scipy.io.mmread(real_files(workload.data)[workload.name]), "cpu")
    else:
        a = _diffusion(workload, is_symmetric=method == "cholesky")
        if is_indefinite:
            rows, columns = a.coordinates
            a = a.with_values(torch.where(rows == columns, 0.9 * a.values, a.values))
    a = a.with_values(a.values.double())
    b = workload.normal(a.shape[0]).double()
    peers = pardiso.peers(method, a, b)
    if not peers or workload.name in REGULAR:
        peers.insert(0, plain("SciPy", lambda: scipy.sparse.linalg.spsolve(a.scipy, b.numpy())))
    return _case(method, a, b, peers, 1e-4)


def _torch_cg(a: Tensor, jacobi: Tensor, b: Tensor) -> Tensor:
    x, r, p = torch.zeros_like(b), b.clone(), jacobi * b
    rho, bound = r @ p, TOLERANCE * b.norm()
    while r.norm() > bound:
        for _ in range(ITERATIONS_BETWEEN_LOOKS):
            q = a @ p
            alpha = rho / (p @ q)
            x.addcmul_(p, alpha)
            z = jacobi * r.addcmul_(q, alpha, value=-1)
            rho, previous = r @ z, rho
            p = z.addcmul_(p, rho / previous)
    return x


def _torch_bicgstab(a: Tensor, jacobi: Tensor, b: Tensor) -> Tensor:
    x, r, p = torch.zeros_like(b), b.clone(), b.clone()
    rho, bound = b @ b, TOLERANCE * b.norm()
    while r.norm() > bound:
        for _ in range(ITERATIONS_BETWEEN_LOOKS // 2):
            y = jacobi * p
            v = a @ y
            alpha = rho / (b @ v)
            z = jacobi * r.addcmul_(v, alpha, value=-1)
            t = a @ z
            omega = (t @ r) / (t @ t)
            x.addcmul_(y, alpha).addcmul_(z, omega)
            rho, previous = b @ r.addcmul_(t, omega, value=-1), rho
            p = r.addcmul(p.addcmul_(v, omega, value=-1), rho / previous * alpha / omega)
    return x


def _library_solve(linalg: Any, method: str, a: Any, jacobi: Any, b: Any) -> Any:
    """SciPy and CuPy have one interface."""
    scale = linalg.LinearOperator(a.shape, lambda r: jacobi * r, dtype=b.dtype)
    x, _ = getattr(linalg, method)(a, b, rtol=TOLERANCE, M=scale)
    return x


def _cupy_peers(method: str, a: Matrix, jacobi: Tensor, b: Tensor) -> list[Peer]:
    if not importlib.util.find_spec("cupy"):
        return []
    cupy, sparse, linalg = (
        importlib.import_module(name)
        for name in ("cupy", "cupyx.scipy.sparse", "cupyx.scipy.sparse.linalg")
    )
    if not hasattr(linalg, method):
        return []
    matrix = sparse.csr_matrix(tuple(map(cupy.asarray, (a.values, a.columns, a.offsets))), a.shape)
    operands = matrix, cupy.asarray(jacobi), cupy.asarray(b)
    return [plain("CuPy", lambda: torch.from_dlpack(_library_solve(linalg, method, *operands)))]


def iterative(method: str, workload: Workload) -> Case:
    """The peers are given the inverse of the diagonal, and check neither symmetry nor residual."""
    a = _diffusion(workload, is_symmetric=method == "cg")
    b = workload.normal(a.shape[0])
    rows, columns = a.coordinates
    jacobi = 1 / a.values[rows == columns]
    by_hand = _torch_cg if method == "cg" else _torch_bicgstab
    peers = [eager("PyTorch", functools.partial(by_hand, a.csr, jacobi, b))]
    if workload.is_gpu:
        peers += _cupy_peers(method, a, jacobi, b)
    else:
        operands = a.scipy, jacobi.numpy(), b.numpy()
        peers.append(plain("SciPy", lambda: _library_solve(scipy.sparse.linalg, method, *operands)))
        peers += graphblas.peers(workload, graphblas.iterate, a, by_hand, *operands[1:])
    return _case(method, a, b, peers, 2e-3)
