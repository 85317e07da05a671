"""The network learns a step of the heat equation, in one process and on several ranks."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse
from support.tool import CHECKOUT, TOOL

EXAMPLE = CHECKOUT / "examples" / "meshgraphnet"
NAMES = ["source", "target", "points", "before"]


def write_meshes(folder, *flags):
    subprocess.run([sys.executable, EXAMPLE / "make_meshes.py", folder, *flags], check=True)


def predict(sparse_run, graph):
    files = [*(f"train/{name}" for name in [*NAMES, "after"]), *(f"test/{name}" for name in NAMES)]
    sparse_run(graph, *(f"--input={name}.npy" for name in files), "--output=predicted.npy")
    return np.load(sparse_run.folder / "predicted.npy")


def test_predicts_scipys_solution_on_another_mesh(sparse_run, device, tmp_path):
    write_meshes(tmp_path)
    predicted = predict(sparse_run, EXAMPLE / "train.mlir")
    source, target, _, before, after = (
        np.load(tmp_path / "test" / f"{name}.npy") for name in [*NAMES, "after"]
    )
    error = np.linalg.norm(predicted - after)
    assert error < 0.16 * np.linalg.norm(after)

    # It has learnt from the geometry: no fixed mix of a node and its neighbours comes as close,
    # even one that is fitted to the answer.
    average = scipy.sparse.csr_array((1 / np.bincount(target)[target], (target, source)))
    rings = [before]
    for _ in range(3):
        rings.append(average @ rings[-1])
    _, squared_misfit, *_ = np.linalg.lstsq(np.hstack(rings), after)
    assert error < 0.8 * np.sqrt(squared_misfit[0])


@pytest.mark.skipif(
    not shutil.which("mpirun") or not (TOOL.parents[1] / "lib/libsparse-mpi.so").exists(),
    reason="needs Open MPI, and a build with its plugin",
)
def test_ranks_agree_with_one_process(sparse_run, device, tmp_path):
    write_meshes(tmp_path, "--side=8")
    text = (EXAMPLE / "train.mlir").read_text()
    brief = text.replace("constant 300 : index", "constant 10 : index")
    assert brief != text
    alone = predict(sparse_run, brief)
    np.testing.assert_allclose(predict(replace(sparse_run, ranks=3), brief), alone, atol=1e-4)
