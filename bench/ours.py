"""Runs a case through sparse-run, in the background."""

import itertools
import json
import os
import select
import shutil
import subprocess
import tempfile
import weakref
from pathlib import Path

from torch import Tensor

from bench import allocator, files
from bench.case import Case, with_aliases
from bench.machine import Machine
from bench.matrix import Matrix

DEFAULT_TOOL = os.environ.get("SPARSE_RUN", Path(__file__).parents[1] / "build/bin/sparse-run")
TIMEOUT_SECONDS = 600
#: A process that may hold more memory than this gets no further run.
KEPT_BYTES = {"cpu": 1 << 28, "cuda": 1 << 32}


class _Process:
    """A `sparse-run --batch`, for starting CUDA takes longer than most runs do."""

    def __init__(self, tool: Path, disabled: str) -> None:
        self._process = subprocess.Popen(
            [tool, "--batch"],
            env=allocator.our_environment() | ({"SPARSE_DISABLE": disabled} if disabled else {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        )
        self.disabled = disabled
        #: At most this much stays with its allocator.
        self.used_bytes = 0.0

    def start(self, arguments: list[str]) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(arguments).encode() + b"\n")

    def wait(self) -> None:
        assert self._process.stdout
        printed = b""
        while not printed.endswith(b"done\n"):
            if not select.select([self._process.stdout], [], [], TIMEOUT_SECONDS)[0]:
                raise TimeoutError(f"sparse-run took over {TIMEOUT_SECONDS} seconds")
            if not (more := self._process.stdout.read(1 << 16)):
                status, message = self._process.wait(), printed.decode(errors="replace").strip()
                raise RuntimeError(f"sparse-run exited with status {status}: {message[-400:]}")
            printed += more

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


class Launcher:
    def __init__(self, machine: Machine, tool: Path) -> None:
        self.machine = machine
        self.tool = tool
        self._folder = Path(tempfile.mkdtemp(dir=machine.scratch))
        self._matrices: weakref.WeakKeyDictionary[Matrix, Path] = weakref.WeakKeyDictionary()
        self._numbers = itertools.count()
        self._idle: list[_Process] = []

    def take_process(self, disabled: str) -> _Process:
        return self._idle.pop() if self._idle and not disabled else _Process(self.tool, disabled)

    def return_process(self, process: _Process) -> None:
        if process.disabled or process.used_bytes > KEPT_BYTES[self.machine.device]:
            process.stop()
        else:
            self._idle.append(process)

    def stop_idle_processes(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def save(self, folder: Path, value: Matrix | Tensor | int, position: int) -> str:
        """What `--input` takes. Rows share matrices, so each is written once."""
        if isinstance(value, int):
            return str(value)
        if not isinstance(value, Matrix):
            return str(files.save(self.machine, folder / f"input{position}", value))
        if value not in self._matrices:
            stem = self._folder / f"matrix{next(self._numbers)}"
            self._matrices[value] = files.save(self.machine, stem, value)
        return str(self._matrices[value])


class Run:
    """`disabled` names an optimisation to leave out, or is `-O0`."""

    def __init__(self, launcher: Launcher, case: Case, calls: int, disabled: str = "") -> None:
        self._launcher, machine = launcher, launcher.machine
        self._folder = folder = Path(tempfile.mkdtemp(dir=machine.scratch))
        outputs = [folder / f"output{i}{s}" if s else None for i, s in enumerate(case.outputs)]
        self._outputs = [path for path in outputs if path]
        self._process = launcher.take_process(
            "" if disabled == "-O0" else disabled or case.disabled
        )
        arguments = [
            str(_write_graph(folder, case)),
            *(f"--input={launcher.save(folder, value, i)}" for i, value in enumerate(case.inputs)),
            *(f"--output={path or os.devnull}" for path in outputs),
            f"--function={case.function}",
            *([f"--precision={case.precision}"] if case.precision != "full" else []),
            f"--device={machine.device}",
            f"--threads={case.threads or machine.threads}",
            f"--benchmark={calls}",
            f"--benchmark-lock={machine.lock_file}",
            f"--report={folder / 'report.json'}",
        ]
        self._process.start([*arguments, disabled] if disabled == "-O0" else arguments)

    def finish(self) -> tuple[dict[str, float], list[Tensor]]:
        """Waits for the report and the results."""
        try:
            self._process.wait()
            report = json.loads((self._folder / "report.json").read_text())
            machine = self._launcher.machine
            results = [array for path in self._outputs for array in files.load(machine, path)]
        except BaseException:
            self._process.stop()
            raise
        finally:
            shutil.rmtree(self._folder)
        self._process.used_bytes += report["peak_bytes"]
        self._launcher.return_process(self._process)
        return report, results


def _write_graph(folder: Path, case: Case) -> Path:
    path = folder / (case.graph.name if isinstance(case.graph, Path) else "traced.mlir")
    path.write_text(with_aliases(case.graph, case.aliases))
    return path
