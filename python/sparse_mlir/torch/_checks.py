"""Checks the vectors of indices that stay with Inductor, whose own check can end the process."""

from dataclasses import dataclass
from typing import Any

import torch

from .._native import Error
from ._record import Call, Recording
from ._regions import Plan
from ._report import line_of
from ._values import Size, shape_of

_ALONG_AN_AXIS = {
    f"aten::{name}" for name in ("index_select", "index_add", "index_reduce", "index_copy")
}
#: With these a negative index counts from the end.
_BY_SUBSCRIPT = "aten::index", "aten::index_put"


@dataclass(frozen=True)
class Check:
    user: Any
    index: Any
    size: Size
    may_wrap: bool

    def insert(self, plan: Plan) -> None:
        graph = self.user.graph
        with graph.inserting_before(self.user):
            size = plan.sizes.compute(self.size, self.user)
            arguments = self.index, size, self.may_wrap, line_of(self.user)
            self.user.replace_input_with(self.index, graph.call_function(_CHECKED, arguments))


def find_checks(plan: Plan, recordings: dict[Any, Recording | None]) -> list[Check]:
    checks = []
    for user, recording in recordings.items():
        if recording is None or not recording.is_complete or user not in plan.staying:
            continue
        for call in recording.calls:
            index, axis = _find_vector(call)
            source = next((n for n, tensor in recording.inputs.items() if tensor is index), None)
            if index is None or source not in plan.staying or not call.arguments["self"].ndim:
                continue
            size = shape_of(call.arguments["self"])[axis]
            if plan.sizes.has(size, user) and index is not call.arguments["self"]:
                checks.append(Check(user, source, size, call.name in _BY_SUBSCRIPT))
    return checks


def _find_vector(call: Call) -> tuple[Any, int]:
    """The call's only index, if that is a vector of integers, and the axis that it runs along."""
    found = []
    if call.name in _ALONG_AN_AXIS:
        found = [(call.arguments["index"], call.arguments["dim"])]
    elif call.name in _BY_SUBSCRIPT:
        found = [(t, axis) for axis, t in enumerate(call.arguments["indices"]) if t is not None]
    if (
        len(found) == 1
        and found[0][0].ndim == 1
        and found[0][0].dtype in (torch.int32, torch.int64)
    ):
        return found[0]
    return None, 0


def _checked(index: Any, size: int, may_wrap: bool, place: str) -> Any:
    """It gives a copy for the user to read, or Inductor would drop the check."""
    if index.numel():
        least, most = map(int, index.aminmax())
        if most >= size or least < -size * may_wrap:
            bad, position = (most, index.argmax()) if most >= size else (least, index.argmin())
            raise Error(
                f"{place}: index {bad} at position {int(position)} is out of range for size {size}"
            )
    return index.clone(memory_format=torch.contiguous_format)


_library = torch.library.Library("sparse_mlir_backend", "FRAGMENT")
_library.define(
    "checked(Tensor index, SymInt size, bool may_wrap, str place) -> Tensor",
    tags=[torch.Tag.cudagraph_unsafe],
)
_library.impl("checked", _checked, "CompositeExplicitAutograd")
torch.library.register_fake(
    "sparse_mlir_backend::checked", lambda index, *_: index.new_empty(index.shape), lib=_library
)
_CHECKED = torch.ops.sparse_mlir_backend.checked.default
