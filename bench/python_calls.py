"""Times calls from Python on a prepared pattern, beside SciPy's and PyTorch's own products.

The matrix is tiny. What a call adds is its whole time less that of its product, which is how much
longer a call with two products takes. On a GPU these are the host's times.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import torch

import sparse_mlir
from bench import allocator

LIMIT_MICROSECONDS = 20
CALLS, ROUNDS = 100, 51

GRAPH = """
!matrix = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>

func.func @once(%a: !matrix, %x: !dense) -> !dense {
  %y = sparse.matmul %a, %x : (!matrix, !dense) -> !dense
  return %y : !dense
}

func.func @twice(%a: !matrix, %x: !dense) -> !dense {
  %y = call @once(%a, %x) : (!matrix, !dense) -> !dense
  %z = call @once(%a, %y) : (!matrix, !dense) -> !dense
  return %z : !dense
}
"""


def _microseconds(calls: list[Callable[[], Any]], device: str) -> list[float]:
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, own in zip(calls, times, strict=True):
            start = time.perf_counter()
            for _ in range(CALLS):
                call()
            own.append((time.perf_counter() - start) / CALLS * 1e6)
            if device == "cuda":
                torch.cuda.synchronize()
    return [statistics.median(own) for own in times]


def _report(name: str, device: str, a: Any, values: Any, x: Any) -> None:
    module = sparse_mlir.compile(GRAPH, device)
    prepared = sparse_mlir.Pattern(a).with_values(values)
    ours = [partial(function, prepared, x) for function in (module.once, module.twice)]
    torch.testing.assert_close(torch.as_tensor(ours[1]()), torch.as_tensor(a @ (a @ x)))
    once, twice, peer = _microseconds([*ours, lambda: a @ x], device)
    added = once - max(twice - once, 0)
    print(
        f"python_call/{name}: adds {added:.1f} us (limit {LIMIT_MICROSECONDS}: "
        f"{'met' if added < LIMIT_MICROSECONDS else 'missed'}); "
        f"whole call {once:.1f} us, peer's {peer:.1f} us"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench python_calls", description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    device = parser.parse_args().device
    warnings.filterwarnings("ignore", message="Sparse CSR")
    a = scipy.sparse.random_array((16, 16), density=0.25, format="csr", dtype=np.float32, rng=0)
    x = np.ones((16, 4), np.float32)
    if device == "cpu":
        _report("numpy", device, a, a.data, x)
    tensor = torch.tensor(a.toarray()).to_sparse_csr().to(device)
    _report("torch", device, tensor, tensor.values(), torch.tensor(x, device=device))


if __name__ == "__main__":
    allocator.restart_with_tunables()
    main()
