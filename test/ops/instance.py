"""Turns one sample, in one element type, into jobs."""

import re
import zlib
from dataclasses import replace

import numpy as np
from support import graph
from support.compare import assert_close, epsilon, stored, widen
from support.jobs import Job
from support.values import DTYPES, Sparse

from ops.operands import Draw, Operand
from ops.record import Accuracy

TF32_UNIT = 2.0**-10


def tolerances(accuracy, want, size):
    """`rtol` and `atol` for a result, of an op whose largest operand has `size` elements."""
    unit = epsilon(want.dtype)
    if accuracy is Accuracy.EXACT or not unit:
        return 0.0, 0.0
    # Types of 16 bits compute in f32, so only their last roundings count.
    working = min(unit, epsilon(DTYPES["f32"]))
    if accuracy in (Accuracy.POINTWISE, Accuracy.NORMALISED):
        summing = np.sqrt(max(want.shape)) if accuracy is Accuracy.NORMALISED else 0
        smallest = 2.0**-24 if want.dtype == np.float16 else 0.0
        return unit + (8 + summing) * working, smallest
    magnitudes = np.abs(widen(stored(want)))
    scale = magnitudes.max(initial=1.0, where=np.isfinite(magnitudes))
    scale *= 8 if accuracy is Accuracy.AMPLIFIED else 1
    rounding = {Accuracy.WEIGHED: unit, Accuracy.TF32: 4 * TF32_UNIT}.get(accuracy, 0)
    return 2 * unit, (working * (16 + np.sqrt(size)) + rounding) * scale


class Instance:
    """The values depend on the sample and the element type alone, and so are alike on all devices.

    Each dimension of each type is static with the probability `static`.
    """

    def __init__(self, op, sample, element, static):
        self.op, self.sample, self.element = op, sample, element
        number = op.samples.index(sample) if sample in op.samples else 0
        self.seed = (zlib.crc32(f"{op.name} {element}".encode()), number)
        self.rng = np.random.default_rng(self.seed)
        coin = np.random.default_rng([*self.seed, 1])
        self.is_static = lambda: coin.random() < static
        self.operands = [self.draw(*pair) for pair in enumerate(sample.operands)]
        self.positions = [i for i, each in enumerate(sample.operands) if isinstance(each, Operand)]
        self.inputs = [self.operands[i] for i in self.positions]
        types = [
            graph.type_of(
                self.operands[i], lambda i=i: sample.operands[i].static or self.is_static()
            )
            for i in self.positions
        ]
        self.arguments = graph.named("x", types)

    def draw(self, position, operand):
        if not isinstance(operand, Operand):
            return operand
        domain = self.op.domains[min(position, len(self.op.domains) - 1)]
        return operand.make(Draw(self.seed, position, DTYPES[self.element], domain))

    def evaluate(self, inputs):
        """All results, in 64 bits, for inputs in 64 bits."""
        operands = list(self.operands)
        for position, value in zip(self.positions, inputs, strict=True):
            operands[position] = value
        with np.errstate(all="ignore"):
            results = self.op.evaluate(self.sample, operands)
        return [each if isinstance(each, Sparse) else np.asarray(each) for each in results]

    def used(self, results):
        return [results[i] for i in self.sample.result.used or range(len(results))]

    def expected(self):
        """All results, in their own element types and layouts."""
        result = self.sample.result
        dtype = DTYPES[result.element or self.op.element(self.element)]
        with np.errstate(all="ignore"):
            found = self.evaluate(map(widen, self.inputs))
            if self.op.gives_positions:
                return [found[0].astype(dtype), found[1].astype(np.int64)]
            values = [each.astype(dtype) for each in found]
        if self.op.gives_tensors:
            return values
        if len(values) > 1:  # The gradients of the first operands.
            layouts = [getattr(operand, "layout", None) for operand in self.operands]
        else:
            first = next((x.layout for x in self.operands if isinstance(x, Sparse)), "coo")
            layouts = [result.layout or first]
        return [
            replace(value, layout=layout) if isinstance(value, Sparse) else value
            for value, layout in zip(values, layouts, strict=False)
        ]

    def result_types(self, wanted):
        if self.op.gives_factors:
            return [f"!sparse.factors<{'?x' * (len(wanted[0].shape) - 2)}{self.element}>"]
        if self.op.gives_positions or self.op.gives_tensors:
            return [graph.type_of(each, self.is_static) for each in wanted]
        if len(wanted) > 1:
            return [type_ for _, type_ in self.arguments[: len(wanted)]]
        if (dynamic := self.sample.result.dynamic) is not None:
            return [graph.type_of(wanted[0], (i not in dynamic for i in range(99)).__next__)]
        return [graph.type_of(wanted[0], self.is_static)]

    def function(self, name, result_types):
        """A function that applies the op, and its results."""
        lines, operands = [], list(self.operands)
        for position, argument in zip(self.positions, self.arguments, strict=True):
            operands[position] = argument
            if self.sample.operands[position].as_pattern:
                value = self.operands[position]
                type_ = f"!sparse.pattern<{value.layout}, {'x'.join('?' * value.sparse_rank)}>"
                operands[position] = (f"%p{position}", type_)
                lines.append(graph.operation([f"%p{position}"], "pattern", [argument], {}, [type_]))
        results = graph.named("y", result_types)
        names, attributes = [each for each, _ in results], self.sample.attributes
        if self.op.gives_pattern:
            found = ("%found", re.sub(r"(coo|csr)<(.*)x\w+>", r"pattern<\1, \2>", result_types[0]))
            line = graph.operation([found[0]], self.op.name, operands, attributes, [found[1]])
            lines += [line, graph.operation(names, "full_like", [found, 1], {}, result_types)]
        else:
            line = graph.operation(names, self.op.name, operands, attributes, result_types)
            lines.append(line)
        shapes = ", ".join(str(list(value.shape)) for value in self.inputs)
        self.name = f"{self.sample.place}: {line} for {shapes}"
        return graph.function(name, self.arguments, lines, self.used(results)), self.used(results)

    def check_values(self, results, wanted):
        for position, (got, want) in enumerate(zip(results, self.used(wanted), strict=True)):
            try:
                assert_close(got, want, *tolerances(self.op.accuracy, want, self.sample.size))
            except AssertionError as error:
                raise AssertionError(f"result {position}: {error}") from None

    def value_job(self):
        wanted = self.expected()
        text, _ = self.function("main", self.result_types(wanted))
        return Job(self.name, text, self.inputs, lambda results: self.check_values(results, wanted))
