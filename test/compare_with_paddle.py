"""Checks docs/porting.md against PaddlePaddle's CPU build: patterns, values and gradients.

    pip install paddlepaddle ml_dtypes
    python test/compare_with_paddle.py [WORD...]

It is no part of the suite. Words choose the cases whose names hold one.
"""

import multiprocessing
import re
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import paddle
from paddle import sparse as ps
from paddle.sparse.nn import functional as pf
from support import graph
from support.compare import assert_close
from support.tool import CHECKOUT, SparseRun
from support.values import Sparse

RNG = np.random.default_rng(0)
SAME = "same"
TIMEOUT_SECONDS = 10
TRIGONOMETRY = ("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh")


def dense(*shape):
    return np.asarray(RNG.uniform(0.1, 0.9, shape) * RNG.choice([-1, 1], shape))


def sparse(*shape, block=(), layout="coo", density=0.5):
    return Sparse.at(RNG.random(shape) < density, dense(*shape, *block), layout)


def tensor(rank):
    return f"tensor<{'?x' * rank}f64>"


def step(op, *operands, to=SAME, **attributes):
    """One of our ops. An integer operand counts through the inputs and then the steps' results,
    and a string is written as it is. The result has the case's type, unless `to` gives one."""
    return op, operands, attributes, to


@dataclass(frozen=True)
class Case:
    name: str
    theirs: Callable
    inputs: list
    steps: list
    #: The inputs whose gradients are compared.
    wrt: tuple[int, ...] = (0,)


def to_paddle(value):
    if not isinstance(value, Sparse):
        return paddle.to_tensor(value)
    coo = ps.sparse_coo_tensor(value.coords, value.values, value.shape)
    return coo.to_sparse_csr() if value.layout == "csr" else coo


def from_paddle(value):
    if not value.is_sparse():
        return value.numpy()
    coo = value.to_sparse_coo(value.ndim) if value.is_sparse_csr() else value
    coords, values = coo.indices().numpy().astype(np.int64), coo.values().numpy()
    order = np.lexsort(coords[::-1])
    layout = "csr" if value.is_sparse_csr() else "coo"
    return Sparse(coords[:, order], values[order], tuple(value.shape), layout)


def at_pattern_of(model, value):
    """Some of Paddle's gradients are dense, or have another pattern than their operand."""
    full = value.to_dense() if isinstance(value, Sparse) else value
    return Sparse.at(model.mask, full, model.layout) if isinstance(model, Sparse) else full


def run_theirs(case):
    """The result and the gradients, and the cotangent that gave these."""
    inputs = [to_paddle(value) for value in case.inputs]
    for position in case.wrt:
        inputs[position].stop_gradient = False
    output = case.theirs(*inputs)
    result = from_paddle(output)
    if not case.wrt:
        return [result], []
    weights = dense(*result.shape)
    full = output.to_dense() if output.is_sparse_coo() else output
    if full.is_sparse_csr():
        full.backward(to_paddle(at_pattern_of(result, weights)))
    else:
        full.backward(to_paddle(weights))
    gradients = [at_pattern_of(case.inputs[i], from_paddle(inputs[i].grad)) for i in case.wrt]
    return [result, *gradients], [at_pattern_of(result, weights)]


def our_graph(case, wanted, cotangents):
    arguments = graph.named("x", map(graph.type_of, case.inputs))
    results = graph.named("y", map(graph.type_of, wanted))
    values, lines = list(arguments), []
    for op, operands, attributes, to in case.steps:
        types = [results[0][1] if each == SAME else each for each in np.atleast_1d(to)]
        made = graph.named(f"v{len(lines)}_", types)
        written = [each if isinstance(each, str) else values[each] for each in operands]
        lines.append(graph.operation([name for name, _ in made], op, written, attributes, types))
        values.append(made[0])
    if not cotangents:
        return graph.function("main", arguments, lines, values[-1:])
    given = arguments + graph.named("g", map(graph.type_of, cotangents))
    names, types = zip(*results, strict=True)
    vjp = graph.call(names, "sparse.vjp", "f", given, types, case.wrt)
    return graph.function("f", arguments, lines, values[-1:]) + graph.function(
        "main", given, [vjp], results
    )


