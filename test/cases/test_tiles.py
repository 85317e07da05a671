"""Attention on dense tiles, and masks that are never listed. The op table has the plain cases."""

import numpy as np
import pytest
from ops.attention import weigh
from ops.instance import Instance
from ops.operands import uniform
from ops.tiles import CHEAP_DENSE, CHEAP_TILES, RECORDS, band, times_stored
from support.compare import assert_close, widen
from support.jobs import Mode, Pack
from support.values import DTYPES, Sparse

ON_TILES = Mode("on tiles", ("--precision=tf32",), CHEAP_TILES)
BY_ROWS = Mode("by rows", ("--precision=tf32",), {"SPARSE_DISABLE": "tiles"})
POISON = {"SPARSE_DEBUG_MEMORY": "1"}
TOLERANCES = {"f64": 1e-12, "f32": 2e-5, "f16": 3e-3, "bf16": 2e-2}

ALIASES = """
!rows = tensor<?x?x?xELEMENT>
!bias = tensor<?x?xELEMENT>
!bounds = tensor<?x?x?xi64>
!mask = !sparse.pattern<csr, ?x?x?>
!int = tensor<i64>
"""
# `ATTEND` makes %y. Gives it and the gradients of all that is real.
AT_RANGES = """
func.func private @attend(%q: !rows, %k: !rows, %v: !rows, %padding: !bias, %bias: !rows,
                          %starts: !bounds, %ends: !bounds) -> !rows {
  %keys = sparse.dim %k {axis = 1} : (!rows) -> !int
  %mask = sparse.from_ranges %starts, %ends, %keys {several} : (!bounds, !bounds, !int) -> !mask
  ATTEND
  return %y : !rows
}
func.func @main(%q: !rows, %k: !rows, %v: !rows, %padding: !bias, %bias: !rows, %starts: !bounds,
                %ends: !bounds, %dy: !rows) -> (!rows, !rows, !rows, !rows, !bias, !rows) {
  %r:6 = sparse.vjp @attend(%q, %k, %v, %padding, %bias, %starts, %ends, %dy)
      {wrt = [0, 1, 2, 3, 4]} : (!rows, !rows, !rows, !bias, !rows, !bounds, !bounds, !rows)
      -> (!rows, !rows, !rows, !rows, !bias, !rows)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : !rows, !rows, !rows, !rows, !bias, !rows
}
"""
BIASED = """%y = sparse.attention %q, %k, %v, %mask, %padding, %bias {key_bias, bias}
    : (!rows, !rows, !rows, !mask, !bias, !rows) -> !rows"""
PADDED = """%y = sparse.attention %q, %k, %v, %mask, %padding {key_bias}
    : (!rows, !rows, !rows, !mask, !bias) -> !rows"""
UNBIASED = "%y = sparse.attention %q, %k, %v, %mask : (!rows, !rows, !rows, !mask) -> !rows"
DROPPING = """%kt = sparse.transpose %k : !rows
  %dots = sparse.masked_matmul %q, %kt, %mask : (!rows, !rows, !mask) -> !sparse.csr<?x?x?xf32>
  %scores = sparse.multiply %dots, 0.125 : !sparse.csr<?x?x?xf32>
  %soft = sparse.softmax %scores : !sparse.csr<?x?x?xf32>
  %seed = arith.constant dense<7> : !int
  %weights = sparse.dropout %soft, %seed {rate = 0.4} : !sparse.csr<?x?x?xf32>
  %y = sparse.matmul %weights, %v : (!sparse.csr<?x?x?xf32>, !rows) -> !rows"""


def ranges_of(kind):
    """`[2, queries, ranges]` of starts and of ends, and the number of keys."""
    rng = np.random.default_rng(0)
    rows = np.arange(203)
    if kind == "causal":
        starts, ends, keys = [0 * rows], [rows + 1], 203
    elif kind == "window_and_sinks":
        starts, ends, keys = [rows + 30, 0 * rows], [rows + 160, 0 * rows + 4], 333
    elif kind == "documents":  # One query has no key.
        edges = np.array([0, 90, 91, 203])
        document = np.searchsorted(edges, rows, "right")
        starts, ends, keys = [edges[document - 1]], [edges[document] * (rows != 7)], 203
    else:
        starts = rng.integers(5, size=(3, 4)).repeat(64, 1)[:, :203] * 64
        ends, keys = starts + 64, 300
    starts, ends = np.transpose(starts), np.transpose(ends)
    return np.stack([starts, starts - 3]), np.stack([ends, ends]), keys


