"""Operators, methods and indexing of traced values, against the same expression in NumPy."""

import contextlib

import numpy as np
import pytest
import scipy.sparse

import sparse_mlir
from sparse_mlir import jit, ops

RNG = np.random.default_rng(0)
DENSE = {
    "x": RNG.normal(size=(4, 5)).astype(np.float32),
    "y": RNG.normal(size=(5,)).astype(np.float32),
    "t": RNG.normal(size=(3, 4, 5)),
    "n": np.array([-7, -3, 0, 4, 9]),
    "i": np.array([2, 0, -1]),
    "j": np.array([[1], [3]], np.int32),
    "rows": np.array([True, False, True, True]),
    "k": 2,
    "s": 0.3,
}
A = scipy.sparse.random_array((4, 5), density=0.5, format="csr", dtype=np.float32, rng=RNG)


def evaluate(expressions, values, device):
    """All in one graph, as compiling takes the time."""
    scope = {"ops": ops, "np": np}
    function = jit(lambda names: [eval(each, scope, names) for each in expressions], device=device)
    return function(values)


def check(expressions, device, values=DENSE):
    """An expression may be followed by `;` and NumPy's for it."""
    pairs = [(line.split(";") * 2)[:2] for line in expressions.strip().splitlines()]
    filled = {name: x.toarray() if scipy.sparse.issparse(x) else x for name, x in values.items()}
    found = evaluate([ours.strip() for ours, _ in pairs], values, device)
    for (ours, theirs), got in zip(pairs, found, strict=True):
        want = np.asarray(eval(theirs.strip(), {"np": np}, filled))
        got = got.toarray() if scipy.sparse.issparse(got) else got
        assert got.shape == want.shape, ours
        assert got.dtype.kind == want.dtype.kind, ours
        np.testing.assert_allclose(got, want, rtol=2e-5, atol=1e-6, err_msg=ours)


def test_operators(device):
    check(
        """
        x + y - 1
        2 - x * 3 / y
        1 / x + (-x) ** 2 + 2 ** x + abs(+x)
        x @ y
        x.T @ x
        np.ones((2, 4), np.float32) @ x
        np.float32(2) * x + np.arange(5)
        x * [1, 2, 3, 4, 5]
        x @ [1, 2, 3, 4, 5]
        x * 2j
        n / 2
        n * 0.5
        n // 2
        n // -2
        n % 4
        n % -4
        20 // (n + 1)
        x // 0.3
        x % -0.7
        ~n
        (x > 0) & (y <= 0.5) | (x == y) ^ ~(x != 0)
        (0 < x) * x + (n >= 0)
        x * s + k
        k ** -1 + k / 4 + k // 3
        x / x.shape[0] ** 0.5
        ops.maximum(x, -np.inf) + ops.where(x > 0, 1.0, 0) ; x + (x > 0)
        ops.where(x > 0, x, np.nan) ; np.where(x > 0, x, np.nan)
        """,
        device,
    )


def test_methods(device):
    check(
        """
        x.sum()
        (x > 0).sum(1)
        (x > 0).mean()
        t.mean((0, 2), keepdims=True)
        t.max(dim=1, keepdim=True) ; t.max(1, keepdims=True)
        t.min(-1) + t.prod(2)
        x.norm(dim=1) ; np.linalg.norm(x, axis=1)
        (x > 1).any(1)
        (x > -1).all(0)
        x.argmax(1)
        x.argmin(0) + n.argmin()
        t.var((0, 2), ddof=1) + t.std() + n.var()
        x.t().matmul(x).double() ; x.T @ x
        x.cumsum()
        (x > 0).cumsum(1)
        x.softmax(0) ; np.exp(x) / np.exp(x).sum(0)
        x.clip(-0.5, 0.5) + x.clip(None, 0.1) + x.clip(0.2)
        x.exp().sqrt().tanh() ; np.tanh(np.sqrt(np.exp(x)))
        ops.sqrt(abs(n)) ; np.sqrt(abs(n))
        t.T
        t.mT
        t.transpose(1, 2, 0)
        t.transpose(0, 2) ; t.swapaxes(0, 2)
        t.reshape(-1, 6)
        t.reshape((t.shape[0], -1, k))
        t.flatten(1) ; t.reshape(3, 20)
        x.unsqueeze(1).unsqueeze(-1).squeeze(1) ; x[..., None]
        t.numel() + t.size(1) ; t.size + 4
        x.astype(np.int32)
        ops.stack([y, 2 * y], 1) ; np.stack([y, 2 * y], 1)
        ops.concat([x, x], 1) ; np.concatenate([x, x], 1)
        ops.einsum("ij,j->i", x, y) ; x @ y
        ops.zeros((k, 2)) + ops.ones(2) + ops.arange(2) + ops.full((2, 1), s) ; [[1.3, 2.3]] * 2
        ops.broadcast(y, ops.shape(x)) ; np.broadcast_to(y, x.shape)
        ops.eye(k) ; np.eye(2)
        ops.diagonal(x) ; np.diagonal(x)
        """,
        device,
    )


