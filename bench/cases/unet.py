"""Training steps of a sparse U-Net that labels sites, each on a batch of clouds of its own."""

import functools
import importlib
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor
from torch.nn import functional

from bench.case import Call, Case, Peer
from bench.cases.convolution import BATCH, draw_sites
from bench.peers import spconv
from bench.peers.gather_scatter import Convolution, KernelMap, keys_of
from bench.workloads import Workload

#: Small enough for the 32-bit keys of spconv.
GRID = 512
CLASSES, RATE, MOMENTUM = 20, 0.001, 0.9


@dataclass(frozen=True)
class _Layer:
    """A convolution, batch norm and `relu`. An `up` is joined to the input of its `down`."""

    kind: Literal["same", "down", "up"]
    #: Of its finer side.
    level: int
    inputs: int
    outputs: int

    @property
    def window(self) -> int:
        return 3 if self.kind == "same" else 2


def _layers(inputs: int, width: int, levels: int, level: int = 0) -> list[_Layer]:
    def block(first: int) -> list[_Layer]:
        return [_Layer("same", level, each, width) for each in (first, width)]

    if level + 1 == levels:
        return block(inputs)
    return [
        *block(inputs),
        _Layer("down", level, width, 2 * width),
        *_layers(2 * width, 2 * width, levels, level + 1),
        _Layer("up", level, 2 * width, width),
        *block(2 * width),
    ]


LAYERS = _layers(inputs=4, width=32, levels=3)
#: The kernels whose velocity, which sums their gradients, is compared: one of each kind.
COMPARED = (0, 2, 8, 12)


@dataclass(frozen=True)
class _Batch:
    sites: Tensor
    features: Tensor
    labels: Tensor


#: Takes the number of a layer and its input.
Convolve = Callable[[int, Tensor], Tensor]


class _GatherScatter:
    def __init__(self, kernels: list[Tensor]) -> None:
        self.kernels = [kernel.clone().requires_grad_() for kernel in kernels]

    def like_ours(self, kernel: Tensor) -> Tensor:
        return kernel

    def on(self, batch: _Batch) -> Convolve:
        @functools.cache
        def map_of(level: int, is_strided: bool) -> KernelMap:
            keys = map_of(level - 1, True).target_keys if level else keys_of(batch.sites.long().T)
            return KernelMap.find(
                keys, range(2) if is_strided else range(-1, 2), is_strided, 2**level
            )

        def convolve(number: int, x: Tensor) -> Tensor:
            layer = LAYERS[number]
            found = map_of(layer.level, layer.kind != "same")
            found = found.reversed() if layer.kind == "up" else found
            return Convolution.apply(found, x, self.kernels[number])

        return convolve


class _Spconv:
    def __init__(self, kernels: list[Tensor]) -> None:
        self._spconv = library = spconv.module(kernels[0].is_cuda)
        classes = {
            "same": library.SubMConv3d,
            "down": functools.partial(library.SparseConv3d, stride=2),
            "up": library.SparseInverseConv3d,
        }
        self._modules = []
        for layer, kernel in zip(LAYERS, kernels, strict=True):
            sizes, key = (
                (layer.inputs, layer.outputs, layer.window),
                f"{layer.level}/{layer.window}",
            )
            module = classes[layer.kind](*sizes, indice_key=key, bias=False).to(kernel.device)
            module.weight.data.copy_(kernel.permute(4, 0, 1, 2, 3))
            self._modules.append(module)
        self.kernels = [module.weight for module in self._modules]

    def like_ours(self, kernel: Tensor) -> Tensor:
        return kernel.permute(1, 2, 3, 4, 0)

    def on(self, batch: _Batch) -> Convolve:
        cloud = self._spconv.SparseConvTensor(batch.features, batch.sites, [GRID] * 3, BATCH)

        def convolve(number: int, x: Tensor) -> Tensor:
            nonlocal cloud
            cloud = self._modules[number](cloud.replace_feature(x))
            return cloud.features

        return convolve


def _steps_of_peer(network: _GatherScatter | _Spconv, head: Tensor, batches: list[_Batch]) -> Call:
    head = head.clone().requires_grad_()
    norms = [
        torch.nn.BatchNorm1d(layer.outputs, track_running_stats=False, device=head.device)
        for layer in LAYERS
    ]
    parameters = [*network.kernels, head, *(p for norm in norms for p in norm.parameters())]
    optimizer = torch.optim.SGD(parameters, RATE, MOMENTUM, fused=True)
    upcoming = itertools.cycle(batches)

    def step() -> object:
        batch = next(upcoming)
        convolve, x, skipped = network.on(batch), batch.features, []
        for number, (layer, norm) in enumerate(zip(LAYERS, norms, strict=True)):
            if layer.kind == "down":
                skipped.append(x)
            x = norm(convolve(number, x)).relu_()
            if layer.kind == "up":
                x = torch.cat([skipped.pop(), x], 1)
        optimizer.zero_grad()
        loss = functional.cross_entropy(x @ head, batch.labels)
        loss.backward()
        optimizer.step()
        states = [optimizer.state[network.kernels[number]] for number in COMPARED]
        return loss.detach(), [network.like_ours(state["momentum_buffer"]) for state in states]

    return step


