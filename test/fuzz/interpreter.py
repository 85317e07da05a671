"""What each op of a random graph means: dense arithmetic, masked to the expected pattern."""

import functools
import inspect
import math
from dataclasses import dataclass

import numpy as np
import scipy.special

from fuzz.autograd import Array, cos, exp, log, sigmoid, sin, tanh


class UnstableError(Exception):
    """Rounding could change the graph's results by too much to judge them."""


@dataclass(frozen=True)
class Value:
    """A sparse value has a mask of its whole shape, outside which its array is 0."""

    array: Array
    mask: np.ndarray | None = None
    # Only an op's operands know theirs.
    dense_dims: int = 0

    @property
    def stored(self):
        return np.ones(self.array.shape, bool) if self.mask is None else self.mask

    def scores(self, function):
        """For each element, the largest that `function` makes of those in its block."""
        return function(self.array.data).max(tuple(range(-self.dense_dims, 0)), keepdims=True)

    def filled(self, number):
        """The array, with a harmless number where nothing is stored."""
        return self.array if self.mask is None else self.array + number * ~self.mask


def masked(array, mask):
    return Value(array) if mask is None else Value(array * mask, mask)


def places_of(shape):
    return np.arange(int(np.prod(shape))).reshape(shape)


def with_blocks(mask, shape):
    """The mask of a value that has further dense dimensions."""
    return np.broadcast_to(mask[(..., *[None] * (len(shape) - mask.ndim))], shape)


def segment_totals(x, places, shape):
    """For each element of `x`, the sum of those that go to the same place."""
    return x.put(places, shape).take(places)


def segment_largest(data, places, shape):
    largest = np.full(int(np.prod(shape)), -np.inf)
    np.maximum.at(largest, places.ravel(), data.ravel())
    return largest[places]


def summed(array, axes):
    return array.sum_to(array.data.sum(axes, keepdims=True).shape)


def moved(function, *operands):
    """What `function` does to arrays, if it only moves their elements and fills in zeros."""
    parts = []
    for x in operands:
        numbers = [
            (1 + places_of(y.array.shape)) * (i == len(parts)) for i, y in enumerate(operands)
        ]
        parts.append(x.array.take(function(*numbers) - 1))
    return Value(sum(parts[1:], parts[0]), function(*(x.stored for x in operands)))


def in_blocks(value, result):
    """In the result's layout: a block is stored if any of its elements is."""
    if not isinstance(value, Value) or result.layout is None:
        return value
    if not result.is_sparse:
        return Value(value.array)
    stored = value.stored.any(tuple(range(result.sparse_rank, len(result.shape))), keepdims=True)
    return Value(value.array, np.broadcast_to(stored, result.shape))


