"""A launch's parameters lose the garbage in their padding, and nothing else."""

import shutil
import subprocess

import pytest
from support.tool import CHECKOUT

HEADER = CHECKOUT / "lib/Kernels/CUDA/Core/Padding.h"
PROGRAM = """
#include <cstdio>
#include <cstring>
struct Level { long *data; int count; };
struct Parameters { long first; Level levels[6]; int size; long *last; };
int main() {
  Parameters parameters;
  std::memset(&parameters, 1, sizeof parameters);
  sparse_mlir::kernels::cuda::clearPadding(parameters);
  std::fwrite(&parameters, sizeof parameters, 1, stdout);
}
"""


@pytest.mark.skipif(not (HEADER.exists() and shutil.which("g++")), reason="needs nvcc's g++")
def test_only_padding_is_cleared_after_an_array_of_structs(tmp_path):
    program = tmp_path / "program"
    command = ["g++", "-std=c++20", "-O2", "-include", HEADER, "-xc++", "-", "-o", program]
    subprocess.run(command, input=PROGRAM, text=True, check=True)
    word, half = b"\1" * 8, b"\1" * 4 + b"\0" * 4
    assert subprocess.check_output([program]) == word + (word + half) * 6 + half + word
