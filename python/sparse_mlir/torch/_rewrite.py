"""Replaces the work on edges in one of Dynamo's graphs with calls of regions."""

import logging
import operator
from typing import Any

import torch

from .._native import Error
from ._between import find_dense_work, find_work_between
from ._checks import Check, find_checks
from ._description import Description, device_of
from ._operator import REGION
from ._prepare import erase_unused, split_dropouts, unwrap_indices
from ._record import example, may_index, name_of, record
from ._regions import Plan, Region
from ._report import Left, Report, Taken, line_of
from ._text import Text
from ._translation import Role, Translation, follow_updates
from ._values import UnsupportedError, Value, original, shape_of, walk
from ._whole import leaves_nothing

Calls = dict[Region, tuple[Description, Text]]

_log = logging.getLogger("sparse_mlir")
_CHECKPOINTS = "tag_activation_checkpoint", "wrap_activation_checkpoint"
#: With these the examples of tensors, or the gradients that they get, may not be what they seem.
_TRANSFORMS = {
    "_grad_increment_nesting": "torch.func",
    "_jvp_increment_nesting": "torch.func",
    "_vmap_increment_nesting": "torch.func",
    "_enter_dual_level": "forward-mode derivatives",
    "grad": "torch.autograd.grad",
    "register_hook": "a hook on a tensor",
}


def rewrite(module: Any, report: Report) -> bool:
    """Changes the module in place, also within checkpoints, and adds to the report.

    True if the regions leave PyTorch nothing to compute.
    """
    graph = module.graph
    for node in graph.nodes:
        if isinstance(node.target, torch._ops.HigherOrderOperator):
            for body in (each for each in node.all_input_nodes if each.op == "get_attr"):
                _rewrite_body(getattr(module, body.target, None), name_of(node), report)
    if not any(map(may_index, graph.nodes)):
        return False
    if obstacle := next(filter(None, map(_find_obstacle, graph.nodes)), None):
        _leave_all(graph, f"its graph uses {obstacle}", report)
        return False
    is_whole = False
    try:
        plan, calls, checks, left, is_whole = _make_plan(graph)
    except Exception as error:
        # PyTorch's graphs have no end of forms, and this one still means what it did.
        _log.warning("sparse_mlir leaves a graph to PyTorch, as it cannot read it", exc_info=True)
        _leave_all(graph, f"we cannot read its graph: {error!r}", report)
    else:
        report.regions += [Taken(each.graph, each.place) for each, _ in calls.values()]
        report.left += left
        if calls:
            _replace(graph, plan, calls)
        for check in checks:
            check.insert(plan)
    module.recompile()
    # Only Inductor spares a stand-in its memory.
    return is_whole and all(node.target is not torch.empty for node in graph.nodes)


def _make_plan(graph: Any) -> tuple[Plan, Calls, list[Check], list[Left], bool]:
    unwrap_indices(graph)
    split_dropouts(graph)
    recordings = record(graph)
    follow_updates(graph, recordings)
    erase_unused(graph, recordings)
    translation = Translation(recordings, {}, set())
    # The dense work at a graph's ends is worth taking only if that saves calling Inductor at all.
    whole = Translation(recordings, {}, find_dense_work(translation))
    plan = Plan(whole)
    if not plan.refused and leaves_nothing(plan, recordings):
        calls = _prepare_calls(plan, whole)
        if not plan.refused:
            return plan, calls, [], [], True
    refused: dict[Any, str] = {}
    while True:
        if between := find_work_between(translation):
            translation = Translation(recordings, refused, between)
        plan = Plan(translation)
        calls = {} if plan.refused else _prepare_calls(plan, translation)
        if not plan.refused:
            return plan, calls, find_checks(plan, recordings), _list_left(plan, translation), False
        if plan.refused.keys() <= refused.keys():
            raise UnsupportedError(next(iter(plan.refused.values())))
        # The work on edges may still be ours without the dense work.
        dense = {node: reason for node, reason in plan.refused.items() if node in between}
        refused |= dense or plan.refused
        translation = Translation(recordings, refused, set())


def _rewrite_body(body: Any, owner: str, report: Report) -> None:
    if not isinstance(body, torch.fx.GraphModule):
        return
    if owner in _CHECKPOINTS:
        rewrite(body, report)
    else:
        _leave_all(body.graph, f"it is inside {owner}", report)


def _find_obstacle(node: Any) -> str | None:
    if not node.op.startswith("call"):
        return None
    name = name_of(node)
    if name.endswith("_") and (op := getattr(torch.ops.aten, name, None)) is not None:
        overloads = [getattr(op, each) for each in getattr(op, "overloads", list)()]
        if name == "requires_grad_" or any(torch.Tag.inplace_view in o.tags for o in overloads):
            return f"{name}, which changes more of a tensor than its elements"
    return _TRANSFORMS.get(name)


def _leave_all(graph: Any, reason: str, report: Report) -> None:
    report.left += [Left(name_of(n), reason, line_of(n)) for n in graph.nodes if may_index(n)]


