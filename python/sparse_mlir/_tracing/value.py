"""What a traced function gets in place of an array."""

from __future__ import annotations

import dis
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NoReturn

import numpy as np

from .._native import Error
from . import build, indexing, operands
from .apply import apply
from .call import Argument
from .graph import Node, refuse_concrete, user_op, users_place
from .types import ANY, BOOLEAN, INTEGER, REAL, DType, Layout, kind_of, numpy_dtype

Operand = Any
"""A traced value, or a constant: a number, a list, or an array of NumPy, SciPy or PyTorch."""
Axes = int | Sequence[int] | None


def public(node: Node) -> Value:
    return Value(node._name, node._type, node._region, node._place, node._is_weak, node._origins)


def call(
    op: str, given: Sequence[Any], attributes: Mapping[str, Any] | None = None, **choices: Any
) -> Any:
    """An op as `ops` has it. Gives None, its one result, or a tuple."""
    with user_op(f"ops.{op}"):
        results = tuple(map(public, apply(op, given, attributes, **choices)))
    return results[0] if len(results) == 1 else results or None


def value_of(
    op: str, given: Sequence[Any], attributes: Mapping[str, Any] | None = None, **choices: Any
) -> Value:
    """The same for an op with one result."""
    result: Value = call(op, given, attributes, **choices)
    return result


def listed(axes: Any) -> Any:
    """One axis stands for a list of one."""
    return axes if axes is None or isinstance(axes, Sequence | np.ndarray) else [axes]


def sizes(given: tuple[Any, ...]) -> Argument:
    """From `f(2, 3)` or `f((2, 3))`."""
    return Argument("sizes", given[0] if len(given) == 1 else given)


def _elementwise(op: str, *given: Any, domain: str = "All", **attributes: Any) -> Value:
    return value_of(op, given, attributes, elementwise=domain)


def _unary(op: str, domain: str = "Inexact") -> Callable[[Value], Value]:
    return lambda self: _elementwise(op, self, domain=domain)


_Operator = Callable[["Value", Any], "Value"]


def _operators(function: Callable[[Any, Any], Any]) -> tuple[_Operator, _Operator]:
    """An operator, and its reflected form."""

    def forward(self: Value, other: Any) -> Any:
        return function(self, other) if operands.is_operand(other) else NotImplemented

    def reflected(self: Value, other: Any) -> Any:
        return function(other, self) if operands.is_operand(other) else NotImplemented

    return forward, reflected


def _binary(op: str, domain: str = "All", **attributes: Any) -> tuple[_Operator, _Operator]:
    return _operators(lambda x, y: _elementwise(op, x, y, domain=domain, **attributes))


def _logical(symbol: str, op: str, **attributes: Any) -> tuple[_Operator, _Operator]:
    def function(*given: Any) -> Value:
        with user_op(f"Value.__{symbol}__"):
            nodes = [operands.as_node(each) for each in given]
            if any(node._type.element != "i1" for node in nodes):
                raise Error(f"takes booleans, but has {nodes[0]._type} and {nodes[1]._type}")
            return _elementwise(op, *nodes, **attributes)

    return _operators(function)


def _divmod(x: Any, y: Any) -> tuple[Value, Value]:
    """Python's: the quotient rounds down, and the remainder has the divisor's sign."""
    x, y = (each if operands.is_number(each) else public(operands.as_node(each)) for each in (x, y))
    quotient = _elementwise("divide", x, y)
    if kind_of(quotient._type.element) > INTEGER:
        quotient = _elementwise("floor", quotient)
    # Integers truncate, and a real quotient may have been rounded up to a whole number.
    rest = x - quotient * y
    is_over = (rest != 0) & ((rest < 0) != (y < 0))
    return (
        _elementwise("select", is_over, quotient - 1, quotient),
        _elementwise("select", is_over, rest + y, rest),
    )


def _part_of_divmod(symbol: str, part: int) -> tuple[_Operator, _Operator]:
    def function(x: Any, y: Any) -> Value:
        with user_op(f"Value.__{symbol}__"):
            return _divmod(x, y)[part]

    return _operators(function)


def _either(ours: Any, pytorchs: Any) -> Any:
    if ours is not None and pytorchs is not None:
        raise TypeError("give axis or dim, but not both")
    return pytorchs if ours is None else ours


