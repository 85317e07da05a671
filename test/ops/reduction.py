"""Sums, means, extremes and their positions."""

from dataclasses import replace

import numpy as np
from support.values import Sparse

from ops.operands import (
    Domain,
    blank,
    coo,
    csr,
    dense,
    entries,
    hollow,
    literal,
    scattered,
    sparse,
    tall,
    uneven,
    uniform,
    wide,
)
from ops.record import (
    ALL,
    COO,
    FLOATS,
    INEXACT,
    ORDERED,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
    always,
)
from ops.reference import full, presence

# An operand, and the `axes` to reduce it along.
REDUCED = [
    (dense(), [None]),
    (dense(37), [None]),
    (dense(5, 19), [None, [0], [-1]]),
    (dense(2, 3, 4, 5), [[1], [0, 2], [3, 1], [1, 2]]),
    (dense(0, 3), [[1]]),
    (coo(5, 7), [None, [0], [1]]),
    (csr(5, 7), [[0], [-1]]),
    (sparse(29), [None]),
    (sparse(3, 4, 5), [[0], [1], [2], [0, 2], [1, 2]]),
    (sparse(5, 7, block=(3,)), [None, [1], [0], [2], [0, 2]]),
    (uneven(3, 4), [[2], [1, 2]]),
    (blank(5, 7), [None, [1]]),
    (sparse(0, 7), [[0], [1]]),
    (dense(200_003), [None]),
    (dense(3001, 67), [[0], [1]]),
    (dense(3, 50_001), [[0], [1]]),
    (dense(40_001, 3), [[0], [1]]),
    (dense(20, 33, 150), [[0, 2], [1]]),
    (wide(), [None, [0], [1]]),
    (tall(), [[0]]),
    (scattered(), [[1]]),
    (sparse(20, 3000, block=(8,)), [[1]]),
]

NAN_ROWS = literal([[1, np.nan, 3], [-np.inf] * 3, [np.inf] * 3, [np.nan, np.inf, np.nan]])


def reduction_samples():
    samples = []
    for operand, choices in REDUCED:
        for axes in choices:
            attributes = {} if axes is None else {"axes": axes}
            if len(samples) % 3 == 2:
                attributes["keep_dims"] = True
            samples.append(Sample(operand, **attributes))
    return [*samples, Sample(NAN_ROWS, axes=[1], types=FLOATS)]


def widening(*pairs):
    return [
        Sample(x, result=Result(element=wider), types=(narrow,), axes=[1])
        for narrow, wider in pairs
        for x in (dense(3, 300), sparse(5, 700))
    ]


def total(x, axes=None, keep_dims=False):
    return full(x).sum(axes and tuple(axes), keepdims=keep_dims)


def mean(x, axes=None, keep_dims=False):
    counts = total(presence(x), axes, keep_dims)
    return total(x, axes, keep_dims) / (np.maximum(counts, 1) if isinstance(x, Sparse) else counts)


def extreme(function, worst):
    """`worst` is the sign of the value that loses to all others."""

    def reference(x, axes=None, keep_dims=False):
        values, stored = full(x), presence(x)
        initial = worst * np.inf if values.dtype.kind == "f" else worst * (2**63 - 1)
        found = function(values, axes and tuple(axes), None, keep_dims, initial, stored)
        return np.where(total(stored, axes, keep_dims) > 0, found, 0)

    return reference


def to_sparse(reduce):
    def reference(x, axes, keep_dims=False):
        sparse_axes = tuple(axis % x.ndim for axis in axes if axis % x.ndim < x.sparse_rank)
        return Sparse.at(x.mask.any(sparse_axes, keepdims=keep_dims), reduce(x, axes, keep_dims))

    return reference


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


LONG_ROWS = [sparse(3, 13_000, block=block, fill=uniform(0.7)) for block in ((), (2,))]

BAD_AXES = (
    Refusal(Sample(dense(2, 3), axes=[2]), "tensor<?xf32>", ("ax", "2")),
    Refusal(Sample(dense(2, 3), axes=[1, -1]), "tensor<?xf32>", ("ax",)),
)
NOTHING_TO_CHOOSE = (Refusal(Sample(dense(0, 3), axes=[0]), "tensor<?xf32>", ("0|empty",)),)


# The same ops with sparse results.
TO_SPARSE_VALUES = [
    Op("sum", to_sparse(total), ALL, reduced_to_sparse(), Accuracy.SUMMED),
    Op("mean", to_sparse(mean), INEXACT, reduced_to_sparse(), Accuracy.SUMMED),
    Op("max", to_sparse(extreme(np.max, -1)), ORDERED, reduced_to_sparse(), kinked=True),
    Op("min", to_sparse(extreme(np.min, 1)), ORDERED, reduced_to_sparse(), kinked=True),
]

RECORDS = [
    Op(
        "sum",
        total,
        ALL,
        [
            *reduction_samples(),
            Sample(dense(0, 3), axes=[0]),
            *widening(("i1", "i64"), ("i8", "i32"), ("ui8", "i64"), ("f16", "f32"), ("f32", "f64")),
        ],
        Accuracy.SUMMED,
        refusals=BAD_AXES,
    ),
    Op(
        "mean",
        mean,
        (*INEXACT, "i1"),
        [
            *reduction_samples(),
            Sample(dense(0, 3), axes=[0]),
            *widening(("bf16", "f32"), ("f32", "f64")),
        ],
        Accuracy.SUMMED,
        element=lambda element: "f32" if element == "i1" else element,
    ),
    Op(
        "max",
        extreme(np.max, -1),
        ORDERED,
        reduction_samples(),
        kinked=True,
        refusals=NOTHING_TO_CHOOSE,
    ),
    Op(
        "min",
        extreme(np.min, 1),
        ORDERED,
        reduction_samples(),
        kinked=True,
        refusals=NOTHING_TO_CHOOSE,
    ),
    Op(
        "argmax",
        lambda x, axis=None: full(x).argmax(axis),
        ORDERED,
        [
            Sample(dense(37), axis=0),
            *(Sample(x, axis=a) for x in (dense(5, 19), sparse(5, 7)) for a in (0, -1)),
            Sample(dense(3, 4, 5), axis=1),
            Sample(dense(0, 3), axis=1),
            Sample(NAN_ROWS, axis=1, types=FLOATS),
            Sample(sparse(3, 4, 5), axis=1),
            *(Sample(x) for x in (uneven(3, 4), sparse(5, 7, block=(3,)), blank(5, 7))),
            *(Sample(x) for x in (sparse(9, block=(2, 3)), blank(5, 7, block=(3,)))),
            Sample(sparse(5, 7, block=(3,)), axis=1),
            Sample(blank(5, 7), axis=1),
            Sample(entries({(0, 0): -1, (0, 1): -2, (1, 1): 0}, (2, 3)), axis=1, types=FLOATS),
            *(Sample(x, axis=a) for x in (dense(3001, 67), wide()) for a in (0, 1)),
            Sample(dense(200_003), axis=0),
            *(Sample(dense(1200, 40), axis=a) for a in (0, 1)),
            *(Sample(x, axis=1) for x in LONG_ROWS),
        ],
        domains=(Domain(integers=(-20, 20)),),
        element=always("i64"),
        refusals=(Refusal(Sample(dense(0, 3), axis=0), "tensor<?xi64>", ("0|empty",)),),
    ),
    *(replace(op, only_moves=True) for op in TO_SPARSE_VALUES),
]
