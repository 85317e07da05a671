"""The rules for the layout of the C++ sources. See docs/architecture.md."""

import re
from collections import Counter

import pytest
from support.tool import CHECKOUT

MOST_FILES_IN_A_FOLDER = 30
# These build without MLIR.
BELOW_THE_COMPILER = {"CApi", "Driver", "IO", "Kernels", "Mpi", "Runtime", "Support"}

FILES = [
    path.relative_to(CHECKOUT)
    for top in ("lib", "include")
    for path in sorted((CHECKOUT / top).rglob("*"))
    if path.is_file()
]

pytestmark = pytest.mark.skipif(not (CHECKOUT / "lib/Runtime").is_dir(), reason="needs the sources")


def includes_of(path):
    text = (CHECKOUT / path).read_text()
    return re.findall(r'^\s*#\s*(?:include|define HWY_TARGET_INCLUDE)\s*["<]([^">]+)', text, re.M)


def layer_of(path):
    """`Runtime` for lib/Runtime/... and for include/sparse-mlir/Runtime/..."""
    return path.parts[2 if path.is_relative_to("include/sparse-mlir") else 1]


def included_mlir(path, seen):
    """The headers of MLIR and LLVM that a file includes, itself or through headers of ours."""
    found = set()
    for name in includes_of(path):
        if re.match(r"(mlir|llvm)(-c)?/", name):
            found.add(name)
        for header in (path.parent / name, f"lib/{name}", f"include/{name}"):
            if (header := CHECKOUT / header).is_file() and header not in seen:
                seen.add(header)
                found |= included_mlir(header, seen)
    return found


def test_no_folder_is_crowded():
    counts = Counter(str(path.parent) for path in FILES)
    assert {folder: n for folder, n in counts.items() if n > MOST_FILES_IN_A_FOLDER} == {}


def test_no_include_climbs_out_of_its_folder():
    assert [
        (str(path), name) for path in FILES for name in includes_of(path) if "../" in name
    ] == []


def test_only_the_compiler_includes_mlir():
    seen = set()
    found = {
        str(path): headers
        for path in FILES
        if layer_of(path) in BELOW_THE_COMPILER and (headers := included_mlir(path, seen))
    }
    assert found == {}
    assert any(included_mlir(path, set()) for path in FILES if layer_of(path) == "Dialect")


def test_no_two_headers_of_the_runtime_define_one_class():
    """The linker would give both the inline members of one, without a word."""
    counts = Counter(
        name
        for path in FILES
        if layer_of(path) == "Runtime" and path.suffix == ".h"
        for name in re.findall(r"^(?:struct|class) (\w+) .*\{", (CHECKOUT / path).read_text(), re.M)
    )
    assert counts["Tensor"] == 1
    assert [name for name, count in counts.items() if count > 1] == []
