"""A random graph under construction: its text, and the steps that interpret it."""

import contextlib
import itertools
import random
from dataclasses import dataclass, replace

import numpy as np
from support import graph

from fuzz.autograd import Array
from fuzz.interpreter import Value
from fuzz.kinds import PRECISIONS, Kind


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    # "dense", "coo" or "csr"; None for what is not a float, or has no shape of its own.
    layout: str | None = None
    shape: tuple[int, ...] = ()
    dense_dims: int = 0

    @property
    def sparse_rank(self):
        return len(self.shape) - self.dense_dims

    @property
    def is_sparse(self):
        return self.layout != "dense"

    @property
    def typed(self):
        return self.name, self.type


def operand_value(operand, values):
    if not isinstance(operand, Variable):
        return operand
    value = values[operand]
    return replace(value, dense_dims=operand.dense_dims) if operand.layout else value


# Every function takes these after its own arguments.
COUNT = Variable("%count", "tensor<i64>")
INDEX = Variable("%index", "tensor<?xi64>")


class Module:
    """The choices that hold for a whole graph. Equal layouts and shapes have one type."""

    def __init__(self, seed, kind):
        self.random = random.Random(repr(seed))
        self.kind = kind
        self.element = self.random.choice(kind.elements)
        self.precision = PRECISIONS[self.element]
        self.sizes = self.random.choices(
            [900, 1024] if kind is Kind.LARGE else [2, 3, 4, 5, 8, 17], k=2
        )
        # The chance that an op or a loop is made to fail.
        self.fault_rate = 0.03 if kind is Kind.FAULTY else 0
        # A size of 1 that is not static broadcasts at run time.
        self.static_sizes = {size for size in (1, *self.sizes) if self.random.random() < 0.3}
        self.index_length = self.random.choice(self.sizes)
        # Every function takes these after its own arguments.
        self.shared = [COUNT, INDEX]
        self.indices = [INDEX]
        # The weight of each rule but those of control flow, and for how many plain ones it counts.
        self.rules, self.ops_in_a_rule = None, 1
        self.numbers = itertools.count()
        self.functions = []

    @contextlib.contextmanager
    def unreachable(self, is_unreachable=True):
        """What is built meanwhile never runs, and is full of faults."""
        usual = self.fault_rate
        self.fault_rate = 0.4 if is_unreachable else usual
        yield
        self.fault_rate = usual

    def draws_fault(self):
        return self.fault_rate > 0 and self.random.random() < self.fault_rate

    def name(self):
        return f"%v{next(self.numbers)}"

    def variable(self, layout, shape, element=None, dense_dims=0):
        """It is COO instead of CSR if it has too few sparse dimensions."""
        sizes = "".join(f"{size}x" if size in self.static_sizes else "?x" for size in shape)
        dense_dims = 0 if layout == "dense" else dense_dims
        if layout == "csr" and len(shape) - dense_dims < 2:
            layout = "coo"
        kind = "tensor" if layout == "dense" else f"!sparse.{layout}"
        hybrid = f", dense_dims = {dense_dims}" if dense_dims else ""
        type_ = f"{kind}<{sizes}{element or self.element}{hybrid}>"
        return Variable(self.name(), type_, None if element else layout, tuple(shape), dense_dims)


class Block:
    """A step takes the interpreter and the values by variable, and adds its results to them."""

    def __init__(self, module, visible, depth, supply=None):
        self.supply = supply
        self.module, self.random, self.depth = module, module.random, depth
        self.visible = list(visible)
        self.unused = []
        self.lines, self.steps = [], []

    def nested(self, *arguments):
        return Block(self.module, [*self.visible, *arguments], self.depth + 1, self.argument)

    def argument(self, shape, scale=1):
        """A new input of the graph, which each function on the way takes as an argument."""
        self.visible.append(self.supply(shape, scale))
        return self.visible[-1]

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

    def op(
        self, name, *operands, layout=None, shape=None, dense_dims=None, result=None, **attributes
    ):
        """The result is like the first operand, but for what is given."""
        variables = [each for each in operands if isinstance(each, Variable)]
        model = variables[0]
        result = result or self.module.variable(
            layout or model.layout,
            model.shape if shape is None else shape,
            dense_dims=max(x.dense_dims for x in variables) if dense_dims is None else dense_dims,
        )
        typed = [getattr(each, "typed", each) for each in operands]
        if self.module.draws_fault():
            spoilt = self.random.choice(variables)
            typed[operands.index(spoilt)] = self.spoil(spoilt), spoilt.type

        def step(interpreter, values):
            found = [operand_value(each, values) for each in operands]
            values[result] = interpreter.apply(name, found, result, attributes)

        line = graph.operation([result.name], name, typed, attributes, [result.type])
        self.add([line], step, operands, [result])
        return result

    def spoil(self, x):
        """The name of a value of the type of `x` that has a wrong size, or a wrong index."""
        name = self.module.name()
        if x in self.module.indices and self.random.random() < 0.5:
            shift = self.random.choice([100000, 2, -2])
            self.lines.append(f"{name} = sparse.add {x.name}, {shift} : {x.type}")
        elif x.shape or x == INDEX:
            axis, stop = self.random.randrange(len(x.shape) or 1), self.random.choice([-1, -1, 1])
            if x.shape and x.shape[axis] in self.module.static_sizes:
                return x.name
            self.lines.append(
                f"{name} = sparse.slice {x.name}, 0, {stop} {{axis = {axis}}} : {x.type}"
            )
        else:
            return x.name
        return name

    def scaled(self, x, factor):
        """`x` times a power of two, which no other rule may pick."""
        result = self.op("multiply", x, factor)
        self.hide(result)
        return result

    def hide(self, x):
        self.visible.remove(x)
        self.unused.remove(x)

    def balanced(self, a, b):
        """Two factors with the product of `a` and `b`."""
        if self.module.kind is not Kind.EXTREME:
            return a, b
        scale = self.module.precision.scale ** self.random.choice([1, -1])
        return self.scaled(a, scale), self.scaled(b, 1 / scale)

    def random_tensor(self, shape):
        """It is the same in every iteration of a loop. The interpreter does not know its values."""
        result, seed = (
            self.module.variable("dense", shape),
            self.integers(self.random.randrange(99)),
        )
        operands = [seed.typed, self.integers(shape).typed]
        line = graph.operation([result.name], "random_uniform", operands, {}, [result.type])
        self.add([line], None, (), [result])
        return result

    def constant(self, shape):
        if self.module.kind is Kind.LARGE and shape:
            return self.random_tensor(shape)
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

    def integers(self, numbers):
        """A constant of `i64`, such as a bound or a shape."""
        data = np.array(numbers)
        sizes = "".join(f"{size}x" for size in data.shape)
        result = Variable(self.module.name(), f"tensor<{sizes}i64>")
        line = f"{result.name} = arith.constant dense<{data.tolist()}> : {result.type}"
        self.add([line], lambda _, values: values.update({result: data}))
        return result

    def dense(self, shape):
        """A tensor of this shape: a visible one, or else a constant."""
        return self.pick(lambda x: not x.is_sparse and x.shape == shape) or self.constant(shape)

    def text(self, *last_lines):
        return [f"  {line}" for line in (*self.lines, *last_lines)]
