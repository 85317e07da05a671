"""Sparse times sparse in MKL and cuSPARSE, in one go and with the symbolic phase kept."""

import ctypes
import weakref
from typing import Any

import numpy as np
import scipy.sparse
import torch
from torch import Tensor

from bench.case import Call
from bench.matrix import Matrix
from bench.peers import cusparse, mkl

# From mkl_spblas.h and cusparse.h.
FULL_MULT, NNZ_COUNT, FINALIZE_MULT, FINALIZE_MULT_NO_VAL = 90, 91, 92, 94
SPGEMM_DEFAULT = 0
REUSE_ALGORITHMS = {"deterministic": 1, "nondeterministic": 2}


class _MklProduct:
    """Lives in MKL's memory, with unsorted rows. Calling it gives a sorted copy."""

    def __init__(self, a: Matrix, b: Matrix) -> None:
        self._library = library = mkl.library()
        self._factors: list[Any] = []
        for x in (a, b):
            arrays = (mkl.FROM_ZERO, *x.shape, x.offsets, x.offsets[1:], x.columns, x.values)
            handle = library.create("mkl_sparse_s_create_csr", "mkl_sparse_destroy", *arrays)
            self._factors += [mkl.AS_IS, mkl.Description(mkl.GENERAL), handle]
        self._handle = ctypes.c_void_p()
        weakref.finalize(self, library, "mkl_sparse_destroy", self._handle)

    def run(self, stage: int) -> "_MklProduct":
        self._library("mkl_sparse_sp2m", *self._factors, stage, ctypes.byref(self._handle))
        return self

    def sort(self) -> "_MklProduct":
        self._library("mkl_sparse_order", self._handle)
        return self

    def __call__(self) -> Any:
        base, rows, width = (ctypes.c_int() for _ in range(3))
        starts, ends, columns = (ctypes.POINTER(ctypes.c_int)() for _ in range(3))
        values = ctypes.POINTER(ctypes.c_float)()
        fields = map(ctypes.byref, (base, rows, width, starts, ends, columns, values))
        self._library("mkl_sparse_s_export_csr", self._handle, *fields)
        nnz = ends[rows.value - 1]
        view = np.ctypeslib.as_array
        arrays = view(values, (nnz,)), view(columns, (nnz,)), view(starts, (rows.value + 1,))
        return scipy.sparse.csr_array(arrays, (rows.value, width.value)).sorted_indices()


def mkl_product(a: Matrix, b: Matrix) -> Any:
    return _MklProduct(a, b).run(FULL_MULT)


def mkl_product_in_stages(a: Matrix, b: Matrix) -> Call:
    """Does the symbolic stages and returns the numeric one."""
    product = _MklProduct(a, b).run(NNZ_COUNT).run(FINALIZE_MULT_NO_VAL)
    return lambda: product.run(FINALIZE_MULT)


class _CusparseProduct:
    def __init__(self, a: Matrix, b: Matrix, algorithm: int) -> None:
        self._library = cusparse._library()
        self._offsets = cusparse._indices(a.shape[0] + 1)
        self._shape = shape = (a.shape[0], b.shape[1])
        factors = cusparse._sparse(a), cusparse._sparse(b)
        self._result = cusparse._sparse(Matrix(shape, self._offsets, a.columns[:0], a.values[:0]))
        state = self._library.create("cusparseSpGEMM_createDescr", "cusparseSpGEMM_destroyDescr")
        as_is = (cusparse.AS_IS, cusparse.AS_IS)
        self.symbolic = (*as_is, *factors, self._result, algorithm, state)
        scaled = (cusparse.ONE, *factors, cusparse.ZERO, self._result, cusparse.F32)
        self.numeric = (*as_is, *scaled, algorithm, state)
        self._buffers: list[Tensor] = []

    def step(self, function: str, arguments: tuple[Any, ...], buffers: int = 1) -> None:
        """A first call gives the sizes of the buffers, which later steps go on using."""
        sizes = [ctypes.c_size_t() for _ in range(buffers)]

        def call(rooms: list[Any]) -> None:
            pairs = zip(map(ctypes.byref, sizes), rooms, strict=True)
            cusparse._bind(function, *arguments, *(each for pair in pairs for each in pair))()

        call([None] * buffers)
        rooms = [torch.empty(max(s.value, 1), dtype=torch.uint8, device="cuda") for s in sizes]
        self._buffers += rooms
        call(rooms)

    def allocate(self) -> Matrix:
        rows, columns, nnz = (ctypes.c_int64() for _ in range(3))
        sizes = map(ctypes.byref, (rows, columns, nnz))
        self._library("cusparseSpMatGetSize", self._result, *sizes)
        values = torch.empty(nnz.value, device="cuda")
        c = Matrix(self._shape, self._offsets, cusparse._indices(nnz.value), values)
        self._library("cusparseCsrSetPointers", self._result, c.offsets, c.columns, c.values)
        return c


def cusparse_product(a: Matrix, b: Matrix) -> Matrix:
    product = _CusparseProduct(a, b, SPGEMM_DEFAULT)
    product.step("cusparseSpGEMM_workEstimation", product.numeric)
    product.step("cusparseSpGEMM_compute", product.numeric)
    c = product.allocate()
    cusparse._bind("cusparseSpGEMM_copy", *product.numeric)()
    return c


def cusparse_product_with_reuse(a: Matrix, b: Matrix, algorithm: int) -> Call:
    """Does the symbolic steps and returns the numeric one."""
    product = _CusparseProduct(a, b, algorithm)
    product.step("cusparseSpGEMMreuse_workEstimation", product.symbolic)
    product.step("cusparseSpGEMMreuse_nnz", product.symbolic, buffers=3)
    c = product.allocate()
    c.values.zero_()
    product.step("cusparseSpGEMMreuse_copy", product.symbolic)
    compute = cusparse._bind("cusparseSpGEMMreuse_compute", *product.numeric, result=c)

    def call(_kept_alive: object = product) -> Any:
        return compute()

    return call
