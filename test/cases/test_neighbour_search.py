"""`radius_graph` and `knn_graph` equal brute force with a stable sort, however the points lie."""

import re

import numpy as np
import pytest
from ops.search import knn_graph, radius_graph, squared_distances
from support import graph
from support.jobs import Job, Mode, run_jobs

POISONED = Mode("poisoned", (), {"SPARSE_DEBUG_MEMORY": "1"})
# Brute force takes about this many pairs of coordinates in a cloud, by leaving out rows.
MOST_WORK = 400_000
LEAST_ROWS = 12


def search_graph(op, inputs, attributes):
    arguments = graph.named("x", map(graph.type_of, inputs))
    pattern, flags = ("%p", "!sparse.pattern<csr, ?x?>"), ("%y", "!sparse.csr<?x?xi8>")
    lines = [
        graph.operation([pattern[0]], op, arguments, attributes, [pattern[1]]),
        graph.operation([flags[0]], "full_like", [pattern, 1], {}, [flags[1]]),
    ]
    return graph.function("main", arguments, lines, [flags])


def widened(points):
    """In a type that can hold the squares."""
    magnitudes = np.abs(points[points != 0]).astype(np.float64)
    is_extreme = ((magnitudes > 1e150) | (magnitudes < 1e-150)).any()
    return points.astype(np.longdouble if is_extreme else np.float64)


