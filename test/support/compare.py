"""Compares results with what is expected of them."""

import ml_dtypes
import numpy as np

from support.values import DTYPES, Sparse


def is_inexact(dtype):
    return dtype.kind in "fc" or dtype == DTYPES["bf16"]


def epsilon(dtype):
    return float(ml_dtypes.finfo(dtype).eps) if is_inexact(dtype) else 0.0


def stored(value):
    return value.values if isinstance(value, Sparse) else value


def widen(value):
    """The value in 64 bits, in which references compute."""
    if not is_inexact(value.dtype):
        return value.astype(np.int64)
    return value.astype(np.complex128 if value.dtype.kind == "c" else np.float64)


def assert_same_structure(got, want):
    """Kind, shape, element type, layout and pattern, in canonical order."""
    assert isinstance(got, Sparse) == isinstance(want, Sparse), "one is sparse and one is dense"
    assert got.shape == want.shape, f"the shape is {got.shape}, not {want.shape}"
    dtype = np.float32 if want.dtype == DTYPES["bf16"] else want.dtype
    assert got.dtype == dtype, f"the element type is {got.dtype}, not {want.dtype}"
    if isinstance(want, Sparse):
        layout = want.layout if want.ndim == want.sparse_rank == 2 else "coo"
        assert got.layout == layout, f"the file holds {got.layout}, not {layout}"
        assert got.values.shape == want.values.shape, (
            f"the values have the shape {got.values.shape}, not {want.values.shape}"
        )
        if not np.array_equal(got.coords, want.coords):
            raise AssertionError(f"the pattern is\n{got.coords}\nand not\n{want.coords}")


def assert_close(got, want, rtol=0.0, atol=0.0):
    """The same structure, and values that are equal, close or both NaN."""
    assert_same_structure(got, want)
    found, expected = widen(stored(got)), widen(stored(want))
    if is_inexact(want.dtype):
        wrong = ~np.isclose(found, expected, rtol, atol, equal_nan=True)
    else:
        wrong = found != expected
    if wrong.any():
        first = tuple(np.argwhere(wrong)[0].tolist())
        raise AssertionError(
            f"{wrong.sum()} of {wrong.size} values are wrong; the one at {list(first)} is "
            f"{found[first]}, not {expected[first]} (rtol {rtol:.1e}, atol {np.max(atol):.1e})"
        )


def assert_same_bits(got, want):
    assert_same_structure(got, want)
    differing = stored(got).tobytes() != stored(want).tobytes()
    assert not differing, f"{np.sum(stored(got) != stored(want))} values differ"


def expect(*wanted, rtol=0.0, atol=0.0):
    """A check of all the results of a job."""

    def check(results):
        for position, (got, want) in enumerate(zip(results, wanted, strict=True)):
            try:
                assert_close(got, want, rtol, atol)
            except AssertionError as error:
                raise AssertionError(f"result {position}: {error}") from None

    return check