def with_gradients(q, k, v, padding, bias, mask, dy):
    """For one head, from the stored entries alone."""
    scale = q.shape[1] ** -0.5
    weights = np.where(mask, weigh(q @ k.T * scale + padding + bias, mask), 0)
    y = times_stored(weights, mask, v)
    of_scores = np.where(mask, weights * (dy @ v.T - (dy * y).sum(1, keepdims=True)), 0)
    dq = times_stored(of_scores, mask, k) * scale
    dk = times_stored(of_scores.T, mask.T, q) * scale
    return y, dq, dk, times_stored(weights.T, mask.T, dy), of_scores.sum(0), of_scores


def inputs_at(kind, element, features=40):
    starts, ends, keys = ranges_of(kind)
    rng = np.random.default_rng(1)
    shapes = [(203, features), (keys, features), (keys, features), (keys,), (203, keys)]
    *reals, dy = (rng.standard_normal((2, *s)).astype(DTYPES[element]) for s in shapes + shapes[:1])
    return [*reals, starts, ends, dy]


def evaluate(sparse_run, attend, inputs, element, *flags):
    text = ALIASES.replace("ELEMENT", element) + AT_RANGES.replace("ATTEND", attend)
    return sparse_run.evaluate(text, inputs, [".npy"] * 6, *flags, env=POISON | CHEAP_TILES)


def expected(inputs):
    *reals, starts, ends, dy = inputs
    keys = np.arange(reals[1].shape[1])
    masks = ((starts[..., None] <= keys) & (keys < ends[..., None])).any(-2)
    with np.errstate(all="ignore"):
        heads = list(map(with_gradients, *map(widen, reals), masks, widen(dy)))
    return [np.stack(each) for each in zip(*heads, strict=True)]


def assert_all_close(results, wanted, element):
    for got, want in zip(results, wanted, strict=True):
        largest = np.abs(want).max(initial=1e-30, where=np.isfinite(want))
        assert_close(got.astype(float), want.astype(float), 0, TOLERANCES[element] * largest)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("kind", "element", "features"),
    [
        *((kind, "f32", 40) for kind in ("causal", "window_and_sinks", "documents", "blocks")),
        ("window_and_sinks", "f64", 7),
        ("documents", "f16", 64),
        ("blocks", "bf16", 128),
    ],
)
def test_attention_at_ranges(sparse_run, device, kind, element, features):
    inputs = inputs_at(kind, element, features)
    assert_all_close(evaluate(sparse_run, BIASED, inputs, element), expected(inputs), element)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("kind", "element", "features"),
    [
        ("causal", "bf16", 64),
        ("window_and_sinks", "f16", 24),
        ("documents", "bf16", 128),
        ("blocks", "f16", 104),
    ],
)
def test_half_types_without_biases(sparse_run, device, kind, element, features):
    """A GPU has kernels of their own for them."""
    inputs = inputs_at(kind, element, features)
    inputs[3][:] = inputs[4][:] = 0
    results = evaluate(sparse_run, UNBIASED, inputs, element)
    assert_all_close(results[:4], expected(inputs)[:4], element)


@pytest.mark.parametrize("element", ["f32", "bf16"])
@pytest.mark.parametrize("position", [0, 1, 2, 7], ids=["query", "key", "value", "cotangent"])
def test_a_nan_reaches_no_gradient_through_an_absent_entry(sparse_run, device, position, element):
    inputs = inputs_at("documents", element)
    inputs[4][:] = 0
    inputs[position][0, 80, 3] = np.nan
    wanted = expected(inputs)[:5]
    assert all(np.isfinite(each[0, 91:]).all() for each in wanted)
    assert_all_close(evaluate(sparse_run, PADDED, inputs, element)[:5], wanted, element)


