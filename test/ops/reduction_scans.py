"""Products, norms, `logsumexp` and running sums."""

from dataclasses import replace

import numpy as np

from ops.operands import Domain, blank, dense, literal, sparse, uneven, uniform, wide
from ops.record import (
    ALL,
    COO,
    FLOATS,
    INEXACT,
    REALS,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
    real_part,
)
from ops.reduction import BAD_AXES, NAN_ROWS, to_sparse, total
from ops.reference import full, presence


def prod(x, axes=None, keep_dims=False):
    return full(x).prod(axes and tuple(axes), keepdims=keep_dims, where=presence(x))


def norm(x, axes=None, keep_dims=False):
    return np.sqrt(total(np.abs(full(x)) ** 2, axes, keep_dims))


def logsumexp(x, axes=None, keep_dims=False):
    return np.log(total(np.exp(full(x)) * presence(x), axes, keep_dims))


def samples(large_types):
    large = [
        (dense(20_003), [0]),
        (dense(301, 67), [1]),
        (dense(9001, 3), [0]),
        (dense(70, 300), [0]),
        (wide(), [1]),
    ]
    return [
        Sample(dense(5, 19)),
        Sample(dense()),
        Sample(dense(3, 37), axes=[-1]),
        Sample(dense(5, 19), axes=[0], keep_dims=True),
        Sample(dense(2, 3, 4, 5), axes=[0, 2]),
        Sample(dense(0, 3), axes=[0]),
        Sample(dense(0, 3), axes=[1]),
        Sample(sparse(5, 7)),
        Sample(sparse(5, 7), axes=[1]),
        Sample(sparse(9, 4, fill=uniform(0.8)), axes=[0], keep_dims=True),
        *(Sample(sparse(5, 7, block=(3,)), axes=axes) for axes in ([1], [2], [0, 1], [0, 2])),
        Sample(sparse(5, 7, block=(0,)), axes=[2]),
        Sample(uneven(3, 4), axes=[1, 2]),
        Sample(blank(5, 7), axes=[1]),
        Sample(sparse(0, 7), axes=[0]),
        Sample(NAN_ROWS, axes=[1], types=FLOATS),
        *(Sample(x, axes=axes, types=large_types) for x, axes in large),
    ]


def sparse_results():
    return [
        Sample(sparse(5, 7), axes=[0], result=COO),
        Sample(uneven(3, 4), axes=[2], keep_dims=True),
        *(Sample(sparse(5, 7, block=(3,)), axes=axes, result=COO) for axes in ([1], [2], [1, 2])),
        Sample(blank(5, 7), axes=[1], result=COO),
    ]


def refusal_of_integers(*operands):
    return Refusal(Sample(*operands), "tensor<i32>", ("i32",), "i32")


# Rows with no zero, one, two and three.
ZEROS = literal([[2, 3, 0.5, -1], [2, 0, 3, -1], [0, 2, 0, 3], [0, 0, 0, 2]])

REDUCTIONS = [
    Op(
        "prod",
        prod,
        ALL,
        [
            *samples(REALS),
            *(Sample(ZEROS, axes=[axis], types=INEXACT) for axis in (0, 1)),
            Sample(dense(3, 40, zeros=0.03), axes=[1]),
            Sample(dense(3, 5), axes=[1], result=Result(element="i64"), types=("i8",)),
        ],
        Accuracy.SUMMED,
        # Long products of these neither vanish nor overflow.
        domains=(Domain(0.98, 1.02),),
        refusals=BAD_AXES,
    ),
    Op(
        "norm",
        norm,
        INEXACT,
        samples(INEXACT),
        Accuracy.SUMMED,
        element=real_part,
        refusals=(refusal_of_integers(dense(3)),),
    ),
    Op(
        "logsumexp",
        logsumexp,
        FLOATS,
        samples(FLOATS),
        Accuracy.SUMMED,
        refusals=(refusal_of_integers(dense(3)),),
    ),
]

RECORDS = [
    *REDUCTIONS,
    *(
        replace(
            op,
            reference=to_sparse(op.reference),
            samples=sparse_results(),
            only_moves=True,
            refusals=(),
        )
        for op in REDUCTIONS
    ),
    Op(
        "cumsum",
        lambda x, axis=0: x.cumsum(axis),
        ALL,
        [
            Sample(dense(37)),
            *(Sample(dense(3, 4, 5), axis=axis) for axis in (0, 1, -1)),
            Sample(dense(3, 129)),
            *(Sample(dense(0, 3), axis=axis) for axis in (0, 1)),
            Sample(NAN_ROWS, axis=1, types=FLOATS),
            Sample(dense(300), result=Result(element="i64"), types=("i1", "i8")),
            Sample(dense(300), result=Result(element="f32"), types=("f16",)),
            Sample(dense(100_003)),
            *(Sample(dense(9001, 3), axis=axis) for axis in (0, 1)),
            Sample(dense(3, 20_001), axis=1),
            Sample(dense(2, 150, 300), axis=1),
        ],
        Accuracy.SUMMED,
        refusals=(Refusal(Sample(dense(2, 3), axis=2), "tensor<?x?xf32>", ("axis", "2")),),
    ),
]
