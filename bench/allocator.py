"""Gives the peers an allocator that keeps freed memory, as ours does.

By default glibc hands each large result fresh pages, whose faults can outlast the work.
"""

import ctypes
import os
import sys

import psutil

VARIABLE = "GLIBC_TUNABLES"
#: Huge pages, no mapping of its own for a large block, and nothing under 16 GiB given back.
TUNABLES = "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=17179869184"


def restart_with_tunables() -> None:
    """glibc reads them only when a process starts."""
    if os.environ.get(VARIABLE) != TUNABLES:
        os.execve(sys.executable, sys.orig_argv, os.environ | {VARIABLE: TUNABLES})


def our_environment() -> dict[str, str]:
    """sparse-run is timed as its users start it."""
    return {name: value for name, value in os.environ.items() if name != VARIABLE}


def return_freed_memory() -> None:
    ctypes.CDLL(None).malloc_trim(0)


def holds_too_much() -> bool:
    """Peers leak: PyTorch's product of two CSR matrices loses a result's size in each call."""
    return bool(psutil.Process().memory_info().rss > psutil.virtual_memory().total / 3)
