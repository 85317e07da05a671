"""The attention network learns, and reaches its paper's accuracy."""

import numpy as np
import pytest
from support.communities import write_communities
from support.tool import CHECKOUT

EXAMPLES = CHECKOUT / "examples"


def accuracy(sparse_run, folder, seed):
    files = ["adjacency.mtx", "features.npz", "labels.npy", "train.npy", "val.npy", "test.npy"]
    inputs = [f"--input={each}" for each in [*(folder / name for name in files), seed]]
    return float(sparse_run(EXAMPLES / "gat" / "train.mlir", *inputs).stdout)


def test_learns_communities(sparse_run, device, tmp_path):
    write_communities(tmp_path, nodes=600)
    # Guessing gives 0.17.
    assert accuracy(sparse_run, tmp_path, 0) > 0.85


@pytest.mark.slow
def test_reaches_published_accuracy(sparse_run, device, data_dir):
    runs = [accuracy(sparse_run, data_dir / "graphs" / "cora", seed) for seed in range(10)]
    assert np.mean(runs) == pytest.approx(0.83, abs=0.015)
