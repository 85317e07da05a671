"""The elementwise ops that merge patterns: add, subtract, multiply, divide, and two gradients."""

import numpy as np
from support.values import Sparse

from ops.operands import (
    ANY,
    DIVISORS,
    blank,
    coo,
    crowded,
    csr,
    dense,
    entries,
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
    CSR,
    DENSE,
    FLOATS,
    INEXACT,
    NUMBERS,
    SIGNED,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
)
from ops.reference import aligned, elementwise, first, full, intersection, like, presence, sum_to

MATRIX = "!sparse.csr<?x?xf32>"

# Two shapes and the attributes that align them.
BROADCASTS = [
    ((), (), {}),
    ((37,), (37,), {}),
    ((5, 19), (5, 19), {}),
    ((5, 19), (19,), {}),
    ((19,), (5, 19), {}),
    ((5, 19), (5, 1), {}),
    ((5, 1), (1, 7), {}),
    ((3, 4), (), {}),
    ((1,), (3, 4), {}),
    ((2, 3, 4, 5), (2, 1, 4, 1), {}),
    ((2, 1, 3, 1, 2), (1, 4, 1, 3, 2), {}),
    ((2, 3, 4), (3,), {"axis": 1}),
    ((2, 3), (2, 3, 4), {"axis": 0}),
    ((2, 3, 4, 5), (3, 1), {"axis": 1}),
    ((2, 3, 4), (4,), {"axis": -1}),
    ((0, 3), (3,), {}),
    ((4, 1), (1, 0), {}),
    ((100_003,), (100_003,), {}),
    ((1031, 128), (128,), {}),
    ((1031, 101), (1031, 1), {}),
    ((33_335, 3), (3,), {}),
    ((8, 33, 20, 21), (33,), {"axis": 1}),
    ((), (100_003,), {}),
]

# Two sparse operands with different patterns.
SPARSE_PAIRS = [
    (coo(5, 7), coo(5, 7)),
    (csr(5, 7), csr(5, 7)),
    (coo(5, 7), csr(5, 7)),
    (csr(5, 7), sparse(5, 7, fill=uniform(1))),
    (sparse(29), sparse(29)),
    (coo(3, 4, 2, 5), coo(3, 4, 2, 5)),
    (csr(3, 4, 5), csr(3, 4, 5)),
    (uneven(3, 4), sparse(2, 3, 4)),
    (sparse(5, 7, block=(3,)), sparse(5, 7, block=(3,))),
    (sparse(5, 7, block=(16,)), sparse(5, 7, block=(16,))),
    (sparse(6, block=(2, 5)), sparse(6, block=(2, 5))),
    (sparse(5, 7, block=(3,)), sparse(5, 7, block=(1,))),
    (sparse(5, 7), blank(5, 7)),
    (blank(5, 7), sparse(5, 7)),
    (wide(), wide()),
    (crowded(), crowded()),
    (scattered(), scattered()),
    (sparse(90, 101, block=(33,)), sparse(90, 101, block=(33,))),
]

EQUAL_PATTERNS = [
    (sparse(5, 7), sparse(5, 7, pattern=0)),
    (sparse(2, 4, 5, block=(3,)), sparse(2, 4, 5, block=(3,), pattern=0)),
    (blank(5, 7), blank(5, 7)),
    (uneven(3, 4), uneven(3, 4, pattern=0)),
    (sparse(0, 7), sparse(0, 7)),
    (sparse(5, 0), sparse(5, 0)),
    (sparse(5, 7, block=(0,)), sparse(5, 7, block=(0,), pattern=0)),
    (crowded(), crowded(pattern=0)),
]

