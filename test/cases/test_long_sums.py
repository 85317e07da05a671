"""No sum drifts with its number of terms. Equal terms round alike, and so drift the most.

The operands are made inside the graphs, and every element of a result is known in closed form.
"""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from support import graph
from support.compare import assert_same_bits, epsilon, stored, widen
from support.jobs import Job, Mode, Pack, run_jobs
from support.values import DTYPES

TERM = 0.11
#: Enough that even the sum of a kernel's partial sums would drift.
VERY_MANY = 20_000_005
#: `f16` holds the sum of so many.
MANY = 300_005


@dataclass(frozen=True)
class Value:
    name: str
    type: str


class Graph:
    """Writes a function of `term` and `one`, in which every size is static."""

    def __init__(self, element):
        self.element, self.lines, self.functions = element, [], []
        self.term, self.one = Value("%term", self.dense()), Value("%one", self.dense())

    def dense(self, *shape, element=None):
        return f"tensor<{''.join(f'{size}x' for size in shape)}{element or self.element}>"

    def coo(self, *shape, dense_dims=0):
        hybrid = f", dense_dims = {dense_dims}" if dense_dims else ""
        return self.dense(*shape).replace("tensor", "!sparse.coo")[:-1] + hybrid + ">"

    def line(self, result_type, write):
        result = Value(f"%v{len(self.lines)}", result_type)
        self.lines.append(write(result.name))
        return result

    def op(self, name, result_type, *operands, **attributes):
        pairs = [(x.name, x.type) for x in operands]
        return self.line(
            result_type, lambda y: graph.operation([y], name, pairs, attributes, [result_type])
        )

    def constant(self, text, result_type):
        return self.line(
            result_type, lambda y: f"{y} = arith.constant dense<{text}> : {result_type}"
        )

    def full(self, value, *shape):
        return self.op("broadcast", self.dense(*shape), value)

    def zeros(self, *shape, element="i32"):
        zero = self.constant(0, self.dense(element=element))
        return self.op("broadcast", self.dense(*shape, element=element), zero)

    def stored(self, value, *shape, dense_dims=0):
        return self.op(
            "from_dense", self.coo(*shape, dense_dims=dense_dims), self.full(value, *shape)
        )

    def gradient(self, wrt, dout, name, *operands, **attributes):
        """Of one op, whose result has the type of `dout`."""
        arguments = graph.named("x", [x.type for x in operands])
        line = graph.operation(["%y"], name, arguments, attributes, [dout.type])
        self.functions.append(graph.function("op", arguments, [line], [("%y", dout.type)]))
        pairs = [(x.name, x.type) for x in (*operands, dout)]
        types = [dout.type, operands[wrt].type]
        return self.line(
            types[1], lambda dx: graph.call(["%y", dx], "sparse.vjp", "op", pairs, types, [wrt])
        )

    def text(self, result):
        arguments = [(x.name, x.type) for x in (self.term, self.one)]
        main = graph.function("main", arguments, self.lines, [(result.name, result.type)])
        return "".join([*self.functions, main])


# Each of these gives a value, all of whose elements are the sum of `n` terms.


def sparse_times_sparse(g, n):
    return g.op("matmul", g.coo(1, 1), g.stored(g.term, 1, n), g.stored(g.one, n, 1))


def sparse_times_sparse_at_a_mask(g, n):
    return g.op("mask_as", g.coo(1, 1), sparse_times_sparse(g, n), g.stored(g.one, 1, 1))


def gradient_of_first_sparse_factor(g, n):
    factors = g.stored(g.one, 1, 1), g.stored(g.one, 1, n)
    return g.gradient(0, g.stored(g.term, 1, n), "matmul", *factors)


def gradient_of_second_sparse_factor(g, n):
    factors = g.stored(g.one, n, 1), g.stored(g.one, 1, 1)
    return g.gradient(1, g.stored(g.term, n, 1), "matmul", *factors)


def sparse_times_vector(g, n):
    return g.op("matmul", g.dense(1), g.stored(g.term, 1, n), g.full(g.one, n))


def sparse_times_matrix(g, n):
    return g.op("matmul", g.dense(1, 2), g.stored(g.term, 1, n), g.full(g.one, n, 2))


