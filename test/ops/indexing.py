"""Gather, its gradient and scatter_add."""

import numpy as np

from ops.operands import dense, index, literal
from ops.record import ALL, Accuracy, Op, Refusal, Result, Sample

# The shape of `x`, the axis, the shape of the index, and the share of it that is one value.
USES = [
    ((9,), 0, (13,), 0),
    *(((9, width), 0, (13,), 0) for width in (1, 2, 3, 4, 8, 16, 17, 33, 64, 130)),
    ((4, 9), 1, (13,), 0),
    ((4, 9), -1, (2, 3), 0),
    ((3, 5, 4), 1, (7,), 0),
    ((3, 5, 4), -3, (2, 1, 3), 0),
    ((3, 5, 4), 1, (), 0),
    ((9, 4), 0, (5, 1), 0),
    ((9, 4), 0, (0,), 0),
    ((0, 4), 0, (0,), 0),
    ((9, 0), 0, (5,), 0),
    ((0, 9), 1, (5,), 0),
    ((5000,), 0, (100_000,), 0.1),
    ((3000, 16), 0, (20_000,), 0.3),
    ((40, 131), 0, (3000,), 0.5),
    ((70_001, 3), 0, (5000,), 0),
    ((2, 9000, 3), 1, (40,), 0.4),
    ((500, 256), 0, (30, 20), 0),
    ((30, 500, 5), 1, (2000,), 0.5),
    ((100, 700), -1, (1500,), 0.2),
]


def uses():
    """Yields `x`, an index, what it gathers and the axis."""
    for shape, axis, index_shape, hub in USES:
        position = axis % len(shape)
        gathered = (*shape[:position], *index_shape, *shape[position + 1 :])
        attributes = {"axis": axis} if axis else {}
        yield dense(*shape), index(*index_shape, size=shape[axis], hub=hub), gathered, attributes


def gather(x, indices, result, axis=0):
    taken = np.take(x, indices, axis)
    return taken if result.shape is None else taken.reshape(result.shape)


def scatter_add(x, indices, updates, axis=0):
    sums = x.copy()
    where = (*[slice(None)] * (axis % x.ndim), indices)
    np.add.at(sums, where, updates.reshape(np.shape(sums[where])))
    return sums


def gather_grad(x, indices, dout, axis=0):
    return scatter_add(np.zeros_like(x), indices, dout, axis)


def out_of_range(*rest):
    """The message names the index and its position."""
    beyond = Sample(dense(9, 4), literal([0, 1, 2, 3, 4, 9, 5], "i64"), *rest)
    below = Sample(dense(9, 4), literal([0, 1, 2, -10, 4, 5, 6], "i32"), *rest)
    return (
        Refusal(beyond, "tensor<?x?xf32>", ("9", "5"), on_device=True),
        Refusal(below, "tensor<?x?xf32>", ("-10", "3")),
    )


def adding_op(name, reference):
    samples = [
        Sample(x, i, dense(*gathered), **attributes) for x, i, gathered, attributes in uses()
    ]
    samples += [Sample(dense(9, 4), index(5, 1, size=9), dense(5, 4))]
    misfit = Sample(dense(9, 4), index(5, size=9), dense(6, 4))
    refusals = (*out_of_range(dense(7, 4)), Refusal(misfit, "tensor<?x?xf32>", ("5", "6")))
    return Op(name, reference, ALL, samples, Accuracy.SUMMED, refusals=refusals)


RECORDS = [
    Op(
        "gather",
        gather,
        ALL,
        [
            *(Sample(x, i, **attributes) for x, i, _, attributes in uses()),
            Sample(dense(9, 4), index(5, 1, size=9), result=Result(shape=(5, 4))),
        ],
        refusals=(
            *out_of_range(),
            Refusal(Sample(dense(0, 4), literal([0], "i64")), "tensor<?x?xf32>", ("index",)),
            Refusal(Sample(dense(9), literal([2**40], "i64")), "tensor<?xf32>", (str(2**40),)),
            Refusal(Sample(dense(9), dense(2)), "tensor<?xf32>", ("i32", "i64")),
        ),
    ),
    adding_op("gather_grad", gather_grad),
    adding_op("scatter_add", scatter_add),
]
