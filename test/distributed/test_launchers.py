"""Which processes of a launcher make one job, and what each takes of its machine."""

import json
import os
import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
from support.tool import IS_SANITIZED, TIMEOUT_SECONDS, TOOL, launcher, run_tool


def summing(mark="", name="main"):
    return f"""// Some arguments have the mark sparse.shard.
    func.func @{name}(%x: tensor<?xf64> {mark}) -> tensor<f64> {{
      %s = sparse.sum %x : (tensor<?xf64>) -> tensor<f64>
      return %s : tensor<f64>
    }}\n"""


PLAIN, SHARDED = summing(), summing("{sparse.shard = 0}")
needs_opt = pytest.mark.skipif(not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt")


@pytest.fixture
def launch(on_ranks, tmp_path):
    """Runs a shell script on each rank, in which `run` is the tool and `$RANK` the rank."""
    (tmp_path / "plain.mlir").write_text(PLAIN + summing("{sparse.shard = 0}", "other"))
    (tmp_path / "sharded.mlir").write_text(SHARDED)

    def run(script, *options, ranks=2, stdin=""):
        start = f'set -e; RANK=$OMPI_COMM_WORLD_RANK; run() {{ {shlex.quote(str(TOOL))} "$@"; }}'
        return subprocess.run(
            [*launcher(ranks), *options, "sh", "-c", f"{start}\n{script}"],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )

    return run


def test_a_sweep_keeps_its_inputs_apart(launch, tmp_path):
    done = launch(
        """run plain.mlir --input="[$RANK, 100]" --output=first$RANK.npy
        echo "[$RANK, 200]" | run plain.mlir --input=- --output=second$RANK.npy --check-grad
        run sharded.mlir --input="[1, 2]"
        run plain.mlir --input="[$RANK, 300]" --output=third$RANK.npy"""
    )
    assert (done.returncode, done.stdout) == (0, "3\n"), done.stderr
    for name, base in {"first": 100, "second": 200, "third": 300}.items():
        assert [np.load(tmp_path / f"{name}{rank}.npy") for rank in (0, 1)] == [base, base + 1]


def test_a_second_job_in_one_launch_is_explained(launch):
    done = launch("run sharded.mlir --input=[1]; run sharded.mlir --input=[2]")
    # Open MPI 5 lets it run.
    assert done.stdout == "1\n2\n" or "only one process with sparse.shard" in done.stderr


def test_batches_under_a_launcher(launch, tmp_path):
    plain, sharded = (
        json.dumps([f"{name}.mlir", "--input=[1, 2]"]) for name in ("plain", "sharded")
    )
    done = launch("run --batch", stdin=f"{plain}\n{sharded}\n")
    assert done.stdout == "3\ndone\n"
    assert "the lines of --batch reach only one rank" in done.stderr
    (tmp_path / "lines").write_text(f"{sharded}\n{plain}\n{sharded}\n")
    assert launch("run --batch <lines >out$RANK").returncode == 0
    printed = [(tmp_path / f"out{rank}").read_text().count("3\n") for rank in (0, 1)]
    assert printed == [3, 1]


@pytest.mark.parametrize(
    ("script", "what"),
    [
        ('run sharded.mlir --input="[2, $RANK]"', "input 1"),
        ("echo 1 $RANK >x$RANK.txt; run sharded.mlir --input=x$RANK.txt", "input 1"),
        ("run sharded.mlir --input=x.txt --skip-rows=$((RANK + 1))", "input 1"),
        (
            "sed s/sum/$(echo sum max | cut -d' ' -f$((RANK + 1)))/ sharded.mlir | run -",
            "the graph",
        ),
        ("run sharded.mlir --input=x.txt --benchmark=$((RANK + 1))", ".*--benchmark"),
        (
            "run sharded.mlir --input=x.txt $([ $RANK = 0 ] || echo --partition=rows)",
            "--partition",
        ),
    ],
    ids=range(6),
)
def test_the_ranks_of_a_job_must_agree(launch, tmp_path, script, what):
    (tmp_path / "x.txt").write_text("1\n2\n3\n4\n")
    done = launch(script)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(f".*ranks 0 and 1 differ in {what}.*\n", done.stderr)


def test_each_rank_may_have_its_own_copy_of_a_file(launch):
    done = launch("seq 4 >x$RANK.txt; run sharded.mlir --input=x$RANK.txt")
    assert (done.returncode, done.stdout) == (0, "10\n")


@needs_opt
def test_a_lowered_graph_remembers_its_marks(on_ranks):
    def lowered(graph, options):
        return run_tool("sparse-opt", f"--sparse-lower={options}", stdin=graph).stdout

    assert on_ranks(2)(lowered(PLAIN, "shard"), "--input=[1, 2]").stdout == "3\n3\n"
    assert on_ranks(2)(lowered(SHARDED, "shard"), "--input=[1, 2]").stdout == "3\n"
    assert "lowered for one process" in on_ranks(2).error(lowered(SHARDED, ""), "--input=[1, 2]")


@pytest.mark.skipif(IS_SANITIZED, reason="Open MPI's own plugins leak")
@pytest.mark.parametrize("size", ["PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_the_launcher_of_another_mpi_is_refused(on_ranks, sparse_run, size):
    alone = {"OMPI_MCA_btl": "self", "OMPI_MCA_pml": "ob1", "OMPI_MCA_ess_singleton_isolated": "1"}
    assert sparse_run(PLAIN, "--input=[1, 2]", env={size: "4"}).stdout == "3\n"
    assert sparse_run(SHARDED, "--input=[1, 2]", env={size: "1"}).stdout == "3\n"
    message = sparse_run.error(SHARDED, "--input=[1, 2]", env={size: "4"} | alone)
    assert "the launcher has started 4 ranks, but MPI sees 1" in message


def test_a_command_in_a_shell_of_slurm_runs_alone(sparse_run):
    env = {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PTY_PORT": "1"}
    assert sparse_run(SHARDED, "--input=[1, 2]", env=env).stdout == "3\n"


def test_only_a_sharded_graph_needs_the_plugin(tmp_path):
    (tmp_path / "bin").mkdir()
    tool = shutil.copy(TOOL, tmp_path / "bin")
    (tmp_path / "lib").mkdir()
    for library in TOOL.parents[1].glob("lib/libsparse-compiler.so.*"):
        shutil.copy(library, tmp_path / "lib")
    env = os.environ | {
        "PMI_SIZE": "2",
        "LD_LIBRARY_PATH": str(TOOL.parents[1] / "lib/sparse-mlir"),
    }

    def run(graph):
        command = [tool, "-", "--input=[1, 2]"]
        return subprocess.run(
            command, env=env, input=graph, capture_output=True, text=True, check=False
        )

    assert run(PLAIN).stdout == "3\n"
    assert re.search("only with the MPI plugin.*wheels", run(SHARDED).stderr)


# Shares work out to threads, says so, and then waits at its output.
BUSY = """func.func @main() -> tensor<f32> {
  %seed = arith.constant dense<1> : tensor<i64>
  %x = sparse.random_normal %seed : (tensor<i64>) -> tensor<2000000xf32>
  %s = sparse.sum %x : (tensor<2000000xf32>) -> tensor<f32>
  sparse.print %s : tensor<f32>
  return %s : tensor<f32>
}"""


def threads_and_cores(launch, tmp_path, options, flags, ranks):
    (tmp_path / "busy.mlir").write_text(BUSY)
    done = launch(
        f"""rm -f said$RANK out$RANK; mkfifo said$RANK out$RANK
        {shlex.quote(str(TOOL))} busy.mlir {flags} --output=out$RANK 2>said$RANK &
        read -r _ <said$RANK
        echo $(ls /proc/$!/task | wc -l) $(taskset -p $! | sed 's/.* //')
        cat out$RANK >/dev/null; wait $!""",
        *options,
        ranks=ranks,
    )
    assert done.returncode == 0, done.stderr
    threads, mask = done.stdout.split()[:2]
    return int(threads), int(mask, 16).bit_count()


def test_threads_do_not_crowd_a_core(launch, sparse_run, tmp_path):
    cores = int(sparse_run(None, "--list-devices").stdout.split()[1])
    if cores < 2 or len(os.sched_getaffinity(0)) != os.cpu_count():
        pytest.skip("needs a whole machine of several cores")

    def helpers(options, flags, ranks=1):
        threads, allowed = threads_and_cores(launch, tmp_path, options, flags, ranks)
        assert threads - others < allowed
        return threads - others

    others, _ = threads_and_cores(launch, tmp_path, [], "--threads=1", 1)
    assert helpers([], "") == cores - 1
    assert helpers([], "--threads=2", ranks=2) == 1
    assert helpers(["--bind-to", "hwthread"], "--threads=8") == 0
    assert helpers(["--bind-to", "none"], "", ranks=2) == cores // 2 - 1
