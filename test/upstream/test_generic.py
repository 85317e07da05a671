"""linalg.generic on dense and encoded tensors: values, patterns and gradients, against NumPy."""

import numpy as np
import pytest
from support import derivatives
from support.compare import assert_close
from support.tool import run_tool
from support.values import Sparse, suffix_of

from upstream.notation import dense, generic, nothing, random_sparse, tensor

RNG = np.random.default_rng(16)
A, B, C = (random_sparse(RNG, 6, 6) for _ in range(3))
CUBE = random_sparse(RNG, 6, 6, 6, density=0.1)
SPARSE_VECTOR = random_sparse(RNG, 6, density=0.6)
X, Y, Z = RNG.standard_normal((3, 6, 6))
U, V = RNG.standard_normal((2, 6))
FILTER = RNG.standard_normal((2, 3))


def steps(*ops):
    """Ops on f64, of which the last gives `%r`, and the others `%0`, `%1`..."""
    names = [*range(len(ops) - 1), "r"]
    typed = (op if " : " in op else f"{op} : f64" for op in ops)
    return "\n".join(f"%{name} = {op}" for name, op in zip(names, typed, strict=True))


MULTIPLY_ADD = steps("arith.mulf %a, %b", "arith.addf %out, %0")
THREE_FACTORS = steps("arith.mulf %a, %b", "arith.mulf %0, %c", "arith.addf %1, %out")


def windows(image):
    return np.lib.stride_tricks.sliding_window_view(image, FILTER.shape)[::2]


def recurrence(a, out):
    for column in a.T:
        out = np.sin(out) + column
    return out


# By name: the equation, the operands, the body, and NumPy's result for the dense operands.
DENSE_RESULTS = {
    "spmv": ("ij,j->i", [A, U, V], MULTIPLY_ADD, lambda a, b, out: out + a @ b),
    "transposed": ("ji,kj->ik", [A, X, Y], MULTIPLY_ADD, lambda a, b, out: out + a.T @ b.T),
    "sampled": ("ij,ik,kj->ij", [A, X, Y, Z], THREE_FACTORS, lambda s, a, b, o: o + s * (a @ b)),
    "mttkrp": (
        "ijk,jr,kr->ir",
        [CUBE, X, Y, Z],
        THREE_FACTORS,
        lambda t, b, c, out: out + np.einsum("ijk,jr,kr->ir", t, b, c),
    ),
    "diagonal": ("ii,i->i", [A, U, V], MULTIPLY_ADD, lambda a, b, out: out + np.diag(a) * b),
    "strided convolution": (
        "2*i+k;j+l,kl->ij",
        [A, FILTER, X[:3, :4]],
        MULTIPLY_ADD,
        lambda a, b, out: out + np.einsum("ijkl,kl->ij", windows(a), b),
    ),
    "terms that lack a loop": (
        "ij,i->i",
        [A, U, V],
        steps("math.tanh %a", "arith.subf %out, %0", "arith.addf %1, %b"),
        lambda a, b, out: out - np.tanh(a).sum(1) + 6 * b,
    ),
    "a sparse and a dense term": (
        "ij,i->i",
        [A, U, V],
        steps("arith.subf %b, %a", "arith.subf %out, %0"),
        lambda a, b, out: out - 6 * b + a.sum(1),
    ),
    "distances": (
        "ik,jk->ij",
        [X, A, Z],
        steps("arith.subf %a, %b", "arith.mulf %0, %0", "arith.addf %out, %1"),
        lambda a, b, out: out + ((a[:, None] - b) ** 2).sum(2),
    ),
    "attention scores": (
        "ij,i,j->i",
        [A, U, V, X[0]],
        steps("arith.addf %b, %c", "math.exp %0", "arith.mulf %a, %1", "arith.addf %2, %out"),
        lambda a, b, c, out: out + (a * np.exp(b[:, None] + c)).sum(1),
    ),
    "absent entries are 0": (
        "ij,j->ji",
        [A, U, Z],
        steps("math.exp %a", "arith.divf %b, %0"),
        lambda a, b, _: (b / np.exp(a)).T,
    ),
    "maximum": (
        "ij->j",
        [A.with_values(-abs(A.values)), U - 9],
        steps("arith.maximumf %a, %out"),
        lambda a, out: np.maximum(out, a.max(0)),
    ),
    "dense minimum": (
        "ij->i",
        [X, U - 1],
        steps("arith.minnumf %out, %a"),
        lambda a, out: np.minimum(out, a.min(1)),
    ),
    "product": ("ij->i", [X, U], steps("arith.mulf %out, %a"), lambda a, out: out * a.prod(1)),
    "product with absent entries": (
        "ij->i",
        [random_sparse(RNG, 6, 2, density=0.7), U],
        steps("arith.mulf %out, %a"),
        lambda a, out: out * a.prod(1),
    ),
    "recurrence": ("ij->i", [A, U], steps("math.sin %out", "arith.addf %0, %a"), recurrence),
    "index": (
        "ij->ij",
        [A, Z],
        steps(
            "linalg.index 1 : index",
            "arith.index_cast %0 : index to i32",
            "arith.sitofp %1 : i32 to f64",
            "arith.mulf %a, %2",
        ),
        lambda a, _: a * np.arange(6),
    ),
}


