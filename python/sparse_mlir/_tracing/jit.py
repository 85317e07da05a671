"""A Python function that is traced, compiled and called as a graph."""

import functools
import inspect
import itertools
import re
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any, overload

from .._factors import Factors
from .._function import Function
from .._module import Precision, compile, name_device
from .._native import Error
from .._pattern import Sparse
from .._uncompiled import run_while_tracing, uncompiled
from . import trees
from .graph import NeedsNumbers, is_tracing
from .trace import Kind, Trace, fixed_number, kind_of_leaf, trace
from .trees import Structure
from .types import is_tensor

#: A number that Python reads may differ in every call, and each value has a trace of its own.
_MOST_TRACES = 256
_evicting = threading.Lock()


class _Program:
    """A trace, and what it has been compiled to on each device."""

    def __init__(self, traced: Trace, options: dict[str, Any]) -> None:
        self.trace = traced
        self._options = options
        self._functions: dict[str, Function] = {}
        self._differentiable: dict[str, Callable[..., Any]] = {}

    def on(self, device: str, takes_tensors: bool) -> Callable[..., Any]:
        if device not in self._functions:
            self._functions[device] = compile(self.trace.graph, device, **self._options).main
        if not takes_tensors:
            return self._functions[device]
        if device not in self._differentiable:
            from .._autograd import Differentiable  # PyTorch is optional, and slow to import.

            self._differentiable[device] = Differentiable(self._functions[device])
        return self._differentiable[device]


