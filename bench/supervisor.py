"""Measures in a child process, so that a peer that crashes costs no other measurement."""

import contextlib
import multiprocessing
from collections.abc import Iterator
from multiprocessing.connection import Connection

from bench.measure import Activity, Hardware, Session, Settings
from bench.results import Result
from bench.rows import Row


def _work(
    settings: Settings, tasks: list[tuple[Row, str]], crashed: set[Activity], parent: Connection
) -> None:
    Session(settings, crashed, parent.send).run(tasks)


def measure(settings: Settings, rows: list[Row]) -> Iterator[Hardware | Result]:
    # Forking is safe and quick: this process has imported PyTorch but never computes with it.
    context = multiprocessing.get_context("fork")
    tasks = {(row.name, name): (row, name) for row in rows for name in row.workloads}
    crashed: set[Activity] = set()
    while tasks:
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_work, args=(settings, [*tasks.values()], crashed, sender))
        child.start()
        sender.close()
        activity = None
        try:
            with contextlib.suppress(EOFError):
                while tasks:
                    message = receiver.recv()
                    if isinstance(message, Activity):
                        activity = message
                        continue
                    if isinstance(message, Result):
                        del tasks[message.row, message.workload]
                    yield message
        finally:
            child.kill()
            child.join()
        if not tasks:
            return
        if activity is None or (activity.row, activity.workload) not in tasks:
            raise RuntimeError(f"cannot measure on the device '{settings.machine.device}'")
        if activity.peer:
            crashed.add(activity)
        else:
            del tasks[activity.row, activity.workload]
            yield Result(activity.row, activity.workload, problems=["the benchmark crashed"])
