"""The result that an op gives where a graph's type would choose, and the user has not.

It is PyTorch's. Where PyTorch has none, it is the one that equals the dense answer.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .build import Written
from .graph import Node
from .types import INTEGER, Type, kind_of

_AT_ZERO: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "maximum": max,
    "minimum": min,
    "clamp": lambda x, low, high: min(max(x, low), high),
    "select": lambda condition, x, y: y,
    "atan2": lambda y, x: y != 0 or x < 0,
}


def _is_sparse(operand: Written) -> bool:
    return isinstance(operand, Node) and operand._type.is_sparse


def _keeps_zeros(op: str, operands: Sequence[Written], attributes: Mapping[str, Any]) -> bool:
    """Whether an elementwise op of several operands gives 0 where the sparse ones store nothing."""
    if op == "multiply":
        return True
    if op in ("divide", "pow"):
        return _is_sparse(operands[0])
    if any(isinstance(each, Node) and not _is_sparse(each) for each in operands):
        return False
    numbers = [0 if isinstance(each, Node) else each for each in operands]
    function = getattr(operator, attributes["predicate"]) if op == "compare" else _AT_ZERO[op]
    return not function(*numbers)


def default_result(
    op: str,
    operands: Sequence[Written],
    attributes: Mapping[str, Any],
    inferred: Type,
    is_elementwise: bool,
) -> Type:
    """`inferred` is the compiler's default, which is as sparse and as narrow as can be."""
    if is_elementwise and inferred.is_sparse and len(operands) > 1:
        is_dense = not _keeps_zeros(op, operands, attributes)
    else:
        is_dense = op == "diagonal" and not _is_sparse(operands[0])
    if is_dense:
        return inferred._replace(layout="dense", dense_dims=0)
    if op in ("sum", "prod", "cumsum", "mean") and kind_of(inferred.element) <= INTEGER:
        return inferred._replace(element="f64" if op == "mean" else "i64")
    return inferred
