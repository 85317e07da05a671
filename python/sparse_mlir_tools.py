"""Starts the command-line tools, which a wheel keeps in the package's native module.

It is no part of the package, so that a tool need not wait for NumPy to be imported.
"""

import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path


def _run(tool: str) -> int:
    spec = PathFinder.find_spec("_native", [str(Path(__file__).with_name("sparse_mlir"))])
    if spec is None or spec.loader is None:
        sys.exit(f"{tool}: error: sparse_mlir's native module is missing; install it again")
    native = module_from_spec(spec)
    spec.loader.exec_module(native)
    # Python's own handler would act only once the tool has finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return int(native.run_tool(tool, [os.fsencode(word) for word in sys.argv]))


sparse_compile: Callable[[], int] = partial(_run, "sparse-compile")
sparse_lsp_server: Callable[[], int] = partial(_run, "sparse-lsp-server")
sparse_opt: Callable[[], int] = partial(_run, "sparse-opt")
sparse_run: Callable[[], int] = partial(_run, "sparse-run")
