"""Times the GCN's training step on a mesh under mpirun, with one thread for each rank.

A step's time and traffic are those of a call with more steps, less those of a call with one. A
rank's memory is its peak resident size, less that of the same run on a mesh of 8 nodes.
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


def write_inputs(folder: Path, side: int) -> int:
    """Returns the number of stored entries."""
    line = scipy.sparse.diags_array([1, 1, 1], offsets=[-1, 0, 1], shape=(side, side), dtype="f")
    mesh = scipy.sparse.kron(scipy.sparse.kron(line, line, "csr"), line, "csr")
    random = np.random.default_rng(0)
    folder.mkdir()
    scipy.sparse.save_npz(folder / "a.npz", mesh, compressed=False)
    np.save(folder / "x.npy", random.random((side**3, FEATURES), np.float32))
    np.save(folder / "labels.npy", random.integers(CLASSES, size=side**3))
    np.save(folder / "w1.npy", random.normal(0, 0.1, (FEATURES, FEATURES)))
    np.save(folder / "w2.npy", random.normal(0, 0.1, (FEATURES, CLASSES)))
    return int(mesh.nnz)


def run(options: argparse.Namespace, folder: Path, ranks: int, steps: int) -> dict[str, float]:
    """The report, with the last loss."""
    launcher = [*shlex.split(options.launcher), "-n", str(ranks)]
    command = [str(options.tool), str(CHECKOUT / "bench/graphs/gcn.mlir"), "--threads=1"]
    command += [f"--input={name}" for name in (*FILES, steps)]
    command += ["--output=loss.npy", "--output=/dev/null", "--output=/dev/null"]
    command += [f"--benchmark={options.calls}", "--report=report.json"]
    subprocess.run([*launcher, *command], cwd=folder, check=True)
    report: dict[str, float] = json.loads((folder / "report.json").read_text())
    return report | {"loss": float(np.load(folder / "loss.npy"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=100, help="of the cubic mesh")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8])
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--calls", type=int, default=2)
    parser.add_argument("--launcher", default="mpirun")
    parser.add_argument("--tool", type=Path, default=CHECKOUT / "build/bin/sparse-run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        mesh, idle = Path(scratch, "mesh"), Path(scratch, "idle")
        entries = write_inputs(mesh, options.side)
        write_inputs(idle, 2)
        print(f"{options.side**3} nodes, {entries} stored entries\n")
        print("| Ranks | Step, ms | Speed-up | MiB on a rank | Share | MiB sent in a step |")
        print("|---|---|---|---|---|---|")
        first = None
        for ranks in options.ranks:
            short, long = (run(options, mesh, ranks, 1 + more) for more in (0, options.steps))
            step, sent = (
                (long[key] - short[key]) / options.steps for key in ("warm_min_ms", "sent_bytes")
            )
            memory = long["resident_bytes"] - run(options, idle, ranks, 1)["resident_bytes"]
            first = first or (step, memory, long["loss"])
            if not np.isclose(long["loss"], first[2], rtol=1e-4):
                raise SystemExit(f"{ranks} ranks end with the loss {long['loss']}, not {first[2]}")
            print(
                f"| {ranks} | {step:.1f} | {first[0] / step:.2f} | {memory / MIB:.0f} | "
                f"{memory / first[1]:.1%} | {sent / MIB:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
