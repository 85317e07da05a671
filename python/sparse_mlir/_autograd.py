"""A graph's function as a node of PyTorch's autograd.

The node sees only dense tensors, among them the values of sparse ones. Taking arguments apart and
putting results together happens around it, in ways that PyTorch can differentiate.
"""

from typing import Any

import torch

from . import _native
from ._function import Function
from ._native import Error, Receiver
from ._parameter import Parts
from ._torch import PYTORCH


class Differentiable:
    def __init__(self, function: Function) -> None:
        if not isinstance(function, Function):
            raise TypeError(f"expected a function such as module.main, but found {function!r}")
        self._function = function
        self._halves: dict[tuple[int, ...], _native.Function] = {}
        self._has_gradients = any(kind.element[0] in "fbc" for kind in function._native.results)

    def __call__(self, *arguments: Any) -> Any:
        if torch.compiler.is_compiling():
            return torch.compiler.disable(self._call)(*arguments)
        return self._call(*arguments)

    def _call(self, *arguments: Any) -> Any:
        function = self._function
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
        self._tape = _native.Tape()
        self.positions: list[_native.Positions | None] = []
        #: The shape and type of each result that has a cotangent.
        self._inexact: dict[int, tuple[Any, Any]] = {}

    def forward(self) -> tuple[list[Any], list[Any]]:
        """Gives the results' arrays, and the tensors that the backward pass will read."""
        function, arguments = self._function, self._arguments
        self._arguments = []
        operands = function._lend([_hold(parts) for parts in arguments])
        stream = PYTORCH.stream(function._session)
        try:
            given = self._halves.call(operands, Receiver.PYTORCH, stream, self._tape)
        except Error as error:
            raise function._source.quote(error) from None
        outputs = []
        for index, (positions, array, _) in enumerate(function._receive(given, PYTORCH)):
            self.positions.append(positions)
            outputs.append(array)
            if array is not None and (array.is_floating_point() or array.is_complex()):
                self._inexact[index] = array.shape, array.dtype
        read = [
            array
            for index, (_, array, library) in enumerate(arguments)
            if library is PYTORCH and self._tape.reads(index)
        ]
        return outputs, read

    def backward(self, cotangents: tuple[Any, ...]) -> list[Any]:
        function = self._function
        parts: list[Parts] = []
        for index, (shape, dtype) in self._inexact.items():
            if (cotangent := cotangents[index]) is None:
                cotangent = torch.zeros(shape, dtype=dtype, device=function.device)
            cotangent = PYTORCH.convert(cotangent, function._results[index][0])
            parts.append((self.positions[index], cotangent, PYTORCH))
        stream = PYTORCH.stream(function._session)
        try:
            gradients = self._halves.backward(self._tape, function._lend(parts), stream)
        except Error as error:
            raise function._source.quote(error) from None
        return [PYTORCH.receive(gradient, "") for gradient in gradients]


def _hold(parts: Parts) -> Parts:
    """The parts in memory that stays as it is until the backward pass, or else is watched."""
    positions, array, library = parts
    if array is None:
        return parts
    # A detached tensor keeps its storage even if `.data` of the original is replaced. Nothing
    # counts the changes to a NumPy array.
    return positions, array.detach() if library is PYTORCH else library.copy(array), library


class _Node(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: _Call, *inputs: Any) -> tuple[Any, ...]:
        outputs, read = call.forward()
        context.call = call
        context.devices = [tensor.device for tensor in inputs]
        context.save_for_backward(*read)
        context.set_materialize_grads(False)
        return tuple(outputs)

    @staticmethod
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        if all(cotangent is None for cotangent in cotangents):
            return (None,) * (1 + len(context.devices))
        if torch.is_grad_enabled():
            raise Error(
                "PyTorch cannot differentiate the backward pass of a graph, as create_graph=True "
                "asks; take the first derivative inside the graph, with sparse.grad"
            )
        # PyTorch refuses these if they were changed in place, or if an earlier pass has freed them.
        _ = context.saved_tensors
        call = context.call
        if call is None:
            raise Error("the first backward pass has freed the tape; give it retain_graph=True")
        gradients = call.backward(cotangents)
        if not torch._C._autograd._get_current_graph_task_keep_graph():
            context.call = None
        # A scalar on the CPU may be an argument on a GPU.
        return None, *map(torch.Tensor.to, gradients, context.devices)
