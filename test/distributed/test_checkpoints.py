"""Runs that `--checkpoint` lets resume."""

import signal
import subprocess

import numpy as np
import pytest
from support.tool import TOOL

from distributed.test_partition import grid, shuffled

GRAPH = """\
!a = !sparse.csr<?x?xf64>
!v = tensor<?xf64>
func.func @main(%a: !a {sparse.shard = 0}, %x: !v {sparse.shard = 0}, %n: index) -> (!v, !v, f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %none = arith.constant 0.0 : f32
  %w = sparse.values %a : (!a) -> !v
  %r:4 = scf.for %i = %zero to %n step %one iter_args(%y = %x, %u = %w, %b = %a, %count = %none)
      -> (!v, !v, !a, f32) {
    sparse.print %i : index
    %p = sparse.matmul %b, %y : (!a, !v) -> !v
    %z = sparse.sin %p : !v
    %step = sparse.cast %i : (index) -> tensor<f64>
    %moved = sparse.add %w, %step : (!v, tensor<f64>) -> !v
    %bent = sparse.cos %moved : !v
    %next = sparse.add %u, %bent : !v
    %c = sparse.with_values %a, %next : (!a, !v) -> !a
    %unit = arith.constant 1.0 : f32
    %more = arith.addf %count, %unit : f32
    scf.yield %z, %next, %c, %more : !v, !v, !a, f32
  }
  return %r#0, %r#1, %r#3 : !v, !v, f32
}
"""
MATRIX, STEPS = np.array([[0.1, 0.2, 0.3], [0, 0.4, 0], [0.5, 0, 0.6]]), 12
INPUTS = [f"--input={MATRIX.tolist()}", "--input=[1, 2, 3]", f"--input={STEPS}"]
FLAGS = ["--checkpoint=saved", "--checkpoint-every=0", *(f"--output={name}.npy" for name in "yun")]


def check_results(folder, first=MATRIX, y=(1, 2, 3)):
    matrix, stored = first.copy(), first != 0
    for step in range(STEPS):
        y = np.sin(matrix @ y)
        matrix[stored] += np.cos(first[stored] + step)
    for name, want in {"y": y, "u": matrix[stored], "n": STEPS}.items():
        np.testing.assert_allclose(np.load(folder / f"{name}.npy"), want, rtol=1e-10)


def run_until_the_disk_fails(run, save, inputs=INPUTS):
    """Puts a file where the folder of that save must go."""
    (run.folder / "saved").mkdir(exist_ok=True)
    obstacle = run.folder / "saved" / f"loop-0-save-{save}"
    obstacle.touch()
    *steps, message = run.error(GRAPH, *inputs, *FLAGS).splitlines()
    assert "graph.mlir:8:" in message
    assert obstacle.name in message
    obstacle.unlink()
    return [int(step) for step in steps]


def test_resumes_with_other_numbers_of_ranks(sparse_run, on_ranks, device):
    assert run_until_the_disk_fails(on_ranks(2), 4) == [0, 1, 2, 3]
    assert run_until_the_disk_fails(sparse_run, 6) == [3, 4, 5]
    assert not (sparse_run.folder / "y.npy").exists()
    assert on_ranks(4)(GRAPH, *INPUTS, *FLAGS).stderr.split() == list(map(str, range(5, STEPS)))
    check_results(sparse_run.folder)
    names = sorted(path.name for path in (sparse_run.folder / "saved").iterdir())
    assert names == [f"loop-0-save-{STEPS}", "loop-0.json"]


def test_resumes_with_another_partition(partitioned, tmp_path):
    matrix, start = shuffled(grid(5)).toarray() / 4, np.arange(25.0)
    run = partitioned(3)
    inputs = [*run.input_flags([matrix, start]), f"--input={STEPS}"]
    assert run_until_the_disk_fails(run, 3, [*inputs, "--partition=metis"]) == [0, 1, 2]
    assert run_until_the_disk_fails(partitioned(2), 5, [*inputs, "--partition=rows"]) == [2, 3, 4]
    assert partitioned(2)(GRAPH, *inputs, *FLAGS, "--partition=metis").stderr.split()[0] == "4"
    check_results(tmp_path, matrix, start)


def test_resumes_after_a_kill(sparse_run, tmp_path):
    (tmp_path / "graph.mlir").write_text(GRAPH)
    command = [TOOL, "graph.mlir", *INPUTS, *FLAGS]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as job:
        assert [job.stderr.readline() for _ in range(3)] == ["0\n", "1\n", "2\n"]
        job.send_signal(signal.SIGKILL)
    assert "0" not in sparse_run(GRAPH, *INPUTS, *FLAGS).stderr.split()
    check_results(tmp_path)


def test_another_run_is_not_resumed(sparse_run):
    sparse_run(GRAPH, *INPUTS, *FLAGS)
    for graph, inputs in [
        (GRAPH, [*INPUTS[:2], "--input=9"]),
        (GRAPH.replace("sin", "cos"), INPUTS),
    ]:
        assert "belongs to another graph or other inputs" in sparse_run.error(
            graph, *inputs, *FLAGS
        )
    (sparse_run.folder / "saved/loop-0.json").write_text("{")
    assert "loop-0.json is damaged" in sparse_run.error(GRAPH, *INPUTS, *FLAGS)


@pytest.mark.parametrize(
    ("graph", "flags", "message"),
    [
        ("func.func @main() { return }", ["--checkpoint=a"], "there is no loop"),
        (GRAPH, [*INPUTS, "--checkpoint=graph.mlir/a"], "cannot make the folder"),
        (GRAPH, [*INPUTS, "--checkpoint-every=1"], "needs --checkpoint"),
        (GRAPH, [*INPUTS, "--checkpoint=a", "--benchmark=1"], "cannot go with --benchmark"),
    ],
    ids=range(4),
)
def test_misuse(sparse_run, graph, flags, message):
    assert message in sparse_run.error(graph, *flags)
