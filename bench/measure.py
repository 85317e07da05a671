"""Times the peers, starts our runs, and checks that all agree."""

import collections
import contextlib
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from bench import allocator
from bench.case import Call, Case, Peer
from bench.machine import Machine
from bench.matrix import arrays_of, relative_error
from bench.ours import Launcher, Run
from bench.results import PeerTimes, Result, Times, best_of
from bench.rows import Row
from bench.workloads import Workload

ABLATIONS = ("patterns", "rewrite", "hoist", "fuse", "reuse", "replay", "overlap", "-O0")
#: Other runs' transfers would show in the time of work with a floor below this, so it runs alone.
BRIEF_MS = 0.1
#: A layer's call takes seconds. Each side is timed at least this often.
LAYER_CALLS = 3


@dataclass(frozen=True)
class Settings:
    machine: Machine
    tool: Path
    data: Path | None
    #: How many of our runs may load or save files at once.
    jobs: int
    #: None leaves it to the row.
    with_compiled: bool | None
    with_ablation: bool
    #: How often each real matrix is measured.
    rounds: int = 1


@dataclass(frozen=True)
class Activity:
    """What is about to run, and so what to blame for a crash or a hang."""

    row: str
    workload: str
    peer: str | None = None


@dataclass(frozen=True)
class Hardware:
    name: str
    copy_gb_per_s: float


Message = Hardware | Activity | Result


@dataclass
class _Pending:
    result: Result
    steps: int = 1
    tolerance: float = 0
    error: Callable[[list[Tensor], list[Tensor]], float] = relative_error
    input_bytes: int = 0
    is_brief: bool = False
    is_last_round: bool = True
    expected: list[Tensor] = field(default_factory=list)
    #: Who gave those.
    judge: str = ""
    #: By the optimisation that each leaves out.
    runs: collections.deque[tuple[str, Run]] = field(default_factory=collections.deque)


