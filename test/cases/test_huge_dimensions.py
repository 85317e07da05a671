"""Structural ops on shapes that no array could span, judged entry by entry in Python's integers."""

import collections
import math

import numpy as np
import pytest
from support.jobs import Mode, run_jobs
from support.values import Sparse

from cases.notation import op_case

FAR = 2**63 - 1
SHAPES = [(10**12,), (10**12, 10**6), (10**12, 10**12), (10**6, 10**7, 10**5)]


def entries_of(shape, seed):
    """Few coordinates are in use along each axis, so that lines hold several entries."""
    rng = np.random.default_rng(seed)
    used = [[0, 5, size // 3, size - 6, size - 1, *rng.integers(size, size=4)] for size in shape]
    positions = {tuple(int(rng.choice(each)) for each in used) for _ in range(50)}
    return dict(zip(sorted(positions), 1 + rng.permutation(len(positions)), strict=True))


def at(position, axis, coordinate):
    return (*position[:axis], coordinate, *position[axis + 1 :])


def summed(pairs):
    sums = collections.Counter()
    for position, value in pairs:
        sums[position] += value
    return sums


def cases_along(x, shape, axis):
    """Yields an op, its further operands, its attributes, and the result's entries and shape."""
    size, attributes = shape[axis], {"axis": axis}
    for start, stop, step in [(5, -1, 1), (0, FAR, 5), (FAR, -FAR, -1), (-1, 3, -5)]:
        taken = range(size)[start:stop:step]
        kept = {at(p, axis, taken.index(p[axis])): v for p, v in x.items() if p[axis] in taken}
        bounds = [np.array(start), np.array(stop)]
        yield "slice", bounds, attributes | {"step": step}, kept, at(shape, axis, len(taken))

    index = [-1, 5, 77, 0, size - 1]
    copies = [(p, j) for p in x for j, chosen in enumerate(index) if chosen % size == p[axis]]
    gathered = {at(p, axis, j): x[p] for p, j in copies}
    gathered_shape = at(shape, axis, len(index))
    yield "gather", [np.array(index)], attributes, gathered, gathered_shape
    again = [np.array(index), Sparse.of(gathered, gathered_shape)]
    sums = summed([*x.items(), *((p, x[p]) for p, _ in copies)])
    yield "scatter_add", again, attributes, sums, shape

    y = entries_of(shape, 1)
    both = x | {at(p, axis, p[axis] + size): v for p, v in y.items()}
    yield "concat", [Sparse.of(y, shape)], attributes, both, at(shape, axis, 2 * size)

    lines = collections.defaultdict(list)
    for position, value in x.items():
        lines[at(position, axis, 0)].append(value)
    best = {p: v for p, v in x.items() if v in sorted(lines[at(p, axis, 0)])[-2:]}
    yield "top_k", [], attributes | {"k": 2}, best, shape
    for name, function in [("sum", sum), ("max", max)]:
        reduced = {position: function(line) for position, line in lines.items()}
        yield name, [], {"axes": [axis], "keep_dims": True}, reduced, at(shape, axis, 1)


def other_cases(x, shape):
    yield "prune", [], {"threshold": 4}, {p: v for p, v in x.items() if v > 4}, shape
    twice = {(copy, *p): v for copy in (0, 1) for p, v in x.items()}
    yield "broadcast", [np.array([2, *shape])], {}, twice, (2, *shape)
    if len(shape) == 1:
        matrix = {(p[0], p[0] + 3): v for p, v in x.items()}
        yield "diagonal", [], {"offset": 3}, matrix, (shape[0] + 3,) * 2
    else:
        offset = next(p[-1] - p[-2] for p in x)
        on_it = {(*p[:-2], min(p[-2:])): v for p, v in x.items() if p[-1] - p[-2] == offset}
        length = min(shape[-2] + min(offset, 0), shape[-1] - max(offset, 0))
        yield "diagonal", [], {"offset": offset}, on_it, (*shape[:-2], length)
    if math.prod(shape) < FAR:
        folded = {divmod(int(np.ravel_multi_index(p, shape)), 1000): v for p, v in x.items()}
        yield "reshape", [np.array([-1, 1000])], {}, folded, (math.prod(shape) // 1000, 1000)


def jobs_for(shape):
    entries = entries_of(shape, 0)
    x = Sparse.of(entries, shape)
    cases = [case for axis in range(len(shape)) for case in cases_along(entries, shape, axis)]
    for name, more, attributes, wanted, wanted_shape in [*cases, *other_cases(entries, shape)]:
        yield op_case(name, [x, *more], [Sparse.of(wanted, wanted_shape)], attributes)
    if math.prod(shape) < FAR:
        place = np.ravel_multi_index(max(entries, key=entries.get), shape)
        yield op_case("argmax", [x], [np.array(place)])


@pytest.mark.sanitize
def test_empty_places_cost_nothing(sparse_run, device):
    jobs = [job for shape in SHAPES for job in jobs_for(shape)]
    run_jobs(sparse_run, jobs, Mode("in little memory", ("--memory-limit=1M",)))


def hybrid(blocks, shape=(10**9, 10**6)):
    coords = np.array(list(blocks), np.int64).reshape(-1, len(shape)).T
    values = np.array(list(blocks.values()), np.float32).reshape(-1, 2, 2)
    return Sparse(coords, values, (*shape, 2, 2))


def test_argmax_of_a_hybrid_costs_its_entries(sparse_run, device):
    far, block = (10**9 - 1, 7), (10**9 - 1) * 10**6 + 7
    places = [
        (hybrid({(0, 3): [1, 2, 3, 4], far: [1, 2, 9, 9]}), 4 * block + 2),
        (hybrid({(0, 3): [1, 9, 3, 9], far: [9, 2, 3, 4]}), 4 * 3 + 1),
        (hybrid({(0, 3): [1, 9, 3, 4], far: [1, 2, 3, np.nan]}), 4 * block + 3),
        # The first zero is in an absent block, or in a stored one before it.
        (hybrid({(0, 0): [-1, -2, -3, -4], (0, 2): [-1, 0, 0, 0]}), 4),
        (hybrid({(0, 0): [-1, -2, 0, -4], far: [-1, 0, 0, 0]}), 2),
        (hybrid({(0, 0): [-4, -3, -2, -1], (0, 1): [-4, -1, -3, -2]}, (1, 2)), 3),
        (hybrid({}), 0),
    ]
    jobs = [op_case("argmax", [x], [np.array(place)]) for x, place in places]
    run_jobs(sparse_run, jobs, Mode("in little memory", ("--memory-limit=1M",)))


def test_argmax_refuses_positions_beyond_64_bits(sparse_run):
    job = op_case("argmax", [hybrid({(0, 3): [1, 2, 3, 4]}, (2**31, 2**31))], [np.array(0)])
    message = sparse_run.error(job.text, *sparse_run.input_flags(job.inputs))
    assert "2147483648x2147483648x2x2" in message


def test_gradient_of_a_quotient_costs_the_entries_of_a_sparse_dout(sparse_run, device):
    size = 20_000
    x, y = np.full((size, 1), 6, np.float32), np.full((1, size), 2, np.float32)
    out = Sparse.of({(0, 3): 3, (5, 3): 3, (5, 7): 3}, (size, size))
    dx, dy = np.zeros_like(x), np.zeros_like(y)
    dx[[0, 5], 0], dy[0, [3, 7]] = [1 / 2, (2 + 4) / 2], [-(1 + 2) * 3 / 2, -4 * 3 / 2]
    job = op_case("divide_grad", [x, y, out, out.with_values(np.float32([1, 2, 4]))], [dx, dy])
    run_jobs(sparse_run, [job], Mode("in little memory", ("--memory-limit=2M",)))


def test_argmax_refuses_a_position_beyond_its_result_type(sparse_run, device):
    text = """func.func @main(%x: !sparse.coo<?x?xf32>) -> tensor<i32> {
      %y = sparse.argmax %x : (!sparse.coo<?x?xf32>) -> tensor<i32>
      return %y : tensor<i32>
    }"""
    assert sparse_run(text, "--input=100000x100000{(2, 7): 1}").stdout == "200007\n"
    assert "does not fit i32" in sparse_run.error(text, "--input=100000x100000{(50000, 7): 1}")
