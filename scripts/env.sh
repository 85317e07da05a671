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

# Says which step begins, and how long the outermost script has run.
export SCRIPT_STARTED_AT=${SCRIPT_STARTED_AT:-$(date +%s)}
announce() {
  local seconds=$(($(date +%s) - SCRIPT_STARTED_AT))
  printf '== %d:%02d %s\n' $((seconds / 60)) $((seconds % 60)) "$1" >&2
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

# Builds into build-sanitize, and sets what its programs need to be checked closely.
build_with_sanitizers() {
  export SPARSE_BUILD_DIR=build-sanitize
  # Each buffer is a block of its own, of the exact size.
  export SPARSE_DEBUG_MEMORY=1
  # MLIR's archives are built without ASan, and would trip over what its headers poison.
  export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0:allocator_may_return_null=1:exitcode=99
  export UBSAN_OPTIONS=print_stacktrace=1:exitcode=99
  "$root/scripts/install" --sanitizers
  "$root/scripts/build" -DSPARSE_SANITIZE=ON -DSPARSE_ENABLE_CUDA=OFF
  find_toolchain
}
