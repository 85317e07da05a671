"""Compiles the rows of a benchmark side by side, and runs them one at a time."""

import multiprocessing
import os
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

import torch
from torch._dynamo.callback import CallbackTrigger

from bench.backend_memory import empty_caches
from bench.race import seconds_of

Result = TypeVar("Result")


class Turns:
    """A row holds the device, but for the time in which Dynamo compiles."""

    def __init__(self, jobs: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._jobs, self._device, self._all = jobs, context.Lock(), context.Barrier(jobs)
        self._seconds_waited = 0.0
        self._is_timing = self._is_away = False

    def start_afresh(self) -> None:
        """Makes Dynamo forget what it has compiled."""
        torch.compiler.reset()
        torch._dynamo.callback_handler.register_start_callback(self._leave_to_compile)
        torch._dynamo.callback_handler.register_end_callback(self._come_back)

    def seconds_of(self, call: Callable[[], object]) -> float:
        """Without those in which it waits for its turn."""
        self._seconds_waited = 0
        return seconds_of(call) - self._seconds_waited

    def begin_timing(self) -> None:
        """Waits until no row compiles any more."""
        self._is_timing = True
        self._leave()
        self._all.wait()
        self._device.acquire()

    def run(self, row: Callable[[str, "Turns"], Result], name: str | None) -> Result | None:
        self._is_timing = False
        self._device.acquire()
        try:
            return row(name, self) if name else None
        except Exception:  # Such as a peer that runs out of memory. The other rows go on.
            traceback.print_exc()
            return None
        finally:
            torch.compiler.reset()
            if not self._is_timing:
                self.begin_timing()
            self._leave()
            self._all.wait()

    def _leave(self) -> None:
        if self._jobs > 1:
            empty_caches()
        self._device.release()

    def _leave_to_compile(self, event: Any) -> None:
        if event.callback_trigger is CallbackTrigger.DYNAMO and not self._is_timing:
            self._is_away = True
            if self._jobs > 1 and torch.cuda.is_initialized():
                torch.cuda.empty_cache()
            self._device.release()

    def _come_back(self, _: Any) -> None:
        if self._is_away:
            self._is_away, start = False, time.perf_counter()
            self._device.acquire()
            self._seconds_waited += time.perf_counter() - start


_turns: list[Turns] = []


def _start_worker(turns: Turns) -> None:
    warnings.simplefilter("ignore")
    # Otherwise a row would compile its backward pass while it holds the device.
    torch._functorch.config.force_non_lazy_backward_lowering = True
    _turns.append(turns)


def _run_row(row: Callable[[str, Turns], Result], name: str | None) -> Result | None:
    return _turns[0].run(row, name)


def run_rows(
    row: Callable[[str, Turns], Result], names: Sequence[str], jobs: int
) -> Iterator[tuple[str, Result | None]]:
    """Gives None for a row that has failed. A row calls `begin_timing` once it has compiled."""
    jobs = min(jobs, len(names))
    turns, padded = Turns(jobs), [*names, *[None] * (-len(names) % jobs)]
    if jobs == 1:
        _start_worker(turns)
        yield from ((name, turns.run(row, name)) for name in names)
        return
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, _start_worker, (turns,)) as pool:
        yield from zip(names, pool.map(partial(_run_row, row), padded), strict=False)
