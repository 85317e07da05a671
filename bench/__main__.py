"""Times sparse-run and its peers side by side, and checks that their results agree."""

import argparse
import math
import os
import sys
from pathlib import Path

from bench import allocator
from bench.machine import Machine, scratch_folder
from bench.measure import Settings
from bench.ours import DEFAULT_TOOL
from bench.report import Report
from bench.rows import LAYER_GB, all_rows, select
from bench.supervisor import measure


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    option = parser.add_argument
    option("--device", choices=("cpu", "cuda"), default="cpu")
    option("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all cores")
    option(
        "--rows",
        nargs="+",
        metavar="PATTERN",
        help="such as 'matmul*'; default: all but 'extra/*' and 'upstream/*'",
    )
    option("--graphs", nargs="+", metavar="NAME", help="other graphs, such as rmat14 or mesh20")
    option("--list", action="store_true", help="name the rows and their workloads")
    option("--json", type=Path, metavar="FILE", help="also write every figure here")
    option(
        "--data",
        type=Path,
        default=os.environ.get("SPARSE_DATA"),
        metavar="FOLDER",
        help="holds matrices/, pruned/ and graphs/, for real/* and Cora; default: $SPARSE_DATA",
    )
    option("--ablate", action="store_true", help="time the GCN steps without each optimisation")
    option(
        "--compiled",
        action=argparse.BooleanOptionalAction,
        help="add torch.compile to the peers, except on real matrices; default: 'edges/*', 'sage*'",
    )
    option(
        "--memory",
        type=float,
        metavar="GB",
        help="give each row of 'edges/*' the largest graphs that PyG runs in so much; "
        f"default: {LAYER_GB['cpu']}, on a GPU {LAYER_GB['cuda']}",
    )
    option("--rounds", type=int, help="times to measure each real matrix; default: 3, on a GPU 1")
    option(
        "--budget",
        type=int,
        metavar="MS",
        help="how long to repeat each measurement; default: 400, on a GPU 40",
    )
    option(
        "--patience",
        type=int,
        default=600,
        metavar="SECONDS",
        help="give up one peer or one run after so long, and go on; default: %(default)s",
    )
    option("--jobs", type=int, default=4, help="on a GPU, runs that may load or save at once")
    option("--sparse-run", type=Path, default=DEFAULT_TOOL, metavar="FILE")
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.data and not options.data.is_dir():
        parser.error(f"the data folder {options.data} does not exist")
    is_gpu = options.device == "cuda"
    budget_ms = options.budget or (40 if is_gpu else 400)
    rounds = (1 if is_gpu else 3) if options.rounds is None else options.rounds
    if min(options.threads, options.jobs, rounds, budget_ms, options.patience) < 1:
        parser.error("--threads, --jobs, --rounds, --budget and --patience must be at least 1")
    if options.memory is not None and not 0 < options.memory < math.inf:
        parser.error("--memory must be a positive number")
    rows = all_rows(options.device, options.graphs, options.data, options.memory)
    if options.list:
        print(*(f"{row.name}: {' '.join(row.workloads)}" for row in rows), sep="\n")
        return 0
    try:
        rows = select(rows, options.rows or [r.name for r in rows if not r.is_extra])
    except ValueError as error:
        parser.error(str(error))
    if not options.sparse_run.is_file():
        parser.error(f"{options.sparse_run} is missing: run scripts/build")

    report = Report(rows, options.json, options.device)
    with scratch_folder() as scratch:
        settings = Settings(
            Machine(options.device, options.threads, budget_ms, scratch),
            options.sparse_run.resolve(),
            options.data,
            options.jobs if is_gpu else 1,
            options.compiled,
            options.ablate,
            rounds,
        )
        try:
            for message in measure(settings, rows, options.patience):
                report.add(message)
        except RuntimeError as error:
            sys.exit(f"error: {error}")
    return 0 if report.finish() else 1


if __name__ == "__main__":
    allocator.restart_with_tunables()
    sys.exit(main())
