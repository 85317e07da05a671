"""Times two builds of sparse-run in turns, without peers, and checks that their results agree."""

import argparse
import functools
import multiprocessing
import os
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Comparison:
    """Each pair is the other build's best time, and ours."""

    times: tuple[float, float]
    cold_times: tuple[float, float]

    @property
    def is_slower(self) -> bool:
        return self.times[1] > ALLOWANCE * self.times[0]

    def cells(self) -> list[str]:
        (theirs, ours), (their_cold, our_cold) = self.times, self.cold_times
        figures = map(number, (theirs, ours, ours / theirs, our_cold / their_cold))
        return [*figures, "**slower**" if self.is_slower else ""]


@dataclass(frozen=True)
class Contest:
    machine: Machine
    tools: tuple[Path, Path]
    data: Path | None
    rounds: int

    def compare(self, task: tuple[Row, str]) -> Comparison:
        row, workload = task
        launchers = _launchers(self)
        with self.machine.alone():
            torch.manual_seed(zlib.crc32(row.name.encode()))
            case = row.build(Workload(workload, self.machine.device, self.data))
        calls = max(3, min(int(self.machine.budget_ms / self._probe(row, case)), 200))
        self.machine.release_memory()
        unread = replace(case, outputs=[None] * len(case.outputs))
        turns = [
            [Run(each, unread, calls).finish()[0] for each in launchers] for _ in range(self.rounds)
        ]

        def best(figure: str) -> tuple[float, float]:
            theirs, ours = (min(turn[k][figure] for turn in turns) / case.steps for k in (0, 1))
            return theirs, ours

        return Comparison(best(FIGURES[row.timing]), best("cold_ms"))

    def _probe(self, row: Row, case: Case) -> float:
        """Checks that the builds agree, and gives the milliseconds of a call."""
        (report, theirs), (_, ours) = (Run(each, case, 1).finish() for each in _launchers(self))
        with self.machine.alone():
            error = relative_error(ours, theirs)
        if error > case.tolerance:
            raise RuntimeError(f"the results of {row.name} differ by {error:.2g}")
        return report["cold_ms"]


@functools.cache
def _launchers(contest: Contest) -> list[Launcher]:
    contest.machine.activate()
    return [Launcher(contest.machine, tool) for tool in contest.tools]


def _print_all(contest: Contest, tasks: list[tuple[Row, str]], jobs: int) -> None:
    """Other jobs' transfers can slow a brief call, so a slower row is measured again alone."""
    # Forking is safe: this process has not computed with PyTorch yet.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork")) as pool:
        results = pool.map(contest.compare, tasks)
        doubtful = []
        print(f"{contest.machine.describe()}\n")
        print_header("Row", "Workload", "Other, ms", "Ours, ms", "Grows", "Cold", "Verdict")
        for (row, workload), result in zip(tasks, results, strict=True):
            if result.is_slower and jobs > 1:
                doubtful.append((row, workload))
            else:
                print_line(row.name, workload, *result.cells())
    for row, workload in doubtful:
        print_line(row.name, workload, *contest.compare((row, workload)).cells())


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
    option("--jobs", type=int, default=4, help="on a GPU, rows that may load or save at once")
    option("--sparse-run", type=Path, default=DEFAULT_TOOL, metavar="FILE")
    return parser


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if min(options.threads, options.jobs, options.rounds, options.budget) < 1:
        parser.error("--threads, --jobs, --rounds and --budget must be at least 1")
    with scratch_folder() as scratch:
        machine = Machine(options.device, options.threads, options.budget, scratch)
        tools = options.other.resolve(), options.sparse_run.resolve()
        try:
            rows = all_rows(options.device, options.graphs, options.data)
            rows = select(rows, options.rows or [r.name for r in rows if not r.is_extra])
            _print_all(
                Contest(machine, tools, options.data, options.rounds),
                [(row, workload) for row in rows for workload in row.workloads],
                options.jobs if machine.is_gpu else 1,
            )
        except (OSError, RuntimeError, ValueError) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
