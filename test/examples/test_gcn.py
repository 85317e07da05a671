"""The example network learns, repeats to the bit, and reaches its paper's accuracy."""

import numpy as np
import pytest
from support.communities import write_communities
from support.tool import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "gcn"
FILES = ("adjacency.mtx", "features.npz", "labels.npy", "train.npy", "test.npy")


@pytest.fixture(scope="module")
def communities(tmp_path_factory):
    return write_communities(tmp_path_factory.mktemp("communities"), nodes=1200)


def train(sparse_run, folder, seed, *flags):
    """The finished process: the results are on stdout, the losses on stderr."""
    inputs = [f"--input={folder / name}" for name in FILES]
    return sparse_run(EXAMPLE / "train.mlir", *inputs, f"--input={seed}", *flags)


def accuracy(done):
    return float(done.stdout)


def test_learns_communities(sparse_run, device, communities):
    # Guessing gives 0.17, and the same network without the edges about 0.4.
    assert accuracy(train(sparse_run, communities, 0)) > 0.85


def test_one_seed_repeats(sparse_run, device, communities):
    first, again, other = (
        train(sparse_run, communities, seed, f"--threads={threads}")
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert (first.stdout, first.stderr) == (again.stdout, again.stderr)
    assert first.stderr != other.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("graph", "published"), [("cora", 0.815), ("citeseer", 0.703)])
def test_reaches_published_accuracy(sparse_run, device, data_dir, graph, published):
    runs = [train(sparse_run, data_dir / "graphs" / graph, seed) for seed in range(10)]
    assert np.mean([accuracy(run) for run in runs]) == pytest.approx(published, abs=0.01)
