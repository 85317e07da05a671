"""The README's example prints what the README says."""

import re
import shlex

from support.tool import CHECKOUT


def test_readme_example(sparse_run, device):
    readme = CHECKOUT / "README.md"
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", readme.read_text(), re.DOTALL))
    command, *printed = blocks["console"].splitlines()
    flags = [word for word in shlex.split(command) if word.startswith("--")]
    assert sparse_run(blocks["mlir"], *flags).stdout.splitlines() == printed
