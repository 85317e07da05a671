"""The Jacobian of each op for all its operands at once, against finite differences."""

import numpy as np
import pytest
from ops.gradient import Pairing
from ops.instance import Instance
from ops.reference import full, presence
from ops.table import EVERYWHERE, FAMILIES, elementwise
from support.compare import is_inexact, stored, widen
from support.derivatives import slope
from support.jobs import Job, run_jobs

from jacobian.flat import flattened, jacobian_graph

# Of an op's samples: a Jacobian takes several times as long to compile as its op.
MOST_SAMPLES = 2
MOST_ELEMENTS = 1500


def jacobian_job(instance):
    """None if the sample has no derivative, or one that finite differences cannot give."""
    wanted = instance.expected()
    used = instance.used(wanted)
    wrt = [i for i, value in enumerate(instance.inputs) if is_inexact(value.dtype)]
    if not wrt or not all(y.dtype == np.float64 and np.isfinite(stored(y)).all() for y in used):
        return None
    unknowns = flattened(instance.inputs[i] for i in wrt)
    if max(unknowns.size, flattened(used).size) > MOST_ELEMENTS:
        return None
    text, results = instance.function("op", instance.result_types(wanted))
    typed = [(type_, value) for (_, type_), value in zip(results, used, strict=True)]
    text += jacobian_graph("op", instance.arguments, instance.inputs, wrt, typed)

    def values(arguments):
        found = instance.used(instance.evaluate(arguments))
        return flattened(full(y)[presence(like)] for y, like in zip(found, used, strict=True))

    def check(found):
        # A missing entry shows as well as a wrong one does, since the direction is random.
        moves = {i: instance.rng.standard_normal(stored(instance.inputs[i]).shape) for i in wrt}
        step = Pairing(instance, used).steps[1]
        want = slope(values, moves, step)([widen(value) for value in instance.inputs])
        got = full(found[1]) @ flattened(moves.values())
        scale = 1 + np.abs(want).max(initial=0) + np.abs(found[0]).max(initial=0)
        np.testing.assert_allclose(got, want, rtol=0, atol=1e-6 * scale)

    return Job(f"jacobian of {instance.name}", text, [unknowns, *instance.inputs], check)


@pytest.mark.parametrize(
    "family",
    # All elementwise ops have one rule, which `elementwise_arithmetic` reaches.
    [x for x in FAMILIES if x is not elementwise and any(op.differentiable for op in x.RECORDS)],
    ids=lambda family: family.__name__.removeprefix("ops."),
)
def test_jacobians(sparse_run, device, family, request):
    """`--fuzz-count` above its default takes every sample."""
    jobs = {configuration.mode.name: [] for configuration in EVERYWHERE}
    for op in family.RECORDS:
        samples = [
            x for x in op.samples if "f64" in x.types and x.differentiable and not x.is_large
        ]
        if not op.differentiable or "f64" not in op.types:
            continue
        stride = -(-len(samples) // MOST_SAMPLES) if request.config.option.fuzz_count <= 64 else 1
        for number, sample in enumerate(samples[:: stride or 1]):
            configuration = EVERYWHERE[number % 2]
            if job := jacobian_job(Instance(op, sample, "f64", configuration.static)):
                jobs[configuration.mode.name].append(job)
    for configuration in EVERYWHERE:
        if own := jobs[configuration.mode.name]:
            run_jobs(sparse_run, own, configuration.mode)
