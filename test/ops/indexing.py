"""Gather, its gradient and scatter_add."""

from dataclasses import replace

import numpy as np
from support.values import Sparse

from ops.operands import (
    blank,
    coo,
    count,
    crowded,
    csr,
    dense,
    hollow,
    index,
    literal,
    scattered,
    sparse,
    tall,
    uneven,
    wide,
)
from ops.record import (
    ALL,
    COO,
    CSR,
    DENSE,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
)
from ops.reference import along, full, presence, stored_where

SPARSE_MATRIX = "!sparse.coo<?x?xf32>"


# The shape of `x`, the axis, the shape of the index, and the share of it that is one value.
USES = [
    ((9,), 0, (13,), 0),
    *(((9, width), 0, (13,), 0) for width in (1, 2, 3, 4, 8, 16, 17, 33, 64, 130)),
    ((4, 9), 1, (13,), 0),
    ((4, 9), -1, (2, 3), 0),
    ((3, 5, 4), 1, (7,), 0),
    ((3, 5, 4), -3, (2, 1, 3), 0),
    ((3, 5, 4), 1, (), 0),
    ((9, 4), 0, (5, 1), 0),
    ((9, 4), 0, (0,), 0),
    ((0, 4), 0, (0,), 0),
    ((9, 0), 0, (5,), 0),
    ((0, 9), 1, (5,), 0),
    ((5000,), 0, (100_000,), 0.1),
    ((3000, 16), 0, (20_000,), 0.3),
    ((40, 131), 0, (3000,), 0.5),
    ((70_001, 3), 0, (5000,), 0),
    ((2, 9000, 3), 1, (40,), 0.4),
    ((500, 256), 0, (30, 20), 0),
    ((30, 500, 5), 1, (2000,), 0.5),
    ((100, 700), -1, (1500,), 0.2),
]


def uses():
    """Yields `x`, an index, what it gathers and the axis."""
    for shape, axis, index_shape, hub in USES:
        position = axis % len(shape)
        gathered = (*shape[:position], *index_shape, *shape[position + 1 :])
        attributes = {"axis": axis} if axis else {}
        yield dense(*shape), index(*index_shape, size=shape[axis], hub=hub), gathered, attributes


def gather(x, indices, result, axis=0):
    taken = np.take(x, indices, axis)
    return taken if result.shape is None else taken.reshape(result.shape)


def scatter_add(x, indices, updates, axis=0):
    sums = x.copy()
    where = (*[slice(None)] * (axis % x.ndim), indices)
    np.add.at(sums, where, updates.reshape(np.shape(sums[where])))
    return sums


def gather_grad(x, indices, dout, axis=0):
    return scatter_add(np.zeros_like(x), indices, dout, axis)


def out_of_range(*rest):
    """The message names the index and its position."""
    beyond = Sample(dense(9, 4), literal([0, 1, 2, 3, 4, 9, 5], "i64"), *rest)
    below = Sample(dense(9, 4), literal([0, 1, 2, -10, 4, 5, 6], "i32"), *rest)
    return (
        Refusal(beyond, "tensor<?x?xf32>", ("9", "5"), on_device=True),
        Refusal(below, "tensor<?x?xf32>", ("-10", "3")),
    )


def adding_op(name, reference):
    samples = [
        Sample(x, i, dense(*gathered), **attributes) for x, i, gathered, attributes in uses()
    ]
    samples += [Sample(dense(9, 4), index(5, 1, size=9), dense(5, 4))]
    misfit = Sample(dense(9, 4), index(5, size=9), dense(6, 4))
    refusals = (*out_of_range(dense(7, 4)), Refusal(misfit, "tensor<?x?xf32>", ("5", "6")))
    return Op(name, reference, ALL, samples, Accuracy.SUMMED, refusals=refusals)


def touched_rows(x, indices, dout):
    touched = np.zeros(len(x), bool)
    touched[indices] = True
    return Sparse.at(touched, gather_grad(x, indices, dout))


