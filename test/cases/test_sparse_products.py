"""Sparse times sparse: masks, shapes far too large to make dense, and the memory that it takes."""

import json
from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse
from ops.record import FLOATS
from support.compare import assert_close, assert_same_bits
from support.jobs import OPTIMISED, UNOPTIMISED, Mode, run_jobs
from support.values import DTYPES, Sparse

from cases.notation import ALIASES, coo, csr, f32, graph_case

WIDE = Mode("wide", (), {"SPARSE_WIDE_INDICES": "1", "SPARSE_DEBUG_MEMORY": "1"})


def with_gradients(body, types):
    """A graph that gives `%c`, which `body` makes of `%a`, `%b` and `%m`, and two gradients."""
    a, b, c = types
    return f"""
    func.func private @f(%a: {a}, %b: {b}, %m: {c}) -> {c} {{
      %p = sparse.matmul %a, %b : ({a}, {b}) -> {c}
      {body}
      return %c : {c}
    }}
    func.func @main(%a: {a}, %b: {b}, %m: {c}, %g: {c}) -> ({c}, {a}, {b}) {{
      %c, %da, %db = sparse.vjp @f(%a, %b, %m, %g) {{wrt = [0, 1]}}
          : ({a}, {b}, {c}, {c}) -> ({c}, {a}, {b})
      return %c, %da, %db : {c}, {a}, {b}
    }}"""


def a_product_is_canonical_and_can_be_added():
    """Row 0 reaches column 2 before column 0, and column 1 twice, where it cancels."""
    for make, type_ in [(coo, "!coo"), (csr, "!csr")]:
        a = make({(0, 0): 1, (0, 1): 2, (1, 1): 3})
        b = make({(0, 1): -8, (0, 2): 5, (1, 0): 6, (1, 1): 4}, (2, 3))
        other = make({(0, 0): 100, (1, 2): 200}, (2, 3))
        total = {(0, 0): 112, (0, 1): 0, (0, 2): 5, (1, 0): 18, (1, 1): 12, (1, 2): 200}
        c = make(total, (2, 3))
        da, db = a.with_values(f32([-1, 14, 44])), b.with_values(f32([2, 3, 14, 19]))
        text = with_gradients(f"%c = sparse.add %p, %m : {type_}", [type_] * 3)
        yield graph_case(text, [a, b, other, c.with_values(f32([1, 2, 3, 4, 5, 6]))], [c, da, db])


def an_absent_factor_beats_infinity():
    a, b = csr({(0, 0): np.inf, (0, 1): 2}), csr({(0, 0): 1, (1, 1): 3})
    c = csr({(0, 0): np.inf, (0, 1): 6})
    da, db = a.with_values(f32([1, 3])), b.with_values(f32([np.inf, 2]))
    text = with_gradients("%c = sparse.add %p, %m : !csr", ["!csr"] * 3)
    ones = c.with_values(f32([1, 1]))
    yield graph_case(text, [a, b, c.with_values(f32([0, 0])), ones], [c, da, db])


def whole_numbers(rng, shape, density=0.4):
    """Small enough for every sum to be exact."""
    return Sparse.at(rng.random(shape) < density, f32(rng.integers(1, 5, shape)))


def masked_case(a, b, mask, spread=lambda value: value):
    """`mask` is the cotangent too."""
    left, right, g = a.to_dense(), b.to_dense(), mask.to_dense()
    c = Sparse.at(mask.mask, left @ right)
    if left.ndim == 1:
        left, g = left[None], g[..., None, :]
    if right.ndim == 1:
        right, g = right[:, None], g[..., None]
    gradients = [
        Sparse.at(x.mask, full.reshape(-1, *x.shape).sum(0))
        for x, full in [(a, g @ right.swapaxes(-1, -2)), (b, left.swapaxes(-1, -2) @ g)]
    ]
    types = [f"!sparse.coo<{'?x' * x.ndim}f32>" for x in (a, b, mask)]
    text = with_gradients(f"%c = sparse.mask_as %p, %m : {types[2]}", types)
    return graph_case(text, [*map(spread, [a, b, mask, mask])], [*map(spread, [c, *gradients])])


