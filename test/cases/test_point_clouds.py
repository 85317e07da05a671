"""Convolutions cost nothing for the empty part of a grid, and layers share their neighbours."""

import json
from dataclasses import replace

import numpy as np
import pytest
from ops.convolution import conv, max_pool, taps
from ops.record import Result
from support.compare import widen
from support.jobs import OPTIMISED, run_jobs
from support.values import DTYPES, Sparse

from cases.notation import f32, op_case, vjp_case

# Even an offset for each row of such a grid would take 128 GiB.
SIDE = 1 << 16
ALIASES = """
!cloud = !sparse.coo<?x?x?x?x?xf32, dense_dims = 1>
!weights = tensor<?x?x?x?x?xf32>
"""


def whole_numbers(rng, *shape):
    """Their sums are exact."""
    return rng.integers(-2, 3, shape).astype(np.float32)


def random_cloud(rng, grid, channels):
    return Sparse.at(rng.random(grid) < 0.5, whole_numbers(rng, *grid, channels))


def in_far_corner(cloud, side):
    grid = np.array([4, side, side, side])
    shift = grid - cloud.shape[:4]
    return replace(cloud, coords=cloud.coords + shift[:, None], shape=(*grid, cloud.shape[4]))


@pytest.mark.sanitize
def test_many_sites_in_a_huge_grid(sparse_run, device):
    rng = np.random.default_rng(0)
    x, w = random_cloud(rng, (1, 64, 64, 128), 2), whole_numbers(rng, 3, 3, 3, 2, 1)
    y = conv(x, w, Result(), submanifold=True)
    dx = conv(y, w[::-1, ::-1, ::-1].swapaxes(3, 4), Result(), submanifold=True)
    dw = [seen[x.mask].T @ y.values for _, seen, _ in taps(x, (3, 3, 3), 1, 1, 1)]
    wanted = [
        in_far_corner(y, SIDE),
        in_far_corner(dx, SIDE),
        in_far_corner(conv(x, w, Result(), strides=2, padding=1), SIDE // 2),
        in_far_corner(max_pool(x, 2), SIDE // 2),
    ]
    graph = """
    func.func private @layer(%x: !cloud, %w: !weights) -> !cloud {
      %y = sparse.conv %x, %w {submanifold} : (!cloud, !weights) -> !cloud
      return %y : !cloud
    }
    func.func @main(%x: !cloud, %w: !weights, %dy: !cloud)
        -> (!cloud, !cloud, !cloud, !cloud, !weights) {
      %y, %dx, %dw = sparse.vjp @layer(%x, %w, %dy) {wrt = [0, 1]}
          : (!cloud, !weights, !cloud) -> (!cloud, !cloud, !weights)
      %coarse = sparse.conv %x, %w {strides = 2, padding = 1} : (!cloud, !weights) -> !cloud
      %pooled = sparse.max_pool %x {window = 2} : !cloud
      return %y, %dx, %coarse, %pooled, %dw : !cloud, !cloud, !cloud, !cloud, !weights
    }"""
    *clouds, got_dw = sparse_run.evaluate(
        ALIASES + graph, [in_far_corner(x, SIDE), w, wanted[0]], [".npz"] * 4 + [".npy"]
    )
    np.testing.assert_array_equal(got_dw, np.reshape(dw, w.shape))
    for got, want in zip(clouds, wanted, strict=True):
        assert got.shape == want.shape
        np.testing.assert_array_equal(got.coords, want.coords)
        np.testing.assert_array_equal(got.values, want.values)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("element", "window", "groups", "inputs", "outputs"),
    [
        ("f16", (3, 3, 3), 1, 64, 64),
        ("bf16", (3, 1, 3), 1, 136, 200),
        ("f16", (1, 3, 1), 1, 131, 67),
        ("bf16", (5, 3, 5), 2, 40, 48),
    ],
)
def test_wide_layers_of_half_types(sparse_run, device, element, window, groups, inputs, outputs):
    """Sums are exact in `f32`, and rounded once."""
    rng = np.random.default_rng(0)
    x = random_cloud(rng, (2, 14, 15, 16), groups * inputs)
    w = whole_numbers(rng, *window, inputs, groups * outputs)
    y = conv(x, w, Result(), submanifold=True, groups=groups)
    dy = y.with_values(whole_numbers(rng, *y.values.shape))
    back = np.concatenate(np.split(w[::-1, ::-1, ::-1].swapaxes(3, 4), groups, 3), 4)
    dx = conv(dy, back, Result(), submanifold=True, groups=groups)
    dw = [
        np.hstack(
            [
                left.T @ right
                for left, right in zip(
                    np.hsplit(seen[x.mask], groups), np.hsplit(dy.values, groups), strict=True
                )
            ]
        )
        for _, seen, _ in taps(x, window, 1, [size // 2 for size in window], 1)
    ]
    graph = f"""
    func.func private @layer(%x: !cloud, %w: !weights) -> !cloud {{
      %y = sparse.conv %x, %w {{submanifold, groups = {groups}}} : (!cloud, !weights) -> !cloud
      return %y : !cloud
    }}
    func.func @main(%x: !cloud, %w: !weights, %dy: !cloud) -> (!cloud, !cloud, !weights) {{
      %y, %dx, %dw = sparse.vjp @layer(%x, %w, %dy) {{wrt = [0, 1]}}
          : (!cloud, !weights, !cloud) -> (!cloud, !cloud, !weights)
      return %y, %dx, %dw : !cloud, !cloud, !weights
    }}"""
    *clouds, got_dw = sparse_run.evaluate(
        ALIASES.replace("f32", element) + graph, [x, w, dy], [".npz", ".npz", ".npy"]
    )
    for got, want in zip(
        [*(cloud.values for cloud in clouds), got_dw],
        [y.values, dx.values, np.reshape(dw, w.shape)],
        strict=True,
    ):
        np.testing.assert_array_equal(widen(got), widen(want.astype(DTYPES[element])))


RESIDUAL_BLOCKS = """
func.func private @block(%x: !cloud, %w: !weights) -> !cloud {
  %h = sparse.conv %x, %w {submanifold} : (!cloud, !weights) -> !cloud
  %scale = sparse.sum %w {axes = [0, 1, 2, 3]} : (!weights) -> tensor<?xf32>
  %n, %mean, %variance = sparse.batch_norm %h, %scale, %scale
      : (!cloud, tensor<?xf32>, tensor<?xf32>) -> (!cloud, tensor<?xf32>, tensor<?xf32>)
  %y = sparse.add %n, %x : !cloud
  return %y : !cloud
}
func.func private @loss(%x: !cloud, %w1: !weights, %w2: !weights, %w3: !weights) -> tensor<f32> {
  %fine = call @block(%x, %w1) : (!cloud, !weights) -> !cloud
  %finer = call @block(%fine, %w2) : (!cloud, !weights) -> !cloud
  %main = sparse.conv %finer, %w1 {strides = 2, padding = 1} : (!cloud, !weights) -> !cloud
  %shortcut = sparse.max_pool %fine {window = 3, strides = 2, padding = 1} : !cloud
  %sum = sparse.add %main, %shortcut : !cloud
  %coarse = call @block(%sum, %w2) : (!cloud, !weights) -> !cloud
  %coarser = call @block(%coarse, %w3) : (!cloud, !weights) -> !cloud
  %loss = sparse.sum %coarser : (!cloud) -> tensor<f32>
  return %loss : tensor<f32>
}
func.func @main(%x: !cloud, %w1: !weights, %w2: !weights, %w3: !weights) -> !weights {
  %loss, %g = sparse.grad @loss(%x, %w1, %w2, %w3) {wrt = [1]}
      : (!cloud, !weights, !weights, !weights) -> (tensor<f32>, !weights)
  return %g : !weights
}"""


@pytest.mark.parametrize("flags", [(), ("-O0",)], ids=["optimised", "O0"])
def test_layers_share_their_neighbours(sparse_run, device, flags):
    """The compiler cannot know that the windows are equal, so it is left to the runtime."""
    rng = np.random.default_rng(0)
    inputs = [random_cloud(rng, (1, 8, 8, 8), 2), *[whole_numbers(rng, 3, 3, 3, 2, 2)] * 3]
    sparse_run.evaluate(ALIASES + RESIDUAL_BLOCKS, inputs, [".npy"], "--profile=trace.json", *flags)
    events = json.loads((sparse_run.folder / "trace.json").read_text())["traceEvents"]

    def calls_and_builds(plan):
        taken = [event["args"]["bytes"] for event in events if event["cat"] == plan]
        return len(taken), np.count_nonzero(taken)

    assert calls_and_builds("plan_neighbours") == (6, 3)
    assert calls_and_builds("plan_windows") == (2, 1)


def test_ties_and_nans_in_max_pool(sparse_run, device):
    def line(entries, length):
        coords = np.array([[0] * len(entries), list(entries)])
        return Sparse(coords, f32(list(entries.values()))[:, None], (1, length, 1))

    tied = line({0: -3, 1: -3, 5: -np.inf}, 6)
    with_nan = line({0: 1, 1: np.nan, 2: np.nan, 3: 1}, 4)
    jobs = [
        vjp_case(
            "max_pool",
            [tied],
            line({0: -3, 2: -np.inf}, 3),
            line({0: 7, 2: 8}, 3),
            {0: line({0: 7, 1: 0, 5: 8}, 6)},
            {"window": 2},
        ),
        op_case("max_pool", [with_nan], [line({0: np.nan, 1: np.nan}, 2)], {"window": 2}),
    ]
    run_jobs(sparse_run, jobs, OPTIMISED)
