"""Entries listed more than once, and numbers too large for their type."""

import numpy as np
import pytest
import scipy.sparse
from support.files import CSR, assert_same, from_scipy, read_all, read_texts, refusal, refusals
from support.values import Sparse

COMPLEX = "!sparse.csr<?x?xcomplex<f64>>"
BYTES = "!sparse.csr<?x?xi8>"


def market(kind, size, *rows):
    head = f"%%MatrixMarket matrix coordinate {kind}\n{size} {size} {len(rows)}\n"
    return head + "".join(f"{row}\n" for row in rows)


def test_an_entry_and_its_mirror_image_count_once(sparse_run):
    nan = np.nan
    cases = [
        (("0 1\n1 0\n1 1\n", CSR, "--symmetric"), [[0, 1], [1, 1]]),
        (("0 1 2\n0 1 3\n1 0 5\n0 0 1\n0 0 1\n", CSR, "--symmetric"), [[2, 5], [5, 0]]),
        (("0 1 nan\n1 0 nan\n", CSR, "--symmetric"), [[0, nan], [nan, 0]]),
        (("0 1 100\n1 0 100\n", BYTES, "--symmetric"), [[0, 100], [100, 0]]),
        (("0 1 2\n1 0 3\n", "!sparse.pattern<csr, ?x?>", "--symmetric"), [[0, 1], [1, 0]]),
        (("1 2 7\n2 1 7\n", CSR, "--symmetric", "--format=tns"), [[0, 7], [7, 0]]),
        ((market("real symmetric", 2, "1 2 4", "2 1 4"), CSR), [[0, 4], [4, 0]]),
        ((market("pattern symmetric", 2, "1 2", "2 1"), CSR), [[0, 1], [1, 0]]),
        ((market("real skew-symmetric", 2, "1 2 4", "2 1 -4"), CSR), [[0, 4], [-4, 0]]),
        ((market("complex hermitian", 2, "2 1 0 1", "1 2 0 -1"), COMPLEX), [[0, -1j], [1j, 0]]),
    ]
    jobs = [(f"{i}.txt", *job) for i, (job, _) in enumerate(cases)]
    for got, (job, want) in zip(read_texts(sparse_run, jobs), cases, strict=True):
        assert_same(got, from_scipy(np.array(want)), job)


def test_a_long_list_may_give_each_edge_in_either_or_both_directions(sparse_run):
    rng = np.random.default_rng(0)
    lower = np.tril(rng.normal(size=(500, 500)) * (rng.random((500, 500)) < 0.6))
    full = lower + np.tril(lower, -1).T
    ways = np.tril(rng.integers(0, 3, full.shape), -1)
    rows, columns = np.nonzero(full * (ways != 1) * (ways.T != 2))
    table = rng.permutation(np.column_stack([rows, columns, full[rows, columns]]))
    np.savetxt(sparse_run.folder / "a.txt", table, "%d %d %.17g")
    assert_same(read_all(sparse_run, [(("a.txt", "--symmetric"), CSR)])[0], from_scipy(full))


def test_an_entry_that_differs_from_its_mirror_image_names_both_lines(sparse_run):
    hybrid = "!sparse.coo<?x?x2xf64, dense_dims = 1>"
    refusals(
        sparse_run,
        (
            "0 1 2\n# note\n1 2 1\n1 0 3\n",
            CSR,
            ":4: the value 3 here does not match the 2 of its mirror image on line 1",
            "--symmetric",
        ),
        ("0 1\n0 1\n1 0\n", CSR, "the 2 (the sum of 2 repeats) of its mirror", "--symmetric"),
        ("0 1 5 6\n1 0 5 7\n", hybrid, ":2: the value 7 here", "--symmetric"),
        (market("real symmetric", 2, "2 1 4", "1 2 5"), CSR, "image on line 3"),
        (market("real skew-symmetric", 2, "2 1 4", "1 2 4"), CSR, ":4: the value 4 here"),
        (market("complex hermitian", 2, "2 1 0 1", "1 2 0 1"), COMPLEX, ":4: the value 0+1j"),
    )


def test_a_number_too_large_for_its_type_names_its_line(sparse_run):
    refusals(
        sparse_run,
        ("1\n1e40\n2\n", "tensor<?xf32>", ":2: 1e+40 does not fit f32"),
        (
            "1\n65520\n2\n",
            "tensor<?xf16>",
            ":2: 65520 does not fit f16, whose largest number is 65504",
        ),
        ("1\n-3.4e38\n", "tensor<?xbf16>", ":2: -3.4e+38 does not fit bf16"),
        ("1\n1e400\n", "tensor<?xf64>", ":2: 1e+400 does not fit f64"),
        ("1\n1e99999\n", "tensor<?xf64>", ":2: the number does not fit f64"),
        ("1\n1+1e40j\n", "tensor<?xcomplex<f32>>", ":2: 1e+40 does not fit f32"),
        ("0 1 7e4\n", "!sparse.coo<?x?xf16>", ":1: 70000 does not fit f16"),
        (market("real general", 1, "1 1 1D40"), "!sparse.csr<?x?xf32>", ":3: 1e+40 does not fit"),
        ("[1, 1e40]", "tensor<?xf32>", "element (1): 1e+40 does not fit f32"),
    )


