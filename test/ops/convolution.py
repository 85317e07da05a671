"""Convolution, pooling and normalisation of point clouds."""

import numpy as np
from support.values import Sparse

from ops.operands import ANY, POSITIVE, blank, dense, literal, pattern_of, sparse, uniform
from ops.record import DENSE, FLOATS, INEXACT, ORDERED, Accuracy, Op, Refusal, Result, Sample
from ops.reference import full


def cloud(*shape, density=0.3, **options):
    return sparse(*shape[:-1], block=shape[-1:], fill=uniform(density), **options)


def taps(x, window, strides, padding, dilations):
    """Yields each position in the window, with the values and the mask seen through it."""
    rank = len(window)
    strides, dilations = np.broadcast_to(strides, rank), np.broadcast_to(dilations, rank)
    pairs = np.broadcast_to(np.reshape(padding, (min(np.size(padding), rank), -1)), (rank, 2))
    values = np.pad(x.to_dense(), [(0, 0), *pairs, (0, 0)])
    mask = np.pad(x.mask, [(0, 0), *pairs])
    corners = np.maximum(mask.shape[1:] - (np.array(window) - 1) * dilations, 0)
    for tap in np.ndindex(*window):
        starts = tap * dilations
        seen = (slice(None), *map(slice, starts, starts + corners, strides))
        yield tap, values[seen], mask[seen]


