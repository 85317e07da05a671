"""Trains a PyG model eagerly and under our back end: alone, and on two ranks with DDP and FSDP."""

import copy
import os
import sys
from pathlib import Path

import torch
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.nn.parallel import DistributedDataParallel

import sparse_mlir.torch

# PyG 2.8 calls this on import; PyTorch 2.16 no longer has it.
vars(torch.jit).setdefault("script", lambda definition: definition)
from torch_geometric.nn import GATv2Conv, SAGEConv  # noqa: E402

WIDTH, DEVICE = 16, sys.argv[1]


class Model(torch.nn.Module):
    def __init__(self, last):
        super().__init__()
        self.last = last
        self.first = GATv2Conv(WIDTH, WIDTH // 2, 2, add_self_loops=False)
        self.second = SAGEConv(WIDTH, WIDTH)

    def forward(self, x, edges):
        return self.last(self.second(self.first(x, edges).relu(), edges))


def train(model, seed, growth):
    """The losses, each of which depends on all the gradients before it."""
    torch.manual_seed(seed)
    optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.1), []
    for step in range(4):
        nodes = 30 + growth * step
        optimizer.zero_grad()
        x, edges = torch.randn(nodes, WIDTH), torch.randint(nodes, (2, 5 * nodes))
        loss = model(x.to(DEVICE), edges.to(DEVICE)).square().mean()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def leave_some(rows):
    """Work that stays with PyTorch, without which no other back end is called."""
    return rows.roll(1, 1) * rows


def compare(wrap, seed, options, growth=0, last=leave_some):
    torch.manual_seed(0)
    torch.compiler.reset()
    model, report = Model(last).to(DEVICE), sparse_mlir.torch.Report()
    settings = {"dynamic": bool(growth), "options": options | {"report": report}}
    ours = torch.compile(wrap(copy.deepcopy(model)), backend="sparse_mlir", **settings)
    found, expected = train(ours, seed, growth), train(wrap(model), seed, growth)
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=0)
    assert report.regions
    print("agrees", flush=True)


def work(rank):
    store = (Path.cwd() / "store").as_uri()
    torch.distributed.init_process_group("gloo", store, rank=rank, world_size=2)
    options, mesh = {"dense_backend": "aot_eager"}, init_device_mesh("cpu", (2,))
    # With such small buckets, Dynamo cuts the graph into several.
    torch.distributed._DEFAULT_FIRST_BUCKET_BYTES = 512
    compare(lambda model: DistributedDataParallel(model, bucket_cap_mb=1e-3), rank, options)
    for last in (leave_some, torch.tanh):
        compare(lambda model: fully_shard(model, mesh=mesh), rank, options, last=last)
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.set_num_threads(1)
    if DEVICE == "cpu":
        torch.multiprocessing.start_processes(work, nprocs=2, start_method="fork")
    compare(lambda model: model, 0, {}, growth=3)
    if DEVICE != "cpu":
        compare(lambda model: model, 0, {"triton.cudagraphs": True})
