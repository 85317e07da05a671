"""A random graph under construction: its text, and the steps that interpret it."""

import itertools
import random
from dataclasses import dataclass

import numpy as np
from support import graph

from fuzz.autograd import Array
from fuzz.interpreter import Value


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    # "dense", "coo" or "csr"; None for what is not a float, or has no shape of its own.
    layout: str | None = None
    shape: tuple[int, ...] = ()

    @property
    def is_sparse(self):
        return self.layout != "dense"

    @property
    def typed(self):
        return self.name, self.type


# Every function takes these after its own arguments.
COUNT = Variable("%count", "tensor<i64>")
INDEX = Variable("%index", "tensor<?xi64>")


class Module:
    """The choices that hold for a whole graph. Equal layouts and shapes have equal types."""

    def __init__(self, seed):
        self.random = random.Random(repr(seed))
        self.element = self.random.choice(["f32", "f64"])
        self.sizes = self.random.choices([2, 3, 4, 5, 8, 17], k=2)
        # A size of 1 that is not static broadcasts at run time.
        self.static_sizes = {size for size in (1, *self.sizes) if self.random.random() < 0.3}
        self.index_length = self.random.choice(self.sizes)
        self.numbers = itertools.count()
        self.functions = []

    def name(self):
        return f"%v{next(self.numbers)}"

    def variable(self, layout, shape, element=None):
        sizes = "".join(f"{size}x" if size in self.static_sizes else "?x" for size in shape)
        kind = "tensor" if layout == "dense" else f"!sparse.{layout}"
        type_ = f"{kind}<{sizes}{element or self.element}>"
        return Variable(self.name(), type_, None if element else layout, tuple(shape))


class Block:
    """A step takes the interpreter and the values by variable, and adds its results to them."""

    def __init__(self, module, visible, depth):
        self.module, self.random, self.depth = module, module.random, depth
        self.visible = list(visible)
        self.unused = []
        self.lines, self.steps = [], []

    def nested(self, *arguments):
        return Block(self.module, [*self.visible, *arguments], self.depth + 1)

    def run(self, interpreter, values):
        for step in self.steps:
            step(interpreter, values)

    def add(self, lines, step, operands=(), results=()):
        self.lines += lines
        self.steps.append(step)
        offered = [result for result in results if result.layout]
        self.unused = [each for each in self.unused if each not in operands] + offered
        self.visible += offered

    def pick(self, accepts=lambda _: True):
        """A visible variable, more likely a recent or an unused one; None if none is accepted."""
        choices = [each for each in self.visible if accepts(each)]
        weights = [(1 + i) * (6 if each in self.unused else 1) for i, each in enumerate(choices)]
        return self.random.choices(choices, weights)[0] if choices else None

    def op(self, name, *operands, layout=None, shape=None, result=None, **attributes):
        """The result is like the first operand, but for what is given."""
        model = next(each for each in operands if isinstance(each, Variable))
        result = result or self.module.variable(
            layout or model.layout, model.shape if shape is None else shape
        )
        typed = [getattr(each, "typed", each) for each in operands]

        def step(interpreter, values):
            found = [values[each] if isinstance(each, Variable) else each for each in operands]
            values[result] = interpreter.apply(
                name, found, result.is_sparse, result.shape, attributes
            )

        line = graph.operation([result.name], name, typed, attributes, [result.type])
        self.add([line], step, operands, [result])
        return result

    def constant(self, shape):
        numbers = [self.random.randint(-255, 255) / 256 for _ in range(int(np.prod(shape)))]
        data = np.reshape(numbers, shape)
        result, name = self.module.variable("dense", shape), self.module.name()
        static = f"tensor<{''.join(f'{size}x' for size in shape)}{self.module.element}>"
        lines = [
            f"{name} = arith.constant dense<{data.tolist()}> : {static}",
            f"{result.name} = tensor.cast {name} : {static} to {result.type}",
        ]
        self.add(lines, lambda _, values: values.update({result: Value(Array(data))}), (), [result])
        return result

    def dense(self, shape):
        """A tensor of this shape: a visible one, or else a constant."""
        return self.pick(lambda x: not x.is_sparse and x.shape == shape) or self.constant(shape)

    def text(self, *last_lines):
        return [f"  {line}" for line in (*self.lines, *last_lines)]
