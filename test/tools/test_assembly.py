"""Equal indices give the earlier pattern with its plans, and new ones leave nothing behind."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

SIZE = 3000
GRAPH = """
!v = tensor<?xf64>
!s = !sparse.csr<?x?xf64>
!i = tensor<?xi64>
func.func @main(%offsets: !i, %all: tensor<?x?xi64>, %values: !v, %b: !v, %shape: !i) -> !v {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %steps = tensor.dim %all, %zero : tensor<?x?xi64>
  %y = scf.for %step = %zero to %steps step %one iter_args(%x = %b) -> !v {{
    %number = sparse.cast %step : (index) -> tensor<i64>
    %indices = sparse.gather %all, %number : (tensor<?x?xi64>, tensor<i64>) -> !i
    {assemble}
    %next = sparse.solve %a, %x : (!s, !v) -> !v
    scf.yield %next : !v
  }}
  return %y : !v
}}"""
ASSEMBLE = {
    "from_coo": """%coords = sparse.reshape %indices : (!i) -> tensor<2x?xi64>
    %a = sparse.from_coo %coords, %values, %shape : (tensor<2x?xi64>, !v, !i) -> !s""",
    "from_csr": "%a = sparse.from_csr %offsets, %indices, %values, %shape : (!i, !i, !v, !i) -> !s",
}


def solve_in_turn(sparse_run, op, permutations):
    """Each step assembles a permutation matrix, and finds its plans as a later call would."""
    rows, b = np.arange(SIZE), np.random.default_rng(0).normal(size=SIZE)
    indices = [np.r_[rows, each] if op == "from_coo" else each for each in permutations]
    inputs = [np.arange(SIZE + 1), np.array(indices), np.ones(SIZE), b, np.array([SIZE, SIZE])]
    graph = GRAPH.format(assemble=ASSEMBLE[op])
    (found,) = sparse_run.evaluate(graph, inputs, [".npy"], "--profile=trace.json")
    for each in permutations:
        b = b[np.argsort(each)]
    assert_allclose(found, b)
    return sparse_run.trace()


@pytest.mark.parametrize("op", ASSEMBLE)
def test_equal_indices_are_sorted_and_analysed_once(sparse_run, device, op):
    first = np.random.default_rng(0).permutation(SIZE)
    # Nearly the same, so that only a comparison of all elements tells them apart.
    second = first[np.r_[0, 2, 1, 3:SIZE]]
    events = solve_in_turn(sparse_run, op, [first, first, first, second, second, first])
    # The analysis takes the host's memory, which the profile sees only there.
    for plan in [f"plan_{op}", "plan_eliminate"][: 1 + (device == "cpu")]:
        is_made = [event["args"]["bytes"] > SIZE for event in events if event["cat"] == plan]
        assert [is_made[step] for step in (0, 1, 2, 4)] == [True, False, False, False]


def test_indices_that_never_repeat_do_not_pile_up(sparse_run, device):
    permutations = [np.random.default_rng(seed).permutation(SIZE) for seed in range(12)]
    events = solve_in_turn(sparse_run, "from_coo", permutations)
    live = [event["args"]["live_bytes"] for event in events if event["cat"] == "plan_from_coo"]
    assert max(live[2:]) <= live[0] + 8 * SIZE
