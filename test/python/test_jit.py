"""When `jit` traces, what it takes and gives, and what its errors say."""

import collections
import dataclasses
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse

from sparse_mlir import Error, Pattern, Sparse, grad, jit, ops, tree_map

X = np.array([1.0, -2.0, 3.0], np.float32)
A = scipy.sparse.csr_array(np.array([[0, 2, 0], [3, 0, 1]], np.float32))


def counted(function):
    """The traced function, and a list that grows with each trace."""
    traces = []

    def counting(*arguments, **keywords):
        traces.append(None)
        return function(*arguments, **keywords)

    return jit(counting), traces


@jit
def doubled(x):
    return 2 * x


def test_one_trace_for_each_rank_layout_and_element_type():
    function, traces = counted(lambda x: x.sum())
    for argument, count in [
        (X, 1),
        (np.ones(50, np.float32), 1),
        (X.astype(np.float64), 2),
        (A.toarray(), 3),
        (A, 4),
        (A.T.tocsr(), 4),
        (A.tocoo(), 5),
        (X[:1], 5),
    ]:
        assert function(argument) == argument.sum()
        assert len(traces) == count


def test_a_number_is_an_argument_of_the_graph():
    function, traces = counted(lambda x, rate, steps: x * rate + steps)
    for rate, steps in [(0.5, 1), (0.25, 2), (-1.0, 3)]:
        result = function(X, rate, steps)
        assert (result.dtype, result.tolist()) == (np.float32, (X * rate + steps).tolist())
    assert len(traces) == 1


@pytest.mark.parametrize(
    ("function", "numbers"),
    [
        (lambda x, n: x if n + 1 > 2 else -x, [1, 2, 1]),
        (lambda x, n: sum([x for _ in range(n)]), [1, 3, 1]),
        (lambda x, n: x[None].sum(n), [0, 1]),
        (lambda x, n: x[::n], [1, -1, 2, np.int64(2), np.int64(-2)]),
        (lambda x, n: x * float(np.copysign(1, float(n))), [0.0, -0.0, np.float32(-0.0)]),
        (lambda x, n: x if n is True else x * n, [True, 2, False, 1.5]),
        (lambda x, n: x * len(n), ["a", "ab", (1, 2, 3)]),
        (lambda x, f: f(x), [abs, lambda x: -x]),
    ],
)
def test_a_number_that_python_reads_is_never_stale(function, numbers):
    traced = jit(function)
    for number in numbers:
        assert traced(X, number).tolist() == function(X, number).tolist()


def test_only_the_numbers_that_python_reads_choose_a_trace():
    function, traces = counted(lambda x, slope, scale: ops.leaky_relu(x, slope) * scale)
    assert function(X, 0.5, 2.0).tolist() == [2, -2, 6]
    before = len(traces)
    assert function(X, 0.5, 4.0).tolist() == [4, -4, 12]
    assert len(traces) == before
    assert function(X, 0.25, 4.0).tolist() == [4, -2, 12]


def test_keywords_and_defaults():
    traces = []

    @jit
    def function(x, scale=2, *, shift=0, **more):
        traces.append(None)
        return x * scale + shift + sum(more.values())

    assert function(X, 3).tolist() == function(scale=3, x=X).tolist() == (3 * X).tolist()
    assert len(traces) == 1
    assert function(X, shift=X, self=1).tolist() == (3 * X + 1).tolist()
    with pytest.raises(TypeError, match="'x'"):
        function(scale=1)


@dataclasses.dataclass(frozen=True)
class Layer:
    weight: object
    name: str

    @jit
    def apply(self, x):
        return self.weight * x


def test_nested_arguments_and_results():
    pair = collections.namedtuple("pair", "first second")

    @jit
    def function(tree):
        layer = tree["layers"][0]
        return {"pair": pair(layer.apply(tree["x"]), None), "layer": [layer, 7]}

    found = function({"x": [1, 2, 3], "layers": [Layer(X, "one")]})
    assert (found["pair"].first.tolist(), found["pair"].second) == ([1, -4, 9], None)
    layer, seven = found["layer"]
    assert (layer.weight.tolist(), layer.name, seven) == (X.tolist(), "one", 7)
    assert Layer(X, "").apply(2).tolist() == [2, -4, 6]
    assert jit(lambda x: (x,))(X)[0].tolist() == X.tolist()
    assert jit(lambda: None)() is None
    assert tree_map(max, {"a": (1, None), "b": 5}, {"b": 2, "a": (3, 0)}) == {
        "a": (3, None),
        "b": 5,
    }


