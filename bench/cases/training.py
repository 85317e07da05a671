"""Training steps of a two-layer graph convolutional network, and its compilation."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse
import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer, with_aliases
from bench.matrix import Matrix
from bench.peers import pyg
from bench.workloads import Workload

LEARNING_RATE = 0.01
EXAMPLE = GRAPHS.parents[1] / "examples" / "gcn" / "train.mlir"


class _Product(torch.autograd.Function):  # type: ignore[misc]
    """`a @ x`, with the transpose of `a` given for the backward pass."""

    @staticmethod
    def forward(context: Any, a: Matrix, transposed: Matrix, x: Tensor) -> Tensor:
        context.transposed = transposed
        return a.csr @ x

    @staticmethod
    def backward(context: Any, dy: Tensor) -> tuple[None, None, Tensor]:
        return None, None, context.transposed.csr @ dy


def _times(a: Matrix | Tensor) -> Callable[[Tensor], Tensor]:
    if isinstance(a, Matrix):
        return functools.partial(_Product.apply, a, a.transposed())
    return functools.partial(torch.mm, a.float())


@dataclass(frozen=True)
class _Model:
    """Each method starts from the same weights, and returns the call that takes one step."""

    adjacency: Matrix
    features: Matrix | Tensor
    labels: Tensor
    weights: list[Tensor]

    def with_pyg(self, edges: Tensor, is_compiled: bool = False) -> Call:
        convolution = pyg.module("nn").GCNConv
        x = self.features.csr.to_dense() if isinstance(self.features, Matrix) else self.features
        first, second = layers = [
            convolution(*weight.shape, cached=True, add_self_loops=False).to(x.device)
            for weight in self.weights
        ]
        for layer, weight in zip(layers, self.weights, strict=True):
            layer.lin.weight.data.copy_(weight.T)

        # PyG would make these in the features' type. In `bf16` it then counts no degree over 256,
        # and once compiled adds its messages by compare-and-swap, which takes ages at a hub.
        ones = None if edges.is_sparse_csr else self.adjacency.values

        def forward() -> Tensor:
            return second(first(x, edges, ones).relu(), edges, ones)

        optimizer = torch.optim.Adam([*first.parameters(), *second.parameters()], LEARNING_RATE)
        weights = [layer.lin.weight.detach().T for layer in layers]
        return self._step(torch.compile(forward) if is_compiled else forward, optimizer, weights)

    def with_stored_transposes(self) -> Call:
        rows, columns = self.adjacency.coordinates
        scale = self.adjacency.offsets.diff().float().rsqrt()
        propagate = _times(self.adjacency.with_values(scale[rows] * scale[columns]))
        embed = _times(self.features)
        w1, w2 = (weight.clone().requires_grad_() for weight in self.weights)
        b1, b2 = (w.new_zeros(w.shape[1]).requires_grad_() for w in self.weights)

        def forward() -> Tensor:
            return propagate((propagate(embed(w1)) + b1).relu_() @ w2) + b2

        optimizer = torch.optim.Adam([w1, b1, w2, b2], LEARNING_RATE, fused=True)
        return self._step(forward, optimizer, [w1, w2])

    def _step(self, forward: Callable[[], Tensor], optimizer: Any, weights: list[Tensor]) -> Call:
        def step() -> object:
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(forward(), self.labels)
            loss.backward()
            optimizer.step()
            return loss.detach(), weights

        return step


def _glorot(workload: Workload, rows: int, columns: int) -> Tensor:
    return workload.normal(rows, columns) * (2 / (rows + columns)) ** 0.5


def _model(workload: Workload) -> _Model:
    adjacency = workload.matrix
    features: Matrix | Tensor
    nodes = adjacency.shape[0]
    if workload.data and workload.name == "cora":
        folder = workload.data / "graphs" / "cora"
        adjacency = workload.with_self_loops(nodes, adjacency.keys)
        features = Matrix.from_scipy(
            scipy.sparse.load_npz(folder / "features.npz"), workload.device
        )
        labels = torch.from_numpy(np.load(folder / "labels.npy")).to(workload.device)
        hidden, classes = 16, 7
    else:
        hidden, classes = 128, 40
        features, labels = workload.normal(nodes, 128), workload.integers(classes, nodes)
    weights = [_glorot(workload, features.shape[1], hidden), _glorot(workload, hidden, classes)]
    ones = torch.ones_like(adjacency.values)
    return _Model(adjacency.with_values(ones), features, labels, weights)


def _under_autocast(peer: Peer, device: str) -> Peer:
    def prepare() -> Call:
        step = peer.prepare()
        # Its cache would keep the weights of the first step.
        return torch.autocast(device, torch.bfloat16, cache_enabled=False)(step)  # type: ignore[no-any-return]

    return replace(peer, prepare=prepare)


def at_precision(case: Case, precision: str, workload: Workload) -> Case:
    """`full`, `tf32` or `bf16`. In `bf16` the layers' types change, and PyG runs under autocast."""
    if precision == "full":
        return case
    case = replace(case, tolerance=1e-2 * case.steps)
    if precision == "tf32":
        return replace(case, precision=precision)
    text = with_aliases(case.graph, case.aliases)
    layers = re.findall(r"^!(features|hidden|bias|heads|column|edges) = (.*)", text, re.MULTILINE)
    on_edges = [peer for peer in case.peers if peer.name in ("PyG edge index", "PyG compiled")]
    return replace(
        case,
        aliases={name: type_.replace("f32", "bf16") for name, type_ in layers},
        peers=[_under_autocast(peer, workload.device) for peer in on_edges],
        # On a GPU, PyG adds up a hub's gradient in `bf16`, and so loses much of it.
        oracle=next(peer for peer in case.peers if "stored transpose" in peer.name),
    )


def gcn(steps: int, workload: Workload, precision: str = "full") -> Case:
    model = _model(workload)
    if precision == "bf16" and isinstance(model.features, Tensor):
        model = replace(model, features=model.features.bfloat16())
    a = model.adjacency
    edges = a.coordinates.flip(0)  # messages go from the column to the row
    csr = torch.sparse_csr_tensor(a.offsets.long(), a.coordinates[1], a.values, a.shape)
    case = Case(
        GRAPHS / "gcn.mlir",
        [a, model.features, model.labels, *model.weights, steps],
        [".npy"] * 3,
        [
            Peer("PyG sparse adjacency", lambda: model.with_pyg(csr), is_eager=True),
            Peer("PyG edge index", lambda: model.with_pyg(edges), is_eager=True),
            Peer("PyTorch, stored transposes", model.with_stored_transposes),
            Peer("PyG compiled", lambda: model.with_pyg(edges, is_compiled=True), is_compiled=True),
        ],
        aliases={"features": "!sparse.csr<?x?xf32>"} if isinstance(model.features, Matrix) else {},
        steps=steps,
        # Training magnifies rounding: right runs' weights drift up to 5% apart in 100 steps.
        tolerance=2e-3 * steps,
    )
    return at_precision(case, precision, workload)


def compile_example(workload: Workload) -> Case:
    a = workload.matrix
    nodes = workload.permutation(a.shape[0])
    return Case(EXAMPLE, [a, a, workload.integers(4, len(nodes)), nodes, nodes, 0], [], [])
