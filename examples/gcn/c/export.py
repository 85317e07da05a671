"""Packs a graph and the trained weights into one file that classify.c reads without a library.

Each matrix is its rows, columns and count of values as int64, then its values as float32, and for
a sparse one its row offsets and columns as int32.
"""

import argparse
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="with adjacency.mtx, features.npz, w1.npy, w2.npy"
    )
    folder = parser.parse_args().folder
    adjacency = scipy.sparse.csr_array(scipy.io.mmread(folder / "adjacency.mtx"))
    features = scipy.sparse.csr_array(scipy.sparse.load_npz(folder / "features.npz"))
    arrays = []
    for matrix in (adjacency, features):
        arrays += [np.array([*matrix.shape, matrix.nnz], np.int64), matrix.data.astype(np.float32)]
        arrays += [matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)]
    for weights in (np.load(folder / "w1.npy"), np.load(folder / "w2.npy")):
        arrays += [np.array([*weights.shape, weights.size], np.int64), weights.astype(np.float32)]
    (folder / "model.bin").write_bytes(b"".join(array.tobytes() for array in arrays))


if __name__ == "__main__":
    main()
