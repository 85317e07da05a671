"""Loops, branches and derivatives of traced functions, against Python and closed forms."""

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

from sparse_mlir import grad, jit, jvp, ops, value_and_grad, vjp

RNG = np.random.default_rng(0)
A = scipy.sparse.random_array((4, 4), density=0.5, format="csr", rng=RNG)
X, W, V = RNG.normal(size=(4, 3)), RNG.normal(size=(3, 2)), RNG.normal(size=4)


def test_for_loop(device):
    @jit(device=device)
    def function(a, v, n):
        def body(step, state):
            return {
                "total": state["total"] + step * state["v"].sum().astype("f32"),
                "v": a @ state["v"],
                "power": a.T.T @ state["power"],
                "seen": ops.concat(state["seen"], step[None]),
                "nothing": None,
            }

        start = {"v": v, "power": ops.convert(a), "seen": [-1], "total": 0, "nothing": None}
        start["seen"] = ops.constant(start["seen"])
        return ops.for_loop(n, body, start)

    for n in (0, 3):
        found = function(A, V, n)
        powers = [np.linalg.matrix_power(A.toarray(), k) for k in range(n + 2)]
        assert_allclose(found["v"], powers[n] @ V)
        assert_allclose(found["power"].toarray(), powers[n + 1])
        assert_allclose(found["total"], sum(k * (powers[k] @ V).sum() for k in range(n)), 1e-5)
        assert found["total"].dtype == np.float32
        assert (found["seen"].tolist(), found["nothing"]) == ([-1, *range(n)], None)


def test_while_loop_and_cond(device):
    @jit(device=device)
    def collatz(n):
        def body(state):
            n, steps = state
            return ops.cond(n % 2 == 0, lambda: n // 2, lambda: 3 * n + 1), steps + 1

        return ops.while_loop(lambda state: state[0] != 1, body, (n, 0))[1]

    assert [collatz(n) for n in (1, 6, 27)] == [0, 8, 111]


def test_only_the_chosen_branch_runs(device):
    function = jit(lambda v, i: ops.cond(i < v.shape[0], lambda: v[i], lambda: 0), device=device)
    assert (function(V, 2), function(V, 9)) == (V[2], 0)


def test_value_and_grad(device):
    @jit(device=device)
    def loss(a, x, w):
        return ops.tanh(a @ (x @ w)).sum()

    y = np.tanh(A @ X @ W)
    value, dw = value_and_grad(loss, wrt=2)(A, X, W)
    assert_allclose(value, y.sum())
    assert_allclose(dw, (A @ X).T @ (1 - y**2))
    dx, da = grad(loss, wrt=(1, "a"))(A, w=W, x=X)
    assert_allclose(dx, A.T @ (1 - y**2) @ W.T)
    assert_allclose(da.toarray(), ((1 - y**2) @ (X @ W).T) * (A.toarray() != 0))
    assert value_and_grad(loss, wrt=2) is value_and_grad(loss, wrt=2)


def test_nested_parameters_and_further_results():
    def loss(x, *, parameters):
        y = x @ parameters["layers"][0][0] + parameters["bias"]
        return y.sum(), {"count": (y > 0).sum(), "note": "kept"}

    parameters = {"layers": [(W, None)], "bias": 0.5, "unused": V}
    (value, more), found = value_and_grad(loss, "parameters")(X, parameters=parameters)
    assert_allclose(value, (X @ W + 0.5).sum())
    assert more == {"count": (X @ W + 0.5 > 0).sum(), "note": "kept"}
    assert_allclose(found["layers"][0][0], X.T @ np.ones((4, 2)))
    assert (found["layers"][0][1], found["bias"], found["unused"].tolist()) == (None, 8, [0] * 4)


def test_derivatives_nest():
    def cubes(v):
        return (v**3).sum()

    assert_allclose(grad(grad(grad(ops.sin)))(0.3), -np.cos(0.3))
    gradient, product = jvp(grad(cubes))(V, V[::-1])
    assert_allclose([gradient, product], [3 * V**2, 6 * V * V[::-1]])
    assert_allclose(grad(lambda v: jvp(cubes)(v, np.ones(4))[1])(V), 6 * V)


def test_inner_derivatives_close_over_outer_values():
    # The inner derivative is for its own argument, even where that is the value closed over.
    assert grad(lambda x: x * grad(lambda y: x + y)(x))(3.0) == 1
    assert grad(lambda x: x * grad(lambda y: x * y)(x))(3.0) == 6
    assert grad(lambda x: grad(lambda y: grad(lambda z: x * y * z * z)(y))(x))(3.0) == 24


def test_jvp_and_vjp():
    def function(x, w):
        return {"y": x @ w, "where": x.argmax()}

    dx, dw, dy = X[::-1], W[::-1], RNG.normal(size=(4, 2))
    value, tangent = jvp(function, wrt=(0, 1))(X, W, dx, dw)
    assert (value["where"], tangent["where"]) == (X.argmax(), None)
    assert_allclose(tangent["y"], dx @ W + X @ dw)
    value, gradient = vjp(function, wrt=1)(X, W, {"where": None, "y": dy})
    assert_allclose(value["y"], X @ W)
    assert_allclose(gradient, X.T @ dy)


@pytest.mark.parametrize("recompute", [False, True])
def test_gradients_go_through_loops_and_branches(recompute):
    def function(x):
        def body(step, y):
            return ops.cond(step % 2 == 0, lambda: y * x, lambda: y + 1)

        y = ops.for_loop(5, body, 1.0, recompute=recompute)
        return ops.while_loop(lambda y: y < 100, lambda y: y * x, y)

    # ((x + 1) x + 1) x is 14 at 2, and three doublings follow.
    assert value_and_grad(function)(2.0) == (112, 6 * 2**5 + 5 * 2**4 + 4 * 2**3)
    assert ("sparse.recompute" in jit(function).lower(2.0)) == recompute


def test_sparse_gradient_of_a_table():
    found = grad(lambda table, ids: table[ids].sum(), layout="coo")(X, np.array([3, 1, 3]))
    assert found.pattern.coordinates().tolist() == [[1, 3]]
    assert found.values.tolist() == [[1] * 3, [2] * 3]
