"""Functions on edges become kernels that store no tensor of edges x features."""

import itertools
import json

import numpy as np
import pytest
from support.compare import assert_same_bits, expect
from support.jobs import OPTIMISED, Job, Mode, Pack, run_jobs
from support.values import DTYPES, Sparse

NODES = 50
MODES = [
    OPTIMISED,
    Mode("avx2_wide", (), {"SPARSE_CPU_ISA": "avx2", "SPARSE_WIDE_INDICES": "1"}),
    Mode("portable", (), {"SPARSE_CPU_ISA": "portable", "SPARSE_DEBUG_MEMORY": "1"}),
]


def layer(rank, element, reduce, weight=None):
    """y = reduce(w * tanh(a * x[source] - x[target])), and the gradients of x, w and a."""
    rows = f"tensor<{'?x' * rank}{element}>"
    return f"""!rows = {rows}
    !weight = {weight or rows}
    !index = tensor<?xi64>
    func.func private @f(%x: !rows, %w: !weight, %a: !rows, %source: !index, %target: !index)
        -> !rows {{
      %xs = sparse.gather %x, %source : (!rows, !index) -> !rows
      %xt = sparse.gather %x, %target : (!rows, !index) -> !rows
      %scaled = sparse.multiply %a, %xs : !rows
      %d = sparse.subtract %scaled, %xt : !rows
      %t = sparse.tanh %d : !rows
      %m = sparse.multiply %w, %t : (!weight, !rows) -> !rows
      %n = sparse.dim %x : (!rows) -> tensor<i64>
      %y = sparse.segment_reduce %m, %target, %n {{reduce = "{reduce}"}}
          : (!rows, !index, tensor<i64>) -> !rows
      return %y : !rows
    }}
    func.func @main(%x: !rows, %w: !weight, %a: !rows, %source: !index, %target: !index, %dy: !rows)
        -> (!rows, !rows, !weight, !rows) {{
      %y, %dx, %dw, %da = sparse.vjp @f(%x, %w, %a, %source, %target, %dy) {{wrt = [0, 1, 2]}}
          : (!rows, !weight, !rows, !index, !index, !rows) -> (!rows, !rows, !weight, !rows)
      return %y, %dx, %dw, %da : !rows, !rows, !weight, !rows
    }}"""


def summed_to(value, shape):
    axes = tuple(axis for axis, size in enumerate(shape) if size == 1)
    return value.sum(axes, keepdims=True)


def by_index(values, index, shape, combine=np.add, start=0.0):
    result = np.full(shape, start)
    combine.at(result, index, values)
    return result


def reference(reduce, x, w, a, source, target, dy):
    t = np.tanh(a * x[source] - x[target])
    m = w * t
    count = by_index(1, target, (len(x),) + (1,) * (x.ndim - 1))
    if reduce in ("sum", "mean"):
        scale = 1 / np.maximum(count, 1) if reduce == "mean" else 1
        y, dm = by_index(m, target, x.shape) * scale, (dy * scale)[target]
    else:
        combine, start = (np.maximum, -np.inf) if reduce == "max" else (np.minimum, np.inf)
        y = np.where(count > 0, by_index(m, target, x.shape, combine, start), 0)
        is_chosen = m == y[target]
        dm = is_chosen * (dy / np.maximum(by_index(is_chosen, target, x.shape), 1))[target]
    dd = dm * w * (1 - t * t)
    dx = by_index(dd * a, source, x.shape) - by_index(dd, target, x.shape)
    return y, dx, summed_to(dm * t, w.shape), summed_to(dd * x[source], a.shape)


def edges_of(rng, count):
    """Node 3 is a hub at both ends, and the last nodes are isolated."""
    source, target = rng.integers(0, NODES - 5, (2, count))
    source[rng.random(count) < 0.6] = 3
    target[rng.random(count) < 0.6] = 3
    return source, target


