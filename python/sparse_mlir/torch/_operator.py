"""The PyTorch ops that run a region. Autograd turns `region` into `forward` and `backward`.

Unlike `sparse_mlir::call` they are told their results' sizes, keep PyTorch's rule on negative
indices, share the plans of indices with other regions, and name the user's line in errors.
"""

from typing import Any

import torch

from .._native import Error
from . import _kernels
from ._description import decode, device_of, empty_tensors


def _forward_without_data(
    text: str, inputs: list[Any], counts: list[Any], earlier: Any, shapes: list[Any], _: list[int]
) -> list[Any]:
    results = empty_tensors(decode(text).results, shapes, device_of(inputs))
    return [*results, torch.empty(1, dtype=torch.int64, device="cpu")]


def _backward_without_data(
    text: str,
    read: list[Any],
    counts: list[Any],
    token: Any,
    shapes: list[Any],
    wanted: list[int],
    cotangents: list[Any],
) -> list[Any]:
    inputs = empty_tensors(decode(text).inputs, shapes, cotangents[0].device)
    return [inputs[index] for index in wanted]


class _Differentiated(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, call: tuple[Any, ...], *inputs: Any) -> tuple[Any, ...]:
        text, counts, earlier, shapes, wanted, context.is_direct = call
        description = decode(text)
        forward = _kernels.forward if context.is_direct else _OPS.forward.default
        *results, token = forward(text, list(inputs), counts, earlier, shapes, wanted)
        read = description.program_on(device_of(inputs)).cut(wanted).read_arguments
        context.save_for_backward(token, *(t for i, t in enumerate(inputs) if i in read))
        context.call = text, counts, [size for tensor in inputs for size in tensor.shape], wanted
        reaches = (reached for _, _, reached in description.results)
        context.mark_non_differentiable(
            *(r for r, each in zip(results, reaches, strict=True) if set(each).isdisjoint(wanted))
        )
        return *results, token

    @staticmethod
    def backward(context: Any, *cotangents: Any) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise Error("the backward pass of a compiled model has no derivative")
        text, counts, shapes, wanted = context.call
        token, *read = context.saved_tensors
        real = [cotangent for cotangent in cotangents if cotangent.is_floating_point()]
        # Tensor subclasses and compiled autograd need the dispatcher.
        is_direct = context.is_direct and not torch.compiler.is_compiling()
        is_direct &= all(type(cotangent) is torch.Tensor for cotangent in real)
        backward = _kernels.backward if is_direct else _OPS.backward.default
        found = backward(text, read, counts, token, shapes, wanted, real)
        gradients = dict(zip(wanted, found, strict=True))
        # Autograd moves the gradient of a scalar on the CPU that was an input on a GPU.
        return None, *map(gradients.get, range(len(decode(text).inputs)))


def _region(
    text: str, inputs: list[Any], counts: list[Any], earlier: Any, shapes: list[Any]
) -> list[Any]:
    if wanted := decode(text).find_wanted(inputs):
        return list(_Differentiated.apply((text, counts, earlier, shapes, wanted, False), *inputs))
    detached = [tensor.detach() for tensor in inputs]
    return list(_OPS.forward.default(text, detached, counts, earlier, shapes, []))


def run_directly(
    text: str, inputs: list[Any], counts: list[Any], earlier: Any, shapes: list[Any]
) -> Any:
    """Like the op `region`, for tensors with data."""
    if wanted := decode(text).find_wanted(inputs):
        return _Differentiated.apply((text, counts, earlier, shapes, wanted, True), *inputs)
    return _kernels.forward(text, inputs, counts, earlier, shapes, [])


_library = torch.library.Library("sparse_mlir_backend", "FRAGMENT")
_OPS = torch.ops.sparse_mlir_backend


def _define(name: str, parameters: str, kernel: Any, without_data: Any = None) -> None:
    # A replay of a CUDA graph would leave no tape on the token, and raise for no bad index.
    _library.define(
        f"{name}(str description, Tensor[] inputs, SymInt[] counts, Tensor? token, "
        f"SymInt[] shapes{parameters}) -> Tensor[]",
        tags=[torch.Tag.cudagraph_unsafe],
    )
    if without_data:
        _library.impl(name, kernel, "CompositeExplicitAutograd")
        torch.library.register_fake(f"{_library.ns}::{name}", without_data, lib=_library)
    else:
        _library.impl(name, kernel, "CompositeImplicitAutograd")


_define("region", "", _region)
_define("forward", ", int[] wanted", _kernels.forward, _forward_without_data)
_define(
    "backward", ", int[] wanted, Tensor[] cotangents", _kernels.backward, _backward_without_data
)
REGION = _OPS.region.default
