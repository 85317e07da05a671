"""Gradients through calls, branches and loops, against closed forms and finite differences."""

import numpy as np
import pytest
from support import graph
from support.compare import assert_close, expect
from support.derivatives import STEPS, assert_gradient, random_direction, slope
from support.jobs import OPTIMISED, UNOPTIMISED, Job, run_jobs
from support.values import Sparse

ALIASES = """
!a = !sparse.csr<?x?xf64>
!v = tensor<?xf64>
!s = tensor<f64>
!n = tensor<i64>
"""

# Each body continues `@f(%a: !a, %b: !a, %x: !v, %count: !n)` and sets `%y: !v`.
PROLOGUE = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %integer = tensor.extract %count[] : !n
  %n = arith.index_cast %integer : i64 to index
"""

LAYER = """
func.func private @layer(%a: !a, %x: !v) -> !v {
  %product = sparse.matmul %a, %x : (!a, !v) -> !v
  %y = sparse.sin %product : !v
  return %y : !v
}
"""


def layer(a, x):
    return np.sin(a.to_dense() @ x)


def calls(a, b, x, n):
    """
    %h = func.call @layer(%a, %x) : (!a, !v) -> !v
    %g = func.call @layer(%b, %h) : (!a, !v) -> !v
    %y = func.call @layer(%a, %g) : (!a, !v) -> !v
    """
    return layer(a, layer(b, layer(a, x)))


def branch(a, b, x, n):
    """
    %few = arith.cmpi slt, %n, %c2 : index
    %y = scf.if %few -> !v {
      %h = func.call @layer(%a, %x) : (!a, !v) -> !v
      scf.yield %h : !v
    } else {
      %h = func.call @layer(%b, %x) : (!a, !v) -> !v
      %g = sparse.multiply %h, %x : !v
      scf.yield %g : !v
    }
    """
    return layer(a, x) if n < 2 else layer(b, x) * x


def loop(a, b, x, n):
    """
    %y = scf.for %i = %c0 to %n step %c1 iter_args(%h = %x) -> !v {
      %g = func.call @layer(%a, %h) : (!a, !v) -> !v
      %weight = sparse.cast %i : (index) -> !s
      %skip = sparse.multiply %x, %weight : (!v, !s) -> !v
      %next = sparse.add %g, %skip : !v
      scf.yield %next : !v
    }
    """
    h = x
    for i in range(n):
        h = layer(a, h) + i * x
    return h


def loop_that_swaps(a, b, x, n):
    """
    %y, %other, %p, %q = scf.for %i = %c1 to %n step %c2
        iter_args(%u = %x, %v = %x, %c = %a, %d = %b) -> (!v, !v, !a, !a) {
      %h = func.call @layer(%c, %v) : (!a, !v) -> !v
      scf.yield %h, %u, %d, %c : !v, !v, !a, !a
    }
    """
    u, v = x, x
    for _ in range(1, n, 2):
        u, v, a, b = layer(a, v), u, b, a
    return u


def loop_whose_pattern_grows(a, b, x, n):
    """
    %g = scf.for %i = %c0 to %n step %c1 iter_args(%c = %a) -> !a {
      %flipped = sparse.transpose %c : !a
      %bent = sparse.cos %flipped : !a
      %next = sparse.add %bent, %b : !a
      scf.yield %next : !a
    }
    %y = func.call @layer(%g, %x) : (!a, !v) -> !v
    """
    for _ in range(n):
        a = Sparse.at(a.mask.T | b.mask, np.cos(a.to_dense().T) * a.mask.T + b.to_dense())
    return layer(a, x)


def loop_whose_shape_shrinks(a, b, x, n):
    """
    %short = scf.for %i = %c0 to %n step %c1 iter_args(%h = %x) -> !v {
      %size = sparse.dim %h {axis = 0} : (!v) -> !n
      %fewer = sparse.subtract %size, 1 : !n
      %index = sparse.iota %fewer {axis = 0} : (!n) -> tensor<?xi64>
      %taken = sparse.gather %h, %index : (!v, tensor<?xi64>) -> !v
      %next = sparse.cos %taken : !v
      scf.yield %next : !v
    }
    %total = sparse.sum %short : (!v) -> !s
    %y = sparse.multiply %x, %total : (!v, !s) -> !v
    """
    h = x
    for _ in range(n):
        h = np.cos(h[:-1])
    return x * h.sum()


def nested_loops_with_a_branch(a, b, x, n):
    """
    %y = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %x) -> !v {
      %done = scf.for %j = %c0 to %i step %c1 iter_args(%inner = %outer) -> !v {
        %parity = arith.remui %j, %c2 : index
        %even = arith.cmpi eq, %parity, %c0 : index
        %chosen = scf.if %even -> !a {
          scf.yield %a : !a
        } else {
          scf.yield %b : !a
        }
        %next = func.call @layer(%chosen, %inner) : (!a, !v) -> !v
        scf.yield %next : !v
      }
      %mixed = sparse.add %done, %outer : !v
      %half = sparse.multiply %mixed, 0.5 : !v
      scf.yield %half : !v
    }
    """
    for i in range(n):
        inner = x
        for j in range(i):
            inner = layer(b if j % 2 else a, inner)
        x = (inner + x) / 2
    return x


def while_loop_that_watches_its_values(a, b, x, n):
    """
    %limit = sparse.cast %count : (!n) -> !s
    %zero = arith.constant dense<0.0> : !s
    %y, %spent = scf.while (%h = %x, %before = %zero) : (!v, !s) -> (!v, !s) {
      %g = sparse.cos %h : !v
      %cost = sparse.mean %g : (!v) -> !s
      %after = sparse.add %before, %cost : !s
      %below = sparse.compare %after, %limit {predicate = "lt"} : (!s, !s) -> tensor<i1>
      %again = tensor.extract %below[] : tensor<i1>
      scf.condition(%again) %g, %after : !v, !s
    } do {
    ^bb0(%g: !v, %after: !s):
      %h = func.call @layer(%a, %g) : (!a, !v) -> !v
      scf.yield %h, %after : !v, !s
    }
    """
    spent = 0
    while True:
        g = np.cos(x)
        spent += g.mean()
        if spent >= n:
            return g
        x = layer(a, g)


PROGRAMS = [
    calls,
    branch,
    loop,
    loop_that_swaps,
    loop_whose_pattern_grows,
    loop_whose_shape_shrinks,
    nested_loops_with_a_branch,
    while_loop_that_watches_its_values,
]

DERIVATIVES = """
func.func private @along(%a: !a, %b: !a, %x: !v, %count: !n, %ua: !a, %ux: !v)
    -> (!s, !s, !a, !a, !v) {
  %loss, %da, %db, %dx = sparse.grad @f(%a, %b, %x, %count) {wrt = [0, 1, 2]}
      : (!a, !a, !v, !n) -> (!s, !a, !a, !v)
  %pa = sparse.multiply %da, %ua : !a
  %px = sparse.multiply %dx, %ux : !v
  %sa = sparse.sum %pa : (!a) -> !s
  %sx = sparse.sum %px : (!v) -> !s
  %slope = sparse.add %sa, %sx : !s
  return %slope, %loss, %da, %db, %dx : !s, !s, !a, !a, !v
}
func.func @main(%a: !a, %b: !a, %x: !v, %count: !n, %ua: !a, %ux: !v)
    -> (!s, !a, !a, !v, !a, !a, !v) {
  %slope, %loss, %da, %db, %dx, %ha, %hb, %hx = sparse.grad @along(%a, %b, %x, %count, %ua, %ux)
      {wrt = [0, 1, 2]} : (!a, !a, !v, !n, !a, !v) -> (!s, !s, !a, !a, !v, !a, !a, !v)
  return %loss, %da, %db, %dx, %ha, %hb, %hx : !s, !a, !a, !v, !a, !a, !v
}
"""


def program_job(program, count):
    """The gradient and a Hessian-vector product. A program's docstring is its MLIR."""
    rng = np.random.default_rng(count)
    a, b = (Sparse.at(rng.random((7, 7)) < 0.3, rng.uniform(-1, 1, (7, 7)), "csr") for _ in "ab")
    arguments = [a, b, rng.uniform(-1, 1, 7)]
    along = {position: random_direction(rng, arguments[position]) for position in (0, 2)}
    arguments_text = [("%a", "!a"), ("%b", "!a"), ("%x", "!v"), ("%count", "!n")]
    epilogue = ["%squares = sparse.square %y : !v", "%loss = sparse.sum %squares : (!v) -> !s"]
    lines = [PROLOGUE, program.__doc__, *epilogue]
    text = ALIASES + LAYER + graph.function("f", arguments_text, lines, [("%loss", "!s")])

    def loss(values):
        return np.square(program(*values, count)).sum()

    def check(results):
        assert_close(results[0], np.array(loss(arguments)), rtol=1e-12)
        functions = {1: loss, 2: slope(loss, along, STEPS[2])}
        for order, gradients in [(1, results[1:4]), (2, results[4:])]:
            for position, (got, operand) in enumerate(zip(gradients, arguments, strict=True)):
                direction = random_direction(rng, operand)
                want = slope(functions[order], {position: direction}, STEPS[order])(arguments)
                bound = {1: 1e-7, 2: 1e-5}[order]
                assert_gradient(got, operand, direction, want, bound, bound * (1 + results[0]))

    inputs = [*arguments, np.array(count), a.with_values(along[0]), along[2]]
    return Job(f"{program.__name__} for {count}", text + DERIVATIVES, inputs, check)


