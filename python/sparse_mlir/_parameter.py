"""Turns whatever is passed for an argument into the parts that the native module takes."""

import functools
import weakref
from collections.abc import Callable
from typing import Any

from ._dispatch import library_of
from ._factors import Factors
from ._library import NARROW_INTEGERS, Entries, Library
from ._native import Error, Positions, Session, ValueType
from ._pattern import Pattern, Sparse, _from_indices
from ._source import EntryOrderUse

Parts = tuple[Positions | None, Any, Library]
"""Positions unless it is dense; a converted array unless it is a pattern; and whose it is."""


class Parameter:
    def __init__(
        self, declared: ValueType, session: Session, find_order_use: Callable[[], EntryOrderUse]
    ) -> None:
        self._declared = declared
        self._session = session
        self._element = declared.element
        self._is_sparse = declared.is_sparse
        self._is_pattern = declared.is_pattern
        self._may_be_index = declared.element in ("i32", "i64") and declared.rank > 0
        self._find_order_use = functools.cache(find_order_use)
        self._recent: Pattern | None = None

    def take_apart(self, value: Any, checks_order: bool = True) -> Parts:
        if type(value) is Factors:
            return self._take_factors(value)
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
            if self._may_be_index:
                library.refuse_mask(value)
            return None, library.convert(value, self._element), library
        positions = pattern._on(self._session)
        if checks_order and not positions.is_canonical:
            self._check_order(positions, kind)
        if self._is_pattern:
            return positions, None, pattern._library
        library = library_of(values)
        converted = library.convert(values, self._element)
        if self._element in NARROW_INTEGERS and positions.has_repeats:
            # It fails if repeats would wrap as they add up.
            sums = Sparse(pattern, library.convert(converted, "i64")).coalesce().values
            library.convert(sums, self._element)
        return positions, converted, library

    def _take_factors(self, factors: Factors) -> Parts:
        if not self._is_sparse or self._is_pattern:
            raise Error(f"expected {self._declared}, but found Factors")
        positions, values, library = self.take_apart(factors._matrix)
        if not self._declared.is_factors:
            return positions, values, library
        element, session = library.element_of(factors._matrix.values), factors._positions.session
        if element != self._element or session is not self._session:
            raise Error(
                f"expected {self._declared} on {self._session.name}, but found factors of "
                f"{element} on {session.name}"
            )
        return factors._positions, values, library

    def _check_order(self, positions: Positions, kind: type) -> None:
        """A graph sees entries sorted and merged. The caller must not get another's values."""
        if kind is Pattern and positions.has_repeats:
            raise Error(
                "the Pattern repeats an entry, which the graph would count once; pass "
                "pattern.coalesce() if that is meant, or else a matrix of counts, "
                "pattern.with_values(ones), to a graph that weighs by them"
            )
        paired_at, is_returned = self._find_order_use()
        # An array is a matrix in any order, but a handle stands for a list of entries.
        if paired_at or (is_returned and kind in (Pattern, Sparse)):
            use = (
                f"pairs with a dense argument at {paired_at}" if paired_at else "lists in a result"
            )
            raise Error(
                "the entries are unsorted or repeated, but the graph sees them in row-major "
                f"order, which it {use}; sort them first, as coalesce() does, or let the values "
                "travel in a sparse argument or result"
            )

    def _recognise(self, value: Any) -> tuple[Pattern, Any]:
        library = library_of(value)
        entries = library.take_apart(value, self._declared.sparse_rank)
        return self.recall(entries, library), entries.values

    def recall(self, entries: Entries, library: Library) -> Pattern:
        """Comparing the indices with the last call's costs less than sorting and planning anew."""
        pattern = self._recent
        if pattern is None or not pattern._has(entries, library):
            pattern = self._recent = _from_indices(entries.indices, entries.shape)
            _remembering.add(self)
        return pattern


_remembering: weakref.WeakSet[Parameter] = weakref.WeakSet()

#: For operators, which get indices and no handle: the pattern that a storage of indices last held.
patterns_by_storage: weakref.WeakKeyDictionary[Any, Pattern] = weakref.WeakKeyDictionary()


def forget_recent_patterns() -> None:
    patterns_by_storage.clear()
    while _remembering:
        _remembering.pop()._recent = None
