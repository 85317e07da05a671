"""The edges that a random edge function runs on."""

import math
from dataclasses import dataclass

import numpy as np

from fuzz.kinds import Kind

RELATIONS = 3


@dataclass(frozen=True)
class Topology:
    """The counts of nodes that edges lead to and come from, and of edges."""

    targets: int
    sources: int
    edges: int
    # The share of the edges that one target has, and one source.
    hubs: tuple[float, float] = (0, 0)

    @property
    def has_pattern(self):
        """The interpreter holds a sparse matrix as a dense one."""
        return self.targets * self.sources < 10_000 or self.edges > 10_000

    @property
    def damping(self):
        """A power of two that keeps a hub's sum small."""
        return 2.0 ** -round(math.log2(1 + max(self.hubs) * self.edges) / 2)

    def draw_ends(self, rng):
        """Targets and sources, with repeated edges, self loops and nodes that have no edge."""
        ends = []
        for size, hub in zip((self.targets, self.sources), self.hubs, strict=True):
            reached = rng.permutation(size)[: size - size // 5]
            end = rng.choice(reached, self.edges)
            ends.append(np.where(rng.random(self.edges) < hub, reached[0], end))
        target, source = ends
        source = np.where(rng.random(self.edges) < 0.1, target % self.sources, source)
        order = np.arange(self.edges)
        order = np.where(rng.random(self.edges) < 0.1, order // 2, order)
        if rng.random() < 0.3:
            order = order[np.argsort(target[order], kind="stable")]
        return target[order], source[order]


def choose_topology(random, kind):
    if kind is Kind.LARGE:
        return Topology(2000, 2000, 40_000, (0.1, 0))
    nodes = random.choice([7, 13, 30])
    sources = random.choice([nodes, nodes, nodes, 11])
    tiny = random.randint(1, 5)
    hubs = random.choice([(0.8, 0), (0, 0.8), (0.6, 0.6)])
    weights = {
        Topology(nodes, sources, 0): 1,
        Topology(tiny, tiny, random.randint(1, 12)): 3,
        Topology(nodes, sources, random.randint(20, 120)): 8,
        # Nearly all nodes are isolated.
        Topology(4500, 4500, 9): 0.4,
    }
    if kind is not Kind.HALF:
        weights[Topology(nodes, sources, random.randint(2500, 5000), hubs)] = 2
        # Its pattern has a hub too.
        weights[Topology(3, 2500, 4000, (0.9, 0))] = 0.7
    return random.choices(list(weights), list(weights.values()))[0]
