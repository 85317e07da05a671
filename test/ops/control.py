"""Ops that steer differentiation. test/cases has those that act on whole functions."""

from ops.operands import blank, coo, dense, uneven
from ops.record import ALL, Op, Sample

RECORDS = [
    Op(
        "stop_gradient",
        lambda x: x,
        ALL,
        [Sample(x) for x in (dense(3), dense(0, 3), coo(5, 7), blank(5, 7), uneven(3, 4))],
        differentiable=False,
    ),
]
