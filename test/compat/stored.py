"""The result files of a version: what was written, its type, and what it must read back as."""

import numpy as np
from support.values import Sparse

MATRIX = (
    "3x4{(0, 1): 0.1, (1, 0): 0, (1, 2): -2.5e-30}",
    "!sparse.csr<?x?xf64>",
    Sparse.of({(0, 1): 0.1, (1, 0): 0, (1, 2): -2.5e-30}, (3, 4), np.float64),
)
HYBRID = (
    "2x3x2{(0, 1): [1+2j, 3], (1, 1): [0, -4j]}",
    "!sparse.coo<?x?x?xcomplex<f32>, dense_dims = 1>",
    Sparse.of({(0, 1): [1 + 2j, 3], (1, 1): [0, -4j]}, (2, 3, 2), np.complex64),
)
DENSE = ("[[1.5, -2], [0, 3e9]]", "tensor<?x?xf32>", np.array([[1.5, -2], [0, 3e9]], np.float32))

RESULTS = {
    **{f"matrix.{end}": MATRIX for end in ("mtx", "mtx.gz", "npz", "csv", "txt", "literal")},
    **{f"hybrid.{end}": HYBRID for end in ("npz", "tsv", "literal")},
    **{f"dense.{end}": DENSE for end in ("npy", "mtx", "csv", "safetensors", "literal")},
    "cube.tns": (
        "2x1x2{(1, 0, 1): -7}",
        "!sparse.coo<?x?x?xi64>",
        Sparse.of({(1, 0, 1): -7}, (2, 1, 2), np.int64),
    ),
}
