"""Lets the rows of a benchmark compile side by side, and use the device in turns."""

import contextlib
import multiprocessing
import os
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

import torch
import torch._dynamo.callback

from bench.backend_memory import empty_caches
from bench.race import seconds_of

Result = TypeVar("Result")


class Turn:
    """A row's right to the device. This one has the machine to itself."""

    def first_seconds(self, step: Callable[[], object]) -> float:
        """The time of a step that compiles."""
        return seconds_of(step)

    def await_quiet(self) -> None:
        """Returns once no row is compiling, so that steps can be timed."""


class _SharedTurn(Turn):
    def __init__(self, device: Any, compiled: Any) -> None:
        self._device, self._compiled = device, compiled
        self._waited, self._is_quiet = 0.0, False

    def take(self, _: object = None) -> None:
        self._waited += seconds_of(self._device.acquire)

    def give(self, _: object = None) -> None:
        start = time.perf_counter()
        self._device.release()
        empty_caches()
        self._waited += time.perf_counter() - start

    def first_seconds(self, step: Callable[[], object]) -> float:
        callbacks, self._waited = torch._dynamo.callback.callback_handler, 0.0
        callbacks.register_start_callback(self.give)
        callbacks.register_end_callback(self.take)
        try:
            return seconds_of(step) - self._waited
        finally:
            callbacks.clear()

    def await_quiet(self) -> None:
        if not self._is_quiet:
            self._is_quiet = True
            self.give()
            self._compiled.wait()
            self.take()


def run_rows(
    row: Callable[[str, Turn], Result], names: Sequence[str], jobs: int
) -> Iterator[Result | None]:
    """Gives `None` for a row that runs out of memory. With several jobs each row gets a process."""
    if jobs == 1:
        yield from (_attempt(row, name, Turn()) for name in names)
        return
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    for group in (names[first : first + jobs] for first in range(0, len(names), jobs)):
        with context.Manager() as manager, ProcessPoolExecutor(len(group), context) as pool:
            turn = _SharedTurn(manager.Lock(), manager.Barrier(len(group)))
            yield from pool.map(partial(_share, row, turn), group)


def _attempt(row: Callable[[str, Turn], Result], name: str, turn: Turn) -> Result | None:
    with contextlib.suppress(torch.OutOfMemoryError):
        return row(name, turn)
    return None


def _share(row: Callable[[str, Turn], Result], turn: _SharedTurn, name: str) -> Result | None:
    warnings.simplefilter("ignore")
    # Both passes are compiled before either runs, so no row holds activations for long.
    torch._functorch.config.force_non_lazy_backward_lowering = True
    torch.zeros(1, device="cuda" if torch.cuda.is_available() else "cpu")
    turn.take()
    try:
        return _attempt(row, name, turn)
    finally:
        turn.await_quiet()  # The others wait for a row that failed, too.
        torch.compiler.reset()
        empty_caches()  # The next row may need all of the device's memory.
        turn.give()
