"""Rules that add a few ops to a block. One that finds no fitting operands adds nothing."""

import numpy as np
from support import graph

from fuzz.block import Variable
from fuzz.kinds import Kind

SMOOTH = ["negate", "square", "sin", "cos", "tanh", "sigmoid", "softplus", "gelu"]


def is_matrix(x):
    return len(x.shape) == 2 and not x.dense_dims


def is_dense(x):
    return not x.is_sparse


def is_sparse(x):
    return x.is_sparse


def is_sparse_matrix(x):
    return is_sparse(x) and is_matrix(x)


def are_alike(x, y):
    return x.is_sparse == y.is_sparse and x.dense_dims == y.dense_dims


def fit_together(x, y):
    """They broadcast, and no sparse operand is stretched."""
    pairs = zip(x.shape[::-1], y.shape[::-1], strict=False)
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        return False
    shape = np.broadcast_shapes(x.shape, y.shape)
    sparse = [each for each in (x, y) if each.is_sparse]
    return all(each.shape == shape and are_alike(each, sparse[0]) for each in sparse)


def stretches_to(x, y):
    is_small = not x.dense_dims and len(x.shape) <= len(y.shape)
    return is_small and fit_together(x, y) and np.broadcast_shapes(x.shape, y.shape) == y.shape


def number(block):
    return block.random.choice([-1.5, -0.5, 0.0, 0.25, 1.0, 2.0])


def sparse_layout(block):
    return block.random.choice(["coo", "csr"])


def any_layout(block, x, sparse_rank=1):
    """For what is made from `x`: mostly sparse if that is, and a sparse dimension is left."""
    is_kept = x.is_sparse and sparse_rank > 0 and block.random.random() < 0.75
    return sparse_layout(block) if is_kept else "dense"


def positive(block, x):
    return block.op("add", block.op("square", x), 0.5)


def unary(block):
    x, kind = block.pick(), block.random.random()
    if kind < 0.6:
        block.op(block.random.choice(SMOOTH), x)
    elif kind < 0.75:
        block.op(block.random.choice(["abs", "relu", "sign"]), x)
    elif kind < 0.8:
        block.op("leaky_relu", x, slope=0.25)
    elif kind < 0.95:
        block.op(block.random.choice(["log", "sqrt", "rsqrt"]), positive(block, x))
    else:
        block.op("stop_gradient", x)


def arithmetic(block):
    x = block.pick()
    y = block.pick(lambda y: fit_together(x, y))
    name = block.random.choice(["add", "add", "subtract", "multiply", "multiply", "divide"])
    if name == "divide":
        y = positive(block, block.op("to_dense", y, layout="dense") if y.is_sparse else y)
    keeps_sparse = (x.is_sparse or y.is_sparse) and block.random.random() < 0.75
    layout = sparse_layout(block) if keeps_sparse else "dense"
    block.op(name, x, y, layout=layout, shape=np.broadcast_shapes(x.shape, y.shape))


def with_number(block):
    operands = block.random.sample([block.pick(), number(block)], 2)
    block.op(block.random.choice(["add", "subtract", "multiply"]), *operands)


def choice(block):
    if x := block.pick(is_dense):
        y = block.pick(lambda y: is_dense(y) and y != x and fit_together(x, y)) or block.constant(
            ()
        )
        shape = np.broadcast_shapes(x.shape, y.shape)
        if block.random.random() < 0.5:
            block.op("maximum", x, y, shape=shape)
            return
        flags = block.module.variable("dense", shape, "i1")
        block.op("compare", x, y, result=flags, predicate=block.random.choice(["lt", "gt"]))
        block.op("select", flags, block.op("sin", x), y, layout="dense", shape=shape)


def reduction(block):
    if x := block.pick(lambda x: x.shape):
        name = block.random.choice(
            ["sum", "sum", "sum", "mean", "max", "norm", "logsumexp", "prod"]
        )
        # Of no entries it would be infinite.
        if name == "logsumexp" and x.is_sparse:
            name = "norm"
        rank = len(x.shape)
        axes = block.random.sample(range(rank), block.random.randint(1, rank))
        keep_dims = block.random.random() < 0.5
        left = [axis for axis in range(rank) if keep_dims or axis not in axes]
        dense_dims = sum(axis >= x.sparse_rank for axis in left)
        block.op(
            name,
            x,
            layout=any_layout(block, x, len(left) - dense_dims),
            shape=[1 if axis in axes else x.shape[axis] for axis in left],
            dense_dims=dense_dims,
            keep_dims=keep_dims,
            **({"axes": axes} if len(axes) < rank else {}),
        )


