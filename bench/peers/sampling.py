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


def _floyd_in_turn(candidate: Tensor, spare: Tensor) -> Tensor:
    """Floyd's algorithm: step `j` takes its candidate, or `spare + j` if that is taken."""
    taken: list[Tensor] = []
    for step, wanted in enumerate(candidate):
        is_taken = torch.zeros_like(wanted, dtype=torch.bool)
        for earlier in taken:
            is_taken |= earlier == wanted
        taken.append(torch.where(is_taken, spare + step, wanted))
    return torch.stack(taken)


def _floyd_at_once(candidate: Tensor, spare: Tensor) -> Tensor:
    """The same in few ops, for a GPU without a compiler."""
    steps = torch.arange(len(candidate), device=spare.device)[:, None]
    is_taken = ((candidate[:, None] == candidate) & (steps[:, None] > steps)).any(1)
    # A candidate is also taken if it is the fallback of a step that fell back.
    link = torch.where(candidate >= spare, candidate - spare, steps)
    for _ in range((len(candidate) - 1).bit_length()):
        is_taken, link = is_taken | is_taken.gather(0, link), link.gather(0, link)
    return torch.where(is_taken, spare + steps, candidate)


def _draw(offsets: Tensor, columns: Tensor, nodes: Tensor, k: int) -> tuple[Tensor, Tensor, Tensor]:
    """`k` slots for each node, which of them hold a neighbour, and the offsets of those.

    A hub costs no more than any other node.
    """
    first = offsets[nodes]
    length = offsets[nodes + 1] - first
    steps = torch.arange(k, device=nodes.device)[:, None]
    spare = (length - k).clamp(min=0)
    noise = torch.rand(k, len(nodes), device=nodes.device)
    candidate = torch.minimum((noise * (spare + steps + 1)).long(), spare + steps)
    is_bound_by_launches = nodes.is_cuda and not torch.compiler.is_compiling()
    drawn = (_floyd_at_once if is_bound_by_launches else _floyd_in_turn)(candidate, spare)
    entries = torch.where(steps < length, first + torch.where(length <= k, steps, drawn), 0)
    ends = torch.nn.functional.pad(length.clamp(max=k).cumsum(0), (1, 0))
    return columns[entries.T].flatten(), (length[:, None] > steps.T).flatten(), ends


class Sampler:
    """It numbers the sources by tables of the graph's size, which is quicker here than a sort."""

    def __init__(self, graph: Matrix, is_compiled: bool = False) -> None:
        self._offsets, self._columns = graph.offsets.long(), graph.columns.long()
        self._numbers = torch.empty_like(self._offsets)
        self._draw = torch.compile(_draw, dynamic=False) if is_compiled else _draw

    def blocks(self, nodes: Tensor, fan_outs: tuple[int, ...]) -> tuple[list[Block], Tensor]:
        """The blocks from the first layer's on, and the nodes whose features that takes."""
        blocks = []
        for k in fan_outs:
            count = len(nodes)
            torch._dynamo.mark_dynamic(nodes, 0)
            slots, is_filled, offsets = self._draw(self._offsets, self._columns, nodes, k)
            filled = is_filled.nonzero()[:, 0]
            reached = slots[filled]
            is_new = torch.zeros_like(self._numbers, dtype=torch.bool)
            is_new.index_fill_(0, reached, True).index_fill_(0, nodes, False)
            nodes = torch.cat([nodes, is_new.nonzero()[:, 0]])
            self._numbers[nodes] = torch.arange(len(nodes), device=nodes.device)
            edges = torch.stack([self._numbers[reached], filled // k])
            blocks.append(Block((count, len(nodes)), edges, offsets))
        return blocks[::-1], nodes