def compare(case, sparse_run):
    wanted, cotangents = run_theirs(case)
    suffixes = [".npz" if isinstance(value, Sparse) else ".npy" for value in wanted]
    text = our_graph(case, wanted, cotangents)
    results = sparse_run.evaluate(text, case.inputs + cotangents, suffixes)
    for got, want in zip(results, wanted, strict=True):
        assert_close(got, want, rtol=1e-6, atol=1e-6)


def elementwise(layout):
    x, y = (sparse(5, 7, layout=layout) for _ in range(2))
    positive, large = x.with_values(abs(x.values)), x.with_values(10 * x.values)
    for name in (*TRIGONOMETRY, "square", "log1p", "abs", "expm1"):
        yield Case(name, getattr(ps, name), [x], [step(name, 0)])
    yield Case("sqrt", ps.sqrt, [positive], [step("sqrt", 0)])
    yield Case("neg", ps.neg, [x], [step("negate", 0)])
    yield Case("pow", lambda x: ps.pow(x, 2.5), [positive], [step("pow", 0, "2.5")])
    yield Case("deg2rad", ps.deg2rad, [x], [step("multiply", 0, "0.017453292519943295")])
    yield Case("rad2deg", ps.rad2deg, [x], [step("multiply", 0, "57.29577951308232")])
    with_nan = x.with_values(np.where(x.values < 0, np.nan, x.values))
    yield Case("isnan", ps.isnan, [with_nan], [step("isnan", 0)], wrt=())
    yield Case("cast", lambda x: ps.cast(x, None, "float32"), [x], [step("cast", 0)], wrt=())
    for name, function, layer, attributes in [
        ("relu", pf.relu, ps.nn.ReLU(), {}),
        ("relu6", pf.relu6, ps.nn.ReLU6(), {}),
        ("leaky_relu", lambda x: pf.leaky_relu(x, 0.25), ps.nn.LeakyReLU(0.25), {"slope": 0.25}),
        ("softmax", pf.softmax, ps.nn.Softmax(), {}),
    ]:
        yield Case(name, function, [large], [step(name, 0, **attributes)])
        yield Case(type(layer).__name__, layer, [large], [step(name, 0, **attributes)])
    yield Case("add", ps.add, [x, y], [step("add", 0, 1)], wrt=(0, 1))
    # Paddle's gradient for `y` is wrong unless `y` has the result's pattern, and so is left out.
    yield Case("subtract", ps.subtract, [x, y], [step("subtract", 0, 1)])
    ours = [step("multiply", 0, 1), step("add", 0, 1), step("mask_as", 2, 3)]
    yield Case("multiply", ps.multiply, [x, y], ours, wrt=(0, 1))
    ours = [step("to_dense", 0), step("to_dense", 1), step("divide", 2, 3)]
    yield Case("divide everywhere", lambda *xs: ps.divide(*xs).to_dense(), [x, y], ours, wrt=())
    full = [sparse(5, 7, layout=layout, density=1) for _ in range(2)]
    yield Case("divide", ps.divide, full, [step("divide", 0, 1)], wrt=(0, 1))
    yield Case("divide by a number", lambda x: ps.divide(x, 4.0), [x], [step("divide", 0, "4.0")])


def structure(layout):
    x, batch = sparse(5, 8, layout=layout), sparse(2, 5, 8, layout=layout)
    yield Case("to_dense", lambda x: x.to_dense(), [x], [step("to_dense", 0)], wrt=())
    yield Case("values", lambda x: x.values(), [x], [step("values", 0)], wrt=())
    yield Case("mask_as", ps.mask_as, [dense(5, 8), x], [step("mask_as", 0, 1)])
    for value, order in [(x, [1, 0]), (batch, [0, 2, 1]), (batch, [2, 0, 1])]:
        ours = [step("transpose", 0, permutation=order)]
        yield Case(f"transpose {order}", lambda x, o=order: ps.transpose(x, o), [value], ours)
    sizes = np.array([10, 4])
    yield Case("reshape", lambda x, _: ps.reshape(x, [10, 4]), [x, sizes], [step("reshape", 0, 1)])
    ours = [step("slice", 0, "1", "-1", axis=0), step("slice", 1, "2", "100", axis=1)]
    yield Case("slice", lambda x: ps.slice(x, [0, 1], [1, 2], [-1, 100]), [x], ours)
    ours = [step("sum", 0, axes=[1], keep_dims=True)]
    # For CSR, Paddle gives every row the gradient of the last.
    wrt = (0,) if layout == "coo" else ()
    yield Case("sum of rows", lambda x: ps.sum(x, -1, keepdim=True), [x], ours, wrt)
    ours = [step("sum", 0, keep_dims=True)]
    yield Case("sum of all", lambda x: ps.sum(x).values().reshape([1, 1]), [x], ours, wrt=())


