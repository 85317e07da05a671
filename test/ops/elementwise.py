"""The ops for which the compiler generates code."""

import operator

import numpy as np
import scipy.special
from support.values import DTYPES

from ops.operands import (
    ANY,
    POSITIVE,
    Domain,
    blank,
    coo,
    crowded,
    csr,
    dense,
    literal,
    mask,
    sparse,
    uneven,
)
from ops.record import (
    ALL,
    COMPLEX,
    DENSE,
    FLOATS,
    INEXACT,
    INTEGERS,
    NUMBERS,
    ORDERED,
    REALS,
    Accuracy,
    Op,
    Refusal,
    Result,
    Sample,
    always,
    real_part,
)
from ops.reference import elementwise

SPECIAL = literal([0.0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 6, 7])
WITHIN_ONE = Domain(0.05, 0.9)
ABOVE_ONE = Domain(1.25, 4.0, signed=False)
UP_TO_EIGHT = Domain(0.1, 8.0)
FEW_VALUES = Domain(integers=(-2, 2))


def softplus(x):
    return np.logaddexp(0, x)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x, approximate=False):
    if approximate:
        # `(1 + tanh(u)) / 2`, without its cancellation.
        return x * sigmoid(2 * np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))
    return x * scipy.special.ndtr(x)


def leaky_relu(x, slope):
    return np.where(x > 0, x, slope * x)


def elu(x, alpha=1.0):
    return np.where(x > 0, x, alpha * np.expm1(x))


def unary(name, function, types, domain=ANY, accuracy=Accuracy.POINTWISE, given=None, **record):
    """`given` holds the attributes of every sample."""
    given = given or {}
    samples = [
        Sample(dense(37), **given),
        Sample(sparse(5, 7), **given),
        Sample(uneven(3, 4, block=(3,)), **given),
        Sample(dense(), **given),
        Sample(dense(2, 0), **given),
        Sample(blank(5, 7), **given),
        Sample(sparse(5, 7), result=DENSE, types=REALS, differentiable=False, **given),
        Sample(SPECIAL, types=FLOATS, differentiable=False, **given),
    ]
    if "i32" not in types:
        refusal = Refusal(Sample(dense(3), **given), "tensor<?xi32>", ("i32",), "i32")
        record["refusals"] = (refusal,)
    return Op(name, elementwise(function), types, samples, accuracy, (domain,), **record)


def binary_samples(**attributes):
    return [
        Sample(dense(37), dense(37), **attributes),
        Sample(dense(5, 1), dense(19), **attributes),
        Sample(dense(2, 3, 4), dense(3), axis=1, **attributes),
        Sample(dense(), dense(3, 4), **attributes),
        Sample(dense(0, 3), dense(3), **attributes),
        Sample(sparse(5, 7), dense(7), **attributes),
        Sample(coo(5, 7), csr(5, 7, pattern=0), **attributes),
        Sample(blank(5, 7), dense(), **attributes),
        Sample(uneven(3, 4), dense(2, 1, 4), **attributes),
        Sample(dense(3, 5), 2, types=NUMBERS, **attributes),
        Sample(dense(1031, 101), dense(101), **attributes),
    ]


def extremum(name, function):
    both = literal([1, np.nan, np.nan, np.inf]), literal([np.nan, 1, np.nan, -np.inf])
    samples = [
        *binary_samples(),
        Sample(sparse(5, 7), sparse(5, 7)),
        Sample(sparse(5, 7), dense(5, 7), result=DENSE),
        Sample(*both, types=FLOATS),
    ]
    return Op(name, elementwise(function), ORDERED, samples, kinked=True)


CLAMP_SAMPLES = [
    Sample(dense(37), dense(37), dense(37)),
    Sample(dense(5, 1), dense(19), dense()),
    Sample(dense(3, 5), 0, 1),
    Sample(dense(0, 3), dense(3), 1),
    Sample(sparse(5, 7), dense(7), 1),
    Sample(sparse(5, 7), 0.5, 1.5, types=FLOATS, result=DENSE),
    Sample(sparse(5, 7), sparse(5, 7), 1),
    Sample(blank(5, 7), 0, 1),
    Sample(uneven(3, 4, block=(3,)), dense(3), 1),
    Sample(SPECIAL, -1, 2, types=FLOATS, differentiable=False),
]


