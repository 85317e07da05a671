"""The residual of a PDE and its Jacobian, on the N x N nodes of `gridN`.

The twin is one call of our residual for each colour of the best colouring. PyTorch is given the
pattern and that colouring.
"""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor

from bench.case import GRAPHS, Case, eager
from bench.matrix import Matrix
from bench.workloads import Workload


def _nodes(workload: Workload) -> Tensor:
    side = int(workload.name.removeprefix("grid"))
    return torch.arange(side * side, device=workload.device).reshape(side, side)


def _case(
    graph: str,
    workload: Workload,
    residual: Callable[[Tensor], Tensor],
    mesh: list[Tensor],
    pairs: tuple[Tensor, Tensor],
    colour_count: int,
) -> Case:
    """`pairs` broadcast to the equations and the unknowns that they read."""
    side = len(_nodes(workload))
    u = workload.normal(side * side).double()
    pattern = workload.with_self_loops(len(u), (pairs[0] * len(u) + pairs[1]).flatten())
    rows, columns = pattern.coordinates
    numbers = _nodes(workload).flatten()
    colours = (numbers // side + 2 * (numbers % side)) % colour_count
    seeds = [(colours == colour).double() for colour in range(colour_count)]
    places = colours[columns] * len(u) + rows

    def by_colours() -> tuple[Tensor, Matrix]:
        products = [torch.func.jvp(residual, (u,), (seed,))[:2] for seed in seeds]
        return products[0][0], pattern.with_values(torch.cat([t for _, t in products])[places])

    peers = [eager("PyTorch jvp", by_colours)]
    case = Case(GRAPHS / graph, [u, *mesh], [".npy", ".npz"], peers, tolerance=1e-10)
    twin = replace(case, function="residual", outputs=[".npy"])
    return replace(case, twin=twin, twin_calls=colour_count)


def volumes(workload: Workload) -> Case:
    nodes = _nodes(workload)
    first = torch.cat([nodes[:-1].flatten(), nodes[:, :-1].flatten()])
    second = torch.cat([nodes[1:].flatten(), nodes[:, 1:].flatten()])
    target, order = torch.cat([first, second]).sort(stable=True)
    source, weight = torch.cat([second, first])[order], workload.positive(len(target)).double()

    def residual(u: Tensor) -> Tensor:
        here, there = u[target], u[source]
        return (-u.exp()).index_add(0, target, weight * (1 + (here + there) ** 2) * (here - there))

    mesh = [source.int(), target.int(), weight]
    return _case("jacobian_volumes.mlir", workload, residual, mesh, (target, source), 5)


def elements(workload: Workload) -> Case:
    nodes = _nodes(workload)
    a, b, c, d = nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]
    triangles = torch.stack([a, b, c, a, c, d], dim=-1).reshape(-1, 3)
    stiffness = workload.normal(len(triangles), 3, 3).double()

    def residual(u: Tensor) -> Tensor:
        corners = u[triangles]
        flux = (1 + corners.sum(1, keepdim=True) ** 2) * (stiffness * corners[:, None]).sum(2)
        return torch.zeros_like(u).index_add(0, triangles.flatten(), flux.flatten())

    pairs = triangles[:, :, None], triangles[:, None]
    mesh = [triangles.int(), stiffness]
    return _case("jacobian_elements.mlir", workload, residual, mesh, pairs, 7)
