"""All that a call says of its region, so that code from Inductor's caches works in any process."""

import functools
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import torch

from .. import _native
from .._function import Function
from .._native import Error
from .._program import Program
from .._source import Source


def _allowed_precision() -> str:
    return "tf32" if torch.backends.cuda.matmul.fp32_precision == "tf32" else "full"


@dataclass(frozen=True)
class Description:
    graph: str
    #: The user's line, for errors.
    place: str
    #: Of each input: its type's name in PyTorch, and its rank.
    inputs: list[tuple[str, int]]
    #: The same of each result, and the inputs that its gradient reaches.
    results: list[tuple[str, int, list[int]]]
    #: Of each input that is an index: its number; a name that only inputs with equal contents have,
    #: in all regions of Dynamo's graph; and whether a negative element is an error.
    indices: list[tuple[int, int, bool]]
    #: What PyTorch allows its own products. Dynamo compiles again if that changes.
    precision: str = field(default_factory=_allowed_precision)
    #: It keeps the caches of Inductor apart.
    version: str = _native.version

    def encode(self) -> str:
        return json.dumps(asdict(self))

    def find_wanted(self, inputs: Sequence[Any]) -> tuple[int, ...]:
        """The inputs that get gradients."""
        reached = self._reached if torch.is_grad_enabled() else []
        return tuple([index for index in reached if inputs[index].requires_grad])

    @functools.cached_property
    def _reached(self) -> list[int]:
        return sorted({index for _, _, indices in self.results for index in indices})

    def program_on(self, device: Any) -> Program:
        threads = torch.get_num_threads() if device.type == "cpu" else 0
        return _compile(self.graph, device, threads, self.precision)

    def blame(self, error: object) -> Error:
        cause = str(error).splitlines()[0].rpartition("error: ")[2]
        return Error(f"{self.place}: {cause}")


@functools.cache
def decode(text: str) -> Description:
    return Description(**json.loads(text))


def device_of(inputs: Sequence[Any]) -> Any:
    """A tensor of rank 0 may be on the CPU all the same."""
    return next(tensor.device for tensor in inputs if tensor.ndim)


def empty_tensors(types: Sequence[Sequence[Any]], sizes: Sequence[Any], device: Any) -> list[Any]:
    """For a description's `inputs` or `results`, from all their sizes in one list."""
    left = iter(sizes)
    return [
        torch.empty([next(left) for _ in range(rank)], dtype=getattr(torch, name), device=device)
        for name, rank, *_ in types
    ]


@functools.cache
def _compile(graph: str, device: Any, threads: int, precision: str) -> Program:
    source = Source(graph.encode(), "<region>", str(device), threads, True, precision)
    return Program(Function(source, "main"))
