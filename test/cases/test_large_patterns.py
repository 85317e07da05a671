"""Merges and sorts that span many tiles and buckets, on shapes far too large to make dense."""

import numpy as np
import pytest
from support.values import Sparse

COUNT = 60_000
SHAPES = {
    "full rows": ((300, 300), "csr", "csr"),
    "mostly empty rows": ((3_000_000, 40), "csr", "csr"),
    "rows and columns that just fill 32 bits": ((9000, 2**24), "csr", "csr"),
    "keys past 32 bits": ((70_000, 65_536), "csr", "coo"),
    "keys past 64 bits": ((10**12, 10**12), "coo", "coo"),
    "three dimensions": ((10**7, 10**7, 10**7), "coo", "coo"),
    "batch": ((3, 500, 700), "coo", "csr"),
}


def summed(coords, values, shape):
    unique, group = np.unique(coords, axis=1, return_inverse=True)
    return Sparse(unique, np.bincount(group.ravel(), values).astype(np.float32), shape)


def assert_same(got, want):
    assert got.shape == want.shape
    np.testing.assert_array_equal(got.coords, want.coords)
    np.testing.assert_array_equal(got.values, want.values)


def type_of(layout, rank):
    return f"!sparse.{layout}<{'?x' * rank}f32>"


@pytest.mark.sanitize
@pytest.mark.parametrize("name", SHAPES)
def test_shuffled_entries_merge_and_transpose(sparse_run, device, name):
    shape, *layouts = SHAPES[name]
    rng = np.random.default_rng(0)
    pool = np.array([rng.integers(size, size=COUNT) for size in shape])
    pool[:-1, : COUNT // 3] = np.array(shape[:-1])[:, None] - 1  # One row is far the longest.
    a, b = (
        Sparse(
            pool[:, rng.integers(COUNT, size=COUNT)], rng.integers(1, 9, COUNT).astype("f"), shape
        )
        for _ in layouts
    )
    coo, first, second = (type_of(layout, len(shape)) for layout in ["coo", *layouts])
    graph = f"""
    func.func @main(%a: {first}, %b: {second}) -> ({coo}, {coo}, {coo}, {coo}) {{
      %sum = sparse.add %a, %b : ({first}, {second}) -> {coo}
      %product = sparse.multiply %a, %b : ({first}, {second}) -> {coo}
      %masked = sparse.mask_as %a, %b : ({first}, {second}) -> {coo}
      %swapped = sparse.transpose %a : ({first}) -> {coo}
      return %sum, %product, %masked, %swapped : {coo}, {coo}, {coo}, {coo}
    }}"""
    total, product, masked, swapped = sparse_run.evaluate(graph, [a, b], [".npz"] * 4)

    both = np.hstack([a.coords, b.coords])
    x = summed(both, np.r_[a.values, 0 * b.values], shape)
    y = summed(both, np.r_[0 * a.values, b.values], shape)
    in_b, shared = y.values > 0, x.values * y.values > 0
    axes = [*range(len(shape) - 2), -1, -2]
    assert_same(total, x.with_values(x.values + y.values))
    assert_same(product, Sparse(x.coords[:, shared], (x.values * y.values)[shared], shape))
    assert_same(masked, Sparse(x.coords[:, in_b], x.values[in_b], shape))
    assert_same(swapped, summed(a.coords[axes], a.values, tuple(shape[axis] for axis in axes)))


@pytest.mark.parametrize(
    "extra",
    [[], [(0, 1)], [(0, 1), (1, 2), (2, 0)]],
    ids=["symmetric", "one entry more", "a cycle that keeps the lengths"],
)
def test_a_nearly_symmetric_pattern_is_still_transposed(sparse_run, device, extra):
    shape = (5000, 5000)
    half = np.random.default_rng(0).integers(3, shape[0], size=(2, COUNT))
    coords = np.hstack([half, half[::-1], np.array(extra, np.int64).reshape(-1, 2).T])
    a = Sparse(coords, np.arange(coords.shape[1], dtype=np.float32), shape)
    csr = type_of("csr", 2)
    graph = f"""
    func.func @main(%a: {csr}) -> {csr} {{
      %swapped = sparse.transpose %a : {csr}
      return %swapped : {csr}
    }}"""
    (swapped,) = sparse_run.evaluate(graph, [a], [".npz"])
    assert_same(swapped, summed(coords[::-1], a.values, shape))
