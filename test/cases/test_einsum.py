"""What an `einsum` costs follows the entries. Dense, each intermediate here takes gigabytes."""

from dataclasses import replace

import numpy as np
import pytest
from support import graph
from support.compare import assert_close
from support.jobs import OPTIMISED, UNOPTIMISED, run_jobs
from support.values import Sparse

from cases.notation import op_case, star, vjp_case

LIMIT = "--memory-limit=200M"
SIZE, FAR, RANK = 50_000, 10**12, 4
RNG = np.random.default_rng(0)
B, C, D = RNG.integers(-3, 4, (3, SIZE, RANK)).astype(np.float32)

each_mode = pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)


def summed(coords, values, shape):
    """The sparse value in which equal coordinates are added up."""
    distinct, places = np.unique(np.array(coords), axis=1, return_inverse=True)
    sums = np.zeros((distinct.shape[1], *values.shape[1:]), np.float32)
    np.add.at(sums, places.ravel(), values)
    return Sparse(distinct, sums, shape)


def tensor_of(*shape):
    """Few coordinates are in use along each axis, so that fibres hold several entries."""
    coords = [RNG.choice(RNG.integers(size, size=12), 500) for size in shape]
    return summed(coords, RNG.integers(1, 4, 500), shape)


def case(equation, inputs, want):
    return op_case("einsum", inputs, [want], {"equation": equation}, rtol=1e-5)


def limited(sparse_run, jobs, mode):
    run_jobs(sparse_run, jobs, replace(mode, flags=(*mode.flags, LIMIT)))


@each_mode
def test_tensor_times_factors(sparse_run, device, mode):
    x, tall = tensor_of(SIZE, SIZE, SIZE), tensor_of(FAR, SIZE, SIZE)
    (i, j, k), v = x.coords, x.values[:, None]

    def rows(index, terms):
        return summed([index], terms, (SIZE, RANK)).to_dense()

    jobs = [
        case("ijk,jr,kr->ir", [x, B, C], rows(i, v * B[j] * C[k])),
        case("ir,ijk,kr->jr", [B, x, C], rows(j, v * B[i] * C[k])),
        case("ir,jr,ijk->kr", [B, C, x], rows(k, v * B[i] * C[j])),
        case("ijk,ir,jr,kr->ijk", [x, B, C, D], x.with_values((v * B[i] * C[j] * D[k]).sum(1))),
        case("ijk,ia,jb,kc->abc", [x, B, C, D], np.einsum("ea,eb,ec->abc", v * B[i], C[j], D[k])),
        vjp_case(
            "einsum",
            [x, B, C],
            rows(i, v * B[j] * C[k]),
            D,
            {0: x.with_values((D[i] * B[j] * C[k]).sum(1)), 1: rows(j, v * D[i] * C[k])},
            {"equation": "ijk,jr,kr->ir"},
        ),
    ]
    (i, j, k), v = tall.coords, tall.values[:, None]
    every = [np.repeat(i, RANK), np.repeat(j, RANK), np.tile(np.arange(RANK), len(i))]
    jobs += [
        case("ijk,jr,kr->ir", [tall, B, C], summed([i], v * B[j] * C[k], (FAR, RANK))),
        case("ijk,kr->ijr", [tall, C], summed([i, j], v * C[k], (FAR, SIZE, RANK))),
        case("ijk,jr->ikr", [tall, B], summed([i, k], v * B[j], (FAR, SIZE, RANK))),
        case("ijk,kr->ijr", [tall, C], summed(every, (v * C[k]).ravel(), (FAR, SIZE, RANK))),
        case("ijk,k->ij", [tall, C[:, 0]], summed([i, j], v[:, 0] * C[k, 0], (FAR, SIZE))),
    ]
    limited(sparse_run, jobs, mode)


@each_mode
def test_sparse_operands_of_huge_dimensions(sparse_run, device, mode):
    x = tensor_of(10**9, 10**9, 10**9)
    (i, j, k), v = x.coords, x.values
    first, second = np.nonzero((j[:, None] == j) & (k[:, None] == k))
    gram = summed([i[first], i[second]], v[first] * v[second], (10**9, 10**9))
    fibres = summed([k], v, (10**9,))
    weights = fibres.values[np.searchsorted(fibres.coords[0], k)]
    jobs = [
        case("ijk,ljk->il", [x, x], gram),
        case("ijk->ki", [x], summed([k, i], v, (10**9, 10**9))),
        case("ijk,k->ij", [x, fibres], summed([i, j], v * weights, (10**9, 10**9))),
        case("ijk,k->ijk", [x, fibres], x.with_values(v * weights)),
        case("ijk,ijk->", [x, x], np.array(v @ v)),
    ]
    limited(sparse_run, jobs, mode)


@each_mode
def test_the_order_avoids_products_of_all_pairs(sparse_run, device, mode):
    a = star(SIZE)
    i, j = a.coords
    scores = (B[i] * C[j]).sum(1)
    twice = summed([i], summed([i], B[j], B.shape).to_dense()[j], B.shape).to_dense()
    jobs = [
        case("ik,jk,ij->ij", [B, C, a], a.with_values(scores)),
        case("ik,jk,ij->", [B, C, a], np.array(scores.sum())),
        case("i,j,ij->ij", [B[:, 0], C[:, 0], a], a.with_values(B[i, 0] * C[j, 0])),
        case("ij,jk,kl->il", [a, a, B], twice),
        # A star has no triangle, and its square is full.
        case("ij,jk,ik->", [a, a, a], np.array(0, np.float32)),
        case("ij,kj,k->i", [B, C, D[:, 0]], B @ (C.T @ D[:, 0])),
    ]
    limited(sparse_run, jobs, mode)


def test_a_frostt_file(sparse_run, device):
    x = tensor_of(FAR, SIZE, SIZE)
    lines = [f"3 {x.nnz}", f"{FAR} {SIZE} {SIZE}"]
    lines += [f"{i} {j} {k} {v}" for i, j, k, v in zip(*x.coords + 1, x.values, strict=True)]
    (sparse_run.folder / "x.tns").write_text("\n".join(lines) + "\n")
    i, j, k = x.coords
    want = summed([i], x.values[:, None] * B[j] * C[k], (FAR, RANK))
    arguments = graph.named("x", map(graph.type_of, [B, C, x]))
    result = ("%y", graph.type_of(want))
    line = graph.operation(["%y"], "einsum", arguments, {"equation": "jr,kr,ijk->ir"}, result[1:])
    text = graph.function("main", arguments, [line], [result])
    (got,) = sparse_run.evaluate(text, [B, C], [".npz"], "--input=x.tns", LIMIT)
    assert_close(got, want)


def test_sixteen_bits_are_rounded_once(sparse_run, device):
    big, signs = np.full((2, 2), 300, np.float16), np.array([1, -1], np.float16)
    stored = Sparse.at(np.ones((2, 2), bool), big)
    zeros = np.zeros(2, np.float16)
    small = np.full(2, 2.0**-8, np.float16)
    jobs = [
        case("ij,jk,k->i", [stored, big, signs], zeros),
        case("ij,ij->i", [big * signs, big], zeros),
        case("ij,ij->i", [Sparse.at(stored.mask, big * signs), stored], zeros),
        case("ij,i->i", [big * np.float16(200), small], np.full(2, 120_000 / 256, np.float16)),
    ]
    run_jobs(sparse_run, jobs)
