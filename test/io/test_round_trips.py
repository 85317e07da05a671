"""What is written reads back to the same bits, and is what NumPy and SciPy read."""

import gzip
import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support import graph, values
from support.files import assert_same, convert, from_scipy, identity, read_all
from support.values import DTYPES, Sparse

SUFFIXES = ["mtx", "mtx.gz", "npy", "npz", "csv", "tsv.gz", "txt", "tns", "safetensors", "literal"]


def random_bits(rng, shape, dtype):
    """Any finite numbers of the type but 0, from the subnormal to the largest."""
    if dtype == np.bool_:
        return np.ones(shape, dtype)
    array = rng.integers(1, 256, (*shape, dtype.itemsize), np.uint8).view(dtype).reshape(shape)
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(array), array, np.ones((), dtype))


def samples(dtype):
    rng = np.random.default_rng(1)

    def sparse(shape, rank, layout="coo", density=0.4):
        mask = rng.random(shape[:rank]) < density
        mask[-1:] = False
        return Sparse.at(mask, random_bits(rng, shape, dtype), layout)

    dense = [random_bits(rng, shape, dtype) for shape in [(), (5,), (3, 4), (2, 3, 2), (0, 3)]]
    matrices = [sparse((6, 5), 2), sparse((6, 5), 2, "csr"), sparse((3, 4), 2, "csr", 0)]
    others = [sparse((9,), 1), sparse((3, 4, 5), 3, "csr"), sparse((5, 3), 1), sparse((4, 4, 2), 2)]
    return dense + matrices + others


def holds(suffix, value):
    if suffix.startswith("mtx"):
        return value.ndim <= 2
    if suffix == "safetensors":
        return value.dtype != np.complex128
    return value.ndim > 0 or suffix not in ("npz", "tns")


def test_every_type_survives_every_format(sparse_run):
    originals = [value for dtype in DTYPES.values() for value in samples(dtype)]
    sources = [values.save(sparse_run.folder / f"in{i}", v) for i, v in enumerate(originals)]
    # A function of a thousand arguments is slow to compile, so the formats take turns.
    for turn in range(2):
        jobs, wanted = [], []
        for i, (source, value) in enumerate(zip(sources, originals, strict=True)):
            for suffix in SUFFIXES[(i // 12 + turn) % 5 :: 5]:
                if holds(suffix, value):
                    jobs.append((source, graph.type_of(value), f"out{i}.{suffix}"))
                    wanted.append(value)
        written = convert(sparse_run, jobs)
        again = read_all(sparse_run, [(p, job[1]) for p, job in zip(written, jobs, strict=True)])
        for got, want, job in zip(again, wanted, jobs, strict=True):
            assert_same(got, want.astype(got.dtype), job)


@pytest.mark.parametrize("name", ["f16", "bf16"])
def test_every_half_is_printed_so_that_it_reads_back(sparse_run, name):
    every = np.arange(1 << 16, dtype=np.uint16).view(DTYPES[name]).astype(np.float32)
    np.save(sparse_run.folder / "every.npy", every)
    printed = sparse_run(identity(f"tensor<?x{name}>"), "--input=every.npy").stdout
    sparse_run(identity(f"tensor<?x{name}>"), "--input=-", "--output=back.npy", stdin=printed)
    back = np.load(sparse_run.folder / "back.npy").astype(np.float32)
    np.testing.assert_array_equal(back, every)
    assert np.signbit(back[1 << 15])


def test_stored_zeros_and_patterns_survive(sparse_run):
    suffixes = ["mtx", "npz", "csv", "tns", "literal"]
    cases = [
        ("3x4{(0, 1): 0, (1, 2): -0, (1, 3): nan}", "!sparse.csr<?x?xf32>"),
        ("3x4{(0, 1), (1, 2)}", "!sparse.pattern<coo, ?x?>"),
    ]
    jobs = [(*case, f"{i}.{suffix}") for i, case in enumerate(cases) for suffix in suffixes]
    inputs = [f"--input={path}" for path in convert(sparse_run, jobs)]
    printed = sparse_run(identity(*(job[1] for job in jobs)), *inputs).stdout
    assert printed.splitlines() == [job[0] for job in jobs]


def test_scipy_and_numpy_read_what_is_written(sparse_run):
    rng = np.random.default_rng(2)
    # Long enough for several threads.
    matrix = scipy.sparse.random_array((400, 300), density=0.3, rng=rng, dtype=np.complex128)
    cube = scipy.sparse.random_array((4, 5, 6), density=0.3, rng=rng)
    table = rng.normal(size=(300, 70))
    scipy.sparse.save_npz(sparse_run.folder / "matrix.npz", matrix)
    scipy.sparse.save_npz(sparse_run.folder / "cube.npz", cube)
    np.save(sparse_run.folder / "table.npy", table)
    csr, coo, market, cube_npz, cube_tns, array, csv, nonzeros, filled = convert(
        sparse_run,
        [
            ("matrix.npz", "!sparse.csr<?x?xcomplex<f64>>", "csr.npz"),
            ("matrix.npz", "!sparse.coo<?x?xcomplex<f64>>", "coo.npz"),
            ("matrix.npz", "!sparse.csr<?x?xcomplex<f64>>", "a.mtx.gz"),
            ("cube.npz", "!sparse.csr<?x?x?xf64>", "b.npz"),
            ("cube.npz", "!sparse.coo<?x?x?xf64>", "b.tns"),
            ("table.npy", "tensor<?x?xf64>", "c.mtx"),
            ("table.npy", "tensor<?x?xf64>", "c.csv.gz"),
            ("table.npy", "tensor<?x?xf64>", "c.npz"),
            ("cube.npz", "!sparse.coo<?x?x?xf64>", "d.npy"),
        ],
    )
    for path, layout in [(csr, "csr"), (coo, "coo")]:
        assert scipy.sparse.load_npz(path).format == layout
        assert_same(from_scipy(scipy.sparse.load_npz(path)), from_scipy(matrix))
    assert_same(from_scipy(scipy.io.mmread(market, spmatrix=False)), from_scipy(matrix))
    assert_same(from_scipy(scipy.sparse.load_npz(cube_npz)), from_scipy(cube))
    entries = from_scipy(cube)
    assert_same(np.loadtxt(cube_tns), np.vstack([entries.coords + 1, entries.values]).T)
    assert_same(scipy.io.mmread(array, spmatrix=False), table)
    assert_same(np.loadtxt(gzip.decompress(csv.read_bytes()).splitlines(), delimiter=","), table)
    assert_same(scipy.sparse.load_npz(nonzeros).toarray(), table)
    assert_same(np.load(filled), cube.toarray())


def test_several_results_share_a_safetensors_file(sparse_run):
    jobs = [
        ("[1, 2, 3]", "tensor<?xbf16>", "w.safetensors:a.b"),
        ("7", "tensor<i64>", "w.safetensors"),
    ]
    data = convert(sparse_run, jobs)[1].read_bytes()
    length = int.from_bytes(data[:8], "little")
    assert length % 8 == 0
    assert json.loads(data[8 : 8 + length]) == {
        "result1": {"dtype": "I64", "shape": [], "data_offsets": [0, 8]},
        "a.b": {"dtype": "BF16", "shape": [3], "data_offsets": [8, 14]},
    }
    assert (
        data[8 + length :] == np.int64(7).tobytes() + np.array([1, 2, 3], DTYPES["bf16"]).tobytes()
    )
