"""The residual network learns to tell shapes apart, a real scan among them."""

import subprocess
import sys

import pytest
from support.tool import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "pointcloud"
FILES = ("train.npz", "train_labels.npy", "test.npz", "test_labels.npy")


def accuracy(sparse_run, steps, *options):
    generator = [sys.executable, EXAMPLE / "make_shapes.py", sparse_run.folder, *options]
    subprocess.run(generator, check=True)
    inputs = [f"--input={name}" for name in (*FILES, steps)]
    return float(sparse_run(EXAMPLE / "train.mlir", *inputs).stdout)


def test_learns_solids(sparse_run, device):
    # Guessing gives 0.25.
    assert accuracy(sparse_run, 30, "--clouds=60") > 0.85


@pytest.mark.slow
def test_learns_a_scan(sparse_run, device, data_dir):
    assert accuracy(sparse_run, 40, data_dir / "points" / "stanford-bunny.npy") > 0.9
