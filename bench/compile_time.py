"""Times the compiler on long graphs and on ten times longer ones, and on models of three layers."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bench import layer_graphs
from bench.long_graphs import SHAPES

CHECKOUT = Path(__file__).resolve().parents[1]
#: Ten times the ops may take this many times as long.
MOST_GROWTH = 12
DEPTH = 3
MODEL_LIMIT_MS = 2000


def compile_ms(options: argparse.Namespace, graph: str, inputs: list[str], results: int) -> float:
    """The best of several runs."""
    command = [str(options.tool), "-", *(f"--input={each}" for each in inputs)]
    command += [*["--output=/dev/null"] * results, "--benchmark=1", "--report=report.json"]
    times: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.rounds):
            subprocess.run(command, input=graph, text=True, cwd=folder, check=True)
            times.append(json.loads(Path(folder, "report.json").read_text())["compile_ms"])
    return min(times)


def long_graphs(options: argparse.Namespace) -> None:
    lengths = options.steps, 10 * options.steps
    inputs = ["[[1,0],[0,1]]", "[[1,2],[3,4]]"]
    print(f"| Graph | {lengths[0]} steps, ms | {lengths[1]} steps, ms | Growth | Verdict |")
    print("|---|---|---|---|---|")
    for name in options.shapes:
        short, long = (compile_ms(options, SHAPES[name](steps), inputs, 1) for steps in lengths)
        verdict = "met" if long <= MOST_GROWTH * short else "missed"
        print(
            f"| `{name}` | {short:.0f} | {long:.0f} | {long / short:.1f} | {verdict} |", flush=True
        )


def _model_times(options: argparse.Namespace, layer: str) -> list[float]:
    """With the sizes of the features in its types, and without. It runs on one node and edge."""
    graph = layer_graphs.model(layer_graphs.text_of(layer), DEPTH)
    arguments, _ = layer_graphs.signature(graph, "main")
    results = 1 + sum(argument.is_parameter for argument in arguments)
    with tempfile.TemporaryDirectory() as folder:
        inputs = [f"{folder}/{i}.npy" for i in range(len(arguments))]
        for path, argument in zip(inputs, arguments, strict=True):
            shape = [size or 1 for size in argument.shape]
            np.save(path, np.zeros(shape, np.int64 if argument.is_index else np.float32))
        graphs = graph, layer_graphs.without_sizes(graph)
        return [compile_ms(options, each, inputs, results) for each in graphs]


def models(options: argparse.Namespace) -> None:
    print(f"| {DEPTH} layers of | Compile, ms | Without sizes, ms | Verdict |")
    print("|---|---|---|---|")
    for layer in options.layers:
        sized, unsized = _model_times(options, layer)
        verdict = "met" if max(sized, unsized) < MODEL_LIMIT_MS else "missed"
        print(f"| `{layer}` | {sized:.0f} | {unsized:.0f} | {verdict} |", flush=True)


TABLES = {"long": long_graphs, "models": models}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench compile_time", description=__doc__)
    option = parser.add_argument
    option("table", nargs="?", choices=TABLES, help="default: both")
    option("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), help="of the long graphs")
    option("--steps", type=int, default=100, help="of the shorter graphs")
    option("--layers", nargs="+", choices=layer_graphs.NINE, default=layer_graphs.NINE)
    option("--rounds", type=int, default=3)
    option("--tool", type=Path, default=CHECKOUT / "build/bin/sparse-run")
    options = parser.parse_args()
    options.tool = options.tool.resolve()
    for table in [options.table] if options.table else TABLES:
        TABLES[table](options)
        print()


if __name__ == "__main__":
    main()
