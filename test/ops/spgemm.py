"""Products of two sparse matrices."""

import numpy as np
from support.values import Sparse

from ops.operands import blank, coo, csr, hub_columns, hub_rows, sparse, uniform
from ops.record import ALL, COO, CSR, DENSE, FLOATS, INEXACT, Accuracy, Op, Refusal, Sample
from ops.reference import full


def product(a, b, result):
    left, right = full(a), full(b)
    if a.dense_dims:
        heads = np.ndindex(*a.values.shape[1:])
        values = np.stack([left[(..., *head)] @ right[(..., *head)] for head in heads], -1)
        values = values.reshape(values.shape[:-1] + a.values.shape[1:])
    else:
        values = left @ right
    if result.layout == "dense":
        return values
    return Sparse.at(a.mask.astype(np.float32) @ b.mask.astype(np.float32) > 0, values)


def filled(density, *shape, **options):
    return sparse(*shape, fill=uniform(density), **options)


MATRICES = [
    Sample(csr(5, 7), csr(7, 6)),
    Sample(coo(5, 7), csr(7, 6)),
    Sample(coo(5, 7), coo(7, 6), result=CSR),
    Sample(sparse(5, 7), sparse(7, 6), result=DENSE),
    Sample(filled(0.1, 33, 70), filled(0.1, 70, 130)),
    Sample(filled(1, 3, 40), filled(1, 40, 40)),
    Sample(filled(1, 2, 70), filled(1, 70, 1)),
]

VECTORS_AND_BATCHES = [
    Sample(sparse(7), sparse(7, 6), result=COO),
    Sample(sparse(5, 7), sparse(7), result=COO),
    Sample(sparse(19), sparse(19), result=DENSE),
    Sample(sparse(3, 5, 7), sparse(3, 7, 6)),
    Sample(sparse(3, 5, 7), sparse(7, 6)),
    Sample(sparse(5, 7), sparse(2, 3, 7, 6)),
    Sample(sparse(2, 3, 5, 7), sparse(3, 7, 6)),
    Sample(sparse(3, 5, 7), sparse(2, 3, 7, 6)),
    Sample(sparse(7), sparse(3, 7, 6)),
    Sample(sparse(2, 3, 5, 7), sparse(7)),
]

HEADS = [
    Sample(sparse(5, 7, block=(3,)), sparse(7, 6, block=(3,))),
    Sample(sparse(5, 7, block=(2, 3)), sparse(2, 7, 6, block=(2, 3))),
    Sample(sparse(19, block=(3,)), sparse(19, block=(3,)), result=DENSE),
]

EMPTY = [
    Sample(blank(5, 7), sparse(7, 6)),
    Sample(sparse(5, 7), blank(7, 6)),
    Sample(sparse(0, 7), sparse(7, 6)),
    Sample(sparse(5, 0), sparse(0, 6)),
    Sample(sparse(5, 7), sparse(7, 0)),
    Sample(sparse(0, 7), sparse(7), result=COO),
    Sample(sparse(5, 7), sparse(0, 7, 6)),
]

LARGE = [
    Sample(sparse(40, 600, fill=hub_rows), sparse(600, 900, fill=hub_rows), types=INEXACT),
    Sample(sparse(500, 40, fill=hub_columns), sparse(40, 700, fill=hub_rows), types=FLOATS),
    Sample(filled(0.02, 400, 300), filled(0.02, 300, 500), types=FLOATS),
    # Many products for each entry.
    Sample(filled(0.9, 90, 130), filled(0.9, 130, 90), types=FLOATS),
    # Short rows among rows that are longer than a run of additions.
    Sample(sparse(12, 5000, fill=hub_rows), filled(0.6, 5000, 5), types=INEXACT),
    Sample(filled(0.9, 3, 2), filled(0.9, 2, 5000), types=INEXACT),
    # Rows of the result with wide gaps.
    Sample(sparse(5, 4), filled(0.003, 4, 80_000), types=("f32",)),
]

MATRIX, BATCH = "!sparse.csr<?x?xf32>", "!sparse.csr<?x?x?xf32>"

RECORDS = [
    Op(
        "matmul",
        product,
        ALL,
        MATRICES + VECTORS_AND_BATCHES + HEADS + EMPTY + LARGE,
        Accuracy.SUMMED,
        refusals=(
            Refusal(Sample(csr(5, 7), csr(6, 3)), MATRIX, ("5x7", "6x3", "inner sizes")),
            Refusal(Sample(csr(5, 7), csr(2, 6, 3)), BATCH, ("5x7", "2x6x3", "inner sizes")),
            Refusal(Sample(csr(1, 5, 7), csr(2, 7, 3)), BATCH, ("1x5x7", "2x7x3", "stretched")),
            Refusal(Sample(csr(5, 7), csr(7, 3), reduce="max"), MATRIX, ("sparse times dense",)),
            Refusal(
                Sample(csr(5, 7, block=(2,)), csr(7, 3, block=(4,))),
                "!sparse.csr<?x?x?xf32, dense_dims = 1>",
                ("heads", "2", "4"),
            ),
        ),
    ),
]
