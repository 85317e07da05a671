"""Writes the files that coarsen.mlir reads: a matrix, and its nodes gathered into aggregates."""

import argparse
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse


def laplacian(side: int) -> scipy.sparse.csr_array:
    """The 5-point stencil on a square grid."""
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


def aggregate(matrix: scipy.sparse.csr_array) -> scipy.sparse.csr_array:
    """Each node that is still free starts an aggregate with its free neighbours."""
    nodes = matrix.shape[0]
    owners, count = np.full(nodes, -1), 0
    for node in range(nodes):
        if owners[node] < 0:
            neighbours = matrix.indices[matrix.indptr[node] : matrix.indptr[node + 1]]
            owners[neighbours[owners[neighbours] < 0]] = owners[node] = count
            count += 1
    return scipy.sparse.csr_array((np.ones(nodes), (np.arange(nodes), owners)), (nodes, count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--side", type=int, default=100, help="of the grid; default: 100")
    parser.add_argument("--matrix", type=Path, help="a square .mtx file, in place of the grid")
    options = parser.parse_args()
    if options.matrix:
        matrix = scipy.sparse.csr_array(scipy.io.mmread(options.matrix, spmatrix=False))
    else:
        matrix = laplacian(options.side)
    options.folder.mkdir(parents=True, exist_ok=True)
    scipy.io.mmwrite(options.folder / "matrix.mtx", matrix)
    scipy.sparse.save_npz(options.folder / "aggregates.npz", aggregate(matrix))


if __name__ == "__main__":
    main()
