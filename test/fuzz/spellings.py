"""The two ways to write values on edges: by index tensors, and as a hybrid value on a pattern."""

from dataclasses import dataclass

from fuzz.block import Variable


@dataclass(frozen=True)
class End:
    """Where edges lead to, or come from. `axis` is that of the pattern."""

    nodes: int
    index: Variable
    axis: int
    # Its index has negative numbers, which the segment ops refuse.
    wraps: bool = False


class Spelling:
    """A value on edges has the shape `leading`, and then its features."""

    leading: tuple[int, ...]
    layout: str
    edges: int

    def __init__(self, block):
        self.block, self.module, self.random = block, block.module, block.random

    def features(self, x):
        return x.shape[len(self.leading) :]

    def holds(self, x, features):
        is_alike = x.is_sparse == (self.layout != "dense")
        return is_alike and x.shape == (*self.leading, *features)

    def op(self, name, *operands, features, **attributes):
        result = {"shape": (*self.leading, *features), "dense_dims": len(features)}
        return self.block.op(name, *operands, layout=self.layout, **result, **attributes)

    def reshaped(self, x, shape):
        """The size of the first dimension may be left open."""
        is_open = not x.is_sparse and shape[0] != 1 and self.random.random() < 0.5
        sizes = self.block.integers([-1 if is_open else shape[0], *shape[1:]])
        dense_dims = len(shape) - x.sparse_rank if x.is_sparse else 0
        return self.block.op("reshape", x, sizes, shape=shape, dense_dims=dense_dims)


class ByIndex(Spelling):
    layout = "dense"

    def __init__(self, block):
        super().__init__(block)
        self.edges = self.module.topology.edges
        self.leading = (self.edges,)

    def read(self, nodes, end):
        return self.op("gather", nodes, end.index, features=nodes.shape[1:], axis=0)

    def operand(self, features):
        return self.block.argument((self.edges, *features))

    def by_rows(self, x, function):
        return function(x)

    def count(self, end):
        like = self.block.pick(lambda x: not x.is_sparse and x.shape[:1] == (end.nodes,))
        if not like or self.random.random() < 0.2:
            return self.block.integers(end.nodes)
        return self.block.op("dim", like, result=Variable(self.module.name(), "tensor<i64>"))

    def reduce(self, x, end, kind):
        shape = (end.nodes, *self.features(x))
        if kind == "sum" and (end.wraps or self.random.random() < 0.25):
            base = self.block.pick(lambda y: not y.is_sparse and y.shape == shape)
            base = base or self.block.argument(shape)
            if self.random.random() < 0.5:
                base = self.block.op("full_like", base, 0.0)
            return self.block.op("scatter_add", base, end.index, x, axis=0)
        operands = x, end.index, self.count(end)
        return self.block.op("segment_reduce", *operands, shape=shape, reduce=kind)

    def softmax(self, x, end):
        return self.block.op("segment_softmax", x, end.index, self.count(end))


class OnPattern(Spelling):
    def __init__(self, block):
        super().__init__(block)
        self.pattern = self.module.pattern
        self.edges = self.module.entries
        self.leading, self.layout = self.pattern.shape, self.pattern.layout

    def read(self, nodes, end):
        features = nodes.shape[1:]
        leading = (1, end.nodes) if end.axis else (end.nodes, 1)
        if not end.axis or self.random.random() < 0.5:
            nodes = self.reshaped(nodes, (*leading, *features))
        return self.op("mask_as", nodes, self.pattern, features=features)

    def operand(self, features):
        return self.with_values(self.block.argument((self.edges, *features)))

    def with_values(self, rows):
        return self.op("with_values", self.pattern, rows, features=rows.shape[1:])

    def by_rows(self, x, function):
        """Applies a function of tensors to the stored values."""
        shape = (self.edges, *self.features(x))
        return self.with_values(function(self.block.op("values", x, layout="dense", shape=shape)))

    def reduce(self, x, end, kind):
        shape = (end.nodes, *self.features(x))
        return self.block.op(kind, x, layout="dense", shape=shape, axes=[1 - end.axis])

    def softmax(self, x, end):
        return self.block.op("softmax", x, axis=1 - end.axis)
