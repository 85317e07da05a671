"""Slices, joins, diagonals, and dropping entries by value."""

import numpy as np
from support.values import Sparse

from ops.operands import (
    Domain,
    blank,
    coo,
    count,
    crowded,
    csr,
    dense,
    hollow,
    literal,
    scattered,
    sparse,
    tall,
    uneven,
    wide,
)
from ops.record import (
    ALL,
    COMPLEX,
    COO,
    CSR,
    DENSE,
    FLOATS,
    INTEGERS,
    ORDERED,
    Op,
    Refusal,
    Result,
    Sample,
)
from ops.reference import along, full, stored_where, union

FAR = 2**63 - 1
HYBRID = Result("coo", dense_dims=1)


def slice_(x, start, stop, result, axis=0, step=1):
    def cut(array, position):
        return array[(*[slice(None)] * position, slice(int(start), int(stop), step))]

    return along(cut, x, axis, result)


def concat(*parts, result, axis=0):
    joined = np.concatenate([full(part) for part in parts], axis)
    if not all(isinstance(part, Sparse) for part in parts):
        return joined
    masks, axis = [part.mask for part in parts], axis % joined.ndim
    mask = np.concatenate(masks, axis) if axis < parts[0].sparse_rank else union(masks)
    return stored_where(mask, joined, result)


def stored_entries(x, result):
    """The mask of what counts as an entry."""
    return x.mask if isinstance(x, Sparse) else np.ones(x.shape[: x.ndim - result.dense_dims], bool)


def in_layout(x, mask, array, result):
    if result.layout == "dense" or not (result.layout or isinstance(x, Sparse)):
        return Sparse.at(mask, array).to_dense()
    return Sparse.at(mask, array)


def read_diagonal(x, result, offset=0):
    mask = stored_entries(x, result)
    rank, offset = mask.ndim, int(np.clip(offset, -(10**6), 10**6))
    values = np.moveaxis(np.diagonal(full(x), offset, rank - 2, rank - 1), -1, rank - 2)
    return in_layout(x, np.diagonal(mask, offset, -2, -1), values, result)


def build_diagonal(x, result, offset=0):
    mask = stored_entries(x, result)
    *batch, length = mask.shape
    places = np.arange(length)
    where = (*[slice(None)] * len(batch), places + max(-offset, 0), places + max(offset, 0))

    def square(array):
        side = length + abs(offset)
        matrices = np.zeros((*batch, side, side, *array.shape[mask.ndim :]), array.dtype)
        matrices[where] = array
        return matrices

    return in_layout(x, square(mask), square(full(x)), result)


def block_scores(array, mask):
    """The largest element of each block, which is NaN if any is."""
    lowest = -np.inf if array.dtype.kind == "f" else np.iinfo(np.int64).min
    return array.max(tuple(range(mask.ndim, array.ndim)), initial=lowest)


def prune(x, result, threshold=0):
    mask = stored_entries(x, result)
    is_small = block_scores(np.abs(full(x) * 1.0), mask) <= threshold
    return in_layout(x, mask & ~is_small, full(x), result)


def top_k(x, result, k, axis=None, magnitude=False):
    mask = stored_entries(x, result)
    axis = mask.ndim - 1 if axis is None else axis % x.ndim
    scores = block_scores(np.abs(full(x)) if magnitude else full(x), mask)
    # A stable sort, by stored first, then NaN first, then falling score.
    falling = np.where(np.isnan(scores), 0, -scores) if scores.dtype.kind == "f" else ~scores
    order = np.lexsort((falling, ~np.isnan(scores), ~mask), axis)
    return in_layout(x, mask & (np.argsort(order, axis) < k), full(x), result)


DENSE_SLICES = [
    Sample(dense(9), count(2), count(7)),
    Sample(dense(9, 4), 0, FAR),
    Sample(dense(9, 4), -4, count(-1)),
    Sample(dense(9, 4), count(7), 2),
    Sample(dense(5, 19), count(-99), count(99), axis=1, step=3),
    Sample(dense(5, 19), FAR, -FAR, axis=-1, step=-1),
    Sample(dense(3, 9, 5), count(-2), count(0), axis=1, step=-2),
    Sample(dense(3, 9, 5), 4, 9, axis=1, step=FAR),
    Sample(dense(3, 9, 5), 4, -10, axis=1, step=-FAR),
    Sample(dense(4, 70), 3, 68, axis=1),
    Sample(dense(0, 4), 1, 3, axis=1),
    Sample(dense(0, 4), -1, 3, step=-1),
    Sample(dense(3000, 37), 5, 30, axis=1),
    Sample(dense(2, 150_001), -1, 7, axis=1, step=-2),
    Sample(dense(3, 150_001), 1, 3),
]

DENSE_JOINS = [
    Sample(dense(4)),
    Sample(dense(4), dense(0), dense(3)),
    Sample(dense(3, 5), dense(2, 5)),
    Sample(dense(3, 1), dense(3, 16), dense(3, 7), axis=-1),
    Sample(dense(2, 3, 4), dense(2, 1, 4), axis=1),
    Sample(dense(0, 3), dense(0, 2), axis=1),
    Sample(dense(3000, 17), dense(3000, 4), axis=1),
    Sample(dense(2, 140_001), dense(2, 3), axis=1),
]

