"""A loss scaler sends Inf into a backward pass on purpose, and looks for it in the gradients."""

from dataclasses import replace

import numpy as np
from support.compare import stored
from support.jobs import run_jobs
from support.values import Sparse

from ops.gradient import gradient_job
from ops.instance import Instance
from ops.table import RECORDS


def overflowed(value):
    spoilt = np.resize(np.float32([np.inf, np.nan, -np.inf]), stored(value).shape)
    return value.with_values(spoilt) if isinstance(value, Sparse) else spoilt


def jobs_of(instance):
    """The first finds where the gradients depend on the cotangents."""
    if (job := gradient_job(instance, 1)) is None:
        return []
    count, finite = len(instance.inputs), []
    cotangents = job.inputs[count:]

    def check(found):
        for gradient, usual in list(zip(found, finite, strict=True))[len(cotangents) :]:
            assert not np.isfinite(stored(gradient)[np.abs(stored(usual)) > 1e-4]).any()

    inputs = [*job.inputs[:count], *map(overflowed, cotangents)]
    return [replace(job, check=finite.extend), replace(job, inputs=inputs, check=check)]


def test_inf_and_nan_flow_through_every_backward_pass(sparse_run, device):
    jobs = []
    for op in (op for op in RECORDS if op.differentiable and "f32" in op.types):
        usable = [each for each in op.samples if each.differentiable and "f32" in each.types]
        if usable:
            jobs += jobs_of(Instance(op, usable[0], "f32", static=0))
    run_jobs(sparse_run, jobs)
