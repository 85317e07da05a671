"""Goes through Dynamo's graph once, and gives each node that we could run an expression.

Expressions never change, but tensors do. So each input of an expression has a lifetime: the
stretch of the graph in which its node's tensor holds the contents that were meant.
"""

import enum
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from . import _aten
from ._record import Recording, example, is_plain, name_of, storage_of, tensors_in
from ._values import ELEMENTS, UnsupportedError, Value, make, shape_of, size_of, walk

#: Ops that cost nothing in a kernel, whatever they are applied to; and those that do on edges.
_FREE = {"constant", "copy", "reshape", "broadcast", "stop_gradient"}
_FREE_ON_EDGES = _FREE | {"gather", "slice", "transpose"}
_SIZE_QUERIES = "size", "sym_size", "numel"


class Role(enum.Enum):
    #: One region computes it, and PyTorch no longer does.
    WORK = enum.auto()
    #: Each region that needs it computes it again, and so does PyTorch: a view or a gather.
    FREE = enum.auto()


@dataclass
class Lifetime:
    #: The position of the node after which it begins.
    start: int
    #: The nodes that may change the tensor afterwards.
    writers: list[Any] = field(default_factory=list)


def reads_only_shape(user: Any, recording: Recording | None, node: Any) -> bool:
    """Whether an empty tensor like that of `node` would do for `user`."""
    if recording is None or not recording.is_complete:
        return False
    tensor = recording.inputs[node]
    if not isinstance(tensor, torch.Tensor) or not is_contiguous(tensor):
        return False
    if not recording.calls:
        return name_of(user) in _SIZE_QUERIES or isinstance(recording.result, torch.Size)
    read = [
        list(call.arguments.values())[call.name in _aten.READS_NO_ELEMENTS :]
        for call in recording.calls
    ]
    return not any(each is tensor for each in tensors_in([read, recording.result]))


def is_contiguous(tensor: Any) -> bool:
    """Unlike the tensor's method, it assumes nothing about sizes that may change."""
    shape, expected = shape_of(tensor), 1
    for size, stride in zip(shape[::-1], map(size_of, tensor.stride()[::-1]), strict=True):
        # Dynamo writes a stride as `Max(1, size)`, in case the size is 0.
        if not isinstance(stride, int):
            stride = stride.replace(lambda e: type(e).__name__ == "Max", lambda e: e.args[-1])
        if size != 1 and stride != expected:
            return False
        expected *= size
    return True


def follow_updates(graph: Any, recordings: dict[Any, Recording | None]) -> None:
    """After `y = x.add_(1)`, lets later nodes use `y`, which is the same tensor, and not `x`."""
    positions = {node: position for position, node in enumerate(graph.nodes)}
    for node in graph.nodes:
        if (target := _updated_by(recordings[node])) is None:
            continue
        for user in [user for user in target.users if positions[user] > positions[node]]:
            user.replace_input_with(target, node)
            if (recording := recordings[user]) and target in recording.inputs:
                if node in recording.inputs:
                    recordings[user] = None
                recording.inputs[node] = recording.inputs.pop(target)


def _updated_by(recording: Recording | None) -> Any:
    """The input node that is changed in place and given back, if nothing else is changed."""
    if recording is None or not recording.is_complete:
        return None
    written = [tensor for call in recording.calls for tensor in call.written]
    if not written or any(tensor is not recording.result for tensor in written):
        return None
    return next((n for n, tensor in recording.inputs.items() if tensor is recording.result), None)


def _is_integer(value: Value) -> bool:
    return value.dtype in (torch.int32, torch.int64)