def masked_product(g, n):
    factors = g.full(g.term, 1, n), g.full(g.one, n, 1)
    return g.op("masked_matmul", g.coo(1, 1), *factors, g.stored(g.one, 1, 1))


def gradient_of_a_matrix_that_serves_a_batch(g, n):
    factors = g.stored(g.one, 1, 1), g.full(g.one, n, 1, 1)
    return g.gradient(0, g.full(g.term, n, 1, 1), "matmul", *factors)


def gradient_of_a_matrix_that_serves_a_batch_of_wide_ones(g, n):
    factors = g.stored(g.one, 1, 1), g.full(g.one, n // 5, 1, 5)
    return g.gradient(0, g.full(g.term, n // 5, 1, 5), "matmul", *factors)


def dense_product(*batch, rows, columns):
    def case(g, n):
        factors = g.full(g.term, *batch, rows, n), g.full(g.one, *batch, n, columns)
        return g.op("matmul", g.dense(*batch, rows, columns), *factors)

    case.__name__ = f"dense_product_{batch}_{rows}x{columns}"
    return case


def gradient_of_weights(g, n):
    factors = g.full(g.one, n, 2), g.full(g.one, 2, 2)
    return g.gradient(1, g.full(g.term, n, 2), "matmul", *factors)


def sum_of_rows(g, n):
    return g.op("sum", g.dense(2), g.full(g.term, 2, n), axes=[1])


def sum_of_columns(g, n):
    return g.op("sum", g.dense(2), g.full(g.term, n, 2), axes=[0])


def gradient_of_a_broadcast(g, n):
    return g.gradient(1, g.full(g.term, n, 2), "multiply", g.full(g.one, n, 2), g.full(g.one, 2))


def sum_of_a_sparse_row(g, n):
    x = g.stored(g.term, 2, n)
    return g.op("sum", g.dense(2), x, axes=[1])


def sum_of_a_hybrid_column(g, n):
    x = g.stored(g.term, n, 1, 2, dense_dims=1)
    return g.op("sum", g.coo(1, 2, dense_dims=1), x, axes=[0])


def gradient_of_a_gather(g, n):
    return g.op("gather_grad", g.dense(1, 2), g.full(g.one, 1, 2), g.zeros(n), g.full(g.term, n, 2))


def scattered_updates(g, n):
    return g.op("scatter_add", g.dense(1), g.full(g.term, 1), g.zeros(n - 1), g.full(g.term, n - 1))


def duplicates(g, n):
    shape = g.constant([3], "tensor<1xi64>")
    return g.op("from_coo", g.coo(3), g.zeros(1, n), g.full(g.term, n), shape)


def convolution_gradient(channels, groups):
    def case(g, n):
        x, dout = (g.stored(v, 1, n, channels, dense_dims=1) for v in (g.one, g.term))
        weights = g.full(g.one, 1, channels // groups, channels)
        return g.gradient(1, dout, "conv", x, weights, groups=groups, submanifold=True)

    case.__name__ = f"convolution_gradient_in_{groups}_groups"
    return case


def convolution_of_many_channels(g, n):
    x = g.stored(g.term, 1, 1, n, dense_dims=1)
    return g.op("conv", g.coo(1, 1, 1, dense_dims=1), x, g.full(g.one, 1, n, 1))


def convolution_with_many_taps(groups):
    def case(g, n):
        x, weights = g.stored(g.term, 1, n, groups, dense_dims=1), g.full(g.one, n, 1, groups)
        return g.op("conv", g.coo(1, 1, groups, dense_dims=1), x, weights, strides=n, groups=groups)

    case.__name__ = f"convolution_with_many_taps_in_{groups}_groups"
    return case


def gradient_of_a_value_that_many_attend_to(g, n):
    operands = g.full(g.one, n, 1), g.full(g.one, 1, 1), g.full(g.one, 1, 1), g.stored(g.one, n, 1)
    return g.gradient(2, g.full(g.term, n, 1), "attention", *operands)


def gradient_of_a_maximum_that_many_windows_see(g, n):
    x, dout = g.stored(g.one, 1, 1, 2, dense_dims=1), g.stored(g.term, 1, n, 2, dense_dims=1)
    return g.gradient(0, dout, "max_pool", x, window=n, strides=1, padding=n - 1)


#: With the most terms that each can take in little time.
SUMS = {
    sparse_times_sparse: MANY,
    sparse_times_sparse_at_a_mask: MANY,
    gradient_of_first_sparse_factor: MANY,
    gradient_of_second_sparse_factor: MANY,
    sparse_times_vector: VERY_MANY,
    sparse_times_matrix: VERY_MANY,
    masked_product: 10 * MANY,
    gradient_of_a_matrix_that_serves_a_batch: MANY,
    gradient_of_a_matrix_that_serves_a_batch_of_wide_ones: MANY,
    dense_product(rows=1, columns=1): VERY_MANY,
    dense_product(rows=1, columns=2): VERY_MANY,
    dense_product(rows=2, columns=1): VERY_MANY,
    dense_product(rows=67, columns=2): MANY,
    # As deep as a GPU leaves to its library.
    dense_product(rows=3, columns=5): 65_535,
    dense_product(rows=128, columns=100): 65_535,
    dense_product(3, rows=2, columns=2): MANY,
    dense_product(80, rows=1, columns=2): MANY,
    gradient_of_weights: VERY_MANY,
    sum_of_rows: VERY_MANY,
    sum_of_columns: VERY_MANY,
    gradient_of_a_broadcast: VERY_MANY,
    sum_of_a_sparse_row: VERY_MANY,
    sum_of_a_hybrid_column: VERY_MANY,
    gradient_of_a_gather: VERY_MANY,
    scattered_updates: VERY_MANY,
    duplicates: VERY_MANY,
    convolution_gradient(1, groups=1): 10 * MANY,
    convolution_gradient(2, groups=2): 10 * MANY,
    convolution_of_many_channels: MANY // 5,
    convolution_with_many_taps(groups=1): 30_000,
    convolution_with_many_taps(groups=2): 30_000,
}
REAL_SUMS = {
    gradient_of_a_value_that_many_attend_to: VERY_MANY // 4,
    gradient_of_a_maximum_that_many_windows_see: 2100,
}


# Each of these gives a value and what all its elements are. One score is 1 and the others are 0.


def scores(g, n):
    first = g.op(
        "compare", g.dense(n, element="i1"), g.op("iota", g.dense(n, element="i32")), g.zeros()
    )
    return g.op("cast", g.dense(n), first), math.log1p((n - 1) / math.e)


def dense_softmax(g, n):
    x, log_sum = scores(g, n)
    return g.op("max", g.dense(), g.op("softmax", x.type, x)), math.exp(-log_sum)


def sparse_softmax(g, n):
    x, log_sum = scores(g, n)
    row = g.op("with_values", g.coo(1, n), g.stored(g.one, 1, n), x)
    return g.op("max", g.dense(), g.op("softmax", row.type, row)), math.exp(-log_sum)


def gradient_of_a_sparse_log_softmax(g, n):
    """Two equal weights take half of the incoming sum each, and the others none."""
    count = g.op("cast", g.dense(n), g.op("iota", g.dense(n, element="i32")))
    steps = g.op("relu", count.type, g.op("subtract", count.type, count, g.one))
    x = g.op("multiply", count.type, steps, g.constant("-1.0e3", g.dense()))
    row = g.op("with_values", g.coo(1, n), g.stored(g.one, 1, n), x)
    dx = g.gradient(0, g.stored(g.term, 1, n), "log_softmax", row)
    return g.op("min", g.dense(), dx), TERM * (1 - n / 2)


def gradient_of_the_loss_over_many_classes(g, n):
    x, log_sum = scores(g, n)
    logits = g.op("reshape", g.dense(1, n), x)
    dx = g.gradient(0, g.one, "cross_entropy", logits, g.zeros(1))
    return g.op("max", g.dense(), dx), math.exp(-1 - log_sum)


def loss_of_many_rows(g, n):
    return g.op("cross_entropy", g.dense(), g.full(g.one, n, 2), g.zeros(n)), math.log(2)


def attention_to_many_keys(g, n):
    operands = g.full(g.one, 1, 1), g.full(g.one, n, 1), g.full(g.term, n, 1), g.stored(g.one, 1, n)
    return g.op("attention", g.dense(1, 1), *operands), TERM


def attention_with_many_features(g, n):
    """One key is all terms and the other zeros, and each value is its key's weight."""
    chosen = g.op("reshape", g.dense(2, 1), scores(g, 2)[0])
    keys = g.op("multiply", g.dense(2, n), chosen, g.full(g.term, 2, n))
    operands = g.full(g.one, 1, n), keys, chosen, g.stored(g.one, 1, 2)
    scale = -(2**-13)
    y = g.op("attention", g.dense(1, 1), *operands, scale=scale)
    return y, 1 / (1 + math.exp(-scale * n * TERM))


NORMALISED = {
    dense_softmax: VERY_MANY,
    sparse_softmax: VERY_MANY,
    gradient_of_a_sparse_log_softmax: VERY_MANY,
    gradient_of_the_loss_over_many_classes: VERY_MANY,
    loss_of_many_rows: VERY_MANY // 4,
    attention_to_many_keys: VERY_MANY // 4,
    attention_with_many_features: MANY,
}


def job_of(case, element, count):
    dtype = DTYPES[element]
    term = np.array(TERM * (1 - 2j) if dtype.kind == "c" else TERM).astype(dtype)
    g = Graph(element)
    result = case(g, count)
    result, wanted = result if case in NORMALISED else (result, count * widen(term))
    # A run of 4096 equal terms drifts by up to 1e-4 in `f32`. A type of 16 bits rounds once more.
    rtol = 1e-4 + epsilon(dtype) if dtype.itemsize == 2 else 1e-4 * epsilon(dtype) / 2**-23

    def check(results):
        got = widen(stored(results[0]))
        assert got.size > 0, "the result is empty"
        error = np.max(np.abs(got / wanted - 1))
        assert error <= rtol, f"{got.flat[0]} is not {wanted}: off by {error:.1e}"

    name = f"{case.__name__} of {count} terms in {element}"
    return Job(name, g.text(result), [term, np.ones((), dtype)], check)


def jobs_of(cases, element, most=VERY_MANY):
    return [job_of(case, element, min(count, most)) for case, count in cases.items()]


@pytest.mark.slow
@pytest.mark.parametrize("cases", [SUMS | REAL_SUMS, NORMALISED], ids=["sums", "normalised"])
def test_sums_of_millions_do_not_drift(sparse_run, device, cases):
    run_jobs(sparse_run, jobs_of(cases, "f32"))


@pytest.mark.slow
def test_a_sparse_product_counts_beyond_the_integers_of_f32(sparse_run, device):
    g, count = Graph("f32"), 2**24 + 1000
    text = g.text(sparse_times_sparse(g, count))
    (gram,) = sparse_run.evaluate(text, [np.float32(1), np.float32(1)], [".npz"])
    assert gram.values.tolist() == [count]


@pytest.mark.parametrize("element", ["f16", "bf16", "f64", "complex<f32>", "complex<f64>"])
def test_sums_of_other_types_do_not_drift(sparse_run, device, element):
    cases = SUMS if element.startswith("complex") else SUMS | REAL_SUMS
    run_jobs(sparse_run, jobs_of(cases, element, MANY))


def test_sums_of_the_general_kernels_do_not_drift(sparse_run, device):
    mode = Mode(
        "portable, wide", ("-O0",), {"SPARSE_CPU_ISA": "portable", "SPARSE_WIDE_INDICES": "1"}
    )
    run_jobs(sparse_run, jobs_of(SUMS | REAL_SUMS | NORMALISED, "f32", MANY), mode)


def test_threads_and_caches_change_no_bit_of_a_long_sum(sparse_run, device):
    jobs = jobs_of(SUMS | REAL_SUMS | NORMALISED, "f32", MANY)
    pack = Pack(jobs)
    alone = pack.evaluate(sparse_run, Mode("alone", ("--threads=1",)))
    warm = Mode("warm", ("--threads=3", "--benchmark=1", "--report=report.json"))
    for got, want in zip(pack.evaluate(sparse_run, warm), alone, strict=True):
        assert_same_bits(got[0], want[0])