def searches(name, points, radius=None, k=None, batch=None, loops=False):
    """A job for each of `radius` and `k` that is given."""
    count = len(points)
    wanted_rows = max(MOST_WORK // points.size, LEAST_ROWS)
    rows = np.unique([0, count - 1, *np.random.default_rng(0).permutation(count)[:wanted_rows]])
    exact = widened(points)

    def job(op, operands, attributes, reference):
        def check(results):
            (found,), want = results, reference()
            assert found.shape == want.shape
            np.testing.assert_array_equal(
                found.coords[:, np.isin(found.coords[0], rows)], want.coords
            )
            # Every row must be sorted, and in range.
            assert (np.diff(np.ravel_multi_index(found.coords, found.shape)) > 0).all()

        inputs = [points, *operands, *([] if batch is None else [batch])]
        attributes |= {"loops": True} if loops else {}
        return Job(f"{op} of {name}", search_graph(op, inputs, attributes), inputs, check)

    if radius is not None:
        radius = np.array(radius, points.dtype)
        yield job(
            "radius_graph", [radius], {}, lambda: radius_graph(exact, radius, batch, loops, rows)
        )
    if k is not None:
        yield job(
            "knn_graph", [], {"k": k}, lambda: knn_graph(exact, batch, k=k, loops=loops, rows=rows)
        )


def typical_radius(points, neighbours):
    """A distance from the point nearest to the origin, so that the boundary is met."""
    exact = widened(points)
    radius = np.sqrt(
        np.sort(squared_distances(exact, [np.abs(exact).max(1).argmin()])[0])[neighbours]
    )
    return radius if exact.dtype == np.float64 else 1.001 * radius


def degenerate_clouds(count, dims):
    rng = np.random.default_rng(dims)

    def normal(count=count):
        return rng.standard_normal((count, dims))

    def with_outliers(points, distance):
        points[[0, count // 3, count // 2]] = distance * normal(3)
        return points

    single = {
        "a ball": normal(),
        "a lattice": rng.integers(0, round((count / 2) ** (1 / dims)) + 1, (count, dims)),
        "copies of points": normal(count // 9)[rng.integers(count // 9, size=count)],
        "tight clusters": normal(7)[np.arange(count) % 7] + 1e-5 * normal(),
        "a line": np.arange(count)[:, None] * normal(1),
        "far from the origin": 1e5 + normal(),
        "outliers": with_outliers(normal(), 1e30),
        "all magnitudes": normal() * 10 ** rng.uniform(-30, 30, (count, 1)),
        "huge": 1e37 * normal(),
        "subnormal": 1e-41 * normal(),
    }
    double = {
        "tenths": 0.1 * single["a lattice"],
        "far from the origin": 1e12 + normal(),
        "outliers": with_outliers(1e-3 * normal(), 1e307),
        "all magnitudes": normal() * 1e50 ** rng.integers(-6, 7, (count, 1)),
        "huge": 1e306 * normal(),
        "tiny": 1e-300 * normal(),
    }
    for clouds, dtype in ((single, np.float32), (double, np.float64)):
        for name, points in clouds.items():
            yield f"{name} in {np.dtype(dtype)}", points.astype(dtype)


@pytest.mark.parametrize(("count", "dims"), [(13_001, 2), (1500, 3), (500, 40)])
def test_degenerate_clouds(sparse_run, device, count, dims):
    jobs = [
        job
        for number, (name, points) in enumerate(degenerate_clouds(count, dims))
        for job in searches(
            name, points, typical_radius(points, 5), 2 + number % 5, loops=number % 3 == 0
        )
    ]
    run_jobs(sparse_run, jobs, POISONED)


def batches():
    rng = np.random.default_rng(0)
    uneven = np.repeat([0, 1, 5, 6, 9, 2**40], [1, 2100, 31, 33, 700, 2])
    yield "uneven clouds", uneven
    yield "shuffled clouds", rng.permutation(uneven)
    yield "tiny clouds", rng.integers(900, size=3000, dtype=np.int32)
    yield "one cloud", np.full(700, 3)


@pytest.mark.sanitize
@pytest.mark.parametrize("dims", [3, 9, 64])
def test_batches_and_long_rows(sparse_run, device, dims):
    rng, jobs = np.random.default_rng(dims), []
    for (name, batch), k in zip(batches(), (32, 300, 3, 699), strict=True):
        points = rng.standard_normal((len(batch), dims)).astype(np.float32)
        points += batch[:, None] % 3 * 1000
        jobs += searches(name, points, typical_radius(points, 150), k, batch, loops=k == 300)
    run_jobs(sparse_run, jobs, POISONED)


def test_large_clouds(sparse_run, device):
    """Each would take minutes if it cost all its pairs."""
    rng, count = np.random.default_rng(0), 150_000
    square = rng.random((count, 2), np.float32)
    crowded = np.where(rng.random((count, 1)) < 0.9, square[0], square)
    spread = square * 10 ** rng.integers(-30, 30, (count, 1)).astype(np.float32)
    sheet = square[:70_000] @ rng.standard_normal((2, 16), np.float32)
    jobs = [
        *searches("coincident points", np.ones((count, 3), np.float32), k=2),
        *searches("coincident features", np.ones((70_000, 8), np.float32), k=2),
        *searches("a crowd among others", crowded, k=3),
        *searches("magnitudes", spread, 1e-32, 3),
        *searches("a sheet of features", sheet, 0.01, 3),
        *searches("large clouds", square, 0.01, 4, rng.integers(9, size=count)),
        *searches("pairs", square, 0.5, 4, np.arange(count) // 2),
    ]
    run_jobs(sparse_run, jobs)


def test_large_cloud_of_features(sparse_run, device):
    """A tree is tried and found of no use. A GPU takes the rows in several bands."""
    points = np.random.default_rng(0).standard_normal(
        (9000 if device == "cpu" else 70_000, 24), np.float32
    )
    run_jobs(sparse_run, list(searches("features", points, 3.5, 5)))


def test_bunny(sparse_run, device, data_dir):
    points = np.load(data_dir / "points" / "stanford-bunny.npy").astype(np.float32)
    spatial = pytest.importorskip("scipy.spatial")
    radius = np.float32(0.002)
    jobs = list(searches("the bunny", points, radius, 16))
    run_jobs(sparse_run, jobs)
    # Brute force has seen a few rows. For all of them it sees only what SciPy finds near.
    within, nearest = (sparse_run.evaluate(job.text, job.inputs, [".npz"])[0] for job in jobs)
    tree = spatial.cKDTree(points)
    pairs = tree.query_pairs(float(radius), output_type="ndarray")
    assert np.array_equal(within.coords.T, np.unique([*pairs, *pairs[:, ::-1]], axis=0))
    near = np.sort(tree.query(points, 32)[1], axis=1)
    squares = np.square(points[:, None].astype(np.float64) - points[near]).sum(2)
    squares[near == np.arange(len(points))[:, None]] = np.inf
    want = np.take_along_axis(near, np.argsort(squares, axis=1, kind="stable")[:, :16], axis=1)
    assert np.array_equal(nearest.coords[1].reshape(-1, 16), np.sort(want, axis=1))


@pytest.mark.parametrize("dims", [3, 32])
@pytest.mark.parametrize(("op", "operands"), [("radius_graph", [np.float32(1)]), ("knn_graph", [])])
def test_the_first_bad_point_is_named(sparse_run, device, op, operands, dims):
    points = np.zeros((20_000, dims), np.float32)
    points[12_345, 2:], points[12_346:] = np.inf, np.nan
    inputs = [points, *operands]
    text = search_graph(op, inputs, {} if operands else {"k": 3})
    message = sparse_run.error(text, *sparse_run.input_flags(inputs), "--memory-limit=100M")
    assert re.search(rf"graph.mlir:2.*{op}.*point 12345 has the coordinate Inf on axis 2", message)


@pytest.mark.parametrize(
    ("op", "dims", "cause"),
    [
        ("radius_graph", 2, r"over \d+ pairs: out of memory.*smaller radius"),
        ("radius_graph", 8, r"over \d+ pairs: out of memory.*smaller radius"),
        ("knn_graph", 2, "89999700000 pairs: out of memory"),
    ],
)
def test_too_many_pairs(sparse_run, device, op, dims, cause):
    points = np.random.default_rng(0).random((300_000, dims), np.float32)
    inputs = [points] if op == "knn_graph" else [points, np.float32(1.5)]
    text = search_graph(op, inputs, {"k": 10**6} if op == "knn_graph" else {})
    message = sparse_run.error(text, *sparse_run.input_flags(inputs), "--memory-limit=200M")
    assert re.search(rf"graph.mlir:2.*{op}.*{cause}", message)


def test_a_hub_is_not_taken_for_too_many_pairs(sparse_run, device):
    """Copies of the centre of a sphere see all of it, and the others next to nothing."""
    points = np.random.default_rng(0).standard_normal((6000, 32))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points[::40] = 0
    jobs = list(searches("hubs", points.astype(np.float32), 1.001))
    run_jobs(sparse_run, jobs, Mode("tight", ("--memory-limit=60M",)))
