"""Steps whose patterns are new: reading features in place, cold plans, and level memory."""

import json

import numpy as np
import pytest
import scipy.sparse
from support.compare import assert_close, assert_same_bits, expect
from support.jobs import OPTIMISED, UNOPTIMISED, Job, Mode, Pack, run_jobs
from support.values import Sparse

FIRST_LAYER = """
!block = !sparse.csr<?x?xf32>
!rows = tensor<?x?xf32>
!index = tensor<?xi64>
func.func private @layer(%block: !block, %x: !rows, %sources: !index) -> !rows {
  %h = sparse.gather %x, %sources : (!rows, !index) -> !rows
  %others = sparse.matmul %block, %h {reduce = "REDUCE"} : (!block, !rows) -> !rows
  %count = sparse.dim %block : (!block) -> tensor<i64>
  %own = sparse.slice %h, 0, %count : (!rows, tensor<i64>) -> !rows
  %y = sparse.subtract %others, %own : !rows
  return %y : !rows
}
func.func @main(%block: !block, %x: !rows, %sources: !index, %g: !rows) -> (!rows, !block, !rows) {
  %0:3 = sparse.vjp @layer(%block, %x, %sources, %g) {wrt = [0, 1]}
      : (!block, !rows, !index, !rows) -> (!rows, !block, !rows)
  return %0#0, %0#1, %0#2 : !rows, !block, !rows
}"""


def with_lengths(rng, lengths, columns):
    """A matrix whose rows have so many entries."""
    chosen = [np.sort(rng.choice(columns, length, replace=False)) for length in lengths]
    coords = np.array([np.repeat(np.arange(len(lengths)), lengths), np.concatenate(chosen)])
    values = rng.standard_normal(coords.shape[1], np.float32)
    return Sparse(coords, values, (len(lengths), columns), "csr")


def as_scipy(a):
    return scipy.sparse.csr_array((a.values.astype(float), a.coords), a.shape)


def first_layer_job(block, sources, width, reduce):
    """The rows of the table that no source names hold NaN."""
    rng, count = np.random.default_rng(width), block.shape[0]
    x = np.full((5000, width), np.nan, "f")
    x[sources] = rng.standard_normal((len(sources), width))
    g, h = rng.standard_normal((count, width), np.float32), x[sources].astype(float)
    rows, columns = block.coords
    shares = np.maximum(np.bincount(rows, minlength=count), 1)[:, None] ** (reduce == "mean")
    dh = as_scipy(block).T @ (g / shares)
    dh[:count] -= g
    dx = np.zeros(x.shape)
    np.add.at(dx, sources, dh)
    dblock = block.with_values(((g / shares)[rows] * h[columns]).sum(1))
    wanted = [as_scipy(block) @ h / shares - h[:count], dblock, dx]
    check = expect(*(each.astype("f") for each in wanted), rtol=1e-4, atol=1e-3)
    text = FIRST_LAYER.replace("REDUCE", reduce)
    return Job(f"{reduce} of {width}", text, [block, x, sources, g], check)


@pytest.mark.sanitize
@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_features_are_aggregated_where_they_lie(sparse_run, device, mode):
    rng = np.random.default_rng(0)
    block = with_lengths(rng, [*rng.integers(9, size=300), 900], 1000)
    sources = rng.integers(-5000, 5000, 1000)  # They repeat, and count from the end.
    kinds = [(1, "sum"), (19, "mean"), (64, "sum"), (128, "mean")]
    jobs = [first_layer_job(block, sources, *kind) for kind in kinds]
    # A stencil's rows are consecutive columns, and are still alike when those run backwards.
    stencil = scipy.sparse.diags_array(
        [1.0, 2.0, 3.0], offsets=[0, 1, 2], shape=(990, 1000)
    ).tocoo()
    band = Sparse.at(stencil.toarray() != 0, stencil.toarray().astype("f"), "csr")
    orders = [
        np.arange(1000)[::-1],
        np.arange(1000) + 9,
        np.arange(1000) // 3 + np.arange(1000) % 3,
    ]
    jobs += [first_layer_job(band, order, 1, "sum") for order in orders]
    run_jobs(sparse_run, jobs, mode)


