"""Jobs that differentiate one sample with `sparse.vjp`, once or twice."""

import numpy as np
from support import graph
from support.compare import epsilon, is_inexact, stored, widen
from support.derivatives import STEPS, assert_gradient, random_direction, slope
from support.jobs import Job
from support.values import Sparse

from ops.instance import TF32_UNIT
from ops.operands import ANY
from ops.record import Accuracy
from ops.reference import full, presence

# Finite differences are no better than this, by the order of the derivative.
BEST_TOLERANCE = {1: 1e-7, 2: 1e-6}


def cotangent_for(rng, result):
    """Mostly at a sparse result's pattern, but also at another one, or dense."""
    if not isinstance(result, Sparse):
        return np.asarray(ANY.draw(rng, result.shape, result.dtype))
    kind = rng.choice(["same", "other", "dense"], p=[0.6, 0.2, 0.2])
    if kind == "same":
        return result.with_values(ANY.draw(rng, result.values.shape, result.dtype))
    values = ANY.draw(rng, result.shape, result.dtype)
    if kind == "dense":
        return values
    return Sparse.at(rng.random(result.mask.shape) < 0.5, values, result.layout)


def vjp_function(name, callee, arguments, results, cotangent_types, wrt, keeps_results):
    """A function of the arguments and the cotangents; then its arguments and its results."""
    operands = arguments + graph.named(f"{callee}_bar", cotangent_types)
    gradients = graph.named(f"{name}_grad", [arguments[i][1] for i in wrt])
    names, types = zip(*results, *gradients, strict=True)
    line = graph.call(names, "sparse.vjp", callee, operands, types, wrt)
    returned = results + gradients if keeps_results else gradients
    return graph.function(name, operands, [line], returned), operands, returned


class Pairing:
    """The real number whose gradient `vjp` gives: the results weighed by their cotangents."""

    def __init__(self, instance, results):
        self.instance = instance
        self.masks = [presence(result) for result in results]
        # Shorter steps cross fewer kinks, at the price of more rounding.
        self.steps = STEPS | {2: STEPS[2] / 10} if instance.op.kinked else STEPS

    def __call__(self, arguments):
        """Its terms: their differences are more accurate than those of their sum."""
        count = len(self.instance.inputs)
        results = self.instance.used(self.instance.evaluate(arguments[:count]))
        pairs = zip(self.masks, arguments[count:], results, strict=True)
        return np.concatenate([(np.conj(full(c)[m]) * full(y)[m]).real for m, c, y in pairs])


def check_gradients(rng, pairing, function, order, inputs, wrt, gradients):
    """Of `function`, which is the pairing for order 1 and its slope for order 2."""
    arguments = [widen(value) for value in inputs]
    unit = max(epsilon(value.dtype) for value in inputs)
    if pairing.instance.op.accuracy is Accuracy.TF32:
        unit = TF32_UNIT
    tolerance = max(BEST_TOLERANCE[order], 4 * unit if unit > 1e-4 else 64 * unit)
    # A gradient that cancels to 0 still holds the rounding errors of its terms.
    cotangents = arguments[len(pairing.instance.inputs) :]
    slack = tolerance * sum(np.linalg.norm(stored(each).ravel()) for each in cotangents)
    slack += 1e-15 * np.linalg.norm(pairing(arguments)) / pairing.steps[order] ** order
    for position, gradient in zip(wrt, gradients, strict=True):
        direction = random_direction(rng, inputs[position])
        want = slope(function, {position: direction}, pairing.steps[order])(arguments).sum()
        try:
            assert_gradient(gradient, inputs[position], direction, want, tolerance, slack)
        except AssertionError as error:
            raise AssertionError(f"derivative {order} for argument {position}: {error}") from None


def gradient_job(instance, order):
    """None if the sample has no such derivative, or one that finite differences cannot give."""
    wanted, rng = instance.expected(), instance.rng
    used = instance.used(wanted)
    wrt = [i for i, value in enumerate(instance.inputs) if is_inexact(value.dtype)]
    if not wrt or not all(is_inexact(y.dtype) and np.isfinite(stored(y)).all() for y in used):
        return None
    cotangents = [cotangent_for(rng, result) for result in used]
    cotangent_types = [graph.type_of(each, instance.is_static) for each in cotangents]
    inputs, pairing = instance.inputs + cotangents, Pairing(instance, used)

    op_text, results = instance.function("op", instance.result_types(wanted))
    name = "main" if order == 1 else "first"
    first_text, arguments, first_results = vjp_function(
        name, "op", instance.arguments, results, cotangent_types, wrt, keeps_results=order == 1
    )

    def check_first(found):
        instance.check_values(found[: len(used)], wanted)
        check_gradients(rng, pairing, pairing, 1, inputs, wrt, found[len(used) :])

    if order == 1:
        return Job(f"vjp of {instance.name}", op_text + first_text, inputs, check_first)

    # The cotangent of each gradient is a direction, which makes their pairing a slope.
    weights = {i: ANY.draw(rng, stored(inputs[i]).shape, inputs[i].dtype) for i in wrt}
    weight_inputs = [
        inputs[i].with_values(weight) if isinstance(inputs[i], Sparse) else np.asarray(weight)
        for i, weight in weights.items()
    ]
    second_wrt = [*wrt, *range(len(instance.inputs), len(inputs))]
    weight_types = [type_ for _, type_ in first_results]
    second_text, _, _ = vjp_function(
        "main", "first", arguments, first_results, weight_types, second_wrt, keeps_results=True
    )

    def check_second(found):
        check_gradients(rng, pairing, pairing, 1, inputs, wrt, found[: len(wrt)])
        first = slope(pairing, weights, pairing.steps[2])
        check_gradients(rng, pairing, first, 2, inputs, second_wrt, found[len(wrt) :])

    text = op_text + first_text + second_text
    return Job(f"nested vjp of {instance.name}", text, inputs + weight_inputs, check_second)
