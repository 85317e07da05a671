"""Finds the dense work that leads from one reduction to the next gather or scatter.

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


def find_work_between(translation: Translation) -> set[Any]:
    roles, recordings = translation.roles, translation.recordings
    dense = {node for node in translation.dense if not _has_faster_product(recordings[node])}
    passable = dense | {node for node, role in roles.items() if role is Role.FREE}

    def reads(user: Any, node: Any) -> bool:
        return not reads_only_shape(user, recordings[user], node)

    def reach(order: Iterable[Any], neighbours: Callable[[Any], Iterable[Any]]) -> set[Any]:
        reached = {node for node, role in roles.items() if role is Role.WORK}
        for node in order:
            if node in passable and not reached.isdisjoint(neighbours(node)):
                reached.add(node)
        return reached

    after = reach(recordings, lambda node: (n for n in node.all_input_nodes if reads(node, n)))
    before = reach(reversed(recordings), lambda node: (n for n in node.users if reads(n, node)))
    return dense & after & before


def _has_faster_product(recording: Recording | None) -> bool:
    assert recording is not None
    weights = [tensors_in(c.arguments)[-1] for c in recording.calls if c.name in _PRODUCTS]
    return any(_is_large(weight) or _has_few_digits(weight) for weight in weights)


def _is_large(weight: Any) -> bool:
    size = size_of(weight.numel())
    return not isinstance(size, int) or size > _LARGEST_WEIGHT


def _has_few_digits(weight: Any) -> bool:
    """PyTorch then has the processor's matrix units."""
    library = torch.backends.cuda if weight.is_cuda else torch.backends.mkldnn
    is_rounded = library.matmul.fp32_precision not in ("none", "ieee")
    return weight.dtype is not torch.float64 and (weight.dtype is not torch.float32 or is_rounded)
