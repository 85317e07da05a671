"""PyTorch's autograd through compiled functions. The oracle is finite differences, or PyTorch."""

import copy

import numpy as np
import pytest
import torch
from support.python_graphs import CONTROL_FLOW, LOOP, PRODUCT, unary

from sparse_mlir import Pattern

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

MIXED = """
!dense = tensor<?x?xf64>
func.func @main(%a: {kind}, %x: !dense, %scale: f64) -> (!dense, {kind}, tensor<i64>) {{
  %factor = sparse.cast %scale : (f64) -> tensor<f64>
  %scaled = sparse.multiply %a, %factor : ({kind}, tensor<f64>) -> {kind}
  %weights = sparse.softmax %scaled : {kind}
  %h = sparse.matmul %weights, %x : ({kind}, !dense) -> !dense
  %y = sparse.tanh %h : !dense
  %count = sparse.nnz %a : ({kind}) -> tensor<i64>
  return %y, %weights, %count : !dense, {kind}, tensor<i64>
}}"""


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_gradcheck_of_sparse_and_dense_arguments(bridge, normal, layout):
    function = bridge(MIXED.format(kind=f"!sparse.{layout}<?x?xf64>"))
    a = getattr(normal(3, 4).relu(), f"to_sparse_{layout}")()

    def outputs(*arguments):
        y, weights, _ = function(*arguments)
        return torch.cat([y.flatten(), weights.values(), weights.to_dense().flatten()])

    inputs = [tensor.requires_grad_() for tensor in (a, normal(4, 2), normal())]
    assert torch.autograd.gradcheck(outputs, inputs, masked=True)
    assert torch.autograd.gradcheck(lambda *given: function(*given)[0], inputs, masked=True)


def test_gradcheck_of_a_handle_with_unsorted_and_repeated_entries(bridge, normal, device):
    pattern = Pattern.from_coo(torch.tensor([[2, 0, 2, 1], [1, 3, 1, 0]], device=device), (3, 4))
    inputs = [normal(4).requires_grad_(), normal(2, 4).T.requires_grad_()]
    product = bridge(PRODUCT)
    assert torch.autograd.gradcheck(lambda a, x: product(pattern.with_values(a), x), inputs)


@pytest.mark.parametrize(("count", "squares"), [(0, True), (3, False)])
def test_gradcheck_of_loops_and_branches(bridge, normal, count, squares):
    inputs = [normal(3).requires_grad_(), normal(3).requires_grad_(), count, squares]
    assert torch.autograd.gradcheck(bridge(CONTROL_FLOW), inputs)


def test_gradcheck_of_complex_numbers(bridge, normal):
    x = normal(3, dtype=torch.complex128).requires_grad_()
    assert torch.autograd.gradcheck(bridge(unary("exp", "tensor<?xcomplex<f64>>")), [x])


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_cotangent_of_any_pattern_is_read_at_the_results(bridge, normal, layout):
    square = bridge(unary("square", f"!sparse.{layout}<?x?xf64>"))
    a, cotangent = normal(4, 5).relu().requires_grad_(), normal(4, 5).relu()
    result = square(a)
    for given in (cotangent, cotangent.to_sparse(layout=result.layout)):
        (gradient,) = torch.autograd.grad(result, a, given, retain_graph=True)
        torch.testing.assert_close(gradient, 2 * a * cotangent)


def test_forward_pass_runs_once(bridge, normal, capfd):
    w = normal(3).requires_grad_()
    y = bridge(CONTROL_FLOW)(normal(3), w, 2, True).sum()
    first, second = (torch.autograd.grad(y, w, retain_graph=keep) for keep in (True, False))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    assert capfd.readouterr().err.count("forward") == 1
    with pytest.raises(RuntimeError, match="retain_graph=True"):
        y.backward()


def test_change_in_place_is_an_error_only_if_the_backward_pass_reads_it(bridge, normal):
    a, x = normal(3, 4).relu(), normal(4, 2).requires_grad_()
    sparse, h = a.to_sparse_csr(), x + 0
    first, second = (bridge(PRODUCT)(sparse, h) for _ in range(2))
    h.zero_()
    first.mul_(2).sum().backward()
    torch.testing.assert_close(x.grad, 2 * a.sum(0)[:, None].expand(4, 2))
    sparse.values().zero_()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        second.sum().backward()


def test_numpy_argument_may_change_before_the_backward_pass(bridge, normal):
    a, x = np.array([2.0]), normal(1, 1).requires_grad_()
    y = bridge(PRODUCT)(Pattern([[1]]).with_values(a), x)
    a[0] = 5
    y.backward()
    assert x.grad.item() == 2


def test_gradient_takes_the_arguments_type_and_a_copy_works(bridge, normal):
    x = normal(2).requires_grad_()
    copy.deepcopy(bridge(LOOP))(x, 2).sum().backward()
    torch.testing.assert_close(x.grad, torch.full_like(x, 3))
    with torch.no_grad():
        assert not bridge(LOOP)(x, 2).requires_grad


COMPRESSED = {
    "csc": lambda a: a.to_sparse_csc(),
    "bsr": lambda a: a.to_sparse_bsr((2, 3)),
    "bsc": lambda a: a.to_sparse_bsc((2, 3)),
}


@pytest.mark.parametrize("layout", COMPRESSED)
@pytest.mark.parametrize("kind", ["!sparse.csr<?x?xf64>", "tensor<?x?xf64>"])
def test_leaf_of_any_layout_gathers_gradients(bridge, normal, layout, kind):
    dense, weights = normal(4, 6), normal(4, 6)
    dense[:2, 3:] = 0
    a = COMPRESSED[layout](dense).requires_grad_()

    def loss():
        return (bridge(unary("square", kind))(a).to_dense() * weights).sum()

    (gradient,) = torch.autograd.grad(loss(), a)
    assert gradient.layout == a.layout
    torch.testing.assert_close(gradient.to_dense(), 2 * dense * weights)
    for passes in (1, 2):
        loss().backward()
        torch.testing.assert_close(a.grad.to_dense(), passes * 2 * dense * weights)
    assert a.grad.coalesce()._nnz() == 18


@pytest.mark.parametrize("layout", COMPRESSED)
def test_gradients_of_a_compressed_batch_of_blocks(bridge, normal, layout):
    dense = normal(2, 4, 6, 3)
    dense[0, :2, 3:] = dense[1, 2:, :3] = 0
    blocks = None if layout == "csc" else (2, 3)
    a = dense.to_sparse(layout=getattr(torch, f"sparse_{layout}"), blocksize=blocks, dense_dim=1)
    square = bridge(unary("square", "!sparse.coo<?x?x?x?xf64, dense_dims = 1>"))
    result = square(a.requires_grad_())
    torch.testing.assert_close(result.to_dense(), dense**2)
    result.values().sum().backward()
    torch.testing.assert_close(a.grad.to_dense(), 2 * dense)


def test_gradient_passes_through_a_csc_tensor(bridge, normal):
    a, x = normal(3, 4).requires_grad_(), normal(4, 2)
    bridge(PRODUCT)(a.to_sparse_csc(), x).sum().backward()
    torch.testing.assert_close(a.grad, x.sum(1).expand(3, 4))
