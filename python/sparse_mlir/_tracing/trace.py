"""Traces a function for one signature: what a call's arguments must share to share a graph."""

import enum
import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._native import Error
from . import trees
from .graph import Node, Place, Region, describe_leak, function_text, users_place
from .operands import as_node, is_operand
from .trees import Structure
from .types import NUMBER_ELEMENTS, kind_of_array, type_of_kind
from .value import public

Kind = tuple[Any, ...]
"""What the trace knows of a leaf. A tag comes first:

- `array`; `scalar` for NumPy's; or `weak` for a number or a list of them. An `ArrayKind` follows.
- `fixed` for what the function gets as it is. That and its class follow.
- `refused`, and the name of its class.
"""

# None of these can change behind the cache's back, but for what a function closes over.
_FIXED = (
    *(type(None), bool, str, bytes, range, frozenset, enum.Enum, type, np.dtype),
    *(types.FunctionType, types.BuiltinFunctionType, types.EllipsisType, functools.partial),
)

# The numbers of PyTorch's own traces.
_SYMBOLIC_ELEMENTS = {"SymInt": "i64", "SymFloat": "f64"}


def fixed(value: Any) -> Kind:
    # 1, 1.0 and True are equal, and so are 0.0 and -0.0; NaN differs from itself.
    if isinstance(value, (float, complex, np.inexact)):
        return "fixed", repr(complex(value)), type(value)
    return "fixed", value, type(value)


def fixed_number(number: Any) -> Kind:
    """If a trace of PyTorch's has left the number open, it now holds for this value alone."""
    symbolic = sys.modules.get("torch.fx.experimental.symbolic_shapes")
    if symbolic is not None and type(number).__name__ in ("int", "float", *_SYMBOLIC_ELEMENTS):
        number = symbolic.guard_scalar(number)
    return fixed(number)


def _fixed_value(kind: Kind) -> Any:
    _, value, its_class = kind
    if not issubclass(its_class, float | complex | np.inexact):
        return value
    is_complex = issubclass(its_class, complex | np.complexfloating)
    return its_class(complex(value) if is_complex else complex(value).real)


def kind_of_leaf(leaf: Any) -> Kind:
    if (array := kind_of_array(leaf)) is not None:
        return "scalar" if isinstance(leaf, np.generic) else "array", array
    if isinstance(leaf, _FIXED) or type(leaf).__name__ in ("dtype", "Traced"):
        return fixed(leaf)
    if type(leaf) in NUMBER_ELEMENTS:
        return "weak", ("dense", NUMBER_ELEMENTS[type(leaf)], 0, 0)
    if type(leaf).__name__ in _SYMBOLIC_ELEMENTS:
        return "weak", ("dense", _SYMBOLIC_ELEMENTS[type(leaf).__name__], 0, 0)
    if type(leaf) is list:
        listed = np.asarray(leaf)
        return "weak", ("dense", listed.dtype, listed.ndim, 0)
    if isinstance(leaf, Node):
        raise users_place().error(describe_leak(leaf))
    return "refused", type(leaf).__name__


class Trace(NamedTuple):
    graph: str
    #: For each argument of `@main`: its position among the leaves, and its name in Python.
    positions: tuple[int, ...]
    names: tuple[str, ...]
    results: Structure
    #: For each leaf of the results, `()` if the graph gives it, or else itself in a tuple.
    fixed_results: tuple[tuple[Any, ...], ...]


def _place_of(function: Callable[..., Any]) -> Place:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return users_place() if code is None else Place(code.co_filename, code.co_firstlineno)


def _leaf_names(function: Callable[..., Any], structure: Structure) -> list[str]:
    assert structure is not None
    (_, _, positional), (_, keywords, by_keyword) = structure[2]
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        parameters = {}.values()
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    names = (names + [str(i) for i in range(len(names), len(positional))])[: len(positional)]
    pairs = zip([*names, *keywords], positional + by_keyword, strict=True)
    return [path for name, below in pairs for path in trees.paths(below, name)]


def trace(function: Callable[..., Any], structure: Structure, kinds: tuple[Kind, ...]) -> Trace:
    """`structure` is that of `(arguments, keywords)`."""
    place, names = _place_of(function), _leaf_names(function, structure)
    with Region(None).entered() as body:
        leaves, parameters = [], {}
        for position, kind in enumerate(kinds):
            if kind[0] == "fixed":
                leaves.append(_fixed_value(kind))
                continue
            try:
                parameters[position] = _parameter(body, kind, position, place)
            except Error as error:
                raise users_place().error(f"argument {names[position]}: {error}") from None
            leaves.append(public(parameters[position]))
        arguments, keywords = trees.unflatten(structure, leaves)
        given, results = trees.flatten(function(*arguments, **keywords))
        try:
            nodes = [as_node(leaf) for leaf in given if not isinstance(leaf, str | None)]
            main = function_text("@main", list(parameters.values()), body, nodes, place)
        except Error as error:
            raise place.error(f"the function's result: {error}") from None
    return Trace(
        "\n".join([*body.graph.functions, main]),
        tuple(parameters),
        tuple(names[position] for position in parameters),
        results,
        tuple(() if is_operand(leaf) else (leaf,) for leaf in given),
    )


def _parameter(body: Region, kind: Kind, position: int, place: Place) -> Node:
    if kind[0] == "refused":
        raise Error(
            f"cannot trace a {kind[1]}; pass arrays, numbers, strings and functions, or tuples, "
            "lists, dictionaries and dataclasses of them"
        )
    type = type_of_kind(kind[1])
    is_weak = kind[0] == "weak"
    origins = frozenset([position]) if kind[0] != "array" and type.rank == 0 else None
    return Node(body.graph.fresh(), type, body, place, is_weak, origins)
