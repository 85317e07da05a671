"""Uncompressed files that carry values to and from sparse-run."""

import struct
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench.machine import Machine
from bench.matrix import Matrix


def _storable(tensor: Tensor) -> Tensor:
    """NumPy has no `bf16`."""
    return tensor.float() if tensor.dtype == torch.bfloat16 else tensor


def save(machine: Machine, stem: Path, value: Matrix | Tensor) -> Path:
    if isinstance(value, Matrix):
        arrays = {"indptr": value.offsets, "indices": value.columns, "data": value.values}
        on_host = {name: _storable(array).cpu().numpy() for name, array in arrays.items()}
        np.savez(stem.with_suffix(".npz"), format=b"csr", shape=value.shape, **on_host)
        return stem.with_suffix(".npz")
    value = _storable(value)
    if value.is_sparse:
        coords, data = value.indices().cpu().numpy(), value.values().cpu().numpy()
        path = stem.with_suffix(".npz")
        np.savez(path, format=b"coo", shape=value.shape, coords=coords, data=data)
        return path
    dtype = str(value.dtype).removeprefix("torch.")
    mapped = np.lib.format.open_memmap(stem.with_suffix(".npy"), "w+", dtype, tuple(value.shape))
    machine.transfer(_host_bytes(mapped), _device_bytes(value))
    return stem.with_suffix(".npy")


def load(machine: Machine, path: Path) -> list[Tensor]:
    """A dense result, or a CSR one as offsets, columns and values."""
    if path.suffix == ".npy":
        return [_upload(machine, np.load(path, mmap_mode="c"))]
    return [_upload(machine, _member(path, name)) for name in ("indptr", "indices", "data")]


def _member(path: Path, name: str) -> NDArray[Any]:
    """NumPy cannot map a member of an archive, and reading one takes ten times as long."""
    with zipfile.ZipFile(path) as archive:
        entry = archive.getinfo(f"{name}.npy")
    if entry.compress_type != zipfile.ZIP_STORED:
        return np.asarray(np.load(path)[name])
    with path.open("rb") as file:
        file.seek(entry.header_offset)
        name_length, extra_length = struct.unpack("<26xHH", file.read(30))
        file.seek(name_length + extra_length, 1)
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        return np.memmap(path, dtype, "c", file.tell(), shape)


def _upload(machine: Machine, array: NDArray[Any]) -> Tensor:
    tensor = torch.empty(array.shape, dtype=getattr(torch, array.dtype.name), device=machine.device)
    machine.transfer(_device_bytes(tensor), _host_bytes(array))
    return tensor


def _host_bytes(array: NDArray[Any]) -> Tensor:
    return torch.from_numpy(array.reshape(-1).view(np.uint8))


def _device_bytes(tensor: Tensor) -> Tensor:
    return tensor.reshape(-1).view(torch.uint8)
