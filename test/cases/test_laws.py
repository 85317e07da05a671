"""Algebraic laws, on seeded random operands of whole numbers, for which they hold to the bit."""

import ast
import itertools

import numpy as np
import pytest
from support import graph
from support.compare import assert_close
from support.jobs import OPTIMISED, UNOPTIMISED, Job, run_jobs
from support.values import Sparse

# a, b and c are sparse and x and y dense, all n by n; v is a vector, i an index vector, and k
# a count from zero to n. A call is an op: `op[kind of result](operands, attributes)`, where the
# kind is by default that of the first operand.
LAWS = [
    "add(a, b) == add(b, a)",
    "add(add(a, b), c) == add(a, add(b, c))",
    "multiply(a, b) == multiply(b, a)",
    "multiply(a, add(b, c)) == add(multiply(a, b), multiply(a, c))",
    "subtract(a, b) == add(a, negate(b))",
    "to_dense[dense](add(a, b)) == add[dense](a, to_dense[dense](b))",
    "mask_as(subtract(add(a, b), b), a) == a",
    "mask_as[sparse](to_dense[dense](a), a) == a",
    "from_dense[sparse](to_dense[dense](from_dense[sparse](x))) == from_dense[sparse](x)",
    "from_coo[sparse](indices[coords](a), values[vector](a), shape[index](a)) == a",
    "with_values(a, values[vector](convert(a))) == a",
    "transpose(transpose(a)) == a",
    "transpose(add(a, b)) == add(transpose(a), transpose(b))",
    "transpose(matmul(a, b)) == matmul(transpose(b), transpose(a))",
    "transpose(matmul[dense](a, x)) == matmul(transpose(x), transpose(a))",
    "matmul(matmul(a, b), c) == matmul(a, matmul(b, c))",
    "matmul[dense](matmul(a, b), x) == matmul[dense](a, matmul[dense](b, x))",
    "matmul(a, add(b, c)) == add(matmul(a, b), matmul(a, c))",
    "matmul(a, eye[sparse](n, n)) == a",
    "matmul(diagonal[sparse](v), a) == multiply(a, v, axis=0)",
    "masked_matmul[sparse](x, y, a) == mask_as[sparse](matmul(x, y), a)",
    "sum[scalar](multiply(matmul[dense](a, x), y))"
    " == sum[scalar](multiply(x, matmul[dense](transpose(a), y)))",
    "sum[scalar](multiply(gather(x, i), y)) == sum[scalar](multiply(x, gather_grad(x, i, y)))",
    "scatter_add(x, i, y) == add(x, gather_grad(x, i, y))",
    "gather(a, i) == matmul(gather(eye[sparse](n, n), i), a)",
    "gather(a, i, axis=1) == transpose(gather(transpose(a), i))",
    "sum[vector](a, axes=[1]) == matmul[vector](a, full_like(v, 1))",
    "sum[scalar](diagonal[vector](matmul(a, b))) == sum[scalar](multiply(a, transpose(b)))",
    "concat(slice(a, zero, k, axis=1), slice(a, k, n, axis=1), axis=1) == a",
    "reshape[sparse](reshape[line](a), n, n) == a",
    "softmax(a) == softmax(add(a, v, axis=0))",
    "top_k(top_k(a, k=3), k=2) == top_k(a, k=2)",
]
TYPES = {
    "dense": "tensor<?x?xf64>",
    "vector": "tensor<?xf64>",
    "scalar": "tensor<f64>",
    "index": "tensor<?xi64>",
    "coords": "tensor<2x?xi64>",
    "line": "!sparse.coo<?xf64>",
}


class Writer:
    """Turns expressions into lines. Each sparse result has a layout drawn for it."""

    def __init__(self, rng, inputs):
        self.rng, self.lines = rng, []
        self.known = {name: (f"%{name}", graph.type_of(value)) for name, value in inputs.items()}

    def write(self, node):
        if isinstance(node, ast.Name):
            return self.known[node.id]
        if isinstance(node, ast.Constant):
            return node.value
        operands = [self.write(operand) for operand in node.args]
        attributes = {each.arg: ast.literal_eval(each.value) for each in node.keywords}
        name, type_ = node.func, operands[0][1]
        if isinstance(name, ast.Subscript):
            name, type_ = name.value, TYPES.get(name.slice.id, "!sparse.coo<?x?xf64>")
        if type_.startswith("!") and type_.endswith("<?x?xf64>"):
            type_ = f"!sparse.{self.rng.choice(['coo', 'csr'])}<?x?xf64>"
        result = f"%t{len(self.lines)}"
        self.lines.append(graph.operation([result], name.id, operands, attributes, [type_]))
        return result, type_


def draw_inputs(rng):
    n = rng.choice([1, 2, 5, 17, 70])

    def numbers(*shape):
        return rng.integers(-4, 5, shape).astype(np.float64)

    def sparse():
        # Some rows are empty and some full.
        density = rng.choice([0, 0.1, 0.5]) + (rng.random((n, 1)) < 0.1)
        return Sparse.at(rng.random((n, n)) < density, numbers(n, n), rng.choice(["coo", "csr"]))

    counts = {"zero": 0, "k": rng.integers(n + 1), "n": n}
    return (
        {name: sparse() for name in "abc"}
        | {"x": numbers(n, n), "y": numbers(n, n), "v": numbers(n), "i": rng.integers(-n, n, n)}
        | {name: np.array(count, np.int64) for name, count in counts.items()}
    )


def check_sides(results):
    left, right = results
    if isinstance(left, Sparse):
        left = Sparse(left.coords, left.values, left.shape, right.layout)
    assert_close(left, right)


def law_job(law, seed):
    rng, tree = np.random.default_rng(seed), ast.parse(law, mode="eval").body
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    inputs = {name: value for name, value in draw_inputs(rng).items() if name in used}
    writer = Writer(rng, inputs)
    sides = [writer.write(side) for side in (tree.left, *tree.comparators)]
    text = graph.function("main", list(writer.known.values()), writer.lines, sides)
    return Job(f"{law}, seed {seed}", text, list(inputs.values()), check_sides)


@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_laws_hold(sparse_run, device, mode):
    cases = enumerate(itertools.chain(*[LAWS] * 6))
    run_jobs(sparse_run, [law_job(law, [seed, len(mode.flags)]) for seed, law in cases], mode)
