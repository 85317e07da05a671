"""The optimiser neither adds an error nor loses one, and keeps numbers within their range."""

import re

import numpy as np
import pytest

from cases.notation import ALIASES, GRAPHS, main

MASK = "[[1,0,0],[0,1,0]]"
WIDE, TALL, SQUARE = "[[1,2,3],[4,5,6]]", "[[1,2],[3,4],[5,6]]", "[[1,2],[3,4]]"


def masked(lines):
    """`lines` make `%d` from `%p` and `%q`."""
    body = f"{lines}\n  %y = sparse.mask_as %d, %a : (!matrix, !csr) -> !csr"
    return main("%a: !csr, %p: !matrix, %q: !matrix", "!csr", body)


def attending(lines):
    """`lines` make the scores `%t` from `%s` and `%b`."""
    body = f"""%s = sparse.masked_matmul %q, %k, %a : (!matrix, !matrix, !csr) -> !csr
      {lines}
      %w = sparse.softmax %t : !csr
      %y = sparse.matmul %w, %v : (!csr, !matrix) -> !matrix"""
    return main("%a: !csr, %q: !matrix, %k: !matrix, %v: !matrix, %b: !matrix", "!matrix", body)


GRADIENT_ALONE = """
func.func private @loss(%p: !matrix, %q: !matrix, %a: !csr) -> !scalar {
  %d = sparse.add %p, %q : !matrix
  %m = sparse.mask_as %d, %a : (!matrix, !csr) -> !csr
  %l = sparse.sum %m : (!csr) -> !scalar
  return %l : !scalar
}
func.func @main(%a: !csr, %p: !matrix, %q: !matrix) -> !matrix {
  %l, %y = sparse.grad @loss(%p, %q, %a) : (!matrix, !matrix, !csr) -> (!scalar, !matrix)
  return %y : !matrix
}"""

FAILURES = {
    "a step back": (
        GRAPHS / "negative-step.mlir",
        ["[[1]]", "[[1]]", 3, 0, -1],
        "must be positive",
    ),
    "a step of 0": (GRAPHS / "negative-step.mlir", ["[[1]]", "[[1]]", 3, 3, 0], "must be positive"),
    "a masked broadcast": (GRAPHS / "lost-error.mlir", [MASK, "[1,2,3]"], "5x3 does not .* 2x3"),
    "a masked sum": (
        masked("%d = sparse.add %p, %q : !matrix"),
        [MASK, WIDE, SQUARE],
        "sparse.add: the shapes 2x3 and 2x2",
    ),
    "a masked product": (
        masked("%d = sparse.matmul %p, %q : !matrix"),
        [MASK, WIDE, WIDE],
        "sparse.matmul: cannot multiply 2x3 by 2x3",
    ),
    "a masked transpose": (
        masked("%e = sparse.sin %p : !matrix\n%d = sparse.transpose %e : !matrix"),
        [MASK, WIDE, WIDE],
        "sparse.mask_as: the dense shape 3x2 does not .* 2x3",
    ),
    "a masked declaration": (
        masked(
            "%e = sparse.add %p, %q : (!matrix, !matrix) -> tensor<?x7xf32>\n"
            "%d = tensor.cast %e : tensor<?x7xf32> to !matrix"
        ),
        [MASK, WIDE, WIDE],
        "declares the shape .x7, but the value has 2x3",
    ),
    "a divisor of 0 outside the mask": (
        masked("%d = sparse.divide %p, %q : !matrix").replace("f32", "i32"),
        [MASK, WIDE, "[[1,0,1],[1,1,1]]"],
        "integer division by zero",
    ),
    "a filled-in factor": (
        main(
            "%a: !csr, %p: !matrix",
            "!matrix",
            "%d = sparse.to_dense %a : (!csr) -> !matrix\n%y = sparse.matmul %p, %d : !matrix",
        ),
        [MASK, WIDE],
        "sparse.matmul: cannot multiply 2x3 by 2x3",
    ),
    "a pattern that adds nothing": (
        main(
            "%a: !csr, %b: !csr",
            "!csr",
            """%both = sparse.multiply %a, %b : !csr
            %either = sparse.add %a, %both : !csr
            %y = sparse.full_like %either, 1 : !csr""",
        ),
        [MASK, SQUARE],
        "sparse.multiply: the sparse shapes 2x3 and 2x2",
    ),
    "a bad coordinate in a pattern that adds nothing": (
        main(
            "%a: !csr, %coords: tensor<2x?xi64>, %values: !vector",
            "!csr",
            """%shape = sparse.shape %a : (!csr) -> tensor<2xi64>
            %b = sparse.from_coo %coords, %values, %shape
                : (tensor<2x?xi64>, !vector, tensor<2xi64>) -> !csr
            %both = sparse.multiply %a, %b : !csr
            %either = sparse.add %a, %both : !csr
            %y = sparse.full_like %either, 1 : !csr""",
        ),
        [MASK, "[[0],[7]]", "[1]"],
        "sparse.from_coo: .*7",
    ),
    "a bias": (
        main(
            "%p: !matrix, %q: !matrix, %b: !vector",
            "!matrix",
            "%d = sparse.matmul %p, %q : !matrix\n"
            "%y = sparse.add %d, %b : (!matrix, !vector) -> !matrix",
        ),
        [WIDE, TALL, "[1,2,3]"],
        "sparse.add: the shapes 2x2 and 3",
    ),
    "the keys of attention": (
        attending("%t = sparse.multiply %s, 0.5 : !csr"),
        [MASK, SQUARE, SQUARE, TALL, "[[1]]"],
        "sparse.masked_matmul: cannot multiply 2x2 by 2x2 at a mask of 2x3",
    ),
    "the bias of attention": (
        attending(
            "%r = sparse.sum %b {axes = [0], keep_dims} : !matrix\n"
            "%t = sparse.add %s, %r : (!csr, !matrix) -> !csr"
        ),
        [MASK, SQUARE, WIDE, TALL, SQUARE],
        "sparse.add: the dense shape 1x2 does not .* 2x3",
    ),
    "a reshape that is reshaped again": (
        main(
            "%p: !matrix",
            "!vector",
            """%shape = arith.constant dense<[2, 2]> : tensor<2xi64>
            %square = sparse.reshape %p, %shape : (!matrix, tensor<2xi64>) -> !matrix
            %y = sparse.reshape %square : (!matrix) -> !vector""",
        ),
        [WIDE],
        "sparse.reshape: cannot reshape 2x3 .* to 2x2",
    ),
    "a loop of which only sizes are read": (
        GRAPHS / "unused-loop.mlir",
        ["[[1,0,0],[0,1,0],[1,1,0]]", TALL, "[[1],[2]]", 1, 1],
        "sparse.mask_as: the dense shape 2x1x2 does not .* 3x3",
    ),
    "a function of which only the gradient is used": (
        ALIASES + GRADIENT_ALONE,
        [MASK, WIDE, SQUARE],
        "sparse.add: the shapes 2x3 and 2x2",
    ),
}


