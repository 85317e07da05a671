"""Slicing, joining, gathering and ranking. Peers sort their results too, where they need to."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
import torch
from torch import Tensor

from bench.case import GRAPHS, Case, Peer, eager, plain
from bench.matrix import Matrix
from bench.peers import graphblas
from bench.workloads import Workload

#: As in the graphs.
K = 8
AXES = ("rows", "columns")
DENSE = {"matrix": "tensor<?x?xf32>"}


def _peers(
    workload: Workload, with_torch: Callable[[], Tensor], with_scipy: Callable[[], Any]
) -> list[Peer]:
    def canonical() -> Any:
        result = with_scipy()
        result.sort_indices()
        return result

    peers = [eager("PyTorch COO", lambda: with_torch().coalesce())]
    return peers if workload.is_gpu else [*peers, plain("SciPy", canonical)]


def _along(axis: int, chosen: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, chosen)


def slice_(axis: int, workload: Workload) -> Case:
    """The middle half."""
    a = workload.matrix
    start, length = a.shape[axis] // 4, a.shape[axis] // 2
    peers = _peers(
        workload,
        lambda: a.coo.narrow_copy(axis, start, length),
        lambda: a.scipy[_along(axis, slice(start, start + length))],
    )
    peers += graphblas.peers(workload, graphblas.extract, a, axis, slice(start, start + length))
    return Case(GRAPHS / f"slice_{AXES[axis]}.mlir", [a, start, start + length], [".npz"], peers)


def concat(axis: int, workload: Workload) -> Case:
    a, b = workload.samples
    stack = scipy.sparse.hstack if axis else scipy.sparse.vstack
    peers = _peers(
        workload, lambda: torch.cat([a.coo, b.coo], axis), lambda: stack([a.scipy, b.scipy])
    )
    peers += graphblas.peers(workload, graphblas.concat, a, b, axis)
    return Case(GRAPHS / f"concat_{AXES[axis]}.mlir", [a, b], [".npz"], peers)


def gather(axis: int, workload: Workload) -> Case:
    """Half as many as there are, drawn with repeats."""
    a = workload.matrix
    index = workload.integers(a.shape[axis], a.shape[axis] // 2)
    peers = _peers(
        workload,
        lambda: a.coo.index_select(axis, index),
        lambda: a.scipy[_along(axis, index.numpy())],
    )
    peers += graphblas.peers(workload, graphblas.extract, a, axis, index)
    return Case(GRAPHS / f"gather_{AXES[axis]}.mlir", [a, index], [".npz"], peers)


def _distinct(workload: Workload, count: int) -> Tensor:
    """Floats from 1 up in a random order, for peers break ties in their own ways."""
    return (workload.permutation(count).int() + 0x3F800000).view(torch.float32)


def top_k(workload: Workload) -> Case:
    """No peer has the op for a sparse matrix, so each does what its users would write."""
    a = workload.matrix.with_values(_distinct(workload, workload.matrix.nnz))
    rows, lengths = a.coordinates[0], a.offsets.diff()
    ranks = torch.arange(a.nnz, device=workload.device) - a.offsets[rows]
    width = int(lengths.max())

    def keeping(is_kept: Tensor) -> Matrix:
        offsets = torch.nn.functional.pad(lengths.clamp(max=K).cumsum(0), (1, 0))
        kept = is_kept.nonzero().flatten()
        return Matrix(a.shape, offsets, a.columns[kept], a.values[kept])

    def by_sorting(argsort: Callable[[Tensor], Tensor]) -> Matrix:
        order = argsort((rows << 32) - a.values.view(torch.int32))
        return keeping(torch.empty_like(ranks, dtype=torch.bool).scatter_(0, order, ranks < K))

    def by_padding() -> Matrix:
        padded = a.values.new_zeros(a.shape[0], width).index_put_((rows, ranks), a.values)
        return keeping(a.values >= padded.topk(min(K, width)).values[:, -1][rows])

    peers = [eager("PyTorch sort", lambda: by_sorting(torch.argsort))]
    if width * a.shape[0] <= 4 * a.nnz:
        peers.append(eager("PyTorch topk", by_padding))
    if not workload.is_gpu:
        peers.append(
            plain("NumPy", lambda: by_sorting(lambda x: torch.from_numpy(np.argsort(x.numpy()))))
        )
    peers += graphblas.peers(workload, graphblas.top_k, a, K)
    return Case(GRAPHS / "top_k.mlir", [a], [".npz"], peers)


def _dense_shape(workload: Workload) -> tuple[int, int]:
    rows, columns = workload.name.split("x")
    return int(rows), int(columns)


def dense_slice(workload: Workload) -> Case:
    x = workload.normal(*_dense_shape(workload))
    start, stop = x.shape[1] // 4, 3 * x.shape[1] // 4
    peers = [eager("PyTorch", lambda: x[:, start:stop].contiguous())]
    return Case(GRAPHS / "slice_columns.mlir", [x, start, stop], [".npy"], peers, x.nbytes, DENSE)


def dense_concat(workload: Workload) -> Case:
    x, y = (workload.normal(*_dense_shape(workload)) for _ in range(2))
    peers = [eager("PyTorch", lambda: torch.cat([x, y], 1))]
    return Case(GRAPHS / "concat_columns.mlir", [x, y], [".npy"], peers, 4 * x.nbytes, DENSE)


def dense_top_k(workload: Workload) -> Case:
    shape = _dense_shape(workload)
    x = _distinct(workload, shape[0] * shape[1]).view(shape)

    def in_place() -> Tensor:
        values, places = x.topk(K, sorted=False)
        return torch.zeros_like(x).scatter_(1, places, values)

    return Case(GRAPHS / "top_k.mlir", [x], [".npy"], [eager("PyTorch", in_place)], aliases=DENSE)
