"""What optimising and differentiating must leave as it is: messages and errors."""

import pytest

from cases.notation import ALIASES

each_level = pytest.mark.parametrize("flags", [(), ("-O0",)], ids=["optimised", "O0"])


def in_a_loop(body):
    """`body` sets `%y` from `%x` and `%index`, which the loop does not change."""
    return f"""{ALIASES}
    func.func private @f(%x: !vector, %index: tensor<?xi64>, %count: tensor<i64>) -> !scalar {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %integer = tensor.extract %count[] : tensor<i64>
      %n = arith.index_cast %integer : i64 to index
      %zero = arith.constant dense<0.0> : !scalar
      %loss = scf.for %i = %c0 to %n step %c1 iter_args(%before = %zero) -> !scalar {{
        {body}
        %sum = sparse.sum %y : (!vector) -> !scalar
        %after = sparse.add %before, %sum : !scalar
        scf.yield %after : !scalar
      }}
      return %loss : !scalar
    }}
    func.func @main(%x: !vector, %index: tensor<?xi64>, %count: tensor<i64>)
        -> (!scalar, !vector) {{
      %loss, %dx = sparse.grad @f(%x, %index, %count) {{wrt = [0]}}
          : (!vector, tensor<?xi64>, tensor<i64>) -> (!scalar, !vector)
      return %loss, %dx : !scalar, !vector
    }}"""


def inputs(index, count):
    return "--input=[1.5, 2.5]", f"--input={index}", f"--input={count}"


def place_of(text, needle):
    return f"graph.mlir:{1 + text[: text.index(needle)].count(chr(10))}"


GATHER = "%y = sparse.gather %x, %index : (!vector, tensor<?xi64>) -> !vector"


@each_level
def test_print_runs_once_each_time_it_is_reached(sparse_run, device, flags):
    text = in_a_loop(GATHER + '\n sparse.print %y {label = "taken"} : (!vector) -> ()')
    done = sparse_run(text, *inputs([1], 7), *flags)
    assert done.stderr.count("taken") == done.stderr.count("2.5") == 7
    assert "taken" not in done.stdout


@each_level
def test_expect_close_fails_only_on_a_mismatch(sparse_run, flags):
    check = "sparse.expect_close %y, %x {atol = 0.5, rtol = 0.0} : (!vector, !vector) -> ()"
    text = in_a_loop(f"{GATHER}\n{check}")
    sparse_run(text, *inputs([0, 1], 2), *flags)
    assert place_of(text, check) in sparse_run.error(text, *inputs([0, 0], 2), *flags)


@pytest.mark.parametrize(
    "body",
    [
        GATHER,
        """%q = sparse.divide 1, %zeros : tensor<?xi64>
        %y = sparse.cast %q : (tensor<?xi64>) -> !vector""",
        """%w = sparse.cast %index : (tensor<?xi64>) -> !vector
        %y = sparse.multiply %x, %w : !vector""",
    ],
    ids=["index", "division", "shapes"],
)
def test_hoisting_invents_no_error(sparse_run, device, body):
    text = in_a_loop("%zeros = sparse.full_like %index, 0 : tensor<?xi64>\n" + body)
    sparse_run(text, *inputs([0, 1, 9], 0))
    assert "graph.mlir:" in sparse_run.error(text, *inputs([0, 1, 9], 1))
