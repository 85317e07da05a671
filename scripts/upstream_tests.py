"""Compares sparse-run with upstream's sparsifier on upstream's own tests; see upstream-tests.

Upstream runs each test as it is. For sparse-run, the files that its `main` opens become arguments,
and the values that it prints become results. All that it computes stays.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

# Upstream prints six digits.
TOLERANCE = 2e-5
REAL = r"-?(?:nan|inf|\d+\.?\d*(?:e[-+]?\d+)?)"
VALUE = r"%[\w#-]+"
RECORDS = {
    "sparse": r"---- Sparse Tensor ----\n(.*?)----\n",
    "memref": r"(.*?data = .*?\]\n)(?=\n?[^\n \[]|\n*$)",
}


class RefusedError(Exception):
    """sparse-run named what it cannot import."""


@dataclass
class Printed:
    """A value that a test prints. `form` is sparse, memref, vector or scalar."""

    form: str
    value: str
    type: str
    # Of a vector: where in the tensor it starts, and its sizes.
    start: tuple[int, ...] = ()
    shape: tuple[int, ...] = ()


def run(*command: str | Path, stdin: str = "", env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        command,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    return done.stdout


def data_files(source: str, mlir: Path) -> dict[str, str]:
    found = re.findall(r'(TENSOR\d)="?%mlir_src_dir/([^"\s]+)', source)
    return {name: str(mlir / path) for name, path in found}


def run_upstream(source: str, files: dict[str, str]) -> str:
    """With the options of the test's first RUN line."""
    options = re.findall(r"DEFINE: %{sparsifier_opts} = (.*)", source.split("// RUN:")[0])[-1]
    folder = Path(shutil.which("mlir-runner") or "mlir-runner").resolve().parents[1] / "lib"
    libraries = f"{folder}/libmlir_c_runner_utils.so,{folder}/libmlir_runner_utils.so"
    lowered = run("mlir-opt", f"--sparsifier={options}", stdin=source)
    flags = ["-e", "main", "-entry-point-result=void", f"-shared-libs={libraries}"]
    return run("mlir-runner", *flags, stdin=lowered, env=files)


def functions_of(source: str) -> dict[str, str]:
    """The text of each function with a body: one op on a line, and every type spelled out."""
    plain = run("mlir-opt", "--mlir-print-local-scope", stdin=source)
    found = re.finditer(r"^  func\.func (?:\w+ )?(@(\w+)[^\n]*{\n.*?^  }\n)", plain, re.S | re.M)
    return {function[2]: f"func.func private {function[1]}" for function in found}


def prints(name: str, functions: dict[str, str]) -> bool:
    text = functions.get(name, "")
    callees = re.findall(r"call @(\w+)", text)
    return bool(re.search(r"\.print |@printMemref", text)) or any(
        prints(c, functions) for c in callees
    )


def inlined(name: str, functions: dict[str, str], arguments: list[str], suffix: str = "") -> str:
    """A function's body, in which the calls that print and give nothing are inlined."""
    head, *lines, _, _ = functions[name].splitlines(keepends=True)
    given = dict(zip(re.findall(r"%arg\d+", head), arguments, strict=True))

    def rename(value: re.Match[str]) -> str:
        return given.get(value[0], f"%{'v' * value[1].isdigit()}{value[1]}{suffix}")

    body = ""
    for number, line in enumerate(re.sub(r"%([\w-]+)", rename, line) for line in lines):
        call = re.match(r"    call @(\w+)\((.*?)\) :", line)
        if call and prints(call[1], functions):
            body += inlined(call[1], functions, re.findall(VALUE, call[2]), f"{suffix}_at{number}")
        else:
            body += line
    return body


