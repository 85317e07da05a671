"""Forward mode through control flow, custom gradients, and loops that recompute."""

import json

import numpy as np
import pytest
from support.compare import expect
from support.jobs import OPTIMISED, UNOPTIMISED, Job, run_jobs
from support.values import Sparse

ALIASES = "!v = tensor<?xf64>\n!r = tensor<f64>\n!s = !sparse.csr<?x?xf64>\n"
X, T = np.array([0.3, -1.2, 2.0]), np.array([1.0, 0.5, -2.0])
each_mode = pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)


def iteration(mark="", effect=""):
    """`@f` sums x after x = sin(x) + i / 100, for each i in range(start, stop, step)."""
    return f"""{ALIASES}
func.func private @f(%x: !v, %start: i32, %stop: i32, %step: i32) -> !r {{
  %y = scf.for %i = %start to %stop step %step iter_args(%h = %x) -> !v : i32 {{
    {effect}
    %real = sparse.cast %i : (i32) -> !r
    %shift = sparse.divide %real, 100 : !r
    %bent = sparse.sin %h : !v
    %next = sparse.add %bent, %shift : (!v, !r) -> !v
    scf.yield %next : !v
  }} {mark}
  %sum = sparse.sum %y : (!v) -> !r
  return %sum : !r
}}
func.func private @gradient(%x: !v, %a: i32, %b: i32, %c: i32) -> !v {{
  %y, %g = sparse.grad @f(%x, %a, %b, %c) : (!v, i32, i32, i32) -> (!r, !v)
  return %g : !v
}}
func.func private @slope(%x: !v, %t: !v, %a: i32, %b: i32, %c: i32) -> !r {{
  %y, %dy = sparse.jvp @f(%x, %a, %b, %c, %t) : (!v, i32, i32, i32, !v) -> (!r, !r)
  return %dy : !r
}}
"""


def derivatives_of_iteration(x, *bounds):
    """The first and the second, of each element."""
    first, second = np.ones_like(x), np.zeros_like(x)
    for i in range(*bounds):
        first, second = np.cos(x) * first, np.cos(x) * second - np.sin(x) * first**2
        x = np.sin(x) + i / 100
    return first, second


BOTH_ORDERS = """
func.func @main(%x: !v, %t: !v, %a: i32, %b: i32, %c: i32) -> (!v, !v, !r, !v, !r) {
  %g, %over_reverse = sparse.jvp @gradient(%x, %a, %b, %c, %t) : (!v, i32, i32, i32, !v) -> (!v, !v)
  %s, %over_forward = sparse.grad @slope(%x, %t, %a, %b, %c) : (!v, !v, i32, i32, i32) -> (!r, !v)
  %same, %twice = sparse.jvp @slope(%x, %t, %a, %b, %c, %t)
    : (!v, !v, i32, i32, i32, !v) -> (!r, !r)
  return %g, %over_reverse, %s, %over_forward, %twice : !v, !v, !r, !v, !r
}"""
GRADIENT = """
func.func @main(%x: !v, %a: i32, %b: i32, %c: i32) -> !v {
  %g = call @gradient(%x, %a, %b, %c) : (!v, i32, i32, i32) -> !v
  return %g : !v
}"""
RECOMPUTE = "{sparse.recompute}"


@each_mode
@pytest.mark.parametrize("mark", ["", RECOMPUTE], ids=["keeping", "recomputing"])
def test_both_modes_nest_through_a_loop(sparse_run, device, mark, mode):
    jobs = []
    for bounds in [
        (0, 0, 1),
        (5, 2, 1),
        (0, 1, 1),
        (0, 17, 1),
        (-7, 30, 3),
        (-(2**31), 2**31 - 1, 2**29),
    ]:
        first, second = derivatives_of_iteration(X, *bounds)
        wanted = [first, second * T, np.array(first @ T), second * T, np.array(second @ T**2)]
        inputs = [X, T, *(np.array(bound, np.int32) for bound in bounds)]
        check = expect(*wanted, rtol=1e-6, atol=1e-12)
        jobs.append(Job(str(bounds), iteration(mark) + BOTH_ORDERS, inputs, check))
    run_jobs(sparse_run, jobs, mode)


def peak_and_result(sparse_run, text, inputs):
    flags = ["--benchmark=1", "--report=report.json"]
    (result,) = sparse_run.evaluate(text, inputs, [".npy"], *flags)
    return json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"], result


def test_recomputing_gives_the_same_bits_in_a_thirtieth_of_the_memory(sparse_run, device):
    x = np.linspace(0, 1, 512)
    inputs = [x, *(np.array(bound, np.int32) for bound in (-5000, 5000, 1))]
    # Small steps, so that the gradient does not vanish.
    texts = [
        iteration(mark).replace("%real, 100 ", "%real, 1.0e12 ") + GRADIENT
        for mark in ("", RECOMPUTE)
    ]
    (kept, want), (recomputed, got) = (peak_and_result(sparse_run, text, inputs) for text in texts)
    assert want[0] > 0.5
    np.testing.assert_array_equal(got, want)
    assert 30 * recomputed < kept


