"""Layer normalisation."""

import numpy as np
from support.values import Sparse

from ops.operands import blank, dense, literal, sparse, uneven
from ops.record import DENSE, FLOATS, Accuracy, Op, Refusal, Sample
from ops.reference import full, stored_where


def layer_norm(x, scale, bias, result, epsilon=1e-5):
    width = max(x.shape[-1], 1)
    centred = full(x) - full(x).sum(-1, keepdims=True) / width
    y = centred / np.sqrt((centred**2).sum(-1, keepdims=True) / width + epsilon) * scale + bias
    return stored_where(x.mask, y, result) if isinstance(x, Sparse) else y


def vectors(width):
    return dense(width), dense(width)


MATRIX = "tensor<?x?xf32>"

RECORDS = [
    Op(
        "layer_norm",
        layer_norm,
        FLOATS,
        [
            *(Sample(dense(11, width), *vectors(width)) for width in (4, 7, 16, 33, 128, 300)),
            Sample(dense(3, 1), *vectors(1), epsilon=0.5),
            Sample(dense(19), *vectors(19)),
            Sample(dense(2, 3, 5), *vectors(5), epsilon=0.25),
            Sample(dense(0, 3), *vectors(3)),
            Sample(dense(3, 0), *vectors(0)),
            Sample(
                literal([[1, np.nan, 3], [1, np.inf, 3], [2, 2, 2], [1, 2, 4]]),
                *vectors(3),
                differentiable=False,
            ),
            Sample(sparse(5, 7, block=(9,)), *vectors(9)),
            Sample(uneven(3, 4, block=(2, 9)), *vectors(9)),
            Sample(blank(5, 7, block=(3,)), *vectors(3)),
            Sample(sparse(5, 7, block=(9,)), *vectors(9), result=DENSE, epsilon=0.5),
            Sample(sparse(5, 7), *vectors(7), result=DENSE, epsilon=0.5),
            Sample(dense(1031, 128), *vectors(128)),
            Sample(dense(9001, 5), *vectors(5), epsilon=0.25),
            Sample(dense(7, 5003), *vectors(5003)),
        ],
        Accuracy.SUMMED,
        refusals=(
            Refusal(Sample(dense(2, 3), dense(4), dense(3)), MATRIX, ("scale", "3", "4")),
            Refusal(Sample(dense(2, 3), dense(3), dense(1)), MATRIX, ("bias", "3", "1")),
            Refusal(Sample(sparse(2, 3), *vectors(3)), "!sparse.coo<?x?xf32>", ("dense_dims",)),
        ),
    )
]
