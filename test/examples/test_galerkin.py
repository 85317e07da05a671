"""The example's coarse matrices are SciPy's."""

import re
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.tool import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "galerkin"
STEPS = 3


def coarse_matrix(stiffness, tentative, dt):
    a = stiffness + scipy.sparse.eye_array(stiffness.shape[0]) / dt
    p = tentative - scipy.sparse.diags_array(1 / (0.75 * abs(a).sum(1))) @ a @ tentative
    return (p.T @ a @ p).toarray()


def check_level(sparse_run, option):
    folder = sparse_run.folder
    subprocess.run([sys.executable, EXAMPLE / "make_level.py", folder, option], check=True)
    inputs = [f"--input={name}" for name in ("matrix.mtx", "aggregates.npz", STEPS)]
    done = sparse_run(EXAMPLE / "coarsen.mlir", *inputs, "--output=coarse.npz")
    stiffness = scipy.sparse.csr_array(scipy.io.mmread(folder / "matrix.mtx", spmatrix=False))
    tentative = scipy.sparse.load_npz(folder / "aggregates.npz")
    wanted = [coarse_matrix(stiffness, tentative, 2.0**step) for step in range(STEPS)]
    got = scipy.sparse.load_npz(folder / "coarse.npz")
    assert got.has_canonical_format
    np.testing.assert_allclose(got.toarray(), wanted[-1], atol=1e-12 * abs(wanted[-1]).max())
    sums = [float(each) for each in re.findall(r"matrix: (\S+)", done.stderr)]
    assert sums == pytest.approx([each.sum() for each in wanted], rel=1e-5)


def test_coarsens_a_grid(sparse_run, device):
    check_level(sparse_run, "--side=30")


def test_coarsens_a_stiffness_matrix(sparse_run, device, data_dir):
    check_level(sparse_run, f"--matrix={data_dir / 'matrices' / 'bcsstk13.mtx.gz'}")
