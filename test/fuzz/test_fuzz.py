"""Runs the graphs of `--fuzz-count` seeds, from `--fuzz-seed` on."""

import shlex
import shutil

import pytest

from fuzz.edge_graph import EdgeGraph
from fuzz.generator import RandomGraph
from fuzz.judge import Trial
from fuzz.kinds import Kind


def pytest_generate_tests(metafunc):
    first, count = (metafunc.config.getoption(name) for name in ("--fuzz-seed", "--fuzz-count"))
    seeds = range(first, first + count)
    metafunc.parametrize("seed", seeds, ids=lambda seed: f"{Kind.of(seed).value}-{seed}")


@pytest.mark.parametrize("make", [RandomGraph, EdgeGraph], ids=["mixed", "edges"])
def test_random_graph(sparse_run, device, seed, make):
    trial = Trial(sparse_run, seed, make)
    try:
        trial.check()
    except AssertionError as error:
        command = f"cd {sparse_run.folder} && sparse-run graph.mlir {shlex.join(trial.flags)}"
        pytest.fail(f"{str(error).split(chr(10) + 'assert ')[0]}\n{command}", pytrace=False)
    # Thousands of graphs would fill the disk.
    shutil.rmtree(sparse_run.folder)
