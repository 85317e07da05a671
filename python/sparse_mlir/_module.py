import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args

from . import _native
from ._function import Function
from ._source import Source

Precision = Literal["full", "tf32"]

_MOST_THREADS = 1024


class Module:
    """A compiled graph. Its public functions are attributes, and items for names with dots."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._functions = {name: Function(source, name) for name in source.list_functions()}
        # Plain attributes are found sooner than those of `__getattr__`.
        vars(self).update({name: self[name] for name in self if not name.startswith("_")})

    def __getitem__(self, name: str) -> Function:
        return self._functions[name]

    def __getattr__(self, name: str) -> Function:
        if name not in self._functions:
            raise AttributeError(f"the graph has no public function @{name}, only {list(self)}")
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __repr__(self) -> str:
        return f"<Module {self._source.file} with {list(self)} on {self._source.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self._source,)


def compile(
    graph: str | bytes | os.PathLike[str],
    device: object = "cpu",
    *,
    threads: int | None = None,
    optimize: bool = True,
    precision: Precision = "full",
) -> Module:
    """Compiles every public function of a graph.

    Args:
        graph: Its text, its bytecode, or its file. A string with no `{` and one line is a file.
        device: `cpu`, `cuda` or `cuda:N`, or such a `torch.device`. `cuda` is PyTorch's current
            GPU at this moment, or else the first.
        threads: How many one call may use on the CPU; by default every core.
        optimize: Without it, nothing is hoisted or fused.
        precision: `tf32` lets a GPU round the `f32` inputs of products for its tensor cores.
    """
    if precision not in get_args(Precision):
        raise ValueError(f"precision must be 'full' or 'tf32', but is {precision!r:.60}")
    if threads is not None and not 1 <= threads <= _MOST_THREADS:
        raise ValueError(f"threads must be from 1 to {_MOST_THREADS}, but is {threads}")
    if isinstance(graph, bytes):
        contents, file = graph, "<graph>"
    elif isinstance(graph, str) and ("{" in graph or "\n" in graph):
        contents, file = graph.encode(), "<graph>"
    else:
        contents, file = Path(graph).read_bytes(), os.fsencode(graph).decode(errors="replace")
    return Module(Source(contents, file, name_device(device), threads or 0, optimize, precision))


def name_device(device: object) -> str:
    """A name that stays that of one device, in any thread or process."""
    name, torch = str(device), sys.modules.get("torch")
    if name == "cuda" and torch and torch.cuda.is_available():
        return f"cuda:{torch.cuda.current_device()}"
    return name


def list_devices() -> dict[str, str]:
    """The names that `compile` accepts, each with a description."""
    return dict(_native.list_devices())
