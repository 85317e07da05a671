"""Writes graphs in upstream's ops and types."""

import numpy as np
from support.values import ELEMENT_NAMES, Sparse

LEVELS = {
    "vector": "(i) -> (i : compressed)",
    "csr": "(i, j) -> (i : dense, j : compressed)",
    "csc": "(i, j) -> (j : dense, i : compressed)",
    "dcsr": "(i, j) -> (i : compressed, j : compressed)",
    "coo": "(i, j) -> (i : compressed(nonunique), j : singleton)",
    "rows": "(i, j) -> (i : compressed, j : dense)",
    "columns": "(i, j) -> (j : compressed, i : dense)",
    "bsr": "(i, j) -> (i floordiv 2 : dense, j floordiv 3 : compressed, "
    "i mod 2 : dense, j mod 3 : dense)",
    "cube": "(i, j, k) -> (k : compressed, i : dense, j : compressed)",
}
ENCODINGS = "".join(
    f"#{name} = #sparse_tensor.encoding<{{map = {levels}}}>\n" for name, levels in LEVELS.items()
)


def tensor(value, encoding=None):
    """The type of a value, with every size open. A sparse one has an encoding."""
    if isinstance(value, Sparse):
        encoding = encoding or ["vector", "csr", "cube"][value.ndim - 1]
    suffix = f", #{encoding}" if encoding else ""
    return f"tensor<{'?x' * value.ndim}{ELEMENT_NAMES[value.dtype]}{suffix}>"


def random_sparse(rng, *shape, density=0.4):
    return Sparse.at(rng.random(shape) < density, rng.standard_normal(shape))


def dense(value):
    return value.to_dense() if isinstance(value, Sparse) else value


def generic(equation, operands, body, encoding=None, name="main"):
    """A function of one `linalg.generic`, whose last operand is the output.

    The body has `%a`, `%b`... for the inputs and `%out`, and yields `%r`. An index is a letter, or
    an affine expression among others that `;` separates.
    """
    inputs, output = equation.split("->")
    loops = sorted(set(filter(str.isalpha, equation)))
    maps = ", ".join(
        f"affine_map<({', '.join(loops)}) -> ({', '.join(t.split(';') if ';' in t else t)})>"
        for t in [*inputs.split(","), output]
    )
    kinds = ", ".join('"parallel"' if loop in output else '"reduction"' for loop in loops)
    types = [tensor(value, encoding if isinstance(value, Sparse) else None) for value in operands]
    names = [*"abcdef"[: len(operands) - 1], "out"]
    arguments = ", ".join(f"%t{n}: {t}" for n, t in zip(names, types, strict=True))
    scalars = (f"%{n}: {ELEMENT_NAMES[v.dtype]}" for n, v in zip(names, operands, strict=True))
    return f"""{ENCODINGS}
func.func @{name}({arguments}) -> {types[-1]} {{
  %result = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
      ins({", ".join(f"%t{n}" for n in names[:-1])} : {", ".join(types[:-1])})
      outs(%tout : {types[-1]}) {{
  ^bb0({", ".join(scalars)}):
    {body}
    linalg.yield %r : {ELEMENT_NAMES[operands[-1].dtype]}
  }} -> {types[-1]}
  return %result : {types[-1]}
}}
"""


def nothing(*shape):
    """A sparse value without entries."""
    return Sparse.at(np.zeros(shape, bool), np.zeros(shape))
