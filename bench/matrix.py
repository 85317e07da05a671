"""A sparse matrix in each form that a peer takes, and the comparison of results."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import scipy.sparse
import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Matrix:
    """CSR with 32-bit indices. Other forms are made on first use, outside any timing."""

    shape: tuple[int, int]
    offsets: Tensor
    columns: Tensor
    values: Tensor

    @classmethod
    def from_sorted(
        cls, shape: tuple[int, int], rows: Tensor, columns: Tensor, values: Tensor
    ) -> Self:
        bounds = torch.arange(shape[0] + 1, dtype=rows.dtype, device=rows.device)
        offsets = torch.searchsorted(rows.contiguous(), bounds, out_int32=True)
        return cls(shape, offsets, columns.int(), values)

    @classmethod
    def from_scipy(cls, matrix: Any, device: str) -> Self:
        csr = scipy.sparse.csr_array(matrix)
        offsets, columns, values = (
            torch.from_numpy(array).to(device) for array in (csr.indptr, csr.indices, csr.data)
        )
        return cls(csr.shape, offsets.int(), columns.int(), values)

    def with_values(self, values: Tensor) -> Self:
        return replace(self, values=values)

    @property
    def nnz(self) -> int:
        return len(self.values)

    @property
    def nbytes(self) -> int:
        return int(self.offsets.nbytes + self.columns.nbytes + self.values.nbytes)

    @cached_property
    def coordinates(self) -> Tensor:
        rows = torch.repeat_interleave(self.offsets.diff().long())
        return torch.stack([rows, self.columns.long()])

    @cached_property
    def keys(self) -> Tensor:
        """Row-major positions."""
        return self.coordinates[0] * self.shape[1] + self.coordinates[1]

    @cached_property
    def csr(self) -> Tensor:
        return torch.sparse_csr_tensor(self.offsets, self.columns, self.values, self.shape)

    @cached_property
    def coo(self) -> Tensor:
        return torch.sparse_coo_tensor(self.coordinates, self.values, self.shape, is_coalesced=True)

    @cached_property
    def scipy(self) -> Any:
        arrays = self.values.numpy(), self.columns.numpy(), self.offsets.numpy()
        return scipy.sparse.csr_array(arrays, self.shape)

    def transposed(self) -> "Matrix":
        csc = self.csr.to_sparse_csc()
        offsets, columns = csc.ccol_indices().int(), csc.row_indices().int()
        return Matrix((self.shape[1], self.shape[0]), offsets, columns, csc.values())


def arrays_of(result: Any) -> list[Tensor]:
    """Any library's results as a flat list, each sparse one as offsets, columns and values."""
    if callable(result):  # Work that only the comparison needs.
        return arrays_of(result())
    if isinstance(result, tuple | list):
        return [array for part in result for array in arrays_of(part)]
    if isinstance(result, Matrix):
        return [result.offsets, result.columns, result.values]
    if scipy.sparse.issparse(result):
        return arrays_of(Matrix.from_scipy(result, "cpu"))
    tensor = torch.as_tensor(result).detach()
    if tensor.layout == torch.sparse_csr:
        return [tensor.crow_indices(), tensor.col_indices(), tensor.values()]
    if tensor.layout == torch.sparse_coo:
        tensor = tensor.coalesce()
        rows, columns = tensor.indices()
        return arrays_of(Matrix.from_sorted(tensor.shape, rows, columns, tensor.values()))
    return [tensor]


def relative_error(got: list[Tensor], expected: list[Tensor]) -> float:
    """The largest over the arrays in `got`, by the 2-norm. Shapes and indices must be equal."""
    worst = 0.0
    for array, reference in zip(got, expected[: len(got)], strict=True):
        if array.shape != reference.shape:
            return math.inf
        if reference.is_floating_point():
            wide = reference.to(torch.promote_types(reference.dtype, torch.float32))
            error = float((array - wide).norm() / wide.norm())
        else:
            error = math.inf if bool((array != reference).any()) else 0.0
        worst = max(worst, math.inf if math.isnan(error) else error)
    return worst
