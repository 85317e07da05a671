"""Graphs beside the same functions in PyTorch's own ops, for the tests of PyTorch's transforms."""

import torch

import sparse_mlir

MESSAGES = """
!rows = tensor<?x?xf64>
!index = tensor<?xi64>
func.func @main(%x: !rows, %w: !rows, %source: !index, %target: !index, %count: tensor<i64>)
    -> !rows {
  %from = sparse.gather %x, %source : (!rows, !index) -> !rows
  %weighted = sparse.multiply %from, %w : !rows
  %messages = sparse.sin %weighted : !rows
  %y = sparse.segment_reduce %messages, %target, %count {reduce = "sum"}
      : (!rows, !index, tensor<i64>) -> !rows
  return %y : !rows
}"""

#: A dense, a sparse and an integer result, and a scalar argument.
WEIGHTS = """
!matrix = !sparse.csr<?x?xf64>
!rows = tensor<?x?xf64>
func.func @main(%a: !matrix, %x: !rows, %scale: f64) -> (!rows, !matrix, tensor<i64>) {
  %factor = sparse.cast %scale : (f64) -> tensor<f64>
  %scaled = sparse.multiply %a, %factor : (!matrix, tensor<f64>) -> !matrix
  %weights = sparse.sin %scaled : !matrix
  %h = sparse.matmul %weights, %x : (!matrix, !rows) -> !rows
  %y = sparse.tanh %h : !rows
  %count = sparse.nnz %a : (!matrix) -> tensor<i64>
  return %y, %weights, %count : !rows, !matrix, tensor<i64>
}"""

SCORES = """
!pattern = !sparse.pattern<csr, ?x?>
!matrix = !sparse.csr<?x?xf64>
!rows = tensor<?x?xf64>
func.func @main(%edges: !pattern, %u: !rows, %v: !rows) -> !matrix {
  %scores = sparse.masked_matmul %u, %v, %edges : (!rows, !rows, !pattern) -> !matrix
  %squares = sparse.square %scores : !matrix
  return %squares : !matrix
}"""

UNSORTED_WITH_A_REPEAT = [[2, 0, 2, 1], [1, 2, 1, 0]]
UNSORTED = [[2, 0, 1], [1, 2, 0]]


def messages(x, w, source, target, count):
    return x.new_zeros(count, x.shape[1]).index_add(0, target, (x[source] * w).sin())


def filled(coordinates, values, shape):
    return values.new_zeros(shape).index_put(tuple(coordinates), values, accumulate=True)


def make_twins(name, bridge, device):
    """Ours and PyTorch's function from a `[3, 2]` and a `[4]` tensor to one tensor."""
    edges = torch.tensor(UNSORTED_WITH_A_REPEAT, device=device)
    if name == "messages":
        function = bridge(MESSAGES)
        return (
            lambda x, w: function(x, w[:, None], edges[0], edges[1], 4),
            lambda x, w: messages(x, w[:, None], edges[0], edges[1], 4),
        )
    if name == "weights":
        function, pattern = bridge(WEIGHTS), sparse_mlir.Pattern.from_coo(edges, (3, 3))

        def ours(x, w):
            y, weights, count = function(pattern.with_values(w), x, x[0, 0])
            return torch.cat([y.flatten(), weights.values * count])

        def theirs(x, w):
            weights = (filled(edges, w, (3, 3)) * x[0, 0]).sin()
            return torch.cat([(weights @ x).tanh().flatten(), weights[[0, 1, 2], [2, 0, 1]] * 3])

        return ours, theirs
    # Its indices are NumPy's.
    function, pattern = bridge(SCORES), sparse_mlir.Pattern.from_coo(UNSORTED, (3, 3))
    return (
        lambda x, w: function(pattern, x * w[:2], x.T).values,
        lambda x, w: ((x * w[:2]) @ x.T)[[0, 1, 2], [2, 0, 1]] ** 2,
    )
