"""Derivatives of derivatives, forward mode and `torch.func`. The oracle is PyTorch's own ops."""

import gc
import weakref

import numpy as np
import pytest
import scipy.sparse
import torch
from support.python_graphs import CONTROL_FLOW, PRODUCT, SQUARES, unary
from support.twins import MESSAGES, WEIGHTS, make_twins, messages
from torch import func
from torch.autograd import forward_ad, functional, graph
from torch.utils.checkpoint import checkpoint

from sparse_mlir import Error, Pattern

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

SIN = unary("sin", "tensor<?xf64>")
BOTH = (0, 1)


@pytest.fixture(params=["messages", "weights", "scores"])
def twins(request, bridge, device):
    return make_twins(request.param, bridge, device)


@pytest.fixture
def inputs(normal):
    return normal(3, 2), normal(4)


def loss(function):
    return lambda *given: function(*given).cos().sum()


def derivatives(function, inputs, order):
    """Of the sum of the cosines of the derivatives before."""
    inputs = [each.clone().requires_grad_() for each in inputs]
    # Not leaves.
    found = [function(*(each * 1 for each in inputs))]
    for _ in range(order):
        found = torch.autograd.grad(
            sum(each.cos().sum() for each in found), inputs, None, True, True
        )
    return found


def with_duals(function, x, w):
    with forward_ad.dual_level():
        dual = function(forward_ad.make_dual(x, x.cos()), forward_ad.make_dual(w, w.cos()))
        return tuple(forward_ad.unpack_dual(dual))


def with_dual_gradient(function, x, w):
    x, w = x.clone().requires_grad_(), w.clone().requires_grad_()
    with forward_ad.dual_level():
        y = loss(function)(forward_ad.make_dual(x, x.cos()), forward_ad.make_dual(w, w.cos()))
        return [forward_ad.unpack_dual(each).tangent for each in torch.autograd.grad(y, (x, w))]


def with_batched_cotangents(function, x, w):
    x, w = x.clone().requires_grad_(), w.clone().requires_grad_()
    y = function(x, w)
    cotangents = torch.stack([y.detach(), y.detach().cos()])
    return torch.vmap(lambda each: torch.autograd.grad(y, (x, w), each, True))(cotangents)


def pulled_back(function, x, w):
    y, pull_back = func.vjp(function, x, w)
    return y, pull_back(y.cos())


def batch(tensor, axis=0):
    return torch.stack([tensor, tensor.cos(), -tensor], axis)


TRANSFORMS = {
    "create_graph": lambda f, *given: derivatives(f, given, 2),
    "duals": with_duals,
    "dual_gradient": with_dual_gradient,
    "batched_cotangents": with_batched_cotangents,
    "grad": lambda f, *given: func.grad(loss(f), BOTH)(*given),
    "vjp": pulled_back,
    "jvp": lambda f, x, w: func.jvp(f, (x, w), (x.cos(), w.cos())),
    "jacrev": lambda f, *given: func.jacrev(f, BOTH)(*given),
    "jacfwd": lambda f, *given: func.jacfwd(f, BOTH)(*given),
    "hessian": lambda f, *given: func.hessian(loss(f), BOTH)(*given),
    "jacfwd_twice": lambda f, *given: func.jacfwd(func.jacfwd(f, BOTH), BOTH)(*given),
    "jacrev_of_jacfwd": lambda f, *given: func.jacrev(func.jacfwd(f, BOTH), BOTH)(*given),
    "vmap": lambda f, x, w: torch.vmap(f, (1, None))(batch(x, 1), w),
    "vmap_twice": lambda f, x, w: torch.vmap(torch.vmap(f, (None, 0)), (0, None))(
        batch(x), batch(w)
    ),
    "vmap_of_grad": lambda f, x, w: torch.vmap(func.grad(loss(f), BOTH))(batch(x), batch(w)),
    "backward_of_vmap": lambda f, x, w: derivatives(torch.vmap(f), (batch(x), batch(w)), 1),
    "vectorized": lambda f, *given: functional.hessian(loss(f), given, vectorize=True),
    "functionalize": lambda f, *given: func.functionalize(f)(*given),
}


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_transform_gives_what_pytorch_gives(twins, inputs, transform):
    torch.testing.assert_close(*(TRANSFORMS[transform](each, *inputs) for each in twins))


