"""Layers on an edge list, with nodes and edges both split over ranks."""

import json
from dataclasses import replace

import numpy as np
import pytest
from fuzz.edge_graph import EdgeGraph
from fuzz.generator import random_job
from support.jobs import OPTIMISED, find_failures
from support.tool import TOOL

from distributed.test_like_one_process import TYPES, applying
from distributed.test_ops import accepted, is_refusal
from distributed.test_runs import function

NODES, EDGES, WIDTH, RELATIONS = 23, 90, 9, 4
ARGUMENTS = ["%x: !x", "%e: !x", "%w: !w", "%source: !i", "%target: !i", "%relation: !i"]
SIGNATURE = "(!x, !x, !w, !i, !i, !i)"


def reducing(messages, kind):
    types = "(!x, !i, !n) -> !x"
    return f'%y = sparse.segment_reduce {messages}, %target, %n {{reduce = "{kind}"}} : {types}'


LAYERS = {
    "gated": f"""%d = sparse.subtract %xs, %xt : !x
        %gate = sparse.sigmoid %e : !x
        %m = sparse.multiply %d, %gate : !x
        {reducing("%m", "sum")}""",
    "attention": f"""%p = sparse.multiply %xs, %xt : !x
        %scores = sparse.sum %p {{axes = [1], keep_dims}} : (!x) -> tensor<?x1xf64>
        %a = sparse.segment_softmax %scores, %target, %n
            : (tensor<?x1xf64>, !i, !n) -> tensor<?x1xf64>
        %v = sparse.add %xs, %e : !x
        %m = sparse.multiply %a, %v : (tensor<?x1xf64>, !x) -> !x
        {reducing("%m", "sum")}""",
    "relational": f"""%m = sparse.grouped_matmul %xs, %w, %relation : (!x, !w, !i) -> !x
        {reducing("%m", "mean")}""",
    "edge MLP": f"""%zero = arith.constant dense<0> : !n
        %first = sparse.gather %w, %zero : (!w, !n) -> !x
        %d = sparse.subtract %xs, %xt : !x
        %h = sparse.matmul %d, %first : !x
        %m = sparse.tanh %h : !x
        {reducing("%m", "max")}""",
}


def differentiated(layer):
    """The layer, its gradients, and their tangents along the arguments themselves."""
    names, listed = "%x, %e, %w, %source, %target, %relation", ", ".join(ARGUMENTS)
    marked = [each if each.startswith("%w") else f"*{each}" for each in ARGUMENTS]
    four = "!x, !x, !x, !w"
    main = function(
        marked,
        f"{four}, {four}",
        f"""%r:8 = sparse.jvp @gradients({names}, %x, %e, %w) {{wrt = [0, 1, 2]}}
            : {SIGNATURE[:-1]}, !x, !x, !w) -> ({four}, {four})
        return {", ".join(f"%r#{i}" for i in range(8))} : {four}, {four}""",
    )
    return f"""!i = tensor<?xi32>\n!n = tensor<i64>\n!w = tensor<?x?x?xf64>\n{main}
    func.func private @loss({listed}) -> (!s, !x) {{
        %n = sparse.dim %x : (!x) -> !n
        %xs = sparse.gather %x, %source : (!x, !i) -> !x
        %xt = sparse.gather %x, %target : (!x, !i) -> !x
        {layer}
        %z = sparse.add %x, %y : !x
        %bent = sparse.sin %z : !x
        %loss = sparse.sum %bent : (!x) -> !s
        return %loss, %y : !s, !x
    }}
    func.func private @gradients({listed}) -> ({four}) {{
        %loss, %y, %dx, %de, %dw = sparse.grad @loss({names}) {{wrt = [0, 1, 2]}}
            : {SIGNATURE} -> (!s, {four})
        return %y, %dx, %de, %dw : {four}
    }}"""


