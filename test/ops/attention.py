"""Attention at a mask."""

import numpy as np

from ops.operands import (
    blank,
    csr,
    dense,
    hub_columns,
    hub_rows,
    literal,
    pattern_of,
    sparse,
    uniform,
)
from ops.record import FLOATS, Accuracy, Op, Refusal, Sample
from ops.reference import full


def weigh(scores, present):
    """A softmax along the last axis over what is present, and zeros for a row with nothing."""
    scores = np.where(present, scores, -np.inf)
    largest = scores.max(-1, keepdims=True, initial=np.finfo(float).min)
    powers = np.exp(scores - largest)
    sums = powers.sum(-1, keepdims=True)
    return powers / np.where(sums == 0, 1, sums)


def attention(q, k, v, mask, *biases, scale=None, key_bias=False, bias=False):
    scores = q @ k.swapaxes(-1, -2) * (max(q.shape[-1], 1) ** -0.5 if scale is None else scale)
    if key_bias:
        scores = scores + biases[0][..., None, :]
    if bias:
        scores = scores + full(biases[-1])
    return weigh(scores, mask.mask) @ v


def factors(queries, keys, features=4, width=4, batch=()):
    return (
        dense(*batch, queries, features),
        dense(*batch, keys, features),
        dense(*batch, keys, width),
    )


BOTH = {"key_bias": True, "bias": True}
# Around the widths of vectors, and of what a warp holds.
WIDTHS = [(1, 1), (3, 7), (8, 8), (16, 40), (32, 12), (64, 64), (128, 128), (20, 261), (132, 5)]
PLAIN = [
    *(Sample(*factors(6, 11, *widths), sparse(6, 11)) for widths in WIDTHS),
    Sample(*factors(5, 7), pattern_of(sparse(5, 7)), scale=0.3),
    Sample(*factors(5, 7), sparse(5, 7, block=(2,)), scale=-1),
    Sample(*factors(5, 7, batch=(2, 3)), sparse(5, 7)),
    Sample(*factors(5, 7, batch=(2, 3)), sparse(2, 3, 5, 7)),
    Sample(*factors(5, 7, batch=(2, 3)), sparse(3, 5, 7)),
    Sample(dense(2, 3, 5, 4), dense(2, 1, 7, 4), dense(7, 3), sparse(5, 7)),
    Sample(*factors(5, 7), sparse(2, 5, 7)),
]
BIASED = [
    Sample(*factors(5, 7), sparse(5, 7), dense(7), key_bias=True),
    Sample(*factors(5, 7), sparse(5, 7), dense(5, 7), bias=True),
    Sample(*factors(5, 7), sparse(5, 7), sparse(5, 7), bias=True),
    Sample(*factors(5, 7, batch=(2, 3)), sparse(5, 7), dense(2, 1, 7), dense(5, 7), **BOTH),
    Sample(*factors(5, 7, batch=(2, 3)), sparse(3, 5, 7), dense(7), dense(2, 1, 5, 7), **BOTH),
    Sample(*factors(5, 7, 3, 5), sparse(5, 7), dense(2, 7), dense(3, 1, 1, 7), **BOTH),
]
EMPTY = [
    Sample(*factors(5, 7), blank(5, 7), dense(7), dense(5, 7), **BOTH),
    Sample(*factors(0, 7), sparse(0, 7)),
    Sample(*factors(5, 0), sparse(5, 0)),
    Sample(*factors(5, 7, 0, 4), sparse(5, 7)),
    Sample(*factors(5, 7, 4, 0), sparse(5, 7)),
    Sample(*factors(5, 7, batch=(0,)), sparse(5, 7)),
]
WIDE, TALL = sparse(30, 2100, fill=hub_rows), sparse(2100, 30, fill=hub_columns)
LARGE = [
    Sample(*factors(30, 2100, 8, 12, (2,)), WIDE, dense(2100), dense(30, 2100), **BOTH),
    Sample(*factors(2100, 30, 8, 12, (2,)), TALL, dense(30), dense(2100, 30), **BOTH),
    Sample(*factors(30, 2100, 5, 133), WIDE),
    Sample(*factors(2100, 30, 133, 5), TALL),
    Sample(*factors(2, 3, 33_001, 2, (2,)), sparse(2, 3, fill=uniform(1))),
    Sample(*factors(2, 3, 2, 33_001), sparse(2, 3, fill=uniform(1))),
    Sample(*factors(9001, 20, batch=(4,)), sparse(9001, 20, fill=uniform(0.08))),
]
FULL = sparse(2, 3, fill=uniform(1))
EXTREME = [
    Sample(*factors(2, 3), FULL, literal(rows), bias=True, differentiable=False)
    for rows in (
        [[-np.inf] * 3, [0, -np.inf, 1]],
        [[30000, 0, -30000], [-30000, -60000, -60000]],
        [[np.nan, 0, 0], [0, 0, 0]],
    )
]

MATRIX = "tensor<?x?xf32>"
BATCH = "tensor<?x?x?xf32>"

RECORDS = [
    Op(
        "attention",
        attention,
        FLOATS,
        PLAIN + BIASED + EMPTY + LARGE + EXTREME,
        Accuracy.WEIGHED,
        refusals=(
            Refusal(Sample(dense(5, 3), dense(7, 4), dense(7, 2), csr(5, 7)), MATRIX, ("3", "4")),
            Refusal(Sample(dense(5, 3), dense(7, 3), dense(6, 2), csr(5, 7)), MATRIX, ("7", "6")),
            Refusal(Sample(*factors(5, 7), csr(5, 8)), MATRIX, ("5x7", "5x8")),
            Refusal(Sample(*factors(5, 7, batch=(2,)), csr(3, 5, 7)), BATCH, ("2", "3")),
            Refusal(Sample(*factors(5, 7, batch=(2,)), csr(1, 5, 7)), BATCH, ("stretched",)),
            Refusal(Sample(*factors(5, 7), csr(5, 7), dense(6), key_bias=True), MATRIX, ("6", "7")),
            Refusal(Sample(*factors(5, 7), csr(5, 7), dense(5, 6), bias=True), MATRIX, ("5x6",)),
            Refusal(Sample(*factors(5, 7), csr(5, 7), dense(7)), MATRIX, ("key_bias",)),
            Refusal(Sample(*factors(5, 7), csr(5, 7)), "tensor<?x?xi32>", ("i32",), "i32"),
        ),
    )
]
