"""What is only read at a mask costs the mask's entries. Whole, each value here takes gigabytes."""

from dataclasses import replace

import numpy as np
import pytest
from support.jobs import OPTIMISED, UNOPTIMISED, run_jobs
from support.values import Sparse

from cases.notation import ALIASES, GRAPHS, graph_case, main, star

SIZE = 100_000
LIMIT = "--memory-limit=400M"
RNG = np.random.default_rng(0)
ROWS, COLUMNS = np.arange(SIZE), RNG.permutation(SIZE)
MASK = Sparse(np.array([ROWS, COLUMNS]), RNG.standard_normal(SIZE, np.float32), (SIZE, SIZE), "csr")
U, V = RNG.standard_normal((2, SIZE, 4), np.float32)
SCORES = np.sum(U.astype(np.float64) * V[COLUMNS], 1)

PRODUCT = "%vt = sparse.transpose %v : !matrix\n%p = sparse.matmul %u, %vt : !matrix\n"
# Each makes `%d` from `%u`, `%v`, the mask `%a` and its copy `%b`; with its values at the mask.
DENSE_VALUES = {
    "concat": (
        """%uu = sparse.concat %u, %u {axis = 1} : !matrix
        %vv = sparse.concat %v, %v {axis = 1} : !matrix
        %low = sparse.slice %uu, 0, 7 : !matrix
        %high = sparse.slice %uu, 7, 1000000 : !matrix
        %all = sparse.concat %low, %high : !matrix
        %vt = sparse.transpose %vv : !matrix
        %d = sparse.matmul %all, %vt : !matrix""",
        2 * SCORES,
    ),
    "a size argument": (
        """%half = arith.constant dense<0.5> : !scalar
        %w = sparse.broadcast %half, %n, %n : (!scalar, tensor<i64>, tensor<i64>) -> !matrix
        %x = sparse.broadcast %half, %n : (!scalar, tensor<i64>) -> tensor<?x4xf32>
        %vt = sparse.transpose %v : !matrix
        %p = sparse.matmul %x, %vt : (tensor<?x4xf32>, !matrix) -> !matrix
        %d = sparse.add %p, %w : !matrix""",
        0.5 * V[COLUMNS].sum(1) + 0.5,
    ),
    "tensor.dim": (
        PRODUCT
        + """%c0 = arith.constant 0 : index
        %rows = tensor.dim %p, %c0 : !matrix
        %wide = arith.index_cast %rows : index to i64
        %size = tensor.from_elements %wide : tensor<i64>
        %last = sparse.dim %p {axis = 1} : (!matrix) -> tensor<i64>
        %same = sparse.reshape %p, %size, %last : (!matrix, tensor<i64>, tensor<i64>) -> !matrix
        %count = sparse.cast %rows : (index) -> !scalar
        %d = sparse.divide %same, %count : (!matrix, !scalar) -> !matrix""",
        SCORES / SIZE,
    ),
    "a static type": (
        f"""%vt = sparse.transpose %v : (!matrix) -> tensor<4x{SIZE}xf32>
        %p = sparse.matmul %u, %vt : (!matrix, tensor<4x{SIZE}xf32>) -> tensor<{SIZE}x{SIZE}xf32>
        %t = sparse.tanh %p : tensor<{SIZE}x{SIZE}xf32>
        %d = tensor.cast %t : tensor<{SIZE}x{SIZE}xf32> to !matrix""",
        np.tanh(SCORES),
    ),
    "a transpose": (
        "%ut = sparse.transpose %u : !matrix\n%p = sparse.matmul %v, %ut : !matrix\n"
        "%s = sparse.sin %p : !matrix\n%d = sparse.transpose %s : !matrix",
        np.sin(SCORES),
    ),
    "a residual": (
        PRODUCT + "%d = sparse.subtract %p, %b : (!matrix, !csr) -> !matrix",
        SCORES - MASK.values,
    ),
    "another matrix filled in": (
        "%f = sparse.to_dense %b : (!csr) -> !matrix\n%d = sparse.cos %f : !matrix",
        np.cos(MASK.values),
    ),
    "an outer sum": (
        """%r = sparse.sum %u {axes = [1], keep_dims} : !matrix
        %c = sparse.sum %v {axes = [1]} : (!matrix) -> !vector
        %d = sparse.add %r, %c : (!matrix, !vector) -> !matrix""",
        U.sum(1) + V[COLUMNS].sum(1),
    ),
}


