"""What the table says about an op."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from ops.operands import ANY, Domain, Operand

FLOATS = ("f32", "f64", "f16", "bf16")
COMPLEX = ("complex<f32>", "complex<f64>")
SIGNED = ("i8", "i16", "i32", "i64")
INTEGERS = (*SIGNED, "ui8")
INEXACT = FLOATS + COMPLEX
REALS = FLOATS + INTEGERS
NUMBERS = INEXACT + INTEGERS
ORDERED = (*REALS, "i1")
ALL = (*NUMBERS, "i1")
# For ops that do not read the values.
FEW_TYPES = ("f32", "i1", "complex<f64>")

LARGE_SIZE = 10_000


class Accuracy(Enum):
    EXACT = auto()  # The reference, rounded once.
    POINTWISE = auto()  # A few units in the last place of each value.
    NORMALISED = auto()  # The same, and the error of one sum along a dimension.
    SUMMED = auto()  # A few units in the last place of the largest, more for long sums.
    WEIGHED = auto()  # The same, but in 16 bits each term's weight may be rounded too.
    TF32 = auto()  # The same, with each factor rounded to 11 bits.
    AMPLIFIED = auto()  # Several times that, as an eigenvector magnifies rounding by a narrow gap.


@dataclass(frozen=True)
class Result:
    """What only the result type tells an op."""

    # "dense", "coo" or "csr". By default that of the first sparse operand, if the result is sparse.
    layout: str | None = None
    element: str | None = None
    shape: tuple[int, ...] | None = None
    # The dimensions that are written as `?`, for an op that takes one operand for each.
    dynamic: tuple[int, ...] | None = None
    dense_dims: int = 0
    # Which of several results are used.
    used: tuple[int, ...] | None = None


DENSE = Result("dense")
COO = Result("coo")
CSR = Result("csr")


class Sample:
    """One use of an op. Further keywords are its attributes."""

    def __init__(self, *operands, result=None, types=ALL, differentiable=True, **attributes):
        self.operands = operands
        self.result = result or Result()
        self.types = types
        self.differentiable = differentiable
        self.attributes = attributes
        self.size = max((each.size for each in operands if isinstance(each, Operand)), default=1)
        self.is_large = self.size >= LARGE_SIZE
        caller = sys._getframe(1)
        self.place = f"{Path(caller.f_code.co_filename).name}:{caller.f_lineno}"


@dataclass(frozen=True)
class Refusal:
    """A use that must fail, with a message that holds the op's line and these expressions."""

    sample: Sample
    result_type: str
    message: tuple[str, ...]
    element: str = "f32"
    # A kernel finds the fault, so it is looked for on every device.
    on_device: bool = False


@dataclass(frozen=True)
class Op:
    name: str
    # Takes the operands in 64 bits and the attributes, and `result` if it has that parameter.
    # It gives an array or a `Sparse`, whose pattern is the expected one; or a tuple of them.
    reference: Callable
    types: tuple[str, ...]
    samples: list[Sample]
    accuracy: Accuracy = Accuracy.EXACT
    # For each operand; the last serves the rest.
    domains: tuple[Domain, ...] = (ANY,)
    # The results' element type, from the operands'.
    element: Callable[[str], str] = str
    # Its second result is of i64.
    gives_positions: bool = False
    # Its result is a matrix of the type `!sparse.factors`.
    gives_factors: bool = False
    # Its result is a pattern, which the tests fill with ones.
    gives_pattern: bool = False
    # Its several results are tensors of their own shapes, and not gradients of its operands.
    gives_tensors: bool = False
    differentiable: bool = True
    # Values of 16 bits would land on its kinks, where finite differences say nothing.
    kinked: bool = False
    # It has many samples, and no kernel of its own that tells element types apart.
    only_moves: bool = False
    refusals: tuple[Refusal, ...] = ()

    def evaluate(self, sample, operands):
        """All the results of the reference."""
        keywords = dict(sample.attributes)
        if "result" in inspect.signature(self.reference).parameters:
            keywords["result"] = sample.result
        results = self.reference(*operands, **keywords)
        return results if isinstance(results, tuple) else (results,)


def always(element):
    return lambda _: element


def real_part(element):
    return element.removeprefix("complex<").removesuffix(">")
