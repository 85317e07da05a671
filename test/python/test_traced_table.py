"""Every record of the op table, called through `sparse_mlir.ops` within a `jit` function."""

import inspect
import re

import numpy as np
import pytest
import scipy.sparse
from ops.instance import Instance, tolerances
from ops.table import RECORDS
from support.compare import assert_close
from support.tool import CHECKOUT
from support.values import ELEMENT_NAMES, Sparse

import sparse_mlir
from sparse_mlir import ops

# From which operand on these are given the sizes of their result.
SIZED = {"reshape": 1, "broadcast": 1, "eye": 0, "iota": 0, "from_coo": 2, "from_csr": 3}


def as_argument(value):
    if not isinstance(value, Sparse):
        return value
    pattern = sparse_mlir.Pattern.from_coo(value.coords, value.shape[: value.sparse_rank])
    return pattern.with_values(value.values)


def as_found(result):
    if isinstance(result, sparse_mlir.Factors):
        result = result._matrix
    if scipy.sparse.issparse(result):
        entries = result.tocoo()
        return Sparse(np.array(entries.coords, np.int64), entries.data, entries.shape)
    if not isinstance(result, sparse_mlir.Sparse):
        return result
    return Sparse(np.asarray(result.pattern.coordinates()), result.values, result.shape)


def choices(name, instance, want):
    """The keywords that say what the sample's result type says."""
    first = instance.inputs[0] if instance.inputs else None
    is_sparse = isinstance(want, Sparse)
    every = {
        "layout": (want.layout if want.sparse_rank > 1 else "coo") if is_sparse else "dense",
        "dtype": ELEMENT_NAMES[want.dtype],
        "dense_dims": want.dense_dims if is_sparse else None,
        "build": first is not None and want.ndim > first.ndim,
    }
    parameters = inspect.signature(getattr(ops, name)).parameters
    return {keyword: value for keyword, value in every.items() if keyword in parameters}


def apply(instance, wanted, values):
    name, operands = instance.op.name, list(instance.operands)
    for position, value in zip(instance.positions, values, strict=True):
        if value.is_sparse and instance.operands[position].layout == "csr":
            value = ops.convert(value, layout="csr")
        operands[position] = (
            value.pattern if instance.sample.operands[position].as_pattern else value
        )
    if name in SIZED:
        operands[SIZED[name] :] = [wanted[0].shape]
    # A graph reads an `[N, 1]` index as `[N]` if its result says so. Python says it with the index.
    if name == "gather" and wanted[0].ndim < operands[0].ndim + operands[1].ndim - 1:
        operands[1] = operands[1][:, 0]
    keywords = instance.sample.attributes | choices(name, instance, wanted[0])
    results = getattr(ops, name)(*operands, **keywords)
    if instance.op.gives_pattern:
        results = ops.full_like(results, 1, dtype=wanted[0].dtype)
    results = results if isinstance(results, tuple) else (results,)
    for result, want in zip(results, wanted, strict=True):
        layout = want.layout if isinstance(want, Sparse) and want.sparse_rank > 1 else "coo"
        assert (result.ndim, result.dtype) == (want.ndim, want.dtype), instance.sample.place
        layout = "factors" if instance.op.gives_factors else layout
        assert result.layout == (layout if isinstance(want, Sparse) else "dense")
    return instance.used(results)


def instances(op):
    """Element types take turns. The large samples are for kernels, and not for the tracer."""
    for number, sample in enumerate(op.samples):
        types = [each for each in op.types if each in sample.types]
        if not sample.is_large:
            yield Instance(op, sample, types[number % len(types)], static=0)


@pytest.mark.parametrize("op", RECORDS, ids=lambda op: op.name)
def test_record(op, device):
    cases = [(instance, instance.expected()) for instance in instances(op)]
    assert cases

    @sparse_mlir.jit(device=device)
    def function(inputs):
        return [apply(*case, values) for case, values in zip(cases, inputs, strict=True)]

    arguments = [tuple(map(as_argument, instance.inputs)) for instance, _ in cases]
    for (instance, wanted), results in zip(cases, function(arguments), strict=True):
        for got, want in zip(map(as_found, results), instance.used(wanted), strict=True):
            rtol, atol = tolerances(op.accuracy, want, instance.sample.size)
            # The comparison is made for files, which have neither `bf16` nor every layout.
            if ELEMENT_NAMES[got.dtype] == "bf16":
                got = got.astype(np.float32)
            if isinstance(want, Sparse):
                want = Sparse(want.coords, want.values, want.shape)
            try:
                assert_close(got, want, rtol, atol)
            except AssertionError as error:
                pytest.fail(f"{instance.sample.place} in {instance.element}: {error}")


def test_every_op_of_the_manual_is_a_documented_function():
    reference = (CHECKOUT / "docs" / "ops.md").read_text()
    names = set(re.findall(r"^\| `(\w+)", reference, re.MULTILINE))
    assert len(names) > 100
    assert names <= set(ops.__all__)
    for function in (getattr(ops, name) for name in ops.__all__):
        assert function.__doc__
        assert set(function.__annotations__) == {"return", *inspect.signature(function).parameters}
