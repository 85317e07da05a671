import json
import re
from pathlib import Path

import numpy as np
import pytest
from support.files import identity

ADD = """
func.func @main(%a: !sparse.csr<?x?xf32>, %b: !sparse.csr<?x?xf32>) -> !sparse.csr<?x?xf32> {
  %c = sparse.add %a, %b : !sparse.csr<?x?xf32>
  return %c : !sparse.csr<?x?xf32>
}
"""
INPUTS = ["--input=[[1, 0], [0, 2]]", "--input=[[-1, 5], [0, 0]]"]
SUM = "2x2{(0, 0): 0, (0, 1): 5, (1, 1): 2}"


def test_results_alone_go_to_stdout(sparse_run, device):
    done = sparse_run(ADD, *INPUTS, "--threads", "2", "-O0")
    assert (done.stdout, done.stderr) == (SUM + "\n", "")


def test_the_graph_or_an_input_may_be_piped(sparse_run):
    assert sparse_run(Path("-"), *INPUTS, stdin=ADD).stdout == SUM + "\n"
    for text in ("%%MatrixMarket matrix array real general\n1 1\n3\n", "0 0 3\n", "1x1{(0, 0): 3}"):
        assert (
            sparse_run(ADD, "--input", "-", "--input", "[[-1]]", stdin=text).stdout
            == "1x1{(0, 0): 2}\n"
        )


def test_a_batch_runs_its_lines_until_one_fails(sparse_run):
    (sparse_run.folder / "add.mlir").write_text(ADD)
    good = json.dumps(["add.mlir", *INPUTS])
    for bad, message in [("[1]", "expected a JSON list"), ('["-"]', "the standard input")]:
        done = sparse_run(None, "--batch", stdin="\n".join([good, good, bad, good]), status=1)
        assert done.stdout == f"{SUM}\ndone\n" * 2
        assert f"line 3 of the batch: {message}" in done.stderr


def test_a_function_is_chosen_by_name(sparse_run):
    graph = ADD + identity("tensor<i8>").replace("main", "other")
    assert sparse_run(graph, "--function=other", "--input", "-3").stdout == "-3\n"
    assert "other" in sparse_run.error(graph, "--function=otter")


