"""The kinds of random graph, and the numbers that go with each element type."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    PLAIN = "plain"
    # In `f16` or `bf16`.
    HALF = "half"
    # The factors of products are scaled, by powers of two that cancel, to the ends of their range.
    EXTREME = "extreme"
    # It is stopped in a loop, and resumes from its checkpoint.
    RESUMED = "resumed"
    # Somewhere sizes do not fit, an index is out of range, or the like.
    FAULTY = "faulty"
    # Its matrices take megabytes, so that one too many shows in the peak memory.
    LARGE = "large"

    @classmethod
    def of(cls, seed):
        if seed % 25 == 24:
            return cls.LARGE
        turns = [cls.PLAIN, cls.FAULTY, cls.HALF, cls.PLAIN, cls.FAULTY, cls.EXTREME, cls.RESUMED]
        return turns[seed % len(turns)]

    @property
    def elements(self):
        if self is Kind.HALF:
            return ["f16", "bf16"]
        return ["f32", "f64", "f16"] if self is Kind.EXTREME else ["f32", "f64"]


@dataclass(frozen=True)
class Precision:
    """`unit` is the relative error of one operation, and the next three are multiples of it.

    A graph is kept only if errors of one unit move its results by less than `stability`, and bring
    no value within `kink_margin` of a kink. The product is then allowed `tolerance`. Errors are
    relative to a result's largest value, or to 1.
    """

    unit: float
    stability: float
    kink_margin: float
    tolerance: float
    largest_value: float
    # The scale of an extreme factor, and the sharpness of an extreme softmax.
    scale: float
    sharpness: float


PRECISIONS = {
    "f16": Precision(5e-4, 10, 20, 100, 100, 2.0**9, 2.0**8),
    "bf16": Precision(4e-3, 8, 10, 60, 100, 2.0**100, 2.0**40),
    "f32": Precision(1e-7, 100, 1000, 1000, 1e4, 2.0**100, 2.0**40),
    "f64": Precision(1e-14, 100, 1000, 1000, 1e4, 2.0**900, 2.0**200),
}
