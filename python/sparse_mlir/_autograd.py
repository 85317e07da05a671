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
from ._library import Library
from ._native import Error, Positions
from ._operator_arguments import adopt, call_operator, can_compile, kinds_of
from ._parameter import Parts
from ._pattern import Sparse
from ._program import Cut, indices_for, program_of
from ._torch import PYTORCH, as_tensor, dtype_of, split_dual
from ._torch_memory import example_of, is_transformed, refuse_tracing
from ._uncompiled import uncompiled

_is_dynamo_tracing = torch.compiler.is_dynamo_compiling
_INDEX_TYPES = torch.int32, torch.int64
_has_transforms = torch._C._are_functorch_transforms_active
_is_jit_tracing = torch._C._is_tracing
_is_legacy_batched = torch._C._functorch.is_legacy_batchedtensor
_top_hooks = torch._C._autograd._top_saved_tensors_default_hooks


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
        self._is_lowered = len(self._names) != len(self._takes)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            arguments = bind(self._signature, self._names, arguments, keywords)
        if (
            _is_dynamo_tracing()
            and not self._is_lowered
            and can_compile(self._takes, self._gives, arguments)
        ):
            return call_operator(self.program, self._takes, self._gives, arguments)
        return self._call_eagerly(arguments)

    @uncompiled
    def _call_eagerly(self, arguments: Sequence[Any]) -> Any:
        function = self._function
        if is_transformed() or (forward_ad._current_level >= 0 and any(map(_is_dual, arguments))):
            adopted = adopt(function, self._takes, arguments)
            return call_operator(self.program, self._takes, self._gives, adopted)
        # Within the node, torch.jit.trace would hide itself.
        if _is_jit_tracing():
            refuse_tracing()
        parts = function._take_apart(arguments)
        wanted, inputs = [], []
        if torch.is_grad_enabled():
            for index, (_, array, library) in enumerate(parts):
                if library is PYTORCH and array is not None and array.requires_grad:
                    wanted.append(index)
                    inputs.append(array)
        if not wanted:
            return function._run(parts, PYTORCH, arguments)
        if not self._program.inexact:
            with torch.no_grad():
                return function._run(parts, PYTORCH, arguments)
        call = _Call(self._program.cut(tuple(wanted)), parts)
        outputs = _Node.apply(call, *inputs)
        if function._gives_one_array:
            return outputs[0]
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
    return split_dual(value)[1] is not None


