"""Writes MLIR text."""

import json

from support.values import ELEMENT_NAMES, Sparse


def type_of(value, static=lambda: False):
    """The type of an array or a `Sparse`. `static` is asked once for each dimension."""
    sizes = "".join(f"{size}x" if static() else "?x" for size in value.shape)
    body = sizes + ELEMENT_NAMES[value.dtype]
    if not isinstance(value, Sparse):
        return f"tensor<{body}>"
    hybrid = f", dense_dims = {value.dense_dims}" if value.dense_dims else ""
    return f"!sparse.{value.layout}<{body}{hybrid}>"


def operation(results, name, operands, attributes, result_types):
    """One line. An operand is a `(name, type)` pair, or a number that stands for one."""
    names = [operand[0] if isinstance(operand, tuple) else str(operand) for operand in operands]
    types = [operand[1] for operand in operands if isinstance(operand, tuple)]
    entries = [k if v is True else f"{k} = {json.dumps(v)}" for k, v in attributes.items()]
    braces = f" {{{', '.join(entries)}}}" if entries else ""
    if len(types) < len(names) and len(result_types) == 1 and set(types) == set(result_types):
        signature = result_types[0]
    else:
        signature = f"({', '.join(types)}) -> ({', '.join(result_types)})"
    return f"{', '.join(results)} = sparse.{name} {', '.join(names)}{braces} : {signature}"


def call(results, kind, callee, operands, result_types, wrt=None):
    """One line that applies `kind`, which is `func.call`, `sparse.grad` or `sparse.vjp`."""
    names, types = columns(operands)
    braces = "" if wrt is None else f" {{wrt = {list(wrt)}}}"
    signature = f"({types}) -> ({', '.join(result_types)})"
    return f"{', '.join(results)} = {kind} @{callee}({names}){braces} : {signature}"


def function(name, arguments, lines, results):
    """`arguments` and `results` are `(name, type)` pairs. Only `main` is public."""
    visibility = "" if name == "main" else "private "
    parameters = ", ".join(f"{argument}: {type_}" for argument, type_ in arguments)
    names, types = columns(results)
    body = "".join(f"  {line}\n" for line in [*lines, f"return {names} : {types}"])
    return f"func.func {visibility}@{name}({parameters}) -> ({types}) {{\n{body}}}\n"


def columns(pairs):
    return ", ".join(pair[0] for pair in pairs), ", ".join(pair[1] for pair in pairs)


def named(prefix, types):
    return [(f"%{prefix}{i}", type_) for i, type_ in enumerate(types)]
