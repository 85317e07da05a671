"""A graph as the user gave it, and how it is to be compiled."""

import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from ._native import Error, Session
from ._python_errors import in_python_terms

# A child of `fork` must not inherit one of LLVM's locks from a thread that is compiling.
_compiling = threading.RLock()
os.register_at_fork(
    before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
)

EntryOrderUse = tuple[str, bool]
"""Where a function pairs an argument's entries with a dense one, if it does; and whether a dense
result lists them."""


class Derivative(NamedTuple):
    """One step of those that Execution/Derive.h describes."""

    is_forward: bool
    wrt: tuple[int, ...]

    @staticmethod
    def parse(text: str) -> "Derivative":
        mode, *wrt = text.split(",")
        return Derivative({"jvp": True, "vjp": False}[mode], tuple(map(int, wrt)))

    def __str__(self) -> str:
        return ",".join(["jvp" if self.is_forward else "vjp", *map(str, self.wrt)])


@dataclass(frozen=True)
class Source:
    graph: bytes
    file: str
    device: str
    threads: int
    optimize: bool
    # The default also serves the pickles of 0.1, which have no such field.
    precision: str = "full"

    def open_device(self) -> Session:
        return Session.open(self.device, self.threads)

    def list_functions(self) -> list[str]:
        try:
            with _compiling:
                return _native.list_functions(self.graph, self.file)
        except Error as error:
            raise self.quote(error) from None

    def compile(self, name: str, backward_for: tuple[int, ...] = ()) -> _native.Function:
        session = self.open_device()
        try:
            with _compiling:
                return _native.Function(
                    session,
                    self.graph,
                    self.file,
                    name,
                    self.optimize,
                    self.precision,
                    backward_for,
                )
        except Error as error:
            raise self.quote(error) from None

    def find_entry_order_use(self, name: str, argument: int) -> EntryOrderUse:
        with _compiling:
            return _native.find_entry_order_use(self.graph, self.file, name, argument)

    def find_argument_names(self, name: str) -> list[str]:
        with _compiling:
            return _native.find_argument_names(self.graph, self.file, name)

    def inspect(self, name: str) -> _native.FunctionFacts:
        try:
            with _compiling:
                return _native.inspect_function(self.graph, self.file, name)
        except Error as error:
            raise self.quote(error) from None

    def derive(self, name: str, steps: Sequence[Derivative]) -> "Source":
        try:
            with _compiling:
                graph = _native.derive_graph(self.graph, self.file, name, steps)
        except Error as error:
            raise self.quote(error) from None
        return _Derived(
            graph, self.file, self.device, self.threads, self.optimize, self.precision, origin=self
        )

    def quote(self, error: Error) -> Error:
        """The error, followed by the line of the graph that it names."""
        place = re.match(rf"{re.escape(self.file)}:([1-9]\d*):", str(error))
        lines = self.graph.split(b"\n")
        if place is None or int(place[1]) > len(lines) or b"\0" in self.graph:
            return in_python_terms(error)
        line = lines[int(place[1]) - 1].decode(errors="replace").strip()
        return Error(f"{error}\n  {place[1]} | {line:.200}")


@dataclass(frozen=True)
class _Derived(Source):
    """Its graph is bytecode, but names the lines of the user's."""

    origin: Source = field(kw_only=True)

    def quote(self, error: Error) -> Error:
        return self.origin.quote(error)
