"""ATen's ops in ours, with PyTorch's values and gradients, also at kinks.

A rule takes the example of the call's result, then the call's arguments in the order of its
schema, with a `Value` for each tensor.
"""

import inspect
import itertools
import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch._subclasses.fake_tensor import unset_fake_temporarily
from torch.utils._pytree import tree_map_only

from . import _segments
from ._record import Call
from ._values import (
    Shape,
    UnsupportedError,
    Value,
    broadcast,
    cast,
    constant,
    make,
    number_in,
    original,
    reshape,
    shape_of,
    size_of,
    without_unit_axis,
)

Rule = Callable[..., Any]

_SAME_NAMES = """abs acos acosh asin asinh atan atan2 atanh cos cosh erf exp expm1 log log1p maximum
    minimum relu rsqrt sigmoid silu sin sinh sqrt tan tanh"""
_RESHAPES = "view _unsafe_view _reshape_alias unsqueeze squeeze"
#: They take no more from their first argument than its shape, type and device.
_FILLED_LIKE = {"new_zeros": 0, "new_ones": 1, "zeros_like": 0, "ones_like": 1}
READS_NO_ELEMENTS = {f"aten::{n}" for n in (*_FILLED_LIKE, "new_full", "full_like", "new_empty")}


def translate(call: Call, value_of: Callable[[Any], Value]) -> Any:
    """A `Value`, or a list of them if the call has several results."""
    name, arguments = call.name.removeprefix("aten::"), list(call.arguments.values())
    if call.name in READS_NO_ELEMENTS:
        arguments[0] = None
    rule = _RULES.get(name)
    if rule is None or any(each.is_out for each in call.op._schema.arguments):
        raise UnsupportedError(f"we have no op for {name}")
    arguments = tree_map_only(torch.Tensor, value_of, arguments)
    try:
        inspect.signature(rule).bind(call.result, *arguments)
    except TypeError:
        raise UnsupportedError(f"we have no op for {call.op}") from None
    return rule(call.result, *arguments)


def _require(condition: object) -> None:
    if not condition:
        raise UnsupportedError("we have no op for it with these arguments")


def _fixed(number: Any) -> Any:
    """An argument that becomes part of the graph's text."""
    return constant(size_of(number), torch.float64).attributes["number"]


def _operand(operand: Any, dtype: Any) -> Value:
    if isinstance(operand, Value):
        return cast(operand, dtype)
    # PyTorch keeps a number in f32, while we would round it to 0 or Inf.
    number, limits = _fixed(operand), torch.finfo(dtype)
    _require(not limits.max < abs(number) < math.inf)
    _require(dtype is not torch.float16 or not 0 < abs(number) < limits.tiny)
    return constant(number, dtype)


def _broadcast_shape(operands: list[Value]) -> Shape:
    axes = itertools.zip_longest(*(reversed(each.shape) for each in operands), fillvalue=1)
    return tuple(next((size for size in sizes if size != 1), 1) for sizes in axes)[::-1]


def _combine(op: str, operands: list[Value], dtype: Any, **attributes: Any) -> Value:
    shape = _broadcast_shape(operands)
    flat = [without_unit_axis(each) if each.rank else each for each in operands]
    if all(flat) and len(shape) == 3 and "axis" not in attributes:
        return reshape(_combine(op, [*filter(None, flat)], dtype, **attributes), shape)
    narrow = [original(operand, "broadcast") for operand in operands]
    if any(each.op == "broadcast" for each in operands) and _broadcast_shape(narrow) == shape:
        operands = narrow
    return make(op, operands, shape, dtype, **attributes)


def _map(op: str, like: Any, *operands: Any, **attributes: Any) -> Value:
    _require(like.dtype.is_floating_point)
    return _combine(op, [_operand(each, like.dtype) for each in operands], like.dtype, **attributes)


def _scaled(like: Any, operand: Any, factor: Any) -> Any:
    return operand if _fixed(factor) == 1 else _map("multiply", like, operand, factor)


def _add(op: str, like: Any, x: Any, y: Any, factor: Any) -> Value:
    return _map(op, like, x, _scaled(like, y, factor))


