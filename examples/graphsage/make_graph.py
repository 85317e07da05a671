"""Writes a large random graph with communities, in the files that train.mlir reads.

A node's features say little about its community, but many of its neighbours belong to it.
"""

import argparse
from pathlib import Path

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

DEGREE, COMMUNITIES, LOYALTY = 50, 8, 0.6
FEATURES, SIGNAL = 32, 0.2
MOST_TEST_NODES = 10_000
#: Bounds the memory that drawing takes.
NODES_AT_A_TIME = 100_000


def draw_neighbours(
    random: np.random.Generator, labels: NDArray[np.int64], nodes: int
) -> NDArray[np.int64]:
    """One from each of `DEGREE` ranges of the nodes, so that they ascend and never repeat."""
    shape = len(labels), DEGREE
    runs = nodes // COMMUNITIES // DEGREE
    run = np.arange(DEGREE) * runs + random.integers(runs, size=shape)
    anyone = random.integers(COMMUNITIES, size=shape)
    return run * COMMUNITIES + np.where(random.random(shape) < LOYALTY, labels[:, None], anyone)


def write(folder: Path, nodes: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    labels = np.arange(nodes, dtype=np.int64) % COMMUNITIES
    columns = np.empty((nodes, DEGREE), np.int32)
    for first in range(0, nodes, NODES_AT_A_TIME):
        part = slice(first, first + NODES_AT_A_TIME)
        columns[part] = draw_neighbours(random, labels[part], nodes)
    offsets = np.arange(nodes + 1, dtype=np.int32) * DEGREE
    ones = np.ones(columns.size, np.float32)
    adjacency = scipy.sparse.csr_array((ones, columns.ravel(), offsets), (nodes, nodes))
    features = random.standard_normal((nodes, FEATURES), np.float32)
    features += SIGNAL * random.standard_normal((COMMUNITIES, FEATURES), np.float32)[labels]
    train, rest = np.split(random.permutation(nodes), [nodes // 10])

    folder.mkdir(parents=True, exist_ok=True)
    scipy.sparse.save_npz(folder / "adjacency.npz", adjacency, compressed=False)
    np.save(folder / "features.npy", features)
    for name, array in {"labels": labels, "train": train, "test": rest[:MOST_TEST_NODES]}.items():
        np.save(folder / f"{name}.npy", array)
    print(f"Wrote {folder}: {nodes} nodes, {adjacency.nnz} edges, {len(train)} nodes to train on.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edges", type=float, default=1e8)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    fewest = DEGREE * DEGREE * COMMUNITIES
    if not fewest <= options.edges <= 2e9:
        parser.error(f"--edges must be from {fewest} to 2e9")
    write(options.folder, int(options.edges) // DEGREE, options.seed)
