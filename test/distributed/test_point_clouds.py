"""With the clouds of a batch split over ranks, a U-Net gives what it gives in one process."""

import subprocess
import sys

import numpy as np
import pytest
from support.tool import CHECKOUT
from support.values import Sparse

EXAMPLE = CHECKOUT / "examples" / "pointcloud"
FILES = ("train.npz", "train_labels.npy", "test.npz", "test_labels.npy")

UNET = """
!cloud = !sparse.coo<?x?x?x?xf64, dense_dims = 1>
!kernel = tensor<?x?x?x?xf64>
!row = tensor<?xf64>
!labels = tensor<?xi64>
!real = tensor<f64>
func.func private @loss(%w: !kernel, %scale: !row, %x: !cloud, %labels: !labels) -> (!real, !row) {
  %c = sparse.conv %x, %w {submanifold} : (!cloud, !kernel) -> !cloud
  %fine, %mean, %variance = sparse.batch_norm %c, %scale, %scale
      : (!cloud, !row, !row) -> (!cloud, !row, !row)
  %a = sparse.conv %fine, %w {strides = 2, padding = 1} : (!cloud, !kernel) -> !cloud
  %b = sparse.avg_pool %fine {window = 3, strides = 2, padding = 1} : !cloud
  %m = sparse.max_pool %x {window = 3, strides = 2, padding = 1} : !cloud
  %ab = sparse.multiply %a, %b : !cloud
  %coarse = sparse.add %ab, %m : !cloud
  %up = sparse.conv_transpose %coarse, %w, %x {strides = 2, padding = 1}
      : (!cloud, !kernel, !cloud) -> !cloud
  %joined = sparse.concat %fine, %up {axis = -1} : (!cloud, !cloud) -> !cloud
  %logits = sparse.values %joined : (!cloud) -> tensor<?x?xf64>
  %loss = sparse.cross_entropy %logits, %labels : (tensor<?x?xf64>, !labels) -> !real
  return %loss, %variance : !real, !row
}
func.func @main(%w: !kernel, %scale: !row, %x: !cloud {sparse.shard = 0},
                %labels: !labels {sparse.shard = 0}) -> (!real, !row, !kernel, !row, !cloud) {
  %r:5 = sparse.grad @loss(%w, %scale, %x, %labels) {wrt = [0, 1, 2]}
      : (!kernel, !row, !cloud, !labels) -> (!real, !row, !kernel, !row, !cloud)
  return %r#0, %r#1, %r#2, %r#3, %r#4 : !real, !row, !kernel, !row, !cloud
}"""


@pytest.mark.parametrize("clouds", [7, 2], ids=["uneven", "a rank without clouds"])
def test_gradients_and_statistics_are_those_of_the_whole_batch(
    sparse_run, on_ranks, device, clouds
):
    rng = np.random.default_rng(0)
    mask = rng.random((clouds, 9, 8)) < rng.uniform(0.1, 0.6, (clouds, 1, 1))
    # Each cloud has a mean of its own.
    x = Sparse.at(mask, rng.normal(size=(*mask.shape, 3)) + rng.normal(size=(clouds, 1, 1, 3)))
    inputs = [rng.normal(size=(3, 3, 3, 3)) / 3, rng.normal(size=3), x]
    inputs.append(rng.integers(6, size=mask.sum()))
    (*got, got_dx), (*want, want_dx) = (
        run.evaluate(UNET, inputs, [".npy"] * 4 + [".npz"]) for run in (on_ranks(3), sparse_run)
    )
    np.testing.assert_array_equal(got_dx.coords, x.coords)
    for ours, alone in zip([*got, got_dx.values], [*want, want_dx.values], strict=True):
        np.testing.assert_allclose(ours, alone, rtol=1e-10, atol=1e-13)


def test_the_example_trains_as_in_one_process(sparse_run, on_ranks, device):
    subprocess.run(
        [sys.executable, EXAMPLE / "make_shapes.py", sparse_run.folder, "--clouds=8"], check=True
    )
    inputs = [f"--input={name}" for name in (*FILES, 11)]
    split, alone = (run(EXAMPLE / "train.mlir", *inputs) for run in (on_ranks(2), sparse_run))
    losses = [
        [float(line.split()[-1]) for line in run.stderr.splitlines()] for run in (split, alone)
    ]
    assert len(losses[0]) == 2
    np.testing.assert_allclose(*losses, rtol=1e-2)
