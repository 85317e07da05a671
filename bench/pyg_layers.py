"""Runs each layer of `torch_geometric.nn.conv` through our back end of `torch.compile`.

It checks values and gradients against eager PyTorch, and prints a table of the time and memory of
a forward and backward pass against Inductor's.
"""

import argparse
import fnmatch
import statistics
import sys
import warnings
from functools import partial

import torch

import sparse_mlir.torch
from bench import allocator
from bench.backend_memory import peak_bytes
from bench.peers import convolutions
from bench.race import BACKENDS, largest_error, median_seconds, results_and_gradients
from bench.turns import Turn, run_rows
from bench.workloads import Workload

#: In `f64`, though some layers keep constants in `f32`.
TOLERANCE = 1e-9


def check(name: str, device: str = "cpu") -> tuple[float, sparse_mlir.torch.Report]:
    """The error on a small graph with repeated edges, self loops and lone nodes; and the report."""
    torch.manual_seed(0)
    edges = torch.randint(20, (2, 90), device=device)
    layer, arguments = convolutions.build(name, edges, 23, 16, torch.float64)
    report = sparse_mlir.torch.Report()
    torch.compiler.reset()
    options = {"dense_backend": "aot_eager", "report": report}
    ours = torch.compile(layer, backend=partial(sparse_mlir.torch.backend, options=options))
    expected, found = (
        results_and_gradients(f, arguments, layer.parameters()) for f in (layer, ours)
    )
    return largest_error(found, expected), report


def race(graph: Workload, width: int, name: str, turn: Turn) -> list[tuple[float, int]]:
    """The seconds and bytes of Inductor, and then ours."""
    torch.manual_seed(0)
    torch.compiler.reset()
    edges, nodes = graph.matrix.coordinates.flip(0), graph.matrix.shape[0]
    layer, arguments = convolutions.build(name, edges, nodes, width, torch.float32)
    forwards = [torch.compile(layer, backend=each) for each in BACKENDS]
    parameters = list(layer.parameters())
    steps = [partial(results_and_gradients, f, arguments, parameters) for f in forwards]
    for step in steps:
        turn.first_seconds(step)
    turn.await_quiet()
    # Rounding sends a few gradients the other way at a kink.
    expected = results_and_gradients(layer, arguments, parameters)
    if not (error := largest_error(steps[1](), expected)) < 2e-2:
        raise RuntimeError(f"{name} differs from eager by {error:.1e}")
    seconds = median_seconds(steps, rounds=3, repeats=3)
    return [
        (time, peak_bytes(step, graph.device)) for time, step in zip(seconds, steps, strict=True)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench pyg_layers", description=__doc__)
    parser.add_argument("layers", nargs="*", default=["*"], metavar="PATTERN")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--graph", default="rmat13", help="default: %(default)s")
    parser.add_argument("--width", type=int, default=64, help="default: %(default)s")
    parser.add_argument("--only-check", action="store_true", help="time nothing; needs no Inductor")
    parser.add_argument("--jobs", type=int, default=1, help="rows that compile at once")
    options = parser.parse_args()
    names = sorted(convolutions.LAYERS, key=str.lower)
    names = [n for n in names if any(fnmatch.fnmatch(n, pattern) for pattern in options.layers)]
    if not names:
        parser.error(f"no layer matches; they are {', '.join(sorted(convolutions.LAYERS))}")
    warnings.simplefilter("ignore")
    graph = Workload(options.graph, options.device, None)
    timed = [] if options.only_check else names
    figures = dict(run_rows(partial(race, graph, options.width), timed, options.jobs))
    columns = ["Layer", "Regions", "Left"]
    columns += [] if options.only_check else ["Inductor, ms", "Ours, ms", "Speed", "Memory"]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    wrong, taken, speeds = [], 0, []
    for name in names:
        error, report = check(name, options.device)
        if not error < TOLERANCE:
            wrong.append(f"{name} differs from eager by {error:.1e}")
        taken += bool(report.regions)
        cells = [f"`{name}`", str(len(report.regions)), str(len(report.left))]
        if found := figures.get(name):
            (theirs, their_bytes), (ours, our_bytes) = found
            speeds.append(theirs / ours)
            cells += [f"{1e3 * theirs:.3g}", f"{1e3 * ours:.3g}", f"{speeds[-1]:.2f}x"]
            cells.append(f"{our_bytes / max(their_bytes, 1):.2f}")
        elif timed:
            wrong.append(f"{name} ran out of memory")
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\n{taken} of {len(names)} layers are taken over.", *wrong, sep="\n")
    if speeds:
        print(f"The geometric mean of the speeds is {statistics.geometric_mean(speeds):.2f}x.")
    return bool(wrong)


if __name__ == "__main__":
    allocator.restart_with_tunables()
    sys.exit(main())