class Translation:
    """`refused` holds nodes that are to stay with PyTorch, each with the reason, and `between` the
    dense work that is to be ours."""

    def __init__(
        self, recordings: dict[Any, Recording | None], refused: dict[Any, str], between: set[Any]
    ) -> None:
        self.recordings = recordings
        self._between = between
        #: The nodes that we could run, but that have nothing to do with edges.
        self.dense: set[Any] = set()
        self.positions = {node: position for position, node in enumerate(recordings)}
        self.roles: dict[Any, Role] = {}
        #: Of each node with a role: a value, or a list of them.
        self.expressions: dict[Any, Any] = {}
        self.lifetimes: dict[Value, Lifetime] = {}
        #: Why a node has no role.
        self.reasons = dict(refused)
        #: Nodes with a role whose tensors are inputs all the same, and where they first are.
        self.pinned: dict[Any, int] = {}
        self._current: dict[Any, Any] = {}
        self._indices: dict[Any, Value] = {}
        self._holders: dict[int, list[Any]] = defaultdict(list)
        self._updated: set[Any] = set()
        self._last_write: dict[int, int] = {}
        self._last_barrier = -1
        self._position = 0
        for self._position, (node, recording) in enumerate(recordings.items()):
            self._visit(node, recording)

    def _visit(self, node: Any, recording: Recording | None) -> None:
        if recording is None:
            self._last_barrier = self._position
            self._end_lifetimes(list(self._current), node)
        else:
            if recording.is_complete and tensors_in(recording.result) and node not in self.reasons:
                try:
                    self._translate(node, recording)
                except UnsupportedError as error:
                    self.reasons[node] = str(error)
            for tensor in (tensor for call in recording.calls for tensor in call.written):
                self._last_write[storage_of(tensor)] = self._position
                self._end_lifetimes(self._holders[storage_of(tensor)], node)
            self._updated.add(_updated_by(recording))
        for tensor in filter(is_plain, tensors_in(example(node))):
            self._holders[storage_of(tensor)].append(node)

    def _end_lifetimes(self, nodes: list[Any], writer: Any) -> None:
        for node in nodes:
            for value in tree_leaves(self._current.pop(node, [])):
                self.lifetimes[value].writers.append(writer)

    def _translate(self, node: Any, recording: Recording) -> None:
        sources = {
            id(tensor): (source, place)
            for source, given in recording.inputs.items()
            for place, tensor in enumerate(tensors_in(given))
        }
        values: dict[int, Value | None] = {}

        def value_of(tensor: Any) -> Value:
            if id(tensor) not in values and id(tensor) in sources:
                values[id(tensor)] = self._read(*sources[id(tensor)])
            if (value := values.get(id(tensor))) is None:
                raise UnsupportedError("it uses a tensor that we do not compute")
            return value

        devices = {t.device for call in recording.calls for t in tensors_in(call.result)}
        devices |= {t.device for t in tensors_in(recording.inputs) if t.ndim or not devices}
        if len(devices) > 1:
            raise UnsupportedError("it uses several devices")
        self._require_private_writes(recording)
        for call in recording.calls:
            results = tree_leaves(_aten.translate(call, value_of))
            for tensor, value in zip(tensors_in(call.result), results, strict=True):
                if value and (value.shape, value.dtype) != (shape_of(tensor), tensor.dtype):
                    raise UnsupportedError("its sizes are not known to agree")
                values[id(tensor)] = value
        results = [value_of(tensor) for tensor in tensors_in(recording.result)]
        examples = tensors_in(example(node))
        if [(v.shape, v.dtype) for v in results] != [(shape_of(t), t.dtype) for t in examples]:
            raise UnsupportedError("it gave another type when it was traced")
        results = [make("copy", [v], v.shape, v.dtype) if v.node else v for v in results]
        self.roles[node] = self._choose_role(node, recording, results)
        for value in results:
            value.node = node
            self.lifetimes[value] = Lifetime(self._position)
        self.expressions[node] = self._current[node] = results

    def _require_private_writes(self, recording: Recording) -> None:
        """We change nothing in place, which is right only if no other node sees that tensor."""
        if not any(call.written for call in recording.calls):
            return
        target = _updated_by(recording)
        holders = self._holders[storage_of(recording.result)] if target else []
        if (
            target is None
            or any(each.op in ("placeholder", "get_attr") for each in holders)
            or any(each is not target and each not in self._updated for each in holders)
            or self.recordings[holders[0]] is None
        ):
            raise UnsupportedError("it changes an argument, or a tensor with views, in place")

    def _choose_role(self, node: Any, recording: Recording, results: list[Value]) -> Role:
        own = [value for value in walk(results, lambda v: v.node is not None) if not value.node]
        ops = {value.op for value in own}
        is_on_edges = all(value.is_on_edges for value in results)
        if ops <= (_FREE_ON_EDGES if is_on_edges else _FREE) and not _updated_by(recording):
            return Role.FREE
        if not isinstance(example(node), torch.Tensor) or not is_contiguous(example(node)):
            raise UnsupportedError("its result is not one contiguous tensor")
        if not (is_on_edges or "segment_reduce" in ops or node in self._between):
            if all(value.rank and not _is_integer(value) for value in results):
                self.dense.add(node)
            raise UnsupportedError("it is dense work")
        return Role.WORK

    def _read(self, node: Any, place: int) -> Value:
        if node not in self._current:
            tensor = example(node)
            if not isinstance(tensor, torch.Tensor):
                raise UnsupportedError("it takes one of several results of a node")
            if tensor.dtype not in ELEMENTS:
                raise UnsupportedError(f"its elements are {tensor.dtype}")
            if node in self.roles:
                self.pinned.setdefault(node, self._position)
            self._current[node] = [self._input(node, tensor)]
        value: Value = self._current[node][place]
        return value

    def _input(self, node: Any, tensor: Any) -> Value:
        changed = max(self._last_barrier, self._last_write.get(storage_of(tensor), -1))
        # Each `edge_index[1]` is a new node, but fusion needs to know that they are one index.
        layout = tuple(map(size_of, (tensor.storage_offset(), *tensor.shape, *tensor.stride())))
        key = self._base_of(node), changed, layout, tensor.dtype
        if key in self._indices:
            return self._indices[key]
        value = Value("input", (), shape_of(tensor), tensor.dtype, node=node)
        self.lifetimes[value] = Lifetime(max(changed, self.positions[node]))
        if not tensor.dtype.is_floating_point:
            self._indices[key] = value
        return value

    def _base_of(self, node: Any) -> Any:
        """The node that this is a view of. Two arguments may share memory in one call alone."""
        storage = storage_of(example(node))
        while self.recordings[node] is not None:
            bases = [
                each
                for each in node.all_input_nodes
                if any(storage_of(t) == storage for t in tensors_in(example(each)) if is_plain(t))
            ]
            if len(bases) != 1:
                break
            node = bases[0]
        return node
