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


def test_create_graph(data):
    x, w, edges = data

    def force_loss(loss):
        (force,) = torch.autograd.grad(loss(x, w), x, create_graph=True)
        return torch.autograd.grad(force.square().sum(), (x, w))

    assert_close(*map(force_loss, losses(edges)))


def test_autocast(normal, device):
    x, w = (normal(3, 3, dtype=torch.float32).requires_grad_() for _ in range(2))
    with torch.autocast(device, torch.bfloat16):
        hidden = x @ w
        found = jit(lambda x, w: x @ w)(hidden, w)
    wanted = hidden.float() @ w
    assert_close(found, wanted)
    assert_close(*(torch.autograd.grad(y.sum(), w, retain_graph=True) for y in (found, wanted)))


def test_torch_func(data, normal):
    x, w, edges = data
    x, w, batch = x.detach(), w.detach(), normal(3, 3, 2)

    def transformed(loss):
        return (
            torch.func.vmap(torch.func.grad(loss, 1), (None, 0))(x, batch),
            torch.func.jvp(lambda w: loss(x, w), (w,), (batch[0],)),
            torch.func.hessian(loss, 1)(x, w),
        )

    assert_close(*map(transformed, losses(edges)))


def test_torch_compile_makes_one_graph(data, normal):
    x, w, edges = data
    ours, theirs = losses(edges)
    compiled = torch.compile(ours, backend="aot_eager", fullgraph=True)
    for rows, scale in (4, 0.5), (6, 2.0), (9, 3.0):
        x = normal(rows, 3).requires_grad_()
        found, wanted = compiled(x, w, scale), theirs(x, w, scale)
        assert_close(found, wanted)
        assert_close(torch.autograd.grad(found, (x, w)), torch.autograd.grad(wanted, (x, w)))


def test_torch_compile_never_runs_a_stale_trace(normal):
    leaky, negated = jit(lambda x, n: ops.leaky_relu(x, n)), jit(lambda x, n: -x[:: int(n)])

    @torch.compile(backend="aot_eager", fullgraph=True)
    def twice(function, x, n):
        return function(x, n), function(x[None].float(), n)

    x = normal(5)
    for n in 1, 2, 3, 0.5, 0.25:
        want = torch.nn.functional.leaky_relu(x, n)
        assert_close(twice(leaky, x, n), (want, want[None].float()))
    assert_close(twice(negated, x, 1), (-x, -x[None].float()))


def test_torch_compile_goes_round_a_sparse_tensor(normal):
    a, x = normal(4, 4).relu(), normal(4)
    product = jit(lambda a, x: a @ x)
    for matrix in a.to_sparse(), Pattern(a).with_values(a[a != 0]):
        compiled = torch.compile(lambda x, a=matrix: product(a, x.sin()) + 1, backend="aot_eager")
        assert_close(compiled(x), a @ x.sin() + 1)


@pytest.mark.parametrize("strict", [False, True])
def test_torch_export(data, normal, strict):
    class Model(torch.nn.Module):
        def forward(self, x, w, edges):
            return traced_layer(x, {"w": w}, edges, x.shape[0])["y"]

    x, w, edges = data
    shapes = {0: torch.export.Dim("nodes")}, None, None
    program = torch.export.export(Model(), data, dynamic_shapes=shapes, strict=strict)
    x = normal(7, 3)
    assert_close(program.module()(x, w, edges), eager_layer(x, {"w": w}, edges, 7)["y"])
