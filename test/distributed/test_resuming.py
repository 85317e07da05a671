"""Whatever a loop looks like, and wherever a run stops, a checkpoint changes no answer."""

import itertools
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.tool import IS_SANITIZED, TOOL, run_tool

FLAGS = ["--checkpoint=saved", "--checkpoint-every=0"]
CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(4))
needs_opt = pytest.mark.skipif(not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt")
needs_strace = pytest.mark.skipif(not shutil.which("strace") or IS_SANITIZED, reason="needs strace")


def function(name, body, arguments="%x: !v"):
    """The body defines `%y`."""
    return f"func.func {name}({arguments}) -> !v {{\n{CONSTANTS}{body}\nreturn %y : !v\n}}\n"


def loop(result, start, body, end="%c3"):
    """The body makes `%t` of `%s`."""
    return f"""{result} = scf.for %i = %c0 to {end} step %c1 iter_args(%s = {start}) -> !v {{
      {body}
      scf.yield %t : !v
    }}\n"""


def counting(type_, start, end, step, sign=""):
    """Adds 1 in each iteration."""
    body = f"""%lo = arith.constant {start} : {type_}
    %hi = arith.constant {end} : {type_}
    %by = arith.constant {step} : {type_}
    %y = scf.for {sign} %i = %lo to %hi step %by iter_args(%s = %x) -> !v : {type_} {{
      %t = sparse.add %s, 1.0 : !v
      scf.yield %t : !v
    }}"""
    return function("@main", body), ["0"], len(range(start, end, step))


ADD, DOUBLE = "%t = sparse.add %s, 1.0 : !v", "%t = sparse.multiply %s, 2.0 : !v"


def recursive(name, body):
    """While `%k` is positive, the body, which makes `%z`, may call with `%j`, which is 1 less."""
    branch = f"""%more = arith.cmpi sgt, %k, %c0 : index
    %j = arith.subi %k, %c1 : index
    %y = scf.if %more -> !v {{
      {body}
      scf.yield %z : !v
    }} else {{
      %z = sparse.add %x, 1.0 : !v
      scf.yield %z : !v
    }}"""
    return function(name, branch, "%x: !v, %k: index")


def call(result, name, argument, count="%j"):
    return f"{result} = func.call {name}({argument}, {count}) : (!v, index) -> !v\n"


WHILE = """%y = scf.while (%s = %x) : (!v) -> !v {
  %t = sparse.add %s, 1.0 : !v
  %now = tensor.extract %t[] : !v
  %limit = arith.constant 10.0 : f64
  %more = arith.cmpf olt, %now, %limit : f64
  scf.condition(%more) %t : !v
} do {
^bb0(%s: !v):
  %t = sparse.multiply %s, 2.0 : !v
  scf.yield %t : !v
}"""
UNUSED = """%none = arith.constant dense<0> : tensor<i64>
%unused, %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%n = %none, %s = %x) -> (tensor<i64>, !v) {
  %bad = sparse.divide %n, %n : tensor<i64>
  %t = sparse.add %s, 1.0 : !v
  scf.yield %bad, %t : tensor<i64>, !v
}
%unneeded = scf.for %i = %c0 to %c3 step %c1 iter_args(%n = %none) -> tensor<i64> {
  %bad = sparse.divide %n, %n : tensor<i64>
  scf.yield %bad : tensor<i64>
}"""
CUBE = function("@cube", loop("%y", "%x", "%t = sparse.multiply %s, %x : !v", "%c2"))
SLOPES = CUBE + function(
    "@main", loop("%y", "%x", "%l, %t = sparse.grad @cube(%s) : (!v) -> (!v, !v)", "%c2")
)

# A graph, its inputs, and its result.
FORMS = {
    "counter that overflows": counting("i32", 0, 2_100_000_000, 2_000_000_000),
    "counter that wraps to its start": counting("i8", -128, 127, 64),
    "unsigned counter": counting("i32", 2**30, 4_000_000_000, 2**30, "unsigned"),
    "index that overflows": counting("index", 1, 2**63 - 1, 2**62),
    "counter of 24 bits": counting("i24", -5, 2**23 - 1, 2**22),
    "no iteration": counting("i16", 5, -7, 3),
    "while": (function("@main", WHILE), ["0"], 15),
    "two loops": (function("@main", loop("%a", "%x", ADD) + loop("%y", "%a", DOUBLE)), ["0"], 24),
    "a function called twice": (
        function("private @f", loop("%y", "%x", DOUBLE, "%c2"))
        + function(
            "@main", "%a = func.call @f(%x) : (!v) -> !v\n%y = func.call @f(%a) : (!v) -> !v"
        ),
        ["1"],
        16,
    ),
    "recursion after the loop": (
        recursive("@main", loop("%a", "%x", ADD, "%c2") + call("%z", "@main", "%a")),
        ["0", "2"],
        5,
    ),
    "recursion before the loop": (
        recursive("@main", call("%a", "@main", "%x") + loop("%z", "%a", DOUBLE, "%c2")),
        ["0", "2"],
        16,
    ),
    "recursion in the loop": (
        recursive("@main", loop("%z", "%x", call("%t", "@main", "%s"))),
        ["0", "2"],
        9,
    ),
    "recursion of a private function": (
        recursive("private @f", loop("%a", "%x", DOUBLE, "%c2") + call("%z", "@f", "%a"))
        + function("@main", call("%y", "@f", "%x", "%c2")),
        ["1"],
        17,
    ),
    "values that nothing uses": (function("@main", UNUSED), ["0"], 3),
    "gradient of a public function": (SLOPES, ["2"], 3 * (3 * 2**2) ** 2),
}


def stop_at_save(run, graph, flags, save):
    """Runs until the disk fails at the first loop to reach that save. Says if it did."""
    obstacles = [
        run.folder / "saved" / f"loop-{number}{visit}-save-{save}"
        for number in range(2)
        for visit in ("", "-visit-1", "-visit-2")
    ]
    obstacles = [path for path in obstacles if not path.exists()]
    (run.folder / "saved").mkdir(exist_ok=True)
    for path in obstacles:
        path.touch()
    done = run(graph, *flags, status=None)
    for path in obstacles:
        path.unlink()
    assert done.returncode == 0 or "cannot make the folder" in done.stderr, done.stderr
    return done.returncode != 0


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_loop_resumes(sparse_run, device, form):
    text, inputs, want = FORMS[form]
    graph, flags = "!v = tensor<f64>\n" + text, [*(f"--input={each}" for each in inputs), *FLAGS]
    assert stop_at_save(sparse_run, graph, flags, 2) == (form != "no iteration")
    # First from the middle of a loop, and then from the end of all.
    for level in (None, "-O0", None):
        assert float(sparse_run(graph, *flags, level).stdout) == want


@needs_opt
@pytest.mark.parametrize("form", ["gradient of a public function", "recursion in the loop"])
def test_a_lowered_graph_resumes(sparse_run, form):
    text, inputs, want = FORMS[form]
    text, flags = "!v = tensor<f64>\n" + text, [*(f"--input={each}" for each in inputs), *FLAGS]
    graph = run_tool("sparse-opt", "--sparse-lower=checkpoint", stdin=text).stdout
    assert stop_at_save(sparse_run, graph, flags, 2)
    assert float(sparse_run(graph, *flags).stdout) == want
    plain = run_tool("sparse-opt", "--sparse-lower", stdin=text).stdout
    assert "lowered without checkpoints" in sparse_run.error(plain, *flags)


def test_a_loop_that_is_optimised_away_is_no_error(sparse_run):
    body = loop("%unused", "%x", ADD) + "%y = sparse.negate %x : !v"
    assert (
        sparse_run("!v = tensor<f64>\n" + function("@main", body), "--input=2", *FLAGS).stdout
        == "-2\n"
    )


KEPT = {
    "tensor<?xf64>": "[-0, 5e-324, inf, -inf, nan]",
    "tensor<?xbf16>": "[-0, 1e-40, inf, nan, 3e38]",
    "tensor<?x?xf16>": "0x3[]",
    "tensor<?xi1>": "[1, 0]",
    "tensor<?xui8>": "[255]",
    "tensor<i64>": f"{-(2**63)}",
    "tensor<?xcomplex<f32>>": "[-0-0j, inf+nanj]",
    "!sparse.csr<?x?xf32>": "2x3{(0, 1): -0, (1, 0): 0, (1, 2): nan}",
    "!sparse.csr<?x?x?xf16>": "2x0x3{}",
    "!sparse.coo<?xf64>": f"{2**62}{{({2**61}): -inf}}",
    "!sparse.coo<?x?xf32>": f"{2**40}x{2**40}{{(5, {2**39}): 1}}",
    "!sparse.coo<?x?xbf16, dense_dims = 1>": "4x2{(1): [-0, 7]}",
    "!sparse.csr<?x?x?xi8, dense_dims = 1>": "2x2x1{(1, 0): [-128]}",
    "!sparse.pattern<csr, ?x?>": "2x3{(0, 1), (1, 2)}",
    "f16": "-inf",
    "i1": "1",
}


def test_every_type_comes_back_as_it_was(sparse_run, device):
    types, count = ", ".join(KEPT), len(KEPT)

    def listed(pattern):
        return ", ".join(pattern.format(n=n, type=type_) for n, type_ in enumerate(KEPT))

    graph = f"""func.func @main({listed("%x{n}: {type}")}) -> ({types}) {{
      {CONSTANTS}
      %r:{count} = scf.for %i = %c0 to %c2 step %c1 iter_args({listed("%s{n} = %x{n}")})
          -> ({types}) {{
        scf.yield {listed("%s{n}")} : {types}
      }}
      return {listed("%r#{n}")} : {types}
    }}"""
    inputs = [f"--input={literal}" for literal in KEPT.values()]
    without = sparse_run(graph, *inputs).stdout
    assert stop_at_save(sparse_run, graph, inputs + FLAGS, 2)
    assert sparse_run(graph, *inputs, *FLAGS).stdout == without


def test_a_failed_iteration_is_not_passed_over(sparse_run, device):
    graph = f"""func.func @main(%x: tensor<?xf64>) {{
      {CONSTANTS}
      scf.for %i = %c0 to %c3 step %c1 {{
        %at = sparse.cast %i : (index) -> tensor<i64>
        %element = sparse.gather %x, %at : (tensor<?xf64>, tensor<i64>) -> tensor<f64>
        sparse.print %element : tensor<f64>
      }}
      return
    }}"""
    for printed in (["5", "6"], []):
        *lines, message = sparse_run.error(graph, "--input=[5, 6]", *FLAGS).splitlines()
        assert lines == printed
        assert "index 2" in message


TWO_LOOPS = "!v = tensor<f64>\n" + function(
    "@main", loop("%a", "%x", ADD, "%c2") + loop("%y", "%a", DOUBLE, "%c1")
)


def traced(folder, *options):
    (folder / "graph.mlir").write_text(TWO_LOOPS)
    command = ["strace", "-y", "-o", "calls", *options, TOOL, "graph.mlir", "--input=1", *FLAGS]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@needs_strace
@pytest.mark.parametrize("calls", ["/^rename", "/^(unlink|rmdir)"])
def test_a_run_may_be_killed_at_any_step_of_a_save(sparse_run, tmp_path, calls):
    for step in itertools.count(1):
        shutil.rmtree(tmp_path / "saved", ignore_errors=True)
        if traced(tmp_path, "-e", f"inject={calls}:signal=KILL:when={step}") == 0:
            break
        assert sparse_run(TWO_LOOPS, "--input=1", *FLAGS).stdout == "6\n"
        assert files_in(tmp_path / "saved") == [
            *(f"loop-0-save-2/value-{n}.npy" for n in range(2)),
            "loop-0.json",
            *(f"loop-1-save-1/value-{n}.npy" for n in range(2)),
            "loop-1.json",
        ]
        assert len(list((tmp_path / "saved").iterdir())) == 4
    assert step > 3


@needs_strace
def test_nothing_is_named_or_removed_before_the_disk_has_the_save(tmp_path):
    assert traced(tmp_path, "-e", "trace=/^(fsync|rename|mkdir|unlinkat|rmdir)") == 0
    # What a crash of the machine could lose: files' contents, and the names in folders.
    synced, unsynced_folders, records = set(), set(), 0
    for line in (tmp_path / "calls").read_text().splitlines():
        if not line.endswith("= 0"):
            continue
        paths = [tmp_path / path for path in re.findall(r'"([^"]*)"', line)]
        if line.startswith("fsync"):
            path = Path(re.search(r"<(.*)>", line)[1])
            synced.add(path)
            unsynced_folders.discard(path)
        elif line.startswith("mkdir"):
            unsynced_folders.add(paths[0].parent)
        elif line.startswith("rename"):
            assert paths[0] in synced
            if paths[1].suffix == ".json":
                assert not unsynced_folders
                records += 1
            unsynced_folders.add(paths[1].parent)
        else:
            assert not unsynced_folders
    assert (records, unsynced_folders) == (3, set())


def test_only_dead_saves_are_removed(sparse_run, tmp_path):
    assert stop_at_save(sparse_run, TWO_LOOPS, ["--input=1", *FLAGS], 2)
    for name in ("loop-0-save-7", "loop-3-visit-2-save-1", "loop-0-save-1-copy"):
        shutil.copytree(tmp_path / "saved/loop-0-save-1", tmp_path / "saved" / name)
    # No save is due in this run.
    assert sparse_run(TWO_LOOPS, "--input=1", FLAGS[0]).stdout == "6\n"
    names = sorted(path.name for path in (tmp_path / "saved").iterdir())
    assert names == ["loop-0-save-1", "loop-0-save-1-copy", "loop-0.json"]


def test_a_damaged_save_is_refused(sparse_run, tmp_path):
    assert stop_at_save(sparse_run, TWO_LOOPS, ["--input=1", *FLAGS], 2)
    value, record = tmp_path / "saved/loop-0-save-1/value-1.npy", tmp_path / "saved/loop-0.json"
    np.save(value, 100.0)
    assert "loop-0-save-1 is damaged" in sparse_run.error(TWO_LOOPS, "--input=1", *FLAGS)
    value.unlink()
    assert "loop-0-save-1 is damaged" in sparse_run.error(TWO_LOOPS, "--input=1", *FLAGS)
    record.write_text(json.dumps(json.loads(record.read_text()) | {"version": 99}))
    assert "by a later version" in sparse_run.error(TWO_LOOPS, "--input=1", *FLAGS)


def test_the_same_bytes_in_another_format_are_another_input(sparse_run, tmp_path):
    graph = "!v = !sparse.coo<?x?xf64>\n" + function("@main", loop("%y", "%x", DOUBLE))
    (tmp_path / "a.txt").write_text("1 1 5\n")
    assert sparse_run(graph, "--input=a.txt", *FLAGS).stdout == "2x2{(1, 1): 40}\n"
    assert "other inputs" in sparse_run.error(graph, "--input=a.txt", "--format=tns", *FLAGS)


def test_two_runs_do_not_share_a_folder(sparse_run, tmp_path):
    body = loop("%y", "%x", f"sparse.print %i : index\n{ADD}", "%n")
    graph = "!v = tensor<f64>\n" + function("@main", body, "%x: !v, %n: index")
    (tmp_path / "first.mlir").write_text(graph)
    inputs = ["--input=0", f"--input={10**15}", FLAGS[0]]
    with subprocess.Popen(
        [TOOL, "first.mlir", *inputs], cwd=tmp_path, stderr=subprocess.PIPE
    ) as job:
        try:
            assert job.stderr.readline() == b"0\n"
            assert "another run is keeping its checkpoints" in sparse_run.error(graph, *inputs)
        finally:
            job.kill()
    assert sparse_run(graph, "--input=0", "--input=3", FLAGS[0]).stdout == "3\n"


def as_first_version(folder, graph, inputs, name, values):
    """Writes a save as 0.1 did. Its checksum of the graph and the inputs is still the same."""
    run_tool(TOOL.name, "-", *inputs, *FLAGS, cwd=folder, stdin=graph)
    fingerprint = json.loads((folder / "saved" / name).read_text())["fingerprint"]
    shutil.rmtree(folder / "saved")
    (folder / "saved/loop-0-save-2").mkdir(parents=True)
    for position, value in enumerate(values):
        np.save(folder / f"saved/loop-0-save-2/value-{position}.npy", value)
    record = {"fingerprint": fingerprint, "save": 2, "version": 1}
    (folder / "saved/loop-0.json").write_text(json.dumps(record))


@pytest.mark.parametrize(
    ("form", "record", "values", "want"),
    [
        # A value that no run would save shows whether the save was used.
        ("counter that overflows", "loop-0.json", [np.int32(4_000_000_000 - 2**32), 50.0], 50),
        ("values that nothing uses", "loop-0.json", [2, 0, 50.0], 51),
        # That record does not say which call it is of.
        ("recursion after the loop", "loop-0-visit-1.json", [2, 50.0], 5),
    ],
)
def test_saves_of_the_first_version(sparse_run, form, record, values, want):
    graph, inputs = "!v = tensor<f64>\n" + FORMS[form][0], [f"--input={x}" for x in FORMS[form][1]]
    as_first_version(sparse_run.folder, graph, inputs, record, values)
    assert float(sparse_run(graph, *inputs, *FLAGS).stdout) == want
