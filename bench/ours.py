"""Runs a case through sparse-run, in the background."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from torch import Tensor

from bench import files
from bench.case import Case
from bench.machine import Machine
from bench.matrix import Matrix

TIMEOUT_SECONDS = 600


class Launcher:
    def __init__(self, machine: Machine, tool: Path) -> None:
        self.machine = machine
        self.tool = tool
        self._folder = Path(tempfile.mkdtemp(dir=machine.scratch))
        self._matrices: dict[Matrix, Path] = {}

    def save(self, folder: Path, value: Matrix | Tensor | int, position: int) -> str:
        """What `--input` takes. Rows share matrices, so each is written once."""
        if isinstance(value, int):
            return str(value)
        if not isinstance(value, Matrix):
            return str(files.save(self.machine, folder / f"input{position}", value))
        if value not in self._matrices:
            stem = self._folder / f"matrix{len(self._matrices)}"
            self._matrices[value] = files.save(self.machine, stem, value)
        return str(self._matrices[value])


class Run:
    """One process. `disabled` names an optimisation to leave out, or is `-O0`."""

    def __init__(self, launcher: Launcher, case: Case, calls: int, disabled: str = "") -> None:
        self._machine = machine = launcher.machine
        self._folder = folder = Path(tempfile.mkdtemp(dir=machine.scratch))
        self._outputs = [folder / f"output{i}{suffix}" for i, suffix in enumerate(case.outputs)]
        command = [
            str(launcher.tool),
            str(_write_graph(folder, case)),
            *(f"--input={launcher.save(folder, value, i)}" for i, value in enumerate(case.inputs)),
            *(f"--output={path}" for path in self._outputs),
            f"--device={machine.device}",
            f"--threads={machine.threads}",
            f"--benchmark={calls}",
            f"--benchmark-lock={machine.lock_file}",
            f"--report={folder / 'report.json'}",
        ]
        environment = dict(os.environ)
        if disabled == "-O0":
            command.append(disabled)
        elif disabled:
            environment["SPARSE_DISABLE"] = disabled
        with (folder / "stderr").open("w") as log:
            self._process = subprocess.Popen(
                command, env=environment, stdout=subprocess.DEVNULL, stderr=log
            )

    def finish(self) -> tuple[dict[str, float], list[Tensor]]:
        """Waits for the report and the results."""
        try:
            if status := self._process.wait(TIMEOUT_SECONDS):
                message = (self._folder / "stderr").read_text(errors="replace").strip()
                raise RuntimeError(f"sparse-run exited with status {status}: {message[-400:]}")
            results = [array for path in self._outputs for array in files.load(self._machine, path)]
            return json.loads((self._folder / "report.json").read_text()), results
        finally:
            self._process.kill()
            shutil.rmtree(self._folder)


def _write_graph(folder: Path, case: Case) -> Path:
    text = case.graph.read_text()
    for alias, definition in case.aliases.items():
        text = re.sub(rf"^!{alias} = .*", f"!{alias} = {definition}", text, flags=re.MULTILINE)
    path = folder / case.graph.name
    path.write_text(text)
    return path
