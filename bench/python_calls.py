"""Times calls from Python on a prepared pattern, beside SciPy's and PyTorch's own products.

The matrix is so small that the time is all overhead: whatever a call adds, it adds no more.
"""

import argparse
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
import torch

import sparse_mlir
from bench.case import GRAPHS

LIMIT_MICROSECONDS = 20
CALLS, ROUNDS = 200, 25

Call = Callable[[], Any]


def _microseconds(call: Call, finish: Call) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        finish()
        times.append((time.perf_counter() - start) / CALLS * 1e6)
    return statistics.median(times)


def _rows(device: str) -> dict[str, tuple[Call, Call]]:
    """Our call and the peer's."""
    main = sparse_mlir.compile(GRAPHS / "matmul.mlir", device).main
    a = scipy.sparse.random_array((16, 16), density=0.25, format="csr", dtype=np.float32, rng=0)
    x = np.ones((16, 4), np.float32)
    prepared = sparse_mlir.Pattern(a).with_values(a.data)
    tensor, features = (
        torch.tensor(a.toarray()).to_sparse_csr().to(device),
        torch.tensor(x).to(device),
    )
    prepared_tensor = sparse_mlir.Pattern(tensor).with_values(tensor.values())
    on_host = {"python_call/numpy": (lambda: main(prepared, x), lambda: a @ x)}
    return (on_host if device == "cpu" else {}) | {
        "python_call/torch": (lambda: main(prepared_tensor, features), lambda: tensor @ features)
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench python_calls", description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    device = parser.parse_args().device
    warnings.filterwarnings("ignore", message="Sparse CSR")
    finish = torch.cuda.synchronize if device == "cuda" else lambda: None
    for name, (ours, peer) in _rows(device).items():
        torch.testing.assert_close(torch.as_tensor(ours()), torch.as_tensor(peer()))
        own, peers = _microseconds(ours, finish), _microseconds(peer, finish)
        verdict = "met" if own < LIMIT_MICROSECONDS else "missed"
        print(
            f"{name}: {own:.1f} us, peer {peers:.1f} us, limit {LIMIT_MICROSECONDS} us: {verdict}"
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
