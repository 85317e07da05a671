"""Times training steps of unchanged PyG models under our back end of `torch.compile`.

The peers are eager PyTorch and Inductor. A step is the forward pass, the loss, the backward pass
and Adam. First steps start from an empty cache.
"""

import argparse
import copy
import fnmatch
import itertools
import statistics
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch._inductor.utils import fresh_cache
from torch.nn import Linear, Module, ModuleList, ReLU, Sequential

import sparse_mlir.torch  # noqa: F401 (It registers the back end.)
from bench import allocator
from bench.backend_memory import empty_caches, peak_bytes
from bench.cases.layers import LAYERS, WIDTH
from bench.layer_graphs import HEADS, NINE
from bench.peers import layers, pyg
from bench.race import BACKENDS, largest_error, median_seconds
from bench.turns import Turn, run_rows
from bench.workloads import Workload

nn = pyg.module("nn")

CLASSES, DEPTH = 40, 3
MOLECULES, BATCHES = 128, 40
#: The least speed of each kind of row, the geometric mean of the models, and the most for a first
#: step over Inductor's.
TARGETS, MEAN_TARGET, FIRST_STEP_LIMIT = {"molecules": 1.2, "dense": 0.97}, 2, 1.5
GPU_TARGETS = TARGETS | {"molecules": 1.5}

Batch = tuple[tuple[Any, ...], Tensor]
"""A model's arguments, and the labels."""


def _mlp() -> Module:
    return Sequential(Linear(WIDTH, WIDTH), ReLU(), Linear(WIDTH, WIDTH))