# A sparse operand, a dense one that broadcasts to it, and attributes.
BIASES = [
    (coo(5, 7), dense(5, 7), {}),
    (csr(5, 7), dense(7), {}),
    (sparse(5, 7), dense(5, 1), {}),
    (sparse(5, 7), dense(5), {"axis": 0}),
    (sparse(5, 7), dense(), {}),
    (sparse(23), dense(23), {}),
    (sparse(3, 4, 5), dense(4, 5), {}),
    (sparse(3, 4, 5), dense(3, 1, 5), {}),
    (sparse(5, 7, block=(3,)), dense(3), {}),
    (sparse(5, 7, block=(3,)), dense(5, 7, 1), {}),
    (sparse(5, 7, block=(8,)), dense(7, 8), {}),
    (blank(5, 7), dense(7), {}),
    (sparse(0, 7), dense(7), {}),
    (wide(), dense(150, 1), {}),
    (tall(), dense(150), {}),
    (crowded(), dense(401, 499), {}),
    (sparse(90, 101, block=(33,)), dense(33), {}),
]


def dense_samples():
    return [Sample(dense(*x), dense(*y), **attributes) for x, y, attributes in BROADCASTS]


def common_samples(absent_is_fine=ALL):
    """`absent_is_fine` lists the types in which the second operand may lack an entry."""
    partial = {"types": absent_is_fine}
    return [
        *dense_samples(),
        *(Sample(x, y) for x, y in EQUAL_PATTERNS),
        *(Sample(x, y, **partial) for x, y in SPARSE_PAIRS),
        Sample(coo(5, 7), coo(5, 7), result=CSR, **partial),
        Sample(csr(5, 7), coo(5, 7), result=COO, **partial),
        Sample(sparse(5, 7), sparse(5, 7), result=DENSE, **partial),
        *(Sample(x, y, **attributes) for x, y, attributes in BIASES),
        *(Sample(y, x, **attributes) for x, y, attributes in BIASES[:10:3]),
        *(Sample(x, y, result=DENSE, **attributes) for x, y, attributes in BIASES[::3]),
        *(Sample(y, x, result=DENSE, **partial, **attributes) for x, y, attributes in BIASES[:5]),
        Sample(dense(401, 499), crowded(), result=DENSE, **partial),
        Sample(dense(3, 5), 3, types=NUMBERS),
        Sample(-0.5, dense(3, 5), types=INEXACT),
        Sample(sparse(5, 7), 2, types=NUMBERS),
    ]


def gradient_samples(operands_of):
    """Samples of an explicit gradient. `operands_of(dout)` gives the operands after `x` and `y`."""
    samples = []
    for number, (x, y, attributes) in enumerate(BROADCASTS):
        shapes = aligned([np.broadcast_to(0, x), np.broadcast_to(0, y)], attributes.get("axis", -1))
        rest = operands_of(dense(*np.broadcast(*shapes).shape))
        for used in [(0, 1), (number % 2,)]:
            samples += [Sample(dense(*x), dense(*y), *rest, result=Result(used=used), **attributes)]
    samples += [Sample(x, y, *operands_of(y)) for x, y in EQUAL_PATTERNS]
    return [
        *samples,
        Sample(sparse(5, 7), dense(7), *operands_of(sparse(5, 7, pattern=0))),
        Sample(sparse(5, 7), dense(5), *operands_of(sparse(5, 7, pattern=0)), axis=0),
        Sample(dense(5, 7), sparse(5, 7), *operands_of(sparse(5, 7, pattern=1))),
        Sample(
            sparse(5, 7, block=(3,)), dense(3), *operands_of(sparse(5, 7, block=(3,), pattern=0))
        ),
        Sample(blank(5, 7), dense(7), *operands_of(blank(5, 7))),
        Sample(wide(), dense(150, 1), *operands_of(wide(pattern=0))),
        Sample(tall(), dense(150), *operands_of(tall(pattern=0))),
    ]


def quotient(x, y):
    if np.result_type(x, y).kind != "i":
        return x / y
    return (x - np.fmod(x, y)) // y


def unbroadcast(x, y, dx, dy, axis):
    shapes = [each.shape for each in aligned([full(x), full(y)], axis)]
    return like(x, sum_to(dx, shapes[0])), like(y, sum_to(dy, shapes[1]))


def add_grad(x, y, dout, axis=-1):
    return unbroadcast(x, y, full(dout), full(dout), axis)


