"""A graph's function as a node of PyTorch's autograd.

The node sees only dense tensors, among them the values of sparse ones. Taking arguments apart and
putting results together happens around it, in ways that PyTorch can differentiate. What the
backward half reads goes through `save_for_backward`, and is looked for only where that gives it
back: PyTorch may move a saved tensor, or free it and compute it again.
"""

from typing import Any

import torch

from . import _native
from ._function import Function
from ._native import Error
from ._parameter import Parts
from ._torch import PYTORCH
from ._torch_memory import example_of, refuse_tracing, with_memory
from ._uncompiled import uncompiled


class Differentiable:
    def __init__(self, function: Function) -> None:
        if not isinstance(function, Function):
            raise TypeError(f"expected a function such as module.main, but found {function!r}")
        self._function = function
        self._halves: dict[tuple[int, ...], _native.Function] = {}
        self._has_gradients = any(kind.element[0] in "fbc" for kind in function._native.results)

    @uncompiled
    def __call__(self, *arguments: Any) -> Any:
        function = self._function
        # Within the node, torch.jit.trace would hide itself.
        refuse_tracing()
        parts = function._take_apart(arguments)
        wanted = tuple(
            index
            for index, (_, array, library) in enumerate(parts)
            if library is PYTORCH and array is not None and array.requires_grad
        )
        if not (wanted and self._has_gradients and torch.is_grad_enabled()):
            with torch.no_grad():
                return function._run(parts, PYTORCH, arguments)
        if wanted not in self._halves:
            self._halves[wanted] = function._source.compile(function._name, wanted)
        call = _Call(function, self._halves[wanted], parts)
        outputs = _Node.apply(call, *(parts[index][1] for index in wanted))
        results: list[Parts] = [
            (positions, array, PYTORCH)
            for positions, array in zip(call.positions, outputs, strict=True)
        ]
        return function._assemble(results, PYTORCH, arguments)

    def __repr__(self) -> str:
        return f"<differentiable {self._function.signature} on {self._function.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Differentiable, (self._function,)


class _Call:
    """One forward pass, and the backward passes that follow it."""

    def __init__(self, function: Function, halves: _native.Function, arguments: list[Parts]):
        self._function = function
        self._halves = halves
        self._arguments = arguments
        self.tape = _native.Tape()
        self.positions: list[_native.Positions | None] = []
        #: The shape and type of each result that has a cotangent.
        self._inexact: dict[int, tuple[Any, Any]] = {}

    def forward(self, saves_all: bool) -> tuple[list[Any], list[Any]]:
        """Gives the results' arrays, and the tensors to save.

        Without `saves_all`, those in our own memory, which nothing can move, stay on the tape.
        """
        function, arguments = self._function, self._arguments
        self._arguments = []
        stream = PYTORCH.stream(function._session)
        operands = function._lend(arguments)
        try:
            given, read = self._halves.forward(operands, stream, self.tape, saves_all)
        except Error as error:
            raise function._source.quote(error) from None
        outputs = []
        for index, (positions, array, _) in enumerate(function._receive(given, PYTORCH)):
            self.positions.append(positions)
            outputs.append(array)
            if array is not None and (array.is_floating_point() or array.is_complex()):
                self._inexact[index] = array.shape, array.dtype
        return outputs, [
            self._hold(arguments[each]) if type(each) is int else PYTORCH.receive(each, "")
            for each in read
        ]

    def _hold(self, argument: Parts) -> Any:
        _, array, library = argument
        if library is PYTORCH:
            # A detached tensor keeps its storage even if `.data` of the original is replaced.
            return array.detach()
        # Nothing counts the changes to a NumPy array.
        copy = torch.from_numpy(library.lend(library.copy(array), self._function._session))
        return copy.view(torch.bfloat16) if copy.dtype is torch.uint16 else copy

    def backward(self, saved: list[Any], cotangents: tuple[Any, ...]) -> list[Any]:
        function = self._function
        parts: list[Parts] = []
        for index, (shape, dtype) in self._inexact.items():
            if (cotangent := cotangents[index]) is None:
                cotangent = torch.zeros(shape, dtype=dtype, device=function.device)
            cotangent = PYTORCH.convert(cotangent, function._results[index][0])
            parts.append((self.positions[index], cotangent, PYTORCH))
        session = function._session
        stream = PYTORCH.stream(session)
        try:
            lent = [PYTORCH.lend(_contiguous(tensor), session) for tensor in saved]
        except Error as error:
            raise Error(f"cannot read what was saved for the backward pass: {error}") from None
        operands = function._lend(parts, "cotangent")
        try:
            gradients = self._halves.backward(self.tape, lent, operands, stream)
        except Error as error:
            raise function._source.quote(error) from None
        return [PYTORCH.receive(gradient, "") for gradient in gradients]


def _contiguous(tensor: Any) -> Any:
    return tensor if tensor.is_contiguous() else with_memory(tensor).contiguous()


def _pack(call: _Call) -> Any:
    """An empty tensor that keeps the call alive for as long as its storage is."""
    carrier = example_of(torch.uint8, "cpu")
    carrier.untyped_storage().call = call
    return carrier


class _Node(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: _Call, *inputs: Any) -> tuple[Any, ...]:
        hooks = torch._C._autograd._top_saved_tensors_default_hooks(False)
        outputs, saved = call.forward(saves_all=hooks is not None)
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
        if torch.is_grad_enabled():
            raise Error(
                "PyTorch cannot differentiate the backward pass of a graph, as create_graph=True "
                "asks; take the first derivative inside the graph, with sparse.grad"
            )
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