def inputs(edges):
    """With repeated edges, self loops and nodes that no edge reaches."""
    rng = np.random.default_rng(5)
    shapes = [(NODES, WIDTH), (edges, WIDTH), (RELATIONS, WIDTH, WIDTH)]
    bounds = [NODES - 4, NODES // 2, RELATIONS]
    source, target, relation = (rng.integers(bound, size=edges, dtype=np.int32) for bound in bounds)
    return [*(rng.uniform(-1, 1, shape) for shape in shapes), source, 2 * target, relation]


@pytest.mark.parametrize(
    ("layer", "edges"), [*((name, EDGES) for name in LAYERS), ("attention", 0), ("edge MLP", 2)]
)
def test_a_layer_and_its_derivatives_are_those_of_one_process(
    sparse_run, on_ranks, device, layer, edges
):
    job = differentiated(LAYERS[layer]), inputs(edges), [".npy"] * 8
    for got, want in zip(on_ranks(3).evaluate(*job), sparse_run.evaluate(*job), strict=True):
        np.testing.assert_allclose(got, want, rtol=1e-10, atol=1e-11)


def split_by_edges_and_nodes(job):
    """The first input holds nodes, and the last has a number for each edge."""
    counts = job.inputs[0].shape[:1], job.inputs[-1].shape
    return replace(job, split=tuple(i for i, x in enumerate(job.inputs) if x.shape[:1] in counts))


@pytest.mark.skipif(not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt")
def test_random_edge_functions(scrambled, device, pytestconfig):
    first, count = (pytestconfig.getoption(name) for name in ("--fuzz-seed", "--fuzz-count"))
    jobs = (random_job(seed, make=EdgeGraph) for seed in range(first, first + max(count // 3, 20)))
    by_index = [job for job in jobs if "with_values" not in job.text and "mask_as" not in job.text]
    jobs = [job for _, job in accepted([("", split_by_edges_and_nodes(job)) for job in by_index])]
    failures = list(find_failures(scrambled(3), jobs, OPTIMISED))
    assert len(failures) < len(jobs) / 2
    wrong = [f"{job.name}: {why}" for job, why in failures if not is_refusal(why)]
    assert not wrong, "\n".join(wrong)


EXTREMES = """!h = tensor<?xf16>\n!i = tensor<?xi64>\n!n = tensor<i64>
func.func private @f(%x: !h, %i: !i, %n: !n) -> !h {
  %y = sparse.segment_reduce %x, %i, %n {reduce = "max"} : (!h, !i, !n) -> !h
  return %y : !h
}
func.func @main(%x: !h {sparse.shard = 0}, %i: !i, %g: !h) -> (!h, !h) {
  %n = sparse.dim %g : (!h) -> !n
  %y, %dx = sparse.vjp @f(%x, %i, %n, %g) {wrt = [0]} : (!h, !i, !n, !h) -> (!h, !h)
  return %y, %dx : !h, !h
}"""


@pytest.mark.parametrize("ranks", [1, 2])
def test_equal_extremes_share_evenly_on_whichever_ranks(on_ranks, device, ranks):
    x = np.array([-2, -2, np.inf, np.nan, -5, -2, np.inf, 1, -np.inf, -3], np.float16)
    index = np.array([0, 0, 1, 2, 0, 0, 1, 2, 4, 0])
    y, dx = on_ranks(ranks).evaluate(EXTREMES, [x, index, np.full(5, 6, x.dtype)], [".npy"] * 2)
    np.testing.assert_array_equal(y, [-2, np.inf, np.nan, 0, -np.inf])
    np.testing.assert_array_equal(dx, [2, 2, 3, 0, 0, 2, 3, 0, 6, 0])


def test_a_row_travels_once_however_many_edges_name_it(on_ranks, tmp_path):
    graph = TYPES + function(
        ["*%x: !x", "*%source: !i", "*%target: !i"],
        "!s",
        """%n = sparse.dim %x : (!x) -> tensor<i64>
        %m = sparse.gather %x, %source : (!x, !i) -> !x
        %y = sparse.segment_reduce %m, %target, %n {reduce = "max"} : (!x, !i, tensor<i64>) -> !x
        %s = sparse.sum %y : (!x) -> !s
        return %s : !s""",
    )
    # Each rank's 300 edges name two of the other's nodes as sources, and three as targets.
    source = np.concatenate([np.resize([60, 70, 1], 300), np.resize([2, 3, 80], 300)])
    target = np.concatenate([np.resize([61, 71, 81, 5], 300), np.resize([6, 7, 8, 90], 300)])

    def sent_bytes(width):
        run = on_ranks(2)
        flags = run.input_flags([np.ones((100, width)), source, target])
        run(graph, *flags, "--partition=rows", "--benchmark=1", "--report=report.json")
        return json.loads((tmp_path / "report.json").read_text())["sent_bytes"]

    assert sent_bytes(101) - sent_bytes(1) == 2 * 5 * 100 * 8


BY_SEGMENT = ["*%x: !v", "*%i: !i", "%n: tensor<i64>"]
BY_GROUP = ["*%x: !x", "%w: tensor<?x?x?xf64>", "*%g: !i"]


@pytest.mark.parametrize(
    ("graph", "values", "message"),
    [
        (
            applying("segment_reduce", BY_SEGMENT, "!v"),
            ["[1, 2, 3, 4]", "[0, 1, 2, -1]", "3"],
            "index -1 at position 3 ",
        ),
        (
            applying("segment_softmax", BY_SEGMENT, "!v"),
            ["[1, 2, 3, 4]", "[0, 1, 3, 2]", "3"],
            "index 3 at position 2 ",
        ),
        (
            applying("grouped_matmul", BY_GROUP, "!x"),
            ["[[1], [2], [3], [4]]", "[[[1]], [[2]]]", "[0, 1, 1, -2]"],
            "index -2 at position 3 ",
        ),
    ],
    ids=["reduce", "softmax", "matmul"],
)
def test_positions_count_in_the_whole_index(sparse_run, on_ranks, device, graph, values, message):
    flags = [f"--input={each}" for each in values]
    told = on_ranks(2).error(TYPES + graph, *flags)
    assert message in told
    assert told == sparse_run.error(TYPES + graph, *flags)


def test_one_row_does_not_stand_for_many(on_ranks):
    graph = TYPES + applying("segment_reduce", ["%x: !v", *BY_SEGMENT[1:]], "!v")
    told = on_ranks(2).error(graph, "--input=[1]", "--input=[0, 1]", "--input=2")
    assert "the sizes 1 and 2 differ" in told
