"""The device under test: its clock, its bandwidth and its lock."""

import contextlib
import fcntl
import functools
import itertools
import os
import platform
import shutil
import signal
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from bench import allocator

SCRATCH_BYTES = 16 << 30

T = TypeVar("T")


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """In memory if there is room."""
    # Being stopped must not leave gigabytes there.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    memory = Path("/dev/shm")
    has_room = memory.is_dir() and shutil.disk_usage(memory).free > SCRATCH_BYTES
    with tempfile.TemporaryDirectory(
        prefix="sparse-bench-", dir=memory if has_room else None, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


@dataclass(frozen=True)
class Machine:
    device: str
    threads: int
    #: How long to keep repeating one measurement.
    budget_ms: float
    scratch: Path

    def activate(self) -> None:
        warnings.filterwarnings("ignore", message="Sparse (CSR|CSC|invariant)")
        torch.set_default_dtype(torch.float32)
        torch.set_float32_matmul_precision("highest")
        # Beside a GPU the host only moves files, and leaves cores to the runs being timed.
        torch.set_num_threads(max(1, self.threads // 2) if self.is_gpu else self.threads)

    @property
    def is_gpu(self) -> bool:
        return self.device == "cuda"

    @property
    def lock_file(self) -> Path:
        return self.scratch / "lock"

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Keeps sparse-run from timing anything while this process computes."""
        with self.lock_file.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
            self.synchronize()

    def synchronize(self) -> None:
        if self.is_gpu:
            torch.cuda.synchronize()

    def release_memory(self) -> None:
        if self.is_gpu:
            torch.cuda.empty_cache()
        allocator.return_freed_memory()

    def watch_memory(self) -> Callable[[], int | None]:
        """Gives a function for the most bytes that PyTorch has since added on a GPU."""
        if not self.is_gpu:
            return lambda: None
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        return lambda: torch.cuda.max_memory_allocated() - before

    def with_peak_bytes(self, call: Callable[[], T]) -> tuple[T, int | None]:
        """A call's result, and the most that it held in PyTorch's tensors, the result included."""
        if self.is_gpu:
            peak_so_far = self.watch_memory()
            return call(), peak_so_far()
        os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or it announces each start and stop
        activities = [torch.profiler.ProfilerActivity.CPU]
        with torch.profiler.profile(activities=activities, profile_memory=True) as profile:
            result = call()
        events = (e for e in profile.profiler.kineto_results.events() if e.name() == "[memory]")
        changes = (event.nbytes() for event in sorted(events, key=lambda e: e.start_ns()))
        return result, max(itertools.accumulate(changes))

    def median_ms(self, call: Callable[[], object], least_calls: int = 1) -> float:
        """Times whole calls by the host's clock, as sparse-run does."""
        samples: list[float] = []
        spent = 0.0
        self.synchronize()
        while len(samples) < least_calls or (
            len(samples) < 200 and spent < self.budget_ms * (5 if len(samples) < 5 else 1)
        ):
            start = time.perf_counter()
            call()
            self.synchronize()
            samples.append(1e3 * (time.perf_counter() - start))
            spent += samples[-1]
        return statistics.median(samples)

    def copy_bandwidth(self) -> float:
        """Bytes read plus bytes written in a millisecond, by the faster way to copy."""
        source = torch.rand(1 << (28 if self.is_gpu else 27), device=self.device)
        target = source.clone()
        times = [self.median_ms(lambda: target.copy_(source))]
        if not self.is_gpu:
            # memcpy bypasses the cache, which PyTorch's copy does not.
            parts = [np.array_split(whole.numpy(), self.threads) for whole in (target, source)]
            with ThreadPoolExecutor(self.threads) as pool:
                times.append(self.median_ms(lambda: list(pool.map(np.copyto, *parts))))
        return float(2 * source.nbytes / min(times))

    def describe(self) -> str:
        if self.is_gpu:
            return str(torch.cuda.get_device_name())
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        return f"{next(names, platform.machine())}, {self.threads} threads"

    def transfer(self, target: torch.Tensor, source: torch.Tensor) -> None:
        """Copies bytes between a mapped file and the device, with many threads on the file."""
        if not self.is_gpu:
            target.copy_(source)
            return
        step = len(self._staging)
        for to, part in zip(target.split(step), source.split(step), strict=True):
            to.copy_(self._staging[: len(part)].copy_(part))

    @functools.cached_property
    def _staging(self) -> torch.Tensor:
        return torch.empty(1 << 27, dtype=torch.uint8, pin_memory=True)
