"""MLIR's own passes change no result, wherever they run among ours."""

import pytest
from cases.test_derivative_forms import CUSTOM, custom_job
from fuzz.generator import random_job
from support.jobs import Pack
from support.tool import TOOL, run_tool

pytestmark = pytest.mark.skipif(
    not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt"
)

STANDARD = """--inline --sccp --canonicalize --cse --loop-invariant-code-motion --control-flow-sink
--symbol-dce"""
PIPELINES = {
    "on_sparse": STANDARD,
    "on_plan": f"--sparse-split {STANDARD} --sparse-autodiff {STANDARD}",
    "after_counting": f"--sparse-autodiff --sparse-fuse --sparse-plan-memory {STANDARD}"
    " --sparse-split --sparse-fuse --sparse-plan-memory --cse --sparse-to-runtime",
}


@pytest.mark.parametrize("name", PIPELINES)
def test_random_graphs_keep_their_results(sparse_run, name):
    jobs = [custom_job(CUSTOM), *map(random_job, range(1000, 1008))]
    pack = Pack(jobs)
    text = run_tool("sparse-opt", *PIPELINES[name].split(), stdin=pack.text).stdout
    found = iter(sparse_run.evaluate(text, pack.inputs, pack.suffixes))
    for job, count in zip(jobs, pack.result_counts, strict=True):
        job.check([next(found) for _ in range(count)])


def test_a_crash_reproducer_reads_back(sparse_run):
    """Here the pipeline fails because nothing has fused `sin`."""
    graph = """func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = sparse.sin %x : tensor<?xf32>
      return %y : tensor<?xf32>
    }"""
    path = sparse_run.folder / "reproducer.mlir"
    flags = [
        "--sparse-split",
        "--sparse-to-runtime",
        f"--mlir-pass-pipeline-crash-reproducer={path}",
    ]
    run_tool("sparse-opt", *flags, stdin=graph, status=1)
    assert (
        "--sparse-fuse first" in run_tool("sparse-opt", path, "--run-reproducer", status=1).stderr
    )
    assert sparse_run(path, "--input=[0]").stdout == "[0]\n"
