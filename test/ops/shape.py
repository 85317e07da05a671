"""Ops that are given the sizes of their result."""

import numpy as np
from support.values import Sparse

from ops.operands import count, dense, sizes
from ops.record import ALL, REALS, Op, Refusal, Result, Sample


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


RECORDS = [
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
]
