"""Loops and branches. Their functions are traced, and what they close over stays in reach."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from .._native import Error
from . import build, trees
from .graph import Node, Region, current, listed_types, user_op
from .operands import as_count, as_node, common_element, strengthened, weakened
from .types import Type, kind_of
from .value import Operand, Value, public

State = TypeVar("State")


class _Slot(NamedTuple):
    """What all the values that meet in one place are converted to."""

    type: Type
    is_weak: bool

    def holding(self, node: Node) -> Node:
        if not self.type.is_pattern:
            node = build.cast(node, self.type.element)
        return build.retype(node, self.type)

    def seen(self, node: Node) -> Value:
        return public(weakened(node) if self.is_weak else strengthened(node))


def _slot_for(first: Node, second: Node, what: str) -> _Slot:
    """Sizes and sparse layouts may differ, and a Python number takes the other's element type."""
    element = common_element([first, second])
    types = [node._type.without_sizes() for node in (first, second)]
    fits = all(node._is_weak or node._type.element == element for node in (first, second))
    if not fits and first._is_weak != second._is_weak:
        strong = second if first._is_weak else first
        fits = kind_of(strong._type.element) >= kind_of(element)
    if types[1].is_sparse and types[0].is_sparse:
        types[1] = types[1]._replace(layout=types[0].layout)
    if not fits or types[0]._replace(element=element) != types[1]._replace(element=element):
        raise Error(f"{what} {first._type} and {second._type}")
    return _Slot(types[0]._replace(element=element), first._is_weak and second._is_weak)


class _Carried:
    """The state of a loop. None is no value, and stays."""

    def __init__(self, state: Any) -> None:
        self._leaves, self._structure = trees.flatten(state)
        self._paths = self._present(trees.paths(self._structure, "state"))
        self.initial = [as_node(leaf) for leaf in self._present(self._leaves)]
        self.slots = [_Slot(node._type.without_sizes(), node._is_weak) for node in self.initial]

    def _present(self, items: Sequence[Any]) -> list[Any]:
        return [item for item, leaf in zip(items, self._leaves, strict=True) if leaf is not None]

    def parameters(self, region: Region) -> list[Node]:
        return [region.parameter(slot.type, slot.is_weak) for slot in self.slots]

    def tree(self, nodes: Sequence[Node]) -> Any:
        values = map(_Slot.seen, self.slots, nodes)
        leaves = [None if leaf is None else next(values) for leaf in self._leaves]
        return trees.unflatten(self._structure, leaves)

    def settle(self, parameters: Sequence[Node], state: Any) -> list[Node] | None:
        """The next state. None if the slots had to change, so that the body must be traced anew."""
        leaves = trees.leaves_like(self._structure, state, "the state that the body gives")
        if any((a is None) != (b is None) for a, b in zip(leaves, self._leaves, strict=True)):
            raise Error("the body must give None exactly where the state has None")
        nodes = [as_node(leaf) for leaf in self._present(leaves)]
        slots = [
            _slot_for(before, after, f"needs {path} to keep its type, but it is in turn")
            for before, after, path in zip(parameters, nodes, self._paths, strict=True)
        ]
        if slots != self.slots:
            self.slots = slots
            return None
        return list(map(_Slot.holding, slots, nodes))

    def bindings(self, parameters: Sequence[Node]) -> str:
        region = current()
        starts = map(_Slot.holding, self.slots, self.initial)
        pairs = zip(parameters, starts, strict=True)
        return ", ".join(f"{parameter._name} = {region.use(start)}" for parameter, start in pairs)


