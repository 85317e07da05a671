"""Limits that the system sets, and the variables of the environment."""

import os
import re
import shutil
import subprocess

import pytest
from support.files import identity
from support.tool import IS_SANITIZED, TIMEOUT_SECONDS, TOOL, run_tool

COUNT = 20_000_000
# With several functions, a compiler might want threads too.
COUNTING = f"""func.func @other() {{ return }}
func.func @main() -> tensor<i64> {{
  %x = sparse.iota : tensor<{COUNT}xi64>
  %y = sparse.transpose %x : tensor<{COUNT}xi64>
  %s = sparse.sum %y : (tensor<{COUNT}xi64>) -> tensor<i64>
  return %s : tensor<i64>
}}"""


def count_with_many_threads(*wrapper):
    command = [*wrapper, TOOL, "-", "--threads=128"]
    done = subprocess.run(
        command,
        input=COUNTING,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    assert (done.stdout, done.stderr) == (f"{COUNT * (COUNT - 1) // 2}\n", "")


@pytest.mark.skipif(IS_SANITIZED, reason="ASan needs terabytes of address space")
@pytest.mark.parametrize("limits", ["-v 1000000", "-d 600000", "-v 1000000 -s 2000000"])
def test_threads_leave_room_for_data(limits):
    count_with_many_threads("bash", "-c", f'ulimit {limits} && exec "$@"', "bash")


@pytest.mark.skipif(not shutil.which("strace") or IS_SANITIZED, reason="needs strace")
@pytest.mark.parametrize("started", [1, 4])
def test_the_system_may_refuse_threads(tmp_path, started):
    refusal = f"inject=/^clone:error=EAGAIN:when={started + 1}+"
    count_with_many_threads("strace", "-o", tmp_path / "calls", "-e", refusal)
    assert "INJECTED" in (tmp_path / "calls").read_text()


MEBIBYTE = 2**20
# The process's cgroups, and the files below /sys/fs/cgroup. The tightest limits are 1 core, 48 MiB.
CGROUPS = {
    "version 2, on a parent": (
        "0::/system.slice/job:7/step\n",
        {
            "system.slice/memory.max": 64 * MEBIBYTE,
            "system.slice/cpu.max": "50000 100000",
            "system.slice/job:7/memory.max": 48 * MEBIBYTE,
            "system.slice/job:7/cpu.max": "400000 100000",
            "system.slice/job:7/step/memory.max": "max",
            "system.slice/job:7/step/cpu.max": "max 100000",
            "system.slice/other/memory.max": MEBIBYTE,
        },
    ),
    "version 2, in a container": (
        "0::/\n",
        {"memory.max": 48 * MEBIBYTE, "cpu.max": "100000 100000"},
    ),
    "version 1, as Slurm has it": (
        "5:cpuset:/other\n4:cpu,cpuacct:/slurm/job\n3:memory:/slurm/job/task\n0::/\n",
        {
            "cpu,cpuacct/cpu.cfs_quota_us": -1,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
            "cpu,cpuacct/slurm/job/cpu.cfs_quota_us": 20000,
            "cpu,cpuacct/slurm/job/cpu.cfs_period_us": 20000,
            "memory/slurm/job/memory.limit_in_bytes": 48 * MEBIBYTE,
            "memory/slurm/job/task/memory.limit_in_bytes": 2**63 - 4096,
            "memory/other/memory.limit_in_bytes": MEBIBYTE,
        },
    ),
    "version 1, with a container's part of the tree": (
        "4:cpu:/docker/abc\n3:memory:/docker/abc/inner\n",
        {
            "cpu/cpu.cfs_quota_us": 100000,
            "cpu/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": 64 * MEBIBYTE,
            "memory/inner/memory.limit_in_bytes": 48 * MEBIBYTE,
        },
    ),
}


def made_up_system(root, groups, files):
    files = {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return {"SPARSE_SYSTEM_ROOT": str(root)}


@pytest.mark.parametrize("system", CGROUPS)
def test_the_tightest_cgroup_counts(sparse_run, tmp_path, system):
    env = made_up_system(tmp_path, *CGROUPS[system])
    assert sparse_run(None, "--list-devices", env=env).stdout.startswith("cpu  1 cores")
    message = sparse_run.error(identity("tensor<?x?xf64>"), "--input=4000x4000{}", env=env)
    assert "a limit of 48.0 MiB" in message


def test_cgroups_without_limits(sparse_run, tmp_path):
    env = made_up_system(tmp_path, "0::/a\n", {"a/memory.max": "max", "a/cpu.max": "max 100000"})
    cores = len(os.sched_getaffinity(0))
    assert sparse_run(None, "--list-devices", env=env).stdout.startswith(f"cpu  {cores} cores")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        (
            "SPARSE_DISABLE",
            "hoistt",
            "expected attention, .* or tiles, found 'hoistt'",
        ),
        ("SPARSE_DISABLE", "fuse;replay", "expected .*, found 'fuse;replay'"),
        ("SPARSE_DISABLED", "fuse", "there is no such variable; did you mean SPARSE_DISABLE?"),
        ("SPARSE_CPU_ISA", "AVX2", "expected avx512, avx2 or portable, found 'AVX2'"),
        ("SPARSE_WIDE_INDICES", "false", "expected 0 or 1, found 'false'"),
        ("SPARSE_DEBUG_MEMORY", "off", "expected 0 or 1, found 'off'"),
        ("SPARSE_SYSTEM_ROOT", "missing", "expected a folder, found 'missing'"),
    ],
)
def test_a_bad_variable_is_refused(sparse_run, name, value, message):
    graph, env = identity("tensor<f32>"), {name: value}
    assert re.search(f"{name}: {message}", sparse_run.error(graph, "--input=1", "-O0", env=env))
    for tool, flags in {"sparse-opt": [], "sparse-compile": ["-o", "graph.o"]}.items():
        if TOOL.with_name(tool).exists():
            done = run_tool(tool, "graph.mlir", *flags, cwd=sparse_run.folder, env=env, status=1)
            assert re.search(f"{name}: {message}", done.stderr)


def test_good_variables_and_those_of_other_programs_pass(sparse_run):
    env = {"SPARSE_DISABLE": "hoist, fuse,", "SPARSE_CPU_ISA": "", "SPARSE_BACKEND": "other"}
    assert sparse_run(identity("tensor<f32>"), "--input=1", env=env).stdout == "1\n"


@pytest.mark.skipif(not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt")
@pytest.mark.parametrize(
    ("flag", "word"),
    [
        ("--sparse-lower=checkpiont", "checkpiont"),
        ("--sparse-lower=optimize=flase", "flase"),
        ("--sparse-lower=device=gpu", "gpu"),
        ("--sparse-hoist=remark", "remark"),
    ],
)
def test_a_bad_option_of_a_pass_is_refused(flag, word):
    assert word in run_tool("sparse-opt", flag, stdin=identity("tensor<f32>"), status=1).stderr