def conv(x, weights, result, strides=1, padding=0, dilations=1, groups=1, submanifold=False):
    window = np.array(weights.shape[:-2])
    if submanifold:
        padding = np.stack([window // 2 * dilations, (window - 1) // 2 * dilations], 1)
    y, stored = 0, False
    for tap, values, mask in taps(x, window, strides, padding, dilations):
        parts = zip(np.split(values, groups, -1), np.split(weights[tap], groups, -1), strict=True)
        products = np.concatenate([part @ matrix for part, matrix in parts], -1)
        y, stored = y + np.where(mask[..., None], products, 0), stored | mask
    y = Sparse.at(x.mask if submanifold else stored, y)
    return y.to_dense() if result.layout == "dense" else y


def conv_transpose(x, weights, like, result, strides=1, padding=0, dilations=1, groups=1):
    """Each tap adds to the sites that it would read, which it finds by their numbers."""
    grid = like.mask.shape
    numbers = Sparse.at(np.ones(grid, bool), np.arange(1, like.mask.size + 1).reshape(*grid, 1))
    y = np.zeros((like.mask.size + 1, groups * weights.shape[-1]), np.result_type(weights))
    for tap, seen, _ in taps(numbers, weights.shape[:-2], strides, padding, dilations):
        parts = zip(np.split(x.values, groups, -1), np.split(weights[tap], groups), strict=True)
        y[seen[x.mask][:, 0]] += np.concatenate([part @ matrix for part, matrix in parts], -1)
    y = Sparse.at(like.mask, y[1:].reshape(*grid, y.shape[1]))
    return y.to_dense() if result.layout == "dense" else y


def avg_pool(x, window, strides=None, padding=0):
    sizes = np.broadcast_to(window, x.sparse_rank - 1)
    _, values, masks = zip(*taps(x, sizes, strides or window, padding, 1), strict=True)
    counts = np.sum(masks, 0)
    return Sparse.at(counts > 0, sum(values) / np.maximum(counts, 1)[..., None])


def max_pool(x, window, strides=None, padding=0):
    best, stored = 0, np.False_
    sizes = np.broadcast_to(window, x.sparse_rank - 1)
    for _, values, mask in taps(x, sizes, strides or window, padding, 1):
        better = np.where(stored[..., None], np.maximum(best, values), values)
        best, stored = np.where(mask[..., None], better, best), stored | mask
    return Sparse.at(stored, best)


def batch_norm(x, scale, bias, *given, epsilon=1e-5):
    values = x.values if isinstance(x, Sparse) else full(x)
    rows = values.reshape(int(np.prod(values.shape[:-1])), len(scale))
    measured = (rows.mean(0), rows.var(0)) if len(rows) else (0 * scale, 0 * scale)
    mean, variance = given or measured
    y = (values - mean) / np.sqrt(variance + epsilon) * scale + bias
    y = x.with_values(y) if isinstance(x, Sparse) else y
    return y if given else (y, mean, variance)


GRID = "!sparse.coo<?x?x?x?xf32, dense_dims = 1>"
INFINITE_CORNER = np.where(np.arange(36).reshape(3, 3, 2, 2) == 0, np.inf, 0.5)

CONV = Op(
    "conv",
    conv,
    INEXACT,
    [
        Sample(cloud(2, 4, 5, 6, 3), dense(3, 3, 3, 3, 5), submanifold=True),
        Sample(cloud(2, 4, 5, 6, 8), dense(3, 3, 3, 8, 16), strides=2, padding=1),
        Sample(cloud(2, 7, 9, 2, density=0.1), dense(3, 2, 2, 3)),
        Sample(cloud(1, 9, 8, 4), dense(3, 3, 4, 4), submanifold=True, dilations=[2, 3], padding=1),
        # An even window is not its own mirror image.
        Sample(cloud(2, 6, 7, 5), dense(2, 4, 5, 2), submanifold=True),
        Sample(
            cloud(1, 9, 11, 3), dense(2, 3, 3, 7), strides=[3, 2], dilations=[2, 2], padding=[2, 1]
        ),
        Sample(cloud(1, 5, 6, 7, 2), dense(2, 2, 2, 2, 3), strides=2, padding=[0, 1, 1, 0, 2, 3]),
        Sample(cloud(2, 6, 6, 4), dense(1, 1, 4, 6), strides=2, result=DENSE),
        Sample(cloud(3, 17, 2), dense(4, 2, 3), padding=5),
        Sample(cloud(2, 4, 5, 6), dense(1, 1, 6, 3)),
        # More taps than a GPU's block holds at once.
        Sample(cloud(1, 5, 6, 5, 2), dense(5, 3, 5, 2, 2), submanifold=True),
        Sample(cloud(2, 5, 5, 10), dense(3, 3, 5, 14), groups=2, padding=1),
        Sample(cloud(2, 5, 5, 24), dense(3, 3, 8, 24), groups=3, submanifold=True),
        Sample(cloud(2, 5, 5, 6), dense(3, 3, 2, 9), groups=3, strides=2),
        Sample(cloud(2, 5, 5, 19), dense(3, 3, 1, 19), groups=19, submanifold=True),
        # Several tiles of channels, whole and ragged.
        Sample(cloud(1, 4, 5, 72), dense(1, 3, 72, 40), submanifold=True),
        Sample(cloud(1, 4, 5, 35), dense(2, 1, 35, 67)),
        Sample(cloud(1, 4, 5, 132), dense(1, 1, 132, 68), types=("f32",)),
        Sample(cloud(1, 6, 7, 128), dense(2, 2, 128, 36), submanifold=True, types=("f32",)),
        Sample(cloud(1, 6, 7, 64), dense(1, 2, 64, 12), types=("f32",)),
        # Several tiles and parts of sites.
        Sample(cloud(1, 20, 21, 262, density=0.8), dense(1, 2, 131, 72), groups=2, types=("f32",)),
        Sample(cloud(2, 12, 13, 24, 8, density=0.4), dense(3, 3, 3, 8, 8), submanifold=True),
        # More channels, and more taps, than a run of additions.
        Sample(cloud(1, 9, 2100, density=0.8), dense(2, 2100, 3), types=FLOATS),
        Sample(cloud(1, 2110, 3), dense(2100, 3, 2), types=FLOATS, differentiable=False),
        Sample(cloud(1, 90, 91, 3), dense(3, 3, 1, 3), groups=3, strides=[1, 2]),
        Sample(cloud(1, 8, 8, 2), literal(INFINITE_CORNER), submanifold=True, types=FLOATS),
        Sample(
            cloud(1, 8, 8, 40),
            literal(np.pad(INFINITE_CORNER, [(0, 0), (0, 0), (0, 38), (70, 0)])),
            submanifold=True,
            types=("f16", "bf16"),
            differentiable=False,
        ),
        Sample(blank(2, 4, 4, block=(3,)), dense(3, 3, 3, 2)),
        Sample(cloud(2, 0, 4, 3), dense(3, 3, 3, 2), submanifold=True),
        Sample(cloud(0, 4, 4, 3), dense(3, 3, 3, 2)),
        Sample(cloud(1, 4, 4, 0), dense(3, 3, 0, 2)),
        Sample(cloud(1, 4, 4, 2), dense(3, 3, 2, 0)),
    ],
    Accuracy.SUMMED,
    refusals=(
        Refusal(Sample(cloud(1, 5, 5, 4), dense(3, 3, 6, 2)), GRID, ("4 input channels", "6")),
        Refusal(Sample(cloud(1, 5, 5, 4), dense(3, 3, 2, 7), groups=2), GRID, ("7", "2 groups")),
        Refusal(Sample(cloud(1, 5, 2, 4), dense(3, 3, 4, 2)), GRID, ("spans 3", "has 2")),
        Refusal(Sample(cloud(1, 5, 5, 4), dense(3, 0, 4, 2)), GRID, ("at least 1", "3x0")),
    ),
)


def sites(*shape):
    return pattern_of(sparse(*shape, fill=uniform(0.4)))


CONV_TRANSPOSE = Op(
    "conv_transpose",
    conv_transpose,
    INEXACT,
    [
        Sample(cloud(2, 2, 2, 3, 5), dense(2, 2, 2, 5, 3), sites(2, 4, 5, 6), strides=2),
        # Of `like`, the channels and the values do not count.
        Sample(cloud(2, 3, 4, 4), dense(3, 3, 4, 6), cloud(2, 6, 7, 1), strides=2, padding=1),
        Sample(
            cloud(1, 5, 6, 3, pattern=0), dense(3, 3, 3, 3), cloud(1, 5, 6, 3, pattern=0), padding=1
        ),
        Sample(
            cloud(1, 4, 5, 3),
            dense(2, 3, 3, 7),
            sites(1, 9, 11),
            strides=[3, 2],
            dilations=2,
            padding=[2, 1, 0, 3],
        ),
        Sample(cloud(3, 6, 2), dense(4, 2, 3), sites(3, 17), strides=3, padding=1, result=DENSE),
        Sample(cloud(2, 3, 3, 12), dense(2, 2, 12, 5), sites(2, 6, 6), strides=2, groups=3),
        Sample(cloud(2, 20, 21, 40), dense(2, 2, 40, 36), sites(2, 40, 42), strides=2),
        Sample(cloud(1, 6, 6, 2), literal(INFINITE_CORNER), sites(1, 8, 8), types=FLOATS),
        Sample(blank(2, 2, 2, block=(3,)), dense(2, 2, 3, 2), sites(2, 4, 4), strides=2),
        Sample(cloud(2, 2, 2, 3), dense(2, 2, 3, 2), pattern_of(blank(2, 4, 4)), strides=2),
        Sample(cloud(0, 2, 2, 3), dense(2, 2, 3, 2), sites(0, 4, 4), strides=2),
        Sample(cloud(1, 2, 2, 0), dense(2, 2, 0, 2), sites(1, 4, 4), strides=2),
    ],
    Accuracy.SUMMED,
    refusals=tuple(
        Refusal(Sample(cloud(1, 2, 2, 4), dense(2, 2, taken, 2), like, strides=2), GRID, words)
        for taken, like, words in [
            (6, cloud(1, 4, 4, 1), ("4 input channels", "6")),
            (4, cloud(1, 4, 6, 1), ("coarse grid of 1x2x3", "1x2x2")),
            (4, cloud(2, 4, 4, 1), ("coarse grid of 2x2x2", "1x2x2")),
        ]
    ),
)

POOLED = [
    Sample(cloud(2, 4, 6, 5, 3), window=2),
    Sample(cloud(2, 7, 8, 21), window=[3, 2], strides=[2, 1], padding=[1, 0]),
    Sample(cloud(1, 5, 5, 5, 4), window=3, strides=1, padding=1),
    Sample(cloud(2, 9, 9, 2), window=2, strides=3),
    Sample(cloud(2, 40, 41, 17), window=3, strides=2, differentiable=False),
    Sample(blank(2, 4, 4, block=(3,)), window=2),
    Sample(cloud(2, 4, 4, 0), window=2),
]
NO_ROOM = (Refusal(Sample(cloud(1, 5, 2, 4), window=4), GRID, ("spans 4", "has 2")),)

MAX_POOL = Op("max_pool", max_pool, ORDERED, POOLED, kinked=True, refusals=NO_ROOM)
AVG_POOL = Op("avg_pool", avg_pool, INEXACT, POOLED, Accuracy.SUMMED, refusals=NO_ROOM)

BATCH_NORM = Op(
    "batch_norm",
    batch_norm,
    FLOATS,
    [
        Sample(cloud(2, 4, 5, 6, 3), dense(3), dense(3)),
        Sample(cloud(3, 9, 19), dense(19), dense(19), epsilon=0.5, result=Result(used=(0,))),
        Sample(cloud(2, 4, 5, 3), dense(3), dense(3), dense(3), dense(3)),
        Sample(sparse(9, block=(2, 3)), dense(3), dense(3)),
        Sample(dense(4, 5, 6), dense(6), dense(6)),
        Sample(dense(7, 2), dense(2), dense(2), dense(2), dense(2), epsilon=0),
        Sample(cloud(2, 60, 70, 17), dense(17), dense(17)),
        Sample(blank(2, 4, 4, block=(3,)), dense(3), dense(3)),
        Sample(dense(4, 0), dense(0), dense(0)),
    ],
    Accuracy.SUMMED,
    domains=(ANY, ANY, ANY, ANY, POSITIVE),
    refusals=(
        Refusal(
            Sample(cloud(1, 5, 5, 4), dense(1), dense(4), dense(4), dense(4)),
            GRID,
            ("scale", "4", "1"),
        ),
    ),
)

RECORDS = [CONV, CONV_TRANSPOSE, MAX_POOL, AVG_POOL, BATCH_NORM]
