"""What each op of a random graph means: dense arithmetic, masked to the expected pattern."""

from dataclasses import dataclass

import numpy as np

from fuzz.autograd import Array, cos, exp, log, sigmoid, sin, tanh


class UnstableError(Exception):
    """Rounding could change the graph's results by too much to judge them."""


@dataclass(frozen=True)
class Value:
    """A sparse value has a mask, outside which its array is 0."""

    array: Array
    mask: np.ndarray | None = None

    @property
    def stored(self):
        return np.ones(self.array.shape, bool) if self.mask is None else self.mask

    def filled(self, number):
        """The array, with a harmless number where nothing is stored."""
        return self.array if self.mask is None else self.array + number * ~self.mask


def masked(array, mask):
    return Value(array) if mask is None else Value(array * mask, mask)


class Interpreter:
    """`margin` is how near a kink or a tie a value may come, unless it is exactly on it."""

    def __init__(self, margin):
        self.margin = margin

    def side(self, distance):
        if np.any((distance != 0) & (np.abs(distance) < self.margin)):
            raise UnstableError
        return np.sign(distance)

    def apply(self, name, operands, is_sparse, shape, attributes):
        """The result of one op. An operand may be a number."""
        operands = [Value(Array(x)) if isinstance(x, float) else x for x in operands]
        if name in SMOOTH:
            return masked(SMOOTH[name](operands[0].filled(1)), operands[0].mask)
        if name in ("add", "subtract", "multiply", "divide"):
            return self.arithmetic(name, *operands, is_sparse)
        if name in ("sum", "mean", "max"):
            return Value(self.reduce(name, *operands, attributes.get("axes")).reshape(shape))
        if name == "broadcast":
            return Value(operands[0].array + np.zeros(shape))
        return getattr(self, name)(*operands, **attributes)

    def arithmetic(self, name, x, y, is_sparse):
        array = ARITHMETIC[name](x.array, y.array)
        masks = [each.mask for each in (x, y) if each.mask is not None]
        combine = np.logical_and if name == "multiply" else np.logical_or
        return masked(array, combine.reduce(masks) if is_sparse else None)

    def abs(self, x):
        return Value(x.array * self.side(x.array.data), x.mask)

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

    def reduce(self, name, x, axes):
        axes = tuple(axes or range(len(x.array.shape)))
        weights = x.stored
        if name == "max":
            largest = x.array.data.max(axes, keepdims=True, initial=-1e300, where=x.stored)
            weights = x.stored & (self.side(x.array.data - largest) == 0)
        counts = weights.sum(axes, keepdims=True)
        if name != "sum":
            weights = weights / np.maximum(counts, 1)
        return (x.array * weights).sum_to(counts.shape)

    def log_softmax(self, x, axis):
        largest = x.array.data.max(axis, keepdims=True, initial=-1e300, where=x.stored)
        is_empty = ~x.stored.any(axis, keepdims=True)
        shifted = x.array - np.where(x.stored, largest, 0)
        return masked(
            shifted - log((exp(shifted) * x.stored).sum_to(largest.shape) + is_empty), x.mask
        )

    def softmax(self, x, axis):
        return masked(exp(self.log_softmax(x, axis).array), x.mask)

    def matmul(self, a, b, reduce="sum"):
        counts = np.maximum(a.stored.sum(1, keepdims=True), 1)
        return Value((a.array @ b.array) * (1 / counts if reduce == "mean" else 1))

    def masked_matmul(self, a, b, like):
        return masked(a.array @ b.array, like.mask)

    def mask_as(self, x, like):
        return masked(x.array, like.mask)

    def full_like(self, x, value):
        return Value(value.array * x.stored, x.mask)

    def transpose(self, x):
        return Value(x.array.transpose(), None if x.mask is None else x.mask.T)

    def to_dense(self, x):
        return Value(x.array)

    def convert(self, x):
        return x

    def stop_gradient(self, x):
        return Value(Array(x.array.data), x.mask)

    def values(self, x):
        chooser = Array(np.eye(x.mask.size)[x.mask.ravel()])
        return Value((chooser @ x.array.reshape((-1, 1))).reshape((-1,)))

    def with_values(self, like, values):
        placer = Array(np.eye(like.mask.size)[:, like.mask.ravel()])
        return Value((placer @ values.array.reshape((-1, 1))).reshape(like.mask.shape), like.mask)

    def gather(self, x, index):
        return Value(Array(np.eye(x.array.shape[0])[index]) @ x.array)

    def gather_grad(self, x, index, dout):
        return Value(Array(np.eye(x.array.shape[0])[:, index]) @ dout.array)

    def scatter_add(self, x, index, updates):
        return Value(x.array + self.gather_grad(x, index, updates).array)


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
    "exp": exp,
    "log": log,
    "sqrt": lambda x: x**0.5,
    "rsqrt": lambda x: x**-0.5,
}
