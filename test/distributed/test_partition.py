"""`--partition`: what it saves, and the graphs that it must cope with."""

import json

import numpy as np
import pytest
import scipy.sparse
from support.files import from_scipy

from distributed.test_like_one_process import TYPES
from distributed.test_runs import PRODUCT, function


def grid(side):
    line = scipy.sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, "csr")


def shuffled(matrix):
    rows, columns = (np.random.default_rng(size).permutation(size) for size in matrix.shape)
    return scipy.sparse.csr_array(matrix)[rows][:, columns].sorted_indices()


WIDTH = 64


def rows_sent(run, graph, inputs, *flags):
    """The result, and the traffic of a call in rows of features."""
    (result,) = run.evaluate(graph, inputs, [".npy"], "--benchmark=1", "--report=r.json", *flags)
    return result, json.loads((run.folder / "r.json").read_text())["sent_bytes"] / (8 * WIDTH)


def test_a_shuffled_mesh_costs_what_an_ordered_one_does(partitioned):
    # Too large for METIS to get it whole.
    ordered = grid(190)
    x = np.random.default_rng(0).random((190**2, WIDTH))
    matrix = shuffled(ordered)
    _, in_order = rows_sent(partitioned(4), PRODUCT, [from_scipy(ordered), x])
    # One line in each direction at each of three borders, and the numbers of those rows.
    assert in_order == pytest.approx(6 * 190, rel=0.05)
    first, again = (rows_sent(partitioned(4), PRODUCT, [from_scipy(matrix), x]) for _ in range(2))
    assert first[0] == pytest.approx((matrix @ x).sum(), rel=1e-12)
    assert first[1] < 1.3 * in_order
    assert first == again


LAYER = TYPES + function(
    ["*%x: !x", "*%source: !i", "*%target: !i", "*%weight: !v"],
    "!x",
    """%n = sparse.dim %x : (!x) -> tensor<i64>
    %xs = sparse.gather %x, %source : (!x, !i) -> !x
    %m = sparse.multiply %xs, %weight {axis = 0} : (!x, !v) -> !x
    %y = sparse.segment_reduce %m, %target, %n : (!x, !i, tensor<i64>) -> !x
    return %y : !x""",
)


def test_edges_follow_their_nodes(partitioned, device):
    random = np.random.default_rng(0)
    target, source = random.permutation(np.array(shuffled(grid(40)).nonzero(), np.int64), axis=1)
    x, weight = random.random((1600, WIDTH)), random.random(len(source))
    want = scipy.sparse.coo_array((weight, (target, source))) @ x
    inputs = [x, source, target, weight]
    y, sent = rows_sent(partitioned(3), LAYER, inputs)
    np.testing.assert_allclose(y, want, rtol=1e-12)
    assert sent < 0.1 * rows_sent(partitioned(3), LAYER, inputs, "--partition=rows")[1]


def test_weights_lie_with_their_entries(partitioned, device):
    graph = function(
        ["*%a: !a", "*%weights: !x"],
        "!x",
        """%b = sparse.with_values %a, %weights : (!a, !x) -> !h
        %y = sparse.sum %b {axes = [1]} : (!h) -> !x
        return %y : !x""".replace("!h", "!sparse.csr<?x?x?xf64, dense_dims = 1>"),
    )
    a = shuffled(grid(20))
    weights = np.random.default_rng(0).random((a.nnz, WIDTH))
    y, sent = rows_sent(partitioned(3), graph, [from_scipy(a), weights])
    np.testing.assert_allclose(y, np.add.reduceat(weights, a.indptr[:-1]), rtol=1e-12)
    assert sent < 0.1 * a.nnz


def test_the_edges_of_a_hub_are_shared(partitioned, device):
    source, target = np.arange(90) % 30, np.where(np.arange(90) < 80, 29, 3)
    x, weight = np.arange(60.0).reshape(30, 2), np.arange(90.0)
    (y,) = partitioned(3).evaluate(LAYER, [x, source, target, weight], [".npy"])
    np.testing.assert_array_equal(y, scipy.sparse.coo_array((weight, (target, source))) @ x)


def awkward_matrices():
    """Each has sizes of its own, and so its own partition."""
    random = np.random.default_rng(0)
    leaves = np.arange(1, 40_000)
    yield scipy.sparse.coo_array((np.ones(39_999), (0 * leaves, leaves)), (40_000, 40_000))
    yield scipy.sparse.block_diag([grid(9), scipy.sparse.coo_array((34_000, 34_000))])
    yield scipy.sparse.triu(grid(20))
    yield scipy.sparse.kron(grid(15), np.ones((1, 2)))
    yield scipy.sparse.coo_array(random.random((700, 700)) < 0.02, dtype=float)
    yield scipy.sparse.coo_array((7, 7))
    yield from (scipy.sparse.coo_array(np.ones((size, size))) for size in (1, 2, 5))


@pytest.mark.parametrize("flags", [[], ["--partition=metis"]], ids=["default", "metis"])
def test_awkward_graphs(partitioned, device, flags):
    arguments, body, inputs, wanted = [], [], [], []
    for i, a in enumerate(map(shuffled, awkward_matrices())):
        x = np.arange(2.0 * a.shape[1]).reshape(-1, 2)
        arguments += [f"*%a{i}: !a", f"*%x{i}: !x"]
        body.append(f"""%y{i} = sparse.matmul %a{i}, %x{i} : (!a, !x) -> !x
            %t{i} = sparse.transpose %a{i} : !a
            %z{i} = sparse.matmul %t{i}, %y{i} : (!a, !x) -> !x""")
        inputs += [from_scipy(a), x]
        wanted.append(a.T @ (a @ x))
    types = ", ".join(["!x"] * len(wanted))
    body.append(f"return {', '.join(f'%z{i}' for i in range(len(wanted)))} : {types}")
    graph = function(arguments, types, "\n".join(body))
    found = partitioned(4).evaluate(graph, inputs, [".npy"] * len(wanted), *flags)
    for got, want in zip(found, wanted, strict=True):
        np.testing.assert_array_equal(got, want)


def test_one_process_takes_the_flag_and_checks_it(sparse_run):
    inputs = ["--input=[[1, 2], [0, 3]]", "--input=[[1], [1]]"]
    assert sparse_run(PRODUCT, *inputs, "--partition=metis").stdout == "6\n"
    assert "expected metis or rows" in sparse_run.error(PRODUCT, *inputs, "--partition=cols")
