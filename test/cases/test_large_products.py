"""The kernels and plans for large patterns, and for those that are used again."""

import functools

import numpy as np
import pytest
import scipy.sparse
from support.compare import assert_same_bits
from support.values import Sparse

SIZE = 70_001
ENTRIES = 4_600_000
TOLERANCES = {"f16": 2e-3, "f32": 2e-5, "f64": 1e-12}

GRAPH = """
!csr = !sparse.csr<?x?xELEMENT>
!matrix = tensor<?x?xELEMENT>
!vector = tensor<?xELEMENT>
func.func @main(%a: !csr, %v: !vector, %x: !matrix, %y: !matrix)
    -> (!vector, !matrix, !vector, !vector) {
  %av = sparse.matmul %a, %v : (!csr, !vector) -> !vector
  %ax = sparse.matmul %a, %x : (!csr, !matrix) -> !matrix
  %xt = sparse.transpose %x : !matrix
  %masked = sparse.masked_matmul %y, %xt, %a : (!matrix, !matrix, !csr) -> !csr
  %dots = sparse.values %masked : (!csr) -> !vector
  %softmax = sparse.log_softmax %a : !csr
  %weights = sparse.values %softmax : (!csr) -> !vector
  return %av, %ax, %dots, %weights : !vector, !matrix, !vector, !vector
}"""


@functools.cache
def pattern(kind):
    rng = np.random.default_rng(0)
    rows = rng.integers(SIZE, size=ENTRIES)
    if kind == "banded":
        columns = (rows + rng.integers(3000, size=ENTRIES)).clip(max=SIZE - 1)
    else:
        # Rows of all lengths up to the longest, and columns that are as uneven.
        rows, columns = (
            rng.permutation(SIZE)[(SIZE * rng.random(ENTRIES) ** 3).astype(np.int64)] for _ in "rc"
        )
    keys = np.unique(rows * SIZE + columns)
    assert len(keys) > 2**22
    return np.array(np.divmod(keys, SIZE))


@pytest.mark.parametrize(
    ("kind", "element", "width"),
    [
        ("skewed", "f32", 47),
        ("skewed", "f32", 128),
        ("skewed", "f32", 96),
        ("skewed", "f16", 100),
        ("skewed", "f16", 128),
        ("skewed", "f16", 63),
        ("skewed", "f64", 7),
        ("banded", "f32", 20),
        ("banded", "f32", 192),
        ("banded", "f16", 40),
        ("banded", "f16", 64),
        ("banded", "f64", 64),
    ],
)
def test_results_are_right_and_reuse_changes_no_bit(sparse_run, device, kind, element, width):
    if device == "cpu":
        pytest.skip("the op table reaches all of the CPU's kernels")
    rng, dtype = np.random.default_rng(1), np.dtype(f"float{element[1:]}")
    coords = pattern(kind)
    rows, columns = coords
    values, v, x, y = (
        rng.standard_normal(shape).astype(dtype)
        for shape in (len(rows), SIZE, (SIZE, width), (SIZE, width))
    )
    inputs = [Sparse(coords, values, (SIZE, SIZE)), v, x, y]
    text, by_rows = GRAPH.replace("ELEMENT", element), {"SPARSE_DISABLE": "tiles"}
    run = functools.partial(sparse_run.evaluate, text, inputs, env=by_rows)
    first, reused = run([".npy"] * 4), run([".npy"] * 4, "--benchmark=5")
    for got, want in zip(reused, first, strict=True):
        assert_same_bits(got, want)

    values, v, x, y = (array.astype(np.float64) for array in (values, v, x, y))
    a = scipy.sparse.csr_array((values, coords), (SIZE, SIZE))
    some = np.r_[: len(rows) : 37, -9:0]
    av, ax, dots, weights = first
    for got, want in [
        (av, a @ v),
        (ax, a @ x),
        (dots[some], (y[rows[some]] * x[columns[some]]).sum(1)),
        (weights, values - np.log(np.bincount(rows, np.exp(values))[rows])),
    ]:
        tolerance = TOLERANCES[element]
        np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance * want.std())