def constructors():
    coords, values, shape = np.array([[2, 0, 2, 1], [1, 3, 1, 0]]), dense(4), np.array([3, 4])

    def from_coo(coords, values, _):
        return ps.coalesce(ps.sparse_coo_tensor(coords, values, [3, 4]))

    def from_csr(offsets, columns, values, _):
        return ps.sparse_csr_tensor(offsets, columns, values, [3, 4])

    ours = [step("from_coo", 0, 1, 2)]
    yield Case("sparse_coo_tensor, coalesce", from_coo, [coords, values, shape], ours, wrt=())
    inputs = [np.array([0, 2, 2, 4]), np.array([0, 3, 1, 2]), values, shape]
    yield Case("sparse_csr_tensor", from_csr, inputs, [step("from_csr", 0, 1, 2, 3)], wrt=())
    x = sparse(5, 7)
    yield Case(
        "to_sparse_coo", lambda x: x.to_sparse_coo(2), [x.to_dense()], [step("from_dense", 0)]
    )
    yield Case("to_sparse_csr", lambda x: x.to_sparse_csr(), [x], [step("convert", 0)], wrt=())
    yield Case("indices", lambda x: x.indices(), [x], [step("indices", 0)], wrt=())
    yield Case("nnz", lambda x: paddle.to_tensor(x.nnz()), [x], [step("nnz", 0)], wrt=())
    yield Case("sum of columns", lambda x: ps.sum(x, 0), [x], [step("sum", 0, axes=[0])])
    ours = [
        step("shape", 0, to="tensor<2xi64>"),
        step("shape", 1, to="tensor<2xi64>"),
        step("compare", 2, 3, predicate="eq", to="tensor<2xi1>"),
        step("min", 4),
    ]
    for y in (x, sparse(5, 6)):
        yield Case(
            "is_same_shape", lambda *xs: paddle.to_tensor(ps.is_same_shape(*xs)), [x, y], ours, ()
        )


def products():
    """Paddle has these on the GPU alone, so its dense ops compute their documented formulas."""
    x, y, b, bias = sparse(5, 7), sparse(7, 6), dense(7, 6), dense(5, 6)
    ours, both = [step("matmul", 0, 1)], (0, 1)
    yield Case("matmul", lambda x, b: x.to_dense() @ b, [x, b], ours, both)
    yield Case("mv", lambda x, v: paddle.mv(x.to_dense(), v), [x, dense(7)], ours, both)
    yield Case("matmul of two", lambda x, y: x.to_dense() @ y.to_dense(), [x, y], ours, both)
    ours = [step("masked_matmul", 0, 1, 2)]
    inputs = [dense(5, 7), b, sparse(5, 6)]
    yield Case("masked_matmul", lambda a, b, m: ps.mask_as(a @ b, m), inputs, ours, both)

    def addmm(bias, x, b):
        return paddle.addmm(bias, x.to_dense(), b, beta=2.0, alpha=0.5)

    ours = [step("matmul", 1, 2), step("multiply", 3, "0.5"), step("multiply", 0, "2.0")]
    yield Case("addmm", addmm, [bias, x, b], [*ours, step("add", 4, 5)], (0, 1, 2))

    def attention(q, k, v, mask, kept_keys, kept_pairs, *_):
        kept = (mask.to_dense() != 0).cast("float64").reshape([2, 3, 6, 6])
        kept = kept * kept_keys[:, None, None] * kept_pairs
        scores = paddle.matmul(q, k, transpose_y=True) / 2 + paddle.log(kept)
        return paddle.nn.functional.softmax(scores) @ v

    def ones_and_zeros(*shape):
        return (RNG.random(shape) < 0.7) | (np.arange(6) == 0)

    mask = Sparse.at(ones_and_zeros(6, 6, 6), dense(6, 6, 6))
    flags = [ones_and_zeros(2, 6).astype(float), ones_and_zeros(6, 6).astype(float)]
    sizes = [np.array([2, 3, 6, 6]), np.array([2, 1, 6])]
    ours = [
        step("reshape", 3, 6, to="!sparse.coo<?x?x?x?xf64>"),
        step("reshape", 4, 7, to=tensor(3)),
        step("log", 9, to=tensor(3)),
        step("log", 5, to=tensor(2)),
        step("attention", 0, 1, 2, 8, 10, 11, key_bias=True, bias=True),
    ]
    inputs = [*(dense(2, 3, 6, 4) for _ in "qkv"), mask, *flags, *sizes]
    yield Case("attention", attention, inputs, ours, (0, 1, 2))


