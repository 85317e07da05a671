"""Runs the same PyTorch step under several back ends, in turns, and compares what they give."""

import functools
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves

BACKENDS = "inductor", "sparse_mlir"


@functools.lru_cache(8)
def _cotangent(shape: torch.Size, dtype: Any, device: Any) -> Tensor:
    return torch.arange(shape.numel(), device=device).cos().to(dtype).view(shape)


def results_and_gradients(
    forward: Callable[..., Any], arguments: Sequence[Any], parameters: Iterable[Tensor]
) -> list[Tensor]:
    """The cotangents are the same in each call, and differ between elements."""
    results = [each for each in tree_leaves(forward(*arguments)) if isinstance(each, Tensor)]
    leaves = [t for t in (*tree_leaves(arguments), *parameters) if getattr(t, "requires_grad", 0)]
    real = [result for result in results if result.requires_grad]
    if not real:
        return results
    cotangents = [_cotangent(result.shape, result.dtype, result.device) for result in real]
    gradients = torch.autograd.grad(real, leaves, cotangents, materialize_grads=True)
    return [*(result.detach() for result in results), *gradients]


def largest_error(found: list[Tensor], expected: list[Tensor]) -> float:
    """In the relative 2-norm. A tensor that is only rounding errors counts against the others."""
    norms = [float(each.double().norm()) for each in expected]
    errors = [
        (ours.double() - theirs.double()).norm() / max(norm, 1e-3 * max(norms), 1e-30)
        for ours, theirs, norm in zip(found, expected, norms, strict=True)
    ]
    return float(torch.stack(errors).max())


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def median_seconds(calls: Sequence[Callable[[], object]], rounds: int, repeats: int) -> list[float]:
    """The calls take turns, so that other load on the machine slows them alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for call, own in zip(calls, times, strict=True):
            own += [seconds_of(call) for _ in range(repeats)]
    return [statistics.median(own) for own in times]
