"""Finds the dense work between one gather, scatter or adjoining product and the next.

With it, the layers of a model become one region. That saves calls, and joins their kernels.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch

from ._record import Recording, tensors_in
from ._translation import Role, Translation, reads_only_shape
from ._values import size_of

_PRODUCTS = "aten::mm", "aten::addmm", "aten::mv"
#: With a larger weight, a call costs nothing beside the product, and PyTorch's BLAS is faster.
_LARGEST_WEIGHT = 512 * 512


def find_dense_work(translation: Translation) -> set[Any]:
    """All that we would run as fast as PyTorch, wherever it lies."""
    return {n for n in translation.dense if not _has_faster_product(translation.recordings[n])}


def find_work_between(translation: Translation) -> set[Any]:
    roles, recordings = translation.roles, translation.recordings
    dense = find_dense_work(translation)
    passable = dense | {node for node, role in roles.items() if role is Role.FREE}

    def reads(user: Any, node: Any) -> bool:
        return not reads_only_shape(user, recordings[user], node)

    def reach(starts: set[Any], order: Iterable[Any], steps: Callable[[Any], Any]) -> set[Any]:
        reached = set(starts)
        for node in order:
            if node in passable and not reached.isdisjoint(steps(node)):
                reached.add(node)
        return reached

    def after(starts: set[Any]) -> set[Any]:
        return reach(starts, recordings, lambda u: (n for n in u.all_input_nodes if reads(u, n)))

    def before(starts: set[Any]) -> set[Any]:
        return reach(starts, reversed(recordings), lambda n: (u for u in n.users if reads(u, n)))

    ends = {node for node, role in roles.items() if role is Role.WORK}
    ends |= {node for node in dense & (after(ends) | before(ends)) if _weights(recordings[node])}
    return dense & after(ends) & before(ends)


def _weights(recording: Recording | None) -> list[Any]:
    assert recording is not None
    return [tensors_in(c.arguments)[-1] for c in recording.calls if c.name in _PRODUCTS]


def _has_faster_product(recording: Recording | None) -> bool:
    return any(_is_large(weight) or _has_few_digits(weight) for weight in _weights(recording))


def _is_large(weight: Any) -> bool:
    size = size_of(weight.numel())
    return not isinstance(size, int) or size > _LARGEST_WEIGHT


def _has_few_digits(weight: Any) -> bool:
    """PyTorch then has the processor's matrix units."""
    library = torch.backends.cuda if weight.is_cuda else torch.backends.mkldnn
    is_rounded = library.matmul.fp32_precision not in ("none", "ieee")
    return weight.dtype is not torch.float64 and (weight.dtype is not torch.float32 or is_rounded)
