import shutil
from dataclasses import replace

import pytest
from support.tool import TOOL

from distributed.scrambled import Scrambled


@pytest.fixture
def on_ranks(sparse_run):
    """Gives `sparse_run` under mpirun."""
    if not shutil.which("mpirun") or not (TOOL.parents[1] / "lib/libsparse-mpi.so").exists():
        pytest.skip("needs Open MPI, and a build with its plugin")
    return lambda count: replace(sparse_run, ranks=count)


@pytest.fixture
def partitioned(on_ranks):
    """`on_ranks`, in a build that has METIS."""
    if not (TOOL.parents[1] / "lib/libsparse-metis.so").exists():
        pytest.skip("needs a build with the METIS plugin")
    return on_ranks


@pytest.fixture
def scrambled(partitioned, sparse_run):
    return lambda count, *sizes: Scrambled(sparse_run.folder, sparse_run.device, count, sizes)
