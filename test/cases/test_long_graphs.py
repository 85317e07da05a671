"""Long graphs and deep calls run. `scripts/bench compile_time` shows how their time grows."""

import subprocess

import numpy as np
import pytest
from support.compare import assert_close
from support.tool import TOOL
from support.values import Sparse

from bench import long_graphs

X = np.array([[0.5, 0.25], [-0.75, 1.0]])
A = Sparse.of({(0, 1): 0.5, (1, 0): 2.0, (1, 1): 1.0}, (2, 2), np.float64, "csr")


def repeated(steps, step):
    x = X
    for _ in range(steps):
        x = step(x)
    return x


def derivative_of_sines(steps):
    x, slope = X, 1
    for _ in range(steps):
        x, slope = np.sin(x), slope * np.cos(x)
    return slope


LONG = {
    "elementwise": (14_000, lambda n: repeated(n, np.sin)),
    "one_operand_for_all": (1000, lambda n: repeated(n, lambda x: np.sin(x) + X)),
    "transposes": (100, lambda n: repeated(n, lambda x: np.sin(x + x.T))),
    "sparse_transposes": (100, lambda n: repeated(n, lambda x: np.sin(x + x.T))),
    "loops": (3, lambda n: repeated(2 * n, lambda x: np.sin(A.to_dense() @ x))),
    "calls": (3000, lambda n: repeated(n, np.sin)),
    "gradient_of_unrelated_terms": (1000, lambda n: np.full((2, 2), n + 1.0)),
    "gradient_of_loops": (200, lambda n: derivative_of_sines(2 * n)),
    "gradient_of_branches": (200, derivative_of_sines),
}


@pytest.mark.parametrize("name", long_graphs.SHAPES)
def test_long_graph(sparse_run, name):
    steps, reference = LONG[name]
    (got,) = sparse_run.evaluate(long_graphs.SHAPES[name](steps), [A, X], [".npz"])
    assert_close(got, Sparse.at(A.mask, reference(steps), "csr"), rtol=1e-9)


def recursive(steps):
    """Calls itself `%k` more times, and at each level turns the matrix over and adds 1 to it."""
    body = "\n".join(
        f"%t{n} = sparse.transpose %x{n} : !d\n%x{n + 1} = sparse.add %t{n}, 1 : !d"
        for n in range(steps)
    )
    return f"""{long_graphs.ALIASES}
    func.func @main(%x0: !d, %k: index) -> !d {{
      {long_graphs.COUNTERS}
      {body}
      %more = arith.cmpi sgt, %k, %c0 : index
      %y = scf.if %more -> !d {{
        %j = arith.subi %k, %c1 : index
        %z = func.call @main(%x{steps}, %j) : (!d, index) -> !d
        scf.yield %z : !d
      }} else {{
        scf.yield %x{steps} : !d
      }}
      return %y : !d
    }}"""


def test_a_long_function_calls_itself_to_the_limit(sparse_run):
    (got,) = sparse_run.evaluate(recursive(1100), [X, np.array(990)], [".npy"])
    np.testing.assert_array_equal(got, X + 1100 * 991)


def test_calls_that_fill_a_small_stack_are_refused(sparse_run):
    """Each level keeps its 400 values until the next has returned."""
    count = 400
    before = "\n".join(
        f"%v{n} = sparse.transpose %x{n} : !d\n%x{n + 1} = sparse.add %v{n}, 1 : !d"
        for n in range(count)
    )
    after = "\n".join(f"%y{n + 1} = sparse.matmul %y{n}, %v{n} : !d" for n in range(count))
    (sparse_run.folder / "graph.mlir").write_text(f"""{long_graphs.ALIASES}
    func.func @main(%x0: !d) -> !d {{
      {before}
      %y0 = func.call @main(%x{count}) : (!d) -> !d
      {after}
      return %y{count} : !d
    }}""")
    command = ["sh", "-c", 'ulimit -s 2048 && exec "$0" graph.mlir --input=[[1]]', TOOL]
    done = subprocess.run(
        command, cwd=sparse_run.folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1
    assert "fills this thread's stack" in done.stderr
