"""The modules of the Python package import each other in one direction."""

import ast
import graphlib
import importlib.util

import pytest
from support.tool import CHECKOUT

PACKAGE = CHECKOUT / "python/sparse_mlir"


def imported_names(source, package):
    """The full name of all that a module of `package` imports, also within functions."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def require_no_cycle(sources):
    """`sources` holds the text of each module by its name within the package, such as `a.b`."""
    modules = {f"{PACKAGE.name}.{name}": source for name, source in sources.items()}
    imports = graphlib.TopologicalSorter()
    for module, source in modules.items():
        for name in imported_names(source, module.rpartition(".")[0]):
            # It is a module or a package, or else is defined in one.
            owners = (name, name.rpartition(".")[0])
            found = [x for each in owners for x in (each, f"{each}.__init__") if x in modules]
            imports.add(module, *found[:1])
    imports.prepare()


@pytest.mark.skipif(not PACKAGE.is_dir(), reason="needs the package's sources")
def test_the_package_has_no_import_cycle():
    paths = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.pyi")]
    names = (".".join(path.relative_to(PACKAGE).with_suffix("").parts) for path in paths)
    require_no_cycle({name: path.read_text() for name, path in zip(names, paths, strict=True)})


@pytest.mark.parametrize(
    "line", ["from .a import x", "from . import a", "import sparse_mlir.a", "from . import x"]
)
def test_a_cycle_through_a_function_is_found(line):
    sources = {"__init__": "from .a import x", "a": "from .b import f", "b": f"def f(): {line}"}
    with pytest.raises(graphlib.CycleError):
        require_no_cycle(sources)


@pytest.mark.parametrize("line", ["from ..a import x", "from .. import a", "from . import y"])
def test_a_cycle_through_a_subpackage_is_found(line):
    sources = {"a": "from .sub import y", "sub.__init__": "from .b import y", "sub.b": ""}
    require_no_cycle(sources)
    with pytest.raises(graphlib.CycleError):
        require_no_cycle(sources | {"sub.b": line})
