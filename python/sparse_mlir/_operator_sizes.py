"""The outputs of a program without their data, for PyTorch's traces."""

from typing import Any

import torch
from torch.fx.experimental.symbolic_shapes import guard_or_false

from ._library import Entries
from ._native import Error, SymbolicSize
from ._program import Operands, Program
from ._torch import dtype_of

# As in Execution/Inspect.h.
_CONTENTS = _NO_ARGUMENT = -1


def empty_outputs(program: Program, operands: Operands) -> list[Any]:
    device = program.function.device
    return [
        torch.empty(shape, dtype=dtype_of(element), device=device)
        for element, shape in _describe_outputs(program, operands)
    ]


def _describe_outputs(program: Program, operands: Operands) -> list[tuple[str, Any]]:
    if (parent := program.parent) is None:
        return _Sizes(program, operands).describe_outputs()
    is_forward, wrt = program.steps[-1]
    if not is_forward:
        return [(program.arguments[index].element, operands.arrays[index].shape) for index in wrt]
    primals = operands._replace(arrays=operands.arrays[: len(parent.arguments)])
    outputs = _describe_outputs(parent, primals)
    return [outputs[index] for index in parent.inexact]


class _Sizes:
    """Evaluates what the compiler knows of a function's results on the sizes of its arguments."""

    def __init__(self, program: Program, operands: Operands) -> None:
        self._program = program
        self._arguments = program.separate(operands)
        self._shapes = [_shape_of(argument) for argument in self._arguments]
        self._unknown: dict[frozenset[tuple[int, int]], Any] = {}
        for index, kind in enumerate(program.function._native.arguments):
            if (rank := len(self._shapes[index])) != kind.rank:
                error = Error(f"expected {kind}, but found a value of rank {rank}")
                raise program.function._blame(index, error)

    def describe_outputs(self) -> list[tuple[str, Any]]:
        arrays: list[tuple[str, Any]] = []
        patterns: list[tuple[str, Any]] = []
        kinds = self._program.function._native.results
        for kind, symbols in zip(kinds, self._program.facts.result_sizes, strict=True):
            sizes = [self._evaluate(symbol) for symbol in symbols]
            if kind.is_sparse:
                entries, rank = sizes.pop(), kind.sparse_rank
                patterns += [("i64", (rank, entries)), ("i64", (*sizes[:rank], 0))]
                sizes = [entries, *sizes[rank:]]
            if not kind.is_pattern:
                arrays.append((kind.element, sizes))
        return arrays + patterns

    def _evaluate(self, symbol: SymbolicSize) -> Any:
        """Sizes broadcast, so any that is not 1 is the answer."""
        sizes = {source: self._look_up(*source) for source in symbol.sources}
        for size in (symbol.constant, *sizes.values()):
            if size is not None and guard_or_false(size != 1):
                return size
        left = {
            source: size
            for source, size in sizes.items()
            if size is None or not guard_or_false(size == 1)
        }
        if not left:
            return 1
        first, *others = left.values()
        if all(size is not None and guard_or_false(size == first) for size in (first, *others)):
            return first
        if (key := frozenset(left)) not in self._unknown:
            self._unknown[key] = torch.library.get_ctx().new_dynamic_size()
        return self._unknown[key]

    def _look_up(self, argument: int, axis: int) -> Any:
        """None if the size depends on data."""
        if argument == _NO_ARGUMENT:
            return None
        if axis != _CONTENTS:
            return self._shapes[argument][axis]
        count = self._arguments[argument]
        # The run refuses a negative count, in the graph's words.
        return None if isinstance(count, torch.Tensor) else torch.sym_max(count, 0)


def _shape_of(argument: Any) -> tuple[Any, ...]:
    if isinstance(argument, Entries):
        return argument.shape + _shape_of(argument.values)[1:]
    return tuple(argument.shape) if isinstance(argument, torch.Tensor) else ()
