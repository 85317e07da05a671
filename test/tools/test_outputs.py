"""Outputs are replaced together or not at all."""

import gzip
import json
import os
import re
import resource
import shutil
import signal
import subprocess

import numpy as np
import pytest
from support.files import identity, safetensors
from support.tool import TOOL

PAIR = identity("tensor<?xf64>", "tensor<?xf64>")
INPUTS = ["--input=[1, 2]", "--input=long.npy"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "graph.mlir").write_text(PAIR)
    (tmp_path / "old.csv").write_text("old")
    np.save(tmp_path / "long.npy", np.arange(100_000) / 7)
    return tmp_path


def start(folder, *flags, **options):
    command = [TOOL, "graph.mlir", *INPUTS, *flags]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)


def assert_untouched(folder):
    assert {path.name for path in folder.iterdir()} == {"graph.mlir", "old.csv", "long.npy"}
    assert (folder / "old.csv").read_text() == "old"


def assert_fails(process, message):
    assert message in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("missing/a.npy", "No such file or directory"),
        (".", "it is a directory"),
        ("a.xlsx", "unknown format '.xlsx'"),
        ("a", "no format is given"),
        ("./old.csv", "another output goes to the same file"),
    ],
)
def test_paths_are_checked_before_inputs_are_read(sparse_run, folder, output, message):
    flags = ["--input=absent.npy"] * 2 + ["--output=old.csv", f"--output={output}"]
    assert message in sparse_run.error(PAIR, *flags).partition(f"cannot write {output}: ")[2]
    assert_untouched(folder)


def test_a_format_must_hold_the_result(sparse_run):
    message = sparse_run.error(
        identity("tensor<?x?x?xf32>"), "--input=absent.npy", "--output=a.mtx"
    )
    assert "Matrix Market holds at most 2 dimensions" in message


def test_a_full_disk_changes_nothing(folder):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    process = start(folder, "--output=old.csv", "--output=new.npy", preexec_fn=limit_file_size)
    assert_fails(process, "cannot write new.npy: File too large")
    assert_fails(start(folder, "--output=old.csv", "--output=/dev/full"), "No space left")
    assert_untouched(folder)


def test_a_closed_stdout_changes_nothing(folder):
    reader, writer = os.pipe()
    os.close(reader)
    assert_fails(start(folder, "--output=old.csv", "--output=-", stdout=writer), "Broken pipe")
    os.close(writer)
    assert_fails(start(folder, preexec_fn=lambda: os.close(1)), "standard output: it is closed")
    assert_untouched(folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_changes_nothing(folder, number):
    process = start(
        folder,
        "--output=old.csv",
        "--output=-",
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    # The tool is now stuck on the pipe, with the other output complete but not yet in place.
    process.stdout.read(1)
    assert len(list(folder.iterdir())) == 4
    process.send_signal(number)
    assert process.wait() == -number
    process.communicate()
    assert_untouched(folder)


def test_links_and_permissions_are_kept(sparse_run, folder):
    (folder / "old.csv").chmod(0o640)
    (folder / "link.csv").symlink_to("old.csv")
    (folder / "dangling.npy").symlink_to("long2.npy")
    sparse_run(PAIR, *INPUTS, "--output=link.csv", "--output=dangling.npy")
    assert (folder / "link.csv").is_symlink()
    assert (folder / "old.csv").read_text() == "1\n2\n"
    assert (folder / "old.csv").stat().st_mode & 0o777 == 0o640
    np.testing.assert_array_equal(np.load(folder / "long2.npy"), np.load(folder / "long.npy"))


def test_a_redirected_stdout_is_appended_to(folder):
    with (folder / "old.csv").open("a") as log:
        flags = ["--output=/dev/stdout", "--format=csv", "--output=/dev/null"]
        assert start(folder, *flags, stdout=log).communicate()[1] == ""
    assert (folder / "old.csv").read_text() == "old1\n2\n"


@pytest.mark.parametrize(
    "command",
    [
        [TOOL, "graph.mlir", *INPUTS, "--output=old.csv", "--output=/dev/null"],
        [TOOL.with_name("sparse-opt"), "graph.mlir", "-o", "old.csv"],
    ],
    ids=["sparse-run", "sparse-opt"],
)
def test_the_file_is_synced_then_renamed_then_its_folder_synced(folder, command):
    if not shutil.which("strace") or not command[0].exists() or "ASAN_OPTIONS" in os.environ:
        pytest.skip("needs strace, and the tool without a sanitizer")
    trace = ["strace", "-y", "-o", "calls", "-e", "trace=/sync$,/^rename"]
    subprocess.run([*trace, *command], cwd=folder, check=True)
    calls = (folder / "calls").read_text().replace(str(folder.resolve()), "HERE")
    assert re.match(
        r'fsync\(\d+<(HERE/\.sparse-.*)>\).*\nrename.*"\1".*"HERE/old.csv".*\nfsync\(\d+<HERE>\)',
        calls,
    ), calls


def test_leftovers_of_a_killed_run_go_and_a_live_run_keeps_its_own(sparse_run, folder):
    def stuck(output):
        process = start(folder, f"--output={output}", "--output=-", stdout=subprocess.PIPE)
        process.stdout.read(1)
        return process

    (folder / ".sparse-notes.tmp").write_text("the user's")
    live, killed = stuck("live.csv"), stuck("model.safetensors:w")
    killed.kill()
    killed.communicate()
    assert len(list(folder.glob(".sparse-[0-9]*"))) == 3
    sparse_run(PAIR, *INPUTS, "--output=old.csv", "--output=/dev/null")
    assert len(list(folder.glob(".sparse-[0-9]*"))) == 1
    assert live.communicate()[1] == ""
    assert (folder / "live.csv").read_text() == "1\n2\n"
    assert [path.name for path in folder.glob(".*")] == [".sparse-notes.tmp"]


def test_outputs_may_outnumber_the_descriptors(folder):
    count = 40
    (folder / "graph.mlir").write_text(identity(*["tensor<f64>"] * count))
    flags = [flag for i in range(count) for flag in (f"--input={i}", f"--output={i}.txt")]
    subprocess.run(
        [TOOL, "graph.mlir", *flags],
        cwd=folder,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)),
    )
    assert [np.loadtxt(folder / f"{i}.txt") for i in range(count)] == list(range(count))


