"""A training step, called 100,000 times, leaves no more memory in use than it did at first."""

import ctypes
import gc

import numpy as np
import pytest
from support.tool import IS_SANITIZED, run_tool
from support.values import Sparse

from deploy.capi import CError, Context, load_module, runtime

STEP = """\
!a = !sparse.csr<?x?xf32>
!w = tensor<?x3xf32>
func.func private @loss(%w: !w, %a: !a, %labels: tensor<?xi64>) -> tensor<f32> {
  %t = sparse.transpose %a : !a
  %both = sparse.add %a, %t : !a
  %logits = sparse.matmul %both, %w : (!a, !w) -> !w
  %loss = sparse.cross_entropy %logits, %labels : (!w, tensor<?xi64>) -> tensor<f32>
  return %loss : tensor<f32>
}
func.func @step(%w: !w, %a: !a, %labels: tensor<?xi64>) -> !w {
  %loss, %g = sparse.grad @loss(%w, %a, %labels) {wrt = [0]}
      : (!w, !a, tensor<?xi64>) -> (tensor<f32>, !w)
  %next = sparse.subtract %w, %g : !w
  return %next : !w
}
"""
CALLS, CALLS_ON_A_PATTERN, NODES = 100_000, 50, 12


class MallocInfo(ctypes.Structure):
    _fields_ = tuple((f"field{i}", ctypes.c_size_t) for i in range(10))


def bytes_in_use():
    """glibc's `hblkhd` and `uordblks`."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = MallocInfo
    info = mallinfo2()
    return info.field4 + info.field7


@pytest.mark.slow
@pytest.mark.skipif(IS_SANITIZED, reason="Python cannot load a library built with ASan")
@pytest.mark.parametrize("disabled", ["replay", ""], ids=["plain", "replayed"])
def test_memory_does_not_grow(tmp_path, monkeypatch, device, disabled):
    if device == "cpu" and not disabled:
        pytest.skip("only CUDA replays")
    monkeypatch.setenv("SPARSE_DISABLE", disabled)
    run_tool("sparse-compile", "-", "-o", tmp_path / "step.so", f"--device={device}", stdin=STEP)
    module, context = load_module(tmp_path / "step.so", "step"), Context(device)
    release = runtime().sparse_value_release
    truth = np.arange(NODES) % 3
    labels, bad_labels = context.create(truth), context.create(truth + 1)
    weights = context.create(np.zeros((NODES, 3), "f"))

    used = []
    for pattern in range(1, CALLS // CALLS_ON_A_PATTERN + 1):
        # With ever new sizes, the bounded cache of CUDA graphs would still be filling at the end.
        rng = np.random.default_rng(pattern if disabled else pattern % 8)
        mask = (rng.random((NODES, NODES)) < 0.1) | np.eye(NODES, dtype=bool)
        graph = context.create(Sparse.at(mask, np.ones(mask.shape, "f"), "csr"))
        for _ in range(CALLS_ON_A_PATTERN):
            old, (weights,) = weights, context.call(module, "step", [weights, graph, labels], 1)
            release(old)
        with pytest.raises(CError, match="label"):
            context.call(module, "step", [weights, graph, bad_labels], 1)
        release(graph)
        del context.borrowed[3:]
        if pattern % 200 == 0:
            gc.collect()
            used.append(bytes_in_use())

    assert context.read(weights).argmax(1).tolist() == truth.tolist()
    # The least block, leaked for each pattern, would add 57,600 bytes, and for each call 2.9 MB.
    assert used[-1] - used[0] < 50_000, used
