"""Sharing a GPU with PyTorch: its streams, its allocator and its current device."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support.python_graphs import LOOP, PRODUCT, identity, unary

import sparse_mlir

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")


@pytest.fixture(autouse=True)
def _needs_gpu(device):
    if device == "cpu":
        pytest.skip("the CPU has no streams")


def test_work_is_on_the_current_stream(compile_graph, device):
    main = compile_graph(LOOP).main
    for stream in [torch.cuda.Stream(), torch.cuda.default_stream()] * 3:
        with torch.cuda.stream(stream):
            x = torch.zeros(1 << 20, device=device)
            torch.cuda._sleep(20_000_000)
            x.fill_(1)
            assert main(x, 9).unique().tolist() == [10]


@pytest.mark.parametrize("source", ["result", "argument", "gradient", "coalesced"])
def test_record_stream_keeps_a_result_from_later_calls(compile_graph, bridge, device, source):
    size, kind = 1 << 20, "tensor<?xf32>"
    pattern = sparse_mlir.Pattern.from_coo(torch.arange(size, device=device)[None], (size,))

    def make(value):
        x = torch.full((size,), value, device=device)
        if source == "result":
            return compile_graph(unary("abs", kind)).main(x)
        if source == "argument":
            return compile_graph(identity(kind)).main(x)
        if source == "coalesced":
            return pattern.with_values(x).coalesce().values
        return torch.autograd.grad(bridge(unary("abs", kind))(x.requires_grad_()), x, x.detach())[0]

    side = torch.cuda.Stream()
    for _ in range(4):
        result = make(1.0)
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            torch.cuda._sleep(50_000_000)
            seen = result.max()
        result.record_stream(side)
        del result
        make(100.0)
        torch.cuda.synchronize()
        assert seen.item() == 1


def test_results_count_as_pytorchs_memory(compile_graph, device):
    main, x = compile_graph(LOOP).main, torch.ones(1 << 16, device=device)
    for _ in range(3):
        before = torch.cuda.memory_allocated()
        result = main(x, 2)
        assert torch.cuda.memory_allocated() - before == x.nbytes
        del result
        assert torch.cuda.memory_allocated() == before


@pytest.mark.parametrize("frees", [False, True])
def test_replayed_launches_write_to_ever_other_tensors(bridge, normal, frees):
    a, product, kept = normal(2000, 2000).sub(2).relu(), bridge(PRODUCT), []
    sparse = a.to_sparse_csr()
    for step in range(24):
        x = normal(2000, 1500).requires_grad_()
        y = product(sparse, x)
        (gradient,) = torch.autograd.grad(y, x, y.detach())
        torch.testing.assert_close(y, a @ x)
        torch.testing.assert_close(gradient, a.T @ (a @ x))
        kept = [*kept[-(step % 3) - 1 :], y] if step < 12 else []
        del x, y, gradient
        if frees:
            torch.cuda.empty_cache()


def test_thread_without_a_gpu_is_left_without(compile_graph):
    # To go back to "device 0" after a call would start a context there.
    def context_after_a_call():
        assert list(compile_graph(LOOP).main([1], 2)) == [3]
        sparse_mlir.empty_cache()
        context = ctypes.c_void_p(1)
        assert ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(ctypes.byref(context)) == 0
        return context.value

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(context_after_a_call).result() is None


def test_module_stays_on_the_gpu_that_was_current():
    last = torch.cuda.device_count() - 1
    with torch.cuda.device(last):
        main = sparse_mlir.differentiable(sparse_mlir.compile(LOOP, "cuda").main)
    x = torch.ones(2, device=f"cuda:{last}", requires_grad=True)
    main(x, 2).sum().backward()
    assert x.grad.tolist() == [3, 3]
    assert torch.cuda.current_device() == 0
