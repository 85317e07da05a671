"""A sparse U-Net against PyTorch's dense ops with masks; its maps, its memory, and the example."""

import json

import numpy as np
import pytest
import torch
from support.tool import CHECKOUT
from support.values import Sparse
from torch.nn import functional
from torch.testing import assert_close

from sparse_mlir import Error, grad, jit, jvp, ops, tree_map

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

EXAMPLE = CHECKOUT / "examples" / "pointcloud" / "unet.py"
KERNELS = [(3, 2, 4), (3, 4, 5), (2, 5, 6), (3, 11, 4), (1, 8, 3)]


def draw_kernels(normal):
    return [normal(side, side, side, *channels) / side for side, *channels in KERNELS]


def cloud_at(mask, dense):
    sites = mask.nonzero().T
    return torch.sparse_coo_tensor(sites, dense[mask], dense.shape, is_coalesced=True)


def unet(kernels, x):
    fine = ops.conv(x, kernels[0], submanifold=True)
    middle = ops.conv(fine, kernels[1], strides=2, padding=1)
    ones = kernels[1][0, 0, 0, 0] * 0 + 1
    middle = ops.tanh(ops.batch_norm(middle, ones, ones)[0])
    up = ops.conv_transpose(ops.avg_pool(middle, window=2), kernels[2], middle, strides=2)
    joined = ops.concat([middle, up], axis=-1)
    up = ops.conv_transpose(joined, kernels[3], fine, strides=2, padding=1)
    return ops.conv(ops.concat([fine, up], axis=-1), kernels[4]).values().square().sum()


def dense_unet(kernels, x, mask):
    """Channels come first, and each layer is masked."""
    w = [kernel.permute(4, 3, 0, 1, 2) for kernel in kernels]
    mask = mask[:, None].double()
    fine = functional.conv3d(x.movedim(-1, 1) * mask, w[0], padding=1) * mask
    coarse_mask = functional.max_pool3d(mask, 3, stride=2, padding=1)
    middle = functional.conv3d(fine, w[1], stride=2, padding=1)

    def mean(values):
        return (values * coarse_mask).sum((0, 2, 3, 4), keepdim=True) / coarse_mask.sum()

    middle = middle - mean(middle)
    middle = torch.tanh(middle * torch.rsqrt(mean(middle**2) + 1e-5) + 1) * coarse_mask
    shares = functional.avg_pool3d(coarse_mask, 2)
    pooled = functional.avg_pool3d(middle, 2) / shares.clamp(min=1 / 8)
    # No window of the pooling reaches the last plane of an odd grid.
    up = functional.conv_transpose3d(
        pooled, w[2].transpose(0, 1), stride=2, output_padding=(0, 1, 0)
    )
    joined = torch.cat([middle, up * coarse_mask], 1)
    up = functional.conv_transpose3d(
        joined, w[3].transpose(0, 1), stride=2, padding=1, output_padding=(1, 0, 0)
    )
    return functional.conv3d(torch.cat([fine, up * mask], 1), w[4]).square().sum()


def test_derivatives_of_two_orders_equal_those_of_dense_ops(device, normal):
    kernels, tangents, x = draw_kernels(normal), draw_kernels(normal), normal(2, 8, 9, 7, 2)
    mask = normal(2, 8, 9, 7) > 1.8
    got = jvp(grad(unet))(kernels, cloud_at(mask, x), tangents)
    dense_gradient = torch.func.grad(lambda kernels: dense_unet(kernels, x, mask))
    assert_close(got, torch.func.jvp(dense_gradient, (kernels,), (tangents,)))


def test_like_may_have_other_sites_than_the_encoder(device, normal):
    w, x = normal(3, 2, 4, 5), normal(2, 4, 4, 4)
    stored, wanted = normal(2, 4, 4) > 0.8, normal(2, 8, 7) > 0
    like = cloud_at(wanted, torch.ones(2, 8, 7, 1, dtype=torch.int32, device=device))
    dense = functional.conv_transpose2d(
        (x * stored[..., None]).movedim(-1, 1),
        w.permute(2, 3, 0, 1),
        stride=2,
        padding=1,
        dilation=(1, 2),
        output_padding=(1, 0),
    )
    up = jit(lambda *args: ops.conv_transpose(*args, strides=2, padding=1, dilations=[1, 2]))
    got = up(cloud_at(stored, x), w, like)
    assert torch.equal(got.indices(), like.indices())
    assert (got.values() == 0).all(1).any()
    assert_close(got.values(), dense.movedim(1, -1)[wanted])


def test_labels_are_not_paired_with_sites_in_another_order(device, normal):
    @jit
    def weighted(x, w, weights):
        up = ops.conv_transpose(ops.avg_pool(x, window=2), w, x, strides=2)
        return ops.concat([x, up], axis=-1).values() * weights

    unsorted = torch.sparse_coo_tensor([[0, 0], [3, 0]], normal(2, 1), (1, 4, 1), device=device)
    with pytest.raises(Error, match="coalesce"):
        weighted(unsorted, normal(2, 1, 1), normal(2, 2))


def train(kernels, clouds):
    def descend(step, kernels):
        gradients = grad(unet)(kernels, clouds[step : step + 1])
        return tree_map(lambda w, g: w - 1e-6 * g, kernels, gradients)

    return ops.for_loop(clouds.shape[0], descend, kernels)[0]


def run_training(sparse_run, steps, *flags):
    """On clouds of many sizes."""
    rng = np.random.default_rng(0)
    kernels = draw_kernels(lambda *shape: rng.normal(size=shape))
    mask = rng.random((steps, 16, 16, 16)) < rng.uniform(0.02, 0.5, (steps, 1, 1, 1))
    x = rng.normal(size=(*mask.shape, 2))
    graph = jit(train).lower(kernels, cloud_at(torch.tensor(mask), torch.tensor(x)))
    clouds = Sparse.at(mask, x)
    sparse_run.evaluate(graph, [*kernels, clouds], [".npy"], *flags)
    return clouds


@pytest.mark.parametrize("flags", [(), ("-O0",)], ids=["optimised", "O0"])
def test_a_step_builds_each_map_once(sparse_run, device, flags):
    run_training(sparse_run, 2, "--profile=trace.json", *flags)
    events = json.loads((sparse_run.folder / "trace.json").read_text())["traceEvents"]

    def builds(plan):
        return sum(event["cat"] == plan and event["args"]["bytes"] > 0 for event in events)

    # One for the stem, one for each way down and back up, and one for the last layer, whose
    # window the types leave open.
    assert builds("plan_neighbours") == 2 * 4
    assert builds("plan_windows") == 2 * 2


def test_memory_stays_level_on_changing_clouds(sparse_run, device):
    def beyond_the_inputs(steps):
        clouds = run_training(sparse_run, steps, "--benchmark=1", "--report=report.json")
        report = json.loads((sparse_run.folder / "report.json").read_text())
        assert report["system_allocations"] == 0
        return (
            report["peak_bytes"] - clouds.values.nbytes * 3 // 2
        )  # Each site has two indices as well.

    assert beyond_the_inputs(160) < 1.25 * beyond_the_inputs(40)


def accuracy(run_python, device, *arguments):
    return float(run_python(EXAMPLE, f"--device={device}", *arguments).split()[-1])


def test_example_labels_solids(run_python, device):
    # Guessing gives about 0.3.
    assert accuracy(run_python, device, "--steps=25") > 0.5


@pytest.mark.slow
def test_example_labels_a_scan(run_python, device, data_dir):
    bunny = data_dir / "points" / "stanford-bunny.npy"
    assert accuracy(run_python, device, "--steps=60", bunny) > 0.6
