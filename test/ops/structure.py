"""Ops that build sparse values, take them apart or move their entries."""

from dataclasses import replace

import numpy as np
from support.values import Sparse

from ops.operands import (
    Operand,
    blank,
    coo,
    crowded,
    csr,
    dense,
    exactly,
    literal,
    pattern_of,
    scattered,
    sizes,
    sparse,
    tall,
    uneven,
    uniform,
    wide,
)
from ops.record import (
    ALL,
    COO,
    CSR,
    FEW_TYPES,
    FLOATS,
    NUMBERS,
    ORDERED,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
    always,
)
from ops.reference import full, like

MATRICES = [
    coo(5, 7),
    csr(5, 7),
    sparse(3, 4, 5),
    uneven(3, 4),
    sparse(5, 7, block=(3,)),
    sparse(2, 3, 4, block=(2, 4)),
    blank(5, 7),
    sparse(0, 7),
    sparse(5, 0),
    sparse(0, 3, 4),
    wide(),
    scattered(),
]
SPARSE_VALUES = [*MATRICES, sparse(29), sparse(6, block=(5,))]


def add_up(coords, values, shape):
    sparse_shape = tuple(shape[: len(coords)])
    mask, sums = np.zeros(sparse_shape, bool), np.zeros(shape, values.dtype)
    mask[tuple(coords)] = True
    np.add.at(sums, tuple(coords), values)
    return Sparse.at(mask, sums)


def from_csr(offsets, columns, values, shape):
    rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    row_shape = shape[: len(shape) - values.ndim]
    return add_up([*np.unravel_index(rows, row_shape), columns], values, shape)


