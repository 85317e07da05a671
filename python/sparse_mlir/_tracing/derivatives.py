"""Functions from functions. Each traces its function as one of the graph, and differentiates that.

Only the differentiated values are its parameters; it closes over everything else.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from .._native import Error
from . import build, syntax, trees
from .graph import Node, Region, current, function_text, user_op, users_place
from .jit import Traced
from .operands import as_node, element_of, is_operand, is_weak
from .types import REAL, Layout, Type, kind_of
from .value import public

Wrt = int | str | Sequence[int | str]
"""The position or the name of an argument, or several."""


def _is_inexact(node: Node) -> bool:
    return not node._type.is_pattern and kind_of(node._type.element) >= REAL


def _find_arguments(
    function: Callable[..., Any], wrt: Wrt, arguments: list[Any], keywords: dict[str, Any]
) -> list[tuple[Any, int | str]]:
    """Each chosen argument's container, which is `arguments` or `keywords`, and its key there."""
    parameters = inspect.signature(function).parameters.values()
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    places: list[tuple[Any, int | str]] = []
    for chosen in [wrt] if isinstance(wrt, int | str) else wrt:
        position = names.index(chosen) if chosen in names else chosen
        if isinstance(position, int) and -len(arguments) <= position < len(arguments):
            places.append((arguments, position % len(arguments)))
            continue
        name = (
            names[position] if isinstance(position, int) and 0 <= position < len(names) else chosen
        )
        if name not in keywords:
            raise Error(f"has {chosen!r} in wrt, but the call has no such argument")
        places.append((keywords, name))
    if len({key for _, key in places}) < len(places):
        raise Error("lists an argument twice in wrt")
    return places


class _Differentiated:
    """A function, traced for one call, as a private function of the graph."""

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        wrt: Wrt,
        given: Sequence[Any],
        keywords: dict[str, Any],
    ) -> None:
        arguments, keywords = list(given), dict(keywords)
        with user_op(name):
            self._outer = current()
            places = _find_arguments(function, wrt, arguments, keywords)
            self._is_single = isinstance(wrt, int | str)
            chosen = tuple(container[key] for container, key in places)
            self._leaves, self._inputs = trees.flatten(chosen, lists_are_arrays=True)
            self.primals = [as_node(leaf) for leaf in self._leaves if leaf is not None]
            self._require_inexact([key for _, key in places])
        with Region(self._outer, is_function=True).entered() as body:
            parameters = [body.parameter(node._type, node._is_weak) for node in self.primals]
            for (container, key), tree in zip(places, self._like_inputs(parameters), strict=True):
                container[key] = tree
            self._given, self._outputs = trees.flatten(function(*arguments, **keywords))
            with user_op(name):
                self.results = [as_node(x) for x in self._given if not isinstance(x, str | None)]
                self._symbol = body.graph.fresh("@function")
                head = f"private {self._symbol}"
                text = function_text(head, parameters, body, self.results, users_place())
        body.graph.functions.append(text)
        self._captured = list(body.captured.values())

    def _require_inexact(self, keys: list[int | str]) -> None:
        assert self._inputs is not None
        roots = zip(keys, self._inputs[2], strict=True)
        paths = [path for key, below in roots for path in trees.paths(below, f"argument {key}")]
        present = [path for path, x in zip(paths, self._leaves, strict=True) if x is not None]
        for path, node in zip(present, self.primals, strict=True):
            if not _is_inexact(node):
                raise Error(
                    f"cannot differentiate for {path}, {node._type}, which is neither real nor "
                    "complex"
                )
        if not present:
            raise Error("has nothing to differentiate for")

    def _like_inputs(self, nodes: Sequence[Node]) -> Any:
        values = map(public, nodes)
        return trees.unflatten(
            self._inputs, [x if x is None else next(values) for x in self._leaves]
        )

    def gradients(self, nodes: Sequence[Node]) -> Any:
        found = self._like_inputs(nodes)
        return found[0] if self._is_single else found

    def values(self, nodes: Sequence[Node]) -> Any:
        values = map(public, nodes)
        leaves = [next(values) if is_operand(x) else x for x in self._given]
        return trees.unflatten(self._outputs, leaves)

    def tangents_of_results(self, nodes: Sequence[Node]) -> Any:
        """None for a result that is neither real nor complex."""
        values, results = map(public, nodes), iter(self.results)
        leaves = [
            next(values) if is_operand(x) and _is_inexact(next(results)) else None
            for x in self._given
        ]
        return trees.unflatten(self._outputs, leaves)

    def tangents(self, given: Sequence[Any]) -> list[Node]:
        leaves = trees.leaves_like(self._inputs, tuple(given), "the tangents")
        present = [x for x, primal in zip(leaves, self._leaves, strict=True) if primal is not None]
        return list(map(_like, present, self.primals))

    def cotangents(self, given: Any) -> list[Node]:
        leaves = trees.leaves_like(self._outputs, given, "the cotangent")
        present = [x for x, result in zip(leaves, self._given, strict=True) if is_operand(result)]
        pairs = zip(present, self.results, strict=True)
        return [_like(leaf, result) for leaf, result in pairs if _is_inexact(result)]

    def emit(
        self, op: str, seeds: Sequence[Node], derivatives: Sequence[Type]
    ) -> tuple[list[Node], list[Node]]:
        """Gives the function's results, and the derivatives."""
        names, inputs = self._outer.listing([*self.primals, *self._captured, *seeds])
        types = [*(node._type for node in self.results), *derivatives]
        wrt = syntax.dictionary({"wrt": list(range(len(self.primals)))})
        signature = f"({inputs}) -> ({', '.join(map(str, types))})"
        nodes = self._outer.add(f"sparse.{op} {self._symbol}({names}) {wrt} : {signature}", types)
        return nodes[: len(self.results)], nodes[len(self.results) :]

    def gradient_types(self, layout: Layout | None) -> list[Type]:
        if layout not in (None, "coo"):
            raise Error(f"has the layout {layout!r}, but a gradient can only be declared 'coo'")
        return [
            type._replace(layout="coo", dense_dims=type.rank - 1)
            if layout and type.rank and not type.is_sparse
            else type
            for type in (node._type for node in self.primals)
        ]


