"""Runs a graph without another back end, if its regions leave PyTorch nothing to compute.

The layers of AOTAutograd and the dispatcher take as long as a small region does.
"""

from collections.abc import Callable
from typing import Any

import torch

from ._operator import REGION, run_directly
from ._record import Recording, example, storage_of, tensors_in
from ._regions import Plan


def leaves_nothing(plan: Plan, recordings: dict[Any, Recording | None]) -> bool:
    """Whether only views and sizes stay with PyTorch."""
    return bool(plan.regions) and all(_is_idle(node, recordings[node]) for node in plan.staying)


def _is_idle(node: Any, recording: Recording | None) -> bool:
    if recording is None or any(call.written for call in recording.calls):
        return False
    if not node.op.startswith("call") or node.target is getattr:
        return True
    if not recording.is_complete:
        return not recording.calls and not tensors_in(example(node))
    given = set(map(storage_of, tensors_in(recording.inputs)))
    return given.issuperset(map(storage_of, tensors_in(recording.result)))


def without_back_end(module: Any) -> Callable[..., Any]:
    """It works on a copy, as DDP still runs the module on tensors without data."""
    graph = torch.fx.Graph()
    graph.output(graph.graph_copy(module.graph, {}))
    for node in reversed(graph.nodes):
        if node.target is REGION:
            node.target = run_directly
        elif node.op.startswith("call") and not node.users and tensors_in(example(node)):
            graph.erase_node(node)
    forward: Callable[..., Any] = torch.fx.GraphModule(module, graph).forward
    return forward
