"""The types of a graph, and how they correspond to those of Python, NumPy and PyTorch."""

import functools
import sys
from typing import Any, Literal, NamedTuple

import numpy as np

from .._factors import Factors
from .._native import Error
from .._numpy import _DTYPES, NUMPY
from .._pattern import Pattern, Sparse

Layout = Literal["dense", "coo", "csr"]
DType = Any
"""An element type as a graph spells it, such as `"f32"`, or one of NumPy, PyTorch or Python."""

ANY = -1
"""A size that is known only when the graph runs."""


class Type(NamedTuple):
    layout: str
    element: str
    shape: tuple[int, ...] = ()
    dense_dims: int = 0
    is_pattern: bool = False

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def sparse_rank(self) -> int:
        return self.rank - self.dense_dims

    @property
    def is_sparse(self) -> bool:
        return self.layout != "dense"

    def without_sizes(self) -> "Type":
        return self._replace(shape=(ANY,) * self.rank)

    def __str__(self) -> str:
        sizes = ["?" if size == ANY else str(size) for size in self.shape]
        if self.is_pattern:
            return f"!sparse.pattern<{self.layout}, {'x'.join(sizes)}>"
        if self.layout == "factors":
            del sizes[-2:]
        body = "x".join([*sizes, self.element])
        if not self.is_sparse:
            return f"tensor<{body}>"
        hybrid = f", dense_dims = {self.dense_dims}" if self.dense_dims else ""
        return f"!sparse.{self.layout}<{body}{hybrid}>"


COUNT = Type("dense", "i64")

BOOLEAN, INTEGER, REAL, COMPLEX = range(4)
NUMBER_ELEMENTS = {bool: "i1", int: "i64", float: "f64", complex: "complex<f64>"}

_ELEMENTS_BY_NAME = {dtype.name: element for element, dtype in _DTYPES.items()}
# A call refuses a number of these that does not fit.
_WIDE_UNSIGNED = ("uint16", "uint32", "uint64")


def kind_of(element: str) -> int:
    """`BOOLEAN`, `INTEGER`, `REAL` or `COMPLEX`, of which each holds the ones before."""
    if element == "i1":
        return BOOLEAN
    return {"i": INTEGER, "u": INTEGER, "c": COMPLEX}.get(element[0], REAL)


def numpy_dtype(element: str) -> np.dtype[Any]:
    return _DTYPES[element]


def element_named(dtype: DType) -> str:
    if isinstance(dtype, str) and dtype in _DTYPES:
        return dtype
    name = str(dtype).removeprefix("torch.")
    if name not in _ELEMENTS_BY_NAME:
        try:
            name = np.dtype(dtype).name
        except TypeError:
            raise Error(f"{dtype!r} is no element type; graphs have {', '.join(_DTYPES)}") from None
    if name not in _ELEMENTS_BY_NAME:
        raise Error(f"graphs have no element type for {name}, only {', '.join(_DTYPES)}")
    return _ELEMENTS_BY_NAME[name]


@functools.cache
def element_of_array(dtype: Any) -> str:
    name = str(dtype).removeprefix("torch.")
    return "i64" if name in _WIDE_UNSIGNED else element_named(dtype)


def is_tensor(value: object) -> bool:
    """Whether it is PyTorch's, which is not imported for the question."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def _dtype_of_tensor(tensor: Any) -> Any:
    """Autocast mixes 16-bit activations with `f32` parameters, so the graph takes all as `f32`."""
    torch = sys.modules["torch"]
    is_half = tensor.dtype in (torch.float16, torch.bfloat16)
    return (
        torch.float32 if is_half and torch.is_autocast_enabled(tensor.device.type) else tensor.dtype
    )


ArrayKind = tuple[str, Any, int, int]
"""A layout, the library's own element type or None for a pattern, the rank, and the dense rank."""


def kind_of_array(value: Any) -> ArrayKind | None:
    """What selects the trace for an array. `torch.compile` follows this code."""
    if is_tensor(value):
        torch = sys.modules["torch"]
        if value.layout is torch.strided:
            return "dense", _dtype_of_tensor(value), value.ndim, 0
        layout = "csr" if value.layout is torch.sparse_csr else "coo"
        return layout, _dtype_of_tensor(value), value.ndim, value.dense_dim()
    if isinstance(value, (np.ndarray, np.generic)):
        return "dense", value.dtype, value.ndim, 0
    # A handle serves both layouts, and COO needs no memory for empty rows.
    if isinstance(value, Pattern):
        return "coo", None, len(value.shape), 0
    if isinstance(value, Sparse):
        values = value.values if is_tensor(value.values) else np.asarray(value.values)
        block = max(values.ndim - 1, 0)
        dtype = _dtype_of_tensor(values) if is_tensor(values) else values.dtype
        return "coo", dtype, len(value.pattern.shape) + block, block
    if isinstance(value, Factors):
        return "factors", value._matrix.values.dtype, len(value.shape), 0
    if NUMPY.is_sparse(value):
        layout = "csr" if value.format == "csr" and value.ndim == 2 else "coo"
        return layout, value.dtype, value.ndim, 0
    return None


def type_of_kind(kind: ArrayKind) -> Type:
    layout, dtype, rank, dense_dims = kind
    element = "i1" if dtype is None else element_of_array(dtype)
    return Type(layout, element, (ANY,) * rank, dense_dims, dtype is None)
