"""Neither the number of threads nor the state of the caches may change a bit."""

import numpy as np
import pytest
from ops import tiles
from ops.gradient import gradient_job
from ops.instance import Instance
from ops.record import Accuracy
from ops.table import RECORDS
from support.compare import assert_same_bits
from support.jobs import OPTIMISED, UNOPTIMISED, Mode, Pack, run_jobs
from support.values import Sparse

from cases.notation import graph_case

WARM = Mode("warm", ("--benchmark=1", "--report=report.json"))
THREADS = [Mode(f"{count} threads", (f"--threads={count}",)) for count in (1, 2, 3, 7)]
# Exact ops, whose gradients add or whose choices must not depend on who ran what.
CUT_INTO_TASKS = ("add", "gather", "mask_as", "broadcast", "top_k")


def summing_jobs(records):
    """Every large sample of the table whose result or gradient may be a sum."""
    for op in records:
        for sample in op.samples:
            if sample.is_large and "f32" in sample.types:
                instance = Instance(op, sample, "f32", static=0)
                if op.accuracy is not Accuracy.EXACT or op.name in CUT_INTO_TASKS:
                    yield gradient_job(instance, 1) or instance.value_job()


@pytest.mark.parametrize("part", [*range(4), "tiles"])
def test_threads_and_caches_change_no_bit(sparse_run, device, part):
    modes = [*THREADS, WARM] if device == "cpu" else [OPTIMISED, WARM]
    if part == "tiles":
        jobs = list(summing_jobs(tiles.RECORDS))
        modes = [mode.under(tiles.CHEAP_TILES) for mode in modes]
    else:
        jobs = list(summing_jobs(RECORDS))[part::4]
    first, *others = modes
    pack = Pack(jobs)
    wanted = pack.evaluate(sparse_run, first)
    for mode in others:
        for job, results, references in zip(
            jobs, pack.evaluate(sparse_run, mode), wanted, strict=True
        ):
            for got, want in zip(results, references, strict=True):
                try:
                    assert_same_bits(got, want)
                except AssertionError as error:
                    pytest.fail(f"{job.name}, {mode.name} against {first.name}: {error}")


# `%factor` is 1, which the compiler cannot know, so each round computes its values again.
TWENTY_ROUNDS = """
!index = tensor<?xi64>
!count = tensor<i64>
func.func private @step(%a: !csr, %x: !matrix, %index: !index) -> !scalar {
  %product = sparse.matmul %a, %x : (!csr, !matrix) -> !matrix
  %taken = sparse.gather %product, %index : (!matrix, !index) -> !matrix
  %bent = sparse.sin %taken : !matrix
  %sums = sparse.gather_grad %x, %index, %bent : (!matrix, !index, !matrix) -> !matrix
  %squares = sparse.square %sums : !matrix
  %loss = sparse.sum %squares : (!matrix) -> !scalar
  return %loss : !scalar
}
func.func private @differences(%x: !matrix, %y: !matrix, %before: !count) -> !count {
  %differs = sparse.compare %x, %y {predicate = "ne"} : (!matrix, !matrix) -> tensor<?x?xi1>
  %count = sparse.sum %differs : (tensor<?x?xi1>) -> !count
  %after = sparse.add %before, %count : !count
  return %after : !count
}
func.func private @gradients(%a: !csr, %x: !matrix, %index: !index) -> (!matrix, !matrix) {
  %loss, %da, %dx = sparse.grad @step(%a, %x, %index) {wrt = [0, 1]}
      : (!csr, !matrix, !index) -> (!scalar, !csr, !matrix)
  %values = sparse.values %da : (!csr) -> !vector
  %column = sparse.reshape %values : (!vector) -> tensor<?x1xf32>
  %scaled = sparse.multiply %column, %loss : (tensor<?x1xf32>, !scalar) -> !matrix
  return %scaled, %dx : !matrix, !matrix
}
func.func @main(%a: !csr, %x: !matrix, %index: !index, %one: !scalar) -> !count {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %zero = arith.constant dense<0> : !count
  %start = sparse.multiply %x, %one : (!matrix, !scalar) -> !matrix
  %da0, %dx0 = func.call @gradients(%a, %start, %index)
      : (!csr, !matrix, !index) -> (!matrix, !matrix)
  %total, %last = scf.for %i = %c0 to %c20 step %c1
      iter_args(%before = %zero, %factor = %one) -> (!count, !scalar) {
    %same = sparse.multiply %x, %factor : (!matrix, !scalar) -> !matrix
    %da, %dx = func.call @gradients(%a, %same, %index)
        : (!csr, !matrix, !index) -> (!matrix, !matrix)
    %between = func.call @differences(%da, %da0, %before) : (!matrix, !matrix, !count) -> !count
    %after = func.call @differences(%dx, %dx0, %between) : (!matrix, !matrix, !count) -> !count
    %next = sparse.square %factor : !scalar
    scf.yield %after, %next : !count, !scalar
  }
  return %total : !count
}"""


@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_a_hub_row_gives_the_same_bits_twenty_times(sparse_run, device, mode):
    size, rng = 20_000, np.random.default_rng(0)
    rows = np.concatenate([np.zeros(size, np.int64), np.arange(1, size)])
    columns = np.concatenate([np.arange(size), rng.integers(3, size=size - 1)])
    a = Sparse(np.array([rows, columns]), rng.standard_normal(rows.size, np.float32), (size, size))
    index = np.where(rng.random(size) < 0.5, 0, rng.integers(size, size=size))
    inputs = [a, rng.standard_normal((size, 16), np.float32), index, np.array(1, np.float32)]
    run_jobs(sparse_run, [graph_case(TWENTY_ROUNDS, inputs, [np.array(0)])], mode)
