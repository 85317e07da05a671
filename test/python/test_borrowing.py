"""Every op reads the caller's arrays where they lie: never beyond them, and without writing.

Each operand is read-only memory that ends at a page which may not be touched, so a fault in a
kernel ends the process. The op table gives the samples and judges the results.
"""

import ctypes
import mmap

import numpy as np
import pytest
from ops.instance import Instance
from ops.table import FAMILIES, elementwise
from support import values

import sparse_mlir

SAMPLES_OF_AN_OP = 3
# The generated kernels all load alike.
RECORDS = [
    op for family in FAMILIES for op in family.RECORDS[: 3 if family is elementwise else None]
]


def fenced(array):
    size = -(-array.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + mmap.PAGESIZE), np.uint8)
    placed = memory[size - array.nbytes : size].view(array.dtype).reshape(array.shape)
    placed[...] = array
    for start, length, access in [(0, size, mmap.PROT_READ), (size, mmap.PAGESIZE, 0)]:
        address = ctypes.c_void_p(memory.ctypes.data + start)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(length), access) == 0
    return placed


def argument(value):
    if not isinstance(value, values.Sparse):
        return fenced(value)
    pattern = sparse_mlir.Pattern.from_coo(value.coords, value.shape[: value.sparse_rank])
    return pattern.with_values(fenced(value.values))


def as_a_file_has(result, like):
    """The table judges what sparse-run writes: `bf16` as `f32`, and only matrices as CSR."""
    dtype = np.float32 if like.dtype == values.DTYPES["bf16"] else None
    if not isinstance(like, values.Sparse):
        return np.asarray(result, dtype)
    if isinstance(result, sparse_mlir.Factors):
        result = result._matrix
    if not isinstance(result, sparse_mlir.Sparse):
        result = sparse_mlir.Pattern(result).with_values(result.data)
    layout = like.layout if like.ndim == 2 and not like.dense_dims else "coo"
    stored = np.asarray(result.values, dtype)
    return values.Sparse(result.pattern.coordinates(), stored, result.shape, layout)


@pytest.mark.parametrize("op", RECORDS, ids=lambda op: op.name)
def test_op_on_fenced_operands(op):
    element = "f32" if "f32" in op.types else op.types[0]
    samples = [each for each in op.samples if element in each.types and not each.is_large]
    for sample in samples[:: -(-len(samples) // SAMPLES_OF_AN_OP)]:
        instance = Instance(op, sample, element, static=0)
        job, wanted = instance.value_job(), instance.used(instance.expected())
        results = sparse_mlir.compile(job.text).main(*map(argument, job.inputs))
        several = results if isinstance(results, tuple) else [results]
        job.check([as_a_file_has(*pair) for pair in zip(several, wanted, strict=True)])