def test_help_version_and_devices(sparse_run):
    manual = Path(__file__).parents[2] / "docs" / "tools.md"
    flags = re.findall(r"^  (-[-\w]+)", sparse_run(None, "--help").stdout, re.MULTILINE)
    assert "--input" in flags
    if manual.exists():
        assert [flag for flag in flags if f"`{flag}" not in manual.read_text()] == []
    assert re.fullmatch(r"sparse-run \d+\.\d+\.\d+\n", sparse_run(None, "--version").stdout)
    assert sparse_run(None, "--list-devices").stdout.startswith("cpu ")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--ouptut=a.npy"], "unknown flag '--ouptut'; did you mean '--output'?"),
        (["--threads=0"], "--threads: expected an integer from 1"),
        (["--precision=bf16"], "--precision: expected full or tf32"),
        (["--output"], "--output: it needs a value"),
        (["--memory-limit=2 bananas"], "expected a size such as"),
        (["--report=r.json"], "--report needs --benchmark"),
        (["--device=cuda:99"], "cannot use the device 'cuda:99'"),
        (["--device=tpu"], "unknown device 'tpu'"),
        (["a.mtx"], "pass data with --input"),
        (
            ["--input=1"],
            "expected 2 --input flags, one for each argument, found 3; the function is @main(",
        ),
        (["--output=a.npz", "--output=b.npz"], "expected 1 --output flag"),
        (["--base=1"], "are for edge lists and tables"),
        (["--expected-output=missing.npz"], "missing.npz: No such file"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_misuse_gets_one_line(sparse_run, flags, message):
    found = sparse_run.error(ADD, *INPUTS, *flags)
    assert found.startswith("sparse-run: error: ")
    assert found.count("\n") == 1
    assert message in found


def test_a_failing_op_names_its_line(sparse_run):
    assert sparse_run.error(ADD, INPUTS[0], "--input=[[1]]").startswith("graph.mlir:3:")


def test_the_memory_limit_stops_an_op(sparse_run, device):
    graph = """
    func.func @main(%a: !sparse.csr<?x?xf32>) -> tensor<?x?xf32> {
      %d = sparse.to_dense %a : (!sparse.csr<?x?xf32>) -> tensor<?x?xf32>
      return %d : tensor<?x?xf32>
    }"""
    message = sparse_run.error(graph, "--input=1024x1024{}", "--memory-limit=3.5MiB")
    assert re.search(r"graph.mlir:3:.*to_dense.*needs 4.0 MiB.*limit of 3.5 MiB", message)


def test_expected_outputs_are_compared_in_any_layout(sparse_run):
    sparse_run(ADD, *INPUTS, "--expected-output=[[0, 5], [0, 2.000001]]")
    wrong = "--expected-output=2x2{(1, 1): 2.5, (0, 1): 5, (1, 0): 3}"
    message = sparse_run.error(ADD, *INPUTS, wrong, "--output=out.npz")
    assert "2 of 4 elements differ; the worst is at (1, 0): got no entry, expected 3" in message
    assert not (sparse_run.folder / "out.npz").exists()
    sparse_run(ADD, *INPUTS, wrong, "--atol=1.5", "--rtol=0.5")
    assert "got 2x2, expected 1x1" in sparse_run.error(ADD, *INPUTS, "--expected-output=[[0]]")


def test_integers_are_compared_exactly_and_nan_equals_nan(sparse_run):
    message = sparse_run.error(
        identity("tensor<?xf32>", "tensor<i64>", "tensor<f32>"),
        *(f"--input={value}" for value in ("[nan, inf]", 2**62, 1)),
        *(f"--expected-output={value}" for value in ("[nan, inf]", 2**62 + 1, "inf")),
    )
    assert re.findall(r"result (\d)", message) == ["2", "3"]


def test_a_benchmark_reports_and_still_gives_results(sparse_run, device):
    flags = ["--benchmark=3", "--report=r.json", "--benchmark-lock=lock"]
    done = sparse_run(ADD, *INPUTS, *flags, env={"SPARSE_DEBUG_MEMORY": "0"})
    assert done.stdout == SUM + "\n"
    report = json.loads((sparse_run.folder / "r.json").read_text())
    assert all(report[f"{phase}_ms"] > 0 for phase in ("compile", "load", "cold", "warm"))
    assert report["system_allocations"] == 0


def test_a_single_run_reuses_its_arguments_and_a_benchmark_keeps_them(sparse_run):
    graph = """
    func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = sparse.add %x, 1.0 : tensor<?xf32>
      return %y : tensor<?xf32>
    }"""
    zeros = np.zeros(1 << 20, np.float32)
    for flags in (["--memory-limit=6M"], ["--benchmark=2", "--report=r.json"]):
        np.testing.assert_array_equal(sparse_run.evaluate(graph, [zeros], [".npy"], *flags)[0], 1)
    peak = json.loads((sparse_run.folder / "r.json").read_text())["peak_bytes"]
    assert 2 * zeros.nbytes <= peak < 2.1 * zeros.nbytes


def test_a_profile_names_source_lines(sparse_run, device):
    path = sparse_run.folder / 'a "b" \\é.mlir'
    path.write_text(ADD)
    done = sparse_run(Path(path.name), *INPUTS, "--profile=trace.json")
    assert done.stdout == SUM + "\n"
    assert re.search(
        rf"\d bytes  {re.escape(path.name)}:3:\d+  sparse.add|iB  .*:3:\d+  sparse.add", done.stderr
    )
    events = json.loads((sparse_run.folder / "trace.json").read_text())["traceEvents"]
    adds = [event for event in events if event["name"] == "sparse.add"]
    assert adds
    assert all(event["args"]["location"].startswith(f"{path.name}:3:") for event in adds)
