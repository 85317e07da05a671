"""Neighbour sampling in PyTorch's ops, on any device."""

from dataclasses import dataclass

import torch
from torch import Tensor

from bench.matrix import Matrix


@dataclass(frozen=True)
class Block:
    """Its edges are sorted by their targets, which are the first of its sources."""

    shape: tuple[int, int]
    #: Sources, then targets.
    edges: Tensor
    offsets: Tensor

    def as_matrix(self) -> Matrix:
        keys = (self.edges[1] * self.shape[1] + self.edges[0]).sort().values
        ones = torch.ones(len(keys), device=keys.device)
        return Matrix.from_sorted(self.shape, keys // self.shape[1], keys % self.shape[1], ones)


def _draw(offsets: Tensor, columns: Tensor, nodes: Tensor, k: int) -> tuple[Tensor, Tensor, Tensor]:
    """`k` slots for each node, which of them hold a neighbour, and the offsets of those.

    It is Floyd's algorithm with all its steps at once, so a hub costs no more than any node.
    """
    first = offsets[nodes][:, None]
    length = offsets[nodes + 1][:, None] - first
    steps = torch.arange(k, device=nodes.device)
    spare = (length - k).clamp(min=0)
    fallback = spare + steps
    noise = torch.rand(len(nodes), k, device=nodes.device)
    candidate = torch.minimum((noise * (fallback + 1)).long(), fallback)
    is_taken = ((candidate[:, :, None] == candidate[:, None, :]) & (steps[:, None] > steps)).any(2)
    # A candidate is also taken if it is the fallback of a step that fell back.
    link = torch.where(candidate >= spare, candidate - spare, steps)
    for _ in range((k - 1).bit_length()):
        is_taken, link = is_taken | is_taken.gather(1, link), link.gather(1, link)
    position = torch.where(is_taken | (length <= k), fallback, candidate)
    is_filled = steps < length
    ends = torch.nn.functional.pad(length[:, 0].clamp(max=k).cumsum(0), (1, 0))
    return columns[torch.where(is_filled, first + position, 0)], is_filled, ends


class Sampler:
    """It numbers the sources by tables of the graph's size, which is quicker here than a sort."""

    def __init__(self, graph: Matrix, is_compiled: bool = False) -> None:
        self._offsets, self._columns = graph.offsets.long(), graph.columns.long()
        self._numbers = torch.empty_like(self._offsets)
        self._draw = torch.compile(_draw) if is_compiled else _draw

    def blocks(self, nodes: Tensor, fan_outs: tuple[int, ...]) -> tuple[list[Block], Tensor]:
        """The blocks from the first layer's on, and the nodes whose features that takes."""
        blocks = []
        for k in fan_outs:
            count = len(nodes)
            torch._dynamo.maybe_mark_dynamic(nodes, 0)
            slots, is_filled, offsets = self._draw(self._offsets, self._columns, nodes, k)
            filled = is_filled.flatten().nonzero()[:, 0]
            reached = slots.flatten()[filled]
            is_new = torch.zeros_like(self._numbers, dtype=torch.bool)
            is_new.index_fill_(0, reached, True).index_fill_(0, nodes, False)
            nodes = torch.cat([nodes, is_new.nonzero()[:, 0]])
            self._numbers[nodes] = torch.arange(len(nodes), device=nodes.device)
            edges = torch.stack([self._numbers[reached], filled // k])
            blocks.append(Block((count, len(nodes)), edges, offsets))
        return blocks[::-1], nodes