def clamp_or_angle(block):
    x = block.pick()
    if block.random.random() < 0.5:
        block.op("clamp", x, -0.375, 0.625)
    elif is_dense(x):
        y = block.pick(lambda y: is_dense(y) and fit_together(x, y))
        block.op("atan2", x, positive(block, y), shape=np.broadcast_shapes(x.shape, y.shape))


def along_lines(block):
    if not (x := block.pick(lambda x: x.shape and (is_dense(x) or x.dense_dims))):
        return
    if x.is_sparse or block.random.random() < 0.5:
        vectors = [block.dense(x.shape[-1:]) for _ in range(2)]
        block.op("layer_norm", x, *vectors, epsilon=0.25)
    else:
        block.op("cumsum", x, axis=block.random.randrange(len(x.shape)))


def sorting(block):
    if not (x := block.pick(lambda x: x.shape and is_dense(x))):
        return
    result, positions = (block.module.variable("dense", x.shape, each) for each in (None, "i64"))
    axis, descending = block.random.randrange(len(x.shape)), block.random.random() < 0.5
    names, types = zip(result.typed, positions.typed, strict=True)
    line = graph.operation(
        names, "sort", [x.typed], {"axis": axis, "descending": descending}, types
    )

    def step(interpreter, values):
        values[result] = interpreter.sort(values[x], axis, descending)

    block.add([line], step, [x], [result])


def binary_loss(block):
    x = block.pick()
    targets = block.pick(lambda y: y.shape == x.shape)
    block.op("binary_cross_entropy", x, targets, layout="dense", shape=())


def softmax(block):
    if x := block.pick(lambda x: x.shape):
        name = block.random.choice(["softmax", "log_softmax"])
        block.op(name, x, axis=block.random.choice([-1, *range(len(x.shape))]))


def product(block):
    """Often with a bias and an activation, which the compiler may fold in."""
    if not (a := block.pick(is_matrix)):
        return
    b = block.pick(
        lambda b: is_matrix(b) and b.shape[0] == a.shape[1] and is_dense(a) | is_dense(b)
    )
    b = b or block.constant((a.shape[1], block.random.choice(block.module.sizes)))
    attributes = {"reduce": "mean"} if a.is_sparse and block.random.random() < 0.2 else {}
    a, b = block.balanced(a, b)
    y = block.op("matmul", a, b, layout="dense", shape=(a.shape[0], b.shape[1]), **attributes)
    if block.random.random() < 0.4:
        y = block.op("add", y, block.dense(block.random.choice([y.shape[1:], (1,)])))
    if block.random.random() < 0.3:
        block.op("relu", y)


def sparse_product(block):
    if a := block.pick(is_sparse_matrix):
        b = block.pick(lambda b: is_sparse_matrix(b) and b.shape[0] == a.shape[1])
        b = b or block.op("transpose", a, shape=a.shape[::-1], permutation=[1, 0])
        shape = (a.shape[0], b.shape[1])
        y = block.op("matmul", *block.balanced(a, b), layout=any_layout(block, a), shape=shape)
        mask_at_times(block, y)


def mask_at_times(block, x):
    """Perhaps reads `x` at a pattern alone, behind a few ops that the mask must pass."""
    like = block.pick(
        lambda y: is_sparse_matrix(y) and y != x and y.shape in (x.shape, x.shape[::-1])
    )
    if not like or block.random.random() < 0.3:
        return
    for kind in block.random.choices(
        ["bend", "add", "add", "transpose"], k=block.random.randint(0, 3)
    ):
        if kind == "bend":
            y = block.op("tanh", x)
        elif kind == "add":
            other = block.pick(lambda y, x=x: y != x and stretches_to(y, x))
            y = block.op("add", x, other or 0.25)
        else:
            y = block.op("transpose", x, shape=x.shape[::-1], permutation=[1, 0])
        block.visible.remove(x)
        x = y
    if x.shape != like.shape:
        x = block.op("transpose", x, shape=like.shape, permutation=[1, 0])
    block.op(block.random.choice(["mask_as", "multiply"]), x, like, layout=like.layout)
    block.visible.remove(x)


def sharpness(block):
    """A factor for scores: a number, or a tensor whose value the compiler does not work out."""
    is_extreme = block.module.kind is Kind.EXTREME
    if block.random.random() < 0.5 and not is_extreme:
        return 0.5
    factor = block.op("abs", block.dense(()))
    return block.scaled(factor, block.module.precision.sharpness) if is_extreme else factor


