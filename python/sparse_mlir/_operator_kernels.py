"""What the operators do on tensors with data."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from ._halves import Halves
from ._parameter import Parts
from ._program import Operands, Program
from ._torch import PYTORCH, as_tensor


class _Record(NamedTuple):
    """A tape, which lives as long as the storage of its token."""

    serial: int
    program: Program
    wanted: tuple[int, ...]
    halves: Halves
    saved: list[Any]
    """Tensors, and the numbers of arguments that `backward` is given again."""


_serials = itertools.count(1)


def call(program: Program, operands: Operands) -> list[Any]:
    return _outputs(program, program.run(program.take_apart(_detached(operands))))


def forward(program: Program, wanted: tuple[int, ...], operands: Operands) -> list[Any]:
    """The outputs, then a token for the tape."""
    arguments = program.take_apart(_detached(operands))
    cut = program.cut(wanted)
    halves = Halves(cut)
    results, saved = halves.forward(arguments, saves_all=False)
    for place, each in enumerate(saved):
        if type(each) is int and (each not in cut.read_arguments or operands.arrays[each] is None):
            _, array, library = arguments[each]
            saved[place] = as_tensor(library.copy(array), program.function.device)
    serial = next(_serials)
    token = torch.full((1,), serial, dtype=torch.int64, device="cpu")
    token.untyped_storage().record = _Record(serial, program, wanted, halves, saved)
    return [*_outputs(program, results), token]


def backward(
    program: Program, wanted: tuple[int, ...], token: Any, operands: Operands
) -> list[Any]:
    """A tape only saves work. A token that was copied has none, and the forward pass runs again."""
    record = getattr(token.untyped_storage(), "record", None)
    if record is None or record[:3] != (token.item(), program, wanted):
        return call(program.derive(wanted), operands)
    arrays = _detached(operands).arrays
    saved = [
        PYTORCH.convert(arrays[each], program.arguments[each].element)
        if type(each) is int
        else each
        for each in record.saved
    ]
    gradients: list[Any] = record.halves.backward(saved, arrays[len(program.arguments) :])
    return gradients


def _detached(operands: Operands) -> Operands:
    arrays = [None if array is None else array.detach() for array in operands.arrays]
    return Operands(arrays, operands.indices, operands.sizes)


def _outputs(program: Program, results: Sequence[Parts]) -> list[Any]:
    outputs = [array for _, array, _ in results if array is not None]
    for positions, _, _ in () if program.steps else results:
        if positions is not None:
            coordinates = PYTORCH.coordinates(positions)
            outputs += [coordinates, coordinates.new_empty((*positions.shape, 0))]
    return outputs
