"""Checks the indices that stay with Inductor, whose own check can end the process."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from .._native import Error
from ._record import Call, Recording, example
from ._regions import Plan
from ._report import line_of
from ._values import Size, shape_of, size_of

_ALONG_AN_AXIS = {
    f"aten::{name}"
    for name in (
        *("index_select", "index_add", "index_reduce", "index_copy"),
        *("gather", "scatter", "scatter_add", "scatter_reduce"),
    )
}
#: With these a negative index counts from the end.
_BY_SUBSCRIPT = "aten::index", "aten::index_put"
_INDEX_TYPES = torch.int32, torch.int64


@dataclass(frozen=True)
class Check:
    user: Any
    index: Any
    #: Of each axis that it runs along.
    sizes: list[Size]
    may_wrap: bool

    def insert(self, plan: Plan) -> None:
        graph, index = self.user.graph, self.index
        # A stretched index is not copied whole.
        is_stretched = [size_of(stride) == 0 for stride in example(index).stride()]
        with graph.inserting_before(self.user):
            if any(is_stretched):
                firsts = tuple(slice(1 if each else None) for each in is_stretched)
                index = graph.call_function(operator.getitem, (index, firsts))
            sizes = [plan.sizes.compute(size, self.user) for size in self.sizes]
            index = graph.call_function(_CHECKED, (index, sizes, self.may_wrap, line_of(self.user)))
            if any(is_stretched):
                index = graph.call_method("expand_as", (index, self.index))
        self.user.replace_input_with(self.index, index)


def find_checks(plan: Plan, recordings: dict[Any, Recording | None]) -> list[Check]:
    checks = []
    for user, recording in recordings.items():
        if recording is None or not recording.is_complete or user not in plan.staying:
            continue
        sources = {id(tensor): node for node, tensor in recording.inputs.items()}
        for call in recording.calls:
            sizes = defaultdict(list)
            for index, axis in _find_indices(call):
                table, source = call.arguments["self"], sources.get(id(index))
                is_written = any(index is tensor for tensor in call.written)
                if source in plan.staying and table.ndim and not is_written:
                    sizes[source].append(shape_of(table)[axis])
            checks += [
                Check(user, source, own, call.name in _BY_SUBSCRIPT)
                for source, own in sizes.items()
                if all(plan.sizes.has(size, user) for size in own)
            ]
    return checks


def _find_indices(call: Call) -> Iterator[tuple[Any, int]]:
    """Each tensor of integers that the call indexes by, and the axis that it runs along."""
    if call.name in _ALONG_AN_AXIS:
        yield call.arguments["index"], call.arguments["dim"]
    elif call.name in _BY_SUBSCRIPT:
        axis = 0
        for index in call.arguments["indices"]:
            is_mask = index is not None and index.dtype not in _INDEX_TYPES
            if index is not None and not is_mask:
                yield index, axis
            axis += index.ndim if is_mask else 1


def _checked(index: Any, sizes: list[int], may_wrap: bool, place: str) -> Any:
    """It gives a copy for the user to read, or Inductor would drop the check."""
    size = min(sizes)
    if index.numel():
        least, most = torch.stack(index.aminmax()).tolist()
        if most >= size or least < -size * may_wrap:
            bad = most if most >= size else least
            position = ", ".join(map(str, (index == bad).nonzero()[0].tolist()))
            raise Error(
                f"{place}: index {bad} at position {position} is out of range for size {size}"
            )
    return index.clone(memory_format=torch.contiguous_format)


_library = torch.library.Library("sparse_mlir_backend", "FRAGMENT")
_library.define(
    "checked(Tensor index, SymInt[] sizes, bool may_wrap, str place) -> Tensor",
    tags=[torch.Tag.cudagraph_unsafe],
)
_library.impl("checked", _checked, "CompositeExplicitAutograd")
torch.library.register_fake(
    "sparse_mlir_backend::checked", lambda index, *_: index.new_empty(index.shape), lib=_library
)
_CHECKED = torch.ops.sparse_mlir_backend.checked.default
