"""Wherever the partition puts a row, it keeps the user's number."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from support.files import assert_same, from_scipy

from distributed.test_like_one_process import TYPES, applying
from distributed.test_partition import grid, shuffled
from distributed.test_runs import function

MATRIX = shuffled(grid(24))
NODES, WIDTH = MATRIX.shape[0], 3


def whole_numbers(*shape):
    """Few, so that many are equal."""
    return np.random.default_rng(shape).integers(1, 4, shape).astype(float)


def weighted():
    matrix = MATRIX.copy()
    matrix.data = whole_numbers(matrix.nnz)
    return matrix


def evaluate(run, arguments, inputs, results, body, *flags):
    """`results` has the type of each value that `body` makes, by its name."""
    names, types = ", ".join(f"%{name}" for name in results), ", ".join(results.values())
    graph = TYPES + function(arguments, types, f"{body}\nreturn {names} : {types}")
    graph += """func.func private @largest(%a: !a, %x: !x) -> !x {
      %y = sparse.matmul %a, %x {reduce = "max"} : (!a, !x) -> !x
      return %y : !x
    }
    func.func private @attend(%a: !a, %x: !x, %seed: tensor<i64>) -> !x {
      %t = sparse.transpose %x : !x
      %scores = sparse.masked_matmul %x, %t, %a : (!x, !x, !a) -> !a
      %weights = sparse.softmax %scores : !a
      %kept = sparse.dropout %weights, %seed {rate = 0.4} : !a
      %y = sparse.matmul %kept, %x : (!a, !x) -> !x
      return %y : !x
    }"""
    suffixes = [".npz" if "!a" in each or "sparse" in each else ".npy" for each in results.values()]
    return dict(zip(results, run.evaluate(graph, inputs, suffixes, *flags), strict=True))


NUMBERED = """%n = sparse.dim %a : (!a) -> tensor<i64>
    %rows = sparse.iota %n : !v
    %counted = sparse.multiply %x, %rows {axis = 0} : (!x, !v) -> !x
    %eye = sparse.eye %n, %n : !a
    %looped = sparse.add %a, %eye : (!a, !a) -> !sparse.coo<?x?xf64>
    %running = sparse.cumsum %x : !x
    %stored = sparse.values %a : (!a) -> !v
    %more = sparse.values %looped : (!sparse.coo<?x?xf64>) -> !v
    %relabelled = sparse.with_values %a, %u : (!a, !v) -> !a
    %taken = sparse.gather %x, %at : (!x, !i) -> !x
    %masked = sparse.multiply %x, %whole : !x
    %common = sparse.multiply %a, %b : !a
    %product = sparse.matmul %a, %whole : (!a, !x) -> !x
    %t = sparse.transpose %whole : !x
    %scores = sparse.masked_matmul %x, %t, %a : (!x, !x, !a) -> !a
    %columns = sparse.sum %a {axes = [0]} : (!a) -> !v
    %scaled = sparse.divide %a, %columns : (!a, !v) -> !a
    %mixed = sparse.add %scaled, %b : !a
    %dense = sparse.to_dense %a : (!a) -> !x
    %first = sparse.argmax %dense {axis = 1} : (!x) -> !i
    %largest, %winners = sparse.vjp @largest(%a, %x, %whole) {wrt = [1]}
        : (!a, !x, !x) -> (!x, !x)"""


def test_ops_that_count_rows(partitioned, device):
    a, x, whole = weighted(), whole_numbers(NODES, WIDTH), whole_numbers(WIDTH, NODES).T
    b, u = scipy.sparse.triu(a.T, format="csr"), np.arange(float(a.nnz))
    at = np.random.default_rng(1).integers(-NODES, NODES, 50)
    rows, columns = a.nonzero()
    products = a.toarray()[:, :, None] * x
    winners = np.zeros_like(x)
    for feature, chosen in enumerate(products.argmax(1).T):
        gains = a.toarray()[np.arange(NODES), chosen] * whole[:, feature]
        np.add.at(winners[:, feature], chosen, gains)

    def at_entries(values):
        return scipy.sparse.csr_array((values, a.indices, a.indptr), a.shape)

    wanted = {
        "counted": ("!x", x * np.arange(NODES)[:, None]),
        "looped": ("!sparse.coo<?x?xf64>", a + scipy.sparse.eye_array(NODES)),
        "running": ("!x", x.cumsum(0)),
        "stored": ("!v", a.data),
        "more": ("!v", (a + scipy.sparse.eye_array(NODES)).sorted_indices().data),
        "relabelled": ("!a", at_entries(u)),
        "taken": ("!x", x[at]),
        "masked": ("!x", x * whole),
        "common": ("!a", a * b),
        "product": ("!x", a @ whole),
        "scores": ("!a", at_entries((x[rows] * whole[columns]).sum(1))),
        "mixed": ("!a", at_entries(a.data / a.sum(0)[columns]) + b),
        "first": ("!i", a.toarray().argmax(1)),
        "largest": ("!x", products.max(1)),
        "winners": ("!x", winners),
    }
    found = evaluate(
        partitioned(3),
        ["*%a: !a", "*%x: !x", "*%u: !v", "*%at: !i", "%whole: !x", "%b: !a"],
        [from_scipy(a), x, u, at, whole, from_scipy(b)],
        {name: type_ for name, (type_, _) in wanted.items()},
        NUMBERED,
        "--partition=metis",
    )
    for name, (_, want) in wanted.items():
        assert_same(found[name], from_scipy(want) if scipy.sparse.issparse(want) else want, name)


RANDOM = """%sizes = sparse.shape %x : (!x) -> tensor<2xi64>
    %single = sparse.cast %x : (!x) -> !f
    %uniform = sparse.random_uniform %seed, %sizes : (tensor<i64>, tensor<2xi64>) -> !f
    %normal = sparse.random_normal %seed, %sizes : (tensor<i64>, tensor<2xi64>) -> !f
    %double = sparse.random_normal %seed, %sizes : (tensor<i64>, tensor<2xi64>) -> !x
    %shifted = sparse.add %single, %uniform : !f
    %noisy = sparse.add %single, %normal : !f
    %noisier = sparse.add %x, %double : !x
    %thinned = sparse.dropout %x, %seed {rate = 0.5} : !x
    %fewer = sparse.dropout %a, %seed {rate = 0.5} : !a
    %attended, %dx = sparse.vjp @attend(%a, %x, %seed, %x) {wrt = [1]}
        : (!a, !x, tensor<i64>, !x) -> (!x, !x)""".replace("!f", "tensor<?x?xf32>")


@pytest.mark.parametrize(("width", "flags"), [(3, []), (8, ["-O0"])])
def test_random_numbers_are_those_of_one_process(sparse_run, partitioned, device, width, flags):
    results = dict.fromkeys(["shifted", "noisy"], "tensor<?x?xf32>") | {"fewer": "!a"}
    results |= dict.fromkeys(["noisier", "thinned", "attended", "dx"], "!x")
    inputs = [from_scipy(weighted()), whole_numbers(NODES, width), np.array(11)]
    job = ["*%a: !a", "*%x: !x", "%seed: tensor<i64>"], inputs, results, RANDOM, *flags
    found, want = evaluate(partitioned(3), *job, "--partition=metis"), evaluate(sparse_run, *job)
    for name in ("attended", "dx"):
        np.testing.assert_allclose(found.pop(name), want[name], rtol=1e-10, atol=1e-10)
    for name, value in found.items():
        assert_same(value, want[name], name)


def test_a_seed_may_name_its_rows(sparse_run, device):
    graph = function(
        ["%x: !x", "%seed: tensor<?xi64>"],
        "!x",
        "%y = sparse.dropout %x, %seed {rate = 0.5} : (!x, tensor<?xi64>) -> !x\nreturn %y : !x",
    )
    x, rows = np.ones((40, 5)), np.array([30, -2, 7, 7])
    (whole,) = sparse_run.evaluate(graph, [x, np.array([3, 0])], [".npy"])
    (some,) = sparse_run.evaluate(graph, [x[:4], np.array([3, 10, *rows])], [".npy"])
    np.testing.assert_array_equal(some, whole[2 + rows])
    flags = sparse_run.input_flags([x, np.array([3, 10, *rows])])
    assert "a number for each row" in sparse_run.error(graph, *flags)


@pytest.mark.parametrize("preconditioner", ["amg", "ilu"])
def test_a_system_is_solved_in_the_users_numbering(partitioned, device, preconditioner):
    a, b = 5 * scipy.sparse.eye_array(NODES) - MATRIX, whole_numbers(NODES)
    options = f'method = "cg", preconditioner = "{preconditioner}"'
    body = f"%x = sparse.solve %a, %b {{{options}}} : (!a, !v) -> !v"
    job = ["*%a: !a", "*%b: !v"], [from_scipy(a), b], {"x": "!v"}, body, "--partition=metis"
    want = scipy.sparse.linalg.spsolve(a.tocsc(), b)
    np.testing.assert_allclose(evaluate(partitioned(3), *job)["x"], want, rtol=1e-8)


# Of two ranks one has the even rows and one the odd ones, so the first flaw is on either in turn.
COLUMN = str([[1]] * 6)


@pytest.mark.parametrize(
    ("graph", "inputs", "message"),
    [
        (
            applying("cross_entropy", ["*%x: !x", "%l: !i"], "!s"),
            [COLUMN, "[0, 0, 0, 7, 8, 0]"],
            "label 7 at position 3 ",
        ),
        (
            applying("gather", ["*%x: !x", "*%i: !i"], "!x"),
            [COLUMN, "[0, 0, 9, 8, 0, 0]"],
            "index 9 at position 2 ",
        ),
        (
            applying("segment_reduce", ["*%x: !x", "*%i: !i", "%n: tensor<i64>"], "!x"),
            [COLUMN, "[0, 0, 0, 9, 8, 0]", "2"],
            "index 9 at position 3 ",
        ),
        (
            applying("divide", ["*%x: !m", "*%y: !n"], "!m"),
            [str([[1, 1], [0, 1]] * 3), str([[1, 1]] * 3 + [[1, 0]] * 3)],
            "at position 5",
        ),
        (
            function(["*%x: !v", "%y: !v"], "", "sparse.expect_close %x, %y : !v\nreturn"),
            ["[1, 1, 1, 1, 1, 1]", "[1, 2, 1, 3, 3, 3]"],
            "4 of 6 elements differ; the worst is at (3)",
        ),
    ],
    ids=["label", "gather", "segment", "divisor", "close"],
)
def test_errors_name_the_users_first_row(scrambled, device, graph, inputs, message):
    assert message in scrambled(2, 6).error(TYPES + graph, *(f"--input={x}" for x in inputs))
