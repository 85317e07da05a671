# ruff: noqa: F821 (lit provides `config`)
import os
import shutil
from pathlib import Path

import lit.formats

config.name = "sparse-mlir"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = str(Path(__file__).parent)
config.substitutions.append(("%examples", f"{config.project}/examples"))
frozen = max(Path(config.project).glob("test/compat/*/every_op.mlir"))
config.substitutions.append(("%every_op", str(frozen)))
# conda-forge keeps FileCheck in libexec.
config.environment["PATH"] = os.pathsep.join(
    [config.tools, config.llvm_tools, f"{config.llvm_tools}/../libexec/llvm", os.environ["PATH"]]
)
config.environment["SPARSE_VERIFY"] = "1"
if shutil.which("nvcc"):
    config.available_features.add("cuda-toolkit")
