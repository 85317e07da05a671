"""PARDISO, MKL's direct solver."""

import ctypes
import weakref
from typing import Any

import scipy.sparse
import torch
from torch import Tensor

from bench.case import Call, Peer
from bench.matrix import Matrix
from bench.peers import mkl

# From MKL's manual: the types of matrices, the phases, and the places in `iparm` counted from 0.
DEFINITE, INDEFINITE, GENERAL = 2, -2, 11
ANALYSE, FACTOR_AND_SOLVE, RELEASE = 11, 23, -1
ORDERING, SCALING, MATCHING, FROM_ZERO = 1, 10, 12, 34
ANALYSIS_KB, PERMANENT_KB, FACTORS_KB = 14, 15, 16
PARALLEL_DISSECTION = 3


def _reference(number: int) -> Any:
    return ctypes.byref(ctypes.c_int(number))


def _upper_triangle(a: Matrix) -> Matrix:
    """With all of the diagonal stored, as PARDISO demands."""
    upper = scipy.sparse.triu(a.scipy) + 1j * scipy.sparse.eye_array(a.shape[0])
    complex_valued = Matrix.from_scipy(upper, "cpu")
    return complex_valued.with_values(complex_valued.values.real.contiguous())


class Solver:
    """Analyses the matrix when it is made. A call factors and solves."""

    def __init__(self, kind: int, a: Matrix, b: Tensor) -> None:
        native, handle = mkl.library(), torch.zeros(64, dtype=torch.int64)
        self.settings = settings = torch.zeros(64, dtype=torch.int32)
        native.bind("pardisoinit", handle, _reference(kind), settings, has_status=False)()
        settings[ORDERING], settings[FROM_ZERO] = PARALLEL_DISSECTION, 1
        if kind == INDEFINITE:  # As the manual advises for saddle points.
            settings[SCALING] = settings[MATCHING] = 1
        x, error = torch.empty_like(b), ctypes.c_int()

        def run(phase: int) -> Tensor:
            sizes = map(_reference, (1, 1, kind, phase, a.shape[0]))
            matrix = a.values, a.offsets, a.columns
            rest = None, _reference(1), settings, _reference(0), b, x, ctypes.byref(error)
            native.bind("pardiso", handle, *sizes, *matrix, *rest, has_status=False)()
            if error.value:
                raise RuntimeError(f"pardiso gave the error {error.value}")
            return x

        self._run = run
        weakref.finalize(self, run, RELEASE)
        run(ANALYSE)

    def __call__(self) -> Tensor:
        return self._run(FACTOR_AND_SOLVE)

    @property
    def peak_bytes(self) -> int:
        """By its own account."""
        factoring = self.settings[PERMANENT_KB] + self.settings[FACTORS_KB]
        return 1024 * int(max(self.settings[ANALYSIS_KB], factoring))


def peers(method: str, a: Matrix, b: Tensor) -> list[Peer]:
    """Its LU, and for a symmetric matrix the method that reads one triangle."""
    if not mkl.library_path():
        return []

    def peer(name: str, kind: int, given: Matrix) -> Peer:
        def prepare() -> Call:
            return Solver(kind, given, b)

        return Peer(name, prepare)

    if method == "cholesky":
        return [peer("PARDISO", DEFINITE, _upper_triangle(a))]
    found = [peer("PARDISO LU", GENERAL, a)]
    if (a.scipy != a.scipy.T).nnz == 0:
        found.append(peer("PARDISO LDL", INDEFINITE, _upper_triangle(a)))
    return found
