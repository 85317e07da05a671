"""PyTorch's dense and sparse tensors. Autograd sees through every conversion here."""

import functools
import math
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import from_dlpack, to_dlpack

from ._library import Entries, Library, misfit
from ._native import Error, Receiver, Session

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


@functools.cache
def _device_of(session: Session) -> Any:
    return torch.device(session.name)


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
        if drops_imaginary:
            is_lost |= tensor.imag != 0
    elif drops_imaginary:
        is_lost = tensor.imag != 0
    else:
        return converted
    if is_lost.any():
        position = is_lost.nonzero()[0].tolist()
        raise misfit(tensor[tuple(position)].item(), position, element)
    return converted


def _compressed_entries(tensor: Any) -> Entries:
    offsets, columns, values = tensor.crow_indices(), tensor.col_indices(), tensor.values()
    shape = tuple(tensor.shape[: offsets.ndim + 1])
    if offsets.ndim > 1:
        # Each member of a batch has offsets of its own, and as many entries as the others.
        members = math.prod(shape[:-2])
        starts = columns.shape[-1] * torch.arange(members + 1, device=offsets.device)
        running = offsets.flatten(0, -2)[:, :-1] + starts[:-1, None]
        values = values.flatten(0, offsets.ndim - 1)
        offsets, columns = torch.cat([running.flatten(), starts[-1:]]), columns.flatten()
    return Entries((offsets, columns), shape, values)


class _PyTorch(Library):
    receiver = Receiver.PYTORCH

    def convert(self, value: Any, element: str) -> Any:
        if value.layout is not torch.strided:
            value = value.to_dense()
        if value.dtype is not _DTYPES[element]:
            value = _cast(value, element)
        if value.is_conj() or value.is_neg():
            value = value.resolve_conj().resolve_neg()
        return value if value.is_contiguous() else value.contiguous()

    def element_of(self, array: Any) -> str | None:
        return _ELEMENTS.get(array.dtype)

    def lend(self, array: Any, session: Session) -> object:
        if array.requires_grad and torch.is_grad_enabled():
            raise Error(
                "the tensor requires gradients, which this call would lose; "
                "use sparse_mlir.differentiable, or detach it"
            )
        if forward_ad._current_level >= 0 and forward_ad.unpack_dual(array).tangent is not None:
            raise Error("the tensor has a tangent, but graphs have no forward-mode derivatives")
        if array.device != _device_of(session) and not (array.is_cpu and array.ndim == 0):
            raise Error(f"expected a tensor on {session.name}, but found one on {array.device}")
        return to_dlpack(array)

    def receive(self, result: Any, element: str) -> Any:
        return from_dlpack(result)

    def copy(self, array: Any) -> Any:
        return array.clone()

    def home(self, array: Any) -> Session:
        return Session.open(str(array.device), 0)

    def stream(self, session: Session) -> int:
        index = _device_of(session).index
        # `torch.cuda.current_stream` takes longer than the rest of a call.
        return 0 if index is None else int(torch._C._cuda_getCurrentRawStream(index))

    def is_sparse(self, value: Any) -> bool:
        return value.layout is not torch.strided

    def take_apart(self, value: Any, sparse_rank: int | None) -> Entries:
        if value.layout is torch.sparse_csr:
            return _compressed_entries(value)
        if value.layout is torch.strided:
            rank = value.ndim if sparse_rank is None else min(sparse_rank, value.ndim)
            is_stored = (value != 0)[..., None].flatten(rank).any(-1)
            return Entries((is_stored.nonzero().T,), tuple(value.shape[:rank]), value[is_stored])
        if value.layout is not torch.sparse_coo:
            value = value.to_sparse_coo()
        if value.requires_grad:
            # Autograd follows the values of coalesced tensors only.
            value = value.coalesce()
        values = value.values() if value.requires_grad else value._values()
        return Entries((value._indices(),), tuple(value.shape[: value.sparse_dim()]), values)

    def can_assemble(self, values: Any) -> bool:
        return True

    def assemble(self, entries: Entries) -> Any:
        indices = [array.long() for array in entries.indices]
        if entries.values.requires_grad and torch.is_grad_enabled():
            return _Assemble.apply(entries.values, indices, entries.shape)
        return _sparse_tensor(entries.values, indices, entries.shape)


def _sparse_tensor(values: Any, indices: list[Any], shape: tuple[int, ...]) -> Any:
    size = (*shape, *values.shape[1:])
    if len(indices) == 2:
        return torch.sparse_csr_tensor(*indices, values, size, check_invariants=False)
    return torch.sparse_coo_tensor(
        *indices, values, size, check_invariants=False, is_coalesced=True
    )


class _Assemble(torch.autograd.Function):  # type: ignore[misc]
    """Unlike PyTorch's own constructor of CSR tensors, it never makes a gradient dense."""

    @staticmethod
    def forward(context: Any, values: Any, indices: list[Any], shape: tuple[int, ...]) -> Any:
        context.save_for_backward(*indices)
        context.set_materialize_grads(False)
        return _sparse_tensor(values, indices, shape)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, None, None]:
        if gradient is None:
            return None, None, None
        indices = context.saved_tensors
        if gradient.layout is not torch.strided:
            found = PYTORCH.take_apart(gradient, None)
            if len(found.indices) == len(indices) and all(map(torch.equal, found.indices, indices)):
                return found.values, None, None
        if len(indices) == 2:
            offsets, columns = indices
            rows = torch.repeat_interleave(offsets.diff(), output_size=len(columns))
            indices = [torch.stack([rows, columns])]
        if gradient.layout is torch.strided:
            return gradient[tuple(indices[0])], None, None
        zeros = found.values.new_zeros(indices[0].shape[1], *gradient.shape[len(indices[0]) :])
        mask = _sparse_tensor(zeros, indices, gradient.shape[: len(indices[0])])
        return gradient.to_sparse_coo().coalesce().sparse_mask(mask).values(), None, None


PYTORCH = _PyTorch()