def _divide(like: Any, x: Value, y: Any, rounding: str | None = None) -> Value:
    _require(rounding is None)
    return _map("divide", like, x, y)


def _power(like: Any, x: Any, exponent: Any) -> Value:
    _require(not isinstance(exponent, Value))
    if op := {2: "square", 0.5: "sqrt", -0.5: "rsqrt"}.get(_fixed(exponent)):
        return _map(op, like, x)
    _require(exponent != 0)
    return _map("pow", like, x, exponent)


def _compare(predicate: str, _: Any, x: Value, y: Any) -> Value:
    _require(x.dtype.is_floating_point and (not isinstance(y, Value) or y.dtype == x.dtype))
    return _combine("compare", [x, _operand(y, x.dtype)], torch.bool, predicate=predicate)


def _where(like: Any, condition: Value, x: Any, y: Any) -> Value:
    _require(like.dtype.is_floating_point and condition.dtype is torch.bool)
    operands = [condition, _operand(x, like.dtype), _operand(y, like.dtype)]
    return _combine("select", operands, like.dtype)


@cache
def _clamp_passes_gradient_at_bound() -> bool:
    """Releases of PyTorch differ in this."""
    with unset_fake_temporarily(), torch.inference_mode(False), torch.enable_grad():
        x = torch.zeros((), device="cpu", requires_grad=True)
        return bool(torch.autograd.grad(x.clamp(0, 1), x)[0])


def _clamp(
    like: Any, x: Value, low: Any = None, high: Any = None, *, is_open: bool = False
) -> Value:
    """With `is_open`, `x` has no gradient where it equals a bound."""
    _require(like.dtype.is_floating_point)
    x = cast(x, like.dtype)
    is_open = is_open or not _clamp_passes_gradient_at_bound()
    for beyond, bound in zip(("le", "ge") if is_open else ("lt", "gt"), (low, high), strict=True):
        if bound is not None:
            _require(not isinstance(bound, Value) and not math.isnan(_fixed(bound)))
            x = _where(like, _compare(beyond, like, x, bound), bound, x)
    return x


def _elu(like: Any, x: Value, alpha: Any, scale: Any, input_scale: Any) -> Value:
    _require(_fixed(input_scale) == 1)
    scaled: Value = _scaled(like, _map("elu", like, x, alpha=float(_fixed(alpha))), scale)
    return scaled


def _softplus(like: Any, x: Value, beta: Any, threshold: Any) -> Value:
    # From there on PyTorch gives `x`, which differs by less than 1e-10 of it.
    _require(_fixed(beta) == 1 and _fixed(threshold) >= 20)
    return _map("softplus", like, x)


def _convert(like: Any, x: Value, *_: Any) -> Value:
    _require(like.dtype.is_floating_point)
    return cast(x, like.dtype)


def _detach(_: Any, x: Value) -> Value:
    return x if number_in(x) is not None else make("stop_gradient", [x], x.shape, x.dtype)


def _filled(like: Any, number: Any) -> Value:
    number = _fixed(number)
    if not like.dtype.is_floating_point:
        _require(isinstance(number, int))
        return broadcast(constant(number, like.dtype), shape_of(like))
    return broadcast(_operand(number, like.dtype), shape_of(like))


def _reshape(like: Any, x: Value, *arguments: Any) -> Value:
    _require(like.dtype == x.dtype and not any(isinstance(a, torch.dtype) for a in arguments))
    if shape_of(like)[:1] != x.shape[:1]:
        raise UnsupportedError("it changes the first axis")
    return reshape(x, shape_of(like))


def _feature_axis(x: Value, axis: int) -> int:
    if x.rank == 0 or axis % x.rank == 0:
        raise UnsupportedError("it works along the edges")
    return axis % x.rank


def _part(x: Value, axis: int, start: int, length: Any, step: int = 1) -> Value:
    _require(isinstance(x.shape[axis], int) and isinstance(length, int) and length > 0)
    if length == x.shape[axis]:
        return x
    shape = (*x.shape[:axis], length, *x.shape[axis + 1 :])
    bounds = [constant(at, torch.int64) for at in (start, start + (length - 1) * step + 1)]
    return make("slice", [x, *bounds], shape, x.dtype, axis=axis, step=step)


