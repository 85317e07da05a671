"""Matrix products."""

import numpy as np
from support.values import Sparse

from ops.operands import (
    blank,
    coo,
    crowded,
    csr,
    dense,
    diagonals,
    entries,
    hub_rows,
    literal,
    pattern_of,
    scattered,
    sparse,
    tall,
    uneven,
    wide,
)
from ops.record import (
    ALL,
    CSR,
    FLOATS,
    INEXACT,
    NUMBERS,
    REALS,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
)
from ops.reference import full, presence

WIDTHS = (1, 2, 3, 4, 7, 8, 16, 17, 32, 33, 64, 100, 128, 256, 260)
HEADS = Result(dense_dims=1)


def reduce_products(a, stored, b, reduce):
    """For arrays of rank 2 or more, of which `a` counts where it is `stored`."""
    counts = stored.sum(-1, keepdims=True)
    if reduce in ("sum", "mean"):
        return a @ b if reduce == "sum" else a @ b / np.maximum(counts, 1)
    sign = 1 if reduce == "max" else -1
    products = sign * a[..., None] * b[..., None, :, :]
    worst = -np.inf if products.dtype.kind == "f" else -(2**62)
    return np.where(counts > 0, sign * products.max(-2, initial=worst, where=stored[..., None]), 0)


def matmul(a, b, reduce="sum"):
    left, stored, right = full(a), presence(a), full(b)
    if isinstance(a, Sparse) and a.dense_dims:  # Heads become the last dimension of the batch.
        left, stored = np.moveaxis(left, -1, -3), np.moveaxis(stored, -1, -3)
        return np.moveaxis(
            reduce_products(left, stored, np.moveaxis(right, -2, -3), reduce), -3, -2
        )
    if reduce == "sum":
        return left @ right
    if right.ndim == 1:
        return reduce_products(left, stored, right[:, None], reduce)[..., 0]
    return reduce_products(left, stored, right, reduce)


def masked_matmul(a, b, model, result):
    if result.dense_dims:
        product = np.moveaxis(np.moveaxis(a, -2, -3) @ np.moveaxis(b, -2, -3), -3, -1)
    else:
        product = a @ b
    rank = product.ndim - result.dense_dims
    shape = np.broadcast_shapes(model.mask.shape, product.shape[:rank])
    product = np.broadcast_to(product, shape + product.shape[rank:])
    return Sparse.at(np.broadcast_to(model.mask, shape), product)


SPARSE_TIMES_DENSE = [
    *(Sample(sparse(9, 11), dense(11, width)) for width in WIDTHS),
    Sample(coo(5, 7), dense(7)),
    Sample(sparse(7), dense(7, 3)),
    Sample(sparse(7), dense(7)),
    Sample(csr(3, 4, 5), dense(3, 5, 6)),
    Sample(uneven(3, 4), dense(2, 4, 6)),
    Sample(sparse(3, 4, 5), dense(5, 6)),
    Sample(sparse(3, 4, 5), dense(1, 5, 6)),
    Sample(sparse(3, 4, 5), dense(5)),
    Sample(sparse(4, 5), dense(2, 3, 5, 6)),
    Sample(sparse(3, 4, 5), dense(2, 3, 5, 6)),
    *(
        Sample(sparse(5, 7, block=(h,)), dense(7, h, f))
        for h, f in [(1, 4), (3, 5), (8, 8), (2, 1)]
    ),
    Sample(sparse(2, 5, 7, block=(3,)), dense(2, 7, 3, 4)),
    Sample(blank(5, 7), dense(7, 3)),
    Sample(sparse(0, 7), dense(7, 3)),
    Sample(sparse(5, 0), dense(0, 3)),
    Sample(sparse(5, 7), dense(7, 0)),
    Sample(wide(), dense(4000)),
    Sample(scattered(), dense(20)),
    Sample(sparse(700, 2100, fill=diagonals(*range(-40, 50, 7))), dense(2100), types=FLOATS),
    *(
        Sample(sparse(43, 50, fill=diagonals(*range(count))), dense(2, 50, 1), types=FLOATS)
        for count in (1, 3, 4, 6)
    ),
    Sample(wide(), dense(4000, 7)),
    *(Sample(wide(), dense(4000, width), types=INEXACT) for width in (16, 64, 256)),
    Sample(tall(), dense(150, 33), types=INEXACT),
    Sample(crowded(), dense(499, 128), types=FLOATS),
    Sample(scattered(), dense(20, 16)),
    Sample(sparse(40, 3000, block=(4,), fill=hub_rows), dense(3000, 4, 8)),
    Sample(sparse(3, 40, 3000, fill=hub_rows), dense(3, 3000, 8)),
    # With one feature, the heads fill the lanes.
    *(Sample(sparse(2, 5, 7, block=(h,)), dense(2, 7, h, 1), types=FLOATS) for h in (5, 37)),
    Sample(sparse(12, 5000, block=(20,), fill=hub_rows), dense(5000, 20, 1), types=FLOATS),
]

DENSE_TIMES_SPARSE = [
    *(Sample(dense(rows, 9), sparse(9, 11)) for rows in (1, 3, 16)),
    Sample(dense(5), sparse(5, 7)),
    Sample(dense(3, 7), sparse(7)),
    Sample(dense(2, 3, 5), sparse(5, 7)),
    Sample(dense(2, 3, 5), uneven(5, 7)),
    Sample(dense(3, 5), blank(5, 7)),
    Sample(dense(16, 4000), tall(), types=INEXACT),
]

