"""Random equations, on operands of random layouts, against `numpy.einsum`."""

import numpy as np
import pytest
from support import graph
from support.compare import expect
from support.jobs import OPTIMISED, UNOPTIMISED, Job, run_jobs
from support.values import Sparse

from ops.einsum import einsum
from ops.record import Result
from ops.reference import full, presence

JOBS = 120


def draw_layout(rng, rank, sparse_share):
    if rank == 0 or rng.random() > sparse_share:
        return Result("dense")
    dense_dims = int(rng.integers(rank)) if rng.random() < 0.4 else 0
    layout = "csr" if rank - dense_dims > 1 and rng.random() < 0.5 else "coo"
    return Result(layout, dense_dims=dense_dims)


def draw_operand(rng, labels, sizes):
    """Small whole numbers, whose sums are exact in any order; and now and then a NaN."""
    kind = draw_layout(rng, len(labels), 0.5)
    if kind.layout == "dense":
        sizes = {label: 1 if rng.random() < 0.1 else size for label, size in sizes.items()}
    values = rng.integers(-3, 4, [sizes[label] for label in labels]).astype(np.float64)
    if rng.random() < 0.15:
        values = np.where(rng.random(values.shape) < 0.2, np.nan, values)
    if kind.layout == "dense":
        return values
    stored = rng.random(values.shape[: len(labels) - kind.dense_dims])
    return Sparse.at(stored < rng.choice([0, 0.2, 0.5, 0.5, 0.8]), values, kind.layout)


def expected(inputs, output, operands, result):
    """A NaN counts only in the products whose other factors are all stored."""
    equation = f"{','.join(inputs)}->{output}"
    finite = [
        x.with_values(np.nan_to_num(x.values)) if isinstance(x, Sparse) else np.nan_to_num(x)
        for x in operands
    ]
    values = np.einsum(equation, *map(full, finite))
    for position, operand in enumerate(operands):
        factors = [presence(x) for x in operands]
        factors[position] = np.isnan(full(operand))
        values = np.where(np.einsum(equation, *factors), np.nan, values)
    if result.layout == "dense":
        return values
    return Sparse.at(einsum(*finite, equation=equation, result=result).mask, values, result.layout)


def random_job(seed):
    rng = np.random.default_rng(seed)
    letters = list("ijkLMn"[: rng.integers(2, 7)])
    sizes = {letter: int(rng.integers(1, 5)) for letter in letters}
    inputs = [
        "".join(rng.choice(letters, min(rank, len(letters)), replace=rng.random() < 0.2))
        for rank in rng.choice([0, 1, 2, 2, 2, 3, 3, 4], rng.choice([1, 2, 2, 2, 3, 3, 4, 8]))
    ]
    used = sorted(set("".join(inputs)))
    output = "".join(rng.permutation(used)[: rng.integers(len(used) + 1)])
    operands = [draw_operand(rng, labels, sizes) for labels in inputs]
    result = draw_layout(rng, len(output), 0.6 * any(isinstance(x, Sparse) for x in operands))
    want = expected(inputs, output, operands, result)

    equation = f"{','.join(inputs)}->{output}"
    if output and all(labels.count(output[0]) < 2 for labels in inputs) and rng.random() < 0.3:
        equation = equation.replace(output[0], "...")
    share = rng.choice([0, 0.5, 1])
    *types, result_type = (
        graph.type_of(x, lambda: rng.random() < share) for x in [*operands, want]
    )
    arguments = graph.named("x", types)
    line = graph.operation(["%y"], "einsum", arguments, {"equation": equation}, [result_type])
    text = graph.function("main", arguments, [line], [("%y", result_type)])
    return Job(f"seed {seed}: {line}", text, operands, expect(want))


@pytest.mark.parametrize(("mode", "first"), [(OPTIMISED, 0), (UNOPTIMISED, JOBS)], ids=["O2", "O0"])
def test_random_equations(sparse_run, device, mode, first):
    run_jobs(sparse_run, [random_job(seed) for seed in range(first, first + JOBS)], mode)
