"""Patterns that are made of ranges of columns."""

import numpy as np
from support.values import Sparse

from ops.operands import count, index, literal
from ops.record import CSR, Op, Refusal, Sample


def ones_at(mask):
    return Sparse.at(mask, np.ones(mask.shape))


def from_ranges(starts, ends, columns, several=False):
    every = np.arange(columns)
    mask = (starts[..., None] <= every) & (every < ends[..., None])
    return ones_at(mask.any(-2) if several else mask)


def window_mask(length, before=None, after=None):
    distance = np.arange(length) - np.arange(length)[:, None]
    mask = np.ones(distance.shape, bool)
    if before is not None:
        mask &= -distance <= before
    if after is not None:
        mask &= distance <= after
    return ones_at(mask)


def bounds(*shape, size):
    return index(*shape, size=size), index(*shape, size=size)


LEAST, MOST = -(2**63), 2**63 - 1
MATRIX = "!sparse.csr<?x?xf32>"

RECORDS = [
    Op(
        "from_ranges",
        from_ranges,
        ("f32",),
        [
            Sample(*bounds(9, size=12), count(7)),
            Sample(*bounds(2, 9, size=12), count(9), result=CSR),
            Sample(count(0), index(3, 9, size=12, wraps=False), count(9), result=CSR),
            Sample(*bounds(9, 3, size=12), count(10), several=True),
            Sample(index(2, 1, 40, size=99), index(5, 1, size=99), count(80), several=True),
            Sample(literal([LEAST, MOST, 1], "i64"), literal([MOST, LEAST, MOST], "i64"), count(3)),
            Sample(literal([2, 5], "i32"), literal([2, 0], "i64"), count(7)),
            Sample(*bounds(0, size=5), count(7)),
            Sample(*bounds(5, size=5), count(0)),
            Sample(*bounds(5, 0, size=5), count(7), several=True),
            Sample(*bounds(3000, 4, size=120), count(100), several=True, result=CSR),
        ],
        gives_pattern=True,
        differentiable=False,
        refusals=(
            Refusal(Sample(index(3, size=5), index(4, size=5), count(7)), MATRIX, ("3", "4")),
            Refusal(Sample(*bounds(3, size=5), count(-2)), MATRIX, ("negative", "-2")),
            Refusal(Sample(*bounds(3, size=5), count(2**62)), MATRIX, ("positions",)),
        ),
    ),
    Op(
        "window_mask",
        window_mask,
        ("f32",),
        [
            Sample(count(7), after=0),
            Sample(count(7), before=2, after=0, result=CSR),
            Sample(count(7), before=1, after=3),
            Sample(count(7), before=-2),
            Sample(count(7), before=1, after=-2),
            Sample(count(7), before=MOST, after=MOST),
            Sample(count(5)),
            Sample(count(0), after=0),
            Sample(count(700), before=99, after=0, result=CSR),
        ],
        gives_pattern=True,
        differentiable=False,
        refusals=(Refusal(Sample(count(-2)), MATRIX, ("negative", "-2")),),
    ),
]