DENSE_TIMES_DENSE = [
    *(
        Sample(dense(*a), dense(*b))
        for a, b in [
            ((5, 7), (7, 3)),
            ((33, 17), (17, 65)),
            ((7,), (7,)),
            ((7,), (7, 3)),
            ((5, 7), (7,)),
            ((2, 5, 7), (2, 7, 3)),
            ((2, 5, 7), (7, 3)),
            ((7,), (2, 7, 3)),
            ((2, 1, 5, 7), (3, 7, 4)),
            ((0, 7), (7, 3)),
            ((5, 0), (0, 3)),
            ((0, 5, 7), (7, 3)),
            ((3001, 16), (16, 7)),
            ((16, 9001), (9001, 7)),
            ((301, 499), (499,)),
            ((70, 20, 30), (70, 30, 10)),
        ]
    ),
    Sample(dense(301, 270), dense(270, 259), types=INEXACT),
    # Deeper than a run of additions, which a GPU takes side by side or in turn.
    Sample(dense(2, 3, 9001), dense(2, 9001, 2), types=INEXACT),
    Sample(dense(17, 2, 4201), dense(17, 4201, 3), types=INEXACT),
    Sample(dense(140_001), dense(140_001, 2), types=INEXACT),
]


REDUCTION_TYPES = {"mean": INEXACT, "max": FLOATS, "min": FLOATS}

REDUCING = [
    Sample(a, b, reduce=reduce, types=types)
    for reduce, types in REDUCTION_TYPES.items()
    for a, b in [
        *((sparse(9, 11), dense(11, width)) for width in (1, 3, 16, 33)),
        (sparse(5, 7), dense(7)),
        (sparse(23, 30, fill=diagonals(0, 1, 5)), dense(30)),
        (uneven(4, 5), dense(2, 5, 6)),
        (sparse(4, 5), dense(2, 5, 6)),
        (sparse(5, 7, block=(3,)), dense(7, 3, 4)),
        (blank(5, 7), dense(7, 3)),
        (sparse(40, 3000, fill=hub_rows), dense(3000, 8)),
    ]
]
WHOLE_NUMBERS = entries({(0, 0): 2, (0, 1): 3, (2, 1): 1}, (3, 2)), literal([[5, 1], [2, 4]])

MASKED = [
    *(Sample(dense(9, width), dense(width, 11), sparse(9, 11)) for width in WIDTHS),
    Sample(dense(5, 3), dense(3, 7), pattern_of(coo(5, 7))),
    Sample(dense(5, 3), dense(3, 7), coo(5, 7), result=CSR),
    Sample(dense(2, 5, 3), dense(2, 3, 7), uneven(5, 7)),
    Sample(dense(2, 5, 3), dense(3, 7), sparse(2, 5, 7)),
    Sample(dense(2, 5, 3), dense(2, 3, 7), sparse(5, 7)),
    Sample(dense(5, 2, 3), dense(3, 2, 7), sparse(5, 7), result=HEADS),
    Sample(dense(5, 8, 8), dense(8, 8, 7), pattern_of(sparse(5, 7)), result=HEADS),
    Sample(dense(5, 3), dense(3, 7), blank(5, 7)),
    Sample(dense(5, 0), dense(0, 7), sparse(5, 7)),
    Sample(dense(0, 3), dense(3, 7), sparse(0, 7)),
    Sample(dense(150, 7), dense(7, 4000), wide()),
    *(Sample(dense(150, k), dense(k, 4000), wide(), types=INEXACT) for k in (16, 64, 256)),
    Sample(dense(30011, 8), dense(8, 20), scattered()),
    Sample(dense(40, 4, 8), dense(8, 4, 3000), sparse(40, 3000, fill=hub_rows), result=HEADS),
    # Longer than a run of additions in each lane.
    Sample(dense(3, 2, 32771), dense(32771, 2, 3), sparse(3, 3), result=HEADS, types=INEXACT),
    Sample(dense(2, 2, 70_000), dense(2, 70_000, 3), sparse(2, 2, 3), types=INEXACT),
]

MATRIX = "tensor<?x?xf32>"

RECORDS = [
    Op(
        "matmul",
        matmul,
        ALL,
        SPARSE_TIMES_DENSE + DENSE_TIMES_SPARSE + DENSE_TIMES_DENSE,
        Accuracy.SUMMED,
        refusals=(
            Refusal(Sample(csr(5, 7), dense(6, 3)), MATRIX, ("7", "6")),
            Refusal(Sample(dense(3, 6), csr(5, 7)), MATRIX, ("dense 3x6 by sparse 5x7",)),
            Refusal(Sample(dense(2, 3, 5), csr(4, 5, 7)), "tensor<?x?x?xf32>", ("2x3x5", "4x5x7")),
            Refusal(Sample(dense(5, 7), dense(6, 3)), MATRIX, ("7", "6")),
            Refusal(Sample(csr(2, 5, 7), dense(3, 7, 4)), "tensor<?x?x?xf32>", ("2", "3")),
        ),
    ),
    Op(
        "matmul",
        matmul,
        NUMBERS,
        REDUCING + [Sample(*WHOLE_NUMBERS, reduce=r, types=REALS) for r in ("max", "min")],
        Accuracy.SUMMED,
        kinked=True,
        refusals=(
            Refusal(Sample(csr(5, 7), dense(7, 3), reduce="prod"), MATRIX, ("reduce",)),
            Refusal(Sample(dense(5, 7), dense(7, 3), reduce="max"), MATRIX, ("sparse",)),
        ),
    ),
    Op(
        "masked_matmul",
        masked_matmul,
        ALL,
        MASKED,
        Accuracy.SUMMED,
        refusals=(
            Refusal(
                Sample(dense(5, 3), dense(4, 7), csr(5, 7)), "!sparse.csr<?x?xf32>", ("3", "4")
            ),
            Refusal(
                Sample(dense(5, 3), dense(3, 6), csr(5, 7)), "!sparse.csr<?x?xf32>", ("6", "7")
            ),
        ),
    ),
]
