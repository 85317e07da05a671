"""Prints the op reference, from what TableGen makes of dialects/."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

Record = dict[str, Any]

FAMILIES = {
    "Elementwise": "Elementwise ops",
    "Structure": "Structure and shapes",
    "Math": "Indexing, reductions, products and random numbers",
    "Selection": "Choosing and joining entries",
    "Attention": "Attention",
    "Solve": "Linear systems",
    "Convolution": "Point clouds",
    "Control": "Gradients and inspection",
}
HEAD = """# Ops

Made from `dialects/` by `scripts/op-reference`. [graphs.md](graphs.md) has the syntax and the rules
that all ops follow. An attribute is shown with its default, if it has one."""


def load(family: str) -> Record:
    tool = Path(shutil.which("llvm-tblgen") or "llvm-tblgen").resolve()
    includes = [f"-I{tool.parent.parent / 'include'}", "-Idialects"]
    command = [str(tool), "--dump-json", *includes, f"dialects/{family}Ops.td"]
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
    for family, title in FAMILIES.items():
        records = load(family)
        print(f"\n## {title}\n\n| Op | Meaning |\n|---|---|")
        known = records["!instanceof"]
        written_by_users = set(known["Op"]) - set(known["Sparse_LoweredOp"])
        for op in sorted((records[name] for name in written_by_users), key=lambda op: op["opName"]):
            meaning = " ".join(f"{op['summary']}. {op['description']}".split()).replace("|", "\\|")
            print(f"| `{usage(op, records)}` | {meaning} |")


if __name__ == "__main__":
    main()