class _Reduction:
    """A method such as `sum`, which takes the keywords of NumPy and of PyTorch."""

    def __init__(self, op: str, value: Value | None = None) -> None:
        self._op, self._value = op, value

    def __get__(self, value: Value | None, owner: type) -> _Reduction:
        return _Reduction(self._op, value)

    def __call__(
        self,
        axis: Axes = None,
        keepdims: bool = False,
        *,
        dim: Axes = None,
        keepdim: bool = False,
        layout: Layout | None = None,
        dtype: DType = None,
    ) -> Value:
        attributes = {"axes": listed(_either(axis, dim)), "keep_dims": bool(keepdims or keepdim)}
        return value_of(self._op, [self._value], attributes, layout=layout, dtype=dtype)


class Value(Node):
    """A dense or sparse array, or a pattern, within a traced function.

    Its rank, layout and element type are known, but its sizes and contents are not.
    """

    __slots__ = ()
    # NumPy then leaves `array * value` to the reflected operators.
    __array_ufunc__ = None
    __array_priority__ = 1000

    @property
    def ndim(self) -> int:
        return self._type.rank

    @property
    def dtype(self) -> np.dtype[Any]:
        return numpy_dtype(self._type.element)

    @property
    def layout(self) -> str:
        """`dense`, `coo` or `csr`."""
        return self._type.layout

    @property
    def is_sparse(self) -> bool:
        return self._type.is_sparse

    @property
    def dense_dims(self) -> int:
        """The dimensions of a hybrid's blocks."""
        return self._type.dense_dims

    @property
    def shape(self) -> tuple[Any, ...]:
        """A size is an `int` if the graph fixes it, and otherwise a traced one."""
        with user_op("Value.shape"):
            found = operands.sizes_of(self)
        return tuple(size if isinstance(size, int) else public(size) for size in found)

    def size(self, dim: int | None = None) -> Any:
        """As in PyTorch. NumPy's `size` is `numel()`."""
        with user_op("Value.size"):
            return self.shape if dim is None else self.shape[operands.resolve_axis(dim, self.ndim)]

    def numel(self) -> Any:
        return math.prod(self.shape)

    def dim(self) -> int:
        return self.ndim

    def __repr__(self) -> str:
        return f"<traced {self._type}>"

    # Arithmetic

    __add__, __radd__ = _binary("add")
    __sub__, __rsub__ = _binary("subtract")
    __mul__, __rmul__ = _binary("multiply")
    __truediv__, __rtruediv__ = _binary("divide", "Inexact")
    __floordiv__, __rfloordiv__ = _part_of_divmod("floordiv", 0)
    __mod__, __rmod__ = _part_of_divmod("mod", 1)
    __matmul__, __rmatmul__ = _operators(lambda x, y: call("matmul", [x, y]))
    __and__, __rand__ = _logical("and", "multiply")
    __or__, __ror__ = _logical("or", "maximum")
    __xor__, __rxor__ = _logical("xor", "compare", predicate="ne")
    __lt__, __gt__ = _binary("compare", predicate="lt")[0], _binary("compare", predicate="gt")[0]
    __le__, __ge__ = _binary("compare", predicate="le")[0], _binary("compare", predicate="ge")[0]
    __eq__: ClassVar[_Operator] = _binary("compare", predicate="eq")[0]  # type: ignore[assignment]
    __ne__: ClassVar[_Operator] = _binary("compare", predicate="ne")[0]  # type: ignore[assignment]
    __hash__ = Node.__hash__
    __neg__ = _unary("negate", "All")
    __abs__ = _unary("abs", "All")

    def __pow__(self, exponent: Operand) -> Value:
        # Python's `n ** -1` is a float.
        is_root = self._is_weak and type(exponent) is int and exponent < 0
        return _elementwise("pow", self, exponent, domain="Inexact" if is_root else "All")

    def __rpow__(self, base: Operand) -> Value:
        return _elementwise("pow", base, self)

    def __pos__(self) -> Value:
        return self

    def __invert__(self) -> Value:
        with user_op("Value.__invert__"):
            if kind_of(self._type.element) >= REAL:
                raise Error(f"takes booleans or integers, but has {self._type}")
            if kind_of(self._type.element) == BOOLEAN:
                return _elementwise("compare", self, False, predicate="eq")
            return (255 if self._type.element == "ui8" else -1) - self

    abs, sign, square, conj = (_unary(op, "All") for op in ("abs", "sign", "square", "conj"))
    relu, floor, ceil, round = (_unary(op, "All") for op in ("relu", "floor", "ceil", "round"))
    isnan = _unary("isnan", "All")
    sqrt, rsqrt, exp, expm1, log, log1p = map(
        _unary, ("sqrt", "rsqrt", "exp", "expm1", "log", "log1p")
    )
    sin, cos, tan, tanh, sigmoid, erf = map(_unary, ("sin", "cos", "tan", "tanh", "sigmoid", "erf"))
    real, imag = property(_unary("real", "All")), property(_unary("imag", "All"))

    def pow(self, exponent: Operand) -> Value:
        return self.__pow__(exponent)

    def matmul(self, other: Operand) -> Value:
        return value_of("matmul", [self, other])

    def clamp(self, min: Operand = None, max: Operand = None) -> Value:
        """A bound may be None."""
        if min is None or max is None:
            low = self if min is None else _elementwise("maximum", self, min)
            return low if max is None else _elementwise("minimum", low, max)
        return _elementwise("clamp", self, min, max)

    clip = clamp

    # Reductions

    sum, mean, prod = _Reduction("sum"), _Reduction("mean"), _Reduction("prod")
    max, min = _Reduction("max"), _Reduction("min")
    amax, amin, logsumexp = _Reduction("max"), _Reduction("min"), _Reduction("logsumexp")

    def norm(
        self, *, axis: Axes = None, keepdims: bool = False, dim: Axes = None, keepdim: bool = False
    ) -> Value:
        """Euclidean. The axis is a keyword, as libraries differ on what comes first."""
        return _Reduction("norm", self)(axis, keepdims, dim=dim, keepdim=keepdim)

    def any(self, axis: Axes = None, keepdims: bool = False, *, dim: Axes = None) -> Value:
        with user_op("Value.any"):
            return self.astype("i1").sum(axis, keepdims, dim=dim, layout="dense", dtype="i1")

    def all(self, axis: Axes = None, keepdims: bool = False, *, dim: Axes = None) -> Value:
        with user_op("Value.all"):
            return ~(~self.astype("i1")).any(axis, keepdims, dim=dim)

    def argmax(
        self, axis: int | None = None, keepdims: bool = False, *, dim: int | None = None
    ) -> Value:
        return self._op("argmax", axis=_either(axis, dim), keep_dims=bool(keepdims))

    def argmin(
        self, axis: int | None = None, keepdims: bool = False, *, dim: int | None = None
    ) -> Value:
        with user_op("Value.argmin"):
            # Unlike `-x`, `~x` overflows for no integer.
            mirrored = -self if kind_of(self._type.element) >= REAL else ~self
            return mirrored.argmax(axis, keepdims, dim=dim)

    def var(self, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Value:
        """NumPy's, of a dense value. PyTorch's default is `ddof=1`."""
        with user_op("Value.var"):
            if self.is_sparse:
                raise Error("needs a dense value; use .to_dense() or .values()")
            squares = abs(self - self.mean(axis, keepdims=True)).square()
            count = self.numel() if axis is None else math.prod(map(self.size, listed(axis)))
            mean = squares.mean(axis, keepdims)
            return mean.__mul__(count / (count - ddof)) if ddof else mean

    def std(self, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Value:
        with user_op("Value.std"):
            return self.var(axis, ddof=ddof, keepdims=keepdims).sqrt()

    def cumsum(self, axis: int | None = None, *, dim: int | None = None) -> Value:
        """Without an axis, of all elements in row-major order."""
        axis = _either(axis, dim)
        return self.flatten()._op("cumsum") if axis is None else self._op("cumsum", axis=axis)

    def softmax(self, axis: int | None = None, *, dim: int | None = None) -> Value:
        return self._op("softmax", axis=_either(axis, dim))

    def log_softmax(self, axis: int | None = None, *, dim: int | None = None) -> Value:
        return self._op("log_softmax", axis=_either(axis, dim))

    # Shapes

    @property
    def T(self) -> Value:  # noqa: N802
        """The axes in reverse. A hybrid's dense ones stay behind."""
        return self.permute(*reversed(range(self._type.sparse_rank)))

    @property
    def mT(self) -> Value:  # noqa: N802
        return self._op("transpose")

    def t(self) -> Value:
        return self.T

    def permute(self, *axes: Any) -> Value:
        return self._op("transpose", permutation=listed(axes[0]) if len(axes) == 1 else axes)

    def swapaxes(self, first: int, second: int) -> Value:
        with user_op("Value.swapaxes"):
            axes = list(range(self.ndim))
            i, j = (operands.resolve_axis(axis, self.ndim) for axis in (first, second))
            axes[i], axes[j] = j, i
            return self.permute(axes)

    def transpose(self, *axes: Any) -> Value:
        """Two axes are swapped, as in PyTorch. Otherwise they are a permutation, as in NumPy."""
        if len(axes) == 2:
            return self.swapaxes(*axes)
        return self.permute(*axes) if axes else self.T

    def reshape(self, *shape: Any) -> Value:
        return value_of("reshape", [self, sizes(shape)])

    view = reshape

    def flatten(self, start_dim: int = 0) -> Value:
        with user_op("Value.flatten"):
            first = operands.resolve_axis(start_dim, self.ndim or 1)
            shape = self.shape
            return self.reshape(*shape[:first], math.prod(shape[first:]))

    def ravel(self) -> Value:
        return self.flatten()

    def unsqueeze(self, dim: int) -> Value:
        with user_op("Value.unsqueeze"):
            return public(operands.insert_axis(self, operands.resolve_axis(dim, self.ndim + 1)))

    def squeeze(self, axis: int | None = None, *, dim: int | None = None) -> Value:
        """The axis must be named, as sizes are unknown. It is an error if its size is not 1."""
        with user_op("Value.squeeze"):
            if (axis := _either(axis, dim)) is None:
                raise Error("needs an axis, because the rank cannot depend on the sizes")
            axis = operands.resolve_axis(axis, self.ndim)
            kept = operands.sizes_of(self)
            del kept[axis]
            dense_dims = self.dense_dims - (self.is_sparse and axis >= self._type.sparse_rank)
            return public(operands.reshape(self, kept, dense_dims))

    def __getitem__(self, key: Any) -> Value:
        with user_op("Value[...]"):
            return public(indexing.index(self, key))

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise users_place().error(
            "a traced value cannot be changed in place; use ops.scatter_add or ops.select"
        )

    # Types and structure

    def astype(self, dtype: DType) -> Value:
        return value_of("cast", [self], dtype=dtype)

    to = astype

    def float(self) -> Value:
        return self.astype("f32")

    def double(self) -> Value:
        return self.astype("f64")

    def long(self) -> Value:
        return self.astype("i64")

    def detach(self) -> Value:
        return self._op("stop_gradient")

    def to_dense(self) -> Value:
        return self._op("to_dense") if self.is_sparse else self

    toarray = to_dense

    def values(self) -> Value:
        return self._op("values")

    def indices(self) -> Value:
        return self._op("indices")

    def with_values(self, values: Operand) -> Value:
        return value_of("with_values", [self, Argument("own", values)])

    @property
    def nnz(self) -> Value:
        return self._op("nnz")

    @property
    def pattern(self) -> Value:
        return self._op("pattern")

    def _op(self, op: str, **attributes: Any) -> Value:
        return value_of(op, [self], attributes)

    # What needs the contents

    def __bool__(self) -> bool:
        refuse_concrete(self, "used as a Python bool", "use ops.cond, ops.while_loop or ops.select")

    def __index__(self) -> int:
        refuse_concrete(self, "used as a Python int", "pass it to ops, or loop with ops.for_loop")

    def __float__(self) -> Any:
        refuse_concrete(self, "used as a Python float", "compute with ops, or return it")

    __int__ = __index__
    __complex__ = item = __float__

    def __len__(self) -> int:
        if self.ndim == 0 or self._type.shape[0] == ANY:
            raise users_place().error(
                f"the length of {self!r} is not known until the graph runs; use .shape[0], "
                "index it, or loop with ops.for_loop"
            )
        return self._type.shape[0]

    def __iter__(self) -> Iterator[Value]:
        if self.ndim and self._type.shape[0] == ANY and (count := _unpacked_count()):
            # `source, target = edge_index`: the reshape fails if there is another number of rows.
            with user_op("Value.__iter__"):
                shape, counts = operands.sized([count, *operands.sizes_of(self)[1:]])
                declared = self._type._replace(shape=shape)
                return iter(public(build.op("reshape", self, *counts, declared=declared)))
        return iter([self[row] for row in range(len(self))])

    def __array__(self, *arguments: Any, **keywords: Any) -> Any:
        # SciPy leaves `matrix @ value` to the reflected operator only for an array of one object.
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("scipy.sparse"):
            refuse_concrete(self, "made a NumPy array", "compute with ops, or return it")
        return np.empty((), object)


def _unpacked_count() -> int:
    """How many variables the statement that has called `__iter__` assigns to, or else 0."""
    frame = sys._getframe(2)
    instruction, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return count if instruction == dis.opmap["UNPACK_SEQUENCE"] else 0
