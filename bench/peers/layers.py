"""The layers in PyG. Each is called with the nodes' features, the edges, and at most one more."""

import itertools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import LayerNorm, Linear, Module, ReLU, Sequential, SiLU

from bench.layer_graphs import HEADS
from bench.peers import pyg

RELATIONS = 8
#: What PNA takes for the degree of every node in its training set.
TYPICAL_DEGREE = 15

nn = pyg.module("nn")
MessagePassing: Any = nn.MessagePassing
if not pyg.module("typing").WITH_SEGMM:
    # Without pyg-lib, RGCNConv need not read counts back to choose between its kernels.
    pyg.module("backend").use_segment_matmul = False


def _mlp(widths: list[int], activation: Callable[[], Module], *last: Module) -> Module:
    linears = [Linear(*pair) for pair in itertools.pairwise(widths)]
    hidden = (part for linear in linears[:-1] for part in (linear, activation()))
    return Sequential(*hidden, linears[-1], *last)


class EGNNConv(MessagePassing):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(aggr="sum")
        self.edge = _mlp([2 * width + 1, width, width], SiLU, SiLU())
        self.position = Sequential(Linear(width, width), SiLU(), Linear(width, 1, bias=False))
        self.node = _mlp([2 * width, width, width], SiLU)
        self.mean = nn.MeanAggregation()

    def forward(self, x: Tensor, edge_index: Tensor, pos: Tensor) -> tuple[Tensor, Tensor]:
        messages, pulls = self.edge_updater(edge_index, x=x, pos=pos)
        sums = self.propagate(edge_index, messages=messages, size=(len(x), len(x)))
        shift = self.mean(pulls, edge_index[1], dim_size=len(x))
        return x + self.node(torch.cat([x, sums], 1)), pos + shift

    def edge_update(self, x_i: Tensor, x_j: Tensor, pos_i: Tensor, pos_j: Tensor) -> Any:
        offsets = pos_i - pos_j
        messages = self.edge(torch.cat([x_i, x_j, offsets.square().sum(1, keepdim=True)], 1))
        return messages, offsets * self.position(messages)

    def message(self, messages: Tensor) -> Tensor:
        return messages


class MeshGraphNetBlock(MessagePassing):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(aggr="sum")
        self.edge = _mlp([3 * width, width, width, width], ReLU, LayerNorm(width))
        self.node = _mlp([2 * width, width, width, width], ReLU, LayerNorm(width))

    def forward(self, x: Tensor, edge_index: Tensor, edge_attr: Tensor) -> tuple[Tensor, Tensor]:
        messages = self.edge_updater(edge_index, x=x, edge_attr=edge_attr)
        sums = self.propagate(edge_index, messages=messages, size=(len(x), len(x)))
        return x + self.node(torch.cat([x, sums], 1)), edge_attr + messages

    def edge_update(self, x_i: Tensor, x_j: Tensor, edge_attr: Tensor) -> Tensor:
        return self.edge(torch.cat([x_i, x_j, edge_attr], 1))

    def message(self, messages: Tensor) -> Tensor:
        return messages


def _pna(width: int) -> Module:
    histogram = torch.bincount(torch.tensor([TYPICAL_DEGREE]))
    scalers = ["identity", "amplification", "attenuation"]
    return nn.PNAConv(width, width, ["mean", "min", "max", "std"], scalers, histogram)


#: Each layer for a number of features, and its parameters in the order that our graph takes them.
MODULES: dict[str, tuple[Callable[[int], Module], str]] = {
    "weighted_sum": (lambda _: nn.SimpleConv(), ""),
    "gatv2": (
        lambda width: nn.GATv2Conv(width, width // HEADS, HEADS, add_self_loops=False),
        "lin_l lin_r att bias",
    ),
    "gine": (lambda width: nn.GINEConv(_mlp([width, width, width], ReLU)), "nn"),
    "edge_conv": (lambda width: nn.EdgeConv(_mlp([2 * width, width, width], ReLU)), "nn"),
    "pna": (_pna, "pre_nns post_nns lin"),
    "transformer": (
        lambda width: nn.TransformerConv(width, width // HEADS, HEADS, edge_dim=width),
        "lin_query lin_key lin_value lin_edge lin_skip",
    ),
    "gated_gcn": (
        lambda width: nn.ResGatedGraphConv(width, width),
        "lin_key lin_query lin_value lin_skip bias",
    ),
    "egnn": (EGNNConv, "edge position node"),
    "meshgraphnet": (MeshGraphNetBlock, "edge node"),
    "rgcn": (lambda width: nn.RGCNConv(width, width, RELATIONS), "weight root bias"),
}


def build(layer: str, width: int) -> tuple[Module, dict[str, Tensor]]:
    """The module, and all its parameters by name."""
    make, order = MODULES[layer]
    module = make(width)
    names = order.split()
    parameters = sorted(module.named_parameters(), key=lambda p: names.index(p[0].split(".")[0]))
    for _, parameter in parameters:
        if parameter.ndim == 1:  # Biases that start at 0 and scales at 1 would hide a mistake.
            parameter.data += 0.1 * torch.randn_like(parameter)
    return module, dict(parameters)


def in_our_layout(name: str, parameter: Tensor) -> Tensor:
    """A view of a parameter, or of its gradient."""
    if name == "att":
        return parameter[0]
    return parameter.T if name.endswith(".weight") and parameter.ndim == 2 else parameter
