"""Outputs are replaced together or not at all."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest
from support.files import identity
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
