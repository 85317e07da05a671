"""The modules of the Python package import each other in one direction."""

import ast
import graphlib

import pytest
from support.tool import CHECKOUT

PACKAGE = CHECKOUT / "python/sparse_mlir"


def imported_names(source):
    """The full name of all that a module of the package imports, also within functions."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = [PACKAGE.name] * node.level + ([node.module] if node.module else [])
            yield from (".".join([*origin, alias.name]) for alias in node.names)


def require_no_cycle(sources):
    """`sources` holds the text of each module by its name."""
    imports = graphlib.TopologicalSorter()
    for module, source in sources.items():
        for name in imported_names(source):
            package, other, *_ = [*name.split("."), None]
            if package == PACKAGE.name:
                imports.add(module, other if other in sources else "__init__")
    imports.prepare()


@pytest.mark.skipif(not PACKAGE.is_dir(), reason="needs the package's sources")
def test_the_package_has_no_import_cycle():
    require_no_cycle({path.stem: path.read_text() for path in PACKAGE.glob("*.py*")})


@pytest.mark.parametrize(
    "line", ["from .a import x", "from . import a", "import sparse_mlir.a", "from . import x"]
)
def test_a_cycle_through_a_function_is_found(line):
    sources = {"__init__": "from .a import x", "a": "from .b import f", "b": f"def f(): {line}"}
    with pytest.raises(graphlib.CycleError):
        require_no_cycle(sources)
