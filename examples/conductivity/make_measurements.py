"""Draws conductivities for a mesh, and writes them with the potentials that currents cause."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

LEAK = 0.1
EXPERIMENTS = 16


def grid(side: int) -> Any:
    path = scipy.sparse.eye_array(side, k=1)
    return scipy.sparse.kronsum(path, path, "csr")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mesh", type=Path, help="a symmetric .mtx file; default: a grid")
    parser.add_argument("--side", type=int, default=30, help="of the grid")
    options = parser.parse_args()
    mesh = scipy.io.mmread(options.mesh) if options.mesh else grid(options.side)
    edges = np.array(scipy.sparse.triu(mesh, 1).nonzero(), np.int64)
    nodes = mesh.shape[0]

    rng = np.random.default_rng(0)
    conductivities = 2 ** rng.uniform(-1, 1, edges.shape[1])
    identity = scipy.sparse.eye_array(nodes, format="csr")
    voltages = identity[edges[0]] - identity[edges[1]]
    matrix = voltages.T @ scipy.sparse.diags_array(conductivities) @ voltages + LEAK * identity
    currents = rng.standard_normal((nodes, EXPERIMENTS))
    potentials = scipy.sparse.linalg.spsolve(matrix.tocsc(), currents)

    options.folder.mkdir(parents=True, exist_ok=True)
    np.save(options.folder / "edges.npy", edges)
    arrays = {"currents": currents, "potentials": potentials, "truth": conductivities}
    for name, array in arrays.items():
        np.save(options.folder / f"{name}.npy", array.astype(np.float32))


if __name__ == "__main__":
    main()
