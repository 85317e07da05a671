"""Attention with its gradients, and training steps of a two-layer graph attention network."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer
from bench.cases.training import LEARNING_RATE, at_precision
from bench.matrix import Matrix
from bench.peers import graphblas, pyg
from bench.workloads import Workload

WIDTH = 64
#: Inputs, heads and features of each head.
LAYERS = ((128, 4, 32), (128, 1, 40))
SLOPE = 0.2


class _Kernels:
    """PyTorch's sparse products and PyG's softmax on one pattern, whose transpose is kept."""

    def __init__(self, mask: Matrix) -> None:
        self.mask = mask
        self.rows, self.columns = mask.coordinates
        self._offsets = mask.offsets.long()
        self._order = self.columns.argsort(stable=True)
        self._transposed = mask.transposed()

    def dots(self, x: Tensor, y: Tensor) -> Tensor:
        return torch.sparse.sampled_addmm(self.mask.csr, x, y.T, beta=0).values()

    def times(self, values: Tensor, x: Tensor) -> Tensor:
        return self.mask.with_values(values).csr @ x

    def transposed_times(self, values: Tensor, x: Tensor) -> Tensor:
        return self._transposed.with_values(values.index_select(0, self._order)).csr @ x

    def softmax(self, scores: Tensor) -> Tensor:
        """By whichever is faster on the device."""
        softmax = pyg.module("utils").softmax
        if scores.is_cuda:
            return softmax(scores, self.rows, num_nodes=self.mask.shape[0])
        return softmax(scores, ptr=self._offsets)


class _Dots(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, kernels: _Kernels, q: Tensor, k: Tensor) -> Tensor:
        context.kernels = kernels
        context.save_for_backward(q, k)
        return kernels.dots(q, k)

    @staticmethod
    def backward(context: Any, dy: Tensor) -> tuple[None, Tensor, Tensor]:
        q, k = context.saved_tensors
        return None, context.kernels.times(dy, k), context.kernels.transposed_times(dy, q)


class _Mix(torch.autograd.Function):  # type: ignore[misc]
    """The softmax of the scores, times `v`."""

    @staticmethod
    def forward(context: Any, kernels: _Kernels, scores: Tensor, v: Tensor) -> Tensor:
        weights = kernels.softmax(scores)
        y = kernels.times(weights, v)
        context.kernels = kernels
        context.save_for_backward(weights, v, y)
        return y

    @staticmethod
    def backward(context: Any, dy: Tensor) -> tuple[None, Tensor, Tensor]:
        kernels, (weights, v, y), dy = context.kernels, context.saved_tensors, dy.contiguous()
        overlaps = (dy * y).sum(1).index_select(0, kernels.rows)
        of_scores = (kernels.dots(dy, v) - overlaps).mul_(weights)
        return None, of_scores, kernels.transposed_times(weights, dy)


def attention(workload: Workload) -> Case:
    mask = workload.matrix
    q, k, v, dy = (workload.normal(mask.shape[axis], WIDTH) for axis in (0, 1, 1, 0))
    leaves = [each.detach().requires_grad_() for each in (q, k, v)]

    # Gathering rows for each entry, as PyG does, is many times slower and can fill a GPU.
    def prepare() -> Call:
        kernels = _Kernels(mask)

        def call() -> object:
            scores = _Dots.apply(kernels, leaves[0] * WIDTH**-0.5, leaves[1])
            y = _Mix.apply(kernels, scores, leaves[2])
            return y, *torch.autograd.grad(y, leaves, dy)

        return call

    peers = [Peer("PyTorch, stored transpose", prepare)]
    peers += graphblas.peers(workload, graphblas.attention, q, k, v, mask, dy)
    floor = mask.offsets.nbytes + mask.columns.nbytes + 4 * (q.nbytes + k.nbytes)
    return Case(GRAPHS / "attention.mlir", [q, k, v, mask, dy], [".npy"] * 4, peers, floor)


def attention_by_index(workload: Workload) -> Case:
    """Its twin is our own `attention`."""
    twin = attention(workload)
    q, k, v, _, dy = twin.inputs
    inputs = [q, k, v, *workload.matrix.coordinates.flip(0), dy]
    return replace(twin, graph=GRAPHS / "attention_by_index.mlir", inputs=inputs, twin=twin)


def _pyg_layer(edges: Tensor, parameters: list[Tensor]) -> tuple[Any, list[Tensor]]:
    """The layer, and views of its parameters in our shapes."""
    weight, source, _, _ = parameters
    heads, features = source.shape
    layer = pyg.module("nn").GATConv(len(weight), features, heads, add_self_loops=False)
    layer.to(edges.device)
    views = [layer.lin.weight.T, layer.att_src[0], layer.att_dst[0], layer.bias[None]]
    for view, initial in zip(views, parameters, strict=True):
        view.detach().copy_(initial)
    return layer, [view.detach() for view in views]


def _product_layer(kernels: _Kernels, x: Tensor, parameters: list[Tensor]) -> Tensor:
    weight, sources, targets, bias = parameters
    heads = []
    for own, source, target in zip(weight.chunk(len(sources), 1), sources, targets, strict=True):
        z = x @ own
        sums = (z @ target).index_select(0, kernels.rows)
        sums += (z @ source).index_select(0, kernels.columns)
        heads.append(_Mix.apply(kernels, torch.nn.functional.leaky_relu_(sums, SLOPE), z))
    return torch.cat(heads, 1) + bias


def gat(steps: int, workload: Workload, precision: str = "full") -> Case:
    graph = workload.matrix
    nodes = graph.shape[0]
    x, labels = workload.normal(nodes, LAYERS[0][0]), workload.integers(LAYERS[1][2], nodes)
    initial = [
        [
            workload.normal(inputs, heads * features) * inputs**-0.5,
            *(workload.normal(heads, features) * features**-0.5 for _ in range(2)),
            x.new_zeros(1, heads * features),
        ]
        for inputs, heads, features in LAYERS
    ]
    if precision == "bf16":
        x = x.bfloat16()
    edges = graph.coordinates.flip(0)  # messages go from the column to the row

    def trainer(forward: Callable[[], Tensor], optimizer: Any, weights: list[Tensor]) -> Call:
        def step() -> object:
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(forward(), labels)
            loss.backward()
            optimizer.step()
            return loss.detach(), weights

        return step

    def with_pyg(is_compiled: bool = False) -> Call:
        (first, views1), (second, views2) = (_pyg_layer(edges, each) for each in initial)

        def forward() -> Tensor:
            return second(first(x, edges).relu(), edges)

        optimizer = torch.optim.Adam([*first.parameters(), *second.parameters()], LEARNING_RATE)
        weights = [views1[0], views2[0]]
        return trainer(torch.compile(forward) if is_compiled else forward, optimizer, weights)

    def with_products() -> Call:
        kernels, wide = _Kernels(graph), x.float()
        first, second = ([each.clone().requires_grad_() for each in layer] for layer in initial)

        def forward() -> Tensor:
            return _product_layer(kernels, _product_layer(kernels, wide, first).relu_(), second)

        optimizer = torch.optim.Adam([*first, *second], LEARNING_RATE, fused=True)
        return trainer(forward, optimizer, [first[0], second[0]])

    case = Case(
        GRAPHS / "gat.mlir",
        [graph, x, labels, steps, *initial[0], *initial[1]],
        [".npy"] * 3,
        [
            Peer("PyG edge index", with_pyg, is_eager=True),
            Peer("PyTorch, stored transpose", with_products),
            Peer("PyG compiled", lambda: with_pyg(is_compiled=True), is_compiled=True),
        ],
        steps=steps,
        # Training magnifies rounding.
        tolerance=2e-3 * steps,
    )
    return at_precision(case, precision, workload)
