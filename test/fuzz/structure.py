"""Rules that move, choose and join entries. No result is empty, or very large."""

import math

from fuzz.block import INDEX
from fuzz.ops import any_layout, are_alike, sparse_layout

MOST_ELEMENTS = 600
LARGE_MATRICES = range(800_000, 1_100_000)


def has_axes(x):
    elements = math.prod(x.shape)
    return len(x.shape) > 0 and (elements <= MOST_ELEMENTS or elements in LARGE_MATRICES)


def any_axis(block, x):
    return block.random.randrange(-len(x.shape), len(x.shape))


def resized(shape, axis, size):
    sizes = list(shape)
    sizes[axis] = size
    return tuple(sizes)


def transpose(block):
    if x := block.pick(lambda x: len(x.shape) >= 2):
        parts = range(x.sparse_rank), range(x.sparse_rank, len(x.shape))
        order = [axis for part in parts for axis in block.random.sample(part, len(part))]
        if len(x.shape) == x.sparse_rank == 2:
            order = [1, 0]
        block.op("transpose", x, shape=[x.shape[axis] for axis in order], permutation=order)


def factors(block, size, count):
    if count == 0:
        return []
    first = (
        size
        if count == 1
        else block.random.choice([d for d in range(1, size + 1) if size % d == 0])
    )
    return [first, *factors(block, size // first, count - 1)]


def reshape(block):
    if x := block.pick(has_axes):
        entries = math.prod(x.shape[: x.sparse_rank])
        shape = [*factors(block, entries, block.random.randint(1, 3)), *x.shape[x.sparse_rank :]]
        sizes = resized(shape, 0, -1) if block.random.random() < 0.3 else shape
        block.op("reshape", x, block.integers(sizes), layout=any_layout(block, x), shape=shape)


def broadcast(block):
    if x := block.pick(lambda x: len(x.shape) < 3 and math.prod(x.shape) < 50):
        own = x.shape if 1 in x.shape else (1, *x.shape)
        shape = [block.random.choice(block.module.sizes) if size == 1 else size for size in own]
        block.op("broadcast", x, block.integers(shape), layout=any_layout(block, x), shape=shape)


def slicing(block):
    if x := block.pick(has_axes):
        axis, step = any_axis(block, x), block.random.choice([1, 1, 2, -1, -3])
        size = x.shape[axis]
        bounds = [block.random.randint(-size - 2, size + 2) for _ in "ab"]
        if length := len(range(size)[bounds[0] : bounds[1] : step]):
            bounds = [block.integers(b) if block.random.random() < 0.5 else b for b in bounds]
            result = {"layout": any_layout(block, x), "shape": resized(x.shape, axis, length)}
            block.op("slice", x, *bounds, **result, axis=axis, step=step)


def concat(block):
    if x := block.pick(has_axes):
        axis = any_axis(block, x)

        def fits(y):
            return len(y.shape) == len(x.shape) and resized(y.shape, axis, x.shape[axis]) == x.shape

        parts = [x, *(block.pick(fits) for _ in range(block.random.randint(1, 2)))]
        layout = any_layout(block, x) if all(are_alike(x, y) for y in parts) else "dense"
        shape = resized(x.shape, axis, sum(y.shape[axis] for y in parts))
        block.op("concat", *parts, layout=layout, shape=shape, axis=axis)


def diagonal(block):
    if x := block.pick(lambda x: 0 < len(x.shape) <= 2 and not x.dense_dims and max(x.shape) < 20):
        offset = block.random.randint(-1, 2)
        if len(x.shape) == 1:
            shape = (x.shape[0] + abs(offset),) * 2
        else:
            shape = (min(x.shape[0] + min(offset, 0), x.shape[1] - max(offset, 0)),)
        if shape[0] > 0:
            layout = block.random.choice(["dense", sparse_layout(block)])
            block.op("diagonal", x, layout=layout, shape=shape, offset=offset)


def indexing(block):
    if not (x := block.pick(has_axes)) or x.shape[axis := any_axis(block, x)] < min(
        block.module.sizes
    ):
        return
    name = block.random.choice(["gather", "gather", "gather_grad", "scatter_add"])
    shape, layout = resized(x.shape, axis, block.module.index_length), any_layout(block, x)
    if name == "gather":
        block.op(name, x, INDEX, layout=layout, shape=shape, axis=axis)
        return
    updates = block.pick(lambda y: y.shape == shape and not (y.is_sparse and not are_alike(x, y)))
    if not updates and x.is_sparse:
        updates = block.op("cos", block.op("gather", x, INDEX, shape=shape, axis=axis))
    block.op(name, x, INDEX, updates or block.constant(shape), layout=layout, axis=axis)


def dropping(block):
    if x := block.pick(has_axes):
        layout = block.random.choice(["dense", "coo", "csr"])
        if block.random.random() < 0.5:
            block.op("prune", x, layout=layout, threshold=block.random.choice([0.0625, 0.375]))
            return
        k, axis = block.random.randint(0, 3), block.random.randrange(x.sparse_rank)
        block.op("top_k", x, layout=layout, k=k, axis=axis, magnitude=block.random.random() < 0.5)


WEIGHTS = {
    transpose: 2,
    reshape: 0.7,
    broadcast: 0.7,
    slicing: 2,
    concat: 1,
    diagonal: 0.7,
    indexing: 2,
    dropping: 1.2,
}
