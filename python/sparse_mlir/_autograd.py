"""A graph's function as a node of PyTorch's autograd.

The node sees only dense tensors, among them the values of sparse ones. Taking arguments apart and
putting results together happens around it, in ways that PyTorch can differentiate. What the
backward half reads goes through `save_for_backward`, and is looked for only where that gives it
back: PyTorch may move a saved tensor, or free it and compute it again.

This is the quick way, for plain tensors. Traces and transforms go through `_operators`.
"""

import weakref
from collections.abc import Sequence
from typing import Any

import torch
from torch.autograd import forward_ad

from . import _operators
from ._function import Function, bind
from ._halves import Halves
from ._native import Error, Positions
from ._operator_arguments import adopt, call_operator, can_compile, kinds_of
from ._parameter import Parts
from ._pattern import Sparse
from ._program import Program, program_of
from ._torch import PYTORCH, as_tensor, dtype_of
from ._torch_memory import example_of, is_transformed, refuse_tracing
from ._uncompiled import uncompiled

_is_dynamo_tracing = torch.compiler.is_dynamo_compiling
_is_legacy_batched = torch._C._functorch.is_legacy_batchedtensor
_top_hooks = torch._C._autograd._top_saved_tensors_default_hooks
_unsafe_view = torch.ops.aten._unsafe_view.default


class Differentiable:
    @uncompiled
    def __init__(self, function: Function) -> None:
        if not isinstance(function, Function):
            raise TypeError(f"expected a function such as module.main, but found {function!r}")
        self._function = function
        self._program = program_of(function)
        #: What `torch.ops.sparse_mlir.call` knows the function by.
        self.program = self._program.text
        # `torch.compile` cannot ask the native module.
        self._signature = function.signature
        self._names = function._names
        self._takes = kinds_of(function._native.arguments)
        self._gives = kinds_of(function._native.results)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            arguments = bind(self._signature, self._names, arguments, keywords)
        if _is_dynamo_tracing() and can_compile(self._takes, self._gives, arguments):
            return call_operator(self.program, self._takes, self._gives, arguments)
        return self._call_eagerly(arguments)

    @uncompiled
    def _call_eagerly(self, arguments: Sequence[Any]) -> Any:
        function = self._function
        if is_transformed() or (forward_ad._current_level >= 0 and any(map(_is_dual, arguments))):
            adopted = adopt(function, self._takes, arguments)
            return call_operator(self.program, self._takes, self._gives, adopted)
        # Within the node, torch.jit.trace would hide itself.
        refuse_tracing()
        parts = function._take_apart(arguments)
        wanted = tuple(
            index
            for index, (_, array, library) in enumerate(parts)
            if library is PYTORCH and array is not None and array.requires_grad
        )
        if not (wanted and self._program.inexact and torch.is_grad_enabled()):
            with torch.no_grad():
                return function._run(parts, PYTORCH, arguments)
        call = _Call(self._program, wanted, parts)
        outputs = _Node.apply(call, *[parts[index][1] for index in wanted])
        results: list[Parts] = [
            (positions, array, PYTORCH)
            for positions, array in zip(call.positions, outputs, strict=True)
        ]
        return function._assemble(results, PYTORCH, arguments)

    def __repr__(self) -> str:
        return f"<differentiable {self._function.signature} on {self._function.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Differentiable, (self._function,)


def _is_dual(value: Any) -> bool:
    value = value.values if isinstance(value, Sparse) else value
    if not isinstance(value, torch.Tensor) or value.layout is not torch.strided:
        return False
    return forward_ad.unpack_dual(value).tangent is not None


