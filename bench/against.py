"""Times two builds of sparse-run in turns, without peers, and checks that their results agree."""

import argparse
import os
import sys
import zlib
from pathlib import Path

import torch

from bench.case import Case
from bench.machine import Machine, scratch_folder
from bench.matrix import relative_error
from bench.ours import DEFAULT_TOOL, Launcher, Run
from bench.report import number, print_header, print_line
from bench.rows import Row, all_rows, select
from bench.workloads import Workload

#: A row may take this much longer before it counts as slower.
ALLOWANCE = 1.05
FIGURES = {"cold": "cold_ms", "warm": "warm_ms", "both": "warm_ms", "compile": "compile_ms"}


def _compare(launchers: list[Launcher], row: Row, case: Case, rounds: int) -> list[str]:
    """Each build's best time, their ratio, that of the cold times, and the verdict."""
    probes = [Run(launcher, case, 1).finish() for launcher in launchers]
    error = relative_error(probes[1][1], probes[0][1])
    if error > case.tolerance:
        raise RuntimeError(f"the results of {row.name} differ by {error:.2g}")
    calls = max(3, min(int(launchers[0].machine.budget_ms / probes[0][0]["cold_ms"]), 200))
    turns = [[Run(each, case, calls).finish()[0] for each in launchers] for _ in range(rounds)]

    def best(figure: str) -> list[float]:
        return [min(r[figure] for r in own) / case.steps for own in zip(*turns, strict=True)]

    (theirs, ours), (their_cold, our_cold) = best(FIGURES[row.timing]), best("cold_ms")
    cells = map(number, (theirs, ours, ours / theirs, our_cold / their_cold))
    return [*cells, "**slower**" if ours > ALLOWANCE * theirs else ""]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench against", description=__doc__)
    option = parser.add_argument
    option("other", type=Path, help="the other build's sparse-run")
    option("--device", choices=("cpu", "cuda"), default="cpu")
    option("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all cores")
    option("--rows", nargs="+", metavar="PATTERN", help="default: all but 'extra/*'")
    option("--graphs", nargs="+", metavar="NAME", help="other graphs, such as rmat14 or mesh20")
    option("--data", type=Path, default=os.environ.get("SPARSE_DATA"), metavar="FOLDER")
    option("--rounds", type=int, default=3, help="how many turns each build has")
    option("--budget", type=int, default=200, metavar="MS", help="how long to repeat each turn")
    option("--sparse-run", type=Path, default=DEFAULT_TOOL, metavar="FILE")
    return parser


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if min(options.threads, options.rounds, options.budget) < 1:
        parser.error("--threads, --rounds and --budget must be at least 1")
    with scratch_folder() as scratch:
        machine = Machine(options.device, options.threads, options.budget, scratch)
        machine.activate()
        tools = options.other, options.sparse_run
        launchers = [Launcher(machine, tool.resolve()) for tool in tools]
        try:
            rows = all_rows(options.device, options.graphs, options.data)
            rows = select(rows, options.rows or [r.name for r in rows if not r.is_extra])
            print(f"{machine.describe()}\n")
            print_header("Row", "Workload", "Other, ms", "Ours, ms", "Grows", "Cold", "Verdict")
            for row in rows:
                for name in row.workloads:
                    torch.manual_seed(zlib.crc32(row.name.encode()))
                    case = row.build(Workload(name, options.device, options.data))
                    print_line(row.name, name, *_compare(launchers, row, case, options.rounds))
        except (OSError, RuntimeError, ValueError) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
