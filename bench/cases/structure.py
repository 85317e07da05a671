"""Work that is mostly sorting."""

import numpy as np
import scipy.sparse
import torch
from torch import Tensor

from bench.case import GRAPHS, Case, Peer, compiled, eager, plain
from bench.peers import cusparse, graphblas
from bench.workloads import Workload


def _gather_index(workload: Workload, size: int, count: int) -> Tensor:
    if workload.name == "uniform":
        return workload.integers(size, count)
    # Zipf's law: the k-th most frequent row is drawn in proportion to 1 / k.
    rank = size ** torch.rand(count, dtype=torch.float64, device=workload.device)
    return workload.permutation(size)[rank.long() - 1]


def gather_grad(workload: Workload) -> Case:
    size = 1 << (20 if workload.is_gpu else 17)
    count, width = 8 * size, 64
    index = _gather_index(workload, size, count)
    x, dout = workload.normal(size, width), workload.normal(count, width)
    spread = index[:, None].expand_as(dout)
    peers = [
        eager("PyTorch index_add", lambda: torch.zeros_like(x).index_add_(0, index, dout)),
        eager("PyTorch scatter_add", lambda: torch.zeros_like(x).scatter_add_(0, spread, dout)),
        eager(
            "PyTorch embedding",
            lambda: torch.ops.aten.embedding_dense_backward(dout, index, size, -1, False),
        ),
        compiled("PyTorch compiled", lambda: torch.zeros_like(x).index_add(0, index, dout)),
        *graphblas.peers(workload, graphblas.gather_grad, index, dout, size),
    ]
    if not workload.is_gpu:
        selection = np.ones(count, np.float32), index.numpy(), np.arange(count + 1)
        peers.append(
            plain("SciPy", lambda: scipy.sparse.csc_array(selection, (size, count)) @ dout.numpy())
        )
    floor = x.nbytes + index.nbytes + dout.nbytes
    return Case(GRAPHS / "gather_grad.mlir", [x, index, dout], [".npy"], peers, floor)


def from_coo(workload: Workload) -> Case:
    a = workload.matrix
    coordinates = a.coordinates[:, workload.permutation(a.nnz)].contiguous()
    values = a.values

    def with_scipy() -> object:
        return scipy.sparse.coo_array((values.numpy(), coordinates.numpy()), a.shape).tocsr()

    peers = [
        eager("PyTorch", lambda: torch.sparse_coo_tensor(coordinates, values, a.shape).coalesce()),
        plain("cuSPARSE", lambda: cusparse.sorted_from_coo(a.shape, coordinates, values))
        if workload.is_gpu
        else plain("SciPy", with_scipy),
    ]
    if not workload.is_gpu:
        peers += graphblas.peers(workload, graphblas.from_coo, coordinates, values.numpy(), a.shape)
    shape = torch.tensor(a.shape, device=workload.device)
    floor = coordinates.nbytes + values.nbytes + a.nbytes
    return Case(GRAPHS / "from_coo.mlir", [coordinates, values, shape], [".npz"], peers, floor)


def transpose(workload: Workload) -> Case:
    a = workload.matrix
    peers = [
        eager("PyTorch COO", lambda: a.coo.t().coalesce()),
        eager("PyTorch CSR", lambda: a.csr.t().to_sparse_csr()),
        Peer("cuSPARSE", lambda: cusparse.transpose(a))
        if workload.is_gpu
        else plain("SciPy", lambda: a.scipy.T.tocsr()),
        *graphblas.peers(workload, graphblas.transpose, a),
    ]
    return Case(GRAPHS / "transpose.mlir", [a], [".npz"], peers, 2 * a.nbytes)
