"""NumPy arrays, SciPy's sparse arrays, and handles of patterns."""

import pickle

import ml_dtypes
import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from support.python_graphs import PRODUCT, identity, unary

from sparse_mlir import Error, Pattern, Sparse

DTYPES = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
    "i1": np.bool,
    "i8": np.int8,
    "ui8": np.uint8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "complex<f32>": np.complex64,
    "complex<f64>": np.complex128,
}
X = np.arange(18.0).reshape(6, 3)


def matrix(seed=0):
    return scipy.sparse.random_array((4, 6), density=0.5, format="csr", rng=seed)


@pytest.mark.parametrize("element", DTYPES)
def test_element_types_come_back(compile_graph, device, element):
    x = np.array([[1, 0, 1]], DTYPES[element])
    y = compile_graph(identity(f"tensor<?x3x{element}>")).main(x)
    assert_array_equal(y, x, strict=True)


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("layout", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
def test_every_scipy_format(compile_graph, device, layout, kind):
    a = getattr(scipy.sparse, f"{layout}_{kind}")(matrix())
    assert_allclose(compile_graph(PRODUCT).main(a, X), matrix().toarray() @ X)


def test_unsorted_and_repeated_entries_add_up(compile_graph, device):
    a = scipy.sparse.csr_array(([1.0, 2, 4, 0], [5, 1, 5, 2], [0, 3, 3, 4]), (3, 6))
    for given in (a, a.tocoo()):
        back = compile_graph(identity("!sparse.csr<?x?xf64>")).main(given)
        assert [list(part) for part in (back.data, back.indices, back.indptr)] == [
            [2, 5, 0],
            [1, 5, 2],
            [0, 2, 2, 3],
        ]
    assert list(a.indices) == [5, 1, 5, 2]


@pytest.mark.parametrize("kind", ["tensor<?xi8>", "!sparse.coo<?xi8>"])
def test_repeats_that_would_wrap_are_refused(compile_graph, device, kind):
    main = compile_graph(identity(kind)).main
    assert main(scipy.sparse.coo_array(([100, 27], ([0, 0],)))).sum() == 127
    with pytest.raises(Error, match="i8, but found 200"):
        main(scipy.sparse.coo_array(([100, 100], ([0, 0],))))


@pytest.mark.parametrize("layout", ["csr", "csc", "bsr"])
def test_spare_room_after_the_last_entry_is_not_read(compile_graph, device, layout):
    a = matrix().asformat(layout)
    a.indices = np.append(a.indices, np.array([99, -1], a.indices.dtype))
    a.data = np.concatenate([a.data, np.full_like(a.data[:2], np.nan)])
    room = len(a.data)
    assert_allclose(compile_graph(PRODUCT).main(a, X), matrix().toarray() @ X)
    assert_array_equal(compile_graph(identity("tensor<?x?xf64>")).main(a), matrix().toarray())
    assert Pattern(a).nnz == a.nnz
    assert len(a.data) == room


def test_masks_are_no_coordinates_but_may_be_values(compile_graph):
    mask = np.array([[True, False], [False, True]])
    with pytest.raises(Error, match="nonzero"):
        Pattern.from_coo(mask, (2, 2))
    assert_array_equal(compile_graph(identity("tensor<?x?xi8>")).main(mask), np.eye(2))
    assert_array_equal(compile_graph(identity("!sparse.csr<?x?xi64>")).main(mask).toarray(), mask)


def test_dense_and_sparse_stand_for_each_other(compile_graph, device):
    a = matrix()
    y = compile_graph(PRODUCT).main(a.toarray(), scipy.sparse.coo_array(X))
    assert_allclose(y, a.toarray() @ X)


def test_other_ranks_and_blocks(compile_graph, device):
    cube = np.random.default_rng(0).integers(2, size=(2, 3, 4)).astype(np.float32)
    batch = compile_graph(identity("!sparse.csr<?x?x?xf32>")).main(scipy.sparse.coo_array(cube))
    assert_array_equal(batch.toarray(), cube)
    cube[1, 2] = 0
    hybrid = compile_graph(identity("!sparse.coo<?x?x4xf32, dense_dims = 1>")).main(cube)
    assert hybrid.shape == (2, 3, 4)
    assert_array_equal(hybrid.pattern.coordinates(), np.nonzero(cube.any(-1)))
    assert_array_equal(hybrid.values, cube[cube.any(-1)])


def test_empty_values(compile_graph, device):
    main = compile_graph(PRODUCT).main
    assert_array_equal(main(scipy.sparse.csr_array((4, 6)), X), np.zeros((4, 3)))
    assert main(scipy.sparse.csr_array((0, 6)), X[:, :0]).shape == (0, 0)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "disguise",
    [
        np.asfortranarray,
        lambda x: np.repeat(x[::-1], 2, axis=0)[::-2],
        read_only,
        misaligned,
        lambda x: x.astype(">f8"),
        lambda x: x.astype(np.uint16),
        lambda x: x.astype(np.complex64),
        np.ndarray.tolist,
    ],
)
def test_any_array_is_converted(compile_graph, device, disguise):
    assert_array_equal(compile_graph(unary("negate", "tensor<?x?xf64>")).main(disguise(X)), -X)


