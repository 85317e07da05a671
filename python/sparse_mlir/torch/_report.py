"""What `explain` gives."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

_LIBRARIES = {"torch", "torch_geometric"}


@dataclass(frozen=True)
class Taken:
    """A part of the model that we run."""

    #: Its text, which `sparse-run` takes.
    graph: str
    #: `file:line` in the user's code.
    line: str

    def __str__(self) -> str:
        return f"{self.line}\n{textwrap.indent(self.graph, '  ')}"


@dataclass(frozen=True)
class Left:
    """A gather or a scatter that stays with PyTorch."""

    op: str
    reason: str
    #: `file:line` in the user's code.
    line: str

    def __str__(self) -> str:
        return f"{self.line}: {self.op}: {self.reason}"


@dataclass
class Report:
    regions: list[Taken] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(
            [
                f"Regions that sparse-mlir runs: {len(self.regions)}",
                *map(str, self.regions),
                f"Gathers and scatters left to PyTorch: {len(self.left)}",
                *map(str, self.left),
            ]
        )


def line_of(node: Any) -> str:
    """The innermost line that led to a node, outside PyTorch and PyG if there is one."""
    frames = re.findall(r'File "(.*)", line (\d+)', node.meta.get("stack_trace") or "")
    own = [frame for frame in frames if not _is_in_library(PurePath(frame[0]))]
    return ":".join((own or frames or [("<unknown>", "0")])[-1])


def _is_in_library(file: PurePath) -> bool:
    # PyG writes the code of `propagate` to temporary files.
    is_generated = re.search(r"_(propagate|edge_updater)_\w+\.py$", file.name)
    return bool(is_generated) or not _LIBRARIES.isdisjoint(file.parts)
