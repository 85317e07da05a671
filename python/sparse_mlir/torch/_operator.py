"""The PyTorch ops that run a region.

A call carries the region's whole description as a string, so code from Inductor's caches works in
a process that has never seen the model. Autograd turns `region` into `forward` and `backward`.
"""

import functools
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import torch

from .. import _native
from .._native import Error
from .._source import Source
from .._torch import PYTORCH


@dataclass(frozen=True)
class Program:
    graph: str
    #: The user's line, for errors.
    place: str
    #: Of each result: its type's name in PyTorch, its rank, and the inputs its gradient reaches.
    results: list[tuple[str, int, list[int]]]
    #: The inputs that are indices which, unlike those of our `gather`, may not be negative.
    unsigned: list[int]

    def encode(self) -> str:
        return json.dumps(asdict(self))

    def find_wanted(self, inputs: Sequence[Any]) -> list[int]:
        """The inputs that get gradients."""
        reached = {index for _, _, indices in self.results for index in indices}
        return [i for i in sorted(reached) if inputs[i].requires_grad and torch.is_grad_enabled()]

    def compile(self, device: Any, wanted: Sequence[int]) -> tuple[Any, _native.Function]:
        return _compile(self.graph, str(device), torch.get_num_threads(), tuple(wanted))


@functools.cache
def _decode(program: str) -> Program:
    return Program(**json.loads(program))


@functools.cache
def _compile(
    graph: str, device: str, threads: int, wanted: tuple[int, ...]
) -> tuple[Any, _native.Function]:
    source = Source(graph.encode(), "<region>", device, threads if device == "cpu" else 0, True)
    return source.open_device(), source.compile("main", wanted)


def device_of(inputs: Sequence[Any]) -> Any:
    """A tensor of rank 0 may be on the CPU all the same."""
    return next(tensor.device for tensor in inputs if tensor.ndim)


def _lend(tensors: Sequence[Any], session: Any) -> list[Any]:
    return [PYTORCH.lend(tensor.detach().contiguous(), session) for tensor in tensors]


def _fail(program: Program, error: object) -> Error:
    return Error(f"{program.place}: {str(error).rpartition('error: ')[2]}")


@dataclass
class _Tape:
    session: Any
    halves: _native.Function
    tape: _native.Tape
    #: What the backward half reads: the numbers of inputs, and tensors that are none.
    saved: list[Any]


def _run(
    program: Program, inputs: list[Any], counts: list[int], wanted: list[int]
) -> tuple[list[Any], _Tape | None]:
    device = device_of(inputs)
    session, function = program.compile(device, wanted)
    for index in (inputs[number] for number in program.unsigned):
        if index.numel() and (least := int(index.min())) < 0:
            raise _fail(program, f"index {least} at position {int(index.argmin())} is negative")
    arguments = [*inputs, *(torch.tensor(count, device="cpu") for count in counts)]
    operands, stream = _lend(arguments, session), PYTORCH.stream(session)
    tape = None
    try:
        if wanted:
            tape = _Tape(session, function, _native.Tape(), [])
            results, read = function.forward(operands, stream, tape.tape, False)
            tape.saved = [
                PYTORCH.receive(each, "")
                if type(each) is not int
                else (each if each < len(inputs) else arguments[each])
                for each in read
            ]
        else:
            results = function.call(operands, PYTORCH.receiver, stream)
    except Error as error:
        raise _fail(program, error) from None
    return [PYTORCH.receive(result, "") for result in results], tape


def _forward(
    program: str, inputs: list[Any], counts: list[int], shapes: list[int], wanted: list[int]
) -> list[Any]:
    """Gives the results, and then a tensor whose storage keeps the tape alive, if there is one."""
    results, tape = _run(_decode(program), inputs, counts, wanted)
    if tape:
        results.append(results[0].new_empty(1, dtype=torch.uint8))
        results[-1].untyped_storage().tape = tape
    return results


