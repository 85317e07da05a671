"""FSDP frees a layer's weights after its forward pass, and gathers them anew for the backward."""

from pathlib import Path

import pytest


@pytest.mark.slow
def test_sharded_training_has_the_gradients_of_one_process(run_python, device):
    # One GPU serves one rank of NCCL.
    ranks = 2 if device == "cpu" else 1
    printed = run_python(Path(__file__).with_name("train_sharded.py"), device, ranks)
    assert printed.split() == ["agrees"] * ranks
