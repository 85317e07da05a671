"""Writes a random graph with communities, in the files that train.mlir reads.

A node's edges and words lean towards its community, but too little for its words alone to give it
away: a model does well only if it also looks at the neighbours.
"""

import argparse
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

EDGES_PER_NODE, EDGE_LOYALTY = 4, 0.75
WORDS_PER_NODE, WORD_LOYALTY, WORDS_PER_COMMUNITY = 12, 0.25, 40
TRAINING_NODES_PER_COMMUNITY = 20


def draw_links(
    random: np.random.Generator,
    labels: NDArray[np.int64],
    targets: int,
    links_per_node: int,
    loyalty: float,
) -> scipy.sparse.csr_array:
    """Links each node to targets, of which every `communities`-th belongs to its community."""
    communities = labels.max() + 1
    rows = np.repeat(np.arange(len(labels)), links_per_node)
    own = labels[rows] + communities * random.integers(targets // communities, size=len(rows))
    anyone = random.integers(targets, size=len(rows))
    columns = np.where(random.random(len(rows)) < loyalty, own, anyone)
    ones = np.ones(len(rows), np.float32)
    return scipy.sparse.csr_array((ones, (rows, columns)), (len(labels), targets)).sign()


def write(folder: Path, nodes: int, communities: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    labels = np.arange(nodes, dtype=np.int64) % communities
    links = draw_links(random, labels, nodes, EDGES_PER_NODE, EDGE_LOYALTY)
    edges = scipy.sparse.tril(links + links.T, -1)
    words = communities * WORDS_PER_COMMUNITY
    features = draw_links(random, labels, words, WORDS_PER_NODE, WORD_LOYALTY)
    share = communities * TRAINING_NODES_PER_COMMUNITY
    train, val, test = np.split(np.arange(nodes), [share, 2 * share])

    folder.mkdir(parents=True, exist_ok=True)
    adjacency = edges + edges.T
    scipy.io.mmwrite(folder / "adjacency.mtx", adjacency, field="pattern", symmetry="symmetric")
    scipy.sparse.save_npz(folder / "features.npz", features)
    for name, array in {"labels": labels, "train": train, "val": val, "test": test}.items():
        np.save(folder / f"{name}.npy", array)
    print(
        f"Wrote {folder}: {nodes} nodes in {communities} communities, {edges.nnz} edges, "
        f"{len(train)} nodes to train on."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--nodes", type=int, default=3000)
    parser.add_argument("--communities", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    held = 2 * TRAINING_NODES_PER_COMMUNITY  # as many again serve for validation
    if not 0 < options.communities * held < options.nodes:
        parser.error(f"there must be a community, and over {held} nodes for each")
    write(options.folder, options.nodes, options.communities, options.seed)


if __name__ == "__main__":
    main()