SPARSE_SLICES = [
    *(
        Sample(make(7, 9), count(start), stop, axis=axis, step=step)
        for make in (coo, csr)
        for axis in (0, -1)
        for start, stop, step in [(2, -1, 1), (1, FAR, 3), (FAR, -FAR, -1), (-2, 0, -2)]
    ),
    Sample(sparse(7, 9), 0, 7),
    Sample(sparse(7, 9), 5, 2, axis=1),
    Sample(coo(7, 9), 1, 5, result=CSR),
    Sample(csr(7, 9), 1, 5, axis=1, result=DENSE),
    Sample(sparse(29), 20, 3, step=-3),
    *(Sample(uneven(3, 4), 1, 3, axis=axis) for axis in range(3)),
    *(Sample(sparse(3, 5, 4, 3), 4, -9, axis=axis, step=-2) for axis in range(4)),
    *(Sample(hollow(20, 30, 3, 2), -2, 0, axis=axis, step=-1) for axis in range(4)),
    Sample(hollow(20, 30, 3), 2, 25, axis=1, step=2),
    *(Sample(sparse(5, 7, block=(4,)), 1, 4, axis=axis, step=2) for axis in range(3)),
    Sample(blank(5, 7), 1, 3, axis=1),
    Sample(sparse(0, 7), 1, 3, axis=1),
    Sample(wide(), -1, 3, step=-2),
    Sample(crowded(), 100, 400, axis=1),
    Sample(wide(), 100, 150, axis=1),
    Sample(tall(), FAR, 5, axis=1, step=-1),
]

SPARSE_JOINS = [
    *(
        Sample(first(4, 4), second(4, 4), axis=axis)
        for first, second in [(coo, coo), (csr, csr), (coo, csr)]
        for axis in (0, 1)
    ),
    Sample(sparse(5, 7)),
    Sample(sparse(9), blank(3), sparse(20)),
    Sample(csr(3, 5), csr(0, 5), blank(2, 5, layout="csr"), csr(4, 5)),
    Sample(sparse(3, 5), sparse(3, 0), blank(3, 2), sparse(3, 9), axis=-1),
    *(Sample(uneven(3, 4), sparse(2, 3, 4), axis=axis) for axis in range(3)),
    Sample(sparse(2, 3, 2, 4), sparse(2, 0, 2, 4), sparse(2, 5, 2, 4), axis=1),
    *(Sample(hollow(90, 8, 3), hollow(90, 8, 3), axis=axis) for axis in (1, 2)),
    *(Sample(sparse(4, 5, block=(3,)), sparse(4, 5, block=(3,)), axis=axis) for axis in range(3)),
    Sample(sparse(4, 5), dense(4, 2), axis=1),
    Sample(sparse(4, 5), sparse(2, 5), result=DENSE),
    Sample(blank(4, 5), blank(4, 2), axis=1),
    Sample(wide(), sparse(150, 300), wide(), axis=1),
    Sample(scattered(), sparse(70, 20)),
]

READ_DIAGONALS = [
    *(Sample(dense(4, 6), offset=offset) for offset in (0, 3, -1, 6, -FAR)),
    Sample(dense(2, 5, 3), offset=-1),
    Sample(dense(0, 3)),
    Sample(dense(4, 6), result=COO),
    Sample(dense(4, 6, 3), offset=1, result=HYBRID),
    *(
        Sample(make(9, 7), offset=offset, result=COO)
        for make in (coo, csr)
        for offset in (0, 2, -3)
    ),
    Sample(sparse(7, 9), offset=1, result=DENSE),
    Sample(sparse(7, 9), offset=FAR, result=COO),
    Sample(uneven(3, 3), result=CSR),
    Sample(sparse(2, 5, 6, block=(3,)), offset=1),
    Sample(blank(5, 7), result=DENSE),
    Sample(sparse(0, 7), result=COO),
    Sample(crowded(), offset=50, result=COO),
]

BUILT_DIAGONALS = [
    *(Sample(dense(5), offset=offset) for offset in (0, 2, -1)),
    Sample(dense(5, zeros=0.5), offset=-2, result=CSR),
    Sample(dense(0), offset=2, result=COO),
    Sample(sparse(9), offset=1, result=CSR),
    Sample(sparse(9), offset=-1, result=DENSE),
    Sample(blank(4), result=CSR),
    Sample(dense(2, 3), offset=1, result=CSR),
    Sample(dense(4, 3), result=HYBRID),
    Sample(uneven(3, 4), offset=-1),
    Sample(sparse(6, block=(3,)), offset=1),
]

ODD_NUMBERS = literal([[-0.0, 0, np.nan, -np.inf, 0, -np.nan], [0, -0.0, -1, np.inf, -2, -0.0]])
LOWEST = literal([[-128, 127, -127, 0, 5]])

