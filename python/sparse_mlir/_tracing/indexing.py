"""NumPy's `x[...]`, from slices, gathers and reshapes."""

from typing import Any

import numpy as np

from .._native import Error
from . import build
from .apply import apply
from .call import Argument
from .graph import Node
from .operands import as_index, as_node, insert_axis, is_operand, reshape, size_of, sized, sizes_of
from .types import ANY, INTEGER, Type, kind_of


def index(node: Node, key: Any) -> Node:
    items = [_convert(item) for item in (key if isinstance(key, tuple) else (key,))]
    picks = [position for position, item in enumerate(items) if isinstance(item, Node)]
    # As in NumPy, picks that stand apart put their dimensions first.
    stand_apart = bool(picks) and picks[-1] - picks[0] >= len(picks)
    picked: dict[int, Node] = {}
    axis = 0
    for item in _without_ellipsis(items, node._type.rank):
        if item is None:
            node = insert_axis(node, axis)
        elif isinstance(item, slice):
            node = _slice(node, axis, item)
        elif item._type.element == "i1":
            picked.update(enumerate(_positions_in_mask(item, node, axis), axis))
        else:
            picked[axis] = item
        axis += 1 if item is None else _axes_taken(item)
    return _pick(node, picked, stand_apart)


def _convert(item: Any) -> Any:
    if item is None or item is Ellipsis or isinstance(item, slice):
        return item
    if not is_operand(item):
        raise Error(f"cannot index with {item!r:.60}")
    node = as_index(item)
    type = node._type
    if type.is_sparse or kind_of(type.element) > INTEGER or (type.element, type.rank) == ("i1", 0):
        raise Error(f"needs integers or a dense mask as an index, but has {type}")
    return node


def _axes_taken(item: Any) -> int:
    if item is None or item is Ellipsis:
        return 0
    return item._type.rank if isinstance(item, Node) and item._type.element == "i1" else 1


def _without_ellipsis(items: list[Any], rank: int) -> list[Any]:
    taken = sum(map(_axes_taken, items))
    if taken > rank:
        raise Error(f"has {taken} indices for a value of rank {rank}")
    places = [position for position, item in enumerate(items) if item is Ellipsis]
    if len(places) > 1:
        raise Error("has more than one ellipsis")
    if not places:
        return items
    return [*items[: places[0]], *[slice(None)] * (rank - taken), *items[places[0] + 1 :]]


def _slice(node: Node, axis: int, item: slice) -> Node:
    if item.start is None and item.stop is None and item.step is None:
        return node
    bounds = Argument("count", item.start), Argument("count", item.stop)
    step = 1 if item.step is None else item.step
    return apply("slice", [node, *bounds], {"axis": axis, "step": step})[0]


def _positions_in_mask(mask: Node, node: Node, axis: int) -> list[Node]:
    rank = mask._type.rank
    # A mask of another shape must be an error, and not a choice of other elements.
    sizes = [size_of(node, axis + each) for each in range(rank)]
    if rank > 1:
        shape, counts = sized(sizes)
        stretched = build.op("broadcast", mask, *counts, declared=Type("dense", "i1", shape))
        mask = build.op("multiply", stretched, reshape(mask, sizes))
    positions = build.op("indices", build.op("from_dense", reshape(mask, sizes)))
    return [build.op("gather", positions, as_node(each)) for each in range(rank)]


def _pick(node: Node, picked: dict[int, Node], stand_apart: bool) -> Node:
    arrays = [axis for axis, each in picked.items() if each._type.rank]
    # Single positions go first, from the back, so that the other axes keep their numbers.
    for axis in sorted(picked.keys() - arrays, reverse=True):
        node = build.op("gather", node, picked[axis], axis=axis)
    if not arrays:
        return node
    axes = [axis - sum(other < axis for other in picked.keys() - arrays) for axis in arrays]
    indices = [picked[axis] for axis in arrays]
    first = axes[0]
    if stand_apart and axes != list(range(len(axes))):
        others = [axis for axis in range(node._type.rank) if axis not in axes]
        node, first = build.op("transpose", node, permutation=axes + others), 0
    if len(indices) > 1:
        node, indices = _merge_axes(node, first, indices)
    return build.op("gather", node, indices[0], axis=first)


def _merge_axes(node: Node, first: int, indices: list[Node]) -> tuple[Node, list[Node]]:
    """Makes one axis of those that `indices` pick from, and one index for it."""
    sizes = sizes_of(node)
    last = first + len(indices)
    flat, count = as_node(np.int64(0)), as_node(1)
    for size, each in zip(map(as_node, sizes[first:last]), indices, strict=True):
        # Reading 0, 1, 2... at the index wraps a negative one, and refuses one out of range.
        every = build.op("iota", size, declared=Type("dense", "i64", (ANY,)))
        flat = build.op("add", build.op("multiply", flat, size), build.op("gather", every, each))
        count = build.op("multiply", count, size)
    type = node._type
    in_block = type.is_sparse and first >= type.sparse_rank
    if type.is_sparse and not in_block and last > type.sparse_rank:
        raise Error(f"cannot pick from sparse and dense dimensions of {type} at once")
    dense_dims = type.dense_dims - (len(indices) - 1) * in_block
    return reshape(node, [*sizes[:first], count, *sizes[last:]], dense_dims), [flat]
