"""`jacobian`, against dense Jacobians from PyTorch. test/ops and test/fuzz try it on every op."""

import numpy as np
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_allclose, assert_array_equal

from sparse_mlir import Error, grad, jacobian, jit, jvp, ops

RNG = np.random.default_rng(0)
N = 12
X = RNG.normal(size=N)
A = scipy.sparse.random_array((N, N), density=0.1, format="csr", rng=RNG) + scipy.sparse.eye_array(
    N
)
SOURCE, TARGET = RNG.integers(N, size=(2, 20))
DENSE = torch.tensor(A.toarray())


def flow(x, source, target):
    return ops.segment_reduce(ops.sin(x[source] - 2 * x[target]), target, x.shape[0]) + x**3


def torch_flow(x, source=SOURCE, target=TARGET):
    return (x**3).index_add(0, torch.tensor(target), torch.sin(x[source] - 2 * x[target]))


def dense_jacobian(function, x=X):
    return torch.func.jacrev(function)(torch.as_tensor(x))


def assert_jacobian(found, function, x=X, at=X):
    """It stores exactly what is not 0 at the point `at`."""
    y, matrix = found
    assert_allclose(y, function(torch.tensor(x)), atol=1e-12)
    assert_allclose(matrix.toarray(), dense_jacobian(function, x), atol=1e-12)
    assert_array_equal(matrix.tocoo().coords, dense_jacobian(function, at).nonzero().T)


def blocks(x):
    pairs = x.reshape(-1, 2)
    return (pairs.softmax(1) * pairs.cumsum(1)).T.flatten()


def ahead(x):
    return ops.concat(x[1:], x[:1])


def energy(x, roll, loop):
    """Its gradient reads tapes, one of which holds nothing that depends on `x`."""

    def step(_, y):
        return loop(2, lambda _, z: 0.5 * roll(z), y).tanh() * y

    return loop(2, step, x).sum()


def python_loop(count, body, state):
    for step in range(count):
        state = body(step, state)
    return state


def torch_ahead(x):
    return x.roll(-1)


