"""Matrices for the solvers. The random ones hold integers that `f32` can, so they are exact."""

import numpy as np
import scipy.sparse

from support.values import ELEMENT_NAMES, Sparse

METHODS = ("lu", "cholesky", "cg", "bicgstab")


def stored(matrix, dtype=None):
    coo = scipy.sparse.csr_array(matrix, dtype=dtype).sorted_indices().tocoo()
    return Sparse(np.array(coo.coords, np.int64), coo.data, coo.shape, "csr")


def solve_graph(method, dtype):
    element = ELEMENT_NAMES[np.dtype(dtype)]
    a, b = f"!sparse.csr<?x?x{element}>", f"tensor<?x?x{element}>"
    return f"""
    func.func @main(%a: {a}, %b: {b}) -> {b} {{
      %x = sparse.solve %a, %b {{method = "{method}"}} : ({a}, {b}) -> {b}
      return %x : {b}
    }}"""


def diffusion_graph(operands):
    """The gradient of three solves in a loop, each with these `operands` and their types."""
    return """
    func.func private @diffuse(%a: !csr, %start: !vector) -> !scalar {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %start) -> !vector {
        %next = sparse.solve OPERANDS -> !vector
        scf.yield %next : !vector
      }
      %total = sparse.sum %end : (!vector) -> !scalar
      return %total : !scalar
    }
    func.func @main(%a: !csr, %b: !vector) -> !vector {
      %total, %db = sparse.grad @diffuse(%a, %b) {wrt = [1]} : (!csr, !vector) -> (!scalar, !vector)
      return %db : !vector
    }""".replace("OPERANDS", operands)


def laplacian(side, dimensions=2, ends=2.0):
    """With `ends` of 1 nothing is grounded."""
    middle = np.r_[ends, np.full(side - 2, 2.0), ends]
    total = path = scipy.sparse.diags_array([-1, middle, -1], offsets=[-1, 0, 1], shape=(side,) * 2)
    for _ in range(dimensions - 1):
        total = scipy.sparse.kronsum(total, path, "csr")
    return total


def stokes(side, viscosity=1.0, penalty=1e-6):
    """A saddle point: two velocities and a pressure at each node of a grid."""
    step = scipy.sparse.diags_array([-1.0, 1], offsets=[0, 1], shape=(side, side))
    eye = scipy.sparse.eye_array(side)
    divergence = scipy.sparse.hstack([scipy.sparse.kron(eye, step), scipy.sparse.kron(step, eye)])
    friction = viscosity * scipy.sparse.block_diag([laplacian(side)] * 2)
    corner = -penalty * scipy.sparse.eye_array(side**2)
    return scipy.sparse.block_array([[friction, divergence.T], [divergence, corner]], format="csr")


def integers(rng, shape, density):
    return rng.integers(-3, 4, shape) * (rng.random(shape) < density)


def network(rng, size, bits=16, is_directed=False):
    """The Laplacian of a ring with some chords, whose weights are up to `2^bits`."""
    is_edge = np.roll(np.eye(size), 1, 1) + (rng.random((size, size)) < rng.choice([0, 2]) / size)
    weights = np.floor(2 ** rng.uniform(0, bits, (size, size))) * (is_edge > 0)
    weights += 0 if is_directed else weights.T
    return np.diag(weights.sum(1)) - weights


def directed_network(rng, size):
    return network(rng, size, is_directed=True)


def constrained(rng, size, is_dependent=True):
    """A saddle point, whose last constraint may follow from the others."""
    count = rng.integers(2, size // 2 + 2)
    constraints = integers(rng, (count, size), min(3 / size, 0.5))
    constraints[:, :count] = np.triu(constraints[:, :count] % 2, 1) + 4 * np.eye(count)
    if is_dependent:
        constraints[-1] = integers(rng, count - 1, 0.7) @ constraints[:-1]
    stiffness = np.diag(rng.integers(1, 10, size)) + rng.integers(2) * network(rng, size, 3)
    return np.block([[stiffness, constraints.T], [constraints, np.zeros((count, count))]])


def thin(rng, size):
    rank = size - rng.choice([1, 1, 2])
    return rng.permutation(integers(rng, (size, rank), 3 / size) + 4 * np.eye(size, rank))


def low_rank(rng, size):
    left = thin(rng, size)
    return left @ thin(rng, size)[:, np.arange(left.shape[1]) % (size - 2)].T


def gram(rng, size):
    factor = thin(rng, size)
    return factor @ factor.T


def grounded_network(rng, size):
    return network(rng, size, 10) + np.diag(np.arange(size) == 0)


def independent_constraints(rng, size):
    return constrained(rng, size, is_dependent=False)


def dominant(rng, size):
    others = integers(rng, (size, size), 3 / size)
    return others + np.diag(np.abs(others).sum(1) + 4.0)


def shuffled(rng, size):
    return rng.permutation(dominant(rng, size))


def with_phases(rng, a, dtype):
    """Of that type. Powers of `i` change no magnitude, and leave a matrix Hermitian."""
    if np.dtype(dtype).kind == "c":
        phases = rng.choice([1, 1j, -1, -1j], len(a))
        a = a * np.outer(phases, phases.conj())
    return a.astype(dtype)
