"""Measures in a child process, so that a peer that crashes, hangs or leaks costs nothing else."""

import contextlib
import multiprocessing
from collections.abc import Iterator
from multiprocessing.connection import Connection

import psutil

from bench.measure import Activity, Hardware, Message, Session, Settings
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


def _messages(receiver: Connection, patience: float) -> Iterator[Message]:
    """Until the child leaves. Raises `EOFError` if it dies, and `TimeoutError` if it is silent."""
    while receiver.poll(patience):
        if (message := receiver.recv()) is None:
            return
        yield message
    raise TimeoutError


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
        activity = cause = None
        try:
            for message in _messages(receiver, patience):
                if isinstance(message, Activity):
                    activity = message
                    continue
                if isinstance(message, Result):
                    del tasks[message.row, message.workload]
                yield message
        except TimeoutError:
            cause = f"took over {patience:g} seconds"
            if tasks and activity and not activity.peer:
                # Later work waits for the lock of a run that hangs.
                activity = Activity(*next(iter(tasks)))
        except EOFError:
            cause = "crashed"
        finally:
            _kill_tree(child.pid)
            child.join()
        if not cause or not tasks:
            continue
        if activity is None or (activity.row, activity.workload) not in tasks:
            raise RuntimeError(f"cannot measure on '{settings.machine.device}': starting {cause}")
        if activity.peer:
            failures[activity] = cause
        else:
            del tasks[activity.row, activity.workload]
            yield Result(activity.row, activity.workload, problems=[f"the benchmark {cause}"])
