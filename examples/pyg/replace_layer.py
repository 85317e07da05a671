"""Replaces the attention layer of a PyG model by gat.mlir, and compares the two models.

They share their parameters, and must give the same outputs and gradients.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

import sparse_mlir

# PyG 2.8 calls this on import, and PyTorch 2.16 no longer has it.
if not hasattr(torch.jit, "script"):
    torch.jit.script = lambda definition: definition

from torch_geometric.nn import GATConv, Sequential
from torch_geometric.utils import add_self_loops, coalesce, remove_self_loops

FEATURES, HEADS, WIDTH, CLASSES = 64, 4, 16, 8
SETTINGS = {
    "add_self_loops": True,
    "aggr": "add",
    "concat": True,
    "dropout": 0,
    "edge_dim": None,
    "flow": "source_to_target",
    "negative_slope": 0.2,
    "residual": False,
}


class CompiledGATConv(torch.nn.Module):  # type: ignore[misc]
    """Stands in for `original`, with its parameters, and refuses what gat.mlir does not compute."""

    def __init__(self, original: Any, edge_index: Tensor, nodes: int) -> None:
        super().__init__()
        for name, value in SETTINGS.items():
            if getattr(original, name) != value:
                raise ValueError(f"gat.mlir is a GATConv with {name}={value!r}")
        if original.lin is None or original.bias is None:
            raise ValueError("gat.mlir is a GATConv with one set of weights and a bias")
        self.original = original
        module = sparse_mlir.compile(Path(__file__).with_name("gat.mlir"), edge_index.device)
        self.layer = sparse_mlir.differentiable(module.layer)
        self.layer_with_counts = sparse_mlir.differentiable(module.layer_with_counts)
        self.read_edges(edge_index, nodes)

    def read_edges(self, edge_index: Tensor, nodes: int) -> None:
        looped, _ = add_self_loops(remove_self_loops(edge_index)[0], num_nodes=nodes)
        listed = sparse_mlir.Pattern.from_coo(looped.flip(0), (nodes, nodes))
        # PyG counts an edge each time that it is listed, while a pattern has it once.
        ones = torch.ones(listed.nnz, 1, device=edge_index.device)
        self.counts = listed.with_values(ones).coalesce()
        self.has_repeats = self.counts.pattern.nnz < listed.nnz
        self.edge_index = edge_index.clone()

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        if len(x) != self.counts.shape[0] or not torch.equal(edge_index, self.edge_index):
            self.read_edges(edge_index, len(x))
        own = self.original
        dense = x, own.lin.weight, own.att_src, own.att_dst, own.bias
        if self.has_repeats:
            return self.layer_with_counts(self.counts, *dense)
        return self.layer(self.counts.pattern, *dense)


def milliseconds(step: Callable[[], list[Tensor]], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        step()[-1].cpu()  # waits for a GPU
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--nodes", type=int, default=20_000)
    parser.add_argument("--degree", type=int, default=16)
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    nodes = options.nodes

    torch.manual_seed(0)
    with torch.device(options.device):
        edge_index = coalesce(torch.randint(nodes, (2, nodes * options.degree)))
        x, labels = torch.randn(nodes, FEATURES), torch.randint(CLASSES, (nodes,))
        embed = torch.nn.Linear(FEATURES, FEATURES)
        attend = GATConv(FEATURES, WIDTH, heads=HEADS)
        classify = torch.nn.Linear(HEADS * WIDTH, CLASSES)

    def training_step(layer: Any) -> Callable[[], list[Tensor]]:
        model = Sequential(
            "x, edge_index",
            [(embed, "x -> x"), (layer, "x, edge_index -> x"), torch.nn.ELU(), classify],
        )

        def step() -> list[Tensor]:
            logits = model(x, edge_index)
            loss = torch.nn.functional.cross_entropy(logits, labels)
            return [logits.detach(), *torch.autograd.grad(loss, list(model.parameters()))]

        return step

    before = training_step(attend)
    after = training_step(CompiledGATConv(attend, edge_index, nodes))
    worst = max(
        float((ours - theirs).norm() / theirs.norm())
        for ours, theirs in zip(after(), before(), strict=True)
    )
    print(f"Outputs and gradients differ by at most {worst:.1e} of their size.")
    if not worst < 1e-3:
        raise SystemExit("error: that is more than rounding explains")
    slow, fast = (milliseconds(step, options.repeats) for step in (before, after))
    print(f"Forward and backward: {slow:.2f} ms before, {fast:.2f} ms after ({slow / fast:.1f}x).")


if __name__ == "__main__":
    main()
