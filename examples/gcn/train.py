"""Trains the network of train.mlir as one traced graph, on the files of make_communities.py."""

import argparse
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from sparse_mlir import Value, grad, jit, ops

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--device", default="cpu")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

Layers = list[Value]
State = tuple[Layers, Layers, Layers]


def glorot(seed: Value, inputs: int | Value, outputs: int | Value) -> Value:
    return ops.random_uniform(seed, inputs, outputs, low=-1) * (6 / (inputs + outputs)) ** 0.5


def model(w: Layers, a: Value, x: Value, seed: Value, training: bool) -> Value:
    h = ops.relu(a @ (ops.dropout(x, seed, training) @ w[0]))
    return a @ (ops.dropout(h, seed, training, stream=1) @ w[1])


@jit(device=options.device)
def accuracy(a: Value, x: Value, labels: Value, train: Value, test: Value, seed: Value) -> Value:
    a = a + ops.eye(a.shape[0], layout="csr")
    scale = a.sum(1).rsqrt()
    a, x = scale[:, None] * a * scale, x / x.sum(1, keepdims=True)

    def loss(w: Layers, noise: Value) -> Value:
        error = ops.cross_entropy(model(w, a, x, noise, True)[train], labels[train])
        return error + 2.5e-4 * w[0].square().sum()

    def adam(epoch: Value, state: State) -> State:
        w, m, v = state
        for i, g in enumerate(grad(loss)(w, ops.fold_seed(seed, epoch))):
            m[i], v[i] = 0.9 * m[i] + 0.1 * g, 0.999 * v[i] + 0.001 * g * g
            spread = ops.sqrt(v[i] / (1 - 0.999 ** (epoch + 1))) + 1e-8
            w[i] -= 0.01 / (1 - 0.9 ** (epoch + 1)) * m[i] / spread
        return w, m, v

    sizes = x.shape[1], 16, labels.max() + 1
    w = [glorot(ops.fold_seed(seed, -1 - i), *sizes[i : i + 2]) for i in range(2)]
    zeros = [ops.zeros_like(each) for each in w]
    w = ops.for_loop(200, adam, (w, zeros, zeros))[0]
    return (model(w, a, x, seed, False)[test].argmax(1) == labels[test]).mean()


adjacency = scipy.io.mmread(options.folder / "adjacency.mtx").tocsr().astype(np.float32)
features = scipy.sparse.load_npz(options.folder / "features.npz")
nodes = [np.load(options.folder / f"{name}.npy") for name in ("labels", "train", "test")]
print(f"Test accuracy: {accuracy(adjacency, features, *nodes, options.seed):.3f}")
