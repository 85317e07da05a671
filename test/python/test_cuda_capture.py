"""Functions inside a CUDA graph that PyTorch captures. The oracle is PyTorch's own ops."""

import pytest
import torch
from support.python_graphs import GATHER, PRODUCT

import sparse_mlir
from sparse_mlir import Error, Pattern, ops

pytestmark = pytest.mark.filterwarnings("ignore:Sparse", "ignore:The CUDA Graph is empty")


@pytest.fixture(autouse=True)
def _needs_gpu(device):
    if device == "cpu":
        pytest.skip("the CPU has no graphs")


def capture(step):
    """The graph of a step, and the tensors that its replays fill."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = step()
    return graph, results


def with_gradients(function, *leaves):
    y = function(*leaves)
    return y.detach(), *torch.autograd.grad(y.sin().sum(), leaves)


@pytest.mark.parametrize("edges", [901, 1 << 17, 1 << 20])
def test_a_replay_follows_new_indices_and_values(normal, device, edges):
    nodes = edges // 9
    x, w = normal(nodes, 16).requires_grad_(), normal(16, 16).requires_grad_()
    source, target = torch.randint(nodes, (2, edges), device=device)

    @sparse_mlir.jit
    def layer(x, w, source, target):
        return ops.segment_reduce(ops.tanh(x[source] @ w - x[target]), target, x.shape[0])

    def theirs(x, w):
        return torch.zeros_like(x).index_add(0, target, (x[source] @ w - x[target]).tanh())

    def step():
        return with_gradients(lambda x, w: layer(x, w, source, target), x, w)

    graph, results = capture(step)
    for _ in range(3):
        source.random_(nodes), target.random_(nodes), x.data.normal_()
        sparse_mlir.empty_cache()
        graph.replay()
        expected = with_gradients(theirs, x, w)
        torch.testing.assert_close(results, expected)
        torch.testing.assert_close(step(), expected)


def test_a_pattern_and_its_plans_last_for_the_replays(bridge, normal, device):
    coordinates = torch.randint(300, (2, 4000), device=device)
    pattern, product = Pattern.from_coo(coordinates, (300, 300)), bridge(PRODUCT)
    values, x = normal(4000).requires_grad_(), normal(300, 8).requires_grad_()

    def theirs(values, x):
        return x.new_zeros(300, 300).index_put(tuple(coordinates), values, accumulate=True) @ x

    graph, results = capture(
        lambda: with_gradients(lambda v, x: product(pattern.with_values(v), x), values, x)
    )
    pattern = None
    for _ in range(2):
        sparse_mlir.empty_cache()
        product(normal(300, 300).relu().to_sparse_csr(), x)
        values.data.normal_()
        graph.replay()
        torch.testing.assert_close(results, with_gradients(theirs, values, x))


def test_a_bad_index_in_a_replay_fails_the_next_call(bridge, device):
    gather = bridge(GATHER)
    x, index = torch.arange(5.0, device=device), torch.tensor([4, 2], device=device)
    graph, y = capture(lambda: gather(x, index))
    index[1] = 1 << 40
    graph.replay()
    index[1] = 3
    with pytest.raises(Error, match=f"index {1 << 40} "):
        gather(x, index)
    graph.replay()
    assert y.tolist() == gather(x, index).tolist() == [4, 3]


def test_what_needs_the_host_is_refused(bridge, normal):
    product, x = bridge(PRODUCT), normal(4, 4)
    sparse = x.to_sparse_csr()
    with pytest.raises(Error, match="cannot be captured in a CUDA graph"):
        capture(lambda: product(sparse, x))
    torch.testing.assert_close(product(sparse, x), x @ x)
