"""How time grows with threads, entries and edges, what solvers gain from cores and a GPU, and how
fast a large text file is read."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.io
import torch

from bench import allocator
from bench.case import GRAPHS, Case
from bench.machine import Machine, scratch_folder
from bench.ours import DEFAULT_TOOL, Launcher, Run
from bench.report import number, print_header, print_line
from bench.rows import Row, all_rows, select
from bench.workloads import Workload

#: Arithmetic bounds these, so two threads must give `LEAST_GAIN` times one.
COMPUTE_BOUND = ("matmul_64", "masked_matmul", "softmax", "gcn")
LEAST_GAIN = 1.7
#: How much more an entry may cost in the larger workload.
MOST_GROWTH = 1.2
#: The best of so many is taken, for the pace of a shared machine changes by the minute.
ROUNDS = 3

DEFAULT_ROWS = {
    "threads": ["add_union", "from_coo", "transpose", "matmul_1", *COMPUTE_BOUND],
    "entries": ["add_shared", "from_coo", "transpose", "matmul_1", "matmul_16", "softmax"],
    "edges": ["edges/*"],
    "solvers": ["*"],
}
DEFAULT_GRAPHS = {
    "threads": ["rmat17", "mesh50"],
    # Each pair has ten times the entries. Those that are computed on are too large for a cache.
    "entries": ["mesh75", "mesh161"],
    "edges": ["mesh17", "mesh36"],
    "reading": ["mesh49", "mesh105"],
}
SOLVER_WORKLOADS = {
    "solve_cholesky": ["poisson2d1000", "poisson3d50", "poisson3d101"],
    "solve_stokes": ["stokes3d14"],
    "amg_poisson": ["poisson1024x1024", "poisson100x100x100"],
    "amg_elasticity": ["elasticity500x500"],
}
#: One core would take minutes.
TOO_LARGE_FOR_ONE_CORE = "poisson3d101"


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def _measure(
    launcher: Launcher, row: Row, case: Case, thread_counts: list[int], calls: int
) -> Iterator[tuple[float, float]]:
    """The time and the peak memory for each count of threads, which must give the same bits."""
    machine = launcher.machine
    expected = None
    for threads in thread_counts:
        launcher.machine = replace(machine, threads=threads)
        report, results = Run(launcher, case, max(1, calls // case.steps)).finish()
        expected = expected or results
        if not all(map(torch.equal, results, expected)):
            raise RuntimeError(f"{row.name} differs with {threads} threads")
        milliseconds = report["cold_ms" if row.timing == "cold" else "warm_ms"]
        yield milliseconds / case.steps, report["peak_bytes"]
    launcher.machine = machine


def over_threads(launcher: Launcher, rows: list[Row], calls: int) -> None:
    most = launcher.machine.threads
    counts = sorted({most, *(1 << power for power in range(most.bit_length()))})
    print_header(
        "Row", "Workload", "1 thread, ms", *(f"Gain of {n}" for n in counts[1:]), "Verdict"
    )
    for row in rows:
        for name in row.workloads:
            case = row.build(Workload(name, "cpu", None))
            measured = _measure(launcher, row, case, counts, calls)
            alone, *others = (milliseconds for milliseconds, _ in measured)
            gains = [alone / other for other in others]
            is_bound = row.name in COMPUTE_BOUND and gains
            verdict = _verdict(gains[0] >= LEAST_GAIN) if is_bound else ""
            print_line(row.name, name, number(alone), *map(number, gains), verdict)


def solvers(launcher: Launcher, rows: list[Row]) -> None:
    """Our own times for a first call and for new values."""
    host = launcher.machine
    machines = {"1 core": replace(host, threads=1), f"{host.threads} cores": host}
    if torch.cuda.is_available():
        machines["GPU"] = replace(host, device="cuda")
    print_header("Row", "Workload", *(f"{name}: first / new, ms" for name in machines))
    for row, name in ((r, n) for r in rows for n in SOLVER_WORKLOADS.get(r.name, [])):
        case = row.build(Workload(name, "cpu", None))
        cells, expected = [], None
        for launcher.machine in machines.values():
            if name == TOO_LARGE_FOR_ONE_CORE and launcher.machine.threads < host.threads:
                cells.append("")
                continue
            report, [x] = Run(launcher, case, 1).finish()
            expected = x if expected is None else expected
            allowed = 0 if launcher.machine.device == "cpu" else 1e-6 * expected.norm()
            if not (x.cpu() - expected).norm() <= allowed:
                raise RuntimeError(f"the solutions of {name} differ")
            cells.append(f"{number(report['cold_ms'])} / {number(report['warm_ms'])}")
        print_line(row.name, name, *cells)
    launcher.machine = host


def _growth(workloads: list[Workload], figures: list[tuple[float, float]]) -> list[str]:
    """Both times, how the entries, time and memory grow, and the verdict on that."""
    (small_ms, small_bytes), (large_ms, large_bytes) = figures
    entries = workloads[1].matrix.nnz / workloads[0].matrix.nnz
    factors = large_ms / small_ms, large_bytes / small_bytes
    times = f"{number(small_ms)} / {number(large_ms)}"
    is_met = max(factors) <= MOST_GROWTH * entries
    return [times, *map(number, (entries, *factors)), _verdict(is_met)]


GROWTH_COLUMNS = ("Ours, ms", "Entries grow", "Time grows", "Memory grows", "Verdict")


def over_entries(launcher: Launcher, rows: list[Row], pair: list[Workload], calls: int) -> None:
    threads = [launcher.machine.threads]
    print_header("Row", *GROWTH_COLUMNS)
    for row in rows:
        cases = [row.build(workload) for workload in pair]
        rounds = [
            [next(_measure(launcher, row, case, threads, calls)) for case in cases]
            for _ in range(ROUNDS)
        ]
        print_line(row.name, *_growth(pair, [min(each) for each in zip(*rounds, strict=True)]))


def _read_ours(launcher: Launcher, path: Path, workload: Workload) -> tuple[float, float]:
    """The time to load the file as CSR, and the process's peak memory."""
    report, total = path.with_suffix(".json"), path.with_suffix(".npy")
    command = [launcher.tool, GRAPHS / "sum.mlir", f"--input={path}", f"--output={total}"]
    options = [f"--threads={launcher.machine.threads}", "--benchmark=1", f"--report={report}"]
    process = subprocess.Popen([*map(str, command), *options], env=allocator.our_environment())
    peak = 0
    # The peak that `wait4` gives would count this process's memory, which the child began with.
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
        peak = max(peak, int(status.split()[0]) if status else 0)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"sparse-run exited with status {process.returncode}")
    if not np.isclose(np.load(total), workload.matrix.values.double().sum(), rtol=1e-5):
        raise RuntimeError(f"the values read of {workload.name} have another sum")
    return json.loads(report.read_text())["load_ms"], peak


