"""Transcendentals against NumPy's extended precision, over the whole range of f32 and f64."""

from dataclasses import replace

import numpy as np
import scipy.special
from support import graph
from support.jobs import Job, run_jobs

from ops.elementwise import RECORDS
from ops.record import Sample
from ops.table import each_configuration

UNARY = (
    "sqrt rsqrt exp expm1 log log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "
    "sigmoid softplus elu floor ceil round abs negate"
)
ULPS = 4
POINTS = 3000


def special_points(dtype):
    limits = np.finfo(dtype)
    points = [0, 0.5, 1, 2, 3, np.inf, np.nan, limits.max, limits.tiny, limits.smallest_subnormal]
    return np.array(points + [-np.float64(point) for point in points], dtype)


def unary_points(rng, dtype):
    limits = np.finfo(dtype)
    overflow = np.log(limits.max)
    magnitudes = [
        2 ** rng.uniform(limits.minexp - limits.nmant, limits.maxexp - 0.01, POINTS),
        2 ** rng.uniform(-30, 30, POINTS),
        *(rng.uniform(0, high, POINTS) for high in (1, 4, 25, 1.2 * overflow)),
        overflow + rng.uniform(-1, 1, POINTS),
        overflow - 2 ** rng.uniform(-40, 0, POINTS),
        1 + rng.choice([-1, 1], POINTS) * 2 ** rng.uniform(-limits.nmant, -1, POINTS),
        np.pi / 2 * np.arange(1, POINTS),
    ]
    points = np.concatenate(magnitudes).astype(dtype)
    signs = rng.choice([-1, 1], points.size).astype(dtype)
    # Shuffled, so that the lanes of one vector take different paths.
    return [rng.permutation(np.concatenate([signs * points, special_points(dtype)]))]


def power_points(rng, dtype):
    """Pairs whose powers span the type, negative bases, and every pair of special values."""
    limits = np.finfo(dtype)
    bases = np.concatenate([2 ** rng.uniform(-100, 100, POINTS), rng.uniform(0.5, 2, POINTS)])
    exponents = rng.uniform(limits.minexp - 30, limits.maxexp + 5, bases.size) / np.log2(bases)
    special_bases, special_exponents = np.meshgrid(special_points(dtype), special_points(dtype))
    x = [bases, rng.uniform(-9, 9, POINTS), special_bases.ravel()]
    y = [exponents, rng.integers(-40, 40, POINTS) / 2, special_exponents.ravel()]
    return [np.concatenate(each).astype(dtype) for each in (x, y)]


def gaussian_jobs(records, points):
    """SciPy has no extended precision, so these are judged in f32 alone."""
    (x,) = points
    erf = replace(records["erf"], reference=lambda x: scipy.special.erf(x.astype(float)))
    gelu = replace(erf, name="gelu", reference=lambda x: x * scipy.special.ndtr(x.astype(float)))
    # Between these the distribution function is subnormal, and its product with `x` is coarse.
    return [accuracy_job(erf, points), accuracy_job(gelu, [x[(x > -12.9) | (x < -14.5)]])]


def accuracy_job(op, inputs):
    dtype = inputs[0].dtype
    attributes = op.samples[0].attributes

    def check(results):
        (got,) = results
        with np.errstate(all="ignore"):
            (exact,) = op.evaluate(Sample(**attributes), [x.astype(np.longdouble) for x in inputs])
            want = exact.astype(dtype)
            below_largest = np.nextafter(np.finfo(dtype).max, 0)
            ulps = np.abs(got - exact) / np.spacing(np.minimum(np.abs(want), below_largest))
        ulps = np.where((got == want) | (np.isnan(got) & np.isnan(want)), 0, ulps)
        wrong = ~(ulps <= ULPS) | (
            (exact == 0) & ((got != 0) | (np.signbit(got) != np.signbit(want)))
        )
        worst = np.argmax(np.where(wrong, np.nan_to_num(ulps, nan=np.inf), -1))
        assert not wrong.any(), (
            f"{wrong.sum()} of {wrong.size} are wrong; at {[x[worst].item() for x in inputs]} it "
            f"gives {got[worst]!s}, not {want[worst]!s} ({ulps[worst]:.3g} ulp)"
        )

    type_ = graph.type_of(inputs[0])
    arguments = graph.named("x", [type_] * len(inputs))
    line = graph.operation(["%y"], op.name, arguments, attributes, [type_])
    return Job(line, graph.function("main", arguments, [line], [("%y", type_)]), inputs, check)


@each_configuration
def test_transcendentals(sparse_run, device, configuration):
    rng = np.random.default_rng(0)
    records = {record.name: record for record in RECORDS}
    jobs = []
    for dtype in (np.float32, np.float64):
        points = unary_points(rng, dtype)
        jobs += [accuracy_job(records[name], points) for name in UNARY.split()]
        jobs += [accuracy_job(records["pow"], power_points(rng, dtype))]
        jobs += [accuracy_job(records["atan2"], power_points(rng, dtype))]
        jobs += gaussian_jobs(records, points) if dtype is np.float32 else []
    run_jobs(sparse_run, jobs, configuration.mode)
