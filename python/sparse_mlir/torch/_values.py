"""Expressions in our ops, of which regions are cut out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

Size = Any
"""An `int`, or the SymPy expression of a size that may change between calls."""
Shape = tuple[Size, ...]

ELEMENTS = {
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
    torch.bool: "i1",
    torch.int32: "i32",
    torch.int64: "i64",
}


class UnsupportedError(Exception):
    """Something stays with PyTorch. The message says why, for `explain`."""


@dataclass(eq=False)
class Value:
    """The result of one op. Besides ours, `op` may be `input`, `constant` or `copy`."""

    op: str
    operands: tuple["Value", ...]
    shape: Shape
    dtype: Any
    attributes: dict[str, Any] = field(default_factory=dict)
    #: Whether it has a row for each edge, computed from gathered rows.
    is_on_edges: bool = False
    #: Of a gather: whether a negative index is an error.
    is_strict: bool = False
    #: The node of Dynamo's graph that has this value, if one does.
    node: Any = None

    @property
    def rank(self) -> int:
        return len(self.shape)


def size_of(size: Any) -> Size:
    if not isinstance(size, torch.SymInt):
        return size
    expression = size.node.expr
    return int(expression) if expression.is_number else expression


def shape_of(tensor: Any) -> Shape:
    return tuple(map(size_of, tensor.shape))


def make(op: str, operands: Sequence[Value], shape: Shape, dtype: Any, **attributes: Any) -> Value:
    """An op that keeps the edges of its operands, if they have any, along its first axis."""
    if dtype not in ELEMENTS:
        raise UnsupportedError(f"its elements are {dtype}")
    on_edges = [operand for operand in operands if operand.is_on_edges]
    if any(operand.shape[:1] != shape[:1] for operand in on_edges):
        raise UnsupportedError("it moves the edges away from the first axis")
    return Value(op, tuple(operands), shape, dtype, attributes, bool(on_edges))


def constant(number: Any, dtype: Any) -> Value:
    if not isinstance(number, bool | int | float):
        raise UnsupportedError("it takes a number that is complex, or changes between calls")
    return make("constant", [], (), dtype, number=number)


def cast(value: Value, dtype: Any) -> Value:
    return value if value.dtype == dtype else make("cast", [value], value.shape, dtype)


def reshape(value: Value, shape: Shape) -> Value:
    value = original(value)
    # What another node has only computed on its way is not at hand.
    if value.op == "reshape" and (value.operands[0].node or not value.node):
        value = value.operands[0]
    return value if value.shape == shape else make("reshape", [value], shape, value.dtype)


def without_unit_axis(value: Value) -> Value | None:
    """Undoes `unsqueeze(1)` of a matrix on edges, which would stop the fusion."""
    value = original(value)
    if value.op != "reshape" or value.rank != 3 or value.shape[1] != 1 or not value.is_on_edges:
        return None
    return value.operands[0] if value.operands[0].shape == value.shape[::2] else None


def broadcast(value: Value, shape: Shape) -> Value:
    return value if value.shape == shape else make("broadcast", [value], shape, value.dtype)


def original(value: Value, *also_through: str) -> Value:
    """The value behind any copies."""
    while value.op == "copy" or value.op in also_through:
        value = value.operands[0]
    return value


def number_in(value: Value) -> float | None:
    """The number that all elements are known to equal."""
    value = original(value, "broadcast", "reshape")
    return value.attributes["number"] if value.op == "constant" else None


def walk(results: Iterable[Value], stops_at: Callable[[Value], bool]) -> list[Value]:
    """All that the results are computed from, operands first, down to the values to stop at."""
    order: list[Value] = []
    seen: set[Value] = set()
    pending = [(result, False) for result in reversed(list(results))]
    while pending:
        value, is_ready = pending.pop()
        if is_ready:
            order.append(value)
        elif value not in seen:
            seen.add(value)
            pending.append((value, True))
            if not stops_at(value):
                pending += ((operand, False) for operand in reversed(value.operands))
    return order
