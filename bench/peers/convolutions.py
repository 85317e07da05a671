"""Every layer of `torch_geometric.nn.conv`, with arguments to call it on."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear, Module, ReLU, Sequential

from bench.peers import pyg

nn = pyg.module("nn")

HEADS, RELATIONS, EDGE_WIDTH = 4, 3, 8
_FOLLOWS, _LIKES = ("user", "follows", "user"), ("user", "likes", "item")
_METADATA = ["user", "item"], [_FOLLOWS, _LIKES]

#: They need pyg-lib, torch-cluster, torch-sparse, dgNN or cuGraph.
NEED_PACKAGES = (
    *("CuGraphGATConv", "CuGraphRGCNConv", "CuGraphSAGEConv", "DynamicEdgeConv", "FusedGATConv"),
    *("GravNetConv", "PANConv", "SplineConv", "XConv"),
)


def _mlp(inputs: int, outputs: int) -> Module:
    return Sequential(Linear(inputs, outputs), ReLU(), Linear(outputs, outputs))


def _pna(w: int) -> Module:
    aggregators, scalers = ["mean", "min", "max", "std"], ["identity", "amplification"]
    return nn.PNAConv(w, w, aggregators, scalers, torch.ones(16, dtype=torch.long))


def _plain(name: str, *settings: Any, **options: Any) -> Callable[[int], Module]:
    return lambda w: getattr(nn, name)(w, w, *settings, **options)


def _with_heads(name: str, *settings: Any, **options: Any) -> Callable[[int], Module]:
    return lambda w: getattr(nn, name)(w, w // HEADS, *settings, heads=HEADS, **options)


_PLAIN = "ARMAConv ClusterGCNConv FiLMConv GCNConv GENConv GeneralConv HypergraphConv MixHopConv"
_PLAIN += " PointTransformerConv ResGatedGraphConv SAGEConv TAGConv"

#: Each layer for a number of features, and the names of its arguments.
LAYERS: dict[str, tuple[Callable[[int], Module], str]] = {
    **{name: (_plain(name), "x edges") for name in _PLAIN.split()},
    "AGNNConv": (lambda _: nn.AGNNConv(), "x edges"),
    "AntiSymmetricConv": (nn.AntiSymmetricConv, "x edges"),
    "APPNP": (lambda _: nn.APPNP(3, 0.1), "x edges"),
    "CGConv": (lambda w: nn.CGConv(w, EDGE_WIDTH), "x edges attributes"),
    "ChebConv": (_plain("ChebConv", 3), "x edges"),
    "DirGNNConv": (lambda w: nn.DirGNNConv(nn.SAGEConv(w, w)), "x edges"),
    "DNAConv": (lambda w: nn.DNAConv(w, HEADS), "history edges"),
    "EdgeConv": (lambda w: nn.EdgeConv(_mlp(2 * w, w)), "x edges"),
    "EGConv": (_plain("EGConv", ["symnorm", "max"], HEADS), "x edges"),
    "FAConv": (nn.FAConv, "x other edges"),
    "FastRGCNConv": (_plain("FastRGCNConv", RELATIONS, num_blocks=HEADS), "x edges relations"),
    "FeaStConv": (_with_heads("FeaStConv"), "x edges"),
    "GATConv": (_with_heads("GATConv"), "x edges"),
    "GatedGraphConv": (lambda w: nn.GatedGraphConv(w, 2), "x edges"),
    "GATv2Conv": (_with_heads("GATv2Conv"), "x edges"),
    "GCN2Conv": (lambda w: nn.GCN2Conv(w, 0.1), "x other edges"),
    "GINConv": (lambda w: nn.GINConv(_mlp(w, w)), "x edges"),
    "GINEConv": (lambda w: nn.GINEConv(_mlp(w, w), edge_dim=EDGE_WIDTH), "x edges attributes"),
    "GMMConv": (_plain("GMMConv", EDGE_WIDTH, 3), "x edges attributes"),
    "GPSConv": (lambda w: nn.GPSConv(w, nn.GINConv(_mlp(w, w))), "x edges batch"),
    "GraphConv": (_plain("GraphConv"), "x edges weights"),
    "HANConv": (_plain("HANConv", _METADATA, HEADS), "typed_x typed_edges"),
    "HEATConv": (
        _with_heads("HEATConv", RELATIONS, RELATIONS, 4, EDGE_WIDTH, 4),
        "x edges kinds relations attributes",
    ),
    "HeteroConv": (
        lambda w: nn.HeteroConv(
            {_FOLLOWS: nn.GCNConv(w, w), _LIKES: nn.GATConv((w, w), w, add_self_loops=False)}
        ),
        "typed_x typed_edges",
    ),
    "HGTConv": (_plain("HGTConv", _METADATA, HEADS), "typed_x typed_edges"),
    "LEConv": (_plain("LEConv"), "x edges weights"),
    "LGConv": (lambda _: nn.LGConv(), "x edges"),
    "MeshCNNConv": (_plain("MeshCNNConv"), "x four_neighbours"),
    "MFConv": (_plain("MFConv", 3), "x edges"),
    "NNConv": (lambda w: nn.NNConv(w, 4, Linear(EDGE_WIDTH, 4 * w)), "x edges attributes"),
    "PDNConv": (_plain("PDNConv", EDGE_WIDTH, 8), "x edges attributes"),
    "PNAConv": (_pna, "x edges"),
    "PointGNNConv": (
        lambda w: nn.PointGNNConv(_mlp(w, 3), _mlp(w + 3, w), _mlp(w, w)),
        "x points edges",
    ),
    "PointNetConv": (lambda w: nn.PointNetConv(_mlp(w + 3, w)), "x points edges"),
    "PointTransformerConv": (_plain("PointTransformerConv"), "x points edges"),
    "PPFConv": (lambda w: nn.PPFConv(_mlp(w + 4, w)), "x fixed_points normals edges"),
    "RGATConv": (lambda w: nn.RGATConv(w, 4, RELATIONS), "x edges relations"),
    "RGCNConv": (_plain("RGCNConv", RELATIONS), "x edges relations"),
    "SGConv": (_plain("SGConv", 2), "x edges"),
    "SignedConv": (_plain("SignedConv", True), "x edges reversed_edges"),
    "SimpleConv": (lambda _: nn.SimpleConv(), "x edges weights"),
    "SSGConv": (_plain("SSGConv", 0.1, 2), "x edges"),
    "SuperGATConv": (lambda w: _with_heads("SuperGATConv")(w).eval(), "x edges"),
    "TransformerConv": (_with_heads("TransformerConv", edge_dim=EDGE_WIDTH), "x edges attributes"),
    "WLConvContinuous": (lambda _: nn.WLConvContinuous(), "x edges"),
    "WLConv": (lambda _: nn.WLConv(), "kinds edges"),
}


def build(name: str, edges: Tensor, nodes: int, width: int, dtype: Any) -> tuple[Module, list[Any]]:
    """A layer and its arguments, both random. Its real arguments require gradients."""
    device, count = edges.device, edges.shape[1]

    def normal(*shape: int) -> Tensor:
        return torch.randn(shape, dtype=dtype, device=device, requires_grad=True)

    def integers(bound: int, length: int) -> Tensor:
        return torch.randint(bound, (length,), device=device)

    numbers = torch.arange(nodes, device=device)
    arguments: dict[str, Callable[[], Any]] = {
        "x": lambda: normal(nodes, width),
        "other": lambda: normal(nodes, width),
        "history": lambda: normal(nodes, 2, width),
        "points": lambda: normal(nodes, 3),
        # The angles of a self loop have no gradient.
        "fixed_points": lambda: normal(nodes, 3).detach(),
        "normals": lambda: normal(nodes, 3).detach(),
        "batch": lambda: numbers // 32,
        "kinds": lambda: integers(RELATIONS, nodes),
        "edges": lambda: edges,
        "reversed_edges": lambda: edges.flip(0),
        "four_neighbours": lambda: torch.stack(
            [integers(nodes, 4 * nodes), numbers.repeat_interleave(4)]
        ),
        "weights": lambda: normal(count),
        "attributes": lambda: normal(count, EDGE_WIDTH),
        "relations": lambda: integers(RELATIONS, count),
        "typed_x": lambda: {"user": normal(nodes, width), "item": normal(nodes + 1, width)},
        "typed_edges": lambda: {_FOLLOWS: edges, _LIKES: edges.flip(0)[:, 1:].contiguous()},
    }
    make, names = LAYERS[name]
    return make(width).to(device, dtype), [arguments[each]() for each in names.split()]
