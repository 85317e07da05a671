"""Registers PyTorch's operators `sparse_mlir::call`, `forward` and `backward`.

`call` runs a program. Its derivatives are calls of other programs, so they nest to any order and
with any transform. Where only a gradient is asked for, the call becomes `forward` and `backward`,
which share a tape. To a transform those two are again calls.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad

from . import _operator_kernels as kernels
from ._operator_batches import map_legacy_members, map_members
from ._program import Operands, Program, load
from ._torch import split_dual
from ._uncompiled import uncompiled

_OPERANDS = "Tensor?[] arrays, Tensor[] indices, SymInt[] sizes"

_library = torch.library.Library("sparse_mlir", "FRAGMENT")


def _define(name: str, arguments: str) -> Any:
    schema = f"{name}({arguments}, {_OPERANDS}) -> Tensor[]"
    _library.define(schema, tags=[torch.Tag.pt2_compliant_tag])
    return getattr(torch.ops.sparse_mlir, name).default


call = _define("call", "str program")
_forward = _define("forward", "str program, int[] wanted")
_backward = _define("backward", "str program, int[] wanted, Tensor token")


def stand_in(shape: Sequence[Any], dtype: Any, device: Any) -> Any:
    """For an argument of which only the sizes count."""
    return torch.zeros((), dtype=dtype, device=device).expand(shape)


class _Request(NamedTuple):
    """A call on its way through the dispatcher."""

    keys: Any
    program: Program
    operands: Operands
    varied: list[int]
    """The arguments that are the node's inputs."""
    wanted: tuple[int, ...]
    has_tangents: bool
    has_forward_mode: bool
    has_reverse_mode: bool


class _Node(torch.autograd.function._SingleLevelFunction):  # type: ignore[misc]
    """Like the node of an op of PyTorch's own, it serves one level of `torch.func` at a time."""

    @staticmethod
    def forward(context: Any, request: _Request, *inputs: Any) -> tuple[Any, ...]:
        keys, program, operands, varied, wanted, has_tangents, *_ = request
        is_transformed = torch._C._functorch.peek_interpreter_stack() is not None
        token = None
        # A node turns both modes off, but the levels below this one need them.
        with (
            torch.set_grad_enabled(request.has_reverse_mode),
            forward_ad._set_fwd_grad_enabled(request.has_forward_mode),
        ):
            if wanted and not (is_transformed or has_tangents):
                *outputs, token = _below_autograd(_forward, keys, program.text, wanted, *operands)
            else:
                outputs = _below_autograd(call, keys, program.text, *operands)
        context.program, context.varied, context.wanted = program, varied, wanted
        context.sizes = operands.sizes
        context.arguments = [_describe(array) for array in operands.arrays]
        context.outputs = [_describe(output) for output in outputs]
        context.set_materialize_grads(False)
        if has_tangents:
            context.save_for_forward(*operands.arrays, *operands.indices)
        if wanted:
            read = program.read_by_gradients(wanted)
            kept = [array if index in read else None for index, array in enumerate(operands.arrays)]
            context.save_for_backward(token, *kept, *operands.indices)
        return tuple(outputs)

    @staticmethod
    @uncompiled
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        program, wanted, count = context.program, context.wanted, len(context.arguments)
        if all(cotangent is None for cotangent in cotangents):
            return (None,) * (1 + len(context.varied))
        token, *saved = context.saved_tensors
        known = [*saved[:count], *(cotangents[index] for index in program.inexact)]
        described = context.arguments + [context.outputs[index] for index in program.inexact]
        arrays = [
            stand_in(*description) if array is None and description else array
            for array, description in zip(known, described, strict=True)
        ]
        operands = Operands(arrays, saved[count:], context.sizes)
        if token is None:
            found = call(program.derive(wanted).text, *operands)
        else:
            found = _backward(program.text, wanted, token, *operands)
        gradients = {
            index: gradient if arrays[index].is_complex() else torch.real(gradient)
            for index, gradient in zip(wanted, found, strict=True)
        }
        return None, *map(gradients.get, context.varied)

    @staticmethod
    def jvp(context: Any, _: None, *tangents: Any) -> tuple[Any, ...]:
        program, count = context.program, len(context.arguments)
        given = {
            index: tangent
            for index, tangent in zip(context.varied, tangents, strict=True)
            if tangent is not None
        }
        saved, derivative = context.saved_tensors, program.derive(list(given), is_forward=True)
        # An outer `jvp` must see this call, and the present one must not.
        with forward_ad._set_fwd_grad_enabled(True):
            arrays = [*(split_dual(array)[0] for array in saved[:count]), *given.values()]
            found = call(derivative.text, arrays, saved[count:], context.sizes)
        results = dict(zip(program.inexact, found, strict=True))
        for index, tangent in results.items():
            # A trace gives a size that depends on data a new name in each call.
            for size, expected in zip(tangent.shape, context.outputs[index][0], strict=True):
                torch._check(size == expected)
        return tuple(map(results.get, range(len(context.outputs))))


