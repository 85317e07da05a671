"""Slices and joins."""

import numpy as np

from ops.operands import count, dense
from ops.record import ALL, Op, Refusal, Sample

FAR = 2**63 - 1


def slice_(x, start, stop, axis=0, step=1):
    return x[(*[slice(None)] * (axis % x.ndim), slice(int(start), int(stop), step))]


def concat(*parts, axis=0):
    return np.concatenate(parts, axis)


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

MATRIX = "tensor<?x?xf32>"

RECORDS = [
    Op(
        "slice",
        slice_,
        ALL,
        DENSE_SLICES,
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
        DENSE_JOINS,
        refusals=(
            Refusal(Sample(dense(3, 5), dense(2, 4)), MATRIX, ("3x5", "2x4")),
            Refusal(Sample(dense(3, 5), dense(5)), MATRIX, ("join",)),
        ),
    ),
]
