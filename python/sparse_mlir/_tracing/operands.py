"""Makes values of the graph from what a user passes to an op, and agrees on their element type."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._dispatch import library_of
from .._native import Error
from .._pattern import Pattern, Sparse
from . import build
from .graph import Node, refuse_concrete
from .syntax import Attribute
from .types import (
    ANY,
    BOOLEAN,
    COMPLEX,
    INTEGER,
    NUMBER_ELEMENTS,
    REAL,
    Type,
    element_of_array,
    is_tensor,
    kind_of,
    kind_of_array,
    numpy_dtype,
    type_of_kind,
)

Number = bool | int | float | complex

#: What a Python number of a higher kind makes of an array, as in PyTorch.
_DEFAULT_ELEMENTS = {BOOLEAN: "i1", INTEGER: "i64", REAL: "f32", COMPLEX: "complex<f32>"}


def is_number(value: object) -> bool:
    return type(value) in NUMBER_ELEMENTS


def is_operand(value: object) -> bool:
    """Whether `as_node` is meant for it."""
    return is_number(value) or isinstance(value, Node | list | tuple) or bool(kind_of_array(value))


def is_weak(value: object) -> bool:
    return value._is_weak if isinstance(value, Node) else is_number(value)


def element_of(value: Node | Number) -> str:
    return value._type.element if isinstance(value, Node) else NUMBER_ELEMENTS[type(value)]


def weakened(node: Node, origins: frozenset[int] | None = None) -> Node:
    return Node(node._name, node._type, node._region, node._place, True, origins)


def strengthened(node: Node) -> Node:
    return Node(node._name, node._type, node._region, node._place)


def default_element(node: Node) -> str:
    """That of an array which is filled with the value."""
    element = node._type.element
    return _DEFAULT_ELEMENTS[kind_of(element)] if node._is_weak else element


def as_node(value: Any) -> Node:
    """Anything but a traced value becomes a constant of the graph."""
    if isinstance(value, Node):
        return value
    if is_number(value):
        return weakened(build.constant(value, element_of(value)), frozenset())
    if isinstance(value, list | tuple):
        return _from_sequence(value)
    kind = kind_of_array(value)
    if kind is None:
        raise Error(f"expected a traced value, an array or a number, but found {value!r:.60}")
    type = type_of_kind(kind)
    if type.layout == "factors":
        raise Error("factors cannot be a constant of the traced function; pass them as an argument")
    if type.is_sparse:
        return _sparse_constant(value, type)
    return build.constant(_on_host(value), type.element)


def _on_host(array: Any) -> Any:
    if not is_tensor(array):
        return array
    if array.requires_grad:
        raise Error(
            "this tensor requires gradients, but is no argument of the traced function, so it "
            "would be a constant; pass it as an argument, or detach it"
        )
    # NumPy has no `bfloat16` that PyTorch knows.
    wide = array.float() if element_of_array(array.dtype) == "bf16" else array
    return wide.numpy(force=True)


def _sparse_constant(value: Any, type: Type) -> Node:
    if isinstance(value, Sparse):
        pattern, values = value.pattern, value.values
    elif isinstance(value, Pattern):
        pattern, values = value, np.ones(value.nnz, np.bool)
    else:
        pattern, values = Pattern(value), library_of(value).take_apart(value, None).values
    values = np.asarray(_on_host(values))
    coordinates = np.asarray(_on_host(pattern.coordinates()))
    # A graph sorts and merges entries, which `values` and `with_values` would show.
    if isinstance(value, Pattern | Sparse) and not pattern._at_home().is_canonical:
        raise Error(
            "a Pattern or a Sparse that is no argument of the traced function must be sorted and "
            "free of repeats; pass it as an argument, or coalesce() it"
        )
    shape = (*pattern.shape, *values.shape[1:])
    parts = build.constant(coordinates, "i64"), build.constant(values, type.element)
    declared = type._replace(shape=shape, is_pattern=False)
    matrix = build.op("from_coo", *parts, build.shape_tensor(shape), declared=declared)
    return build.op("pattern", matrix) if type.is_pattern else matrix


def _holds_nodes(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_nodes, value))
    return isinstance(value, Node) or is_tensor(value)


def _from_sequence(values: Sequence[Any]) -> Node:
    if _holds_nodes(values):
        return stack(values, 0)
    try:
        array = np.asarray(values, None if len(values) else np.int64)
    except ValueError as error:
        raise Error(f"cannot make an array of this {type(values).__name__}: {error}") from None
    return weakened(build.constant(array, element_of_array(array.dtype)))


def as_count(value: Any, what: str) -> Node:
    """One `i64`."""
    node = as_node(value)
    if node._type.rank or kind_of(node._type.element) != INTEGER:
        raise Error(f"needs {what} to be one integer, but has {node._type}")
    return build.cast(node, "i64")


def as_index(value: Any) -> Node:
    """Narrow integers are widened. The op refuses what is no integer."""
    node = as_node(value)
    return build.cast(node, "i64") if node._type.element in ("i8", "ui8", "i16") else node


def as_sizes(shape: Any) -> list[int | Node]:
    """From one size, a sequence of them, or a vector whose length is known while tracing."""
    if isinstance(shape, Node) and shape._type.rank == 1:
        if shape._type.shape[0] == ANY:
            raise Error("cannot tell the rank from an array of sizes; pass a tuple of them")
        positions = (build.constant(i, "i64") for i in range(shape._type.shape[0]))
        shape = [build.op("gather", shape, position) for position in positions]
    elif not isinstance(shape, Sequence) and (isinstance(shape, Node) or np.ndim(shape) == 0):
        shape = [shape]
    return [
        as_count(size, "each size") if isinstance(size, Node) else _integer(size) for size in shape
    ]


def _integer(value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise Error(f"expected an integer, but found {value!r:.60}") from None


def as_attribute(name: str, value: Any) -> Attribute:
    if isinstance(value, Node):
        advice = "give a Python number, or a tuple of them"
        refuse_concrete(value, f"the attribute '{name}'", advice)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [as_integer(name, each) for each in value]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise Error(f"cannot take {value!r:.60} for '{name}'")


def as_integer(name: str, value: Any) -> int:
    return _integer(as_attribute(name, value))


def sizes_of(node: Node) -> list[int | Node]:
    return [size_of(node, axis) for axis in range(node._type.rank)]


def size_of(node: Node, axis: int) -> int | Node:
    size = node._type.shape[axis]
    return weakened(build.op("dim", node, axis=axis)) if size == ANY else size


def known_shape(sizes: Sequence[int | Node]) -> tuple[int, ...]:
    return tuple(size if isinstance(size, int) and size >= 0 else ANY for size in sizes)


def sized(sizes: Sequence[int | Node]) -> tuple[tuple[int, ...], list[Node]]:
    """A shape for a type, and a count for each `?` in it."""
    shape = known_shape(sizes)
    counts = [as_node(size) for size, known in zip(sizes, shape, strict=True) if known == ANY]
    return shape, counts


def reshape(node: Node, sizes: Sequence[int | Node], dense_dims: int | None = None) -> Node:
    shape, counts = sized(sizes)
    dense_dims = node._type.dense_dims if dense_dims is None else dense_dims
    declared = node._type._replace(shape=shape, dense_dims=dense_dims)
    return build.op("reshape", node, *counts, declared=declared)


def resolve_axis(axis: Any, rank: int) -> int:
    axis = as_integer("axis", axis)
    if not -rank <= axis < rank:
        raise Error(f"has the axis {axis}, which is out of range for rank {rank}")
    return int(axis % rank)


def insert_axis(node: Node, axis: int) -> Node:
    """After a sparse matrix it is dense, so that `a[..., None]` scales a hybrid's blocks."""
    type = node._type
    sizes = sizes_of(node)
    sizes.insert(axis, 1)
    is_in_block = type.is_sparse and axis >= type.sparse_rank and type.rank > 1
    return reshape(node, sizes, type.dense_dims + is_in_block)


