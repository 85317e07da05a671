"""Runs a function under our back end of `torch.compile`, with eager PyTorch as the oracle.

The dense rest runs under `aot_eager`, which differs from Inductor only in writing no kernels.
"""

from functools import partial

import torch

import sparse_mlir.torch

NODES, EDGES, WIDTH = 11, 40, 12


def compiled(function, **settings):
    report = sparse_mlir.torch.Report()
    options = {"dense_backend": "aot_eager", "report": report}
    backend = partial(sparse_mlir.torch.backend, options=options)
    return torch.compile(function, backend=backend, **settings), report


def inputs(device="cpu", nodes=NODES, edges=EDGES, width=WIDTH, dtype=torch.float64):
    """Features, a weight, sources and targets. Edges repeat, and the last node has none."""
    x, w = (torch.randn(rows, width, dtype=dtype, device=device) for rows in (nodes, width))
    source, target = torch.randint(nodes - 1, (2, edges), device=device)
    return x.requires_grad_(), w.requires_grad_(), source, target


def outcome(function, arguments):
    results = function(*arguments)
    results = results if isinstance(results, tuple) else (results,)
    loss = sum((r * torch.arange(r.numel()).view(r.shape).cos().to(r)).sum() for r in results)
    leaves = [each for each in arguments if each.requires_grad and loss.requires_grad]
    gradients = torch.autograd.grad(loss, leaves, allow_unused=True) if leaves else ()
    # Whether a gradient is None decides whether an optimiser decays a weight.
    return results, [r.requires_grad for r in results], gradients


def require_same(function, arguments=None, **settings):
    ours, report = compiled(function, **settings)
    arguments = arguments or inputs()
    torch.testing.assert_close(outcome(ours, arguments), outcome(function, arguments))
    return report


def add_up(rows, index, count=NODES):
    return rows.new_zeros(count, *rows.shape[1:]).index_add_(0, index, rows)


def reduce(rows, index, name, start=0.0, include_self=False):
    base = rows.new_full((NODES, rows.shape[1]), start)
    spread = index[:, None].expand_as(rows)
    return base.scatter_reduce(0, spread, rows, name, include_self=include_self)


def layer(x, w, s, t):
    return add_up(torch.tanh((x.index_select(0, s) - x[t]) @ w), t, x.shape[0])