def third_derivative_of_a_power():
    text = """
    func.func private @fifth(%x: !s) -> !s {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %y = scf.for %i = %c0 to %c4 step %c1 iter_args(%power = %x) -> !s {
        %next = sparse.multiply %power, %x : !s
        scf.yield %next : !s
      }
      return %y : !s
    }
    func.func private @first(%x: !s) -> !s {
      %y, %dx = sparse.grad @fifth(%x) {wrt = [0]} : (!s) -> (!s, !s)
      return %dx : !s
    }
    func.func private @second(%x: !s) -> !s {
      %y, %dx = sparse.grad @first(%x) {wrt = [0]} : (!s) -> (!s, !s)
      return %dx : !s
    }
    func.func @main(%x: !s) -> (!s, !s) {
      %y, %dx = sparse.grad @second(%x) {wrt = [0]} : (!s) -> (!s, !s)
      return %y, %dx : !s, !s
    }"""
    wanted = np.array(20.0 * 3**3), np.array(60.0 * 3**2)
    return Job("third derivative", ALIASES + text, [np.array(3.0)], expect(*wanted))


def stopped_repeated_and_unused_arguments():
    text = """
    func.func private @f(%x: !v, %same: !v, %unused: !a) -> !s {
      %constant = sparse.stop_gradient %x : !v
      %square = sparse.multiply %x, %constant : !v
      %cube = sparse.multiply %square, %same : !v
      %loss = sparse.sum %cube : (!v) -> !s
      return %loss : !s
    }
    func.func @main(%x: !v, %a: !a) -> (!a, !v) {
      %loss, %da, %dx = sparse.grad @f(%x, %x, %a) {wrt = [2, 0]} : (!v, !v, !a) -> (!s, !a, !v)
      return %da, %dx : !a, !v
    }"""
    x, a = np.array([2.0, 3.0]), Sparse.of({(0, 1): 5}, (2, 2), np.float64, "csr")
    return Job("stop_gradient", ALIASES + text, [x, a], expect(a.with_values(np.zeros(1)), x * x))