def _backward(
    program: str,
    inputs: list[Any],
    counts: list[int],
    wanted: list[int],
    carrier: Any,
    cotangents: list[Any],
) -> list[Any]:
    """It takes the inputs again, or Inductor would reuse the memory that the tape points to."""
    decoded = _decode(program)
    # A hook for saved tensors may have given back a copy of the carrier, which has no tape.
    tape = getattr(carrier.untyped_storage(), "tape", None)
    tape = tape or _run(decoded, inputs, counts, wanted)[1]
    assert tape
    session = tape.session
    saved = _lend([inputs[each] if type(each) is int else each for each in tape.saved], session)
    try:
        gradients = tape.halves.backward(
            tape.tape, saved, _lend(cotangents, session), PYTORCH.stream(session)
        )
    except Error as error:
        raise _fail(decoded, error) from None
    return [
        PYTORCH.receive(gradient, "").to(inputs[index].device)
        for index, gradient in zip(wanted, gradients, strict=True)
    ]


def _forward_without_data(
    program: str, inputs: list[Any], counts: list[Any], shapes: list[Any], wanted: list[int]
) -> list[Any]:
    device, sizes = device_of(inputs), iter(shapes)
    results = [
        torch.empty([next(sizes) for _ in range(rank)], dtype=getattr(torch, name), device=device)
        for name, rank, _ in _decode(program).results
    ]
    return results + [torch.empty(1, dtype=torch.uint8, device=device)] * bool(wanted)


def _backward_without_data(
    program: str, inputs: list[Any], counts: list[Any], wanted: list[int], *_: Any
) -> list[Any]:
    return [inputs[index].new_empty(inputs[index].shape) for index in wanted]


class _Differentiated(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: tuple[Any, ...], *inputs: Any) -> tuple[Any, ...]:
        program, counts, shapes, wanted = context.call = call
        *results, carrier = _OPS.forward.default(program, inputs, counts, shapes, wanted)
        context.save_for_backward(carrier, *inputs)
        reaches = (reached for _, _, reached in _decode(program).results)
        context.mark_non_differentiable(
            *(r for r, each in zip(results, reaches, strict=True) if set(each).isdisjoint(wanted))
        )
        return tuple(results)

    @staticmethod
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise Error("the backward pass of a compiled model has no derivative")
        program, counts, _, wanted = context.call
        carrier, *inputs = context.saved_tensors
        real = [cotangent for cotangent in cotangents if cotangent.is_floating_point()]
        found = _OPS.backward.default(program, inputs, counts, wanted, carrier, real)
        gradients = dict(zip(wanted, found, strict=True))
        return None, *map(gradients.get, range(len(inputs)))


def _region(program: str, inputs: list[Any], counts: list[Any], shapes: list[Any]) -> list[Any]:
    if wanted := _decode(program).find_wanted(inputs):
        return list(_Differentiated.apply((program, counts, shapes, wanted), *inputs))
    detached = [tensor.detach() for tensor in inputs]
    return list(_OPS.forward.default(program, detached, counts, shapes, []))


_library = torch.library.Library("sparse_mlir_backend", "DEF")
_OPS = torch.ops.sparse_mlir_backend


def _define(name: str, parameters: str, kernel: Any, without_data: Any = None) -> None:
    # Plans are made on the host, which a replay of a CUDA graph would skip.
    _library.define(
        f"{name}(str program, Tensor[] inputs, SymInt[] counts, {parameters}) -> Tensor[]",
        tags=[torch.Tag.cudagraph_unsafe, torch.Tag.needs_contiguous_strides],
    )
    if without_data:
        _library.impl(name, kernel, "CompositeExplicitAutograd")
        torch.library.register_fake(f"{_library.ns}::{name}", without_data, lib=_library)
    else:
        _library.impl(name, kernel, "CompositeImplicitAutograd")


_define("region", "SymInt[] shapes", _region)
_define("forward", "SymInt[] shapes, int[] wanted", _forward, _forward_without_data)
_define(
    "backward",
    "int[] wanted, Tensor carrier, Tensor[] cotangents",
    _backward,
    _backward_without_data,
)
REGION = _OPS.region.default
