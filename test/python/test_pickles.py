"""Pickles go on loading. Version 0.1 made those in pickles/0.1, which never change."""

import pickle
from pathlib import Path

import numpy as np
import torch
from numpy.testing import assert_array_equal

from sparse_mlir import Pattern

STORED = Path(__file__).parent / "pickles" / "0.1"
# The values 1, 2 and 4 at the entries (1, 0), (0, 2) and (1, 0). The graphs negate a matrix.
VALUES, MATRIX = np.array([1, 2, 4], np.float32), np.array([[0, 0, 2], [5, 0, 0]])


def test_stored_handles_and_modules_load():
    stored = pickle.loads((STORED / "numpy.pickle").read_bytes())
    assert_array_equal(stored["coo"].with_values(VALUES).to_coo().toarray(), MATRIX)
    assert_array_equal(stored["csr"].with_values(VALUES).to_coo().toarray(), [[0, 0, 1], [4, 2, 0]])
    assert_array_equal(stored["result"].to_csr().toarray(), -MATRIX)
    for function in (stored["module"].main, stored["function"]):
        assert_array_equal(function(stored["sparse"]).to_coo().toarray(), -MATRIX)


def test_what_torch_has_saved_loads():
    stored = torch.load(STORED / "torch.pt", weights_only=False)
    assert_array_equal(stored["sparse"].to_coo().to_dense(), MATRIX)
    assert_array_equal(stored["result"].to_coo().to_dense(), -MATRIX)
    values = torch.tensor(VALUES, requires_grad=True)
    stored["differentiable"](stored["coo"].with_values(values)).values.sum().backward()
    assert values.grad.tolist() == [-1, -1, -1]


def test_pickle_keeps_the_order_of_entries():
    for pattern in (
        Pattern.from_coo([[0, 0], [2, 1]], (1, 3)),
        Pattern.from_csr([0, 2], [2, 1], (1, 3)),
    ):
        assert pickle.loads(pickle.dumps(pattern)).coordinates().tolist() == [[0, 0], [2, 1]]
