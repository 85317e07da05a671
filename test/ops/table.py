"""All records, and how they are dealt out to processes and configurations."""

from dataclasses import dataclass

import pytest
from support.jobs import Mode

from ops import (
    attention,
    control,
    convolution,
    einsum,
    elementwise,
    elementwise_arithmetic,
    indexing,
    matmul,
    normalization,
    reduction,
    reduction_scans,
    sampling,
    search,
    segment,
    selection,
    selection_ordering,
    shape,
    softmax,
    solve,
    solve_factors,
    solve_spectral,
    spgemm,
    structure,
    structure_ranges,
    tiles,
)

# Named as in lib/. test_random.py has most random ops, and test/distributed those of several ranks.
FAMILIES = [
    elementwise,
    elementwise_arithmetic,
    structure,
    structure_ranges,
    shape,
    indexing,
    selection,
    selection_ordering,
    search,
    reduction,
    reduction_scans,
    softmax,
    normalization,
    matmul,
    spgemm,
    einsum,
    segment,
    attention,
    tiles,
    convolution,
    solve,
    solve_factors,
    solve_spectral,
    sampling,
    control,
]
RECORDS = [record for family in FAMILIES for record in family.RECORDS]
SAMPLES_IN_A_GROUP = 110


@dataclass(frozen=True)
class Configuration:
    mode: Mode
    # The share of dimensions that are static.
    static: float

    def mode_for(self, group):
        """Under -O0 the samples of tiles keep their true costs, and so reach the other ways too."""
        wants_tiles = group[0] in tiles.RECORDS and "-O0" not in self.mode.flags
        return self.mode.under(tiles.CHEAP_TILES) if wants_tiles else self.mode


POISON = {"SPARSE_DEBUG_MEMORY": "1"}
WIDE = {"SPARSE_WIDE_INDICES": "1"}

EVERYWHERE = [
    Configuration(Mode("dynamic", (), POISON), static=0),
    Configuration(Mode("O0_wide_static", ("-O0",), POISON | WIDE), static=1),
]
CPU_ONLY = [
    Configuration(Mode("avx2_wide_mixed", (), WIDE | {"SPARSE_CPU_ISA": "avx2"}), static=0.5),
    Configuration(Mode("portable_static", (), POISON | {"SPARSE_CPU_ISA": "portable"}), static=1),
]


each_configuration = pytest.mark.parametrize(
    "configuration", EVERYWHERE + CPU_ONLY, ids=lambda each: each.mode.name
)


def configurations(device):
    return EVERYWHERE + CPU_ONLY if device == "cpu" else EVERYWHERE


def sample_count(records):
    return sum(len(record.samples) for record in records)


def groups():
    """Yields each family with lists of its records that are worth starting a process for."""
    for family in FAMILIES:
        group = []
        for done, record in enumerate(family.RECORDS, 1):
            group.append(record)
            rest = family.RECORDS[done:]
            is_full = sample_count(group) >= SAMPLES_IN_A_GROUP
            if not rest or (is_full and sample_count(rest) >= SAMPLES_IN_A_GROUP // 2):
                yield family, group
                group = []


def group_id(group):
    return "-".join(dict.fromkeys(record.name for record in group))


def pytest_parameters(is_wanted=lambda op: True, *, sanitize=True):
    """The groups that have a wanted op.

    Of the generated kernels, which all index alike, the sanitizer sees one group.
    """
    return [
        pytest.param(
            group,
            id=group_id(group),
            marks=[pytest.mark.sanitize]
            * (sanitize and (family is not elementwise or "pow" in group_id(group))),
        )
        for family, group in groups()
        if any(map(is_wanted, group))
    ]