def _like(derivative: Any, primal: Node) -> Node:
    node, type = as_node(derivative), primal._type
    if is_weak(node) and kind_of(element_of(node)) <= kind_of(type.element):
        node = build.cast(node, type.element)
    if (node._type.element, node._type.rank) != (type.element, type.rank):
        raise Error(f"needs a tangent or cotangent like {type}, but has {node._type}")
    return node


def _traced(
    function: Callable[..., Any], key: tuple[Any, ...], derivative: Callable[..., Any]
) -> Traced:
    if not callable(function):
        raise TypeError(f"expected a function, but found {function!r:.60}")
    functools.update_wrapper(derivative, function, updated=())
    if key[0] in ("jvp", "vjp"):
        # It takes more arguments than the function does.
        derivative.__signature__ = inspect.signature(derivative, follow_wrapped=False)  # type: ignore[attr-defined]
    if isinstance(function, Traced):
        return function._derive(tuple(map(repr, key)), derivative)
    return Traced(derivative)


def _value_and_grad(
    name: str, function: Callable[..., Any], wrt: Wrt, layout: Layout | None, *call: Any
) -> tuple[Any, Any]:
    traced = _Differentiated(name, function, wrt, *call)
    with user_op(name):
        first = traced.results[0]._type if traced.results else None
        if first is None or first.rank or kind_of(first.element) != REAL:
            raise Error(
                f"needs the function's first result to be real and of rank 0, but it is {first}; "
                "reduce it with .sum(), or use vjp"
            )
        values, gradients = traced.emit("grad", [], traced.gradient_types(layout))
    return traced.values(values), traced.gradients(gradients)


