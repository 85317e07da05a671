"""The sparse forms of ops that other files test on tensors."""

from dataclasses import replace

import numpy as np
from support.values import Sparse

from ops import indexing, reduction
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
    sizes,
    sparse,
    tall,
    uneven,
    wide,
)
from ops.record import ALL, COO, CSR, DENSE, INEXACT, ORDERED, Accuracy, Op, Refusal, Result, Sample
from ops.reference import along, full, presence, stored_where
from ops.shape import sized

SPARSE_MATRIX = "!sparse.coo<?x?xf32>"


def sparse_shape(result):
    return result.shape[: len(result.shape) - result.dense_dims]


def reshape(x, *_, result):
    values = full(x).reshape(result.shape)
    if result.layout == "dense":
        return values
    return Sparse.at(x.mask.reshape(sparse_shape(result)), values)


def broadcast(x, *_, result):
    values = np.broadcast_to(full(x), result.shape)
    if result.layout == "dense":
        return values
    return Sparse.at(np.broadcast_to(x.mask, sparse_shape(result)), values)


def shaped(x, *shape, dense_dims=0, layout=None):
    result = Result(layout, shape=shape, dynamic=tuple(range(len(shape))), dense_dims=dense_dims)
    return Sample(x, sizes(*shape), result=result)


def gather(x, indices, result, axis=0):
    return along(lambda array, position: np.take(array, indices, position), x, axis, result)


def landing(x, indices, updates, axis):
    """The sums of the updates, and the positions that a stored one lands on."""
    shape = np.take(np.zeros(x.shape), indices, axis).shape

    def sums(array):
        return indexing.gather_grad(
            np.zeros(x.shape, array.dtype), indices, np.broadcast_to(array, shape), axis
        )

    return sums(full(updates)), sums(presence(updates))


def leading(mask, rank):
    return mask.any(tuple(range(rank, mask.ndim)))


def gather_grad(x, indices, dout, result, axis=0):
    sums, reached = landing(x, indices, dout, axis)
    if isinstance(x, Sparse):
        return stored_where(x.mask, sums, result)
    return stored_where(leading(reached, x.ndim - result.dense_dims), sums, result)


def scatter_add(x, indices, updates, result, axis=0):
    sums, reached = landing(x, indices, updates, axis)
    if not isinstance(x, Sparse):
        return x + sums
    mask = x.mask | leading(reached, x.sparse_rank) if isinstance(updates, Sparse) else x.mask
    return stored_where(mask, full(x) + sums, result)


def to_sparse(reduce):
    def reference(x, axes, keep_dims=False):
        sparse_axes = tuple(axis % x.ndim for axis in axes if axis % x.ndim < x.sparse_rank)
        return Sparse.at(x.mask.any(sparse_axes, keepdims=keep_dims), reduce(x, axes, keep_dims))

    return reference


RESHAPED = [
    *sized((2, 3, 4), coo(6, 4)),
    *sized((3, 8), csr(6, 4)),
    Sample(sparse(6, 4), result=Result("coo", shape=(24,), dynamic=(0,))),
    Sample(sparse(6, 4), sizes(-1, 3), result=Result(shape=(8, 3), dynamic=(0, 1))),
    shaped(sparse(24), 4, 6, layout="csr"),
    shaped(uneven(3, 4), 6, 4),
    shaped(uneven(3, 4), 2, 12),
    shaped(sparse(6, 4), 12, 2, layout="dense"),
    shaped(sparse(6, 4, block=(6,)), 8, 3, 2, 3, dense_dims=2),
    shaped(sparse(6, 4), 6, 4, 1, dense_dims=1),
    Sample(blank(6, 4, block=(2, 3)), result=Result(shape=(8, 3, 6), dynamic=(2,), dense_dims=1)),
    shaped(sparse(0, 7), 5, 0),
    shaped(wide(), 3000, 200),
]

