"""Factors that are kept, and determinants."""

import numpy as np

from ops.operands import blank, entries, sparse
from ops.record import INEXACT, Accuracy, Op, Refusal, Result, Sample, real_part
from ops.reference import full
from ops.solve import system


def samples(**options):
    for method, kind in (("cholesky", "definite"), ("lu", "general")):
        for shape in ((9,), (3, 6), (2, 2, 5), (1,), (0,), (0, 4)):
            yield Sample(system(*shape, kind=kind), method=method, **options)
    for kind in ("indefinite", "shuffled", "weak"):
        yield Sample(system(11, kind=kind), **options)


def refusals(result):
    indefinite = entries({(0, 0): 1, (0, 1): 2, (1, 0): 2, (1, 1): 1}, (2, 2))
    singular = entries({(0, 0): 1, (0, 1): 2, (1, 0): 3, (1, 1): 6}, (2, 2))
    return (
        Refusal(Sample(indefinite, method="cholesky"), result, ("not positive definite",)),
        Refusal(Sample(singular), result, ("singular",)),
        Refusal(Sample(blank(3, 3)), result, ("singular",)),
        Refusal(Sample(sparse(3, 4)), result, ("square",)),
    )


RECORDS = [
    Op(
        "factor",
        lambda a, **_: a,
        INEXACT,
        list(samples(result=Result("csr"))),
        gives_factors=True,
        refusals=refusals("!sparse.factors<f32>"),
    ),
    Op(
        "logdet",
        lambda a, **_: np.linalg.slogdet(full(a))[1],
        INEXACT,
        [*samples(), Sample(system(130, density=0.05, kind="mirrored"))],
        Accuracy.SUMMED,
        element=real_part,
        refusals=refusals("tensor<f32>"),
    ),
]
