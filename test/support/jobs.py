"""Runs many small graphs in one process, which takes longer to start than they take to run."""

import bisect
import itertools
import re
import shlex
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from support import graph
from support.tool import TOOL, WRAPPER, RunError

JOBS_IN_A_PROCESS = 1000
# After a failed run the other jobs run again, this often at most.
RETRIES = 0 if WRAPPER else 12
FAILURES_SHOWN = 12
REPRODUCERS = 4


@dataclass(frozen=True)
class Job:
    """A graph whose entry is `@main`, its inputs, and a function that judges its results."""

    name: str
    text: str
    inputs: list
    check: Callable[[list], None]
    # The inputs that are split by rows.
    split: tuple[int, ...] = ()


@dataclass(frozen=True)
class Mode:
    """A way to run the tool, which must not change any result by more than rounding."""

    name: str
    flags: tuple[str, ...] = ()
    env: dict[str, str] | None = None

    def under(self, env):
        return replace(self, env=(self.env or {}) | env)


OPTIMISED = Mode("optimised")
UNOPTIMISED = Mode("O0", ("-O0",), {"SPARSE_DEBUG_MEMORY": "1"})


def split_list(text):
    """Splits at the commas that are outside angle brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character == "<") - (character == ">")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def without_aliases(text):
    for line, name, type_ in re.findall(r"^(\s*(!\w+) = (.*))$", text, re.MULTILINE):
        text = re.sub(rf"{name}(?![\w.])", type_, text.replace(line, "", 1))
    return text


def signature(text):
    """The argument and result types of `@main`."""
    arguments, results = re.search(r"@main\(([^)]*)\)\s*->\s*\(?([^){]*)", text).groups()
    return [argument.split(":")[1].strip() for argument in split_list(arguments)], split_list(
        results
    )


class Pack:
    """One graph that calls the `@main` of each job."""

    def __init__(self, jobs):
        self.inputs = [value for job in jobs for value in job.inputs]
        self.result_counts, texts, arguments, lines, results = [], [], [], [], []
        for number, job in enumerate(jobs):
            text = without_aliases(job.text)
            argument_types, result_types = signature(text)
            operands = graph.named(f"a{number}_", argument_types)
            outputs = graph.named(f"r{number}_", result_types)
            names = [name for name, _ in outputs]
            lines.append(graph.call(names, "func.call", f"main_{number}", operands, result_types))
            arguments += [
                (name, type_ + " {sparse.shard = 0}" * (i in job.split))
                for i, (name, type_) in enumerate(operands)
            ]
            results += outputs
            text = text.replace("func.func @main", "func.func private @main")
            texts.append(re.sub(r"@(\w+)", rf"@\1_{number}", text) + "\n")
            self.result_counts.append(len(result_types))
        self.last_lines = list(itertools.accumulate(text.count("\n") for text in texts))
        self.text = "".join(texts) + graph.function("main", arguments, lines, results)
        self.suffixes = [".npz" if type_.startswith("!") else ".npy" for _, type_ in results]

    def evaluate(self, sparse_run, mode):
        """A list of results for each job."""
        # The thousands of files go at once, before they cost any time on a disk.
        with tempfile.TemporaryDirectory(dir=sparse_run.folder) as folder:
            tool = replace(sparse_run, folder=Path(folder))
            found = tool.evaluate(self.text, self.inputs, self.suffixes, *mode.flags, env=mode.env)
        results = iter(found)
        return [list(itertools.islice(results, count)) for count in self.result_counts]

    def blame(self, message):
        """The lines of a message, by the number of the job that they point into."""
        blamed = {}
        for line in message.splitlines():
            if match := re.search(r"graph\.mlir:(\d+)", line):
                blamed.setdefault(bisect.bisect_left(self.last_lines, int(match[1])), line)
        blamed.pop(len(self.last_lines), None)
        return blamed


def find_failures(sparse_run, jobs, mode):
    """Yields jobs and what is wrong with them. A run that fails is narrowed down to its cause."""
    pending = [jobs[i : i + JOBS_IN_A_PROCESS] for i in range(0, len(jobs), JOBS_IN_A_PROCESS)]
    retries = RETRIES
    while pending:
        batch = pending.pop()
        pack = Pack(batch)
        try:
            all_results = pack.evaluate(sparse_run, mode)
        except RunError as error:
            blamed = pack.blame(str(error)) if len(batch) > 1 else {0: str(error)}
            yield from ((batch[number], message) for number, message in blamed.items())
            rest = [job for number, job in enumerate(batch) if number not in blamed]
            if rest and retries == 0:
                yield rest[0], f"this job and {len(rest) - 1} others went unchecked after {error}"
            elif rest:
                retries -= 1
                half = len(rest) // 2
                pending += [rest] if blamed else [rest[:half], rest[half:]]
            continue
        for job, results in zip(batch, all_results, strict=True):
            try:
                job.check(results)
            except AssertionError as error:
                yield job, str(error).split("\nassert ")[0]


def write_reproducer(sparse_run, job, mode, name):
    """Returns a command that runs the job alone."""
    alone = replace(sparse_run, folder=sparse_run.folder / name)
    alone.folder.mkdir(exist_ok=True)
    (alone.folder / "graph.mlir").write_text(job.text)
    settings = [f"{key}={value}" for key, value in (mode.env or {}).items()]
    flags = [f"--device={alone.device or 'cpu'}", *mode.flags, *alone.input_flags(job.inputs)]
    return f"cd {alone.folder} && {shlex.join([*settings, str(TOOL), 'graph.mlir', *flags])}"


def run_jobs(sparse_run, jobs, mode=OPTIMISED):
    """Fails the test, naming each job that fails."""
    assert jobs
    failures = list(find_failures(sparse_run, jobs, mode))
    if not failures:
        return
    report = [f"{len(failures)} of {len(jobs)} jobs failed ({mode.name})"]
    for number, (job, message) in enumerate(failures[:FAILURES_SHOWN]):
        report.append(f"\n{job.name}\n  {message}")
        if number < REPRODUCERS:
            report.append("  " + write_reproducer(sparse_run, job, mode, f"failure{number}"))
    pytest.fail("\n".join(report), pytrace=False)
