"""One run of a program's forward half, and the runs of its backward half that follow."""

from collections.abc import Sequence
from typing import Any

import torch

from . import _native
from ._native import Error
from ._parameter import Parts
from ._program import Program
from ._torch import PYTORCH
from ._torch_memory import with_memory


class Halves:
    """It holds the tape, but no argument: the caller saves those, and gives them back."""

    def __init__(self, program: Program, wanted: tuple[int, ...]) -> None:
        self._program = program
        self._compiled = program.compile(wanted)
        self._tape = _native.Tape()
        #: The positions, the shape and the type of each result that has a cotangent.
        self._inexact: dict[int, tuple[_native.Positions | None, Any, Any]] = {}

    def forward(self, arguments: list[Parts], saves_all: bool) -> tuple[list[Parts], list[Any]]:
        """Gives the results, and what to save: tensors, and arguments by their numbers.

        Without `saves_all`, tensors in our own memory, which nothing can move, stay on the tape.
        """
        function = self._program.function
        stream = PYTORCH.stream(function._session)
        operands = function._lend(arguments)
        try:
            given, read = self._compiled.forward(operands, stream, self._tape, saves_all)
        except Error as error:
            raise function._source.quote(error) from None
        results = self._program.receive(given, arguments)
        for index, (positions, array, _) in enumerate(results):
            if array is not None and (array.is_floating_point() or array.is_complex()):
                self._inexact[index] = positions, array.shape, array.dtype
        return results, [each if type(each) is int else PYTORCH.receive(each, "") for each in read]

    def complete(self, cotangents: Sequence[Any]) -> list[Any]:
        """From a cotangent or None for every result to a tensor for each real or complex one."""
        return [
            torch.zeros(shape, dtype=dtype, device=self._program.function.device)
            if cotangents[index] is None
            else cotangents[index]
            for index, (_, shape, dtype) in self._inexact.items()
        ]

    def backward(self, saved: list[Any], cotangents: Sequence[Any]) -> list[Any]:
        program = self._program
        function, session = program.function, program.function._session
        parts: list[Parts] = [
            (positions, PYTORCH.convert(cotangent, program.results[index].element), PYTORCH)
            for (positions, _, _), index, cotangent in zip(
                self._inexact.values(), program.inexact, cotangents, strict=True
            )
        ]
        stream = PYTORCH.stream(session)
        try:
            lent = [PYTORCH.lend(_contiguous(tensor), session) for tensor in saved]
        except Error as error:
            raise Error(f"cannot read what was saved for the backward pass: {error}") from None
        operands = function._lend(parts, "cotangent")
        try:
            gradients = self._compiled.backward(self._tape, lent, operands, stream)
        except Error as error:
            raise function._source.quote(error) from None
        return [PYTORCH.receive(gradient, "") for gradient in gradients]


def _contiguous(tensor: Any) -> Any:
    return tensor if tensor.is_contiguous() else with_memory(tensor).contiguous()
