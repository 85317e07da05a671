"""Cut into halves, a random graph gives the gradients of `sparse.vjp`, which test/fuzz judges."""

import pytest
from fuzz.generator import random_job
from support import graph, values
from support.jobs import signature

import sparse_mlir

torch = pytest.importorskip("torch")

# Each compiles three times.
SHARE_OF_FUZZ_COUNT = 8


def pytest_generate_tests(metafunc):
    first, count = (metafunc.config.getoption(name) for name in ("--fuzz-seed", "--fuzz-count"))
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
        pattern = sparse_mlir.Pattern.from_coo(value.coords, value.shape)
        return pattern.with_values(torch.tensor(value.values, device=device))
    return torch.tensor(value, device=device)


def tensors(given):
    several = given if isinstance(given, (list, tuple)) else [given]
    return [each.values if isinstance(each, sparse_mlir.Sparse) else each for each in several]


def test_halves_agree_with_the_whole(device, seed):
    job = random_job(seed)
    arguments = [argument(value, device) for value in job.inputs]
    # The last two are integers. Some others go without a gradient too.
    wanted = [index for index in range(len(arguments) - 2) if (index + seed) % 4 != 0]
    expected = sparse_mlir.compile(with_vjp(job.text, wanted), device).main(*arguments)

    inputs = [tensors(arguments)[index].requires_grad_() for index in wanted]
    main = sparse_mlir.differentiable(sparse_mlir.compile(job.text, device).main)
    outputs = tensors(main(*arguments))
    found = torch.autograd.grad(outputs, inputs, [output.detach() for output in outputs])
    for gradient, want in zip(found, tensors(expected), strict=True):
        scale = max([1, *want.abs().flatten().tolist()])
        torch.testing.assert_close(gradient, want, atol=1e-3 * scale, rtol=0, equal_nan=True)
