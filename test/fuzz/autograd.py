"""Reverse-mode differentiation of NumPy arrays, to any order, with rounding errors on request."""

import contextlib
import itertools
from contextvars import ContextVar

import numpy as np

ages = itertools.count()
rounding = ContextVar("rounding", default=None)


@contextlib.contextmanager
def rounding_errors(rng, size):
    """Gives every number a random relative error, to show how much rounding can matter.

    Equal results of one op get equal errors, as they do in a machine, so that exact ties stay.
    """

    def perturb(data):
        first, second = rng.integers(2**64, size=2, dtype=np.uint64) | np.uint64(1)
        bits = data.ravel().view(np.uint64) * first
        noise = ((bits ^ (bits >> np.uint64(32))) * second).view(np.int64) / 2.0**63
        return data * (1 + size * np.sqrt(3) * noise.reshape(data.shape))

    token = rounding.set(perturb)
    try:
        yield
    finally:
        rounding.reset(token)


class Array:
    """Each link is an operand, and a function from this array's gradient to the operand's."""

    __array_ufunc__ = None  # NumPy then leaves mixed arithmetic to this class.

    def __init__(self, data, *links, is_exact=False):
        self.data = np.asarray(data, np.float64)
        if not is_exact and (perturb := rounding.get()):
            self.data = np.asarray(perturb(self.data))
        self.shape = self.data.shape
        self.links = [link for link in links if isinstance(link[0], Array)]
        self.age = next(ages)

    def __add__(self, other):
        return Array(
            self.data + data_of(other),
            (self, lambda g: g.sum_to(self.shape)),
            (other, lambda g: g.sum_to(other.shape)),
        )

    def __mul__(self, other):
        return Array(
            self.data * data_of(other),
            (self, lambda g: (g * other).sum_to(self.shape)),
            (other, lambda g: (g * self).sum_to(other.shape)),
        )

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other):
        return Array(
            self.data - data_of(other),
            (self, lambda g: g.sum_to(self.shape)),
            (other, lambda g: (g * -1).sum_to(other.shape)),
        )

    def __rsub__(self, other):
        return self * -1 + other

    def __pow__(self, exponent):
        return self.map(lambda x: x**exponent, lambda x: exponent * x ** (exponent - 1))

    def __matmul__(self, other):
        return Array(
            self.data @ other.data,
            (self, lambda g: g @ other.transpose()),
            (other, lambda g: self.transpose() @ g),
        )

    def map(self, function, derivative):
        return Array(function(self.data), (self, lambda g: g * derivative(self)))

    def transpose(self):
        return Array(self.data.T, (self, Array.transpose))

    def inverse(self):
        def pull_back(g):
            flipped = self.inverse().transpose()
            return (flipped @ g @ flipped) * -1

        return Array(np.linalg.inv(self.data), (self, pull_back))

    def reshape(self, shape):
        return Array(self.data.reshape(shape), (self, lambda g: g.reshape(self.shape)))

    def take(self, places):
        """The elements at row-major places, or 0 where a place is -1."""
        link = self, lambda g: g.put(places, self.shape)
        return Array(np.append(self.data, 0)[places], link, is_exact=True)

    def put(self, places, shape):
        """Undoes `take`: repeats add up."""
        sums = np.bincount(np.ravel(places) + 1, self.data.ravel(), 1 + int(np.prod(shape)))
        return Array(sums[1:].reshape(shape), (self, lambda g: g.take(places)))

    def sum_to(self, shape):
        """Undoes a broadcast from `shape`."""
        if shape == self.shape:
            return self
        padded = (1,) * (len(self.shape) - len(shape)) + shape
        axes = tuple(axis for axis, size in enumerate(padded) if size == 1)
        return Array(self.data.sum(axes).reshape(shape), (self, lambda g: g + np.zeros(self.shape)))

    def copy(self):
        return Array(self.data, (self, lambda g: g))


def data_of(operand):
    return operand.data if isinstance(operand, Array) else operand


def gradients(loss, leaves):
    """`leaves` must be made just before the computation of `loss`."""
    oldest = min(leaf.age for leaf in leaves)
    pending, found = {loss: Array(1.0)}, {}
    while pending:
        array = max(pending, key=lambda each: each.age)
        found[array] = gradient = pending.pop(array)
        for operand, pull_back in array.links:
            if operand.age >= oldest:
                share = pull_back(gradient)
                pending[operand] = pending[operand] + share if operand in pending else share
    return [found.get(leaf) or Array(np.zeros(leaf.shape)) for leaf in leaves]


def tangent(result, moving):
    """`moving` holds the tangent of each leaf. A gradient is linear in its seed, so the gradient
    for that seed is the transpose."""
    seed = Array(np.zeros(result.shape))
    pulled = gradients((result * seed).sum_to(()), list(moving))
    terms = [(each * step).sum_to(()) for each, step in zip(pulled, moving.values(), strict=True)]
    return gradients(sum(terms), [seed])[0]


def exp(x):
    return x.map(np.exp, exp)


def log(x):
    return x.map(np.log, lambda x: x**-1)


def sin(x):
    return x.map(np.sin, cos)


def cos(x):
    return x.map(np.cos, lambda x: sin(x) * -1)


def tanh(x):
    return x.map(np.tanh, lambda x: 1 - tanh(x) * tanh(x))


def sigmoid(x):
    return (exp(x * -1) + 1) ** -1
