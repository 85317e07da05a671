"""A file in a format that is not read gets the format's name and a way to convert it."""

import bz2
import io

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.files import CSR, MATRIX, assert_same, from_scipy, read_texts, refusal

PATTERN = "!sparse.pattern<csr, ?x?>"


def written(write, stream):
    write(stream)
    data = stream.getvalue()
    return data.encode() if isinstance(data, str) else data


EYE = scipy.sparse.eye_array(3, format="csc")
HARWELL_BOEING = written(lambda stream: scipy.io.hb_write(stream, EYE), io.StringIO())
MATLAB = written(lambda stream: scipy.io.savemat(stream, {"A": EYE}), io.BytesIO())
FILES = {
    "libsvm.txt": (b"+1 1:0.5 3:1\n-1\n-1 2:4e-2\n", MATRIX, "libsvm", "load_svmlight_file"),
    "ranking": (b"3 qid:1 1:1 2:0 # a\n", CSR, "libsvm", "load_svmlight_file"),
    "ring.txt": (b"% ring\n4 4\n2 4\n1 3\n2 4\n1 3\n", CSR, "METIS", "edge list"),
    "ragged.txt": (b"5 5\n2 3 4\n1 3\n1 2 4\n1 3\n\n", PATTERN, "METIS", "edge list"),
    "weights.txt": (b"3 2 011\n7 2 5\n7 1 5 3 6\n7 2 6\n", MATRIX, "METIS", "edge list"),
    "a.graph": (b"2 1\n2\n1\n", CSR, "METIS", "edge list"),
    "clique.txt": (b"c note\np edge 3 2\ne 1 2\ne 2 3\n", CSR, "DIMACS", "--base=1"),
    "roads.csv": (b"p sp 2 1\nc arcs\na 1 2 7\n", CSR, "DIMACS", "--base=1"),
    "boeing.mtx": (HARWELL_BOEING, CSR, "Harwell-Boeing", "hb_read"),
    "a.rua": (HARWELL_BOEING, CSR, "Harwell-Boeing", "hb_read"),
    "a.mat": (MATLAB, CSR, "MATLAB", "loadmat"),
    "matlab.npz": (MATLAB, CSR, "MATLAB", "loadmat"),
    "octave.txt": (
        b"# name: A\n# type: sparse matrix\n# nnz: 1\n1 1 5\n",
        CSR,
        "Octave",
        "loadmat",
    ),
    "a.mtx.bz2": (bz2.compress(b"1 2\n"), CSR, "bzip2", "unpack"),
    "a.xlsx": (b"PK\x03\x04", MATRIX, "Excel", "CSV"),
}


@pytest.mark.parametrize("name", FILES)
def test_the_format_and_a_remedy_are_named(sparse_run, name):
    data, type_, format_, remedy = FILES[name]
    (sparse_run.folder / name).write_bytes(data)
    message = refusal(sparse_run, name, type_).partition(f"{name}: ")[2]
    assert format_ in message
    assert remedy in message


def test_an_edge_list_may_have_any_other_suffix(sparse_run):
    # Much like METIS, but node 3 lists itself.
    text = "3 3\n3 2\n1 3\n1 3\n"
    jobs = [(name, text, CSR) for name in ("a.edges", "out.moreno_zebra", "a.DAT")]
    jobs += [("a.graph", text, CSR, "--format=txt")]
    want = from_scipy((np.ones(4), ([3, 3, 1, 1], [3, 2, 3, 3])))
    for got in read_texts(sparse_run, jobs):
        assert_same(got, want)
    assert "unknown format '.edges'" in refusal(sparse_run, ("a.edges", "--format=edges"), CSR)
