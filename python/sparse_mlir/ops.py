"""Every op of a graph, for functions under `sparse_mlir.jit`.

Made from `dialects/` by `scripts/op-reference`; do not edit. Attributes are keywords. Where the
type of its result would choose what an op does, `layout`, `dtype` and `dense_dims` choose.
"""

from collections.abc import Sequence
from typing import Any, Literal

from ._tracing.arrays import (
    arange,
    constant,
    full,
    ones,
    ones_like,
    stack,
    where,
    zeros,
    zeros_like,
)
from ._tracing.call import Argument as _Argument
from ._tracing.control import cond, for_loop, while_loop
from ._tracing.derivatives import grad, jacobian, jvp, vjp
from ._tracing.types import DType, Layout
from ._tracing.value import Operand, Value
from ._tracing.value import call as _call
from ._tracing.value import listed as _listed
from ._tracing.value import sizes as _sizes
from ._tracing.value import value_of as _value

__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "add_grad",
    "arange",
    "argmax",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "attention",
    "avg_pool",
    "batch_norm",
    "binary_cross_entropy",
    "broadcast",
    "cast",
    "ceil",
    "clamp",
    "compare",
    "concat",
    "cond",
    "conj",
    "constant",
    "conv",
    "conv_transpose",
    "convert",
    "cos",
    "cosh",
    "cross_entropy",
    "cumsum",
    "diagonal",
    "dim",
    "divide",
    "divide_grad",
    "dropout",
    "eigsh",
    "einsum",
    "elu",
    "erf",
    "exp",
    "expect_close",
    "expm1",
    "eye",
    "factor",
    "floor",
    "fold_seed",
    "for_loop",
    "from_coo",
    "from_csr",
    "from_dense",
    "from_ranges",
    "full",
    "full_like",
    "gather",
    "gather_grad",
    "gelu",
    "grad",
    "grouped_matmul",
    "imag",
    "indices",
    "iota",
    "isnan",
    "jacobian",
    "jvp",
    "knn_graph",
    "layer_norm",
    "leaky_relu",
    "log",
    "log1p",
    "log_softmax",
    "logdet",
    "logsumexp",
    "lstsq",
    "mask_as",
    "masked_matmul",
    "matmul",
    "max",
    "max_pool",
    "maximum",
    "mean",
    "min",
    "minimum",
    "multiply",
    "negate",
    "nnz",
    "norm",
    "ones",
    "ones_like",
    "pattern",
    "pow",
    "print",
    "prod",
    "prune",
    "radius_graph",
    "random_normal",
    "random_uniform",
    "real",
    "relu",
    "relu6",
    "reshape",
    "round",
    "rsqrt",
    "sample_neighbors",
    "scatter_add",
    "segment_reduce",
    "segment_softmax",
    "select",
    "shape",
    "sigmoid",
    "sign",
    "silu",
    "sin",
    "sinh",
    "slice",
    "softmax",
    "softplus",
    "solve",
    "sort",
    "sqrt",
    "square",
    "stack",
    "stop_gradient",
    "subtract",
    "sum",
    "tan",
    "tanh",
    "to_dense",
    "top_k",
    "transpose",
    "unique",
    "values",
    "vjp",
    "where",
    "while_loop",
    "window_mask",
    "with_values",
    "zeros",
    "zeros_like",
]


def abs(x: Operand, *, layout: Layout | None = None) -> Value:
    """Magnitude."""
    return _value("abs", [x], layout=layout, elementwise="All")


def acos(x: Operand, *, layout: Layout | None = None) -> Value:
    """Inverse cosine."""
    return _value("acos", [x], layout=layout, elementwise="Inexact")


def acosh(x: Operand, *, layout: Layout | None = None) -> Value:
    """Inverse hyperbolic cosine."""
    return _value("acosh", [x], layout=layout, elementwise="Inexact")


def add(x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None) -> Value:
    """`x + y`.

    Two sparse operands give the union of their patterns. Sparse and dense give, by the result
    type, a bias on the stored entries or the dense sum.
    """
    return _value("add", [x, y], {"axis": axis}, layout=layout, elementwise="All")


def add_grad(x: Operand, y: Operand, dout: Operand, axis: int = -1) -> tuple[Value, Value]:
    """The gradients of `add`.

    Each has its operand's type and pattern, and is summed over broadcast dimensions. A sparse
    `dout` says that the sum was sparse. An unused result is not computed.
    """
    first, second = _call("add_grad", [x, y, dout], {"axis": axis})
    return first, second


def argmax(
    input: Operand, axis: int | None = None, keep_dims: bool = False, *, dtype: DType = None
) -> Value:
    """The position of the first largest element.

    Absent entries count as 0. Without `axis` it is the position in row-major order.
    """
    return _value("argmax", [input], {"axis": axis, "keep_dims": bool(keep_dims)}, dtype=dtype)


def asin(x: Operand, *, layout: Layout | None = None) -> Value:
    """Inverse sine."""
    return _value("asin", [x], layout=layout, elementwise="Inexact")


def asinh(x: Operand, *, layout: Layout | None = None) -> Value:
    """Inverse hyperbolic sine."""
    return _value("asinh", [x], layout=layout, elementwise="Inexact")


def atan(x: Operand, *, layout: Layout | None = None) -> Value:
    """Inverse tangent."""
    return _value("atan", [x], layout=layout, elementwise="Inexact")