def test_finite_differences(twins, inputs):
    ours, inputs = twins[0], [each.requires_grad_() for each in inputs]
    assert torch.autograd.gradcheck(ours, inputs, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(ours, inputs, check_fwd_over_rev=True, fast_mode=True)


def test_linearize(bridge, normal):
    x, tangent = normal(3), normal(3)
    torch.testing.assert_close(func.linearize(bridge(SIN), x)[1](tangent), x.cos() * tangent)


def test_fourth_derivative(bridge, normal):
    x = normal(3)
    torch.testing.assert_close(derivatives(bridge(SIN), [x], 4), derivatives(torch.sin, [x], 4))


def test_complex_numbers_and_a_real_argument_for_them(bridge, normal):
    exp = bridge(unary("exp", "tensor<?xcomplex<f64>>"))
    for x in (normal(2, dtype=torch.complex128), normal(2)):
        assert torch.autograd.gradcheck(exp, [x.requires_grad_()], check_forward_ad=True)
        assert torch.autograd.gradgradcheck(exp, [x])
    torch.testing.assert_close(func.grad(lambda x: exp(x).real.sum())(x), x.exp())


def test_loop_prints_once(bridge, normal, capfd):
    inputs = normal(3), normal(3)
    found = derivatives(lambda x, w: bridge(CONTROL_FLOW)(x, w, 2, True), inputs, 2)
    expected = derivatives(lambda x, w: ((x * w).sin() * w).sin() ** 2, inputs, 2)
    torch.testing.assert_close(found, expected)
    assert capfd.readouterr().err.count("forward") == 1


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_second_derivative_through_sparse_tensors(bridge, normal, layout):
    a = normal(3, 3).relu()
    sparse = getattr(a, f"to_sparse_{layout}")()

    def ours(x):
        y, weights, _ = bridge(WEIGHTS)(sparse, x, x[0, 0])
        return y + weights.to_dense() @ x

    def theirs(x):
        h = (a * x[0, 0]).sin() @ x
        return h.tanh() + h

    x = normal(3, 2)
    torch.testing.assert_close(derivatives(ours, [x], 2), derivatives(theirs, [x], 2))


CONSTANTS = {
    "coo": lambda a: a.to_sparse(),
    "csr": lambda a: a.to_sparse_csr(),
    "csc": lambda a: a.to_sparse_csc(),
    "dense": lambda a: a,
    "scipy": lambda a: scipy.sparse.csr_array(a.cpu().numpy()),
    "numpy_handle": lambda a: Pattern(a.cpu().numpy()).with_values(a[a != 0].cpu().numpy()),
    "result": lambda a: Pattern(a).with_values(a[a != 0]).coalesce(),
}


@pytest.mark.parametrize("form", CONSTANTS)
def test_constant_matrix_of_any_form(bridge, normal, form):
    a, x = normal(3, 3).relu(), normal(3, 2)
    given = CONSTANTS[form](a)
    ours, theirs = loss(lambda x: bridge(PRODUCT)(given, x)), loss(lambda x: a @ x)
    torch.testing.assert_close(func.hessian(ours)(x), func.hessian(theirs)(x))
    torch.testing.assert_close(derivatives(ours, [x], 2), derivatives(theirs, [x], 2))


def test_pattern_made_under_a_transform_outlives_it(bridge, normal, device):
    edges, made = torch.tensor([[0, 1], [1, 0]], device=device), []
    values, x = normal(2), normal(2, 1)

    def product(values):
        made.extend(Pattern.from_coo(each, (2, 2)) for each in (edges, edges + 0))
        return bridge(PRODUCT)(made[-1].with_values(values), x).sum()

    torch.testing.assert_close(func.grad(product)(values), x.flip(0)[:, 0])
    for pattern in made:
        found = bridge(PRODUCT)(pattern.with_values(values), x)
        torch.testing.assert_close(found, values[:, None] * x.flip(0))


def test_vmap_over_indices_and_over_nothing(bridge, normal, device):
    x, w = normal(3, 2), normal(4, 1)
    sources, targets = torch.randint(3, (2, 5, 4), device=device)
    mapped = torch.vmap(lambda *edges: bridge(MESSAGES)(x, w, *edges, 3))
    expected = torch.stack(
        [messages(x, w, *each, 3) for each in zip(sources, targets, strict=True)]
    )
    torch.testing.assert_close(mapped(sources, targets), expected)
    assert mapped(sources[:0], targets[:0]).shape == (0, 3, 2)


PRUNE = """func.func @main(%x: tensor<?xf64>) -> !sparse.coo<?xf64> {
  %y = sparse.from_dense %x : (tensor<?xf64>) -> !sparse.coo<?xf64>
  return %y : !sparse.coo<?xf64>
}"""


def test_vmap_gives_each_member_its_own_pattern(bridge, device):
    def entries(x):
        y = bridge(PRUNE)(x)
        return y.pattern.coordinates()[0], y.values

    x = torch.tensor([[0.0, 2, 3], [4, 5, 0]], device=device)
    places, values = torch.vmap(entries)(x)
    assert (places.tolist(), values.tolist()) == ([[1, 2], [0, 1]], [[2, 3], [4, 5]])
    x[0, 0] = 1
    with pytest.raises(Error, match="vmap needs results of one shape"):
        torch.vmap(entries)(x)


WRAPS = {
    "plain": lambda f: f,
    "checkpoint": lambda f: lambda *given: checkpoint(f, *given, use_reentrant=False),
    "copying_hook": lambda f: lambda *given: hooked(f, torch.clone, *given),
    "identity_hook": lambda f: lambda *given: hooked(f, torch.Tensor.detach, *given),
}


def hooked(function, pack, *given):
    with graph.saved_tensors_hooks(pack, lambda tensor: tensor):
        return function(*given)


@pytest.mark.parametrize("wrap", ["checkpoint", "copying_hook"])
def test_second_derivative_under_hooks(twins, inputs, wrap):
    ours, theirs = twins
    expected = derivatives(theirs, inputs, 2)
    torch.testing.assert_close(derivatives(WRAPS[wrap](ours), inputs, 2), expected)


def test_operator_whose_tape_was_lost_runs_again(bridge, normal):
    leaf = normal(3).requires_grad_()
    (y,) = hooked(
        lambda x: torch.ops.sparse_mlir.call(bridge(SIN).program, [x], [], []), torch.clone, leaf
    )
    torch.testing.assert_close(torch.autograd.grad(y.sum(), leaf)[0], leaf.cos())


@pytest.mark.parametrize("wrap", ["plain", "identity_hook"])
def test_change_in_place_troubles_only_a_second_derivative(bridge, normal, wrap):
    leaf = normal(3).requires_grad_()
    x = leaf * 1
    # The tape holds the result, and not the argument.
    y = WRAPS[wrap](bridge(unary("exp", "tensor<?xf64>")))(x).sum()
    x.zero_()
    torch.testing.assert_close(torch.autograd.grad(y, leaf, retain_graph=True)[0], leaf.exp())
    with pytest.raises(Error, match=r"argument 0: it was changed in place"):
        torch.autograd.grad(y, leaf, create_graph=True)


def test_numpy_argument_may_change_before_a_second_derivative(bridge, normal, device):
    w, index, x = np.array([[2.0]]), np.array([0]), normal(1, 1).requires_grad_()
    y = bridge(MESSAGES)(x, w, index, index, 1)
    w[0] = 5
    (first,) = torch.autograd.grad(y, x, create_graph=True)
    torch.testing.assert_close(torch.autograd.grad(first, x)[0], -4 * (2 * x).sin())


def test_call_keeps_only_arguments_that_gradients_depend_on(bridge, normal):
    x = normal(3, 2).requires_grad_() * 1
    storage = weakref.ref(x.untyped_storage())
    y = bridge(PRODUCT)(normal(3, 3), x)
    del x
    assert storage() is None
    assert y.requires_grad


def test_adding_the_result_to_the_argument_leaves_no_cycle(bridge, normal):
    x = normal(3).requires_grad_() * 1
    storage = weakref.ref(x.untyped_storage())
    x += bridge(SIN)(x)
    del x
    gc.collect()
    assert storage() is None


def test_failure_under_a_transform_quotes_the_graph(bridge, normal, device):
    index = torch.tensor([7], device=device)
    with pytest.raises(Error, match=r"(?s)<graph>:6:.*sparse\.gather %x"):
        func.grad(lambda x: bridge(MESSAGES)(x, x[:1], index, index, 9).sum())(normal(3, 2))


def test_autocast_leaves_the_graph_its_own_types(bridge, device):
    w = torch.tensor([[1.0, 2], [3, 4]], device=device, requires_grad=True)
    eye = torch.eye(2, device=device)
    for gradient in (func.grad, lambda f: lambda w: torch.autograd.grad(f(w), w)[0]):
        with torch.autocast(torch.device(device).type, torch.bfloat16):
            assert bridge(SQUARES)((eye @ w).flatten()).dtype is torch.float32
            found = gradient(lambda w: bridge(SQUARES)((eye @ w).flatten()))(w)
        torch.testing.assert_close(found, 2 * w)
