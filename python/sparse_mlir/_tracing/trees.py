"""Nested tuples, lists, dictionaries and dataclasses, as a structure and a list of leaves."""

import dataclasses
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._native import Error

Structure = tuple[Any, ...] | None
"""None for a leaf. Otherwise the container's class, its keys, and the structure under each."""

_NUMBERS = (bool, int, float, complex)


def is_list_of_numbers(value: object) -> bool:
    """Such a list, or a list of them, is one array, as it is for `compile`."""
    return (
        type(value) is list
        and len(value) > 0
        and all(type(each) in _NUMBERS or is_list_of_numbers(each) for each in value)
    )


def _is_size(tree: object) -> bool:
    """PyTorch's shapes are tuples that can hold no traced value."""
    return isinstance(tree, tuple) and type(tree).__name__ == "Size"


def _children(tree: Any) -> tuple[tuple[Any, ...], Iterable[Any]] | None:
    kind = type(tree)
    if kind is tuple or kind is list or _is_size(tree):
        return tuple(range(len(tree))), tree
    if kind is dict or kind is OrderedDict:
        return tuple(tree), tree.values()
    if isinstance(tree, tuple) and hasattr(kind, "_fields"):
        return kind._fields, tree
    if hasattr(kind, "__dataclass_fields__"):
        names = tuple(field.name for field in dataclasses.fields(tree))
        return names, [getattr(tree, name) for name in names]
    return None


def _build(kind: Any, keys: tuple[Any, ...], children: list[Any]) -> Any:
    if kind is tuple or kind is list:
        return kind(children)
    if kind is dict or kind is OrderedDict:
        return kind(zip(keys, children, strict=True))
    if issubclass(kind, tuple):
        return kind(*children)
    # The fields are final: `__post_init__` has seen them once, and must not change them again.
    instance = object.__new__(kind)
    for key, child in zip(keys, children, strict=True):
        object.__setattr__(instance, key, child)
    return instance


def flatten(tree: Any, lists_are_arrays: bool = False) -> tuple[list[Any], Structure]:
    leaves: list[Any] = []
    return leaves, _collect(tree, leaves, lists_are_arrays)


def _collect(tree: Any, leaves: list[Any], lists_are_arrays: bool) -> Structure:
    found = None if lists_are_arrays and is_list_of_numbers(tree) else _children(tree)
    if found is None:
        leaves.append(tree)
        return None
    below = [_collect(child, leaves, lists_are_arrays) for child in found[1]]
    return tuple if _is_size(tree) else type(tree), found[0], tuple(below)


def unflatten(structure: Structure, leaves: Iterable[Any]) -> Any:
    return _fill(structure, iter(leaves))


def _fill(structure: Structure, leaves: Iterator[Any]) -> Any:
    if structure is None:
        return next(leaves)
    kind, keys, below = structure
    return _build(kind, keys, [_fill(each, leaves) for each in below])


def leaves_like(structure: Structure, tree: Any, what: str) -> list[Any]:
    """What `tree` has at the leaves of `structure`. Keys may come in another order."""
    if structure is None:
        return [tree]
    _, keys, below = structure
    found = _children(tree)
    children = {} if found is None else dict(zip(*found, strict=True))
    if found is None or set(children) != set(keys):
        raise Error(f"{what} must be like {sketch(structure)}, but is {sketch(flatten(tree)[1])}")
    return [
        leaf
        for key, each in zip(keys, below, strict=True)
        for leaf in leaves_like(each, children[key], what)
    ]


def sketch(structure: Structure) -> str:
    """Such as `(*, {'w': *})`."""
    if structure is None:
        return "*"
    kind, keys, below = structure
    if kind in (tuple, list):
        inside = ", ".join(map(sketch, below))
        return f"({inside})" if kind is tuple else f"[{inside}]"
    pairs = (f"{key!r}: {sketch(each)}" for key, each in zip(keys, below, strict=True))
    return "{" + ", ".join(pairs) + "}"


def paths(structure: Structure, root: str) -> list[str]:
    """How Python reaches each leaf from the variable `root`."""
    if structure is None:
        return [root]
    kind, keys, below = structure
    has_items = kind in (tuple, list, dict, OrderedDict)
    return [
        path
        for key, each in zip(keys, below, strict=True)
        for path in paths(each, f"{root}[{key!r}]" if has_items else f"{root}.{key}")
    ]


def tree_map(function: Callable[..., Any], tree: Any, *others: Any) -> Any:
    """Applies a function to the leaves of nested tuples, lists, dictionaries and dataclasses.

    It gets a leaf of each tree, as in `tree_map(lambda w, g: w - 0.1 * g, weights, gradients)`.
    None stays None.
    """
    leaves, structure = flatten(tree)
    columns = [leaves_like(structure, other, "each further tree") for other in others]
    rows = zip(leaves, *columns, strict=True)
    return unflatten(structure, [None if row[0] is None else function(*row) for row in rows])