def layer_job(reduce, features, weight, parameter, count, element="f64", is_static=False):
    rng = np.random.default_rng(count + sum(features))
    source, target = edges_of(rng, count)
    if count % 2:
        target.sort()
    x, dy = rng.normal(size=(2, NODES, *features))
    w, a = rng.normal(size=(count, *weight)), rng.normal(size=(1, *parameter))
    x, w, a, dy = (each.astype(DTYPES[element]) for each in (x, w, a, dy))
    wanted = reference(
        reduce, *(each.astype(float) for each in (x, w, a)), source, target, dy.astype(float)
    )
    unit = {"f64": 1e-12, "f32": 1e-5, "f16": 1e-2}[element]

    def check(results):
        for got, want in zip(results, wanted, strict=True):
            atol = unit * np.abs(want).max(initial=0)
            expect(want.astype(DTYPES[element]), atol=atol)([got])

    type_ = f"tensor<?x{'x'.join(map(str, weight))}x{element}>" if is_static else None
    name = f"{reduce} of {count} x {features}, weight {weight}, parameter {parameter}, {element}"
    return Job(
        name, layer(1 + len(features), element, reduce, type_), [x, w, a, source, target, dy], check
    )


def layer_jobs():
    shapes = [
        ((40,), (40,), (40,)),
        ((19,), (1,), (19,)),
        ((32,), (1,), (32,)),
        ((8,), (8,), (1,)),
        ((3,), (1,), (3,)),
        ((3, 20), (3, 1), (3, 20)),
        ((3, 20), (1, 20), (3, 1)),
        ((4, 4), (4, 4), (1, 1)),
        ((2, 3, 5), (2, 1, 5), (1, 3, 5)),
        # More features than a warp of a GPU takes at once.
        ((131,), (1,), (131,)),
        ((2, 132), (1, 1), (1, 132)),
    ]
    reductions = itertools.cycle(["sum", "max", "mean", "min", "sum"])
    for shape, count, is_static in itertools.product(shapes, [0, 1, 101, 9000], [False, True]):
        yield layer_job(next(reductions), *shape, count, is_static=is_static)
    for element, shape in itertools.product(["f32", "f16"], shapes[:2]):
        yield layer_job("sum", *shape, 300, element, is_static=True)


@pytest.mark.sanitize
@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
def test_any_size_may_turn_out_to_be_one(sparse_run, device, mode):
    run_jobs(sparse_run, list(layer_jobs()), mode)


def test_hubs_give_the_same_bits_on_any_number_of_threads(sparse_run):
    pack = Pack(
        [layer_job(reduce, (40,), (1,), (40,), 30_000, "f32", True) for reduce in ("sum", "max")]
    )
    one, three = (pack.evaluate(sparse_run, Mode("", (f"--threads={n}",))) for n in (1, 3))
    for got, want in zip(itertools.chain(*one), itertools.chain(*three), strict=True):
        assert_same_bits(got, want)


def peak_bytes(sparse_run, text, inputs, suffixes):
    sparse_run.evaluate(text, inputs, suffixes, "--benchmark=1", "--report=report.json")
    return json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"]


@pytest.mark.parametrize("reduce", ["sum", "max"])
@pytest.mark.parametrize("is_static", [False, True])
def test_nothing_of_edges_times_features_is_stored(sparse_run, device, reduce, is_static):
    job = layer_job(reduce, (128,), (1,), (128,), 20_000, "f32", is_static)
    assert peak_bytes(sparse_run, job.text, job.inputs, [".npy"] * 4) < 20_000 * 128 * 4 / 4


HYBRID = """!rows = tensor<?x64xf64>
!edges = !sparse.csr<?x?x64xf64, dense_dims = 1>
func.func private @f(%x: !rows, %a: !sparse.csr<?x?xf64>) -> !rows {
  %column = sparse.reshape %x : (!rows) -> tensor<?x1x64xf64>
  %row = sparse.reshape %x : (!rows) -> tensor<1x?x64xf64>
  %xt = sparse.mask_as %column, %a : (tensor<?x1x64xf64>, !sparse.csr<?x?xf64>) -> !edges
  %xs = sparse.mask_as %row, %a : (tensor<1x?x64xf64>, !sparse.csr<?x?xf64>) -> !edges
  %d = sparse.subtract %xs, %xt : !edges
  %t = sparse.tanh %d : !edges
  %y = sparse.sum %t {axes = [1]} : (!edges) -> !rows
  return %y : !rows
}
func.func @main(%x: !rows, %a: !sparse.csr<?x?xf64>, %dy: !rows) -> (!rows, !rows) {
  %y, %dx = sparse.vjp @f(%x, %a, %dy) : (!rows, !sparse.csr<?x?xf64>, !rows) -> (!rows, !rows)
  return %y, %dx : !rows, !rows
}"""