def touched_rows_samples():
    for x, indices, gathered, attributes in uses():
        if not attributes:
            yield Sample(x, indices, dense(*gathered), result=COO)
    yield Sample(dense(9, 2, 3), index(5, 1, size=9), dense(5, 2, 3), result=COO)


HYBRID = "!sparse.coo<?x?xf32, dense_dims = 1>"
SQUARE_SCATTER = (dense(4, 4), index(4, size=4), dense(4, 4))


def sparse_gather(x, indices, result, axis=0):
    return along(lambda array, position: np.take(array, indices, position), x, axis, result)


def landing(x, indices, updates, axis):
    """The sums of the updates, and the positions that a stored one lands on."""
    shape = np.take(np.zeros(x.shape), indices, axis).shape

    def sums(array):
        return gather_grad(
            np.zeros(x.shape, array.dtype), indices, np.broadcast_to(array, shape), axis
        )

    return sums(full(updates)), sums(presence(updates))


def leading(mask, rank):
    return mask.any(tuple(range(rank, mask.ndim)))


def sparse_gather_grad(x, indices, dout, result, axis=0):
    sums, reached = landing(x, indices, dout, axis)
    if isinstance(x, Sparse):
        return stored_where(x.mask, sums, result)
    return stored_where(leading(reached, x.ndim - result.dense_dims), sums, result)


def sparse_scatter_add(x, indices, updates, result, axis=0):
    sums, reached = landing(x, indices, updates, axis)
    if not isinstance(x, Sparse):
        return x + sums
    mask = x.mask | leading(reached, x.sparse_rank) if isinstance(updates, Sparse) else x.mask
    return stored_where(mask, full(x) + sums, result)


RISING = literal([0, 2, 2, 3, 6], "i32")

GATHERED = [
    *(
        Sample(make(7, 9), chosen, axis=axis)
        for make in (coo, csr)
        for axis in (0, -1)
        for chosen in (index(13, size=7), RISING)
    ),
    *(Sample(sparse(7, 9), index(2, 3, size=7), axis=axis) for axis in (0, 1)),
    *(Sample(sparse(7, 9), index(size=7), axis=axis, result=COO) for axis in (0, 1)),
    Sample(sparse(7, 9), index(5, size=7), result=DENSE),
    Sample(sparse(29), index(40, size=29)),
    Sample(sparse(29, block=(3,)), index(size=29), result=DENSE),
    *(Sample(uneven(3, 4), index(5, size=2), axis=axis) for axis in range(3)),
    Sample(hollow(300, 4, 3, 2), index(5, size=4), axis=1),
    Sample(hollow(2, 100), index(12, size=100, hub=0.3), axis=1),
    *(Sample(sparse(5, 7, block=(4,)), index(6, size=4), axis=axis) for axis in range(3)),
    Sample(sparse(5, 7, block=(4,)), index(size=4), axis=2),
    Sample(blank(5, 7), index(6, size=5)),
    Sample(sparse(5, 7), index(0, size=5), axis=1),
    Sample(sparse(0, 7), index(3, size=7), axis=1),
    Sample(wide(), index(200, size=150)),
    Sample(scattered(), index(20_000, size=30011)),
    Sample(crowded(), index(300, size=499, hub=0.1), axis=1),
    Sample(tall(), count(3), axis=1, result=COO),
]


