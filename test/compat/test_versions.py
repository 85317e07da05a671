"""Everything names one version, and bytecode carries it."""

import re
from pathlib import Path

import pytest
from support.files import identity
from support.tool import TOOL, run_tool

NEGATE = """func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = sparse.negate %x : tensor<?xf32>
  return %y : tensor<?xf32>
}"""


def version_of(tool):
    return re.fullmatch(
        rf"{tool} (\d+)\.(\d+)\.(\d+)\n", run_tool(tool, "--version").stdout
    ).groups()


def test_the_tools_have_one_version():
    tools = [path.name for path in TOOL.parent.glob("sparse-*")]
    assert {version_of(tool) for tool in tools} == {version_of(TOOL.name)}


def varint(number):
    """As MLIR's bytecode holds one below 128."""
    return bytes([int(number) * 2 + 1])


@pytest.mark.skipif(not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt")
@pytest.mark.parametrize(
    ("graph", "printed", "known", "unknown"),
    [
        (NEGATE, "[-1, -0]\n", b"negate", b"newish"),
        (identity("!sparse.coo<?xf32>"), "2{(0): 1}\n", b"sparse.coo", b"sparse.new"),
    ],
    ids=["op", "type"],
)
def test_bytecode_of_a_later_version_is_refused(sparse_run, graph, printed, known, unknown):
    path = sparse_run.folder / "graph.mlirbc"
    run_tool("sparse-opt", "--emit-bytecode", "-o", path, stdin=graph)
    assert sparse_run(Path(path.name), "--input=[1, 0]").stdout == printed

    # A dialect's version is a section of the kind 7, and here of two bytes.
    major, minor, _ = version_of(TOOL.name)
    section = b"\x07" + varint(2) + varint(major)
    code = path.read_bytes()
    assert code.count(section + varint(minor)) == 1
    code = code.replace(section + varint(minor), section + varint(99))
    path.write_bytes(code.replace(known, unknown))
    message = f"written by sparse-mlir {major}.99, and this is {major}.{minor}"
    assert message in sparse_run.error(Path(path.name), "--input=[1, 0]")
    assert message in run_tool("sparse-opt", path, status=1).stderr
