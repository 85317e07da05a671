"""Times the GCN's training step on a mesh under mpirun, with one thread for each rank.

A step's time and traffic are those of a call with more steps, less those of a call with one. A
rank's memory is its peak resident size, less that of the same run on a mesh of 8 nodes.

The second table has the same mesh with shuffled node numbers, on the most ranks. It is partitioned
once, before the calls.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse

CHECKOUT = Path(__file__).resolve().parents[1]
FILES = ("a.npz", "x.npy", "labels.npy", "w1.npy", "w2.npy")
FEATURES, CLASSES = 128, 40
MIB = 2**20
Figures = dict[str, float]


def write_inputs(folder: Path, side: int, *, shuffled: bool = False) -> int:
    """Returns the number of stored entries."""
    line = scipy.sparse.diags_array([1, 1, 1], offsets=[-1, 0, 1], shape=(side, side), dtype="f")
    mesh = scipy.sparse.kron(scipy.sparse.kron(line, line, "csr"), line, "csr")
    random = np.random.default_rng(0)
    x = random.random((side**3, FEATURES), np.float32)
    labels = random.integers(CLASSES, size=side**3)
    folder.mkdir()
    np.save(folder / "w1.npy", random.normal(0, 0.1, (FEATURES, FEATURES)))
    np.save(folder / "w2.npy", random.normal(0, 0.1, (FEATURES, CLASSES)))
    if shuffled:
        order = random.permutation(side**3)
        mesh, x, labels = mesh[order][:, order].sorted_indices(), x[order], labels[order]
    scipy.sparse.save_npz(folder / "a.npz", mesh, compressed=False)
    np.save(folder / "x.npy", x)
    np.save(folder / "labels.npy", labels)
    return int(mesh.nnz)


def run(options: argparse.Namespace, folder: Path, ranks: int, steps: int, *flags: str) -> Figures:
    """The report, with the last loss."""
    launcher = [*shlex.split(options.launcher), "-n", str(ranks)]
    command = [str(options.tool), str(CHECKOUT / "bench/graphs/gcn.mlir"), "--threads=1"]
    command += [f"--input={name}" for name in (*FILES, steps)]
    command += ["--output=loss.npy", "--output=/dev/null", "--output=/dev/null"]
    command += [f"--benchmark={options.calls}", "--report=report.json"]
    subprocess.run([*launcher, *command, *flags], cwd=folder, check=True)
    report: Figures = json.loads((folder / "report.json").read_text())
    return report | {"loss": float(np.load(folder / "loss.npy"))}


def measure(options: argparse.Namespace, folder: Path, ranks: int, *flags: str) -> Figures:
    """The long run's report, with the time and the traffic of one step."""
    short, long = (run(options, folder, ranks, 1 + more, *flags) for more in (0, options.steps))
    step, sent = ((long[key] - short[key]) / options.steps for key in ("warm_min_ms", "sent_bytes"))
    return long | {"step": step, "sent": sent}


def require_same_loss(found: Figures, first: Figures, what: str) -> None:
    if not np.isclose(found["loss"], first["loss"], rtol=1e-4):
        raise SystemExit(f"{what}: the last loss is {found['loss']}, not {first['loss']}")


def compare_ranks(options: argparse.Namespace, mesh: Path, idle: Path) -> Figures:
    """Returns the figures of the most ranks."""
    print("| Ranks | Step, ms | Speed-up | MiB on a rank | Share | MiB sent in a step |")
    print("|---|---|---|---|---|---|")
    first = None
    for ranks in sorted(options.ranks):
        found = measure(options, mesh, ranks, "--partition=rows")
        found["memory"] = found["resident_bytes"] - run(options, idle, ranks, 1)["resident_bytes"]
        first = first or found
        require_same_loss(found, first, f"{ranks} ranks")
        print(
            f"| {ranks} | {found['step']:.1f} | {first['step'] / found['step']:.2f} | "
            f"{found['memory'] / MIB:.0f} | {found['memory'] / first['memory']:.1%} | "
            f"{found['sent'] / MIB:.1f} |",
            flush=True,
        )
    return found


def compare_partitions(options: argparse.Namespace, shuffled: Path, ordered: Figures) -> None:
    print(f"\nShuffled, on {max(options.ranks)} ranks; the ratios are to the ordered mesh\n")
    print("| Partition | Step, ms | Ratio | MiB sent | Ratio | Peak memory | Partitioning, ms |")
    print("|---|---|---|---|---|---|---|")
    for name in options.partitions:
        flags = [] if name == "default" else [f"--partition={name}"]
        found = measure(options, shuffled, max(options.ranks), *flags)
        require_same_loss(found, ordered, name)
        step, sent, memory = (found[k] / ordered[k] for k in ("step", "sent", "resident_bytes"))
        print(
            f"| {name} | {found['step']:.1f} | {step:.2f} | {found['sent'] / MIB:.1f} | "
            f"{sent:.2f} | {memory:.2f} | {found['partition_ms']:.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=100, help="of the cubic mesh")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8])
    parser.add_argument(
        "--partitions", nargs="+", choices=["default", "metis", "rows"], default=["default", "rows"]
    )
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--calls", type=int, default=2)
    parser.add_argument("--launcher", default="mpirun")
    parser.add_argument("--tool", type=Path, default=CHECKOUT / "build/bin/sparse-run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        mesh, shuffled, idle = (Path(scratch, name) for name in ("mesh", "shuffled", "idle"))
        entries = write_inputs(mesh, options.side)
        write_inputs(idle, 2)
        print(f"{options.side**3} nodes, {entries} stored entries\n")
        ordered = compare_ranks(options, mesh, idle)
        if max(options.ranks) > 1:
            write_inputs(shuffled, options.side, shuffled=True)
            compare_partitions(options, shuffled, ordered)


if __name__ == "__main__":
    main()