def take_files(body: str, files: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The body without its reads of files, and the file for each argument that replaces one."""
    paths = {}
    naming = rf" *({VALUE}) = call @getTensorFilename\(%c(\d)\w*\).*\n"
    names = dict(re.findall(naming, body))
    reading = rf" *({VALUE}) = sparse_tensor\.new ({VALUE}) : \S+ to (.*)\n"
    for value, name, type_ in re.findall(reading, body):
        argument = f"%file{value[1:]}"
        paths[f"{argument}: {type_}"] = files[f"TENSOR{names[name]}"]
    body = re.sub(naming, "", body)
    return re.sub(
        reading, lambda m: f"{m[1]} = tensor.cast %file{m[1][1:]} : {m[3]} to {m[3]}\n", body
    ), paths


def sizes_of(vector: str) -> tuple[int, ...]:
    return tuple(int(size) for size in re.findall(r"(\d+)x", vector))


def take_prints(body: str) -> tuple[str, list[Printed]]:
    """The body without the prints at its top level, and what they print."""
    read = rf"({VALUE}) = vector\.transfer_read ({VALUE})\[(.*)\].*: (tensor<.*>), vector<(.*)>\n"
    header = rf"^    scf\.for ({VALUE}) = %c0\w* to %c(\d+)\w* step %c1\w* {{\n"
    loop = header + r"((?: +(?:\S+ = )?vector\..*\n)+)    }\n"

    def unrolled(found: re.Match[str]) -> str:
        lines = re.sub(r"(?m)^  ", "", found[3])
        return "".join(lines.replace(f"[{found[1]},", f"[%c{row},") for row in range(int(found[2])))

    body = re.sub(loop, unrolled, body, flags=re.MULTILINE)
    kept, printed, views = [], [], {}
    for line in body.splitlines(keepends=True):
        if found := re.fullmatch(f"    {read}", line):
            start = tuple(int(index) for index in re.findall(r"%c(\d+)", found[3]))
            views[found[1]] = Printed("vector", found[2], found[4], start, sizes_of(found[5]))
        elif found := re.fullmatch(
            rf"    ({VALUE}) = tensor\.cast (\S+) : (.*) to tensor<\*.*\n", line
        ):
            views[found[1]] = Printed("memref", found[2], found[3])
        elif found := re.fullmatch(r"    sparse_tensor\.print (\S+) : (.*)\n", line):
            printed.append(Printed("sparse", found[1], found[2]))
        elif found := re.fullmatch(
            rf"    call @printMemref\w+\(({VALUE})\) : \((.*)\) -> .*\n", line
        ):
            printed.append(views.get(found[1], Printed("memref", found[1], found[2])))
        elif found := re.fullmatch(r"    vector\.print (\S+) : (\w+)\n", line):
            name, type_ = f"%printed{len(printed)}", f"tensor<{found[2]}>"
            kept.append(f"{name} = tensor.from_elements {found[1]} : {type_}\n")
            printed.append(Printed("scalar", name, type_))
        elif (found := re.fullmatch(r"    vector\.print (\S+) : .*\n", line)) and found[1] in views:
            printed.append(views[found[1]])
        else:
            kept.append(line)
    return "".join(kept), printed


def load(path: Path) -> tuple[Array, Array | None]:
    """A result's elements, and which are stored if it is sparse."""
    if path.suffix == ".npy":
        return np.load(path), None
    with np.load(path) as file:
        if "indptr" in file:
            lengths = np.diff(file["indptr"])
            at = (np.repeat(np.arange(len(lengths)), lengths), file["indices"])
        else:
            at = tuple(file["coords"]) if "coords" in file else (file["row"], file["col"])
        return scatter(tuple(file["shape"]), at, file["data"])


def scatter(shape: tuple[int, ...], at: tuple[Array, ...], values: Array) -> tuple[Array, Array]:
    elements, stored = np.zeros(shape, values.dtype), np.zeros(shape, bool)
    with np.errstate(invalid="ignore"):
        np.add.at(elements, at, values)
    stored[at] = True
    return elements, stored


def levels_of(type_: str) -> list[tuple[str, str]]:
    """Each level's expression and format."""
    found = re.search(r"-> \((.*?)\)(?:, \w+ = .*)? }>", type_)
    assert found, f"{type_} has no encoding"
    return re.findall(r"(d\d+(?: \w+ \d+)?) : (\w+)", found[1])


def as_listed(path: Path, folder: Path) -> Path:
    """A copy without its symmetry. Upstream reads only the entries that a file lists."""
    header, rest = path.read_text().split("\n", 1)
    (folder / path.name).write_text(f"{header.replace('symmetric', 'general')}\n{rest}")
    return folder / path.name


def run_ours(source: str, files: dict[str, str]) -> list[tuple[Printed, Array, Array | None]]:
    functions = functions_of(source)
    body, arguments = take_files(inlined("main", functions, []), files)
    body, printed = take_prints(body)
    values, types = (", ".join(getattr(p, part) for p in printed) for part in ("value", "type"))
    ending = f"return {values} : {types}" if printed else "return"
    graph = f"func.func @main({', '.join(arguments)}) -> ({types}) {{\n{body}{ending}\n}}\n"
    graph += "".join(text for name, text in functions.items() if not prints(name, functions))
    with tempfile.TemporaryDirectory() as folder:
        outputs = []
        for position, each in enumerate(printed):
            is_sparse = "encoding" in each.type and any(
                f != "dense" for _, f in levels_of(each.type)
            )
            outputs.append(Path(folder, f"{position}.{'npz' if is_sparse else 'npy'}"))
        flags = [f"--input={as_listed(Path(path), Path(folder))}" for path in arguments.values()]
        flags += [f"--output={path}" for path in outputs]
        try:
            run(os.environ["SPARSE_RUN"], "-", *flags, stdin=graph)
        except subprocess.CalledProcessError as error:
            if error.returncode != 1:
                raise
            raise RefusedError(error.stderr.strip().split("error: ", 1)[-1]) from None
        return [(each, *load(path)) for each, path in zip(printed, outputs, strict=True)]


def numbers(text: str, is_complex: bool = False) -> Array:
    found = np.array(re.findall(REAL, text), float)
    return found.view(complex) if is_complex else found


def decode(block: str, type_: str) -> tuple[Array, Array]:
    """The elements and the pattern that `sparse_tensor.print` shows level by level."""
    parts = dict(re.findall(r"^(\S+) [=:] (.*)$", block, re.MULTILINE))
    arrays = {name: numbers(text).astype(int) for name, text in parts.items() if name != "values"}
    levels = levels_of(type_)
    positions = np.zeros(1, int)
    coordinates: list[Array] = []
    for level, (_, format_) in enumerate(levels):
        if format_ == "dense":
            size = arrays["lvl"][level]
            starts, ends = positions * size, (positions + 1) * size
        elif format_ == "singleton":
            starts, ends = positions, positions + 1
        elif format_ == "structured":
            count = len(arrays[f"crd[{level}]"]) // len(positions)
            starts, ends = positions * count, (positions + 1) * count
        else:
            at = positions * 2 if format_ == "loose_compressed" else positions
            starts, ends = arrays[f"pos[{level}]"][at], arrays[f"pos[{level}]"][at + 1]
        positions = np.array(
            [p for run in zip(starts, ends, strict=True) for p in range(*run)], int
        )
        coordinates = [np.repeat(known, ends - starts) for known in coordinates]
        if format_ == "dense":
            coordinates.append(positions % size)
            continue
        # The levels of COO may share the first one's array, in turns.
        first = max(k for k in range(level + 1) if f"crd[{k}]" in arrays)
        is_shared = levels[-1][1] == "singleton" and f"crd[{len(levels) - 1}]" not in arrays
        turns = len(levels) - first if is_shared and levels[first + 1][1] == "singleton" else 1
        coordinates.append(arrays[f"crd[{first}]"][positions * turns + level - first])
    at_dimensions = np.zeros((len(arrays["dim"]), len(positions)), int)
    for (expression, _), coordinate in zip(levels, coordinates, strict=True):
        dimension, *cut = expression.split()
        at_dimensions[int(dimension[1:])] += coordinate * (int(cut[1]) if "floordiv" in cut else 1)
    values = numbers(parts["values"], "complex" in type_)[positions]
    return scatter(tuple(arrays["dim"]), tuple(at_dimensions), values)


def compare(results: list[tuple[Printed, Array, Array | None]], output: str) -> tuple[str, str]:
    other_zeros = 0
    for position, (printed, ours, our_pattern) in enumerate(results):
        found = re.match(RECORDS.get(printed.form, r"([^\n]*)\n"), output, re.DOTALL)
        if not found:
            return "differs", f"upstream did not print value {position}"
        text, output = found[1], output[found.end() :].lstrip()
        if printed.form == "sparse":
            theirs, pattern = decode(text, printed.type)
            other_zeros += our_pattern is not None and not np.array_equal(pattern, our_pattern)
        elif printed.form == "memref":
            shape = numbers(text.split("sizes =")[1].split("strides")[0]).astype(int)
            theirs = numbers(text.split("data =")[1]).reshape(shape)
        else:
            theirs = numbers(text).reshape(printed.shape)
            ours = ours[printed.start[: ours.ndim - theirs.ndim]]
            corner = tuple(slice(min(pair)) for pair in zip(theirs.shape, ours.shape, strict=True))
            theirs, ours = theirs[corner], ours[corner]
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, TOLERANCE, 0, True):
            return "differs", f"value {position} is {ours.tolist()}, not {theirs.tolist()}"
    if output or not results:
        return "differs", f"upstream printed more: {output[:80]!r}"
    note = f"; {other_zeros} with other zeros stored" if other_zeros else ""
    return "agrees", f"{len(results)} values{note}"


def judge(test: Path, mlir: Path) -> tuple[str, str]:
    source = test.read_text()
    files = data_files(source, mlir)
    if not re.search(r"\btensor<", source):
        return "no tensor", ""
    try:
        return compare(run_ours(source, files), run_upstream(source, files))
    except RefusedError as error:
        return "refused", str(error)
    except subprocess.SubprocessError as error:
        return "crashes", str(error)


def main() -> None:
    mlir = Path(sys.argv[1]).resolve()
    folder = mlir / "test/Integration/Dialect/SparseTensor/CPU"
    tests = [folder / f"{name}.mlir" for name in sys.argv[2:]] or sorted(folder.glob("*.mlir"))
    if not tests:
        sys.exit(f"{folder} holds no tests")
    counts: Counter[str] = Counter()
    for test in tests:
        verdict, detail = judge(test, mlir)
        counts[verdict] += 1
        print(f"{test.stem:36} {verdict:9} {detail[:400]}", flush=True)
    computing = len(tests) - counts["no tensor"]
    print(f"Of {computing} tests that compute a tensor:", dict(counts))
    sys.exit(bool(counts["differs"] or counts["crashes"] or 4 * counts["agrees"] < 3 * computing))


if __name__ == "__main__":
    main()
