import gzip

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support.files import CSR, MATRIX, assert_same, from_scipy, read_all, refusal

BANNER = "%%MatrixMarket matrix coordinate real general\n"
CLEAN = BANNER + "% note\n3 4 3\n1 1 1.5\n3 2 -2\n2 4 0\n"


def test_symmetries_are_expanded_as_scipy_does(sparse_run):
    rng = np.random.default_rng(0)
    lower = np.tril(rng.normal(size=(5, 5)) + 1j * rng.normal(size=(5, 5)), -1)
    lower[3, 1] = 0
    diagonal = np.diag([1.0, 2, 0, 4, 5])
    cases = {
        "symmetric": lower + lower.T + diagonal,
        "skew-symmetric": lower - lower.T,
        "hermitian": lower + lower.conj().T + diagonal,
    }
    jobs, wanted = [], []
    for symmetry, matrix in cases.items():
        for form in (np.asarray, scipy.sparse.coo_array):
            path = sparse_run.folder / f"{len(jobs)}.mtx"
            scipy.io.mmwrite(path, form(matrix), symmetry=symmetry)
            jobs += [(path, "tensor<?x?xcomplex<f64>>"), (path, "!sparse.csr<5x5xcomplex<f64>>")]
            wanted += [matrix, from_scipy(matrix)]
    for got, want, job in zip(read_all(sparse_run, jobs), wanted, jobs, strict=True):
        assert_same(got, want, job)


def test_variants_give_the_clean_result(sparse_run):
    head, body = CLEAN.split("% note\n")
    variants = {
        "crlf.mtx": CLEAN.replace("\n", "\r\n").encode(),
        "cr.mtx": CLEAN.replace("\n", "\r").encode(),
        "mark.mtx": CLEAN.encode("utf-8-sig"),
        "wide.mtx": CLEAN.encode("utf-16"),
        "big.mtx": ("\ufeff% \U0001f600\n" + CLEAN).encode("utf-16-be"),
        "données 1.MTX": CLEAN.upper().encode(),
        "unended.mtx": CLEAN.rstrip().encode(),
        "blank.mtx": CLEAN.replace("\n", " \n\n% more\n  ").encode(),
        "tabs.mtx": CLEAN.replace(" ", "\t").encode(),
        "commas.mtx": (head + body.replace(" ", ",")).encode(),
        "german.mtx": CLEAN.replace(" ", ";").replace(".", ",").encode(),
        "decimal.mtx": CLEAN.replace(".", ",").encode(),
        "fortran.mtx": CLEAN.replace("1.5", "+15D-01").replace("3 2", "+3 2.0").encode(),
        "quoted.mtx": CLEAN.replace("1 1 1.5", '"1" "1" "1.5" % why').encode(),
        "members.MTX.GZ": gzip.compress(head.encode()) + gzip.compress(body.encode()),
        "misnamed.txt": gzip.compress(CLEAN.encode()),
    }
    for name, data in {"clean.mtx": CLEAN.encode(), **variants}.items():
        (sparse_run.folder / name).write_bytes(data)
    want = from_scipy(scipy.io.mmread(sparse_run.folder / "clean.mtx", spmatrix=False))
    results = read_all(sparse_run, [(name, CSR) for name in variants])
    for name, got in zip(variants, results, strict=True):
        assert_same(got, want, name)


def test_a_long_file_is_read_in_pieces_and_faults_keep_their_line(sparse_run):
    matrix = scipy.sparse.random_array((900, 800), density=0.1, rng=np.random.default_rng(0))
    path = sparse_run.folder / "long.mtx"
    scipy.io.mmwrite(path, matrix)
    assert_same(read_all(sparse_run, [(path, CSR)])[0], from_scipy(matrix))
    lines = path.read_text().splitlines()
    lines[50_000] = lines[70_000] = "1 1 x"
    path.write_text("\n".join(lines))
    assert "long.mtx:50001: expected a number, found 'x'" in refusal(sparse_run, path, CSR)


def test_a_column_or_a_row_is_a_vector(sparse_run):
    scipy.io.mmwrite(sparse_run.folder / "column.mtx", np.array([[1.0], [0], [3]]))
    scipy.io.mmwrite(sparse_run.folder / "row.mtx", scipy.sparse.coo_array([[1.0, 0, 3]]))
    for got in read_all(sparse_run, [(n, "tensor<?xf64>") for n in ("column.mtx", "row.mtx")]):
        assert_same(got, np.array([1.0, 0, 3]))


@pytest.mark.parametrize(
    ("text", "type_", "message"),
    [
        (
            BANNER + "3 3 5\n1 1 1\n2 2 1\n",
            CSR,
            ":4: the header declares 5 entries, but the file ends after 2",
        ),
        (BANNER + f"3 3 {10**15}\n1 1 1\n", CSR, f"declares {10**15} entries"),
        (BANNER + "3 3 1\n4 1 1\n", CSR, ":3: the index 4 is out of range: dimension 0 has size 3"),
        (BANNER + "3 3 1\n1 1 1 2\n", CSR, ":3: expected 3 columns, found 4"),
        (BANNER + "1000000 1000000 0\n", MATRIX, "out of memory on cpu: 1000000x1000000 of f64"),
        (CLEAN, "!sparse.csr<?x?xi32>", ":4: 1.5 has a fraction"),
        (CLEAN, "!sparse.csr<4x4xf32>", "expected !sparse.csr<4x4xf32>, found the shape 3x4"),
        (CLEAN.replace("general", "symmetric"), CSR, ":3: a matrix with a symmetry must be square"),
        (BANNER.replace("real", "complex") + "1 1 1\n1 1 2 3\n", CSR, ":3: the imaginary part 3"),
        (
            BANNER.replace("general", "skew-symmetric") + "2 2 1\n2 1 -128\n",
            "!sparse.csr<?x?xi8>",
            "entry at (0, 1) does not fit i8",
        ),
        (f"%%MatrixMarket matrix array real general\n{2**40} {2**40}\n", MATRIX, "more than 2^63"),
        ("3 3 0\n", CSR, ":1: expected a banner"),
        ("", CSR, "the file is empty"),
    ],
)
def test_faults_are_named(sparse_run, text, type_, message):
    (sparse_run.folder / "bad.mtx").write_text(text)
    found = refusal(sparse_run, "bad.mtx", type_)
    assert "bad.mtx" in found
    assert message in found


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (CLEAN.encode("utf-16-be"), "UTF-16 without a byte-order mark"),
        (CLEAN.encode("utf-32"), "UTF-32"),
        (CLEAN.encode("utf-16")[:-1], "the UTF-16 text is cut off or damaged"),
    ],
    ids=["little", "big", "utf-32", "cut off"],
)
def test_text_that_cannot_be_decoded_is_refused(sparse_run, data, message):
    (sparse_run.folder / "a.mtx").write_bytes(data)
    assert message in refusal(sparse_run, "a.mtx", CSR)


def test_bad_gzip_data_is_refused(sparse_run):
    path = sparse_run.folder / "a.mtx.gz"
    data = gzip.compress(CLEAN.encode())
    path.write_bytes(data[:-3])
    assert "cut off" in refusal(sparse_run, path, CSR)
    path.write_bytes(data[:-8] + bytes(4) + data[-4:])
    assert "damaged" in refusal(sparse_run, path, CSR)
    path.write_bytes(gzip.compress(bytes(1 << 22)))
    assert "memory limit of 1.0 MiB" in refusal(sparse_run, (path, "--memory-limit=1M"), CSR)
