"""The example recovers the conductivities, and works on the structure only once."""

import collections
import subprocess
import sys

import numpy as np
from support.tool import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "conductivity"


def check_recovery(sparse_run, mesh, *flags):
    folder = sparse_run.folder
    subprocess.run([sys.executable, EXAMPLE / "make_measurements.py", folder, mesh], check=True)
    inputs = [f"--input={name}.npy" for name in ("edges", "currents", "potentials")]
    sparse_run(EXAMPLE / "recover.mlir", *inputs, "--output=found.npy", *flags)
    # The guess that it starts from is wrong by up to a factor of 2.
    np.testing.assert_allclose(np.load(folder / "found.npy"), np.load(folder / "truth.npy"), 0.01)


def test_recovers_a_grid_with_one_sort(sparse_run, device):
    check_recovery(sparse_run, "--side=8", "--profile=trace.json")
    events = sparse_run.trace()
    calls = collections.Counter((event["name"], event["cat"]) for event in events)
    assert calls["sparse.from_coo", "plan_from_coo"] == calls["sparse.solve", "plan_eliminate"] == 1
    # Each step assembles and factors once, and solves forwards and backwards.
    assert calls["sparse.solve", "factor"] == 301
    assert calls["sparse.solve", "substitute"] == 602


def test_recovers_a_real_mesh(sparse_run, device, data_dir):
    check_recovery(sparse_run, f"--mesh={data_dir / 'matrices' / 'jagmesh7.mtx'}")