def a_masked_product_has_gradients():
    rng = np.random.default_rng(0)
    for first, second in [
        ((9, 40), (40, 11)),
        ((30,), (30, 26)),
        ((2, 15, 30), (30,)),
        ((3, 5, 30), (3, 30, 6)),
        ((3, 5, 30), (30, 6)),
        ((5, 30), (3, 30, 6)),
    ]:
        a, b = whole_numbers(rng, first), whole_numbers(rng, second)
        shape = (a.to_dense() @ b.to_dense()).shape
        # A full mask is cheaper to take from the whole product.
        yield masked_case(a, b, whole_numbers(rng, shape, 0.9))
        yield masked_case(a, b, whole_numbers(rng, shape, 0.15))


def vast_dimensions_cost_nothing():
    def spread(x):
        steps = np.array([1] * (x.ndim - 2) + [10**11] * min(x.ndim, 2))
        return Sparse(x.coords * steps[:, None], x.values, tuple((x.shape * steps).tolist()))

    rng = np.random.default_rng(1)
    for first, second in [((9, 8), (8, 11)), ((9, 8), (8,)), ((2, 5, 7), (2, 7, 6))]:
        a, b = whole_numbers(rng, first, 0.3), whole_numbers(rng, second, 0.3)
        full = a.to_dense() @ b.to_dense()
        c = Sparse.at(full > 0, full)
        types = [f"!sparse.coo<{'?x' * x.ndim}f32>" for x in (a, b, c)]
        text = f"""
        func.func @main(%a: {types[0]}, %b: {types[1]}) -> {types[2]} {{
          %c = sparse.matmul %a, %b : ({types[0]}, {types[1]}) -> {types[2]}
          return %c : {types[2]}
        }}"""
        yield graph_case(text, [spread(a), spread(b)], [spread(c)])
        yield masked_case(a, b, whole_numbers(rng, full.shape), spread)


@pytest.mark.sanitize
@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED, WIDE], ids=lambda mode: mode.name)
def test_small_cases(sparse_run, device, mode):
    cases = [
        a_product_is_canonical_and_can_be_added,
        an_absent_factor_beats_infinity,
        a_masked_product_has_gradients,
        vast_dimensions_cost_nothing,
    ]
    run_jobs(sparse_run, [job for case in cases for job in case()], mode)


def test_a_product_with_to_dense_names_the_shapes_as_written(sparse_run):
    text = """
    func.func @main(%x: !matrix, %a: !csr) -> !matrix {
      %full = sparse.to_dense %a : (!csr) -> !matrix
      %y = sparse.matmul %x, %full : !matrix
      return %y : !matrix
    }"""
    flags = sparse_run.input_flags([np.ones((3, 6), np.float32), csr({(0, 0): 1}, (5, 7))])
    assert "cannot multiply 3x6 by 5x7" in sparse_run.error(ALIASES + text, *flags)


def from_scipy(matrix):
    entries = scipy.sparse.csr_array(matrix).sorted_indices().tocoo()
    return Sparse(np.array(entries.coords, np.int64), f32(entries.data), matrix.shape, "csr")


@pytest.mark.sanitize
def test_a_repeated_product_keeps_its_bits(sparse_run, device):
    """A product is replayed from notes: on the CPU from the second time on, and never with wide
    indices. A full row and a full column give single entries many terms."""
    rng = np.random.default_rng(0)
    distance = abs(np.subtract.outer(np.arange(400), np.arange(400)))
    mask = (distance % 50 < 4) & (distance < 110) & (rng.random(distance.shape) < 0.8)
    mask[7], mask[:, 9], mask[100] = True, True, False
    a = Sparse.at(mask, rng.standard_normal((400, 400, 2)))
    a.values[1000] = np.inf
    inputs = [a.astype(DTYPES[element]) for element in FLOATS]
    types = [f"!sparse.coo<?x?x2x{element}, dense_dims = 1>" for element in FLOATS]
    arguments = ", ".join(f"%a{i}: {type_}" for i, type_ in enumerate(types))
    body = "\n".join(f"%c{i} = sparse.matmul %a{i}, %a{i} : {t}" for i, t in enumerate(types))
    text = f"""
    func.func @main({arguments}) -> ({", ".join(types)}) {{
      {body}
      return %c0, %c1, %c2, %c3 : {", ".join(types)}
    }}"""
    first, again = (
        sparse_run.evaluate(text, inputs, [".npz"] * 4, *flags)
        for flags in [(), ("--benchmark=2", "--threads=3")]
    )
    wide = sparse_run.evaluate(text, inputs, [".npz"] * 4, env={"SPARSE_WIDE_INDICES": "1"})
    for got, want in zip(again + wide, first * 2, strict=True):
        assert_same_bits(got, want)
    head = scipy.sparse.csr_array((a.values[:, 1], a.coords), mask.shape)
    want = from_scipy(head @ head)
    assert_close(
        again[0].with_values(again[0].values[:, 1]), replace(want, layout="coo"), atol=1e-4
    )


