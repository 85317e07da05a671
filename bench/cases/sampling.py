"""Training steps of GraphSAGE on sampled batches. No side keeps anything of a batch."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer
from bench.peers import pyg
from bench.peers.sampling import Block, Sampler
from bench.workloads import Workload

BATCH, FAN_OUTS = 1024, (15, 10, 5)
WIDTHS = (128, 128, 128, 40)
LEARNING_RATE = 0.01

#: The blocks, the nodes whose features the first takes, and the seeds.
Batch = tuple[list[Block], Tensor, Tensor]


class _Task:
    def __init__(self, workload: Workload, steps: int) -> None:
        self.graph = workload.matrix.with_values(torch.ones_like(workload.matrix.values))
        nodes = self.graph.shape[0]
        self.x, self.labels = (
            workload.normal(nodes, WIDTHS[0]),
            workload.integers(WIDTHS[-1], nodes),
        )
        self.seeds = torch.stack([workload.permutation(nodes)[:BATCH] for _ in range(steps)])
        #: For each layer's own rows, then for its means.
        self.weights = [
            workload.normal(rows, columns) * (rows + columns) ** -0.5
            for rows, columns in itertools.pairwise(WIDTHS)
            for _ in range(2)
        ]


class _Network:
    """It starts from the task's weights, and from biases of 0."""

    def __init__(self, task: _Task) -> None:
        self._task = task
        convolution = pyg.module("nn").SAGEConv
        self.layers = torch.nn.ModuleList(convolution(*pair) for pair in itertools.pairwise(WIDTHS))
        self.layers.to(task.x.device)
        for number, layer in enumerate(self.layers):
            layer.lin_r.weight.data.copy_(task.weights[2 * number].T)
            layer.lin_l.weight.data.copy_(task.weights[2 * number + 1].T)
            layer.lin_l.bias.data.zero_()
        self._optimizer = torch.optim.Adam(self.layers.parameters(), LEARNING_RATE, fused=True)

    def loss(
        self, edges: Sequence[Tensor], counts: Sequence[int], sources: Tensor, seeds: Tensor
    ) -> Tensor:
        """Each layer computes only the `counts` rows that the next one reads."""
        h = self._task.x.index_select(0, sources)
        for layer, block, count in zip(self.layers, edges, counts, strict=True):
            h = layer((h, h[:count]), block)
            h = h if layer is self.layers[-1] else h.relu_()
        return torch.nn.functional.cross_entropy(h, self._task.labels[seeds])

    def step(self, loss: Tensor) -> tuple[Tensor, ...]:
        self._optimizer.zero_grad()
        loss.backward()
        self._optimizer.step()
        return loss.detach(), self.layers[0].lin_r.weight.T, self.layers[0].lin_l.weight.T


def _as_adjacency(block: Block) -> Tensor:
    ones = torch.ones(block.edges.shape[1], device=block.edges.device)
    return torch.sparse_csr_tensor(block.offsets, block.edges[0], ones, block.shape)


def _train(task: _Task, form: str, next_batch: Callable[[], Batch], results: slice) -> Call:
    network = _Network(task)
    loss: Any = torch.compile(network.loss, dynamic=True) if form == "compiled" else network.loss

    def step() -> object:
        blocks, sources, seeds = next_batch()
        edges = [_as_adjacency(b) if form == "sparse adjacency" else b.edges for b in blocks]
        return network.step(loss(edges, [b.shape[0] for b in blocks], sources, seeds))[results]

    return step


def _peers(train: Callable[[str], Call]) -> list[Peer]:
    return [
        Peer(
            f"PyG {form}",
            functools.partial(train, form),
            has_setup=False,
            is_eager=form != "compiled",
            is_compiled=form == "compiled",
        )
        for form in ("edge index", "sparse adjacency", "compiled")
    ]


def _with_loader(task: _Task) -> Call:
    """The loader samples on the host. Its one subgraph is trimmed for each layer."""
    network, device = _Network(task), task.x.device
    edges = task.graph.coordinates.flip(0).cpu()
    loader = pyg.module("loader").NeighborLoader(
        pyg.module("data").Data(edge_index=edges, num_nodes=task.graph.shape[0]),
        list(FAN_OUTS),
        input_nodes=task.seeds.flatten().cpu(),
        batch_size=task.seeds.shape[1],
        is_sorted=True,
    )
    batches = itertools.chain.from_iterable(itertools.repeat(loader))

    def step() -> object:
        batch = next(batches)
        edges, sources = batch.edge_index.to(device), batch.n_id.to(device)
        hops = range(len(FAN_OUTS), 0, -1)
        blocks = [edges[:, : sum(batch.num_sampled_edges[:hop])] for hop in hops]
        counts = [sum(batch.num_sampled_nodes[:hop]) for hop in hops]
        return network.step(network.loss(blocks, counts, sources, sources[: batch.batch_size]))[:1]

    return step


def sampled(steps: int, workload: Workload) -> Case:
    """Each side makes its own draws, so only the losses are compared, and only roughly."""
    task = _Task(workload, steps)

    def train(form: str) -> Call:
        sampler = Sampler(task.graph, is_compiled=form == "compiled")
        batches = ((*sampler.blocks(s, FAN_OUTS), s) for s in itertools.cycle(task.seeds))
        return _train(task, form, functools.partial(next, batches), slice(1))

    peers = _peers(train)
    if pyg.module("typing").WITH_PYG_LIB:
        loader = functools.partial(_with_loader, task)
        peers.append(Peer("PyG NeighborLoader", loader, has_setup=False, is_eager=True))
    inputs = [task.graph, task.x, task.labels, task.seeds.flatten(), steps, *task.weights]
    return Case(
        GRAPHS / "sage.mlir", inputs, [".npy", None, None], peers, steps=steps, tolerance=0.03
    )


def given_blocks(workload: Workload) -> Case:
    """A call is one step. Its launches would repeat, as those of new batches do not."""
    task = _Task(workload, 1)
    seeds = task.seeds[0]
    blocks, sources = Sampler(task.graph).blocks(seeds, FAN_OUTS)
    matrices = [block.as_matrix() for block in blocks]
    return Case(
        GRAPHS / "sage.mlir",
        [*matrices, sources, task.x, task.labels, seeds, *task.weights],
        [".npy"] * 3,
        _peers(lambda form: _train(task, form, lambda: (blocks, sources, seeds), slice(3))),
        tolerance=2e-3,
        function="given_blocks",
        disabled="replay",
    )
