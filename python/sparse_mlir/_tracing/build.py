"""Adds single ops to the graph, exactly as they are given. Their types come from the compiler."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import _native
from .._native import Error
from .._numpy import NUMPY
from . import syntax
from .graph import Node, current
from .syntax import Attribute
from .types import COUNT, Type, numpy_dtype

Written = Node | int | float
"""An operand as a graph has it: a value, or a number that stands for one."""


def infer(
    op: str,
    operands: Sequence[Written],
    attributes: Mapping[str, Attribute],
    declared: Sequence[Type] = (),
) -> tuple[Type, ...]:
    types = tuple(each._type for each in operands if isinstance(each, Node))
    if len(types) < len(operands):
        literals = [None if isinstance(each, Node) else each for each in operands]
        attributes = {**attributes, "literals": literals}
    return _infer(op, types, syntax.dictionary(attributes), tuple(declared))


@functools.lru_cache(maxsize=4096)
def _infer(
    op: str, operands: tuple[Type, ...], attributes: str, declared: tuple[Type, ...]
) -> tuple[Type, ...]:
    found = _native.infer_result_types(f"sparse.{op}", operands, attributes, declared)
    return tuple(Type._make(fields)._replace(shape=tuple(fields[2])) for fields in found)


def emit(
    op: str,
    operands: Sequence[Written],
    attributes: Mapping[str, Attribute],
    results: Sequence[Type],
) -> list[Node]:
    region = current(*operands)
    written = (region.use(x) if isinstance(x, Node) else syntax.number(x) for x in operands)
    parts = [f"sparse.{op}", ", ".join(written), syntax.dictionary(attributes).removeprefix("{}")]
    inputs = ", ".join(str(each._type) for each in operands if isinstance(each, Node))
    outputs = str(results[0]) if len(results) == 1 else f"({', '.join(map(str, results))})"
    text = f"{' '.join(filter(None, parts))} : ({inputs}) -> {outputs}"
    return region.add(text, results, f"ops.{op}")


def op(
    name: str, *operands: Written, declared: Type | None = None, **attributes: Attribute
) -> Node:
    """An op with one result."""
    types = infer(name, operands, attributes, [declared] if declared else [])
    return emit(name, operands, attributes, types)[0]


def constant(value: Any, element: str) -> Node:
    """A dense array of NumPy's, or a number. It is an error if `element` cannot hold it."""
    array = np.asarray(NUMPY.convert(value, element), numpy_dtype(element))
    type = Type("dense", element, array.shape)
    return current().add(f"arith.constant dense<{syntax.elements(array)}> : {type}", [type])[0]


def cast(node: Node, element: str) -> Node:
    if node._type.element == element:
        return node
    return op("cast", node, declared=node._type._replace(element=element))


def retype(node: Node, type: Type) -> Node:
    """The same value, in a type of the other sparse layout or with fewer known sizes."""
    if node._type == type:
        return node
    name = "pattern" if type.is_pattern else "cast"
    infer(name, [node], {}, [type])
    return emit(name, [node], {}, [type])[0]


def scalar(node: Node) -> str:
    """The name of a rank-0 tensor's element, as control flow needs it."""
    region = current()
    return region.add_plain(f"tensor.extract {region.use(node)}[] : {node._type}")


def shape_tensor(sizes: Sequence[int | Node]) -> Node:
    if not any(isinstance(size, Node) for size in sizes):
        return constant(np.array(sizes, np.int64), "i64")
    counts = [size if isinstance(size, Node) else constant(size, "i64") for size in sizes]
    if any(count._type != COUNT for count in counts):
        raise Error("needs each size to be one integer")
    type = Type("dense", "i64", (len(sizes),))
    elements = ", ".join(map(scalar, counts))
    return current().add(f"tensor.from_elements {elements} : {type}", [type])[0]
