"""A value is paired with the entry that its caller has listed at the same place, or refused."""

import numpy as np
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_array_equal

from sparse_mlir import Error, Pattern

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

UNSORTED = [[1, 0], [0, 1]]


def graph(body, result="!m"):
    """`%p` is the pattern, `%w` a vector, and the body ends in `%y`."""
    return f"""
    !p = !sparse.pattern<csr, ?x?>
    !s = !sparse.csr<?x?xf64>
    !v = tensor<?xf64>
    !m = tensor<?x?xf64>
    !i = tensor<?xi64>
    func.func private @place(%p: !p, %w: !v) -> !s {{
      %a = sparse.with_values %p, %w : (!p, !v) -> !s
      return %a : !s
    }}
    func.func private @total(%w: !v, %p: !p) -> tensor<f64> {{
      %a = call @place(%p, %w) : (!p, !v) -> !s
      %sum = sparse.sum %a : (!s) -> tensor<f64>
      return %sum : tensor<f64>
    }}
    func.func private @double(%w: !v) -> !v {{
      %y = sparse.add %w, %w : !v
      return %y : !v
    }}
    func.func @main(%p: !p, %w: !v) -> {result} {{
      %ones = sparse.full_like %p, 1.0 : (!p) -> !s
      %indices = sparse.indices %p : (!p) -> tensor<2x?xi64>
      %first = arith.constant dense<0> : tensor<i64>
      %rows = sparse.gather %indices, %first : (tensor<2x?xi64>, tensor<i64>) -> !i
      {body}
      return %y : {result}
    }}"""


DENSE = "\n%y = sparse.to_dense %a : (!s) -> !m"
PLACE = "%a = sparse.with_values %p, %w : (!p, !v) -> !s" + DENSE

PAIRING = {
    "with_values": graph(PLACE),
    "call": graph("%a = call @place(%p, %w) : (!p, !v) -> !s" + DENSE),
    "grad": graph("%sum, %y = sparse.grad @total(%w, %p) : (!v, !p) -> (tensor<f64>, !v)", "!v"),
    "values": graph(
        """%v = sparse.values %ones : (!s) -> !v
        %scaled = sparse.multiply %v, %w : !v
        %a = sparse.with_values %p, %scaled : (!p, !v) -> !s"""
        + DENSE
    ),
    "scatter": graph(
        """%zeros = sparse.full_like %w, 0.0 : (!v) -> !v
        %y = sparse.scatter_add %zeros, %rows, %w : (!v, !i, !v) -> !v""",
        "!v",
    ),
    "loop": graph(
        """%c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %v = sparse.values %ones : (!s) -> !v
        %a, %unused = scf.for %i = %c0 to %c2 step %c1 iter_args(%b = %ones, %u = %v) -> (!s, !v) {
          %next = sparse.with_values %b, %u : (!s, !v) -> !s
          scf.yield %next, %w : !s, !v
        }"""
        + DENSE
    ),
}


@pytest.mark.parametrize("use", PAIRING)
def test_unsorted_entries_are_not_paired_with_a_dense_argument(compile_graph, use):
    main, pattern = compile_graph(PAIRING[use]).main, Pattern.from_coo(UNSORTED, (2, 2))
    matrix = scipy.sparse.coo_array(([10, 20], UNSORTED))
    for given in (pattern, pattern.with_values([10, 20]), matrix, matrix.tocsc()):
        with pytest.raises(
            Error, match=r"argument 0: .*unsorted.*pairs.* at <graph>:\d+.*coalesce"
        ):
            main(given, [10, 20])
    expected = {"grad": [1, 1], "scatter": [20, 10]}.get(use, [[0, 20], [10, 0]])
    assert_array_equal(main(pattern.coalesce(), [20, 10]), expected)


