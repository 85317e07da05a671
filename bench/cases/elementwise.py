"""Sums of sparse matrices, fills, and the gradient of a division."""

import torch
from torch import Tensor

from bench.case import GRAPHS, Case, Peer, compiled, eager, plain
from bench.matrix import Matrix
from bench.peers import cusparse, graphblas
from bench.workloads import Workload


def _add_peers(workload: Workload, a: Matrix, b: Matrix) -> list[Peer]:
    return [
        eager("PyTorch COO", lambda: (a.coo + b.coo).coalesce()),
        eager("PyTorch CSR", lambda: a.csr + b.csr),
        Peer("cuSPARSE", lambda: cusparse.add(a, b))
        if workload.is_gpu
        else plain("SciPy", lambda: a.scipy + b.scipy),
        *graphblas.peers(workload, graphblas.add, a, b),
    ]


def _union_keys(a: Matrix, b: Matrix) -> Tensor:
    return torch.cat([a.keys, b.keys]).unique()


def add_shared(workload: Workload) -> Case:
    a = workload.matrix
    b = a.with_values(workload.positive(a.nnz))
    # On a GPU this only joins the two lists of entries, and leaves their sorting to a later op.
    peers = [*_add_peers(workload, a, b), eager("PyTorch COO, uncoalesced", lambda: a.coo + b.coo)]
    return Case(GRAPHS / "add_shared.mlir", [a, b.values], [".npz"], peers, 3 * a.values.nbytes)


def add_union(workload: Workload) -> Case:
    a, b = workload.samples
    floor = a.nbytes + b.nbytes + a.offsets.nbytes + 8 * len(_union_keys(a, b))
    return Case(GRAPHS / "add_union.mlir", [a, b], [".npz"], _add_peers(workload, a, b), floor)


def add_union_grad(workload: Workload) -> Case:
    """The peers only add: their backward pass hands on `dout` without masking it."""
    a, b = workload.samples
    keys = _union_keys(a, b)
    dout = workload.normal(len(keys))
    return Case(
        GRAPHS / "add_union_grad.mlir",
        [a, b, dout],
        [".npz"] * 3,
        _add_peers(workload, a, b),
        floor_bytes=2 * (a.values.nbytes + b.values.nbytes + dout.nbytes),
        further_results=tuple(
            x.with_values(dout[torch.searchsorted(keys, x.keys)]) for x in (a, b)
        ),
    )


def full_like(workload: Workload) -> Case:
    a = workload.matrix
    peer = eager("PyTorch", lambda: a.with_values(torch.full_like(a.values, 3)))
    peers = [peer, *graphblas.peers(workload, graphblas.full_like, a, 3)]
    return Case(GRAPHS / "full_like.mlir", [a, 3], [".npz"], peers, a.values.nbytes)


def _divide_gradients(y: Tensor, out: Tensor, dout: Tensor) -> tuple[Tensor, Tensor]:
    dx = dout / y
    return dx, -(dx * out).sum(0)


def divide_grad(workload: Workload) -> Case:
    rows, columns = map(int, workload.name.split("x"))
    y = workload.positive(columns)
    out, dout = workload.normal(rows, columns), workload.normal(rows, columns)
    peers = [
        eager("PyTorch", lambda: _divide_gradients(y, out, dout)),
        compiled("PyTorch compiled", _divide_gradients, y, out, dout),
        *graphblas.peers(workload, graphblas.divide_grad, y, out, dout),
    ]
    return Case(GRAPHS / "divide_grad.mlir", [y, out, dout], [".npy"] * 2, peers, 3 * out.nbytes)
