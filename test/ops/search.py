"""Graphs of the points that lie near each other, by brute force."""

import numpy as np
from support.values import Sparse

from ops.operands import dense, index, literal
from ops.record import CSR, FLOATS, Op, Refusal, Sample

# Rows of distances at a time, which then stay in the cache.
ROWS = 64


def squared_distances(points, rows):
    """Added up in the order of the axes, in `f64` or wider."""
    points = points.astype(np.promote_types(points.dtype, np.float64))
    squares = np.zeros((len(rows), len(points)), points.dtype)
    for axis in points.T:
        squares += np.square(axis[rows, None] - axis)
    return squares


def chosen_pairs(points, batch, loops, choose, rows=None):
    """`choose` turns squared distances, NaN for pairs that cannot be, into a mask."""
    batch = np.zeros(len(points)) if batch is None else batch
    rows = np.arange(len(points)) if rows is None else rows
    coords = [np.zeros((2, 0), np.int64)]
    for some in np.split(rows, range(ROWS, len(rows), ROWS)):
        squares = squared_distances(points, some)
        squares[batch[some, None] != batch] = np.nan
        if not loops:
            squares[np.arange(len(some)), some] = np.nan
        row, column = np.nonzero(choose(squares) & ~np.isnan(squares))
        coords.append(np.array([some[row], column]))
    coords = np.concatenate(coords, axis=1)
    return Sparse(coords, np.ones(coords.shape[1]), (len(points),) * 2)


def radius_graph(points, radius, batch=None, loops=False, rows=None):
    return chosen_pairs(points, batch, loops, lambda squares: np.sqrt(squares) <= radius, rows)


def knn_graph(points, batch=None, *, k, loops=False, rows=None):
    def nearest(squares):
        mask = np.zeros(squares.shape, bool)
        np.put_along_axis(mask, np.argsort(squares, axis=1, kind="stable")[:, :k], True, axis=1)
        return mask

    return chosen_pairs(points, batch, loops, nearest, rows)


def clouds(points, count):
    return index(points, size=count, wraps=False)


LATTICE = literal(np.argwhere(np.ones((3, 4))))
SORTED_CLOUDS = literal([0] * 2 + [2] + [5] * 67, "i32")
PATTERN = "!sparse.csr<?x?xf32>"
NAN, INF = (literal([[0, 1], [2, 3], [4, bad]]) for bad in (np.nan, -np.inf))
BAD_CLOUD = literal([0, -3, 1], "i64")


def refusal(sample, *message, on_device=True):
    return Refusal(sample, PATTERN, message, on_device=on_device)


RECORDS = [
    Op(
        "radius_graph",
        radius_graph,
        FLOATS,
        [
            Sample(dense(9, 3), literal(2.5)),
            Sample(dense(37, 2), literal(1), loops=True, result=CSR),
            Sample(dense(70, 3), literal(2), SORTED_CLOUDS),
            Sample(dense(101, 1), literal(0.5), clouds(101, 7), loops=True),
            Sample(dense(150, 19), literal(7), result=CSR),
            Sample(dense(301, 36), literal(10), clouds(301, 2)),
            *(Sample(LATTICE, literal(radius)) for radius in (0, 1, 2, np.inf)),
            *(Sample(dense(*shape), literal(1)) for shape in [(0, 3), (5, 0), (1, 3)]),
            Sample(dense(0, 3), literal(1), clouds(0, 1)),
            Sample(dense(1100, 3), literal(0.5)),
        ],
        gives_pattern=True,
        differentiable=False,
        refusals=(
            refusal(Sample(NAN, literal(1)), "point 2", "NaN", "axis 1"),
            refusal(Sample(dense(3, 2), literal(-0.5)), "radius", "-0.5"),
            refusal(Sample(dense(3, 2), literal(np.nan)), "radius", "NaN"),
            refusal(Sample(dense(3, 2), literal(1), BAD_CLOUD), "point 1", "cloud -3"),
            refusal(Sample(dense(3, 2), literal(1), clouds(4, 2)), "batch", "3", "4"),
        ),
    ),
    Op(
        "knn_graph",
        knn_graph,
        FLOATS,
        [
            Sample(dense(9, 3), k=2),
            Sample(dense(37, 2), k=5, loops=True, result=CSR),
            Sample(dense(70, 3), SORTED_CLOUDS, k=4),
            Sample(dense(101, 1), clouds(101, 7), k=14, loops=True),
            Sample(dense(150, 19), k=33, result=CSR),
            Sample(dense(301, 36), clouds(301, 2), k=6),
            Sample(dense(70, 300), SORTED_CLOUDS, k=3),
            *(Sample(LATTICE, k=k) for k in (0, 1, 3, 11, 2**40)),
            *(Sample(dense(*shape), k=2) for shape in [(0, 3), (5, 0), (1, 3)]),
            Sample(dense(0, 3), clouds(0, 1), k=2),
            Sample(dense(1100, 3), k=7),
        ],
        gives_pattern=True,
        differentiable=False,
        refusals=(
            refusal(Sample(INF, k=1), "point 2", "-Inf", "axis 1"),
            refusal(Sample(NAN, k=0), "point 2", "NaN"),
            refusal(Sample(dense(3, 2), k=-1), "k", "-1", on_device=False),
        ),
    ),
]
