"""Kernels that upstream MLIR's sparsifier compiles too. It has one thread, and so have we."""

from dataclasses import replace

import torch
from torch import Tensor

from bench.case import GRAPHS, Case, with_aliases
from bench.matrix import Matrix
from bench.peers import sparsifier
from bench.workloads import Workload

WIDTH = 64
RANK = 32
TENSORS = ("fibres1", "fibres32")


def _arrays(operand: Matrix | Tensor) -> list[Tensor]:
    """As the sparsifier stores it: CSR, or for three dimensions compressed fibres."""
    if isinstance(operand, Matrix):
        return [operand.offsets, operand.columns, operand.values]
    if not operand.is_sparse:
        return [operand]
    i, j, k = operand.indices()
    rows, columns = operand.shape[:2]
    fibres, lengths = (i * columns + j).unique_consecutive(return_counts=True)
    slices = Matrix.from_sorted((rows, columns), fibres // columns, fibres % columns, lengths)
    starts = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)]).int()
    return [slices.offsets, slices.columns, starts, k.int(), operand.values()]


def _type(shape: tuple[int, ...], is_sparse: bool) -> str:
    encoding = (", #csr" if len(shape) == 2 else ", #csf") if is_sparse else ""
    return f"tensor<{'x'.join(map(str, shape))}xf32{encoding}>"


def _case(
    name: str,
    ours: str,
    operands: list[Matrix | Tensor],
    shape: tuple[int, ...],
    *,
    is_sparse: bool = False,
    is_imported: bool,
) -> Case:
    """The sparsifier's graph gets static sizes, which it is fastest with."""
    theirs = GRAPHS / f"upstream_{name}.mlir"
    aliases = {"result": _type(shape, is_sparse), "dense": f"tensor<{'?x' * len(shape)}f32>"}
    for alias, operand in zip("abc", operands, strict=False):
        aliases[alias] = _type(
            tuple(operand.shape), isinstance(operand, Matrix) or operand.is_sparse
        )
    csr = [(torch.int32, 1), (torch.int32, 1), (torch.float32, 1)]
    peers = sparsifier.peers(
        with_aliases(theirs, aliases),
        [array for operand in operands for array in _arrays(operand)],
        csr if is_sparse else [(torch.float32, len(shape))],
    )
    outputs = [".npz" if is_sparse else ".npy"]
    case = Case(GRAPHS / f"{ours}.mlir", [*operands], outputs, peers, aliases=aliases, threads=1)
    return replace(case, graph=theirs, twin=case, peers=peers[:1]) if is_imported else case


def spmv(workload: Workload, is_imported: bool = False) -> Case:
    a = workload.matrix
    x = workload.normal(a.shape[1])
    return _case("spmv", "matmul", [a, x], a.shape[:1], is_imported=is_imported)


def spmm(workload: Workload, is_imported: bool = False) -> Case:
    a = workload.matrix
    x = workload.normal(a.shape[1], WIDTH)
    return _case("spmm", "matmul", [a, x], (a.shape[0], WIDTH), is_imported=is_imported)


def sddmm(workload: Workload, is_imported: bool = False) -> Case:
    a = workload.matrix
    x, y = (workload.normal(size, WIDTH) for size in a.shape)
    return _case("sddmm", "sddmm", [a, x, y], a.shape, is_sparse=True, is_imported=is_imported)


def spgemm(workload: Workload, is_imported: bool = False) -> Case:
    a = workload.matrix
    b = a if a.shape[0] == a.shape[1] else a.transposed()
    shape = a.shape[0], b.shape[1]
    return _case("spgemm", "spgemm", [a, b], shape, is_sparse=True, is_imported=is_imported)


def _tensor(workload: Workload) -> Tensor:
    """2^21 random entries, in fibres of the length that the workload's name ends in."""
    shape, length = (12_000, 9_000, 29_000), int(workload.name.removeprefix("fibres"))
    count = 1 << 21
    i, j = (workload.integers(size, count // length).repeat(length) for size in shape[:2])
    coordinates = torch.stack([i, j, workload.integers(shape[2], len(i))])
    values = workload.positive(len(i))
    return torch.sparse_coo_tensor(coordinates, values, shape, check_invariants=True).coalesce()


def mttkrp(workload: Workload, is_imported: bool = False) -> Case:
    a = _tensor(workload)
    b, c = (workload.normal(size, RANK) for size in a.shape[1:])
    return _case("mttkrp", "mttkrp", [a, b, c], (a.shape[0], RANK), is_imported=is_imported)
