"""The pruning example keeps the weights that a dense computation does, and most of its accuracy."""

import numpy as np
import scipy.io
import scipy.sparse
import scipy.special
from support.communities import write_communities
from support.tool import CHECKOUT

EXAMPLES = CHECKOUT / "examples"
FILES = ("adjacency.mtx", "features.npz", "labels.npy", "train.npy", "test.npy")


def prune(sparse_run, folder):
    inputs = [f"--input={folder / name}" for name in FILES]
    graph = EXAMPLES / "pruning" / "prune.mlir"
    return sparse_run.evaluate(graph, [], [".npy", ".npz"], *inputs)


def prune_with_masks(folder):
    adjacency = scipy.io.mmread(folder / FILES[0], spmatrix=False).toarray()
    walk = adjacency + np.eye(len(adjacency))
    x = scipy.sparse.load_npz(folder / FILES[1]).toarray()
    walk, x = (each / each.sum(1, keepdims=True).clip(1) for each in (walk, x))
    labels, train = np.load(folder / FILES[2]), np.load(folder / FILES[3])
    x, wanted = walk[train] @ walk @ x, np.eye(labels.max() + 1)[labels[train]]
    weights = np.zeros((wanted.shape[1], x.shape[1]))
    for k in (x.shape[1], 128, 32):
        mask = np.abs(weights) >= np.sort(np.abs(weights))[:, [-k]]
        weights *= mask
        for _ in range(300):
            errors = scipy.special.softmax(x @ weights.T, 1) - wanted
            weights = 0.995 * weights - 100 * mask * (errors.T @ x) / len(x)
    return weights


def test_agrees_with_dense_masks(sparse_run, device, tmp_path):
    write_communities(tmp_path, nodes=1200)
    accuracies, weights = prune(sparse_run, tmp_path)
    assert weights.nnz == 32 * weights.shape[0]
    np.testing.assert_allclose(weights.to_dense(), prune_with_masks(tmp_path), rtol=1e-3)
    assert accuracies.min() > 0.8


def test_a_fortieth_of_the_weights_classifies_cora(sparse_run, device, data_dir):
    accuracies, weights = prune(sparse_run, data_dir / "graphs" / "cora")
    assert weights.nnz * 40 < np.prod(weights.shape)
    assert np.all(accuracies > [0.78, 0.77, 0.75])
