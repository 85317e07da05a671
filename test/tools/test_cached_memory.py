"""The allocator's cache follows the need of a call, and serves a steady loop alone."""

import json

import pytest
from support.tool import IS_SANITIZED

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="no block is reused under the sanitizers")

MIB = 1 << 20

# `@need` makes a vector of that many MiB, which without optimising takes three times as much.
PRELUDE = """
!n = tensor<i64>
!f = tensor<f32>
func.func private @need(%mib: !n, %total: !f) -> !f {
  %size = sparse.multiply %mib, 262144 : !n
  %x = sparse.iota %size : (!n) -> tensor<?xf32>
  %least = sparse.min %x : (tensor<?xf32>) -> !f
  %sum = sparse.add %total, %least : !f
  return %sum : !f
}
"""

GROWING = """
func.func @main(%count: index, %zero: !f) -> !f {
  %one = arith.constant 1 : index
  %sum = scf.for %i = %one to %count step %one iter_args(%total = %zero) -> !f {
    %mib = sparse.cast %i : (index) -> !n
    %next = func.call @need(%mib, %total) : (!n, !f) -> !f
    scf.yield %next : !f
  }
  return %sum : !f
}"""


def phases(sizes, looped):
    steps = "\n".join(
        f"""%m{step} = sparse.add %base, {size} : !n
        %t{step + 1} = func.call @need(%m{step}, %t{step}) : (!n, !f) -> !f"""
        for step, size in enumerate(sizes)
    )
    if not looped:
        return (
            f"func.func @main(%base: !n, %t0: !f) -> !f {{\n{steps}\nreturn %t{len(sizes)} : !f }}"
        )
    return f"""func.func @main(%base: !n, %zero: !f) -> !f {{
      %one = arith.constant 1 : index
      %three = arith.constant 3 : index
      %sum = scf.for %i = %one to %three step %one iter_args(%t0 = %zero) -> !f {{
        {steps}
        scf.yield %t{len(sizes)} : !f
      }}
      return %sum : !f
    }}"""


def benchmark(sparse_run, graph, *inputs):
    flags = ["-O0", "--benchmark=1", "--report=report.json", "--threads=1"]
    sparse_run(PRELUDE + graph, *(f"--input={each}" for each in inputs), *flags)
    return json.loads((sparse_run.folder / "report.json").read_text())


@pytest.mark.parametrize("looped", [False, True])
def test_steady_work_of_many_sizes_asks_for_no_block(sparse_run, device, looped):
    report = benchmark(sparse_run, phases([2, 3, 5, 7, 10, 13, 16, 20, 24, 9, 1], looped), 0, 0)
    assert report["peak_bytes"] < 80 * MIB
    assert report["system_allocations"] == 0


def test_loop_with_ever_larger_values_holds_about_the_largest(sparse_run):
    idle = benchmark(sparse_run, GROWING, 1, 0)["resident_bytes"]
    assert benchmark(sparse_run, GROWING, 41, 0)["resident_bytes"] - idle < 1.75 * 3 * 40 * MIB