@pytest.mark.parametrize(
    ("array", "name"), [([np.inf, 1e40], "f32"), ([1, 70000], "f16"), ([1, 1e40j], "complex<f32>")]
)
def test_an_element_too_large_for_its_type_is_named(sparse_run, array, name):
    np.save(sparse_run.folder / "a.npy", array)
    message = refusal(sparse_run, "a.npy", f"tensor<?x{name}>")
    assert "element (1): " in message
    assert "does not fit" in message


def test_the_ends_of_a_range_are_read(sparse_run):
    largest = np.finfo(np.float32).max
    cases = [
        (("65519\n-inf\n1e-30\n", "tensor<?xf16>"), np.array([65504, -np.inf, 0])),
        (("3.4028235e38\ninf\n1e-60\n", "tensor<?xf32>"), np.array([largest, np.inf, 0])),
        (("0 0 100\n0 0 100\n0 0 -73\n", BYTES), from_scipy(np.array([[127]]))),
        (("0 1 100\n0 0 100\n", BYTES), from_scipy(np.array([[100, 100]]))),
        (("0 0 inf\n0 0 1\n", CSR), from_scipy(np.array([[np.inf]]))),
        (("0 0\n0 0\n", "!sparse.coo<?x?xi1>"), from_scipy(np.array([[True]]))),
        (
            ("1 100 1\n1 27 2\n", "!sparse.coo<?x?xi8, dense_dims = 1>"),
            Sparse.of({(1,): [127, 3]}, (2, 2), np.int8),
        ),
    ]
    jobs = [(f"{i}.txt", *job) for i, (job, _) in enumerate(cases)]
    for got, (job, want) in zip(read_texts(sparse_run, jobs), cases, strict=True):
        assert_same(got, want, job)


def test_repeats_that_overflow_name_their_lines(sparse_run):
    refusals(
        sparse_run,
        (
            "0 1 100\n1 1 1\n0 1 100\n",
            BYTES,
            ":3: this entry repeats that of line 1, and the sum 200 does not fit i8",
        ),
        ("0 1\n" * 256, "!sparse.csr<?x?xui8>", ":256: this entry repeats that of line 1"),
        (f"0 0 {2**62}\n" * 2, "!sparse.coo<?x?xi64>", "does not fit i64"),
        ("0 0 4e4\n" * 2, "!sparse.coo<?x?xf16>", "the sum 80000 does not fit f16"),
        ("0 0 1e308j\n" * 2, COMPLEX, "does not fit f64"),
        ("1 1 1 -100\n" * 2, "tensor<?x?x?xi8>", "the sum -200 does not fit i8", "--format=tns"),
        (market("integer general", 1, "1 1 100", "1 1 100"), "tensor<?x?xi8>", ":4: this entry"),
        ("{(0, 1): 100, (0, 1): 100}", BYTES, "the entry at (0, 1) is repeated, and the sum 200"),
    )


def test_one_overflow_is_found_among_many_entries(sparse_run):
    places = np.random.default_rng(0).permutation(np.argwhere(np.ones((100, 100))))
    text = "".join(f"{i} {j} 1\n" for i, j in places)
    got = read_texts(sparse_run, [("a.txt", text + "7 7 126\n", BYTES)])[0]
    assert_same(got, from_scipy(1 + 126 * np.diag(np.arange(100) == 7)))
    refusals(sparse_run, (text + "7 7 127\n", BYTES, ":10001: this entry repeats"))


def test_repeats_in_an_archive_add_up_or_are_refused(sparse_run):
    data = np.array([100, 5, 100], np.int8)
    for kind in (scipy.sparse.csr_array, scipy.sparse.csc_array):
        scipy.sparse.save_npz(
            sparse_run.folder / "a.npz", kind((data, [1, 0, 1], [0, 0, 3]), (2, 2))
        )
        assert "(1, 1) is repeated, and the sum 200" in refusal(sparse_run, "a.npz", BYTES)
    matrix = scipy.sparse.csr_array((data // 2, [1, 0, 1], [0, 0, 3]), (2, 2))
    scipy.sparse.save_npz(sparse_run.folder / "a.npz", matrix)
    assert_same(read_all(sparse_run, [("a.npz", BYTES)])[0], from_scipy(matrix))