def test_a_bad_source_is_the_error_of_the_gather_even_if_no_entry_names_it(sparse_run, device):
    block = Sparse.of({(0, 0): 1}, (1, 3), layout="csr")
    inputs = [block, np.ones((4, 16), "f"), np.array([0, 1, 4]), np.ones((1, 16), "f")]
    message = sparse_run.error(
        FIRST_LAYER.replace("REDUCE", "sum"), *sparse_run.input_flags(inputs)
    )
    assert message.startswith("graph.mlir:6:")
    assert "index 4 at position 2 is out of range" in message


def test_the_gradient_of_a_slice_joins_a_product_in_place(sparse_run, device):
    text = FIRST_LAYER.replace("REDUCE", "sum").replace(
        "sparse.gather %x, %sources : (!rows, !index) -> !rows", "sparse.negate %x : !rows"
    )
    rng = np.random.default_rng(0)
    block = with_lengths(rng, rng.integers(9, size=30), 100)
    x, g = (rng.standard_normal((rows, 20), np.float32) for rows in (100, 30))
    inputs, suffixes = [block, x, np.arange(0), g], [".npy", ".npz", ".npy"]
    dx = sparse_run.evaluate(text, inputs, suffixes, "--profile=trace.json")[2]
    assert_close(dx, (np.pad(g, [(0, 70), (0, 0)]) - as_scipy(block).T @ g).astype("f"), atol=1e-5)
    assert "fill_range" not in json.dumps(sparse_run.trace())


PRODUCTS = """
!a = !sparse.csr<?x?xTYPE>
!rows = tensor<?x?xTYPE>
func.func private @product(%a: !a, %x: !rows) -> !rows {
  %y = sparse.matmul %a, %x {reduce = "mean"} : (!a, !rows) -> !rows
  return %y : !rows
}
func.func @main(%a: !a, %x: !rows, %g: !rows) -> (!rows, !a, !rows) {
  %0:3 = sparse.vjp @product(%a, %x, %g) {wrt = [0, 1]} : (!a, !rows, !rows) -> (!rows, !a, !rows)
  return %0#0, %0#1, %0#2 : !rows, !a, !rows
}"""


def product_job(a, width, element="f32"):
    rng, dtype = np.random.default_rng(width), {"f32": "f", "f64": "d"}[element]
    x, g = (rng.standard_normal((rows, width)).astype(dtype) for rows in a.shape[::-1])
    rows, columns = a.coords
    shares = np.maximum(np.bincount(rows, minlength=a.shape[0]), 1)[:, None]
    scaled = (g / shares).astype(dtype)
    da = a.with_values(np.einsum("ij,ij->i", scaled[rows], x[columns]))
    wanted = [as_scipy(a) @ x / shares, da, as_scipy(a).T @ scaled]
    check = expect(*(each.astype(dtype) for each in wanted), rtol=1e-4, atol=1e-4)
    text = PRODUCTS.replace("TYPE", element)
    return Job(f"{a.shape} times {width} of {element}", text, [a.astype(dtype), x, g], check)


def test_plans_improve_without_changing_a_bit(sparse_run, device):
    """Rows are on both sides of each length at which a GPU sums them another way."""
    rng = np.random.default_rng(0)
    borders = [edge + step for edge in (8, 32, 128, 2048) for step in (0, 1)]
    mixed = with_lengths(rng, [4096, 0, *borders, *rng.integers(20, size=999), 9000, 2500], 9001)
    long = with_lengths(rng, rng.integers(100, 600, size=150), 2100)
    jobs = [product_job(a, width) for a in (mixed, long) for width in (1, 7, 40, 128)]
    jobs.append(product_job(mixed, 12, "f64"))
    if device != "cpu":
        large = with_lengths(rng, [40_000, *rng.integers(60, size=36_000)], 40_000)
        jobs += [product_job(large, 1), product_job(large, 32)]
    pack = Pack(jobs)
    cold = pack.evaluate(sparse_run, OPTIMISED)
    warm = pack.evaluate(sparse_run, Mode("warm", ("--benchmark=5", "--report=r.json")))
    for job, firsts, lasts in zip(jobs, cold, warm, strict=True):
        job.check(firsts)
        for first, last in zip(firsts, lasts, strict=True):
            assert_same_bits(last, first)


