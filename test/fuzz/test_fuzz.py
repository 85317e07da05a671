"""Runs the graphs of `--fuzz-count` seeds, from `--fuzz-seed` on."""

from support.jobs import OPTIMISED, UNOPTIMISED, run_jobs

from fuzz.generator import random_job

GRAPHS_IN_A_PROCESS = 32


def pytest_generate_tests(metafunc):
    first, count = (metafunc.config.getoption(name) for name in ("--fuzz-seed", "--fuzz-count"))
    seeds = range(first, first + count)
    batches = [seeds[i : i + GRAPHS_IN_A_PROCESS] for i in range(0, count, GRAPHS_IN_A_PROCESS)]
    metafunc.parametrize("seeds", batches, ids=lambda batch: f"{batch[0]}..{batch[-1]}")


def test_random_graphs(sparse_run, device, seeds):
    jobs = [random_job(seed) for seed in seeds]
    run_jobs(sparse_run, jobs, UNOPTIMISED)
    run_jobs(sparse_run, jobs, OPTIMISED)
