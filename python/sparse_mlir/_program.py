"""A graph's function or one of its derivatives, in the form that PyTorch's operators name.

An operator takes only tensors, numbers and text. So a program is named by a text that holds its
whole graph, which lets PyTorch cache it, store it and run it in another process.
"""

from __future__ import annotations

import base64
import dataclasses
import functools
import json
import weakref
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _native
from ._function import Function
from ._library import Entries, Library
from ._native import Error
from ._numpy import NUMPY
from ._parameter import Parts, patterns_by_storage
from ._pattern import Pattern, Sparse, _from_indices
from ._source import Derivative, Source
from ._torch import PYTORCH

_MOST_LOADED = 256


class Operands(NamedTuple):
    """What an operator takes after the program's text. A derivative only has further arrays."""

    arrays: Sequence[Any]
    """For each argument a tensor, which for a sparse one holds its values. None for a pattern, and
    for an integer that is in `sizes`."""
    indices: Sequence[Any]
    """For each sparse argument or pattern its coordinates, or its offsets and its columns."""
    sizes: Sequence[Any]
    """The shapes of those patterns, then the integers."""


class Slot(NamedTuple):
    """An argument or a result of a program."""

    element: str
    owner: int | None = None
    """The function's argument whose entries it lists, if it does."""

    @property
    def is_inexact(self) -> bool:
        return self.element[0] in "fbc"


class Cut(NamedTuple):
    """A program in halves."""

    program: Program
    wanted: tuple[int, ...]
    """The arguments whose gradients the backward half gives."""
    compiled: _native.Function
    read_arguments: frozenset[int]
    """Those on whose values, and not only sizes, the gradients depend."""


class Program:
    """Its outputs are the array of each result that has one. Those of a function end with the
    coordinates and an empty tensor of the shape `[sizes..., 0]` for each pattern that it gives."""

    def __init__(
        self, function: Function, parent: Program | None = None, step: Derivative | None = None
    ) -> None:
        self.function = function
        self.parent = parent
        self.steps: tuple[Derivative, ...] = ()
        self.arguments: list[Slot]
        self.results: list[Slot]
        if parent is None or step is None:
            kinds, results = function._native.arguments, function._native.results
            self.text = _encode(function)
            self.arguments = [
                Slot(kind.element, index if kind.is_sparse else None)
                for index, kind in enumerate(kinds)
            ]
            self.results = [Slot(kind.element) for kind in results if not kind.is_pattern]
            all_results = [Slot(kind.element) for kind in results]
        else:
            own = [slot for slot in parent.results if slot.is_inexact]
            varied = [parent.arguments[index] for index in step.wrt]
            self.steps = (*parent.steps, step)
            self.text = f"{parent.text}:{step}"
            self.arguments = parent.arguments + (varied if step.is_forward else own)
            self.results = all_results = own if step.is_forward else varied
        #: The outputs that have tangents and cotangents.
        self.inexact = [index for index, slot in enumerate(self.results) if slot.is_inexact]
        #: The same among the results, of which patterns are some, each with its element type.
        self.inexact_results = [
            (index, slot.element) for index, slot in enumerate(all_results) if slot.is_inexact
        ]
        self._cuts: dict[tuple[int, ...], Cut] = {}
        self._derivatives: dict[Derivative, Program] = {}

    def derive(self, wrt: Sequence[int], *, is_forward: bool = False) -> Program:
        step = Derivative(is_forward, tuple(wrt))
        if step not in self._derivatives:
            self._derivatives[step] = Program(self.function, self, step)
        return self._derivatives[step]

    @functools.cached_property
    def facts(self) -> _native.FunctionFacts:
        return self._source.inspect(self.function._name)

    def read_by_gradients(self, wanted: Sequence[int]) -> frozenset[int]:
        read = self.derive(wanted).facts.read_arguments
        return frozenset(index for index in read if index < len(self.arguments))

    def cut(self, wanted: tuple[int, ...]) -> Cut:
        if (cut := self._cuts.get(wanted)) is None:
            compiled = self._source.compile(self.function._name, wanted)
            cut = self._cuts[wanted] = Cut(self, wanted, compiled, self.read_by_gradients(wanted))
        return cut

    def separate(self, operands: Operands) -> list[Any]:
        """For each argument a tensor, an integer, or the `Entries` of a sparse one."""
        arguments: list[Any] = list(operands.arrays)
        if len(arguments) != len(self.arguments):
            raise Error(f"expected {len(self.arguments)} arrays, but found {len(arguments)}")
        indices, sizes = list(operands.indices), list(operands.sizes)
        try:
            for index, rank in self._sparse_ranks:
                listed = [indices.pop(0) for _ in range(2 if indices[0].ndim == 1 else 1)]
                shape = tuple(sizes.pop(0) for _ in range(rank))
                arguments[index] = Entries(tuple(listed), shape, arguments[index])
            arguments = [sizes.pop(0) if each is None else each for each in arguments]
            if not (indices or sizes):
                return arguments
        except IndexError:
            pass
        raise Error(f"the indices and sizes do not fit the ranks of {self.function.signature}")

    def take_apart(self, operands: Operands) -> list[Parts]:
        function, arguments = self.function, self.separate(operands)
        for index, _ in self._sparse_ranks:
            entries = arguments[index]
            try:
                pattern = self._recall(index, entries)
            except Error as error:
                raise function._blame(index, error) from None
            values = entries.values
            arguments[index] = pattern if values is None else Sparse(pattern, values)
        count = len(function._parameters)
        # The call that a derivative belongs to has checked the order of the entries.
        parts = function._take_apart(arguments[:count], checks_order=not self.steps)
        for (element, owner), array in zip(self.arguments[count:], arguments[count:], strict=True):
            positions = None if owner is None else parts[owner][0]
            parts.append((positions, PYTORCH.convert(array, element), PYTORCH))
        return parts

    def _recall(self, index: int, entries: Entries) -> Pattern:
        """One function may take several patterns in turn, and each must keep its plans."""
        storage = entries.indices[-1].untyped_storage()
        library: Library = PYTORCH
        if entries.indices[0].is_cpu and self.function.device != "cpu":
            # They were NumPy's, whose data travel to a GPU.
            indices = tuple(array.numpy() for array in entries.indices)
            entries, library = entries._replace(indices=indices), NUMPY
        pattern = patterns_by_storage.get(storage)
        if pattern is None or not pattern._has(entries, library):
            pattern = self.function._parameters[index].recall(entries, library)
            patterns_by_storage[storage] = pattern
        return pattern

    def run(self, arguments: list[Parts]) -> list[Parts]:
        function, compiled = self.function, self._compiled
        stream = PYTORCH.stream(function._session)
        operands = function._lend(arguments)
        try:
            given = compiled.call(operands, PYTORCH.receiver, stream)
        except Error as error:
            raise function._source.quote(error) from None
        return self.receive(given, arguments)

    def receive(self, given: list[Any], arguments: list[Parts]) -> list[Parts]:
        """A derivative lists the entries of an argument as the caller does, not as the graph."""
        if not self.steps:
            return self.function._receive(given, PYTORCH)
        results: list[Parts] = []
        for (_, owner), result in zip(self.results, given, strict=True):
            positions = None if owner is None else arguments[owner][0]
            array = PYTORCH.receive(result if positions is None else result[1], "")
            if positions is not None and not positions.is_canonical:
                session = positions.session
                lent, stream = PYTORCH.lend(array, session), PYTORCH.stream(session)
                array = PYTORCH.receive(positions.spread(lent, PYTORCH.receiver, stream), "")
            results.append((positions, array, PYTORCH))
        return results

    @functools.cached_property
    def _compiled(self) -> _native.Function:
        return self._source.compile(self.function._name) if self.steps else self.function._native

    @functools.cached_property
    def _sparse_ranks(self) -> list[tuple[int, int]]:
        kinds = self.function._native.arguments
        return [(index, kind.sparse_rank) for index, kind in enumerate(kinds) if kind.is_sparse]

    @functools.cached_property
    def _source(self) -> Source:
        source = self.function._source
        return source.derive(self.function._name, self.steps) if self.steps else source


