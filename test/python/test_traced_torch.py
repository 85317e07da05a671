"""Traced functions among PyTorch's own, against the same function in eager PyTorch."""

import pytest

from sparse_mlir import Error, Pattern, grad, jit, ops

torch = pytest.importorskip("torch")
assert_close = torch.testing.assert_close


def layer(x, parameters, edges, scale=1.0):
    source, target = edges
    messages = (x[source] - x[target]) @ parameters["w"]
    return {"y": ops.segment_reduce(messages.tanh(), target, x.shape[0]) * scale}


def eager_layer(x, parameters, edges, scale=1.0):
    source, target = edges
    messages = (x[source] - x[target]) @ parameters["w"]
    return {"y": x.new_zeros(len(x), 2).index_add(0, target, messages.tanh()) * scale}


traced_layer = jit(layer)


@pytest.fixture
def data(normal, device):
    edges = torch.tensor([[0, 1, 1, 3, 2], [1, 0, 2, 2, 3]], device=device)
    return normal(4, 3).requires_grad_(), normal(3, 2).requires_grad_(), edges


def losses(edges):
    def loss_of(function):
        return lambda x, w, scale=0.5: function(x, {"w": w}, edges, scale=scale)["y"].square().sum()

    return loss_of(traced_layer), loss_of(eager_layer)


def test_gradients(data):
    x, w, edges = data
    ours, theirs = (loss(x, w) for loss in losses(edges))
    assert_close(ours, theirs)
    assert_close(torch.autograd.grad(ours, (x, w)), torch.autograd.grad(theirs, (x, w)))


def test_gradient_of_a_traced_gradient(normal):
    x = normal(5).requires_grad_()
    grad(lambda x: (x**3).sum())(x).sum().backward()
    assert_close(x.grad, 6 * x.detach())


def test_sparse_arguments(normal):
    a, x = normal(4, 4).relu(), normal(4)
    product = jit(lambda a, x: a @ x)
    values = a[a != 0].requires_grad_()
    for matrix in (a.to_sparse(), a.to_sparse_csr(), Pattern(a).with_values(values)):
        assert_close(product(matrix, x), a @ x)
    product(matrix, x).sum().backward()
    assert_close(values.grad, x.expand(4, 4)[a != 0])


def test_a_parameter_is_never_taken_for_a_constant(normal):
    w = normal(3).requires_grad_()
    with pytest.raises(Error, match="requires gradients, but is no argument"):
        jit(lambda x: x * w)(normal(3))
    assert_close(jit(lambda x: w.detach() * x)(w), w * w)


def test_an_error_in_a_training_step_names_the_line(data):
    x, w, edges = data
    with pytest.raises(Error, match=r"out of range(.|\n)*\| messages = "):
        traced_layer(x, {"w": w}, edges + 1)