def divide_grad(x, y, out, dout, axis=-1):
    divisor = aligned([full(x), full(y)], axis)[1]
    stored = presence(out) if isinstance(out, Sparse) else True
    dx = np.where(stored, full(dout) / np.conj(divisor), 0)
    dy = np.where(stored, -full(dout) * np.conj(full(out) / divisor), 0)
    return unbroadcast(x, y, dx, dy, axis)


SHAPE_REFUSALS = (
    Refusal(Sample(dense(2, 3), dense(4)), "tensor<?x?xf32>", (r"2\D+3", "4")),
    Refusal(Sample(csr(2, 3), csr(3, 3)), MATRIX, (r"2\D+3", r"3\D+3")),
    Refusal(Sample(csr(5, 7), dense(6)), MATRIX, ("7", "6")),
    Refusal(Sample(csr(1, 7), dense(5, 7)), MATRIX, ("stretch",)),
    Refusal(Sample(dense(2, 3), dense(3), axis=2), "tensor<?x?xf32>", ("axis",)),
    Refusal(Sample(dense(3), literal([1, 2, 3], "f64")), "tensor<?xf32>", ("f32", "f64")),
    Refusal(Sample(dense(3), dense(3), axes=0), "tensor<?xf32>", ("axes",)),
)

NOT_FINITE = literal([[np.inf, np.nan], [-np.inf, 2]])
CORNER = entries({(1, 1): 3}, (2, 2))

RECORDS = [
    Op("add", elementwise(np.add), ALL, common_samples(), refusals=SHAPE_REFUSALS),
    Op("subtract", elementwise(np.subtract), NUMBERS, common_samples()),
    Op(
        "multiply",
        elementwise(np.multiply, intersection, zero_if_absent=(0, 1)),
        ALL,
        [
            *common_samples(),
            Sample(CORNER, NOT_FINITE, result=DENSE, types=FLOATS, differentiable=False),
            Sample(NOT_FINITE, CORNER, result=DENSE, types=FLOATS, differentiable=False),
        ],
        Accuracy.POINTWISE,
        refusals=SHAPE_REFUSALS[:4],
    ),
    Op(
        "divide",
        elementwise(quotient, first, zero_if_absent=(0,)),
        NUMBERS,
        [
            *common_samples(absent_is_fine=FLOATS),
            Sample(literal([7, -7, 7, -7, -128]), literal([2, 2, -2, -2, -1]), types=SIGNED),
            Sample(literal([-(2**31)]), literal([-1]), types=("i32",)),
            Sample(literal([-(2**63)]), literal([-1]), types=("i64",)),
            Sample(literal([1, -1, 0, np.inf]), literal([0, 0, 0, np.inf]), types=FLOATS),
            Sample(CORNER, literal([[0, 0], [0, 2]]), result=DENSE),
        ],
        Accuracy.POINTWISE,
        domains=(ANY, DIVISORS),
        refusals=(
            *SHAPE_REFUSALS[:4],
            Refusal(Sample(dense(3), literal([1, 0, 2])), "tensor<?xi32>", ("zero",), "i32", True),
            Refusal(Sample(csr(5, 7), blank(5, 7)), "!sparse.csr<?x?xi8>", ("zero",), "i8"),
        ),
    ),
    Op(
        "add_grad",
        add_grad,
        ALL,
        [
            *gradient_samples(lambda dout: [dout]),
            *(Sample(x, y, x) for x, y in SPARSE_PAIRS),
            Sample(sparse(5, 7), sparse(5, 7), sparse(5, 7), result=Result(used=(1,))),
            Sample(sparse(5, 7), sparse(5, 7), dense(5, 7)),
            Sample(sparse(5, 7), dense(7), dense(5, 7)),
            Sample(dense(5, 7), sparse(5, 7), dense(5, 7)),
        ],
        Accuracy.SUMMED,
    ),
    Op(
        "divide_grad",
        divide_grad,
        INEXACT,
        gradient_samples(lambda dout: [dout, dout]),
        Accuracy.SUMMED,
    ),
]
