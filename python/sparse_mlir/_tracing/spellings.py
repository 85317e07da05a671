"""Other ways to write a call, which Python's users know from NumPy and PyTorch."""

from collections.abc import Callable

import numpy as np

from .._native import Error
from .call import Argument, Call
from .operands import (
    as_attribute,
    as_node,
    common_element,
)

_LARGEST = 2**63 - 1


def _spell_concat(call: Call) -> None:
    if call.operands and isinstance(call.operands[0], list | tuple):
        inputs, *rest = call.operands
        if len(rest) == 1 and type(rest[0]) is int:
            call.attributes["axis"] = rest.pop()
        if not rest:
            call.operands = list(inputs)


def _spell_einsum(call: Call) -> None:
    if call.operands and isinstance(call.operands[0], str):
        call.attributes["equation"] = call.operands.pop(0)
    if call.attributes["equation"] is None:
        raise Error("needs an equation")


def _spell_attention(call: Call) -> None:
    for name in ("key_bias", "bias"):
        if not isinstance(call.attributes[name], bool | None):
            call.operands.append(call.attributes[name])
            call.attributes[name] = True


def _spell_slice(call: Call) -> None:
    step = as_attribute("step", call.attributes["step"])
    ends = (_LARGEST, -_LARGEST) if isinstance(step, int) and step < 0 else (0, _LARGEST)
    for position, end in enumerate(ends, 1):
        bound = call.operands[position].value
        if bound is None or isinstance(bound, int | np.integer):
            bound = end if bound is None else max(-_LARGEST, min(int(bound), _LARGEST))
            call.operands[position] = Argument("number", bound)


def _spell_fold_seed(call: Call) -> None:
    value = call.operands[1].value
    if type(value) is int:
        call.operands[1] = Argument("number", value)


def _spell_full_like(call: Call) -> None:
    like = call.operands[0] = as_node(call.operands[0])
    value = as_node(call.operands[1].value)
    call.operands[1] = Argument("own", value)
    if like._type.is_pattern and call.element is None:
        call.element = common_element([like, value])


SPELLINGS: dict[str, Callable[[Call], None]] = {
    "attention": _spell_attention,
    "concat": _spell_concat,
    "einsum": _spell_einsum,
    "fold_seed": _spell_fold_seed,
    "full_like": _spell_full_like,
    "slice": _spell_slice,
}
