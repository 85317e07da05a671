"""A random graph of message passing: layers of `messages.py` in loops, branches and derivatives."""

import random

import numpy as np
from support.values import DTYPES, Sparse

from fuzz import control, messages
from fuzz.block import COUNT, Block
from fuzz.generator import RandomGraph
from fuzz.kinds import Kind
from fuzz.spellings import End
from fuzz.topology import RELATIONS, choose_topology

# Small graphs are stable more often, so a seed keeps its edges for this many attempts.
ATTEMPTS_ON_ONE_TOPOLOGY = 12


class EdgeGraph(RandomGraph):
    """Its arguments come into being as the layers ask for them."""

    def build(self, seed):
        module = self.module
        first, attempt = seed
        chooser = random.Random(f"{first} {attempt // ATTEMPTS_ON_ONE_TOPOLOGY}")
        module.topology = choose_topology(chooser, module.kind)
        # The interpreter rounds a sum once, but a hub's takes thousands of roundings (rule 5).
        self.slack = 5 if max(module.topology.hubs) else 1
        module.rules, module.ops_in_a_rule = messages.WEIGHTS, 4
        self.choose_sizes()
        self.draw_edges()

        self.block = Block(module, [], depth=0, supply=self.new_argument)
        self.block.argument((module.topology.sources, module.widths[0]))
        control.grow(self.block, module.random.randint(1, 8))
        if module.random.random() < 0.6:
            control.call(self.block)

    def choose_sizes(self):
        module, topology = self.module, self.module.topology
        widths = [1, 3, 8, 8, 16, 16, 19, 19, 40, 40, 64]
        module.widths = module.random.choices(
            widths[4:] if topology.edges > 10_000 else widths, k=3
        )
        features, counts = module.random.choice([(0, 0), (0, 0), (1, 0), (1, 1), (0.5, 0.5)])
        chances = dict.fromkeys(range(1, 200), features)
        chances |= dict.fromkeys([topology.targets, topology.sources, topology.edges], counts)
        module.static_sizes = {
            n for n, chance in chances.items() if module.random.random() < chance
        }

    def draw_edges(self):
        module, topology = self.module, self.module.topology
        target, source = topology.draw_ends(self.rng)
        count = module.random.choice([2] if module.kind is Kind.LARGE else [0, 1, 2, 2, 3])
        self.shared = {COUNT: np.array(count)}
        module.pattern = None
        if topology.has_pattern:
            mask = np.zeros((topology.targets, topology.sources), bool)
            mask[target, source] = True
            module.pattern = module.variable(module.random.choice(["coo", "csr"]), mask.shape)
            module.entries = int(mask.sum())
            ones = np.ones(mask.shape, DTYPES[module.element])
            self.shared[module.pattern] = Sparse.at(mask, ones, module.pattern.layout)

        if wraps := module.random.random() < 0.15:
            source = source - topology.sources * self.rng.integers(2, size=topology.edges)
        module.ends = (
            End(topology.targets, self.new_index(target, topology.targets), 0),
            End(topology.sources, self.new_index(source, topology.sources), 1, wraps),
        )
        module.relation = self.new_index(self.rng.integers(RELATIONS, size=len(source)), RELATIONS)
        module.shared = list(self.shared)

    def new_index(self, numbers, size):
        module = self.module
        if module.kind is Kind.FAULTY and module.random.random() < 0.15:
            for position in self.rng.permutation(len(numbers))[:2]:
                numbers[position] = module.random.choice([size, -1, -size - 1, 2**31 - 1])
        element = module.random.choice(["i32", "i64"])
        index = module.variable("dense", numbers.shape, element)
        module.indices.append(index)
        self.shared[index] = numbers.astype(DTYPES[element])
        return index

    def new_argument(self, shape, scale):
        self.arguments.append(self.module.variable("dense", shape))
        values = scale * self.rng.uniform(-1, 1, shape)
        self.inputs.append(np.asarray(values, DTYPES[self.module.element]))
        return self.arguments[-1]
