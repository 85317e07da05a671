"""The installed tree, moved elsewhere, builds and runs the examples in C and of a plugin."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.tool import CHECKOUT, IS_SANITIZED, TOOL

BUILD = TOOL.parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def classes_by_numpy(folder):
    looped = scipy.io.mmread(folder / "adjacency.mtx").toarray() + np.eye(300)
    scale = looped.sum(1) ** -0.5
    a = scale[:, None] * looped * scale
    x = scipy.sparse.load_npz(folder / "features.npz").toarray()
    hidden = np.maximum(a @ (x / x.sum(1, keepdims=True)) @ np.load(folder / "w1.npy"), 0)
    return (a @ hidden @ np.load(folder / "w2.npy")).argmax(1)


@pytest.fixture
def tree(tmp_path):
    if IS_SANITIZED or not (BUILD / "CMakeCache.txt").exists():
        pytest.skip("needs the build folder of a build without ASan")
    for component in ("runtime", "tools", "development", "manual"):
        run("cmake", "--install", BUILD, "--prefix", tmp_path / "first", "--component", component)
    return (tmp_path / "first").rename(tmp_path / "moved tree")


def test_moved_tree_builds_the_plugin_example(tmp_path, tree):
    cache = (BUILD / "CMakeCache.txt").read_text()
    toolchain = re.findall(
        r"^(?:MLIR_DIR|CMAKE_C_COMPILER|CMAKE_CXX_COMPILER):.*", cache, re.MULTILINE
    )
    options = [f"-DCMAKE_PREFIX_PATH={tree}", *(f"-D{setting}" for setting in toolchain)]
    run(
        "cmake",
        "-S",
        tree / "share/sparse-mlir/examples/plugin",
        "-B",
        tmp_path / "build",
        *options,
    )
    assert "Passed: 1" in run("cmake", "--build", tmp_path / "build", "--target", "check")


def test_moved_tree_builds_the_c_example(tmp_path, tree):
    example, data = tree / "share/sparse-mlir/examples/gcn", tmp_path / "data"
    run("cmake", "-S", example / "c", "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tree}")
    run("cmake", "--build", tmp_path / "build")
    program = tmp_path / "build" / "classify"

    run(sys.executable, CHECKOUT / "examples/gcn/make_communities.py", data, "--nodes=300")
    inputs = ["adjacency.mtx", "features.npz", "labels.npy", "train.npy", 0]
    flags = ["--function=fit", *(f"--input={name}" for name in inputs)]
    outputs = ["--output=w1.npy", "--output=w2.npy"]
    run(tree / "bin/sparse-run", example / "train.mlir", *flags, *outputs, cwd=data)
    run(sys.executable, example / "c/export.py", data)
    for isa in ("avx512", "avx2", "portable"):
        env = os.environ | {"SPARSE_CPU_ISA": isa}
        printed = run(program, data / "model.bin", *map(str, range(300)), env=env)
        np.testing.assert_array_equal(np.array(printed.split(), int), classes_by_numpy(data))

    for user in (program, *(tree / "bin").iterdir()):
        for name, path in re.findall(
            r"(\S+) => (.*?)(?: \(0x.*)?$", run("ldd", user), re.MULTILINE
        ):
            assert re.match(r"lib(c|m|gcc_s|stdc\+\+)\.so", name) or path.startswith(str(tree))
    (tree / "bin").rename(tmp_path / "unneeded")
    refused = subprocess.run([program, data / "model.bin", "300"], capture_output=True, check=False)
    assert refused.returncode == 1
    assert re.search(rb"train.mlir:\d+:\d+: error: sparse.gather: .*300", refused.stderr)
