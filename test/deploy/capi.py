"""The C interface through ctypes, as its header declares it."""

import ctypes
import functools
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_int64, c_void_p

import numpy as np
from support.tool import TOOL
from support.values import DTYPES, Sparse

ELEMENTS = list(DTYPES.values())
LAYOUTS = ["dense", "coo", "csr"]


class View(ctypes.Structure):
    _fields_ = (
        ("layout", c_int),
        ("dtype", c_int),
        ("rank", c_int32),
        ("shape", c_int64 * 12),
        ("values", c_void_p),
        ("dense_dims", c_int32),
        ("is_pattern", c_int32),
        ("nnz", c_int64),
        ("index_dtype", c_int),
        ("coords", c_void_p),
        ("offsets", c_void_p),
        ("columns", c_void_p),
    )


class CError(Exception):
    pass


@functools.cache
def runtime():
    library = ctypes.CDLL(TOOL.parents[1] / "lib" / "libsparse-runtime.so")
    call = [c_void_p, c_void_p, c_char_p, c_void_p, c_int32, c_void_p, c_int32]
    for name, result, arguments in [
        ("last_error", c_char_p, []),
        ("context_create", c_void_p, [c_char_p, c_int32]),
        ("context_destroy", None, [c_void_p]),
        ("value_create", c_void_p, [c_void_p, POINTER(View)]),
        ("value_with_values", c_void_p, [c_void_p, c_void_p, c_void_p]),
        ("value_view", c_int, [c_void_p, c_void_p, POINTER(View)]),
        ("value_release", None, [c_void_p]),
        ("call", c_int, call),
    ]:
        function = getattr(library, f"sparse_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def checked(result):
    if result in (None, -1):
        raise CError(runtime().sparse_last_error().decode())
    return result


def array_at(address, dtype, shape):
    size = int(np.prod(shape)) * dtype.itemsize
    return np.frombuffer(ctypes.string_at(address, size), dtype).reshape(shape)


class Context:
    def __init__(self, device):
        self.handle = checked(runtime().sparse_context_create(device.encode(), 2))
        self.borrowed = []

    def lend(self, array):
        self.borrowed.append(np.asarray(array, order="C"))
        return self.borrowed[-1].ctypes.data

    def view_of(self, value):
        view = View(dtype=ELEMENTS.index(value.dtype), rank=value.ndim, shape=value.shape)
        if not isinstance(value, Sparse):
            view.values = self.lend(value)
            return view
        view.layout, view.nnz = LAYOUTS.index(value.layout), value.nnz
        view.dense_dims, view.values = value.dense_dims, self.lend(value.values)
        view.index_dtype = ELEMENTS.index(np.dtype(np.int64))
        if value.layout == "coo":
            view.coords = self.lend(value.coords)
        else:
            view.offsets = self.lend(np.searchsorted(value.coords[0], range(value.shape[0] + 1)))
            view.columns = self.lend(value.coords[1])
        return view

    def create(self, value, **changes):
        view = self.view_of(value)
        for field, content in changes.items():
            setattr(view, field, content)
        return checked(runtime().sparse_value_create(self.handle, byref(view)))

    def with_values(self, like, values):
        return checked(runtime().sparse_value_with_values(self.handle, like, self.lend(values)))

    def read(self, value):
        view = View()
        checked(runtime().sparse_value_view(self.handle, value, byref(view)))
        shape, dtype = tuple(view.shape[: view.rank]), ELEMENTS[view.dtype]
        if LAYOUTS[view.layout] == "dense":
            return array_at(view.values, dtype, shape)
        rank, index = view.rank - view.dense_dims, ELEMENTS[view.index_dtype]
        if LAYOUTS[view.layout] == "coo":
            coords = array_at(view.coords, index, (rank, view.nnz))
        else:
            lengths = np.diff(array_at(view.offsets, index, shape[0] + 1))
            rows = np.repeat(range(shape[0]), lengths)
            coords = np.array([rows, array_at(view.columns, index, view.nnz)])
        values = array_at(view.values, dtype, (view.nnz, *shape[rank:]))
        return Sparse(coords, values, shape, LAYOUTS[view.layout])

    def call(self, module, name, arguments, result_count):
        given, results = (c_void_p * len(arguments))(*arguments), (c_void_p * result_count)()
        checked(
            runtime().sparse_call(
                self.handle, module, name.encode(), given, len(given), results, len(results)
            )
        )
        return list(results)


def load_module(library, prefix):
    getter = getattr(ctypes.CDLL(library), f"{prefix}_module")
    getter.restype = c_void_p
    return getter()