def compare(x, y, predicate):
    return getattr(operator, predicate)(x, y)


def compare_samples():
    ties = literal([0, 1, 1, 0, 1]), literal([0, 1, 0, 1, 1])
    special = literal([np.nan, 1, np.nan, 0.0, np.inf]), literal([1, np.nan, np.nan, -0.0, np.inf])
    samples = binary_samples(predicate="lt")
    for sample in samples:
        sample.types = tuple(element for element in sample.types if element in ORDERED)
    for predicate in ["eq", "ne", "lt", "le", "gt", "ge"]:
        types = ALL if predicate in ("eq", "ne") else ORDERED
        samples += [
            Sample(dense(5, 19), dense(19), types=types, predicate=predicate),
            Sample(*ties, types=types, predicate=predicate),
            Sample(*special, types=FLOATS, predicate=predicate),
        ]
    parts = literal([1 + 2j, 1 + 2j, 1 + 2j]), literal([1 + 2j, 1 + 3j, 2 + 2j])
    return [*samples, Sample(*parts, types=COMPLEX, predicate="eq")]


def cast(x, result):
    dtype = DTYPES[result.element]

    def saturate(value):
        limits = np.iinfo(dtype)
        return 0 if value != value else int(min(max(value, limits.min), limits.max))

    def convert(array):
        if dtype.kind not in "iu":
            return array
        # Python's numbers hold the limits of i64 exactly.
        return np.array([*map(saturate, array.ravel().tolist())], np.int64).reshape(array.shape)

    return elementwise(convert)(x, result=result)


def cast_samples():
    extremes = literal([0.9, -0.9, 127.5, -128.5, 255.5, 300, 4e4, -4e4, 3e9, -3e9, 1e19, -1e19])
    samples = []
    for element in ALL:
        result, sources = Result(element=element), ALL if element in COMPLEX else ORDERED
        samples += [Sample(dense(37, zeros=0.2), result=result, types=sources)]
        if element in INTEGERS:
            samples += [Sample(x, result=result, types=FLOATS) for x in (SPECIAL, extremes)]
    return [
        *samples,
        Sample(sparse(5, 7), result=Result(element="f64"), types=ORDERED),
        Sample(sparse(5, 7, block=(3,)), result=Result(element="i1"), types=ORDERED),
        Sample(blank(5, 7), result=Result(element="f16"), types=ORDERED),
        Sample(uneven(3, 4), result=Result(element="f32"), types=ORDERED),
        Sample(dense(0, 3), result=Result(element="i32"), types=ORDERED),
        Sample(crowded(), result=Result(element="bf16"), types=FLOATS),
    ]


SELECT_SAMPLES = [
    Sample(mask(dense(37)), dense(37), dense(37)),
    Sample(mask(dense(5, 1)), dense(19), dense(2, 1, 1)),
    Sample(mask(dense()), dense(3, 4), dense(4)),
    Sample(mask(dense(0)), dense(0), dense()),
    Sample(mask(dense(3, 5)), dense(3, 5), 0, types=NUMBERS),
    Sample(mask(sparse(5, 7)), sparse(5, 7, pattern=0), sparse(5, 7, pattern=0)),
    Sample(mask(dense(7)), sparse(5, 7), dense(5, 1)),
    Sample(mask(dense(7)), blank(5, 7), dense(5, 1)),
    Sample(mask(dense(2, 1, 1)), uneven(3, 4), dense(4)),
    Sample(mask(dense(1031, 1)), dense(1031, 101), dense(101)),
]

EXACT = Accuracy.EXACT

