"""Graphs that are found anew in each step of a loop, and under derivatives; examples/particles."""

import re
import runpy

import numpy as np
from numpy.testing import assert_allclose
from ops.search import knn_graph
from support.tool import CHECKOUT

from sparse_mlir import jit, ops, value_and_grad

EXAMPLE = CHECKOUT / "examples" / "particles" / "simulate.py"


def forces_of_all_pairs(w, x, v, reach):
    """The example's network, with no graph: it is 0 beyond its reach."""

    def silu(z):
        return z / (1 + np.exp(-z))

    gap = x[:, None] - x
    distance = np.linalg.norm(gap, axis=2, keepdims=True) + reach * np.eye(len(x))[..., None]
    approach = ((v - v[:, None]) * gap).sum(2, keepdims=True) / distance
    h = silu(np.concatenate([4 * (1 - distance), approach / 2], axis=2) @ w[0] + w[1])
    push = 20 * np.maximum(reach - distance, 0) * (silu(h @ w[2] + w[3]) @ w[4])
    return (push * gap / distance).sum(1)


def test_a_roll_out_and_its_gradient_are_those_of_all_pairs(device):
    example, rng, steps = runpy.run_path(str(EXAMPLE)), np.random.default_rng(0), 25
    w = [each.astype(np.float64) for each in example["initial_weights"](rng)]
    *start, width = example["drop"](5, rng)
    x, v = (each.astype(np.float64) for each in start)

    def by_hand(x, v=v):
        for _ in range(steps):
            x, v = example["advance"](x, v, forces_of_all_pairs(w, x, v, example["REACH"]), width)
        return x

    def spread(x, v, w):
        end = example["roll_out"](w, x, v, width, steps)[0]
        return end.square().sum(), end

    (_, end), gradient = value_and_grad(jit(spread, device=device))(x, v, w)
    assert_allclose(end, by_hand(x), rtol=1e-9)
    move = 1e-7 * rng.standard_normal(x.shape)
    change = np.square(by_hand(x + move)).sum() - np.square(by_hand(x - move)).sum()
    assert_allclose(2 * np.vdot(gradient, move), change, rtol=1e-5)


def test_the_learned_heap_settles_as_the_true_one(device, monkeypatch, capsys):
    monkeypatch.setattr(
        "sys.argv", [str(EXAMPLE), "--side=10", "--steps=600", f"--device={device}"]
    )
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    early, late = (re.findall(r"\d+\.\d+", line) for line in capsys.readouterr().out.splitlines())
    assert float(early[0]) < 0.03
    assert_allclose(float(late[1]), float(late[2]), rtol=0.03)


def test_nearest_neighbours_of_learned_features(device):
    """The graph has no derivative, and the features have that of a fixed graph."""

    def tension(w, x):
        h = x @ w
        target, source = ops.knn_graph(h, k=3).indices()
        return (h[target] - h[source]).square().sum()

    rng = np.random.default_rng(0)
    w, x = rng.standard_normal((5, 12)), rng.standard_normal((80, 5))
    target, source = knn_graph(x @ w, k=3).coords
    gaps = x[target] - x[source]
    value, gradient = value_and_grad(jit(tension, device=device))(w, x)
    assert_allclose(value, np.square(gaps @ w).sum())
    assert_allclose(gradient, 2 * gaps.T @ gaps @ w)
