"""Runs in which the partition moves the rows of values that hold no graph themselves."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse
from support.tool import SparseRun


def interleaved(size, ranks):
    """A graph whose best partition deals the rows out to the ranks in turn."""
    hand = np.arange(size) % ranks
    return scipy.sparse.csr_array(hand[:, None] == hand, dtype=np.float32)


@dataclass(frozen=True)
class Scrambled(SparseRun):
    """Gives `@main` one more split matrix for each of the `sizes`, which it does not use."""

    sizes: tuple[int, ...] = ()

    def __call__(self, graph, *flags, **options):
        for size in self.sizes:
            scipy.sparse.save_npz(self.folder / f"{size}.npz", interleaved(size, self.ranks))
        unused = [f"%unused{n}: !sparse.csr<?x?xf32> {{sparse.shard = 0}}, " for n in self.sizes]
        graph = graph.replace("func.func @main(", "func.func @main(" + "".join(unused))
        inputs = [f"--input={size}.npz" for size in self.sizes]
        return super().__call__(graph, "--partition=metis", *inputs, *flags, **options)

    def evaluate(self, graph, inputs, *rest, **options):
        """With every size that an input has."""
        sizes = {size for value in inputs for size in value.shape if self.ranks < size < 500}
        run = replace(self, sizes=tuple(sorted(sizes)))
        return SparseRun.evaluate(run, graph, inputs, *rest, **options)
