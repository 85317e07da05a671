"""Work that moves from the edges to the nodes gives the same values, gradients and errors."""

import inspect
import re

import numpy as np
import pytest
from support.compare import assert_close, epsilon, expect, widen
from support.derivatives import assert_gradient, random_direction, slope
from support.jobs import Job, run_jobs
from support.values import DTYPES, Sparse

from cases import linear_layers as layers
from cases.edge_notation import NumPy, write
from cases.notation import ALIASES, f32, graph_case

WIDTH, OUT, RELATIONS = 8, 5, 3


# How many nodes there are, how many of them have edges, and how many edges.
GRAPHS = {
    "all nodes used": (4, 4, 40),
    "isolated nodes": (12, 5, 30),
    "few repeats": (40, 40, 6),
    "a huge table": (9000, 3, 12),
    "one edge": (3, 3, 1),
    "no edges": (3, 3, 0),
}
STATIC = {"static": lambda _: True, "dynamic": lambda _: False, "ones": lambda size: size == 1}


def make_inputs(layer, graph, dtype=np.float32, **given):
    """By the names of the layer's parameters."""
    rng = np.random.default_rng(17)
    nodes, used, edges = GRAPHS[graph]
    shapes = {
        "x": (nodes, WIDTH),
        "column": (nodes, 1),
        "heads": (nodes, 2, WIDTH // 2),
        "base": (nodes, OUT),
        "e": (edges, WIDTH),
        "s": (edges, 1),
        "by_head": (edges, 2, 1),
        "w": (WIDTH, OUT),
        "w_t": (OUT, WIDTH),
        "w2": (2 * WIDTH, OUT),
        "w3s": (3 * WIDTH + 1, OUT),
        "to_one": (WIDTH, 1),
        "weights": (RELATIONS, WIDTH, OUT),
        "b": (OUT,),
        "gain": (WIDTH,),
    }
    some = rng.permutation(nodes)[:used]
    inputs = {
        "source": rng.choice(some, edges) - nodes * rng.integers(2, size=edges),
        "target": rng.choice(some, edges),
        "relation": rng.integers(RELATIONS, size=edges),
    }
    names = list(inspect.signature(layer).parameters)[1:]
    inputs |= {n: rng.standard_normal(shapes[n]).astype(dtype) for n in names if n in shapes}
    return {name: (inputs | given)[name] for name in names}


def reference(layer, inputs):
    return layer(NumPy(), *map(widen, inputs))


def vjp_job(layer, inputs, sizes, name, tolerance=2e-5, clean=None):
    """`clean` are inputs that must give the same results."""
    rng = np.random.default_rng(1)
    inputs = list(inputs.values())
    exact = [widen(value) for value in (clean.values() if clean else inputs)]
    wrt = [position for position, value in enumerate(inputs) if value.dtype.kind != "i"]
    want = reference(layer, exact)
    dy = rng.standard_normal(want.shape).astype(inputs[0].dtype)

    def check(results):
        largest = np.abs(want).max(initial=0)
        assert_close(results[0], want.astype(dy.dtype), atol=tolerance * largest)
        for position, got in zip(wrt, results[1:], strict=True):
            direction = random_direction(rng, inputs[position])
            derivative = slope(
                lambda values: np.vdot(layer(NumPy(), *values), widen(dy)),
                {position: direction},
                1e-5,
            )
            assert_gradient(
                got, inputs[position], direction, derivative(exact), 4 * tolerance, 1e-6
            )

    text = write(layer, inputs, STATIC[sizes], wrt)
    return Job(f"{layer.__name__}, {name}, {sizes}", text, [*inputs, dy], check)


@pytest.mark.parametrize("graph", GRAPHS)
def test_values_and_gradients(sparse_run, device, graph):
    """The ways to declare sizes take turns."""
    turn = list(GRAPHS).index(graph)
    jobs = [
        vjp_job(layer, make_inputs(layer, graph), list(STATIC)[(turn + i) % len(STATIC)], graph)
        for i, layer in enumerate(layers.LAYERS)
    ]
    run_jobs(sparse_run, jobs)


SECOND = """
func.func private @energy(%x: !matrix, %w: !matrix, %j: tensor<?xi64>) -> !scalar {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = sparse.dim %x : (!matrix) -> tensor<i64>
  %last = scf.for %step = %c0 to %c2 step %c1 iter_args(%h = %x) -> !matrix {
    %h_j = sparse.gather %h, %j : (!matrix, tensor<?xi64>) -> !matrix
    %p = sparse.matmul %h_j, %w : !matrix
    %t = sparse.tanh %p : !matrix
    %m = sparse.matmul %t, %w : !matrix
    %next = sparse.segment_reduce %m, %j, %n {reduce = "mean"}
        : (!matrix, tensor<?xi64>, tensor<i64>) -> !matrix
    scf.yield %next : !matrix
  }
  %sum = sparse.sum %last : (!matrix) -> !scalar
  return %sum : !scalar
}
func.func private @force(%x: !matrix, %w: !matrix, %j: tensor<?xi64>) -> !matrix {
  %e, %f = sparse.grad @energy(%x, %w, %j) : (!matrix, !matrix, tensor<?xi64>) -> (!scalar, !matrix)
  return %f : !matrix
}
func.func @main(%x: !matrix, %w: !matrix, %j: tensor<?xi64>, %dw: !matrix) -> !matrix {
  %f, %df = sparse.jvp @force(%x, %w, %j, %dw) {wrt = [1]}
      : (!matrix, !matrix, tensor<?xi64>, !matrix) -> (!matrix, !matrix)
  return %df : !matrix
}"""


def test_a_second_derivative_through_a_loop(sparse_run, device):
    rng = np.random.default_rng(4)
    x, w, dw = (f32(rng.standard_normal(shape) / 2) for shape in [(6, 8), (8, 8), (8, 8)])
    j = rng.choice([0, 2, 5], 20)

    def energy(values):
        h, weight = values
        for _ in range(2):
            h = NumPy().segment_reduce(np.tanh(h[j] @ weight) @ weight, j, len(h), "mean")
        return h.sum()

    direction = random_direction(rng, x)
    want = slope(slope(energy, {0: direction}, 1e-4), {1: widen(dw)}, 1e-4)([widen(x), widen(w)])
    (got,) = sparse_run.evaluate(ALIASES + SECOND, [x, w, j, dw], [".npy"])
    assert_gradient(got, x, direction, want, 1e-4, 0)


def test_a_row_that_no_edge_reads_reaches_nothing(sparse_run, device):
    jobs = []
    for layer in [
        layers.linear,
        layers.chain,
        layers.difference,
        layers.scaled,
        layers.by_source_and_relation,
    ]:
        for graph in ["isolated nodes", "few repeats"]:
            clean = make_inputs(layer, graph)
            read = np.concatenate([clean[name] for name in ("source", "target") if name in clean])
            x = np.resize(f32([np.nan, np.inf]), clean["x"].shape)
            x[read] = clean["x"][read]
            jobs.append(vjp_job(layer, clean | {"x": x}, "dynamic", graph, clean=clean))
    run_jobs(sparse_run, jobs)


def test_an_infinite_weight_reaches_no_node_without_edges(sparse_run, device):
    infinite = {"w": np.full((WIDTH, OUT), np.inf, np.float32), "b": f32([np.inf] * OUT)}
    inputs = make_inputs(layers.summed, "isolated nodes", **infinite)
    values = list(inputs.values())
    (got,) = sparse_run.evaluate(write(layers.summed, values, STATIC["ones"]), values, [".npy"])
    assert not np.delete(got, inputs["target"], axis=0).any()
    assert not np.isfinite(got[inputs["target"]]).any()


def test_points_far_from_the_origin_keep_their_digits(sparse_run, device):
    jobs = []
    for dtype, far, tolerance in [(np.float32, 1e6, 2e-6), (np.float64, 1e13, 1e-13)]:
        inputs = make_inputs(layers.offsets, "all nodes used", dtype)
        inputs["x"] += dtype(far)
        values = list(inputs.values())
        steps = widen(inputs["x"][inputs["source"]] - inputs["x"][inputs["target"]])
        dy = np.random.default_rng(2).standard_normal((len(steps), OUT)).astype(dtype)
        wanted = [(steps @ inputs["w"]).astype(dtype), (steps.T @ dy).astype(dtype)]
        text = write(layers.offsets, values, STATIC["dynamic"], [3])
        jobs.append(Job(str(dtype), text, [*values, dy], expect(*wanted, atol=20 * tolerance)))
    run_jobs(sparse_run, jobs)


@pytest.mark.parametrize("element", ["f16", "bf16"])
def test_a_sum_of_products_in_16_bits_rounds_once(sparse_run, device, element):
    """The two halves of the weight nearly cancel, and all rows are nearly equal."""
    dtype = DTYPES[element]
    inputs = make_inputs(layers.both_ends, "all nodes used")
    x = (8 + inputs["x"] / 8).astype(dtype)
    w2 = np.concatenate([inputs["w2"][:WIDTH], -inputs["w2"][:WIDTH]]).astype(dtype)
    values = list((inputs | {"x": x, "w2": w2}).values())
    (got,) = sparse_run.evaluate(
        write(layers.both_ends, values, STATIC["static"]), values, [".npy"]
    )
    want = reference(layers.both_ends, values)
    assert_close(got, want.astype(dtype), rtol=epsilon(dtype), atol=1e-4)


def test_a_size_that_turns_out_to_be_one(sparse_run, device):
    one = np.array([2], np.int64)
    row = f32([range(WIDTH)])
    cases = [
        (layers.offsets, {"target": one}),
        (layers.scaled, {"source": one}),
        (layers.summed, {"source": one, "e": row}),
        (layers.summed, {"w": f32([[0.5]] * WIDTH)}),
        (layers.linear, {"w": f32([[0.5]] * WIDTH)}),
        (layers.gated, {"e": row, "gain": f32([3])}),
        (layers.split_heads, {"source": one, "gain": f32([3])}),
        (layers.by_source_and_relation, {"source": one}),
    ]
    jobs = []
    for layer, given in cases:
        inputs = make_inputs(layer, "isolated nodes", **given)
        # Of the sizes of 1, only that of `s` is declared.
        sizes = "dynamic" if "w" in given or "gain" in given else "ones"
        jobs.append(vjp_job(layer, inputs, sizes, f"with other {', '.join(given)}"))
    run_jobs(sparse_run, jobs)


HYBRID = """
!hybrid = !sparse.coo<?x?x?xf32, dense_dims = 1>
func.func private @messages(%a: !hybrid, %x: !matrix, %w: !matrix) -> !matrix {
  %n = sparse.dim %x : (!matrix) -> tensor<i64>
  %f = sparse.dim %x {axis = 1} : (!matrix) -> tensor<i64>
  %all = sparse.broadcast %x, %n, %n, %f
      : (!matrix, tensor<i64>, tensor<i64>, tensor<i64>) -> tensor<?x?x?xf32>
  %x_j = sparse.mask_as %all, %a : (tensor<?x?x?xf32>, !hybrid) -> !hybrid
  %rows = sparse.values %x_j : (!hybrid) -> !matrix
  %product = sparse.matmul %rows, %w : !matrix
  %hidden = sparse.tanh %product : !matrix
  %messages = sparse.matmul %hidden, %w : !matrix
  %m = sparse.with_values %a, %messages : (!hybrid, !matrix) -> !hybrid
  %y = sparse.sum %m {axes = [1]} : (!hybrid) -> !matrix
  return %y : !matrix
}
func.func private @of_edges(%a: !hybrid, %w: !matrix) -> !matrix {
  %rows = sparse.values %a : (!hybrid) -> !matrix
  %messages = sparse.matmul %rows, %w : !matrix
  %m = sparse.with_values %a, %messages : (!hybrid, !matrix) -> !hybrid
  %y = sparse.sum %m {axes = [1]} : (!hybrid) -> !matrix
  return %y : !matrix
}
func.func @main(%a: !hybrid, %x: !matrix, %w: !matrix) -> (!matrix, !matrix) {
  %y = func.call @messages(%a, %x, %w) : (!hybrid, !matrix, !matrix) -> !matrix
  %z = func.call @of_edges(%a, %w) : (!hybrid, !matrix) -> !matrix
  return %y, %z : !matrix, !matrix
}"""


def test_hybrid_values_on_a_pattern(sparse_run, device):
    rng = np.random.default_rng(3)
    mask = rng.random((9, 9)) < 0.5
    mask[2] = mask[:, 4] = False
    blocks = f32(rng.standard_normal((9, 9, WIDTH))) * mask[..., None]
    x, w = f32(rng.standard_normal((9, WIDTH))), f32(rng.standard_normal((WIDTH, WIDTH)))
    wanted = [f32(mask @ (np.tanh(x @ w) @ w)), blocks.sum(1) @ w]
    x[4] = np.nan
    run_jobs(sparse_run, [graph_case(HYBRID, [Sparse.at(mask, blocks), x, w], wanted, atol=1e-4)])


def test_a_gradient_that_is_declared_sparse(sparse_run, device):
    text = """
    !rows = !sparse.coo<?x?xf32, dense_dims = 1>
    func.func private @loss(%t: !matrix, %ids: tensor<?xi64>, %w: !matrix) -> !scalar {
      %rows = sparse.gather %t, %ids : (!matrix, tensor<?xi64>) -> !matrix
      %product = sparse.matmul %rows, %w : !matrix
      %sum = sparse.sum %product : (!matrix) -> !scalar
      return %sum : !scalar
    }
    func.func @main(%t: !matrix, %ids: tensor<?xi64>, %w: !matrix) -> (!scalar, !rows) {
      %l, %g = sparse.grad @loss(%t, %ids, %w)
          : (!matrix, tensor<?xi64>, !matrix) -> (!scalar, !rows)
      return %l, %g : !scalar, !rows
    }"""
    table, ids, w = f32(np.arange(8).reshape(4, 2)), np.array([3, 1, 3, 3]), f32([[1, 2], [3, 4]])
    counts = np.bincount(ids)
    wanted = [f32((table[ids] @ w).sum()), Sparse.at(counts > 0, f32(np.outer(counts, w.sum(1))))]
    run_jobs(sparse_run, [graph_case(text, [table, ids, w], wanted)])


def ones(*shape):
    return np.ones(shape, np.float32)


OUT_OF_RANGE = np.array([0] * 29 + [12])
FAILURES = {
    "a source": (layers.joined, {"source": OUT_OF_RANGE}, "sparse.gather: .*12"),
    "an index before a size": (
        layers.joined,
        {"source": OUT_OF_RANGE, "target": OUT_OF_RANGE + 1, "w3s": ones(2, 2)},
        "sparse.gather: .*13",
    ),
    "parts of unequal length": (layers.joined, {"e": ones(1, WIDTH)}, "sparse.concat: cannot join"),
    "a weight that is too high": (
        layers.difference,
        {"w2": ones(17, OUT)},
        "sparse.matmul: .*30x16",
    ),
    "a bias": (layers.linear, {"b": ones(3)}, "sparse.add: .*30x5"),
    "heads": (layers.split_heads, {"heads": ones(1, 3, 3)}, "sparse.reshape: cannot reshape 30x8"),
    "a target": (layers.summed, {"target": OUT_OF_RANGE}, "sparse.segment_reduce: .*12"),
    "too few targets": (
        layers.summed,
        {"target": OUT_OF_RANGE[:3]},
        "sparse.segment_reduce: .*30x5",
    ),
    "a relation": (
        layers.by_source_and_relation,
        {"relation": OUT_OF_RANGE},
        "sparse.grouped_matmul",
    ),
}


@pytest.mark.parametrize("name", FAILURES)
def test_the_same_message_with_and_without_the_optimiser(sparse_run, device, name):
    layer, wrong, message = FAILURES[name]
    inputs = make_inputs(layer, "isolated nodes")
    text = write(layer, list(inputs.values()), STATIC["ones"])
    flags = sparse_run.input_flags((inputs | wrong).values())
    unoptimised = sparse_run.error(text, "-O0", *flags)
    assert re.search(message, unoptimised)
    assert sparse_run.error(text, *flags) == unoptimised
