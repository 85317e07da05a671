"""Solves -div((1 + a u^2) grad u) = f by Newton's method, and finds `a` from a measurement of u.

The domain is the unit square, with u = 0 on its edge, in linear triangles. Only the residual is
written out: `jacobian` gives its matrix, and `value_and_grad` the solution's derivative.
"""

import argparse
from typing import Any, NamedTuple

import numpy as np

from sparse_mlir import Value, jacobian, jit, ops, value_and_grad

TOLERANCE = 1e-10
MOST_STEPS = 50


class Mesh(NamedTuple):
    #: The x and y of each node, and whether it is on the edge.
    points: Any
    is_fixed: Any
    #: Each triangle's nodes, and its matrix for a conductivity of 1.
    triangles: Any
    stiffness: Any
    #: The heat that each node takes in.
    load: Any


def make_mesh(side: int) -> Mesh:
    """For f = 60 sin(pi x) sin(pi y)."""
    nodes = np.arange((side + 1) ** 2).reshape(side + 1, side + 1)
    points = np.stack(np.divmod(nodes.ravel(), side + 1), axis=1) / side
    a, b, c, d = nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    opposite = points[np.roll(triangles, 1, axis=1)] - points[np.roll(triangles, -1, axis=1)]
    area = np.abs(np.linalg.det(opposite[:, :2])) / 2
    stiffness = opposite @ opposite.mT / (4 * area[:, None, None])
    share = np.bincount(triangles.ravel(), np.repeat(area / 3, 3))
    load = share * 60 * np.sin(np.pi * points).prod(axis=1)
    return Mesh(points, (points % 1 == 0).any(axis=1), triangles, stiffness, load)


def residual(u: Value, a: Value, mesh: Mesh) -> Value:
    corners = u[mesh.triangles]
    conductivity = 1 + a * corners.mean(1, keepdims=True) ** 2
    flux = conductivity * (mesh.stiffness * corners[:, None, :]).sum(2)
    outflow = ops.segment_reduce(flux.flatten(), mesh.triangles.flatten(), u.shape[0])
    return ops.where(mesh.is_fixed, u, outflow - mesh.load)


def temperature(a: Value, mesh: Mesh) -> Value:
    def newton(state: tuple[Value, Any, Any]) -> tuple[Value, Any, Any]:
        u, _, steps = state
        r, j = jacobian(residual)(u, a.detach(), mesh)
        change = ops.solve(j, r)
        return u - change, change.norm() / u.norm(), steps + 1

    u, change, _ = ops.while_loop(
        lambda state: (state[1] > TOLERANCE) & (state[2] < MOST_STEPS),
        newton,
        (ops.zeros_like(mesh.load), np.inf, 0),
    )
    ops.expect_close(change, ops.zeros_like(change), atol=TOLERANCE)
    # The loop sees no derivative. One more step changes nothing, but its derivative is the
    # solution's, -J^-1 dr/da, at the cost of one solve however many steps there were.
    r, j = jacobian(residual)(u, a, mesh)
    return u - ops.solve(j.detach(), r)


def mean_temperature(a: Value, mesh: Mesh) -> Value:
    return temperature(a, mesh).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=64, help="squares along an edge")
    parser.add_argument("--mean", type=float, default=0.6, help="the measured mean of u")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()

    mesh = make_mesh(options.side)
    measure = value_and_grad(jit(mean_temperature, device=options.device))
    a = 0.0
    for _ in range(MOST_STEPS):
        mean, slope = measure(a, mesh)
        print(f"a = {a:.8f}: the mean is {mean:.8f}, with the derivative {slope:.8f}")
        if abs(mean - options.mean) < 1e-9:
            return
        a -= float((mean - options.mean) / slope)
    raise SystemExit("error: found no such a")


if __name__ == "__main__":
    main()
