"""Inputs of the kinds that other libraries got wrong, with their right results written out."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from support.compare import assert_close
from support.jobs import OPTIMISED, UNOPTIMISED, run_jobs
from support.values import DTYPES, Sparse

from cases.notation import ALIASES, coo, csr, f32, graph_case, op_case, vjp_case

INF = np.inf


def cancelled_entries_stay_and_get_gradients():
    for make in (coo, csr):
        x, y = make({(0, 0): 1, (1, 1): 2}), make({(0, 0): -1, (0, 1): 5})
        total = make({(0, 0): 0, (0, 1): 5, (1, 1): 2})
        dout = total.with_values(f32([10, 20, 30]))
        dx, dy = make({(0, 0): 10, (1, 1): 30}), make({(0, 0): 10, (0, 1): 20})
        yield vjp_case("add", [x, y], total, dout, {0: dx, 1: dy})
        yield op_case("add_grad", [x, y, dout], [dx, dy])


def equal_counts_are_not_equal_patterns():
    for make in (coo, csr):
        x, y = make({(0, 0): 1, (1, 1): 2}), make({(0, 1): 3, (1, 0): 4})
        yield op_case("add", [x, y], [make({(0, 0): 1, (0, 1): 3, (1, 0): 4, (1, 1): 2})])
        # The rows have equal lengths and the columns are equal, but not both at once.
        x, y = make({(0, 0): 1, (0, 1): 2}), make({(0, 0): 3, (1, 1): 4})
        yield op_case("add", [x, y], [make({(0, 0): 4, (0, 1): 2, (1, 1): 4})])


def a_stored_zero_stays_and_gets_a_gradient():
    x = coo({(0, 1): 0, (1, 1): 2})
    dout = x.with_values(f32([3, 4]))
    yield vjp_case("convert", [x], csr({(0, 1): 0, (1, 1): 2}), dout, {0: dout})
    flipped, dflipped = coo({(1, 0): 0, (1, 1): 2}), coo({(1, 0): 3, (1, 1): 4})
    yield vjp_case("transpose", [x], flipped, dflipped, {0: dout})
    yield vjp_case("full_like", [x, f32(0)], x.with_values(f32([0, 0])), dout, {1: f32(7)})
    product, dx = x.with_values(f32([0, 10])), x.with_values(f32([15, 20]))
    yield vjp_case("multiply", [x, f32(5)], product, dout, {0: dx})


def blocks_add_and_have_block_gradients():
    shape = (2, 2, 3)
    x = coo({(0, 0): [1, 2, 3], (1, 1): [4, 5, 6]}, shape)
    y = coo({(0, 0): [10, 20, 30], (1, 0): [7, 8, 9]}, shape)
    total = coo({(0, 0): [11, 22, 33], (1, 0): [7, 8, 9], (1, 1): [4, 5, 6]}, shape)
    dout = total.with_values(f32([[1, 2, 3], [4, 5, 6], [7, 8, 9]]))
    dx, dy = x.with_values(f32([[1, 2, 3], [7, 8, 9]])), y.with_values(f32([[1, 2, 3], [4, 5, 6]]))
    yield vjp_case("add", [x, y], total, dout, {0: dx, 1: dy})
    yield op_case("add_grad", [x, y, dout], [dx, dy])


def sparse_plus_dense_commutes():
    x, y, total = csr({(0, 1): 2, (1, 0): 3}), f32([[10, 20], [30, 40]]), f32([[10, 22], [33, 40]])
    yield op_case("add", [x, y], [total])
    yield op_case("add", [y, x], [total])
    text = """
    func.func @main(%x: !csr, %y: !matrix) -> (!matrix, !matrix) {
      %still_needed = sparse.negate %y : !matrix
      %total = sparse.add %x, %still_needed : (!csr, !matrix) -> !matrix
      return %total, %still_needed : !matrix, !matrix
    }"""
    yield graph_case(text, [x, -y], [total, y])


def repeats_are_added_before_any_op():
    twice = Sparse(np.zeros((2, 2), np.int64), f32([1, 2]), (2, 2))
    yield op_case("square", [twice], [coo({(0, 0): 9})])
    text = """
    func.func @main(%coords: tensor<2x?xi64>, %values: !vector, %shape: tensor<2xi64>) -> !coo {
      %x = sparse.from_coo %coords, %values, %shape
          : (tensor<2x?xi64>, !vector, tensor<2xi64>) -> !coo
      %y = sparse.square %x : !coo
      return %y : !coo
    }"""
    yield graph_case(text, [twice.coords, twice.values, np.array([2, 2])], [coo({(0, 0): 9})])


def constructors_sort_and_their_gradients_unsort():
    columns, values, shape = np.array([2, 0, 2, 1]), f32([1, 2, 4, 8]), np.array([2, 3])
    sums, gradient = {(0, 0): 2, (0, 2): 5, (1, 1): 8}, f32([20, 10, 20, 30])
    for name, indices, result in [
        ("from_coo", [np.array([[0, 0, 0, 1], columns])], coo(sums, (2, 3))),
        ("from_csr", [np.array([0, 3, 4]), columns], csr(sums, (2, 3))),
    ]:
        dout = result.with_values(f32([10, 20, 30]))
        yield vjp_case(name, [*indices, values, shape], result, dout, {len(indices): gradient})


def nothing_stored_gives_zero_gradients():
    for rows in (0, 2):
        a = Sparse.at(np.zeros((rows, 3), bool), np.zeros((rows, 3), np.float32), "csr")
        x, zeros = np.ones((3, 4), np.float32), np.zeros((rows, 4), np.float32)
        yield vjp_case("matmul", [a, x], zeros, zeros + 1, {0: a, 1: 0 * x})
        yield vjp_case("add", [a, f32([1, 2, 3])], a, a, {0: a, 1: f32([0, 0, 0])})
        yield vjp_case("softmax", [a], a, a, {0: a})
        yield vjp_case("max", [a], f32(0), f32(1), {0: a})


def an_empty_row_reduces_to_zero():
    a, x = csr({(0, 0): -1, (0, 1): -2}), f32([[1], [2]])
    for reduce, top in [("mean", -2.5), ("max", -1), ("min", -4)]:
        yield op_case("matmul", [a, x], [f32([[top], [0]])], {"reduce": reduce})


def softmax_survives_large_and_infinite_rows():
    x = csr({(0, 0): 1000, (0, 1): 1001, (1, 0): -INF, (1, 1): -INF})
    y, dout = x.with_values(f32([0.26894142, 0.73105858, 0, 0])), x.with_values(f32([1, 0, 1, 2]))
    dx = x.with_values(f32([0.19661193, -0.19661193, 0, 0]))
    yield vjp_case("softmax", [x], y, dout, {0: dx}, rtol=1e-6)
    x, y, dout, dx = (each.to_dense() for each in (x, y, dout, dx))
    yield vjp_case("softmax", [x], y, dout, {0: dx}, rtol=1e-6)


def gather_grad_takes_any_axis():
    x, dout = np.zeros((2, 3), np.float32), f32([[1, 2, 4], [8, 16, 32]])
    wanted = f32([[2, 0, 5], [16, 0, 40]])
    yield op_case("gather_grad", [x, np.array([2, 0, 2]), dout], [wanted], {"axis": -1})
    blocks = [np.stack([each, -each], -1) for each in (x, dout, wanted)]
    yield op_case(
        "gather_grad", [blocks[0], np.array([2, 0, 2]), blocks[1]], blocks[2:], {"axis": 1}
    )
    wanted = f32([[0, 3, 0], [0, 5, 0]])
    yield op_case("gather_grad", [x, np.array(1), f32([3, 5])], [wanted], {"axis": 1})


def gather_grad_wraps_negative_indices():
    for dtype in (np.int32, np.int64):
        inputs = [f32([9, 9, 9]), np.array([-1, 2, 0], dtype), f32([1, 2, 4])]
        yield op_case("gather_grad", inputs, [f32([4, 0, 3])])


def halves_accumulate_in_f32():
    for dtype in (DTYPES["f16"], DTYPES["bf16"]):
        for width in (1, 16):
            ones, total = np.ones((3072, width), dtype), np.full((1, width), 3072, dtype)
            row = Sparse.at(np.ones((1, 3072), bool), np.ones((1, 3072), dtype), "csr")
            yield op_case("gather_grad", [total, np.zeros(3072, np.int64), ones], [total])
            yield op_case("sum", [ones], [total[0]], {"axes": [0]})
            yield op_case("add_grad", [ones, total, ones], [ones, total])
            yield op_case("matmul", [row, ones], [total])
            yield op_case("matmul", [row.to_dense(), ones], [total])


def divide_grad_never_squares_the_divisor():
    x, y, out, dout = f32([6e25, 6e-25]), f32([2e25, 2e-25]), f32([3, 3]), f32([1, 1])
    dx, dy = f32([5e-26, 5e24]), f32([-1.5e-25, -1.5e25])
    yield vjp_case("divide", [x, y], out, dout, {0: dx, 1: dy}, rtol=1e-6)
    yield op_case("divide_grad", [x, y, out, dout], [dx, dy], rtol=1e-6)


def an_unused_division_by_zero_leaves_the_gradient_finite():
    text = """
    func.func private @f(%x: !vector, %zero: !vector) -> (!scalar, !vector) {
      %unused = sparse.divide %x, %zero : !vector
      %beside = sparse.divide %zero, %zero : !vector
      %only_returned = sparse.multiply %x, %beside : !vector
      %loss = sparse.sum %x : (!vector) -> !scalar
      return %loss, %only_returned : !scalar, !vector
    }
    func.func @main(%x: !vector, %zero: !vector) -> (!vector, !vector) {
      %loss, %nan, %dx, %dzero = sparse.grad @f(%x, %zero) {wrt = [0, 1]}
          : (!vector, !vector) -> (!scalar, !vector, !vector, !vector)
      return %dx, %dzero : !vector, !vector
    }"""
    yield graph_case(text, [f32([1, 2]), f32([0, 0])], [f32([1, 1]), f32([0, 0])])


def complex_division_conjugates_and_does_not_overflow():
    for dtype, scale in [(np.complex64, 1), (np.complex64, 1e20), (np.complex128, 1e200)]:
        x, y, out, dout, dx, dy = (
            np.array(value, dtype)
            for value in [
                (1 + 2j) * scale,
                (3 - 4j) * scale,
                -0.2 + 0.4j,
                1,
                (0.12 - 0.16j) / scale,
                (0.088 + 0.016j) / scale,
            ]
        )
        yield vjp_case("divide", [x, y], out, dout, {0: dx, 1: dy}, rtol=1e-6)
        yield op_case("divide_grad", [x, y, out, dout], [dx, dy], rtol=1e-6)


def a_zero_divisor_over_an_empty_column_is_harmless():
    x, y = csr({(0, 0): 2, (1, 2): 8}, (2, 3)), f32([2, 0, 4])
    out, ones = x.with_values(f32([1, 2])), x.with_values(f32([1, 1]))
    dx, dy = x.with_values(f32([0.5, 0.25])), f32([-0.5, 0, -0.5])
    yield vjp_case("divide", [x, y], out, ones, {0: dx, 1: dy})
    yield op_case("divide_grad", [x, y, out, ones], [dx, dy])
    yield vjp_case("divide", [x, y], out.to_dense(), f32([[1] * 3] * 2), {0: dx, 1: dy})


def an_absent_factor_beats_infinity():
    a, x = csr({(0, 0): 2, (1, 0): 3}), f32([[1, 2], [INF, np.nan]])
    yield op_case("matmul", [a, x], [f32([[2, 4], [3, 6]])])
    yield op_case("multiply", [a, csr({(0, 0): 4, (0, 1): INF})], [csr({(0, 0): 8})])
    da = csr({(0, 0): 1})
    dout, dx = f32([[1, INF], [np.nan, INF]]), f32([[2, 0], [0, 0]])
    yield vjp_case(
        "multiply", [csr({(0, 0): 2}), f32([[1, INF], [INF, INF]])], dx, dout, {0: da, 1: dx}
    )
    yield op_case("divide", [a, csr({(0, 0): 4})], [csr({(0, 0): 0.5, (1, 0): INF})])


def kinks_and_ties_have_the_gradients_of_pytorch():
    zero, one = f32([0]), f32([1])
    for name, attributes, slope in [
        ("abs", {}, 0),
        ("relu", {}, 0),
        ("leaky_relu", {"slope": 0.5}, 0.5),
    ]:
        yield vjp_case(name, [zero], zero, one, {0: slope * one}, attributes)
    yield vjp_case("maximum", [one, one], one, one, {0: one / 2, 1: one / 2})
    yield vjp_case("max", [f32([2, 1, 2, 2])], f32(2), f32(3), {0: f32([1, 0, 1, 1])})
    x = csr({(0, 0): 0, (1, 0): 5, (1, 1): 5})
    dx = x.with_values(f32([1, 0.5, 0.5]))
    yield vjp_case("min", [x], f32([0, 5]), f32([1, 1]), {0: dx}, {"axes": [1]})
    zeros = f32([0, 0])
    yield vjp_case("pow", [zeros, f32([0, 2])], f32([1, 0]), f32([1, 1]), {0: zeros, 1: zeros})
    origin = np.zeros(1, np.complex64)
    yield vjp_case("abs", [origin], zero, one, {0: origin})
    chosen = [np.array([True]), one, f32([np.nan])]
    yield vjp_case("select", chosen, one, f32([INF]), {1: f32([INF]), 2: zero})


def a_threshold_has_the_type_of_the_values():
    for dtype in (np.float32, np.float64, DTYPES["f16"], DTYPES["bf16"]):
        x = csr({(0, 0): 0.1, (0, 1): -0.1, (1, 0): -0.11}, dtype=dtype)
        yield op_case("prune", [x], [csr({(1, 0): -0.11}, dtype=dtype)], {"threshold": 0.1})


def linear_keys_pass_32_bits():
    shape, last = (70_000, 65_536), 69_999
    for make in (coo, csr):
        # Row 65,536 has the keys of row 0, if they are cut to 32 bits.
        x = make({(0, 5): 1, (65_536, 5): 2, (last, 65_535): 3}, shape)
        y = make({(0, 5): 10, (last, 0): 20, (last, 65_535): 30}, shape)
        total = make({(0, 5): 11, (65_536, 5): 2, (last, 0): 20, (last, 65_535): 33}, shape)
        yield op_case("add", [x, y], [total])
        yield op_case("multiply", [x, y], [make({(0, 5): 10, (last, 65_535): 90}, shape)])
        flipped = make({(5, 0): 1, (5, 65_536): 2, (65_535, last): 3}, shape[::-1])
        yield op_case("transpose", [x], [flipped])
        for wider in [(35_000, 131_072), (2, 35_000, 65_536), (70_000 * 65_536,)]:
            coords = np.unravel_index(np.ravel_multi_index(x.coords, shape), wider)
            reshaped = Sparse(np.array(coords), x.values, wider)
            yield op_case("reshape", [x, np.array(wider)], [reshaped])
            yield op_case("reshape", [reshaped, np.array(shape)], [x])
        yield op_case("from_coo", [x.coords[:, ::-1], x.values[::-1], np.array(shape)], [x])


def members_of_a_batch_differ_in_their_counts():
    positions = [(0, 1, 2), (1, 0, 0), (1, 0, 1), (1, 0, 2), (1, 1, 0), (1, 1, 2)]
    a = csr(dict(zip(positions, range(1, 7), strict=True)), (2, 2, 3))
    offsets, columns = np.array([0, 0, 1, 4, 6]), np.array([2, 0, 1, 2, 0, 2])
    yield op_case("from_csr", [offsets, columns, a.values, np.array(a.shape)], [a])
    yield op_case("add", [a, a], [a.with_values(2 * a.values)])
    yield op_case("sum", [a], [f32([1, 20])], {"axes": [1, 2]})
    flipped = {(b, j, i): v for (b, i, j), v in zip(positions, a.values, strict=True)}
    yield op_case("transpose", [a], [csr(flipped, (2, 3, 2))])
    ones, shares = a.with_values(f32([1] * 6)), f32([1, 1 / 3, 1 / 3, 1 / 3, 0.5, 0.5])
    yield op_case("softmax", [ones], [a.with_values(shares)], rtol=1e-6)
    x, y = f32([[[1], [10], [100]], [[2], [20], [200]]]), f32([[[0], [100]], [[864], [1210]]])
    da, dx = a.with_values(f32([100, 2, 20, 200, 2, 200])), f32([[[0], [0], [1]], [[7], [3], [10]]])
    yield vjp_case("matmul", [a, x], y, np.ones_like(y), {0: da, 1: dx})
    yield op_case("masked_matmul", [np.ones_like(y), x.transpose(0, 2, 1), a], [da])


CASES = [
    cancelled_entries_stay_and_get_gradients,
    equal_counts_are_not_equal_patterns,
    a_stored_zero_stays_and_gets_a_gradient,
    blocks_add_and_have_block_gradients,
    sparse_plus_dense_commutes,
    repeats_are_added_before_any_op,
    constructors_sort_and_their_gradients_unsort,
    nothing_stored_gives_zero_gradients,
    an_empty_row_reduces_to_zero,
    softmax_survives_large_and_infinite_rows,
    gather_grad_takes_any_axis,
    gather_grad_wraps_negative_indices,
    halves_accumulate_in_f32,
    divide_grad_never_squares_the_divisor,
    an_unused_division_by_zero_leaves_the_gradient_finite,
    complex_division_conjugates_and_does_not_overflow,
    a_zero_divisor_over_an_empty_column_is_harmless,
    an_absent_factor_beats_infinity,
    kinks_and_ties_have_the_gradients_of_pytorch,
    a_threshold_has_the_type_of_the_values,
    linear_keys_pass_32_bits,
    members_of_a_batch_differ_in_their_counts,
]


@pytest.mark.sanitize
@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_known_faults(sparse_run, device, mode):
    jobs = [replace(job, name=f"{case.__name__}: {job.name}") for case in CASES for job in case()]
    run_jobs(sparse_run, jobs, mode)


@pytest.mark.parametrize("suffix", [".mtx", ".npz"])
def test_a_stored_zero_survives_a_file(sparse_run, device, suffix):
    text = ALIASES + "func.func @main(%x: !csr) -> !csr { return %x : !csr }"
    x = csr({(0, 1): 0, (1, 1): 2})
    sparse_run(text, *sparse_run.input_flags([x]), f"--output=between{suffix}")
    (back,) = sparse_run.evaluate(text, [], [".npz"], f"--input=between{suffix}")
    assert_close(back, x)


def test_adding_different_shapes_names_both(sparse_run, device):
    job = op_case("add", [csr({(0, 0): 1}, (2, 3)), csr({(0, 0): 1}, (3, 3))], [csr({(0, 0): 2})])
    message = sparse_run.error(job.text, *sparse_run.input_flags(job.inputs))
    assert re.search(r"graph\.mlir:2\b.*\b2\D{1,3}3\b.*\b3\D{1,3}3\b", message)


def test_the_gradient_of_a_large_product_stays_small(sparse_run, device):
    size, rng = 1_000_000, np.random.default_rng(0)
    rows = np.repeat(np.arange(size), 3)
    columns = (rng.integers(size // 3, size=(size, 3)) + np.arange(3) * (size // 3)).ravel()
    a = Sparse(np.array([rows, columns]), rng.random(3 * size, np.float32), (size, size), "csr")
    x = rng.random((size, 8), np.float32)
    text = """
    func.func private @loss(%a: !csr, %x: !matrix) -> !scalar {
      %y = sparse.matmul %a, %x : (!csr, !matrix) -> !matrix
      %loss = sparse.sum %y : (!matrix) -> !scalar
      return %loss : !scalar
    }
    func.func @main(%a: !csr, %x: !matrix) -> (!csr, !matrix) {
      %loss, %da, %dx = sparse.grad @loss(%a, %x) {wrt = [0, 1]}
          : (!csr, !matrix) -> (!scalar, !csr, !matrix)
      return %da, %dx : !csr, !matrix
    }"""
    flags = "--benchmark=1", "--report=report.json"
    da, dx = sparse_run.evaluate(ALIASES + text, [a, x], [".npz", ".npy"], *flags)
    assert json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"] < 500e6
    assert_close(da, a.with_values(x.sum(1)[columns]), rtol=1e-5)
    column_sums = f32(np.bincount(columns, a.values, size))
    assert_close(dx, np.broadcast_to(column_sums[:, None], x.shape), rtol=1e-5)
