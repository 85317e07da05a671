"""The dense ops where finite differences say nothing: at kinks, at zeros and near overflow."""

import math

import numpy as np
import pytest
import torch
from support.jobs import OPTIMISED, UNOPTIMISED, run_jobs

from cases.notation import coo, f32, graph_case, op_case, vjp_case

INF, NAN = np.inf, np.nan


def like_pytorch(name, function, inputs, attributes=None, rtol=1e-5, atol=0.0):
    """The op's values, and its gradients for a cotangent of ones."""
    tensors = [torch.tensor(x, requires_grad=x.dtype.kind == "f") for x in inputs]
    y = function(*tensors)
    y.sum().backward()
    gradients = {i: x.grad.numpy() for i, x in enumerate(tensors) if x.requires_grad}
    result = y.detach().numpy()
    dout = np.ones_like(result)
    return vjp_case(name, inputs, result, dout, gradients, attributes, rtol=rtol, atol=atol)


def clamp_on_and_beyond_its_bounds():
    """The gradients are PyTorch 2.16's. Older versions give `x` all of it on a bound."""
    x = f32([-1, 0, 1, 2, 3, -INF, NAN, 0, 1, 2, 5, 0])
    low, high = f32([0] * 7 + [1, 1, 1, 3, 3]), f32([2] * 7 + [1] * 5)
    gradients = {
        0: f32([0, 0.5, 1, 0.5, 0, 0, 1, 0, 1, 0, 0, 0]),
        1: f32([1, 0.5, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0]),
        2: f32([0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 1, 1]),
    }
    yield vjp_case("clamp", [x, low, high], np.clip(x, low, high), np.ones_like(x), gradients)
    text = """func.func private @f(%x: !vector) -> !vector {
      %y = sparse.clamp %x, 0, 2 : !vector
      return %y : !vector
    }
    func.func @main(%x: !vector, %dy: !vector) -> (!vector, !vector) {
      %y, %dx = sparse.vjp @f(%x, %dy) : (!vector, !vector) -> (!vector, !vector)
      return %y, %dx : !vector, !vector
    }"""
    yield graph_case(text, [x, np.ones_like(x)], [np.clip(x, 0, 2), f32(x == 1)])
    yield op_case("clamp", [f32([1, 1]), f32([NAN, 0]), f32([2, NAN])], [f32([NAN, NAN])])


def flat_and_singular_points():
    yield like_pytorch("sign", torch.sign, [f32([-2, 0, 3, INF])])
    y, x = f32([0, 0, 0, 1, -0.0]), f32([0, 1, -1, 0, -1])
    yield like_pytorch("atan2", torch.atan2, [y, x])
    rows = f32([[0, 0, 0], [0, 3, -4]])
    yield like_pytorch("norm", lambda x: torch.linalg.vector_norm(x, dim=1), [rows], {"axes": [1]})


def norms_do_not_overflow_or_vanish():
    for dtype, scales in [
        (np.float32, [1e-36, 1e-25, 1e25, 6e37]),
        (float, [1e-300, 1e-160, 3e307]),
    ]:
        x = (np.array(scales)[:, None] * [3, -4, 0]).astype(dtype)
        norms, slopes = 5 * np.array(scales, dtype), np.array([[0.6, -0.8, 0]] * len(x), dtype)
        yield vjp_case(
            "norm", [x], norms, np.ones_like(norms), {0: slopes}, {"axes": [1]}, rtol=1e-5
        )
    yield op_case("norm", [np.full(4, 300, np.float16)], [np.array(600, np.float16)])