def with_vjp(graph, operands):
    """Adds `@main`, which gives the result of `@f` and the gradient for each operand."""
    types = [tensor(value) for value in operands]
    listed = ", ".join(types)
    names = [f"%x{position}" for position in range(len(types) + 1)]
    arguments = ", ".join(map(": ".join, zip(names, [*types, types[-1]], strict=True)))
    results = ", ".join(f"%all#{position}" for position in range(len(names)))
    return f"""{graph}
func.func @main({arguments}) -> ({types[-1]}, {listed}) {{
  %all:{len(names)} = sparse.vjp @f({", ".join(names)}) {{wrt = {list(range(len(types)))}}}
      : ({listed}, {types[-1]}) -> ({types[-1]}, {listed})
  return {results} : {types[-1]}, {listed}
}}"""


@pytest.mark.parametrize("name", DENSE_RESULTS)
def test_result_and_gradients(sparse_run, name):
    equation, operands, body, reference = DENSE_RESULTS[name]
    rng = np.random.default_rng(0)
    cotangent = rng.standard_normal(operands[-1].shape)
    graph = with_vjp(generic(equation, operands, body, name="f"), operands)
    suffixes = [".npy", *map(suffix_of, operands)]
    result, *gradients = sparse_run.evaluate(graph, [*operands, cotangent], suffixes)
    assert_close(result, reference(*map(dense, operands)), atol=1e-12)

    def loss(arguments):
        return np.vdot(cotangent, reference(*map(dense, arguments)))

    for position, (gradient, operand) in enumerate(zip(gradients, operands, strict=True)):
        direction = derivatives.random_direction(rng, operand)
        want = derivatives.slope(loss, {position: direction}, 1e-6)(operands)
        if isinstance(operand, Sparse):
            operand = Sparse(operand.coords, operand.values, operand.shape, gradient.layout)
        derivatives.assert_gradient(gradient, operand, direction, want, 1e-6, 1e-7)


def semiring(overlap="{}", left="{}", right="{}"):
    return (
        f"sparse_tensor.binary %a, %b : f64, f64 to f64 overlap={overlap} left={left} right={right}"
    )


def region(arguments, op):
    listed = ", ".join(f"{name}: f64" for name in arguments.split())
    return f"{{ ^bb0({listed}): %v = {op} : f64 \n sparse_tensor.yield %v : f64 }}"


PLUS = region("%x %y", "arith.addf %x, %y")
a, b = dense(A), dense(B)
PATHS = np.where(A.mask[:, :, None] & B.mask, a[:, :, None] + b, np.inf).min(1)

