"""One row's work on one workload: our graph, its inputs, and the peers that do the same."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from bench.matrix import Matrix, arrays_of, relative_error

GRAPHS = Path(__file__).parent / "graphs"

Call = Callable[[], Any]


@dataclass(frozen=True)
class Peer:
    name: str
    #: Does whatever the peer can keep for one pattern, and returns the call to repeat.
    prepare: Callable[[], Call]
    has_setup: bool = True
    #: PyTorch or PyG as users call it.
    is_eager: bool = False
    #: Runs only on request, for torch.compile takes long.
    is_compiled: bool = False


def eager(name: str, call: Call) -> Peer:
    return Peer(name, lambda: call, has_setup=False, is_eager=True)


def plain(name: str, call: Call) -> Peer:
    return Peer(name, lambda: call, has_setup=False)


def compiled(name: str, function: Callable[..., Any], *arguments: Any) -> Peer:
    def prepare() -> Call:
        return functools.partial(torch.compile(function, dynamic=False), *arguments)

    return Peer(name, prepare, has_setup=False, is_compiled=True)


@dataclass(frozen=True)
class Case:
    #: A file, or the text of a trace.
    graph: Path | str
    #: A number is passed as a literal.
    inputs: list[Matrix | Tensor | int]
    #: The suffix of each result, or None if it is computed but not compared.
    outputs: Sequence[str | None]
    #: The first that works gives the expected results.
    peers: list[Peer]
    #: The bytes that must move, if they bound the time.
    floor_bytes: int | None = None
    #: Other definitions for the graph's type aliases.
    aliases: dict[str, str] = field(default_factory=dict)
    #: Our expected results after those that the peers give.
    further_results: tuple[Any, ...] = ()
    #: One call of the graph does the work of this many calls of a peer.
    steps: int = 1
    tolerance: float = 1e-4
    #: How far results are from the expected ones.
    error: Callable[[list[Tensor], list[Tensor]], float] = relative_error
    #: Our threads, if the peers cannot use those of the run.
    threads: int | None = None
    #: The same work in our own ops, which is timed as a further peer.
    twin: "Case | None" = None
    #: It takes this many calls of the twin, which may give only the first results.
    twin_calls: int = 1
    function: str = "main"
    #: An optimisation that the row must do without.
    disabled: str = ""
    #: Of the products of `f32`, for us and for PyTorch.
    precision: str = "full"
    #: Gives those for our run, if the peers are too inexact to. It is not timed.
    oracle: Peer | None = None

    @property
    def input_bytes(self) -> int:
        arrays = arrays_of([each for each in self.inputs if not isinstance(each, int)])
        return sum(array.nbytes for array in arrays)


def with_aliases(graph: Path | str, aliases: dict[str, str]) -> str:
    text = graph.read_text() if isinstance(graph, Path) else graph
    for alias, definition in aliases.items():
        text = re.sub(rf"^([!#]{alias}) = .*", rf"\1 = {definition}", text, flags=re.MULTILINE)
    return text
