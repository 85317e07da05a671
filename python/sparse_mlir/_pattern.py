"""Handles that keep a pattern, and the plans derived from it, from call to call."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._dispatch import find_library, library_of
from ._library import Entries, Library
from ._native import Error, Positions, Receiver, Session
from ._numpy import NUMPY
from ._uncompiled import run_while_tracing, uncompiled


class Pattern:
    """The positions of a sparse array's entries, in the order in which they were given.

    It has a copy of the indices and no values, so nothing that happens to the array changes it.
    It is checked and sorted once for each device, when a function first takes it.
    """

    __slots__ = ("_indices", "_is_result", "_library", "_positions", "_shape", "_tensors")
    _library: Library
    _shape: tuple[int, ...]
    _indices: tuple[Any, ...]
    """Empty if the entries are those of its first positions."""
    _is_result: bool
    """Whether it is known to be sorted and without repeats."""
    _tensors: tuple[Any, ...]
    """The coordinates, for an operator, if `_indices` are not PyTorch's. Made on first use."""
    _positions: dict[Session, Positions]

    @uncompiled
    def __init__(self, array: Any) -> None:
        """From a sparse array of SciPy or PyTorch, or from the non-zeros of a dense one."""
        library = library_of(array)
        entries = library.take_apart(library.detach(array), None)
        self._copy_indices(entries.indices, entries.shape)

    @classmethod
    def from_coo(cls, coordinates: Any, shape: Sequence[int]) -> Pattern:
        """`coordinates` are `[len(shape), entries]`, in any order; the values of repeats add up."""
        return _from_indices((coordinates,), shape)

    @classmethod
    def from_csr(cls, offsets: Any, columns: Any, shape: Sequence[int]) -> Pattern:
        """The `offsets` of a batch run once through all its rows."""
        return _from_indices((offsets, columns), shape)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def nnz(self) -> int:
        """The number of entries, repeats included."""
        return int(self._indices[-1].shape[-1]) if self._indices else self._at_home().nnz

    def coordinates(self) -> Any:
        """`[len(shape), nnz]`, in the order in which `with_values` takes values."""
        if len(self._indices) == 1 and self._library.is_traced(self._indices[0]):
            return self._indices[0].long().clone()
        return self._list_entries(self._library)

    @uncompiled
    def coalesce(self) -> Pattern:
        """The same positions, sorted and without repeats."""
        return _from_positions(self._at_home().canonical(), self._library)

    def with_values(self, values: Any) -> Sparse:
        """`values` are `[nnz, dense dimensions...]`. They are not copied."""
        return Sparse(self, values)

    def __repr__(self) -> str:
        return f"Pattern(shape={self._shape}, nnz={self.nnz})"

    def __reduce__(self) -> tuple[Any, ...]:
        indices = self._indices or (self.coordinates(),)
        return self.from_coo if len(indices) == 1 else self.from_csr, (*indices, self._shape)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name != "_tensors":
                raise AttributeError(f"'Pattern' object has no attribute '{name}'")
            self._make_tensors()
            return self._tensors

    def _index_tensors(self) -> tuple[Any, ...]:
        if self._indices and self._library is not NUMPY:
            return self._indices
        self._make_tensors()
        return self._tensors

    @run_while_tracing
    def _make_tensors(self) -> None:
        """Compiled code reads `_tensors` of each pattern that it is given, and so gets here too."""
        from ._torch import PYTORCH  # PyTorch is optional, and slow to import.
        from ._torch_memory import outside_traces

        try:
            object.__getattribute__(self, "_tensors")
        except AttributeError:
            with outside_traces():
                self._tensors = (self._list_entries(PYTORCH),)

    @uncompiled
    def _list_entries(self, library: Library) -> Any:
        return library.coordinates(self._at_home())

    def _copy_indices(self, indices: tuple[Any, ...], shape: Sequence[int]) -> None:
        # `torch.compile` would compile again whenever the cache of `library_of` grows.
        library = find_library(type(indices[0]))
        if find_library(type(indices[-1])) is not library:
            raise TypeError("the offsets and the columns must both be PyTorch tensors, or neither")
        if library.is_traced(indices[0]):
            # To ask for a size's number would fix it.
            self._fill(tuple(map(library.copy_indices, indices)), tuple(shape), library)
        else:
            self._copy_data(indices, shape, library)

    @uncompiled
    def _copy_data(self, indices: tuple[Any, ...], shape: Sequence[int], library: Library) -> None:
        sizes = tuple(map(operator.index, shape))
        self._fill(tuple(map(library.copy_indices, indices)), sizes, library)

    def _fill(self, indices: tuple[Any, ...], shape: tuple[int, ...], library: Library) -> None:
        self._indices, self._shape, self._library = indices, shape, library
        self._is_result, self._positions = False, {}

    def _has(self, entries: Entries, library: Library) -> bool:
        """Whether `entries` have these very indices now, whatever they had before."""
        if (library, entries.shape) != (self._library, self._shape):
            return False
        home = library.home(self._indices[0])
        return len(entries.indices) == len(self._indices) and all(
            library.home(given) is home
            and home.are_equal(
                library.lend(library.convert_indices(given), home),
                library.lend(own, home),
                library.stream(home),
            )
            for given, own in zip(entries.indices, self._indices, strict=True)
        )

    def _on(self, session: Session) -> Positions:
        if (positions := self._positions.get(session)) is not None:
            return positions
        library = self._library if self._indices else NUMPY
        indices = self._indices or _sorted_indices(self._at_home(), NUMPY, compressed=False)
        lent = tuple(library.lend(library.convert_indices(array), session) for array in indices)
        positions = Positions(session, lent, self._shape, library.stream(session))
        return self._positions.setdefault(session, positions)

    def _at_home(self) -> Positions:
        if self._indices:
            return self._on(self._library.home(self._indices[0]))
        return next(iter(self._positions.values()))