PRUNED = [
    *(Sample(x, threshold=1) for x in (coo(5, 7), csr(5, 7), sparse(29), uneven(3, 4))),
    Sample(sparse(5, 7)),
    Sample(sparse(5, 7), threshold=1e300),
    Sample(sparse(5, 7, block=(2,)), threshold=1.5),
    Sample(sparse(5, 7, block=(0,))),
    Sample(sparse(5, 7), threshold=0.5, result=DENSE),
    Sample(dense(5, 7, zeros=0.5), result=CSR, differentiable=False),
    Sample(dense(5, 7), threshold=1.25),
    Sample(dense(9, 2), threshold=1.5, result=HYBRID),
    Sample(ODD_NUMBERS, threshold=1, result=COO, types=FLOATS, differentiable=False),
    Sample(LOWEST, threshold=127, result=COO, types=("i8",)),
    Sample(blank(5, 7)),
    Sample(sparse(0, 7)),
    *(
        Sample(crowded(), threshold=threshold, types=FLOATS + INTEGERS, differentiable=False)
        for threshold in (1, 1.9375)
    ),
]

BEST = [
    *(Sample(make(5, 19), k=3, axis=axis, types=ORDERED) for make in (coo, csr) for axis in (0, 1)),
    *(Sample(sparse(5, 19), k=k, types=ORDERED) for k in (0, 1, 19, FAR)),
    *(Sample(uneven(3, 4), k=1, axis=axis, types=ORDERED) for axis in (0, -2, 2)),
    *(Sample(hollow(40, 2, 2), k=1, axis=axis, types=ORDERED) for axis in (0, 2)),
    Sample(sparse(3, 150), k=7, magnitude=True, types=(*ORDERED, "complex<f64>")),
    Sample(sparse(99), k=5, magnitude=True, types=COMPLEX),
    Sample(sparse(5, 19, block=(3,)), k=2, types=ORDERED),
    Sample(sparse(5, 19), k=2, result=DENSE, types=ORDERED),
    Sample(dense(5, 19), k=4, types=ORDERED),
    Sample(dense(9, 4), k=4, axis=0, result=CSR, types=ORDERED),
    Sample(dense(9, 4), k=4, magnitude=True, result=HYBRID, types=ORDERED),
    *(Sample(ODD_NUMBERS, k=k, result=COO, types=FLOATS, differentiable=False) for k in (1, 3, 4)),
    Sample(LOWEST, k=2, magnitude=True, result=COO, types=("i8",)),
    Sample(blank(5, 7), k=2, types=ORDERED),
    Sample(dense(5, 0), k=2, result=COO, types=ORDERED),
    *(
        Sample(x, types=ORDERED, differentiable=False, **attributes)
        for x, attributes in [
            (wide(), {"k": 20}),
            (wide(), {"k": 1500, "magnitude": True}),
            (sparse(4, 20_000), {"k": 33}),
            (tall(), {"k": 9, "axis": 0}),
            (scattered(), {"k": 1}),
            (dense(2, 300_007), {"k": 70_000}),
        ]
    ),
]

MATRIX = "tensor<?x?xf32>"
SPARSE_MATRIX = "!sparse.coo<?x?xf32>"
SPARSE_BLOCKS = "!sparse.coo<?x?x?xf32, dense_dims = 1>"
# Integers that often tie, and that are small enough to be pruned.
FEW_INTEGERS = (Domain(integers=(-3, 3)),)

RECORDS = [
    Op(
        "slice",
        slice_,
        ALL,
        DENSE_SLICES + SPARSE_SLICES,
        only_moves=True,
        refusals=(
            Refusal(Sample(dense(9, 4), 0, 3, step=0), MATRIX, ("step", "0")),
            Refusal(Sample(dense(9, 4), 0, 3, axis=2), MATRIX, ("axis", "2")),
            Refusal(Sample(dense(9, 4), 0.5, 3), MATRIX, ("integer",)),
            Refusal(Sample(dense(9, 4), 0, 3), "tensor<5x?xf32>", ("5", "3")),
        ),
    ),
    Op(
        "concat",
        concat,
        ALL,
        DENSE_JOINS + SPARSE_JOINS,
        only_moves=True,
        refusals=(
            Refusal(Sample(dense(3, 5), dense(2, 4)), MATRIX, ("3x5", "2x4")),
            Refusal(Sample(coo(3, 5), csr(2, 4)), SPARSE_MATRIX, ("3x5", "2x4")),
            Refusal(
                Sample(coo(3, 5, block=(6,)), coo(3, 5, block=(7,))), SPARSE_BLOCKS, ("6", "7")
            ),
        ),
    ),
    Op("diagonal", read_diagonal, ALL, READ_DIAGONALS, only_moves=True),
    Op(
        "diagonal",
        build_diagonal,
        ALL,
        BUILT_DIAGONALS,
        only_moves=True,
        refusals=(Refusal(Sample(dense(3), offset=FAR), SPARSE_MATRIX, ("3", str(FAR))),),
    ),
    Op("prune", prune, ALL, PRUNED, domains=FEW_INTEGERS, kinked=True),
    Op("top_k", top_k, ALL, BEST, domains=FEW_INTEGERS, kinked=True),
]
