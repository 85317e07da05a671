"""From the Python call of an op to the op: converts its operands, and chooses its result."""

import cmath
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._native import Error
from . import build
from .call import Argument, Call
from .declarations import DECLARATIONS
from .defaults import default_result
from .graph import Node, current
from .operands import (
    as_attribute,
    as_count,
    as_index,
    as_integer,
    as_node,
    as_sizes,
    common_element,
    element_of,
    is_number,
    is_weak,
    weakened,
)
from .spellings import SPELLINGS
from .types import INTEGER, REAL, DType, Type, element_named, kind_of, numpy_dtype

_ARITHMETIC = ("add", "subtract", "multiply", "divide", "pow")


def apply(
    op: str,
    operands: Sequence[Any],
    attributes: Mapping[str, Any] | None = None,
    *,
    layout: str | None = None,
    dtype: DType = None,
    dense_dims: int | None = None,
    elementwise: str | None = None,
) -> list[Node]:
    """`elementwise` is the domain of such an op, as its record has it."""
    current(*operands)
    call = Call(op, list(operands), dict(attributes or {}), is_elementwise=elementwise is not None)
    if layout not in (None, "dense", "coo", "csr"):
        raise Error(f"has the layout {layout!r}, which is none of 'dense', 'coo' and 'csr'")
    call.layout, call.element = layout, None if dtype is None else element_named(dtype)
    if dense_dims is not None:
        call.dense_dims = as_integer("dense_dims", dense_dims)
    if op in SPELLINGS:
        SPELLINGS[op](call)
    call.attributes = {name: as_attribute(name, each) for name, each in call.attributes.items()}
    given = list(call.operands)
    if elementwise is None:
        _convert_operands(call)
    else:
        _promote_operands(call, elementwise)
    if op in DECLARATIONS:
        DECLARATIONS[op](call)
    results = build.emit(op, call.operands, call.attributes, _result_types(call))
    if call.rounds_to:
        return [build.cast(results[0], call.rounds_to)]
    if op in ("dim", "nnz"):
        return [weakened(results[0])]
    if call.is_elementwise and dtype is None and all(map(is_weak, given)):
        return [weakened(results[0], _origins(given))]
    return results


def _origins(operands: Sequence[Any]) -> frozenset[int] | None:
    found = [each._origins for each in operands if isinstance(each, Node)]
    return None if None in found else frozenset().union(*filter(None, found))


def _result_types(call: Call) -> tuple[Type, ...]:
    def infer(*declared: Type) -> tuple[Type, ...]:
        return build.infer(call.op, call.operands, call.attributes, declared)

    if call.declared is None:
        inferred = infer()
        if len(inferred) != 1:
            return inferred
        result = default_result(
            call.op, call.operands, call.attributes, inferred[0], call.is_elementwise
        )
        if call.layout not in (None, "dense") and inferred[0].is_sparse:
            result = result._replace(dense_dims=inferred[0].dense_dims)
    else:
        result = call.declared
    result = result._replace(
        layout=call.layout or result.layout,
        element=call.element or result.element,
        dense_dims=result.dense_dims if call.dense_dims is None else call.dense_dims,
    )
    if not result.is_sparse:
        if call.dense_dims:
            raise Error("has dense_dims, which needs a sparse layout")
        result = result._replace(dense_dims=0)
    (found,) = infer(result)
    if call.layout not in (None, found.layout):
        raise Error(f"cannot give {found} the layout '{call.layout}': too few sparse dimensions")
    return (found,)


def _convert_operands(call: Call) -> None:
    """Numbers and lists take the element type of the other values. Arrays must agree already."""
    converted: list[Any] = []
    values = []
    for each in call.operands:
        if not isinstance(each, Argument):
            values.append(len(converted))
            converted.append(as_node(each))
        elif each.role == "sizes":
            call.sizes = as_sizes(each.value)
        elif each.role == "count":
            converted.append(as_count(each.value, "a count or a seed"))
        elif each.role == "number":
            converted.append(each.value)
        else:
            converted.append((as_index if each.role == "index" else as_node)(each.value))
    strong = (converted[i]._type for i in values if not is_weak(converted[i]))
    element = next((type.element for type in strong if not type.is_pattern), None)
    for i in values:
        if (
            element
            and is_weak(converted[i])
            and kind_of(element_of(converted[i])) <= kind_of(element)
        ):
            converted[i] = build.cast(converted[i], element)
    call.operands = converted


def _promote_operands(call: Call, domain: str) -> None:
    operands = [each if is_number(each) else as_node(each) for each in call.operands]
    first = int(call.op == "select")
    if first:
        operands[0] = as_node(operands[0])
    element = common_element(operands[first:])
    are_weak = all(map(is_weak, operands))
    if first and not are_weak and all(map(is_weak, operands[1:])):
        element = call.element or common_element([operands[0], *operands[1:]])
    if domain in ("Inexact", "Floats") and kind_of(element) <= INTEGER:
        element = "f64" if are_weak else "f32"
    if element == "i1" and are_weak and call.op in ("add", "subtract", "negate", "pow"):
        element = "i64"
    # As in PyTorch, the number keeps its digits and its range: 100,000 is Inf in `f16`.
    if element in ("f16", "bf16") and call.op in _ARITHMETIC and any(map(is_weak, operands)):
        call.rounds_to, element = element, "f32"
    has_value = any(isinstance(each, Node) for each in operands[first:])
    for position in range(first, len(operands)):
        each = operands[position]
        if isinstance(each, Node):
            operands[position] = each if each._type.is_pattern else build.cast(each, element)
        elif has_value and type(each) is not complex and cmath.isfinite(each):
            operands[position] = float(each) if kind_of(element) >= REAL else int(each)
        else:
            with np.errstate(over="ignore"):
                rounded = np.asarray(each).astype(numpy_dtype(element))
            operands[position] = build.constant(
                rounded if kind_of(element) >= REAL else each, element
            )
    call.operands = _fill_stretched_vectors(operands)


def _fill_stretched_vectors(operands: list[Any]) -> list[Any]:
    """A graph never stretches a sparse dimension. But the sums of a matrix's rows are sparse, and
    `a / a.sum(1, keepdims=True)` should work: such a vector is small, and is made dense."""
    types = [each._type for each in operands if isinstance(each, Node)]
    rank = max(type.rank for type in types)

    def is_stretched(type: Type) -> bool:
        sizes = type.shape[: type.sparse_rank]
        if not type.is_sparse or type.is_pattern or sum(size != 1 for size in sizes) > 1:
            return False
        return type.rank < rank or any(
            size == 1 and other.rank >= rank - axis and other.shape[axis - rank] != 1
            for axis, size in enumerate(sizes)
            for other in types
        )

    return [
        build.op("to_dense", each) if isinstance(each, Node) and is_stretched(each._type) else each
        for each in operands
    ]
