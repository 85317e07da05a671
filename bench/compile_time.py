"""Times the compiler on long graphs, and on graphs ten times as long."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from bench.long_graphs import SHAPES

CHECKOUT = Path(__file__).resolve().parents[1]
#: Ten times the ops may take this many times as long.
MOST_GROWTH = 12


def compile_ms(options: argparse.Namespace, graph: str) -> float:
    """The best of several runs."""
    command = [str(options.tool), "-", "--input=[[1,0],[0,1]]", "--input=[[1,2],[3,4]]"]
    command += ["--output=/dev/null", "--benchmark=1", "--report=report.json"]
    times: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.rounds):
            subprocess.run(command, input=graph, text=True, cwd=folder, check=True)
            times.append(json.loads(Path(folder, "report.json").read_text())["compile_ms"])
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--steps", type=int, default=100, help="of the shorter graphs")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tool", type=Path, default=CHECKOUT / "build/bin/sparse-run")
    options = parser.parse_args()
    options.tool = options.tool.resolve()
    lengths = options.steps, 10 * options.steps
    print(f"| Graph | {lengths[0]} steps, ms | {lengths[1]} steps, ms | Growth | Verdict |")
    print("|---|---|---|---|---|")
    for name in options.shapes:
        short, long = (compile_ms(options, SHAPES[name](steps)) for steps in lengths)
        verdict = "met" if long <= MOST_GROWTH * short else "missed"
        print(
            f"| `{name}` | {short:.0f} | {long:.0f} | {long / short:.1f} | {verdict} |", flush=True
        )


if __name__ == "__main__":
    main()
