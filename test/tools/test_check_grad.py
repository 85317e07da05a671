"""`--check-grad` passes right gradients, also at kinks, and finds wrong ones."""

import re

import numpy as np
import pytest
from support import graph
from support.values import DTYPES, Sparse


def normal(shape, name):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=shape)
    if name.startswith("complex"):
        numbers = numbers + 1j * rng.normal(size=shape)
    return numbers.astype(DTYPES[name])


def check(sparse_run, body, inputs, status):
    """`body` makes `%y` of `%x0` and on. `!t` is the first argument's type and `!s` a scalar."""
    types = [graph.type_of(value) for value in inputs]
    scalar = graph.type_of(np.zeros((), inputs[0].dtype))
    result = "!s" if body.endswith("!s") else "!t"
    function = graph.function("main", graph.named("x", types), body.split("; "), [("%y", result)])
    flags = [*sparse_run.input_flags(inputs), "--check-grad", "--output=/dev/null"]
    return sparse_run(f"!t = {types[0]}\n!s = {scalar}\n{function}", *flags, status=status).stderr


SMOOTH = "%p = sparse.multiply %x0, %x1 : !t; %y = sparse.sin %p : !t"
STOPPED = "%c = sparse.stop_gradient %x1 : !t; %y = sparse.multiply %x0, %c : !t"
SUMMED = "; %y = sparse.sum %z : (!t) -> !s"


@pytest.mark.parametrize("name", ["bf16", "f16", "f32", "f64", "complex<f32>"])
def test_right_passes_and_wrong_fails(sparse_run, name):
    inputs = [normal((2, 3), name), normal((3, 2), name).T]
    assert "agree" in check(sparse_run, SMOOTH.replace("sin", "square"), inputs, 0)
    message = check(sparse_run, STOPPED, inputs, 1)
    assert re.search(r"graph.mlir:3:.* argument 2 .* at element \(0, 0\): it is 0, but", message)


def test_a_sparse_argument_is_checked_on_its_pattern(sparse_run, device):
    value = Sparse.of({(1, 2): 2, (3, 0): 0}, (4, 4), layout="csr")
    assert "at 4 values" in check(sparse_run, SMOOTH, [value, value], 0)
    assert "at element (1, 2)" in check(sparse_run, STOPPED, [value, value], 1)


@pytest.mark.parametrize("size", [8, 5000])
def test_kinks_are_no_faults(sparse_run, size):
    ties = np.round(normal(size, "f32"))
    body = "%m = sparse.maximum %x0, %x1 : !t; %a = sparse.abs %m : !t; %z = sparse.relu %a : !t"
    check(sparse_run, body + SUMMED, [ties, ties[::-1]], 0)


def test_values_of_any_scale_and_a_domain_edge(sparse_run):
    body = "%l = sparse.log %x0 : !t; %s = sparse.sin %x1 : !t; %y = sparse.add %l, %s : !t"
    scales = np.array([1e-12, 1e-3, 1, 1e3], np.float32)
    check(sparse_run, body, [scales, scales], 0)
    check(sparse_run, body, [np.array([-9, 0, 1, 2], np.float32), scales], 0)
    assert "could compare nothing" in check(
        sparse_run, "%y = sparse.log %x0 : !t", [-scales * 1e9 - 9], 1
    )


def test_one_slightly_wrong_element_among_many_is_found(sparse_run):
    leak = np.zeros(5000)
    leak[1234] = 0.01
    body = (
        "%p = sparse.multiply %x0, %x1 : !t; %c = sparse.stop_gradient %p : !t; "
        "%z = sparse.add %x0, %c : !t" + SUMMED
    )
    message = check(sparse_run, body, [normal(5000, "f64"), leak], 1)
    assert re.search(r"argument 1 .* at element \(1234\)", message)


def test_a_wrong_gradient_is_not_lost_in_a_large_sum(sparse_run):
    body = "%c = sparse.stop_gradient %x0 : !t; %z = sparse.multiply %x0, %c : !t" + SUMMED
    assert "is wrong" in check(sparse_run, body, [1 + normal(200_000, "f32") / 100], 1)


def test_there_must_be_a_gradient(sparse_run):
    message = check(sparse_run, "%y = sparse.negate %x0 : !t", [np.arange(3)], 1)
    assert "needs a real or complex argument and result" in message
