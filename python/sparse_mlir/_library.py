"""What differs between NumPy with SciPy, and PyTorch."""

import abc
from typing import Any, NamedTuple

from ._native import Error, Positions, Receiver, Session

NARROW_INTEGERS = "i8", "ui8", "i16", "i32"


class Entries(NamedTuple):
    """A sparse array taken apart. Its entries may be in any order, and repeat."""

    indices: tuple[Any, ...]
    """`(coordinates,)`, or `(offsets, columns)` where the offsets run through a whole batch."""
    shape: tuple[int, ...]
    """Of the sparse dimensions."""
    values: Any


class Library(abc.ABC):
    """Element types are named as a graph spells them."""

    receiver: Receiver

    @abc.abstractmethod
    def convert(self, value: Any, element: str) -> Any:
        """A dense, contiguous array of that type: `value` itself if it is one."""

    @abc.abstractmethod
    def holds_booleans(self, value: Any) -> bool: ...

    @abc.abstractmethod
    def element_of(self, array: Any) -> str | None:
        """None for a type that no graph has."""

    @abc.abstractmethod
    def lend(self, array: Any, session: Session) -> object:
        """A converted array, in the form in which the native module reads it."""

    @abc.abstractmethod
    def receive(self, result: Any, element: str) -> Any:
        """The array of what the native module gives."""

    @abc.abstractmethod
    def copy(self, array: Any) -> Any: ...

    @abc.abstractmethod
    def detach(self, value: Any) -> Any:
        """The same value, without gradients."""

    @abc.abstractmethod
    def home(self, array: Any) -> Session:
        """The device that an array is on."""

    @abc.abstractmethod
    def stream(self, session: Session) -> int:
        """The library's current stream on a device. It fails if no work may go there now."""

    @abc.abstractmethod
    def is_sparse(self, value: Any) -> bool: ...

    @abc.abstractmethod
    def take_apart(self, value: Any, sparse_rank: int | None) -> Entries:
        """A dense value gives its non-zeros, which are blocks beyond `sparse_rank`."""

    @abc.abstractmethod
    def can_assemble(self, values: Any) -> bool:
        """Whether the library has sparse arrays with such values."""

    @abc.abstractmethod
    def assemble(self, entries: Entries) -> Any:
        """The library's sparse array, from sorted entries without repeats."""

    def is_traced(self, array: Any) -> bool:
        """Whether a trace or a transform stands between us and the array's data."""
        return False

    def copy_indices(self, value: Any) -> Any:
        return self.copy(self.convert_indices(value))

    def coordinates(self, positions: Positions) -> Any:
        """Of the caller's entries."""
        listed = positions.coordinates(self.receiver, self.stream(positions.session))
        return self.receive(listed, "i64")

    def refuse_mask(self, value: Any) -> None:
        """For what may be an index: a mask would count as the indices 0 and 1."""
        if self.holds_booleans(value):
            raise Error(
                "expected integers, but found booleans; for the positions in a mask use nonzero, "
                "and for 0 and 1 convert the type"
            )

    def convert_indices(self, value: Any) -> Any:
        self.refuse_mask(value)
        return self.convert(value, "i32" if self.element_of(value) == "i32" else "i64")


def misfit(value: object, position: list[int], element: str) -> Error:
    """For a conversion that would lose an imaginary part or a fraction, or overflow."""
    place = f" at {position}" if position else ""
    return Error(f"expected a value of {element}, but found {value}{place}")
