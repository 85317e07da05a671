"""Descriptions of operands, from which values of any element type are drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from support.compare import is_inexact
from support.values import DTYPES, Sparse


@dataclass(frozen=True)
class Domain:
    """Where values lie. Integers cover their whole type unless they are given bounds."""

    low: float = 0.25
    high: float = 2.0
    signed: bool = True
    integers: tuple[int, int] | None = None
    nonzero: bool = False

    def draw(self, rng, shape, dtype):
        if dtype.kind == "c":
            return (self.reals(rng, shape) + 1j * self.reals(rng, shape)).astype(dtype)
        if is_inexact(dtype):
            return self.reals(rng, shape).astype(dtype)
        if dtype.kind == "b":
            return (rng.random(shape) < 0.4) | self.nonzero
        limits = np.iinfo(dtype)
        low, high = self.integers or (limits.min, limits.max)
        values = rng.integers(max(low, limits.min), high, shape, dtype, endpoint=True)
        return np.where(values == 0, dtype.type(self.nonzero), values)

    def reals(self, rng, shape):
        magnitudes = rng.uniform(self.low, self.high, shape)
        return np.where(self.signed & (rng.random(shape) < 0.5), -magnitudes, magnitudes)


ANY = Domain()
POSITIVE = Domain(signed=False)
DIVISORS = Domain(integers=(-9, 9), nonzero=True)


@dataclass(frozen=True)
class Draw:
    """What one operand of one sample is drawn with."""

    seed: tuple[int, ...]
    position: int
    dtype: np.dtype
    domain: Domain

    def rng(self, *keys):
        return np.random.default_rng([*self.seed, *keys])

    def values(self, shape):
        return np.asarray(self.domain.draw(self.rng(0, self.position), shape, self.dtype))


@dataclass(frozen=True)
class Operand:
    make: Callable[[Draw], object]
    size: int = 1
    # It keeps a static type, as a shape does.
    static: bool = False
    # The op is given its pattern alone.
    as_pattern: bool = False


def dense(*shape, zeros=0.0):
    """A tensor, with about this share of zeros."""

    def make(draw):
        values = draw.values(shape)
        values[draw.rng(1, draw.position).random(shape) < zeros] = 0
        return values

    return Operand(make, int(np.prod(shape)))


def uniform(density):
    """Positions at random, but for one empty row."""

    def make(rng, shape):
        mask = rng.random(shape, np.float32) < density
        if len(shape) > 1 and shape[-2] > 2 and density < 1:
            mask[..., rng.integers(shape[-2]), :] = False
        return mask

    return make


def exactly(count):
    def make(rng, shape):
        return (rng.permutation(int(np.prod(shape))) < count).reshape(shape)

    return make


def hub_rows(rng, shape):
    """Row lengths follow a power law, from a few full rows down to empty ones."""
    ranks = 1 + rng.permutation(int(np.prod(shape[:-1]))).reshape(*shape[:-1], 1)
    return rng.random(shape, np.float32) < np.where(ranks % 10 == 0, 0, 8 / ranks**1.5)


def hub_columns(rng, shape):
    return hub_rows(rng, shape[::-1]).T


def diagonals(*offsets):
    """Full diagonals, as a stencil has, among which a few rows are random, empty or full."""

    def make(rng, shape):
        mask = np.isin(np.arange(shape[1]) - np.arange(shape[0])[:, None], offsets)
        for row in rng.integers(shape[0], size=shape[0] // 150):
            mask[row] = rng.random(shape[1]) < rng.choice([0, 0.01, 0.01, 0.01, 0.01, 1])
        return mask

    return make


def sparse(*shape, block=(), fill=None, layout=None, pattern=None):
    """A sparse value with dense dimensions `block`, in either layout unless one is given.

    Operands of one sample differ in pattern, unless they have the same `pattern` number, which is
    their position by default.
    """

    def make(draw):
        number = draw.position if pattern is None else pattern
        mask = (fill or uniform(0.4))(draw.rng(2, number), shape)
        coords = np.array(np.unravel_index(np.flatnonzero(mask), shape), np.int64)
        choices = ["coo", "csr"] if len(shape) > 1 else ["coo"]
        chosen = layout or str(draw.rng(3, draw.position).choice(choices))
        return Sparse(coords, draw.values((coords.shape[1], *block)), (*shape, *block), chosen)

    return Operand(make, int(np.prod((*shape, *block))))


def coo(*shape, **options):
    return sparse(*shape, layout="coo", **options)


def csr(*shape, **options):
    return sparse(*shape, layout="csr", **options)


def blank(*shape, **options):
    """A sparse value with no entries."""
    return sparse(*shape, fill=exactly(0), **options)


def hollow(*shape, **options):
    """Nine entries, however many rows."""
    return sparse(*shape, fill=exactly(9), **options)


def uneven(*shape, **options):
    """A CSR batch of two matrices of `shape`, which have 1 and 5 entries."""

    def fill(rng, _):
        return np.stack([exactly(entries)(rng, shape) for entries in (1, 5)])

    return csr(2, *shape, fill=fill, **options)


def wide(**options):
    """About 45,000 entries, in rows of up to 4,000."""
    return sparse(150, 4000, fill=hub_rows, **options)


def tall(**options):
    """The transpose of `wide`."""
    return sparse(4000, 150, fill=hub_columns, **options)


def crowded(**options):
    """About 100,000 entries, evenly spread."""
    return sparse(401, 499, fill=uniform(0.5), **options)


def scattered(**options):
    """Very many rows, most with no more than two entries."""
    return sparse(30011, 20, fill=uniform(0.08), **options)


def pattern_of(operand):
    return replace(operand, as_pattern=True)


def literal(values, element=None):
    """These values: of the sample's element type, unless one is given."""

    def make(draw):
        with np.errstate(over="ignore"):
            return np.array(values).astype(DTYPES[element] if element else draw.dtype)

    return Operand(make)


def entries(values, shape):
    """A sparse value with these entries."""
    return Operand(lambda draw: Sparse.of(values, shape, draw.dtype))


def count(value):
    return literal(value, "i64")


def sizes(*shape):
    return replace(literal(shape, "i64"), static=True)


def mask(operand):
    """The operand as `i1`, whatever the sample's element type."""
    return replace(operand, make=lambda draw: operand.make(replace(draw, dtype=DTYPES["i1"])))


def index(*shape, size, wraps=True, hub=0.0):
    """Indices of either width into `size` places, of which one takes the share `hub`."""

    def make(draw):
        rng = draw.rng(4, draw.position)
        values = rng.integers(-size if wraps else 0, max(size, 1), shape)
        values = np.where(rng.random(shape) < hub, size // 2, values)
        return values.astype(rng.choice(["int32", "int64"]))

    return Operand(make, int(np.prod(shape)))
