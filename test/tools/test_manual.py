"""The manual's pages work when they are followed, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support.tool import CHECKOUT, IS_SANITIZED, TOOL

BUILD = TOOL.parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def follow(page, folder, environment):
    """Saves the blocks that have a file's name before them, and runs transcripts and Python."""
    steps = 0
    for before, kind, block in re.findall(r"(\S*)\n\n```(\w+)\n(.*?)```", page, re.DOTALL):
        if name := re.fullmatch(r"`(.+)`:", before):
            (folder / name[1]).write_text(block)
            continue
        if kind == "console":
            runs = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE)
            runs = [(["bash", "-c", command], shown) for command, shown in runs]
        else:
            runs = [([sys.executable, "-c", block], "")] * (kind == "python")
        for command, shown in runs:
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True, check=False
            )
            # PyTorch logs a warning where it finds the CUDA toolkit and no GPU.
            errors = re.sub(r".*No CUDA runtime is found.*\n", "", done.stderr)
            assert done.stdout + errors == shown, command
            assert done.returncode == ("error: " in shown), command
            steps += 1
    return steps


@pytest.mark.skipif(IS_SANITIZED, reason="C and Python cannot load what is built with ASan")
@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        *(f"docs/{n}.md" for n in ("sampling", "neighbours", "attention")),
        *(f"docs/{n}.md" for n in ("tutorial", "c", "tracing", "jacobians", "torch-compile")),
    ],
)
def test_following_a_page(tmp_path, name):
    prefix = tmp_path / "prefix"
    shutil.copytree(CHECKOUT / "include", prefix / "include")
    (prefix / "lib").symlink_to(BUILD / "lib")
    settings = {"PATH": f"{TOOL.parent}:{os.environ['PATH']}", "PREFIX": str(prefix)}
    settings["PYTHONPATH"] = str(BUILD / "python")
    assert follow((CHECKOUT / name).read_text(), tmp_path, os.environ | settings) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
