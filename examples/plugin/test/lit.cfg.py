# ruff: noqa: F821 (lit provides `config` and `lit_config`)
# mypy: disable-error-code="name-defined, import-untyped"
import os
from pathlib import Path

import lit.formats

given = lit_config.params
config.name = "graphs"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_exec_root = str(Path(given["plugin"]).parent)
config.substitutions.append(("%plugin", f"'{given['plugin']}'"))
# conda-forge keeps FileCheck in libexec.
folders = [given["tools"], given["llvm"], f"{given['llvm']}/../libexec/llvm", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(folders)
