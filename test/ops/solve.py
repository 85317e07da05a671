"""Linear systems."""

import numpy as np
from support.compare import widen
from support.values import Sparse

from ops.operands import Operand, blank, dense, entries, literal, sparse, uniform
from ops.record import INEXACT, Accuracy, Op, Refusal, Sample
from ops.reference import full

DOUBLES = ("f64", "complex<f64>")
SINGLES = tuple(each for each in INEXACT if each not in DOUBLES)


def system(*shape, density=0.3, kind="general"):
    """Matrices of this shape, and as many columns as rows, that are far from singular.

    They are "definite", Hermitian but "indefinite", "mirrored" in their pattern alone, or
    "general". The large entries of "shuffled" ones are off the diagonal; so are those of "weak"
    ones, which store all of the diagonal.
    """
    size = shape[-1]

    def make(draw):
        rng = draw.rng(2, draw.position)
        mask = uniform(density)(rng, (*shape, size)) & ~np.eye(size, dtype=bool)
        matrices = mask * widen(draw.values(mask.shape))
        if kind in ("definite", "indefinite"):
            matrices = matrices + matrices.mT.conj()
        if kind not in ("general", "shuffled"):
            mask = mask | mask.mT
        signs = 1 if kind == "definite" else rng.choice([-1, 1], size)
        matrices = matrices / (2 * np.abs(matrices).sum(-1).max(initial=1)) + np.eye(size) * signs
        mask = mask | np.eye(size, dtype=bool)
        if kind in ("shuffled", "weak"):
            mask, matrices = np.roll(mask, 1, -1), np.roll(matrices, 1, -1)
        if kind == "weak":
            mask = mask | mask.mT | np.eye(size, dtype=bool)
        return Sparse.at(mask, matrices.astype(draw.dtype), "csr" if size % 2 else "coo")

    return Operand(make, int(np.prod(shape)) * size)


def solve(a, b, *_guess, **_):
    is_vector = b.ndim < a.ndim
    x = np.linalg.solve(full(a), b[..., None] if is_vector else b)
    return x[..., 0] if is_vector else x


def uses(kind):
    yield system(9, kind=kind), dense(9)
    yield system(13, kind=kind), dense(13, 3)
    yield system(2, 3, 5, kind=kind), dense(2, 3, 5)
    yield system(3, 6, kind=kind), dense(3, 6, 35)
    yield system(1, kind=kind), dense(1)
    yield system(0, kind=kind), dense(0, 2)
    yield system(0, 4, kind=kind), dense(0, 4)
    yield system(4, kind=kind), dense(4, 0)
    yield system(430, density=0.03, kind=kind), dense(430, 2)


def direct_samples():
    yield from (Sample(*use, method="cholesky") for use in uses("definite"))
    yield from (Sample(*use) for use in uses("general"))
    for kind in ("definite", "indefinite", "mirrored", "shuffled", "weak"):
        yield Sample(system(11, kind=kind), dense(11, 2), method="lu")
    yield Sample(system(430, density=0.03, kind="mirrored"), dense(430))


def iterative_samples():
    """With tolerances that leave as little error as a direct method."""
    for types, tolerance in ((SINGLES, 1.5e-7), (DOUBLES, 2.5e-16)):
        options = {"types": types, "tolerance": tolerance}
        for method, kind in (("cg", "definite"), ("bicgstab", "general"), ("gmres", "general")):
            for use in uses(kind):
                yield Sample(*use, method=method, **options)
            # The first has more unknowns than the last level of `amg`.
            for preconditioner, shape in (("amg", (3, 31)), ("ilu", (2, 7)), ("none", (7,))):
                operands = system(*shape, kind=kind), dense(*shape, 2), dense(*shape, 2)
                yield Sample(*operands, method=method, preconditioner=preconditioner, **options)
    yield Sample(system(30, kind="definite"), dense(30), method="cg", tolerance=1.5e-20)


def refusal(rows, b, *message, on_device=True, **attributes):
    """For the matrix that stores what is not 0 in `rows`."""
    stored = {place: value for place, value in np.ndenumerate(np.array(rows)) if value != 0}
    sample = Sample(entries(stored, np.shape(rows)), literal(b), **attributes)
    return Refusal(sample, f"tensor<{'?x' * np.ndim(b)}f32>", message, on_device=on_device)


def refusals():
    vector = "tensor<?xf32>"
    good = [[2, 1], [1, 2]]
    for method in ("lu", "cg"):
        yield refusal([[1, 2, 0], [0, 1, 2]], [1, 2], "square", "3", method=method, on_device=False)
        yield refusal([[2, np.nan], [1, 2]], [1, 2], "NaN", r"\(0, 1\)", method=method)
        yield refusal(good, [1, np.inf], "right side", "Inf", method=method)
        yield refusal([[1e-30, 0], [0, 1]], [1e30, 1], "singular", method=method)
    for method in ("cholesky", "cg"):
        yield refusal([[2, 0], [1, 2]], [1, 2], "not symmetric", r"\(1, 0\)", method=method)
        yield refusal([[1, 2], [2, 1]], [1, -2], "not positive definite", method=method)
        yield refusal([[1, -1], [-1, 1]], [1, 2], "singular", method=method, on_device=False)
    yield refusal([good, [[1, 0], [0, -1]]], good, r"\(1, 1\) of matrix 1", method="cg")
    yield refusal([[1, 2], [3, 6]], [1, 2], "singular", on_device=False)
    yield refusal([[0.1, 0.7], [0.3, 2.1]], [1, 2], "singular", on_device=False)
    yield refusal([[1, 0, 0], [1, 0, 0], [1, 1, 1]], [1, 2, 3], "singular", on_device=False)
    yield refusal([[1, 2], [0, 0]], [1, 2], "singular", "row 1", method="bicgstab")
    yield refusal([[1, 2], [3, 6]], [1, 2], "did not converge", method="bicgstab")
    yield refusal([[1, 2], [3, 6]], [1, 2], "did not converge", "singular", method="gmres")
    yield refusal([[1, 2], [3, 0]], [1, 2], "amg", "row 1", method="gmres", preconditioner="amg")
    for guess, message in (([1, np.nan], "NaN"), ([1, 2, 3], "3")):
        sample = Sample(system(2), dense(2), literal(guess), method="gmres")
        yield Refusal(sample, vector, ("guess", message), on_device=len(guess) == 2)
    yield refusal(good, [1, 0], "residual is 0.5", "1e-05", method="cg", max_iterations=1)
    yield refusal(good, [1, 2, 3], "right side", "2", "3", on_device=False)
    yield Refusal(Sample(blank(3, 3), dense(3)), vector, ("singular",))
    yield Refusal(Sample(sparse(3, 3, block=(2,)), dense(3)), vector, ("dense dimensions",))


RECORDS = [
    Op(
        "solve",
        solve,
        INEXACT,
        [*direct_samples(), *iterative_samples()],
        Accuracy.SUMMED,
        refusals=tuple(refusals()),
    ),
]
