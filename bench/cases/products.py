"""Products with dense operands, and the softmax that sits between them in attention."""

import functools
from collections.abc import Callable

import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer, eager, plain
from bench.matrix import Matrix
from bench.peers import cusparse, mkl, pyg
from bench.workloads import Workload

WIDTH = 64

PreparedMatmul = Callable[[Matrix, Tensor], Call]


def _prepared_matmuls(workload: Workload, x: Tensor) -> dict[str, PreparedMatmul]:
    if workload.is_gpu:
        return {
            f"cuSPARSE {name}": functools.partial(cusparse.matmul, algorithm=algorithm)
            for name, algorithm in cusparse.matmul_algorithms(x).items()
        }
    return {"MKL": mkl.matmul} if mkl.library_path() else {}


def _torch_matmul(a: Matrix, x: Tensor) -> Call:
    return lambda: a.csr @ x


def _torch_masked_matmul(x: Tensor, y: Tensor, mask: Matrix) -> Call:
    return lambda: torch.sparse.sampled_addmm(mask.csr, x, y.T, beta=0)


def matmul(columns: int, workload: Workload) -> Case:
    a = workload.matrix
    x = workload.normal(a.shape[1], columns).squeeze(1)
    peers = [eager("PyTorch CSR", _torch_matmul(a, x)), eager("PyTorch COO", lambda: a.coo @ x)]
    for name, prepare in _prepared_matmuls(workload, x).items():
        peers.append(Peer(name, functools.partial(prepare, a, x)))
    if not workload.is_gpu:
        peers.append(plain("SciPy", lambda: a.scipy @ x.numpy()))
    floor = a.nbytes + 4 * columns * sum(a.shape)
    aliases = {"dense": "tensor<?xf32>"} if columns == 1 else {}
    return Case(GRAPHS / "matmul.mlir", [a, x], [".npy"], peers, floor, aliases)


def masked_matmul(workload: Workload) -> Case:
    mask = workload.matrix
    x, y = (workload.normal(size, WIDTH) for size in mask.shape)
    peers = [eager("PyTorch", _torch_masked_matmul(x, y, mask))]
    if workload.is_gpu:
        peers.append(Peer("cuSPARSE", lambda: cusparse.masked_matmul(x, y, mask)))
    floor = mask.nbytes + x.nbytes + y.nbytes
    return Case(GRAPHS / "masked_matmul.mlir", [x, y, mask], [".npz"], peers, floor)


def matmul_grad(workload: Workload) -> Case:
    """Autograd on COO is no peer: it forms the dense gradient of the matrix."""
    a = workload.matrix
    dy, x = (workload.normal(size, WIDTH) for size in a.shape)
    leaves = a.csr.detach().requires_grad_(), x.detach().requires_grad_()

    def autograd() -> object:
        y = torch.sparse.mm(*leaves)
        return y, *torch.autograd.grad(y, leaves, dy)

    def with_stored_transpose(product: PreparedMatmul) -> Call:
        masked = cusparse.masked_matmul if workload.is_gpu else _torch_masked_matmul
        transposed = cusparse.transpose(a)() if workload.is_gpu else a.transposed()
        calls = product(a, x), masked(dy, x, a), product(transposed, dy)
        return lambda: [call() for call in calls]

    peers = [eager("PyTorch", autograd)]
    for name, product in (_prepared_matmuls(workload, x) or {"PyTorch": _torch_matmul}).items():
        prepare = functools.partial(with_stored_transpose, product)
        peers.append(Peer(f"{name}, stored transpose", prepare))
    floor = a.nbytes + a.values.nbytes + 2 * (x.nbytes + dy.nbytes)
    return Case(GRAPHS / "matmul_grad.mlir", [a, x, dy], [".npy", ".npz", ".npy"], peers, floor)


def softmax(workload: Workload) -> Case:
    pyg_softmax = pyg.module("utils").softmax
    a = workload.matrix
    rows, offsets, count = a.coordinates[0], a.offsets.long(), a.shape[0]
    peers = [
        eager("PyG offsets", lambda: a.with_values(pyg_softmax(a.values, ptr=offsets))),
        eager("PyG index", lambda: a.with_values(pyg_softmax(a.values, rows, num_nodes=count))),
        eager("PyTorch COO", lambda: torch.sparse.softmax(a.coo, 1).coalesce()),
    ]
    floor = a.offsets.nbytes + 2 * a.values.nbytes
    return Case(GRAPHS / "softmax.mlir", [a], [".npz"], peers, floor)
