"""The optimiser keeps invariant work and delays fused work only while that takes little memory."""

import json

import numpy as np
import pytest
import scipy.sparse
from support.values import Sparse

from cases.notation import GRAPHS, main, star


def measure(sparse_run, graph, *flags):
    """What is printed, and the peak memory."""
    printed = sparse_run(graph, *flags, "--benchmark=1", "--report=report.json").stdout
    return printed, json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"]


def assert_little_more_than_unoptimised(sparse_run, graph, *flags):
    want, plain = measure(sparse_run, graph, *flags, "-O0")
    got, optimised = measure(sparse_run, graph, *flags)
    np.testing.assert_allclose(float(got), float(want), 1e-5)
    assert optimised <= 1.5 * plain + 16e6


def count_calls(sparse_run, op):
    return sum(op in json.dumps(event) for event in sparse_run.trace())


def looping(arguments, body):
    """`body` makes `%next` from the scalar `%s`."""
    lines = f"""%c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant dense<0.0> : !scalar
      %y = scf.for %i = %c0 to %steps step %c1 iter_args(%s = %zero) -> !scalar {{
        {body}
        scf.yield %next : !scalar
      }}"""
    return main(f"{arguments}, %steps: index", "!scalar", lines)


def test_invariant_tensors_do_not_pile_up(sparse_run, device):
    graph = GRAPHS / "hoist-memory.mlir"
    assert_little_more_than_unoptimised(sparse_run, graph, "--input=4000000", "--input=3")


def test_what_runs_unoptimised_runs_within_the_same_limit(sparse_run, device):
    """Two tensors of 16 MB fit, and three do not."""
    flags = [GRAPHS / "hoist-memory.mlir", "--input=4000000", "--input=3", "--memory-limit=40M"]
    assert sparse_run(*flags).stdout == sparse_run(*flags, "-O0").stdout


def test_views_of_invariant_tensors_do_not_pile_up(sparse_run, device):
    steps = [
        f"""%u{k} = sparse.add %x, {k} : !matrix
        %v{k} = sparse.reshape %u{k} : (!matrix) -> !vector
        %p{k} = sparse.multiply %u{k}, %s{k} : (!matrix, !scalar) -> !matrix
        %m{k} = sparse.max %p{k} : (!matrix) -> !scalar
        %q{k} = sparse.add %v{k}, %m{k} : (!vector, !scalar) -> !vector
        %s{k + 1} = sparse.min %q{k} : (!vector) -> !scalar"""
        for k in range(10)
    ]
    body = "\n".join(["%s0 = sparse.sin %s : !scalar", *steps, "%next = sparse.sin %s10 : !scalar"])
    inputs = sparse_run.input_flags([np.ones((2000, 2000), np.float32)])
    graph = looping("%x: !matrix", body)
    assert_little_more_than_unoptimised(sparse_run, graph, *inputs, "--input=2")


@pytest.mark.parametrize(("is_taken", "steps"), [("false", 3), ("true", 0)])
def test_a_product_that_is_never_reached_is_never_planned(sparse_run, device, is_taken, steps):
    inputs = [*sparse_run.input_flags([star(20_000)]), f"--input={is_taken}", f"--input={steps}"]
    printed, peak = measure(sparse_run, GRAPHS / "guarded-product.mlir", *inputs)
    assert float(printed) == steps * 2 * 19_999
    assert peak < 4e6


def test_invariant_work_under_a_condition_runs_once(sparse_run, device):
    inputs = [*sparse_run.input_flags([star(30)]), "--input=true", "--input=5"]
    done = sparse_run(GRAPHS / "guarded-product.mlir", *inputs, "--profile=trace.json")
    assert float(done.stdout) == 5 * (29 + 29**2)
    assert count_calls(sparse_run, "spgemm") == 1


def test_a_tensor_that_is_most_of_the_memory_is_still_kept(sparse_run, device):
    body = """%d = sparse.to_dense %a : (!csr) -> !matrix
      %shifted = sparse.add %d, %s : (!matrix, !scalar) -> !matrix
      %next = sparse.mean %shifted : (!matrix) -> !scalar"""
    inputs = [*sparse_run.input_flags([star(3000)]), "--input=4", "--profile=trace.json"]
    done = sparse_run(looping("%a: !csr", body), *inputs)
    np.testing.assert_allclose(float(done.stdout), 4 * 2 * 2999 / 3000**2, 1e-4)
    assert count_calls(sparse_run, "densify") == 1


def test_a_long_sum_of_products_keeps_few_terms(sparse_run, device):
    lines = ["%t0 = sparse.matmul %u, %v : !matrix"]
    for k in range(1, 20):
        lines += [
            f"%u{k} = sparse.add %u, {k} : !matrix",
            f"%p{k} = sparse.matmul %u{k}, %v : !matrix",
            f"%t{k} = sparse.add %t{k - 1}, %p{k} : !matrix",
        ]
    lines += ["%y = sparse.max %t19 : (!matrix) -> !scalar"]
    graph = main("%u: !matrix, %v: !matrix", "!scalar", "\n".join(lines))
    factors = [np.ones(shape, np.float32) for shape in [(1500, 2), (2, 1500)]]
    assert_little_more_than_unoptimised(sparse_run, graph, *sparse_run.input_flags(factors))


def test_factors_are_kept_until_memory_runs_out(sparse_run):
    """Three systems in turn, whose factors are most of the memory."""
    side = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(28, 28))
    cube = scipy.sparse.coo_array(scipy.sparse.kronsum(scipy.sparse.kronsum(side, side), side))
    a = Sparse(np.array(cube.coords, np.int64), cube.data.astype(np.float32), cube.shape, "csr")
    steps = [
        f"""%a{k} = sparse.multiply %a, {k + 2} : !csr
        %x{k + 1} = sparse.solve %a{k}, %x{k} {{method = "cholesky"}}
            : (!csr, !vector) -> !vector"""
        for k in range(3)
    ]
    first = "%x0 = sparse.add %b, %s : (!vector, !scalar) -> !vector"
    last = "%next = sparse.mean %x3 : (!vector) -> !scalar"
    graph = looping("%a: !csr, %b: !vector", "\n".join([first, *steps, last]))
    flags = [*sparse_run.input_flags([a, np.ones(28**3, np.float32)]), "--input=2"]
    want = sparse_run(graph, *flags, "--profile=trace.json").stdout
    assert count_calls(sparse_run, '"factor"') == 3
    _, plain = measure(sparse_run, graph, *flags[:-1], "--input=1", "-O0")
    assert sparse_run(graph, *flags, f"--memory-limit={int(1.2 * plain)}").stdout == want


def test_fused_results_of_two_shapes_take_little_scratch(sparse_run, device):
    """All are outputs of one kernel, and only the first has one column, like `%u`."""
    lines = ["%t0 = sparse.sin %u : !matrix", "%t1 = sparse.add %t0, %v : !matrix"]
    lines += [f"%t{k} = sparse.sin %t{k - 1} : !matrix" for k in range(2, 8)]
    lines += [f"%m{k} = sparse.max %t{k} : (!matrix) -> !scalar" for k in range(8)]
    lines += [f"%m{k + 8} = sparse.add %m{k + 7}, %m{k} : !scalar" for k in range(7)]
    lines += ["%y = sparse.negate %m14 : !scalar"]
    graph = main("%u: !matrix, %v: !matrix", "!scalar", "\n".join(lines))
    operands = [np.ones(shape, np.float32) for shape in [(1000, 1), (1, 1000)]]
    assert_little_more_than_unoptimised(sparse_run, graph, *sparse_run.input_flags(operands))
