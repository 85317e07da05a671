"""Convolutions of 3 x 3 x 3 on voxelised surfaces, in a grid that is far too large to fill."""

import functools
import importlib.util
import itertools
import re

import numpy as np
import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer
from bench.workloads import Workload

BUNNY = "points/stanford-bunny.npy"
BATCH, GRID = 4, 2048
ELEMENTS = {"f32": torch.float32, "f16": torch.float16}
TAPS = list(itertools.product((-1, 0, 1), repeat=3))


def _keys(sites: Tensor) -> Tensor:
    """No site is at the grid's edge, so a step along an axis never wraps into another."""
    return ((sites[0] * GRID + sites[1]) * GRID + sites[2]) * GRID + sites[3]


def _bubbles(workload: Workload, points: int) -> Tensor:
    """Points on rough spheres, as many on each as its area has voxels."""
    radii = 8 + 32 * torch.rand(points // 800 + 1, device=workload.device)
    areas = (4 * torch.pi * radii**2).cumsum(0)
    sphere = torch.searchsorted(areas, torch.arange(points, device=workload.device) / 2)
    centres = 64 + (GRID - 128) * torch.rand(3, len(radii), device=workload.device)
    directions = torch.nn.functional.normalize(workload.normal(3, points), dim=0)
    distances = radii[sphere] + 0.2 * workload.normal(points)
    return torch.cat([sphere[None] % BATCH, (centres[:, sphere] + directions * distances).long()])


@functools.cache
def _sites(workload: Workload) -> Tensor:
    """`[4, count]`, sorted: `scanS` voxelises 2^S points, and `bunny` a real scan."""
    torch.manual_seed(0)
    if generated := re.fullmatch(r"scan(\d+)", workload.name):
        points = _bubbles(workload, 1 << int(generated[1]))
    elif workload.name == "bunny" and workload.data:
        scan = torch.from_numpy(np.load(workload.data / BUNNY)).T
        scan = (scan - scan.min()) / (scan.max() - scan.min())
        points = torch.cat([0 * scan[:1], 2 + 200 * scan]).long().to(workload.device)
    else:
        raise ValueError(f"'{workload.name}' is not scanS, or bunny with the data folder")
    return torch.stack(torch.unravel_index(_keys(points).unique(), (BATCH, GRID, GRID, GRID)))


class _GatherScatter:
    """For each tap a gather, a matrix product and a scatter, by pairs that are found once."""

    def __init__(self, sites: Tensor, is_strided: bool) -> None:
        steps = _keys(torch.tensor([(0, *tap) for tap in TAPS], device=sites.device).T)
        keys = _keys(sites)
        # The centre of each window that sees a site, by tap.
        centres = keys - steps[:, None]
        if is_strided:
            is_pair = centres & (GRID * GRID + GRID + 1) == 0
            places, targets = centres[is_pair].unique(return_inverse=True)
        else:
            found = torch.searchsorted(keys, centres).clamp_(max=len(keys) - 1)
            is_pair = keys[found] == centres
            places, targets = keys, found[is_pair]
        counts = is_pair.sum(1).tolist()
        sources = is_pair.nonzero()[:, 1]
        self._pairs = dict(
            enumerate(zip(sources.split(counts), targets.split(counts), strict=True))
        )
        self.places = len(places)
        #: The tap that joins each site to itself needs neither gather nor scatter.
        self._own = None if is_strided else len(TAPS) // 2
        if self._own is not None:
            del self._pairs[self._own]

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        w = weights.flatten(0, 2)
        y = x.new_zeros(self.places, w.shape[2]) if self._own is None else x @ w[self._own]
        for tap, (sources, targets) in self._pairs.items():
            y.index_add_(0, targets, x.index_select(0, sources) @ w[tap])
        return y

    def with_gradients(self, x: Tensor, weights: Tensor, dy: Tensor) -> tuple[Tensor, ...]:
        w = weights.flatten(0, 2)
        dw = torch.empty_like(w)
        if self._own is None:
            dx = torch.zeros_like(x)
        else:
            dx = dy @ w[self._own].T
            torch.mm(x.T, dy, out=dw[self._own])
        for tap, (sources, targets) in self._pairs.items():
            rows = dy.index_select(0, targets)
            dx.index_add_(0, sources, rows @ w[tap].T)
            torch.mm(x.index_select(0, sources).T, rows, out=dw[tap])
        return self.forward(x, weights), dx, dw.view_as(weights)


def _spconv(sites: Tensor, x: Tensor, weights: Tensor, dy: Tensor | None) -> Peer:
    """A submanifold layer. Its first call finds the pairs, and keeps them under a key."""
    spconv = importlib.import_module("spconv.pytorch")
    if not x.is_cuda:
        # Its backward pass asks for a CUDA stream, which it then does not use.
        vars(spconv.ops)["get_current_stream"] = lambda: 0
    layer = spconv.SubMConv3d(*weights.shape[3:], 3, bias=False, indice_key="kept").to(x)
    layer.weight.data.copy_(weights.permute(4, 0, 1, 2, 3))
    indices = sites.T.int().contiguous()
    x = x.detach().requires_grad_(dy is not None)

    def prepare() -> Call:
        cloud = spconv.SparseConvTensor(x, indices, [GRID] * 3, BATCH)

        def call() -> object:
            with torch.set_grad_enabled(dy is not None):
                y = layer(cloud)
            cloud.indice_dict = y.indice_dict
            if dy is None:
                return y.features
            dx, dw = torch.autograd.grad(y.features, (x, layer.weight), dy)
            return y.features, dx, dw.permute(1, 2, 3, 4, 0)

        return call

    return Peer("spconv", prepare)


def conv(graph: str, channels: int, element: str, workload: Workload) -> Case:
    """`graph` is `conv`, `conv_grad` or `conv_strided_grad`."""
    sites, is_strided = _sites(workload), "strided" in graph

    def draw(*shape: int) -> Tensor:
        return workload.normal(*shape, channels).to(ELEMENTS[element])

    x, weights = draw(sites.shape[1]), draw(3, 3, 3, channels) / channels**0.5
    dy = draw(_GatherScatter(sites, is_strided).places) if "grad" in graph else None

    def gather_and_scatter() -> Call:
        layer = _GatherScatter(sites, is_strided)
        if dy is None:
            return functools.partial(layer.forward, x, weights)
        return functools.partial(layer.with_gradients, x, weights, dy)

    peers = [Peer("PyTorch gather-GEMM-scatter", gather_and_scatter)]
    # On several CPU threads spconv 2.3 gets some rows wrong, and others in each run. Its strided
    # layers give their sites in an order of their own.
    is_repeatable = workload.is_gpu or torch.get_num_threads() == 1
    if importlib.util.find_spec("spconv") and is_repeatable and not is_strided:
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
