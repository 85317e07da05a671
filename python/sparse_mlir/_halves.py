"""One run of a program's forward half, and the runs of its backward half that follow."""

from collections.abc import Sequence
from typing import Any

import torch

from . import _native
from ._native import Error
from ._parameter import Parts
from ._program import Cut
from ._torch import PYTORCH, dtype_of
from ._torch_memory import with_memory


class Halves:
    """It holds the tape, but no argument: the caller saves those, and gives them back."""

    def __init__(self, cut: Cut) -> None:
        self._program, self._compiled = cut.program, cut.compiled
        self._tape = _native.Tape()
        #: The number, element type, positions and shape of each result that has a cotangent.
        self._inexact: list[tuple[int, str, _native.Positions | None, Any]] = []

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
        for index, element in self._program.inexact_results:
            positions, array, _ = results[index]
            if positions is not None and not self._program.steps:
                positions = positions.canonical()  # A cotangent does not have a result's factors.
            self._inexact.append((index, element, positions, array.shape))
        return results, [each if type(each) is int else PYTORCH.receive(each, "") for each in read]

    def complete(self, cotangents: Sequence[Any]) -> list[Any]:
        """From a cotangent or None for every result to a tensor for each real or complex one."""
        return [
            torch.zeros(shape, dtype=dtype_of(element), device=self._program.function.device)
            if cotangents[index] is None
            else cotangents[index]
            for index, element, _, shape in self._inexact
        ]

    def backward(self, saved: list[Any], cotangents: Sequence[Any]) -> list[Any]:
        function = self._program.function
        session = function._session
        parts: list[Parts] = []
        for place, (_, element, positions, _) in enumerate(self._inexact):
            parts.append((positions, PYTORCH.convert(cotangents[place], element), PYTORCH))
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
