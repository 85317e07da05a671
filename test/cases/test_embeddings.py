"""Gradients that hold only the gathered rows of a table, and updates that cost only those."""

import numpy as np
import pytest
from support.jobs import OPTIMISED, UNOPTIMISED, run_jobs
from support.values import Sparse

from cases.notation import ALIASES, f32, graph_case

TYPES = """
!rows = !sparse.coo<?x?xf32, dense_dims = 1>
!ids = tensor<?xi64>
"""
ENERGY = """
func.func private @energy(%t: !matrix, %ids: !ids) -> !scalar {
  %rows = sparse.gather %t, %ids : (!matrix, !ids) -> !matrix
  %squares = sparse.square %rows : !matrix
  %sum = sparse.sum %squares : (!matrix) -> !scalar
  return %sum : !scalar
}"""
TABLE = f32(np.arange(24).reshape(8, 3) - 5)


def ids(*values):
    return np.array(values, np.int64)


def energy_gradient(*lists):
    counts = np.bincount(np.concatenate(lists) % len(TABLE), minlength=len(TABLE))
    return Sparse.at(counts > 0, f32(2 * counts[:, None] * TABLE))


def gradient_case(body, first, second, wanted):
    """`body` makes `%loss` of `%t`, `%first` and `%second`."""
    text = f"""{TYPES}{ENERGY}
    func.func private @f(%t: !matrix, %first: !ids, %second: !ids) -> !scalar {{
      {body}
      return %loss : !scalar
    }}
    func.func @main(%t: !matrix, %first: !ids, %second: !ids) -> !rows {{
      %loss, %g = sparse.grad @f(%t, %first, %second) : (!matrix, !ids, !ids) -> (!scalar, !rows)
      return %g : !rows
    }}"""
    return graph_case(text, [TABLE, first, second], [wanted])


def gradient_cases():
    both = """
      %a = func.call @energy(%t, %first) : (!matrix, !ids) -> !scalar
      %b = func.call @energy(%t, %second) : (!matrix, !ids) -> !scalar
      %frozen = sparse.stop_gradient %t : !matrix
      %c = sparse.sum %frozen : (!matrix) -> !scalar
      %ab = sparse.add %a, %b : !scalar
      %loss = sparse.add %ab, %c : !scalar"""
    for lists in [(ids(6, 1, 6), ids(-2, 3)), (ids(), ids(0)), (ids(), ids())]:
        yield gradient_case(both, *lists, energy_gradient(*lists))

    # Each iteration shifts `%first` by an element of `%second`, and only even ones count.
    looped = """
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %count = tensor.dim %second, %c0 : !ids
      %zero = arith.constant dense<0.0> : !scalar
      %loss = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %zero) -> !scalar {
        %at = sparse.cast %i : (index) -> tensor<i64>
        %shift = sparse.gather %second, %at : (!ids, tensor<i64>) -> tensor<i64>
        %moved = sparse.add %first, %shift : (!ids, tensor<i64>) -> !ids
        %parity = arith.andi %i, %c1 : index
        %counts = arith.cmpi eq, %parity, %c0 : index
        %next = scf.if %counts -> !scalar {
          %term = func.call @energy(%t, %moved) : (!matrix, !ids) -> !scalar
          %more = sparse.add %sum, %term : !scalar
          scf.yield %more : !scalar
        } else {
          scf.yield %sum : !scalar
        }
        scf.yield %next : !scalar
      }"""
    yield gradient_case(looped, ids(0, 2), ids(0, 1, 2), energy_gradient(ids(0, 2, 2, 4)))
    yield gradient_case(looped, ids(0, 2), ids(), energy_gradient(ids()))

    # The gradient of the sum of a gradient, which is 2 for each time that a row is gathered.
    nested = """
      %e, %g = sparse.grad @energy(%t, %first) : (!matrix, !ids) -> (!scalar, !rows)
      %loss = sparse.sum %g : (!rows) -> !scalar"""
    twice = energy_gradient(ids(5, 2)).with_values(f32([[2] * 3, [4] * 3]))
    yield gradient_case(nested, ids(5, 2, 5), ids(), twice)

    # Static sizes, a table of rank 1, a cotangent, and a dense gradient beside the sparse one.
    text = """
    func.func private @f(%t: tensor<5xf32>, %ids: tensor<2x2xi32>) -> tensor<2x2xf32> {
      %y = sparse.gather %t, %ids : (tensor<5xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
      return %y : tensor<2x2xf32>
    }
    func.func @main(%t: tensor<5xf32>, %ids: tensor<2x2xi32>, %dy: tensor<2x2xf32>)
        -> (!sparse.coo<5xf32>, tensor<5xf32>) {
      %y, %g, %all = sparse.vjp @f(%t, %ids, %dy) {wrt = [0, 0]}
          : (tensor<5xf32>, tensor<2x2xi32>, tensor<2x2xf32>)
          -> (tensor<2x2xf32>, !sparse.coo<5xf32>, tensor<5xf32>)
      return %g, %all : !sparse.coo<5xf32>, tensor<5xf32>
    }"""
    inputs = [f32([0] * 5), np.array([[4, 1], [0, -1]], np.int32), f32([[1, 2], [0, 8]])]
    wanted = Sparse.of({(0,): 0, (1,): 2, (4,): 9}, (5,))
    yield graph_case(text, inputs, [wanted, wanted.to_dense()])


