"""What carries others' libraries carries their licences."""

import re
import subprocess

import pytest
from support.tool import IS_SANITIZED, TOOL

BUILD = TOOL.parents[1]
IS_BUNDLE = (BUILD / "check").exists()
HAS_CUDA = (BUILD / "lib/libsparse-cuda.so").exists()

# For a file of each library that is linked in, words that its licence has.
IN_RUNTIME = {"Core": "Mozilla Public License", "highway.h": "Apache"}
if HAS_CUDA:
    IN_RUNTIME |= {"libcudart_static.a": "NVIDIA", "version.cuh": "NVIDIA"}
IN_TOOLS = {
    "libLLVMCore.a": "LLVM Exceptions",
    "libMLIRIR.a": "LLVM Exceptions",
    "fast_float.h": "Permission is hereby granted",
    "json.hpp": "Niels Lohmann",
}


def check_licenses(folder, shared, linked_in):
    lines = [line for index in folder.glob("*.txt") for line in index.read_text().splitlines()]
    packages = dict(line.split(": ") for line in lines)
    names = [path.name for path in shared.iterdir()]
    # The tree also has each library under its full version.
    assert [name for name in names if not name.startswith(tuple(packages))] == [] != names
    for name, package in packages.items():
        files = [path for path in (folder / package).rglob("*") if not path.is_dir()]
        text = "".join(path.read_text(errors="replace") for path in files)
        assert re.search("copyright|licen[cs]e", text, re.IGNORECASE), name
        assert linked_in.get(name, "") in text, name
        referred = re.findall(r"/usr/share/common-licenses/(Apache-2.0|L?GPL-[23])\b(?!\.\d)", text)
        assert all((folder / package / each).exists() for each in referred), name
    assert not linked_in.keys() - packages.keys()


@pytest.mark.skipif(not (BUILD / "CMakeCache.txt").exists(), reason="needs the build folder")
@pytest.mark.skipif(IS_SANITIZED, reason="is the same without ASan")
def test_the_installed_tree(tmp_path):
    for component, linked_in in {"runtime": IN_RUNTIME, "tools": IN_RUNTIME | IN_TOOLS}.items():
        command = ["cmake", "--install", BUILD, "--prefix", tmp_path, "--component", component]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        share = tmp_path / "share/sparse-mlir"
        check_licenses(share / "licenses", tmp_path / "lib/sparse-mlir", linked_in)
        assert (share / "LICENSE").exists()


@pytest.mark.skipif(not IS_BUNDLE, reason="runs in a bundle")
def test_the_bundle():
    check_licenses(BUILD / "licenses", BUILD / "lib/sparse-mlir", IN_RUNTIME | IN_TOOLS)
