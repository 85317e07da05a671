"""Finds out what each node of Dynamo's graph does, by running it alone on tensors without data.

That reduces PyTorch's many spellings to ATen's ops, with autocast applied, and shows what a node
changes in place. The graph itself stays as Dynamo made it, so whatever is not taken over keeps its
meaning for autograd.
"""

import contextlib
import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._subclasses.fake_tensor import FakeTensor, unset_fake_temporarily
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from . import _segments

_SYMBOLS = torch.SymInt, torch.SymFloat, torch.SymBool
_OPS = torch._ops.OpOverload, torch._ops.OpOverloadPacket
_ASSERTIONS = "_assert_scalar", "_check", "_check_is_size", "sym_constrain_range_for_size"


@dataclass(frozen=True)
class Call:
    op: Any
    #: By the names of the op's schema, with the defaults.
    arguments: dict[str, Any]
    result: Any

    @property
    def name(self) -> str:
        """Such as `aten::add`, also for the form that works in place."""
        return str(self.op._schema.name).removesuffix("_")

    @property
    def written(self) -> list[Any]:
        names = [
            a.name for a in self.op._schema.arguments if a.alias_info and a.alias_info.is_write
        ]
        if "batch_norm" in self.name:  # Its schema does not say so.
            names += ["running_mean", "running_var"]
        return tensors_in([self.arguments.get(name) for name in names])


@dataclass
class Recording:
    calls: list[Call] = field(default_factory=list)
    #: The tensors that stood for each input node.
    inputs: dict[Any, Any] = field(default_factory=dict)
    result: Any = None
    #: Whether the calls are all that there is to the node, also for autograd.
    is_complete: bool = False


def example(node: Any) -> Any:
    return node.meta.get("example_value")


def name_of(node: Any) -> str:
    name = node.target if isinstance(node.target, str) else getattr(node.target, "__name__", "")
    return str(name).partition(".")[0]


def tensors_in(tree: Any) -> list[Any]:
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


def is_plain(tensor: Any) -> bool:
    return (
        type(tensor) is FakeTensor
        and tensor.layout is torch.strided
        and not torch._C._functorch.is_functorch_wrapped_tensor(tensor)
    )


def may_index(node: Any) -> bool:
    if node.target in (operator.getitem, operator.setitem):
        indices: list[Any] = []
        torch.fx.node.map_arg(node.args[1], lambda each: indices.append(example(each)))
        return any(isinstance(index, torch.Tensor) for index in indices)
    return node.op.startswith("call") and name_of(node).removesuffix("_") in _segments.RULES


@contextlib.contextmanager
def without_data(mode: Any) -> Iterator[None]:
    """A context for ops on examples, whose `fake_mode` is `mode`."""
    with unset_fake_temporarily(), mode, enable_python_dispatcher():
        yield


def storage_of(tensor: Any) -> int:
    return int(tensor.untyped_storage()._cdata)


def record(graph: Any) -> dict[Any, Recording | None]:
    """None stands for a node that may do anything, such as to turn gradients off."""
    examples = tensors_in([example(node) for node in graph.nodes])
    modes = [tensor.fake_mode for tensor in examples if is_plain(tensor)]
    if not modes:
        return dict.fromkeys(graph.nodes)
    recordings: dict[Any, Recording | None] = {}
    with contextlib.ExitStack() as stack:
        stack.enter_context(without_data(modes[0]))
        if modes[0].shape_env:
            stack.enter_context(modes[0].shape_env.ignore_fresh_unbacked_symbols())
        autocasts: dict[Any, Any] = {}
        stack.callback(lambda: [each.close() for each in reversed(autocasts.values())])
        for node in graph.nodes:
            if name_of(node) == "_enter_autocast":
                autocasts[node] = contextlib.ExitStack()
                autocasts[node].enter_context(torch.autocast(*node.args))
            elif name_of(node) == "_exit_autocast" and node.args[0] in autocasts:
                autocasts.pop(node.args[0]).close()
            recordings[node] = _record_node(node)
    return recordings


def _record_node(node: Any) -> Recording | None:
    if node.op in ("placeholder", "get_attr", "output") or name_of(node) in _ASSERTIONS:
        return Recording()
    if node.target is getattr and node.args[1] == "_data":
        return Recording()  # It unwraps a tensor subclass.
    given = tensors_in([example(each) for each in node.all_input_nodes])
    made = tensors_in(example(node))
    is_number = isinstance(example(node), (*_SYMBOLS, torch.Size, int, float))
    if is_number and not given:
        return Recording()
    is_statement = node.target is operator.setitem or isinstance(node.target, _OPS)
    if (
        node.op == "call_module"
        or isinstance(node.target, torch._ops.HigherOrderOperator)
        or not all(map(is_plain, given + made))
        or not (made or is_number or (is_statement and given))
    ):
        return None
    if node.meta.get("unbacked_bindings") and _is_pytorchs(node):
        return Recording()  # It reads sizes from data, and a second run would name them anew.
    inputs = {
        each: tree_map_only(torch.Tensor, torch.Tensor.detach, example(each))
        for each in node.all_input_nodes
    }
    arguments, keywords = torch.fx.node.map_arg((node.args, node.kwargs), inputs.__getitem__)
    try:
        with _Recorder() as recorder:
            if node.op == "call_method":
                result = getattr(arguments[0], node.target)(*arguments[1:], **keywords)
            else:
                result = node.target(*arguments, **keywords)
    except Exception:  # Dynamo has run it in a setting that we cannot make again.
        return None
    return Recording(recorder.calls, inputs, result, _is_pytorchs(node))


def _is_pytorchs(node: Any) -> bool:
    """Another function may have a gradient of its own."""
    if isinstance(node.target, _OPS):
        return str(node.target).startswith("aten.")
    module = getattr(node.target, "__module__", None) or ""
    return node.op == "call_method" or module.partition(".")[0] in (
        "torch",
        "_operator",
        "builtins",
    )


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if op.namespace == "aten" and torch.is_inference_mode_enabled():
            # Otherwise autograd has taken ops such as `linear` apart already.
            with self:
                if (result := op.decompose(*args, **kwargs)) is not NotImplemented:
                    return result
        result = op(*args, **kwargs)
        if tensors_in(result) or op._schema.is_mutable or op.namespace not in ("aten", "prim"):
            schema = op._schema.arguments
            arguments = {each.name: each.default_value for each in schema}
            arguments |= {each.name: given for each, given in zip(schema, args, strict=False)}
            self.calls.append(Call(op, arguments | kwargs, result))
        return result
