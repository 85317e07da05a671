"""What a Jacobian costs, how often it is planned, and that custom gradients and effects hold."""

import collections

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from support.values import Sparse

ALIASES = "!v = tensor<?xf64>\n!r = tensor<f64>\n!s = !sparse.csr<?x?xf64>\n!i = tensor<?xi64>\n"
PRODUCT = """
func.func private @f(%x: !v, %a: !s) -> !v {
  %y = sparse.matmul %a, %x : (!s, !v) -> !v
  return %y : !v
}
func.func @main(%x: !v, %a: !s) -> !s {
  %y, %j = sparse.jacobian @f(%x, %a) : (!v, !s) -> (!v, !s)
  return %j : !s
}"""


def calls_of(sparse_run):
    return collections.Counter(event["cat"] for event in sparse_run.trace())


def grid(side):
    path = scipy.sparse.diags_array([1.0] * 3, offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(path, path)


def bordered(side):
    """With a full row and a full column."""
    return scipy.sparse.block_array(
        [[grid(side), np.ones((side**2, 1))], [np.ones((1, side**2)), [[1]]]]
    )


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("matrix", "passes"),
    [
        (grid(5), 5),
        (grid(90), 5),
        (bordered(90), 7),
        (np.ones((2, 900)), 2),
        (np.ones((900, 2)), 2),
    ],
    ids=["small", "large", "bordered", "wide", "tall"],
)
def test_takes_as_few_passes_as_can_be(sparse_run, device, matrix, passes):
    entries = scipy.sparse.csr_array(matrix).sorted_indices().tocoo()
    values = np.random.default_rng(0).normal(size=entries.nnz)
    a = Sparse(np.stack(entries.coords).astype(np.int64), values, entries.shape, "csr")
    inputs = [np.zeros(a.shape[1]), a]
    (found,) = sparse_run.evaluate(ALIASES + PRODUCT, inputs, [".npz"], "--profile=trace.json")
    assert_array_equal(found.coords, a.coords)
    assert_array_equal(found.values, values)
    assert calls_of(sparse_run)["write_range"] == passes


NEWTON = """
func.func private @f(%x: !v, %index: !i) -> !v {
  sparse.print %index {label = "called"} : !i
  %other = sparse.gather %x, %index : (!v, !i) -> !v
  %cube = sparse.pow %x, 3 : !v
  %sum = sparse.add %cube, %other : !v
  %y = sparse.subtract %sum, 10 : !v
  return %y : !v
}
func.func @main(%start: !v, %index: !i) -> !v {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %steps = arith.constant 8 : index
  %root = scf.for %step = %zero to %steps step %one iter_args(%x = %start) -> !v {
    %y, %j = sparse.jacobian @f(%x, %index) : (!v, !i) -> (!v, !s)
    %change = sparse.solve %j, %y : (!s, !v) -> !v
    %next = sparse.subtract %x, %change : !v
    scf.yield %next : !v
  }
  return %root : !v
}"""


@pytest.mark.parametrize("level", [(), ("-O0",)], ids=["optimised", "O0"])
def test_newton_plans_once_and_prints_once_a_step(sparse_run, device, level):
    """Under -O0 nothing leaves the loop, so each step finds the plans as a later call would."""
    rng = np.random.default_rng(0)
    flags = sparse_run.input_flags([rng.uniform(2, 3, 500), rng.integers(500, size=500)])
    done = sparse_run(ALIASES + NEWTON, *flags, "--output=x.npy", "--profile=trace.json", *level)
    assert_allclose(np.load(sparse_run.folder / "x.npy"), 2)
    assert done.stderr.count("called") == 8
    assert calls_of(sparse_run)["plan_own_dependence"] == 1
    colourings = [event for event in sparse_run.trace() if event["cat"] == "plan_colour"]
    assert sum(event["args"]["bytes"] > 0 for event in colourings) == 1


# The function is elementwise, but its rule says that result i moves with argument index[i].
CUSTOM = """
func.func private @rounded(%x: !v, %index: !i) -> !v attributes {sparse.vjp = @rule} {
  %y = sparse.round %x : !v
  return %y : !v
}
func.func private @rule(%x: !v, %index: !i, %y: !v, %dy: !v) -> !v {
  %scaled = sparse.multiply %dy, %x : !v
  %dx = sparse.gather_grad %x, %index, %scaled : (!v, !i, !v) -> !v
  return %dx : !v
}
func.func private @twice(%index: !i, %x: !v) -> !v {
  %y = func.call @rounded(%x, %index) : (!v, !i) -> !v
  %z = func.call @rounded(%y, %index) : (!v, !i) -> !v
  return %z : !v
}
func.func private @total(%x: !v, %index: !i) -> !r {
  %y, %j = sparse.jacobian @rounded(%x, %index) : (!v, !i) -> (!v, !s)
  %squares = sparse.square %j : !s
  %sum = sparse.sum %squares : (!s) -> !r
  return %sum : !r
}
func.func @main(%x: !v, %index: !i) -> (!s, !sparse.coo<4x4xf64>, !v) {
  %y, %j = sparse.jacobian @rounded(%x, %index) : (!v, !i) -> (!v, !s)
  %z, %k = sparse.jacobian @twice(%index, %x) {wrt = [1]} : (!i, !v) -> (!v, !sparse.coo<4x4xf64>)
  %sum, %dx = sparse.grad @total(%x, %index) : (!v, !i) -> (!r, !v)
  return %j, %k, %dx : !s, !sparse.coo<4x4xf64>, !v
}"""


def test_a_custom_gradient_decides_the_pattern(sparse_run, device):
    x, index = np.array([1.2, -2.4, 0.0, 3.1]), np.array([2, 0, 3, 3])
    once, twice, dx = sparse_run.evaluate(ALIASES + CUSTOM, [x, index], [".npz", ".npz", ".npy"])
    moves = np.eye(4)[index]
    assert_array_equal(once.mask, moves)
    assert_allclose(once.to_dense(), np.diag(x) @ moves)
    assert_array_equal(twice.mask, moves @ moves)
    assert_allclose(twice.to_dense(), np.diag(x.round()) @ moves @ np.diag(x) @ moves)
    assert_allclose(dx, 2 * x)


def test_a_declared_size_is_checked(sparse_run):
    flags = sparse_run.input_flags([np.ones(3), np.arange(3)])
    assert "4x4" in sparse_run.error(ALIASES + CUSTOM, *flags)
