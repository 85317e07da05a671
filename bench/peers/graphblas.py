"""SuiteSparse:GraphBLAS on the CPU, through python-graphblas.

Its operands are imported outside any timing. A result has no work pending unless a row says so.
"""

import functools
import importlib
import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bench.case import Call, Peer
from bench.matrix import Matrix
from bench.workloads import Workload

#: Takes the library and the operands in its own form, and returns the call to repeat.
Recipe = Callable[..., Call]


@functools.cache
def _library() -> Any:
    gb = importlib.import_module("graphblas")
    gb.init("suitesparse", blocking=False)
    gb.ss.config["nthreads"] = torch.get_num_threads()
    return gb


def _imported(gb: Any, operand: Any) -> Any:
    if isinstance(operand, Matrix):
        return gb.Matrix.ss.import_csr(
            nrows=operand.shape[0],
            ncols=operand.shape[1],
            indptr=operand.offsets.numpy(),
            col_indices=operand.columns.numpy(),
            values=operand.values.numpy(),
            sorted_cols=True,
        )
    if not isinstance(operand, Tensor):
        return operand
    if not operand.is_floating_point():
        return operand.numpy().view(np.uint64)
    full = gb.Vector.ss.import_full if operand.ndim == 1 else gb.Matrix.ss.import_fullr
    return full(operand.numpy())


def _exported(result: Any, is_sparse: bool) -> Any:
    if not is_sparse:
        return result.to_dense(fill_value=0)
    offsets, columns, values = result.to_csr()
    indices = (torch.from_numpy(each.astype(np.int32)) for each in (offsets, columns))
    return Matrix(result.shape, next(indices), next(indices), torch.from_numpy(values.copy()))


def sparse(result: Any, is_finished: bool = True) -> Call:
    """Finishes `result` now, which sorts its rows. Only the comparison converts it."""
    return functools.partial(_exported, result.wait() if is_finished else result, True)


def dense(result: Any) -> Call:
    return functools.partial(_exported, result.wait(), False)


def peers(workload: Workload, recipe: Recipe, *operands: Any, name: str = "") -> list[Peer]:
    """One peer on the CPU, if the library is installed."""
    if workload.is_gpu or not importlib.util.find_spec("graphblas"):
        return []

    def prepare() -> Call:
        gb = _library()
        return recipe(gb, *(_imported(gb, operand) for operand in operands))

    title = f"GraphBLAS, {name}" if name else "GraphBLAS"
    return [Peer(title, prepare, has_setup=False)]


def add(gb: Any, a: Any, b: Any) -> Call:
    return lambda: sparse(a.ewise_add(b, gb.binary.plus).new())


def full_like(gb: Any, a: Any, value: int) -> Call:
    """The result stores the value once."""
    return lambda: sparse(a.apply(gb.binary.second["FP32"], right=value).new())


def divide_grad(gb: Any, y: Any, out: Any, dout: Any) -> Call:
    def call() -> object:
        dx = dout.mxm(y.diag(), gb.semiring.any_truediv).new()
        sums = dx.ewise_mult(out, gb.binary.times).new().reduce_columnwise().new()
        return dense(dx), dense(sums.apply(gb.unary.ainv).new())

    return call


def from_coo(gb: Any, coordinates: Any, values: Any, shape: tuple[int, int]) -> Call:
    def call() -> object:
        result = gb.Matrix(values.dtype, *shape)
        result.build(*coordinates, values, dup_op=gb.binary.plus)
        return sparse(result)

    return call


def transpose(_gb: Any, a: Any) -> Call:
    return lambda: sparse(a.T.new())


def _product(gb: Any, a: Any, x: Any) -> Callable[[Any, Any], Any]:
    """Adding to a full result, made beforehand, selects the library's fastest kernels."""
    y = gb.Vector(x.dtype, a.nrows) if x.ndim == 1 else gb.Matrix(x.dtype, a.nrows, x.ncols)

    def multiply(a: Any, x: Any) -> Any:
        y.update(0)
        y(accum=gb.binary.plus).update(gb.semiring.plus_times(a @ x))
        return y

    return multiply


def matmul(gb: Any, a: Any, x: Any) -> Call:
    multiply = _product(gb, a, x)
    return lambda: dense(multiply(a, x))