def _prepare_calls(plan: Plan, translation: Translation) -> Calls:
    """Compiles each region now, while one that our compiler refuses can still stay with PyTorch."""
    calls = {}
    names: dict[Value, int] = {}
    for region in plan.regions:
        try:
            text = Text(region)
            description = _describe(region, text, names)
            inputs = [example(value.node) for value in region.inputs]
            program = description.program_on(device_of(inputs))
            if wanted := description.find_wanted(inputs):
                program.cut(wanted)
            calls[region] = description, text
        except (Error, UnsupportedError) as error:
            plan.refuse(region, f"we cannot compile its region: {error}")
    for node in translation.roles:
        is_measured = node not in plan.staying and not plan.staying.isdisjoint(node.users)
        if is_measured and not all(plan.sizes.has(s, node) for s in shape_of(example(node))):
            plan.refused[node] = "its sizes are known only by running it"
    return calls


def _describe(region: Region, text: Text, names: dict[Value, int]) -> Description:
    """Adds the region's indices to `names`."""
    numbers = {value: number for number, value in enumerate(region.inputs)}

    def ends_gradient(value: Value) -> bool:
        return value in numbers or value.op == "stop_gradient" or not value.dtype.is_floating_point

    def reached_by(result: Value) -> list[int]:
        values = walk([result], ends_gradient)
        return [numbers[v] for v in values if v in numbers and v.dtype.is_floating_point]

    def type_of(value: Value) -> tuple[str, int]:
        return str(value.dtype).removeprefix("torch."), value.rank

    is_unsigned: dict[Value, bool] = {}
    for value in (value for value in region.body if value.op in ("gather", "segment_reduce")):
        if (index := original(value.operands[1], "reshape")) in numbers:
            is_strict = value.is_strict or value.op == "segment_reduce"
            is_unsigned[index] = is_unsigned.get(index, False) or is_strict
    return Description(
        text.graph,
        line_of(region.results[-1].node),
        inputs=[type_of(value) for value in region.inputs],
        results=[(*type_of(value), reached_by(value)) for value in region.results],
        indices=[(numbers[i], names.setdefault(i, len(names)), u) for i, u in is_unsigned.items()],
    )


def _list_left(plan: Plan, translation: Translation) -> list[Left]:
    left = []
    for node, recording in translation.recordings.items():
        if node not in plan.staying or not may_index(node):
            continue
        if translation.roles.get(node) is Role.FREE:
            reason = _why_stored(node, plan, translation)
        elif recording is None:
            reason = "it has a tensor subclass, or cannot be traced alone"
        else:
            reason = translation.reasons.get(node, "the size of its result depends on data")
        left.append(Left(name_of(node), reason, line_of(node)))
    return left


def _why_stored(node: Any, plan: Plan, translation: Translation) -> str:
    while translation.roles.get(node) is Role.FREE:
        if node in translation.pinned:
            return "its rows are kept across a change in place, or a step that we cannot follow"
        node = next((user for user in node.users if user in plan.staying), None)
    if node is None or node.op == "output":
        return "its rows are needed after the end of Dynamo's graph"
    reason = translation.reasons.get(node, "we have no op for it")
    return f"its rows go to {name_of(node)}, which stays with PyTorch: {reason}"


def _replace(graph: Any, plan: Plan, calls: Calls) -> None:
    nodes = list(graph.nodes)
    results: dict[Any, Any] = {}
    token = None
    for region, (description, text) in sorted(calls.items(), key=lambda call: call[0].position):
        before = nodes[region.position]
        with graph.inserting_before(before):
            inputs = [results.get(value.node, value.node) for value in region.inputs]
            counts = [plan.sizes.compute(size, before) for size in text.counts]
            shapes = [plan.sizes.compute(s, before) for r in region.results for s in r.shape]
            call = graph.call_function(
                REGION, (description.encode(), inputs, counts, token, shapes)
            )
            call.meta["stack_trace"] = region.results[-1].node.meta.get("stack_trace")
            for index, value in enumerate(region.results):
                results[value.node] = graph.call_function(operator.getitem, (call, index))
                results[value.node].meta["example_value"] = example(value.node)
            token = graph.call_function(operator.getitem, (call, len(region.results)))
    for node in reversed([node for node in nodes if node not in plan.staying]):
        for user in list(node.users):
            is_ready = node in results and results[node] < user
            user.replace_input_with(node, results[node] if is_ready else _stand_in(node, plan))
        graph.erase_node(node)
    graph.lint()


def _stand_in(node: Any, plan: Plan) -> Any:
    """For a node that asks only for a tensor's shape. Inductor never allocates it."""
    tensor, graph = example(node), node.graph
    with graph.inserting_before(node):
        shape = [plan.sizes.compute(size, node) for size in shape_of(tensor)]
        options = {"dtype": tensor.dtype, "device": tensor.device}
        empty = graph.call_function(torch.empty, (shape,), options)
    empty.meta["example_value"] = tensor
    return empty