def test_indexing(device):
    check(
        """
        t[1]
        t[-1, 2, 3]
        t[k]
        t[1:, :-1, ::2]
        t[::-1, 3:0:-2]
        t[:k, k:]
        t[..., 0]
        t[None, :, None, ..., None]
        t[i]
        t[:, j]
        t[[0, 2], 1:3]
        t[i, j]
        t[:, j, i]
        t[i, :, j]
        t[0, :, i]
        t[:, 0, i]
        t[i, None, j]
        t[:, rows]
        t[:, x > 0]
        t[t > 0]
        x[rows, i]
        t[[]]
        """,
        device,
    )


def test_sparse_values(device):
    check(
        """
        a @ y
        a.T @ x
        a @ a.T
        a + x
        1 - a
        a * x / 2
        a ** 2 - a
        a == 0
        (a > 0.5) * a
        ops.maximum(a, 0.5) ; np.maximum(a, 0.5)
        a.sum(1)
        a / (1 + a.sum(1, keepdims=True))
        a.sum(1)[:, None] * a * a.sum(0)
        a.sum(1)[:, None] * x
        a[1]
        a[i]
        a[1:3, ::2]
        a[rows]
        a[i, i]
        a[1, 2]
        a.reshape(2, -1)
        (a[..., None] * y).to_dense() ; a[..., None] * y
        a.with_values(a.values() + 1) ; a + (a != 0)
        a.nnz ; np.count_nonzero(a)
        (a > 0.5).any(1)
        (a > 0).all()
        """,
        device,
        DENSE | {"a": A},
    )


def traced_types(expressions, values):
    found = {}

    def function(names):
        found.update({each: eval(each, {"ops": ops, "np": np}, names) for each in expressions})

    jit(function).lower(values)
    return found


def test_default_layouts_are_pytorchs():
    layouts = {
        "a + x": "dense",
        "a + 1": "dense",
        "x / a": "dense",
        "a @ y": "dense",
        "a.sum()": "dense",
        "a == 0": "dense",
        "ops.diagonal(y)": "dense",
        "a + a": "csr",
        "a * x": "csr",
        "a / 2": "csr",
        "a > 0": "csr",
        "a @ a.T": "csr",
        "ops.tanh(a)": "csr",
        "a.softmax(1)": "csr",
        "a.sum(1)": "coo",
        "ops.from_dense(x)": "coo",
        "ops.add(a, x, layout='csr')": "csr",
        "ops.tanh(a, layout='coo')": "coo",
        "ops.exp(a, layout='dense')": "dense",
        "a.sum(1, layout='dense')": "dense",
    }
    found = traced_types(layouts, DENSE | {"a": A})
    assert {each: value.layout for each, value in found.items()} == layouts


