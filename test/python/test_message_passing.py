"""Fused layers are cut into a forward and a backward half for PyTorch's autograd."""

import numpy as np
import pytest
import torch
from support.tool import CHECKOUT

import sparse_mlir

GRAPHS = CHECKOUT / "bench/graphs/layers"
NODES, EDGES = 30, 200


def draw(rng, name, type_):
    """An argument of a layer. An open size is that of the nodes or of the edges."""
    *sizes, element = type_.removeprefix("tensor<").removesuffix(">").split("x")
    if element == "i64":
        return torch.tensor(rng.integers(NODES if name in ("source", "target") else 8, size=EDGES))
    rows = EDGES if name == "e" or len(sizes) == 1 else NODES
    shape = [rows if size == "?" else int(size) for size in sizes]
    return torch.tensor(rng.normal(size=shape) / 8, dtype=torch.float32, requires_grad=True)


@pytest.mark.parametrize("layer", ["gatv2", "gine", "pna", "transformer", "egnn", "rgcn"])
def test_halves_give_the_gradients_of_the_whole(layer):
    """test/bench compares the whole with PyG."""
    text = (GRAPHS / f"{layer}.mlir").read_text()
    aliases = dict(line.split(" = ") for line in text.splitlines() if line.startswith("!"))
    declared = text.split("@layer(")[1].split(")")[0].split(",")
    pairs = [argument.strip(" \n%").split(": ") for argument in declared]
    rng = np.random.default_rng(0)
    inputs = [draw(rng, name, aliases[alias]) for name, alias in pairs]
    graph = sparse_mlir.compile(text.replace("private @layer", "@layer"))
    results = sparse_mlir.differentiable(graph.layer)(*inputs)
    results = results if isinstance(results, tuple) else (results,)
    cotangents = [torch.tensor(rng.normal(size=each.shape), dtype=each.dtype) for each in results]
    gradients = torch.autograd.grad(results, [x for x in inputs if x.requires_grad], cotangents)
    wanted = graph.main(*(each.detach() for each in inputs), *cotangents)
    for got, want in zip([*results, *gradients], wanted, strict=True):
        torch.testing.assert_close(got, want, rtol=0, atol=1e-4 * max(1, float(want.abs().max())))