@pytest.mark.parametrize(
    ("attend", "element", "features"),
    [(PADDED, "f32", 40), (UNBIASED, "bf16", 40), (UNBIASED, "bf16", 128)],
    ids=["f32", "bf16", "bf16_wide"],
)
def test_huge_scores_give_each_sweep_the_same_weights(
    sparse_run, device, attend, element, features
):
    """Each row weighs one key alone, so the values' gradients add up to the cotangents' sum."""
    inputs = inputs_at("causal", element, features)
    if element == "f32":
        inputs[0] *= 1e9
    else:  # Whole cotangents have sums that 16 bits hold.
        inputs[0] *= 2.0**30
        inputs[-1] = np.sign(inputs[-1])
    dv = evaluate(sparse_run, attend, inputs, element)[3]
    np.testing.assert_allclose(widen(dv).sum(1), widen(inputs[-1]).sum(1), atol=1e-3)


@pytest.mark.sanitize
@pytest.mark.parametrize("is_listed", [False, True])
def test_dropout_draws_as_the_separate_ops_do(sparse_run, device, is_listed):
    attend = DROPPING
    if is_listed:
        attend = """%ones = sparse.full_like %mask, 1.0 : (!mask) -> !sparse.csr<?x?x?xf32>
          %all = sparse.to_dense %ones : (!sparse.csr<?x?x?xf32>) -> !rows
          %listed = sparse.from_dense %all : (!rows) -> !sparse.csr<?x?x?xf32>
        """ + DROPPING.replace(
            "%mask : (!rows, !rows, !mask)", "%listed : (!rows, !rows, !sparse.csr<?x?x?xf32>)"
        )
    inputs = inputs_at("window_and_sinks", "f32")
    fused, apart = (evaluate(sparse_run, attend, inputs, "f32", *f) for f in ([], ["-O0"]))
    assert_all_close(fused, apart, "f32")


# With equal scores, a query averages the values in its window.
WINDOW = """
!rows = tensor<?x1xf32>
!int = tensor<i64>
func.func private @attend(%v: !rows) -> !rows {
  %n = sparse.dim %v : (!rows) -> !int
  %mask = sparse.window_mask %n {before = 2047, after = 0} : (!int) -> !sparse.pattern<csr, ?x?>
  %zeros = sparse.full_like %v, 0.0 : !rows
  %y = sparse.attention %zeros, %zeros, %v, %mask
      : (!rows, !rows, !rows, !sparse.pattern<csr, ?x?>) -> !rows
  return %y : !rows
}
func.func @main(%v: !rows) -> (!rows, !rows) {
  %ones = sparse.full_like %v, 1.0 : !rows
  %y, %dv = sparse.vjp @attend(%v, %ones) {wrt = [0]} : (!rows, !rows) -> (!rows, !rows)
  return %y, %dv : !rows, !rows
}
"""


def test_a_window_over_131072_tokens_takes_memory_by_block(sparse_run, device):
    """Its 266 million entries would take a gigabyte."""
    tokens, window = 131_072, 2048
    v = np.random.default_rng(0).random((tokens, 1), np.float32)
    y, dv = sparse_run.evaluate(WINDOW, [v], [".npy"] * 2, "--memory-limit=64M")
    counts = np.minimum(np.arange(1, tokens + 1), window)
    sums, shares = (np.cumsum([0, *each]) for each in (widen(v[:, 0]), 1 / counts))
    rows = np.arange(tokens)
    np.testing.assert_allclose(y[:, 0], (sums[rows + 1] - sums[rows + 1 - counts]) / counts, 1e-5)
    ends = np.minimum(rows + window, tokens)
    np.testing.assert_allclose(dv[:, 0], shares[ends] - shares[rows], 1e-4)