def constructor_sample(layout, shape, count, block=(), order="random", hub=0.0):
    """`count` positions, repeats among them; the share `hub` of them are one and the same."""

    def positions(draw):
        rng, size = draw.rng(5), int(np.prod(shape))
        keys = np.where(rng.random(count) < hub, size // 2, rng.integers(max(size, 1), size=count))
        if order == "canonical":
            keys = np.sort(rng.choice(size, count, replace=False))
        elif order == "sorted":
            keys = np.sort(keys)
        elif order == "by column":
            keys = keys[np.argsort(keys % shape[-1])]
        return keys, rng.choice(["int32", "int64"])

    def coords(draw):
        keys, dtype = positions(draw)
        return np.array(np.unravel_index(keys, shape), dtype)

    def offsets(draw):
        keys, dtype = positions(draw)
        lengths = np.bincount(keys // max(shape[-1], 1), minlength=int(np.prod(shape[:-1])))
        return np.concatenate([[0], np.cumsum(lengths)]).astype(dtype)

    def columns(draw):
        keys, dtype = positions(draw)
        rows, columns = np.divmod(keys, max(shape[-1], 1))
        return columns[np.argsort(rows, kind="stable")].astype(dtype)

    indices = [Operand(coords)] if layout == "coo" else [Operand(offsets), Operand(columns)]
    return Sample(*indices, dense(count, *block), sizes(*shape, *block), result=Result(layout))


def uneven_coordinates():
    """Of a CSR batch whose members have 1 and 5 entries, backwards."""
    coords = literal([[1, 1, 1, 1, 1, 0], [1, 1, 0, 0, 0, 1], [2, 0, 2, 1, 0, 2]], "i64")
    return Sample(coords, dense(6), sizes(2, 2, 3), result=CSR)


def constructor_samples(layout):
    return [
        constructor_sample(layout, (5, 7), 20),
        constructor_sample(layout, (5, 7), 20, order="sorted"),
        constructor_sample(layout, (5, 7), 20, order="canonical"),
        constructor_sample(layout, (3, 4, 5), 30),
        constructor_sample(layout, (3, 4, 5), 30, order="by column"),
        constructor_sample(layout, (40, 500), 12, order="by column"),
        constructor_sample(layout, (5, 7), 20, block=(3,)),
        constructor_sample(layout, (5, 7), 0),
        constructor_sample(layout, (0, 7), 0),
        constructor_sample(layout, (1, 1), 9),
        constructor_sample(layout, (700, 900), 100_000),
        constructor_sample(layout, (700, 900), 100_000, order="canonical"),
        constructor_sample(layout, (7, 90_000), 100_000, hub=0.1),
        constructor_sample(layout, (30, 50, 70), 20_000, block=(4,), order="sorted"),
    ]


def bad_coo(coords, count, shape, *message, on_device=False):
    sample = Sample(literal(coords, "i64"), dense(count), sizes(*shape))
    return Refusal(sample, "!sparse.coo<?x?xf32>", message, on_device=on_device)


def bad_csr(offsets, columns, *message, on_device=False):
    indices = literal(offsets, "i32"), literal(columns, "i32")
    sample = Sample(*indices, dense(len(columns)), sizes(3, 5))
    return Refusal(sample, "!sparse.csr<?x?xf32>", message, on_device=on_device)


def from_dense(x, result):
    block_axes = tuple(range(x.ndim - result.dense_dims, x.ndim))
    return Sparse.at((x != 0).any(block_axes), x)


def full_like(x, value):
    return like(x, np.full(x.shape, value))


def mask_as(x, model, result):
    block = x.shape[x.ndim - result.dense_dims :]
    return Sparse.at(model.mask, np.broadcast_to(full(x), model.mask.shape + block))


def transpose(x, permutation=None):
    if permutation is None:
        rank = x.sparse_rank if isinstance(x, Sparse) else x.ndim
        permutation = [*range(rank - 2), rank - 1, rank - 2, *range(rank, x.ndim)]
    values = full(x).transpose(permutation)
    if not isinstance(x, Sparse):
        return values
    return Sparse.at(x.mask.transpose(permutation[: x.sparse_rank]), values)


def with_patterns(operands):
    return [*operands, *map(pattern_of, operands[:4])]


HYBRID = Result(dense_dims=1)

RECORDS = [
    Op(
        "from_coo",
        add_up,
        ALL,
        [
            *constructor_samples("coo"),
            uneven_coordinates(),
            constructor_sample("coo", (9,), 12, block=(2, 2)),
        ],
        Accuracy.SUMMED,
        refusals=(
            bad_coo([[0, 1], [2, 17]], 2, (3, 5), "17", "5", on_device=True),
            bad_coo([[0, -4], [2, 1]], 2, (3, 5), "-4"),
            bad_coo([[0, 1], [2, 1]], 7, (3, 5), "2", "7"),
            bad_coo([[0], [2], [1]], 1, (3, 5), "3", "2"),
            bad_coo([[0], [2]], 1, (3, -5), "-5"),
        ),
    ),
    Op(
        "from_csr",
        from_csr,
        ALL,
        constructor_samples("csr"),
        Accuracy.SUMMED,
        refusals=(
            bad_csr([0, 1, 2, 2], [0, 17], "17", "5", on_device=True),
            bad_csr([0, 2, 1, 2], [0, 1], "offset", on_device=True),
            bad_csr([1, 1, 2, 2], [0, 1], "offset"),
            bad_csr([0, 1, 2, 9], [0, 1], "9", "2", on_device=True),
            bad_csr([0, 2], [0, 1], "offset"),
        ),
    ),
    Op(
        "from_dense",
        from_dense,
        ALL,
        [
            Sample(dense(5, 7, zeros=0.6), result=COO),
            Sample(dense(5, 7, zeros=0.6), result=CSR),
            Sample(dense(29, zeros=0.5)),
            Sample(dense(3, 4, 5, zeros=0.6), result=CSR),
            Sample(dense(5, 7, 2, zeros=0.7), result=HYBRID),
            Sample(dense(5, 7, zeros=1.0)),
            Sample(dense(5, 0), result=CSR),
            Sample(literal([0.0, -0.0, np.nan, np.inf]), types=FLOATS),
            Sample(dense(401, 499, zeros=0.5), result=CSR),
            Sample(dense(3, 40_000, zeros=0.9)),
        ],
    ),
    Op("to_dense", full, ALL, [Sample(x) for x in [*SPARSE_VALUES, crowded()]]),
    Op("convert", replace, ALL, [Sample(x, result=r) for x in MATRICES for r in (COO, CSR)]),
    Op("values", lambda x: x.values, ALL, [Sample(x) for x in SPARSE_VALUES]),
    Op(
        "indices",
        lambda x: x.coords,
        FEW_TYPES,
        [Sample(x) for x in with_patterns(SPARSE_VALUES)],
        element=always("i64"),
    ),
    Op(
        "nnz",
        lambda x: x.nnz,
        FEW_TYPES,
        [Sample(x) for x in with_patterns(SPARSE_VALUES)],
        element=always("i64"),
    ),
    Op(
        "with_values",
        Sparse.with_values,
        ALL,
        [
            Sample(sparse(5, 7, fill=exactly(9)), dense(9)),
            Sample(pattern_of(sparse(3, 4, 5, fill=exactly(9))), dense(9)),
            Sample(pattern_of(sparse(5, 7, fill=exactly(9))), dense(9, 2, 3)),
            Sample(sparse(5, 7, fill=exactly(9), block=(3,)), dense(9)),
            Sample(uneven(3, 4), dense(6)),
            Sample(blank(5, 7), dense(0, 4)),
        ],
        refusals=(
            Refusal(
                Sample(csr(5, 7, fill=exactly(9)), dense(11)), "!sparse.csr<?x?xf32>", ("9", "11")
            ),
        ),
    ),
    Op(
        "full_like",
        full_like,
        ALL,
        [
            *(Sample(x, dense()) for x in [*SPARSE_VALUES, dense(), dense(3, 37), dense(0, 2)]),
            Sample(dense(300_007), dense()),
            Sample(sparse(5, 7), 0),
            Sample(dense(3, 4), 3, types=NUMBERS),
            *(Sample(sparse(5, 7), literal(1, "i32"), result=Result(element=e)) for e in ALL),
            Sample(dense(3, 4), literal(2.5, "f64"), result=Result(element="f32"), types=ORDERED),
        ],
    ),
    Op(
        "mask_as",
        mask_as,
        ALL,
        [
            *(Sample(dense(*shape), sparse(5, 7)) for shape in [(5, 7), (7,), (5, 1), ()]),
            Sample(dense(3, 1, 5), pattern_of(sparse(3, 4, 5))),
            Sample(dense(29), sparse(29)),
            Sample(dense(5, 7, 3), sparse(5, 7), result=HYBRID),
            Sample(dense(7, 16), pattern_of(sparse(5, 7)), result=HYBRID),
            Sample(dense(5, 7), sparse(5, 7, block=(3,))),
            Sample(dense(5, 7), blank(5, 7)),
            Sample(dense(5, 0), sparse(5, 0)),
            Sample(coo(5, 7), csr(5, 7)),
            Sample(sparse(5, 7), sparse(5, 7, pattern=0)),
            Sample(sparse(3, 4, 5, block=(2,)), pattern_of(sparse(3, 4, 5)), result=HYBRID),
            Sample(sparse(2, 3, 4), uneven(3, 4)),
            Sample(blank(5, 7), sparse(5, 7)),
            Sample(wide(), wide()),
            Sample(dense(150, 4000), wide()),
            Sample(dense(150), tall()),
        ],
        refusals=(
            Refusal(Sample(dense(5, 6), csr(5, 7)), "!sparse.csr<?x?xf32>", ("6", "7")),
            Refusal(Sample(csr(4, 7), csr(5, 7)), "!sparse.csr<?x?xf32>", (r"4\D+7", r"5\D+7")),
        ),
    ),
    Op(
        "transpose",
        transpose,
        ALL,
        [
            *(Sample(x) for x in [*MATRICES, tall(), crowded()]),
            Sample(sparse(300, 2500, fill=uniform(0.1)), types=("f32",)),
            Sample(coo(5, 7), result=CSR),
            Sample(sparse(3, 4, 5), permutation=[2, 0, 1]),
            Sample(sparse(3, 4, 5), permutation=[1, 0, 2]),
            Sample(sparse(3, 4, 5), permutation=[0, 1, 2]),
            Sample(sparse(5, 7, block=(2, 3)), permutation=[1, 0, 3, 2]),
            Sample(sparse(40, 50, 60), permutation=[2, 1, 0]),
            *(Sample(dense(*shape)) for shape in [(5, 7), (2, 33, 17), (0, 3), (401, 499)]),
            Sample(dense(2, 3, 4, 5), permutation=[3, 0, 2, 1]),
            Sample(dense(3, 4, 5), permutation=[-1, 0, 1]),
            Sample(dense(40, 50, 60), permutation=[1, 0, 2]),
        ],
        refusals=(
            Refusal(Sample(dense(2, 3), permutation=[0, 0]), "tensor<?x?xf32>", ("permutation",)),
        ),
    ),
]
