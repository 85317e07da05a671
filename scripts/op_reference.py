"""Prints the op reference, from what TableGen makes of dialects/."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

Record = dict[str, Any]

HEAD = """# Ops

Made from `dialects/` by `scripts/op-reference`. [graphs.md](graphs.md) has the syntax and the rules
that all ops follow. An attribute is shown with its default, if it has one. Where no operand has
the name, `x` is the first."""


def families() -> list[str]:
    return re.findall(r"(\w+)\.td", Path("dialects/Sparse/SparseOps.td").read_text())


def load(family: str) -> Record:
    tool = Path(shutil.which("llvm-tblgen") or "llvm-tblgen").resolve()
    includes = [f"-I{tool.parent.parent / 'include'}", "-Idialects"]
    command = [str(tool), "--dump-json", *includes, f"dialects/Sparse/{family}.td"]
    records: Record = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return records


def usage(op: Record, records: Record) -> str:
    operands, attributes = [], []
    for reference, name in op["arguments"]["args"]:
        argument = records[reference["def"]]
        kinds = argument["!superclasses"]
        if "Attr" not in kinds:
            text = f"%{name}..." if "Variadic" in kinds else f"%{name}"
            operands.append(f"[{text}]" if "Optional" in kinds else text)
        elif name not in ("literals", "callee"):
            default = None if reference["def"] == "UnitAttr" else argument["defaultValue"]
            attributes.append(f"{name} = {default}" if default else name)
    written = op.get("operandNames") or ", ".join(operands)
    return f"{op['opName']} {written}" + (f" {{{', '.join(attributes)}}}" if attributes else "")


def main() -> None:
    print(HEAD)
    for family in families():
        records = load(family)
        print(f"\n## {family}\n\n| Op | Meaning |\n|---|---|")
        ops = [records[name] for name in records["!instanceof"]["Op"]]
        for op in sorted(ops, key=lambda op: op["opName"]):
            meaning = " ".join(f"{op['summary']}. {op['description']}".split()).replace("|", "\\|")
            print(f"| `{usage(op, records)}` | {meaning} |")


if __name__ == "__main__":
    main()
