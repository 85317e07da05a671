"""The benchmark's graphs compile, and on a small graph we and the peers agree."""

import contextlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest
from support.tool import CHECKOUT, TOOL

GRAPHS = sorted((CHECKOUT / "bench" / "graphs").rglob("*.mlir"))


def benchmark(tmp_path, tool, *flags, program=("-m", "bench")):
    """The exit status and the rows."""
    figures = tmp_path / "figures.json"
    options = ["--graphs=rmat8", "--budget=1", f"--sparse-run={tool}", f"--json={figures}", *flags]
    done = subprocess.run([sys.executable, *program, *options], cwd=CHECKOUT, check=False)
    return done.returncode, json.loads(figures.read_text())["rows"]


@pytest.mark.parametrize("graph", GRAPHS, ids=lambda graph: graph.stem)
def test_graph_compiles(sparse_run, graph):
    # Inputs are counted only after compiling.
    assert "--input" in sparse_run.error(graph)


@pytest.mark.slow
def test_results_agree(tmp_path):
    patterns = ["add*", "f*", "transpose", "m*", "softmax", "attention", "gcn", "gat", "sage_*"]
    patterns += ["gcn_bf16", "gat_bf16"]
    status, rows = benchmark(tmp_path, TOOL, "--no-compiled", "--rows", *patterns)
    assert [result["problems"] for row in rows for result in row["workloads"]] == [[]] * 19
    assert status == 0


@pytest.mark.slow
def test_the_rows_of_tiles_agree(tmp_path):
    status, rows = benchmark(tmp_path, TOOL, "--rows", "tiles/*", "--graphs", "192/48@40%", "256")
    assert [result["problems"] for row in rows for result in row["workloads"]] == [[]] * 7
    assert status == 0


@pytest.mark.slow
def test_sampled_training_agrees_where_every_neighbour_is_drawn(tmp_path):
    status, [row] = benchmark(
        tmp_path, TOOL, "--no-compiled", "--rows", "sage", "--graphs", "pruned16"
    )
    [result] = row["workloads"]
    assert (status, result["workload"], result["problems"]) == (0, "pruned16", [])
    assert result["relative_error"] < 2e-3


@pytest.mark.skipif(
    not importlib.util.find_spec("graphblas"), reason="scripts/install bench adds GraphBLAS"
)
@pytest.mark.slow
def test_graphblas_races_and_agrees(tmp_path):
    names = ["matmul_16", "spgemm", "solve_cg", "slice", "concat", "gather", "top_k"]
    status, rows = benchmark(tmp_path, TOOL, "--rows", *names)
    assert (status, len(rows)) == (0, len(names))
    for result in (row["workloads"][0] for row in rows):
        assert not result["problems"]
        assert "GraphBLAS" in [peer["name"] for peer in result["peers"]]


@pytest.mark.skipif(not shutil.which("mlir-opt"), reason="scripts/test puts MLIR on the PATH")
@pytest.mark.slow
def test_the_sparsifier_races_and_agrees(tmp_path):
    status, rows = benchmark(tmp_path, TOOL, "--rows", "upstream/imported_s*")
    assert (status, len(rows)) == (0, 4)
    for result in (row["workloads"][0] for row in rows):
        assert not result["problems"]
        assert [peer["name"] for peer in result["peers"]] == ["MLIR, vl=0", "our own ops"]


@pytest.mark.slow
def test_the_unet_agrees(tmp_path, monkeypatch):
    pytest.importorskip("sparse_mlir")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    status, rows = benchmark(tmp_path, TOOL, "--rows", "unet", "--graphs", "scan10")
    assert (status, rows[0]["workloads"][0]["problems"]) == (0, [])


@pytest.mark.slow
def test_only_the_peers_get_the_allocator_that_keeps_memory(tmp_path):
    spy, ours, peers = tmp_path / "spy", tmp_path / "ours", tmp_path / "peers"
    spy.write_text(f"""#!/bin/sh
        env > "{ours}"
        cat /proc/$PPID/environ > "{peers}"
        exec "{TOOL}" "$@"
    """)
    spy.chmod(0o755)
    status, _ = benchmark(tmp_path, spy, "--rows", "full_like")
    assert status == 0
    assert b"glibc.malloc.mmap_max=0" in peers.read_bytes()
    assert "GLIBC_TUNABLES" not in ours.read_text()


@pytest.mark.slow
def test_two_builds_are_timed_side_by_side():
    flags = ["--graphs=rmat8", "--rows=transpose", "--budget=1", f"--sparse-run={TOOL}"]
    command = [sys.executable, "-m", "bench.against", TOOL, *flags]
    printed = subprocess.check_output(command, cwd=CHECKOUT, text=True)
    name, workload, *figures = printed.splitlines()[-1].split("|")[1:6]
    theirs, ours, growth = map(float, figures)
    assert (name, workload) == (" transpose ", " rmat8 ")
    assert growth == pytest.approx(ours / theirs, rel=0.02)


@pytest.mark.slow
def test_wrong_result_fails_only_its_row(tmp_path):
    wrong = tmp_path / "wrong"
    wrong.write_text(f"""#!/bin/sh
        while read -r line; do
            sed -i s/sparse.add/sparse.subtract/ "$(echo "$line" | cut -d '"' -f 2)"
            echo "$line" | "{TOOL}" --batch
        done""")
    wrong.chmod(0o755)
    status, (add, transpose) = benchmark(tmp_path, wrong, "--rows", "add_union", "transpose")
    assert (status, add["verdict"]) == (1, "failed")
    assert "differs" in add["workloads"][0]["problems"][0]
    assert transpose["verdict"] != "failed"