def test_a_graph_whose_nodes_are_numbered_at_random(sparse_run, device):
    """After a few products it goes by clusters. It has a hub, long rows and empty ones."""
    if device == "cpu":
        pytest.skip("only a GPU reorders rows")
    rng, size = np.random.default_rng(0), 270_000
    rows = np.r_[np.arange(size - 1000).repeat(7), np.arange(0, size, 900).repeat(50)]
    columns = np.r_[rows // 100 * 100 + rng.integers(100, size=len(rows)), 0:size:40]
    numbers = rng.permutation(size)
    keys = np.unique(numbers[np.r_[rows, [7] * (size // 40)]] * size + numbers[columns])
    coords = np.array(np.divmod(keys, size))
    values, v, x = (
        rng.integers(-9, 9, shape).astype(np.float32) for shape in (len(keys), size, (size, 64))
    )
    inputs = [Sparse(coords, values, (size, size)), v, x, x]
    text = GRAPH.replace("ELEMENT", "f32")
    _, ax, dots, _ = sparse_run.evaluate(text, inputs, [".npy"] * 4, "--benchmark=5")
    np.testing.assert_array_equal(ax, scipy.sparse.csr_array((values, coords), (size, size)) @ x)
    np.testing.assert_array_equal(dots[::7], (x[coords[0, ::7]] * x[coords[1, ::7]]).sum(1))


@pytest.mark.parametrize("length", [3, 40])
@pytest.mark.parametrize(("size", "reach"), [(900, 900), (150_000, 500), (150_000, 150_000)])
def test_a_repeated_product_with_a_vector(sparse_run, device, size, reach, length):
    """Columns that lie close together are recoded in 16 bits once a pattern has been used."""
    rng = np.random.default_rng(0)
    count = 150_000 // length
    rows = rng.integers(count, size=150_000)
    columns = rows * (size - reach) // count + rng.integers(reach, size=len(rows))
    coords = np.unique([rows, columns], axis=1)
    a = Sparse(coords, rng.standard_normal(coords.shape[1], np.float32), (count, size))
    x = rng.standard_normal(size, np.float32)
    graph = """
    func.func @main(%a: !sparse.csr<?x?xf32>, %x: tensor<?xf32>) -> tensor<?xf32> {
      %y = sparse.matmul %a, %x : (!sparse.csr<?x?xf32>, tensor<?xf32>) -> tensor<?xf32>
      return %y : tensor<?xf32>
    }"""
    (first,), (reused,) = (
        sparse_run.evaluate(graph, [a, x], [".npy"], *flags) for flags in ([], ["--benchmark=5"])
    )
    assert_same_bits(reused, first)
    want = np.bincount(coords[0], a.values.astype(np.float64) * x[coords[1]], count)
    np.testing.assert_allclose(first, want, atol=2e-5)


@pytest.mark.parametrize("width", [7, 64, 100, 320])
def test_pruned_weights(sparse_run, device, width):
    """Over a million entries, in rows that are long but far from equal."""
    rng = np.random.default_rng(0)
    mask = rng.random((2500, 3001)) < rng.random((2500, 1)) ** 4
    a = Sparse.at(mask, rng.integers(-9, 9, mask.shape).astype(np.float32))
    x = rng.integers(-9, 9, (3001, width)).astype(np.float32)
    graph = """
    func.func @main(%a: !sparse.csr<?x?xf32>, %x: tensor<?x?xf32>) -> tensor<?x?xf32> {
      %y = sparse.matmul %a, %x : (!sparse.csr<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
      return %y : tensor<?x?xf32>
    }"""
    assert a.nnz > 2**20
    np.testing.assert_array_equal(sparse_run.evaluate(graph, [a, x], [".npy"])[0], a.to_dense() @ x)


@pytest.mark.sanitize
@pytest.mark.parametrize("heads", [1, 2, 5])
def test_softmax_of_rows_that_just_fit_a_window_or_just_do_not(sparse_run, device, heads):
    rng = np.random.default_rng(0)
    edges = [size - gap for size in (512, 1024, 2048, 4096) for gap in (-1, 0, 1, 31, 32, 33)]
    lengths = rng.permutation(np.r_[edges * 6, 9000, 30_000, rng.integers(40, size=900)])
    rows = np.repeat(np.arange(len(lengths)), lengths)
    columns = np.concatenate([np.arange(length) for length in lengths])
    values = 5 * rng.standard_normal((len(rows), heads), np.float32)
    a = Sparse(np.array([rows, columns]), values, (len(lengths), 30_000, heads))
    graph = """
    !coo = !sparse.coo<?x?x?xf32, dense_dims = 1>
    func.func @main(%a: !coo) -> !coo {
      %s = sparse.softmax %a {axis = 1} : !coo
      return %s : !coo
    }"""
    (got,) = sparse_run.evaluate(graph, [a], [".npz"])
    weights = np.exp(values.astype(np.float64))
    sums = np.stack([np.bincount(rows, column) for column in weights.T], 1)
    np.testing.assert_allclose(got.values, weights / sums[rows], rtol=2e-5)


LAYER = """
!matrix = tensor<?x?xf32>
func.func @main(%x: !matrix, %w: !matrix, %b: tensor<?xf32>, %v: !matrix) -> (!matrix, !matrix) {
  %product = sparse.matmul %x, %w : (!matrix, !matrix) -> !matrix
  %sum = sparse.add %product, %b : (!matrix, tensor<?xf32>) -> !matrix
  %y = sparse.relu %sum : !matrix
  %vt = sparse.transpose %v : !matrix
  %z = sparse.matmul %x, %vt : (!matrix, !matrix) -> !matrix
  return %y, %z : !matrix, !matrix
}"""


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("rows", "depth", "columns"),
    [(8193, 16, 4), (40_007, 128, 128), (9001, 100, 40), (8200, 52, 96), (8192, 256, 372)],
)
def test_many_rows_times_a_layers_weights(sparse_run, device, rows, depth, columns):
    rng = np.random.default_rng(2)
    shapes = (rows, depth), (depth, columns), (columns,), (columns, depth)
    x, w, b, v = (rng.standard_normal(shape).astype(np.float32) for shape in shapes)
    x[5, 3], x[-1, -1] = np.inf, np.nan
    y, z = sparse_run.evaluate(LAYER, [x, w, b, v], [".npy"] * 2)
    with np.errstate(invalid="ignore"):
        wide = x.astype(np.float64)
        np.testing.assert_allclose(y, np.maximum(wide @ w + b, 0), rtol=1e-5, atol=1e-4)
        np.testing.assert_allclose(z, wide @ v.T, rtol=1e-5, atol=1e-4)


RESIDUAL = """
!matrix = tensor<?x?xELEMENT>
func.func private @layers(%x: !matrix, %u: !matrix, %v: !matrix, %w: !matrix, %given: !matrix)
    -> !matrix {
  %xu = sparse.matmul %x, %u : (!matrix, !matrix) -> !matrix
  %sum = sparse.add %given, %xu : !matrix
  %hidden = sparse.relu %sum : !matrix
  %skip = sparse.matmul %x, %v : (!matrix, !matrix) -> !matrix
  %product = sparse.matmul %hidden, %w : (!matrix, !matrix) -> !matrix
  %y = sparse.add %skip, %product : !matrix
  return %y : !matrix
}
func.func @main(%x: !matrix, %u: !matrix, %v: !matrix, %w: !matrix, %given: !matrix, %dy: !matrix)
    -> (!matrix, !matrix, !matrix, !matrix, !matrix) {
  %r:5 = sparse.vjp @layers(%x, %u, %v, %w, %given, %dy) {wrt = [0, 1, 2, 3]}
      : (!matrix, !matrix, !matrix, !matrix, !matrix, !matrix)
      -> (!matrix, !matrix, !matrix, !matrix, !matrix)
  return %r#0, %r#1, %r#2, %r#3, %r#4 : !matrix, !matrix, !matrix, !matrix, !matrix
}"""


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("rows", "given_rows", "depth", "columns", "element"),
    [
        (20_011, 20_011, 128, 128, "f32"),
        (701, 701, 100, 36, "f32"),
        (1500, 1500, 16, 260, "f32"),
        (900, 900, 33, 7, "f32"),
        (900, 900, 52, 72, "tf32"),
        (2000, 2000, 256, 16, "tf32"),
        (9, 9, 70_000, 5, "f32"),
        (600, 600, 40, 24, "f64"),
        (600, 1, 32, 32, "f32"),
        (1, 600, 32, 32, "f32"),
        (3, 3, 0, 4, "f32"),
    ],
)
def test_products_that_add_and_gate(sparse_run, device, rows, given_rows, depth, columns, element):
    """Small integers, so that every sum is exact and many a `relu` is at its kink."""
    rng = np.random.default_rng(4)
    most = max(rows, given_rows)
    shapes = [(rows, depth), (depth, columns), (depth, columns), (columns, columns)]
    shapes += [(given_rows, columns), (most, columns)]
    x, u, v, w, given, dy = inputs = [rng.integers(-1, 2, shape).astype(float) for shape in shapes]
    flags = ["--precision=tf32"] if element == "tf32" else []
    element = element.removeprefix("t")
    typed = [each.astype(element.replace("f", "float")) for each in inputs]
    found = sparse_run.evaluate(RESIDUAL.replace("ELEMENT", element), typed, [".npy"] * 5, *flags)
    hidden = np.maximum(given + x @ u, 0)
    dxu, dskip = (
        each if rows == most else each.sum(0, keepdims=True)
        for each in (dy @ w.T * (hidden > 0), dy)
    )
    expected = x @ v + hidden @ w, dxu @ u.T + dskip @ v.T, x.T @ dxu, x.T @ dskip, hidden.T @ dy
    for ours, exact in zip(found, expected, strict=True):
        np.testing.assert_array_equal(ours, exact)


@pytest.mark.sanitize
@pytest.mark.parametrize("precision", ["full", "tf32"])
def test_large_groups_of_gathered_rows(sparse_run, device, precision):
    graph = """
    !rows = tensor<?x?xf32>
    !weights = tensor<?x?x?xf32>
    !index = tensor<?xi64>
    func.func private @layer(%x: !rows, %w: !weights, %source: !index, %kind: !index) -> !rows {
      %x_j = sparse.gather %x, %source : (!rows, !index) -> !rows
      %y = sparse.grouped_matmul %x_j, %w, %kind : (!rows, !weights, !index) -> !rows
      return %y : !rows
    }
    func.func @main(%x: !rows, %w: !weights, %source: !index, %kind: !index, %dy: !rows)
        -> (!rows, !rows, !weights) {
      %r:3 = sparse.vjp @layer(%x, %w, %source, %kind, %dy) {wrt = [0, 1]}
          : (!rows, !weights, !index, !index, !rows) -> (!rows, !rows, !weights)
      return %r#0, %r#1, %r#2 : !rows, !rows, !weights
    }"""
    rng = np.random.default_rng(5)
    nodes, edges = 3000, 12_000
    x, w, dy = (rng.integers(-2, 3, s).astype("f") for s in [(nodes, 48), (3, 48, 20), (edges, 20)])
    source, kind = rng.integers(nodes, size=edges), rng.choice(3, edges, p=[0.1, 0.25, 0.65])
    y, dx, dw = sparse_run.evaluate(
        graph, [x, w, source, kind, dy], [".npy"] * 3, f"--precision={precision}"
    )
    np.testing.assert_array_equal(y, np.einsum("ek,ekn->en", x[source], w[kind]))
    expected = np.zeros_like(x)
    np.add.at(expected, source, np.einsum("en,ekn->ek", dy, w[kind]))
    np.testing.assert_array_equal(dx, expected)
    np.testing.assert_array_equal(dw, [x[source[kind == k]].T @ dy[kind == k] for k in range(3)])


def test_layers_of_different_depths_are_replayed(sparse_run, device):
    """On a GPU they share a kernel, and the first needs more shared memory than the second."""
    graph = """
    !matrix = tensor<?x?xf32>
    func.func @main(%x: !matrix, %v: !matrix, %w: !matrix) -> !matrix {
      %hidden = sparse.matmul %x, %v : (!matrix, !matrix) -> !matrix
      %y = sparse.matmul %hidden, %w : (!matrix, !matrix) -> !matrix
      return %y : !matrix
    }"""
    rng = np.random.default_rng(3)
    x, v, w = (rng.integers(-3, 4, shape) for shape in [(8192, 256), (256, 128), (128, 128)])
    inputs = [each.astype(np.float32) for each in (x, v, w)]
    (y,) = sparse_run.evaluate(graph, inputs, [".npy"], "--benchmark=8")
    np.testing.assert_array_equal(y, x @ v @ w)
