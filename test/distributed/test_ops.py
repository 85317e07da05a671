"""The op table's small samples, values and derivatives, with their operands split over ranks."""

import bisect
import itertools
import re
from dataclasses import replace

import pytest
from ops.gradient import gradient_job
from ops.instance import Instance
from ops.table import RECORDS
from ops.tangent import tangent_job
from support.jobs import OPTIMISED, Pack, find_failures
from support.tool import TOOL, run_tool

# Each of these must have a sample that can be split. Any other must be right, or be refused.
COVERED = """avg_pool batch_norm conv_transpose max_pool
binary_cross_entropy clamp cumsum layer_norm logsumexp norm prod sort
add attention concat cross_entropy divide einsum gather gather_grad grouped_matmul
mask_as masked_matmul matmul max mean multiply reshape scatter_add segment_reduce segment_softmax
select slice softmax solve sum top_k transpose with_values""".split()  # noqa: SIM905
SAMPLES_OF_AN_OP = 12


def candidates():
    """Splits the first operand, the last, or all, by turns."""
    turn = 0
    for op in (each for each in RECORDS if "f32" in each.types):
        small = [each for each in op.samples if not each.is_large and "f32" in each.types]
        if op.name == "solve":  # No other method can be split.
            small = [each for each in small if each.attributes.get("method") == "cg"]
        for sample in (
            small[:: len(small) // SAMPLES_OF_AN_OP + 1] if op.name in COVERED else small[:1]
        ):
            instance = Instance(op, sample, "f32", static=turn % 4 == 0)
            long = [i for i, value in enumerate(instance.inputs) if value.shape[:1] > (1,)]
            if op.name == "reshape":  # Its other operands are sizes.
                long = long[:1]
            turn += 1
            split = tuple([long[:1], long, long[-1:], long][turn % 4])
            derive = [None, lambda each: gradient_job(each, 1), tangent_job][turn % 3]
            job = (derive and op.differentiable and derive(instance)) or instance.value_job()
            # That refusal comes only at run time, and would start all the jobs again.
            if (
                op.name == "reshape"
                and long
                and instance.expected()[0].shape[:1] != instance.inputs[0].shape[:1]
            ):
                continue
            if split:
                yield op.name, replace(job, split=split)


def accepted(jobs):
    """Those that the pass does not refuse."""
    texts = [Pack([job]).text for _, job in jobs]
    flags = ["--split-input-file", "--sparse-inline", "--sparse-shard"]
    done = run_tool("sparse-opt", *flags, stdin="// -----\n".join(texts), status=None)
    errors = re.findall(r"<stdin>:(\d+):\d+: error: (.*)", done.stderr)
    assert all("cannot be split over ranks" in message for _, message in errors), done.stderr
    ends = list(itertools.accumulate(text.count("\n") + 1 for text in texts))
    refused = {bisect.bisect(ends, int(line)) for line, _ in errors}
    return [pair for number, pair in enumerate(jobs) if number not in refused]


def is_refusal(message):
    return "split over ranks" in message and "went unchecked" not in message


@pytest.mark.skipif(not TOOL.with_name("sparse-opt").exists(), reason="needs sparse-opt")
def test_split_operands_give_the_right_results(scrambled, device):
    names, jobs = zip(*accepted(list(candidates())), strict=True)
    assert not set(COVERED) - set(names)
    failures = list(find_failures(scrambled(3), list(jobs), OPTIMISED))
    # A few refusals depend on sizes, and so come at run time.
    assert len(failures) < len(jobs) / 20
    wrong = [f"{job.name} {job.split}: {why}" for job, why in failures if not is_refusal(why)]
    assert not wrong, "\n".join(wrong)
