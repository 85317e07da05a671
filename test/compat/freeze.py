"""Writes the folder of a new version: `PYTHONPATH=test python -m compat.freeze VERSION`.

Its graph applies every op to constants, and checks each result against the op table's reference
or against a value worked out here. Until its version is released, a second run writes the graph
again, with the ops that are new.
"""

import re
import sys
from pathlib import Path

import numpy as np
from distributed.test_checkpoints import FLAGS, INPUTS, run_until_the_disk_fails
from ops.instance import Instance
from ops.table import RECORDS
from support import graph
from support.compare import stored
from support.files import convert
from support.philox import philox
from support.tool import SparseRun, run_tool
from support.values import Sparse

from compat.stored import RESULTS

MOST_ELEMENTS = 150
SEED = 2024
RELEASED = ["0.1"]

# f(x) = x^3 at 2, by a loop; its gradient is 12.
BY_HAND = """\
!real = tensor<f32>
func.func private @cube(%x: !real) -> !real {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %y = scf.for %i = %zero to %two step %one iter_args(%p = %x) -> !real {{
    %next = sparse.multiply %p, %x : !real
    scf.yield %next : !real
  }} {{sparse.recompute}}
  return %y : !real
}}
func.func private @with_rule(%x: !real) -> !real attributes {{sparse.vjp = @rule}} {{
  return %x : !real
}}
func.func private @rule(%x: !real, %y: !real, %g: !real) -> !real {{
  return %x : !real
}}
func.func private @square(%x: tensor<?xf32>) -> tensor<?xf32> {{
  %y = sparse.square %x : tensor<?xf32>
  return %y : tensor<?xf32>
}}
func.func private @check_control() {{
  %x = arith.constant dense<2.0> : !real
  %y, %g = sparse.grad @cube(%x) {{wrt = [0]}} : (!real) -> (!real, !real)
  %z, %h = sparse.vjp @cube(%x, %x) {{wrt = [0]}} : (!real, !real) -> (!real, !real)
  %w, %t = sparse.jvp @cube(%x, %x) {{wrt = [0]}} : (!real, !real) -> (!real, !real)
  sparse.expect_close %t, %h : !real
  %v, %ruled = sparse.grad @with_rule(%x) : (!real) -> (!real, !real)
  sparse.expect_close %ruled, %x : !real
  %sum = sparse.add %g, %h : !real
  %halved = scf.while (%p = %sum) : (!real) -> !real {{
    %value = tensor.extract %p[] : !real
    %limit = arith.constant 10.0 : f32
    %more = arith.cmpf ogt, %value, %limit : f32
    scf.condition(%more) %p : !real
  }} do {{
  ^bb0(%p: !real):
    %half = sparse.divide %p, 2.0 : !real
    scf.yield %half : !real
  }}
  %value = tensor.extract %halved[] : !real
  %pair = tensor.from_elements %value, %value : tensor<2xf32>
  %open = tensor.cast %pair : tensor<2xf32> to tensor<?xf32>
  %zero = arith.constant 0 : index
  %squares, %slopes = sparse.jacobian @square(%open) {{wrt = [0]}}
      : (tensor<?xf32>) -> (tensor<?xf32>, !sparse.csr<?x?xf32>)
  %diagonal = sparse.values %slopes : (!sparse.csr<?x?xf32>) -> tensor<?xf32>
  %twice = sparse.add %open, %open : tensor<?xf32>
  sparse.expect_close %diagonal, %twice : tensor<?xf32>
  %length = tensor.dim %open, %zero : tensor<?xf32>
  %has = arith.cmpi ne, %length, %zero : index
  scf.if %has {{
    sparse.print %open {{label = "frozen"}} : tensor<?xf32>
  }}
  return
}}
func.func private @check_random() {{
  %seed = arith.constant dense<{seed}> : tensor<i64>
  %uniform = sparse.random_uniform %seed {{stream = 1}} : (tensor<i64>) -> tensor<4xf32>
  %normal = sparse.random_normal %seed {{stream = 1}} : (tensor<i64>) -> tensor<4xf32>
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %kept = sparse.dropout %ones, %seed {{rate = 0.5, stream = 1}} : tensor<4xf32>
  %all = sparse.concat %uniform, %normal, %kept
      : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<12xf32>
  %want = arith.constant dense<{numbers}> : tensor<12xf32>
  sparse.expect_close %all, %want {{atol = 1.0e-5}} : tensor<12xf32>
  %folded = sparse.fold_seed %seed, 7 : tensor<i64>
  %hash = arith.constant dense<{folded}> : tensor<i64>
  sparse.expect_close %folded, %hash {{atol = 0.0, rtol = 0.0}} : tensor<i64>
  return
}}
"""


