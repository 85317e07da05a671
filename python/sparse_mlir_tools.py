"""Starts the command-line tools, which a wheel keeps in the package's `bin` folder.

It is no part of the package, so that a tool need not wait for NumPy to be imported.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path


def _run(tool: str) -> None:
    path = Path(__file__).with_name("sparse_mlir") / "bin" / tool
    try:
        os.execv(path, sys.argv)
    except OSError as error:
        sys.exit(f"{tool}: error: cannot start {path}: {error.strerror}; install sparse-mlir again")


sparse_compile: Callable[[], None] = partial(_run, "sparse-compile")
sparse_lsp_server: Callable[[], None] = partial(_run, "sparse-lsp-server")
sparse_opt: Callable[[], None] = partial(_run, "sparse-opt")
sparse_run: Callable[[], None] = partial(_run, "sparse-run")