def atan2(
    y: Operand, x: Operand, axis: int | None = None, *, layout: Layout | None = None
) -> Value:
    """The angle of the point `(x, y)`, with the gradient 0 at the origin."""
    return _value("atan2", [y, x], {"axis": axis}, layout=layout, elementwise="Floats")


def atanh(x: Operand, *, layout: Layout | None = None) -> Value:
    """Inverse hyperbolic tangent."""
    return _value("atanh", [x], layout=layout, elementwise="Inexact")


def attention(
    q: Operand,
    k: Operand,
    v: Operand,
    mask: Operand,
    *biases: Operand,
    scale: float | None = None,
    key_bias: Operand = False,
    bias: Operand = False,
) -> Value:
    """`softmax(scale * q @ k^T at the mask's pattern) @ v`.

    The operands are `[..., length, features]`, and their batches broadcast; one mask may
    serve the whole batch. Each flag announces a further operand that is added after scaling:
    `key_bias` is `[..., keys]` and `bias` is `[..., queries, keys]`. A query with no keys
    gives zeros. `scale` defaults to `1 / sqrt(features)`. `key_bias` and `bias` may also be
    the operands themselves.
    """
    return _value(
        "attention",
        [q, k, v, _Argument("own", mask), *biases],
        {"scale": scale, "key_bias": key_bias, "bias": bias},
    )


def avg_pool(
    input: Operand,
    window: int | Sequence[int],
    strides: int | Sequence[int] | None = None,
    padding: int | Sequence[int] | None = None,
    *,
    layout: Layout | None = None,
) -> Value:
    """The mean of the stored sites in each window of `[N, (D,) H, W, C]`, by channel.

    A site is stored if its window holds a stored input. `strides` defaults to `window`.
    """
    return _value(
        "avg_pool",
        [input],
        {"window": window, "strides": strides, "padding": padding},
        layout=layout,
    )


def batch_norm(
    input: Operand,
    scale: Operand,
    bias: Operand,
    mean: Operand = None,
    variance: Operand = None,
    epsilon: float = 1e-5,
) -> Any:
    """`(x - mean) / sqrt(variance + epsilon) * scale + bias`, by the last dimension.

    Gives `(y, mean, variance)`, with the mean and the biased variance of the stored entries,
    or 0 if there are none. Given `mean, variance` too, it uses those and gives `y` alone.
    """
    return _call(
        "batch_norm",
        [
            input,
            scale,
            bias,
            *([] if mean is None else [mean]),
            *([] if variance is None else [variance]),
        ],
        {"epsilon": epsilon},
    )


def binary_cross_entropy(logits: Operand, targets: Operand) -> Value:
    """The mean of `-t * log(sigmoid(x)) - (1 - t) * log(sigmoid(-x))`, without overflow.

    The logits `x` and the targets `t` have one shape. Absent entries count as 0.
    """
    return _value("binary_cross_entropy", [logits, targets])


def broadcast(
    input: Operand, *sizes: int | Value | Sequence[int | Value], layout: Layout | None = None
) -> Value:
    """Stretches a value to a shape.

    A sparse value's entries are stored again in every copy.
    """
    return _value("broadcast", [input, _sizes(sizes)], layout=layout)


def cast(input: Operand, dtype: DType, *, layout: Layout | None = None) -> Value:
    """Converts to the result's element type.

    To an integer it truncates and saturates, and NaN gives 0; to `i1` it tests for non-zero;
    from complex it takes the real part. It also turns a scalar or an `index` into a rank-0
    tensor.
    """
    return _value("cast", [input], dtype=dtype, layout=layout)


def ceil(x: Operand, *, layout: Layout | None = None) -> Value:
    """Rounds up."""
    return _value("ceil", [x], layout=layout, elementwise="Ordered")


def clamp(
    x: Operand,
    low: Operand,
    high: Operand,
    axis: int | None = None,
    *,
    layout: Layout | None = None,
) -> Value:
    """`minimum(maximum(x, low), high)`.

    On a bound `x` shares the gradient with it, or gets none if both bounds are numbers.
    """
    return _value("clamp", [x, low, high], {"axis": axis}, layout=layout, elementwise="Ordered")


def compare(
    x: Operand,
    y: Operand,
    predicate: Literal["eq", "ne", "lt", "le", "gt", "ge"] = "eq",
    axis: int | None = None,
    *,
    layout: Layout | None = None,
) -> Value:
    """`x predicate y`."""
    return _value(
        "compare", [x, y], {"predicate": predicate, "axis": axis}, layout=layout, elementwise="All"
    )


def concat(*inputs: Operand, axis: int = 0, layout: Layout | None = None) -> Value:
    """Joins values along an axis.

    A sparse result needs sparse operands, of any layouts. Along a dense dimension it has the
    union of their patterns. The values may also be one list.
    """
    return _value("concat", [*inputs], {"axis": axis}, layout=layout)


def conj(x: Operand, *, layout: Layout | None = None) -> Value:
    """Complex conjugate."""
    return _value("conj", [x], layout=layout, elementwise="All")


