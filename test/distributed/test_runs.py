"""Files, traffic, control flow and failures under mpirun."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support import values
from support.files import assert_same, from_scipy
from support.tool import TOOL, launcher

SPLIT = "{sparse.shard = 0}"
ALIASES = "!a = !sparse.csr<?x?xf64>\n!x = tensor<?x?xf64>\n!v = tensor<?xf64>\n!s = tensor<f64>\n"
RANDOM = np.random.default_rng(3)


def function(arguments, results, body):
    """An argument that starts with `*` is split."""
    listed = [f"{each[1:]} {SPLIT}" if each[0] == "*" else each for each in arguments]
    return f"{ALIASES}func.func @main({', '.join(listed)}) -> ({results}) {{\n{body}\n}}\n"


def chain(size):
    """Symmetric and positive definite."""
    return scipy.sparse.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(size, size))


def test_every_format_is_read_in_shares_and_written_once(on_ranks, tmp_path):
    lower = scipy.sparse.random_array((900, 900), density=0.03, rng=RANDOM)
    matrix, dense = (lower + lower.T).tocoo(), RANDOM.random((900, 3))
    scipy.io.mmwrite(tmp_path / "a.mtx", matrix, symmetry="symmetric")
    np.savetxt(tmp_path / "a.txt", np.column_stack([*matrix.coords, matrix.data]), "%d %d %.17g")
    for layout in ("csr", "coo", "csc"):
        scipy.sparse.save_npz(tmp_path / layout, matrix.asformat(layout), layout == "csr")
    np.save(tmp_path / "a.npy", matrix.toarray())
    np.save(tmp_path / "x.npy", dense.astype(">f8"))
    np.save(tmp_path / "f.npy", np.asfortranarray(dense))
    np.savez_compressed(tmp_path / "x.npz", dense)
    np.savetxt(tmp_path / "x.csv", dense, delimiter=",")
    files = dict.fromkeys(["a.mtx", "a.txt", "csr.npz", "coo.npz", "csc.npz", "a.npy"], "!a")
    files |= dict.fromkeys(["x.npy", "f.npy", "x.npz", "x.csv", "./a.mtx"], "!x")
    names, types = [f"%x{i}" for i in range(len(files))], ", ".join(files.values())
    arguments = [f"*{name}: {type_}" for name, type_ in zip(names, files.values(), strict=True)]
    outputs = [
        f"out{i}.{'npz' if kind == '!a' else 'npy'}" for i, kind in enumerate(files.values())
    ]
    on_ranks(3)(
        function(arguments, types, f"return {', '.join(names)} : {types}"),
        *(f"--input={name}" for name in files),
        *(f"--output={name}" for name in outputs),
    )
    wanted = [from_scipy(matrix)] * 6 + [dense] * 4 + [matrix.toarray()]
    for output, want, name in zip(outputs, wanted, files, strict=True):
        assert_same(values.load(tmp_path / output), want, name)


PRODUCT = function(
    ["*%a: !a", "*%x: !x"],
    "!s",
    """%y = sparse.matmul %a, %x : (!a, !x) -> !x
    %s = sparse.sum %y : (!x) -> !s
    return %s : !s""",
)


def report_of(run, matrix, width):
    scipy.sparse.save_npz(run.folder / "a.npz", matrix.tocsr(), compressed=False)
    np.save(run.folder / "x.npy", np.ones((matrix.shape[1], width)))
    done = run(PRODUCT, "--input=a.npz", "--input=x.npy", "--benchmark=1", "--report=r.json")
    assert float(done.stdout) == width * matrix.sum()
    return json.loads((run.folder / "r.json").read_text())


def test_only_the_needed_rows_travel(on_ranks):
    narrow, wide = (report_of(on_ranks(4), chain(5000), width)["sent_bytes"] for width in (1, 101))
    # One row in each direction at each of three borders.
    assert wide - narrow == 6 * 100 * 8


def test_entries_are_balanced(sparse_run, on_ranks):
    # Nearly all entries are in the first quarter of the rows.
    crowded = scipy.sparse.eye_array(2000).tolil()
    crowded[:500, :1000] = 1
    one, four = (report_of(run, crowded, 1)["peak_bytes"] for run in (sparse_run, on_ranks(4)))
    # A rank has its rows, and a copy of them that is cut at its own columns.
    assert four < 0.9 * one


def test_loops_branches_and_random_numbers(sparse_run, on_ranks, device):
    graph = function(
        ["*%a: !a", "%seed: tensor<i64>"],
        "!x, !a, !s",
        """%n = sparse.dim %a : (!a) -> tensor<i64>
        %three = arith.constant dense<3> : tensor<i64>
        %noise = sparse.random_normal %seed, %n, %three : !x
        %rows = sparse.iota %n, %three : !x
        %zero = arith.constant dense<0.0> : !s
        %end:3 = scf.while (%x = %noise, %b = %a, %s = %zero) : (!x, !a, !s) -> (!x, !a, !s) {
          %top = tensor.extract %s[] : !s
          %limit = arith.constant 1000.0 : f64
          %more = arith.cmpf olt, %top, %limit : f64
          scf.condition(%more) %x, %b, %s : !x, !a, !s
        } do {
        ^bb0(%x: !x, %b: !a, %s: !s):
          %top = tensor.extract %s[] : !s
          %limit = arith.constant 100.0 : f64
          %early = arith.cmpf olt, %top, %limit : f64
          %t = sparse.transpose %b : !a
          %y = scf.if %early -> !x {
            %p = sparse.matmul %t, %x : (!a, !x) -> !x
            scf.yield %p : !x
          } else {
            %p = sparse.multiply %rows, %s : (!x, !s) -> !x
            scf.yield %p : !x
          }
          %kept = sparse.dropout %y, %seed {rate = 0.2} : !x
          %fewer = sparse.dropout %b, %seed {rate = 0.1, stream = 1} : !a
          %largest = sparse.max %kept : (!x) -> !s
          scf.yield %kept, %fewer, %largest : !x, !a, !s
        }
        return %end#0, %end#1, %end#2 : !x, !a, !s""",
    )
    arguments = graph, [from_scipy(chain(23)), np.array(7)], [".npy", ".npz", ".npy"]
    got, want = on_ranks(3).evaluate(*arguments), sparse_run.evaluate(*arguments)
    assert want[2] > 1000
    np.testing.assert_allclose(got[0], want[0], rtol=1e-12)
    assert_same(got[1], want[1])


