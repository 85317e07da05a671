"""The Jacobian of a random graph, against the interpreter's forward mode."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from fuzz import autograd
from fuzz.autograd import Array
from fuzz.edge_graph import EdgeGraph
from fuzz.generator import RandomGraph, random_graph
from fuzz.kinds import Kind
from ops.reference import full
from support.jobs import OPTIMISED, UNOPTIMISED, Job, run_jobs

from jacobian.flat import flattened, jacobian_graph

# The Jacobian may be full, and so may that of each value on the edges.
MOST_ELEMENTS = 20_000
MOST_EDGES = 200
# One of these graphs takes as long as several of the others.
SEEDS_FOR_A_GRAPH = 16


def jacobian_job(seed, make):
    """For as many of the arguments as fit. None if that is none."""
    if make is EdgeGraph and make((seed, 0), Kind.PLAIN).module.topology.edges > MOST_EDGES:
        return None
    made, wanted = random_graph(seed, Kind.PLAIN, make)
    results = [want for want, _ in wanted]
    order = made.rng.permutation(len(made.inputs))
    sizes = np.cumsum([flattened([made.inputs[i]]).size for i in order])
    wrt = order[sizes * flattened(results).size <= MOST_ELEMENTS].tolist()
    if not wrt:
        return None
    text = made.text().replace("func.func @main", "func.func private @random")
    arguments = [each.typed for each in (*made.arguments, *made.shared)]
    typed = [(x.type, value) for x, value in zip(made.results, results, strict=True)]
    layout = ("csr", "coo")[seed % 2]
    text += jacobian_graph("random", arguments, made.all_inputs(), wrt, typed, layout)

    def check(found):
        values = made.interpret(also=[made.arguments[i] for i in wrt])
        outputs, leaves = values[: len(results)], values[len(results) :]
        moves = [made.rng.standard_normal(leaf.array.shape) * leaf.stored for leaf in leaves]
        moving = {leaf.array: Array(move) for leaf, move in zip(leaves, moves, strict=True)}
        want = flattened(autograd.tangent(y.array, moving).data[y.stored] for y in outputs)
        direction = flattened(x[leaf.stored] for x, leaf in zip(moves, leaves, strict=True))
        # Derivatives lose more than the values do, for which the graph was chosen.
        tolerance = 30 * max(each for _, each in wanted) * np.abs(want).max(initial=1)
        np.testing.assert_allclose(full(found[1]) @ direction, want, rtol=0, atol=tolerance)

    inputs = made.all_inputs()
    return Job(f"seed {seed}", text, [flattened(inputs[i] for i in wrt), *inputs], check)


@pytest.mark.parametrize("make", [RandomGraph, EdgeGraph], ids=["mixed", "edges"])
def test_random_jacobians(sparse_run, device, make, request):
    options = request.config.option
    jobs = filter(None, (jacobian_job(seed, make) for seed in itertools.count(options.fuzz_seed)))
    for number in range(options.fuzz_count // SEEDS_FOR_A_GRAPH):
        mode = UNOPTIMISED if number % 4 == 3 else OPTIMISED
        run_jobs(sparse_run, [next(jobs)], replace(mode, flags=(*mode.flags, "--memory-limit=2G")))