def _read_scipy(path: Path) -> float:
    start = time.perf_counter()
    scipy.io.mmread(path)
    return 1e3 * (time.perf_counter() - start)


def reading(launcher: Launcher, pair: list[Workload]) -> None:
    """SciPy only lists the entries, where we also sort them and make CSR."""
    path = launcher.machine.scratch / "matrix.mtx"
    figures = []
    print_header("Workload", "Entries", "File, MB", "Ours, ms", "SciPy, ms", "Ratio", "Verdict")
    for workload in pair:
        # Column by column, as the files of the SuiteSparse collection are.
        scipy.io.mmwrite(path, workload.matrix.scipy.tocsc(), symmetry="general")
        figures.append(min(_read_ours(launcher, path, workload) for _ in range(ROUNDS)))
        ours, peer = figures[-1][0], min(_read_scipy(path) for _ in range(ROUNDS))
        cells = workload.matrix.nnz, path.stat().st_size / 1e6, ours, peer, peer / ours
        print_line(workload.name, *map(number, cells), _verdict(ours <= peer))
    print()
    print_header(*GROWTH_COLUMNS)
    print_line(*_growth(pair, figures))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench scaling", description=__doc__)
    option = parser.add_argument
    option("tables", nargs="+", choices=[*DEFAULT_GRAPHS, "solvers"])
    option("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all cores")
    option("--rows", nargs="+", metavar="PATTERN", help="rows of the benchmark that take a graph")
    option("--graphs", nargs=2, metavar="NAME", help="two other graphs, the smaller first")
    option("--calls", type=int, help="how often to repeat each computation; default: 9, edges: 1")
    option("--sparse-run", type=Path, default=DEFAULT_TOOL, metavar="FILE")
    return parser


def _print_table(table: str, launcher: Launcher, options: argparse.Namespace) -> None:
    if table == "solvers":
        solvers(launcher, select(all_rows("cpu", None, None), options.rows or DEFAULT_ROWS[table]))
        return
    graphs = options.graphs or DEFAULT_GRAPHS[table]
    pair = [Workload(name, "cpu", None) for name in graphs]
    if table == "reading":
        reading(launcher, pair)
        return
    rows = select(all_rows("cpu", graphs, None), options.rows or DEFAULT_ROWS[table])
    calls = options.calls or (1 if table == "edges" else 9)
    if table == "threads":
        over_threads(launcher, rows, calls)
    else:
        over_entries(launcher, rows, pair, calls)


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.threads < 1 or (options.calls is not None and options.calls < 1):
        parser.error("--threads and --calls must be at least 1")
    with scratch_folder() as scratch:
        machine = Machine("cpu", options.threads, 0, scratch)
        machine.activate()
        print(machine.describe())
        launcher = Launcher(machine, options.sparse_run.resolve())
        try:
            for table in options.tables:
                print()
                _print_table(table, launcher, options)
        except (OSError, RuntimeError, ValueError) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    allocator.restart_with_tunables()
    main()
