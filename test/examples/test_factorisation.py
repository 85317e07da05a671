"""The example predicts ratings that it has not seen."""

import subprocess
import sys

import numpy as np
from support.tool import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "factorisation"


def error_beside_the_mean(sparse_run, path):
    """As a share of the error of predicting the mean of the training ratings."""
    users, items, ratings = np.loadtxt(path).T
    ratings = ratings[np.lexsort([items, users])][: len(ratings) // 10 * 10].reshape(-1, 10)
    baseline = np.sqrt(np.mean((ratings[:, 0] - ratings[:, 1:].mean()) ** 2))
    done = sparse_run(EXAMPLE / "train.mlir", f"--input={path}", "--input=0")
    return float(done.stdout) / baseline


def test_finds_hidden_tastes(sparse_run, device):
    path = sparse_run.folder / "ratings.txt"
    subprocess.run([sys.executable, EXAMPLE / "make_ratings.py", path], check=True)
    # The noise alone gives 0.2.
    assert error_beside_the_mean(sparse_run, path) < 0.4


def test_real_ratings(sparse_run, device, data_dir):
    assert error_beside_the_mean(sparse_run, data_dir / "text" / "filmtrust-ratings.txt") < 0.93
