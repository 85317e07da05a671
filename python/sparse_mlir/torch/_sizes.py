"""Computes a symbolic size in Dynamo's graph, from the nodes that stay in it."""

import functools
import operator
from typing import Any

import torch

from ._record import example
from ._values import Size, shape_of, size_of

_OPERATORS = {"Add": operator.add, "Mul": operator.mul, "FloorDiv": operator.floordiv}


class Sizes:
    def __init__(self, nodes: list[Any]) -> None:
        #: The first node that is each size, or that has it along an axis.
        self._sources: dict[Size, tuple[Any, int | None]] = {}
        for node in nodes:
            if isinstance(value := example(node), torch.SymInt):
                self._sources.setdefault(size_of(value), (node, None))
            elif isinstance(value, torch.Tensor) and not value.is_nested:
                for axis, size in enumerate(shape_of(value)):
                    self._sources.setdefault(size, (node, axis))

    def has(self, size: Size, before: Any) -> bool:
        if isinstance(size, int) or size.is_Integer or self._is_at_hand(size, before):
            return True
        return type(size).__name__ in _OPERATORS and all(self.has(s, before) for s in size.args)

    def compute(self, size: Size, before: Any) -> Any:
        """A number or a node. New nodes go to the graph's insertion point."""
        if isinstance(size, int) or size.is_Integer:
            return int(size)
        graph = before.graph
        if self._is_at_hand(size, before):
            node, axis = self._sources[size]
            return node if axis is None else graph.call_function(_SIZE, (node, axis))
        combine = _OPERATORS[type(size).__name__]
        parts = [self.compute(part, before) for part in size.args]
        return functools.reduce(lambda *pair: graph.call_function(combine, pair), parts)

    def _is_at_hand(self, size: Size, before: Any) -> bool:
        return size in self._sources and bool(self._sources[size][0] < before)


_SIZE = torch.ops.aten.sym_size.int