# By name: the equation, the inputs, the body, the pattern, and the values.
SPARSE_RESULTS = {
    "union": ("ij,ji->ij", [A, B], steps("arith.subf %a, %b"), A.mask | B.mask.T, a - b.T),
    "intersection": ("ij,ij->ij", [A, B], steps("arith.mulf %a, %b"), A.mask & B.mask, a * b),
    "both": (
        "ij,ij,ij->ij",
        [A, B, C],
        steps("arith.maximumf %a, %b", "arith.mulf %0, %c"),
        (A.mask | B.mask) & C.mask,
        np.maximum(a, b) * dense(C),
    ),
    "scaled by a sparse vector": (
        "ij,j->ij",
        [A, SPARSE_VECTOR],
        steps("arith.mulf %a, %b"),
        A.mask & SPARSE_VECTOR.mask,
        a * dense(SPARSE_VECTOR),
    ),
    "relu": (
        "ij->ij",
        [A],
        steps("arith.constant 0.0", "arith.cmpf ugt, %a, %0", "arith.select %1, %a, %0"),
        A.mask,
        np.maximum(a, 0),
    ),
    "product": ("ik,kj->ij", [A, B], MULTIPLY_ADD, A.mask @ B.mask, a @ b),
    "sampled": ("ij,ik,kj->ij", [A, X, Y], THREE_FACTORS, A.mask, a * (X @ Y)),
    "binary": (
        "ij,ij->ij",
        [A, B],
        steps(semiring(left="identity", right=region("%y", "math.exp %y"))),
        A.mask ^ B.mask,
        np.where(A.mask, a, np.exp(b)),
    ),
    "unary": (
        "ij->ij",
        [A],
        steps(
            f"sparse_tensor.unary %a : f64 to f64 present={region('%x', 'math.cos %x')} absent={{}}"
        ),
        A.mask,
        np.cos(a),
    ),
    "select": (
        "ij->ij",
        [A],
        """%i = linalg.index 0 : index
        %j = linalg.index 1 : index
        %r = sparse_tensor.select %a : f64 { ^bb0(%x: f64):
          %upper = arith.cmpi ult, %i, %j : index
          sparse_tensor.yield %upper : i1 }""",
        np.triu(A.mask, 1),
        a,
    ),
    "min-plus": (
        "ik,kj->ij",
        [A, B],
        steps(
            "arith.constant 0x7FF0000000000000",
            semiring(PLUS),
            f"sparse_tensor.reduce %1, %out, %0 : f64 {region('%x %y', 'arith.minimumf %x, %y')}",
        ),
        A.mask @ B.mask,
        PATHS,
    ),
    "product of stored entries": (
        "ij->i",
        [A],
        steps(
            "arith.constant 1.0",
            f"sparse_tensor.reduce %a, %out, %0 : f64 {region('%x %y', 'arith.mulf %x, %y')}",
        ),
        A.mask.any(1),
        np.where(A.mask, a, 1).prod(1),
    ),
}


def spread_out(value, step):
    """The same entries, `step` apart."""
    return Sparse(value.coords * step, value.values, tuple(size * step for size in value.shape))


@pytest.mark.parametrize("name", SPARSE_RESULTS)
def test_a_sparse_result_has_upstreams_pattern(sparse_run, name):
    """Where all inputs are sparse they are spread out, so that nothing dense would fit."""
    equation, inputs, body, pattern, values = SPARSE_RESULTS[name]
    want = Sparse.at(pattern, values)
    operands = [*inputs, nothing(*want.shape)]
    if all(isinstance(value, Sparse) for value in inputs):
        want, *operands = (spread_out(value, 20_000) for value in [want, *operands])
    graph = generic(equation, operands, body).replace("#csr>", "#dcsr>")
    (got,) = sparse_run.evaluate(graph, operands, [".npz"], "--memory-limit=64M")
    assert_close(got, want, atol=1e-12)


@pytest.mark.parametrize("op", ["addf", "mulf", "maximumf"])
def test_a_reduction_of_nothing_leaves_its_output(sparse_run, op):
    operands = [X[:, :0], U]
    graph = generic("ij->i", operands, steps(f"arith.{op} %a, %out"))
    assert_close(sparse_run.evaluate(graph, operands, [".npy"])[0], U)


def test_a_long_body_needs_no_deep_stack():
    body = steps("math.sin %a", *(f"math.sin %{step}" for step in range(20_000)))
    graph = generic("i->i", [U, V], body)
    assert (
        run_tool("sparse-opt", "--sparse-import", stdin=graph).stdout.count("sparse.sin") == 20_001
    )


@pytest.mark.parametrize("flag", [None, "-O0"])
def test_a_computed_factor_costs_only_the_entries(sparse_run, flag):
    edges = spread_out(A, 20_000)
    features = np.random.default_rng(0).standard_normal((edges.shape[0], 2))
    body = steps("arith.subf %b, %c", "math.absf %0", "arith.mulf %a, %1", "arith.addf %2, %out")
    operands = [edges, features, features, features[:, 0]]
    graph = generic("ij,ik,jk->i", operands, body)
    (got,) = sparse_run.evaluate(graph, operands, [".npy"], "--memory-limit=64M", flag)
    rows, columns = edges.coords
    want = features[:, 0].copy()
    np.add.at(want, rows, edges.values * abs(features[rows] - features[columns]).sum(1))
    assert_close(got, want, atol=1e-12)


@pytest.mark.parametrize("encoding", ["csc", "dcsr", "coo", "rows", "columns", "bsr"])
def test_every_format_multiplies_alike(sparse_run, encoding):
    graph = generic("ij,jk->ik", [A, X, Y], MULTIPLY_ADD, encoding)
    (got,) = sparse_run.evaluate(graph, [A, X, Y], [".npy"])
    assert_close(got, Y + a @ X, atol=1e-12)
