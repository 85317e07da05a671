"""Trains the network of train.mlir from Python, on the files of make_communities.py."""

import argparse
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

import sparse_mlir

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--device", default="cpu")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

adjacency = scipy.io.mmread(options.folder / "adjacency.mtx")
features = scipy.sparse.load_npz(options.folder / "features.npz")
labels, train, test = (
    np.load(options.folder / f"{name}.npy") for name in ("labels", "train", "test")
)

gcn = sparse_mlir.compile(Path(__file__).with_name("train.mlir"), device=options.device)
accuracy = gcn.main(adjacency, features, labels, train, test, options.seed)
print(f"Test accuracy: {accuracy:.3f}")
