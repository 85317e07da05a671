"""The PyTorch ops that run a region. Autograd turns `region` into `forward` and `backward`.

They use the kernels of `sparse_mlir::call`. Unlike that op they are told their results' sizes, keep
PyTorch's rule on negative indices, and name the user's line in errors. A call carries its region's
whole description, so code from Inductor's caches works in a process that has never seen the model.
"""

import functools
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import torch

from .. import _operator_kernels as kernels
from .._function import Function
from .._native import Error
from .._operators import stand_in
from .._program import Operands, Program
from .._source import Source


@dataclass(frozen=True)
class Description:
    graph: str
    #: The user's line, for errors.
    place: str
    #: Of each result: its type's name in PyTorch, its rank, and the inputs its gradient reaches.
    results: list[tuple[str, int, list[int]]]
    #: The inputs that are indices which, unlike those of our `gather`, may not be negative.
    unsigned: list[int]

    def encode(self) -> str:
        return json.dumps(asdict(self))

    def find_wanted(self, inputs: Sequence[Any]) -> tuple[int, ...]:
        """The inputs that get gradients."""
        reached = {index for _, _, indices in self.results for index in indices}
        has_gradients = torch.is_grad_enabled()
        return tuple(i for i in sorted(reached) if has_gradients and inputs[i].requires_grad)

    def program_for(self, inputs: Sequence[Any]) -> Program:
        device = _device_of(inputs)
        threads = torch.get_num_threads() if device.type == "cpu" else 0
        return _compile(self.graph, str(device), threads)

    def blame(self, error: object) -> Error:
        cause = str(error).splitlines()[0].rpartition("error: ")[2]
        return Error(f"{self.place}: {cause}")


@functools.cache
def _decode(text: str) -> Description:
    return Description(**json.loads(text))


@functools.cache
def _compile(graph: str, device: str, threads: int) -> Program:
    return Program(Function(Source(graph.encode(), "<region>", device, threads, True), "main"))


def _device_of(inputs: Sequence[Any]) -> Any:
    """A tensor of rank 0 may be on the CPU all the same."""
    return next(tensor.device for tensor in inputs if tensor.ndim)


def _forward(
    text: str, inputs: list[Any], counts: list[int], shapes: list[int], wanted: list[int]
) -> list[Any]:
    """Gives the results, and then, if gradients are wanted, a token for the tape."""
    description = _decode(text)
    for index in (inputs[number] for number in description.unsigned):
        if index.numel() and (least := int(index.min())) < 0:
            raise description.blame(f"index {least} at position {int(index.argmin())} is negative")
    program = description.program_for(inputs)
    operands = Operands([*inputs, *[None] * len(counts)], [], counts)
    try:
        if wanted:
            return kernels.forward(program, tuple(wanted), operands)
        return kernels.call(program, operands)
    except Error as error:
        raise description.blame(error) from None


def _backward(
    text: str,
    inputs: list[Any],
    counts: list[int],
    wanted: list[int],
    token: Any,
    cotangents: list[Any],
) -> list[Any]:
    description = _decode(text)
    operands = Operands([*inputs, *[None] * len(counts), *cotangents], [], counts)
    try:
        gradients = kernels.backward(
            description.program_for(inputs), tuple(wanted), token, operands
        )
    except Error as error:
        raise description.blame(error) from None
    return [each.to(inputs[index].device) for index, each in zip(wanted, gradients, strict=True)]


def _forward_without_data(
    text: str, inputs: list[Any], counts: list[Any], shapes: list[Any], wanted: list[int]
) -> list[Any]:
    device, sizes = _device_of(inputs), iter(shapes)
    results = [
        torch.empty([next(sizes) for _ in range(rank)], dtype=getattr(torch, name), device=device)
        for name, rank, _ in _decode(text).results
    ]
    return results + [torch.empty(1, dtype=torch.int64, device="cpu")] * bool(wanted)


def _backward_without_data(
    text: str, inputs: list[Any], counts: list[Any], wanted: list[int], *_: Any
) -> list[Any]:
    return [inputs[index].new_empty(inputs[index].shape) for index in wanted]


class _Differentiated(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: tuple[Any, ...], *inputs: Any) -> tuple[Any, ...]:
        text, counts, shapes, wanted = context.call = call
        description = _decode(text)
        *results, token = _OPS.forward.default(text, inputs, counts, shapes, wanted)
        read = description.program_for(inputs).cut(wanted).read_arguments
        context.save_for_backward(token, *(t if i in read else None for i, t in enumerate(inputs)))
        context.types = [(tensor.shape, tensor.dtype, tensor.device) for tensor in inputs]
        reaches = (reached for _, _, reached in description.results)
        context.mark_non_differentiable(
            *(r for r, each in zip(results, reaches, strict=True) if set(each).isdisjoint(wanted))
        )
        return tuple(results)

    @staticmethod
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise Error("the backward pass of a compiled model has no derivative")
        text, counts, _, wanted = context.call
        token, *saved = context.saved_tensors
        inputs = [
            stand_in(*kind) if tensor is None else tensor
            for tensor, kind in zip(saved, context.types, strict=True)
        ]
        real = [cotangent for cotangent in cotangents if cotangent.is_floating_point()]
        found = _OPS.backward.default(text, inputs, counts, wanted, token, real)
        gradients = dict(zip(wanted, found, strict=True))
        return None, *map(gradients.get, range(len(inputs)))


def _region(text: str, inputs: list[Any], counts: list[Any], shapes: list[Any]) -> list[Any]:
    if wanted := _decode(text).find_wanted(inputs):
        return list(_Differentiated.apply((text, counts, shapes, wanted), *inputs))
    detached = [tensor.detach() for tensor in inputs]
    return list(_OPS.forward.default(text, detached, counts, shapes, []))


_library = torch.library.Library("sparse_mlir_backend", "FRAGMENT")
_OPS = torch.ops.sparse_mlir_backend


def _define(name: str, parameters: str, kernel: Any, without_data: Any = None) -> None:
    # Plans are made on the host, which a replay of a CUDA graph would skip.
    _library.define(
        f"{name}(str description, Tensor[] inputs, SymInt[] counts, {parameters}) -> Tensor[]",
        tags=[torch.Tag.cudagraph_unsafe],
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
    "int[] wanted, Tensor token, Tensor[] cotangents",
    _backward,
    _backward_without_data,
)
REGION = _OPS.region.default