def arrow(size):
    """The diagonal, the first row and the first column. Its square is full."""
    rest, first = np.arange(1, size), np.zeros(size - 1, np.int64)
    coords = np.r_[0, rest, first, rest], np.r_[0, rest, rest, first]
    return scipy.sparse.csr_array((np.ones(3 * size - 2, np.float32), coords))


@pytest.mark.parametrize("kind", ["far apart", "larger than its draft"])
def test_the_pattern_of_a_square(sparse_run, device, kind):
    if kind == "far apart":
        rng = np.random.default_rng(0)
        a = scipy.sparse.random_array((200_000,) * 2, density=1e-5, rng=rng, format="csr").ceil()
    else:
        a = arrow(1600)
    text = """
    func.func @main(%a: !csr) -> !csr {
      %c = sparse.matmul %a, %a : !csr
      return %c : !csr
    }"""
    (got,) = sparse_run.evaluate(ALIASES + text, [from_scipy(a)], [".npz"])
    assert_close(got, from_scipy(a @ a))


def measured(sparse_run, text, matrices, results):
    """The results and the peak of memory."""
    flags = "--benchmark=1", "--report=report.json", "--threads=64"
    inputs = [from_scipy(matrix) for matrix in matrices]
    got = sparse_run.evaluate(ALIASES + text, inputs, [".npz"] * results, *flags)
    return got, json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"]


def test_a_mask_spares_the_whole_product(sparse_run, device):
    size = 100_000
    a = arrow(size)
    text = with_gradients("%c = sparse.mask_as %p, %m : !csr", ["!csr"] * 3)
    got, peak = measured(sparse_run, text, [a] * 4, 3)
    # Each entry counts the neighbours that its row and its column share.
    counts = 2 * a
    counts[0, 0] = size
    for result in got:
        assert_close(result, from_scipy(counts))
    assert peak < 300 * a.nnz


@pytest.mark.parametrize("kind", ["hubs", "full blocks", "long rows"])
def test_memory_follows_entries_and_not_products(sparse_run, device, kind):
    rng = np.random.default_rng(0)
    if kind == "hubs":
        rows, columns = rng.permutation(3000)[(3000 * rng.random((2, 20_000)) ** 4).astype(int)]
        a = b = scipy.sparse.csr_array((np.ones(20_000, np.float32), (rows, columns)), (3000,) * 2)
    elif kind == "full blocks":
        a = b = scipy.sparse.csr_array(f32(rng.integers(1, 3, (300, 300))))
    else:
        a = scipy.sparse.csr_array(f32(rng.integers(3, size=(4, 9))))
        b = scipy.sparse.random_array((9, 700_000), density=0.02, rng=rng, format="csr").ceil()
    c = a @ b
    text = with_gradients("%c = sparse.multiply %p, 1.0 : !csr", ["!csr"] * 3)
    g = c.sign()
    got, peak = measured(sparse_run, text, [a, b, g, g], 3)
    for result, like, full in zip(got, [c, a, b], [c, g @ b.T, a.T @ g], strict=True):
        pattern = from_scipy(like)
        assert_close(result, pattern.with_values(f32(full.tocsr()[tuple(pattern.coords)])))
    assert peak < 120 * (a.nnz + b.nnz + c.nnz)
