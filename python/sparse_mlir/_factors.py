"""The handle that keeps a matrix's factors from call to call."""

from typing import Any

from ._library import Library
from ._native import Positions
from ._pattern import Sparse, _from_positions


class Factors:
    """A result of the type `!sparse.factors`, to be passed to later calls.

    It has its own copy of the matrix. If that was computed from tensors that require gradients, so
    are the solutions.
    """

    __slots__ = ("_matrix", "_positions")

    def __init__(self, positions: Positions, values: Any, library: Library) -> None:
        self._positions = positions
        self._matrix = Sparse(_from_positions(positions.canonical(), library), values)

    @property
    def shape(self) -> tuple[int, ...]:
        """The matrix's."""
        return self._matrix.shape

    def __repr__(self) -> str:
        return f"Factors(shape={self.shape}, dtype={self._matrix.values.dtype})"

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("factors cannot be pickled; store the matrix, and factor it again")
