"""PyTorch may move, free and recompute what the backward pass reads. The oracle is its own ops."""

import contextlib
import functools
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support.python_graphs import CONTROL_FLOW, PRODUCT, SQUARES
from torch.autograd import graph
from torch.utils.checkpoint import checkpoint

import sparse_mlir
from sparse_mlir import Error, Pattern, _autograd

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

LAYER = """
!matrix = !sparse.csr<?x?xf64>
!t = tensor<?x?xf64>
func.func @main(%a: !matrix, %x: !t, %index: tensor<?xi64>) -> !t {
  %weights = sparse.exp %a : !matrix
  %h = sparse.matmul %weights, %x : (!matrix, !t) -> !t
  %rows = sparse.gather %h, %index : (!t, tensor<?xi64>) -> !t
  %y = sparse.sin %rows : !t
  return %y : !t
}"""

# The derivative of a loop's derivative has tapes on its tape.
NESTED = """
!t = tensor<?xf64>
func.func private @sines(%x: !t, %count: index) -> tensor<f64> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %y = scf.for %i = %zero to %count step %one iter_args(%h = %x) -> !t {
    %next = sparse.sin %h : !t
    scf.yield %next : !t
  }
  %sum = sparse.sum %y : (!t) -> tensor<f64>
  return %sum : tensor<f64>
}
func.func @main(%x: !t, %count: index) -> !t {
  %sum, %gradient = sparse.grad @sines(%x, %count) : (!t, index) -> (tensor<f64>, !t)
  return %gradient : !t
}"""

SOLVE = """
func.func @main(%a: !sparse.csr<?x?xf64>, %b: tensor<?xf64>) -> tensor<?xf64> {
  %x = sparse.solve %a, %b : (!sparse.csr<?x?xf64>, tensor<?xf64>) -> tensor<?xf64>
  return %x : tensor<?xf64>
}"""


@pytest.fixture(params=["layer", "loop", "nested", "solve"])
def twins(request, bridge, normal, device):
    """A function of two vectors of 4, compiled and in PyTorch's ops."""
    coordinates = torch.tensor([[0, 0, 1, 1], [0, 1, 0, 1]], device=device)
    full = Pattern.from_coo(coordinates, (2, 2))
    index = torch.tensor([1, 0, 1] * 6, device=device)

    def nested(x, _):
        (gradient,) = torch.autograd.grad(x.sin().sin().sin().sum(), x, create_graph=True)
        return gradient

    return {
        "layer": (
            lambda x, w: bridge(LAYER)(full.with_values(w), x.view(2, 2), index),
            lambda x, w: (w.view(2, 2).exp() @ x.view(2, 2))[index].sin(),
        ),
        "loop": (
            lambda x, w: bridge(CONTROL_FLOW)(x, w, 2, True),
            lambda x, w: ((x * w).sin() * w).sin() ** 2,
        ),
        "nested": (lambda x, w: bridge(NESTED)(x, 3) + w, lambda x, w: nested(x, w) + w),
        "solve": (
            lambda x, w: bridge(SOLVE)(full.with_values(w), x[:2]),
            lambda x, w: torch.linalg.solve(w.view(2, 2), x[:2]),
        ),
    }[request.param]


def gradients(result, inputs):
    return torch.autograd.grad(result.sum(), inputs)


def test_argument_may_change_if_pytorch_keeps_a_copy(bridge, device):
    leaf = torch.tensor([1.0, 2, 3], device=device, requires_grad=True)
    with graph.allow_mutation_on_saved_tensors():
        x = leaf.clone()
        y = bridge(SQUARES)(x)
        x *= 100
        y.backward()
    assert leaf.grad.tolist() == [2, 4, 6]


def test_hooks_may_move_every_saved_tensor(twins, normal):
    ours, theirs = twins
    inputs, originals = [normal(4).requires_grad_() for _ in range(2)], []
    expected = gradients(theirs(*inputs), inputs)

    def pack(tensor):
        originals.append(tensor)
        return tensor.device, tensor.dtype, tensor.shape, tensor.tolist()

    def unpack(packed):
        device, dtype, shape, numbers = packed
        # Not contiguous.
        twice = torch.tensor([numbers, numbers], dtype=dtype, device=device).reshape(2, *shape)
        return twice.movedim(0, -1).contiguous()[..., 0]

    with graph.saved_tensors_hooks(pack, unpack):
        result = ours(*(tensor.clone() for tensor in inputs))
    for tensor in originals:
        tensor.detach().fill_(1)
    torch.testing.assert_close(gradients(result, inputs), expected)


def test_hooks_see_the_tape_and_not_only_arguments(bridge, normal):
    steps, x, sizes = 10, normal(100), []
    with graph.saved_tensors_hooks(lambda t: sizes.append(t.numel()) or t, lambda t: t):
        bridge(CONTROL_FLOW)(x, normal(100).requires_grad_(), steps, False)
    assert sizes.count(100) > steps


