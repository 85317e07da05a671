"""Runs every record. Element types take turns in a device's configurations; f32 is in all."""

import re
from dataclasses import replace

import pytest
from support.jobs import Mode, run_jobs, split_list

from ops.gradient import gradient_job
from ops.instance import Instance
from ops.record import INEXACT, Accuracy
from ops.table import (
    EVERYWHERE,
    POISON,
    RECORDS,
    configurations,
    each_configuration,
    pytest_parameters,
)
from ops.tangent import tangent_job
from ops.tiles import CHEAP_DENSE, CHEAP_TILES, WRITTEN_OUT

each_group = pytest.mark.parametrize("group", pytest_parameters())
each_differentiable_group = pytest.mark.parametrize(
    "group", pytest_parameters(lambda op: op.differentiable)
)

# The order of derivative that each type is checked to, and in one of how many samples.
DERIVATIVES = {
    "f64": (2, 1),
    "f32": (1, 1),
    "complex<f64>": (2, 1),
    "complex<f32>": (1, 3),
    "f16": (1, 3),
    "bf16": (1, 3),
}


def typed_samples(group):
    """Yields each record, sample and element type, with a number that rotates through them."""
    for op in group:
        for row, sample in enumerate(op.samples):
            for column, element in enumerate(op.types):
                if element in sample.types:
                    yield op, sample, element, row + column


def has_turn(number, device, configuration, one_in=1):
    choices = configurations(device)
    return number % one_in == 0 and choices[number // one_in % len(choices)] == configuration


@each_configuration
@each_group
def test_values(sparse_run, device, group, configuration):
    jobs = [
        Instance(op, sample, element, configuration.static).value_job()
        for op, sample, element, number in typed_samples(group)
        if element == "f32"
        or has_turn(number, device, configuration, 3 if sample.is_large or op.only_moves else 1)
    ]
    run_jobs(sparse_run, jobs, configuration.mode_for(group))


@each_configuration
@each_differentiable_group
def test_derivatives(sparse_run, device, group, configuration):
    jobs = []
    for op, sample, element, number in typed_samples(group):
        if element not in INEXACT or not (op.differentiable and sample.differentiable):
            continue
        order, one_in = DERIVATIVES[element]
        if op.only_moves and element != "f64" and not sample.is_large:
            one_in *= 3
        if (sample.is_large and element != "f32") or (op.kinked and element.endswith("16")):
            continue
        if has_turn(number, device, configuration, one_in):
            jobs.append(gradient_job(Instance(op, sample, element, configuration.static), order))
    run_jobs(sparse_run, [job for job in jobs if job], configuration.mode_for(group))


@pytest.mark.parametrize("configuration", EVERYWHERE, ids=lambda each: each.mode.name)
@pytest.mark.parametrize("group", pytest_parameters(lambda op: op.differentiable, sanitize=False))
def test_tangents(sparse_run, device, group, configuration):
    """Forward mode has no kernels of its own, so one configuration for each sample will do."""
    jobs = []
    for op, sample, element, number in typed_samples(group):
        if element not in INEXACT or not (op.differentiable and sample.differentiable):
            continue
        if sample.is_large or (op.kinked and element.endswith("16")):
            continue
        one_in = {"f64": 1, "complex<f64>": 3}.get(element, 7)
        if number % one_in == 0 and EVERYWHERE[number // one_in % 2] == configuration:
            jobs.append(tangent_job(Instance(op, sample, element, configuration.static)))
    run_jobs(sparse_run, [job for job in jobs if job], configuration.mode_for(group))


@pytest.mark.sanitize
@pytest.mark.parametrize(
    "name", ["matmul", "masked_matmul", "grouped_matmul", "attention", "conv", "conv_transpose"]
)
def test_tf32(sparse_run, device, name):
    """A GPU may round. On the CPU the flag changes nothing, which a few samples will show."""
    instances = [
        Instance(op if device == "cpu" else replace(op, accuracy=Accuracy.TF32), sample, "f32", 0)
        for op in RECORDS
        if op.name == name and "f32" in op.types and not op.kinked
        for sample in op.samples[:: 9 if device == "cpu" else 1]
        if "f32" in sample.types
    ]
    jobs = [
        (each.sample.differentiable and gradient_job(each, 1)) or each.value_job()
        for each in instances
    ]
    run_jobs(sparse_run, jobs, Mode("tf32", ("--precision=tf32",), POISON | CHEAP_TILES))


@pytest.mark.parametrize(
    "element", [pytest.param("bf16", marks=pytest.mark.sanitize), "f16", "f32"]
)
def test_matrices_that_are_written_out(sparse_run, device, element):
    instances = [Instance(op, sample, element, 0) for op in WRITTEN_OUT for sample in op.samples]
    jobs = [each.value_job() for each in instances]
    run_jobs(sparse_run, jobs, Mode("written out", (), POISON | CHEAP_DENSE))


def refusals(on_device):
    return [
        pytest.param(op, refusal, id=f"{op.name}-{number}")
        for op in RECORDS
        for number, refusal in enumerate(op.refusals)
        if refusal.on_device == on_device
    ]


def check_refusal(sparse_run, op, refusal):
    instance = Instance(op, refusal.sample, refusal.element, static=0)
    text, _ = instance.function("main", split_list(refusal.result_type))
    message = sparse_run.error(text, *sparse_run.input_flags(instance.inputs))
    place = re.search(r"graph\.mlir:2\b(:\d+)?(.*)", message)
    assert place, message
    for expression in refusal.message:
        # A number has to stand alone: the 2 of f32 does not count.
        assert re.search(rf"(?<![\dfi])({expression})(?!\d)", place[2]), message


@pytest.mark.parametrize(("op", "refusal"), refusals(on_device=False))
def test_refusal(sparse_run, op, refusal):
    check_refusal(sparse_run, op, refusal)


@pytest.mark.sanitize
@pytest.mark.parametrize(("op", "refusal"), refusals(on_device=True))
def test_refusal_by_kernel(sparse_run, device, op, refusal):
    check_refusal(sparse_run, op, refusal)