def test_hybrid_values_reach_the_same_kernels(sparse_run, device):
    rng = np.random.default_rng(0)
    mask = rng.random((300, 300)) < 0.5
    x, dy = rng.normal(size=(2, 300, 64))
    target, source = np.nonzero(mask)
    one = np.ones((1, 1))
    inputs = [x, Sparse.at(mask, np.ones(mask.shape), "csr"), dy]
    wanted = reference("sum", x, one, one, source, target, dy)[:2]
    run_jobs(sparse_run, [Job("hybrid", HYBRID, inputs, expect(*wanted, atol=1e-11))])
    assert peak_bytes(sparse_run, HYBRID, inputs, [".npy"] * 2) < len(source) * 64 * 8 / 4


STEPS = """!rows = tensor<?x64xf64>
!index = tensor<?xi64>
func.func private @f(%x: !rows, %source: !index, %target: !index) -> !rows {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %n = sparse.dim %x : (!rows) -> tensor<i64>
  %y = scf.for %i = %zero to %three step %one iter_args(%h = %x) -> !rows {
    %xs = sparse.gather %h, %source : (!rows, !index) -> !rows
    %xt = sparse.gather %h, %target : (!rows, !index) -> !rows
    %d = sparse.subtract %xs, %xt : !rows
    %t = sparse.tanh %d : !rows
    %next = sparse.segment_reduce %t, %target, %n {reduce = "mean"}
        : (!rows, !index, tensor<i64>) -> !rows
    scf.yield %next : !rows
  }
  return %y : !rows
}
func.func @main(%x: !rows, %source: !index, %target: !index, %dy: !rows) -> !rows {
  %y, %dx = sparse.vjp @f(%x, %source, %target, %dy)
      : (!rows, !index, !index, !rows) -> (!rows, !rows)
  return %dx : !rows
}"""


def test_a_loop_keeps_only_its_nodes_for_the_backward_pass(sparse_run, device):
    rng = np.random.default_rng(0)
    edges = edges_of(rng, 20_000)
    x, dy = rng.normal(size=(2, NODES, 64))
    one = np.ones((1, 1))
    states = [x]
    for _ in range(2):
        states.append(reference("mean", states[-1], one, one, *edges, dy)[0])
    dx = dy
    for state in reversed(states):
        dx = reference("mean", state, one, one, *edges, dx)[1]
    inputs = [x, *edges, dy]
    run_jobs(sparse_run, [Job("steps", STEPS, inputs, expect(dx, atol=1e-11))])
    assert peak_bytes(sparse_run, STEPS, inputs, [".npy"]) < 20_000 * 64 * 8 / 2


@pytest.mark.parametrize(
    ("position", "op", "line"), [(3, "gather", "%xs ="), (4, "gather", "%xt =")]
)
def test_a_bad_index_names_itself_and_its_place(sparse_run, device, position, op, line):
    job = layer_job("sum", (16,), (16,), (16,), 100)
    job.inputs[position][7] = NODES
    number = 1 + next(i for i, text in enumerate(job.text.splitlines()) if line in text)
    message = sparse_run.error(job.text, *sparse_run.input_flags(job.inputs))
    assert f"graph.mlir:{number}:" in message
    assert f"sparse.{op}" in message
    assert f"index {NODES} at position 7" in message


