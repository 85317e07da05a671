"""Ops that give sizes, or that are given the sizes of their result."""

from dataclasses import replace

import numpy as np
from support.values import Sparse

from ops.operands import (
    blank,
    coo,
    count,
    csr,
    dense,
    hollow,
    pattern_of,
    sizes,
    sparse,
    uneven,
    wide,
)
from ops.record import (
    ALL,
    FEW_TYPES,
    REALS,
    Op,
    Refusal,
    Result,
    Sample,
    always,
)
from ops.reference import full

SPARSE_MATRIX = "!sparse.coo<?x?xf32>"


def sized(shape, *operands, layout=None, **options):
    """The three ways to give a shape: in the type, with a count for each `?`, and as a tensor."""
    every = tuple(range(len(shape)))
    ways = [((), []), (every, [sizes(*shape)])] if shape else [((), [])]
    if len(shape) > 1:
        ways += [((0, every[-1]), [count(shape[0]), count(shape[-1])])]
    return [
        Sample(*operands, *more, result=Result(layout, shape=shape, dynamic=dynamic), **options)
        for dynamic, more in ways
    ]


def eye(*_, result):
    matrix = np.eye(*result.shape)
    return Sparse.at(matrix != 0, matrix) if result.layout else matrix


def iota(*_, result, axis=0):
    return np.indices(result.shape)[axis]


def sparse_sizes(result):
    return result.shape[: len(result.shape) - result.dense_dims]


def sparse_reshape(x, *_, result):
    values = full(x).reshape(result.shape)
    if result.layout == "dense":
        return values
    return Sparse.at(x.mask.reshape(sparse_sizes(result)), values)


def sparse_broadcast(x, *_, result):
    values = np.broadcast_to(full(x), result.shape)
    if result.layout == "dense":
        return values
    return Sparse.at(np.broadcast_to(x.mask, sparse_sizes(result)), values)


def shaped(x, *shape, dense_dims=0, layout=None):
    result = Result(layout, shape=shape, dynamic=tuple(range(len(shape))), dense_dims=dense_dims)
    return Sample(x, sizes(*shape), result=result)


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

MEASURED = [dense(), dense(2, 0, 3), sparse(5, 7), uneven(3, 4, block=(6,)), blank(3)]


# The same ops on sparse values.
ON_SPARSE_VALUES = [
    Op(
        "reshape",
        sparse_reshape,
        ALL,
        RESHAPED,
        refusals=(Refusal(Sample(sparse(6, 4), sizes(5, 5)), SPARSE_MATRIX, ("6x4", "5x5")),),
    ),
    Op(
        "broadcast",
        sparse_broadcast,
        ALL,
        BROADCAST,
        refusals=(Refusal(Sample(sparse(2, 3), sizes(4, 3)), SPARSE_MATRIX, ("2x3", "4x3")),),
    ),
]

RECORDS = [
    Op(
        "shape",
        lambda x: np.array(x.shape, np.int64),
        FEW_TYPES,
        [Sample(x) for x in [*MEASURED, pattern_of(sparse(5, 7))]],
        element=always("i64"),
    ),
    Op(
        "dim",
        lambda x, axis: x.shape[axis],
        FEW_TYPES,
        [Sample(x, axis=a) for x in [*MEASURED[1:], pattern_of(sparse(5, 7))] for a in (0, -1)],
        element=always("i64"),
        refusals=(Refusal(Sample(dense(2, 3), axis=2), "tensor<i64>", ("axis", "2")),),
    ),
    Op(
        "reshape",
        lambda x, *_, result: x.reshape(result.shape),
        ALL,
        [
            *sized((2, 3, 4), dense(6, 4)),
            *sized((24,), dense(2, 3, 4)),
            *sized((), dense(1, 1)),
            *sized((3, 0), dense(0, 5)),
            Sample(dense(6, 4), result=Result(shape=(2, 12), dynamic=(1,))),
            Sample(dense(), result=Result(shape=(1,), dynamic=(0,))),
        ],
        refusals=(
            Refusal(
                Sample(dense(6, 4), sizes(5, 5)), "tensor<?x?xf32>", (r"6\D+4|24", r"5\D+5|25")
            ),
            Refusal(Sample(dense(6, 4)), "tensor<?x5xf32>", (r"6\D+4|24", "5")),
        ),
    ),
    Op(
        "broadcast",
        lambda x, *_, result: np.broadcast_to(x, result.shape),
        ALL,
        [
            *sized((2, 3, 19), dense(3, 1)),
            *sized((5, 19), dense(19)),
            *sized((37,), dense()),
            *sized((0, 3), dense(1, 3)),
            Sample(dense(10_007, 1), result=Result(shape=(10_007, 13), dynamic=())),
        ],
        refusals=(Refusal(Sample(dense(3), sizes(2, 4)), "tensor<?x?xf32>", ("3", "4")),),
    ),
    Op(
        "eye",
        eye,
        ALL,
        [
            *sized((4, 4)),
            *sized((3, 5), layout="coo"),
            *sized((5, 3), layout="csr"),
            *sized((0, 0), layout="csr"),
            *sized((2, 19)),
        ],
        refusals=(Refusal(Sample(count(-3), count(2)), "tensor<?x?xf32>", ("-3",)),),
    ),
    Op(
        "iota",
        iota,
        REALS,
        [
            *sized((37,), axis=0),
            *sized((3, 4, 5), axis=1),
            *sized((3, 19), axis=-1),
            *sized((0, 2), axis=0),
            *sized((100_003,), axis=0, types=("f32", "i64")),
        ],
    ),
    *(replace(op, only_moves=True) for op in ON_SPARSE_VALUES),
]
