"""Extremes and failures on several ranks are those of one process."""

import numpy as np
import pytest

from distributed.test_runs import function

TYPES = """!i = tensor<?xi64>
!n = tensor<?x?xi32>
!m = !sparse.csr<?x?xi32>
"""


def extremes(element):
    """Of each column, and their gradients for the cotangent 6."""
    text = f"!x = tensor<?x?x{element}>\n!v = tensor<?x{element}>\n"
    for name in ("max", "min"):
        text += f"""func.func private @{name}(%x: !x) -> !v {{
          %y = sparse.{name} %x {{axes = [0]}} : (!x) -> !v
          return %y : !v
        }}\n"""
    return f"""{text}func.func @main(%x: !x {{sparse.shard = 0}}, %g: !v) -> (!v, !x, !v, !x) {{
      %max, %dmax = sparse.vjp @max(%x, %g) : (!x, !v) -> (!v, !x)
      %min, %dmin = sparse.vjp @min(%x, %g) : (!x, !v) -> (!v, !x)
      return %max, %dmax, %min, %dmin : !v, !x, !v, !x
    }}"""


@pytest.mark.parametrize(("element", "dtype"), [("f64", np.float64), ("f16", np.float16)])
def test_extremes_and_their_gradients(on_ranks, device, element, dtype):
    inf, nan = np.inf, np.nan
    columns = [[inf, 1, inf], [-inf, -inf, -inf], [2, nan, 1], [-0.0, -1, -inf], [3, 3, -inf]]
    x = np.array(columns, dtype).T
    # One rank has no rows.
    got = on_ranks(4).evaluate(extremes(element), [x, np.full(5, 6, dtype)], [".npy"] * 4)
    for reduce, value, gradient in [(np.max, *got[:2]), (np.min, *got[2:])]:
        want = reduce(x, axis=0)
        np.testing.assert_array_equal(value, want)
        assert np.signbit(value[3])
        chosen = x == want
        np.testing.assert_array_equal(gradient, chosen * 6 / np.maximum(chosen.sum(0), 1))


def applying(op, arguments, result):
    names, types = zip(*(each.lstrip("*").split(": ") for each in arguments), strict=True)
    body = f"%r = sparse.{op} {', '.join(names)} : ({', '.join(types)}) -> {result}"
    return function(arguments, result, f"{body}\nreturn %r : {result}")


TABLE = "[[1, 2], [3, 4], [5, 6]]"
DIVISOR = "[[1, 1], [1, 1], [1, 0]]"
TRANSPOSED = """%p = sparse.transpose %x : !n
    %q = sparse.transpose %y : !n
    %r = sparse.divide %p, %q : !n
    %z = sparse.transpose %r : !n
    return %z : !n"""


@pytest.mark.parametrize(
    ("graph", "inputs", "message"),
    [
        (
            applying("cross_entropy", ["*%x: !x", "%l: tensor<?xi8>"], "!s"),
            [TABLE, "[0, 1, 7]"],
            "label 7 at position 2 ",
        ),
        (
            applying("gather", ["%x: !v", "*%i: tensor<?x?xi32>"], "!x"),
            ["[1, 2]", "[[0, 1], [-2, 0], [1, -3]]"],
            "index -3 at position 5 ",
        ),
        (
            applying("scatter_add", ["%x: !v", "*%i: !i", "*%u: !v"], "!v"),
            ["[1, 2]", "[0, 1, 2]", "[1, 1, 1]"],
            "index 2 at position 2 ",
        ),
        (applying("divide", ["*%x: !n", "%y: !n"], "!n"), [TABLE, DIVISOR], "at position 5"),
        (
            function(["*%x: !n", "*%y: !n"], "!n", TRANSPOSED),
            [TABLE, "[[1, 1], [1, 1], [0, 1]]"],
            "at position 2",
        ),
        (
            applying("divide", ["*%x: !m", "*%y: !m"], "!m"),
            ["[[1, 0], [3, 4], [0, 6]]", DIVISOR],
            "at position 3",
        ),
        (
            function(
                ["*%x: !a", "%y: !x"], "", "sparse.expect_close %x, %y : (!a, !x) -> ()\nreturn"
            ),
            [TABLE, "[[0, 2], [3, 4], [5, 9]]"],
            "2 of 6 elements differ; the worst is at (2, 1): got 6, expected 9",
        ),
    ],
    ids=["label", "gather", "scatter", "divisor", "transposed divisor", "sparse divisor", "close"],
)
def test_positions_count_in_the_whole_value(sparse_run, on_ranks, device, graph, inputs, message):
    flags = [f"--input={each}" for each in inputs]
    told = on_ranks(2).error(TYPES + graph, *flags)
    assert message in told
    assert told == sparse_run.error(TYPES + graph, *flags)


def test_a_divisor_of_zero_that_is_not_used_is_no_error(on_ranks):
    graph = TYPES + applying("divide", ["*%x: !m", "*%y: !n"], "!m")
    done = on_ranks(2)(
        graph, "--input=[[4, 0], [0, 0], [6, 0]]", "--input=[[2, 0], [0, 0], [3, 0]]"
    )
    assert done.stdout == "3x2{(0, 0): 2, (2, 0): 2}\n"


LOOKING_UP = function(
    ["*%x: !v", "*%at: !i", "%n: index", "%wanted: i1"],
    "!v",
    """%zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %r = scf.for %i = %zero to %n step %one iter_args(%y = %x) -> !v {
      %z = scf.if %wanted -> !v {
        %rows = sparse.gather %x, %at : (!v, !i) -> !v
        %sum = sparse.add %y, %rows : !v
        scf.yield %sum : !v
      } else {
        scf.yield %y : !v
      }
      scf.yield %z : !v
    }
    return %r : !v""",
)


def test_an_exchange_fails_only_if_it_is_reached(on_ranks):
    graph, inputs = TYPES + LOOKING_UP, ["--input=[1, 2]", "--input=[0, 9]"]
    assert on_ranks(2)(graph, *inputs, "--input=0", "--input=true").stdout == "[1, 2]\n"
    assert on_ranks(2)(graph, *inputs, "--input=2", "--input=false").stdout == "[1, 2]\n"
    assert "index 9 at position 1" in on_ranks(2).error(graph, *inputs, "--input=2", "--input=true")
