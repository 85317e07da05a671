"""Sparse convolution in PyTorch's ops: for each tap a gather, a matrix product and a scatter."""

import itertools
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

#: No site is at the edge of a grid of this side, so a step along an axis never wraps into another.
GRID = 2048


def keys_of(sites: Tensor) -> Tensor:
    return ((sites[0] * GRID + sites[1]) * GRID + sites[2]) * GRID + sites[3]


@dataclass(frozen=True)
class KernelMap:
    #: The sources and the targets of each tap.
    pairs: dict[int, tuple[Tensor, Tensor]]
    #: The tap that joins each site to itself needs neither gather nor scatter.
    own: int | None
    source_keys: Tensor
    target_keys: Tensor

    @staticmethod
    def find(keys: Tensor, window: range, is_strided: bool, spacing: int = 1) -> "KernelMap":
        """Sites lie `spacing` apart in the finest grid, and after a stride twice as far."""
        taps = [(0, *tap) for tap in itertools.product(window, repeat=3)]
        steps = spacing * keys_of(torch.tensor(taps, device=keys.device).T)
        # The position of each window that sees a site, by tap.
        places = keys - steps[:, None]
        if is_strided:
            is_pair = places & spacing * (GRID * GRID + GRID + 1) == 0
            target_keys, targets = places[is_pair].unique(return_inverse=True)
        else:
            found = torch.searchsorted(keys, places).clamp_(max=len(keys) - 1)
            is_pair = keys[found] == places
            target_keys, targets = keys, found[is_pair]
        counts = is_pair.sum(1).tolist()
        sources = is_pair.nonzero()[:, 1]
        own = None if is_strided else len(taps) // 2
        pairs = enumerate(zip(sources.split(counts), targets.split(counts), strict=True))
        return KernelMap({tap: pair for tap, pair in pairs if tap != own}, own, keys, target_keys)

    def reversed(self) -> "KernelMap":
        pairs = {tap: (targets, sources) for tap, (sources, targets) in self.pairs.items()}
        return KernelMap(pairs, self.own, self.target_keys, self.source_keys)

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        w = weights.flatten(0, 2)
        y = x.new_zeros(len(self.target_keys), w.shape[2]) if self.own is None else x @ w[self.own]
        for tap, (sources, targets) in self.pairs.items():
            y.index_add_(0, targets, x.index_select(0, sources) @ w[tap])
        return y

    def backward(
        self, x: Tensor, weights: Tensor, dy: Tensor, wants_input: bool = True
    ) -> tuple[Tensor | None, Tensor]:
        w = weights.flatten(0, 2)
        dx, dw = None, torch.empty_like(w)
        if wants_input:
            dx = torch.zeros_like(x) if self.own is None else dy @ w[self.own].T
        if self.own is not None:
            torch.mm(x.T, dy, out=dw[self.own])
        for tap, (sources, targets) in self.pairs.items():
            rows = dy.index_select(0, targets)
            if dx is not None:
                dx.index_add_(0, sources, rows @ w[tap].T)
            torch.mm(x.index_select(0, sources).T, rows, out=dw[tap])
        return dx, dw.view_as(weights)


class Convolution(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, kernel_map: KernelMap, x: Tensor, weights: Tensor) -> Tensor:
        context.kernel_map = kernel_map
        context.save_for_backward(x, weights)
        return kernel_map.forward(x, weights)

    @staticmethod
    def backward(context: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        wants_input = context.needs_input_grad[1]
        return None, *context.kernel_map.backward(*context.saved_tensors, dy, wants_input)