def attention(block):
    """As one op, or written out in a form that the compiler recognises."""
    if not (like := block.pick(is_sparse_matrix)):
        return
    (queries, keys), width = like.shape, block.random.choice(block.module.sizes)
    q, k, v = (block.dense((length, width)) for length in (queries, keys, keys))
    q, k = block.balanced(q, k)
    kind, at_mask = block.random.random(), {"layout": like.layout, "shape": like.shape}
    if kind < 0.3:
        block.op("attention", q, k, v, like, scale=0.5)
        return
    if kind < 0.7:
        columns = block.op("transpose", k, shape=k.shape[::-1], permutation=[1, 0])
        block.hide(columns)
        raw = block.op("masked_matmul", q, columns, like, **at_mask)
        scores = block.op("multiply", raw, sharpness(block))
        block.hide(scores)
    else:
        terms = [block.dense(shape) for shape in [(queries, 1), (keys,)]]
        total = block.op("add", *(block.op("mask_as", x, like, **at_mask) for x in terms))
        scores = block.op("leaky_relu", total, slope=0.25)
    block.op("matmul", block.op("softmax", scores, axis=-1), v, layout="dense", shape=q.shape)


def solve(block):
    """A heavy diagonal keeps the matrix regular."""
    if x := block.pick(lambda x: is_sparse_matrix(x) and x.shape[0] == x.shape[1]):
        size = x.shape[0]
        weights = block.op("add", block.op("tanh", block.dense((size,))), size + 2.0)
        heavy = block.op("diagonal", weights, layout="coo", shape=x.shape, offset=0)
        b = block.dense(block.random.choice([(size,), (size, block.module.sizes[0])]))
        a = block.op("add", block.op("tanh", x), heavy)
        block.op("solve", a, b, layout="dense", shape=b.shape)


def product_with_batch_or_heads(block):
    if a := block.pick(lambda x: x.is_sparse and len(x.shape) == 3 and x.sparse_rank >= 2):
        width, (first, second, third) = block.random.choice(block.module.sizes), a.shape
        if a.dense_dims:
            b, shape = block.dense((second, third, width)), (first, third, width)
            block.op("matmul", a, b, layout="dense", shape=shape)
            return
        b = block.dense((*block.random.choice([(), (first,)]), third, width))
        block.op("matmul", a, b, layout="dense", shape=(first, second, width))


def masked_product(block):
    if like := block.pick(is_sparse_matrix):
        inner = block.random.choice(block.module.sizes)
        a, b = block.dense((like.shape[0], inner)), block.dense((inner, like.shape[1]))
        a, b = block.balanced(a, b)
        if block.random.random() < 0.3:
            block.op("masked_matmul", a, b, like, layout=like.layout, shape=like.shape)
        else:
            mask_at_times(block, block.op("matmul", a, b, shape=like.shape))


def sum_of_products(block):
    """Fusing the whole sum would keep every term."""
    if not (a := block.pick(is_matrix)):
        return
    total = None
    for _ in range(block.random.randint(2, 12 if block.module.kind is Kind.LARGE else 4)):
        b = block.constant((a.shape[1], block.module.sizes[0]))
        term = block.op("matmul", a, b, layout="dense", shape=(a.shape[0], b.shape[1]))
        total = block.op("add", total, term) if total else term


def masking(block):
    if like := block.pick(is_sparse):
        x = block.pick(lambda x: fit_together(x, like))
        block.op("mask_as", x, like, layout=like.layout, shape=like.shape)


def relayout(block):
    if x := block.pick(is_sparse):
        layout = block.random.choice(["dense", "dense", "coo", "csr"])
        block.op("to_dense" if layout == "dense" else "convert", x, layout=layout)


def refill(block):
    x = block.pick()
    if x.is_sparse and block.random.random() < 0.5:
        type_ = f"tensor<{'?x' * (1 + x.dense_dims)}{block.module.element}>"
        stored, bent = (Variable(block.module.name(), type_) for _ in "ab")
        block.op("cos", block.op("values", x, result=stored), result=bent)
        block.op("with_values", x, bent)
    else:
        block.op("full_like", x, block.random.choice([number(block), block.dense(())]))


WEIGHTS = {
    unary: 5,
    arithmetic: 8,
    with_number: 2,
    choice: 1,
    reduction: 3,
    softmax: 1,
    clamp_or_angle: 0.7,
    along_lines: 1,
    sorting: 0.3,
    binary_loss: 0.3,
    product: 3,
    product_with_batch_or_heads: 1,
    sparse_product: 1,
    attention: 1,
    solve: 0.7,
    masked_product: 2,
    sum_of_products: 0.3,
    masking: 1,
    relayout: 1.5,
    refill: 1,
}
