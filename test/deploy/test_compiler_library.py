"""The tools and the Python package share libsparse-compiler, which keeps its LLVM to itself."""

import ctypes.util
import os
import re
import shutil
import subprocess
import sys

import pytest
from support.tool import IS_SANITIZED, TOOL

BUILD = TOOL.parents[1]
MODULES = list(BUILD.glob("python/sparse_mlir/_native.*.so"))
USERS = [*sorted(TOOL.parent.glob("sparse-*")), *MODULES]
# The destructor of mlir::MLIRContext.
MLIR_SYMBOL = "_ZN4mlir11MLIRContextD1Ev"

CALL_A_GRAPH = """
import sparse_mlir
graph = sparse_mlir.compile('''
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = sparse.square %x : tensor<?xf32>
  return %y : tensor<?xf32>
}''')
assert graph.main([2, 3]).tolist() == [4, 9]
"""

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="is the same without ASan")
needs_package = pytest.mark.skipif(not MODULES, reason="needs the Python package")
each_user = pytest.mark.parametrize("user", USERS, ids=lambda path: path.name)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def run_python(script):
    run(sys.executable, "-c", script, env=os.environ | {"PYTHONPATH": str(BUILD / "python")})


def library():
    (path,) = BUILD.glob("lib/libsparse-compiler.so.*")
    return path


def variables_of(path):
    """Ours that can change: not the tables of virtual functions, nor the descriptions of types."""
    listing = run("nm", "--demangle", "--format=sysv", "--defined-only", path)
    rows = (line.rsplit("|", 6) for line in listing.splitlines())
    return {
        row[0].strip()
        for row in rows
        if re.match("sparse_mlir::", row[0]) and row[-1] in (".data", ".bss", ".tdata", ".tbss")
    }


@each_user
def test_each_user_links_the_library(user):
    assert library().name in run("ldd", user)
    assert user.stat().st_size < library().stat().st_size / 5


@pytest.mark.skipif(not shutil.which("nm"), reason="needs nm")
@pytest.mark.skipif(not (BUILD / "CMakeCache.txt").exists(), reason="a bundle has no symbols")
@each_user
def test_no_user_has_its_own_copy_of_a_variable(user):
    """That happens to a variable that a header defines. Define it in a .cpp file."""
    shared = variables_of(library())
    assert shared
    assert variables_of(user) & shared == set()


def test_the_runtime_library_holds_no_compiler():
    path = BUILD / "lib/libsparse-runtime.so"
    assert not re.search("compiler|MLIR|LLVM", run("ldd", path).replace(str(BUILD), ""))
    assert b"MLIRContext" in library().read_bytes()
    assert b"MLIRContext" not in path.read_bytes()


@needs_package
def test_the_package_works_after_another_llvm():
    other = ctypes.util.find_library("LLVM-22")
    if not other:
        pytest.skip("needs LLVM as a shared library")
    run_python(f"import ctypes; ctypes.CDLL({other!r}, ctypes.RTLD_GLOBAL)\n{CALL_A_GRAPH}")


@needs_package
def test_later_libraries_cannot_bind_to_our_mlir():
    run_python(f"""
import ctypes, os, sys
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
{CALL_A_GRAPH}
assert sys.getdlopenflags() & os.RTLD_GLOBAL
assert hasattr(ctypes.CDLL({str(library())!r}), {MLIR_SYMBOL!r})
assert not hasattr(ctypes.CDLL(None), {MLIR_SYMBOL!r})
""")
