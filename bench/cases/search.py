"""Neighbour search. A workload is `CLOUDSxPOINTSxAXES`: uniform in 3-D, and otherwise normal."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.stats
import torch
from scipy.spatial import cKDTree
from torch import Tensor

from bench.case import GRAPHS, Case, Peer, eager, plain
from bench.matrix import Matrix
from bench.workloads import Workload

#: As in knn_graph.mlir. The radius is chosen for about as many neighbours; in 3-D, twice as many.
K = 16
#: `cdist` stores every distance. It does not race where they would not fit.
MOST_DISTANCES = 1 << 30
#: The share of the pairs on which two results may differ: `cdist` rounds in `f32`.
TOLERANCE = 2e-4

#: Gives the rows and columns of the pairs in one cloud, in any order, with or without the diagonal.
Pairs = Callable[[], tuple[Any, Any]]


def _clouds(workload: Workload) -> Tensor:
    shape = [int(size) for size in workload.name.split("x")]
    return workload.positive(*shape) - 1 if shape[2] == 3 else workload.normal(*shape)


def _graph(clouds: Tensor, rows: Tensor, columns: Tensor) -> Matrix:
    """Rows count through all clouds, and columns within one."""
    count, size = clouds.shape[0] * clouds.shape[1], clouds.shape[1]
    keys = (rows * count + rows // size * size + columns).to(clouds.device).sort().values
    keys = keys[keys // count != keys % count]
    return Matrix.from_sorted((count, count), keys // count, keys % count, keys >= 0)


def _share_of_unequal_pairs(got: list[Tensor], expected: list[Tensor]) -> float:
    if torch.equal(got[1], expected[1]) and torch.equal(got[0], expected[0]):
        return 0
    count = len(expected[0]) - 1
    keys = [Matrix((count, count), *arrays).keys for arrays in (got, expected)]
    common = int(torch.isin(keys[0], keys[1], assume_unique=True).sum())
    return (len(keys[0]) + len(keys[1]) - 2 * common) / len(keys[1])


def _with_tree(name: str, clouds: Tensor, search: Callable[[Any], Pairs]) -> Peer:
    """SciPy is given the points on the host, in its own type, and builds its quickest tree."""
    on_host = clouds.double().cpu().numpy()

    def call() -> Callable[[], Matrix]:
        found = [
            search(cKDTree(each, balanced_tree=False, compact_nodes=False)) for each in on_host
        ]

        def graph() -> Matrix:
            rows, columns = zip(*(pairs() for pairs in found), strict=True)
            shifted = [each + number * clouds.shape[1] for number, each in enumerate(rows)]
            return _graph(
                clouds, *(torch.from_numpy(np.concatenate(x)) for x in (shifted, columns))
            )

        return graph

    return plain(name, call)


def _case(op: str, clouds: Tensor, operands: list[Tensor], peers: list[Peer], dense: Peer) -> Case:
    count, size, _ = clouds.shape
    batch = torch.arange(count, device=clouds.device).repeat_interleave(size)
    return Case(
        GRAPHS / f"{op}.mlir",
        [clouds.flatten(0, 1), *operands, *([batch] if count > 1 else [])],
        [".npz"],
        [*peers, dense] if count * size**2 <= MOST_DISTANCES else peers,
        tolerance=TOLERANCE,
        error=_share_of_unequal_pairs,
        function="batched" if count > 1 else "main",
    )


def _workers(clouds: Tensor) -> int:
    """To start threads takes longer than to search a tiny cloud."""
    return torch.get_num_threads() if clouds.shape[1] > 256 else 1


def radius_graph(workload: Workload) -> Case:
    clouds = _clouds(workload)
    _, size, axes = clouds.shape
    in_space = (2 * K / size / (4 / 3 * math.pi)) ** (1 / 3)
    radius = torch.tensor(
        in_space if axes == 3 else (2 * scipy.stats.chi2.ppf(K / size, axes)) ** 0.5
    ).float()
    reach = float(radius)

    def by_pairs(tree: Any) -> Pairs:
        half = tree.query_pairs(reach, output_type="ndarray")
        return lambda: (half.ravel(), half[:, ::-1].ravel())

    def by_balls(tree: Any) -> Pairs:
        # Points that are asked for in the tree's order find it in the cache.
        rows = tree.query_ball_point(
            tree.data[tree.indices], reach, workers=_workers(clouds), return_sorted=False
        )
        return lambda: (
            tree.indices.repeat(list(map(len, rows))),
            np.fromiter(itertools.chain.from_iterable(rows), np.int64),
        )

    def by_cdist() -> Callable[[], Matrix]:
        pairs = (torch.cdist(clouds, clouds) <= reach).flatten(0, 1).nonzero()
        return lambda: _graph(clouds, *pairs.T)

    peers = [_with_tree("SciPy query_ball_point", clouds, by_balls)]
    if axes == 3:
        peers.append(_with_tree("SciPy query_pairs", clouds, by_pairs))
    return _case(
        "radius_graph", clouds, [radius.to(clouds.device)], peers, eager("PyTorch cdist", by_cdist)
    )


def knn_graph(workload: Workload) -> Case:
    """The peers find one more, the point itself."""
    clouds = _clouds(workload)

    def by_query(tree: Any) -> Pairs:
        _, nearest = tree.query(tree.data[tree.indices], K + 1, workers=_workers(clouds))
        return lambda: (tree.indices.repeat(K + 1), nearest.ravel())

    def by_cdist() -> Callable[[], Matrix]:
        nearest = torch.cdist(clouds, clouds).topk(K + 1, largest=False, sorted=False).indices
        return lambda: _graph(
            clouds,
            torch.arange(nearest.numel(), device=clouds.device) // (K + 1),
            nearest.flatten(),
        )

    peers = [_with_tree("SciPy query", clouds, by_query)]
    return _case("knn_graph", clouds, [], peers, eager("PyTorch cdist and topk", by_cdist))
