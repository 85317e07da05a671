"""Finds the array library that a value belongs to."""

import sys

from ._library import Library
from ._numpy import NUMPY

_libraries: dict[type, Library] = {}


def library_of(value: object) -> Library:
    """Whatever is no PyTorch tensor is for NumPy to read."""
    kind = type(value)
    return _libraries.get(kind) or _libraries.setdefault(kind, find_library(kind))


def find_library(kind: type) -> Library:
    if (torch := sys.modules.get("torch")) and issubclass(kind, torch.Tensor):
        from ._torch import PYTORCH  # PyTorch is optional, and slow to import.

        return PYTORCH
    return NUMPY
