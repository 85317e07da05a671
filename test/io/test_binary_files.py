import io
import zipfile

import numpy as np
import pytest
import scipy.sparse
from support.files import CSR, MATRIX, assert_same, from_scipy, read_all, refusal, safetensors
from support.values import DTYPES


def npy(array, **options):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, np.asanyarray(array), **options)
    return buffer.getvalue()


def npz(compression=zipfile.ZIP_STORED, **arrays):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, array in arrays.items():
            archive.writestr(f"{name}.npy", array if isinstance(array, bytes) else npy(array))
    return buffer.getvalue()


def csr(**changes):
    arrays = {"shape": [2, 3], "indptr": [0, 1, 2], "indices": [0, 2], "data": [1.0, 2.0]}
    return npz(**{"format": "csr", **arrays, **changes})


def header_alone(shape):
    buffer = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        buffer, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    return buffer.getvalue()


def test_npy_in_any_order_endianness_type_and_version(sparse_run):
    cube = np.arange(24).reshape(2, 3, 4)
    codes = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g", "c8", "G"]
    arrays = [
        (cube * (1 + 2j if code in ("c8", "G") else 1)).astype(endian + code, order=order)
        for code in codes
        for endian, order in ["<F", ">C"]
    ]
    for i, array in enumerate(arrays):
        (sparse_run.folder / f"{i}.npy").write_bytes(npy(array, version=(1 + i % 3, 0)))
    jobs = [(f"{i}.npy", "tensor<?x?x?xcomplex<f64>>") for i in range(len(arrays))]
    for got, want in zip(read_all(sparse_run, jobs), arrays, strict=True):
        assert_same(got, want.astype(np.complex128), want.dtype)


def test_floats_are_rounded_as_numpy_rounds_them(sparse_run):
    rng = np.random.default_rng(0)
    numbers = np.asfortranarray(rng.normal(size=(500, 300)) * 10 ** rng.uniform(-9, 4, (500, 300)))
    np.save(sparse_run.folder / "a.npy", numbers)
    names = ["f16", "bf16", "f32"]
    results = read_all(sparse_run, [("a.npy", f"tensor<?x?x{name}>") for name in names])
    # Older versions of ml_dtypes round twice, by way of f32.
    fraction, exponent = np.frexp(numbers)
    eight_bits = np.ldexp(np.round(fraction * 256), exponent - 8)
    for name, got in zip(names, results, strict=True):
        exact = eight_bits if name == "bf16" else numbers
        assert_same(got, exact.astype(DTYPES[name]).astype(got.dtype), name)


def test_npz_in_every_format(sparse_run, monkeypatch):
    rng = np.random.default_rng(0)
    matrix = scipy.sparse.random_array((6, 9), density=0.3, rng=rng)
    repeats = scipy.sparse.csr_array(([1.0, 2, 0, 4], [2, 0, 1, 2], [0, 4, 4]), (2, 3))
    vector = scipy.sparse.coo_array(np.array([0, 1.5, 0, 2]))
    cases = [matrix.asformat(name) for name in ("csr", "csc", "coo", "dia")]
    cases += [matrix.tobsr((2, 3)), repeats, vector, vector.tocsr()]
    cases += [scipy.sparse.random_array((3, 4, 5), density=0.3, rng=rng)]
    jobs, wanted = [], []
    for is_zip64 in (False, True):
        if is_zip64:
            monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
        for case in cases:
            path = sparse_run.folder / f"{len(jobs)}.npz"
            scipy.sparse.save_npz(path, case, compressed=not is_zip64)
            assert (b"PK\x06\x06" in path.read_bytes()) == is_zip64
            jobs.append((path, f"!sparse.coo<{'?x' * case.ndim}f64>"))
            wanted.append(from_scipy(case))
    for got, want, job in zip(read_all(sparse_run, jobs), wanted, jobs, strict=True):
        assert_same(got, want, job)


def test_a_long_stored_member_is_checked_in_pieces(sparse_run):
    array = np.random.default_rng(0).normal(size=(700, 500))
    path = sparse_run.folder / "a.npz"
    np.savez(path, array)
    assert_same(read_all(sparse_run, [(path, MATRIX)])[0], array)
    path.write_bytes(path.read_bytes().replace(array[400, 0].tobytes(), bytes(8)))
    assert "the checksum is wrong" in refusal(sparse_run, path, MATRIX)


