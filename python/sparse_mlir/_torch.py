"""PyTorch's dense and sparse tensors. Autograd sees through every conversion here."""

import functools
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import from_dlpack, to_dlpack

from . import _torch_sparse
from ._library import Entries, Library, misfit
from ._native import Error, Receiver, Session
from ._torch_memory import (
    allocate,
    example_of,
    is_traced,
    outside_transforms,
    refuse_tracing,
    with_memory,
)

_DTYPES = {
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "i1": torch.bool,
    "i8": torch.int8,
    "ui8": torch.uint8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "complex<f32>": torch.complex64,
    "complex<f64>": torch.complex128,
}
_ELEMENTS = {dtype: element for element, dtype in _DTYPES.items()}
_AUTOGRAD = torch._C.DispatchKey.AutogradFunctionality


def dtype_of(element: str) -> Any:
    return _DTYPES[element]


def as_tensor(array: Any, device: str) -> Any:
    """From a converted array of either library. A scalar may stay on the CPU."""
    if not isinstance(array, torch.Tensor):
        is_bfloat16 = array.dtype.name == "bfloat16"
        array = torch.from_numpy(array.view("uint16") if is_bfloat16 else array)
        array = array.view(torch.bfloat16) if is_bfloat16 else array
    return array.to(device) if array.ndim else array


def split_dual(array: Any) -> tuple[Any, Any]:
    """A dense tensor's primal, and its tangent or None."""
    if (
        array is None
        or not _is_inexact(array.dtype)
        or array.is_inference()
        or torch._C._dispatch_tls_is_dispatch_key_excluded(_AUTOGRAD)
    ):
        return array, None
    # There is only one level, and compiled code enters it without telling `forward_ad`.
    return tuple(forward_ad.unpack_dual(array, level=0))


def nonzeros(tensor: Any, sparse_rank: int | None) -> Entries:
    rank = tensor.ndim if sparse_rank is None else min(sparse_rank, tensor.ndim)
    is_stored = (tensor != 0)[..., None].flatten(rank).any(-1)
    return Entries((is_stored.nonzero().T,), tuple(tensor.shape[:rank]), tensor[is_stored])


@functools.cache
def _device_of(session: Session) -> Any:
    device = torch.device(session.name)
    if device.type != "cpu":
        # PyTorch keeps memory for the streams that use it, as `record_stream` asks, only if it is
        # its own.
        use_pytorch_allocator(session)
    return device


def current_stream(session: Session) -> int:
    index = _device_of(session).index
    # `torch.cuda.current_stream` takes longer than the rest of a call.
    return 0 if index is None else int(torch._C._cuda_getCurrentRawStream(index))


def use_pytorch_allocator(session: Session) -> None:
    examples = {element: example_of(dtype, session.name) for element, dtype in _DTYPES.items()}
    session.set_allocate(lambda element, shape: allocate(examples[element], shape))


def _is_inexact(dtype: Any) -> bool:
    return bool(dtype.is_floating_point or dtype.is_complex)


def _cast(tensor: Any, element: str) -> Any:
    dtype = _DTYPES[element]
    drops_imaginary = tensor.is_complex() and not dtype.is_complex
    real = tensor.real if drops_imaginary else tensor
    converted = real.to(dtype)
    if not _is_inexact(dtype):
        # PyTorch would compare in the narrower type, where a wrapped number equals its source.
        wide = torch.float64 if real.is_floating_point() else torch.int64
        is_lost = converted.to(wide) != real.to(wide)
        if real.is_floating_point():
            is_lost |= real.to(wide) >= 2.0**63
        elif real.dtype is torch.uint64:
            is_lost |= real.to(wide) < 0
    elif _is_inexact(real.dtype) and torch.finfo(dtype).max < torch.finfo(real.dtype).max:
        is_lost = converted.isinf() & real.isfinite()
    elif dtype is torch.float16 and not _is_inexact(real.dtype):
        is_lost = converted.isinf()
    elif drops_imaginary:
        is_lost = False
    else:
        return converted
    if drops_imaginary:
        is_lost = is_lost | (tensor.imag != 0)
    if is_lost.any():
        position = is_lost.nonzero()[0].tolist()
        raise misfit(tensor[tuple(position)].item(), position, element)
    return converted


class _PyTorch(Library):
    receiver = Receiver.PYTORCH

    def convert(self, value: Any, element: str) -> Any:
        if value.layout is not torch.strided:
            value = _torch_sparse.to_dense(value)
        is_cast = value.dtype is not _DTYPES[element]
        if not (is_cast or value.is_conj() or value.is_neg()) and value.is_contiguous():
            return value
        value = with_memory(value)
        return (
            (_cast(value, element) if is_cast else value).resolve_conj().resolve_neg().contiguous()
        )

    def holds_booleans(self, value: Any) -> bool:
        return value.dtype is torch.bool

    def element_of(self, array: Any) -> str | None:
        return _ELEMENTS.get(array.dtype)

    def lend(self, array: Any, session: Session) -> object:
        if array.requires_grad and torch.is_grad_enabled():
            raise Error(
                "the tensor requires gradients, which this call would lose; "
                "use sparse_mlir.differentiable, or detach it"
            )
        if forward_ad._current_level >= 0 and split_dual(array)[1] is not None:
            raise Error(
                "the tensor has a tangent, which this call would lose; "
                "use sparse_mlir.differentiable, or detach it"
            )
        if array.device != _device_of(session) and not (array.is_cpu and array.ndim == 0):
            raise Error(f"expected a tensor on {session.name}, but found one on {array.device}")
        return to_dlpack(with_memory(array))

    def receive(self, result: Any, element: str) -> Any:
        return result if type(result) is torch.Tensor else from_dlpack(result)

    def copy(self, array: Any) -> Any:
        return with_memory(array).clone()

    def is_traced(self, array: Any) -> bool:
        return is_traced(array)

    def copy_indices(self, value: Any) -> Any:
        if is_traced(value):
            # They are checked when a call takes them.
            return value.detach().clone(memory_format=torch.contiguous_format)
        # The copy may outlive a transform.
        with outside_transforms(value):
            return super().copy_indices(value)

    def detach(self, value: Any) -> Any:
        return value.detach()

    def home(self, array: Any) -> Session:
        return Session.open(str(array.device), 0)

    def stream(self, session: Session) -> int:
        refuse_tracing()
        return current_stream(session)

    def is_sparse(self, value: Any) -> bool:
        return value.layout is not torch.strided

    def take_apart(self, value: Any, sparse_rank: int | None) -> Entries:
        if value.layout is not torch.strided:
            return _torch_sparse.take_apart(value)
        return nonzeros(with_memory(value), sparse_rank)

    def can_assemble(self, values: Any) -> bool:
        return True

    def assemble(self, entries: Entries) -> Any:
        return _torch_sparse.assemble(entries)


PYTORCH = _PyTorch()
