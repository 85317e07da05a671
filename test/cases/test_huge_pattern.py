"""A matrix of more than 2^31 stored entries, made on the device and checked in closed form.

It is block diagonal, and its value at row `i` and column `j` is `r[i] + c[j % SIDE]`. All sums are
integers that `f16` holds exactly.
"""

import numpy as np
import pytest

SIDE = 257
WIDTH = 4
HUGE = 32_600

GRAPH = """
!csr = !sparse.csr<?x?xf16>
!matrix = tensor<?x?xf16>
!vector = tensor<?xf16>
!sums = tensor<?xf32>

func.func private @product(%a: !csr, %x: !matrix) -> !matrix {
  %y = sparse.matmul %a, %x : (!csr, !matrix) -> !matrix
  return %y : !matrix
}

func.func @main(%offsets: tensor<?xi64>, %starts: tensor<?x1xi32>, %steps: tensor<1x?xi32>,
                %r: tensor<?x1xf16>, %c: tensor<1x?xf16>, %shape: tensor<2xi64>,
                %v: !vector, %x: !matrix, %dy: !matrix)
    -> (tensor<i64>, !vector, !sums, !sums, !matrix, !sums, !matrix) {
  %grid = sparse.add %starts, %steps : (tensor<?x1xi32>, tensor<1x?xi32>) -> tensor<?x?xi32>
  %columns = sparse.reshape %grid : (tensor<?x?xi32>) -> tensor<?xi32>
  %table = sparse.add %r, %c : (tensor<?x1xf16>, tensor<1x?xf16>) -> !matrix
  %values = sparse.reshape %table : (!matrix) -> !vector
  %a = sparse.from_csr %offsets, %columns, %values, %shape
      : (tensor<?xi64>, tensor<?xi32>, !vector, tensor<2xi64>) -> !csr
  %nnz = sparse.nnz %a : (!csr) -> tensor<i64>
  %av = sparse.matmul %a, %v : (!csr, !vector) -> !vector

  %weights = sparse.softmax %a : !csr
  %weighted = sparse.multiply %weights, %a : !csr
  %expectations = sparse.sum %weighted {axes = [1]} : (!csr) -> !sums

  %at = sparse.transpose %a : !csr
  %both = sparse.add %a, %at : !csr
  %both_sums = sparse.sum %both {axes = [1]} : (!csr) -> !sums

  %y, %da, %dx = sparse.vjp @product(%a, %x, %dy) {wrt = [0, 1]}
      : (!csr, !matrix, !matrix) -> (!matrix, !csr, !matrix)
  %da_sums = sparse.sum %da {axes = [1]} : (!csr) -> !sums
  return %nnz, %av, %expectations, %both_sums, %y, %da_sums, %dx
      : tensor<i64>, !vector, !sums, !sums, !matrix, !sums, !matrix
}"""


@pytest.mark.parametrize("blocks", [3, HUGE], ids=["small", "huge"])
def test_products_gradients_and_sums_match_their_closed_forms(request, sparse_run, device, blocks):
    if blocks == HUGE and not request.config.getoption("--huge"):
        pytest.skip("needs --huge, and a device with 80 GB")
    assert HUGE * SIDE * SIDE > 2**31
    size, rng = blocks * SIDE, np.random.default_rng(0)
    r, v, x, dy = (
        rng.integers(bound, size=(blocks, SIDE, width), dtype=np.int16)
        for bound, width in [(3, 1), (2, 1), (2, WIDTH), (2, WIDTH)]
    )
    c = rng.integers(3, size=(1, SIDE, 1), dtype=np.int16)
    inputs = [
        np.arange(size + 1) * SIDE,
        np.arange(size, dtype=np.int32)[:, None] // SIDE * SIDE,
        np.arange(SIDE, dtype=np.int32)[None],
        r.reshape(-1, 1).astype(np.float16),
        c.reshape(1, -1).astype(np.float16),
        np.array([size, size]),
        v.ravel().astype(np.float16),
        *(array.reshape(size, WIDTH).astype(np.float16) for array in (x, dy)),
    ]
    nnz, av, expectations, *exact = sparse_run.evaluate(GRAPH, inputs, [".npy"] * 7)

    def total(array):
        return array.sum(1, keepdims=True, dtype=np.int16)

    assert nnz == size * SIDE
    np.testing.assert_allclose(
        expectations, r.ravel() + (c * np.exp(c)).sum() / np.exp(c).sum(), rtol=2e-3
    )
    expected = [
        r * total(v) + total(c * v),
        SIDE * (r + c) + total(r) + total(c),
        r * total(x) + total(c * x),
        (dy * total(x)).sum(2),
        total(r * dy) + c * total(dy),
    ]
    for got, want in zip([av, *exact], expected, strict=True):
        assert np.array_equal(got.ravel(), want.ravel())
