"""cuSPARSE, on the default stream. Each function does the setup and returns the call to repeat."""

import ctypes
import functools
from typing import Any

import torch
from torch import Tensor

from bench.case import Call
from bench.matrix import Matrix
from bench.peers.native import Library

# From cusparse.h.
AS_IS, TRANSPOSED = 0, 1
INDEX_32, FROM_ZERO, F32, ROW_MAJOR = 2, 0, 0, 2
NUMERIC, CSR2CSC_ALG1, SDDMM_DEFAULT = 1, 1, 0
SPMV_ALGORITHMS = {"ALG1": 2, "ALG2": 3}
SPMM_ALGORITHMS = {"ALG2": 6, "ALG3": 12}

ONE, ZERO = ctypes.pointer(ctypes.c_float(1)), ctypes.pointer(ctypes.c_float(0))


@functools.cache
def _library() -> Library:
    """The copy that PyTorch has loaded."""
    return Library("libcusparse.so.12")


@functools.cache
def _handle() -> ctypes.c_void_p:
    return _library().create("cusparseCreate", "cusparseDestroy")


def _bind(function: str, *arguments: Any, result: Any = None) -> Call:
    return _library().bind(function, _handle(), *arguments, result=result)


def _indices(count: int) -> Tensor:
    return torch.empty(count, dtype=torch.int32, device="cuda")


def _workspace(query: str, *arguments: Any) -> Tensor:
    size = ctypes.c_size_t()
    _bind(query, *arguments, ctypes.byref(size))()
    return torch.empty(max(size.value, 1), dtype=torch.uint8, device="cuda")


def _sparse(a: Matrix) -> ctypes.c_void_p:
    arrays = (*a.shape, a.nnz, a.offsets, a.columns, a.values)
    types = (INDEX_32, INDEX_32, FROM_ZERO, F32)
    return _library().create("cusparseCreateCsr", "cusparseDestroySpMat", *arrays, *types)


def _dense(x: Tensor) -> ctypes.c_void_p:
    if x.ndim == 1:
        return _library().create("cusparseCreateDnVec", "cusparseDestroyDnVec", len(x), x, F32)
    layout = (*x.shape, x.shape[1], x, F32, ROW_MAJOR)
    return _library().create("cusparseCreateDnMat", "cusparseDestroyDnMat", *layout)


def _preprocessed(function: str, *arguments: Any, result: Any) -> Call:
    workspace = _workspace(f"{function}_bufferSize", *arguments)
    _bind(f"{function}_preprocess", *arguments, workspace)()
    return _bind(function, *arguments, workspace, result=result)


def matmul_algorithms(x: Tensor) -> dict[str, int]:
    return SPMV_ALGORITHMS if x.ndim == 1 else SPMM_ALGORITHMS


def matmul(a: Matrix, x: Tensor, algorithm: int) -> Call:
    y = x.new_empty(a.shape[0], *x.shape[1:])
    operands = (ONE, _sparse(a), _dense(x), ZERO, _dense(y), F32, algorithm)
    if x.ndim == 1:
        return _preprocessed("cusparseSpMV", AS_IS, *operands, result=y)
    return _preprocessed("cusparseSpMM", AS_IS, AS_IS, *operands, result=y)


def masked_matmul(x: Tensor, y: Tensor, mask: Matrix) -> Call:
    """`x @ y.T` at the mask's pattern."""
    product = mask.with_values(torch.zeros_like(mask.values))
    operands = (ONE, _dense(x), _dense(y), ZERO, _sparse(product), F32, SDDMM_DEFAULT)
    return _preprocessed("cusparseSDDMM", AS_IS, TRANSPOSED, *operands, result=product)


def add(a: Matrix, b: Matrix) -> Call:
    general = _library().create("cusparseCreateMatDescr", "cusparseDestroyMatDescr")
    offsets, count = _indices(a.shape[0] + 1), ctypes.c_int()
    operands = (
        *a.shape,
        *(ONE, general, a.nnz, a.values, a.offsets, a.columns),
        *(ONE, general, b.nnz, b.values, b.offsets, b.columns),
    )
    workspace = _workspace("cusparseScsrgeam2_bufferSizeExt", *operands, general, 0, offsets, 0)
    patterns = (general, a.nnz, a.offsets, a.columns, general, b.nnz, b.offsets, b.columns)
    counted = (general, offsets, ctypes.byref(count), workspace)
    _bind("cusparseXcsrgeam2Nnz", *a.shape, *patterns, *counted)()
    c = Matrix(a.shape, offsets, _indices(count.value), a.values.new_empty(count.value))
    filled = (general, c.values, c.offsets, c.columns, workspace)
    return _bind("cusparseScsrgeam2", *operands, *filled, result=c)


def transpose(a: Matrix) -> Call:
    rows, columns = a.shape
    t = Matrix((columns, rows), _indices(columns + 1), _indices(a.nnz), torch.empty_like(a.values))
    arrays = (a.values, a.offsets, a.columns, t.values, t.offsets, t.columns)
    arguments = (rows, columns, a.nnz, *arrays, F32, NUMERIC, FROM_ZERO, CSR2CSC_ALG1)
    workspace = _workspace("cusparseCsr2cscEx2_bufferSize", *arguments)
    return _bind("cusparseCsr2cscEx2", *arguments, workspace, result=t)


def sorted_from_coo(shape: tuple[int, int], coordinates: Tensor, values: Tensor) -> Matrix:
    """Has no setup to keep, and does not look for duplicates."""
    nnz = len(values)
    rows, columns = (row.int() for row in coordinates)
    order, offsets = torch.arange(nnz, dtype=torch.int32, device="cuda"), _indices(shape[0] + 1)
    workspace = _workspace("cusparseXcoosort_bufferSizeExt", *shape, nnz, rows, columns)
    _bind("cusparseXcoosortByRow", *shape, nnz, rows, columns, order, workspace)()
    _bind("cusparseXcoo2csr", rows, nnz, shape[0], offsets, FROM_ZERO)()
    return Matrix(shape, offsets, columns, values.index_select(0, order))