def for_loop(
    n: int | Value, body: Callable[[Value, State], State], state: State, *, recompute: bool = False
) -> State:
    """Gives the state after `state = body(step, state)` for each step from 0 to `n - 1`.

    The state is a value, or nested tuples, lists and dictionaries of them. Their sizes and patterns
    may change. With `recompute`, a backward pass keeps about `2 sqrt(n)` steps, and computes the
    rest again.
    """
    name = "ops.for_loop"
    with user_op(name):
        outer = current()
        count = as_count(n, "the number of steps")
        carried = _Carried(state)
    following = None
    while following is None:
        with Region(outer).entered() as region:
            with user_op(name):
                counter = region.graph.fresh()
                parameters = carried.parameters(region)
                text = f"sparse.cast {counter} : (index) -> tensor<i64>"
                step = weakened(region.add(text, [count._type])[0])
            given = body(public(step), carried.tree(parameters))
            with user_op(name):
                if (following := carried.settle(parameters, given)) is not None:
                    text = region.end("scf.yield", following)
    with user_op(name):
        zero, one = (outer.add_plain(f"arith.constant {each} : index") for each in (0, 1))
        stop = outer.add_plain(f"arith.index_cast {build.scalar(count)} : i64 to index")
        head = f"scf.for {counter} = {zero} to {stop} step {one}"
        if parameters:
            head += f" iter_args({carried.bindings(parameters)}) -> ({listed_types(parameters)})"
        flags = " {sparse.recompute}" if recompute else ""
        results = outer.add(f"{head} {text}{flags}", [slot.type for slot in carried.slots])
    final: State = carried.tree(results)
    return final


def while_loop(
    test: Callable[[State], Operand], body: Callable[[State], State], state: State
) -> State:
    """Gives the state after `state = body(state)` for as long as `test(state)` holds."""
    name = "ops.while_loop"
    with user_op(name):
        outer = current()
        carried = _Carried(state)
    following = None
    while following is None:
        with Region(outer).entered() as region:
            parameters = carried.parameters(region)
            given = body(carried.tree(parameters))
            with user_op(name):
                if (following := carried.settle(parameters, given)) is not None:
                    listed = ", ".join(f"{node._name}: {node._type}" for node in parameters)
                    region.lines.insert(0, f"^body({listed}):")
                    after = region.end("scf.yield", following)
    with Region(outer).entered() as region:
        parameters = carried.parameters(region)
        holds = test(carried.tree(parameters))
        with user_op(name):
            before = region.end(f"scf.condition({_truth(holds)})", parameters)
    with user_op(name):
        types = f"({listed_types(parameters)})"
        text = (
            f"scf.while ({carried.bindings(parameters)}) : {types} -> {types} {before} do {after}"
        )
        results = outer.add(text, [slot.type for slot in carried.slots])
    final: State = carried.tree(results)
    return final


def _truth(test: Operand) -> str:
    node = as_node(test)
    if node._type != Type("dense", "i1"):
        raise Error(f"needs its test to be one boolean, but has {node._type}")
    return build.scalar(node)


def cond(
    test: Operand,
    then: Callable[..., State],
    otherwise: Callable[..., State] | None = None,
    *arguments: Any,
) -> State:
    """Gives `then(*arguments)` if the test holds, and else `otherwise(*arguments)`.

    Both are traced, and must give like results; only one runs. Without `otherwise`, `then` must
    give None.
    """
    name = "ops.cond"
    with user_op(name):
        outer = current()
        condition = _truth(test)
    regions = Region(outer), Region(outer)
    with regions[0].entered():
        first, structure = trees.flatten(then(*arguments))
        with user_op(name):
            first = [leaf if leaf is None else as_node(leaf) for leaf in first]
    with regions[1].entered():
        given = otherwise(*arguments) if otherwise else None
        with user_op(name):
            second = trees.leaves_like(structure, given, "the result of the second branch")
            if [leaf is None for leaf in first] != [leaf is None for leaf in second]:
                raise Error("one branch gives None where the other gives a value")
            branches = [[as_node(x) for x in leaves if x is not None] for leaves in (first, second)]
    with user_op(name):
        what = "needs its branches to give like results, but they give"
        slots = [_slot_for(a, b, what) for a, b in zip(*branches, strict=True)]
        texts = []
        for region, nodes in zip(regions, branches, strict=True):
            with region.entered():
                texts.append(region.end("scf.yield", list(map(_Slot.holding, slots, nodes))))
        types = [slot.type for slot in slots]
        arrow = f" -> ({', '.join(map(str, types))})" if types else ""
        results = outer.add(f"scf.if {condition}{arrow} {texts[0]} else {texts[1]}", types)
    values = map(_Slot.seen, slots, results)
    chosen: State = trees.unflatten(structure, [x if x is None else next(values) for x in first])
    return chosen