def _our_graph(*arguments: Any) -> str:
    sparse_mlir = importlib.import_module("sparse_mlir")
    ops, tree_map = sparse_mlir.ops, sparse_mlir.tree_map

    def loss(parameters: Any, x: Any, labels: Any) -> Any:
        *by_layer, head = parameters
        skipped = []
        for layer, kernel, scale, bias in zip(LAYERS, *by_layer, strict=True):
            if layer.kind == "same":
                x = ops.conv(x, kernel, submanifold=True)
            elif layer.kind == "down":
                skipped.append(x)
                x = ops.conv(x, kernel, strides=2)
            else:
                x = ops.conv_transpose(x, kernel, skipped[-1], strides=2)
            x = ops.relu(ops.batch_norm(x, scale, bias)[0])
            if layer.kind == "up":
                x = ops.concat([skipped.pop(), x], axis=-1)
        return ops.cross_entropy(x.values() @ head, labels)

    def train(clouds: Any, labels: Any, starts: Any, head: Any, *kernels: Any) -> Any:
        def descend(step: Any, state: Any) -> Any:
            _, parameters, velocity = state
            batch = (
                clouds[step * BATCH : (step + 1) * BATCH],
                labels[starts[step] : starts[step + 1]],
            )
            value, gradient = sparse_mlir.value_and_grad(loss)(parameters, *batch)
            velocity = tree_map(lambda v, g: MOMENTUM * v + g, velocity, gradient)
            return value, tree_map(lambda p, v: p - RATE * v, parameters, velocity), velocity

        scales = [ops.ones(layer.outputs) for layer in LAYERS]
        first = list(kernels), scales, tree_map(ops.zeros_like, scales), head
        state = 0.0, first, tree_map(ops.zeros_like, first)
        value, _, velocity = ops.for_loop(starts.shape[0] - 1, descend, state)
        return value, *(velocity[0][number] for number in COMPARED)

    return str(sparse_mlir.jit(train, device="cpu").lower(*(each.cpu() for each in arguments)))


def step(steps: int, workload: Workload) -> Case:
    """We cut each batch out of one data set, and the peers are given it."""
    teacher = workload.normal(LAYERS[0].inputs, CLASSES)
    batches = []
    for _ in range(steps):
        sites = draw_sites(workload, GRID, copies=BATCH).T.int().contiguous()
        features = workload.normal(len(sites), LAYERS[0].inputs)
        batches.append(_Batch(sites, features, (features @ teacher).argmax(1)))
    shapes = [(*[layer.window] * 3, layer.inputs, layer.outputs) for layer in LAYERS]
    *kernels, head = (
        workload.normal(*shape) / math.prod(shape[:-1]) ** 0.5
        for shape in (*shapes, (LAYERS[-1].outputs, CLASSES))
    )

    def with_spconv() -> Call:
        if workload.is_gpu:
            spconv.compile_ahead(_steps_of_peer(_Spconv(kernels), head, batches))
        return _steps_of_peer(_Spconv(kernels), head, batches)

    def with_pytorch() -> Call:
        return _steps_of_peer(_GatherScatter(kernels), head, batches)

    peers = [Peer("PyTorch gather-GEMM-scatter", with_pytorch, has_setup=False)]
    if spconv.is_usable(workload.is_gpu):
        peers.append(Peer(spconv.name(workload.is_gpu), with_spconv, has_setup=False))

    counts = torch.tensor([len(batch.sites) for batch in batches], device=workload.device)
    coords = torch.cat([batch.sites for batch in batches]).T.long()
    coords[0] += BATCH * torch.repeat_interleave(counts)
    features = torch.cat([batch.features for batch in batches])
    shape = steps * BATCH, GRID, GRID, GRID, features.shape[1]
    clouds = torch.sparse_coo_tensor(coords, features, shape, is_coalesced=True)
    labels = torch.cat([batch.labels for batch in batches])
    inputs = [clouds, labels, functional.pad(counts.cumsum(0), (1, 0)), head, *kernels]
    outputs = [".npy"] * (1 + len(COMPARED))
    # Rounding sends a few gradients another way at each `relu`, and the steps magnify that.
    return Case(_our_graph(*inputs), inputs, outputs, peers, steps=steps, tolerance=5e-2)
