"""Tests of the package call it in this process, from build/python."""

import functools
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from support.tool import TIMEOUT_SECONDS

# The build under the sanitizers has no package.
if os.environ.get("SPARSE_BUILD_DIR", "build") == "build":
    import sparse_mlir
else:
    collect_ignore_glob = ["*"]


@pytest.fixture
def compile_graph(request):
    """Compiles for the test's `device`, if it takes one. Tests share what they have compiled."""
    on_device = "device" in request.fixturenames
    return functools.partial(
        _compile, device=request.getfixturevalue("device") if on_device else "cpu"
    )


@functools.cache
def _compile(graph, device):
    return sparse_mlir.compile(graph, device)


@pytest.fixture
def bridge(compile_graph):
    """The `@main` of a graph, for PyTorch's autograd."""
    return lambda graph: _differentiable(compile_graph(graph).main)


@functools.cache
def _differentiable(function):
    return sparse_mlir.differentiable(function)


@pytest.fixture
def normal(device):
    import torch

    torch.manual_seed(0)
    return lambda *shape, dtype=torch.float64: torch.randn(shape, dtype=dtype).to(device)


@pytest.fixture
def run_python(tmp_path):
    """Runs a script, given as text or as a file, in a new process, and returns what it prints."""

    def run(script, *arguments):
        program = [script] if isinstance(script, Path) else ["-c", textwrap.dedent(script)]
        done = subprocess.run(
            [sys.executable, *program, *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
