"""Sorting, and the distinct values of a vector."""

import numpy as np

from ops.operands import Domain, dense, literal
from ops.record import FLOATS, INTEGERS, ORDERED, Op, Result, Sample


def sort(x, axis=-1, descending=False):
    # Ranks can be negated whatever the type, and put NaN last.
    ranks = np.unique(x, return_inverse=True)[1].reshape(x.shape)
    positions = np.argsort(-ranks if descending else ranks, axis, kind="stable")
    return np.take_along_axis(x, positions, axis), positions


SPECIAL = literal([np.nan, 0.0, np.inf, -0.0, -1, -np.nan, -np.inf, 0.0, 1, np.nan, 1e-7])
TIES = literal([[1, 0, 1, 1, 0, 0, 1], [0, 0, 1, 0, 1, 1, 0]])
SORTED_ONLY = Result(used=(0,))

RECORDS = [
    Op(
        "sort",
        sort,
        ORDERED,
        [
            Sample(dense(5, 19)),
            Sample(dense(5, 7), result=SORTED_ONLY),
            Sample(dense(3, 4, 5), axis=0, descending=True, result=SORTED_ONLY),
            Sample(dense(19), result=SORTED_ONLY),
            Sample(dense(3, 4, 5), axis=1, result=SORTED_ONLY),
            Sample(dense(3, 4, 5), axis=1),
            Sample(dense(37), descending=True, result=Result(used=(1,))),
            *(Sample(dense(*shape)) for shape in [(0, 3), (3, 0), (4, 1)]),
            Sample(TIES),
            Sample(TIES, descending=True),
            Sample(SPECIAL, types=FLOATS),
            Sample(SPECIAL, types=FLOATS, descending=True),
            Sample(dense(70_001)),
            Sample(dense(1031, 67), descending=True),
            Sample(dense(20_001, 3), axis=0),
        ],
        gives_positions=True,
        kinked=True,
    ),
    Op(
        "unique",
        lambda x: np.unique(x, return_inverse=True),
        (*INTEGERS, "i1"),
        [
            *(Sample(dense(length)) for length in (37, 0, 1, 64, 70_001)),
            Sample(literal([5, 5, 5])),
            Sample(literal([2**63 - 1, -(2**63), 0, -1, 2**63 - 1]), types=("i64",)),
        ],
        domains=(Domain(integers=(-30, 100)),),
        differentiable=False,
        gives_positions=True,
    ),
]
