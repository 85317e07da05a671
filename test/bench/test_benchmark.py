"""The benchmark's graphs compile, and on a small graph we and the peers agree."""

import importlib.util
import json
import subprocess
import sys

import pytest
from support.tool import CHECKOUT, TOOL

GRAPHS = sorted((CHECKOUT / "bench" / "graphs").glob("*.mlir"))

needs_peers = pytest.mark.skipif(
    not importlib.util.find_spec("torch_geometric"), reason="scripts/install bench adds the peers"
)


def benchmark(tmp_path, tool, *flags):
    """The exit status and the rows."""
    figures = tmp_path / "figures.json"
    options = ["--graphs=rmat8", "--budget=1", f"--sparse-run={tool}", f"--json={figures}", *flags]
    done = subprocess.run([sys.executable, "-m", "bench", *options], cwd=CHECKOUT, check=False)
    return done.returncode, json.loads(figures.read_text())["rows"]


@pytest.mark.parametrize("graph", GRAPHS, ids=lambda graph: graph.stem)
def test_graph_compiles(sparse_run, graph):
    # Inputs are counted only after compiling.
    assert "--input" in sparse_run.error(graph)


@needs_peers
@pytest.mark.slow
def test_results_agree(tmp_path):
    patterns = ["add*", "f*", "transpose", "m*", "softmax", "gcn"]
    status, rows = benchmark(tmp_path, TOOL, "--rows", *patterns)
    assert [result["problems"] for row in rows for result in row["workloads"]] == [[]] * 14
    assert status == 0


@needs_peers
@pytest.mark.slow
def test_wrong_result_fails_only_its_row(tmp_path):
    wrong = tmp_path / "wrong"
    wrong.write_text(f'#!/bin/sh\nsed -i s/sparse.add/sparse.subtract/ "$1"\nexec "{TOOL}" "$@"\n')
    wrong.chmod(0o755)
    status, (add, transpose) = benchmark(tmp_path, wrong, "--rows", "add_union", "transpose")
    assert (status, add["verdict"]) == (1, "failed")
    assert "differs" in add["workloads"][0]["problems"][0]
    assert transpose["verdict"] != "failed"