def scattering():
    """For `gather_grad` and `scatter_add` alike."""
    chosen = index(6, size=4)
    return [
        *(
            Sample(make(5, 7), chosen, updates(*shape), axis=axis)
            for make, axis, shape in [(csr, 0, (6, 7)), (coo, 1, (5, 6))]
            for updates in (dense, sparse)
        ),
        *(Sample(sparse(5, 7), chosen, make(6, 7), result=DENSE) for make in (dense, sparse)),
        Sample(dense(5, 7), chosen, sparse(5, 6), axis=1, result=DENSE),
        Sample(dense(5, 7), chosen, sparse(5, block=(6,)), axis=1, result=DENSE),
        *(
            Sample(sparse(5, 7), index(2, 3, size=7), make(5, 2, 3), axis=1)
            for make in (dense, sparse)
        ),
        *(Sample(sparse(5, 7), index(size=5), make(7)) for make in (dense, sparse)),
        Sample(sparse(9, block=(3,)), index(size=9), dense(3)),
        Sample(uneven(4, 3), chosen, sparse(2, 6, 3), axis=1),
        Sample(sparse(5, 7, block=(4,)), chosen, sparse(6, 7, block=(4,))),
        Sample(sparse(5, 7, block=(4,)), chosen, sparse(5, 7, block=(6,)), axis=2),
        Sample(sparse(5, 7, block=(4,)), chosen, dense(5, 7, 6), axis=2),
        Sample(blank(5, 7), chosen, sparse(6, 7)),
        Sample(sparse(5, 7), index(0, size=5), sparse(0, 7)),
        Sample(sparse(60, 4000), index(150, size=60), wide()),
    ]


def sparse_out_of_range(*rest):
    sample = Sample(sparse(9, 4), literal([0, 1, 2, 3, 4, 9, 5], "i64"), *rest)
    return Refusal(sample, SPARSE_MATRIX, ("9", "5"), on_device=True)


MISFIT = Refusal(
    Sample(sparse(9, 4), index(5, size=9), sparse(6, 4)), SPARSE_MATRIX, ("5x4", "6x4")
)


# The same ops on sparse values.
ON_SPARSE_VALUES = [
    Op(
        "gather",
        sparse_gather,
        ALL,
        GATHERED,
        refusals=(
            sparse_out_of_range(),
            Refusal(
                Sample(sparse(0, 4), literal([0], "i64")), SPARSE_MATRIX, ("index",), on_device=True
            ),
        ),
    ),
    Op(
        "gather_grad",
        sparse_gather_grad,
        ALL,
        [*scattering(), Sample(dense(5, 7), index(6, size=5), sparse(6, 7), result=CSR)],
        Accuracy.SUMMED,
        refusals=(MISFIT,),
    ),
    Op(
        "scatter_add",
        sparse_scatter_add,
        ALL,
        [*scattering(), Sample(sparse(5, 7), index(6, size=5), dense(7))],
        Accuracy.SUMMED,
        refusals=(sparse_out_of_range(sparse(7, 4)), MISFIT),
    ),
]

RECORDS = [
    Op(
        "gather",
        gather,
        ALL,
        [
            *(Sample(x, i, **attributes) for x, i, _, attributes in uses()),
            Sample(dense(9, 4), index(5, 1, size=9), result=Result(shape=(5, 4))),
        ],
        refusals=(
            *out_of_range(),
            Refusal(Sample(dense(0, 4), literal([0], "i64")), "tensor<?x?xf32>", ("index",)),
            Refusal(Sample(dense(9), literal([2**40], "i64")), "tensor<?xf32>", (str(2**40),)),
            Refusal(Sample(dense(9), dense(2)), "tensor<?xf32>", ("i32", "i64")),
        ),
    ),
    adding_op("gather_grad", gather_grad),
    adding_op("scatter_add", scatter_add),
    Op(
        "gather_grad",
        touched_rows,
        ALL,
        list(touched_rows_samples()),
        Accuracy.SUMMED,
        refusals=(
            *(replace(each, result_type=HYBRID) for each in out_of_range(dense(7, 4))),
            Refusal(Sample(*SQUARE_SCATTER, axis=1), HYBRID, ("axis 0",)),
            Refusal(Sample(*SQUARE_SCATTER), "!sparse.coo<?x?xf32>", ("dense_dims = 1",)),
        ),
    ),
    *(replace(op, only_moves=True) for op in ON_SPARSE_VALUES),
]
