"""Lets the rows of a benchmark compile side by side, and use the device in turns."""

import gc
import multiprocessing
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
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

    def _take(self, _: object = None) -> None:
        self._waited += seconds_of(self._device.acquire)

    def give(self, _: object = None) -> None:
        # The next row may need nearly all of the device's memory.
        self._waited += seconds_of(partial(empty_caches, collects_garbage=False))
        self._device.release()

    def first_seconds(self, step: Callable[[], object]) -> float:
        self._take()
        callbacks, self._waited = torch._dynamo.callback.callback_handler, 0.0
        callbacks.register_start_callback(self.give)
        callbacks.register_end_callback(self._take)
        try:
            return seconds_of(step) - self._waited
        finally:
            callbacks.clear()
            self.give()

    def await_quiet(self) -> None:
        """The row then has the device until `give`."""
        if not self._is_quiet:
            self._is_quiet = True
            self._compiled.wait()
            self._take()


def run_rows(
    row: Callable[[str, Turn], Result], names: Sequence[str], jobs: int
) -> Iterator[tuple[str, Result | None]]:
    """Gives each row once it ends; `None` if it ran out of memory. Each job gets a process."""
    if jobs == 1:
        yield from ((name, _attempt(row, name, Turn())) for name in names)
        return
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    for group in (names[first : first + jobs] for first in range(0, len(names), jobs)):
        with context.Manager() as manager, ProcessPoolExecutor(len(group), context) as pool:
            turn = _SharedTurn(manager.Lock(), manager.Barrier(len(group)))
            pending = {pool.submit(_share, row, turn, name): name for name in group}
            yield from ((pending[each], each.result()) for each in as_completed(pending))


def _attempt(row: Callable[[str, Turn], Result], name: str, turn: Turn) -> Result | None:
    try:
        return row(name, turn)
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
    return None


def _share(row: Callable[[str, Turn], Result], turn: _SharedTurn, name: str) -> Result | None:
    warnings.simplefilter("ignore")
    # Both passes are compiled before either runs, so no row holds activations for long.
    torch._functorch.config.force_non_lazy_backward_lowering = True
    try:
        return _attempt(row, name, turn)
    finally:
        turn.await_quiet()  # The others wait for a row that failed, too.
        torch.compiler.reset()
        gc.collect()
        turn.give()
