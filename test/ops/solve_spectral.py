"""Least squares and eigenvalues."""

import numpy as np
import scipy.linalg
from support.compare import widen
from support.values import Sparse

from ops.operands import Operand, blank, dense, entries, literal, sparse, uneven, uniform
from ops.record import FLOATS, INEXACT, Accuracy, Op, Refusal, Result, Sample
from ops.reference import full


def around(diagonal, *shape, density=0.3, is_symmetric=False):
    """Matrices with this diagonal, and other entries that sum to less than 1/4 in any line."""

    def make(draw):
        rng = draw.rng(2, draw.position)
        is_diagonal = np.eye(*shape[-2:], dtype=bool)
        mask = uniform(density)(rng, shape) & ~is_diagonal
        matrices = mask * widen(draw.values(shape))
        if is_symmetric:
            mask, matrices = mask | mask.mT, matrices + matrices.mT
        matrices /= 4 * max(np.abs(matrices).sum(axis).max(initial=1) for axis in (-1, -2))
        matrices[..., is_diagonal] = diagonal
        layout = "csr" if shape[-1] % 2 else "coo"
        return Sparse.at(mask | is_diagonal, matrices.astype(draw.dtype), layout)

    return Operand(make, int(np.prod(shape)))


def lstsq(a, b, damping=0.0):
    """By the normal equations, which these matrices are well enough conditioned for."""
    columns, a = b[..., None] if b.ndim < a.ndim else b, full(a)
    adjoint, shift = a.mT.conj(), damping**2 * np.eye(min(a.shape[-2:]))
    if a.shape[-2] >= a.shape[-1]:
        x = np.linalg.solve(adjoint @ a + shift, adjoint @ columns)
    else:
        x = adjoint @ np.linalg.solve(a @ adjoint + shift, columns)
    return x[..., 0] if b.ndim < a.ndim else x


def lstsq_samples():
    for shape in ((9, 5), (4, 11), (6, 6), (2, 7, 3), (2, 3, 2, 5), (0, 3), (3, 0), (0, 4, 2)):
        yield Sample(around(1, *shape), dense(*shape[:-1]))
    yield Sample(around(1, 9, 5), dense(9, 3), damping=0.5)
    yield Sample(around(1, 4, 11), dense(4, 2), damping=3.0)
    yield Sample(around(1, 5, 3), dense(5, 0))
    yield Sample(blank(5, 3), dense(5), damping=1.0)
    yield Sample(uneven(4, 3), dense(2, 4, 2), damping=2.0)
    yield Sample(around(1, 300, 120, density=0.03), dense(300, 2))


def lstsq_refusals():
    def refusal(rows, b, *message):
        stored = {place: value for place, value in np.ndenumerate(np.array(rows)) if value != 0}
        sample = Sample(entries(stored, np.shape(rows)), literal(b))
        return Refusal(sample, "tensor<?xf32>", message)

    yield refusal([[1, 2], [2, 4], [3, 6]], [1, 2, 4], "rank", "2", "columns", "damping")
    yield refusal([[0.1, 0.7], [0.3, 2.1], [0.2, 1.4]], [1, 2, 4], "rank", "2")
    yield refusal([[1, 2, 3], [0, 0, 0]], [1, 2], "rank", "2", "rows", "damping")
    yield refusal([[1], [np.inf]], [1, 2], "Inf", "row 1")
    yield refusal([[1], [2]], [1, np.nan], "right side", "row 1")
    yield refusal([[1], [2]], [1, 2, 3], "right side", "2", "3")
    yield Refusal(
        Sample(sparse(3, 2, block=(2,)), dense(3)), "tensor<?xf32>", ("dense dimensions",)
    )


def eigsh(a, mass=None, *, k, which="smallest"):
    if k == 0:
        return np.zeros(0), np.zeros((a.shape[0], 0))
    matrices = [(full(each) + full(each).T) / 2 for each in (a, mass) if each is not None]
    values, vectors = scipy.linalg.eigh(*matrices)
    wanted = slice(None, k) if which == "smallest" else slice(-k, None)
    signs = np.sign(vectors[np.abs(vectors).argmax(0), np.arange(len(values))])
    return values[wanted], (vectors * signs)[:, wanted]


def spaced(size):
    """Its first eigenvalues and its last are about 1 apart, and some are negative."""
    crowd = np.linspace(-0.5, 0.5, size - 6)
    diagonal = np.random.default_rng(size).permutation(
        np.r_[-3.5, -2.5, -1.5, crowd, 1.5, 2.5, 3.5]
    )
    return around(diagonal, size, size, density=3 / size, is_symmetric=True)


def mass(size):
    return around(1.25, size, size, density=2 / size, is_symmetric=True)


def eigsh_samples():
    yield Sample(spaced(7), k=3)
    yield Sample(spaced(7), k=7)
    yield Sample(spaced(8), mass(8), k=2, which="largest")
    yield Sample(spaced(9), mass(9), k=3, result=Result(used=(0,)))
    yield Sample(spaced(9), k=2, result=Result(used=(1,)))
    # These are too large to be solved in one step.
    yield Sample(spaced(61), k=3, which="largest")
    yield Sample(spaced(60), mass(60), k=2)
    yield Sample(spaced(300), k=3)
    yield Sample(spaced(7), k=0)
    yield Sample(blank(0, 0), k=0)
    yield Sample(blank(1, 1), k=1)


RECORDS = [
    Op(
        "lstsq",
        lstsq,
        INEXACT,
        list(lstsq_samples()),
        Accuracy.SUMMED,
        refusals=tuple(lstsq_refusals()),
    ),
    Op("eigsh", eigsh, FLOATS, list(eigsh_samples()), Accuracy.AMPLIFIED, gives_tensors=True),
]
