"""Jobs that differentiate one sample with `sparse.jvp`."""

import numpy as np
from support import graph
from support.compare import epsilon, is_inexact, stored, widen
from support.derivatives import assert_gradient, random_direction, slope
from support.jobs import Job
from support.values import Sparse

from ops.gradient import BEST_TOLERANCE, Pairing, cotangent_for
from ops.reference import full, presence


def at_pattern_of(value, tangent):
    """What `jvp` reads of a tangent that has any pattern, or none."""
    tangent = widen(tangent)
    if not isinstance(value, Sparse):
        return tangent
    return full(tangent)[presence(value)].reshape(value.values.shape)


def tangent_job(instance):
    """None if the sample has no derivative, or one that finite differences cannot give."""
    wanted, rng = instance.expected(), instance.rng
    used = instance.used(wanted)
    inexact = [i for i, value in enumerate(instance.inputs) if is_inexact(value.dtype)]
    if not inexact or not all(is_inexact(y.dtype) and np.isfinite(stored(y)).all() for y in used):
        return None
    # Now and then an argument stands still, so that a rule meets an absent tangent.
    wrt = inexact[1:] if len(inexact) > 1 and rng.random() < 0.3 else inexact
    tangents = [cotangent_for(rng, instance.inputs[i]) for i in wrt]

    op_text, results = instance.function("op", instance.result_types(wanted))
    given = graph.named("dot", [graph.type_of(each, instance.is_static) for each in tangents])
    returned = results + graph.named("y_dot", [type_ for _, type_ in results])
    names, types = zip(*returned, strict=True)
    line = graph.call(names, "sparse.jvp", "op", instance.arguments + given, types, wrt)
    text = op_text + graph.function("main", instance.arguments + given, [line], returned)

    def check(found):
        instance.check_values(found[: len(used)], wanted)
        unit = max(epsilon(value.dtype) for value in (*instance.inputs, *used))
        tolerance = max(BEST_TOLERANCE[1], 4 * unit if unit > 1e-4 else 64 * unit)
        step = Pairing(instance, used).steps[1]
        pairs = zip(wrt, tangents, strict=True)
        directions = {i: at_pattern_of(instance.inputs[i], tangent) for i, tangent in pairs}
        arguments = [widen(value) for value in instance.inputs]
        for index, (got, result) in enumerate(zip(found[len(used) :], used, strict=True)):

            def values(arguments, index=index, result=result):
                return at_pattern_of(result, instance.used(instance.evaluate(arguments))[index])

            weights = random_direction(rng, result)
            want = np.vdot(slope(values, directions, step)(arguments), weights).real
            # A tangent that cancels to 0 still holds the rounding errors of its terms.
            slack = tolerance * sum(np.linalg.norm(each.ravel()) for each in directions.values())
            slack += 1e-15 * np.linalg.norm(values(arguments).ravel()) / step
            try:
                assert_gradient(got, result, weights, want, tolerance, slack)
            except AssertionError as error:
                raise AssertionError(f"the tangent of result {index}: {error}") from None

    return Job(f"jvp of {instance.name}", text, instance.inputs + tangents, check)
