"""The inputs, generated on the device from fixed seeds or read from the data folder."""

import functools
import itertools
import re
from dataclasses import dataclass
from pathlib import Path

import scipy.io
import torch
from torch import Tensor

from bench.matrix import Matrix

RMAT_LOG_EDGES = {12: 13, 17: 20, 20: 24}


def real_files(data: Path) -> dict[str, Path]:
    paths = (path for folder in ("matrices", "pruned") for path in data.glob(f"{folder}/*.mtx*"))
    matrices = {path.name.partition(".")[0]: path for path in paths}
    graphs = {path.parent.name: path for path in data.glob("graphs/*/adjacency.mtx")}
    return dict(sorted((matrices | graphs).items()))


@dataclass(frozen=True)
class Workload:
    name: str
    device: str
    data: Path | None

    @property
    def is_gpu(self) -> bool:
        return self.device == "cuda"

    @property
    def matrix(self) -> Matrix:
        """The pattern that `name` stands for, with random values."""
        return _matrix(self)

    @property
    def samples(self) -> tuple[Matrix, Matrix]:
        """Two independent two-thirds samples of the matrix."""
        return _samples(self)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, device=self.device)

    def positive(self, *shape: int) -> Tensor:
        """No sum of these is zero, which some peers would drop."""
        return torch.rand(shape, device=self.device) + 0.5

    def integers(self, bound: int, count: int) -> Tensor:
        return torch.randint(bound, (count,), device=self.device)

    def permutation(self, count: int) -> Tensor:
        return torch.randperm(count, device=self.device)

    def from_keys(self, shape: tuple[int, int], keys: Tensor) -> Matrix:
        """The matrix that stores these ascending row-major positions."""
        values = self.positive(len(keys))
        return Matrix.from_sorted(shape, keys // shape[1], keys % shape[1], values)

    def with_self_loops(self, nodes: int, keys: Tensor) -> Matrix:
        loops = torch.arange(nodes, device=self.device) * (nodes + 1)
        return self.from_keys((nodes, nodes), torch.cat([keys, loops]).unique())


def _rmat(workload: Workload, scale: int) -> Matrix:
    nodes, edges = 1 << scale, 1 << RMAT_LOG_EDGES.get(scale, scale + 3)
    rows = columns = torch.zeros(edges, dtype=torch.int64, device=workload.device)
    for _ in range(scale):
        # The quadrants have the probabilities 0.57, 0.19, 0.19 and 0.05.
        draw = torch.rand(edges, device=workload.device)
        rows = 2 * rows + (draw >= 0.76)
        columns = 2 * columns + (((draw >= 0.57) & (draw < 0.76)) | (draw >= 0.95))
    ids = workload.permutation(nodes)
    rows, columns = ids[rows], ids[columns]
    keys = torch.cat([rows * nodes + columns, columns * nodes + rows])
    return workload.with_self_loops(nodes, keys)


def _mesh(workload: Workload, side: int) -> Matrix:
    nodes = side**3
    row = torch.arange(nodes, device=workload.device)[:, None]
    steps = torch.tensor(list(itertools.product((-1, 0, 1), repeat=3)), device=workload.device)
    column, inside = row, True
    for stride, step in zip((side * side, side, 1), steps.T, strict=True):
        neighbour = row // stride % side + step
        inside = (neighbour >= 0) & (neighbour < side) & inside
        column = column + stride * step
    return workload.from_keys((nodes, nodes), (row * nodes + column)[inside])


def _shuffled(workload: Workload, side: int) -> Matrix:
    """The mesh, with its nodes numbered at random."""
    mesh = _mesh(workload, side)
    rows, columns = workload.permutation(mesh.shape[0])[mesh.coordinates]
    return workload.from_keys(mesh.shape, (rows * mesh.shape[0] + columns).sort().values)


def _hubs(workload: Workload, scale: int) -> Matrix:
    """Eight full rows among rows of four random entries."""
    nodes = 1 << scale
    every = torch.arange(nodes, device=workload.device)
    full = (workload.integers(nodes, 8)[:, None] * nodes + every).flatten()
    short = every.repeat(4) * nodes + workload.integers(nodes, 4 * nodes)
    return workload.from_keys((nodes, nodes), torch.cat([full, short]).unique())


def _hollow(workload: Workload, scale: int) -> Matrix:
    """One row in 16 has about 32 random entries, and the others are empty."""
    nodes = 1 << scale
    rows = workload.permutation(nodes)[: nodes // 16].repeat(32)
    keys = rows * nodes + workload.integers(nodes, len(rows))
    return workload.from_keys((nodes, nodes), keys.unique())


def _pruned(workload: Workload, side: int) -> Matrix:
    """A layer's weights, of which a random tenth is kept."""
    is_kept = torch.rand(side * side, device=workload.device) < 0.1
    return workload.from_keys((side, side), is_kept.nonzero().flatten())


def largest_graphs(edges: float) -> tuple[str, str]:
    """The largest R-MAT graph and mesh that have at most so many edges, or else small ones."""
    most_edges = {s: (2 << RMAT_LOG_EDGES.get(s, s + 3)) + (1 << s) for s in range(4, 32)}
    scale = max((s for s, count in most_edges.items() if count <= edges), default=4)
    # A mesh of side n has (3 n - 2)^3 edges.
    return f"rmat{scale}", f"mesh{max(2, int((edges ** (1 / 3) + 2) / 3))}"


GENERATORS = {
    "rmat": _rmat,
    "mesh": _mesh,
    "shuffled": _shuffled,
    "hubs": _hubs,
    "hollow": _hollow,
    "pruned": _pruned,
}


@functools.cache
def _matrix(workload: Workload) -> Matrix:
    torch.manual_seed(0)
    if generated := re.fullmatch(rf"({'|'.join(GENERATORS)})(\d+)", workload.name):
        return GENERATORS[generated[1]](workload, int(generated[2]))
    files = real_files(workload.data) if workload.data else {}
    if workload.name not in files:
        known = ", ".join(f"{name}N" for name in GENERATORS)
        raise ValueError(f"'{workload.name}' is not {known} or a matrix in the data folder")
    matrix = Matrix.from_scipy(scipy.io.mmread(files[workload.name]), workload.device)
    return matrix.with_values(workload.positive(matrix.nnz))


@functools.cache
def _samples(workload: Workload) -> tuple[Matrix, Matrix]:
    matrix = workload.matrix
    torch.manual_seed(1)

    def sample() -> Matrix:
        kept = torch.rand(matrix.nnz, device=workload.device) < 2 / 3
        return workload.from_keys(matrix.shape, matrix.keys[kept])

    return sample(), sample()