RECORDS = [
    unary("abs", np.abs, NUMBERS, element=real_part),
    unary("negate", np.negative, NUMBERS, accuracy=EXACT),
    unary("square", np.square, NUMBERS),
    unary("sqrt", np.sqrt, INEXACT, POSITIVE),
    unary("rsqrt", lambda x: 1 / np.sqrt(x), INEXACT, POSITIVE),
    unary("exp", np.exp, INEXACT),
    unary("expm1", np.expm1, INEXACT),
    unary("log", np.log, INEXACT, POSITIVE),
    unary("log1p", np.log1p, INEXACT, POSITIVE),
    unary("sin", np.sin, INEXACT),
    unary("cos", np.cos, INEXACT),
    unary("tan", np.tan, INEXACT, Domain(0.1, 1.2)),
    unary("asin", np.arcsin, FLOATS, WITHIN_ONE),
    unary("acos", np.arccos, FLOATS, WITHIN_ONE),
    unary("atan", np.arctan, FLOATS),
    unary("sinh", np.sinh, INEXACT),
    unary("cosh", np.cosh, INEXACT),
    unary("tanh", np.tanh, INEXACT, Domain(0.1, 1.2)),
    unary("asinh", np.arcsinh, FLOATS),
    unary("acosh", np.arccosh, FLOATS, ABOVE_ONE),
    unary("atanh", np.arctanh, FLOATS, WITHIN_ONE),
    unary("erf", scipy.special.erf, FLOATS),
    unary("sigmoid", sigmoid, INEXACT),
    unary("silu", lambda x: x * sigmoid(x), FLOATS),
    unary("softplus", softplus, FLOATS),
    unary("relu", lambda x: np.maximum(x, 0), REALS, accuracy=EXACT),
    unary("relu6", lambda x: np.clip(x, 0, 6), REALS, UP_TO_EIGHT, EXACT, kinked=True),
    unary("leaky_relu", leaky_relu, FLOATS, given={"slope": 0.2}),
    unary("elu", elu, FLOATS, given={"alpha": 1.5}),
    unary("gelu", gelu, FLOATS),
    unary("gelu", gelu, FLOATS, Domain(0.25, 1.5), given={"approximate": True}),
    unary("sign", np.sign, ALL),
    unary("floor", np.floor, REALS, UP_TO_EIGHT, EXACT, kinked=True),
    unary("ceil", np.ceil, REALS, UP_TO_EIGHT, EXACT, kinked=True),
    unary("round", np.round, REALS, UP_TO_EIGHT, EXACT, kinked=True),
    unary("conj", np.conj, NUMBERS, accuracy=EXACT),
    unary("real", np.real, NUMBERS, accuracy=EXACT, element=real_part),
    unary("imag", np.imag, NUMBERS, accuracy=EXACT, element=real_part),
    unary("isnan", np.isnan, NUMBERS, element=always("i1")),
    Op("cast", cast, ALL, cast_samples(), Accuracy.POINTWISE),
    Op(
        "pow",
        elementwise(np.power),
        NUMBERS,
        [
            *binary_samples(),
            Sample(2, dense(3, 5)),
            Sample(sparse(5, 7), 0.5, types=INEXACT),
            Sample(literal([-2, -1.5, 0, 3]), 3, types=FLOATS),
        ],
        Accuracy.POINTWISE,
        domains=(POSITIVE, Domain(integers=(0, 9))),
    ),
    Op(
        "atan2",
        elementwise(np.arctan2),
        FLOATS,
        [
            *binary_samples(),
            Sample(SPECIAL, literal([[0.0], [-0.0], [-np.inf]]), differentiable=False),
        ],
        Accuracy.POINTWISE,
    ),
    Op("clamp", elementwise(np.clip), ORDERED, CLAMP_SAMPLES, kinked=True),
    extremum("maximum", np.maximum),
    extremum("minimum", np.minimum),
    Op(
        "compare",
        elementwise(compare),
        ALL,
        compare_samples(),
        domains=(FEW_VALUES,),
        element=always("i1"),
        refusals=(
            Refusal(Sample(dense(3), dense(3), predicate="less"), "tensor<?xi1>", ("predicate",)),
            Refusal(
                Sample(dense(3), dense(3), predicate="lt"), "tensor<?xi1>", ("complex",), COMPLEX[0]
            ),
        ),
    ),
    Op("select", elementwise(np.where), ALL, SELECT_SAMPLES),
]
