"""sparse-opt feeds sparse-run, on real matrices."""

import subprocess

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.tool import TOOL

ADD = """
!matrix = !sparse.csr<?x?xcomplex<f64>>
func.func @main(%a: !matrix, %b: !matrix) -> !matrix {
  %sum = sparse.add %a, %b : !matrix
  return %sum : !matrix
}
"""


@pytest.mark.parametrize(
    "name", ["young1c.mtx", "494_bus.mtx", "adder_dcop_05.mtx.gz", "bayer10.mtx.gz"]
)
def test_lowered_add_equals_scipy(sparse_run, device, data_dir, name):
    optimizer = TOOL.with_name("sparse-opt")
    if not optimizer.exists():
        pytest.skip("this bundle has no sparse-opt")
    first = data_dir / "matrices" / name
    a = scipy.sparse.csr_array(scipy.io.mmread(first, spmatrix=False))
    b = a[::-1] * 3
    scipy.io.mmwrite(sparse_run.folder / "B.mtx", b, precision=17)
    lowered = subprocess.run(
        [optimizer, f"--sparse-lower=device={device}"],
        input=ADD,
        capture_output=True,
        text=True,
        check=True,
    )
    sparse_run(
        None, "-", f"--input={first}", "--input=B.mtx", "--output=C.npz", stdin=lowered.stdout
    )
    ours = scipy.sparse.load_npz(sparse_run.folder / "C.npz")
    ours.eliminate_zeros()
    theirs = (a + b).sorted_indices()
    for part in ("indptr", "indices", "data"):
        np.testing.assert_array_equal(getattr(ours, part), getattr(theirs, part))
