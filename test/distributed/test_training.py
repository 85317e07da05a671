"""The example networks give on several ranks what they give in one process."""

import re

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.communities import write_communities
from support.tool import CHECKOUT

EXAMPLES = CHECKOUT / "examples"
FILES = {
    "gcn": ["adjacency.mtx", "features.npz", "labels.npy", "train.npy", "test.npy"],
    "gat": ["adjacency.mtx", "features.npz", "labels.npy", "train.npy", "val.npy", "test.npy"],
}


def train(run, model, folder, epochs):
    """The loss of every epoch, then the accuracy."""
    text = (EXAMPLES / model / "train.mlir").read_text()
    text, changes = re.subn(r"constant [25]01 : index", f"constant {epochs + 1} : index", text)
    text, more = re.subn(r"constant (20|100) : index", "constant 1 : index", text)
    assert (changes, more) == (1, 1)
    done = run(text, *(f"--input={folder / name}" for name in FILES[model]), "--input=3")
    losses = [float(line.split()[-1]) for line in done.stderr.splitlines()]
    assert len(losses) >= epochs
    return np.array([*losses, float(done.stdout)])


def assert_agree(got, want):
    np.testing.assert_allclose(got[:-1], want[:-1], rtol=1e-4)
    assert got[-1] == pytest.approx(want[-1], abs=0.006)


@pytest.fixture(scope="module")
def communities(tmp_path_factory):
    return write_communities(tmp_path_factory.mktemp("communities"), nodes=600)


@pytest.mark.parametrize("model", FILES)
def test_ranks_agree_with_one_process_and_repeat(sparse_run, on_ranks, device, communities, model):
    first, again = (train(on_ranks(2), model, communities, 10) for _ in range(2))
    assert_agree(first, train(sparse_run, model, communities, 10))
    np.testing.assert_array_equal(first, again)


@pytest.mark.parametrize("model", FILES)
def test_ranks_may_have_no_rows(sparse_run, on_ranks, device, tmp_path, model):
    scipy.io.mmwrite(tmp_path / "adjacency.mtx", scipy.sparse.coo_array(1 - np.eye(2)))
    scipy.sparse.save_npz(tmp_path / "features.npz", scipy.sparse.csr_array([[1, 0, 2], [0, 3, 1]]))
    for name in ("labels", "train", "val", "test"):
        np.save(tmp_path / f"{name}.npy", [0, 1])
    assert_agree(train(on_ranks(4), model, tmp_path, 5), train(sparse_run, model, tmp_path, 5))


@pytest.mark.slow
@pytest.mark.parametrize("graph", ["cora", "citeseer"])
@pytest.mark.parametrize("model", FILES)
def test_citation_graphs(sparse_run, on_ranks, device, data_dir, model, graph):
    folder = data_dir / "graphs" / graph
    want = train(sparse_run, model, folder, 30)
    for count in (1, 2, 3, 4) if device == "cpu" else (2,):
        assert_agree(train(on_ranks(count), model, folder, 30), want)
