"""usage: train_sharded.py DEVICE RANKS. Compares FSDP on compiled layers with plain PyTorch."""

import os
import sys
from pathlib import Path

import torch
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.utils.checkpoint import checkpoint

import sparse_mlir

GRAPH = """
!t = tensor<?x?xf32>
func.func @main(%x: !t, %w: !t) -> !t {
  %h = sparse.matmul %x, %w : !t
  %y = sparse.sin %h : !t
  return %y : !t
}"""
WIDTH = 64


class Layer(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function
        self.weight = torch.nn.Parameter(torch.randn(WIDTH, WIDTH) / 8)

    def forward(self, x):
        return self.function(x, self.weight)


def layers(function, device):
    torch.manual_seed(0)
    return [Layer(function).to(device) for _ in range(3)]


def train(model, x):
    """The gradient for `x` after two steps, which depends on all the gradients before."""
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(3):
        given = x.clone().requires_grad_()
        optimizer.zero_grad()
        model(given).square().sum(1).mean().backward()
        optimizer.step()
    return given.grad


def work(rank, device, ranks):
    store = (Path.cwd() / "store").as_uri()
    backend = "gloo" if device == "cpu" else "nccl"
    torch.distributed.init_process_group(backend, store, rank=rank, world_size=ranks)
    place = torch.device(device if device == "cpu" else "cuda:0")
    mesh, x = init_device_mesh(place.type, (ranks,)), torch.eye(WIDTH, device=place)
    ours = sparse_mlir.differentiable(sparse_mlir.compile(GRAPH, place, threads=1).main)
    expected = train(torch.nn.Sequential(*layers(lambda x, w: (x @ w).sin(), place)), x)

    for function in (ours, lambda *given: checkpoint(ours, *given, use_reentrant=False)):
        sharded = [fully_shard(layer, mesh=mesh) for layer in layers(function, place)]
        model = fully_shard(torch.nn.Sequential(*sharded), mesh=mesh)
        torch.testing.assert_close(train(model, x), expected)
    wrapped = [FullyShardedDataParallel(layer, device_id=place) for layer in layers(ours, place)]
    model = FullyShardedDataParallel(torch.nn.Sequential(*wrapped), device_id=place)
    torch.testing.assert_close(train(model, x), expected)
    torch.distributed.destroy_process_group()
    os.write(1, b"agrees\n")


if __name__ == "__main__":
    os.environ |= {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"}
    torch.set_num_threads(1)
    device, ranks = sys.argv[1], int(sys.argv[2])
    torch.multiprocessing.start_processes(work, (device, ranks), ranks, start_method="fork")
