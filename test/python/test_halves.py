"""Cut into halves, a graph gives the gradients of `sparse.vjp`, which test/ops and fuzz judge."""

import pytest
import torch
from fuzz.generator import random_job
from ops import attention, convolution, selection, solve, spgemm
from ops.instance import Instance
from support import graph, values
from support.jobs import signature
from torch._subclasses import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

import sparse_mlir

# Each compiles four times.
SHARE_OF_FUZZ_COUNT = 8
FAMILIES_WITH_OWN_PLANS = attention, convolution, selection, solve, spgemm


def pytest_generate_tests(metafunc):
    first, count = (metafunc.config.getoption(name) for name in ("--fuzz-seed", "--fuzz-count"))
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(first, first + count // SHARE_OF_FUZZ_COUNT))


def with_vjp(text, wanted):
    """The graph with a `@main` that gives the gradients, taking the results for cotangents."""
    argument_types, result_types = signature(text)
    arguments, results = graph.named("a", argument_types), graph.named("r", result_types)
    outputs = graph.named("o", [*result_types, *(argument_types[index] for index in wanted)])
    names, types = zip(*outputs, strict=True)
    lines = [
        graph.call([name for name, _ in results], "func.call", "f", arguments, result_types),
        graph.call(names, "sparse.vjp", "f", arguments + results, types, wanted),
    ]
    main = graph.function("main", arguments, lines, outputs[len(results) :])
    return text.replace("func.func @main", "func.func private @f") + main


def argument(value, device):
    if isinstance(value, values.Sparse):
        pattern = sparse_mlir.Pattern.from_coo(value.coords, value.shape[: value.sparse_rank])
        return pattern.with_values(torch.tensor(value.values, device=device))
    return torch.tensor(value, device=device)


def tensors(given):
    several = given if isinstance(given, (list, tuple)) else [given]
    return [each.values if isinstance(each, sparse_mlir.Sparse) else each for each in several]


def check_halves(job, wanted, device):
    arguments = [argument(value, device) for value in job.inputs]
    expected = sparse_mlir.compile(with_vjp(job.text, wanted), device).main(*arguments)

    inputs = [tensors(arguments)[index].requires_grad_() for index in wanted]
    main = sparse_mlir.differentiable(sparse_mlir.compile(job.text, device).main)
    outputs = tensors(main(*arguments))
    cotangents = [output.detach() for output in outputs]
    # With a graph, they come from those arguments that the compiler has found to be needed.
    for with_graph in (False, True):
        found = torch.autograd.grad(outputs, inputs, cotangents, True, with_graph)
        for gradient, want in zip(found, tensors(expected), strict=True):
            scale = max([1, *want.abs().flatten().tolist()])
            torch.testing.assert_close(gradient, want, atol=1e-3 * scale, rtol=0, equal_nan=True)
    check_traced_sizes(main, arguments)


def check_traced_sizes(main, arguments):
    with FakeTensorMode(allow_non_fake_inputs=True, shape_env=ShapeEnv()):
        traced = main(*arguments)
    real = main(*arguments)
    pairs = zip(traced, real, strict=True) if isinstance(real, tuple) else [(traced, real)]
    for fake, result in pairs:
        for size, found in zip(fake.shape, result.shape, strict=True):
            assert isinstance(size, torch.SymInt) or size == found


def test_random_graph(device, seed):
    job = random_job(seed)
    # The last two arguments are integers. Some others go without a gradient too.
    check_halves(job, [i for i in range(len(job.inputs) - 2) if (i + seed) % 4 != 0], device)


@pytest.mark.parametrize(
    "op",
    [op for family in FAMILIES_WITH_OWN_PLANS for op in family.RECORDS if op.differentiable],
    ids=lambda op: op.name,
)
def test_op(device, op):
    sample = next(each for each in op.samples if each.differentiable and "f32" in each.types)
    job = Instance(op, sample, "f32", static=0).value_job()
    check_halves(job, [i for i, value in enumerate(job.inputs) if value.dtype == "float32"], device)
