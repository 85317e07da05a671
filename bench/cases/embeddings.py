"""Training steps of a matrix factorisation, whose cost must not grow with its tables."""

import itertools

import torch
from torch import Tensor

from bench.case import GRAPHS, Call, Case, Peer
from bench.workloads import Workload

WIDTH = 16
BATCH = 4096
LEARNING_RATE = 0.01
USERS = {"rows100k": 100_000, "rows1M": 1_000_000, "rows10M": 10_000_000}
USERS_PER_ITEM = 10


def step(workload: Workload) -> Case:
    steps = 200 if workload.is_gpu else 500
    sizes = USERS[workload.name], USERS[workload.name] // USERS_PER_ITEM
    batches = [workload.integers(size, steps * BATCH).view(steps, BATCH) for size in sizes]
    ratings = 3 * workload.positive(steps, BATCH)
    start = workload.positive(WIDTH) / 3

    def with_sparse_gradients() -> Call:
        p, q = tables = [
            torch.nn.Embedding.from_pretrained(start.repeat(size, 1), freeze=False, sparse=True)
            for size in sizes
        ]
        optimizer = torch.optim.SGD([p.weight, q.weight], LEARNING_RATE)
        turns = itertools.count()

        def call() -> list[Tensor]:
            turn = next(turns)
            users, items, wanted = (each[turn % steps] for each in (*batches, ratings))
            optimizer.zero_grad()
            ((p(users) * q(items)).sum(1) - wanted).square().sum().backward()
            optimizer.step()
            # Like the graph, it reads its results only after the last step.
            shown = zip(tables, batches, strict=True) if turn == steps - 1 else ()
            return [table.weight.detach()[ids[0]] for table, ids in shown]

        return call

    peer = Peer("PyTorch sparse gradients", with_sparse_gradients, has_setup=False, is_eager=True)
    inputs: list[Tensor | int] = [start, *sizes, *batches, ratings]
    return Case(GRAPHS / "embedding.mlir", [*inputs], [".npy"] * 2, [peer], steps=steps)
