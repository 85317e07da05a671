"""spconv on the CPU and its port spconv-triton on a GPU, which have one interface."""

import functools
import importlib.util
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import Any

import torch

#: Each side of a tile of spconv-triton, with the argument that gives the layer's size along it.
_TILE_SIDES = {"BLOCK_N": "N_dim", "BLOCK_R": "R_dim", "BLOCK_K": "K_dim", "BLOCK_C": "C_dim"}
_NARROWEST_TILE = 16


def name(is_gpu: bool) -> str:
    return "spconv-triton" if is_gpu else "spconv"


def is_usable(is_gpu: bool) -> bool:
    """On several CPU threads spconv 2.3 gets some rows wrong, and others in each run."""
    is_installed = importlib.util.find_spec(name(is_gpu).replace("-", "_")) is not None
    return is_installed and (is_gpu or torch.get_num_threads() == 1)


def module(is_gpu: bool) -> ModuleType:
    if is_gpu:
        return importlib.import_module("spconv_triton.pytorch")
    spconv = importlib.import_module("spconv.pytorch")
    # Its backward pass asks for a CUDA stream, which it then does not use.
    vars(spconv.ops)["get_current_stream"] = lambda: 0
    return spconv


def _fitting(configs: list[Any], arguments: dict[str, Any], **_: Any) -> list[Any]:
    """Without the tiles that are twice as wide as the layer, or more."""

    def fits(side: str, size: int) -> bool:
        width = arguments.get(_TILE_SIDES.get(side, ""), size)
        return size <= _NARROWEST_TILE or size < 2 * width

    return [each for each in configs if all(fits(*item) for item in each.kwargs.items())]


def _compile_all(kernel: Any, runs: bool, *arguments: Any, warmup: bool, **options: Any) -> None:
    kernel.warmup(*arguments, **options)
    if runs:
        type(kernel).run(kernel, *arguments, warmup=warmup, **options)


def compile_ahead(rehearsal: Callable[[], object]) -> None:
    """Compiles on all cores what spconv-triton will try in such a call, whose results are garbage.

    Left alone, its tuner compiles some thousand kernels for a network, one after the other.
    """
    triton = importlib.import_module("triton")
    kernels = []
    for part in ("gemm", "pair_kernels"):
        for kernel in vars(importlib.import_module(f"spconv_triton.pytorch._impl.{part}")).values():
            if isinstance(kernel, triton.runtime.Autotuner):
                kernel.early_config_prune = _fitting
                kernel.do_bench = functools.partial(triton.testing.do_bench, warmup=3, rep=15)
                # The maps must be real, as sizes follow from them.
                kernel.run = functools.partial(_compile_all, kernel, part == "pair_kernels")
                kernels.append(kernel)
    try:
        with (
            ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
            # The tuner passes over a kernel that does not compile.
            triton.AsyncCompileMode(pool, ignore_errors=True),
            torch.autograd.set_multithreading_enabled(False),
        ):
            rehearsal()
    finally:
        for kernel in kernels:
            del kernel.run