class Session:
    def __init__(
        self, settings: Settings, failures: dict[Activity, str], send: Callable[[Message], None]
    ) -> None:
        self._settings, self._failures, self._send = settings, failures, send
        self._machine = machine = settings.machine
        self._launcher = Launcher(machine, settings.tool)
        self._queue: collections.deque[_Pending] = collections.deque()
        self._rounds: list[Result] = []
        machine.activate()
        with machine.alone():
            self._bandwidth = machine.copy_bandwidth()
        send(Hardware(machine.describe(), self._bandwidth / 1e6))

    def run(self, tasks: list[tuple[Row, str]]) -> None:
        """Sends a result for each row and workload, in order, until a new process is needed."""
        for row, workload in tasks:
            for rounds_left in reversed(range(self._settings.rounds if row.is_real else 1)):
                pending = _Pending(Result(row.name, workload), is_last_round=rounds_left == 0)
                with _counting_seconds(pending.result), self._surviving(pending.result):
                    self._start(row, pending)
                self._queue.append(pending)
                self._finish_all_but(0 if pending.is_brief else self._settings.jobs - 1)
            if allocator.holds_too_much():
                break
        self._finish_all_but(0)

    def _finish_all_but(self, count: int) -> None:
        while len(self._queue) > count:
            pending = self._queue.popleft()
            with _counting_seconds(pending.result):
                self._collect(pending)
            self._rounds.append(pending.result)
            if pending.is_last_round:
                self._send(best_of(self._rounds))
                self._rounds = []

    @contextlib.contextmanager
    def _surviving(self, result: Result, peer: str | None = None) -> Iterator[None]:
        """Turns an exception into a note on the result."""
        self._send(Activity(result.row, result.workload, peer))
        try:
            yield
        except Exception as error:
            self._machine.synchronize()  # ends this process if the device is lost to it
            result.problems.append(f"{peer + ': ' if peer else ''}{_one_line(error)}")
        self._send(Activity(result.row, result.workload))

    def _start(self, row: Row, pending: _Pending) -> None:
        settings, result = self._settings, pending.result
        with self._machine.alone():
            torch.set_float32_matmul_precision("highest")
            torch.manual_seed(zlib.crc32(row.name.encode()))
            case = row.build(Workload(result.workload, self._machine.device, settings.data))
        pending.steps, pending.tolerance, pending.error = case.steps, case.tolerance, case.error
        if row.is_layer or row.target.memory:
            pending.input_bytes = case.input_bytes
        if case.floor_bytes:
            result.floor_ms = floor_ms = case.floor_bytes / self._bandwidth
            pending.is_brief = floor_ms < BRIEF_MS and not row.is_real
        if pending.is_brief or row.fills_memory:
            self._finish_all_but(0)
        if row.fills_memory:
            self._launcher.stop_idle_processes()
            self._machine.release_memory()
        with_compiled = (
            row.races_compiled if settings.with_compiled is None else settings.with_compiled
        )
        with self._machine.alone():
            for peer in case.peers:
                if cause := self._failures.get(Activity(row.name, result.workload, peer.name)):
                    result.problems.append(f"{peer.name}: {cause}")
                elif not peer.is_compiled or (with_compiled and not row.is_real):
                    with self._surviving(result, peer.name):
                        self._time_peer(row, case, peer, pending)
            if case.oracle:
                pending.expected = arrays_of(_before_last_step(case, case.oracle)())
                pending.judge = case.oracle.name
            if row.fills_memory:
                self._machine.release_memory()
        if case.peers and not result.peers:
            raise RuntimeError("no peer worked")

        calls = 1
        if result.peers:
            call_ms = case.steps * min(peer.warm_ms for peer in result.peers)
            least = LAYER_CALLS if row.is_layer else 5 if case.steps > 1 else 15
            calls = max(least, min(int(self._machine.budget_ms / call_ms), 200))
        if case.twin:
            self._time_twin(case.twin, case.twin_calls, calls, pending)
        ablations = ABLATIONS if settings.with_ablation and row.is_training else ()
        for disabled in ("", *ablations):
            self._collect(pending, leaving=settings.jobs - 1)
            run = Run(self._launcher, case, 3 if disabled else calls, disabled)
            pending.runs.append((disabled, run))

    def _time_peer(self, row: Row, case: Case, peer: Peer, pending: _Pending) -> None:
        if peer.is_compiled:
            torch.compiler.reset()  # After a few shapes it would silently stop compiling.
        torch.set_float32_matmul_precision("high" if case.precision == "tf32" else "highest")
        peak_so_far = self._machine.watch_memory()
        call = _before_last_step(case, peer)
        if row.is_layer:
            if peer.is_compiled:
                call()  # Compiling takes memory too.
            results, peak = self._machine.with_peak_bytes(lambda: arrays_of(call()))
        else:
            results, peak = arrays_of(call()), peak_so_far()
        peak = getattr(call, "peak_bytes", peak)  # A library may keep its own account.
        if pending.expected:
            _check(results, pending)
        else:
            pending.expected = [array.clone() for array in results] + arrays_of(
                case.further_results
            )
            pending.judge = peer.name
        del results
        cold = warm = self._machine.median_ms(call, LAYER_CALLS if row.is_layer else 1)
        if peer.has_setup and not peer.is_compiled:
            first = self._machine.median_ms(lambda: peer.prepare()())
            cold = (first + (case.steps - 1) * warm) / case.steps
        times = PeerTimes(cold, warm, peer.name, peer.is_eager, peak, peer.is_compiled)
        pending.result.peers.append(times)

    def _time_twin(self, case: Case, repeats: int, calls: int, pending: _Pending) -> None:
        report, results = Run(self._launcher, case, calls).finish()
        _check(results + pending.expected[len(results) :], pending)
        cold, warm = report["cold_ms"], report["warm_ms"]
        times = PeerTimes(cold + (repeats - 1) * warm, repeats * warm, "our own ops", False)
        pending.result.peers.append(times)

    def _collect(self, pending: _Pending, leaving: int = 0) -> None:
        result = pending.result
        while len(pending.runs) > leaving:
            disabled, run = pending.runs.popleft()
            with self._surviving(result):
                report, results = run.finish()
                with self._machine.alone():
                    error = _check(results, pending)
                times = Times(report["cold_ms"] / pending.steps, report["warm_ms"] / pending.steps)
                if disabled:
                    result.ablation_ms[disabled] = times.warm_ms
                else:
                    result.ours, result.report, result.relative_error = times, report, error
                    if pending.input_bytes:
                        result.peak_bytes = int(report["peak_bytes"]) - pending.input_bytes


@contextlib.contextmanager
def _counting_seconds(result: Result) -> Iterator[None]:
    start = time.perf_counter()
    yield
    result.seconds += time.perf_counter() - start


def _before_last_step(case: Case, peer: Peer) -> Call:
    call = peer.prepare()
    for _ in range(case.steps - 1):
        call()
    return call


def _check(results: list[Tensor], pending: _Pending) -> float:
    error = pending.error(results, pending.expected)
    if error > pending.tolerance:
        raise ValueError(f"the result differs from that of {pending.judge} by {error:.2g}")
    return error


def _one_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:500]
