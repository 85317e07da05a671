"""The headers in Runtime/Calls are what scripts/runtime-calls makes of the ops' records."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.tool import CHECKOUT

DIALECTS = CHECKOUT / "dialects"

pytestmark = pytest.mark.skipif(
    not (DIALECTS / "Plan").is_dir() or not shutil.which("llvm-tblgen"),
    reason="needs the records and llvm-tblgen",
)


def check(dialects: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, str(CHECKOUT / "scripts/runtime_calls.py"), "--check", str(dialects)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_headers_are_up_to_date() -> None:
    done = check(DIALECTS)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Dense:$x, Integer<2>:$n", "out of date: Shape.h, Symbols.h; run scripts/runtime-calls"),
        ("I1:$x", "plan.novel: the runtime has no type for $x, a I1"),
        ("TypeAttr:$t", "plan.novel: the runtime cannot read the attribute $t, a TypeAttr"),
        ("Optional<Dense>:$x, Variadic<Dense>:$y", "$y is the second optional or variadic value"),
    ],
    ids=["fit", "operand", "attribute", "ambiguous"],
)
def test_a_new_record_fails_the_check(tmp_path: Path, arguments: str, message: str) -> None:
    dialects = shutil.copytree(DIALECTS, tmp_path / "dialects")
    with (dialects / "Plan/Shape.td").open("a") as records:
        records.write(f"""
            def NovelOp : Op<Plan_Dialect, "novel">, Plan_CallOp<"novel"> {{
              let arguments = (ins {arguments});
            }}""")
    done = check(dialects)
    assert done.returncode == 1
    assert message in done.stderr
