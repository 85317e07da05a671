"""The random ops, which have statistics in place of a reference."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from support.compare import assert_close, assert_same_bits, assert_same_structure, epsilon
from support.jobs import OPTIMISED, UNOPTIMISED, Job, Mode, Pack, run_jobs
from support.values import DTYPES, Sparse

from ops.record import FLOATS

COUNT = 200_003
SEED = np.array(20_240_229)
# A sound generator passes each check but for one seed in this many.
ODDS = 1e6
SIGMAS = stats.norm.isf(0.5 / ODDS)


def assert_follows(samples, distribution, unit):
    distance = stats.kstest(samples.astype(np.float64), distribution.cdf).statistic
    assert distance < stats.kstwo.isf(1 / ODDS, samples.size) + unit


def assert_independent(x, y):
    correlation = np.corrcoef(x.astype(np.float64), y.astype(np.float64))[0, 1]
    assert abs(correlation) < SIGMAS / np.sqrt(x.size), f"the correlation is {correlation}"


def generator_job(name, attributes, distribution, element):
    text = f"""
    !vector = tensor<?x{element}>
    func.func @main(%seed: tensor<i64>, %n: tensor<i64>, %shape: tensor<2xi64>)
        -> (!vector, !vector, !vector, !vector, tensor<?x?x{element}>, tensor<0x3x{element}>) {{
      %next = sparse.add %seed, 1 : tensor<i64>
      %folded = sparse.fold_seed %seed, %n : (tensor<i64>, tensor<i64>) -> tensor<i64>
      %a = sparse.{name} %seed, %n {{{attributes}}} : (tensor<i64>, tensor<i64>) -> !vector
      %b = sparse.{name} %next, %n {{{attributes}}} : (tensor<i64>, tensor<i64>) -> !vector
      %c = sparse.{name} %folded, %n {{{attributes}}} : (tensor<i64>, tensor<i64>) -> !vector
      %d = sparse.{name} %seed, %n {{{attributes}{", " * bool(attributes)}stream = 1}}
          : (tensor<i64>, tensor<i64>) -> !vector
      %same = sparse.{name} %seed, %shape {{{attributes}}}
          : (tensor<i64>, tensor<2xi64>) -> tensor<?x?x{element}>
      %none = sparse.{name} %seed : (tensor<i64>) -> tensor<0x3x{element}>
      return %a, %b, %c, %d, %same, %none
          : !vector, !vector, !vector, !vector, tensor<?x?x{element}>, tensor<0x3x{element}>
    }}"""

    def check(results):
        first, *others, same, none = results
        low, high = distribution.support()
        assert first.shape == (COUNT,)
        assert none.shape == (0, 3)
        assert_same_bits(same, first[None])
        for samples in (first, *others):
            assert low <= samples.min(), "a number is below the range"
            assert samples.max() < high, "a number is not below the upper bound"
            assert_follows(samples, distribution, epsilon(DTYPES[element]))
        for samples in others:
            assert_independent(first, samples)
        for lag in (1, 2, 4, 16, 4096):
            assert_independent(first[lag:], first[:-lag])

    inputs = [SEED, np.array(COUNT), np.array([1, COUNT])]
    return Job(f"{name} {{{attributes}}} in {element}", text, inputs, check)


def dropout_job(x, type_):
    """`x` is 3 everywhere, so that what is kept is exactly 4."""
    text = f"""
    !value = {type_}
    func.func private @drop(%x: !value, %seed: tensor<i64>, %on: tensor<i1>) -> !value {{
      %y = sparse.dropout %x, %seed, %on {{rate = 0.25}}
          : (!value, tensor<i64>, tensor<i1>) -> !value
      return %y : !value
    }}
    func.func @main(%x: !value, %seed: tensor<i64>, %on: tensor<i1>, %off: tensor<i1>)
        -> (!value, !value, !value, !value, !value, !value, !value, !value) {{
      %y = sparse.dropout %x, %seed {{rate = 0.25}} : !value
      %other = sparse.dropout %x, %seed {{rate = 0.25, stream = 7}} : !value
      %all = sparse.dropout %x, %seed {{rate = 0.0}} : !value
      %none = sparse.dropout %x, %seed {{rate = 1.0}} : !value
      %same, %dx = sparse.vjp @drop(%x, %seed, %on, %x) {{wrt = [0]}}
          : (!value, tensor<i64>, tensor<i1>, !value) -> (!value, !value)
      %kept, %dkept = sparse.vjp @drop(%x, %seed, %off, %x) {{wrt = [0]}}
          : (!value, tensor<i64>, tensor<i1>, !value) -> (!value, !value)
      return %y, %other, %none, %same, %dx, %all, %kept, %dkept
          : !value, !value, !value, !value, !value, !value, !value, !value
    }}"""

    def check(results):
        for result in results:
            assert_same_structure(result, x)
        y, other, none, same, dx, *untouched = (getattr(r, "values", r).ravel() for r in results)
        assert np.isclose(y, 4, 2 * epsilon(x.dtype), 0)[y != 0].all(), "a value is not scaled"
        assert abs(np.mean(y == 0) - 0.25) < SIGMAS * np.sqrt(0.25 * 0.75 / y.size)
        assert_independent(y, other)
        assert_independent(y[1:], y[:-1])
        assert not none.any()
        assert_same_bits(same, y)
        assert_same_bits(dx, y)
        assert all((values == 3).all() for values in untouched)

    return Job(f"dropout of {type_}", text, [x, SEED, np.array(True), np.array(False)], check)


def dropout_of_few_jobs():
    """Of no entries, a dimension of 0, and a batch whose members have 1 and 5 entries."""
    positions = [(0, 1, 2), (1, 0, 0), (1, 0, 1), (1, 0, 2), (1, 1, 0), (1, 1, 2)]
    batch = Sparse.of(dict.fromkeys(positions, 3), (2, 2, 3), layout="csr")
    blank, flat = (
        Sparse.at(np.zeros(s, bool), np.zeros(s, "f"), "csr") for s in (batch.shape, (2, 0, 3))
    )
    text = """
    !value = !sparse.csr<?x?x?xf32>
    func.func private @drop(%x: !value, %seed: tensor<i64>) -> !value {
      %y = sparse.dropout %x, %seed {rate = 0.25} : !value
      return %y : !value
    }
    func.func @main(%x: !value, %seed: tensor<i64>) -> (!value, !value) {
      %y, %dx = sparse.vjp @drop(%x, %seed, %x) : (!value, tensor<i64>, !value) -> (!value, !value)
      return %y, %dx : !value, !value
    }"""
    for x in (batch, blank, flat):

        def check(results, x=x):
            y, dx = results
            assert_close(y, x.with_values(np.where(y.values == 0, 0, 4).astype("f")), rtol=1e-6)
            assert_same_bits(dx, y)

        yield Job(f"dropout of {x.nnz} entries in {x.shape}", text, [x, SEED], check)


def fold_seed_job():
    text = """
    func.func @main(%seed: tensor<i64>, %seeds: tensor<200xi64>) -> (tensor<200xi64>, tensor<i64>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c200 = arith.constant 200 : index
      %all = scf.for %i = %c0 to %c200 step %c1 iter_args(%done = %seeds) -> tensor<200xi64> {
        %folded = sparse.fold_seed %seed, %i : (tensor<i64>, index) -> tensor<i64>
        %place = sparse.cast %i : (index) -> tensor<i64>
        %more = sparse.scatter_add %done, %place, %folded
            : (tensor<200xi64>, tensor<i64>, tensor<i64>) -> tensor<200xi64>
        scf.yield %more : tensor<200xi64>
      }
      %seven = arith.constant dense<7> : tensor<i64>
      %one = sparse.fold_seed %seed, %seven : (tensor<i64>, tensor<i64>) -> tensor<i64>
      return %all, %one : tensor<200xi64>, tensor<i64>
    }"""

    def check(results):
        seeds, seventh = results
        assert len({*seeds.tolist(), SEED.item()}) == 201
        assert seeds[7] == seventh
        flipped = np.unpackbits((seeds[1:] ^ seeds[:-1]).view(np.uint8))
        assert abs(flipped.mean() - 0.5) < 0.05

    return Job("fold_seed", text, [SEED, np.zeros(200, np.int64)], check)


def all_jobs():
    pattern = np.random.default_rng(0).random((300, 400)) < 0.3
    jobs = [fold_seed_job(), generator_job("random_uniform", "", stats.uniform(), "f32")]
    for element in FLOATS:
        threes = np.full((300, 400, 2), 3, DTYPES[element])
        jobs += [
            generator_job(
                "random_uniform", "low = -2.0, high = 6.0", stats.uniform(-2, 8), element
            ),
            generator_job("random_normal", "", stats.norm(), element),
            dropout_job(threes, f"tensor<?x?x?x{element}>"),
            dropout_job(Sparse.at(pattern, threes[..., 0], "csr"), f"!sparse.csr<?x?x{element}>"),
        ]
    hybrid = Sparse.at(pattern, threes.astype(np.float32))
    jobs += dropout_of_few_jobs()
    return [*jobs, dropout_job(hybrid, "!sparse.coo<?x?x2xf32, dense_dims = 1>")]


@pytest.mark.sanitize
def test_random_statistics(sparse_run, device):
    run_jobs(sparse_run, all_jobs())


def test_random_numbers_are_the_same_everywhere(sparse_run, device):
    """Against one thread of the CPU's plainest code, unoptimised."""
    jobs = all_jobs()
    plain = Mode("plain", (*UNOPTIMISED.flags, "--threads=1"), {"SPARSE_CPU_ISA": "portable"})
    wanted = Pack(jobs).evaluate(replace(sparse_run, device="cpu"), plain)
    found = Pack(jobs).evaluate(sparse_run, OPTIMISED)
    for job, results, references in zip(jobs, found, wanted, strict=True):
        for got, want in zip(results, references, strict=True):
            if job.name.startswith("random_normal"):
                unit = epsilon(DTYPES[job.name.split()[-1]])
                assert_close(got, want, unit, 32 * min(unit, epsilon(DTYPES["f32"])))
            else:
                assert_same_bits(got, want)


@pytest.mark.parametrize("rate", [-0.1, 1.5])
def test_dropout_refuses_a_rate_that_is_no_probability(sparse_run, rate):
    text = f"""func.func @main(%x: tensor<2xf32>, %seed: tensor<i64>) -> tensor<2xf32> {{
      %y = sparse.dropout %x, %seed {{rate = {rate}}} : tensor<2xf32>
      return %y : tensor<2xf32>
    }}"""
    message = sparse_run.error(text, "--input=[1, 2]", "--input=0")
    assert "graph.mlir:2" in message
    assert "rate" in message
