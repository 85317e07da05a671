"""Tensors without data and traces: a call gives the right value, or an error."""

import pytest
import torch
from support.python_graphs import PRODUCT, SQUARES, unary
from torch._subclasses import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

from sparse_mlir import Error, Pattern

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

EXP = unary("exp", "tensor<?xf32>")


class Wrapper(torch.Tensor):
    @staticmethod
    def __new__(cls, inner):
        wrapper = cls._make_wrapper_subclass(cls, inner.shape, device=inner.device)
        wrapper.inner = inner
        return wrapper

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        return cls(function(args[0].inner, *args[1:], **(kwargs or {})))


class Tagged(torch.Tensor):
    pass


@pytest.fixture(params=["plain", "differentiable"])
def exp(request, compile_graph, bridge, device):
    return compile_graph(EXP).main if request.param == "plain" else bridge(EXP)


def test_zeros_without_memory_are_zeros(bridge, exp, device):
    x = torch.ones(3, device=device, requires_grad=True)
    torch.sgn(bridge(EXP)(x)).sum().backward()
    assert x.grad.tolist() == [0, 0, 0]
    for dtype in (torch.float32, torch.float64):
        assert exp(torch._efficientzerotensor(2, dtype=dtype, device=device)).tolist() == [1, 1]


def test_subclass_is_read_only_if_it_has_data(exp, device):
    x = torch.zeros(2, device=device)
    for own in (x.as_subclass(Tagged), torch.nn.Parameter(x, requires_grad=False)):
        assert exp(own).tolist() == [1, 1]
    for empty in (Wrapper(x), FakeTensorMode().from_tensor(x)):
        for use in (exp, Pattern):
            with pytest.raises(Error, match=f"data of its own.*{type(empty).__name__}"):
                use(empty)


def test_cotangent_without_data_is_an_error(bridge, device):
    y = bridge(EXP)(torch.ones(2, device=device, requires_grad=True))
    with pytest.raises(Error, match=r"cotangent 0: .*Wrapper"):
        y.backward(Wrapper(torch.ones(2, device=device)))


@pytest.mark.parametrize("view", [lambda x: x, lambda x: x[5:], lambda x: x[1::2]])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("left", [0, 8])
def test_freed_storage_is_an_error(exp, device, view, dtype, left):
    x = view(torch.ones(1000, dtype=dtype, device=device))
    x.untyped_storage().resize_(left)
    with pytest.raises(Error, match=r"argument 0: .*freed"):
        exp(x)


@pytest.mark.parametrize("transform", ["functionalize", "vmap", "grad"])
def test_transforms_of_a_plain_function_are_errors(compile_graph, device, transform):
    x = torch.ones((2, 3) if transform == "vmap" else 3, device=device)
    with pytest.raises(RuntimeError, match=r"torch\.func|functorch|requires gradients"):
        getattr(torch.func, transform)(compile_graph(SQUARES).main)(x)


class Model(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x) + 1


TRACERS = {
    "make_fx": lambda function, x: make_fx(function)(x),
    "fake": lambda function, x: make_fx(function, tracing_mode="fake")(x),
    "pre_dispatch": lambda function, x: make_fx(function, pre_dispatch=True)(x),
    "export": lambda function, x: torch.export.export(Model(function), (x,), strict=False),
    # Newer versions of PyTorch have `torch.jit.trace` under this name alone.
    "jit": lambda function, x: torch.jit._get_trace_graph(function, x),
}


@pytest.mark.parametrize("tracer", TRACERS)
def test_tracing_a_plain_function_is_refused(compile_graph, device, tracer):
    with pytest.raises(Error, match="cannot be traced"):
        TRACERS[tracer](compile_graph(EXP).main, torch.ones(2, device=device))


@pytest.mark.parametrize("learns", [False, True])
@pytest.mark.parametrize("tracer", ["make_fx", "fake", "pre_dispatch"])
def test_trace_of_a_differentiable_function_calls_it(bridge, device, tracer, learns):
    traced = TRACERS[tracer](bridge(EXP), torch.ones(2, device=device, requires_grad=learns))
    x = torch.tensor([2.0, 3], device=device, requires_grad=True)
    torch.testing.assert_close(traced(x), x.exp())
    torch.testing.assert_close(torch.autograd.grad(traced(x).sum(), x)[0], x.exp())
    torch.testing.assert_close(torch.vmap(traced)(x.expand(3, 2)), x.exp().expand(3, 2))


@pytest.mark.parametrize("learns", [False, True])
def test_jit_trace_is_refused(bridge, device, learns):
    with pytest.raises(Error, match="cannot be traced"):
        TRACERS["jit"](bridge(EXP), torch.ones(2, device=device, requires_grad=learns))


def test_tracing_a_backward_pass_or_a_handle_is_refused(bridge, device):
    x = torch.ones(2, device=device, requires_grad=True)
    y, pattern = bridge(EXP)(x), Pattern(x)
    for function in (
        lambda given: torch.autograd.grad(y, x, given),
        lambda given: pattern.with_values(given).coalesce().values,
    ):
        with pytest.raises(Error, match="cannot be traced"):
            make_fx(function)(x.detach())


def test_modes_that_only_watch_are_no_traces(bridge, device):
    x = torch.ones(3, device=device, requires_grad=True)
    with FlopCounterMode(display=False), torch.device(device):
        bridge(SQUARES)(x).backward()
    assert x.grad.tolist() == [2, 2, 2]


def test_torch_compile_calls_the_function_each_time(compile_graph, bridge, normal):
    a = normal(3, 3)
    sparse = Pattern(a).with_values(a.flatten())
    for product, learns in [(compile_graph(PRODUCT).main, False), (bridge(PRODUCT), True)]:
        model = torch.compile(lambda x, f=product: f(sparse, x.sin()).cos(), backend="aot_eager")
        for _ in range(2):
            x = normal(3, 2).requires_grad_(learns)
            found, expected = model(x), (a @ x.sin()).cos()
            torch.testing.assert_close(found, expected)
            if learns:
                gradients = [torch.autograd.grad(y.sum(), x) for y in (found, expected)]
                torch.testing.assert_close(*gradients)


def test_torch_compile_of_a_whole_step(bridge, normal, device):
    product = bridge(PRODUCT)

    @torch.compile(backend="aot_eager")
    def step(edges, values, x):
        pattern = Pattern.from_coo(edges.flip(0), (2, 2))
        product(pattern.with_values(values).coalesce(), x).sum().backward()
        return pattern.coordinates()

    for listed in ([[0, 1], [1, 0]], [[1, 0], [0, 1]]):
        edges, values, x = torch.tensor(listed, device=device), normal(2), normal(2, 1)
        assert torch.equal(step(edges, values, x.requires_grad_()), edges.flip(0))
        torch.testing.assert_close(x.grad[edges[0], 0], values)
