"""Runs a region on tensors with data.

A step on small graphs is bound by this code. Dynamo's guards have fixed every type and device, so
tensors go straight to the native module.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import torch
from torch.utils.dlpack import from_dlpack, to_dlpack

from .. import _native
from .._native import Contents, Error, Receiver, Tape
from .._program import Program
from .._torch import current_stream
from ._description import Description, decode, device_of, empty_tensors

Result = TypeVar("Result")
Names = defaultdict[int, Contents]
"""For one run of one of Dynamo's graphs: what each name of an index stands for."""


class _Record(NamedTuple):
    """What a call leaves on the storage of its token."""

    serial: int
    names: Names
    tape: Tape | None = None
    #: The half that reads the tape.
    compiled: _native.Function | None = None
    #: What that must be given: inputs by their numbers, and tensors.
    saved: tuple[Any, ...] = ()


_serials = itertools.count(1)


def forward(
    text: str,
    inputs: list[Any],
    counts: list[int],
    earlier: Any,
    shapes: list[int],
    wanted: list[int],
) -> list[Any]:
    """Gives the results, then a token, for the backward pass and as a later region's `earlier`."""
    description, device = decode(text), device_of(inputs)
    program = description.program_on(device)
    record = None if earlier is None else _record_of(earlier)
    names: Names = defaultdict(Contents) if record is None else record.names
    results, record = _attempt(_run, description, program, inputs, counts, names, tuple(wanted))
    token = torch.full((1,), record.serial, dtype=torch.int64, device="cpu")
    token.untyped_storage().record = record
    return [*_receive(results, device), token]


def backward(
    text: str,
    read: list[Any],
    counts: list[int],
    token: Any,
    shapes: list[int],
    wanted: list[int],
    cotangents: list[Any],
) -> list[Any]:
    """`read` has the inputs on whose values the gradients depend, and `shapes` the sizes of all."""
    description, device = decode(text), cotangents[0].device
    program = description.program_on(device)
    cut = program.cut(tuple(wanted))
    inputs = dict(zip(sorted(cut.read_arguments), read, strict=False))
    record = _record_of(token)
    if record is None or record.compiled is not cut.compiled:
        # A tape only saves work. A token that was copied has none, so the forward half runs again.
        everything = [
            inputs[number] if number in inputs else torch.zeros_like(each, device=device)
            for number, each in enumerate(empty_tensors(description.inputs, shapes, "meta"))
        ]
        names: Names = defaultdict(Contents)
        _, record = _attempt(_run, description, program, everything, counts, names, cut.wanted)
    gradients = _attempt(_run_backward, description, program, inputs, record, cotangents)
    return _receive(gradients, device)


def _attempt(work: Callable[..., Result], description: Description, *arguments: Any) -> Result:
    try:
        try:
            return work(description, *arguments)
        except Error as error:
            if "out of memory on cuda" not in str(error):
                raise
        torch.cuda.empty_cache()  # PyTorch's free blocks may hold what we lack.
        return work(description, *arguments)
    except Error as error:
        raise description.blame(error) from None


def _run(
    description: Description,
    program: Program,
    inputs: list[Any],
    counts: list[int],
    names: Names,
    wanted: tuple[int, ...],
) -> tuple[list[Any], _Record]:
    operands = [*_lend(description, dict(enumerate(inputs)), names).values(), *counts]
    stream = current_stream(program.function._session)
    if not wanted:
        compiled = program.function._native
        compiled.uses_openmp = True
        return compiled.call(operands, Receiver.PYTORCH, stream), _Record(next(_serials), names)
    cut, tape = program.cut(wanted), Tape()
    cut.compiled.uses_openmp = True
    results, numbers = cut.compiled.forward(operands, stream, tape, False)
    # PyTorch keeps only the inputs that are read, and may give another's memory a new use.
    saved = tuple(n if n in cut.read_arguments else _copy(inputs[n]) for n in numbers)
    return results, _Record(next(_serials), names, tape, cut.compiled, saved)


def _run_backward(
    description: Description,
    program: Program,
    inputs: dict[int, Any],
    record: _Record,
    cotangents: list[Any],
) -> list[Any]:
    assert record.compiled is not None
    assert record.tape is not None
    lent = _lend(description, inputs, record.names)
    saved = [lent[each] if type(each) is int else to_dlpack(each) for each in record.saved]
    given = [to_dlpack(cotangent.contiguous()) for cotangent in cotangents]
    return record.compiled.backward(
        record.tape, saved, given, current_stream(program.function._session)
    )


def _record_of(token: Any) -> _Record | None:
    record: _Record | None = getattr(token.untyped_storage(), "record", None)
    return record if record is not None and record.serial == token.item() else None


def _lend(description: Description, inputs: dict[int, Any], names: Names) -> dict[int, Any]:
    lent = {number: to_dlpack(tensor.contiguous()) for number, tensor in inputs.items()}
    for number, name, is_unsigned in description.indices:
        if number in lent:
            lent[number] = names[name], lent[number], is_unsigned
    return lent


def _copy(tensor: Any) -> Any:
    return tensor.detach().clone(memory_format=torch.contiguous_format)


def _receive(results: list[Any], device: Any) -> list[Any]:
    return [from_dlpack(each) for each in results] if device.type == "cpu" else results
