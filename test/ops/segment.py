"""Reductions, softmax and products by segment."""

from dataclasses import replace

import numpy as np

from ops.operands import count, dense, index, literal
from ops.record import ALL, FLOATS, NUMBERS, ORDERED, Accuracy, Op, Refusal, Sample

VECTOR, MATRIX = "tensor<?xf32>", "tensor<?x?xf32>"


def by_segment(function, values, indices, size):
    """`function` of each segment's rows, or 0 if it has none."""
    results = np.zeros((size, *values.shape[1:]), values.dtype)
    order = np.argsort(indices, kind="stable")
    present, starts = np.unique(indices[order], return_index=True)
    if len(order):
        results[present] = function.reduceat(values[order], starts, dtype=values.dtype)
    return results


def segment_reduce(values, indices, size, reduce="sum"):
    function = {"max": np.maximum, "min": np.minimum}.get(reduce, np.add)
    results = by_segment(function, values, indices, int(size))
    if reduce != "mean":
        return results
    counts = np.maximum(np.bincount(indices, minlength=int(size)), 1)
    counts = counts.reshape(-1, *[1] * (values.ndim - 1))
    if values.dtype.kind in "iu":
        return (results - np.fmod(results, counts)) // counts
    return results / counts


def segment_softmax(values, indices, size):
    largest = by_segment(np.maximum, values, indices, int(size))[indices]
    powers = np.exp(values - largest)
    totals = by_segment(np.add, powers, indices, int(size))[indices]
    return np.where(largest == -np.inf, 0, powers / totals)


def grouped_matmul(x, weights, groups):
    product = np.zeros((len(x), weights.shape[2]), x.dtype)
    for group in np.unique(groups):
        product[groups == group] = x[groups == group] @ weights[group]
    return product


def segments(rows, size, hub=0.0):
    return index(rows, size=size, wraps=False, hub=hub)


def ascending(operand):
    return replace(operand, make=lambda draw: np.sort(operand.make(draw)))


def use(rows, size, *features, hub=0.0):
    return dense(rows, *features), segments(rows, size, hub), count(size)


def written(values, indices, size):
    return literal(values), literal(indices, "i64"), count(size)


SMALL = [
    use(13, 9),
    *(use(13, 6, width) for width in (1, 3, 8, 19)),
    use(11, 4, 2, 3),
    (dense(13, 5), ascending(segments(13, 9)), count(9)),
    use(0, 4, 3),
    use(0, 0, 3),
    use(5, 4, 0),
]
LARGE = [
    use(30_000, 5000, hub=0.3),
    use(9000, 700, 5, hub=0.6),
    use(3000, 40, 40, hub=0.5),
    # Nearly all segments are empty.
    use(700, 70_001, 16, hub=0.2),
]
EXTREMES = written([[-np.inf, np.nan], [-np.inf, 1], [-2, np.inf], [-3, 1]], [0, 0, 2, 2], 4)
STEEP = written([1000, -np.inf, 1024, -np.inf, -30000, -np.inf, -30000], [0, 1, 0, 1, 3, 0, 3], 4)
TYPES = {"sum": ALL, "mean": NUMBERS, "max": ORDERED, "min": ORDERED}


def refusals():
    def at_run_time(indices, size, *message):
        return Refusal(Sample(*written([1, 2, 3], indices, size)), VECTOR, message, on_device=True)

    return (
        at_run_time([0, 4, 5], 4, "index 4 at position 1"),
        at_run_time([0, 1, -1], 4, "index -1 at position 2"),
        at_run_time([0, 0, 0], 0, "index 0 at position 0"),
        at_run_time([0, 1], 4, "2", "3"),
        at_run_time([0, 0, 0], -2, "-2"),
    )


def product(rows, groups, depth, width, hub=0.0):
    return dense(rows, depth), dense(groups, depth, width), segments(rows, groups, hub)


RECORDS = [
    Op(
        "segment_reduce",
        segment_reduce,
        ALL,
        [
            Sample(*use(13, 9, 4)),
            *(Sample(*x, types=TYPES[kind], reduce=kind) for kind in TYPES for x in SMALL),
            # Many rows would have near ties, where finite differences say nothing.
            *(
                Sample(*x, types=TYPES[kind], differentiable=kind in ("sum", "mean"), reduce=kind)
                for kind in TYPES
                for x in LARGE
            ),
            *(Sample(*EXTREMES, types=FLOATS, differentiable=False, reduce=kind) for kind in TYPES),
            # Neither the sum nor the count fits `f16`.
            Sample(
                literal(np.full(70_000, 3)),
                segments(70_000, 1),
                count(1),
                types=("f16", "i8"),
                differentiable=False,
                reduce="mean",
            ),
        ],
        Accuracy.SUMMED,
        kinked=True,
        refusals=refusals(),
    ),
    Op(
        "segment_softmax",
        segment_softmax,
        FLOATS,
        [*(Sample(*x) for x in SMALL + LARGE), Sample(*STEEP, differentiable=False)],
        Accuracy.NORMALISED,
        refusals=refusals(),
    ),
    Op(
        "grouped_matmul",
        grouped_matmul,
        ALL,
        [
            *(Sample(*product(23, 4, *sides)) for sides in [(1, 1), (5, 1), (1, 7), (19, 33)]),
            Sample(*product(9, 1, 3, 5)),
            Sample(*product(60, 25, 3, 5)),
            Sample(dense(60, 3), dense(9, 3, 5), ascending(segments(60, 9, hub=0.4))),
            *(Sample(*product(*sizes)) for sizes in [(0, 3, 2, 5), (0, 0, 2, 5), (4, 3, 0, 5)]),
            Sample(*product(4, 3, 2, 0)),
            # Thousands of small groups; very few of very many; one that takes several tiles.
            Sample(*product(9000, 2000, 6, 9, hub=0.1)),
            Sample(*product(30, 9000, 2, 3)),
            Sample(*product(11_000, 3, 130, 3, hub=0.8)),
        ],
        Accuracy.SUMMED,
        refusals=tuple(
            Refusal(
                Sample(dense(3, depth), dense(4, 2, 5), literal(groups, "i32")),
                MATRIX,
                message,
                on_device=True,
            )
            for depth, groups, message in [
                (2, [0, 4, 1], ("index 4 at position 1",)),
                (2, [0, 1, -1], ("index -1 at position 2",)),
                (2, [0, 1], ("2", "3")),
                (7, [0, 1, 1], ("2", "7")),
            ]
        ),
    ),
]