FUNCTIONS = {
    "edges": (lambda x: flow(x, SOURCE, TARGET), torch_flow),
    "products": (lambda x: A @ (A.T @ x.exp()) * x, lambda x: DENSE @ (DENSE.T @ x.exp()) * x),
    "blocks": (blocks, blocks),
    "stack": (
        lambda x: ops.stack([x[1:] * x[:-1], x[:-1].floor(), x[:0:-1].detach()], 1).flatten(),
        lambda x: torch.stack([x[1:] * x[:-1], x[:-1].floor(), x[1:].flip(0).detach()], 1).ravel(),
    ),
    "loop": (
        lambda x: ops.for_loop(3, lambda _, y: y * ahead(y).tanh(), x),
        lambda x: python_loop(3, lambda _, y: y * torch_ahead(y).tanh(), x),
    ),
    "hessian": (
        grad(lambda x: energy(x, ahead, ops.for_loop)),
        torch.func.grad(lambda x: energy(x, torch_ahead, python_loop)),
    ),
    "bordered": (
        lambda x: ops.concat(x[1:] ** 2 * x[0], x.exp().sum()[None]),
        lambda x: torch.cat([x[1:] ** 2 * x[0], x.exp().sum()[None]]),
    ),
    "constant": (lambda x: ops.ones_like(x), lambda x: 0 * x + 1),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_stores_just_what_can_be_nonzero(device, name):
    ours, theirs = FUNCTIONS[name]
    differentiate = jacobian(jit(ours, device=device))
    assert_jacobian(differentiate(X), theirs)
    assert_jacobian(differentiate(0 * X), theirs, 0 * X)


def test_what_values_choose_is_stored_either_way(device):
    def chosen(x):
        largest = ops.matmul(abs(A), x[:, None], reduce="max")[:, 0]
        return largest + ops.where(x > 0, ahead(x), ops.relu(x))

    differentiate = jacobian(jit(chosen, device=device))
    reached = (abs(A) + np.eye(N) + np.roll(np.eye(N), 1, 1)).nonzero()
    for x in (X, -X):
        assert_array_equal(differentiate(x)[1].tocoo().coords, reached)


def test_follows_the_path_that_is_taken(device):
    @jit(device=device)
    def function(x, count, index):
        def step(state):
            y, done = state
            return ops.cond(done == 1, lambda: y[index].sin(), lambda: y * ahead(y)), done + 1

        return ops.while_loop(lambda state: state[1] < count, step, (x, 0))[0]

    def by_torch(x, count, index):
        return python_loop(count, lambda i, y: y[index].sin() if i == 1 else y * y.roll(-1), x)

    for count, index in [(1, [N]), (3, SOURCE), (3, SOURCE), (0, TARGET), (3, TARGET), (2, TARGET)]:
        found = jacobian(function)(X, count, np.array(index))
        assert_jacobian(found, lambda x, count=count, index=index: by_torch(x, count, index))


def test_sees_an_index_change_in_place(device):
    differentiate = jacobian(jit(flow, device=device))
    x, (source, target) = RNG.normal(size=150), RNG.integers(150, size=(2, 2000))
    for place in (1, 1, 2, 1999):
        differentiate(x, source, target)
        source[place] = (source[place] + 1) % 150
        found = differentiate(x, source, target)
        assert_jacobian(found, lambda x: torch_flow(x, source, target), x, x)


def test_has_derivatives_of_its_own(device):
    def newton(x, differentiate, solve):
        for _ in range(2):
            r, j = differentiate(x)
            x = x - solve(j, r)
        return x

    def bordered(x):
        return flow(x, SOURCE, TARGET) + 9 * x + (ops.arange(N) == 0) * (x**2).sum()

    def torch_bordered(x):
        return torch_flow(x) + 9 * x + (torch.arange(N) == 0) * (x**2).sum()

    @jit(device=device)
    def ours(x):
        return newton(x, jacobian(bordered), ops.solve)

    def theirs(x):
        return newton(
            x, lambda x: (torch_bordered(x), dense_jacobian(torch_bordered, x)), torch.linalg.solve
        )

    want = dense_jacobian(theirs).numpy()
    assert_allclose(jvp(ours)(X, X)[1], want @ X, atol=1e-10)
    x = torch.tensor(X, device=device, requires_grad=True)
    ours(x).sum().backward()
    assert_allclose(x.grad.cpu(), want.sum(0), atol=1e-10)


def test_jacobian_of_a_jacobian(device):
    def slopes(x):
        return jacobian(lambda x: x**2 * ahead(x))(x)[1].values()

    def by_torch(x):
        first = torch.func.jacrev(lambda x: x**2 * torch_ahead(x))
        return first(x)[first(torch.tensor(X)) != 0]

    matrix = jacobian(jit(slopes, device=device))(X)[1]
    assert_allclose(matrix.toarray(), dense_jacobian(by_torch), atol=1e-12)


def test_other_arguments_results_and_types(device):
    def function(scale, z):
        return z * ahead(z) * scale, {"norm": abs(z).sum()}

    z = (X + 1j * X[::-1]).astype(np.complex64)
    (_, rest), matrix = jacobian(jit(function, device=device), "z", layout="coo")(2, z=z)
    assert (matrix.format, matrix.dtype) == ("coo", np.complex64)
    assert rest["norm"] == pytest.approx(abs(z).sum())
    assert_allclose(
        matrix.toarray(), 2 * (np.diag(np.roll(z, -1)) + np.roll(np.diag(z), 1, 1)), 1e-6
    )
    assert jacobian(jit(function, device=device), 1)(2, z[:0])[1].shape == (0, 0)


@pytest.mark.parametrize(
    ("function", "argument", "message"),
    [
        (lambda x: x.sum(), X, "first result to be a dense vector .* tensor<f64>; reshape it"),
        (lambda x: x[0], np.eye(2), r"argument in wrt to be a dense vector .* tensor<\?x\?xf64>"),
        (lambda x: x[0] + x[1], (X, X), "needs one array in wrt; join several"),
        (lambda x: x * x.sum(), np.ones(10**6), "ops.multiply: the Jacobian .* is too full"),
        (lambda x: None, X, "needs a function with a result"),
        (lambda x: x[np.array([N])], X, f"test_jacobian.py.* {N} .*out of range"),
    ],
)
def test_refusals(function, argument, message):
    with pytest.raises(Error, match=message):
        jacobian(function)(argument)
