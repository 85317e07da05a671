"""Judges gradients by finite differences of a NumPy function."""

import numpy as np

from support.compare import assert_same_structure, stored, widen
from support.values import Sparse

# By the order of the derivative. The first is short, to step over few kinks.
STEPS = {1: 2e-7, 2: 3e-5}


def random_direction(rng, value):
    """Normal numbers in the shape of the stored values."""
    shape = stored(value).shape
    real = rng.standard_normal(shape)
    return real + 1j * rng.standard_normal(shape) if value.dtype.kind == "c" else real


def moved(arguments, directions, distance):
    """The arguments, a distance further along directions that are keyed by position."""
    arguments = list(arguments)
    for position, direction in directions.items():
        value = arguments[position]
        values = np.asarray(stored(value) + distance * direction)
        arguments[position] = value.with_values(values) if isinstance(value, Sparse) else values
    return arguments


def slope(function, directions, step):
    """The central difference of a function of a list, as another such function."""

    def difference(arguments):
        ahead, behind = (function(moved(arguments, directions, s)) for s in (step, -step))
        return (ahead - behind) / (2 * step)

    return difference


def assert_gradient(got, operand, direction, want, tolerance, slack):
    """`want` is the derivative along `direction`, which a gradient gives by one inner product.

    Any wrong element shifts that product by about its error, since the direction is random.
    """
    assert_same_structure(got, operand)
    values = widen(stored(got))
    assert np.isfinite(values).all(), "it is not finite"
    found = np.vdot(values, direction).real
    bound = tolerance * np.linalg.norm(values.ravel()) + slack
    assert abs(found - want) <= bound, (
        f"it gives a slope of {found:.9g}, and finite differences {want:.9g} (bound {bound:.1e})"
    )