@pytest.mark.parametrize(
    ("element", "value", "message"),
    [
        ("i32", [1, 2.5], r"i32, but found 2.5 at \[1\]"),
        ("i32", [np.nan], "found nan"),
        ("i8", [128], "found 128"),
        ("ui8", [-1], "found -1"),
        ("i64", [2.0**63], "found 9.22"),
        ("i64", np.array([2**63], np.uint64), "found 9223372036854775808"),
        ("i1", [0, 2], "found 2"),
        ("f32", [1j], "found 1j"),
        ("f32", [np.inf, 1e40], r"f32, but found 1e\+40 at \[1\]"),
        ("f16", [70000], "found 70000"),
        ("bf16", [-1e39], "found -1e"),
        ("complex<f32>", [1e40j], "found 1e"),
        ("i64", [True, False], "found booleans.*nonzero"),
        ("i32", np.array([True]), "found booleans.*nonzero"),
        ("i32", scipy.sparse.coo_array([True]), "found booleans.*nonzero"),
        ("f32", ["1"], "expected numbers"),
        ("f32", None, "found None"),
        ("f32", [[1], [2, 3]], "cannot make an array"),
        ("f32", [[1]], r"expected tensor<\?xf32>, but found tensor<1x1xf32>"),
    ],
)
def test_lossy_conversions_are_refused(compile_graph, element, value, message):
    with pytest.raises(Error, match=f"<graph>:1:1: error: argument 0: .*{message}"):
        compile_graph(identity(f"tensor<?x{element}>")).main(value)


def test_numbers(compile_graph, device):
    module = compile_graph("""
        func.func @swap(%x: f32, %n: index) -> (index, f32) { return %n, %x : index, f32 }
        func.func @"do.nothing"() { return }""")
    assert module.swap(np.inf, 3.0) == (3, np.inf)
    assert module.swap(True, True) == (1, 1)
    assert module["do.nothing"]() is None
    assert list(module) == ["swap", "do.nothing"]


def test_arguments_are_never_written_and_results_are_the_callers(compile_graph, device):
    module = compile_graph("""
        !t = tensor<2xf32>
        func.func @main(%x: !t) -> (!t, !t, !t, !t) {
          %constant = arith.constant dense<[1.0, 2.0]> : !t
          %y = sparse.negate %x : !t
          return %y, %y, %x, %constant : !t, !t, !t, !t
        }""")
    x = np.array([3, 4], np.float32)
    for _ in range(2):
        for result, expected in zip(
            module.main(x), [[-3, -4], [-3, -4], [3, 4], [1, 2]], strict=True
        ):
            assert list(result) == expected
            result[:] = 0
    assert list(compile_graph(unary("negate", "tensor<2xf32>")).main(x)) == [-3, -4]
    assert list(x) == [3, 4]


def test_changes_in_place_are_seen(compile_graph, device):
    main, a = compile_graph(PRODUCT).main, matrix()
    main(a, X)
    a.data *= 2
    assert_allclose(main(a, X), a.toarray() @ X)
    a.indices[:] = 5 - a.indices
    assert_allclose(main(a, X), a.toarray() @ X)
    a.indptr[1] = a.indptr[2]
    assert_allclose(main(a, X), a.toarray() @ X)


def test_changing_a_results_indices_changes_no_pattern(compile_graph, device):
    main, a = compile_graph(identity("!sparse.csr<?x?xf64>")).main, matrix()
    main(a).indices[:] = 0
    assert_array_equal(main(a).toarray(), a.toarray())


def test_handle_keeps_its_indices_and_reads_its_values_anew(compile_graph, device):
    main = compile_graph(PRODUCT).main
    coordinates, values = np.array([[1, 0, 1], [2, 5, 2]]), np.array([1.0, 2, 4])
    a = Pattern.from_coo(coordinates, (2, 6)).with_values(values)
    coordinates[:] = 0
    assert_array_equal(main(a, X), [2 * X[5], 5 * X[2]])
    values[0] = -1
    assert_array_equal(main(a, X), [2 * X[5], 3 * X[2]])
    assert list(a.coalesce().values) == [2, 3]


def test_handles_give_handles(compile_graph, device):
    a = matrix()
    negate = compile_graph(unary("negate", "!sparse.coo<?x?xf64>")).main
    result = negate(Pattern(a).with_values(a.data))
    assert isinstance(result, Sparse)
    assert_array_equal(result.to_csr().toarray(), -a.toarray())
    assert_array_equal(negate(pickle.loads(pickle.dumps(result))).to_coo().toarray(), a.toarray())
    pattern = compile_graph(identity("!sparse.pattern<csr, ?x?>")).main(a)
    assert_array_equal(pattern.coordinates(), a.tocoo().coords)


@pytest.mark.parametrize(
    ("a", "message"),
    [
        (Pattern.from_coo([[0], [6]], (4, 6)).with_values([1]), "coordinate 6 .* size 6"),
        (Pattern.from_coo([0, 1], (4, 6)).with_values([1]), "coordinates of rank 2"),
        (Pattern.from_coo([[0], [0]], (4, -6)).with_values([1]), "cannot be negative"),
        (Pattern.from_csr([0, 2], [1], (1, 6)).with_values([1]), "offsets must end"),
        (Pattern.from_csr([0, 1], [1], (1, 6)).with_values([1, 2]), "each of 1 entries"),
        (Pattern.from_csr([0, 1], [1], (1, 6)).with_values([[1]]), "dense_dims = 1"),
        (Pattern.from_csr([0, 1], [1], (1, 6)), "found a Pattern"),
    ],
)
def test_bad_handles(compile_graph, device, a, message):
    with pytest.raises(Error, match=f"argument 0: .*{message}"):
        compile_graph(PRODUCT).main(a, X)
