"""Products and attention on patterns that have dense tiles, with full, partial and empty ones.

A pattern gets tiles from 4,096 entries on, and on a GPU from 40 entries in a row and 32 features.
"""

from dataclasses import replace

import numpy as np

from ops import attention, matmul
from ops.attention import BOTH, factors, weigh
from ops.matmul import HEADS
from ops.operands import dense, pattern_of, sparse, uniform
from ops.record import FLOATS, Accuracy, Op, Sample
from ops.reference import full

CHEAP_TILES = {"SPARSE_CHEAP_TILES": "1"}
CHEAP_DENSE = {"SPARSE_CHEAP_DENSE": "1"}


def band(before, after):
    def make(_, shape):
        distance = np.arange(shape[-1]) - np.arange(shape[-2])[:, None]
        return np.broadcast_to((distance >= -before) & (distance <= after), shape)

    return make


def blocks(height, width, density):
    """Blocks at random. One row of blocks is empty, if there are many."""

    def make(rng, shape):
        *batch, rows, columns = shape
        kept = rng.random((*batch, -(-rows // height), -(-columns // width))) < density
        kept[..., 3:4, :] &= kept.shape[-2] < 8
        return kept.repeat(height, -2).repeat(width, -1)[..., :rows, :columns]

    return make


def ragged_blocks(rng, shape):
    """Every six rows end at a column of their own, and some are empty."""
    ends = rng.integers(-shape[1] // 4, 2 * shape[1], -(-shape[0] // 6)).repeat(6)[: shape[0]]
    return blocks(6, 16, 0.6)(rng, shape) & (np.arange(shape[1]) < ends[:, None])


def two_of_four(rng, shape):
    *batch, columns = shape
    fours = rng.random((*batch, -(-columns // 4), 4)).argsort() < 2
    return fours.reshape(*batch, -1)[..., :columns]


def with_scattered_rows(fill):
    """Some strips have a few entries anywhere, and are left to the kernels for rows."""

    def make(rng, shape):
        mask = fill(rng, shape).copy()
        mask[..., 60:130, :] = rng.random(mask[..., 60:130, :].shape) < 0.02
        return mask

    return make


def spoiled(operand, axis=0):
    """With Inf, -Inf and NaN at a few places of three rows."""

    def make(draw):
        values = operand.make(draw)
        rows = np.moveaxis(values, axis, 0)
        rows[5, 1::7], rows[66, 2::9], rows[-1, -1] = np.inf, -np.inf, np.nan
        return values

    return replace(operand, make=make)


def ending_in_inf(operand):
    def make(draw):
        values = operand.make(draw)
        values.flat[-1] = np.inf
        return values

    return replace(operand, make=make)


def times_stored(weights, is_stored, rows):
    """A product in which an absent entry meets no Inf or NaN."""
    is_finite = np.isfinite(rows).all(1)
    terms = weights[:, ~is_finite, None] * rows[~is_finite]
    rest = np.where(is_stored[:, ~is_finite, None], terms, 0).sum(1)
    return np.where(is_stored, weights, 0)[:, is_finite] @ rows[is_finite] + rest


def spoiled_matmul(a, b):
    return np.vectorize(times_stored, signature="(m,k),(m,k),(k,n)->(m,n)")(full(a), a.mask, b)


def spoiled_attention(q, k, v, mask):
    return times_stored(weigh(q @ k.T / q.shape[1] ** 0.5, mask.mask), mask.mask, v)


# These are small enough for derivatives in every type.
BAND = sparse(70, 139, fill=band(9, 70))
HALF_FULL = sparse(67, 131, fill=uniform(0.6))
SCATTERED_COLUMNS = sparse(64, 155, fill=blocks(64, 1, 0.6))

BLOCKS = sparse(300, 500, fill=blocks(32, 32, 0.3))
MIXED = sparse(330, 700, fill=with_scattered_rows(blocks(32, 32, 0.3)))
BATCH = sparse(2, 75, 200, fill=blocks(32, 8, 0.4))
WITH_HEADS = sparse(70, 139, block=(3,), fill=band(9, 70))
# One dense product is quicker for this than any tiles.
NEARLY_FULL = sparse(400, 600, fill=uniform(0.9))

PRODUCTS = [
    *(Sample(BAND, dense(139, width)) for width in (16, 33, 64, 70)),
    Sample(HALF_FULL, dense(131, 40)),
    Sample(SCATTERED_COLUMNS, dense(155, 48)),
    Sample(dense(40, 70), BAND),
    Sample(BAND, dense(139, 37), reduce="mean"),
    *(Sample(BLOCKS, dense(500, width)) for width in (129, 300)),
    *(Sample(sparse(200, 300, fill=blocks(h, h, 0.3)), dense(300, 80)) for h in (4, 6, 48)),
    Sample(MIXED, dense(700, 72)),
    Sample(MIXED, dense(700, 35), reduce="mean"),
    Sample(BATCH, dense(2, 200, 40)),
    Sample(BATCH, dense(200, 40)),
    Sample(BATCH, dense(3, 2, 200, 33)),
    Sample(WITH_HEADS, dense(139, 3, 36)),
    Sample(sparse(33, 2500, fill=blocks(32, 3, 0.6)), dense(2500, 32)),
    # So many rows use each dense one that the CPU copies them.
    Sample(sparse(2, 300, 100, fill=blocks(24, 8, 0.5)), dense(2, 100, 530)),
    # Strips that take turns there may be empty, scattered or longer than their neighbours.
    Sample(sparse(400, 1100, fill=with_scattered_rows(ragged_blocks)), dense(1100, 280)),
    Sample(NEARLY_FULL, dense(600, 800)),
    # The CPU multiplies so wide an operand by rows, a slab at a time.
    Sample(sparse(200, 1000, fill=uniform(0.16)), dense(2, 1000, 530)),
    Sample(sparse(2, 200, 300, fill=uniform(0.9)), dense(2, 300, 1100)),
    Sample(sparse(200, 300, fill=uniform(0.9)), dense(2, 300, 1100)),
]

MASKED = [
    *(Sample(dense(70, k), dense(k, 139), BAND) for k in (32, 70)),
    Sample(dense(64, 64), dense(64, 155), pattern_of(SCATTERED_COLUMNS)),
    *(Sample(dense(300, k), dense(k, 500), BLOCKS) for k in (129, 530)),
    Sample(dense(200, 128), dense(128, 300), sparse(200, 300, fill=blocks(48, 48, 0.4))),
    Sample(dense(330, 140), dense(140, 700), MIXED),
    Sample(dense(2, 75, 130), dense(2, 130, 200), BATCH),
    Sample(dense(2, 75, 130), dense(130, 200), BATCH),
    Sample(dense(70, 3, 130), dense(130, 3, 139), BAND, result=HEADS),
    Sample(dense(33, 128), dense(128, 2500), sparse(33, 2500, fill=blocks(32, 3, 0.6))),
    Sample(dense(400, 800), dense(800, 600), NEARLY_FULL),
    Sample(spoiled(dense(70, 128)), spoiled(dense(128, 139), axis=1), BAND),
]

CAUSAL = sparse(200, 200, fill=band(200, 0))
ATTENTION = [
    *(Sample(*factors(70, 139, *each), BAND) for each in [(64, 64), (33, 7), (5, 40), (71, 70)]),
    Sample(*factors(67, 131, 32, 32), HALF_FULL, scale=-0.3),
    Sample(*factors(64, 155, 48, 48), SCATTERED_COLUMNS, dense(155), key_bias=True),
    Sample(*factors(70, 139, 32, 24), BAND, dense(139), dense(70, 139), **BOTH),
    *(Sample(*factors(200, 200, k, k, (2,)), CAUSAL) for k in (64, 128, 256)),
    Sample(*factors(300, 500, 40, 40), BLOCKS),
    Sample(*factors(300, 300, 32, 32), sparse(300, 300, fill=blocks(16, 16, 0.4))),
    Sample(*factors(330, 700, 32, 32), MIXED),
    Sample(*factors(75, 200, 32, 32, (3, 2)), BATCH, dense(2, 200), dense(3, 1, 75, 200), **BOTH),
]

RECORDS = [
    Op("matmul", matmul.matmul, FLOATS, PRODUCTS, Accuracy.SUMMED),
    Op(
        "matmul",
        spoiled_matmul,
        FLOATS,
        [
            *(Sample(BAND, spoiled(dense(139, width))) for width in (37, 64)),
            Sample(
                sparse(200, 140, fill=with_scattered_rows(band(9, 90))), spoiled(dense(140, 40))
            ),
            Sample(NEARLY_FULL, spoiled(dense(600, 800))),
            # Each member of the batch has an operand of its own, and only the last is spoiled.
            Sample(sparse(2, 200, 300, fill=uniform(0.9)), ending_in_inf(dense(2, 300, 1100))),
        ],
        Accuracy.SUMMED,
        differentiable=False,
    ),
    Op("masked_matmul", matmul.masked_matmul, FLOATS, MASKED, Accuracy.SUMMED),
    Op("attention", attention.attention, FLOATS, ATTENTION, Accuracy.WEIGHED),
    Op(
        "attention",
        spoiled_attention,
        FLOATS,
        [
            Sample(dense(70, 32), dense(139, 32), spoiled(dense(139, 40)), BAND),
            Sample(dense(70, 32), spoiled(dense(139, 32)), dense(139, 40), BAND),
            Sample(spoiled(dense(70, 32)), dense(139, 32), dense(139, 40), BAND),
        ],
        Accuracy.WEIGHED,
        differentiable=False,
    ),
]

# For the products that write the whole matrix out. On a GPU, 16 bits go by two of four if at most
# half is stored, with a surplus where the entries are scattered.
SCATTERED = sparse(150, 203, fill=uniform(0.3))
WRITTEN_OUT = [
    Op(
        "matmul",
        matmul.matmul,
        FLOATS,
        [
            Sample(sparse(300, 500, fill=two_of_four), dense(500, 264)),
            # In rows of whole packs, such values are read where they are.
            Sample(sparse(300, 272, fill=two_of_four), dense(272, 40)),
            Sample(sparse(2, 75, 144, fill=two_of_four), dense(2, 144, 40)),
            *(Sample(SCATTERED, dense(203, width)) for width in (8, 72, 75)),
            Sample(sparse(140, 520, fill=with_scattered_rows(blocks(32, 32, 0.3))), dense(520, 64)),
            Sample(sparse(260, 60, fill=uniform(0.4)), dense(60, 256)),
            # More patches than a GPU takes at once.
            Sample(sparse(1100, 130, fill=uniform(0.2)), dense(130, 4000)),
            *(Sample(BATCH, dense(*batch, 200, 40)) for batch in [(), (2,), (3, 1), (3, 2)]),
            Sample(SCATTERED, dense(3, 203, 40)),
            Sample(dense(40, 150), SCATTERED),
            Sample(HALF_FULL, dense(131, 40)),
        ],
        Accuracy.SUMMED,
    ),
    Op(
        "matmul",
        spoiled_matmul,
        FLOATS,
        [
            Sample(SCATTERED, spoiled(dense(203, 264))),
            Sample(HALF_FULL, spoiled(dense(131, 40))),
            Sample(BATCH, ending_in_inf(dense(2, 200, 40))),
        ],
        Accuracy.SUMMED,
        differentiable=False,
    ),
    Op(
        "masked_matmul",
        matmul.masked_matmul,
        FLOATS,
        [
            Sample(dense(150, 40), dense(40, 203), SCATTERED),
            Sample(dense(2, 75, 130), dense(2, 130, 200), BATCH),
            Sample(spoiled(dense(70, 128)), spoiled(dense(128, 139), axis=1), BAND),
        ],
        Accuracy.SUMMED,
    ),
]
