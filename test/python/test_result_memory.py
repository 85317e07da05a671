"""Results in PyTorch's allocator, as a GPU has them. Here one session of the CPU is set up so."""

import os
import re

import pytest
import torch
from support.python_graphs import CONTROL_FLOW, LOOP, identity

import sparse_mlir
from sparse_mlir import _torch

OWN_THREADS = 7

BRANCH = """
!t = tensor<?xf64>
func.func @main(%x: !t, %again: i1) -> tensor<?x1xf64> {
  %y = sparse.exp %x : !t
  %z = scf.if %again -> !t {
    %sine = sparse.sin %y : !t
    scf.yield %sine : !t
  } else {
    scf.yield %y : !t
  }
  %column = sparse.reshape %z : (!t) -> tensor<?x1xf64>
  return %column : tensor<?x1xf64>
}"""


def compile_main(graph):
    main = sparse_mlir.compile(graph, threads=OWN_THREADS).main
    _torch.use_pytorch_allocator(main._session)
    return main


@pytest.fixture
def allocated(monkeypatch):
    """The tensors that PyTorch has been asked for."""
    tensors, allocate = [], _torch.allocate
    monkeypatch.setattr(_torch, "allocate", lambda *a: tensors.append(allocate(*a)) or tensors[-1])
    return tensors


def test_repeated_call_writes_straight_to_its_result(monkeypatch, capfd):
    def allocate(*given, plain=_torch.allocate):
        os.write(2, b"allocated\n")
        return plain(*given)

    monkeypatch.setattr(_torch, "allocate", allocate)
    main, events = compile_main(CONTROL_FLOW), []
    for size in (2, 3):
        x = torch.randn(size, dtype=torch.float64)
        torch.testing.assert_close(main(x, x, 1, True), (x * x).sin() ** 2)
        events.append(re.findall("allocated|forward", capfd.readouterr().err))
    # The graph prints after its last op.
    assert events == [["forward", "allocated"], ["allocated", "forward"]]


def test_results_are_right_when_another_op_makes_them(allocated):
    main, results = sparse_mlir.differentiable(compile_main(BRANCH)), []
    for size, again in enumerate([False, False, True, True, False, True, False, False]):
        x = torch.randn(size, dtype=torch.float64, requires_grad=True)
        results.append((x, again, main(x, again), main(x.detach(), again)))
    for x, again, result, plain in results:
        expected = (x.exp().sin() if again else x.exp())[:, None]
        torch.testing.assert_close([result, plain], [expected] * 2)
        assert any(tensor is plain for tensor in allocated)
        gradients = [torch.autograd.grad(y.mul(2).sum(), x) for y in (result.add_(1), expected)]
        torch.testing.assert_close(*gradients)


def test_loops_and_saved_tensors():
    main = sparse_mlir.differentiable(compile_main(CONTROL_FLOW))
    x, w = (torch.randn(3, dtype=torch.float64, requires_grad=True) for _ in range(2))
    for count in (2, 2, 3, 0):
        with torch.autograd.graph.saved_tensors_hooks(torch.clone, lambda tensor: tensor):
            assert torch.autograd.gradcheck(main, [x, w, count, True], check_batched_grad=False)
    assert [compile_main(LOOP)(torch.ones(1), n).item() for n in (5000, 1)] == [5001, 2]


def test_result_that_is_an_argument_is_a_copy():
    main, x = compile_main(identity("tensor<?xi64>")), torch.arange(3)
    for _ in range(2):
        assert main(x).add_(1).tolist() == [1, 2, 3]


def test_pytorchs_lack_of_memory_is_raised_as_it_is(monkeypatch):
    def refuse(*_):
        raise torch.OutOfMemoryError

    main = compile_main(LOOP)
    for _ in range(2):
        with monkeypatch.context() as patch:
            patch.setattr(_torch, "allocate", refuse)
            with pytest.raises(torch.OutOfMemoryError):
                main(torch.ones(2), 1)
        assert main(torch.ones(2), 1).tolist() == [2, 2]


def test_modes_and_transforms_do_not_reach_results():
    main, x = compile_main(LOOP), torch.ones(2)
    with torch.device("meta"), torch.inference_mode():
        assert main(x, 1).tolist() == [2, 2]
    assert not main(x, 1).is_inference()
    assert torch.func.functionalize(lambda y: y * main(x, 1))(x).tolist() == [2, 2]
    assert torch.func.grad(lambda y: y.dot(main(x, 1)))(x).tolist() == [2, 2]