def stack(values: Sequence[Any], axis: int) -> Node:
    if not values:
        raise Error("needs at least one operand")
    given = [as_node(value) for value in values]
    element = common_element(given)
    axis = resolve_axis(axis, given[0]._type.rank + 1)
    if any(node._type.rank != given[0]._type.rank for node in given):
        raise Error(f"cannot stack {', '.join(str(node._type) for node in given)}: ranks differ")
    parts = [insert_axis(build.cast(node, element), axis) for node in given]
    joined = build.op("concat", *parts, axis=axis)
    return weakened(joined) if all(map(is_weak, given)) else joined


def common_element(operands: Sequence[Node | Number]) -> str:
    """PyTorch's rule: arrays decide, then rank-0 values, then numbers, unless of a higher kind."""
    tiers: list[list[str]] = [[], [], []]
    for each in operands:
        is_scalar = isinstance(each, Node) and each._type.rank == 0
        tiers[2 if is_weak(each) else int(is_scalar)].append(element_of(each))
    element = None
    for tier, elements in enumerate(tiers):
        if not elements:
            continue
        other = functools.reduce(_join, elements)
        if element is None:
            element = other
        elif kind_of(element) == REAL and kind_of(other) == COMPLEX:
            element = _join(element, "complex<f32>")
        elif kind_of(other) > kind_of(element):
            element = _DEFAULT_ELEMENTS[kind_of(other)] if tier == 2 else other
    assert element is not None
    return element


def _join(a: str, b: str) -> str:
    low, high = sorted((a, b), key=kind_of)
    if a == b or kind_of(low) < REAL <= kind_of(high):
        return high
    dtypes = (numpy_dtype("f32" if each == "bf16" else each) for each in (a, b))
    return element_of_array(np.promote_types(*dtypes))
