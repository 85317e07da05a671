"""Prints the module `sparse_mlir.ops`, from what TableGen makes of dialects/."""

import json
import re
import textwrap
from dataclasses import dataclass, field

from op_reference import Record, families, load

HEAD = '''"""Every op of a graph, for functions under `sparse_mlir.jit`.

Made from `dialects/` by `scripts/op-reference`; do not edit. Attributes are keywords. Where the
type of its result would choose what an op does, `layout`, `dtype` and `dense_dims` choose.
"""

from collections.abc import Sequence
from typing import Any, Literal

from ._tracing.arrays import (
    arange, constant, full, ones, ones_like, stack, where, zeros, zeros_like,
)
from ._tracing.call import Argument as _Argument
from ._tracing.control import cond, for_loop, while_loop
from ._tracing.derivatives import grad, jacobian, jvp, vjp
from ._tracing.types import DType, Layout
from ._tracing.value import Operand, Value
from ._tracing.value import call as _call
from ._tracing.value import listed as _listed
from ._tracing.value import sizes as _sizes
from ._tracing.value import value_of as _value
'''
IMPORTED = {
    "arange",
    "cond",
    "constant",
    "for_loop",
    "full",
    "grad",
    "jacobian",
    "jvp",
    "ones",
    "ones_like",
    "stack",
    "vjp",
    "where",
    "while_loop",
    "zeros",
    "zeros_like",
}

# The ops whose inference reads more of the declared result than its layout.
TAKE_DTYPE = {
    "argmax",
    "cast",
    "cumsum",
    "eye",
    "full_like",
    "iota",
    "mean",
    "prod",
    "random_normal",
    "random_uniform",
    "select",
    "sum",
}
TAKE_DENSE_DIMS = {
    "diagonal",
    "einsum",
    "from_dense",
    "gather_grad",
    "mask_as",
    "masked_matmul",
    "prune",
    "reshape",
    "top_k",
}
# Operands that need not have the element type of the others.
OWN_ELEMENT = {"labels", "enabled", "value", "like", "mask", "want"}
# Optional in the record only because a number may stand for them.
REQUIRED = {"value"}

ANNOTATIONS = {
    "IntegerValue": "int",
    "NumberValue": "float",
    "StrAttr": "str",
    "UnitAttr": "bool",
    "I64ArrayAttr": "int | Sequence[int]",
    "PerAxis": "int | Sequence[int]",
}
NOTES = {
    "attention": "`key_bias` and `bias` may also be the operands themselves.",
    "concat": "The values may also be one list.",
    "diagonal": "`build` says which; by default a vector builds, and anything else is read.",
    "einsum": "The equation may also come first.",
    "slice": "A bound may be None.",
}


@dataclass
class Function:
    parameters: list[str] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)

    def add_keyword(self, parameter: str) -> None:
        if not any(each.startswith("*") for each in self.parameters):
            self.parameters.append("*")
        self.parameters.append(parameter)


def base_of(reference: str, records: Record) -> str:
    """The constraint within `Optional`, `Variadic` or a default."""
    record = records[reference]
    inner = record.get("baseType") or record.get("baseAttr")
    return base_of(inner["def"], records) if inner else reference


def converted(op: str, name: str, constraint: str) -> str:
    if constraint == "Sizes":
        return f'_Argument("sizes", {name})'
    role = {"Count": "count", "Indices": "index", "CountOrSizes": "index"}.get(constraint)
    is_own = name in OWN_ELEMENT and (op, name) != ("full_like", "like")
    role = role or ("own" if is_own or (op, name) == ("with_values", "values") else None)
    return f'_Argument("{role}", {name})' if role else name


def add_operand(function: Function, op: Record, reference: str, name: str, records: Record) -> None:
    kinds, constraint = records[reference]["!superclasses"], base_of(reference, records)
    annotation = {"Count": "int | Value", "Sizes": "Sequence[int | Value] | Value"}.get(
        constraint, "Operand"
    )
    if "Variadic" in kinds and op.get("operandNames"):
        # The record names the members, of which those in brackets are optional.
        required, _, optional = op["operandNames"].partition("[")
        for member in re.findall(r"%(\w+)", required)[len(function.operands) :]:
            absent = " | None" if constraint == "Count" else ""
            function.parameters.append(f"{member}: {annotation}{absent}")
            function.operands.append(converted(op["opName"], member, constraint))
        for member in re.findall(r"%(\w+)", optional):
            function.parameters.append(f"{member}: Operand = None")
            function.operands.append(f"*([] if {member} is None else [{member}])")
    elif "Variadic" in kinds and constraint == "CountOrSizes":
        function.parameters.append(f"*{name}: int | Value | Sequence[int | Value]")
        function.operands.append(f"_sizes({name})")
    elif "Variadic" in kinds:
        function.parameters.append(f"*{name}: Operand")
        function.operands.append(f"*{name}")
    elif "Optional" in kinds and name not in REQUIRED:
        function.parameters.append(f"{name}: Operand = None")
        operand = converted(op["opName"], name, constraint)
        function.operands.append(f"*([] if {name} is None else [{operand}])")
    else:
        function.parameters.append(f"{name}: {annotation}")
        function.operands.append(converted(op["opName"], name, constraint))


