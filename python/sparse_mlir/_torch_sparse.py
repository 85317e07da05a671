"""Takes PyTorch's sparse tensors apart and puts them together, in ways that autograd follows."""

import math
from typing import Any

import torch

from ._library import Entries


def take_apart(tensor: Any) -> Entries:
    """The entries are in the order of the tensor's values, unless autograd needs them coalesced."""
    if tensor.layout is torch.sparse_csr:
        return _csr_entries(tensor)
    if tensor.layout is not torch.sparse_coo:
        return _listed_entries(tensor)
    if tensor.requires_grad:
        # Autograd follows the values of coalesced tensors only.
        tensor = tensor.coalesce()
    values = tensor.values() if tensor.requires_grad else tensor._values()
    return Entries((tensor._indices(),), tuple(tensor.shape[: tensor.sparse_dim()]), values)


def to_dense(tensor: Any) -> Any:
    if not _is_stranded(tensor):
        return tensor.to_dense()
    (coordinates,), _, values = _listed_entries(tensor)
    return values.new_zeros(tensor.shape).index_put(tuple(coordinates), values)


def assemble(entries: Entries) -> Any:
    indices = [array.long() for array in entries.indices]
    if entries.values.requires_grad and torch.is_grad_enabled():
        return _Assemble.apply(entries.values, indices, entries.shape)
    return _sparse_tensor(entries.values, indices, entries.shape)


def _csr_entries(tensor: Any) -> Entries:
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


def _is_stranded(tensor: Any) -> bool:
    """Whether it is a leaf for which PyTorch cannot keep a gradient of the leaf's own layout."""
    layouts = torch.sparse_csc, torch.sparse_bsr, torch.sparse_bsc
    return bool(tensor.layout in layouts and tensor.requires_grad and tensor.is_leaf)


def _compressed_indices(tensor: Any) -> tuple[Any, Any]:
    if tensor.layout is torch.sparse_bsr:
        return tensor.crow_indices(), tensor.col_indices()
    return tensor.ccol_indices(), tensor.row_indices()


def _listed_entries(tensor: Any) -> Entries:
    """Of a CSC, BSR or BSC tensor. It names no number of entries, which a trace takes for 0."""
    offsets, across = (indices.long() for indices in _compressed_indices(tensor))
    shape = tuple(tensor.shape[: offsets.ndim + 1])
    block = (1, 1) if tensor.layout is torch.sparse_csc else tensor.values().shape[offsets.ndim :]
    # They run along the batch, the stored blocks, and the two dimensions of a block.
    *batch, _, down, right = torch.meshgrid(
        [torch.arange(size, device=tensor.device) for size in (*shape[:-2], 1, *block[:2])],
        indexing="ij",
    )
    along = torch.searchsorted(offsets, torch.ones_like(across).cumsum(-1)) - 1
    rows, columns = (along, across) if tensor.layout is torch.sparse_bsr else (across, along)
    places = [rows[..., None, None] * block[0] + down, columns[..., None, None] * block[1] + right]
    coordinates = torch.stack(torch.broadcast_tensors(*batch, *places)).flatten(1)
    if _is_stranded(tensor):
        return Entries((coordinates,), shape, _LeafValues.apply(tensor, coordinates))
    return Entries((coordinates,), shape, _listed_values(tensor, coordinates))


def _listed_values(tensor: Any, coordinates: Any) -> Any:
    return tensor.values().flatten(0, len(coordinates) - tensor.ndim - 1)


class _LeafValues(torch.autograd.Function):  # type: ignore[misc]
    """The values of a stranded leaf, whose `.grad` becomes a COO tensor."""

    @staticmethod
    def forward(context: Any, tensor: Any, coordinates: Any) -> Any:
        context.save_for_backward(coordinates, *_compressed_indices(tensor))
        context.leaf = tensor.shape, tensor.values().shape, tensor.layout
        return _listed_values(tensor.detach(), coordinates)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, None]:
        coordinates, *indices = context.saved_tensors
        shape, blocks, layout = context.leaf
        options = {"size": shape, "device": gradient.device, "check_invariants": False}
        if _accumulates(context.next_functions[0][0]):
            return torch.sparse_coo_tensor(coordinates, gradient, **options).coalesce(), None
        values = gradient.reshape(blocks)
        return torch.sparse_compressed_tensor(*indices, values, layout=layout, **options), None


def _accumulates(leaf: Any) -> bool:
    """Whether this backward pass adds to the `.grad` of a leaf's node, or else returns it."""
    try:
        return bool(torch._C._will_engine_execute_node(leaf))
    except RuntimeError:  # It is how PyTorch answers within `torch.autograd.grad`.
        return False


def _sparse_tensor(values: Any, indices: list[Any], shape: tuple[int, ...]) -> Any:
    # Without a device, they would move the tensor to the default one.
    size = (*shape, *values.shape[1:])
    if len(indices) == 2:
        return torch.sparse_csr_tensor(
            *indices, values, size, device=values.device, check_invariants=False
        )
    return torch.sparse_coo_tensor(
        *indices, values, size, device=values.device, check_invariants=False, is_coalesced=True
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
            found = take_apart(gradient)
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
