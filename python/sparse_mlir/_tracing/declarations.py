"""Declares the result of each op that means nothing without one.

The compiler checks the declaration, and fills in its sizes.
"""

from collections.abc import Callable

from .._native import Error
from . import build
from .call import Call
from .operands import (
    known_shape,
    sized,
)
from .types import ANY, Type


def _declare_sized(element: str | None) -> Callable[[Call], None]:
    """Without an `element`, the result is like the first operand."""

    def declare(call: Call) -> None:
        sizes = call.sizes * 2 if call.op == "eye" and len(call.sizes) == 1 else call.sizes
        shape, counts = sized(sizes)
        like = Type("dense", element) if element else call.operands[0]._type
        call.declared = like._replace(shape=shape)
        call.operands += counts

    return declare


def _declare_constructed(call: Call) -> None:
    values = call.operands[-1]._type
    layout = call.op.removeprefix("from_")
    call.declared = Type(layout, values.element, known_shape(call.sizes), max(values.rank - 1, 0))
    call.operands.append(build.shape_tensor(call.sizes))


def _declare_like_operand(call: Call) -> None:
    if call.element is None and call.op == "cast":
        raise Error("needs a dtype")
    call.declared = call.operands[0]._type._replace(is_pattern=False)


def _declare_masked(call: Call) -> None:
    """A hybrid result has more dimensions than its mask."""
    if call.dense_dims is not None:
        *inputs, mask = (each._type for each in call.operands)
        rank = max(mask.sparse_rank + call.dense_dims, *(each.rank for each in inputs))
        call.declared = Type(mask.layout, inputs[0].element, (ANY,) * rank)


def _declare_diagonal(call: Call) -> None:
    builds = call.attributes.pop("build", None)
    input = call.operands[0]._type
    if builds is not None:
        shape = (ANY,) * (input.rank + (1 if builds else -1))
        call.declared = input._replace(shape=shape)
        if not input.is_sparse and call.dense_dims and call.layout is None:
            call.layout = "coo"


DECLARATIONS: dict[str, Callable[[Call], None]] = {
    "broadcast": _declare_sized(None),
    "cast": _declare_like_operand,
    "diagonal": _declare_diagonal,
    "eye": _declare_sized("f32"),
    "from_coo": _declare_constructed,
    "from_csr": _declare_constructed,
    "full_like": _declare_like_operand,
    "iota": _declare_sized("i64"),
    "mask_as": _declare_masked,
    "masked_matmul": _declare_masked,
    "random_normal": _declare_sized("f32"),
    "random_uniform": _declare_sized("f32"),
    "reshape": _declare_sized(None),
}