def _describe(tensor: Any) -> tuple[Any, Any, Any] | None:
    return None if tensor is None else (tensor.shape, tensor.dtype, tensor.device)


def _has_tangents(arrays: Sequence[Any]) -> bool:
    return any(split_dual(array)[1] is not None for array in arrays)


def _needs_gradients(arrays: Sequence[Any]) -> bool:
    is_on = torch.is_grad_enabled()
    return is_on and any(array is not None and array.requires_grad for array in arrays)


def _below_autograd(operator: Any, keys: Any, *arguments: Any) -> Any:
    with torch._C._AutoDispatchBelowAutograd():
        return operator.redispatch(keys & torch._C._after_autograd_keyset, *arguments)


def _record_call(keys: Any, text: str, *operands: Any) -> Any:
    program, arrays = load(text), operands[0]
    has_tangents = _has_tangents(arrays)
    if not (program.inexact and (has_tangents or _needs_gradients(arrays))):
        return _below_autograd(call, keys, text, *operands)
    slots = zip(program.arguments, arrays, strict=False)
    varied = [i for i, (slot, array) in enumerate(slots) if slot.is_inexact and array is not None]
    has_forward_mode, has_reverse_mode = torch._C._is_fwd_grad_enabled(), torch.is_grad_enabled()
    wanted = tuple(index for index in varied if has_reverse_mode and arrays[index].requires_grad)
    modes = has_forward_mode, has_reverse_mode
    request = _Request(keys, program, Operands(*operands), varied, wanted, has_tangents, *modes)
    with enable_single_level_autograd_function():
        return list(_Node.apply(request, *(arrays[index] for index in varied)))


def _forward_as_call(text: str, _: Sequence[int], *operands: Any) -> Any:
    return [*call(text, *operands), torch.zeros(1, dtype=torch.int64, device="cpu")]


def _backward_as_call(text: str, wanted: Sequence[int], _: Any, *operands: Any) -> Any:
    return call(load(text).derive(wanted).text, *operands)


def _record_half(half: Any, as_call: Callable[..., Any], keys: Any, *arguments: Any) -> Any:
    arrays = Operands(*arguments[-3:]).arrays
    if _needs_gradients(arrays) or _has_tangents(arrays):
        return as_call(*arguments)
    return _below_autograd(half, keys, *arguments)


def _run_call(text: str, *operands: Any) -> Any:
    return kernels.call(load(text), Operands(*operands))


def _run_forward(text: str, wanted: Sequence[int], *operands: Any) -> Any:
    return kernels.forward(load(text), tuple(wanted), Operands(*operands))


def _run_backward(text: str, wanted: Sequence[int], token: Any, *operands: Any) -> Any:
    return kernels.backward(load(text), tuple(wanted), token, Operands(*operands))


def _fake_call(text: str, *operands: Any) -> Any:
    from ._operator_sizes import empty_outputs  # It needs SymPy, which is slow to import.

    return empty_outputs(load(text), Operands(*operands))


def _fake_forward(text: str, _: Sequence[int], *operands: Any) -> Any:
    return [*_fake_call(text, *operands), torch.empty(1, dtype=torch.int64, device="cpu")]


def _fake_backward(text: str, wanted: Sequence[int], _: Any, *operands: Any) -> Any:
    return _fake_call(load(text).derive(wanted).text, *operands)


def _map_call(batch: Any, *arguments: Any) -> Any:
    return map_members(call, batch.batch_size, *arguments)


def _register() -> None:
    for operator, run, fake in [
        (call, _run_call, _fake_call),
        (_forward, _run_forward, _fake_forward),
        (_backward, _run_backward, _fake_backward),
    ]:
        _library.impl(operator, uncompiled(run), "CompositeExplicitAutograd")
        torch.library.register_fake(operator, fake, lib=_library)
    _library.impl(call, uncompiled(_record_call), "Autograd", with_keyset=True)
    _library.impl(call, functools.partial(map_legacy_members, call), "Batched")
    torch.library.register_vmap(call, _map_call, lib=_library)
    as_calls: dict[Any, Any] = {_forward: _forward_as_call, _backward: _backward_as_call}
    for half, as_call in as_calls.items():
        record = functools.partial(_record_half, half, as_call)
        _library.impl(half, record, "Autograd", with_keyset=True)
        for key in ("FuncTorchBatched", "Batched"):
            _library.impl(half, as_call, key)


_register()