def indices_for(positions: _native.Positions) -> Any:
    """Coordinates by which an operator finds these very positions, and their plans."""
    coordinates = PYTORCH.coordinates(positions)
    pattern = _from_indices((coordinates,), positions.shape)
    pattern._positions[positions.session] = positions
    patterns_by_storage[coordinates.untyped_storage()] = pattern
    return coordinates


_programs: weakref.WeakValueDictionary[str, Program] = weakref.WeakValueDictionary()


def program_of(function: Function) -> Program:
    """While it lives, `load` need not compile the function again."""
    program = Program(function)
    _programs.setdefault(program.text, program)
    return program


@functools.lru_cache(_MOST_LOADED)
def load(text: str) -> Program:
    encoded, *steps = text.split(":")
    try:
        derivatives = [Derivative.parse(step) for step in steps]
        program = _programs.get(encoded) or program_of(_decode(encoded))
        for is_forward, wrt in derivatives:
            program = program.derive(wrt, is_forward=is_forward)
    except (IndexError, KeyError, TypeError, ValueError, zlib.error):
        raise Error(f"expected the text of a program, but found {text!r:.60}") from None
    return program


def _encode(function: Function) -> str:
    """PyTorch writes the text into code that it generates, so it has no quote and no line break."""
    fields = dataclasses.asdict(function._source)
    graph = fields.pop("graph")
    header = json.dumps([function._name, fields]).encode()
    return base64.b64encode(zlib.compress(header + b"\n" + graph)).decode()


def _decode(text: str) -> Function:
    header, graph = zlib.decompress(base64.b64decode(text)).split(b"\n", 1)
    name, fields = json.loads(header)
    return Function(Source(graph, **fields), name)