def at_mask(values, mask=MASK):
    return mask.with_values(np.asarray(values, np.float32))


def limited(sparse_run, *jobs, mode=OPTIMISED):
    run_jobs(sparse_run, list(jobs), replace(mode, flags=(*mode.flags, LIMIT)))


def job_of(text, inputs, wanted):
    return graph_case(text.removeprefix(ALIASES), inputs, wanted, rtol=1e-4, atol=1e-5)


def test_scores_of_two_slices(sparse_run, device):
    text = (GRAPHS / "mask-slice.mlir").read_text()
    limited(sparse_run, job_of(text, [MASK, np.r_[U, V]], [at_mask(SCORES)]))


@pytest.mark.parametrize("name", DENSE_VALUES)
def test_a_masked_dense_value(sparse_run, device, name):
    lines, values = DENSE_VALUES[name]
    arguments = "%a: !csr, %b: !csr, %u: !matrix, %v: !matrix, %n: tensor<i64>"
    text = main(arguments, "!csr", lines + "\n%y = sparse.mask_as %d, %a : (!matrix, !csr) -> !csr")
    limited(sparse_run, job_of(text, [MASK, MASK, U, V, np.array(SIZE)], [at_mask(values)]))


def test_one_product_under_a_batch_of_masks(sparse_run, device):
    batch = "!sparse.coo<?x?x?xf32>"
    text = main(
        f"%a: {batch}, %u: !matrix, %v: !matrix",
        batch,
        PRODUCT + f"%y = sparse.multiply %p, %a : (!matrix, {batch}) -> {batch}",
    )
    masks = Sparse(np.array([2 * ROWS // SIZE, ROWS, COLUMNS]), MASK.values, (2, SIZE, SIZE))
    limited(sparse_run, job_of(text, [masks, U, V], [at_mask(SCORES * MASK.values, masks)]))


def test_a_batch_of_products_as_heads(sparse_run, device):
    cube, hybrid = "tensor<?x?x?xf32>", "!sparse.csr<?x?x?xf32, dense_dims = 1>"
    lines = f"""%p = sparse.matmul %u, %v : {cube}
      %d = sparse.transpose %p {{permutation = [1, 2, 0]}} : {cube}
      %y = sparse.mask_as %d, %a : ({cube}, !csr) -> {hybrid}"""
    text = main(f"%a: !csr, %u: {cube}, %v: {cube}", hybrid, lines)
    inputs = [MASK, np.stack([U, 3 * U]), np.stack([V.T, V.T])]
    limited(sparse_run, job_of(text, inputs, [at_mask(np.stack([SCORES, 3 * SCORES], 1))]))


def test_a_sum_of_many_products_of_unrelated_sizes(sparse_run, device):
    terms = 40
    arguments = ", ".join(f"%u{k}: !matrix" for k in range(terms))
    lines = ["%vt = sparse.transpose %v : !matrix", "%t0 = sparse.matmul %u0, %vt : !matrix"]
    for k in range(1, terms):
        lines += [
            f"%p{k} = sparse.matmul %u{k}, %vt : !matrix",
            f"%t{k} = sparse.add %t{k - 1}, %p{k} : !matrix",
        ]
    lines += [f"%y = sparse.mask_as %t{terms - 1}, %a : (!matrix, !csr) -> !csr"]
    text = main(f"%a: !csr, %v: !matrix, {arguments}", "!csr", "\n".join(lines))
    inputs = [MASK, V, U, *[np.ones((1, 4), np.float32)] * (terms - 1)]
    want = SCORES + (terms - 1) * V[COLUMNS].sum(1, np.float64)
    limited(sparse_run, graph_case(text.removeprefix(ALIASES), inputs, [at_mask(want)], atol=1e-3))


def test_a_filled_in_row_is_stretched_over_the_mask(sparse_run, device):
    lines = """%f = sparse.to_dense %b : (!csr) -> !matrix
      %y = sparse.mask_as %f, %a : (!matrix, !csr) -> !csr"""
    row = Sparse.at(U[None, :, 0] > 0, U[None, :, 0], "csr")
    want = at_mask(np.maximum(U[COLUMNS, 0], 0))
    limited(sparse_run, job_of(main("%a: !csr, %b: !csr", "!csr", lines), [MASK, row], [want]))


def star_with_triangles(nodes):
    """Leaves 1 and 2 are joined too, and 3 points to 4."""
    hub = star(nodes)
    coords = np.c_[hub.coords, [[1, 2, 3], [2, 1, 4]]]
    coords = coords[:, np.lexsort(coords[::-1])]
    return Sparse(coords, RNG.uniform(1, 2, coords.shape[1]).astype(np.float32), hub.shape, "csr")


def paths_at_edges(a):
    """The sum over the paths of two steps beside each edge, from each node's set of neighbours."""
    after, before = {}, {}
    for (i, j), value in zip(a.coords.T.tolist(), a.values.tolist(), strict=True):
        after.setdefault(i, {})[j] = before.setdefault(j, {})[i] = value
    return np.array(
        [
            sum(
                after[i][k] * before[j][k]
                for k in min(after[i], before[j], key=len)
                if k in after[i] and k in before[j]
            )
            for i, j in a.coords.T.tolist()
        ]
    )


SQUARE = "%p = sparse.matmul %a, %a : !csr\n"
MASKED_SQUARES = {
    "multiply": (SQUARE + "%y = sparse.multiply %p, %a : !csr", lambda p, a: p * a),
    "multiply from the left": (SQUARE + "%y = sparse.multiply %a, %p : !csr", lambda p, a: p * a),
    "through elementwise ops": (
        SQUARE
        + "%h = sparse.multiply %p, 0.5 : !csr\n%c = sparse.cos %h : !csr\n"
        + "%y = sparse.multiply %c, %a : !csr",
        lambda p, a: np.cos(p / 2) * a,
    ),
    "through a transpose": (
        """%t = sparse.transpose %a : !csr
        %q = sparse.matmul %t, %t : (!csr, !csr) -> !coo
        %p = sparse.transpose %q : (!coo) -> !csr
        %y = sparse.multiply %p, %a : !csr""",
        lambda p, a: p * a,
    ),
}


@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_the_square_of_a_star_at_its_edges(sparse_run, device, mode):
    a = star_with_triangles(50_000)
    paths = paths_at_edges(a)
    reached = Sparse(a.coords[:, paths > 0], a.values[paths > 0], a.shape, "csr")
    jobs = [
        job_of(
            main("%a: !csr", "!csr", lines),
            [a],
            [at_mask(formula(paths[paths > 0], reached.values), reached)],
        )
        for lines, formula in MASKED_SQUARES.values()
    ]
    scaled = SQUARE + "%h = sparse.multiply %p, 2 : !csr\n%y = sparse.mask_as %h, %a : !csr"
    jobs.append(job_of(main("%a: !csr", "!csr", scaled), [a], [at_mask(2 * paths, a)]))
    limited(sparse_run, *jobs, mode=mode)


def test_a_dense_square_of_a_star_at_its_edges(sparse_run, device):
    a = star_with_triangles(50_000)
    lines = """%p = sparse.matmul %a, %a : (!csr, !csr) -> !matrix
      %y = sparse.multiply %p, %a : (!matrix, !csr) -> !csr"""
    limited(
        sparse_run,
        job_of(main("%a: !csr", "!csr", lines), [a], [at_mask(paths_at_edges(a) * a.values, a)]),
    )
