"""The back end of `torch.compile(model, backend="sparse_mlir")`."""

import importlib.metadata

import torch._dynamo

from .. import _operators  # noqa: F401 (Exported programs name them.)
from ._backend import backend, explain
from ._report import Left, Report, Taken

__all__ = ["Left", "Report", "Taken", "backend", "explain"]

# Dynamo registers an entry point itself, and refuses a name that is registered already.
if not importlib.metadata.entry_points(group="torch_dynamo_backends", name="sparse_mlir"):
    torch._dynamo.register_backend(backend, name="sparse_mlir")