class _Call:
    """One forward pass, and the backward passes that follow it.

    A backward pass that is itself differentiated starts again from the arguments, of which the
    tape may have none. So those on whose values the gradients depend are kept too. Hooks get them
    like any saved tensor. Without hooks they stay here, where a change in place troubles only
    such a pass.
    """

    def __init__(self, cut: Cut, arguments: list[Parts]) -> None:
        self.hooks = _top_hooks(False)
        self._cut = cut
        self._halves = Halves(cut)
        self._arguments = arguments
        self._patterns: list[Positions] = []
        #: Of the arguments that are not kept.
        self._shapes: dict[int, Any] = {}
        #: Each array with its history, a tensor that counts its changes, and their number.
        self._kept: dict[int, tuple[Any, Any, int]] = {}
        #: The place among the saved tensors, the storage and the count of changes.
        self._hooked: dict[int, tuple[int, weakref.ref[Any], int]] = {}
        for index, (positions, array, library) in enumerate(arguments):
            if positions is not None:
                self._patterns.append(positions)
            if array is None:
                continue
            if index not in cut.read_arguments:
                self._shapes[index] = array.shape
            elif self.hooks is None:
                self._kept[index] = _keep(array, library)

    def forward(self) -> tuple[list[Any], list[Any]]:
        """Gives the results' arrays, and the tensors to save."""
        results, saved = self._halves.forward(self._arguments, saves_all=self.hooks is not None)
        self.positions = [positions for positions, _, _ in results]
        self._read_count = len(saved)
        if self.hooks is None:
            for place, each in enumerate(saved):
                if type(each) is int:
                    # It keeps its storage even if `.data` of the original is replaced.
                    saved[place] = self._tensor(each).detach()
        else:
            self._add_arguments(saved)
        self._arguments = []
        return [array for _, array, _ in results], saved

    def _tensor(self, index: int) -> Any:
        _, array, library = self._arguments[index]
        if library is PYTORCH and not array.is_inference():
            return array
        copy = self._kept[index][0] if index in self._kept else library.copy(array)
        return as_tensor(copy, self._cut.program.function.device)

    def _add_arguments(self, saved: list[Any]) -> None:
        missing = self._cut.read_arguments - {each for each in saved if type(each) is int}
        saved += [index for index in sorted(missing) if self._arguments[index][1] is not None]
        for place, each in enumerate(saved):
            if type(each) is int:
                tensor = saved[place] = self._tensor(each)
                self._hooked[each] = place, weakref.ref(tensor.untyped_storage()), tensor._version

    def backward(self, saved: list[Any], cotangents: Sequence[Any]) -> list[Any]:
        cotangents = self._halves.complete(cotangents)
        if not (
            torch.is_grad_enabled()
            or _has_transforms()
            or forward_ad._current_level >= 0
            or any(map(_is_legacy_batched, cotangents))
        ):
            return self._halves.backward(saved[: self._read_count], cotangents)
        program = self._cut.program
        arrays = [self._recover(index, saved) for index in range(len(program.arguments))]
        indices = [indices_for(positions) for positions in self._patterns]
        sizes = [size for positions in self._patterns for size in positions.shape]
        derivative = program.derive(self._cut.wanted)
        return list(_operators.call(derivative.text, arrays + cotangents, indices, sizes))

    def _recover(self, index: int, saved: list[Any]) -> Any:
        program, shape = self._cut.program, self._shapes.get(index)
        if index in self._kept:
            array, counter, version = self._kept[index]
            has_changed = counter is not None and counter._version != version
        elif index in self._hooked:
            place, storage, version = self._hooked[index]
            array = saved[place]
            has_changed = array.untyped_storage() is storage() and array._version != version
        elif shape is None:
            return None
        else:
            dtype = dtype_of(program.arguments[index].element)
            return _operators.stand_in(shape, dtype, program.function.device)
        if has_changed:
            error = Error(
                "it was changed in place after the call, but a backward pass that is "
                "differentiated or batched reads it again; pass a clone"
            )
            raise program.function._blame(index, error)
        return as_tensor(array, program.function.device)


def _keep(array: Any, library: Library) -> tuple[Any, Any, int]:
    # Nothing counts the changes to a NumPy array, or to a tensor of inference mode.
    if library is not PYTORCH or array.is_inference():
        return library.copy(array), None, 0
    # After `x += f(x)`, `x` or a view of it would hold the call in a cycle. That cannot happen to a
    # parameter or to integers. An unsafe chunk has the memory and the history, but is no view.
    if array.is_leaf if array.requires_grad else array.dtype in _INDEX_TYPES:
        return array, array, array._version
    counter = array.detach()
    if not array.requires_grad:
        return counter, counter, array._version
    return array.unsafe_chunk(1)[0] if array.ndim else array.clone(), counter, array._version


def _pack(call: _Call) -> Any:
    """An empty tensor that keeps the call alive for as long as its storage is."""
    carrier = example_of(torch.uint8, "cpu")
    carrier.untyped_storage().call = call
    return carrier


class _Node(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: _Call, *_: Any) -> tuple[Any, ...]:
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
        context.save_for_backward(*saved)
        context.set_materialize_grads(False)
        return tuple(outputs)

    @staticmethod
    @uncompiled
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        if cotangents[0] is None and all(cotangent is None for cotangent in cotangents):
            return (None,) * len(context.needs_input_grad)
        # PyTorch refuses these if they were changed in place, or if an earlier pass has freed them.
        saved = list(context.saved_tensors)
        call = saved.pop().untyped_storage().call if context.is_packed else context.call
        if call is None:
            raise Error("the first backward pass has freed the tape; give it retain_graph=True")
        gradients = call.backward(saved, cotangents)
        if not torch._C._autograd._get_current_graph_task_keep_graph():
            context.call = None
        # Autograd moves the gradient of a scalar on the CPU that was an argument on a GPU.
        return None, *gradients