def test_element_types_are_promoted_as_in_pytorch():
    torch = pytest.importorskip("torch")
    dtypes = [torch.bool, torch.uint8, torch.int8, torch.int32, torch.int64, torch.bfloat16]
    dtypes += [torch.float16, torch.float32, torch.float64, torch.complex64, torch.complex128]
    operands = [torch.ones(shape, dtype=dtype) for shape in ((), (2,)) for dtype in dtypes]
    values = {f"v{i}": each for i, each in enumerate([*operands, 2, 2.5, 2j])}
    products = [f"{a} * {b}" for a in list(values)[: len(operands)] for b in [*values, "3", "0.5"]]
    for expression, value in traced_types(products, values).items():
        a, _, b = expression.split()
        want = str(torch.result_type(values[a], eval(b, values.copy()))).removeprefix("torch.")
        # Graphs have no complex numbers of 16-bit parts.
        assert value.dtype.name == want.replace("complex32", "complex64").replace("bc", "c")


def test_sizes_keep_the_precision_of_python_numbers(device):
    x = np.ones(3)
    assert jit(lambda x: x * x.shape[0] ** -0.5, device=device)(x)[0] == pytest.approx(
        3**-0.5, 1e-15
    )


def test_numbers_keep_their_range_beside_16_bits(device):
    x = np.full(100_000, 1000, np.float16)
    found = jit(lambda x: (x / x.shape[0], x * 1e-8), device=device)(x)
    assert [(each.dtype, each[0]) for each in found] == [
        (np.float16, np.float16(want)) for want in (1e-2, 1e-5)
    ]


def test_rows_are_unpacked(device):
    @jit(device=device)
    def differences(edges):
        source, target = edges
        return source - target

    assert differences(np.array([[5, 7], [1, 2]])).tolist() == [4, 5]
    with pytest.raises(sparse_mlir.Error, match="source, target = edges"):
        differences(np.zeros((3, 2), np.int64))


def test_constants_keep_their_bits_and_layouts(device):
    odd = np.array([np.nan, -np.inf, -0.0, 1e-45], np.float32)
    flags = np.arange(20) % 3 == 0
    pattern = sparse_mlir.Pattern(A)

    @jit(device=device)
    def function(y):
        return odd, flags, np.zeros((0, 2)), A @ y, A * y, ops.with_values(pattern, A.data) @ y

    y = DENSE["y"]
    same, mask, empty, product, scaled, again = function(y)
    assert (same.tobytes(), mask.tolist(), empty.shape) == (odd.tobytes(), flags.tolist(), (0, 2))
    np.testing.assert_allclose([product, again], [A @ y] * 2, rtol=1e-5)
    np.testing.assert_allclose(scaled.toarray(), A.toarray() * y)


def test_ops_without_a_record(device, capfd):
    @jit(device=device)
    def function(x, seed, want):
        ops.print(x.sum(), label='a "label"\n')
        ops.expect_close(x.sum(), want, atol=0.5)
        uniform = ops.random_uniform(ops.fold_seed(seed, 1), x.shape, low=2, high=3, dtype=float)
        return uniform, ops.random_normal(seed, 4000), ops.dropout(x, seed, rate=0.75)

    x = np.ones(4000, np.float32)
    uniform, normal, dropped = function(x, 7, 4000)
    assert 'a "label"\n' in capfd.readouterr().err
    assert uniform.dtype == np.float64
    assert 2 <= uniform.min() < 2.01 < 2.99 < uniform.max() < 3
    assert abs(normal.mean()) < 0.1
    assert abs(normal.std() - 1) < 0.1
    assert set(dropped) == {0, 4}
    assert abs(dropped.mean() - 1) < 0.15
    assert not np.array_equal(function(x, 8, 4000)[0], uniform)
    with pytest.raises(sparse_mlir.Error, match=r"ops\.expect_close"):
        function(x, 7, 4001)


def test_random_indices(device):
    rng = np.random.default_rng(1)
    items = [
        "0",
        "-1",
        "k",
        ":",
        ":",
        "1:",
        "::-2",
        "-9:k",
        "None",
        "...",
        "i",
        "j[:, 0, None] - 1",
    ]
    items += ["[True, False, True]", "[1]"]
    values = DENSE | {"u": rng.normal(size=(3, 3, 3, 3))}
    expressions = []
    while len(expressions) < 60:
        expression = f"u[{', '.join(rng.choice(items, rng.integers(1, 6)))}]"
        with contextlib.suppress(IndexError):
            eval(expression, values.copy())
            expressions.append(expression)
    check("\n".join(expressions), device, values)
