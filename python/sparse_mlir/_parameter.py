"""Turns whatever is passed for an argument into the parts that the native module takes."""

from typing import Any

from ._library import Library, library_of
from ._native import Error, Positions, Session, ValueType
from ._pattern import Pattern, Sparse, _from_indices

Parts = tuple[Positions | None, Any, Library]
"""Positions unless it is dense; a converted array unless it is a pattern; and whose it is."""


class Parameter:
    def __init__(self, declared: ValueType, session: Session) -> None:
        self._declared = declared
        self._session = session
        self._element = declared.element
        self._is_sparse = declared.is_sparse
        self._is_pattern = declared.is_pattern
        self._recent: Pattern | None = None

    def take_apart(self, value: Any) -> Parts:
        kind = type(value)
        if kind is Sparse and self._is_sparse:
            pattern, values = value.pattern, value.values
        elif kind is Pattern and self._is_pattern:
            pattern, values = value, None
        elif kind is Sparse or kind is Pattern:
            raise Error(f"expected {self._declared}, but found a {kind.__name__}")
        elif self._is_sparse:
            pattern, values = self._recognise(value)
        else:
            library = library_of(value)
            return None, library.convert(value, self._element), library
        positions = pattern._on(self._session)
        if self._is_pattern:
            return positions, None, pattern._library
        library = library_of(values)
        return positions, library.convert(values, self._element), library

    def _recognise(self, value: Any) -> tuple[Pattern, Any]:
        """Comparing the indices with the last call's costs less than sorting and planning anew."""
        library = library_of(value)
        entries = library.take_apart(value, self._declared.sparse_rank)
        pattern = self._recent
        if pattern is None or not pattern._has(entries, library):
            pattern = self._recent = _from_indices(entries.indices, entries.shape)
        return pattern, entries.values