MODEL = safetensors(
    {
        "__metadata__": {"format": "pt", "note": "caf\u00e9"},
        "w": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]},
        "bias": {"dtype": "I16", "shape": [1, 2], "data_offsets": [4, 8]},
        "scale": {"dtype": "F8_E4M3", "shape": [3], "data_offsets": [8, 11]},
    },
    b"wwwwbiasf8!",
)


def tensors_in(data):
    """The metadata, and each tensor's type, shape and bytes. These must lie without gaps."""
    start = 8 + int.from_bytes(data[:8], "little")
    header, body = json.loads(data[8:start]), data[start:]
    metadata = header.pop("__metadata__", None)
    firsts, lasts = zip(*sorted(entry["data_offsets"] for entry in header.values()), strict=True)
    assert (*firsts, len(body)) == (0, *lasts)
    return metadata, {
        name: (entry["dtype"], entry["shape"], body[slice(*entry["data_offsets"])])
        for name, entry in header.items()
    }


def doubles(*numbers):
    return "F64", [len(numbers)], np.array(numbers, np.float64).tobytes()


@pytest.mark.parametrize("name", ["model.safetensors", "model.safetensors.gz"])
def test_writing_tensors_by_name_keeps_the_others_and_the_metadata(sparse_run, name):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith("gz") else (bytes, bytes)
    path = sparse_run.folder / name
    path.write_bytes(pack(MODEL))
    outputs = [f"--output={name}:w", f"--output=./{name}:new"]
    sparse_run(PAIR, f"--input={name}:w", "--input=[3, 4]", *outputs)
    metadata, tensors = tensors_in(MODEL)
    tensors |= {"w": doubles(*np.frombuffer(b"wwww", np.float32)), "new": doubles(3, 4)}
    assert tensors_in(unpack(path.read_bytes())) == (metadata, tensors)


def test_runs_that_write_into_one_file_at_once_lose_nothing(folder):
    runs = [
        start(folder, f"--output=all.safetensors:a{i}", f"--output=all.safetensors:b{i}")
        for i in range(6)
    ]
    assert [run.communicate()[1] for run in runs] == [""] * len(runs)
    _, tensors = tensors_in((folder / "all.safetensors").read_bytes())
    assert set(tensors) == {f"{letter}{i}" for letter in "ab" for i in range(6)}
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(
    ("data", "outputs", "message"),
    [
        (MODEL[:-1], ["m.safetensors:w", "-"], "cannot be kept: the tensor is cut off"),
        (b"not a model", ["m.safetensors:w", "-"], "cannot be kept"),
        (MODEL, ["m.safetensors:", "-"], "expected a tensor's name"),
        (MODEL, ["m.safetensors:__metadata__", "-"], "expected a tensor's name"),
        (MODEL, ["m.safetensors:w", "./m.safetensors:w"], "another output has that name"),
        (b"PK", ["m.npz:w", "-"], "only .safetensors files take a name"),
    ],
    ids=["cut off", "other", "no name", "metadata", "twice", "npz"],
)
def test_a_file_that_cannot_take_a_tensor_stays_as_it_is(sparse_run, data, outputs, message):
    path = sparse_run.folder / outputs[0].partition(":")[0]
    path.write_bytes(data)
    flags = ["--input=absent.npy"] * 2 + [f"--output={output}" for output in outputs]
    assert message in sparse_run.error(PAIR, *flags)
    assert path.read_bytes() == data
