"""Trains a sparse U-Net to say which solid each voxel of a scene belongs to.

A scene is a row of solids that touch. Each step takes a batch of new scenes, and the whole training
is one graph. Any scan, as a `[points, 3]` .npy file, becomes a further class.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from make_shapes import GRID, Shape, shapes_with, voxelise

from sparse_mlir import Value, grad, jit, ops, tree_map

WIDTHS = (16, 24, 32, 48)
#: Scenes in a batch, solids in a scene, and the voxels between their centres.
BATCH, SOLIDS, SPACING = 4, 3, 15

#: A kernel, and the scale and the bias of its batch norm.
Layer = list[Value]
Parameters = dict[str, Any]
#: With the running means of their gradients, and of the squares of those.
State = tuple[Parameters, Parameters, Parameters]


def make_scenes(shapes: list[Shape], count: int, random: np.random.Generator) -> torch.Tensor:
    """The class of each voxel, as a sparse tensor with one channel."""
    voxels = []
    for scene in range(count):
        direction = random.normal(size=3)
        step = SPACING * direction / np.linalg.norm(direction)
        start = random.uniform(GRID / 4, GRID * 3 / 4, 3)
        for place, label in enumerate(random.integers(len(shapes), size=SOLIDS)):
            solid = voxelise(shapes[label](random), random)
            solid += (start + place * step - solid.mean(axis=0)).astype(np.int64)
            voxels.append(np.insert(solid, [0, 3], [scene, label], axis=1))
    rows = np.concatenate(voxels).T
    _, first = np.unique(np.ravel_multi_index(rows[:4], (count, *[GRID] * 3)), return_index=True)
    sites, labels = rows[:4, first], rows[4:, first].T
    shape = count, GRID, GRID, GRID, 1
    return torch.sparse_coo_tensor(sites, labels, shape, is_coalesced=True, check_invariants=True)


def initial(classes: int, random: np.random.Generator) -> Parameters:
    def normal(*shape: int) -> Any:
        return (random.normal(size=shape) / np.prod(shape[:-1]) ** 0.5).astype(np.float32)

    def layer(window: int, inputs: int, outputs: int) -> list[Any]:
        ones = np.ones(outputs, np.float32)
        return [normal(window, window, window, inputs, outputs), ones, 0 * ones]

    levels = [
        {
            "down": layer(2, fine, coarse),
            "encode": layer(3, coarse, coarse),
            "up": layer(2, coarse, fine),
            "decode": layer(3, 2 * fine, fine),
        }
        for fine, coarse in pairwise(WIDTHS)
    ]
    return {"stem": layer(3, 1, WIDTHS[0]), "levels": levels, "head": normal(WIDTHS[0], classes)}


def apply(op: Any, layer: Layer, x: Value, *like: Value, **options: Any) -> Value:
    """It normalises by the statistics of the batch at hand, also when testing."""
    kernel, scale, bias = layer
    return ops.relu(ops.batch_norm(op(x, kernel, *like, **options), scale, bias)[0])


def descend_and_return(levels: list[dict[str, Layer]], x: Value) -> Value:
    """The way up shares the map of the way down, and ends on the sites of `x`."""
    if not levels:
        return x
    level, *deeper = levels
    coarse = apply(ops.conv, level["down"], x, strides=2)
    coarse = descend_and_return(deeper, apply(ops.conv, level["encode"], coarse, submanifold=True))
    fine = apply(ops.conv_transpose, level["up"], coarse, x, strides=2)
    return apply(ops.conv, level["decode"], ops.concat([x, fine], axis=-1), submanifold=True)


def predict(parameters: Parameters, scenes: Value) -> tuple[Value, Value]:
    """The logits of each voxel, which see only where the voxels are, and its true class."""
    occupied = ops.full_like(scenes, 1, dtype="f32")
    x = apply(ops.conv, parameters["stem"], occupied, submanifold=True)
    x = descend_and_return(parameters["levels"], x)
    return x.values() @ parameters["head"], scenes.values()[:, 0]


def train_and_test(parameters: Parameters, train: Value, test: Value) -> Value:
    steps = train.shape[0] // BATCH

    def loss(parameters: Parameters, scenes: Value) -> Value:
        return ops.cross_entropy(*predict(parameters, scenes))

    def adam(step: Value, state: State) -> State:
        parameters, means, squares = state
        gradient = grad(loss)(parameters, train[step * BATCH : (step + 1) * BATCH])
        means = tree_map(lambda m, g: 0.8 * m + 0.2 * g, means, gradient)
        squares = tree_map(lambda s, g: 0.95 * s + 0.05 * g * g, squares, gradient)
        rate = 0.02 * (1 - step / steps)
        changes = tree_map(lambda m, s: rate * m / (s.sqrt() + 1e-8), means, squares)
        return tree_map(ops.subtract, parameters, changes), means, squares

    zeros = tree_map(ops.zeros_like, parameters)
    trained = ops.for_loop(steps, adam, (parameters, zeros, zeros))[0]
    logits, labels = predict(trained, test)
    return (logits.argmax(1) == labels).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path, nargs="*")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.steps < 1:
        parser.error("there must be at least one step")
    shapes, random = shapes_with(options.scans, parser), np.random.default_rng(options.seed)
    train, test = (make_scenes(shapes, count, random) for count in (options.steps * BATCH, 20))
    run = jit(train_and_test, device=options.device)
    accuracy = run(initial(len(shapes), random), train.to(options.device), test.to(options.device))
    print(f"Voxels labelled rightly in new scenes: {float(accuracy):.3f}")


if __name__ == "__main__":
    main()
