"""Helpers of `ops` that stand for a few ops each, under the names that NumPy has for them."""

from collections.abc import Sequence
from typing import Any

from . import build, operands
from .call import Argument
from .graph import Node, user_op
from .types import DType, element_named
from .value import Operand, Value, public, value_of


def constant(value: Operand, dtype: DType = None) -> Value:
    """A number, a list or an array as a traced value. Its contents become part of the graph."""
    with user_op("ops.constant"):
        node = operands.as_node(value)
        return public(node) if dtype is None else public(node).astype(dtype)


def full(shape: Any, value: Operand, dtype: DType = None) -> Value:
    """A tensor of one value. A Python float gives `f32`, as in PyTorch."""
    with user_op("ops.full"):
        node = operands.as_node(value)
        if dtype is None:
            dtype = operands.default_element(node)
        filling = operands.strengthened(build.cast(node, element_named(dtype)))
        return value_of("broadcast", [filling, Argument("sizes", shape)])


def zeros(shape: Any, dtype: DType = "f32") -> Value:
    """A tensor of zeros."""
    with user_op("ops.zeros"):
        return full(shape, 0, dtype)


def ones(shape: Any, dtype: DType = "f32") -> Value:
    """A tensor of ones."""
    with user_op("ops.ones"):
        return full(shape, 1, dtype)


def zeros_like(like: Operand, dtype: DType = None) -> Value:
    """The shape and pattern of `like`, with every stored value 0."""
    return _filled_like("ops.zeros_like", like, 0.0, dtype)


def ones_like(like: Operand, dtype: DType = None) -> Value:
    """The shape and pattern of `like`, with every stored value 1."""
    return _filled_like("ops.ones_like", like, 1.0, dtype)


def _filled_like(name: str, like: Operand, value: float, dtype: DType) -> Value:
    with user_op(name):
        return value_of("full_like", [like, Argument("own", value)], dtype=dtype)


def arange(count: int | Node, *, dtype: DType = "i64") -> Value:
    """The vector 0, 1, ..., `count - 1`."""
    with user_op("ops.arange"):
        return value_of("iota", [Argument("sizes", [count])], dtype=dtype)


def stack(values: Sequence[Operand], axis: int = 0) -> Value:
    """Joins values of one shape along a new axis."""
    with user_op("ops.stack"):
        return public(operands.stack(values, axis))


def where(condition: Operand, x: Operand, y: Operand) -> Value:
    """NumPy's name for `select`."""
    with user_op("ops.where"):
        return value_of("select", [condition, x, y], elementwise="All")