class Interpreter:
    """`margin` is how near a kink or a tie a value may come, unless it is exactly on it."""

    def __init__(self, margin):
        self.margin = margin

    def side(self, distance):
        if np.any((distance != 0) & (np.abs(distance) < self.margin)):
            raise UnstableError
        return np.sign(distance)

    def apply(self, name, operands, result, attributes):
        """The value of the variable `result` of one op. An operand may be a number."""
        operands = [Value(Array(x)) if isinstance(x, float) else x for x in operands]
        if name in SMOOTH:
            return masked(SMOOTH[name](operands[0].filled(1)), operands[0].mask)
        if name in ARITHMETIC:
            return self.arithmetic(name, *operands, result.is_sparse, **attributes)
        if name in ("sum", "mean", "max", "min"):
            return in_blocks(self.reduce(name, *operands, attributes.get("axes"), result), result)
        if name in REDUCTIONS:
            (x,) = operands
            axes = tuple(attributes.get("axes") or range(len(x.array.shape)))
            array = REDUCTIONS[name](self, x, axes).reshape(result.shape)
            value = in_blocks(Value(array, x.stored.any(axes).reshape(result.shape)), result)
            # The product of no entries is 1, which a sparse result does not store.
            return masked(value.array, value.mask)
        meaning = getattr(self, name)
        if "result" in inspect.signature(meaning).parameters:
            attributes = attributes | {"result": result}
        return in_blocks(meaning(*operands, **attributes), result)

    def arithmetic(self, name, x, y, is_sparse, axis=None):
        other = y.filled(1) if name == "divide" else y.array
        if axis == 0:
            other = other.reshape((*other.shape, *[1] * (len(x.array.shape) - len(other.shape))))
        array = ARITHMETIC[name](x.array, other)
        if not is_sparse:
            return Value(array)
        masks = [each.mask for each in (x, y) if each.mask is not None]
        combine = np.logical_and if name == "multiply" else np.logical_or
        return masked(array, np.broadcast_to(functools.reduce(combine, masks), array.shape))

    def abs(self, x):
        return Value(x.array * self.side(x.array.data), x.mask)

    def sign(self, x):
        return Value(x.array * 0 + self.side(x.array.data), x.mask)

    def clamp(self, x, low, high):
        below = self.side(x.array.data - low.array.data) < 0
        above = self.side(x.array.data - high.array.data) > 0
        return masked(x.array * ~(below | above) + low.array * below + high.array * above, x.mask)

    def atan2(self, y, x):
        """`x` is positive."""
        return Value((y.array * x.array**-1).map(np.arctan, lambda t: (t * t + 1) ** -1))

    def relu(self, x):
        return self.leaky_relu(x, 0.0)

    def leaky_relu(self, x, slope):
        return Value(x.array * np.where(self.side(x.array.data) > 0, 1, slope), x.mask)

    def maximum(self, x, y):
        share = (1 + self.side(x.array.data - y.array.data)) / 2
        return Value(x.array * share + y.array * (1 - share))

    def compare(self, x, y, predicate):
        return self.side(x.array.data - y.array.data) == {"lt": -1, "gt": 1}[predicate]

    def select(self, condition, x, y):
        return Value(x.array * condition + y.array * ~condition)

    def reduce(self, name, x, axes, result):
        axes = tuple(axes or range(len(x.array.shape)))
        weights = x.stored
        if name in ("max", "min"):
            scores = x.array.data if name == "max" else -x.array.data
            largest = scores.max(axes, keepdims=True, initial=-1e300, where=x.stored)
            weights = self.side(np.where(x.stored, scores - largest, 1)) == 0
        counts = weights.sum(axes, keepdims=True)
        if name != "sum":
            weights = weights / np.maximum(counts, 1)
        array = (x.array * weights).sum_to(counts.shape).reshape(result.shape)
        return Value(array, (counts > 0).reshape(result.shape))

    def norm(self, x, axes):
        squares = summed(x.array * x.array, axes)
        is_zero = self.side(np.sqrt(squares.data)) == 0
        return (squares + is_zero) ** 0.5 * ~is_zero

    def logsumexp(self, x, axes):
        largest = x.array.data.max(axes, keepdims=True)
        return log(summed(exp(x.array - largest), axes)) + largest

    def prod(self, x, axes):
        factors = x.filled(1)
        for axis in axes:
            places = np.split(places_of(factors.shape), factors.shape[axis], axis)
            factors = math.prod(map(factors.take, places))
        return factors

    def cumsum(self, x, axis):
        places = np.moveaxis(places_of(x.array.shape), axis, -1)
        lines = x.array.take(places.reshape(-1, places.shape[-1]))
        sums = lines @ Array(np.triu(np.ones((places.shape[-1],) * 2)))
        return Value(sums.put(places.reshape(lines.shape), x.array.shape))

    def sort(self, x, axis, descending):
        self.side(np.diff(np.sort(x.array.data, axis), axis=axis))
        order = np.argsort(-x.array.data if descending else x.array.data, axis, kind="stable")
        return Value(x.array.take(np.take_along_axis(places_of(x.array.shape), order, axis)))

    def layer_norm(self, x, scale, bias, epsilon):
        share = 1 / x.array.shape[-1]
        centred = x.array - summed(x.array, -1) * share
        factor = (summed(centred * centred, -1) * share + epsilon) ** -0.5
        return masked(centred * factor * scale.array + bias.array, x.mask)

    def binary_cross_entropy(self, x, targets):
        terms = SMOOTH["softplus"](x.array) - x.array * targets.array
        return Value(terms.sum_to(()) * (1 / terms.data.size))

    def log_softmax(self, x, axis):
        largest = x.array.data.max(axis, keepdims=True, initial=-1e300, where=x.stored)
        is_empty = ~x.stored.any(axis, keepdims=True)
        shifted = x.array - np.where(x.stored, largest, 0)
        return masked(
            shifted - log((exp(shifted) * x.stored).sum_to(largest.shape) + is_empty), x.mask
        )

    def softmax(self, x, axis):
        return masked(exp(self.log_softmax(x, axis).array), x.mask)

    def matmul(self, a, b, result, reduce="sum"):
        if len(result.shape) == 3:
            # With heads `a` is [n, m, H] and `b` is [m, H, F]; or they are [B, n, m] and [B, m, F].
            has_heads = a.dense_dims > 0
            *batch, inner, width = b.array.shape
            rows = b.array if has_heads else b.array.reshape((*batch, 1, inner, width))
            terms = a.array.reshape((*a.array.shape, 1)) * rows
            summed = list(terms.shape)
            summed[1 if has_heads else 2] = 1
            return Value(terms.sum_to(tuple(summed)).reshape(result.shape))
        counts = np.maximum(a.stored.sum(1, keepdims=True), 1)
        product = (a.array @ b.array) * (1 / counts if reduce == "mean" else 1)
        return Value(product, a.stored @ b.stored)

    def attention(self, q, k, v, like, scale):
        scores = masked((q.array @ k.array.transpose()) * scale, like.mask)
        return Value(self.softmax(scores, -1).array @ v.array)

    def solve(self, a, b):
        columns = b.array.reshape((len(b.array.data), -1))
        return Value((a.array.inverse() @ columns).reshape(b.array.shape))

    def masked_matmul(self, a, b, like):
        return masked(a.array @ b.array, like.mask)

    def mask_as(self, x, like, result):
        return masked(x.array, with_blocks(like.mask, result.shape))

    def full_like(self, x, value):
        return Value(value.array * x.stored, x.mask)

    def to_dense(self, x):
        return Value(x.array)

    def convert(self, x):
        return x

    def stop_gradient(self, x):
        return Value(Array(x.array.data), x.mask)

    def values(self, x):
        blocks = x.array.shape[len(x.array.shape) - x.dense_dims :]
        return Value(x.array.take(np.flatnonzero(x.mask).reshape(-1, *blocks)))

    def with_values(self, like, values, result):
        mask = with_blocks(like.mask, result.shape)
        places = np.flatnonzero(mask).reshape(values.array.shape)
        return Value(values.array.put(places, result.shape), mask)

    def dim(self, x):
        return x.array.shape[0]

    def transpose(self, x, permutation):
        return moved(lambda array: array.transpose(permutation), x)

    def reshape(self, x, shape):
        return moved(lambda array: array.reshape(shape), x)

    def broadcast(self, x, shape):
        return moved(lambda array: np.broadcast_to(array, shape), x)

    def slice(self, x, start, stop, axis, step):
        return self.gather(x, np.arange(x.array.shape[axis])[int(start) : int(stop) : step], axis)

    def concat(self, *parts, axis):
        return moved(lambda *arrays: np.concatenate(arrays, axis), *parts)

    def diagonal(self, x, offset):
        return moved(lambda array: np.diag(array, offset), x)

    def gather(self, x, index, axis):
        return moved(lambda array: np.take(array, index, axis), x)

    def gather_grad(self, x, index, dout, axis, result):
        array = dout.array.put(np.take(places_of(result.shape), index, axis), result.shape)
        return masked(array, x.mask if result.is_sparse else None)

    def scatter_add(self, x, index, updates, axis, result):
        places = np.take(places_of(result.shape), index, axis)
        mask = x.stored.copy()
        if updates.mask is not None:
            mask.flat[places[updates.mask]] = True
        array = x.array + updates.array.put(places, result.shape)
        return masked(array, mask if result.is_sparse else None)

    def segment_reduce(self, x, index, _, reduce, result):
        places = places_of(result.shape)[index]
        weights = np.ones(places.shape)
        if reduce in ("max", "min"):
            scores = x.array.data if reduce == "max" else -x.array.data
            weights *= self.side(scores - segment_largest(scores, places, result.shape)) == 0
        if reduce != "sum":
            weights /= np.bincount(places.ravel(), weights.ravel())[places]
        return Value((x.array * weights).put(places, result.shape))

    def segment_softmax(self, x, index, count):
        shape = (int(count), *x.array.shape[1:])
        places = places_of(shape)[index]
        powers = exp(x.array - segment_largest(x.array.data, places, shape))
        return Value(powers * segment_totals(powers, places, shape) ** -1)

    def grouped_matmul(self, x, weights, groups):
        matrices = map(weights.array.take, places_of(weights.array.shape))
        terms = [(x.array * (groups == i)[:, None]) @ each for i, each in enumerate(matrices)]
        return Value(sum(terms[1:], terms[0]))

    def prune(self, x, threshold):
        return masked(x.array, x.stored & (self.side(x.scores(np.abs) - threshold) > 0))

    def top_k(self, x, k, axis, magnitude):
        losses = np.where(x.stored, -x.scores(np.abs if magnitude else np.positive), 1e300)
        self.side(np.diff(np.sort(losses, axis), axis=axis))
        ranks = np.argsort(np.argsort(losses, axis, kind="stable"), axis)
        return masked(x.array, x.stored & (ranks < k))


REDUCTIONS = {name: getattr(Interpreter, name) for name in ("norm", "logsumexp", "prod")}

ARITHMETIC = {
    "add": lambda x, y: x + y,
    "subtract": lambda x, y: x - y,
    "multiply": lambda x, y: x * y,
    "divide": lambda x, y: x * y**-1,
}

SMOOTH = {
    "negate": lambda x: x * -1,
    "square": lambda x: x * x,
    "sin": sin,
    "cos": cos,
    "tanh": tanh,
    "sigmoid": sigmoid,
    "softplus": lambda x: log(exp(x) + 1),
    "gelu": lambda x: (
        x * x.map(scipy.special.ndtr, lambda x: exp(x * x * -0.5) * (2 * np.pi) ** -0.5)
    ),
    "exp": exp,
    "log": log,
    "sqrt": lambda x: x**0.5,
    "rsqrt": lambda x: x**-0.5,
}
