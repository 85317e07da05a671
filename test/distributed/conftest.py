import shutil
from dataclasses import replace

import pytest
from support.tool import TOOL


@pytest.fixture
def on_ranks(sparse_run):
    """Gives `sparse_run` under mpirun."""
    if not shutil.which("mpirun") or not (TOOL.parents[1] / "lib/libsparse-mpi.so").exists():
        pytest.skip("needs Open MPI, and a build with its plugin")
    return lambda count: replace(sparse_run, ranks=count)
