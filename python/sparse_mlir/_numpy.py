"""NumPy arrays, SciPy's sparse arrays and matrices, and Python's numbers and lists."""

import copy
import sys
from typing import Any

import ml_dtypes
import numpy as np

from ._library import NARROW_INTEGERS, Entries, Library, misfit
from ._native import Error, Receiver, Session

_DTYPES: dict[str, np.dtype[Any]] = {
    "f16": np.dtype(np.float16),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
    "i1": np.dtype(np.bool),
    "i8": np.dtype(np.int8),
    "ui8": np.dtype(np.uint8),
    "i16": np.dtype(np.int16),
    "i32": np.dtype(np.int32),
    "i64": np.dtype(np.int64),
    "complex<f32>": np.dtype(np.complex64),
    "complex<f64>": np.dtype(np.complex128),
}
_ELEMENTS = {dtype: element for element, dtype in _DTYPES.items()}
_BFLOAT16 = _DTYPES["bf16"]


def _numbers(value: Any) -> Any:
    if isinstance(value, np.ma.MaskedArray):
        raise Error("expected an array, but found a masked one; fill it in first")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise Error(f"cannot make an array of this {type(value).__name__}: {error}") from None
    if array.dtype.kind not in "biufc" and array.dtype != _BFLOAT16:
        found = f"an array of {array.dtype}" if array.ndim else f"{value!r:.60}"
        raise Error(f"expected numbers of at most 64 bits, but found {found}")
    return array


def _cast(array: Any, element: str) -> Any:
    dtype = _DTYPES[element]
    if np.can_cast(array.dtype, dtype):
        return np.asarray(array, dtype, order="C")
    drops_imaginary = array.dtype.kind == "c" and dtype.kind != "c"
    with np.errstate(all="ignore"):
        converted = (array.real if drops_imaginary else array).astype(dtype, order="C")
        if dtype.kind in "biu":
            # The largest integer compares equal to the float above it.
            is_lost = (converted != array) | (array.real >= 2**63 if element == "i64" else False)
        else:
            is_lost = np.isinf(converted) & np.isfinite(array)
            if drops_imaginary:
                is_lost |= array.imag != 0
    if is_lost.any():
        position = np.unravel_index(is_lost.argmax(), array.shape)
        raise misfit(array[position], [int(index) for index in position], element)
    return converted


def _trimmed(array: Any) -> Any:
    """A compressed array may have spare room after its last entry."""
    if array.format in ("csr", "csc", "bsr") and 0 <= array.indptr[-1] < max(
        len(array.indices), len(array.data)
    ):
        array = copy.copy(array)
        count = array.indptr[-1]
        array.indices, array.data = array.indices[:count], array.data[:count]
    return array


class _NumPy(Library):
    receiver = Receiver.NUMPY

    def convert(self, value: Any, element: str) -> Any:
        if type(value) is np.ndarray and value.dtype is _DTYPES[element]:
            return np.asarray(value, order="C")
        if type(value) is int and element == "i64" and -(2**63) <= value < 2**63:
            return np.array(value, np.int64)
        if self.is_sparse(value):
            entries = _trimmed(value).tocoo()
            # Repeats must not wrap as they add up.
            dense = np.zeros(value.shape, _DTYPES["i64" if element in NARROW_INTEGERS else element])
            np.add.at(dense, entries.coords, _cast(entries.data, element))
            return _cast(dense, element)
        return _cast(_numbers(value), element)

    def holds_booleans(self, value: Any) -> bool:
        has_type = type(value) is np.ndarray or self.is_sparse(value)
        return bool((value if has_type else _numbers(value)).dtype.kind == "b")

    def element_of(self, array: Any) -> str | None:
        return _ELEMENTS.get(array.dtype) if isinstance(array, np.ndarray) else None

    def lend(self, array: Any, session: Session) -> object:
        return array.view(np.uint16) if array.dtype is _BFLOAT16 else array

    def receive(self, result: Any, element: str) -> Any:
        return result.view(_BFLOAT16) if element == "bf16" else result

    def copy(self, array: Any) -> Any:
        return array.copy()

    def detach(self, value: Any) -> Any:
        return value

    def home(self, array: Any) -> Session:
        return Session.open("cpu", 0)

    def stream(self, session: Session) -> int:
        return 0

    def is_sparse(self, value: Any) -> bool:
        sparse = sys.modules.get("scipy.sparse")
        return sparse is not None and bool(sparse.issparse(value))

    def take_apart(self, value: Any, sparse_rank: int | None) -> Entries:
        if not self.is_sparse(value):
            array = _numbers(value)
            rank = array.ndim if sparse_rank is None else min(sparse_rank, array.ndim)
            is_stored = (array != 0).any(axis=tuple(range(rank, array.ndim)))
            return Entries((np.argwhere(is_stored).T,), array.shape[:rank], array[is_stored])
        value = _trimmed(value)
        if value.format == "csr":
            return Entries((value.indptr, value.indices), value.shape, value.data)
        entries = value.tocoo(copy=False)
        return Entries((np.stack(entries.coords),), value.shape, entries.data)

    def can_assemble(self, values: Any) -> bool:
        return values.ndim == 1 and self.element_of(values) not in ("f16", "bf16")

    def assemble(self, entries: Entries) -> Any:
        import scipy.sparse  # Slow to import, and needless for dense results.

        indices, shape, values = entries
        if len(indices) == 1:
            array = scipy.sparse.coo_array((values, tuple(indices[0])), shape)
        else:
            array = scipy.sparse.csr_array((values, indices[1], indices[0]), shape)
        array.has_canonical_format = True
        return array


NUMPY = _NumPy()
