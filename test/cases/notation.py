"""Short ways to write a case."""

import numpy as np
from support import graph
from support.compare import expect
from support.jobs import Job
from support.values import Sparse

ALIASES = """
!coo = !sparse.coo<?x?xf32>
!csr = !sparse.csr<?x?xf32>
!matrix = tensor<?x?xf32>
!vector = tensor<?xf32>
!scalar = tensor<f32>
"""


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