BROADCAST = [
    *sized((3, 5, 7), sparse(5, 7)),
    shaped(csr(1, 7), 5, 7),
    shaped(coo(9, 1), 9, 7),
    shaped(sparse(7), 4, 7, layout="csr"),
    shaped(sparse(5, 7), 1, 5, 7),
    shaped(sparse(5, 1, 6, 1), 2, 5, 3, 6, 4),
    shaped(hollow(300, 1, 3), 300, 4, 3),
    shaped(uneven(3, 4), 3, 2, 3, 4),
    shaped(sparse(1, 7, block=(1,)), 5, 7, 3, dense_dims=1),
    shaped(sparse(1, 7), 5, 7, layout="dense"),
    shaped(blank(1, 7), 5, 7),
    shaped(sparse(1, 7), 0, 7),
    shaped(sparse(1, 10_001), 20, 10_001),
]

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


def reduced_to_sparse():
    choices = [
        (coo(5, 7), [[0], [1]]),
        (csr(5, 7), [[0], [-1]]),
        (uneven(3, 4), [[0], [1], [2], [0, 2]]),
        (sparse(5, 7, block=(3,)), [[0], [1], [2], [1, 2]]),
        (blank(5, 7), [[1]]),
        (sparse(0, 7), [[0]]),
        (hollow(90, 80), [[1]]),
        (wide(), [[1]]),
        (tall(), [[0]]),
    ]
    uses = [(x, axes) for x, each in choices for axes in each]
    return [
        Sample(x, axes=axes, **({"keep_dims": True} if number % 3 == 2 else {"result": COO}))
        for number, (x, axes) in enumerate(uses)
    ] + [Sample(sparse(5, 7), axes=[0, 1], keep_dims=True)]


def out_of_range(*rest):
    sample = Sample(sparse(9, 4), literal([0, 1, 2, 3, 4, 9, 5], "i64"), *rest)
    return Refusal(sample, SPARSE_MATRIX, ("9", "5"), on_device=True)


MISFIT = Refusal(
    Sample(sparse(9, 4), index(5, size=9), sparse(6, 4)), SPARSE_MATRIX, ("5x4", "6x4")
)

MOVING = [
    Op(
        "reshape",
        reshape,
        ALL,
        RESHAPED,
        refusals=(Refusal(Sample(sparse(6, 4), sizes(5, 5)), SPARSE_MATRIX, ("6x4", "5x5")),),
    ),
    Op(
        "broadcast",
        broadcast,
        ALL,
        BROADCAST,
        refusals=(Refusal(Sample(sparse(2, 3), sizes(4, 3)), SPARSE_MATRIX, ("2x3", "4x3")),),
    ),
    Op(
        "gather",
        gather,
        ALL,
        GATHERED,
        refusals=(
            out_of_range(),
            Refusal(
                Sample(sparse(0, 4), literal([0], "i64")), SPARSE_MATRIX, ("index",), on_device=True
            ),
        ),
    ),
    Op(
        "gather_grad",
        gather_grad,
        ALL,
        [*scattering(), Sample(dense(5, 7), index(6, size=5), sparse(6, 7), result=CSR)],
        Accuracy.SUMMED,
        refusals=(MISFIT,),
    ),
    Op(
        "scatter_add",
        scatter_add,
        ALL,
        [*scattering(), Sample(sparse(5, 7), index(6, size=5), dense(7))],
        Accuracy.SUMMED,
        refusals=(out_of_range(sparse(7, 4)), MISFIT),
    ),
    Op("sum", to_sparse(reduction.total), ALL, reduced_to_sparse(), Accuracy.SUMMED),
    Op("mean", to_sparse(reduction.mean), INEXACT, reduced_to_sparse(), Accuracy.SUMMED),
    Op("max", to_sparse(reduction.extreme(np.max, -1)), ORDERED, reduced_to_sparse(), kinked=True),
    Op("min", to_sparse(reduction.extreme(np.min, 1)), ORDERED, reduced_to_sparse(), kinked=True),
]
RECORDS = [replace(op, only_moves=True) for op in MOVING]
