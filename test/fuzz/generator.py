"""Makes a job from a seed."""

import itertools

import numpy as np
from ops.reference import presence
from support import graph
from support.compare import assert_close
from support.jobs import Job
from support.values import DTYPES, Sparse

from fuzz import control
from fuzz.autograd import Array, rounding_errors
from fuzz.block import COUNT, INDEX, Block, Module
from fuzz.interpreter import Interpreter, UnstableError, Value

# The relative error of one operation. The limits below are multiples of it.
UNITS = {"f32": 1e-7, "f64": 1e-14}
# A graph is kept only if errors of one unit move its results by less than `STABILITY`. The product
# is then allowed `TOLERANCE`. Both are relative to a result's largest value, or to 1.
STABILITY = 100
TOLERANCE = 1000
KINK_MARGIN = 1000
LARGEST_VALUE = 1e4


class RandomGraph:
    def __init__(self, seed):
        self.module = module = Module(seed)
        self.rng = np.random.default_rng(seed)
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
        self.count = np.array(module.random.choice([0, 1, 2, 3, 3, 5]))
        self.index = self.rng.integers(-min(n, m), min(n, m), module.index_length)

        self.block = Block(module, self.arguments, depth=0)
        control.grow(self.block, module.random.randint(4, 12))
        self.results = [*self.block.unused, self.block.pick()]

    def draw(self, argument):
        values = self.rng.uniform(-1, 1, argument.shape).astype(DTYPES[self.module.element])
        if not argument.is_sparse:
            return values
        density = self.module.random.choice([0, 0.2, 0.4, 0.4, 0.4, 0.7, 0.7, 1])
        mask = self.rng.random(argument.shape[: argument.sparse_rank]) < density
        return Sparse.at(mask, values, argument.layout)

    def text(self):
        arguments = [each.typed for each in (*self.arguments, COUNT, INDEX)]
        main = graph.function("main", arguments, self.block.lines, [x.typed for x in self.results])
        return "".join(self.module.functions) + main

    def interpret(self):
        values = {COUNT: self.count, INDEX: self.index}
        for argument, x in zip(self.arguments, self.inputs, strict=True):
            values[argument] = (
                Value(Array(x.to_dense()), presence(x)) if argument.is_sparse else Value(Array(x))
            )
        with np.errstate(all="ignore"):
            self.block.run(Interpreter(KINK_MARGIN * UNITS[self.module.element]), values)
        arrays = [value.array.data for value in values.values() if isinstance(value, Value)]
        if not all(np.all(np.abs(array) < LARGEST_VALUE) for array in arrays):
            raise UnstableError
        return [values[result] for result in self.results]

    def expected(self):
        """Each result with its tolerance."""
        unit, exact = UNITS[self.module.element], self.interpret()
        scales = [unit * np.abs(value.array.data).max(initial=1) for value in exact]
        for _ in range(2):
            with rounding_errors(self.rng, unit):
                rounded = self.interpret()
            for x, y, scale in zip(exact, rounded, scales, strict=True):
                if np.abs(x.array.data - y.array.data).max() > STABILITY * scale:
                    raise UnstableError
        wanted = []
        for result, value, scale in zip(self.results, exact, scales, strict=True):
            data = value.array.data.astype(DTYPES[self.module.element])
            mask = value.stored[(..., *[0] * result.dense_dims)]
            want = Sparse.at(mask, data, result.layout) if result.is_sparse else data
            wanted.append((want, TOLERANCE * scale))
        return wanted


def random_job(seed):
    """The first stable graph of the seed. The product has no say in which that is."""
    for attempt in itertools.count():
        candidate = RandomGraph((seed, attempt))
        try:
            wanted = candidate.expected()
            break
        except UnstableError:
            continue

    def check(results):
        for result, got, (want, tolerance) in zip(candidate.results, results, wanted, strict=True):
            try:
                assert_close(got, want, atol=tolerance)
            except AssertionError as error:
                raise AssertionError(f"{result.name}: {error}") from None

    inputs = [*candidate.inputs, candidate.count, candidate.index]
    return Job(f"--fuzz-seed={seed} --fuzz-count=1", candidate.text(), inputs, check)
