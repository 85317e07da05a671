"""Writes voxelised point clouds and their classes, in the files that train.mlir reads.

The classes are four solids, and one more for each scan that is given as a `[points, 3]` .npy file.
Each cloud is turned, tilted, stretched and scaled at random and put anywhere in a grid of 2048^3,
so that only its shape tells its class.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

GRID, POINTS = 2048, 3000
#: The root mean square distance of a cloud's points from its centre, in voxels.
RADII = (5.5, 7.5)
#: The most that a cloud leans either way, in radians.
TILT = 0.3

Points = NDArray[np.float64]
Shape = Callable[[np.random.Generator], Points]


def ball(random: np.random.Generator) -> Points:
    points = random.normal(size=(POINTS, 3))
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def cube(random: np.random.Generator) -> Points:
    points = random.uniform(-1, 1, (POINTS, 3))
    return np.asarray(points / np.abs(points).max(axis=1, keepdims=True))


def ring(random: np.random.Generator) -> Points:
    around, across = random.uniform(0, 2 * np.pi, (2, POINTS))
    radius = 1 + 0.45 * np.cos(across)
    return np.stack([radius * np.cos(around), radius * np.sin(around), 0.45 * np.sin(across)], 1)


def cone(random: np.random.Generator) -> Points:
    around, radius = random.uniform(0, 2 * np.pi, POINTS), np.sqrt(random.random(POINTS))
    height = np.where(random.random(POINTS) < 0.3, 0, 2 * (1 - radius))
    return np.stack([radius * np.cos(around), radius * np.sin(around), height], 1)


def sample_of(scan: Points, random: np.random.Generator) -> Points:
    return random.choice(scan, POINTS)


def shapes_with(scans: list[Path], parser: argparse.ArgumentParser) -> list[Shape]:
    shapes: list[Shape] = [ball, cube, ring, cone]
    for path in scans:
        scan = np.load(path)
        if scan.ndim != 2 or scan.shape[1] != 3 or not np.isfinite(scan).all():
            parser.error(f"{path} must hold finite points [count, 3], but holds {scan.shape}")
        shapes.append(partial(sample_of, scan))
    return shapes


def voxelise(points: Points, random: np.random.Generator) -> NDArray[np.int64]:
    rotation = Rotation.from_euler("zxy", random.uniform(-1, 1, 3) * (np.pi, TILT, TILT))
    points = rotation.apply((points - points.mean(axis=0)) * random.uniform(0.85, 1.15, 3))
    points *= random.uniform(*RADII) / np.sqrt(np.square(points).sum(axis=1).mean())
    centre = random.uniform(GRID / 8, GRID * 7 / 8, 3)
    return np.unique(np.clip(points + centre, 0, GRID - 1).astype(np.int64), axis=0)


def write(stem: Path, shapes: list[Shape], count: int, random: np.random.Generator) -> None:
    labels = np.arange(count, dtype=np.int64) % len(shapes)
    clouds = [voxelise(shapes[label](random), random) for label in labels]
    coords = np.concatenate([np.insert(cloud, 0, i, axis=1) for i, cloud in enumerate(clouds)])
    ones = np.ones((len(coords), 1), np.float32)
    np.savez(stem, format=b"coo", coords=coords.T, data=ones, shape=(count, GRID, GRID, GRID, 1))
    np.save(f"{stem}_labels", labels)
    print(f"Wrote {stem}.npz: {count} clouds of {len(shapes)} classes, {len(coords)} voxels.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scans", type=Path, nargs="*")
    parser.add_argument("--clouds", type=int, default=120, help="to train on, and again to test on")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    shapes = shapes_with(options.scans, parser)
    if options.clouds < len(shapes):
        parser.error(f"there must be a cloud for each of the {len(shapes)} classes")
    random = np.random.default_rng(options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in ("train", "test"):
        write(options.folder / name, shapes, options.clouds, random)


if __name__ == "__main__":
    main()
