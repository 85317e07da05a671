"""Short ways to write a case."""

from pathlib import Path

import numpy as np
from support import graph
from support.compare import expect
from support.jobs import Job
from support.values import Sparse

GRAPHS = Path(__file__).parent / "graphs"
ALIASES = """
!coo = !sparse.coo<?x?xf32>
!csr = !sparse.csr<?x?xf32>
!matrix = tensor<?x?xf32>
!vector = tensor<?xf32>
!scalar = tensor<f32>
"""


def main(arguments, result, body):
    """A graph whose `@main` gives `%y`."""
    return (
        f"{ALIASES}func.func @main({arguments}) -> {result} {{\n{body}\n  return %y : {result}\n}}"
    )


def star(nodes):
    """Node 0 is joined to all others, so the square of this matrix is full."""
    leaves, hub = np.arange(1, nodes), np.zeros(nodes - 1, np.int64)
    coords = np.array([np.r_[hub, leaves], np.r_[leaves, hub]])
    return Sparse(coords, np.ones(coords.shape[1], np.float32), (nodes, nodes), "csr")


def f32(values):
    return np.array(values, np.float32)


def coo(entries, shape=(2, 2), dtype=np.float32):
    return Sparse.of(entries, shape, dtype, "coo")


def csr(entries, shape=(2, 2), dtype=np.float32):
    return Sparse.of(entries, shape, dtype, "csr")


def graph_case(text, inputs, wanted, **tolerances):
    return Job(text, ALIASES + text, inputs, expect(*wanted, **tolerances))


def op_case(name, inputs, wanted, attributes=None, **tolerances):
    """One op, with dynamic sizes."""
    arguments = graph.named("x", map(graph.type_of, inputs))
    results = graph.named("y", map(graph.type_of, wanted))
    names, types = zip(*results, strict=True)
    line = graph.operation(names, name, arguments, attributes or {}, types)
    text = graph.function("main", arguments, [line], results)
    return Job(line, text, inputs, expect(*wanted, **tolerances))


def vjp_case(name, inputs, result, dout, gradients, attributes=None, **tolerances):
    """One op and its gradients, which are keyed by the positions of their operands."""
    forward = op_case(name, inputs, [result], attributes)
    arguments = graph.named("x", map(graph.type_of, [*inputs, dout]))
    wanted = [result, *gradients.values()]
    results = graph.named("y", map(graph.type_of, wanted))
    names, types = zip(*results, strict=True)
    line = graph.call(names, "sparse.vjp", "op", arguments, types, gradients)
    text = forward.text.replace("@main", "private @op")
    text += graph.function("main", arguments, [line], results)
    return Job(f"vjp of {forward.name}", text, [*inputs, dout], expect(*wanted, **tolerances))
