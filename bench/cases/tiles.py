"""Pruned weights against the dense product, and the masks of language models against their own."""

import re
from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.attention import flex_attention
from torch.nn.functional import scaled_dot_product_attention

from bench.case import GRAPHS, Call, Case, Peer, eager, plain
from bench.cases.products import ELEMENTS
from bench.matrix import Matrix
from bench.peers import mkl
from bench.workloads import Workload

HEADS, FEATURES = 16, 64
WINDOW = 512
#: FlexAttention's own side of a block, and how many of them a query sees under the mask of blocks.
BLOCK, SEEN_BLOCKS = 128, 8
DOCUMENTS = 16


def _kept(workload: Workload) -> tuple[Tensor, int]:
    """Which weights, and the side of a block."""
    if named := re.fullmatch(r"(\d+)/2:4", workload.name):
        side = int(named[1])
        return (workload.normal(side, side // 4, 4).argsort() < 2).flatten(1), 1
    if not (named := re.fullmatch(r"(\d+)/(\d+)@(\d+)%", workload.name)):
        raise ValueError(f"'{workload.name}' is not SIDE/BLOCK@PERCENT%, such as 4096/32@10%")
    side, block, percent = map(int, named.groups())
    is_kept = torch.rand(side // block, side // block, device=workload.device) < percent / 100
    return is_kept.repeat_interleave(block, 0).repeat_interleave(block, 1), block


def _weights(workload: Workload, element: str) -> tuple[Matrix, Tensor, int]:
    """Sparse and dense, and the side of a block."""
    is_kept, block = _kept(workload)
    dense = (workload.normal(*is_kept.shape) * is_kept).to(ELEMENTS[element])
    rows, columns = is_kept.nonzero().T
    return Matrix.from_sorted(dense.shape, rows, columns, dense[rows, columns]), dense, block


def _product_case(graph: str, inputs: list[Matrix | Tensor | int], element: str) -> Case:
    aliases = {"matrix": f"!sparse.csr<?x?x{element}>", "dense": f"tensor<?x?x{element}>"}
    tolerance = 1e-4 if element == "f32" else 1e-2
    return Case(GRAPHS / graph, inputs, [".npy"], [], aliases=aliases, tolerance=tolerance)


def _two_of_four(dense: Tensor, x: Tensor) -> Call:
    """PyTorch plans each call anew, which takes longer than the product. A CUDA graph does not."""
    compressed = torch._cslt_compress(dense)
    algorithm, split, mode, _ = torch._C._cusparselt.mm_search(
        compressed, x, None, None, None, False
    )
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        product = torch._cslt_sparse_mm(
            compressed, x, alg_id=algorithm, split_k=split, split_k_mode=mode
        )
    return lambda: (graph.replay(), compressed, product)[-1]


def pruned(element: str, workload: Workload) -> Case:
    """Only the dense product counts as eager, as the targets are over it."""
    a, dense, block = _weights(workload, element)
    x = workload.normal(*dense.shape).to(dense.dtype)
    peers = [eager("cuBLAS dense" if workload.is_gpu else "MKL dense", lambda: dense @ x)]
    if block > 1:
        blocks = dense.to_sparse_bsr(block)
        peers.append(plain("PyTorch BSR", lambda: torch.nn.functional.linear(x.T, blocks).T))
    if workload.name.endswith("2:4") and workload.is_gpu:
        peers.append(Peer("cuSPARSELt", lambda: _two_of_four(dense, x)))
    if not workload.is_gpu and mkl.library_path() and x.dtype in mkl.PRECISIONS:
        peers.append(Peer("MKL", lambda: mkl.matmul(a, x)))
    return replace(_product_case("matmul.mlir", [a, x], element), peers=peers)


def pruned_with_gradients(element: str, workload: Workload) -> Case:
    a, dense, _ = _weights(workload, element)
    x, dy = (workload.normal(*dense.shape).to(dense.dtype) for _ in range(2))

    def call() -> object:
        y, of_weights, dx = dense @ x, dy @ x.T, dense.T @ dy
        return y, lambda: a.with_values(of_weights[*a.coordinates]), dx

    case = _product_case("matmul_grad.mlir", [a, x, dy], element)
    return replace(case, outputs=[".npy", ".npz", ".npy"], peers=[eager("PyTorch dense", call)])


#: Whether a query sees a key; and the starts and the ends of each query's ranges.
Mask = tuple[Callable[[Tensor, Tensor], Tensor], Tensor, Tensor]


def window(rows: Tensor) -> Mask:
    def sees(query: Tensor, key: Tensor) -> Tensor:
        return (key <= query) & (query - key < WINDOW)

    return sees, rows[:, None] + 1 - WINDOW, rows[:, None] + 1


def blocks(rows: Tensor) -> Mask:
    """Each block of queries sees itself, and some others at random."""
    count = len(rows) // BLOCK
    order = torch.rand(count, count, device=rows.device).fill_diagonal_(-1).argsort(1)
    seen = order[:, :SEEN_BLOCKS]
    table = torch.zeros_like(order, dtype=torch.bool).scatter_(1, seen, value=True)
    starts = BLOCK * seen[rows // BLOCK]
    return lambda query, key: table[query // BLOCK, key // BLOCK], starts, starts + BLOCK


def documents(rows: Tensor) -> Mask:
    """Causal within each of some documents of random lengths."""
    firsts = torch.randint(len(rows), (DOCUMENTS,), device=rows.device).sort().values
    firsts[0] = 0
    starts = firsts[torch.searchsorted(firsts, rows, right=True) - 1]

    def sees(query: Tensor, key: Tensor) -> Tensor:
        return (key <= query) & (key >= starts[query])

    return sees, starts[:, None], rows[:, None] + 1


def attention(make_mask: Callable[[Tensor], Mask], element: str, workload: Workload) -> Case:
    """The workload is the number of tokens. Cold times include making the mask."""
    tokens = int(workload.name)
    rows = torch.arange(tokens, device=workload.device)
    sees, starts, ends = make_mask(rows)
    q, k, v, dy = (workload.normal(HEADS, tokens, FEATURES).to(ELEMENTS[element]) for _ in range(4))

    def with_flex() -> Call:
        mask = flex_attention.create_block_mask(
            lambda _batch, _head, query, key: sees(query, key), None, None, tokens, tokens, q.device
        )
        leaves = [each[None].requires_grad_() for each in (q, k, v)]

        def call() -> object:
            y = compiled_flex(*leaves, block_mask=mask)
            return [each[0] for each in (y, *torch.autograd.grad(y, leaves, dy[None]))]

        return call

    def by_blocks() -> Call:
        """Each block of queries with the keys that it sees, through PyTorch's fused kernel."""
        parts = []
        for queries in rows.split(BLOCK):
            mask = sees(queries[:, None], rows)
            keys = mask.any(0).nonzero()[:, 0]
            parts.append((slice(queries[0], queries[-1] + 1), keys, mask[:, keys]))

        def call() -> object:
            y, dq, dk, dv = (torch.zeros_like(q) for _ in range(4))
            for own, keys, mask in parts:
                operands = q[:, own], k.index_select(1, keys), v.index_select(1, keys)
                query, key, value = leaves = [each[None].requires_grad_() for each in operands]
                part = scaled_dot_product_attention(query, key, value, mask)
                of_q, of_k, of_v = torch.autograd.grad(part, leaves, dy[None, :, own])
                y[:, own], dq[:, own] = part.detach()[0], of_q[0]
                dk.index_add_(1, keys, of_k[0])
                dv.index_add_(1, keys, of_v[0])
            return y, dq, dk, dv

        return call

    peers = [Peer("PyTorch attention by blocks", by_blocks, is_eager=True)]
    # On the CPU it has no gradients.
    if workload.is_gpu:
        compiled_flex = torch.compile(flex_attention.flex_attention, dynamic=False)
        peers.insert(0, Peer("FlexAttention", with_flex))
    return Case(
        GRAPHS / "attention_at_ranges.mlir",
        [q, k, v, starts, ends, dy],
        [".npy"] * 4,
        peers,
        aliases={"rows": f"tensor<?x?x?x{element}>"},
        tolerance=1e-4 if element == "f32" else 2e-2,
    )