def value_and_grad(
    function: Callable[..., Any], wrt: Wrt = 0, *, layout: Layout | None = None
) -> Traced:
    """A function that gives `(function(...), gradient)`. See `grad`."""

    def derivative(*arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        name = "sparse_mlir.value_and_grad"
        return _value_and_grad(name, function, wrt, layout, arguments, keywords)

    return _traced(function, ("value_and_grad", wrt, layout), derivative)


def grad(function: Callable[..., Any], wrt: Wrt = 0, *, layout: Layout | None = None) -> Traced:
    """A function that gives the gradient of `function`, or of its first result if it has several.

    Args:
        function: Its first result is real and of rank 0.
        wrt: The position or the name of an argument, whose nesting, types and patterns the gradient
            has. Several give a tuple of gradients.
        layout: With `"coo"`, a tensor's gradient holds only the rows that are gathered from it.
    """

    def derivative(*arguments: Any, **keywords: Any) -> Any:
        return _value_and_grad("sparse_mlir.grad", function, wrt, layout, arguments, keywords)[1]

    return _traced(function, ("grad", wrt, layout), derivative)


def vjp(function: Callable[..., Any], wrt: Wrt = 0, *, layout: Layout | None = None) -> Traced:
    """A function of `(*arguments, cotangent)` that gives `(function(*arguments), gradient)`.

    The cotangent is nested as the results are. `wrt` and `layout` are as for `grad`.
    """
    name = "sparse_mlir.vjp"

    def derivative(*arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        if not arguments:
            raise users_place().error(f"{name}: needs a cotangent after the arguments")
        traced = _Differentiated(name, function, wrt, arguments[:-1], keywords)
        with user_op(name):
            seeds = traced.cotangents(arguments[-1])
            values, gradients = traced.emit("vjp", seeds, traced.gradient_types(layout))
        return traced.values(values), traced.gradients(gradients)

    return _traced(function, ("vjp", wrt, layout), derivative)


def jvp(function: Callable[..., Any], wrt: Wrt = 0) -> Traced:
    """A function of `(*arguments, *tangents)` that gives `(function(*arguments), its tangent)`.

    There is one tangent for each entry of `wrt`, nested as its argument is.
    """
    name = "sparse_mlir.jvp"
    count = 1 if isinstance(wrt, int | str) else len(wrt)

    def derivative(*arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        split = len(arguments) - count
        if split < 0 or (split == 0 and not keywords):
            raise users_place().error(f"{name}: needs {count} tangents after the arguments")
        traced = _Differentiated(name, function, wrt, arguments[:split], keywords)
        with user_op(name):
            types = [node._type for node in traced.results if _is_inexact(node)]
            values, tangents = traced.emit("jvp", traced.tangents(arguments[split:]), types)
        return traced.values(values), traced.tangents_of_results(tangents)

    return _traced(function, ("jvp", wrt), derivative)


def _jacobian_type(traced: _Differentiated, layout: Layout) -> Type:
    if layout not in ("csr", "coo"):
        raise Error(f"has the layout {layout!r}, but a Jacobian is 'csr' or 'coo'")
    if len(traced.primals) != 1:
        raise Error("needs one array in wrt; join several into one vector with ops.concat")
    if not traced.results:
        raise Error("needs a function with a result")
    unknowns, equations = traced.primals[0], traced.results[0]
    for node, what in (unknowns, "the argument in wrt"), (equations, "the function's first result"):
        if node._type.rank != 1 or node._type.is_sparse or not _is_inexact(node):
            raise Error(
                f"needs {what} to be a dense vector of real or complex numbers, but it is "
                f"{node._type}; reshape it, or take its values"
            )
    return Type(layout, equations._type.element, equations._type.shape + unknowns._type.shape)


def jacobian(function: Callable[..., Any], wrt: int | str = 0, *, layout: Layout = "csr") -> Traced:
    """A function that gives `(function(...), the sparse Jacobian of its first result)`.

    The pattern follows from the traced ops, never from values, and is kept between calls.

    Args:
        function: Its first result is a dense vector.
        wrt: The position or the name of an argument that is a dense vector.
        layout: `"csr"` or `"coo"`.
    """
    name = "sparse_mlir.jacobian"

    def derivative(*arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        traced = _Differentiated(name, function, wrt, arguments, keywords)
        with user_op(name):
            values, (matrix,) = traced.emit("jacobian", [], [_jacobian_type(traced, layout)])
        return traced.values(values), public(matrix)

    return _traced(function, ("jacobian", wrt, layout), derivative)
