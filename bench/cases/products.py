"""Products with dense operands, and the softmax that sits between them in attention."""

import functools
from collections.abc import Callable

import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer, compiled, eager, plain
from bench.matrix import Matrix
from bench.peers import cusparse, graphblas, mkl, pyg
from bench.workloads import Workload

WIDTH = 64
ELEMENTS = {
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
}

PreparedMatmul = Callable[[Matrix, Tensor], Call]


def _prepared_matmuls(workload: Workload, a: Matrix, x: Tensor) -> dict[str, PreparedMatmul]:
    if workload.is_gpu:
        return {
            f"cuSPARSE {name}": functools.partial(cusparse.matmul, algorithm=name)
            for name in cusparse.matmul_algorithms(a, x)
        }
    return {"MKL": mkl.matmul} if mkl.library_path() and x.dtype in mkl.PRECISIONS else {}


def _torch_matmul(a: Matrix, x: Tensor) -> Call:
    return lambda: a.csr @ x


def _torch_masked_matmul(x: Tensor, y: Tensor, mask: Matrix) -> Call:
    return lambda: torch.sparse.sampled_addmm(mask.csr, x, y.T, beta=0)


def _matmul_by_index(rows: Tensor, columns: Tensor, values: Tensor, x: Tensor, size: int) -> Tensor:
    """`torch.compile` takes no sparse tensors."""
    terms = x[columns] * (values if x.ndim == 1 else values[:, None])
    return x.new_zeros(size, *x.shape[1:]).index_add(0, rows, terms)


def matmul(columns: int, workload: Workload, element: str = "f32") -> Case:
    dtype = ELEMENTS[element]
    is_half = dtype.itemsize == 2
    a = workload.matrix
    if a.values.dtype != dtype:
        a = a.with_values(a.values.to(dtype))
    x = workload.normal(a.shape[1], columns).squeeze(1).to(dtype)
    peers = []
    if is_half:
        wide = a.with_values(a.values.float())
        peers.append(eager("PyTorch CSR in f32", lambda: (wide.csr @ x.float()).to(dtype)))
    if workload.is_gpu or not is_half:
        peers.append(eager("PyTorch CSR", _torch_matmul(a, x)))
    if not is_half:
        peers.append(eager("PyTorch COO", lambda: a.coo @ x))
        operands = (*a.coordinates, a.values, x, a.shape[0])
        peers.append(compiled("PyTorch compiled", _matmul_by_index, *operands))
    for name, prepare in _prepared_matmuls(workload, a, x).items():
        peers.append(Peer(name, functools.partial(prepare, a, x)))
    if not workload.is_gpu and not is_half:
        peers.append(plain("SciPy", lambda: a.scipy @ x.numpy()))
        peers += graphblas.peers(workload, graphblas.matmul, a, x)
    floor = a.nbytes + dtype.itemsize * columns * sum(a.shape)
    aliases = {
        "matrix": f"!sparse.csr<?x?x{element}>",
        "dense": f"tensor<{'?x' * x.ndim}{element}>",
    }
    tolerance = 3e-2 if is_half else 1e-4
    graph = GRAPHS / "matmul.mlir"
    return Case(graph, [a, x], [".npy"], peers, floor, aliases, tolerance=tolerance)


def masked_matmul(workload: Workload, width: int = WIDTH) -> Case:
    mask = workload.matrix
    x, y = (workload.normal(size, width) for size in mask.shape)
    rows, columns = mask.coordinates

    def by_index() -> list[Tensor]:
        return [mask.offsets, mask.columns, (x[rows] * y[columns]).sum(1)]

    peers = [
        eager("PyTorch", _torch_masked_matmul(x, y, mask)),
        compiled("PyTorch compiled", by_index),
        *graphblas.peers(workload, graphblas.masked_matmul, x, y, mask),
    ]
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
    for name, product in (_prepared_matmuls(workload, a, x) or {"PyTorch": _torch_matmul}).items():
        prepare = functools.partial(with_stored_transpose, product)
        peers.append(Peer(f"{name}, stored transpose", prepare))
    peers += graphblas.peers(workload, graphblas.matmul_grad, a, x, dy, name="stored transpose")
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
        compiled(
            "PyG compiled",
            lambda: [a.offsets, a.columns, pyg_softmax(a.values, rows, num_nodes=count)],
        ),
        *graphblas.peers(workload, graphblas.softmax, a),
    ]
    floor = a.offsets.nbytes + 2 * a.values.nbytes
    return Case(GRAPHS / "softmax.mlir", [a], [".npz"], peers, floor)
