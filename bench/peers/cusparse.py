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
INDEX_32, FROM_ZERO, ROW_MAJOR = 2, 0, 2
TYPES = {torch.float32: 0, torch.float64: 1, torch.float16: 2, torch.bfloat16: 14}
F32 = TYPES[torch.float32]
NUMERIC, CSR2CSC_ALG1, SDDMM_DEFAULT = 1, 1, 0
SPMV_ALGORITHMS = {"CSR ALG1": 2, "CSR ALG2": 3, "COO ALG1": 1, "COO ALG2": 4, "SELL": 5}
SPMM_ALGORITHMS = {"CSR ALG1": 4, "CSR ALG2": 6, "CSR ALG3": 12, "COO ALG4": 5}

SLICE_ROWS = 32
#: Sliced ELL is tried if its padding leaves it smaller than this many times the entries.
MOST_PADDING = 2

ONE, ZERO = ctypes.pointer(ctypes.c_float(1)), ctypes.pointer(ctypes.c_float(0))
WIDE_ONE, WIDE_ZERO = ctypes.pointer(ctypes.c_double(1)), ctypes.pointer(ctypes.c_double(0))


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
    types = (INDEX_32, INDEX_32, FROM_ZERO, TYPES[a.values.dtype])
    return _library().create("cusparseCreateCsr", "cusparseDestroySpMat", *arrays, *types)


def _coordinates(a: Matrix) -> ctypes.c_void_p:
    rows = _indices(a.nnz)
    _bind("cusparseXcsr2coo", a.offsets, a.nnz, a.shape[0], rows, FROM_ZERO)()
    arrays = (*a.shape, a.nnz, rows, a.columns, a.values)
    types = (INDEX_32, FROM_ZERO, TYPES[a.values.dtype])
    return _library().create("cusparseCreateCoo", "cusparseDestroySpMat", *arrays, *types)


def _slice_offsets(a: Matrix) -> Tensor:
    lengths = torch.nn.functional.pad(a.offsets.diff(), (0, -a.shape[0] % SLICE_ROWS))
    sizes = lengths.view(-1, SLICE_ROWS).amax(1) * SLICE_ROWS
    return torch.nn.functional.pad(sizes.cumsum(0), (1, 0))


def _sliced(a: Matrix) -> ctypes.c_void_p:
    """Each slice of rows is stored column by column."""
    offsets, rows = _slice_offsets(a), a.coordinates[0]
    size = int(offsets[-1])
    steps = torch.arange(a.nnz, device="cuda") - a.offsets[rows]
    places = offsets[rows // SLICE_ROWS] + steps * SLICE_ROWS + rows % SLICE_ROWS
    columns, values = _indices(size).fill_(-1), a.values.new_zeros(size)
    columns[places], values[places] = a.columns, a.values
    arrays = (*a.shape, a.nnz, size, SLICE_ROWS, offsets.int(), columns, values)
    types = (INDEX_32, INDEX_32, FROM_ZERO, TYPES[a.values.dtype])
    return _library().create("cusparseCreateSlicedEll", "cusparseDestroySpMat", *arrays, *types)


def _dense(x: Tensor) -> ctypes.c_void_p:
    dtype = TYPES[x.dtype]
    if x.ndim == 1:
        return _library().create("cusparseCreateDnVec", "cusparseDestroyDnVec", len(x), x, dtype)
    layout = (*x.shape, x.shape[1], x, dtype, ROW_MAJOR)
    return _library().create("cusparseCreateDnMat", "cusparseDestroyDnMat", *layout)


def _preprocessed(function: str, *arguments: Any, result: Any) -> Call:
    workspace = _workspace(f"{function}_bufferSize", *arguments)
    _bind(f"{function}_preprocess", *arguments, workspace)()
    return _bind(function, *arguments, workspace, result=result)


def matmul_algorithms(a: Matrix, x: Tensor) -> list[str]:
    if x.ndim > 1:
        return list(SPMM_ALGORITHMS)
    is_regular = int(_slice_offsets(a)[-1]) < MOST_PADDING * a.nnz
    return [name for name in SPMV_ALGORITHMS if name != "SELL" or is_regular]


def matmul(a: Matrix, x: Tensor, algorithm: str) -> Call:
    y = x.new_empty(a.shape[0], *x.shape[1:])
    matrix = {"CSR": _sparse, "COO": _coordinates, "SELL": _sliced}[algorithm.split()[0]](a)
    is_wide = x.dtype == torch.float64
    one, zero, sums = (WIDE_ONE, WIDE_ZERO, TYPES[x.dtype]) if is_wide else (ONE, ZERO, F32)
    operands = (one, matrix, _dense(x), zero, _dense(y), sums)
    if x.ndim == 1:
        return _preprocessed("cusparseSpMV", AS_IS, *operands, SPMV_ALGORITHMS[algorithm], result=y)
    number = SPMM_ALGORITHMS[algorithm]
    return _preprocessed("cusparseSpMM", AS_IS, AS_IS, *operands, number, result=y)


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
