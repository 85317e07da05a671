# shellcheck shell=bash
# Sourced by the other scripts: sets $root and puts what scripts/install installed on the PATH.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
conda_prefix=$root/.deps/conda
venv=$root/.deps/venv

die() {
  echo "error: $*" >&2
  exit 1
}

# Prints the comment at the top of the running script.
usage() {
  sed -n '2,/^$/s/^# \?//p' "$0"
}

find_toolchain() {
  toolchain=/usr/lib/llvm-22
  if [[ -e $conda_prefix/installed ]]; then
    toolchain=$conda_prefix
  fi
  # conda-forge keeps FileCheck in libexec.
  export PATH=$venv/bin:$toolchain/bin:$toolchain/libexec/llvm:$PATH
}

find_toolchain
