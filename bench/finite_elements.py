"""Finite-element matrices on a box, as Kronecker products of those on a line.

A name such as `elasticity3d20` gives the equation, the dimensions and the elements along a side.
"""

import functools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse
from numpy.polynomial import Polynomial

NAME = re.compile(r"(poisson|elasticity|stokes)([23])d(\d+)")
#: Lamé's first constant, for a shear modulus of 1.
LAME = 1.5


def _shapes(degree: int) -> list[Polynomial]:
    nodes = np.linspace(0, 1, degree + 1)
    roots = [Polynomial.fromroots(np.delete(nodes, own)) for own in range(degree + 1)]
    return [shape / shape(node) for shape, node in zip(roots, nodes, strict=True)]


def _line(elements: int, degrees: tuple[int, int], derivatives: tuple[int, int]) -> Any:
    """The integrals of products of shape functions, on elements of unequal lengths."""
    tests, trials = (
        [shape.deriv(order) for shape in _shapes(degree)]
        for degree, order in zip(degrees, derivatives, strict=True)
    )
    local = np.array([[(test * trial).integ()(1) for trial in trials] for test in tests])
    lengths = (1 + np.sin(np.arange(elements)) / 4) / elements
    element, row, column = np.indices((elements, *local.shape)).reshape(3, -1)
    values = local[row, column] * lengths[element] ** (1 - sum(derivatives))
    return scipy.sparse.csr_array(
        (values, (element * degrees[0] + row, element * degrees[1] + column))
    )


def _product(lines: Sequence[Any]) -> Any:
    return functools.reduce(lambda a, b: scipy.sparse.kron(a, b, "csr"), lines)


def assemble(name: str) -> Any:
    """Symmetric, with the boundary held. Elements are linear, or Taylor-Hood for Stokes."""
    match = NAME.fullmatch(name)
    assert match
    equation, axes, elements = match[1], range(int(match[2])), int(match[3])
    degree = 2 if equation == "stokes" else 1
    # An open side lets the fluid out, and so fixes the pressure.
    free = [slice(1, None if equation == "stokes" and axis == 0 else -1) for axis in axes]

    def gradients(i: int, j: int) -> Any:
        lines = (_line(elements, (degree, degree), (axis == i, axis == j)) for axis in axes)
        return _product([line[kept, kept] for line, kept in zip(lines, free, strict=True)])

    laplacian: Any = sum(gradients(axis, axis) for axis in axes)
    if equation == "poisson":
        a = laplacian
    elif equation == "elasticity":
        unit = np.eye(len(axes))
        a = scipy.sparse.kron(laplacian, unit, "csr") + sum(
            scipy.sparse.kron(LAME * gradients(i, j) + gradients(j, i), np.outer(unit[i], unit[j]))
            for i in axes
            for j in axes
        )
    else:
        divergence = scipy.sparse.hstack(
            [
                _product([_line(elements, (1, 2), (0, axis == i))[:, free[axis]] for axis in axes])
                for i in axes
            ]
        )
        friction = scipy.sparse.block_diag([laplacian] * len(axes))
        a = scipy.sparse.block_array([[friction, divergence.T], [divergence, None]])
    return scipy.sparse.csr_array((a + a.T) / 2).sorted_indices()


def with_flow(a: Any) -> Any:
    """Adds a skew-symmetric part among the unknowns that have a diagonal, as convection does."""
    moving = scipy.sparse.diags_array(1.0 * (a.diagonal() != 0))
    lower = moving @ scipy.sparse.tril(a, -1) @ moving
    return scipy.sparse.csr_array(a + (lower - lower.T) / 8).sorted_indices()
