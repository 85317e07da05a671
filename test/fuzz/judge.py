"""Runs one random graph with and without the optimiser, which must change nothing but time."""

import json
from dataclasses import dataclass

from support import values
from support.jobs import OPTIMISED, UNOPTIMISED, Mode, signature

from fuzz.generator import random_job
from fuzz.kinds import Kind

MEMORY_FACTOR, MEMORY_ALLOWANCE = 1.5, 16_000_000
# Large buffers of their exact size would each be mapped afresh, which takes long.
UNOPTIMISED_LARGE = Mode(UNOPTIMISED.name, UNOPTIMISED.flags)


@dataclass(frozen=True)
class Outcome:
    """Of one run: its message if it failed, and otherwise the rest."""

    error: str | None
    results: list | None = None
    peak_bytes: int | None = None


class Trial:
    def __init__(self, sparse_run, seed, make):
        self.sparse_run, self.kind = sparse_run, Kind.of(seed)
        self.job = random_job(seed, self.kind, make)
        self.outputs = [
            f"out{i}.{'npz' if type_.startswith('!') else 'npy'}"
            for i, type_ in enumerate(signature(self.job.text)[1])
        ]
        self.flags = sparse_run.input_flags(self.job.inputs)
        kept = self.outputs if self.job.check else ["/dev/null"] * len(self.outputs)
        self.flags += [f"--output={name}" for name in kept]

    def run(self, mode, *flags):
        done = self.sparse_run(
            self.job.text, *self.flags, *mode.flags, *flags, env=mode.env, status=None
        )
        assert done.returncode in (0, 1), f"{mode.name} crashed: {done.stderr[:500]}"
        if done.returncode == 1:
            return Outcome(done.stderr.strip().splitlines()[-1])
        folder = self.sparse_run.folder
        results = [values.load(folder / name) for name in self.outputs] if self.job.check else None
        report = (
            json.loads((folder / "report.json").read_text()) if "--benchmark=1" in flags else {}
        )
        return Outcome(None, results, report.get("peak_bytes"))

    def measure(self, mode):
        return self.run(mode, "--benchmark=1", "--report=report.json")

    def resume(self):
        """Runs until a file is in the way of a loop's second save, and then again without it."""
        obstacle = self.sparse_run.folder / "saves" / "loop-0-save-2"
        obstacle.parent.mkdir()
        obstacle.touch()
        flags = ["--checkpoint=saves", "--checkpoint-every=0"]
        stopped = self.run(UNOPTIMISED, *flags)
        assert stopped.error is None or obstacle.name in stopped.error, stopped.error
        if obstacle.is_file():
            obstacle.unlink()
        return self.run(OPTIMISED, *flags)

    def mismatch(self, outcome):
        """What is wrong with a run that has to give the interpreter's results, if anything."""
        if outcome.error:
            return outcome.error
        try:
            self.job.check(outcome.results)
        except AssertionError as error:
            return str(error)
        return None

    def check(self):
        plain = self.measure(UNOPTIMISED_LARGE if self.kind is Kind.LARGE else UNOPTIMISED)
        optimised = self.measure(OPTIMISED)
        assert optimised.error == plain.error, f"-O0: {plain.error}\n  optimised: {optimised.error}"
        if not plain.error:
            assert optimised.peak_bytes <= MEMORY_FACTOR * plain.peak_bytes + MEMORY_ALLOWANCE, (
                f"the peak is {optimised.peak_bytes} bytes, against {plain.peak_bytes} with -O0"
            )
        if not self.job.check:
            assert self.kind is Kind.FAULTY or not plain.error, plain.error
            return
        # An extreme graph may overflow as it is written.
        if self.kind is Kind.EXTREME and self.mismatch(plain):
            return
        outcomes = {"-O0": plain, "optimised": optimised}
        if self.kind is Kind.RESUMED:
            outcomes["resumed"] = self.resume()
        for name, outcome in outcomes.items():
            assert not self.mismatch(outcome), f"{name}: {self.mismatch(outcome)}"
