"""The example's components are those of NumPy's singular value decomposition."""

import numpy as np
from support.tool import CHECKOUT
from support.values import Sparse


def test_finds_the_leading_components(sparse_run, device):
    rng = np.random.default_rng(0)
    full = rng.random((200, 30)) * 0.8 ** np.arange(30)
    x = Sparse.at(rng.random(full.shape) < 0.3, full)
    graph = CHECKOUT / "examples" / "pca" / "components.mlir"
    u, s, v = sparse_run.evaluate(graph, [x], [".npy"] * 3, "--input=4", "--input=100")
    left, values, right = np.linalg.svd(x.to_dense() - x.to_dense().mean(0), full_matrices=False)
    np.testing.assert_allclose(s, values[:4], rtol=1e-9)
    np.testing.assert_allclose(u * s @ v.T, left[:, :4] * values[:4] @ right[:4], atol=1e-7)
