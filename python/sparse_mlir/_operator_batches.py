"""`vmap` over a program, which runs once for each member of the batch."""

from collections.abc import Callable
from typing import Any

import torch

from ._native import Error
from ._program import load

Call = Callable[..., list[Any]]
"""Takes a program's text and its operands."""

_is_legacy_batched = torch._C._functorch.is_legacy_batchedtensor


def map_members(
    call: Call, count: int, axes: Any, text: str, arrays: Any, indices: Any, sizes: Any
) -> tuple[list[Any], list[int | None]]:
    """Gives the outputs, and the axis of the batch in each. `axes` are those of the arguments."""

    def members(tensors: Any, own_axes: Any, member: int) -> list[Any]:
        return [_member(*each, member) for each in zip(tensors, own_axes, strict=True)]

    runs = [
        call(text, members(arrays, axes[1], member), members(indices, axes[2], member), sizes)
        for member in range(max(count, 1))
    ]
    outputs, array_count = list(zip(*runs, strict=True)), len(load(text).results)
    coordinates, extents = outputs[array_count::2], outputs[array_count + 1 :: 2]
    for index, each in enumerate(outputs):
        if any(output.shape != each[0].shape for output in each):
            what = "result" if index < array_count else "pattern"
            raise Error(f"vmap needs results of one shape, but the members differ in a {what}")
    stacked = [torch.stack(each)[:count] for each in outputs[:array_count]]
    batch_axes: list[int | None] = [0] * array_count
    for listed, extent in zip(coordinates, extents, strict=True):
        stacked += [torch.stack(listed)[:count], extent[0]]
        batch_axes += [0, None]
    return stacked, batch_axes


def _member(tensor: Any, axis: int | None, member: int) -> Any:
    if axis is None:
        return tensor
    # An empty batch runs on zeros, for the shapes of its results.
    return tensor.select(axis, member) if tensor.shape[axis] else tensor.sum(axis).to(tensor.dtype)


def map_legacy_members(call: Call, text: str, arrays: Any, indices: Any, sizes: Any) -> list[Any]:
    """For the older `vmap` behind `is_grads_batched` and `vectorize`, which has no rules."""
    tensors = [*arrays, *indices]
    batched = next(each for each in tensors if each is not None and _is_legacy_batched(each))
    # It does not tell a tensor's levels, but one that lacks a level gets a batch of the given size.
    level = next(each for each in range(64) if len(torch._remove_batch_dim(batched, each, 0, 0)))
    count = len(torch._remove_batch_dim(batched, level, 0, 0))
    axes = [0 if each is not None and _is_legacy_batched(each) else None for each in tensors]
    tensors = [
        tensor if axis is None else torch._remove_batch_dim(tensor, level, count, 0)
        for tensor, axis in zip(tensors, axes, strict=True)
    ]
    cut = len(arrays)
    outputs, batch_axes = map_members(
        call, count, (None, axes[:cut], axes[cut:]), text, tensors[:cut], tensors[cut:], sizes
    )
    return [
        output if axis is None else torch._add_batch_dim(output, axis, level)
        for output, axis in zip(outputs, batch_axes, strict=True)
    ]
