"""Runs examples/graphsage."""

import subprocess
import sys

from support.tool import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "graphsage"
TEXT = (EXAMPLE / "train.mlir").read_text()


def write_graph(folder, edges):
    command = [sys.executable, EXAMPLE / "make_graph.py", folder, f"--edges={edges}"]
    subprocess.run(command, check=True)
    return folder


def train(run, folder, batch, epochs, seed=0, text=TEXT, flags=()):
    """The loss of each epoch, and the accuracy."""
    names = ["adjacency", "features", "labels", "train", "test"]
    inputs = [*(next(folder.glob(f"{name}.*")) for name in names), batch, epochs, seed]
    done = run(text, *(f"--input={each}" for each in inputs), *flags)
    return [float(line.split()[-1]) for line in done.stderr.splitlines()], float(done.stdout)