def logarithms_do_not_overflow():
    rows = f32([[1000, 1000], [-1000, -1001], [-INF, 2]])
    yield like_pytorch("logsumexp", lambda x: x.logsumexp(1), [rows], {"axes": [1]}, rtol=1e-4)
    # PyTorch gives NaN for the gradient here. Ours is that of `softmax`.
    yield vjp_case("logsumexp", [f32([-INF, -INF])], f32(-INF), f32(1), {0: f32([0, 0])})
    x, slopes = coo({(0, 0): 5, (0, 1): 5}), coo({(0, 0): 0.5, (0, 1): 0.5})
    y = f32([5 + math.log(2), -INF])
    yield vjp_case("logsumexp", [x], y, f32([1, 1]), {0: slopes}, {"axes": [1]}, rtol=1e-6)
    loss = torch.nn.functional.binary_cross_entropy_with_logits
    logits, targets = f32([0, 0, 1e4, -1e4, 1e30, 3]), f32([0, 1, 0, 1, 1, 0.25])
    yield like_pytorch("binary_cross_entropy", loss, [logits, targets])
    tiny = f32(math.log1p(math.exp(-30)))
    yield op_case("binary_cross_entropy", [f32([30, -30]), f32([1, 0])], [tiny], rtol=1e-5)


def ignored_rows_may_hold_anything():
    attributes = {"ignore_index": -100}
    logits, labels = f32([[NAN, INF], [0, 0], [-INF, -INF]]), np.array([-100, 1, -100])
    slopes = f32([[0, 0], [0.5, -0.5], [0, 0]])
    loss = f32(math.log(2))
    yield vjp_case(
        "cross_entropy", [logits, labels], loss, f32(1), {0: slopes}, attributes, rtol=1e-6
    )
    inputs = [f32([[1, 2], [3, 4]]), np.array([-100, -100])]
    yield like_pytorch("cross_entropy", torch.nn.functional.cross_entropy, inputs, attributes)


def cofactors_survive_a_product_that_vanishes():
    x = f32([1e-30, 1e-30, 3])
    yield vjp_case("prod", [x], f32(0), f32(1), {0: f32([3e-30, 3e-30, 0])}, rtol=1e-6)


def the_fourth_derivative_of_a_product_of_zeros():
    """Along `v` four times, it is `4! * prod(v)`."""
    text = """func.func private @d0(%x: !vector, %v: !vector) -> !scalar {
      %y = sparse.prod %x : (!vector) -> !scalar
      return %y : !scalar
    }"""
    for order, name in enumerate(["private @d1", "private @d2", "private @d3", "@main"]):
        text += f"""
    func.func {name}(%x: !vector, %v: !vector) -> !scalar {{
      %y, %dx = sparse.grad @d{order}(%x, %v) : (!vector, !vector) -> (!scalar, !vector)
      %terms = sparse.multiply %dx, %v : !vector
      %slope = sparse.sum %terms : (!vector) -> !scalar
      return %slope : !scalar
    }}"""
    yield graph_case(text, [f32([0, 0, 0, 0]), f32([2, 3, 5, 7])], [f32(24 * 210)])


def rows_far_from_the_origin_keep_their_digits():
    rng = np.random.default_rng(0)
    x = f32(1e6 + rng.standard_normal((3, 100)))
    exact = torch.nn.functional.layer_norm(torch.tensor(x).double(), [100]).float().numpy()
    yield op_case("layer_norm", [x, f32(np.ones(100)), f32(np.zeros(100))], [exact], atol=1e-5)


def running_sums_do_not_drift():
    for dtype in (np.float32, np.float64):
        for shape in [(1_000_003,), (20, 20_000)]:
            term = dtype(0.11)
            exact = np.arange(1, shape[-1] + 1, dtype=np.longdouble) * term
            want = np.broadcast_to(exact.astype(dtype), shape)
            x, rtol = np.full(shape, term), np.finfo(dtype).eps
            yield op_case("cumsum", [x], [want], {"axis": -1}, rtol=rtol)


CASES = [
    clamp_on_and_beyond_its_bounds,
    flat_and_singular_points,
    norms_do_not_overflow_or_vanish,
    logarithms_do_not_overflow,
    ignored_rows_may_hold_anything,
    cofactors_survive_a_product_that_vanishes,
    the_fourth_derivative_of_a_product_of_zeros,
    rows_far_from_the_origin_keep_their_digits,
    running_sums_do_not_drift,
]


@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_hard_points(sparse_run, device, mode):
    run_jobs(sparse_run, [job for case in CASES for job in case()], mode)