def test_rows_of_a_table_that_is_updated_are_read_first(sparse_run):
    """Reading them later would keep the old table alive, and cost a copy of it."""
    text = """!rows = tensor<?x16xf32>
    func.func @main(%n: tensor<i64>, %index: tensor<?xi64>) -> tensor<16xf32> {
      %table = sparse.iota %n : (tensor<i64>) -> !rows
      %rows = sparse.gather %table, %index : (!rows, tensor<?xi64>) -> !rows
      %updated = sparse.scatter_add %table, %index, %rows : (!rows, tensor<?xi64>, !rows) -> !rows
      %again = sparse.gather %updated, %index : (!rows, tensor<?xi64>) -> !rows
      %product = sparse.multiply %rows, %again : !rows
      %sum = sparse.sum %product {axes = [0]} : (!rows) -> tensor<16xf32>
      return %sum : tensor<16xf32>
    }"""
    inputs = [np.array(200_000), np.array([2, 3])]
    run_jobs(sparse_run, [Job("update", text, inputs, expect(np.full(16, 26, np.float32)))])
    assert peak_bytes(sparse_run, text, inputs, [".npy"]) < 1.5 * 200_000 * 16 * 4


def test_an_index_that_changes_in_one_place_gets_a_new_plan(sparse_run, device):
    """The third job finds the plans of the first two, and the others must not."""
    job = layer_job("sum", (16,), (1,), (16,), 4000 if device == "cpu" else 70_000)
    jobs = [job] * 3
    for position in (1001, 3999, 17):
        inputs = [each.copy() for each in job.inputs]
        inputs[3][position] = inputs[4][position] = NODES - 1
        jobs.append(
            Job(str(position), job.text, inputs, expect(*reference("sum", *inputs), atol=1e-9))
        )
    run_jobs(sparse_run, jobs * 2)


PRODUCTS = """!rows = tensor<?x?x?xf64>
!weights = tensor<?x?x1xf64>
!index = tensor<?xi64>
func.func private @f(%x: !rows, %w: !weights, %source: !index, %target: !index) -> !rows {
  %n = sparse.dim %x : (!rows) -> tensor<i64>
  %xs = sparse.gather %x, %source : (!rows, !index) -> !rows
  %h = sparse.segment_reduce %xs, %target, %n : (!rows, !index, tensor<i64>) -> !rows
  %hs = sparse.gather %h, %source : (!rows, !index) -> !rows
  %m = sparse.multiply %w, %hs : (!weights, !rows) -> !rows
  %y = sparse.segment_reduce %m, %target, %n : (!rows, !index, tensor<i64>) -> !rows
  return %y : !rows
}
func.func @main(%x: !rows, %w: !weights, %source: !index, %target: !index, %dy: !rows)
    -> (!rows, !rows, !weights) {
  %y, %dx, %dw = sparse.vjp @f(%x, %w, %source, %target, %dy) {wrt = [0, 1]}
      : (!rows, !weights, !index, !index, !rows) -> (!rows, !rows, !weights)
  return %y, %dx, %dw : !rows, !rows, !weights
}"""


def products_job(count, heads, features):
    rng = np.random.default_rng(0)
    source, target = edges_of(rng, count)
    if count % 2:
        target.sort()
    x, dy = rng.normal(size=(2, NODES, heads, features))
    w = rng.normal(size=(count, heads, 1))
    counts = by_index(1, (target, source), (NODES, NODES))
    weights = by_index(w[..., 0], (target, source), (NODES, NODES, heads))
    h, dh = np.einsum("ts,shf->thf", counts, x), np.einsum("tsh,thf->shf", weights, dy)
    wanted = np.einsum("tsh,shf->thf", weights, h), np.einsum("ts,thf->shf", counts, dh)
    dw = np.einsum("shf,thf->tsh", h, dy)[target, source, :, None]

    def check(results):
        for got, want in zip(results, [*wanted, dw], strict=True):
            expect(want, atol=1e-11 * np.abs(want).max())([got])

    return Job(str(count), PRODUCTS, [x, w, source, target, dy], check)


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
def test_sparse_products_take_unsorted_and_repeated_edges(sparse_run, device, mode):
    sizes = [(1, 1, 8), (9000, 1, 40), (9001, 3, 19), (300, 4, 2)]
    # A GPU uses these kernels, and looks for sorted indices, from 2^20 edges on.
    sizes += [(2**20, 1, 32), (2**20 + 1, 2, 9)] if device == "cuda" else []
    run_jobs(sparse_run, [products_job(*each) for each in sizes], mode)