def test_a_name_picks_one_of_several_tensors(sparse_run):
    first, second = np.eye(2), np.array([[1.5, -2, 3]], DTYPES["bf16"])
    np.savez(sparse_run.folder / "one.npz", first)
    np.savez_compressed(sparse_run.folder / "two.npz", a=2 * first, b=first)
    header = {
        "__metadata__": {"format": "pt"},
        "layer.bias": {"dtype": "BF16", "shape": [1, 3], "data_offsets": [32, 38]},
        "layer.weight": {"dtype": "F64", "shape": [2, 2], "data_offsets": [0, 32]},
    }
    data = safetensors(header, first.tobytes() + second.tobytes())
    (sparse_run.folder / "w.safetensors").write_bytes(data)
    names = ["one.npz", "two.npz:b", "w.safetensors:layer.weight", "w.safetensors:layer.bias"]
    results = read_all(sparse_run, [(name, MATRIX) for name in names])
    for got, want in zip(results, [first, first, first, second.astype(float)], strict=True):
        assert_same(got, want)
    assert "pick one with FILE:NAME" in refusal(sparse_run, "two.npz", MATRIX)
    assert "mean 'layer.bias'?" in refusal(sparse_run, "w.safetensors:layer.bais", MATRIX)


TENSOR = {"dtype": "F64", "shape": [2, 2], "data_offsets": [0, 32]}
FAULTS = {
    "cut.npy": (npy(np.eye(3))[:-1], MATRIX, "3x3 needs 72 bytes, but 71 follow"),
    "head.npy": (npy(np.eye(3))[:20], MATRIX, "header is cut off"),
    "claim.npy": (header_alone((2**40, 2**20)), MATRIX, "more than 2^63 bytes"),
    "text.npy": (b"1 2 3 4 5 6", MATRIX, "expected a NumPy array"),
    "pickle.npy": (npy(np.array([[{}]])), MATRIX, "pickled"),
    "words.npy": (npy([["a"]]), MATRIX, "expected numbers"),
    "rank.npy": (npy([1.0]), MATRIX, "expected tensor<?x?xf64>, found the shape 1"),
    "half.npy": (
        npy(np.array([[1, 2.5], [3, 4]], order="F")),
        "tensor<?x?xi64>",
        "(0, 1): 2.5 has",
    ),
    "large.npy": (npy(np.array([2**63], np.uint64)), "tensor<?xi64>", "does not fit i64"),
    "mask.npy": (npy([True, False]), "tensor<?xi64>", "use nonzero"),
    "complex.npy": (npy([[1, 2j]]), MATRIX, "element (0, 1): the imaginary part 2"),
    "cut.npz": (csr()[:-30], CSR, "cut off or damaged"),
    "checksum.npz": (
        csr().replace(np.float64(2).tobytes(), bytes(8)),
        CSR,
        "'data': it is damaged",
    ),
    "falls.npz": (csr(indptr=[0, 3, 2]), CSR, "'indptr' falls at position 2"),
    "length.npz": (csr(data=[1.0]), CSR, "expected the shape 2 for the array 'data', found 1"),
    "column.npz": (csr(indices=[0, 7]), CSR, "7"),
    "lil.npz": (csr(format="lil"), CSR, "found 'lil'"),
    "cut.safetensors": (safetensors({"a": TENSOR}, bytes(31)), MATRIX, "cut off"),
    "span.safetensors": (safetensors({"a": TENSOR | {"shape": [9, 9]}}, bytes(32)), MATRIX, "648"),
    "claim.safetensors": (bytes([255] * 8) + b"{}", MATRIX, "header claims"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_faults_are_named(sparse_run, name):
    data, type_, message = FAULTS[name]
    (sparse_run.folder / name).write_bytes(data)
    assert message in refusal(sparse_run, name, type_).partition(f"{name}: ")[2]


def test_an_archive_may_not_expand_past_the_memory_limit(sparse_run):
    (sparse_run.folder / "a.npz").write_bytes(npz(zipfile.ZIP_DEFLATED, a=np.zeros((1024, 512))))
    assert "needs 4.0 MiB" in refusal(sparse_run, ("a.npz", "--memory-limit=1M"), MATRIX)
