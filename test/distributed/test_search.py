"""Ranks search replicated points, and refuse split ones."""

import numpy as np
from ops.search import knn_graph

SMOOTH = """
!rows = tensor<?x?xf64>
!pattern = !sparse.pattern<csr, ?x?>
!matrix = !sparse.csr<?x?xf64>
func.func @main(%points: !rows MARK, %x: !rows {sparse.shard = 0}) -> !rows {
  %near = sparse.knn_graph %points {k = 4} : (!rows) -> !pattern
  %a = sparse.full_like %near, 1.0 : (!pattern) -> !matrix
  %y = sparse.matmul %a, %x : (!matrix, !rows) -> !rows
  return %y : !rows
}"""
POINTS, FEATURES = np.random.default_rng(0).standard_normal((2, 50, 3))


def test_a_graph_of_replicated_points_multiplies_split_rows(on_ranks, device):
    (y,) = on_ranks(2).evaluate(SMOOTH.replace("MARK", ""), [POINTS, FEATURES], [".npy"])
    np.testing.assert_allclose(y, knn_graph(POINTS, k=4).to_dense() @ FEATURES)


def test_split_points_are_refused(on_ranks):
    run = on_ranks(2)
    graph = SMOOTH.replace("MARK", "{sparse.shard = 0}")
    message = run.error(graph, *run.input_flags([POINTS, FEATURES]))
    assert "graph.mlir:6" in message
    assert "a point's neighbours may be on any rank" in message
