from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from ._factors import Factors
from ._library import Library
from ._native import Error
from ._numpy import NUMPY
from ._parameter import Parameter, Parts
from ._pattern import Pattern, Sparse, _assemble, _from_positions
from ._source import Source
from ._uncompiled import uncompiled


class Function:
    """A public function of a graph. It gives None, its one result, or a tuple of its results.

    The results are PyTorch's if any argument is, and otherwise NumPy's and SciPy's. If an argument
    is a `Sparse` or a `Pattern`, sparse results are `Sparse` too. The argument `%x` of the graph is
    also the keyword `x`.
    """

    def __init__(self, source: Source, name: str) -> None:
        self._source = source
        self._name = name
        self._session = source.open_device()
        self._native = source.compile(name)
        self._parameters = [
            Parameter(kind, self._session, partial(source.find_entry_order_use, name, index))
            for index, kind in enumerate(self._native.arguments)
        ]
        self._results = [(kind.element, kind.is_csr) for kind in self._native.results]
        self._gives_factors = [kind.is_factors for kind in self._native.results]
        self._gives_one_array = [kind.is_sparse for kind in self._native.results] == [False]

    @property
    def device(self) -> str:
        """`cpu` or `cuda:N`."""
        return self._session.name

    @property
    def signature(self) -> str:
        """Such as `@main(tensor<?xf32>) -> (tensor<f32>)`."""
        return self._native.signature

    @uncompiled
    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            arguments = bind(self.signature, self._names, arguments, keywords)
        parts = self._take_apart(arguments)
        library: Library = NUMPY
        for _, _, own in parts:
            if own is not NUMPY:
                library = own
        return self._run(parts, library, arguments)

    def __repr__(self) -> str:
        return f"<Function {self.signature} on {self.device}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self._source, self._name)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """Of the arguments; empty for one that has none. A lowered graph lists no arguments."""
        return tuple(self._source.find_argument_names(self._name))

    def _blame(self, index: int, error: Error, role: str = "argument") -> Error:
        message = f"{self._native.location}: error: {role} {index}: {error}"
        return self._source.quote(Error(message))

    def _miscount(self, arguments: Sequence[Any]) -> TypeError:
        return TypeError(
            f"{self.signature} takes {len(self._parameters)} arguments, not {len(arguments)}"
        )

    def _take_apart(self, arguments: Sequence[Any], checks_order: bool = True) -> list[Parts]:
        if len(arguments) != len(self._parameters):
            raise self._miscount(arguments)
        parts: list[Parts] = []
        try:
            for index, parameter in enumerate(self._parameters):
                parts.append(parameter.take_apart(arguments[index], checks_order))
        except Error as error:
            raise self._blame(len(parts), error) from None
        return parts

    def _lend(self, parts: list[Parts], role: str = "argument") -> list[Any]:
        operands: list[Any] = []
        try:
            for positions, array, library in parts:
                lent = None if array is None else library.lend(array, self._session)
                operands.append(lent if positions is None else (positions, lent))
        except Error as error:
            raise self._blame(len(operands), error, role) from None
        return operands

    def _run(self, parts: list[Parts], library: Library, arguments: Sequence[Any]) -> Any:
        stream = library.stream(self._session)
        operands = self._lend(parts)
        try:
            given = self._native.call(operands, library.receiver, stream)
        except Error as error:
            raise self._source.quote(error) from None
        if self._gives_one_array:
            return library.receive(given[0], self._results[0][0])
        return self._assemble(self._receive(given, library), library, arguments)

    def _receive(self, given: list[Any], library: Library) -> list[Parts]:
        parts: list[Parts] = []
        for index, result in enumerate(given):
            positions, array = result if type(result) is tuple else (None, result)
            if array is not None:
                array = library.receive(array, self._results[index][0])
            parts.append((positions, array, library))
        return parts

    def _assemble(self, parts: list[Parts], library: Library, arguments: Sequence[Any]) -> Any:
        results = []
        for index, (positions, array, _) in enumerate(parts):
            if positions is None:
                results.append(array)
            elif array is None:
                results.append(_from_positions(positions, library))
            elif self._gives_factors[index]:
                results.append(Factors(positions, array, library))
            elif has_handle(arguments) or not library.can_assemble(array):
                results.append(Sparse(_from_positions(positions, library), array))
            else:
                results.append(_assemble(positions, array, library, self._results[index][1]))
        return results[0] if len(results) == 1 else tuple(results) or None


def has_handle(arguments: Sequence[Any]) -> bool:
    return any(isinstance(argument, (Sparse, Pattern)) for argument in arguments)


def bind(
    signature: str, names: Sequence[str], arguments: tuple[Any, ...], keywords: Mapping[str, Any]
) -> tuple[Any, ...]:
    """All arguments by position."""
    left = names[len(arguments) :]
    for name in keywords:
        if not name or name not in names:
            known = ", ".join(each for each in names if each) or "none"
            raise TypeError(f"{signature} has no argument '{name}'; its names are: {known}")
        if name not in left or names.count(name) > 1:
            raise TypeError(f"{signature} has more than one value or place for '{name}'")
    for index, name in enumerate(left, len(arguments)):
        if name not in keywords:
            raise TypeError(f"{signature} lacks a value for argument {name or index!r}")
    return (*arguments, *[keywords[name] for name in left])
