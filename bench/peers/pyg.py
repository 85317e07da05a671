"""PyG, imported on first use, for that takes seconds."""

import importlib
from typing import Any

import torch


def module(name: str) -> Any:
    # PyG 2.8 calls this on import, for pooling layers; PyTorch 2.16 no longer has it.
    if not hasattr(torch.jit, "script"):
        torch.jit.script = lambda definition: definition
    return importlib.import_module(f"torch_geometric.{name}")