class _Call:
    """One forward pass, and the backward passes that follow it.

    A backward pass that is itself differentiated starts again from the arguments, of which the
    tape may have none. So those on whose values the gradients depend are kept too. Hooks get them
    like any saved tensor. Without hooks they stay here, where a change in place troubles only
    such a pass.
    """

    def __init__(self, program: Program, wanted: tuple[int, ...], arguments: list[Parts]) -> None:
        self.hooks = _top_hooks(False)
        self.positions: list[Positions | None] = []
        self._halves = Halves(program, wanted)
        self._derivative = program.derive(wanted)
        self._arguments = arguments
        self._shapes = [
            (positions, None if array is None else array.shape) for positions, array, _ in arguments
        ]
        #: Each tensor with its history, one that counts its changes, and their number.
        self._kept: dict[int, tuple[Any, Any, int]] = {}
        #: The place among the saved tensors, the storage and the count of changes.
        self._hooked: dict[int, tuple[int, weakref.ref[Any], int]] = {}
        self._read_count = 0
        if self.hooks is None:
            for index in self._derivative.read_arguments:
                if index < len(arguments) and arguments[index][1] is not None:
                    self._kept[index] = self._keep(index)

    def _keep(self, index: int) -> tuple[Any, Any, int]:
        _, array, library = self._arguments[index]
        if library is not PYTORCH or array.is_inference():
            array = self._copy(index)
        # A detached tensor keeps its storage even if `.data` of the original is replaced.
        detached = array.detach()
        if not array.requires_grad:
            array = detached
        elif not array.is_leaf:
            # After `x += f(x)`, `x` or a view of it would hold this call in a cycle.
            array = _unsafe_view(array, array.shape)
        return array, detached, detached._version

    def _copy(self, index: int) -> Any:
        """Nothing counts the changes to a NumPy array, or to a tensor of inference mode."""
        _, array, library = self._arguments[index]
        return as_tensor(library.copy(array), self._derivative.function.device)

    def _tensor(self, index: int) -> Any:
        _, array, library = self._arguments[index]
        return array if library is PYTORCH and not array.is_inference() else self._copy(index)

    def forward(self) -> tuple[list[Any], list[Any]]:
        """Gives the results' arrays, and the tensors to save."""
        results, read = self._halves.forward(self._arguments, saves_all=self.hooks is not None)
        self.positions = [positions for positions, _, _ in results]
        self._read_count = len(read)
        if self.hooks is None:
            saved = [self._detached(each) if type(each) is int else each for each in read]
        else:
            saved = self._save_with_arguments(read)
        self._arguments = []
        return [array for _, array, _ in results], saved

    def _detached(self, index: int) -> Any:
        return self._kept[index][1] if index in self._kept else self._tensor(index).detach()

    def _save_with_arguments(self, saved: list[Any]) -> list[Any]:
        listed = {each for each in saved if type(each) is int}
        for index, (_, array, _) in enumerate(self._arguments):
            if array is not None and index in self._derivative.read_arguments - listed:
                saved.append(index)
        for place, each in enumerate(saved):
            if type(each) is int:
                tensor = saved[place] = self._tensor(each)
                self._hooked[each] = place, weakref.ref(tensor.untyped_storage()), tensor._version
        return saved

    def backward(self, saved: list[Any], cotangents: Sequence[Any]) -> list[Any]:
        cotangents = self._halves.complete(cotangents)
        if not (
            torch.is_grad_enabled()
            or torch._C._are_functorch_transforms_active()
            or forward_ad._current_level >= 0
            or any(map(_is_legacy_batched, cotangents))
        ):
            return self._halves.backward(saved[: self._read_count], cotangents)
        arrays = [self._recover(index, saved) for index in range(len(self._shapes))]
        patterns = [positions for positions, _ in self._shapes if positions is not None]
        indices = [PYTORCH.coordinates(positions) for positions in patterns]
        sizes = [size for positions in patterns for size in positions.shape]
        return list(_operators.call(self._derivative.text, arrays + cotangents, indices, sizes))

    def _recover(self, index: int, saved: list[Any]) -> Any:
        derivative, shape = self._derivative, self._shapes[index][1]
        if shape is None:
            return None
        if index not in derivative.read_arguments:
            dtype = dtype_of(derivative.arguments[index].element)
            return _operators.stand_in(shape, dtype, derivative.function.device)
        if index in self._kept:
            array, counter, version = self._kept[index]
            has_changed = counter._version != version
        else:
            place, storage, version = self._hooked[index]
            array = saved[place]
            has_changed = array.untyped_storage() is storage() and array._version != version
        if has_changed:
            error = Error(
                "it was changed in place after the call, but a backward pass that is "
                "differentiated or batched reads it again; pass a clone"
            )
            raise derivative.function._blame(index, error)
        return array


def _pack(call: _Call) -> Any:
    """An empty tensor that keeps the call alive for as long as its storage is."""
    carrier = example_of(torch.uint8, "cpu")
    carrier.untyped_storage().call = call
    return carrier


class _Node(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: _Call, *inputs: Any) -> tuple[Any, ...]:
        outputs, saved = call.forward()
        # A hook may hold what it has packed, and so this call.
        hooks, call.hooks = call.hooks, None
        # Plans and factors are no tensors, so no hook can copy them. But a checkpoint, which copies
        # nothing, can drop them and make them again with the rest.
        context.is_packed = (
            hooks is not None and getattr(hooks[0], "__module__", "") == "torch.utils.checkpoint"
        )
        if context.is_packed:
            saved.append(_pack(call))
        else:
            context.call = call
        context.devices = [tensor.device for tensor in inputs]
        context.save_for_backward(*saved)
        context.set_materialize_grads(False)
        return tuple(outputs)

    @staticmethod
    @uncompiled
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        if all(cotangent is None for cotangent in cotangents):
            return (None,) * (1 + len(context.devices))
        # PyTorch refuses these if they were changed in place, or if an earlier pass has freed them.
        saved = list(context.saved_tensors)
        call = saved.pop().untyped_storage().call if context.is_packed else context.call
        if call is None:
            raise Error("the first backward pass has freed the tape; give it retain_graph=True")
        gradients = call.backward(saved, cotangents)
        if not torch._C._autograd._get_current_graph_task_keep_graph():
            context.call = None
        # A scalar on the CPU may be an argument on a GPU.
        return None, *map(torch.Tensor.to, gradients, context.devices)
