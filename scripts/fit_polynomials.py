"""Prints the coefficients of lib/CodeGen/Scalar/Polynomials.cpp, lowest power first."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

Vector = NDArray[np.float64]


def points(low: float, high: float, count: int = 1000) -> Vector:
    """Chebyshev's, which crowd towards the ends as the extremes of a minimax error do."""
    return (low + high) / 2 - (high - low) / 2 * np.cos(np.pi * (np.arange(count) + 0.5) / count)


def minimax(basis: Vector, target: Vector) -> Vector:
    """Lawson's algorithm: least squares, with ever more weight where the error is largest."""
    weights = np.ones(len(target))
    norms = np.linalg.norm(basis, axis=0)
    for _ in range(200):
        root = np.sqrt(weights)
        fitted: Vector = np.linalg.lstsq(basis / norms * root[:, None], target * root)[0] / norms
        weights *= np.abs(basis @ fitted - target)
        weights /= weights.sum()
    return fitted


def rounded(basis: Vector, target: Vector) -> Vector:
    """Rounds one coefficient at a time to f32, and lets the others make up for it."""
    found = np.zeros(basis.shape[1])
    for i in range(len(found)):
        found[i] = np.float32(minimax(basis[:, i:], target - basis @ found)[0])
    return found


def powers(x: Vector, count: int) -> Vector:
    return x[:, None] ** np.arange(count)


def show(name: str, coefficients: Vector) -> None:
    print(f"{name}: {', '.join(str(np.float32(each)) for each in coefficients)}")


def fit(name: str, x: Vector, count: int, factor: Vector, rest: Vector, whole: Vector) -> None:
    """The polynomial for which `factor * p(x)` is `rest`, with errors relative to `whole`."""
    show(name, rounded(powers(x, count) * (factor / whole)[:, None], rest / whole))


def fit_normal_tail() -> None:
    """`exp(-a^2 / 2) / Phi(-a) = 2.5 a + 2 + a p(a) / q(a)`, where `q` starts with 1."""
    a = points(0, 3.81) ** 2
    whole = 2 / special.erfcx(a / np.sqrt(2))
    ratio = (whole - 2) / a - 2.5
    linear = np.hstack([powers(a, 5), -ratio[:, None] * powers(a, 5)[:, 1:]])
    denominator = np.ones_like(a)
    for solve in (*[minimax] * 4, rounded):
        weight = a / (whole * denominator)
        found = solve(linear * weight[:, None], ratio * weight)
        denominator = powers(a, 5) @ [1, *found[5:]]
    show("normal tail, p", found[:5])
    show("normal tail, q", np.array([1, *found[5:]]))


def main() -> None:
    r = points(-0.348, 0.348)
    fit("exp", r, 5, r**2, np.expm1(r) - r, np.expm1(r))
    f = points(np.sqrt(0.5) - 1, np.sqrt(2) - 1)
    fit("log", f, 9, f**2, np.log1p(f) - f, np.log1p(f))
    x = points(0, 1)
    fit("erf below 1", x**2, 7, x, special.erf(x) - x, special.erf(x))
    x = points(1, 4)
    fit("erf above 1", x - 1, 7, special.erfc(x), special.erfc(x) * np.log(special.erfc(x)), x**0)
    fit_normal_tail()


if __name__ == "__main__":
    main()
