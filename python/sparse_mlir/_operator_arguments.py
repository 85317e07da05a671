"""Calls a function through its operator: from the user's arguments to operands, and back.

`torch.compile` traces this code, but for `adopt`, so it reads only tensors and plain constants.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from ._dispatch import library_of
from ._factors import Factors
from ._function import Function, has_handle
from ._native import Error, ValueType
from ._operators import call
from ._pattern import Pattern, Sparse, _from_indices, _from_result
from ._torch import PYTORCH, as_tensor, nonzeros
from ._torch_memory import outside_transforms
from ._torch_sparse import to_dense

_NUMBERS = int, float, complex, torch.SymInt, torch.SymFloat


class Kind(NamedTuple):
    """Of an argument or a result."""

    sparse_rank: int
    """0 if it is dense."""
    is_pattern: bool
    is_factors: bool


def kinds_of(types: Sequence[ValueType]) -> tuple[Kind, ...]:
    return tuple(
        Kind(each.sparse_rank if each.is_sparse else 0, each.is_pattern, each.is_factors)
        for each in types
    )


def can_compile(takes: Sequence[Kind], gives: Sequence[Kind], arguments: Sequence[Any]) -> bool:
    """Whether the call can be part of a graph of `torch.compile`, which has no sparse tensors."""
    if len(takes) != len(arguments) or not gives or any(kind.is_factors for kind in gives):
        return False
    if any(kind.sparse_rank and not kind.is_pattern for kind in gives) and not has_handle(
        arguments
    ):
        return False
    return all(_is_ready(kind, value) for kind, value in zip(takes, arguments, strict=True))


def _is_ready(kind: Kind, value: Any) -> bool:
    if isinstance(value, Pattern):
        return kind.is_pattern
    if isinstance(value, Sparse):
        return kind.sparse_rank > 0 and _is_strided(value.values)
    return _is_strided(value) or (kind.sparse_rank == 0 and isinstance(value, _NUMBERS))


def _is_strided(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.layout == torch.strided


def adopt(function: Function, takes: Sequence[Kind], arguments: Sequence[Any]) -> list[Any]:
    """Makes dense tensors and handles of all else that a function takes."""
    if len(arguments) != len(takes):
        raise function._miscount(arguments)
    # An operator takes only tensors, and so factors the matrix again.
    adopted = [each._matrix if type(each) is Factors else each for each in arguments]
    for index, (kind, value) in enumerate(zip(takes, adopted, strict=True)):
        try:
            if not _is_ready(kind, value):
                adopted[index] = _adopt(function, index, kind, value)
        except Error as error:
            raise function._blame(index, error) from None
    return adopted


def _adopt(function: Function, index: int, kind: Kind, value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        # A transform would wrap the parts of a constant, and not all sparse tensors allow that.
        with outside_transforms(value):
            if kind.sparse_rank == 0:
                return to_dense(value)
            indices, shape, values = PYTORCH.take_apart(value, kind.sparse_rank)
        return Sparse(_from_indices(indices, shape), values)
    if kind.sparse_rank > 0 and not isinstance(value, Pattern | Sparse):
        indices, shape, values = library_of(value).take_apart(value, kind.sparse_rank)
        value = Sparse(_from_indices(indices, shape), values)
    _, array, library = function._parameters[index].take_apart(value, checks_order=False)
    if array is None:
        return value.pattern
    tensor = as_tensor(library.copy(array), function.device)
    return Sparse(value.pattern, tensor) if kind.sparse_rank > 0 else tensor


def call_operator(
    program: str, takes: Sequence[Kind], gives: Sequence[Kind], arguments: Sequence[Any]
) -> Any:
    arrays: list[Any] = []
    indices: list[Any] = []
    shapes: list[Any] = []
    integers: list[Any] = []
    for kind, value in zip(takes, arguments, strict=True):
        if kind.sparse_rank > 0:
            listed, shape, values = _entries_of(value, kind.sparse_rank)
            indices.extend(listed)
            shapes.extend(shape)
            arrays.append(None if kind.is_pattern else values)
        elif isinstance(value, (int, torch.SymInt)) and not isinstance(value, bool):
            integers.append(value)
            arrays.append(None)
        else:
            arrays.append(value if isinstance(value, torch.Tensor) else _scalar(value))
    return _results_of(gives, call(program, arrays, indices, shapes + integers))


def _entries_of(value: Any, sparse_rank: int) -> tuple[Any, ...]:
    if isinstance(value, torch.Tensor):
        return nonzeros(value, sparse_rank)
    pattern, values = (value.pattern, value.values) if isinstance(value, Sparse) else (value, None)
    return pattern._index_tensors(), pattern.shape, values


def _scalar(number: Any) -> Any:
    if isinstance(number, bool):
        return torch.scalar_tensor(number, dtype=torch.bool, device="cpu")
    dtype = torch.complex128 if isinstance(number, complex) else torch.float64
    # Unlike a constructor, a product lets `torch.compile` leave the number open.
    return torch.ones((), dtype=dtype, device="cpu") * number


def _results_of(gives: Sequence[Kind], outputs: Sequence[Any]) -> Any:
    count = len([kind for kind in gives if not kind.is_pattern])
    arrays, patterns = list(outputs[:count]), list(outputs[count:])
    results = []
    for kind in gives:
        if kind.sparse_rank == 0:
            results.append(arrays.pop(0))
            continue
        pattern = _from_result(patterns.pop(0), tuple(patterns.pop(0).shape[:-1]), PYTORCH)
        results.append(pattern if kind.is_pattern else Sparse(pattern, arrays.pop(0)))
    return results[0] if len(results) == 1 else tuple(results) or None