@pytest.mark.slow
def test_a_run_that_hangs_fails_only_its_row_and_is_stopped(tmp_path):
    stuck, pid = tmp_path / "stuck", tmp_path / "pid"
    stuck.write_text(f"""#!/bin/sh
        [ -e "{pid}" ] && exec "{TOOL}" "$@"
        echo $$ > "{pid}"
        exec sleep 1000""")
    stuck.chmod(0o755)
    flags = ["--patience=20", "--rows", "add_union", "transpose"]
    status, (add, transpose) = benchmark(tmp_path, stuck, *flags)
    assert add["workloads"][0]["problems"] == ["the benchmark took over 20 seconds"]
    assert (status, transpose["workloads"][0]["problems"]) == (1, [])
    with contextlib.suppress(psutil.NoSuchProcess):
        assert psutil.Process(int(pid.read_text())).status() == psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_peers_that_hang_or_crash_cost_no_other_measurement(tmp_path):
    script = """if True:
        import dataclasses, os, sys, time
        from bench import __main__, case
        from bench.cases import structure

        def transpose(workload, build=structure.transpose):
            built = build(workload)
            idle = case.Peer("idle", lambda: time.sleep(1000))
            gone = case.Peer("gone", lambda: os._exit(1))
            return dataclasses.replace(built, peers=[idle, gone, *built.peers])

        structure.transpose = transpose
        sys.exit(__main__.main())"""
    flags = ["--patience=20", "--rows=transpose"]
    status, [row] = benchmark(tmp_path, TOOL, *flags, program=("-c", script))
    assert row["workloads"][0]["problems"] == ["idle: took over 20 seconds", "gone: crashed"]
    assert status == 0
    assert row["ratios"]["fastest"]


@pytest.mark.slow
def test_a_process_that_holds_too_much_hands_over_to_a_new_one(tmp_path):
    script = f"""if True:
        import os, sys
        from bench import __main__, allocator

        def holds_too_much():
            return os.mkdir(f"{tmp_path}/process{{os.getpid()}}") or True

        allocator.holds_too_much = holds_too_much
        sys.exit(__main__.main())"""
    flags = ["--rows", "transpose", "full_like"]
    status, rows = benchmark(tmp_path, TOOL, *flags, program=("-c", script))
    assert (status, [row["workloads"][0]["problems"] for row in rows]) == (0, [[], []])
    assert len(list(tmp_path.glob("process*"))) == 2


def test_rounds_give_both_sides_their_best_and_hide_no_failure(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT)
    results = importlib.import_module("bench.results")

    def measured(ours, peer):
        peers = [results.PeerTimes(*peer, "peer", is_eager=False)]
        return results.Result("row", "matrix", ours and results.Times(*ours), peers)

    rounds = [measured((5, 2), (9, 3)), measured((4, 3), (8, 1))]
    assert results.best_of(rounds) == measured((4, 2), (8, 1))
    assert results.best_of([*rounds, measured(None, (9, 9))]).ours is None


@pytest.mark.parametrize(
    ("compiled_ms", "other_ms", "outcome"), [(7, 3, "met"), (5, 9, "missed"), (7, 1, "missed")]
)
def test_a_target_over_one_peer_lets_none_be_faster(monkeypatch, compiled_ms, other_ms, outcome):
    monkeypatch.syspath_prepend(CHECKOUT)
    results, rows = (importlib.import_module(f"bench.{name}") for name in ("results", "rows"))
    row = rows.Row("row", None, "warm", rows.Target(fastest=1, compiled=3), ("matrix",))
    peers = [
        results.PeerTimes(ms, ms, "peer", is_eager=False, is_compiled=is_compiled)
        for ms, is_compiled in ((compiled_ms, True), (other_ms, False))
    ]
    result = results.Result("row", "matrix", results.Times(2, 2), peers)
    assert results.verdict(row, [result]) == outcome


def test_chart_shows_losses_and_failures_with_names_as_text(tmp_path):
    ratios = {"a<b": {"fastest": 0.5, "eager": 2}, "quick": {"fastest": 3}, "broken": None}
    rows = [{"name": n, "ratios": r, "workloads": [{"peers": [{}]}]} for n, r in ratios.items()]
    run, chart = tmp_path / "run.json", tmp_path / "chart.svg"
    run.write_text(json.dumps({"hardware": {"name": "A & B"}, "rows": rows}))
    command = [sys.executable, "-m", "bench.chart", run, run, f"--output={chart}"]
    subprocess.run(command, cwd=CHECKOUT, check=True)
    texts = [element.text for element in ElementTree.parse(chart).iterfind(".//{*}text")]
    assert [texts.count(text) for text in ("A & B", *ratios, "0.5x", "3x", "failed")] == [2] * 7


@pytest.mark.slow
def test_scaling_prints_its_tables():
    tables = ["threads", "entries", "reading"]
    flags = ["--graphs", "mesh5", "mesh10", "--rows=softmax", "--threads=3", f"--sparse-run={TOOL}"]
    command = [sys.executable, "-m", "bench.scaling", *tables, *flags]
    printed = subprocess.check_output(command, cwd=CHECKOUT, text=True)
    assert "| Gain of 2 | Gain of 3 |" in printed
    # The meshes have 13^3 and 28^3 entries.
    assert printed.count("| 9.99 |") >= 2
    assert "| mesh10 | 21952 |" in printed