def _from_indices(indices: tuple[Any, ...], shape: Sequence[int]) -> Pattern:
    """The pickles of version 0.1 name this function."""
    pattern = Pattern.__new__(Pattern)
    pattern._copy_indices(indices, shape)
    return pattern


def _from_positions(positions: Positions, library: Library) -> Pattern:
    pattern = Pattern.__new__(Pattern)
    pattern._fill((), tuple(positions.shape), library)
    pattern._is_result, pattern._positions = True, {positions.session: positions}
    return pattern


def _from_result(coordinates: Any, shape: tuple[int, ...], library: Library) -> Pattern:
    """From the outputs of an operator, which nothing else holds."""
    pattern = Pattern.__new__(Pattern)
    pattern._fill((coordinates,), shape, library)
    pattern._is_result = True
    return pattern


def _sorted_indices(positions: Positions, library: Library, compressed: bool) -> tuple[Any, ...]:
    arrays = positions.indices(compressed, library.receiver, library.stream(positions.session))
    return tuple(library.receive(array, "i64") for array in arrays)


def _assemble(positions: Positions, values: Any, library: Library, compressed: bool) -> Any:
    """Only matrices are compressed: no library has batches whose members differ in size."""
    shape = tuple(positions.shape)
    indices = _sorted_indices(positions, library, compressed and len(shape) == 2)
    return library.assemble(Entries(indices, shape, values))


class Sparse:
    """A pattern and an array with a value for each of its entries, which each call reads anew."""

    __slots__ = ("pattern", "values")

    def __init__(self, pattern: Pattern, values: Any) -> None:
        if not isinstance(pattern, Pattern):
            raise TypeError(f"expected a Pattern, but found a {type(pattern).__name__}")
        self.pattern = pattern
        self.values = values

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.pattern.shape, *self.values.shape[1:])

    @uncompiled
    def coalesce(self) -> Sparse:
        """A copy with sorted entries and no repeats. Calls read its values where they lie."""
        library = library_of(self.values)
        element = library.element_of(self.values)
        if element is None:
            raise Error("expected the values as an array of an element type that graphs have")
        if library.receiver is Receiver.PYTORCH:
            positions = self.pattern._on(library.home(self.values))
        else:
            positions = self.pattern._at_home()
        session = positions.session
        lent = library.lend(library.convert(self.values, element), session)
        sums = positions.coalesce(lent, library.receiver, library.stream(session))
        pattern = _from_positions(positions.canonical(), library)
        return Sparse(pattern, library.receive(sums, element))

    def to_coo(self) -> Any:
        """A copy as a COO array: PyTorch's if the values are PyTorch's, and else SciPy's."""
        return self._export(compressed=False)

    def to_csr(self) -> Any:
        """The same as a CSR matrix."""
        if len(self.pattern.shape) != 2:
            raise Error(f"only a matrix can be CSR here, but the pattern is {self.pattern.shape}")
        return self._export(compressed=True)

    def __repr__(self) -> str:
        return f"Sparse({self.pattern!r}, {self.values!r})"

    @uncompiled
    def _export(self, compressed: bool) -> Any:
        library = library_of(self.values)
        # A result is sorted already, and its values may be on their way to gradients.
        if not self.pattern._is_result or library.element_of(self.values) is None:
            own = self.coalesce()
        else:
            own = Sparse(self.pattern, library.copy(self.values))
        if not library.can_assemble(own.values):
            raise Error("SciPy has no sparse arrays of blocks or of 16-bit floats")
        return _assemble(own.pattern._at_home(), own.values, library, compressed)
