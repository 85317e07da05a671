"""Learns the force between grains from a film of them, and then simulates a larger heap.

Soft grains fall into a box. A network sees the distance of two grains and how fast they approach,
and gives the force between them. Grains move, so each step of the training and of the simulation
finds its own graph, with `radius_graph`. Each of the two is one loop in one compiled graph.
"""

import argparse
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from sparse_mlir import Value, grad, jit, ops, tree_map

#: Grains of diameter 1 touch. The network is not told that, and looks a little further.
REACH = 1.25
TIME_STEP = 0.02
GRAVITY = np.array([0, -1], np.float32)
STIFFNESS = 100
HIDDEN = 32
FRAMES_IN_A_BATCH = 8

Weights = list[Any]
#: The weights, and the running means of their gradients and of the squares of those.
Training = tuple[Weights, Weights, Weights]
#: Positions and velocities.
State = tuple[Any, Any]


def true_forces(x: Any, v: Any) -> Any:
    """Hertz's contact, with damping."""
    i, j = cKDTree(x).query_pairs(1, output_type="ndarray").T
    distance = np.linalg.norm(x[i] - x[j], axis=1, keepdims=True)
    normal = (x[i] - x[j]) / distance
    approach = ((v[j] - v[i]) * normal).sum(1, keepdims=True)
    push = (STIFFNESS * (1 - distance) ** 1.5 + 10 * (1 - distance) * approach) * normal
    forces = np.zeros_like(x)
    np.add.at(forces, i, push)
    np.add.at(forces, j, -push)
    return forces


def advance(x: Any, v: Any, forces: Any, width: Any) -> State:
    """Gravity and the walls are known. It takes arrays and traced values alike."""
    beyond = x * (x < 0) + (x - width) * (x > width) * (1 + GRAVITY)
    v = v + TIME_STEP * (forces + GRAVITY - STIFFNESS * beyond)
    return x + TIME_STEP * v, v


def drop(side: int, rng: np.random.Generator) -> tuple[Any, Any, float]:
    """A loose block of grains: their positions and velocities, and the width of the box."""
    x = 1.2 * np.argwhere(np.ones((side, side))) + 0.5 + rng.uniform(-0.1, 0.1, (side**2, 2))
    return x.astype(np.float32), rng.normal(0, 0.5, x.shape).astype(np.float32), 1.2 * side


def film(x: Any, v: Any, width: float, steps: int) -> tuple[Any, ...]:
    """Positions, velocities and forces, each `[steps, grains, 2]`."""
    frames = []
    for _ in range(steps):
        frames.append((x, v, true_forces(x, v)))
        x, v = advance(*frames[-1], width)
    return tuple(np.array(each, np.float32) for each in zip(*frames, strict=True))


def learned_forces(w: Weights, x: Value, v: Value, batch: Value | None = None) -> Value:
    target, source = ops.radius_graph(x, REACH, batch).indices()
    gap = x[target] - x[source]
    distance = gap.norm(axis=1, keepdims=True)
    normal = gap / distance
    approach = ((v[source] - v[target]) * normal).sum(1, keepdims=True)
    h = ops.silu(ops.concat(4 * (1 - distance), approach / 2, axis=1) @ w[0] + w[1])
    # It fades towards the reach, so that no force jumps when the graph changes.
    push = 20 * (REACH - distance) * (ops.silu(h @ w[2] + w[3]) @ w[4])
    return ops.segment_reduce(push * normal, target, x.shape[0])


def loss(w: Weights, x: Value, v: Value, forces: Value) -> Value:
    """Of some frames, each of which is a cloud of its own."""
    batch = ops.arange(x.shape[0] * x.shape[1]) // x.shape[1]
    x, v, forces = (each.reshape(-1, 2) for each in (x, v, forces))
    return (learned_forces(w, x, v, batch) - forces).square().mean()


def train(w: Weights, frames: tuple[Value, ...], batches: Value) -> Weights:
    """By Adam, with a rate that falls to 0. A row of `batches` has the frames of one step."""
    steps = batches.shape[0]

    def adam(step: Value, state: Training) -> Training:
        w, mean, square = state
        g = grad(loss)(w, *(each[batches[step]] for each in frames))
        mean = tree_map(lambda m, g: 0.9 * m + 0.1 * g, mean, g)
        square = tree_map(lambda s, g: 0.99 * s + 0.01 * g * g, square, g)
        rate = 0.02 * (1 - step / steps) * (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        return (
            tree_map(lambda w, m, s: w - rate * m / (s.sqrt() + 1e-8), w, mean, square),
            mean,
            square,
        )

    zeros = [ops.zeros_like(each) for each in w]
    return ops.for_loop(steps, adam, (w, zeros, zeros))[0]


def roll_out(w: Weights, x: Value, v: Value, width: Value, steps: Value) -> State:
    def step(_: Value, state: State) -> State:
        return advance(*state, learned_forces(w, *state), width)

    return ops.for_loop(steps, step, (x, v))


def initial_weights(rng: np.random.Generator) -> Weights:
    shapes = (2, HIDDEN), (HIDDEN,), (HIDDEN, HIDDEN), (HIDDEN,), (HIDDEN, 1)
    return [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--training-steps", type=int, default=600)
    parser.add_argument("--side", type=int, default=16, help="grains along an edge of the heap")
    parser.add_argument("--steps", type=int, default=1000, help="of the simulation")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()

    rng = np.random.default_rng(0)
    frames = film(*drop(12, rng), 500)
    batches = rng.integers(500, size=(options.training_steps, FRAMES_IN_A_BATCH))
    w = jit(train, device=options.device)(initial_weights(rng), frames, batches)

    x, v, width = drop(options.side, rng)
    truth = film(x, v, width, options.steps + 1)[0]
    simulate = jit(roll_out, device=options.device)
    # Single grains soon go their own ways, as in any chaotic system, but the heap settles alike.
    for steps in (options.steps // 10, options.steps):
        learned = simulate(w, x, v, width, steps)[0]
        error = np.median(np.linalg.norm(learned - truth[steps], axis=1))
        print(
            f"step {steps}: a typical grain is off by {error:.3f}; "
            f"the mean height is {learned[:, 1].mean():.2f}, truly {truth[steps][:, 1].mean():.2f}"
        )


if __name__ == "__main__":
    main()
