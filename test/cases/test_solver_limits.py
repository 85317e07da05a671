"""Direct solvers with too little memory."""

import re
import resource
import subprocess

import numpy as np
import pytest
from support.systems import laplacian, solve_graph, stored
from support.tool import IS_SANITIZED, TOOL, WRAPPER


def shuffled(matrix):
    """With its equations in another order, so that it needs pivoting."""
    return matrix.tocsr()[np.random.default_rng(0).permutation(matrix.shape[0])]


def flags_for(sparse_run, a):
    return [*sparse_run.input_flags([stored(a), np.ones((a.shape[0], 1))]), "--output=x.npy"]


@pytest.mark.parametrize(
    ("limit", "need"), [("3M", r"[\d.]+ MiB, more than"), ("5M", r"[\d.]+ .iB more, with")]
)
def test_factors_count_against_the_memory_limit(sparse_run, limit, need):
    flags = flags_for(sparse_run, laplacian(16, 3))
    graph = solve_graph("cholesky", np.complex128)
    message = sparse_run.error(graph, *flags, f"--memory-limit={limit}")
    assert re.search(f"the factors need {need}", message)


@pytest.mark.parametrize(
    ("a", "limit"),
    [(laplacian(16, 3), "6M"), (laplacian(70), "3M"), (laplacian(40000, 1), "6M")],
    ids=["much fill", "little fill", "no fill"],
)
def test_pivoting_counts_against_the_memory_limit(sparse_run, a, limit):
    graph, flags = solve_graph("lu", np.float64), flags_for(sparse_run, shuffled(a))
    message = sparse_run.error(graph, *flags, f"--memory-limit={limit}")
    assert re.search(r"graph.mlir:3.*out of memory on cpu: the factors need", message)
    sparse_run(graph, *flags, "--memory-limit=48M")


@pytest.mark.skipif(IS_SANITIZED or bool(WRAPPER), reason="a checker needs the address space")
def test_pivoting_under_a_limit_of_address_space(sparse_run, tmp_path):
    a = shuffled(laplacian(24, 3))
    (tmp_path / "graph.mlir").write_text(solve_graph("lu", np.float64))
    command = [TOOL, "graph.mlir", "--threads=1", *flags_for(sparse_run, a)]

    def run(mebibytes):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20,) * 2)

        return subprocess.run(
            command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True, check=False
        )

    # Far below what it needs, the program does not even load.
    low, high = 0, 2048
    while high - low > 4:
        middle = (low + high) // 2
        low, high = (low, middle) if run(middle).returncode == 0 else (middle, high)
    np.testing.assert_allclose(a @ np.load(tmp_path / "x.npy"), 1)
    for less in (6, 10, 14, 18):
        done = run(high - less)
        assert (done.returncode, "out of memory" in done.stderr) == (1, True), done.stderr
