"""Writes the runtime's side of each call, from the records in dialects/Plan.

The headers are checked in, so that the runtime builds without MLIR. Runtime/Core/Call.h shows how
an op uses them.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include/sparse-mlir/Runtime/Calls"
COLUMNS = 100
# An accessor cannot have the name of a member of `Call`, so it gets a suffix.
TAKEN_NAMES = {"context", "kernels", "run", "stream"}


class RecordError(Exception):
    """A record that no call can be made of."""


@dataclass(frozen=True)
class ValueKind:
    """How the runtime sees the operands and results of one type constraint."""

    operand: str  # The type of its accessor,
    read: str  # and the member of `Call` behind that.
    result: str  # The type that its setter takes,
    store: str = "std::move(value)"  # and what that becomes.
    has_type: bool = True  # Whether the site has a shape and an element type for it.
    declared: str = ""  # A class that the header only declares.


def reference_to(name: str) -> ValueKind:
    return ValueKind(f"{name} &", f"objectAt<{name}>", f"Ref<{name}>")


def plan_of(name: str) -> ValueKind:
    """Its members are templates, so that only their users need the definition of the class."""
    return ValueKind("T &", "objectAt<T>", "Ref<T>", has_type=False, declared=name)


def sizes_from(read: str) -> ValueKind:
    return ValueKind("Shape ", read, "const Shape &", "Tensor::ofIntegers(value, 1)", False)


def count_from(read: str) -> ValueKind:
    return ValueKind("int64_t ", read, "int64_t", "Tensor::ofIntegers({value}, 0)", False)


ON_DEVICE = ValueKind("Tensor &", "tensorAt", "Ref<Tensor>")
VALUE_KINDS = {
    **dict.fromkeys(["Dense", "Indices", "Seed", "DeviceCount", "RowNumbers"], ON_DEVICE),
    **dict.fromkeys(["AnyType", "AnyValue", "Shaped", "SparseOrPattern"], reference_to("Object")),
    **{name: plan_of(name) for name in ["Alignment", "Grouping", "Tape"]},
    "DenseAnywhere": reference_to("Tensor"),
    "Positions": reference_to("Pattern"),
    "SparseValue": reference_to("Sparse"),
    "Sizes": sizes_from("sizesAt"),
    "SignedSizes": sizes_from("signedSizesAt"),
    "Count": count_from("countAt"),
    "SignedCount": count_from("signedCountAt"),
    "CountOrSizes": ValueKind("Shape ", "signedSizesAt", "Ref<Tensor>"),
}
# The type of an attribute's accessor, and the member of `Call` behind that.
ATTRIBUTE_KINDS = {
    "IntegerValue": ("int64_t", "integerNamed"),
    "NumberValue": ("double", "numberNamed"),
    "StrAttr": ("std::string_view", "textNamed"),
    "I64ArrayAttr": ("std::span<const int64_t>", "integersNamed"),
    "StrArrayAttr": ("std::span<const std::string>", "textsNamed"),
}


@dataclass(frozen=True)
class Value:
    """An operand or a result. `first` and `end` are C++ expressions that bound its positions."""

    name: str
    kind: ValueKind
    is_optional: bool
    is_variadic: bool
    first: str
    end: str


def capitalized(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in name.split("_"))


def accessor_name(name: str, suffix: str = "") -> str:
    camel = name[0] + capitalized(name)[1:]
    return camel + suffix if camel in TAKEN_NAMES else camel


def wrapped(text: str, first: str, rest: str) -> list[str]:
    return textwrap.wrap(
        text, COLUMNS, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def member(head: str, statement: str, declared: str = "") -> list[str]:
    lines = [f"  template <std::same_as<{declared}> T = {declared}>"] if declared else []
    if len(line := f"  {head} const {{ {statement}; }}") <= COLUMNS:
        return [*lines, line]
    return [*lines, f"  {head} const {{", *wrapped(f"{statement};", " " * 4, " " * 8), "  }"]


def operand_members(operand: Value) -> list[str]:
    name, kind = accessor_name(operand.name, "Operand"), operand.kind
    element, read = kind.operand.strip(), f"{kind.read}({operand.first})"
    is_there = f"{operand.first} < {operand.end}"
    if operand.is_variadic:
        head = f"OperandRange<{element}> {name}()"
        statement = f"return {{*this, &Self::{kind.read}, {operand.first}, {operand.end}}}"
    elif not operand.is_optional:
        head, statement = f"{kind.operand}{name}()", f"return {read}"
    elif element.endswith("&"):
        head, statement = f"{element[:-1]}*{name}()", f"return {is_there} ? &{read} : nullptr"
    else:
        head = f"std::optional<{element}> {name}()"
        statement = f"return {is_there} ? std::optional({read}) : std::nullopt"
    return member(head, statement, kind.declared)


def result_members(result: Value, is_alone: bool) -> Iterator[str]:
    if result.is_optional:
        raise RecordError(f"the result ${result.name} is optional; leave it unused instead")
    name, title, kind = accessor_name(result.name), capitalized(result.name), result.kind
    index, position = "", result.first
    if result.is_variadic:
        index, position = "int index", f"{result.first} + index".removeprefix("0 + ")
        count = f"{result.end} - ({result.first})".replace(" - (0)", "")
        yield from member(f"int {name}Count()", "return " + re.sub(r"\((\d+)\)", r"\1", count))
    if kind.has_type:
        yield from member(f"const ValueType &{name}Type({index})", f"return typeAt({position})")
    if result.is_variadic or not is_alone:
        yield from member(f"bool wants{title}({index})", f"return isUsedAt({position})")
    value = f"{kind.result} value".replace("& ", "&")
    head = f"set{title}({', '.join(filter(None, [index, value]))})"
    store = f"setAt({position}, {kind.store})"
    if stored := re.fullmatch(r"Ref<(\w+)>", kind.result):
        yield from member(f"{stored[1]} &{head}", f"return {store}", kind.declared)
    else:
        yield from member(f"void {head}", store)


def attribute_members(name: str, attribute: Record) -> list[str]:
    accessor = accessor_name(name, "Attribute")
    if attribute["!name"] == "UnitAttr":
        return member(f"bool {accessor}()", f'return flagNamed("{name}")')
    if choices := attribute.get("choices"):
        enum = capitalized(name)
        cases = ", ".join(map(capitalized, choices))
        words = ", ".join(f'"{choice}"' for choice in choices)
        statement = f'return static_cast<{enum}>(choiceNamed("{name}", {{{words}}}))'
        declaration = wrapped(f"enum class {enum} : uint8_t {{ {cases} }};", "  ", " " * 6)
        return declaration + member(f"{enum} {accessor}()", statement)
    base = attribute["baseAttr"]["def"] if attribute["baseAttr"] else attribute["!name"]
    if base not in ATTRIBUTE_KINDS:
        raise RecordError(f"the runtime cannot read the attribute ${name}, a {base}")
    type_, read = ATTRIBUTE_KINDS[base]
    found = f'{read}("{name}")'
    if default := attribute["defaultValue"]:
        return member(f"{type_} {accessor}()", f"return {found}.value_or({default})")
    if attribute["isOptional"]:
        return member(f"std::optional<{type_}> {accessor}()", f"return {found}")
    return member(f"{type_} {accessor}()", f"return required({found})")


class Family:
    """The calls among the records of one file."""

    def __init__(self, dialects: Path, file: str) -> None:
        tool = Path(shutil.which("llvm-tblgen") or "llvm-tblgen").resolve()
        includes = [f"-I{tool.parent.parent / 'include'}", f"-I{dialects}"]
        command = [str(tool), "--dump-json", *includes, str(dialects / file)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        self.name = Path(file).stem
        self.records: Record = json.loads(output)
        calls = (self.records[name] for name in self.records["!instanceof"]["Plan_CallOp"])
        self.calls: dict[str, Record] = dict(sorted((op["callee"], op) for op in calls))
        self.declared: set[str] = set()

    def entries(self, dag: Record) -> list[tuple[str, Record]]:
        return [(name, self.records[reference["def"]]) for reference, name in dag["args"]]

    def kind_of(self, name: str, constraint: Record) -> ValueKind:
        if "runtimeClass" in constraint:
            kind = plan_of(constraint["runtimeClass"])
        elif (type_ := constraint["!name"]) in VALUE_KINDS:
            kind = VALUE_KINDS[type_]
        else:
            raise RecordError(f"the runtime has no type for ${name}, a {type_}")
        self.declared.add(kind.declared)
        return kind

    def values(self, entries: list[tuple[str, Record]], count: str) -> Iterator[Value]:
        """Those after an optional or variadic one are counted from the end, which is `count`."""

        def from_end(position: int) -> str:
            return f"{count} - {len(entries) - position}".removesuffix(" - 0")

        has_varied = False
        for position, (name, constraint) in enumerate(entries):
            is_optional = "Optional" in constraint["!superclasses"]
            is_variadic = "Variadic" in constraint["!superclasses"]
            first = from_end(position) if has_varied else str(position)
            if is_optional or is_variadic:
                if has_varied:
                    raise RecordError(f"${name} is the second optional or variadic value")
                has_varied = True
                constraint = self.records[constraint["baseType"]["def"]]
            kind = self.kind_of(name, constraint)
            yield Value(name, kind, is_optional, is_variadic, first, from_end(position + 1))

    def struct(self, op: Record) -> Iterator[str]:
        name = f"{capitalized(op['callee'])}Call"
        arguments = self.entries(op["arguments"])
        operands = [entry for entry in arguments if "Attr" not in entry[1]["!superclasses"]]
        attributes = [entry for entry in arguments if entry not in operands]
        results = list(self.values(self.entries(op["results"]), "resultCount()"))

        yield from wrapped(f"`plan.{op['opName']}`: {op['summary']}.", "/// ", "/// ")
        yield f"struct {name} : Call {{"
        inputs = list(self.values(operands, "operandCount()"))
        if any(operand.is_variadic for operand in inputs):
            yield f"  using Self = {name};"
        for operand in inputs:
            yield from operand_members(operand)
        for attribute in self.entries(op["siteAttributes"]) or attributes:
            yield from attribute_members(*attribute)
        for result in results:
            yield from result_members(result, is_alone=len(results) == 1)
        yield "};"
        yield f"void execute(const {name} &call);"

    def header(self) -> str:
        body = []
        for op in self.calls.values():
            try:
                body.append("\n".join(self.struct(op)))
            except RecordError as error:
                sys.exit(f"error: plan.{op['opName']}: {error}")
        classes = "\n".join(f"class {name};" for name in sorted(self.declared) if name)
        return header(f"dialects/Plan/{self.name}.td", ["Core/Call.h"], [classes, *body])


def header(source: str, includes: list[str], parts: list[str]) -> str:
    blocks = [
        f"// Written by scripts/runtime-calls from {source}. Do not edit.\n#pragma once",
        "\n".join(f'#include "sparse-mlir/Runtime/{name}"' for name in sorted(includes)),
        "// clang-format off\nnamespace sparse_mlir::runtime {",
        *filter(None, parts),
        "} // namespace sparse_mlir::runtime\n// clang-format on",
    ]
    return "\n\n".join(blocks) + "\n"


def symbol_table(families: list[Family]) -> str:
    rows = [
        f'    {{"sparse_rt_{callee}", entryPoint<{capitalized(callee)}Call>}},'
        for family in families
        for callee in family.calls
    ]
    lines = [
        "/// It refers to every `execute`, so a record without its function does not link.",
        "inline constexpr CallSymbol kCallSymbols[] = {",
        *rows,
        "};",
    ]
    includes = [f"Calls/{family.name}.h" for family in families]
    return header("dialects/Plan/PlanOps.td", includes, ["\n".join(lines)])


def generate(dialects: Path) -> dict[str, str]:
    """The text of each header, by its name."""
    files = re.findall(r'^include "(.+)"', (dialects / "Plan/PlanOps.td").read_text(), re.MULTILINE)
    families = [Family(dialects, file) for file in files]
    headers = {f"{family.name}.h": family.header() for family in families}
    return {**headers, "Symbols.h": symbol_table(families)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/runtime-calls", description=__doc__)
    parser.add_argument("dialects", nargs="?", type=Path, default=ROOT / "dialects")
    parser.add_argument("--check", action="store_true", help="fail if a header is out of date")
    options = parser.parse_args()
    wanted = generate(options.dialects)
    found = {path.name: path.read_text() for path in HEADERS.glob("*.h")}
    stale = sorted(name for name in wanted | found if wanted.get(name) != found.get(name))
    if options.check and stale:
        sys.exit(f"error: out of date: {', '.join(stale)}; run scripts/runtime-calls")
    # The others keep their times, and so cause no rebuild.
    for name in stale:
        if name in wanted:
            (HEADERS / name).write_text(wanted[name])
        else:
            (HEADERS / name).unlink()


if __name__ == "__main__":
    main()
