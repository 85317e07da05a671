"""Runs sparse-run as a user would."""

import functools
import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support import values

CHECKOUT = Path(__file__).resolve().parents[2]
TOOL = Path(os.environ.get("SPARSE_RUN", CHECKOUT / "build" / "bin" / "sparse-run")).resolve()
WRAPPER = shlex.split(os.environ.get("SPARSE_RUN_WRAPPER", ""))
IS_SANITIZED = "ASAN_OPTIONS" in os.environ
TIMEOUT_SECONDS = 3000 if WRAPPER else 300


@functools.cache
def list_devices():
    """The first device of each kind, such as `["cpu", "cuda"]`."""
    if not TOOL.is_file():
        raise FileNotFoundError(f"{TOOL} is missing: run scripts/build, or set SPARSE_RUN")
    listing = subprocess.run([TOOL, "--list-devices"], capture_output=True, text=True, check=True)
    kinds = (line.split()[0].split(":")[0] for line in listing.stdout.splitlines())
    return list(dict.fromkeys(kinds))


class RunError(AssertionError):
    """The tool did not exit with the status that the test expects."""


def launcher(ranks):
    """Ranks talk over the loopback interface alone, and may outnumber the cores."""
    settings = {"btl": "self,tcp", "btl_tcp_if_include": "lo", "oob_tcp_if_include": "lo"}
    settings |= {"pml": "ob1", "mpi_yield_when_idle": "1"}
    options = [word for pair in settings.items() for word in ("--mca", *pair)]
    if IS_SANITIZED:  # Open MPI's own plugins leak.
        options += ["-x", f"ASAN_OPTIONS={os.environ['ASAN_OPTIONS']}:detect_leaks=0"]
    return ["mpirun", "--allow-run-as-root", "--oversubscribe", "-q", *options, "-n", str(ranks)]


def run_tool(name, *arguments, cwd=None, env=None, stdin=None, status=0, ranks=None):
    """Runs one of the tools, and checks its exit status unless that is None."""
    words = [str(argument) for argument in arguments if argument is not None]
    done = subprocess.run(
        [
            *(launcher(ranks) if ranks else []),
            *(WRAPPER if name == TOOL.name else []),
            TOOL.with_name(name),
            *words,
        ],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=stdin or "",
        capture_output=True,
        text=True,
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    if status is not None and done.returncode != status:
        raise RunError(
            f"exit status {done.returncode}, not {status}, in {cwd}\n"
            f"{done.stderr[:3000]}{done.stdout[:3000]}"
        )
    return done


@dataclass(frozen=True)
class SparseRun:
    """The tool, at work in one folder. File names are relative to that folder."""

    folder: Path
    device: str | None = None
    # Under mpirun, if given.
    ranks: int | None = None

    def __call__(self, graph, *flags, env=None, stdin=None, status=0):
        """Returns the finished process, after checking its exit status unless that is None.

        `graph` is MLIR text, which goes to `graph.mlir`; or a Path; or None to pass no graph.
        """
        if isinstance(graph, str):
            (self.folder / "graph.mlir").write_text(graph)
            graph = "graph.mlir"
        arguments = [graph, self.device and f"--device={self.device}", *flags]
        return run_tool(
            TOOL.name,
            *arguments,
            cwd=self.folder,
            env=env,
            stdin=stdin,
            status=status,
            ranks=self.ranks,
        )

    def error(self, graph, *flags, env=None):
        """Returns the message of a run that must fail cleanly."""
        done = self(graph, *flags, env=env, status=1)
        assert done.stderr.strip(), "the run failed without a message"
        assert WRAPPER or not done.stdout
        return done.stderr

    def trace(self):
        """The calls of the runtime in a run that had `--profile=trace.json`."""
        return json.loads((self.folder / "trace.json").read_text())["traceEvents"]

    def input_flags(self, inputs):
        """Writes arrays and `Sparse` values to files, and returns the flags that pass them."""
        paths = (values.save(self.folder / f"in{i}", value) for i, value in enumerate(inputs))
        return [f"--input={path.name}" for path in paths]

    def evaluate(self, graph, inputs, suffixes, *flags, env=None):
        """Returns the results, which pass through files: `.npy` if dense, `.npz` if sparse."""
        outputs = [f"out{i}{suffix}" for i, suffix in enumerate(suffixes)]
        output_flags = [f"--output={name}" for name in outputs]
        self(graph, *self.input_flags(inputs), *output_flags, *flags, env=env)
        return [values.load(self.folder / name) for name in outputs]