@pytest.mark.parametrize("change", [lambda t: t.double(), lambda t: t[:1]])
def test_hook_that_gives_back_another_tensor_is_an_error(bridge, device, change):
    with graph.saved_tensors_hooks(lambda t: t, change):
        y = bridge(SQUARES)(torch.ones(3, device=device, requires_grad=True))
    with pytest.raises(Error, match="a hook has given back"):
        y.backward()


def test_storage_may_be_freed_and_filled_again_as_by_fsdp(twins, normal):
    ours, theirs = twins
    flat = normal(9).requires_grad_()
    expected = gradients(theirs(flat[1:5], flat[5:]), flat)
    result, copy, storage = ours(flat[1:5], flat[5:]), flat.detach().clone(), flat.untyped_storage()
    storage.resize_(0)
    squatters = [torch.full_like(copy, torch.nan) for _ in range(8)]
    storage.resize_(copy.nbytes)
    flat.data.copy_(copy)
    torch.testing.assert_close(gradients(result, flat), expected)
    del squatters


def test_storage_that_stays_freed_is_an_error(bridge, device):
    flat = torch.ones(9, device=device, requires_grad=True)
    y = bridge(SQUARES)(flat[4:])
    flat.untyped_storage().resize_(0)
    with pytest.raises(Error, match=r"saved for the backward pass.*freed"):
        y.backward()


def test_storage_may_move_to_shared_memory(bridge):
    x = torch.arange(1e5, requires_grad=True)
    y = bridge(SQUARES)(x)
    x.share_memory_()
    squatter = torch.full_like(x, torch.nan)
    y.backward()
    assert torch.equal(x.grad, 2 * x)
    del squatter


@pytest.mark.parametrize(
    "wrap",
    [
        lambda f, *inputs: checkpoint(f, *inputs, use_reentrant=False),
        lambda f, *inputs: checkpoint(f, *inputs, use_reentrant=False, early_stop=False),
        lambda f, *inputs: checkpoint(
            lambda *inner: checkpoint(f, *inner, use_reentrant=False) * 1,
            *inputs,
            use_reentrant=False,
        ),
        lambda f, *inputs: checkpoint(f, *inputs, use_reentrant=True),
    ],
    ids=["plain", "to_the_end", "nested", "reentrant"],
)
@pytest.mark.parametrize("offloads", [False, True])
def test_checkpoints_give_the_same_gradients(twins, normal, wrap, offloads):
    ours, theirs = twins
    inputs = [normal(4).requires_grad_() for _ in range(2)]
    expected = gradients(theirs(*inputs), inputs)

    def inner(*given):
        with graph.save_on_cpu() if offloads else contextlib.nullcontext():
            return ours(*given)

    result = wrap(inner, *inputs).sum()
    for passes in (1, 2):
        result.backward(retain_graph=passes == 1)
        torch.testing.assert_close([x.grad / passes for x in inputs], list(expected))


def test_checkpoint_drops_plans_and_factors_too(bridge, normal, monkeypatch):
    alive, pack = weakref.WeakSet(), _autograd._pack
    monkeypatch.setattr(_autograd, "_pack", lambda call: alive.add(call) or pack(call))
    a, b, counts = normal(3, 3), normal(3).requires_grad_(), []

    def solve(b):
        x = bridge(SOLVE)(a, b)
        counts.append(len(alive))
        return x

    x = checkpoint(solve, b, use_reentrant=False)
    assert (counts, len(alive)) == ([0], 0)
    torch.testing.assert_close(gradients(x, b), gradients(torch.linalg.solve(a, b), b))


def test_checkpoints_fit_where_the_tapes_do_not(bridge, device):
    layer = bridge(CONTROL_FLOW)
    w = torch.ones(1 << 17, dtype=torch.float64, device=device, requires_grad=True)

    def train(call):
        h = w
        for _ in range(16):
            h = call(h, w, 6, False)
        return gradients(h, w)

    expected = train(layer)
    gc.collect()
    sparse_mlir.set_memory_limit(80 * w.nbytes, device)
    try:
        saving = train(functools.partial(checkpoint, layer, use_reentrant=False))
        with pytest.raises(Error, match="out of memory"):
            train(layer)
    finally:
        sparse_mlir.set_memory_limit(None, device)
    torch.testing.assert_close(saving, expected, rtol=0, atol=0)


def test_tape_holds_no_argument_that_a_hook_has_taken(bridge, normal):
    x = normal(3, 2).requires_grad_()
    values = normal(3)
    storage = weakref.ref(values.untyped_storage())
    with graph.saved_tensors_hooks(torch.clone, lambda tensor: tensor):
        y = bridge(PRODUCT)(Pattern(torch.eye(3, device=x.device)).with_values(values), x)
    expected = values[:, None].repeat(1, 2)
    del values
    gc.collect()
    assert storage() is None
    torch.testing.assert_close(gradients(y, x)[0], expected)


def test_threads_share_a_retained_tape(bridge, normal):
    x, w = normal(1000), normal(1000).requires_grad_()
    y = bridge(CONTROL_FLOW)(x, w, 1, False).sum()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: torch.autograd.grad(y, w, retain_graph=True), range(40)))
    torch.testing.assert_close(found, [(x * (x * w).cos(),)] * 40)