def gradient_descent_in_a_loop():
    """Each step of size 1/4 on the sum of squares halves the values."""
    text = """
    func.func private @f(%a: !a) -> !s {
      %squares = sparse.square %a : !a
      %loss = sparse.sum %squares : (!a) -> !s
      return %loss : !s
    }
    func.func @main(%start: !a) -> !a {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c30 = arith.constant 30 : index
      %end = scf.for %i = %c0 to %c30 step %c1 iter_args(%a = %start) -> !a {
        %loss, %da = sparse.grad @f(%a) {wrt = [0]} : (!a) -> (!s, !a)
        %step = sparse.multiply %da, 0.25 : !a
        %next = sparse.subtract %a, %step : !a
        scf.yield %next : !a
      }
      return %end : !a
    }"""
    a = Sparse.of({(0, 1): 5, (1, 0): -3}, (2, 2), np.float64, "csr")
    return Job("descent", ALIASES + text, [a], expect(a.with_values(a.values / 2**30)))


@pytest.mark.sanitize
@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_derivatives_of_programs(sparse_run, device, mode):
    jobs = [program_job(program, count) for program in PROGRAMS for count in (0, 1, 6)]
    closed_forms = [
        third_derivative_of_a_power(),
        stopped_repeated_and_unused_arguments(),
        gradient_descent_in_a_loop(),
    ]
    run_jobs(sparse_run, jobs + closed_forms, mode)