def add_attribute(
    function: Function, op: Record, reference: str, name: str, records: Record
) -> None:
    record, constraint = records[reference], base_of(reference, records)
    annotation, default = ANNOTATIONS.get(constraint, "str"), record["defaultValue"]
    passed = f"_listed({name})" if constraint == "I64ArrayAttr" else name
    if "choices" in record:
        annotation = f"Literal{json.dumps(record['choices'])}"
    if constraint == "UnitAttr" and op["opName"] == "attention":
        annotation, default = "Operand", "False"
    elif constraint == "UnitAttr":
        default, passed = "False", f"bool({name})"
    elif (name == "axis" and "Sparse_ElementwiseOp" in op["!superclasses"]) or (
        not default and (record["isOptional"] or name == "equation")
    ):
        annotation, default = f"{annotation} | None", "None"
    parameter = f"{name}: {annotation}" + (f" = {default}" if default else "")
    if not default and any(" = " in each for each in function.parameters):
        function.add_keyword(parameter)
    else:
        function.parameters.append(parameter)
    function.attributes.append(f'"{name}": {passed}')


def add_choices(function: Function, op: Record, results: list[str]) -> None:
    name = op["opName"]
    if name == "cast":
        function.parameters.append("dtype: DType")
        function.choices.append("dtype=dtype")
    if name == "diagonal":
        function.add_keyword("build: bool | None = None")
        function.attributes.append('"build": build')
    has_layout = len(results) == 1 and results[0] not in ("Dense", "Count", "Sizes", "Indices")
    has_layout &= op["opName"] != "factor"
    for keyword, annotation, is_taken in (
        ("layout", "Layout | None", has_layout),
        ("dtype", "DType", name in TAKE_DTYPE and name != "cast"),
        ("dense_dims", "int | None", name in TAKE_DENSE_DIMS),
    ):
        if is_taken:
            function.add_keyword(f"{keyword}: {annotation} = None")
            function.choices.append(f"{keyword}={keyword}")
    if "Sparse_ElementwiseOp" in op["!superclasses"]:
        domain = re.findall(r"Domain::(\w+)", op["definitions"])[0]
        function.choices.append(f'elementwise="{domain}"')


def docstring(op: Record) -> str:
    rest = " ".join(f"{op['description']} {NOTES.get(op['opName'], '')}".split())
    paragraphs = [textwrap.fill(text, 90) for text in (op["summary"] + ".", rest) if text]
    text = "\n\n".join(paragraphs).replace("`%", "`").replace(", %", ", ")
    return textwrap.indent(f'"""{text}' + ('\n"""' if "\n" in text else '"""'), "    ")


def definition(op: Record, records: Record) -> str:
    function = Function()
    for reference, name in op["arguments"]["args"]:
        if "Attr" not in records[reference["def"]]["!superclasses"]:
            add_operand(function, op, reference["def"], name, records)
        elif name != "literals":
            add_attribute(function, op, reference["def"], name, records)
    results = [reference["def"] for reference, _ in op["results"]["args"]]
    add_choices(function, op, results)
    if any("Variadic" in records[result]["!superclasses"] for result in results):
        gives = "Any"
    else:
        gives = {0: "None", 1: "Value", 2: "tuple[Value, Value]"}[len(results)]
    arguments = [f'"{op["opName"]}"', f"[{', '.join(function.operands)}]"]
    if function.attributes:
        arguments.append(f"{{{', '.join(function.attributes)}}}")
    call = f"_call({', '.join(arguments + function.choices)})"
    if gives == "Value":
        call = call.replace("_call(", "_value(", 1)
    elif gives.startswith("tuple"):
        call = f"first, second = {call}\n    return first, second"
    body = f"return {call}" if gives in ("Value", "Any") else call
    head = f"def {op['opName']}({', '.join(function.parameters)}) -> {gives}:"
    return f"{head}\n{docstring(op)}\n    {body}\n"


def main() -> None:
    definitions = {}
    for family in families():
        records = load(family)
        for op in (records[name] for name in records["!instanceof"]["Op"]):
            if op["opName"] not in IMPORTED:
                definitions[op["opName"]] = definition(op, records)
    print(HEAD)
    print(f"__all__ = {json.dumps(sorted([*definitions, *IMPORTED]))}\n")
    print("\n".join(definitions[name] for name in sorted(definitions)))


if __name__ == "__main__":
    main()
