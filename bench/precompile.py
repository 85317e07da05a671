"""Fills Inductor's cache for the rows of a benchmark, side by side, before any is timed."""

import contextlib
import multiprocessing
import os
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import torch
import torch._inductor.config

BACKENDS = "inductor", "sparse_mlir"


def precompile(call: Callable[[str, str], object], names: Sequence[str], jobs: int) -> None:
    """`call(name, backend)` runs a row once. Each gets a process, whose memory goes with it."""
    _configure()
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    tasks = [(name, backend) for backend in BACKENDS for name in names]
    with ProcessPoolExecutor(jobs, context, max_tasks_per_child=1) as pool:
        list(pool.map(partial(_compile, call), tasks))


def _configure() -> None:
    # Both passes are compiled before either runs.
    torch._functorch.config.force_non_lazy_backward_lowering = True
    # Kernels are tuned where they are timed, and not on a device that others are using.
    torch._inductor.config.autotune_local_cache = False


def _compile(call: Callable[[str, str], object], task: tuple[str, str]) -> None:
    warnings.simplefilter("ignore")
    _configure()
    # The rows need not fit the device together. One that fails here is left to its timed run.
    with contextlib.suppress(RuntimeError):
        call(*task)
