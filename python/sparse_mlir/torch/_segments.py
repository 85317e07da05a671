"""ATen's gathers and scatters in our ops.

As in `_aten`, a rule takes the example of the call's result, then the call's arguments.
"""

import math
from collections.abc import Callable
from typing import Any

import torch

from ._values import (
    ELEMENTS,
    Size,
    UnsupportedError,
    Value,
    broadcast,
    constant,
    make,
    number_in,
    original,
    reshape,
    without_unit_axis,
)

_REDUCTIONS = {"sum": "sum", "add": "sum", "mean": "mean", "amax": "max", "amin": "min"}


def _require_rows(tensor: Value, axis: int, index: Value) -> None:
    if tensor.rank == 0 or axis % tensor.rank != 0:
        raise UnsupportedError("it does not index the first axis")
    if index.dtype not in (torch.int32, torch.int64):
        raise UnsupportedError("its index is a mask")
    if index.rank != 1:
        raise UnsupportedError("its index is not a vector")
    if index.shape[0] in (0, 1):
        raise UnsupportedError("it has fewer than two indices")


def _vector_behind(index: Value, features: tuple[Size, ...]) -> Value:
    """`gather` and `scatter` take an index for each element, mostly a vector that is stretched."""
    if index.shape[1:] != features:
        raise UnsupportedError("it does not index whole rows along the first axis")
    column = original(index, "broadcast")
    if column.shape != (*index.shape[:1], *[1] * len(features)):
        raise UnsupportedError("its index may differ within a row")
    return reshape(column, index.shape[:1])


def _only_index(indices: list[Value | None]) -> Value:
    first, *others = indices
    if first is None or any(other is not None for other in others):
        raise UnsupportedError("it does not index the first axis alone")
    return first


def _take_rows(table: Value, axis: int, index: Value, is_strict: bool) -> Value:
    _require_rows(table, axis, index)
    if not table.dtype.is_floating_point or table.dtype not in ELEMENTS:
        raise UnsupportedError(f"its elements are {table.dtype}")
    if is_strict and original(index, "reshape").op != "input":
        raise UnsupportedError("its index is a constant, or comes from a scatter")
    shape = (index.shape[0], *table.shape[1:])
    operands = table, original(index)
    return Value("gather", operands, shape, table.dtype, is_on_edges=True, is_strict=is_strict)


def _index_select(_: Any, table: Value, axis: int, index: Value) -> Value:
    return _take_rows(table, axis, index, is_strict=True)


def _index(_: Any, table: Value, indices: list[Value | None]) -> Value:
    return _take_rows(table, 0, _only_index(indices), is_strict=False)


def _gather(_: Any, table: Value, axis: int, index: Value, has_sparse_gradient: bool) -> Value:
    if has_sparse_gradient:
        raise UnsupportedError("its gradient is sparse")
    return _take_rows(table, axis, _vector_behind(index, table.shape[1:]), is_strict=True)


def _segment_reduce(values: Value, index: Value, count: Size, reduce: str) -> Value:
    shape = (count, *values.shape[1:])
    if flat := without_unit_axis(values):
        return reshape(_segment_reduce(flat, index, count, reduce), shape)
    return Value("segment_reduce", (values, index), shape, values.dtype, {"reduce": reduce})


def _reduce_rows(
    _: Any, base: Value, axis: int, index: Value, rows: Value, name: str, includes_base: bool
) -> Value:
    _require_rows(base, axis, index)
    if rows.shape != (index.shape[0], *base.shape[1:]):
        raise UnsupportedError("it does not take one whole row for each index")
    if (reduce := _REDUCTIONS.get(name)) is None:
        raise UnsupportedError(f"it reduces by {name}")
    is_real = base.dtype.is_floating_point
    if base.dtype not in ELEMENTS or base.dtype is torch.bool or (reduce == "mean" and not is_real):
        raise UnsupportedError(f"its elements are {base.dtype}")
    index, start = original(index), number_in(base)
    reduced = _segment_reduce(rows, index, base.shape[0], reduce)
    if includes_base and reduce == "sum":
        return reduced if start == 0 else Value("add", (base, reduced), base.shape, base.dtype)
    if includes_base and start != {"max": -math.inf, "min": math.inf}.get(reduce, math.nan):
        raise UnsupportedError(f"its {reduce} includes the values that it overwrites")
    if start == 0:
        return reduced
    # Rows that no index names keep their values.
    ones = broadcast(constant(1, torch.int64), index.shape)
    counts = _segment_reduce(ones, index, base.shape[0], "sum")
    column = reshape(counts, (base.shape[0], *[1] * (base.rank - 1)))
    zero = constant(0, torch.int64)
    is_named = make("compare", [column, zero], column.shape, torch.bool, predicate="gt")
    return Value("select", (is_named, reduced, base), base.shape, base.dtype)


def _scatter_reduce(
    like: Any, base: Value, axis: int, index: Value, rows: Value, name: str, includes_base: bool
) -> Value:
    vector = _vector_behind(index, base.shape[1:])
    return _reduce_rows(like, base, axis, vector, rows, name, includes_base)


def _scatter_add(like: Any, base: Value, axis: int, index: Value, rows: Value) -> Value:
    return _scatter_reduce(like, base, axis, index, rows, "sum", True)


def _index_add(like: Any, base: Value, axis: int, index: Value, rows: Value, scale: Any) -> Value:
    if number_in(factor := constant(scale, rows.dtype)) != 1:
        rows = make("multiply", [rows, factor], rows.shape, rows.dtype)
    return _reduce_rows(like, base, axis, index, rows, "sum", True)


def _index_put(
    like: Any, base: Value, indices: list[Value | None], rows: Value, accumulates: bool
) -> Value:
    if not accumulates:
        _overwrite()
    index = _only_index(indices)
    _require_rows(base, 0, index)
    return _reduce_rows(like, base, 0, wrapped(index, base.shape[0]), rows, "sum", True)


def wrapped(index: Value, count: Size) -> Value:
    """For an op that refuses a negative index, where PyTorch's counts from the end."""
    size = Value("size", (), (), index.dtype, {"of": count})
    zero = constant(0, index.dtype)
    is_negative = make("compare", [index, zero], index.shape, torch.bool, predicate="lt")
    from_end = make("add", [index, size], index.shape, index.dtype)
    return make("select", [is_negative, from_end, index], index.shape, index.dtype)


def _overwrite(*_: Any) -> Value:
    raise UnsupportedError("it overwrites elements, and does not reduce them")


RULES: dict[str, Callable[..., Value]] = {
    "index_select": _index_select,
    "index": _index,
    "gather": _gather,
    "scatter_add": _scatter_add,
    "scatter_reduce": _scatter_reduce,
    "index_add": _index_add,
    "index_reduce": _reduce_rows,
    "index_put": _index_put,
    "scatter": _overwrite,
    "index_copy": _overwrite,
}