def point_clouds():
    for rank, conv, submanifold in [(2, pf.conv2d, pf.subm_conv2d), (3, pf.conv3d, pf.subm_conv3d)]:
        x = sparse(2, *[7] * rank, block=(3,), density=0.1)
        inputs = [x, dense(*[3] * rank, 3, 4), dense(4)]
        for function, theirs, attributes in [
            (conv, {}, {}),
            (conv, {"stride": 2, "padding": 1}, {"strides": [2] * rank, "padding": [1] * rank}),
            (conv, {"dilation": 2}, {"dilations": [2] * rank}),
            (submanifold, {"padding": 1}, {"submanifold": True}),
        ]:
            ours = [step("conv", 0, 1, **attributes), step("add", 3, 2)]
            yield Case(
                f"{function.__name__} {theirs}",
                lambda *xs, f=function, options=theirs: f(*xs, **options),
                inputs,
                ours,
                (0, 1, 2),
            )
    ours = [step("max_pool", 0, window=[3] * 3, strides=[2] * 3, padding=[1] * 3)]
    yield Case("max_pool3d", lambda x: pf.max_pool3d(x, 3, 2, 1), [x], ours)
    yield Case("MaxPool3D", ps.nn.MaxPool3D(2), [x], [step("max_pool", 0, window=[2] * 3)])

    def batch_norm(x, scale, bias, *statistics):
        layer = ps.nn.BatchNorm(3, use_global_stats=bool(statistics))
        given = [scale, bias, *statistics]
        for own, value in zip(
            [layer.weight, layer.bias, layer._mean, layer._variance], given, strict=False
        ):
            own.set_value(value)
        return layer(x)

    inputs = [x, dense(3), dense(3), dense(3), abs(dense(3))]
    ours = [step("batch_norm", 0, 1, 2, to=[SAME, tensor(1), tensor(1)])]
    yield Case("BatchNorm", batch_norm, inputs[:3], ours)
    yield Case("BatchNorm, evaluating", batch_norm, inputs, [step("batch_norm", 0, 1, 2, 3, 4)])


def all_cases():
    for layout in ("coo", "csr"):
        for case in [*elementwise(layout), *structure(layout)]:
            yield replace(case, name=f"{case.name} ({layout})")
    yield from [*constructors(), *products(), *point_clouds()]


def unmapped_names():
    page = (CHECKOUT / "docs" / "porting.md").read_text()
    words = re.findall(r"\w+", page.partition("## PyTorch")[0])
    return [name for module in (ps, ps.nn, pf) for name in module.__all__ if name not in words]


def check(case):
    try:
        with tempfile.TemporaryDirectory() as folder:
            compare(case, SparseRun(Path(folder)))
    except Exception as error:
        sys.exit(" ".join(str(error).split())[:400])


def agrees(case):
    """In a process of its own, for some of Paddle's kernels damage their heap."""
    child = multiprocessing.get_context("fork").Process(target=check, args=(case,))
    child.start()
    child.join(TIMEOUT_SECONDS)
    child.kill()
    print(f"{case.name}: {'agrees' if child.exitcode == 0 else 'FAILS'}", flush=True)
    return child.exitcode == 0


def main():
    warnings.simplefilter("ignore")
    paddle.set_default_dtype("float64")
    words = sys.argv[1:] or [""]
    verdicts = [agrees(case) for case in all_cases() if any(word in case.name for word in words)]
    unmapped = unmapped_names()
    print(f"{sum(verdicts)} of {len(verdicts)} agree; missing from the page: {unmapped or 'none'}")
    return 0 if all(verdicts) and not unmapped else 1


if __name__ == "__main__":
    sys.exit(main())