def _dots(gb: Any, x: Any, y: Any, mask: Any) -> Any:
    return x.mxm(y.T, gb.semiring.plus_times).new(mask=mask.S)


def masked_matmul(gb: Any, x: Any, y: Any, mask: Any) -> Call:
    return lambda: sparse(_dots(gb, x, y, mask))


def matmul_grad(gb: Any, a: Any, x: Any, dy: Any) -> Call:
    transposed = a.T.new()
    forward, backward = _product(gb, a, x), _product(gb, transposed, dy)
    return lambda: (
        dense(forward(a, x)),
        sparse(_dots(gb, dy, x, a)),
        dense(backward(transposed, dy)),
    )


def gather_grad(gb: Any, index: Any, dout: Any, size: int) -> Call:
    count = len(index)

    def selection() -> Any:
        return gb.Matrix.from_coo(
            index, np.arange(count, dtype=np.uint64), np.float32(1), nrows=size, ncols=count
        )

    multiply = _product(gb, selection(), dout)
    return lambda: dense(multiply(selection(), dout))


def _by_row(gb: Any, semiring: str, of_rows: Any, a: Any) -> Any:
    """The semiring's product of a row's value with each entry of that row."""
    return of_rows.diag().mxm(a, getattr(gb.semiring, semiring)).new()


def _softmax(gb: Any, a: Any) -> Any:
    powers = _by_row(gb, "any_rminus", a.reduce_rowwise(gb.monoid.max).new(), a)
    powers.update(powers.apply(gb.unary.exp))
    return _by_row(gb, "any_rdiv", powers.reduce_rowwise().new(), powers)


def softmax(gb: Any, a: Any) -> Call:
    return lambda: sparse(_softmax(gb, a))


def attention(gb: Any, q: Any, k: Any, v: Any, mask: Any, dy: Any) -> Call:
    """With its gradients, written out."""
    scale = np.float32(q.ncols**-0.5)
    for_y, for_q = (_product(gb, mask, k) for _ in range(2))
    for_k, for_v = (_product(gb, mask.T, q) for _ in range(2))
    times = gb.binary.times

    def call() -> object:
        weights = _softmax(gb, _dots(gb, q.apply(times, right=scale).new(), k, mask))
        y = for_y(weights, v)
        overlaps = dy.ewise_mult(y, times).new().reduce_rowwise().new()
        of_scores = _by_row(gb, "any_rminus", overlaps, _dots(gb, dy, v, mask))
        of_scores.update(of_scores.ewise_mult(weights, times))
        of_scores.update(of_scores.apply(times, right=scale))
        results = y, for_q(of_scores, k), for_k(of_scores.T, q), for_v(weights.T, dy)
        return [dense(result) for result in results]

    return call


def spgemm(gb: Any, a: Any, b: Any, sorts: bool) -> Call:
    return lambda: sparse(a.mxm(b, gb.semiring.plus_times).new(), is_finished=sorts)


def extract(_gb: Any, a: Any, axis: int, chosen: Any) -> Call:
    return lambda: sparse((a[:, chosen] if axis else a[chosen, :]).new())


def concat(gb: Any, a: Any, b: Any, axis: int) -> Call:
    return lambda: sparse(gb.ss.concat([[a, b]] if axis else [[a], [b]]))


def top_k(gb: Any, a: Any, k: int) -> Call:
    def call() -> object:
        descending, _ = a.ss.sort(gb.binary.gt, permutation=False)
        least = descending[:, :k].new().reduce_rowwise(gb.monoid.min).new()
        return sparse(a.dup(mask=_by_row(gb, "any_le", least, a).V))

    return call


def iterate(gb: Any, a: Any, method: Callable[..., Tensor], jacobi: Any, b: Any) -> Call:
    """Runs `method` of PyTorch vectors, with the library's products."""
    multiply = _product(gb, a, _imported(gb, torch.from_numpy(b)))

    class Operator:
        def __matmul__(self, x: Tensor) -> Tensor:
            product = multiply(a, _imported(gb, x))
            return torch.from_numpy(product.ss.unpack("full")["values"])

    return functools.partial(method, Operator(), torch.from_numpy(jacobi), torch.from_numpy(b))
