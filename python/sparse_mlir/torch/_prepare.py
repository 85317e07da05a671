"""Spells Dynamo's graph in a way that regions can take, and that means the same."""

import inspect
import operator
from typing import Any

import torch
from torch.nn import functional

from ._record import (
    Recording,
    example,
    is_plain,
    may_index,
    name_of,
    storage_of,
    tensors_in,
    without_data,
)

_DROPOUT = inspect.signature(functional.dropout)


def unwrap_indices(graph: Any) -> None:
    """Gives ops the plain tensors within PyG's `EdgeIndex` and `Index`, which only add caches."""
    plain: dict[Any, Any] = {}
    for node in list(graph.nodes):
        wrapped = [each for each in node.all_input_nodes if _is_pyg_index(example(each))]
        if not wrapped or not _only_reads(node):
            continue
        for each in wrapped:
            node.replace_input_with(each, _unwrap(each, plain))
    for node in reversed(graph.nodes):
        if node in plain and _is_row(node) and not node.users:
            graph.erase_node(node)


def _is_pyg_index(value: Any) -> bool:
    kind = type(value)
    return kind.__module__.startswith("torch_geometric.") and kind.__name__.endswith("Index")


def _only_reads(node: Any) -> bool:
    """Whether it takes no more than an index's elements or sizes, and gives no wrapped one."""
    if name_of(node) == "size":
        return True
    results = tensors_in(example(node))
    is_known = may_index(node) or name_of(node) in ("view", "expand", "expand_as", "unsqueeze")
    return is_known and bool(results) and all(map(is_plain, results))


def _is_row(node: Any) -> bool:
    return (
        node.target is operator.getitem
        and _is_pyg_index(example(node.args[0]))
        and isinstance(node.args[1], int)
    )


def _unwrap(node: Any, plain: dict[Any, Any]) -> Any:
    if node not in plain:
        target: Any
        if _is_row(node):
            target, arguments = operator.getitem, (_unwrap(node.args[0], plain), node.args[1])
        else:
            target, arguments = getattr, (node, "_data")
        before = node.next
        while before.op == "placeholder":
            before = before.next
        if _is_row(node) and not arguments[0] < before:
            before = arguments[0].next
        with without_data(example(node)._data.fake_mode):
            value = target(example(arguments[0]), arguments[1])
        plain[node] = _insert(before, value, target, *arguments)
    return plain[node]


def split_dropouts(graph: Any) -> None:
    """Makes a product with a mask of each dropout amid gathers and scatters.

    PyTorch still draws the mask, so that it follows its generator, but need not see the rows.
    """
    after: set[Any] = set()
    before: set[Any] = set()
    for node in graph.nodes:
        if may_index(node) or not after.isdisjoint(node.all_input_nodes):
            after.add(node)
    for node in reversed(graph.nodes):
        if may_index(node) or not before.isdisjoint(node.users):
            before.add(node)
    for node in [node for node in graph.nodes if node in after and node in before]:
        if node.target is functional.dropout:
            arguments = _DROPOUT.bind(*node.args, **node.kwargs)
            arguments.apply_defaults()
            _split_dropout(node, *arguments.args)


def _split_dropout(node: Any, rows: Any, share: Any, is_training: Any, is_in_place: Any) -> None:
    tensor = example(rows)
    if not (is_training is True and is_in_place is False and isinstance(share, float)):
        return
    if not (0 < share < 1 and is_plain(tensor) and tensor.is_floating_point()):
        return
    with without_data(tensor.fake_mode):
        ones = _insert(node, torch.ones_like(tensor), torch.ones_like, rows)
        drawn = _insert(node, torch.ones_like(tensor), functional.dropout, ones, share)
        is_kept = _insert(node, example(drawn) != 0, torch.ne, drawn, 0)
        kept = _insert(node, tensor * example(is_kept), operator.mul, rows, is_kept)
    node.target, node.args, node.kwargs = operator.mul, (kept, 1 / (1 - share)), {}


def erase_unused(graph: Any, recordings: dict[Any, Recording | None]) -> None:
    """A result that only these nodes read would give gradients of 0 where PyTorch gives `None`."""
    for node in reversed(graph.nodes):
        recording = recordings[node]
        if not node.users and recording and _has_no_effect(recording, recordings):
            graph.erase_node(node)
            del recordings[node]


def _has_no_effect(recording: Recording, recordings: dict[Any, Recording | None]) -> bool:
    def is_private(written: Any) -> bool:
        owners = [node for node, tensor in recording.inputs.items() if tensor is written]
        return len(owners) == 1 and len(owners[0].users) == 1 and _is_new(recordings[owners[0]])

    return (
        recording.is_complete
        and bool(tensors_in(recording.result))
        and all(
            call.op.namespace == "aten"
            and torch.Tag.nondeterministic_seeded not in call.op.tags
            and all(map(is_private, call.written))
            for call in recording.calls
        )
    )


def _is_new(recording: Recording | None) -> bool:
    """Whether the node's result has memory of its own."""
    if recording is None or not recording.is_complete:
        return False
    given = set(map(storage_of, tensors_in(recording.inputs)))
    return given.isdisjoint(map(storage_of, tensors_in(recording.result)))


def _insert(before: Any, value: Any, target: Any, *arguments: Any) -> Any:
    with before.graph.inserting_before(before):
        node = before.graph.call_function(target, arguments)
    node.meta.update(example_value=value, stack_trace=before.meta.get("stack_trace"))
    return node