@pytest.mark.sanitize
def test_a_batch_is_transposed_whatever_its_columns_hold(sparse_run, device):
    """A GPU sorts the columns of up to 128 entries in one way, and the longer ones in another."""
    text = """
    !a = !sparse.csr<?x?xf32>
    func.func @main(%a: !a) -> !a {
      %t = sparse.transpose %a : !a
      return %t : !a
    }"""
    rng, jobs = np.random.default_rng(0), []
    for long in ([127, 128, 129, 1025], [130] * 300, [2**17, 0, 2**17 - 6000]):
        wanted = with_lengths(rng, [*long, *[2] * 3000, *[0] * 6000], 2**17)
        entries = as_scipy(wanted).T.tocsr().tocoo()
        a = Sparse(
            np.array(entries.coords, np.int64), entries.data.astype("f"), entries.shape, "csr"
        )
        jobs.append(Job(f"{wanted.nnz} entries", text, [a], expect(wanted)))
    run_jobs(sparse_run, jobs)


CHANGING_STEPS = """
!a = !sparse.csr<?x?xf32>
!rows = tensor<?x?xf32>
!nodes = tensor<?xi64>
!int = tensor<i64>
func.func private @loss(%w: !rows, %outer: !a, %inner: !a, %x: !rows, %sources: !nodes)
    -> tensor<f32> {
  %gathered = sparse.gather %x, %sources : (!rows, !nodes) -> !rows
  %mean = sparse.matmul %outer, %gathered {reduce = "mean"} : (!a, !rows) -> !rows
  %h = sparse.matmul %mean, %w : !rows
  %y = sparse.matmul %inner, %h {reduce = "mean"} : (!a, !rows) -> !rows
  %squares = sparse.square %y : !rows
  %loss = sparse.mean %squares : (!rows) -> tensor<f32>
  return %loss : tensor<f32>
}
func.func @main(%a: !a, %x: !rows, %start: !rows, %nodes: !nodes, %steps: !int) -> !rows {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %stride = arith.constant 37 : index
  %most = tensor.dim %nodes, %c0 : !nodes
  %count = tensor.extract %steps[] : !int
  %end = arith.index_cast %count : i64 to index
  %last = scf.for %step = %c0 to %end step %c1 iter_args(%w = %start) -> !rows {
    %far = arith.muli %step, %stride : index
    %skipped = arith.remui %far, %most : index
    %first = sparse.cast %skipped : (index) -> !int
    %seed = sparse.cast %step : (index) -> !int
    %batch = sparse.slice %nodes, %first, 1000000 : (!nodes, !int) -> !nodes
    %inner, %middle = sparse.sample_neighbors %a, %batch, %seed {k = 3}
        : (!a, !nodes, !int) -> (!a, !nodes)
    %outer, %sources = sparse.sample_neighbors %a, %middle, %seed {k = 2}
        : (!a, !nodes, !int) -> (!a, !nodes)
    %loss, %g = sparse.grad @loss(%w, %outer, %inner, %x, %sources)
        : (!rows, !a, !a, !rows, !nodes) -> (tensor<f32>, !rows)
    %next = sparse.subtract %w, %g : !rows
    scf.yield %next : !rows
  }
  return %last : !rows
}"""


def test_memory_stays_level_over_ten_thousand_steps_of_changing_sizes(sparse_run, device):
    rng = np.random.default_rng(0)
    a = with_lengths(rng, rng.integers(12, size=2000), 2000)
    x, w = rng.standard_normal((2000, 16), np.float32), np.ones((16, 16), "f")
    inputs = sparse_run.input_flags([a, x, w, rng.permutation(2000)[:101]])

    def report(steps):
        flags = [f"--input={steps}", "--benchmark=1", "--report=report.json", "--output=w.npy"]
        sparse_run(CHANGING_STEPS, *inputs, *flags)
        return json.loads((sparse_run.folder / "report.json").read_text())

    # A benchmark of one call makes three.
    early, late = report(303), report(3334)
    assert late["system_allocations"] == 0
    assert late["peak_bytes"] <= 1.1 * early["peak_bytes"]
    assert late["resident_bytes"] <= early["resident_bytes"] + (4 << 20)