def test_forward_mode_keeps_nothing_of_a_loop(sparse_run, device):
    main = """func.func @main(%x: !v, %a: i32, %b: i32, %c: i32) -> !r {
      %s = call @slope(%x, %x, %a, %b, %c) : (!v, !v, i32, i32, i32) -> !r
      return %s : !r
    }"""
    x = np.linspace(0, 1, 4096)
    inputs = [x, *(np.array(bound, np.int32) for bound in (0, 500, 1))]
    assert peak_and_result(sparse_run, iteration() + main, inputs)[0] < 20 * x.nbytes


def test_a_recomputed_step_prints_once(sparse_run):
    text = iteration(RECOMPUTE, "sparse.print %i : i32") + GRADIENT
    done = sparse_run(text, "--input=[1]", "--input=0", "--input=10", "--input=1")
    assert done.stderr.split() == list(map(str, range(10)))


# The rule is not the true gradient of `a @ x`, so that it shows where it is used: it gives x^2
# times the cotangent for x, and twice the true one for a.
CUSTOM = f"""{ALIASES}
func.func private @f(%a: !s, %unused: index, %x: !v) -> !v attributes {{sparse.vjp = @g}} {{
  %y = sparse.matmul %a, %x : (!s, !v) -> !v
  return %y : !v
}}
func.func private @g(%a: !s, %unused: index, %x: !v, %y: !v, %dy: !v) -> (!s, !v) {{
  %column = sparse.reshape %dy : (!v) -> tensor<?x1xf64>
  %row = sparse.reshape %x : (!v) -> tensor<1x?xf64>
  %true = sparse.masked_matmul %column, %row, %a : (tensor<?x1xf64>, tensor<1x?xf64>, !s) -> !s
  %da = sparse.multiply %true, 2 : !s
  %squares = sparse.square %x : !v
  %dx = sparse.multiply %squares, %dy : !v
  return %da, %dx : !s, !v
}}
func.func private @twice(%a: !s, %x: !v) -> !r {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %y = scf.for %i = %zero to %two step %one iter_args(%h = %x) -> !v {{
    %next = func.call @f(%a, %i, %h) : (!s, index, !v) -> !v
    scf.yield %next : !v
  }}
  %sum = sparse.sum %y : (!v) -> !r
  return %sum : !r
}}
func.func private @gradient(%a: !s, %x: !v) -> !v {{
  %y, %dx = sparse.grad @twice(%a, %x) {{wrt = [1]}} : (!s, !v) -> (!r, !v)
  return %dx : !v
}}
func.func @main(%a: !s, %x: !v, %t: !v) -> (!r, !s, !v, !r, !v, !v) {{
  %y, %da, %dx = sparse.grad @twice(%a, %x) {{wrt = [0, 1]}} : (!s, !v) -> (!r, !s, !v)
  %same, %dy = sparse.jvp @twice(%a, %x, %a, %t) {{wrt = [0, 1]}} : (!s, !v, !s, !v) -> (!r, !r)
  %zero = arith.constant 0 : index
  %z, %direct = sparse.vjp @f(%a, %zero, %x, %t) {{wrt = [2]}} : (!s, index, !v, !v) -> (!v, !v)
  %again, %second = sparse.vjp @gradient(%a, %x, %t) {{wrt = [1]}} : (!s, !v, !v) -> (!v, !v)
  return %y, %da, %dx, %dy, %direct, %second : !r, !s, !v, !r, !v, !v
}}"""


def custom_job(text):
    a = np.array([[1.0, 0, 2], [0, -1, 0], [0.5, 0, 0.25]])
    h = a @ X
    da = 2 * (np.outer(np.ones(3), h) + np.outer(h**2, X)) * (a != 0)
    dx = X**2 * h**2
    # The gradient of x^2 h^2, in which h follows the rule too.
    second = 2 * X * h**2 * T + X**2 * (2 * h * X**2 * T)
    wanted = [np.array((a @ h).sum()), Sparse.at(a != 0, da, "csr"), dx]
    wanted += [np.array((da * a).sum() + dx @ T), X**2 * T, second]
    return Job("custom", text, [Sparse.at(a != 0, a, "csr"), X, T], expect(*wanted, rtol=1e-12))


@each_mode
def test_a_custom_gradient_serves_both_modes(sparse_run, device, mode):
    run_jobs(sparse_run, [custom_job(CUSTOM)], mode)


def test_a_rule_that_needs_itself_is_an_error(sparse_run):
    text = f"""{ALIASES}
    func.func @main(%x: !r) -> !r attributes {{sparse.vjp = @g}} {{ return %x : !r }}
    func.func private @g(%x: !r, %y: !r, %dy: !r) -> !r {{
      %z, %dx = sparse.vjp @main(%x, %dy) : (!r, !r) -> (!r, !r)
      return %dx : !r
    }}"""
    assert "leads back to it" in sparse_run.error(text, "--input=1")
