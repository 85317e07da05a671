"""The peak memory of a step in which PyTorch and we both allocate."""

import gc
import re
from collections.abc import Callable
from pathlib import Path

import torch

import sparse_mlir
from bench import allocator


def _status_bytes(field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return 1024 * int(found[1])


def empty_caches(collects_garbage: bool = True) -> None:
    if collects_garbage:
        gc.collect()
    sparse_mlir.empty_cache()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()


def peak_bytes(step: Callable[[], object], device: str) -> int:
    """On the CPU, how far the resident set grows from a start with nothing cached."""
    empty_caches()
    if device != "cpu":
        free = torch.cuda.mem_get_info()[0]
        step()
        return int(free - torch.cuda.mem_get_info()[0])
    allocator.return_freed_memory()
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from here.
    before = _status_bytes("VmRSS")
    step()
    return _status_bytes("VmHWM") - before