def by_hand():
    uniform = np.array(philox(SEED, 1, 0)) // 2**8 / 2**24
    points = np.sqrt(-2 * np.log(1 - uniform[::2])) * np.exp(2j * np.pi * uniform[1::2])
    numbers = np.concatenate([uniform, points.view(float), 2.0 * (uniform >= 0.5)])
    folded = np.array(philox(SEED, 0xF01D5EEDF01D5EED, 7), np.uint32).view(np.int64)[0]
    return BY_HAND.format(seed=SEED, numbers=elements_of(numbers.astype("f")), folded=folded)


def elements_of(array):
    if array.ndim > 0:
        return f"[{', '.join(map(elements_of, array))}]"
    if array.dtype.kind == "c":
        return f"({elements_of(array.real)}, {elements_of(array.imag)})"
    return f"{array:.6e}" if array.dtype.kind == "f" else str(array).lower()


def constant(lines, value, type_):
    """Appends the lines that make a value of the type, and returns its name with that type."""
    if isinstance(value, Sparse):
        arrays = [value.coords, value.values, np.array(value.shape)]
        parts = [constant(lines, array, static_type(array)) for array in arrays]
        lines.append(graph.operation([f"%c{len(lines)}"], "from_coo", parts, {}, [type_]))
    else:
        lines.append(f"%c{len(lines)} = arith.constant dense<{elements_of(value)}> : {type_}")
    return f"%c{len(lines) - 1}", type_


def static_type(value):
    return graph.type_of(value, lambda: True)


def check_of(instance, name):
    wanted, lines = instance.expected(), []
    text, results = instance.function(name, instance.result_types(wanted))
    pairs = zip(instance.inputs, instance.arguments, strict=True)
    operands = [constant(lines, value, type_) for value, (_, type_) in pairs]
    names, types = zip(*results, strict=True)
    lines.append(graph.call(names, "func.call", name, operands, types))
    for result, want in zip(results, instance.used(wanted), strict=True):
        comparisons = [(result, constant(lines, want, static_type(want)))]
        if isinstance(want, Sparse):
            coords = (f"%i{len(lines)}", static_type(want.coords))
            lines.append(graph.operation([coords[0]], "indices", [result], {}, [coords[1]]))
            comparisons.append((coords, constant(lines, want.coords, coords[1])))
        for pair in comparisons:
            names, types = graph.columns(pair)
            lines.append(f"sparse.expect_close {names} {{atol = 1.0e-4}} : ({types}) -> ()")
    return text + graph.function(f"check_{name}", [], lines, []).replace("return  : ", "return")


def is_plain(instance):
    arrays = [stored(value) for value in (*instance.inputs, *instance.expected())]
    return all(0 < array.size <= MOST_ELEMENTS and np.isfinite(array).all() for array in arrays)


def chosen(op):
    """The smallest plain sample for each kind of operands and each set of attributes."""
    seen = set()
    for sample in sorted(op.samples, key=lambda each: (each.size < 4, each.size)):
        types = [each for each in op.types if each in sample.types]
        element = "f32" if "f32" in types else types[0]
        if sample.is_large or element == "bf16":
            continue
        instance = Instance(op, sample, element, static=1)
        features = {any(isinstance(value, Sparse) for value in instance.inputs), *sample.attributes}
        if features - seen and is_plain(instance):
            seen |= features
            yield instance


def write_graph(folder):
    instances = [instance for op in RECORDS for instance in chosen(op)]
    text = by_hand() + "".join(
        check_of(instance, f"{instance.op.name}_{number}")
        for number, instance in enumerate(instances)
    )
    calls = [f"  call @{name}() : () -> ()\n" for name in re.findall(r"@(check_\w+)", text)]
    text += f"func.func @main() {{\n{''.join(calls)}  return\n}}\n"
    (folder / "every_op.mlir").write_text(text)
    run_tool("sparse-opt", "every_op.mlir", "--emit-bytecode", "-o", "every_op.mlirbc", cwd=folder)


def write_files(folder):
    jobs = [(literal, type_, name) for name, (literal, type_, _) in RESULTS.items()]
    convert(SparseRun(folder), jobs)
    (folder / "graph.mlir").unlink()

    (folder / "checkpoint").mkdir()
    run_until_the_disk_fails(SparseRun(folder / "checkpoint"), 5)
    (folder / "checkpoint/flags.txt").write_text("".join(f"{flag}\n" for flag in INPUTS + FLAGS))


def main(version):
    if version in RELEASED:
        sys.exit(f"{version} is released, so its folder never changes")
    folder = Path(__file__).parent / version
    if not folder.exists():
        folder.mkdir()
        write_files(folder)
    write_graph(folder)


if __name__ == "__main__":
    main(sys.argv[1])