def test_handles(device):
    function = jit(lambda pattern, a: ops.full_like(pattern, 1.0) + a, device=device)
    found = function(Pattern(A), Pattern(A).with_values(A.data))
    assert isinstance(found, Sparse)
    assert found.values.tolist() == [3, 4, 2]


def test_lowered_graph_runs_alone(sparse_run):
    text = jit(lambda a, x, k: grad(lambda x: ((a @ x) ** 2).sum() * k)(x)).lower(A, X, 2)
    assert re.search(r"@main\(%\d+: !sparse.csr<\?x\?xf32>, %\d+: tensor<\?xf32>, ", text)
    inputs = [A.toarray(), X, np.int64(2)]
    (found,) = sparse_run.evaluate(text, inputs, [".npy"])
    assert found.tolist() == (4 * A.T @ (A @ X)).tolist()


def test_pickles_and_threads():
    assert pickle.loads(pickle.dumps(doubled)) is doubled
    assert pickle.loads(pickle.dumps(jit(abs)))(X).tolist() == [1, 2, 3]
    function = jit(lambda x, n: sum([x] * int(n)))
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: function(X, n)[0], range(1, 9))
    assert list(found) == list(range(1, 9))


def line_of(function):
    return f"{__file__}:{function.__code__.co_firstlineno}:"


INDEX = np.array([0, 7])