def _slice(like: Any, x: Value, axis: int, start: Any, _: Any, step: Any) -> Value:
    if shape_of(like) == x.shape:
        return x
    axis = _feature_axis(x, axis)
    _require(isinstance(x.shape[axis], int))
    first = slice(None if start is None else _fixed(start), None).indices(x.shape[axis])[0]
    return _part(x, axis, first, shape_of(like)[axis], _fixed(step))


def _select(like: Any, x: Value, axis: int, at: Any) -> Value:
    axis = _feature_axis(x, axis)
    _require(isinstance(x.shape[axis], int))
    return reshape(_part(x, axis, _fixed(at) % x.shape[axis], 1), shape_of(like))


def _split(likes: Any, x: Value, _: Any, axis: int) -> list[Value]:
    axis = _feature_axis(x, axis)
    lengths = [shape_of(like)[axis] for like in likes]
    starts = itertools.accumulate(lengths, initial=0)
    return [_part(x, axis, start, length) for start, length in zip(starts, lengths, strict=False)]


def _concat(like: Any, parts: list[Value], axis: int) -> Value:
    _require(like.dtype.is_floating_point and all(part.rank == like.ndim for part in parts))
    axis, parts = _feature_axis(parts[0], axis), [cast(part, like.dtype) for part in parts]
    if len(parts) == 1:
        return parts[0]
    return make("concat", parts, shape_of(like), like.dtype, axis=axis)


def _stack(like: Any, parts: list[Value], axis: int) -> Value:
    axis %= like.ndim
    raised = [reshape(part, (*part.shape[:axis], 1, *part.shape[axis:])) for part in parts]
    return _concat(like, raised, axis)


def _permute(like: Any, x: Value, order: list[int]) -> Value:
    order = [axis % x.rank for axis in order]
    if order == sorted(order):
        return x
    _require(not x.is_on_edges or order[0] == 0)
    return make("transpose", [x], shape_of(like), x.dtype, permutation=order)


def _transpose(like: Any, x: Value, first: int, second: int) -> Value:
    _require(x.rank)
    order = list(range(x.rank))
    order[first], order[second] = order[second], order[first]
    return _permute(like, x, order)


def _reduce(op: str, like: Any, x: Value, axes: Any, keeps: bool, _: Any = None) -> Value:
    _require(axes and like.dtype.is_floating_point)
    axes = sorted(_feature_axis(x, axis) for axis in axes)
    _require(all(x.shape[axis] != 0 for axis in axes))
    shape = tuple(size for axis, size in enumerate(x.shape) if axis not in axes)
    reduced = make(op, [cast(x, like.dtype)], shape, like.dtype, axes=axes)
    return reshape(reduced, shape_of(like)) if keeps else reduced


def _norm(like: Any, x: Value, order: Any, axes: Any, keeps: bool, _: Any) -> Value:
    _require(_fixed(order) == 2)
    return _reduce("norm", like, x, axes, keeps)


def _softmax(like: Any, x: Value, axis: int, _: bool) -> Value:
    return _map("softmax", like, x, axis=_feature_axis(x, axis))


def _layer_norm(likes: Any, x: Value, axes: Any, scale: Any, bias: Any, epsilon: float) -> Any:
    _require(len(axes) == 1 and x.rank > 1)
    scale = scale or broadcast(constant(1, x.dtype), x.shape[-1:])
    bias = bias or broadcast(constant(0, x.dtype), x.shape[-1:])
    _require(x.dtype == scale.dtype == bias.dtype == likes[0].dtype)
    attributes = {"epsilon": float(_fixed(epsilon))}
    return [make("layer_norm", [x, scale, bias], x.shape, x.dtype, **attributes), None, None]


