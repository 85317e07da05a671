"""MKL's products through an optimised handle, which PyTorch does not offer."""

import ctypes
import functools
import os
import sys
from pathlib import Path

import torch
from torch import Tensor

from bench.case import Call
from bench.matrix import Matrix
from bench.peers.native import Library

# From mkl_spblas.h.
FROM_ZERO, AS_IS, GENERAL, ROW_MAJOR = 0, 10, 20, 101
#: The letter in a function's name, and the type of its scalars.
PRECISIONS = {torch.float32: ("s", ctypes.c_float), torch.float64: ("d", ctypes.c_double)}
EXPECTED_CALLS = 1000


class Description(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int), ("mode", ctypes.c_int), ("diag", ctypes.c_int))


def library_path() -> Path | None:
    """Where the `mkl` package has put it, if that is installed."""
    return next(Path(sys.prefix).glob("lib/libmkl_rt.so*"), None)


@functools.cache
def library() -> Library:
    os.environ["MKL_THREADING_LAYER"] = "GNU"  # PyTorch's thread pool
    os.environ["MKL_NUM_THREADS"] = str(torch.get_num_threads())
    return Library(str(library_path()))


def _handle(a: Matrix) -> ctypes.c_void_p:
    letter, _ = PRECISIONS[a.values.dtype]
    arrays = (FROM_ZERO, *a.shape, a.offsets, a.offsets[1:], a.columns, a.values)
    return library().create(f"mkl_sparse_{letter}_create_csr", "mkl_sparse_destroy", *arrays)


def matmul(a: Matrix, x: Tensor) -> Call:
    """Does the setup and returns the call to repeat."""
    mkl, general, handle = library(), Description(GENERAL), _handle(a)
    letter, scalar = PRECISIONS[x.dtype]
    product = (AS_IS, scalar(1), handle, general)
    y = x.new_empty(a.shape[0], *x.shape[1:])
    if x.ndim == 1:
        mkl("mkl_sparse_set_mv_hint", handle, AS_IS, general, EXPECTED_CALLS)
        call = mkl.bind(f"mkl_sparse_{letter}_mv", *product, x, scalar(0), y, result=y)
    else:
        width = x.shape[1]
        mkl("mkl_sparse_set_mm_hint", handle, AS_IS, general, ROW_MAJOR, width, EXPECTED_CALLS)
        dense = (ROW_MAJOR, x, width, width, scalar(0), y, width)
        call = mkl.bind(f"mkl_sparse_{letter}_mm", *product, *dense, result=y)
    mkl("mkl_sparse_optimize", handle)
    return call