@pytest.mark.parametrize(
    ("function", "message"),
    [
        # While tracing.
        (lambda x: x @ x.astype("f64"), r"ops.matmul: mixes .* f32 and f64; .* with ops.cast"),
        (lambda x: ops.sum(x, axes=3), r"ops.sum: .*axis 3"),
        (lambda x: ops.values(x), r"ops.values: .*COO or CSR"),
        (lambda x: ops.exp(x, layout="csr"), r"ops.exp: has a sparse result"),
        (lambda x: ops.exp(x, layout="csc"), r"ops.exp: has the layout 'csc'"),
        (lambda x: ops.gather(x, x), r"ops.gather: .*i32 or i64"),
        (lambda x: ops.gather(x, [0], axis=0.5), r"ops.gather: .*'axis'.*an integer"),
        (lambda x: ops.matmul(x, x, reduce='"'), r"ops.matmul: .*one of sum"),
        (lambda x: ops.reshape(x, (1,) * 13), r"ops.reshape: the rank 13"),
        (lambda x: ops.from_dense(x, dense_dims=2), r"ops.from_dense: .*2 dense dimensions"),
        (lambda x: ops.concat([]), r"ops.concat: needs at least one operand"),
        (lambda x: ops.tanh("x"), r"ops.tanh: expected a traced value"),
        (lambda x: x.astype("float7"), r"ops.cast: 'float7' is no element type"),
        (lambda x: x.astype("i8") + 300, r"ops.add: has a number that i8 cannot hold"),
        (lambda x: x & x, r"takes booleans"),
        (lambda x: x[0, 0], r"Value\[...\]: has 2 indices for a value of rank 1"),
        (lambda x: x[0.5], r"Value\[...\]: needs integers"),
        (lambda x: x if x.sum() > 0 else -x, r"used as a Python bool.*ops.cond"),
        (lambda x: [x for _ in range(x.shape[0])], r"used as a Python int.*ops.for_loop"),
        (lambda x: float(x.sum()), r"used as a Python float"),
        (lambda x: np.asarray(x), r"made a NumPy array"),
        (lambda x: list(x), r"length .* is not known"),
        (lambda x: ops.leaky_relu(x, x[0]), r"cannot be the attribute 'slope'"),
        (lambda x: x.__setitem__(0, 1), r"cannot be changed in place"),
        (lambda x: object(), r"the function's result: expected a traced value"),
        (lambda x: grad(abs)(x), r"grad: needs the function's first result to be real and of rank"),
        (lambda x: grad(sum)((x[0], 1)), r"grad: cannot differentiate for argument 0\[1\]"),
        (lambda x: grad(ops.sum, wrt=1)(x), r"grad: has 1 in wrt"),
        (lambda x: ops.for_loop(2, lambda i, s: s.sum(), x), r"for_loop: needs state to keep its"),
        (lambda x: ops.for_loop(2, lambda i, s: s[0], (x, x)), r"must be like \(\*, \*\)"),
        (lambda x: ops.for_loop(0.5, lambda i, s: s, x), r"for_loop: .*one integer"),
        (lambda x: ops.cond(x > 0, lambda: x, lambda: x), r"cond: needs its test to be one"),
        (lambda x: ops.cond(True, lambda: x, lambda: x > 0), r"cond: needs its branches"),
        # When the graph runs.
        (lambda x: x + x[1:], r"ops.add: .*3.*2"),
        (lambda x: x[None] @ x[None], r"ops.matmul: .*3"),
        (lambda x: ops.gather(x, INDEX), r"ops.gather: .*7"),
        (lambda x: x[INDEX], r"Value\[...\]: .*7"),
        (lambda x: (x * x[:, None])[INDEX * 0, INDEX // 2], r"Value\[...\]: .*3"),
        (lambda x: x[x[1:] > 0], r"Value\[...\]: .*2.*3"),
        (lambda x: x.squeeze(0), r"Value.squeeze: .*3"),
        (lambda x: grad(lambda x: ops.gather(x, INDEX).sum())(x), r"ops.gather: .*7"),
        (lambda x: ops.for_loop(2, lambda i, s: s + x[i + 2], x), r"Value\[...\]: .*3"),
    ],
)
def test_errors_name_the_users_line_and_op(function, message):
    with pytest.raises(Error, match=message) as caught:
        jit(function)(X)
    first, quoted = str(caught.value).split("\n")
    assert first.startswith(line_of(function))
    assert first.count("error: ") == 1
    assert not re.search(r"\b(sparse|plan|runtime|scf|arith)\.\w", first)
    assert "(lambda x: " in quoted


def test_errors_name_the_argument():
    function = jit(lambda x, options: x)
    with pytest.raises(Error, match=r"argument options\['a'\]: cannot trace a set"):
        function(X, {"a": {1}})
    with pytest.raises(Error, match=r"argument options\[1\]: .*64 bits"):
        function(X, (1, 2**70))
    with pytest.raises(Error, match=r"argument x: graphs have no element type for object"):
        function(np.array([None]), None)


def test_leaked_values():
    leaked = []
    jit(lambda x: leaked.append(x + 1))(X)

    def leaks_from_a_branch(x):
        ops.cond(x[0] > 0, lambda: leaked.append(x + 1))
        return leaked[-1]

    for use in (
        lambda: leaked[0] + 1,
        lambda: leaked[0].shape,
        lambda: doubled(leaked[0]),
        lambda: jit(lambda x: x + leaked[0])(X),
        lambda: jit(lambda: leaked[0])(),
        lambda: jit(leaks_from_a_branch)(X),
    ):
        with pytest.raises(Error, match=r"value from .*test_jit.py:\d+:\d+ has leaked"):
            use()
    with pytest.raises(Error, match=r"only within a function under sparse_mlir\.jit"):
        ops.tanh(X)
    assert doubled(X).tolist() == [2, -4, 6]


def test_assembly_sees_coordinates_change_in_place(device):
    """The pattern of an earlier call is used again only if every coordinate is equal."""
    rng = np.random.default_rng(0)
    coordinates, values = rng.integers(50, size=(2, 3000)), rng.normal(size=3000)
    in_graph = jit(lambda at: ops.from_coo(at, values, (50, 50)).to_dense(), device=device)
    to_dense = jit(lambda a: a.to_dense(), device=device)
    for place in (1, 1, 2, 2999):
        coordinates[1, place] = (coordinates[1, place] + 1) % 50
        want = scipy.sparse.coo_array((values, coordinates), (50, 50)).toarray()
        for _ in range(3):
            np.testing.assert_allclose(in_graph(coordinates), want, atol=1e-12)
            given = Pattern.from_coo(coordinates, (50, 50)).with_values(values)
            np.testing.assert_allclose(to_dense(given), want, atol=1e-12)
    coordinates[0, 1] += 2**32
    with pytest.raises(Error, match="out of range"):
        in_graph(coordinates)
