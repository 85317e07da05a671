"""Measures in a child process, so that a peer that crashes, hangs or leaks costs nothing else."""

import contextlib
import multiprocessing
from collections.abc import Iterator
from multiprocessing.connection import Connection

import psutil

from bench.measure import Activity, Hardware, Session, Settings
from bench.results import Result
from bench.rows import Row


def _work(
    settings: Settings,
    tasks: list[tuple[Row, str]],
    failures: dict[Activity, str],
    parent: Connection,
) -> None:
    Session(settings, failures, parent.send).run(tasks)
    parent.send(None)


def _kill_tree(pid: int) -> None:
    """A sparse-run that hangs would keep the lock and the device."""
    with contextlib.suppress(psutil.NoSuchProcess):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def measure(settings: Settings, rows: list[Row], patience: float) -> Iterator[Hardware | Result]:
    """Gives up any one activity after `patience` seconds."""
    # Forking is safe and quick: this process has imported PyTorch but never computes with it.
    context = multiprocessing.get_context("fork")
    tasks = {(row.name, name): (row, name) for row in rows for name in row.workloads}
    failures: dict[Activity, str] = {}
    while tasks:
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_work, args=(settings, [*tasks.values()], failures, sender))
        child.start()
        assert child.pid
        sender.close()
        activity, cause, has_left = None, f"took over {patience:g} seconds", False
        try:
            while tasks and receiver.poll(patience):
                message = receiver.recv()
                if has_left := message is None:
                    break
                if isinstance(message, Activity):
                    activity = message
                    continue
                if isinstance(message, Result):
                    del tasks[message.row, message.workload]
                yield message
            if tasks and activity and not activity.peer:
                # Later work waits for the lock of a run that hangs.
                activity = Activity(*next(iter(tasks)))
        except EOFError:
            cause = "crashed"
        finally:
            _kill_tree(child.pid)
            child.join()
        if has_left or not tasks:
            continue
        if activity is None or (activity.row, activity.workload) not in tasks:
            raise RuntimeError(f"cannot measure on '{settings.machine.device}': starting {cause}")
        if activity.peer:
            failures[activity] = cause
        else:
            del tasks[activity.row, activity.workload]
            yield Result(activity.row, activity.workload, problems=[f"the benchmark {cause}"])