def test_handle_is_not_listed_in_another_order_but_a_matrix_is(compile_graph, device):
    main = compile_graph(graph("%y = sparse.add %rows, 0 : !i", "!i")).main
    with pytest.raises(Error, match="lists in a result"):
        main(Pattern.from_coo(UNSORTED, (2, 2)), [])
    assert list(main(scipy.sparse.coo_array(([10, 20], UNSORTED)), [])) == [0, 1]


@pytest.mark.parametrize(
    ("body", "result", "expected"),
    [
        (
            """%twice = call @double(%w) : (!v) -> !v
            %at_rows = sparse.gather %twice, %rows : (!v, !i) -> !v
            %v = call @double(%at_rows) : (!v) -> !v
            %a = call @place(%p, %v) : (!p, !v) -> !s"""
            + DENSE,
            "!m",
            [[0, 40], [80, 0]],
        ),
        (
            """%v = sparse.values %ones : (!s) -> !v
            %y = sparse.scatter_add %w, %rows, %v : (!v, !i, !v) -> !v""",
            "!v",
            [11, 21],
        ),
        (
            """%v = sparse.values %ones : (!s) -> !v
            %column = sparse.reshape %v : (!v) -> tensor<?x1xf64>
            %features = sparse.multiply %column, %w : (tensor<?x1xf64>, !v) -> !m
            %y = sparse.sum %features {axes = [0]} : (!m) -> !v""",
            "!v",
            [20, 40],
        ),
    ],
    ids=["through_indices", "degrees", "shared_weights"],
)
def test_graph_that_cannot_tell_takes_any_order(compile_graph, body, result, expected):
    main = compile_graph(graph(body, result)).main
    assert_array_equal(main(Pattern.from_coo(UNSORTED, (2, 2)), [10, 20]), expected)


def test_coordinates_are_in_the_order_of_the_values(compile_graph, device):
    listed = [[1, 0, 1], [2, 1, 2]]
    for coordinates in (listed, torch.tensor(listed, device=device)):
        pattern = Pattern.from_coo(coordinates, (2, 3))
        assert pattern.coordinates().tolist() == listed
        assert pattern.coalesce().coordinates().tolist() == [[0, 1], [1, 2]]
    assert Pattern.from_csr([0, 2], [2, 0], (1, 3)).coordinates().tolist() == [[0, 0], [2, 0]]


def test_pattern_of_a_tensor_is_in_the_order_of_its_values(device):
    dense = torch.tensor([[0.0, 20], [10, 0]], device=device)
    values = torch.tensor([10.0, 20], device=device)
    coo = torch.sparse_coo_tensor(UNSORTED, values, device=device, check_invariants=True)
    for tensor in (coo, dense.to_sparse_csc(), dense.to_sparse_bsc((1, 1))):
        for learns in (False, True):
            pattern = Pattern(tensor.requires_grad_(learns))
            assert torch.equal(pattern.with_values(values).to_coo().to_dense(), dense)


MEAN = """
!s = !sparse.csr<?x?xf64>
func.func @main(%edges: !sparse.pattern<csr, ?x?>, %x: tensor<?xf64>) -> tensor<?xf64> {
  %ones = sparse.full_like %edges, 1.0 : (!sparse.pattern<csr, ?x?>) -> !s
  %y = sparse.matmul %ones, %x {reduce = "mean"} : (!s, tensor<?xf64>) -> tensor<?xf64>
  return %y : tensor<?xf64>
}"""


def test_repeated_edge_is_not_dropped_in_silence(compile_graph, device):
    main, x, edges = compile_graph(MEAN).main, np.arange(4), [[0, 0, 0], [0, 0, 3]]
    for pattern in (Pattern.from_coo(edges, (1, 4)), Pattern.from_csr([0, 3], [0, 3, 0], (1, 4))):
        with pytest.raises(Error, match=r"argument 0: .*repeats.*coalesce"):
            main(pattern, x)
        assert list(main(pattern.coalesce(), x)) == [1.5]
    assert list(main(scipy.sparse.coo_array(([1, 1, 1], edges)), x)) == [1.5]
