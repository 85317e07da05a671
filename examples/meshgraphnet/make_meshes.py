"""Writes two irregular triangle meshes, each with temperatures before and after a time step."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import scipy.spatial

#: In units in which neighbours are about 1 apart, and the diffusivity is 1.
TIME_STEP = 0.5


def triangulate(side: int, rng: np.random.Generator) -> tuple[Any, Any]:
    """The points and the triangles of a square plate: a grid with its inner points moved."""
    grid = np.indices((side, side)).reshape(2, -1).T
    is_inner = (grid > 0) & (grid < side - 1)
    points = grid + is_inner * rng.uniform(-0.35, 0.35, grid.shape)
    return points, scipy.spatial.Delaunay(points).simplices


def heat_step(points: Any, triangles: Any, temperatures: Any) -> Any:
    """One implicit step of the heat equation, with linear finite elements and insulated borders."""
    corners = points[triangles]
    opposite_sides = np.roll(corners, 1, axis=1) - np.roll(corners, -1, axis=1)
    areas = np.abs(np.linalg.det(opposite_sides[:, :2])) / 2
    local = opposite_sides @ opposite_sides.mT / (4 * areas[:, None, None])
    places = np.repeat(triangles, 3, axis=1).ravel(), np.tile(triangles, 3).ravel()
    stiffness = scipy.sparse.csc_array((local.ravel(), places))
    masses = np.bincount(triangles.ravel(), np.repeat(areas / 3, 3))
    matrix = scipy.sparse.diags_array(masses, format="csc") + TIME_STEP * stiffness
    return scipy.sparse.linalg.spsolve(matrix, masses * temperatures)


def write_mesh(folder: Path, side: int, rng: np.random.Generator) -> None:
    points, triangles = triangulate(side, rng)
    sides = np.stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()])
    target, source = np.unique(np.hstack([sides, sides[::-1]]), axis=1).astype(np.int64)
    before = rng.standard_normal(len(points))
    after = heat_step(points, triangles, before)

    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "source.npy", source)
    np.save(folder / "target.npy", target)
    for name, array in {"points": points, "before": before, "after": after}.items():
        np.save(folder / f"{name}.npy", array.astype(np.float32).reshape(len(points), -1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--side", type=int, default=36, help="points along the training mesh")
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    write_mesh(options.folder / "train", options.side, rng)
    write_mesh(options.folder / "test", options.side + 10, rng)


if __name__ == "__main__":
    main()
