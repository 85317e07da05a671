"""Neighbour sampling. The draw is stated here step by step, so each device must make this one."""

import functools

import numpy as np
from support.philox import philox
from support.values import Sparse

from ops.operands import (
    Operand,
    blank,
    count,
    dense,
    hollow,
    hub_rows,
    literal,
    sparse,
    uniform,
)
from ops.record import ALL, Op, Refusal, Result, Sample

WORD = 2**64


def split_mix(state):
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % WORD
    state = (state ^ state >> 27) * 0x94D049BB133111EB % WORD
    return state ^ state >> 31


@functools.cache
def subset(seed, stream, node, length, k):
    """Floyd's algorithm, on a sequence that Philox starts for the node."""
    if length <= k:
        return list(range(length))
    low, high, *_ = philox(seed % WORD, stream, node)
    taken = set()
    for step, last in enumerate(range(length - k, length)):
        bits = split_mix((low + (high << 32) + (k * k + step) * 0x9E3779B97F4A7C15) % WORD)
        candidate = bits * (last + 1) // WORD
        taken.add(last if candidate in taken else candidate)
    return sorted(taken)


def sample_neighbors(a, nodes, seed, k, stream=0):
    firsts, ends = (np.searchsorted(a.coords[0], nodes, side) for side in ("left", "right"))
    drawn = [
        (row, first + position)
        for row, (node, first, end) in enumerate(zip(nodes, firsts, ends, strict=True))
        for position in subset(int(seed), stream, int(node), int(end - first), k)
    ]
    rows, entries = np.array(drawn, np.int64).reshape(-1, 2).T
    reached = a.coords[1, entries]
    sources = np.concatenate([nodes, np.setdiff1d(reached, nodes)]).astype(np.int64)
    by_node = np.argsort(sources)
    columns = by_node[np.searchsorted(sources[by_node], reached)]
    order = np.lexsort([columns, rows])
    shape = (len(nodes), len(sources), *a.shape[2:])
    coords = np.array([rows, columns], np.int64)[:, order]
    return Sparse(coords, a.values[entries[order]], shape, a.layout), sources


def distinct(length, size):
    """Nodes of either width."""

    def make(draw):
        rng = draw.rng(4, draw.position)
        return rng.permutation(size)[:length].astype(rng.choice(["int32", "int64"]))

    return Operand(make, length)


def refusal(a, nodes, *message):
    return Refusal(
        Sample(a, literal(nodes, "i64"), SEED, k=2),
        "!sparse.coo<?x?xf32>, tensor<?xi64>",
        message,
        on_device=True,
    )


SEED = count(-20_240_229)
BLOCK = Result(used=(0,))
HUBS = sparse(1500, 1500, fill=hub_rows)

RECORDS = [
    Op(
        "sample_neighbors",
        sample_neighbors,
        ALL,
        [
            Sample(sparse(9, 9), distinct(4, 9), SEED, k=2, result=BLOCK),
            Sample(sparse(7, 7, block=(3,)), distinct(5, 7), SEED, k=1, stream=3, result=BLOCK),
            Sample(sparse(9, 9), distinct(4, 9), count(7), k=3),
            Sample(sparse(9, 9), distinct(9, 9), SEED, k=2**62),
            Sample(sparse(9, 9), distinct(3, 9), SEED, k=0),
            Sample(sparse(9, 9), distinct(0, 9), SEED, k=3),
            Sample(sparse(0, 0), distinct(0, 0), SEED, k=3),
            Sample(blank(9, 9), distinct(4, 9), SEED, k=3),
            Sample(hollow(90, 90), distinct(70, 90), SEED, k=1),
            Sample(sparse(70, 70, fill=uniform(0.5)), distinct(37, 70), SEED, k=32),
            Sample(sparse(70, 70, fill=uniform(0.5)), distinct(37, 70), SEED, k=33, result=BLOCK),
            Sample(HUBS, distinct(1400, 1500), SEED, k=25),
            Sample(HUBS, distinct(1400, 1500), SEED, k=700, result=BLOCK),
        ],
        gives_positions=True,
        refusals=(
            refusal(sparse(9, 9), [3, 5, 8, 5, 3], "distinct", "5 is at the positions 1 and 3"),
            refusal(sparse(9, 9), [3, 9, 10], "node 9 at position 1", "9 nodes"),
            refusal(sparse(9, 9), [3, 4, -1], "node -1 at position 2"),
            refusal(sparse(0, 0), [0], "node 0 at position 0"),
            refusal(sparse(9, 8), [0], "square"),
            refusal(dense(9, 9), [0], "COO or CSR"),
        ),
    )
]
