"""Finds the stiffest beam that fills a given part of a rectangle, and draws it.

The beam rests on its two lower corners and is pushed down at the top of its middle. By symmetry the
right half is enough. Each square element has a density, whose cube scales its stiffness (SIMP).
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import scipy.spatial

from sparse_mlir import Value, grad, jit, ops, value_and_grad

POISSON_RATIO = 0.3
#: The stiffness of empty space, which keeps the matrix regular.
VOID = 1e-9
#: The most that a density changes in one step.
MOVE = 0.2


class Beam(NamedTuple):
    #: The rows and columns of all elements' matrices, and those matrices for a density of 1.
    coordinates: Any
    stiffness: Any
    #: 1 for each displacement that a support holds, and the force along each.
    is_held: Any
    force: Any
    #: Takes the mean around each element, so that no checkerboard forms.
    blur: Any


def element_stiffness() -> Any:
    """Of a bilinear square in plane stress, by Gauss's rule. Its corners run anticlockwise."""
    nu, corners = POISSON_RATIO, np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    hooke = np.array([[1, nu, 0], [nu, 1, 0], [0, 0, (1 - nu) / 2]]) / (1 - nu**2)
    total = np.zeros((8, 8))
    for point in corners / np.sqrt(3):
        dx, dy = (corners * (1 + corners * point)[:, ::-1] / 4).T
        strain = np.zeros((3, 8))
        strain[0, ::2], strain[1, 1::2], strain[2, ::2], strain[2, 1::2] = dx, dy, dy, dx
        total += strain.T @ hooke @ strain
    return total


def make_beam(width: int, height: int, radius: float) -> Beam:
    """Nodes and elements are numbered row by row, from the top left."""
    nodes = np.arange((height + 1) * (width + 1)).reshape(height + 1, width + 1)
    corners = np.stack([nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:], nodes[:-1, :-1]], axis=-1)
    unknowns = (2 * corners[..., None] + [0, 1]).reshape(-1, 8)
    coordinates: Any = np.stack([unknowns.repeat(8, axis=1).ravel(), np.tile(unknowns, 8).ravel()])
    is_held, force = np.zeros((2, 2 * nodes.size))
    is_held[2 * nodes[:, 0]] = is_held[2 * nodes[-1, -1] + 1] = 1
    force[1] = -1
    is_free = 1 - is_held[coordinates].max(axis=0)

    centres = scipy.spatial.KDTree(np.argwhere(np.ones((height, width))))
    near = centres.sparse_distance_matrix(centres, radius, output_type="ndarray")
    weights = scipy.sparse.csr_array((radius - near["v"], (near["i"], near["j"])))
    blur = (weights / weights.sum(axis=1)[:, None]).tocsr()
    return Beam(
        coordinates, is_free.reshape(-1, 64) * element_stiffness().ravel(), is_held, force, blur
    )


def compliance(design: Value, beam: Beam) -> Value:
    """The work that the force does. Only the first call sorts and orders the matrix."""
    scale = VOID + (1 - VOID) * (beam.blur @ design) ** 3
    size = beam.force.shape[0]
    k = ops.from_coo(beam.coordinates, (scale[:, None] * beam.stiffness).flatten(), (size, size))
    k += ops.diagonal(beam.is_held, layout="csr")
    return ops.matmul(beam.force, ops.solve(k, beam.force, method="cholesky"))


def volume(design: Value, beam: Beam) -> Value:
    return ops.mean(beam.blur @ design)


def improve(design: Value, beam: Beam, fraction: Value) -> tuple[Value, Value]:
    """One step by the optimality criteria. Gives the next design, and this one's compliance."""
    work, slope = value_and_grad(compliance)(design, beam)
    worth = ops.relu(-slope) / grad(volume)(design, beam)

    def bought_at(log_price: Value) -> Value:
        wanted = design * ops.sqrt(worth / log_price.exp())
        return ops.clamp(wanted, design - MOVE, design + MOVE).clamp(0, 1)

    def bisect(_: Value, bounds: tuple[Value, Value]) -> tuple[Value, Value]:
        low, high = bounds
        middle = (low + high) / 2
        is_cheap = volume(bought_at(middle), beam) > fraction
        return ops.where(is_cheap, middle, low), ops.where(is_cheap, high, middle)

    highest = worth.max().log()
    return bought_at(ops.for_loop(50, bisect, (highest - 50, highest + 50))[1]), work


def draw(density: Any, path: Path) -> None:
    from PIL import Image  # Pillow is needed only here.

    whole = np.hstack([density[:, ::-1], density])
    picture = Image.fromarray(np.round(255 * (1 - whole)).astype(np.uint8))
    zoom = max(1, 960 // picture.width)
    picture.resize((zoom * picture.width, zoom * picture.height), Image.Resampling.NEAREST).save(
        path
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="such as beam.png")
    parser.add_argument("--size", type=int, nargs=2, default=(120, 40), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--fraction", type=float, default=0.5, help="of the rectangle to fill")
    parser.add_argument("--radius", type=float, default=4.0, help="of the blur, in elements")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()

    width, height = options.size
    beam = make_beam(width, height, options.radius)
    step = jit(improve, device=options.device)
    design = np.full(width * height, options.fraction)
    for number in range(options.steps):
        design, work = step(design, beam, options.fraction)
        print(f"step {number}: compliance {work:.6f}")
    draw((beam.blur @ design).reshape(height, width), options.picture)


if __name__ == "__main__":
    main()
