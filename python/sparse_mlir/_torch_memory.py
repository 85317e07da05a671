"""Where PyTorch's tensors and compiled code meet: in memory, which PyTorch does not see us use."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import _disable_current_modes

from ._native import Error

_PLAIN_DISPATCH = torch.Tensor.__torch_dispatch__
# Every call asks these, and to look them up takes as long as to ask.
_count_dispatch_modes = torch._C._len_torch_dispatch_stack
_has_function_modes = torch._C._is_torch_function_mode_enabled
_has_transforms = torch._C._are_functorch_transforms_active
_is_jit_tracing = torch._C._is_tracing
_is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor
_FAKE_MODE = torch._C._TorchDispatchModeKey.FAKE


def refuse_tracing() -> None:
    """A trace would hold a call's first results as constants."""
    has_modes = _count_dispatch_modes() or _has_function_modes()
    if _is_jit_tracing() or (has_modes and _is_fx_tracing()):
        raise Error(
            "this call cannot be traced; make_fx and torch.export take a function of "
            "sparse_mlir.differentiable, and torch.jit.trace takes none"
        )


def is_transformed() -> bool:
    """Whether `torch.func`, a trace or fake tensors are at work, which all need an operator."""
    if _has_transforms():
        return True
    if not (_count_dispatch_modes() or _has_function_modes()):
        return False
    return _is_fx_tracing() or torch._C._get_dispatch_mode(_FAKE_MODE) is not None


def is_traced(tensor: Any) -> bool:
    if torch.compiler.is_dynamo_compiling():
        return True
    return bool(_is_wrapped(tensor) if _has_transforms() else is_transformed())


def outside_transforms(tensor: Any) -> Any:
    """A context in which `torch.func` leaves the results of ops on a constant unwrapped."""
    if _has_transforms() and not _is_wrapped(tensor):
        return torch._C._DisableFuncTorch()
    return contextlib.nullcontext()


@contextlib.contextmanager
def outside_traces() -> Iterator[None]:
    """A context for work on constants, whose results may be kept beyond a trace."""
    with _disable_current_modes(), torch._C._DisableFuncTorch():
        yield


def _is_fx_tracing() -> bool:
    # It is slow to import, and nothing traces without it.
    tracer = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return tracer is not None and tracer.get_proxy_mode() is not None


def with_memory(tensor: Any) -> Any:
    """The dense tensor, if its elements lie in memory, or else an equal one whose elements do."""
    kind = type(tensor)
    if kind is not torch.Tensor and kind.__torch_dispatch__ is not _PLAIN_DISPATCH:
        raise Error(f"expected a tensor with data of its own, but found a {kind.__name__}")
    try:
        start = tensor.storage_offset() * tensor.itemsize
        end = start + (tensor.nbytes if tensor.is_contiguous() else _span(tensor))
        # A storage without memory starts at address 0.
        if tensor.data_ptr() > start and end <= tensor.untyped_storage().nbytes():
            return tensor
    except RuntimeError:
        pass
    if tensor._is_zerotensor():
        return torch.zeros(tensor.shape, dtype=tensor.dtype, device=tensor.device)
    if (unwrapped := torch._C._functorch.unwrap_if_dead(tensor)) is not tensor:
        return with_memory(unwrapped)
    if tensor.is_nested or _is_wrapped(tensor):
        found = "a nested one" if tensor.is_nested else "one that torch.func has wrapped"
        raise Error(f"expected a tensor with data of its own, but found {found}")
    if tensor.numel() == 0:
        return tensor
    raise Error("expected a tensor with data, but its storage is missing or has been freed")


def _span(tensor: Any) -> int:
    """The bytes from the first element to the end of the last."""
    steps = zip(tensor.shape, tensor.stride(), strict=True)
    return int((1 + sum((size - 1) * stride for size, stride in steps)) * tensor.itemsize)


def allocate(like: Any, shape: tuple[int, ...]) -> Any:
    """A plain tensor from PyTorch's allocator, whatever modes and transforms are active."""
    if not (_count_dispatch_modes() or _has_transforms()):
        return like.new_empty(shape)
    with torch._C._DisableTorchDispatch(), torch._C._DisableFuncTorch():
        return like.new_empty(shape)


def example_of(dtype: Any, device: Any) -> Any:
    """A plain tensor without elements. `allocate` is quicker with one than with its settings."""
    with torch._C._DisableTorchDispatch(), torch._C._DisableFuncTorch():
        return torch.empty(0, dtype=dtype, device=device)