def conv(
    input: Operand,
    weights: Operand,
    strides: int | Sequence[int] | None = None,
    padding: int | Sequence[int] | None = None,
    dilations: int | Sequence[int] | None = None,
    groups: int = 1,
    submanifold: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """Cross-correlation of `[N, (D,) H, W, C]` with weights `[(D,) H, W, C / groups, Cout]`.

    Only the channels of the input are dense. A site is stored if its window holds a stored
    input; `submanifold` keeps the input's pattern and centres the kernel instead.
    """
    return _value(
        "conv",
        [input, weights],
        {
            "strides": strides,
            "padding": padding,
            "dilations": dilations,
            "groups": groups,
            "submanifold": bool(submanifold),
        },
        layout=layout,
    )


def conv_transpose(
    input: Operand,
    weights: Operand,
    like: Operand,
    strides: int | Sequence[int] | None = None,
    padding: int | Sequence[int] | None = None,
    dilations: int | Sequence[int] | None = None,
    groups: int = 1,
    *,
    layout: Layout | None = None,
) -> Value:
    """The way back from a `conv` to the sites of `like`, with weights `[(D,) H, W, C, Cout /
    groups]`.

    It is that `conv`'s gradient for its input, with the last two axes of the weights swapped.
    Of `like` only the pattern and its sizes count. A site that nothing reaches stores 0.
    """
    return _value(
        "conv_transpose",
        [input, weights, _Argument("own", like)],
        {"strides": strides, "padding": padding, "dilations": dilations, "groups": groups},
        layout=layout,
    )


def convert(input: Operand, *, layout: Layout | None = None) -> Value:
    """Changes between COO and CSR."""
    return _value("convert", [input], layout=layout)


def cos(x: Operand, *, layout: Layout | None = None) -> Value:
    """Cosine."""
    return _value("cos", [x], layout=layout, elementwise="Inexact")


def cosh(x: Operand, *, layout: Layout | None = None) -> Value:
    """Hyperbolic cosine."""
    return _value("cosh", [x], layout=layout, elementwise="Inexact")


def cross_entropy(logits: Operand, labels: Operand, ignore_index: int | None = None) -> Value:
    """The mean over the rows of `[N, C]` logits of `-log_softmax` at each row's label.

    Rows with the label `ignore_index` add nothing, and do not count in the mean.
    """
    return _value(
        "cross_entropy", [logits, _Argument("own", labels)], {"ignore_index": ignore_index}
    )


def cumsum(input: Operand, axis: int = 0, *, dtype: DType = None) -> Value:
    """The sum of each element of a tensor and those before it along an axis.

    It adds in the result's type, which may be wider.
    """
    return _value("cumsum", [input], {"axis": axis}, dtype=dtype)


def diagonal(
    input: Operand,
    offset: int = 0,
    *,
    build: bool | None = None,
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """Reads a diagonal of a matrix, or builds the square matrix from one.

    The result's rank says which. A positive `offset` lies above the main diagonal. Leading
    dimensions are a batch, and a hybrid's dense ones come along. A sparse result stores what
    a sparse operand does, or all of a tensor's diagonal. `build` says which; by default a
    vector builds, and anything else is read.
    """
    return _value(
        "diagonal",
        [input],
        {"offset": offset, "build": build},
        layout=layout,
        dense_dims=dense_dims,
    )


def dim(input: Operand, axis: int = 0) -> Value:
    """One size."""
    return _value("dim", [input], {"axis": axis})


def divide(
    x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None
) -> Value:
    """`x / y`.

    A sparse `x` keeps its pattern, and is divided by 0 where a sparse `y` stores nothing.
    Integers truncate, and fail on a divisor of 0.
    """
    return _value("divide", [x, y], {"axis": axis}, layout=layout, elementwise="All")


def divide_grad(
    x: Operand, y: Operand, out: Operand, dout: Operand, axis: int = -1
) -> tuple[Value, Value]:
    """The gradients of `divide`.

    `dx = dout / conj(y)` and `dy = -dout * conj(out / y)`, summed over broadcast dimensions.
    An unused result is not computed.
    """
    first, second = _call("divide_grad", [x, y, out, dout], {"axis": axis})
    return first, second


def dropout(
    input: Operand,
    seed: Operand,
    enabled: Operand = None,
    rate: float = 0.5,
    stream: int = 0,
    *,
    layout: Layout | None = None,
) -> Value:
    """Zeroes each stored value with probability `rate` and scales up the rest.

    The pattern stays. A rank-0 `i1` operand turns it off when false.
    """
    return _value(
        "dropout",
        [
            input,
            _Argument("index", seed),
            *([] if enabled is None else [_Argument("own", enabled)]),
        ],
        {"rate": rate, "stream": stream},
        layout=layout,
    )


def eigsh(
    a: Operand, mass: Operand = None, *, k: int, which: Literal["smallest", "largest"] = "smallest"
) -> tuple[Value, Value]:
    """The `k` smallest eigenvalues of a real symmetric matrix, and their vectors.

    They solve `a x = value x`, or `a x = value mass x` for a positive definite `mass`. The
    values ascend, also if `which` is `largest`, and repeated ones are all found. The vectors
    are `[n, k]`, of unit (mass) norm, each with its first element of largest magnitude
    positive.
    """
    first, second = _call("eigsh", [a, *([] if mass is None else [mass])], {"k": k, "which": which})
    return first, second


def einsum(
    *inputs: Operand,
    equation: str | None = None,
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """NumPy's `einsum`, with an explicit output, of any mix of sparse and dense operands.

    A sparse result stores what stored entries reach. No intermediate is dense where the
    result and the operands are not. The equation may also come first.
    """
    return _value("einsum", [*inputs], {"equation": equation}, layout=layout, dense_dims=dense_dims)


def elu(x: Operand, alpha: float = 1.0, *, layout: Layout | None = None) -> Value:
    """`x` if positive, else `alpha * expm1(x)`."""
    return _value("elu", [x], {"alpha": alpha}, layout=layout, elementwise="Floats")


def erf(x: Operand, *, layout: Layout | None = None) -> Value:
    """The error function."""
    return _value("erf", [x], layout=layout, elementwise="Floats")


def exp(x: Operand, *, layout: Layout | None = None) -> Value:
    """Exponential."""
    return _value("exp", [x], layout=layout, elementwise="Inexact")


def expect_close(got: Operand, want: Operand, atol: float = 1e-8, rtol: float = 1e-5) -> None:
    """Fails the run unless `|got - want| <= atol + rtol * |want|` everywhere."""
    _call("expect_close", [got, _Argument("own", want)], {"atol": atol, "rtol": rtol})


def expm1(x: Operand, *, layout: Layout | None = None) -> Value:
    """`exp(x) - 1`, accurate near 0."""
    return _value("expm1", [x], layout=layout, elementwise="Inexact")


def eye(
    *sizes: int | Value | Sequence[int | Value], layout: Layout | None = None, dtype: DType = None
) -> Value:
    """The identity matrix, dense or sparse."""
    return _value("eye", [_sizes(sizes)], layout=layout, dtype=dtype)


def factor(a: Operand, method: Literal["lu", "cholesky"] = "lu") -> Value:
    """`a` with its factors, for any number of uses by `solve` and `logdet`.

    The result is a `!sparse.factors`, whose derivatives are those of `a`. `method` is `lu` or
    `cholesky`. A singular matrix, or one unfit for the method, is an error.
    """
    return _value("factor", [a], {"method": method})


def floor(x: Operand, *, layout: Layout | None = None) -> Value:
    """Rounds down."""
    return _value("floor", [x], layout=layout, elementwise="Ordered")


def fold_seed(seed: int | Value, value: Operand) -> Value:
    """Hashes a seed and an integer or `index` into a new seed."""
    return _value("fold_seed", [_Argument("count", seed), _Argument("own", value)])


def from_coo(
    coords: Operand,
    values: Operand,
    shape: Sequence[int | Value] | Value,
    *,
    layout: Layout | None = None,
) -> Value:
    """A sparse value from coordinates.

    `coords` is `[sparse rank, nnz]`, in any order; duplicates add up. `shape` includes the
    dense dimensions.
    """
    return _value(
        "from_coo", [_Argument("index", coords), values, _Argument("sizes", shape)], layout=layout
    )


def from_csr(
    offsets: Operand,
    columns: Operand,
    values: Operand,
    shape: Sequence[int | Value] | Value,
    *,
    layout: Layout | None = None,
) -> Value:
    """A sparse value from compressed rows.

    Columns may be unsorted and repeat. A batch's `offsets` run once through all its rows.
    """
    return _value(
        "from_csr",
        [
            _Argument("index", offsets),
            _Argument("index", columns),
            values,
            _Argument("sizes", shape),
        ],
        layout=layout,
    )


def from_dense(
    input: Operand, *, layout: Layout | None = None, dense_dims: int | None = None
) -> Value:
    """Stores the non-zeros, or for a hybrid the blocks that hold one."""
    return _value("from_dense", [input], layout=layout, dense_dims=dense_dims)


def from_ranges(
    starts: Operand,
    ends: Operand,
    columns: int | Value,
    several: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """The pattern whose row `i` holds the columns from `starts[i]` to below `ends[i]`.

    `starts` and `ends` broadcast to `[..., rows]`, and are clipped to the `columns`. With
    `several`, a further last dimension gives each row many ranges, which may overlap.
    `attention` can use the pattern without listing its entries.
    """
    return _value(
        "from_ranges",
        [_Argument("index", starts), _Argument("index", ends), _Argument("count", columns)],
        {"several": bool(several)},
        layout=layout,
    )


def full_like(
    like: Operand, value: Operand, *, layout: Layout | None = None, dtype: DType = None
) -> Value:
    """The shape and pattern of `x`, with every stored value set.

    The rank-0 value is converted as by `cast`. A value of 0 keeps the pattern.
    """
    return _value("full_like", [like, _Argument("own", value)], layout=layout, dtype=dtype)


def gather(input: Operand, index: Operand, axis: int = 0, *, layout: Layout | None = None) -> Value:
    """NumPy's `take`.

    An index in `[-size, 0)` wraps, and one outside `[-size, size)` is an error. An `[N, 1]`
    index counts as `[N]` if the result's rank says so. A sparse `x` gives the chosen rows or
    columns.
    """
    return _value("gather", [input, _Argument("index", index)], {"axis": axis}, layout=layout)


def gather_grad(
    input: Operand,
    index: Operand,
    updates: Operand,
    axis: int = 0,
    *,
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """Adds the updates into zeros shaped like `x`, at the index.

    A hybrid COO result holds only the touched rows (axis 0). For a sparse `x` the result has
    its pattern.
    """
    return _value(
        "gather_grad",
        [input, _Argument("index", index), updates],
        {"axis": axis},
        layout=layout,
        dense_dims=dense_dims,
    )


def gelu(x: Operand, approximate: bool = False, *, layout: Layout | None = None) -> Value:
    """`x` times the standard normal distribution function of `x`.

    `approximate` picks `x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))`.
    """
    return _value(
        "gelu", [x], {"approximate": bool(approximate)}, layout=layout, elementwise="Floats"
    )


def grouped_matmul(input: Operand, weights: Operand, group: Operand) -> Value:
    """`[E, K]`, `[G, K, N]` and `[E]` to `[E, N]`: each row times its group's matrix.

    Groups may be in any order, or empty. One outside `[0, G)` is an error.
    """
    return _value("grouped_matmul", [input, weights, _Argument("index", group)])


def imag(x: Operand, *, layout: Layout | None = None) -> Value:
    """Imaginary part."""
    return _value("imag", [x], layout=layout, elementwise="All")


def indices(input: Operand) -> Value:
    """The stored positions, `[sparse rank, nnz]` of `i64`."""
    return _value("indices", [input])


def iota(*sizes: int | Value | Sequence[int | Value], axis: int = 0, dtype: DType = None) -> Value:
    """Counts from 0 along an axis."""
    return _value("iota", [_sizes(sizes)], {"axis": axis}, dtype=dtype)


def isnan(x: Operand, *, layout: Layout | None = None) -> Value:
    """Whether `x` is NaN."""
    return _value("isnan", [x], layout=layout, elementwise="All")


def knn_graph(
    points: Operand,
    batch: Operand = None,
    *,
    k: int,
    loops: bool = False,
    layout: Layout | None = None,
) -> Value:
    """The `[n, n]` pattern whose row `i` holds the `k` points nearest to point `i`.

    A row holds all if its cloud has fewer, and `i` itself counts only with `loops`. The lower
    index wins a tie. `batch` is as for `radius_graph`.
    """
    return _value(
        "knn_graph",
        [points, *([] if batch is None else [_Argument("index", batch)])],
        {"k": k, "loops": bool(loops)},
        layout=layout,
    )


def layer_norm(
    input: Operand,
    scale: Operand,
    bias: Operand,
    epsilon: float = 1e-5,
    *,
    layout: Layout | None = None,
) -> Value:
    """`(x - mean) / sqrt(variance + epsilon) * scale + bias`, over the last dimension.

    Each row has its own mean and biased variance. A sparse result needs a hybrid, whose last
    dimension is dense.
    """
    return _value("layer_norm", [input, scale, bias], {"epsilon": epsilon}, layout=layout)


def leaky_relu(x: Operand, slope: float = 0.01, *, layout: Layout | None = None) -> Value:
    """`x` if positive, else `slope * x`."""
    return _value("leaky_relu", [x], {"slope": slope}, layout=layout, elementwise="Floats")


def log(x: Operand, *, layout: Layout | None = None) -> Value:
    """Natural logarithm."""
    return _value("log", [x], layout=layout, elementwise="Inexact")


def log1p(x: Operand, *, layout: Layout | None = None) -> Value:
    """`log(1 + x)`, accurate near 0."""
    return _value("log1p", [x], layout=layout, elementwise="Inexact")


def log_softmax(input: Operand, axis: int | None = None, *, layout: Layout | None = None) -> Value:
    """The logarithm of `softmax`.

    Over the stored entries of a sparse operand. The default axis is the last, or a hybrid's
    last sparse one.
    """
    return _value("log_softmax", [input], {"axis": axis}, layout=layout)


def logdet(a: Operand, method: Literal["lu", "cholesky"] = "lu") -> Value:
    """The logarithm of the determinant's magnitude.

    `a` is `[batch..., n, n]`, and the result is real, `[batch...]`. `a` and `method` are as
    for a direct `solve`. The gradient is the inverse at `a`'s pattern alone.
    """
    return _value("logdet", [a], {"method": method})


def logsumexp(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """`log(sum(exp(x)))`, without overflow.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives -Inf, or no entry in a sparse result.
    """
    return _value(
        "logsumexp", [input], {"axes": _listed(axes), "keep_dims": bool(keep_dims)}, layout=layout
    )


def lstsq(a: Operand, b: Operand, damping: float = 0.0) -> Value:
    """The `x` that minimises `|a x - b|^2 + damping^2 |x|^2`.

    `a` is sparse, `[batch..., m, n]`; `b` is `[batch..., m]` or `[batch..., m, k]`. For a
    wide `a` it is the `x` of least norm. Without damping, a rank below the smaller size is an
    error.
    """
    return _value("lstsq", [a, b], {"damping": damping})


def mask_as(
    input: Operand, like: Operand, *, layout: Layout | None = None, dense_dims: int | None = None
) -> Value:
    """`x` read at the pattern of `like`.

    A dense `x` is broadcast to the result's shape.
    """
    return _value("mask_as", [input, _Argument("own", like)], layout=layout, dense_dims=dense_dims)


def masked_matmul(
    lhs: Operand,
    rhs: Operand,
    mask: Operand,
    *,
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """A product of tensors, computed only at a pattern.

    A hybrid result has heads: `[n, H, F] x [F, H, m] -> [n, m, H]`.
    """
    return _value(
        "masked_matmul", [lhs, rhs, _Argument("own", mask)], layout=layout, dense_dims=dense_dims
    )


def matmul(
    lhs: Operand,
    rhs: Operand,
    reduce: Literal["sum", "mean", "max", "min"] = "sum",
    *,
    layout: Layout | None = None,
) -> Value:
    """Matrix product.

    Of matrices, vectors and batches, in any mix of sparse and dense. For sparse times dense,
    `reduce` is over stored entries, and the dense dimensions of a hybrid are heads: `[n, m,
    H] x [m, H, F] -> [n, H, F]`. Sparse times sparse stores every position that a pair of
    stored entries reaches.
    """
    return _value("matmul", [lhs, rhs], {"reduce": reduce}, layout=layout)


def max(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """Largest element.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives 0, or no entry in a sparse result.
    """
    return _value(
        "max", [input], {"axes": _listed(axes), "keep_dims": bool(keep_dims)}, layout=layout
    )


def max_pool(
    input: Operand,
    window: int | Sequence[int],
    strides: int | Sequence[int] | None = None,
    padding: int | Sequence[int] | None = None,
    *,
    layout: Layout | None = None,
) -> Value:
    """The largest stored value in each window of `[N, (D,) H, W, C]`, by channel.

    A site is stored if its window holds a stored input. `strides` defaults to `window`. The
    first of equal values gets the gradient.
    """
    return _value(
        "max_pool",
        [input],
        {"window": window, "strides": strides, "padding": padding},
        layout=layout,
    )


def maximum(
    x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None
) -> Value:
    """The larger operand, or NaN if either is."""
    return _value("maximum", [x, y], {"axis": axis}, layout=layout, elementwise="Ordered")


def mean(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
    dtype: DType = None,
) -> Value:
    """Mean.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives 0, or no entry in a sparse result. It works in the result's type, which may be
    wider.
    """
    return _value(
        "mean",
        [input],
        {"axes": _listed(axes), "keep_dims": bool(keep_dims)},
        layout=layout,
        dtype=dtype,
    )


def min(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """Smallest element.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives 0, or no entry in a sparse result.
    """
    return _value(
        "min", [input], {"axes": _listed(axes), "keep_dims": bool(keep_dims)}, layout=layout
    )


def minimum(
    x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None
) -> Value:
    """The smaller operand, or NaN if either is."""
    return _value("minimum", [x, y], {"axis": axis}, layout=layout, elementwise="Ordered")


def multiply(
    x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None
) -> Value:
    """`x * y`.

    Two sparse operands give the intersection. An absent factor gives 0, even against NaN.
    """
    return _value("multiply", [x, y], {"axis": axis}, layout=layout, elementwise="All")


def negate(x: Operand, *, layout: Layout | None = None) -> Value:
    """`-x`."""
    return _value("negate", [x], layout=layout, elementwise="Numbers")


def nnz(input: Operand) -> Value:
    """The number of stored entries."""
    return _value("nnz", [input])


def norm(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """Euclidean norm, without overflow, and with the gradient 0 at 0.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives 0, or no entry in a sparse result.
    """
    return _value(
        "norm", [input], {"axes": _listed(axes), "keep_dims": bool(keep_dims)}, layout=layout
    )


def pattern(input: Operand, *, layout: Layout | None = None) -> Value:
    """The stored positions, without the values."""
    return _value("pattern", [input], layout=layout)


def pow(x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None) -> Value:
    """`x` to the power `y`."""
    return _value("pow", [x, y], {"axis": axis}, layout=layout, elementwise="Numbers")


def print(input: Operand, label: str | None = None) -> None:
    """Shows a value on stderr, each time it is reached."""
    _call("print", [input], {"label": label})


def prod(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
    dtype: DType = None,
) -> Value:
    """Product.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives 1, or no entry in a sparse result. It works in the result's type, which may be
    wider.
    """
    return _value(
        "prod",
        [input],
        {"axes": _listed(axes), "keep_dims": bool(keep_dims)},
        layout=layout,
        dtype=dtype,
    )


def prune(
    input: Operand,
    threshold: float = 0.0,
    *,
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """Drops the entries whose magnitude is at most `threshold`.

    NaN stays, and so does a hybrid's block if any of its elements would. For floats the
    threshold is first rounded to their type. Every element of a tensor is an entry.
    """
    return _value("prune", [input], {"threshold": threshold}, layout=layout, dense_dims=dense_dims)


def radius_graph(
    points: Operand,
    radius: Operand,
    batch: Operand = None,
    loops: bool = False,
    *,
    layout: Layout | None = None,
) -> Value:
    """The `[n, n]` pattern of the pairs of `[n, d]` points at most `radius` apart.

    It is exact, and no row is capped. `batch` gives each point's cloud, in any order, and
    pairs stay within one. `loops` adds the diagonal.
    """
    return _value(
        "radius_graph",
        [points, radius, *([] if batch is None else [_Argument("index", batch)])],
        {"loops": bool(loops)},
        layout=layout,
    )


def random_normal(
    seed: Operand, *sizes: int | Value | Sequence[int | Value], stream: int = 0, dtype: DType = None
) -> Value:
    """Standard normal numbers.

    Counter-based: an equal seed and `stream` give equal numbers on every device.
    """
    return _value(
        "random_normal", [_Argument("index", seed), _sizes(sizes)], {"stream": stream}, dtype=dtype
    )


def random_uniform(
    seed: Operand,
    *sizes: int | Value | Sequence[int | Value],
    stream: int = 0,
    low: float = 0.0,
    high: float = 1.0,
    dtype: DType = None,
) -> Value:
    """Uniform numbers in `[low, high)`.

    Counter-based: an equal seed and `stream` give equal numbers on every device.
    """
    return _value(
        "random_uniform",
        [_Argument("index", seed), _sizes(sizes)],
        {"stream": stream, "low": low, "high": high},
        dtype=dtype,
    )


def real(x: Operand, *, layout: Layout | None = None) -> Value:
    """Real part."""
    return _value("real", [x], layout=layout, elementwise="All")


def relu(x: Operand, *, layout: Layout | None = None) -> Value:
    """`maximum(x, 0)`."""
    return _value("relu", [x], layout=layout, elementwise="Ordered")


def relu6(x: Operand, *, layout: Layout | None = None) -> Value:
    """`x` clamped to [0, 6]."""
    return _value("relu6", [x], layout=layout, elementwise="Ordered")


def reshape(
    input: Operand,
    *sizes: int | Value | Sequence[int | Value],
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """The same elements in another shape.

    No sizes are needed if the result has at most one `?`. One size may be -1. Of a sparse
    value, the sparse and the dense dimensions are each reshaped among themselves.
    """
    return _value("reshape", [input, _sizes(sizes)], layout=layout, dense_dims=dense_dims)


def round(x: Operand, *, layout: Layout | None = None) -> Value:
    """Rounds to the nearest integer, halves to even."""
    return _value("round", [x], layout=layout, elementwise="Ordered")


def rsqrt(x: Operand, *, layout: Layout | None = None) -> Value:
    """`1 / sqrt(x)`."""
    return _value("rsqrt", [x], layout=layout, elementwise="Inexact")


def sample_neighbors(
    a: Operand, nodes: Operand, seed: int | Value, k: int, stream: int = 0
) -> tuple[Value, Value]:
    """Draws up to `k` entries of each node's row, uniformly and without replacement.

    For a square matrix or pattern and distinct nodes it gives `(block, sources)`. `sources`
    (`i64`) is `nodes`, then the other columns reached, ascending. `block` is `[len(nodes),
    len(sources)]` and holds the drawn values. The draw is the same on every device.
    """
    first, second = _call(
        "sample_neighbors",
        [a, _Argument("index", nodes), _Argument("count", seed)],
        {"k": k, "stream": stream},
    )
    return first, second


def scatter_add(
    input: Operand, index: Operand, updates: Operand, axis: int = 0, *, layout: Layout | None = None
) -> Value:
    """`x` plus the updates, which may broadcast, at the index."""
    return _value(
        "scatter_add", [input, _Argument("index", index), updates], {"axis": axis}, layout=layout
    )


def segment_reduce(
    values: Operand,
    index: Operand,
    count: int | Value,
    reduce: Literal["sum", "mean", "max", "min"] = "sum",
) -> Value:
    """`[E, ...]` to `[count, ...]`: row `i` combines the rows whose index is `i`.

    No rows give 0, and equal extremes share the gradient evenly. A mean of integers
    truncates. An index outside `[0, count)` is an error.
    """
    return _value(
        "segment_reduce",
        [values, _Argument("index", index), _Argument("count", count)],
        {"reduce": reduce},
    )


def segment_softmax(values: Operand, index: Operand, count: int | Value) -> Value:
    """A softmax over the rows of equal index, for each trailing position.

    A segment of only -Inf gives zeros. An index outside `[0, count)` is an error.
    """
    return _value("segment_softmax", [values, _Argument("index", index), _Argument("count", count)])


def select(
    condition: Operand,
    x: Operand,
    y: Operand,
    axis: int | None = None,
    *,
    layout: Layout | None = None,
    dtype: DType = None,
) -> Value:
    """`x` where `condition` holds, else `y`."""
    return _value(
        "select", [condition, x, y], {"axis": axis}, layout=layout, dtype=dtype, elementwise="All"
    )


def shape(input: Operand) -> Value:
    """All sizes."""
    return _value("shape", [input])


def sigmoid(x: Operand, *, layout: Layout | None = None) -> Value:
    """`1 / (1 + exp(-x))`."""
    return _value("sigmoid", [x], layout=layout, elementwise="Inexact")


def sign(x: Operand, *, layout: Layout | None = None) -> Value:
    """`x / abs(x)`, or 0 for 0."""
    return _value("sign", [x], layout=layout, elementwise="All")


def silu(x: Operand, *, layout: Layout | None = None) -> Value:
    """`x * sigmoid(x)`."""
    return _value("silu", [x], layout=layout, elementwise="Floats")


def sin(x: Operand, *, layout: Layout | None = None) -> Value:
    """Sine."""
    return _value("sin", [x], layout=layout, elementwise="Inexact")


def sinh(x: Operand, *, layout: Layout | None = None) -> Value:
    """Hyperbolic sine."""
    return _value("sinh", [x], layout=layout, elementwise="Inexact")


def slice(
    input: Operand,
    start: int | Value | None,
    stop: int | Value | None,
    axis: int = 0,
    step: int = 1,
    *,
    layout: Layout | None = None,
) -> Value:
    """Python's `x[start:stop:step]` along an axis.

    Each bound is a `tensor<i64>` or an integer. A negative one counts from the end, and one
    beyond either end stops there. A bound may be None.
    """
    return _value(
        "slice",
        [input, _Argument("count", start), _Argument("count", stop)],
        {"axis": axis, "step": step},
        layout=layout,
    )


def softmax(input: Operand, axis: int | None = None, *, layout: Layout | None = None) -> Value:
    """`exp(x) / sum(exp(x))`; a row of only -Inf gives zeros.

    Over the stored entries of a sparse operand. The default axis is the last, or a hybrid's
    last sparse one.
    """
    return _value("softmax", [input], {"axis": axis}, layout=layout)


def softplus(x: Operand, *, layout: Layout | None = None) -> Value:
    """`log(1 + exp(x))`, without overflow."""
    return _value("softplus", [x], layout=layout, elementwise="Floats")


def solve(
    a: Operand,
    b: Operand,
    guess: Operand = None,
    method: Literal["lu", "cholesky", "cg", "bicgstab", "gmres"] = "lu",
    tolerance: float | None = None,
    max_iterations: int | None = None,
    preconditioner: Literal["jacobi", "amg", "ilu", "none"] = "jacobi",
) -> Value:
    """`a^-1 b`.

    `a` is sparse, `[batch..., n, n]`, and stored in full; `b` is `[batch..., n]` or
    `[batch..., n, k]`. `method` is `lu`, `cholesky`, `cg`, `bicgstab` or `gmres`. The last
    three start from `guess`, which gets no gradient, or from 0, and their `preconditioner` is
    `jacobi`, `amg`, `ilu` or `none`. They iterate until the relative residual, with rows
    scaled and without, is `tolerance` (1e-5; 1e-10 in 64 bits) plus a few roundings of `|a|
    |x|`, at most `max_iterations` times. `a` may be the result of `factor`, which then stands
    for a direct method. A singular matrix, one unfit for the method, or no convergence is an
    error.
    """
    return _value(
        "solve",
        [a, b, *([] if guess is None else [guess])],
        {
            "method": method,
            "tolerance": tolerance,
            "max_iterations": max_iterations,
            "preconditioner": preconditioner,
        },
    )


def sort(input: Operand, axis: int = -1, descending: bool = False) -> tuple[Value, Value]:
    """A tensor sorted along an axis, and the `i64` position that each element comes from.

    Equal elements keep their order, and NaN is the largest.
    """
    first, second = _call("sort", [input], {"axis": axis, "descending": bool(descending)})
    return first, second


def sqrt(x: Operand, *, layout: Layout | None = None) -> Value:
    """Square root."""
    return _value("sqrt", [x], layout=layout, elementwise="Inexact")


def square(x: Operand, *, layout: Layout | None = None) -> Value:
    """`x * x`."""
    return _value("square", [x], layout=layout, elementwise="All")


def stop_gradient(input: Operand, *, layout: Layout | None = None) -> Value:
    """The identity, without a gradient."""
    return _value("stop_gradient", [input], layout=layout)


def subtract(
    x: Operand, y: Operand, axis: int | None = None, *, layout: Layout | None = None
) -> Value:
    """`x - y`, with the patterns of `add`."""
    return _value("subtract", [x, y], {"axis": axis}, layout=layout, elementwise="Numbers")


def sum(
    input: Operand,
    axes: int | Sequence[int] | None = None,
    keep_dims: bool = False,
    *,
    layout: Layout | None = None,
    dtype: DType = None,
) -> Value:
    """Sum.

    No `axes` means all. Of a sparse operand it sees the stored entries, and a slice with none
    gives 0, or no entry in a sparse result. It works in the result's type, which may be
    wider.
    """
    return _value(
        "sum",
        [input],
        {"axes": _listed(axes), "keep_dims": bool(keep_dims)},
        layout=layout,
        dtype=dtype,
    )


def tan(x: Operand, *, layout: Layout | None = None) -> Value:
    """Tangent."""
    return _value("tan", [x], layout=layout, elementwise="Inexact")


def tanh(x: Operand, *, layout: Layout | None = None) -> Value:
    """Hyperbolic tangent."""
    return _value("tanh", [x], layout=layout, elementwise="Inexact")


def to_dense(input: Operand) -> Value:
    """Fills in zeros."""
    return _value("to_dense", [input])


def top_k(
    input: Operand,
    k: int,
    axis: int | None = None,
    magnitude: bool = False,
    *,
    layout: Layout | None = None,
    dense_dims: int | None = None,
) -> Value:
    """Keeps the `k` largest entries of each line along an axis, in their places.

    It compares stored values, or with `magnitude` their magnitudes. NaN is the largest, the
    first of equals wins, and a hybrid's block counts as its largest element. The default axis
    is the last sparse one. Every element of a tensor is an entry.
    """
    return _value(
        "top_k",
        [input],
        {"k": k, "axis": axis, "magnitude": bool(magnitude)},
        layout=layout,
        dense_dims=dense_dims,
    )


def transpose(
    input: Operand, permutation: int | Sequence[int] | None = None, *, layout: Layout | None = None
) -> Value:
    """Permutes dimensions.

    Dimension `i` of the result is dimension `permutation[i]`. By default the last two sparse
    dimensions swap, or a tensor's last two. Sparse and dense dimensions do not mix.
    """
    return _value("transpose", [input], {"permutation": _listed(permutation)}, layout=layout)


def unique(input: Operand) -> tuple[Value, Value]:
    """The distinct integers of a vector, ascending, and each element's `i64` place among them."""
    first, second = _call("unique", [input])
    return first, second


def values(input: Operand) -> Value:
    """The stored values, `[nnz, dense dimensions...]`, in row-major order."""
    return _value("values", [input])


def window_mask(
    length: int | Value,
    before: int | None = None,
    after: int | None = None,
    *,
    layout: Layout | None = None,
) -> Value:
    """The square pattern whose row `i` holds the columns from `i - before` to `i + after`.

    A side without its attribute is unbounded, so `after = 0` alone gives a causal mask. Like
    `from_ranges`, it lists no entries.
    """
    return _value(
        "window_mask",
        [_Argument("count", length)],
        {"before": before, "after": after},
        layout=layout,
    )


def with_values(like: Operand, values: Operand, *, layout: Layout | None = None) -> Value:
    """The pattern of `like` with new values."""
    return _value("with_values", [_Argument("own", like), _Argument("own", values)], layout=layout)
