"""Sparse times sparse."""

import functools
from collections.abc import Callable
from typing import Any

import scipy.sparse
from torch import Tensor

from bench.case import GRAPHS, Case, Peer, eager, plain
from bench.matrix import Matrix
from bench.peers import graphblas, mkl, spgemm
from bench.workloads import Workload


def _sorted_later(product: Any) -> Callable[[], Any]:
    """Peers on the CPU leave their rows unsorted, and only the comparison sorts them."""

    def sort() -> Any:
        csr = product
        if isinstance(csr, Tensor):
            parts = csr.values(), csr.col_indices(), csr.crow_indices()
            csr = scipy.sparse.csr_array(tuple(part.numpy() for part in parts), csr.shape)
        return csr.sorted_indices()

    return sort


def _gpu_peers(a: Matrix, b: Matrix) -> list[Peer]:
    with_reuse = functools.partial(functools.partial, spgemm.cusparse_product_with_reuse, a, b)
    return [
        eager("PyTorch", lambda: a.csr @ b.csr),
        plain("cuSPARSE", lambda: spgemm.cusparse_product(a, b)),
        *(
            Peer(f"cuSPARSE reuse, {name}", with_reuse(algorithm))
            for name, algorithm in spgemm.REUSE_ALGORITHMS.items()
        ),
    ]


def _cpu_peers(a: Matrix, b: Matrix) -> list[Peer]:
    peers = [
        plain("SciPy", lambda: _sorted_later(a.scipy @ b.scipy)),
        eager("PyTorch", lambda: _sorted_later(a.csr @ b.csr)),
    ]
    if mkl.library_path():
        peers.append(plain("MKL", lambda: spgemm.mkl_product(a, b)))
        peers.append(Peer("MKL in stages", lambda: spgemm.mkl_product_in_stages(a, b)))
    return peers


def _sorting_peers(a: Matrix, b: Matrix) -> list[Peer]:
    """These deliver what we do."""

    def with_scipy() -> Any:
        result = a.scipy @ b.scipy
        result.sort_indices()
        return result

    peers = [plain("SciPy, sorted", with_scipy)]
    if mkl.library_path():
        peers.append(plain("MKL, sorted", lambda: spgemm.mkl_product(a, b).sort()))
    return peers


def product(workload: Workload, peers_sort: bool = False) -> Case:
    """The matrix squared, or times its transpose if it is not square."""
    a = workload.matrix
    b = a if a.shape[0] == a.shape[1] else a.transposed()
    cpu_peers = _sorting_peers if peers_sort else _cpu_peers
    peers = _gpu_peers(a, b) if workload.is_gpu else cpu_peers(a, b)
    name = "sorted" if peers_sort else ""
    peers += graphblas.peers(workload, graphblas.spgemm, a, b, peers_sort, name=name)
    return Case(GRAPHS / "spgemm.mlir", [a, b], [".npz"], peers)
