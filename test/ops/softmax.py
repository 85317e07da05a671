"""Softmax, its logarithm and cross entropy."""

import numpy as np
from support.values import Sparse

from ops.operands import (
    Domain,
    blank,
    coo,
    crowded,
    csr,
    dense,
    index,
    literal,
    scattered,
    sparse,
    tall,
    uneven,
    wide,
)
from ops.record import FLOATS, Accuracy, Op, Refusal, Sample
from ops.reduction import LONG_ROWS
from ops.reference import full, like, presence


def log_softmax_values(x, axis):
    if axis is None:
        axis = x.sparse_rank - 1 if isinstance(x, Sparse) else -1
    logits = np.where(presence(x), full(x), -np.inf)
    largest = logits.max(axis, keepdims=True, initial=-np.inf)
    shifted = logits - np.where(largest == -np.inf, 0, largest)
    logs = shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))
    return np.where(largest == -np.inf, -np.inf, logs)


def binary_cross_entropy(logits, targets):
    x, t = full(logits), full(targets)
    return (t * np.logaddexp(0, -x) + (1 - t) * np.logaddexp(0, x)).sum() / np.float64(x.size)


def cross_entropy(logits, labels, ignore_index=None):
    logits, labels = logits[labels != ignore_index], labels[labels != ignore_index]
    return -log_softmax_values(logits, -1)[np.arange(len(labels)), labels].sum() / len(labels)


STEEP = literal([[1000, 1024, -1000], [-np.inf, 0, 1], [-30000, -30000, -30000]])

SOFTMAX_SAMPLES = [
    *(Sample(dense(3, width)) for width in (1, 2, 7, 16, 33, 130)),
    Sample(dense(19)),
    Sample(dense(5, 19), axis=0),
    Sample(dense(3, 4, 5), axis=-2),
    Sample(dense(0, 3)),
    Sample(dense(3, 0)),
    Sample(STEEP, differentiable=False),
    Sample(coo(5, 7)),
    Sample(csr(9, 70)),
    Sample(sparse(5, 7), axis=0),
    Sample(sparse(29)),
    Sample(uneven(4, 5)),
    Sample(sparse(3, 4, 5), axis=1),
    *(Sample(sparse(5, 7, block=(heads,))) for heads in (1, 3, 8, 17)),
    Sample(sparse(5, 7, block=(3,)), axis=0),
    Sample(sparse(5, 7, block=(3,)), axis=2),
    Sample(blank(5, 7)),
    Sample(sparse(0, 7)),
    Sample(dense(15_001, 7)),
    Sample(dense(300, 401)),
    Sample(dense(3, 40_001)),
    Sample(dense(3001, 40), axis=0),
    *(Sample(x) for x in (wide(), crowded(), scattered(), sparse(20, 3000, block=(4,)))),
    Sample(tall(), axis=0),
    *(Sample(x) for x in LONG_ROWS),
]

RECORDS = [
    Op(
        "softmax",
        lambda x, axis=None: like(x, np.exp(log_softmax_values(x, axis))),
        FLOATS,
        [*SOFTMAX_SAMPLES, Sample(literal([[-np.inf, -np.inf]]), differentiable=False)],
        Accuracy.NORMALISED,
        refusals=(Refusal(Sample(dense(3)), "tensor<?xi32>", ("i32",), "i32"),),
    ),
    Op(
        "log_softmax",
        lambda x, axis=None: like(x, log_softmax_values(x, axis)),
        FLOATS,
        SOFTMAX_SAMPLES,
        Accuracy.SUMMED,
    ),
    Op(
        "cross_entropy",
        cross_entropy,
        FLOATS,
        [
            *(
                Sample(dense(rows, classes), index(rows, size=classes, wraps=False))
                for rows, classes in [(1, 1), (5, 7), (9, 33), (0, 3), (15_001, 7), (70, 2001)]
            ),
            Sample(STEEP, literal([2, 1, 0], "i64"), differentiable=False),
            Sample(dense(4, 7), literal([2, -100, 6, 0], "i32"), ignore_index=-100),
            Sample(dense(2, 3), literal([1, 1], "i8"), ignore_index=1),
            *(
                Sample(dense(rows, 7), index(rows, size=7, wraps=False), ignore_index=3)
                for rows in (0, 19, 15_001)
            ),
        ],
        Accuracy.SUMMED,
        refusals=(
            Refusal(
                Sample(dense(2, 7), literal([0, 7], "i64")), "tensor<f32>", ("7",), on_device=True
            ),
            Refusal(Sample(dense(2, 7), literal([-1, 0], "i32")), "tensor<f32>", ("-1",)),
            Refusal(Sample(dense(2, 7), literal([0, 1, 1], "i64")), "tensor<f32>", ("2", "3")),
            Refusal(
                Sample(dense(2, 7), literal([-100, -1], "i64"), ignore_index=-100),
                "tensor<f32>",
                ("-1", "position 1"),
            ),
            Refusal(
                Sample(dense(1, 7), literal([0, 1, 1], "i64"), ignore_index=0),
                "tensor<f32>",
                ("1", "3"),
            ),
        ),
    ),
    Op(
        "binary_cross_entropy",
        binary_cross_entropy,
        FLOATS,
        [
            *(Sample(dense(*s), dense(*s)) for s in [(5, 19), (37,), (), (0, 3), (1031, 101)]),
            *(
                Sample(dense(*shape), t)
                for shape, t in [((5, 7), blank(5, 7)), ((2, 3, 4), uneven(3, 4))]
            ),
            Sample(sparse(5, 7), sparse(5, 7)),
        ],
        Accuracy.SUMMED,
        domains=(Domain(0.1, 8.0), Domain(0.05, 0.95, signed=False)),
        refusals=(Refusal(Sample(dense(3, 1), dense(3, 3)), "tensor<f32>", ("targets", "3x1")),),
    ),
]
