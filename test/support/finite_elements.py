"""Matrices of multilinear finite elements on a grid, whose first layer of nodes is held fixed."""

import functools
import itertools

import numpy as np
import scipy.sparse


def gradients(spacings):
    """`[a, b, i, j]`: the integral over a cell of `d phi_i / dx_a` times `d phi_j / dx_b`."""

    def along(h, of_row, of_column):
        slope, mean = np.array([-1, 1]) / h, np.array([0.5, 0.5])
        if not of_row and not of_column:
            return h * np.array([[2, 1], [1, 2]]) / 6
        return h * np.outer(slope if of_row else mean, slope if of_column else mean)

    axes = range(len(spacings))
    return np.array(
        [
            [
                functools.reduce(np.kron, [along(spacings[c], c == a, c == b) for c in axes])
                for b in axes
            ]
            for a in axes
        ]
    )


def assemble(cell, coefficients):
    """`cell` is `[corner, field, corner, field]`. The unknowns of a node are consecutive."""
    nodes = np.add(coefficients.shape, 1)
    numbers = np.arange(nodes.prod() * cell.shape[1]).reshape(*nodes, -1)
    corners = itertools.product((slice(-1), slice(1, None)), repeat=len(nodes))
    unknowns = np.concatenate([numbers[corner] for corner in corners], -1)
    unknowns = unknowns.reshape(coefficients.size, -1)
    rows, columns = np.broadcast_arrays(unknowns[:, :, None], unknowns[:, None, :])
    values = np.outer(coefficients, cell)
    whole = scipy.sparse.csr_array((values.ravel(), (rows.ravel(), columns.ravel())))
    return whole[numbers[0].size :, numbers[0].size :]


def diffusion(coefficients, spacings=None):
    cell = np.einsum("aaij->ij", gradients(spacings or [1] * coefficients.ndim))
    return assemble(cell[:, None, :, None], coefficients)


def elasticity(*cells, moduli=1.0):
    """With a Poisson's ratio of 0.3."""
    products = gradients([1] * len(cells))
    cell = 1.5 * np.einsum("abij->iajb", products) + np.einsum("baij->iajb", products)
    cell += np.einsum("ccij,ab->iajb", products, np.eye(len(cells)))
    return assemble(cell, np.broadcast_to(moduli, cells))


def transport(side, peclet):
    """Upwind differences for a flow that turns around the middle of a square."""
    place = np.linspace(-1, 1, side)
    eye, back = scipy.sparse.eye_array(side), scipy.sparse.eye_array(side, k=-1)
    total = 0
    for speed, step in (
        (np.tile(place, side), scipy.sparse.kron(eye - back, eye)),
        (-np.repeat(place, side), scipy.sparse.kron(eye, eye - back)),
    ):
        for rate, difference in ((speed, step), (-speed, step.T)):
            total += scipy.sparse.diags_array(1 + peclet * np.maximum(rate, 0)) @ difference
    return scipy.sparse.csr_array(total)
