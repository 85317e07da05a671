"""The graph that is being traced: its regions, its values, and the user's line for each op."""

import contextlib
import itertools
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from .._native import Error
from .._python_errors import in_python_terms
from . import syntax
from .types import Type

_PACKAGE = __name__.partition(".")[0]


class Place(NamedTuple):
    file: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def location(self, op: str | None = None) -> str:
        """With `op`, errors name that in place of the op that fails."""
        place = f"{syntax.quoted(self.file)}:{self.line}:{self.column}"
        return f"loc({syntax.quoted(op)}({place}))" if op else f"loc({place})"

    def error(self, cause: object) -> Error:
        return in_python_terms(Error(f"{self}: error: {cause}"))


def users_place() -> Place:
    """The innermost call from outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in (
        _PACKAGE,
        "contextlib",
    ):
        frame = frame.f_back
    # An instruction takes two bytes.
    _, _, column, _ = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    return Place(frame.f_code.co_filename, frame.f_lineno or 0, (column or 0) + 1)


class Node:
    """A value of the graph.

    A *weak* one stands for a Python number, and so takes the element type of what it meets. If it
    follows from number arguments alone, `origins` has their positions among the leaves.
    """

    __slots__ = ("_is_weak", "_name", "_origins", "_place", "_region", "_type")

    def __init__(
        self,
        name: str,
        type: Type,
        region: "Region",
        place: Place,
        is_weak: bool = False,
        origins: frozenset[int] | None = None,
    ) -> None:
        self._name = name
        self._type = type
        self._region = region
        self._place = place
        self._is_weak = is_weak
        self._origins = origins


class NeedsNumbers(BaseException):
    """Python needs the values of some number arguments, so `jit` must trace again with those."""

    def __init__(self, positions: frozenset[int]) -> None:
        self.positions = positions


def refuse_concrete(node: Node, use: str, advice: str) -> NoReturn:
    """For where Python asks for the contents of a traced value."""
    if node._region.is_open and node._origins:
        raise NeedsNumbers(node._origins)
    raise users_place().error(
        f"a traced value cannot be {use}: it has no contents until the graph runs; {advice}"
    )


class Graph:
    def __init__(self) -> None:
        self.functions: list[str] = []
        self._numbers = itertools.count()

    def fresh(self, prefix: str = "%") -> str:
        return f"{prefix}{next(self._numbers)}"


class _State(threading.local):
    region: "Region | None" = None
    #: The place and the name of the op that the user has called.
    call: tuple[Place, str] | None = None


_state = _State()


def is_tracing() -> bool:
    return _state.region is not None


def current(*operands: object) -> "Region":
    """The region that takes ops. If there is none, `operands` may tell why."""
    if _state.region is None:
        for each in operands:
            if isinstance(each, Node):
                raise Error(describe_leak(each))
        raise Error("ops work only within a function under sparse_mlir.jit, grad or jvp")
    return _state.region


@contextlib.contextmanager
def user_op(name: str) -> Iterator[None]:
    """Whatever is built within counts as this one op, for errors now and when the graph runs."""
    if _state.call is not None:
        yield
        return
    place = users_place()
    _state.call = place, name
    try:
        yield
    except Error as error:
        cause = str(error)
        if cause.startswith(f"{place}: error: "):
            raise
        if cause.startswith("'sparse."):
            cause = cause.partition("' op ")[2]
        raise place.error(f"{name}: {cause}") from None
    finally:
        _state.call = None


def _current_call() -> tuple[Place, str | None]:
    return _state.call or (users_place(), None)


class Region:
    """The body of a function, a loop or a branch.

    Names are unique in a graph. So a function can take a value that it closes over as a further
    parameter of the same name.
    """

    def __init__(self, parent: "Region | None", is_function: bool = False) -> None:
        self.graph: Graph = parent.graph if parent else Graph()
        self.parent = parent
        self.is_function = is_function
        self.is_open = False
        self.lines: list[str] = []
        self.captured: dict[str, Node] = {}

    @contextlib.contextmanager
    def entered(self) -> Iterator["Region"]:
        outer = _state.region
        _state.region, self.is_open = self, True
        try:
            yield self
        finally:
            _state.region, self.is_open = outer, False

    def parameter(self, type: Type, is_weak: bool = False) -> Node:
        return Node(self.graph.fresh(), type, self, _current_call()[0], is_weak)

    def use(self, node: Node) -> str:
        """The name of a value, which must be of this region or of one around it."""
        crossed = []
        region: Region | None = self
        while region is not None and region is not node._region:
            crossed.append(region)
            region = region.parent
        if region is None:
            raise Error(describe_leak(node))
        for region in crossed:
            if region.is_function:
                region.captured[node._name] = node
        return node._name

    def listing(self, nodes: Sequence[Node]) -> tuple[str, str]:
        """Their names, and their types."""
        return ", ".join(map(self.use, nodes)), listed_types(nodes)

    def add_plain(self, text: str) -> str:
        """Adds an op that gives a scalar of MLIR's, such as an `index`. Gives that one's name."""
        name = self.graph.fresh()
        self._append(f"{name} = {text}")
        return name

    def add(self, text: str, types: Sequence[Type], own_name: str | None = None) -> list[Node]:
        nodes = [self.parameter(each) for each in types]
        names = ", ".join(node._name for node in nodes)
        self._append(f"{names} = {text}" if nodes else text, own_name)
        return nodes

    def end(self, terminator: str, nodes: Sequence[Node]) -> str:
        """Gives the region's text."""
        names, types = self.listing(nodes)
        last = f"{terminator} {names} : {types}" if nodes else terminator
        lines = "\n".join([*self.lines, last]).split("\n")
        return "{\n" + "".join(f"  {line}\n" for line in lines) + "}"

    def _append(self, text: str, own_name: str | None = None) -> None:
        place, op = _current_call()
        self.lines.append(f"{text} {place.location(None if op == own_name else op)}")


def describe_leak(node: Node) -> str:
    return (
        f"the traced value from {node._place} has leaked from its trace; a value leaves a traced "
        "function, a loop or a branch only as a result"
    )


def listed_types(nodes: Sequence[Node]) -> str:
    return ", ".join(str(node._type) for node in nodes)


def function_text(
    head: str, parameters: Sequence[Node], body: Region, results: Sequence[Node], place: Place
) -> str:
    """`parameters` are followed by the values that the body closes over."""
    text = body.end("return", results)
    every = [*parameters, *body.captured.values()]
    listed = ", ".join(f"{node._name}: {node._type}" for node in every)
    return f"func.func {head}({listed}) -> ({listed_types(results)}) {text} {place.location()}\n"
