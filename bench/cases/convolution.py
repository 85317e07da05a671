"""Convolutions of 3 x 3 x 3 on voxelised surfaces, in a grid that is far too large to fill."""

import functools
import re

import numpy as np
import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer
from bench.peers import spconv
from bench.peers.gather_scatter import GRID, KernelMap, keys_of
from bench.workloads import Workload

BUNNY = "points/stanford-bunny.npy"
BATCH = 4
ELEMENTS = {"f32": torch.float32, "f16": torch.float16}


def _bubbles(workload: Workload, points: int, grid: int) -> Tensor:
    """Points on rough spheres, as many on each as its area has voxels."""
    radii = 8 + 32 * torch.rand(points // 800 + 1, device=workload.device)
    areas = (4 * torch.pi * radii**2).cumsum(0)
    sphere = torch.searchsorted(areas, torch.arange(points, device=workload.device) / 2)
    centres = 64 + (grid - 128) * torch.rand(3, len(radii), device=workload.device)
    directions = torch.nn.functional.normalize(workload.normal(3, points), dim=0)
    distances = radii[sphere] + 0.2 * workload.normal(points)
    return torch.cat([sphere[None] % BATCH, (centres[:, sphere] + directions * distances).long()])


def _voxelised(scan: Tensor, cloud: int) -> Tensor:
    scan = (scan - scan.min()) / (scan.max() - scan.min())
    return torch.cat([0 * scan[:1] + cloud, 2 + 200 * scan]).long()


def draw_sites(workload: Workload, grid: int = GRID, copies: int = 0) -> Tensor:
    """`[4, count]`, sorted: `scanS` voxelises 2^S points, and `bunny` a real scan.

    That is taken as it is, or else in so many copies, each turned at random.
    """
    if generated := re.fullmatch(r"scan(\d+)", workload.name):
        points = _bubbles(workload, 1 << int(generated[1]), grid)
    elif workload.name == "bunny" and workload.data:
        scan = torch.from_numpy(np.load(workload.data / BUNNY)).T
        turns = torch.linalg.qr(torch.randn(copies, 3, 3, dtype=scan.dtype)).Q
        scans = turns @ (scan - scan.mean(1, keepdim=True)) if copies else [scan]
        points = torch.cat([_voxelised(each, cloud) for cloud, each in enumerate(scans)], 1)
    else:
        raise ValueError(f"'{workload.name}' is not scanS, or bunny with the data folder")
    keys = keys_of(points.to(workload.device)).unique()
    return torch.stack(torch.unravel_index(keys, (BATCH, GRID, GRID, GRID)))


@functools.cache
def _sites(workload: Workload) -> Tensor:
    torch.manual_seed(0)
    return draw_sites(workload)


def _spconv(sites: Tensor, x: Tensor, weights: Tensor, dy: Tensor | None) -> Peer:
    """A submanifold layer. Its first call finds the pairs, and keeps them under a key."""
    library = spconv.module(x.is_cuda)
    layer = library.SubMConv3d(*weights.shape[3:], 3, bias=False, indice_key="kept").to(x)
    layer.weight.data.copy_(weights.permute(4, 0, 1, 2, 3))
    indices = sites.T.int().contiguous()
    x = x.detach().requires_grad_(dy is not None)

    def start() -> Call:
        cloud = library.SparseConvTensor(x, indices, [GRID] * 3, BATCH)

        def call() -> object:
            with torch.set_grad_enabled(dy is not None):
                y = layer(cloud)
            cloud.indice_dict = y.indice_dict
            if dy is None:
                return y.features
            dx, dw = torch.autograd.grad(y.features, (x, layer.weight), dy)
            return y.features, dx, dw.permute(1, 2, 3, 4, 0)

        return call

    @functools.cache
    def compile_once() -> None:
        if x.is_cuda:
            spconv.compile_ahead(start())

    def prepare() -> Call:
        compile_once()
        return start()

    return Peer(spconv.name(x.is_cuda), prepare)


def conv(graph: str, channels: int, element: str, workload: Workload) -> Case:
    """`graph` is `conv`, `conv_grad` or `conv_strided_grad`."""
    sites, is_strided = _sites(workload), "strided" in graph

    def draw(*shape: int) -> Tensor:
        return workload.normal(*shape, channels).to(ELEMENTS[element])

    x, weights = draw(sites.shape[1]), draw(3, 3, 3, channels) / channels**0.5

    def find_map() -> KernelMap:
        return KernelMap.find(keys_of(sites), range(-1, 2), is_strided)

    dy = draw(len(find_map().target_keys)) if "grad" in graph else None

    def gather_and_scatter() -> Call:
        layer = find_map()
        if dy is None:
            return functools.partial(layer.forward, x, weights)
        return lambda: (layer.forward(x, weights), *layer.backward(x, weights, dy))

    peers = [Peer("PyTorch gather-GEMM-scatter", gather_and_scatter)]
    # The strided layers of spconv give their sites in an order of their own.
    if spconv.is_usable(workload.is_gpu) and not is_strided:
        peers.append(_spconv(sites, x, weights, dy))
    cloud = torch.sparse_coo_tensor(sites, x, (BATCH, *[GRID] * 3, channels), is_coalesced=True)
    return Case(
        GRAPHS / f"{graph}.mlir",
        [cloud, weights] if dy is None else [cloud, weights, dy],
        [".npy"] * (1 if dy is None else 3),
        peers,
        aliases={"element": element},
        tolerance=1e-4 if element == "f32" else 3e-3,
    )