def flags_of(inputs):
    return [f"--input={each}" for each in inputs]


@pytest.mark.parametrize("name", FAILURES)
def test_the_same_message_with_and_without_the_optimiser(sparse_run, device, name):
    graph, inputs, message = FAILURES[name]
    unoptimised = sparse_run.error(graph, "-O0", *flags_of(inputs))
    assert re.search(message, unoptimised)
    assert sparse_run.error(graph, *flags_of(inputs)) == unoptimised


@pytest.mark.parametrize("division", ["remsi", "remui", "divsi", "ceildivsi", "floordivsi"])
def test_a_loop_that_never_runs_divides_nothing(sparse_run, device, division):
    graph = (GRAPHS / "hoist-remainder.mlir").read_text().replace("remsi", division)
    assert sparse_run(graph, *flags_of([0, 0])).stdout == "7\n"
    assert "division by zero" in sparse_run.error(graph, *flags_of([1, 0]))


def test_an_unused_gradient_cannot_fail(sparse_run, device):
    graph = ALIASES + GRADIENT_ALONE.replace("return %y", "return %q")
    assert sparse_run(graph, *flags_of([MASK, WIDE, SQUARE])).stdout == "[[1, 2], [3, 4]]\n"


@pytest.mark.parametrize(
    ("element", "query", "keys", "temperature", "want"),
    [
        ("f16", "[[100]]", "[[0.001,0.002]]", 0.001, 2),
        ("f16", "[[0.002]]", "[[100,50]]", 0.001, 1),
        # Both factors are large, in features that the other lacks.
        ("f16", "[[100,0,0.01]]", "[[0,0],[100,100],[1,3]]", 0.001, 2),
        ("bf16", "[[1e30]]", "[[1e-30,2e-30]]", 1e-10, 2),
        ("f32", "[[1e30]]", "[[1e-30,2e-30]]", 1e-10, 2),
        ("f32", "[[1e-30]]", "[[2e30,1e30]]", 1e-10, 1),
        ("f64", "[[1e300]]", "[[1e-300,2e-300]]", 1e-10, 2),
    ],
)
def test_a_temperature_overflows_no_factor(
    sparse_run, device, element, query, keys, temperature, want
):
    """The scores differ by 20 or more, so all weight is on one key."""
    graph = (GRAPHS / "attention-f16-scale.mlir").read_text().replace("f16", element)
    inputs = flags_of(["[[1,1]]", query, keys, "[[1],[2]]", temperature])
    (got,) = sparse_run.evaluate(graph, [], [".npy"], *inputs, "--profile=trace.json")
    np.testing.assert_allclose(got, [[want]], 1e-6)
    assert ("attend" in str(sparse_run.trace())) == (element != "f16")
