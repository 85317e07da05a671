"""Upstream MLIR's sparsifier: it compiles a graph into a library, which is called in place."""

import ctypes
import functools
import itertools
import math
import subprocess
import tempfile
from typing import Any

import torch
from torch import Tensor

from bench.case import Call, Peer

#: With 0, LLVM alone vectorises.
VECTOR_LENGTHS = (0, 16, 32)
OPTIONS = "enable-runtime-library=false enable-index-optimizations reassociate-fp-reductions"

_free = ctypes.CDLL(None).free
_free.argtypes = [ctypes.c_void_p]


def peers(graph: str, arrays: list[Tensor], results: list[tuple[torch.dtype, int]]) -> list[Peer]:
    """A sparse value is its levels' arrays, then its values. A result has a type and a rank."""
    return [
        Peer(
            f"MLIR, vl={length}",
            functools.partial(_prepare, graph, length, arrays, results),
            has_setup=False,
        )
        for length in VECTOR_LENGTHS
    ]


@functools.cache
def _compile(graph: str, vector_length: int) -> Any:
    code = graph.replace("@main", "@kernel").replace(
        "-> !result {", "-> !result attributes {llvm.emit_c_interface} {"
    )
    passes = ["--sparse-assembler=direct-out", f"--sparsifier={OPTIONS} vl={vector_length}"]
    machine = ["-O3", "-march=native", "-mprefer-vector-width=512", "-ffp-contract=fast"]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/kernel.so"
        for tool, *flags in (
            ["mlir-opt", *passes],
            ["mlir-translate", "--mlir-to-llvmir"],
            ["clang", "-x", "ir", "-", *machine, "-shared", "-fPIC", "-o", library],
        ):
            done = subprocess.run(
                [tool, *flags], input=code, capture_output=True, text=True, check=False
            )
            if done.returncode:
                raise RuntimeError(f"{tool} failed: {done.stderr}")
            # The sparsifier leaves the sums of a sparse result scalar; LLVM may vectorise them.
            code = done.stdout.replace("= fadd float", "= fadd reassoc float")
        return ctypes.CDLL(library)["_mlir_ciface_kernel"]


def _descriptor(array: Tensor) -> Any:
    """A `memref`: the allocation, the first element, an offset, the sizes and the strides."""
    words = array.data_ptr(), array.data_ptr(), 0, *array.shape, *array.stride()
    return (ctypes.c_int64 * len(words))(*words)


class _Results:
    """Owns what a call allocated. Only the comparison reads it."""

    def __init__(self, kinds: list[tuple[torch.dtype, int]]) -> None:
        self._kinds = kinds
        self._starts = [0, *itertools.accumulate(3 + 2 * rank for _, rank in kinds)]
        self.words = (ctypes.c_int64 * self._starts.pop())()

    def __call__(self) -> list[Tensor]:
        arrays = []
        for start, (dtype, rank) in zip(self._starts, self._kinds, strict=True):
            first, offset, *shape = self.words[start + 1 : start + 3 + rank]
            memory = ctypes.c_char * (math.prod(shape) * dtype.itemsize)
            view = memory.from_address(first + offset * dtype.itemsize)
            arrays.append(torch.frombuffer(view, dtype=dtype).reshape(shape).clone())
        return arrays

    def __del__(self) -> None:
        for start in self._starts:
            _free(self.words[start])


def _prepare(
    graph: str, vector_length: int, arrays: list[Tensor], kinds: list[tuple[torch.dtype, int]]
) -> Call:
    kernel = _compile(graph, vector_length)
    descriptors = [_descriptor(array) for array in arrays]

    def call() -> _Results:
        results = _Results(kinds)
        kernel(results.words, *descriptors)
        return results

    return call
