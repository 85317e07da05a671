"""One use of an op, on its way from what the user gave to what the graph gets."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .graph import Node
from .types import Type


class Argument(NamedTuple):
    """An operand that is not one of the op's values, which share an element type."""

    role: str
    """`count`, `index`, `sizes`, `number` for one that the graph spells out, or `own` for a value
    with an element type of its own."""
    value: Any


@dataclass
class Call:
    op: str
    operands: list[Any]
    attributes: dict[str, Any]
    layout: str | None = None
    element: str | None = None
    dense_dims: int | None = None
    #: For an op that means nothing without the type of its result.
    declared: Type | None = None
    sizes: list[int | Node] = field(default_factory=list)
    is_elementwise: bool = False
    #: The element type that the result is cast to, if the op works in a wider one.
    rounds_to: str | None = None