class Traced:
    """What `jit` and the derivative functions give. Within another trace it is a plain function."""

    def __init__(
        self,
        function: Callable[..., Any],
        device: object = None,
        threads: int | None = None,
        optimize: bool = True,
        precision: Precision = "full",
    ) -> None:
        if not callable(function):
            raise TypeError(f"expected a function, but found {function!r:.60}")
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self._device = None if device is None else name_device(device)
        self._options: dict[str, Any] = {
            "threads": threads,
            "optimize": optimize,
            "precision": precision,
        }
        #: A program, or the positions of the numbers that must be known to choose one.
        self._programs: dict[tuple[Any, ...], _Program | tuple[int, ...]] = {}
        self._derivatives: dict[tuple[Any, ...], Traced] = {}
        self._token = f"{next(_numbers)}"
        _by_token[self._token] = self

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        torch = sys.modules.get("torch")
        if torch is not None and torch.compiler.is_dynamo_compiling():
            return self._call_in_dynamo(arguments, keywords)
        return self._call(arguments, keywords)

    @uncompiled
    def _call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if is_tracing():
            return self._function(*arguments, **keywords)
        program, leaves = self._choose(arguments, keywords)
        device = _device_of_tensors(leaves)
        try:
            function = program.on(self._device or device or "cpu", device is not None)
            return _run(function, program.trace, leaves)
        except Error as error:
            raise _naming_arguments(error, program.trace) from None

    def _call_in_dynamo(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """`torch.compile` follows this code, and guards on what it reads: the call's signature."""
        leaves, structure = trees.flatten((arguments, keywords), lists_are_arrays=True)
        device = _device_of_tensors(leaves)
        if device is None:
            return self._call(arguments, keywords)
        kinds = [kind_of_leaf(leaf) for leaf in leaves]
        while not isinstance(found := _prepare(self._token, structure, tuple(kinds), device), str):
            for position in found:
                kinds[position] = fixed_number(leaves[position])
        function, traced = getattr(self, found)
        return _run(function, traced, leaves)

    def lower(self, /, *arguments: Any, **keywords: Any) -> str:
        """The graph for such arguments, as text. Its `@main` takes their arrays and numbers."""
        return self._choose(arguments, keywords)[0].trace.graph

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else functools.partial(self, instance)

    def __repr__(self) -> str:
        return f"<traced function {getattr(self, '__qualname__', self._function)}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        # A decorated function is found by its name, under which the plain one is not.
        name = getattr(self, "__qualname__", "")
        if getattr(sys.modules.get(self.__module__), name, None) is self:
            return name
        return Traced, (self._function, self._device, *self._options.values())

    def _derive(self, key: tuple[Any, ...], function: Callable[..., Any]) -> "Traced":
        """Remembered, so that `grad(f)(x)` in a loop compiles once."""
        if key not in self._derivatives:
            self._derivatives[key] = Traced(function, self._device, **self._options)
        return self._derivatives[key]

    def _choose(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[_Program, list[Any]]:
        if keywords:
            bound = self._signature.bind(*arguments, **keywords)
            arguments, keywords = bound.args, bound.kwargs
        leaves, structure = trees.flatten((arguments, keywords), lists_are_arrays=True)
        kinds = [kind_of_leaf(leaf) for leaf in leaves]
        while not isinstance(found := self._find(structure, tuple(kinds)), _Program):
            for position in found:
                kinds[position] = fixed_number(leaves[position])
        return found, leaves

    @functools.cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self._function)

    def _find(self, structure: Structure, kinds: tuple[Kind, ...]) -> _Program | tuple[int, ...]:
        found = self._programs.get((structure, kinds))
        if found is None:
            try:
                found = _Program(trace(self._function, structure, kinds), self._options)
            except NeedsNumbers as need:
                found = tuple(need.positions)
            with _evicting:
                if len(self._programs) >= _MOST_TRACES:
                    del self._programs[next(iter(self._programs))]
                self._programs[structure, kinds] = found
        return found


# `torch.compile` passes only plain constants to a function that it runs while it traces, and takes
# only those back. So a token stands for the `Traced`, and an attribute's name for what is compiled.
_numbers = itertools.count()
_by_token: weakref.WeakValueDictionary[str, Traced] = weakref.WeakValueDictionary()


@run_while_tracing
@uncompiled
def _prepare(
    token: str, structure: Structure, kinds: tuple[Kind, ...], device: str
) -> str | tuple[int, ...]:
    owner = _by_token[token]
    found = owner._find(structure, kinds)
    if not isinstance(found, _Program):
        return found
    function = found.on(owner._device or device, takes_tensors=True)
    name = f"_compiled_{id(function)}"
    vars(owner).setdefault(name, (function, found.trace))
    return name


def _device_of_tensors(leaves: list[Any]) -> str | None:
    """None without PyTorch's tensors. Those on the CPU may be scalars for a GPU."""
    device = None
    for leaf in leaves:
        matrix = leaf._matrix if type(leaf) is Factors else leaf
        array: Any = matrix.values if type(matrix) is Sparse else matrix
        if is_tensor(array):
            if not array.is_cpu:
                return str(array.device)
            device = "cpu"
    return device


def _run(function: Callable[..., Any], traced: Trace, leaves: list[Any]) -> Any:
    given = function(*[leaves[position] for position in traced.positions])
    results = iter(given if type(given) is tuple else (given,))
    filled = [kept[0] if kept else next(results) for kept in traced.fixed_results]
    return trees.unflatten(traced.results, filled)


def _naming_arguments(error: Error, traced: Trace) -> Error:
    def named(match: re.Match[str]) -> str:
        return f"error: argument {traced.names[int(match[1])]}:"

    return Error(re.sub(r"error: argument (\d+):", named, str(error), count=1))


@overload
def jit(
    function: Callable[..., Any],
    *,
    device: object = None,
    threads: int | None = None,
    optimize: bool = True,
    precision: Precision = "full",
) -> Traced: ...
@overload
def jit(
    *,
    device: object = None,
    threads: int | None = None,
    optimize: bool = True,
    precision: Precision = "full",
) -> Callable[[Callable[..., Any]], Traced]: ...
def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Traces a function into a graph, once for each set of ranks, layouts and element types.

    Arguments and results are as for `compile`, and may be nested in tuples, lists, dictionaries and
    dataclasses. PyTorch tensors that require gradients get them.

    Args:
        function: Computes with `sparse_mlir.ops`, and with the operators of its arguments.
        device: As for `compile`. By default that of the PyTorch arguments, or else the CPU.
        threads: As for `compile`.
        optimize: As for `compile`.
        precision: As for `compile`.
    """
    return functools.partial(Traced, **options) if function is None else Traced(function, **options)
