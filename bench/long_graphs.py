"""Graphs of any length, in the shapes that have made compilers slow or overflow their stacks.

Each takes a number of steps. Its `@main` takes a mask and a square matrix.
"""

from collections.abc import Callable

ALIASES = "!s = !sparse.csr<?x?xf64>\n!d = tensor<?x?xf64>\n!r = tensor<f64>\n"


def _chain(steps: int, step: str, before: str = "", functions: str = "") -> str:
    """`step` makes `%x{n}` from `%x{m}`, where `m` is `n - 1`. The last value is masked."""
    body = "\n".join(step.format(n=n, m=n - 1) for n in range(1, steps + 1))
    return f"""{ALIASES}{functions}
func.func @main(%a: !s, %x0: !d) -> !s {{
{before}
{body}
  %y = sparse.mask_as %x{steps}, %a : (!d, !s) -> !s
  return %y : !s
}}
"""


COUNTERS = (
    "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c2 = arith.constant 2 : index"
)


def elementwise(steps: int) -> str:
    return _chain(steps, "%x{n} = sparse.sin %x{m} : !d")


def one_operand_for_all(steps: int) -> str:
    return _chain(steps, "%t{n} = sparse.sin %x{m} : !d\n%x{n} = sparse.add %t{n}, %x0 : !d")


def transposes(steps: int) -> str:
    step = """%t{n} = sparse.transpose %x{m} : !d
%u{n} = sparse.add %x{m}, %t{n} : !d
%x{n} = sparse.sin %u{n} : !d"""
    return _chain(steps, step)


def sparse_transposes(steps: int) -> str:
    step = """%t{n} = sparse.transpose %s{m} : !s
%u{n} = sparse.add %s{m}, %t{n} : !s
%s{n} = sparse.sin %u{n} : !s
%x{n} = sparse.to_dense %s{n} : (!s) -> !d"""
    return _chain(steps, step, "%s0 = sparse.from_dense %x0 : (!d) -> !s")


def loops(steps: int) -> str:
    step = """%x{n} = scf.for %i{n} = %c0 to %c2 step %c1 iter_args(%h{n} = %x{m}) -> !d {{
  %p{n} = sparse.matmul %a, %h{n} : (!s, !d) -> !d
  %t{n} = sparse.sin %p{n} : !d
  scf.yield %t{n} : !d
}}"""
    return _chain(steps, step, COUNTERS)


def calls(steps: int) -> str:
    """Each function calls the one before it."""
    functions = "func.func private @f0(%x: !d) -> !d { return %x : !d }\n" + "".join(
        f"""func.func private @f{n}(%x: !d) -> !d {{
  %t = func.call @f{n - 1}(%x) : (!d) -> !d
  %y = sparse.sin %t : !d
  return %y : !d
}}
"""
        for n in range(1, steps + 1)
    )
    return _chain(1, f"%x1 = func.call @f{steps}(%x0) : (!d) -> !d", functions=functions)


def _gradient(steps: int, step: str, before: str = "") -> str:
    body = "\n".join(step.format(n=n, m=n - 1) for n in range(1, steps + 1))
    loss = f"""func.func private @loss(%a: !s, %x0: !d) -> !r {{
{before}
{body}
  %l = sparse.sum %x{steps} : (!d) -> !r
  return %l : !r
}}"""
    line = "%l, %x1 = sparse.grad @loss(%a, %x0) {{wrt = [1]}} : (!s, !d) -> (!r, !d)"
    return _chain(1, line, functions=loss)


def gradient_of_unrelated_terms(steps: int) -> str:
    """Each term is the whole matrix, but no size of one follows from another's."""
    step = """%p{n} = sparse.slice %x0, 0, 9{n}000 : !d
%x{n} = sparse.add %x{m}, %p{n} : !d"""
    return _gradient(steps, step)


def gradient_of_loops(steps: int) -> str:
    step = """%x{n} = scf.for %i{n} = %c0 to %c2 step %c1 iter_args(%h{n} = %x{m}) -> !d {{
  %t{n} = sparse.sin %h{n} : !d
  scf.yield %t{n} : !d
}}"""
    return _gradient(steps, step, COUNTERS)


def gradient_of_branches(steps: int) -> str:
    step = """%x{n} = scf.if %is -> !d {{
  %t{n} = sparse.sin %x{m} : !d
  scf.yield %t{n} : !d
}} else {{
  scf.yield %x{m} : !d
}}"""
    before = (
        f"{COUNTERS}\n%rows = tensor.dim %x0, %c0 : !d\n%is = arith.cmpi sgt, %rows, %c1 : index"
    )
    return _gradient(steps, step, before)


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape
    for shape in (
        elementwise,
        one_operand_for_all,
        transposes,
        sparse_transposes,
        loops,
        calls,
        gradient_of_unrelated_terms,
        gradient_of_loops,
        gradient_of_branches,
    )
}