def _product(like: Any, x: Value, weight: Value) -> Value:
    _require(like.dtype.is_floating_point and like.dtype == x.dtype and not weight.is_on_edges)
    joined = original(x, "reshape")
    is_raised = joined.rank == 3 and joined.shape[1] == 1 and joined.shape[::2] == x.shape
    if is_raised and joined.op == "concat" and joined.attributes["axis"] == 2:
        # The product can move to the nodes through a concat, but not through a reshape of one.
        parts = [reshape(part, part.shape[::2]) for part in joined.operands]
        x = make("concat", parts, x.shape, x.dtype, axis=1)
    return make("matmul", [x, weight], shape_of(like), like.dtype)


def _products(like: Any, x: Value, y: Value) -> Value:
    _require(like.dtype.is_floating_point and like.dtype == x.dtype == y.dtype)
    _require(x.is_on_edges or y.is_on_edges)
    shape, matrices = shape_of(like), original(y)
    if matrices.op != "gather" or shape[1] != 1:
        return make("matmul", [x, y], shape, like.dtype)
    # Each edge picks its relation's matrix, which need not be copied for it.
    table, index = matrices.operands
    index = index if matrices.is_strict else _segments.wrapped(index, table.shape[0])
    operands = reshape(x, x.shape[::2]), table, index
    return reshape(Value("grouped_matmul", operands, shape[::2], like.dtype, {}, True), shape)


def _linear(like: Any, bias: Value, x: Value, weight: Value, beta: Any, alpha: Any) -> Value:
    _require(_fixed(beta) == _fixed(alpha) == 1)
    return _map("add", like, _product(like, x, weight), bias)


_RULES: dict[str, Rule] = {
    **_segments.RULES,
    **{name: partial(_map, name) for name in _SAME_NAMES.split()},
    **dict.fromkeys(_RESHAPES.split(), _reshape),
    **{name: partial(_compare, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{
        name: lambda like, *_, number=number: _filled(like, number)
        for name, number in (_FILLED_LIKE | {"zeros": 0, "ones": 1}).items()
    },
    "full": lambda like, _, number, *__: _filled(like, number),
    "full_like": lambda like, _, number, *__: _filled(like, number),
    "new_full": lambda like, _, __, number, *___: _filled(like, number),
    "scalar_tensor": lambda like, number, *_: _filled(like, number),
    "add": partial(_add, "add"),
    "sub": partial(_add, "subtract"),
    "rsub": lambda like, x, y, factor: _add("subtract", like, y, x, factor),
    "mul": partial(_map, "multiply"),
    "div": _divide,
    "neg": partial(_map, "negate"),
    "reciprocal": lambda like, x: _map("divide", like, 1, x),
    "pow": _power,
    "leaky_relu": lambda like, x, slope: _map("leaky_relu", like, x, slope=float(_fixed(slope))),
    "gelu": lambda like, x, form: _map("gelu", like, x, approximate=form == "tanh"),
    "elu": _elu,
    "softplus": _softplus,
    "where": _where,
    "masked_fill": lambda like, x, mask, number: _where(like, mask, number, x),
    "clamp": _clamp,
    "clamp_min": _clamp,
    "clamp_max": lambda like, x, high: _clamp(like, x, None, high),
    "hardtanh": partial(_clamp, is_open=True),
    "_to_copy": _convert,
    "clone": lambda _, x, __: x,
    "alias": lambda _, x: x,
    "detach": _detach,
    "expand": lambda like, x, *_: broadcast(x, shape_of(like)),
    "slice": _slice,
    "select": _select,
    "split": _split,
    "split_with_sizes": _split,
    "cat": _concat,
    "stack": _stack,
    "t": lambda like, x: _transpose(like, x, 0, -1),
    "transpose": _transpose,
    "permute": _permute,
    "sum": partial(_reduce, "sum"),
    "mean": partial(_reduce, "mean"),
    "amax": partial(_reduce, "max"),
    "amin": partial(_reduce, "min"),
    "linalg_vector_norm": _norm,
    "_softmax": _softmax,
    "native_layer_norm": _layer_norm,
    "mm": _product,
    "mv": _product,
    "bmm": _products,
    "addmm": _linear,
}
