"""Published data sets, and the test files of fast_matrix_market and SciPy."""

import io
import re

import numpy as np
import scipy.io
import scipy.sparse
from support import graph
from support.files import CSR, assert_same, from_scipy, read_all, refusal

# What each message must say, by the start of the file's name.
CAUSES = {
    "invalid_bad_banner": "expected a banner",
    "invalid_bad_value": "expected (a number|an integer)",
    "invalid_bad_": "expected the banner's",
    "invalid_dimensions": "is negative",
    "invalid_indices": "out of range",
    "invalid_symmetry": "a vector cannot be symmetric",
    "invalid_truncated_header": "found the end",
    "invalid_vector_index": "declares 3 entries|out of range",
    "invalid_vector_negative": "is negative",
    "invalid_": r"declares \d+ entries",
    "overflow_dim": "does not fit 64 bits",
    "overflow_index_gt_int64": "does not fit 64 bits",
    "overflow_value_gt_complex": "does not fit f64",
    "overflow_value_gt_float": "does not fit f64",
}


def cause_for(path):
    return next((cause for start, cause in CAUSES.items() if path.name.startswith(start)), None)


def read_with_scipy(path):
    if path.suffix == ".npy":
        return np.load(path)
    if path.suffix == ".npz":
        return from_scipy(scipy.sparse.load_npz(path))
    if path.name.startswith(("vector", "overflow")):
        path = as_scipy_takes_it(path.read_text())
    value = scipy.io.mmread(path, spmatrix=False)
    return from_scipy(value) if scipy.sparse.issparse(value) else value


def as_scipy_takes_it(text):
    """A vector becomes a column, and integers are read as floats."""
    banner, *rows = text.replace("integer", "real").splitlines()
    if "vector" in banner:
        listed = len(rows) if "coordinate" in banner else 1
        rows[:listed] = [re.sub(r"^\d+", r"\g<0> 1", row) for row in rows[:listed]]
    return io.StringIO("\n".join([banner.replace("vector", "matrix"), *rows, ""]))


def test_valid_files_read_as_in_scipy(sparse_run, data_dir):
    paths = sorted(p for p in data_dir.rglob("*") if p.suffix in (".mtx", ".gz", ".npy", ".npz"))
    paths = [path for path in paths if not cause_for(path)]
    assert len(paths) >= 97
    wanted = [read_with_scipy(path) for path in paths]
    jobs = [(path, graph.type_of(want)) for path, want in zip(paths, wanted, strict=True)]
    for got, want, path in zip(read_all(sparse_run, jobs), wanted, paths, strict=True):
        assert_same(got, want, path)


def test_broken_files_are_refused(sparse_run, data_dir):
    paths = [path for path in (data_dir / "mtx-tests").rglob("*.mtx") if cause_for(path)]
    assert len(paths) == 36
    for path in paths:
        assert re.search(rf"{path.name}:\d+: .*({cause_for(path)})", refusal(sparse_run, path, CSR))
    for name in ("i32", "i64"):
        path = data_dir / "mtx-tests" / "overflow" / f"overflow_value_gt_int{name[1:]}.mtx"
        assert f"does not fit {name}" in refusal(sparse_run, path, f"!sparse.csr<?x?x{name}>")


def test_edge_lists_read_as_in_numpy(sparse_run, data_dir):
    signs = data_dir / "text" / "bitcoin_alpha.csv"
    assert "bitcoin_alpha.csv:1227: a value is missing" in refusal(sparse_run, signs, CSR)
    plain = sorted((data_dir / "text").glob("*.txt"))
    tables = [np.loadtxt(path) for path in plain]
    tables.append(np.genfromtxt(signs, delimiter=",", skip_header=1, filling_values=0))
    results = read_all(sparse_run, [(source, CSR) for source in [*plain, (signs, "--fill=0")]])
    for got, table in zip(results, tables, strict=True):
        weights = table[:, 2] if table.shape[1] == 3 else np.ones(len(table))
        assert_same(got, from_scipy((weights, table[:, :2].T.astype(int))))


def test_published_edge_lists_are_read_whatever_their_suffix(sparse_run, data_dir):
    paths = sorted((data_dir / "edge-lists").iterdir())
    assert len(paths) == 3
    for got, path in zip(read_all(sparse_run, [(p, CSR) for p in paths]), paths, strict=True):
        table = np.loadtxt(path, comments="%")
        weights = table[:, 2] if table.shape[1] == 3 else np.ones(len(table))
        assert_same(got, from_scipy((weights, table[:, :2].T.astype(int))), path)


def test_mutual_edges_of_published_graphs_count_once(sparse_run, data_dir):
    counts = {"edge-lists/cora.cites": 10556, "text/ca-GrQc.txt": 28980}
    jobs = [((data_dir / name, "--symmetric"), CSR) for name in counts]
    for got, (name, count) in zip(read_all(sparse_run, jobs), counts.items(), strict=True):
        pairs = np.loadtxt(data_dir / name, dtype=int)
        pairs = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0)
        assert_same(got, from_scipy((np.ones(count), pairs.T)), name)
