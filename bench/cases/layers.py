"""One layer of message passing, forward and backward, against the same layer in PyG."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, cast

import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer, eager
from bench.layer_graphs import FOLDER
from bench.matrix import Matrix
from bench.workloads import Workload

WIDTH = 128
#: Rounding moves a few values across a kink or a tie, and each of them changes gradients by far
#: more than rounding. test/bench compares more closely, on inputs that avoid them.
KINKED_TOLERANCE = 2e-2


@dataclass(frozen=True)
class Layer:
    #: About the most that is held at once: eager PyG's peak, the inputs and the results.
    bytes_per_edge: int
    #: What it takes besides the edges and the nodes' features.
    operand: Literal["weights", "features", "positions", "relations"] | None = None
    #: Whether it gives a new value of that operand too.
    updates_operand: bool = False
    #: Whether PyG's class takes a sparse adjacency of PyTorch's.
    takes_adjacency: bool = True
    is_smooth: bool = False
    #: A parameter that cannot change the result, so that its gradient is only rounding errors.
    inert: str | None = None


LAYERS = {
    "weighted_sum": Layer(2400, "weights", is_smooth=True),
    "gatv2": Layer(3400),
    "gine": Layer(4000, "features"),
    "edge_conv": Layer(5200),
    "pna": Layer(6000),
    "transformer": Layer(5500, "features", is_smooth=True, inert="lin_key.bias"),
    "gated_gcn": Layer(3000, is_smooth=True),
    "egnn": Layer(5500, "positions", updates_operand=True, takes_adjacency=False, is_smooth=True),
    "meshgraphnet": Layer(9000, "features", updates_operand=True, takes_adjacency=False),
    "rgcn": Layer(2500, "relations", takes_adjacency=False, is_smooth=True),
}


class Instance:
    """A layer with random parameters, features and cotangents. `edges` is sources and targets."""

    def __init__(self, name: str, edges: Tensor, nodes: int, width: int = WIDTH) -> None:
        # Importing PyG takes seconds, which listing the rows does without.
        self._peer = importlib.import_module("bench.peers.layers")
        self.layer, self.edges = LAYERS[name], edges
        self.module, self.parameters = self._peer.build(name, width)
        self.module.to(edges.device)
        count, operand = edges.shape[1], self.layer.operand
        shapes = {"weights": (count,), "features": (count, width), "positions": (nodes, 3)}
        self.features = [
            torch.randn(shape, device=edges.device, requires_grad=True)
            for shape in [(nodes, width), *([shapes[operand]] if operand in shapes else [])]
        ]
        self.relations = []
        if operand == "relations":
            self.relations = [torch.randint(self._peer.RELATIONS, (count,), device=edges.device)]
        updated = self.features[: 1 + self.layer.updates_operand]
        self.cotangents = [torch.randn_like(each) for each in updated]

    def our_inputs(self) -> list[Tensor]:
        parameters = self._in_our_layout(list(self.parameters.values()))
        inputs = [*self.edges, *self.relations, *self.features, *parameters, *self.cotangents]
        return [each.detach().contiguous() for each in inputs]

    def step(self, forward: Callable[..., Any], edges: Tensor) -> list[Tensor]:
        """The layer's results, then the gradients of the features and of the parameters."""
        x, *others = self.features
        results = forward(x, edges, *others, *self.relations)
        results = list(results) if self.layer.updates_operand else [results]
        leaves = [*self.features, *self.parameters.values()]
        gradients = list(torch.autograd.grad(results, leaves, self.cotangents))
        first = len(self.features)
        return [*results, *gradients[:first], *self._in_our_layout(gradients[first:])]

    def _in_our_layout(self, tensors: list[Tensor]) -> list[Tensor]:
        pairs = zip(self.parameters, tensors, strict=True)
        return [self._peer.in_our_layout(*pair) for pair in pairs]


def _instance(name: str, graph: Matrix) -> Instance:
    # Messages go from the column to the row, so the edges are in the order of the matrix's entries.
    return Instance(name, graph.coordinates.flip(0), graph.shape[0])


def _adjacency(graph: Matrix, values: Tensor) -> Tensor:
    return torch.sparse_csr_tensor(graph.offsets.long(), graph.coordinates[1], values, graph.shape)


def _peers(module: Any, call_with: Callable[[Any], Any], on_adjacency: Call | None) -> list[Peer]:
    def prepare() -> Call:
        # RGCNConv picks each relation's edges with a mask, which would break the graph.
        in_one_graph = torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True)
        forward = torch.compile(module, dynamic=False)
        return cast(Call, in_one_graph(lambda: call_with(forward)))

    return [
        eager("PyG edge index", lambda: call_with(module)),
        *([eager("PyG sparse adjacency", on_adjacency)] if on_adjacency else []),
        Peer("PyG compiled", prepare, has_setup=False, is_compiled=True),
    ]


def layer(name: str, workload: Workload) -> Case:
    graph = workload.matrix
    instance = _instance(name, graph)
    spec, adjacency = instance.layer, _adjacency(graph, graph.values)
    is_checked = [True] * (len(instance.cotangents) + len(instance.features))
    is_checked += [parameter != spec.inert for parameter in instance.parameters]

    def step(forward: Callable[..., Any], edges: Tensor = instance.edges) -> list[Tensor]:
        results = zip(instance.step(forward, edges), is_checked, strict=True)
        return [result for result, is_kept in results if is_kept]

    on_adjacency = (lambda: step(instance.module, adjacency)) if spec.takes_adjacency else None
    return Case(
        FOLDER / f"{name}.mlir",
        [*instance.our_inputs()],
        [".npy" if each else None for each in is_checked],
        _peers(instance.module, step, on_adjacency),
        tolerance=1e-4 if spec.is_smooth else KINKED_TOLERANCE,
    )


def weighted_sum(workload: Workload) -> Case:
    """Its twin is our own `matmul`. An adjacency holds the weights itself."""
    instance = _instance("weighted_sum", workload.matrix)
    _, _, x, weights, dy = inputs = instance.our_inputs()
    matrix = workload.matrix.with_values(weights)
    leaves = instance.features[0], _adjacency(matrix, weights).requires_grad_()

    def on_adjacency() -> list[Tensor]:
        y = instance.module(*leaves)
        dx, da = torch.autograd.grad(y, leaves, dy)
        return [y, dx, da.values()]

    peers = _peers(instance.module, lambda f: instance.step(f, instance.edges), on_adjacency)
    case = Case(FOLDER / "weighted_sum.mlir", [*inputs], [".npy"] * 3, peers)
    twin = replace(case, graph=FOLDER / "weighted_sum_matmul.mlir", inputs=[matrix, x, dy])
    return replace(case, twin=twin)


def weighted_sum_forward(workload: Workload) -> Case:
    instance = _instance("weighted_sum", workload.matrix)
    source, target, x, weights, _ = instance.our_inputs()
    matrix = workload.matrix.with_values(weights)
    adjacency, module = _adjacency(matrix, weights), instance.module
    peers = _peers(module, lambda f: f(x, instance.edges, weights), lambda: module(x, adjacency))
    aliases = {"dense": f"tensor<?x{WIDTH}xf32>"}
    twin = Case(GRAPHS / "matmul.mlir", [matrix, x], [".npy"], [], aliases=aliases)
    inputs = [source, target, x, weights]
    return Case(FOLDER / "weighted_sum_forward.mlir", [*inputs], [".npy"], peers, twin=twin)
