"""Groups the work on edges into regions, and finds a place in the graph for each.

PyTorch's nodes keep their order. A region runs after all its inputs are there, before any of them
is overwritten, and before the first node that needs one of its results.
"""

from dataclasses import dataclass
from typing import Any

from ._sizes import Sizes
from ._translation import Role, Translation, reads_only_shape
from ._values import Value, walk

#: Our kernels store values with fewer numbers for an edge, so there is nothing to save by fusing.
_NARROW = 8


@dataclass(eq=False)
class Region:
    results: list[Value]
    #: Operands come first.
    body: list[Value]
    inputs: list[Value]
    #: It runs just before the node at this position.
    position: int


class Plan:
    """If `refused` is not empty, the plan is void: translate again without those nodes."""

    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self.regions: list[Region] = []
        self.refused: dict[Any, str] = {}
        #: The nodes that PyTorch still runs.
        self.staying: set[Any] = set()
        #: The position of the first of them that needs each other node.
        self._deadlines: dict[Any, int] = {}
        self._homes: dict[Value, Region] = {}
        self._find_staying_nodes()
        self.sizes = Sizes([node for node in translation.positions if node in self.staying])
        for node, role in translation.roles.items():
            if role is Role.WORK and node in self._deadlines:
                self._add(translation.expressions[node][0])
        for region in self.regions:
            if reason := _why_no_faster(region):
                self.refuse(region, reason)

    def refuse(self, region: Region, reason: str) -> None:
        self.refused |= {value.node: reason for value in region.body if self._is_work(value)}

    def _find_staying_nodes(self) -> None:
        translation = self._translation
        for node in reversed(translation.positions):
            needs = [
                translation.positions[user]
                for user in node.users
                if user in self.staying
                and not reads_only_shape(user, translation.recordings[user], node)
            ]
            if node in translation.pinned:
                needs.append(translation.pinned[node])
            role = translation.roles.get(node)
            if role is None or (role is Role.FREE and needs):
                self.staying.add(node)
            elif needs:
                self._deadlines[node] = min(needs)

    def _is_work(self, value: Value) -> bool:
        return value.op != "input" and self._translation.roles.get(value.node) is Role.WORK

    def _add(self, result: Value) -> None:
        last = self.regions[-1] if self.regions else None
        region = self._place([result], None)
        is_related = last and (region is None or _share_values(region, last))
        if last and is_related and (joined := self._place([*last.results, result], last)):
            self.regions.pop()
            region = joined
        if region is None:
            self._refuse_early_readers(result)
            return
        self.regions.append(region)
        self._homes |= {value: region for value in region.body if self._is_work(value)}
        for value in region.inputs:
            if value.op != "input" and value not in self._homes[value].results:
                self._homes[value].results.append(value)

    def _refuse_early_readers(self, result: Value) -> None:
        """Leaves to PyTorch the nodes whose inputs are overwritten before `result` is computed."""
        translation = self._translation

        def is_overwritten(value: Value) -> bool:
            writers = translation.lifetimes[value].writers if value.node else []
            return any(writer < result.node and writer in self.staying for writer in writers)

        readers = [
            value.node
            for value in walk([result], lambda v: v in self._homes)
            if value.node and any(map(is_overwritten, walk(value.operands, lambda v: bool(v.node))))
        ]
        reason = "one of its inputs is changed in place before its region could run"
        self.refused |= dict.fromkeys(readers or [result.node], reason)

    def _place(self, results: list[Value], grown_from: Region | None) -> Region | None:
        def is_input(value: Value) -> bool:
            return value.op == "input" or self._homes.get(value, grown_from) is not grown_from

        translation = self._translation
        values = walk(results, is_input)
        inputs = [value for value in values if is_input(value)]
        lifetimes = [translation.lifetimes[value] for value in inputs]
        position = min(
            max(translation.positions[result.node] for result in results),
            *(self._deadlines[r.node] for r in results if r.node in self._deadlines),
            *(
                translation.positions[writer]
                for lifetime in lifetimes
                for writer in lifetime.writers
                if writer in self.staying
            ),
        )
        starts = [lifetime.start for lifetime in lifetimes]
        starts += [self._homes[value].position for value in inputs if value.op != "input"]
        before = list(translation.positions)[position]
        sizes = {size for value in values for size in value.shape}
        if max(starts, default=-1) >= position or not all(self.sizes.has(s, before) for s in sizes):
            return None
        return Region(results, [v for v in values if not is_input(v)], inputs, position)


def _share_values(first: Region, second: Region) -> bool:
    return not {*first.inputs, *first.body}.isdisjoint([*second.inputs, *second.body])


def _width(value: Value) -> float:
    width = 1.0
    for size in value.shape[1:]:
        width *= size if isinstance(size, int) else _NARROW
    return width


def _why_no_faster(region: Region) -> str | None:
    ops = {value.op for value in region.body}
    if "segment_reduce" in ops or "grouped_matmul" in ops:
        return None
    gathers = [value for value in region.body if value.op == "gather"]
    if len({gather.operands[1] for gather in gathers}) < 2:
        return "it is a lookup that leads to no reduction, which Inductor does as fast"
    stored = max(map(_width, region.results))
    if "matmul" in ops or stored < max(_NARROW, *map(_width, gathers)):
        return None
    return "PyTorch needs a whole row for each edge from it, so fusing would save nothing"