@pytest.mark.parametrize(("element", "tolerance"), [("f32", 5e-5), ("f16", 3e-3)])
def test_a_strip_longer_than_a_run_of_tiles(sparse_run, device, element, tolerance):
    """The largest score comes late for some queries, so the earlier runs must be scaled."""
    rng = np.random.default_rng(0)
    keys, queries = 270_000, 512
    q = np.tile(np.float32([[1.0], [-1.0]]), (2, queries // 2, 1))
    k = np.tile(np.linspace(-2, 2, keys, dtype=np.float32)[:, None], (2, 1, 1))
    v, dy = rng.random((2, keys, 1), np.float32) + k, np.ones_like(q)
    bounds = np.zeros((2, queries, 1), np.int64)
    inputs = [q, k, v, np.zeros((2, keys), np.float32), dy, bounds, bounds + keys, dy]
    y, dq = evaluate(sparse_run, PADDED, inputs, element, "--memory-limit=128M")[:2]
    for head in range(2):
        two = [widen(each[head]) for each in (q[:, :2], k, v)]
        wanted = with_gradients(*two, 0, 0, np.ones((2, keys), bool), np.ones((2, 1)))
        np.testing.assert_allclose(y[head, -2:], wanted[0], tolerance)
        np.testing.assert_allclose(dq[head, -2:], wanted[1], 2 * tolerance)


@pytest.mark.parametrize("name", ["matmul", "masked_matmul", "attention"])
def test_the_samples_of_the_table_reach_the_tiles(sparse_run, device, name):
    """Tiles add in another order than rows do, or round to TF32, which shows in the last bits."""
    op = next(each for each in RECORDS if each.name == name)
    samples = [each for each in op.samples if each.is_large]
    pack = Pack([Instance(op, each, "f32", static=0).value_job() for each in samples])
    results = [
        [getattr(first, "values", first) for first, *_ in pack.evaluate(sparse_run, mode)]
        for mode in (ON_TILES, BY_ROWS)
    ]
    assert any(not np.array_equal(a, b, equal_nan=True) for a, b in zip(*results, strict=True))


LAYER = """
!a = !sparse.csr<?x?xf32>
!x = tensor<?x?xf32>
func.func @main(%a: !a, %x: !x, %b: tensor<?xf32>) -> !x {
  %y = sparse.matmul %a, %x : (!a, !x) -> !x
  %z = sparse.add %y, %b : (!x, tensor<?xf32>) -> !x
  %r = sparse.relu %z : !x
  return %r : !x
}"""


@pytest.mark.parametrize(
    ("fill", "shape", "env"),
    [
        (band(20, 70), (300, 200, 333), CHEAP_TILES),
        (uniform(0.16), (200, 1000, 530), {}),
        (uniform(0.9), (200, 300, 1100), {}),
    ],
    ids=["tiles_and_empty_rows", "slabs", "dense"],
)
def test_a_bias_and_a_relu_after_a_product(sparse_run, device, fill, shape, env):
    rng = np.random.default_rng(0)
    mask = fill(rng, shape[:2])
    a = Sparse.at(mask, rng.standard_normal(mask.shape, np.float32), "csr")
    x, b = rng.standard_normal(shape[1:], np.float32), rng.standard_normal(shape[2], np.float32)
    # In one of these columns `relu` hides the Inf from the first row.
    x[mask[0].argmax(), :2] = np.inf, -np.inf
    [got] = sparse_run.evaluate(LAYER, [a, x, b], [".npy"], env=POISON | env)
    with np.errstate(invalid="ignore"):
        wanted = np.maximum(times_stored(widen(a.to_dense()), mask, widen(x)) + b, 0)
    np.testing.assert_allclose(got, wanted, atol=1e-4)


@pytest.mark.parametrize("element", ["f16", "bf16"])
@pytest.mark.parametrize(
    ("width", "env"),
    [
        *((width, {"SPARSE_DISABLE": "tiles"}) for width in (1, 7, 72)),
        (72, CHEAP_TILES),
        *((width, CHEAP_DENSE) for width in (72, 75)),
    ],
    ids=["vector", "narrow", "rows", "tiles", "two_of_four", "dense"],
)
def test_a_bias_is_added_to_the_rounded_product(sparse_run, device, element, width, env):
    """The sums are exact in `f32`, and most are too large to be so in 16 bits."""
    rng, dtype = np.random.default_rng(0), DTYPES[element]
    mask = band(20, 300)(rng, (200, 700)) | (np.arange(200) == 9)[:, None]
    a, x, b = (rng.integers(-40, 40, shape) for shape in (mask.shape, (700, width), width))
    inputs = [Sparse.at(mask, a.astype(dtype), "csr"), x.astype(dtype), b.astype(dtype)]
    [got] = sparse_run.evaluate(LAYER.replace("f32", element), inputs, [".npy"], env=POISON | env)
    rounded = widen(((a * mask) @ x).astype(np.float32).astype(dtype))
    np.testing.assert_array_equal(widen(got), widen(np.maximum(rounded + b, 0).astype(dtype)))
