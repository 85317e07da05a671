"""Makes a graph and its inputs from a seed."""

import contextlib
import itertools

import numpy as np
from ops.reference import full, presence
from support import graph
from support.compare import assert_close
from support.jobs import Job
from support.values import DTYPES, Sparse

from fuzz import control
from fuzz.autograd import Array, rounding_errors
from fuzz.block import COUNT, INDEX, Block, Module
from fuzz.interpreter import Interpreter, UnstableError, Value
from fuzz.kinds import Kind


class RandomGraph:
    # A factor on the tolerance.
    slack = 1

    def __init__(self, seed, kind):
        self.module = Module(seed, kind)
        self.rng = np.random.default_rng(seed)
        self.arguments, self.inputs = [], []
        self.build(seed)
        if kind in (Kind.RESUMED, Kind.LARGE):
            control.loop(self.block)
        self.results = [*self.block.unused, self.block.pick()]

    def build(self, _):
        """Makes the arguments, their inputs, the `shared` inputs by variable, and the block."""
        module = self.module
        n, m = module.sizes
        sparse_shapes = [(n, m), (n, m), module.random.choice([(m, n), (n, n), (n, m)])]
        dense_shapes = module.random.sample([(n, m), (m, n), (m, m), (m,), (n, 1), (1, m), ()], 4)
        self.arguments = [
            module.variable(module.random.choice(["coo", "csr"]), s) for s in sparse_shapes
        ]
        batch, heads = module.random.choices([1, 2, 3], k=2)
        self.arguments += [
            module.variable(module.random.choice(["coo", "csr"]), shape, dense_dims=dense_dims)
            for shape, dense_dims in module.random.choice(
                [
                    [],
                    [],
                    [((batch, n, m), 0)] * 2,
                    [((n, m, heads), 1)] * 2,
                    [((n, m), 1), ((m,), 0)],
                ]
            )
        ]
        self.arguments += [module.variable("dense", shape) for shape in dense_shapes]
        module.random.shuffle(self.arguments)
        self.inputs = [self.draw(argument) for argument in self.arguments]
        count = module.random.choice([2] if module.kind is Kind.LARGE else [0, 1, 2, 3, 3, 5])
        index = self.rng.integers(-min(n, m), min(n, m), module.index_length)
        self.shared = {COUNT: np.array(count), INDEX: index}

        self.block = Block(module, self.arguments, depth=0)
        control.grow(self.block, module.random.randint(4, 12))

    def draw(self, argument):
        values = self.rng.uniform(-1, 1, argument.shape).astype(DTYPES[self.module.element])
        if not argument.is_sparse:
            return values
        density = self.module.random.choice([0, 0.2, 0.4, 0.4, 0.4, 0.7, 0.7, 1])
        if self.module.kind is Kind.LARGE and density < 1:
            density /= 100
        mask = self.rng.random(argument.shape[: argument.sparse_rank]) < density
        return Sparse.at(mask, values, argument.layout)

    def all_inputs(self):
        return [*self.inputs, *self.shared.values()]

    def text(self):
        arguments = [each.typed for each in (*self.arguments, *self.shared)]
        main = graph.function("main", arguments, self.block.lines, [x.typed for x in self.results])
        return "".join(self.module.functions) + main

    def interpret(self, also=()):
        """The values of the results, and then of the variables in `also`."""
        precision = self.module.precision
        values = dict(zip([*self.arguments, *self.shared], self.all_inputs(), strict=True))
        for argument, x in values.items():
            if argument.layout:
                values[argument] = Value(
                    Array(full(x)), presence(x) if argument.is_sparse else None
                )
        with np.errstate(all="ignore"):
            self.block.run(Interpreter(precision.kink_margin * precision.unit), values)
        is_extreme = self.module.kind is Kind.EXTREME
        bounded = [values[x] for x in self.results] if is_extreme else values.values()
        arrays = [value.array.data for value in bounded if isinstance(value, Value)]
        if not all(np.all(np.abs(array) < precision.largest_value) for array in arrays):
            raise UnstableError
        return [values[result] for result in (*self.results, *also)]

    def expected(self):
        """Each result with its tolerance."""
        precision, exact = self.module.precision, self.interpret()
        unit = precision.unit
        scales = [unit * np.abs(value.array.data).max(initial=1) for value in exact]
        # In 16 bits one rounding can decide a result, which two trials may both miss by chance.
        for _ in range(6 if self.module.kind is Kind.HALF else 2):
            with rounding_errors(self.rng, unit):
                rounded = self.interpret()
            for x, y, scale in zip(exact, rounded, scales, strict=True):
                if np.abs(x.array.data - y.array.data).max(initial=0) > precision.stability * scale:
                    raise UnstableError
        wanted = []
        for result, value, scale in zip(self.results, exact, scales, strict=True):
            data = value.array.data.astype(DTYPES[self.module.element])
            mask = value.stored[(..., *[0] * result.dense_dims)]
            want = Sparse.at(mask, data, result.layout) if result.is_sparse else data
            wanted.append((want, self.slack * precision.tolerance * scale))
        return wanted


def random_graph(seed, kind, make):
    """A graph, and its `expected` results if the kind has any.

    Those are of the seed's first stable graph. The product has no say in which that is.
    """
    attempts = itertools.count()
    while True:
        candidate = make((seed, next(attempts)), kind)
        with contextlib.suppress(UnstableError):
            return candidate, None if kind in (Kind.FAULTY, Kind.LARGE) else candidate.expected()


def random_job(seed, kind=Kind.PLAIN, make=RandomGraph):
    """A graph as a job. Its `check` is None if the kind has no expected results."""
    made, wanted = random_graph(seed, kind, make)

    def check(results):
        for result, got, (want, tolerance) in zip(made.results, results, wanted, strict=True):
            try:
                assert_close(got, want, atol=tolerance)
            except AssertionError as error:
                raise AssertionError(f"{result.name}: {error}") from None

    name = f"--fuzz-seed={seed} --fuzz-count=1"
    return Job(name, made.text(), made.all_inputs(), check if wanted else None)
