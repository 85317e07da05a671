"""Values as the tests hold them: a NumPy array if dense, a `Sparse` otherwise."""

from dataclasses import dataclass, replace

import ml_dtypes
import numpy as np

DTYPES = {
    "f16": np.dtype(np.float16),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
    "i1": np.dtype(np.bool_),
    "i8": np.dtype(np.int8),
    "ui8": np.dtype(np.uint8),
    "i16": np.dtype(np.int16),
    "i32": np.dtype(np.int32),
    "i64": np.dtype(np.int64),
    "complex<f32>": np.dtype(np.complex64),
    "complex<f64>": np.dtype(np.complex128),
}
ELEMENT_NAMES = {dtype: name for name, dtype in DTYPES.items()}


@dataclass(frozen=True, eq=False)
class Sparse:
    """`coords` is `[sparse rank, nnz]` for either layout; `shape` includes dense dimensions."""

    coords: np.ndarray
    values: np.ndarray
    shape: tuple[int, ...]
    layout: str = "coo"

    @classmethod
    def at(cls, mask, dense, layout="coo"):
        """`dense` read where `mask`, which covers its leading dimensions, is true."""
        return cls(np.array(np.nonzero(mask), np.int64), dense[mask], dense.shape, layout)

    @classmethod
    def of(cls, entries, shape, dtype=np.float32, layout="coo"):
        """From a dictionary such as `{(0, 1): 2}` that is not empty."""
        keys = sorted(entries)
        values = np.array([entries[key] for key in keys], dtype)
        return cls(np.array(keys, np.int64).T, values, tuple(shape), layout)

    @property
    def dtype(self):
        return self.values.dtype

    @property
    def ndim(self):
        return len(self.shape)

    @property
    def sparse_rank(self):
        return len(self.coords)

    @property
    def dense_dims(self):
        return self.ndim - self.sparse_rank

    @property
    def nnz(self):
        return self.coords.shape[1]

    @property
    def mask(self):
        """Which positions of the sparse dimensions are stored."""
        mask = np.zeros(self.shape[: self.sparse_rank], bool)
        mask[tuple(self.coords)] = True
        return mask

    def to_dense(self):
        dense = np.zeros(self.shape, self.dtype)
        dense[tuple(self.coords)] = self.values
        return dense

    def with_values(self, values):
        shape = self.shape[: self.sparse_rank] + values.shape[1:]
        return replace(self, values=values, shape=shape)

    def astype(self, dtype):
        return self.with_values(self.values.astype(dtype))


def suffix_of(value):
    return ".npz" if isinstance(value, Sparse) else ".npy"


def save(stem, value):
    """Writes `stem` with the suffix that fits, and returns that path. `bf16` goes as `f32`."""
    path = stem.with_suffix(suffix_of(value))
    if value.dtype == DTYPES["bf16"]:
        value = value.astype(np.float32)
    if isinstance(value, Sparse):
        coords, shape = np.ascontiguousarray(value.coords), np.array(value.shape, np.int64)
        np.savez(path, format=b"coo", coords=coords, data=value.values, shape=shape)
    else:
        np.save(path, np.asarray(value, order="C"))
    return path


def load(path):
    """Reads a `.npy` or `.npz` file, keeping the order and the repeats of its entries."""
    if path.suffix == ".npy":
        return np.load(path)
    with np.load(path) as file:
        layout = file["format"].astype(str).item()
        if layout == "csr":
            lengths = np.diff(file["indptr"])
            coords = [np.repeat(np.arange(len(lengths)), lengths), file["indices"]]
        else:
            coords = file["coords"] if "coords" in file else [file["row"], file["col"]]
        shape = tuple(file["shape"].tolist())
        return Sparse(np.array(coords, np.int64), file["data"], shape, layout)