_CONVOLUTIONS: dict[str, Callable[[], Module]] = {
    "gcn": lambda: nn.GCNConv(WIDTH, WIDTH),
    "sage": lambda: nn.SAGEConv(WIDTH, WIDTH),
    "gin": lambda: nn.GINConv(_mlp()),
    "gat": lambda: nn.GATConv(WIDTH, WIDTH // HEADS, HEADS),
    **{name: partial(layers.MODULES[name][0], WIDTH) for name in NINE},
}


class Network(Module):  # type: ignore[misc]
    def __init__(self, layer: str) -> None:
        super().__init__()
        self.layers = ModuleList(_CONVOLUTIONS[layer]() for _ in range(DEPTH))
        self.head = Linear(WIDTH, CLASSES)

    def forward(self, x: Tensor, edges: Tensor, others: Any, batch: Any = None) -> Tensor:
        for layer in self.layers:
            x = layer(x, edges, *others)
            if isinstance(x, tuple):
                x, others = x[0], x[1:]
            x = x.relu()
        return self.head(x if batch is None else nn.global_add_pool(x, batch, MOLECULES))


def _one_graph(layer: str, graph: Workload) -> tuple[Module, list[Batch]]:
    edges, nodes = graph.matrix.coordinates.flip(0), graph.matrix.shape[0]
    operands = {
        "features": lambda: graph.normal(edges.shape[1], WIDTH),
        "positions": lambda: graph.normal(nodes, 3),
        "relations": lambda: graph.integers(layers.RELATIONS, edges.shape[1]),
    }
    operand = LAYERS[layer].operand if layer in LAYERS else None
    arguments = graph.normal(nodes, WIDTH), edges, (operands[operand](),) if operand else ()
    return Network(layer), [(arguments, graph.integers(CLASSES, nodes))]


def _molecules(graph: Workload) -> tuple[Module, list[Batch]]:
    """GINE on trees of 10 to 40 atoms. There are more batches than we keep plans for."""
    batches: list[Batch] = []
    for _ in range(BATCHES):
        sizes = 10 + graph.integers(31, MOLECULES)
        batch = torch.repeat_interleave(sizes)
        atoms = torch.arange(len(batch), device=graph.device)
        first = (sizes.cumsum(0) - sizes)[batch]
        parents = torch.maximum(atoms - 1 - graph.integers(3, len(batch)), first)
        bonds = torch.stack([atoms, parents])[:, atoms != first]
        edges = torch.cat([bonds, bonds.flip(0)], 1)
        x, others = graph.normal(len(batch), WIDTH), (graph.normal(edges.shape[1], WIDTH),)
        batches.append(((x, edges, others, batch), graph.integers(CLASSES, MOLECULES)))
    return Network("gine"), batches


def _dense(graph: Workload) -> tuple[Module, list[Batch]]:
    model = Sequential(_mlp(), ReLU(), _mlp(), ReLU(), Linear(WIDTH, CLASSES))
    return model, [((graph.normal(8192, WIDTH),), graph.integers(CLASSES, 8192))]


ROWS: dict[str, Callable[[Workload], tuple[Module, list[Batch]]]] = {
    **{name: partial(_one_graph, name) for name in _CONVOLUTIONS},
    "molecules": _molecules,
    "dense": _dense,
}


class Training:
    def __init__(self, model: Module, batches: list[Batch], backend: str | None) -> None:
        model = copy.deepcopy(model)
        self._forward = torch.compile(model, backend=backend) if backend else model
        self._optimizer = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
        self._batches = itertools.cycle(batches)
        #: The loss and the gradients of the first step.
        self.first: list[Tensor] = []
        self._parameters = list(model.parameters())

    def step(self) -> None:
        arguments, labels = next(self._batches)
        self._optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(self._forward(*arguments), labels)
        loss.backward()
        self._optimizer.step()
        if not self.first:
            gradients = [each.grad for each in self._parameters if each.grad is not None]
            self.first = [loss.detach(), *gradients]


@dataclass(frozen=True)
class Figures:
    first_seconds: float
    seconds: float
    bytes: int


def race(graph: Workload, name: str, turn: Turn) -> list[Figures]:
    """Those of eager PyTorch, of Inductor, and ours."""
    torch.manual_seed(0)
    torch.compiler.reset()
    empty_caches()
    # Inductor prepares its compilers and headers once, which is no part of any model's time.
    unrelated = torch.compile(Sequential(_mlp(), ReLU()).to(graph.device))
    unrelated(torch.ones(8, WIDTH, device=graph.device)).sum().backward()
    model, batches = ROWS[name](graph)
    sides = [Training(model.to(graph.device), batches, backend) for backend in (None, *BACKENDS)]
    steps = [side.step for side in sides]
    first = [0.0]
    for step in steps[1:]:
        with fresh_cache():
            first.append(turn.first_seconds(step))
    for step in steps[1:]:
        turn.first_seconds(step)  # Dynamo compiles once more when it sees a second size.
    turn.await_quiet()
    for _ in range(2):
        steps[0]()
    is_brief = name in TARGETS
    seconds = median_seconds(steps, *((20, 10) if is_brief else (3, 2)))
    for side in sides[1:]:
        torch.testing.assert_close(side.first[0], sides[0].first[0], rtol=2e-3, atol=0)
    # Rounding sends a few gradients the other way at a kink.
    errors = [largest_error(side.first, sides[0].first) for side in sides[1:]]
    if not errors[-1] < 2e-2:
        raise RuntimeError(f"in {name}, Inductor and we differ from eager by {errors}")
    peaks = [peak_bytes(step, graph.device) for step in steps]
    return [Figures(*each) for each in zip(first, seconds, peaks, strict=True)]


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "missed"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench pyg_models", description=__doc__)
    parser.add_argument("rows", nargs="*", default=["*"], metavar="PATTERN")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--graph", help="default: rmat14, on a GPU rmat18")
    parser.add_argument("--jobs", type=int, default=1, help="rows that compile at once")
    options = parser.parse_args()
    names = [n for n in ROWS if any(fnmatch.fnmatch(n, pattern) for pattern in options.rows)]
    if not names:
        parser.error(f"no row matches; they are {', '.join(ROWS)}")
    warnings.simplefilter("ignore")
    default = "rmat14" if options.device == "cpu" else "rmat18"
    graph = Workload(options.graph or default, options.device, None)
    print("| Model | Eager, ms | Inductor, ms | Ours, ms | Speed | Memory | First step | Verdict |")
    print("|---" * 8 + "|")
    speeds, is_whole = [], True
    for name, found in run_rows(partial(race, graph), names, options.jobs):
        if found is None:
            print(f"| `{name}` |{' |' * 6} out of memory |", flush=True)
            is_whole = False
            continue
        eager, inductor, ours = found
        # With nothing to take over, the question is only what we add to Inductor.
        peers = [inductor] if name == "dense" else [eager, inductor]
        speed = min(peer.seconds for peer in peers) / ours.seconds
        speeds += [] if name in TARGETS else [speed]
        target = (GPU_TARGETS if graph.is_gpu else TARGETS).get(name, 1)
        first = ours.first_seconds / inductor.first_seconds
        cells = [f"`{name}`", *(f"{1e3 * side.seconds:.4g}" for side in (eager, inductor, ours))]
        cells += [f"{speed:.2f}x", f"{ours.bytes / max(inductor.bytes, 1):.2f}"]
        cells.append(f"{first:.2f}")
        cells.append(_verdict(speed >= target and first <= FIRST_STEP_LIMIT))
        print(f"| {' | '.join(cells)} |", flush=True)
    if speeds:
        mean = statistics.geometric_mean(speeds)
        print(f"\nThe geometric mean on one graph is {mean:.2f}x: {_verdict(mean >= MEAN_TARGET)}.")
    return not is_whole


if __name__ == "__main__":
    allocator.restart_with_tunables()
    sys.exit(main())
