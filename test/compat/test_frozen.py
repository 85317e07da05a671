import re
import shutil
from pathlib import Path

import pytest
from distributed.test_checkpoints import STEPS, check_results
from support.files import assert_same, read_all
from support.tool import CHECKOUT

from compat.stored import RESULTS

VERSIONS = sorted(Path(__file__).parent.glob("[0-9]*"))
each_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


@each_version
@pytest.mark.parametrize(("suffix", "flags"), [("mlir", []), ("mlirbc", ["-O0"])])
def test_the_frozen_graph_runs(sparse_run, device, folder, suffix, flags):
    """As users run it, without the verifier that the other tests turn on."""
    done = sparse_run(folder / f"every_op.{suffix}", *flags, env={"SPARSE_VERIFY": "0"})
    assert done.stderr == "frozen: [9, 9]\n"


@each_version
def test_frozen_results_are_read(sparse_run, folder):
    jobs = [(folder / name, type_) for name, (_, type_, _) in RESULTS.items()]
    for got, (name, (*_, want)) in zip(read_all(sparse_run, jobs), RESULTS.items(), strict=True):
        assert_same(got, want, name)


@each_version
def test_a_frozen_checkpoint_resumes(sparse_run, folder):
    shutil.copytree(folder / "checkpoint", sparse_run.folder, dirs_exist_ok=True)
    flags = (folder / "checkpoint/flags.txt").read_text().splitlines()
    assert sparse_run(Path("graph.mlir"), *flags).stderr.split() == list(map(str, range(4, STEPS)))
    check_results(sparse_run.folder)


def test_every_op_has_been_frozen():
    reference = set(re.findall(r"^\| `(\w+)", (CHECKOUT / "docs/ops.md").read_text(), re.MULTILINE))
    frozen = set(re.findall(r"sparse\.(\w+)", (VERSIONS[-1] / "every_op.mlir").read_text()))
    assert len(reference) > 90
    assert not reference - frozen
