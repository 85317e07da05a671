"""The ops of arith, math and complex on tensors, against NumPy."""

import itertools
import operator

import numpy as np
import pytest
import scipy.special
from support.compare import assert_close

from upstream.notation import tensor


def check(sparse_run, operands, cases):
    """Each case is an op's text, with T for the operands' type, and its result."""
    type_ = tensor(operands[0])
    lines, types = [], [tensor(want) for want in cases.values()]
    for position, text in enumerate(cases):
        cast = f" to {types[position]}" if text.endswith("!") else ""
        lines.append(f"%{position} = {text.rstrip('!')} : {type_}{cast}\n")
    results = ", ".join(f"%{position}" for position in range(len(cases)))
    graph = (
        f"func.func @main(%x: {type_}, %y: {type_}) -> ({', '.join(types)}) {{\n"
        f"{''.join(lines)}return {results} : {', '.join(types)}\n}}"
    )
    got = sparse_run.evaluate(graph, operands, [".npy"] * len(cases))
    for found, (text, want) in zip(got, cases.items(), strict=True):
        try:
            assert_close(found, want, rtol=1e-14)
        except AssertionError as error:
            raise AssertionError(f"{text}: {error}") from None


def pairs(left, right, dtype):
    return [np.array(side, dtype) for side in zip(*itertools.product(left, right), strict=True)]


def unsigned(x):
    return x.view(f"u{x.itemsize}")


def edges(dtype):
    limits = np.iinfo(dtype)
    return [limits.min, limits.min + 1, -77, -2, -1, 0, 1, 2, 3, 100, limits.max]


ORDERS = ["lt", "le", "gt", "ge"]


@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_integers_wrap_and_may_count_as_unsigned(sparse_run, dtype):
    x, y = pairs(edges(dtype), edges(dtype), dtype)
    u, v = unsigned(x), unsigned(y)
    cases = {
        "arith.subi %x, %y": x - y,
        "arith.andi %x, %y": x & y,
        "arith.ori %x, %y": x | y,
        "arith.xori %x, %y": x ^ y,
        "arith.maxui %x, %y": np.maximum(u, v).view(dtype),
        "arith.minsi %x, %y": np.minimum(x, y),
        "arith.uitofp %x!": u.astype(np.float64),
        "arith.sitofp %x!": x.astype(np.float64),
        "arith.trunci %y!": y % 2 == 1,
    }
    if dtype is np.int8:
        cases |= {"arith.extui %x!": u.astype(np.int32), "arith.extsi %x!": x.astype(np.int32)}
    else:
        cases |= {"arith.trunci %x!": x.astype(np.int16)}
    for order in ORDERS:
        cases[f"arith.cmpi s{order}, %x, %y"] = getattr(operator, order)(x, y)
        cases[f"arith.cmpi u{order}, %x, %y"] = getattr(operator, order)(u, v)
    check(sparse_run, [x, y], cases)


@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_divisions_round_as_named(sparse_run, dtype):
    x, y = pairs(edges(dtype), [size for size in edges(dtype) if size not in (0, -1)], dtype)
    cases = {
        "arith.divui %x, %y": (unsigned(x) // unsigned(y)).view(dtype),
        "arith.remui %x, %y": (unsigned(x) % unsigned(y)).view(dtype),
        "arith.remsi %x, %y": np.fmod(x, y),
        "arith.floordivsi %x, %y": x // y,
        "arith.ceildivsi %x, %y": x // y + (x % y != 0),
    }
    check(sparse_run, [x, y], cases)


def test_shifts(sparse_run):
    x, y = pairs(edges(np.int32), [0, 1, 7, 30, 31], np.int32)
    cases = {
        "arith.shli %x, %y": x << y,
        "arith.shrsi %x, %y": x >> y,
        "arith.shrui %x, %y": (unsigned(x) >> unsigned(y)).view(np.int32),
    }
    check(sparse_run, [x, y], cases)


def test_flags_are_integers_of_one_bit(sparse_run):
    x, y = pairs([False, True], [False, True], bool)
    cases = {
        "arith.addi %x, %y": x ^ y,
        "arith.andi %x, %y": x & y,
        "arith.ori %x, %y": x | y,
        "arith.maxsi %x, %y": x & y,
        "arith.maxui %x, %y": x | y,
        "arith.cmpi slt, %x, %y": x > y,
        "arith.extsi %x!": -x.astype(np.int32),
        "arith.uitofp %x!": x.astype(np.float32),
    }
    check(sparse_run, [x, y], cases)


@np.errstate(all="ignore")
def test_floats_and_their_special_values(sparse_run):
    special = [-np.inf, -2.5, -0.5, -0.0, 0.0, 0.3, 1.5, 2.5, np.inf, np.nan]
    x, y = pairs(special, special, np.float64)
    unordered = np.isnan(x) | np.isnan(y)
    cases = {
        "arith.divf %x, %y": x / y,
        "arith.maximumf %x, %y": np.maximum(x, y),
        "arith.minnumf %x, %y": np.fmin(x, y),
        "arith.truncf %x!": x.astype(np.float32),
        "arith.cmpf one, %x, %y": (x != y) & ~unordered,
        "arith.cmpf ueq, %x, %y": (x == y) | unordered,
        "arith.cmpf ord, %x, %y": ~unordered,
        "math.copysign %x, %y": np.copysign(x, y),
        "math.atan2 %x, %y": np.arctan2(x, y),
        "math.powf %x, %y": x**y,
        "math.fma %x, %y, %x": x * y + x,
        "math.round %x": np.trunc(x + np.copysign(0.5, x)),
        "math.roundeven %x": np.round(x),
        "math.isfinite %x": np.isfinite(x),
        "math.erf %x": scipy.special.erf(x),
    }
    for name in ["trunc", "exp2", "log2", "log10", "expm1", "tanh", "sqrt", "isinf"]:
        cases[f"math.{name} %x"] = getattr(np, name)(x)
    for order in ORDERS:
        cases[f"arith.cmpf o{order}, %x, %y"] = getattr(operator, order)(x, y)
        cases[f"arith.cmpf u{order}, %x, %y"] = getattr(operator, order)(x, y) | unordered
    check(sparse_run, [x, y], cases)


def test_the_angle_and_the_sign_of_complex_numbers(sparse_run):
    z = np.array([3 - 4j, -2, 0, 1j])
    graph = """!z = tensor<4xcomplex<f64>>
    func.func @main(%z: !z) -> (tensor<4xf64>, !z) {
      %empty = tensor.empty() : tensor<4xf64>
      %angles = linalg.map ins(%z : !z) outs(%empty : tensor<4xf64>) (%x: complex<f64>, %_: f64) {
        %angle = complex.angle %x : complex<f64>
        linalg.yield %angle : f64
      }
      %signs = linalg.map { complex.sign } ins(%z : !z) outs(%z : !z)
      return %angles, %signs : tensor<4xf64>, !z
    }"""
    angles, signs = sparse_run.evaluate(graph, [z], [".npy"] * 2)
    assert_close(angles, np.angle(z), rtol=1e-14)
    assert_close(signs, np.array([0.6 - 0.8j, -1, 0, 1j]), rtol=1e-14)


def test_floats_become_unsigned(sparse_run):
    x, y = np.array([0.9, 127.5, 128.0, 255.9]), np.array([0.0, 3.7, 2.0**63, 1.5e19])
    cases = {
        "arith.fptoui %x!": x.astype(np.uint8).view(np.int8),
        "arith.fptoui %y!": y.astype(np.uint64).view(np.int64),
    }
    check(sparse_run, [x, y], cases)