def solving(attributes):
    return function(
        ["*%a: !a", "*%b: !v"],
        "!v",
        f"%x = sparse.solve %a, %b {{{attributes}}} : (!a, !v) -> !v\nreturn %x : !v",
    )


@pytest.mark.parametrize("size", [2, 500])
def test_conjugate_gradients(on_ranks, device, size):
    b = RANDOM.random(size)
    (x,) = on_ranks(3).evaluate(solving('method = "cg"'), [from_scipy(chain(size)), b], [".npy"])
    np.testing.assert_allclose(x, np.linalg.solve(chain(size).toarray(), b), rtol=1e-8)


CROSS_ENTROPY = function(
    ["*%x: !x", "*%labels: tensor<?xi64>"],
    "!s",
    "%s = sparse.cross_entropy %x, %labels : (!x, tensor<?xi64>) -> !s\nreturn %s : !s",
)


@pytest.mark.parametrize(
    ("graph", "inputs", "message"),
    [
        (solving(""), ["[[1]]", "[1]"], "6:.*solve.*cannot be split over ranks"),
        (solving('method = "cg"'), ["[[2, 1], [0, 2]]", "[1, 1]"], "6:.*not symmetric"),
        (solving('method = "cg"'), ["[[2, 0], [0, 2]]", "[1, 1, 1]"], "6:.*sizes 2 and 3 differ"),
        (CROSS_ENTROPY, ["[[1], [2], [3]]", "[0, 0, 7]"], "6:.*cross_entropy.*label 7"),
        (CROSS_ENTROPY, ["[[1]]", "missing.npy"], "missing.npy"),
    ],
    ids=range(5),
)
def test_a_failure_is_told_once_and_writes_nothing(on_ranks, tmp_path, graph, inputs, message):
    (tmp_path / "out.npy").write_text("old")
    told = on_ranks(3).error(graph, *(f"--input={each}" for each in inputs), "--output=out.npy")
    assert re.fullmatch(f".*{message}.*\n", told)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["graph.mlir", "out.npy"]
    assert (tmp_path / "out.npy").read_text() == "old"


ENDLESS = function(
    ["*%x: !v"],
    "!v",
    """%zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %end = arith.constant 1000000000000 : index
    %r = scf.for %i = %zero to %end step %one iter_args(%y = %x) -> !v {
      %s = sparse.mean %y : (!v) -> !s
      %starts = arith.cmpi eq, %i, %zero : index
      scf.if %starts {
        sparse.print %s : !s
      }
      %z = sparse.subtract %y, %s : (!v, !s) -> !v
      scf.yield %z : !v
    }
    return %r : !v""",
)


def test_a_killed_rank_ends_the_job(on_ranks, tmp_path):
    (tmp_path / "graph.mlir").write_text(ENDLESS)
    command = [*launcher(3), TOOL, "graph.mlir", "--input=[1, 2, 6]", "--output=out.npy"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as job:
        try:
            assert job.stderr.readline() == "3\n"
            children = Path(f"/proc/{job.pid}/task").glob("*/children")
            os.kill(int("".join(path.read_text() for path in children).split()[-1]), signal.SIGKILL)
            assert job.wait(timeout=60) != 0
        finally:
            job.terminate()
    assert [path.name for path in tmp_path.iterdir()] == ["graph.mlir"]
