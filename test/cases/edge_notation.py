"""Writes a function on edges once, as both a graph and a NumPy reference."""

import functools

import numpy as np
from support import graph


def segment_reduce(values, index, count, reduce="sum"):
    result = np.zeros((count, *values.shape[1:]), values.dtype)
    for segment in np.unique(index):
        result[segment] = getattr(np, reduce)(values[index == segment], axis=0)
    return result


def scatter_add(base, index, updates):
    result = base.copy()
    np.add.at(result, index, updates)
    return result


REFERENCES = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "negate": np.negative,
    "tanh": np.tanh,
    "matmul": np.matmul,
    "transpose": np.transpose,
    "gather": lambda x, index: x[index],
    "concat": lambda *parts, axis: np.concatenate(parts, axis),
    "slice": lambda x, start, stop, axis: x.take(range(start, stop), axis),
    "sum": lambda x, axes, keep_dims: x.sum(tuple(axes), keepdims=keep_dims),
    "dim": lambda x, axis=0: np.array(x.shape[axis], np.int64),
    "reshape": lambda x, *sizes: x.reshape(sizes),
    "segment_reduce": segment_reduce,
    "scatter_add": scatter_add,
    "grouped_matmul": lambda x, weights, group: np.einsum("ek,ekn->en", x, weights[group]),
}


class NumPy:
    """Its attributes are the ops."""

    def __getattr__(self, name):
        return REFERENCES[name]


class Tracer:
    """Its attributes are the ops too, but each also writes its line.

    The first size of a value is always `?`. The others are static if `is_static` says so of them.
    """

    def __init__(self, inputs, is_static):
        self.is_static = is_static
        self.lines = []
        self.values = list(inputs)
        self.arguments = graph.named("v", map(self.type_of, inputs))

    def type_of(self, value):
        flags = iter([axis > 0 and self.is_static(size) for axis, size in enumerate(value.shape)])
        return graph.type_of(value, lambda: next(flags))

    def operand(self, value):
        if isinstance(value, int):
            return value
        number = next(i for i, known in enumerate(self.values) if known is value)
        return f"%v{number}", self.type_of(value)

    def apply(self, name, *operands, **attributes):
        with np.errstate(all="ignore"):
            result = np.array(REFERENCES[name](*operands, **attributes), operands[0].dtype)
        if name == "dim":
            result = REFERENCES[name](*operands, **attributes)
        if name == "reshape":
            x, rows, *sizes = operands
            operands = [x, rows, *(size for size in sizes if not self.is_static(size))]
        self.values.append(result)
        label, type_ = self.operand(result)
        written = list(map(self.operand, operands))
        self.lines.append(graph.operation([label], name, written, attributes, [type_]))
        return result

    def __getattr__(self, name):
        return functools.partial(self.apply, name)


def write(layer, inputs, is_static, wrt=None):
    """A graph of `layer(ops, *inputs)`. With `wrt`, a graph of its `vjp`."""
    tracer = Tracer(inputs, is_static)
    result = tracer.operand(layer(tracer, *inputs))
    if wrt is None:
        return graph.function("main", tracer.arguments, tracer.lines, [result])
    arguments = [*tracer.arguments, ("%dy", result[1])]
    results = graph.named("r", [result[1], *(arguments[position][1] for position in wrt)])
    names, types = zip(*results, strict=True)
    call = graph.call(names, "sparse.vjp", "layer", arguments, types, wrt)
    return graph.function("layer", tracer.arguments, tracer.lines, [result]) + graph.function(
        "main", arguments, [call], results
    )