@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_gradients(sparse_run, device, mode):
    run_jobs(sparse_run, list(gradient_cases()), mode)


def training(update):
    """Three steps, on a table of ones and a state of twos, with other rows in each."""
    return f"""{ALIASES}{TYPES}{ENERGY}
    func.func @main(%shape: tensor<2xi64>, %start: !ids) -> !matrix {{
      %one = arith.constant dense<1.0> : !scalar
      %two = arith.constant dense<2.0> : !scalar
      %ones = sparse.broadcast %one, %shape : (!scalar, tensor<2xi64>) -> !matrix
      %twos = sparse.broadcast %two, %shape : (!scalar, tensor<2xi64>) -> !matrix
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %end:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %ones, %s = %twos, %ids = %start)
          -> (!matrix, !matrix, !ids) {{
        %loss, %g = sparse.grad @energy(%t, %ids) : (!matrix, !ids) -> (!scalar, !rows)
        {update}
        %later = sparse.add %ids, 1 : !ids
        scf.yield %t1, %s1, %later : !matrix, !matrix, !ids
      }}
      %table = sparse.gather %end#0, %start : (!matrix, !ids) -> !matrix
      %state = sparse.gather %end#1, %start : (!matrix, !ids) -> !matrix
      %both = sparse.add %table, %state : !matrix
      return %both : !matrix
    }}"""


MOMENTUM = """
    %old = sparse.mask_as %s, %g : (!matrix, !rows) -> !rows
    %gap = sparse.subtract %g, %old : !rows
    %move = sparse.multiply %gap, 0.25 : !rows
    %s1 = sparse.add %move, %s : (!rows, !matrix) -> !matrix
    %new = sparse.mask_as %s1, %g : (!matrix, !rows) -> !rows
    %t1 = sparse.subtract %t, %new : (!matrix, !rows) -> !matrix"""
SCATTER = """
    %own = sparse.gather %t, %ids : (!matrix, !ids) -> !matrix
    %s1 = sparse.scatter_add %s, %ids, %own : (!matrix, !ids, !matrix) -> !matrix
    %t1 = sparse.scatter_add %t, %ids, %one : (!matrix, !ids, !scalar) -> !matrix"""


def momentum(t, s, counts):
    s = np.where(counts > 0, s + (2 * counts * t - s) / 4, s)
    return np.where(counts > 0, t - s, t), s


def scatter(t, s, counts):
    return t + counts, s + counts * t


@pytest.mark.parametrize(("update", "reference"), [(MOMENTUM, momentum), (SCATTER, scatter)])
def test_step_costs_the_batch(sparse_run, device, update, reference):
    rows, start = 1_000_000, ids(7, 999_000, 8, 7)
    flags = ["--profile=trace.json"]
    (got,) = sparse_run.evaluate(training(update), [ids(rows, 2), start], [".npy"], *flags)
    t, s = np.ones(rows), np.full(rows, 2.0)
    for shift in range(3):
        t, s = reference(t, s, np.bincount(start + shift, minlength=rows))
    np.testing.assert_array_equal(got, np.column_stack([(t + s)[start]] * 2))

    # Only making the two tables takes as much as a bit for each row.
    events = sparse_run.trace()
    assert [e["name"] for e in events if e["args"]["bytes"] > rows / 8] == ["sparse.broadcast"] * 2
