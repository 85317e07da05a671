"""`sample_neighbors` is uniform, and costs what it draws, whatever the graph is."""

import json
import math

import numpy as np
import pytest
from ops.sampling import sample_neighbors
from scipy import stats
from support.compare import expect
from support.jobs import Job, Mode, run_jobs
from support.values import Sparse

# A sound sampler passes each check but for one seed in this many.
ODDS = 1e6
SEED = np.array(20_240_229)


def graph_text(k, layout="csr"):
    return f"""
    !a = !sparse.{layout}<?x?xf32>
    !nodes = tensor<?xi64>
    func.func @main(%a: !a, %nodes: !nodes, %seed: tensor<i64>) -> (!a, !nodes) {{
      %block, %sources = sparse.sample_neighbors %a, %nodes, %seed {{k = {k}}}
          : (!a, !nodes, tensor<i64>) -> (!a, !nodes)
      return %block, %sources : !a, !nodes
    }}"""


def equal_rows(count, length):
    """Each of `count` rows has the columns below `length`, and those for values."""
    rows, columns = np.divmod(np.arange(count * length), length)
    size = max(count, length)
    return Sparse(np.array([rows, columns]), columns.astype("f"), (size, size), "csr")


def assert_even(counts):
    assert stats.chisquare(counts).pvalue > 1 / ODDS, counts


def subsets_job(length, k, rows):
    def check(results):
        drawn = results[0].values.astype(int).reshape(rows, k)
        subsets, counts = np.unique(np.sort(drawn), axis=0, return_counts=True)
        assert (np.diff(subsets) > 0).all(), "an entry was drawn twice"
        assert len(subsets) == math.comb(length, k)
        assert_even(counts)

    inputs = [equal_rows(rows, length), np.arange(rows), SEED]
    return Job(f"{k} of {length}", graph_text(k), inputs, check)


def test_all_subsets_are_equally_likely(sparse_run, device):
    sizes = [(2, 1, 9000), (7, 3, 20_000), (6, 5, 9000), (34, 32, 14_000), (35, 33, 14_000)]
    run_jobs(sparse_run, [subsets_job(*each) for each in sizes])


MANY_SEEDS = """
!a = !sparse.csr<?x?xf32>
!counts = tensor<?x?xf32>
func.func @main(%a: !a, %nodes: tensor<?xi64>, %zeros: !counts) -> !counts {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 3000 : index
  %one = arith.constant dense<1.0> : tensor<f32>
  %total = scf.for %i = %c0 to %end step %c1 iter_args(%counts = %zeros) -> !counts {
    %seed = sparse.cast %i : (index) -> tensor<i64>
    %first:2 = sparse.sample_neighbors %a, %nodes, %seed {k = 1}
        : (!a, tensor<?xi64>, tensor<i64>) -> (!a, tensor<?xi64>)
    %second:2 = sparse.sample_neighbors %a, %nodes, %seed {OTHER}
        : (!a, tensor<?xi64>, tensor<i64>) -> (!a, tensor<?xi64>)
    %rows = sparse.gather %counts, %first#1 : (!counts, tensor<?xi64>) -> !counts
    %zero = sparse.full_like %rows, 0.0 : !counts
    %row = sparse.scatter_add %zero, %second#1, %one {axis = 1}
        : (!counts, tensor<?xi64>, tensor<f32>) -> !counts
    %next = sparse.scatter_add %counts, %first#1, %row
        : (!counts, tensor<?xi64>, !counts) -> !counts
    scf.yield %next : !counts
  }
  return %total : !counts
}"""


def test_seeds_streams_and_fan_outs_draw_independently(sparse_run, device):
    """The last node has the others for neighbours. Its two draws are counted in pairs."""
    star = Sparse.of({(5, column): 1 for column in range(5)}, (6, 6), layout="csr")
    inputs = [star, np.array([5]), np.zeros((6, 6), "f")]

    def check(results):
        assert results[0][5, 5] == 3000
        assert_even(results[0][:5, :5].ravel().astype(float))

    others = ["k = 1, stream = 1", "k = 2"]
    run_jobs(sparse_run, [Job(o, MANY_SEEDS.replace("OTHER", o), inputs, check) for o in others])


def exact_job(a, nodes, k):
    check = expect(*sample_neighbors(a, nodes, SEED, k))
    return Job(f"{k} from {a.shape}", graph_text(k, a.layout), [a, nodes, SEED], check)


@pytest.mark.sanitize
def test_a_vast_graph_costs_no_memory(sparse_run, device):
    """Its nodes lie in clusters of all scales, so that they share every level of the trie."""
    rng, jobs = np.random.default_rng(0), []
    for bits in (17, 30, 45, 62):
        ids = np.unique(rng.integers(2**bits, size=300) >> rng.integers(bits, size=300))
        ids = np.union1d(ids, 2**bits - 1 - ids)
        coords = ids[np.array(np.nonzero(rng.random((len(ids), len(ids))) < 0.08))]
        a = Sparse(coords, rng.standard_normal(coords.shape[1], np.float32), (2**bits, 2**bits))
        jobs += [exact_job(a, rng.permutation(ids)[:40], k) for k in (3, 33)]
    run_jobs(sparse_run, jobs, Mode("limited", ("--memory-limit=16M",)))


@pytest.fixture(scope="module")
def hubs():
    """Two full rows among empty ones."""
    rows, columns = np.divmod(np.arange(2_000_000), 1_000_000)
    return Sparse(np.array([rows + 7, columns]), columns.astype("f"), (10**6, 10**6), "csr")


@pytest.mark.parametrize("threads", [1, 3])
def test_hubs_and_empty_rows(sparse_run, device, hubs, threads):
    nodes = np.array([999_999, 8, 0, 7])
    jobs = [exact_job(hubs, nodes, k) for k in (10, 40_000)]
    run_jobs(sparse_run, jobs, Mode("threads", (f"--threads={threads}",)))


def test_a_hub_costs_no_memory(sparse_run, device, hubs):
    inputs = sparse_run.input_flags([hubs, np.array([7, 8]), SEED])

    def peak_bytes(k):
        sparse_run(graph_text(k), *inputs, "--benchmark=1", "--report=report.json")
        return json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"]

    assert peak_bytes(100) - peak_bytes(0) < 100_000
    assert peak_bytes(0) < 2_000_000 * 8 * 1.13 + 1_000_001 * 4 * 1.13 + 100_000


def test_errors_name_their_cause_and_place(sparse_run, device, hubs):
    def error(nodes):
        inputs = sparse_run.input_flags([hubs, np.array(nodes), SEED])
        message = sparse_run.error(graph_text(10**9), *inputs, "--memory-limit=80M")
        assert message.startswith("graph.mlir:5:")
        assert "sparse.sample_neighbors" in message
        return message

    assert "out of memory" in error([7, 8])
    assert "7 is at the positions 0 and 1" in error([7] * 100_000)


def test_a_pattern_gives_a_pattern(sparse_run, device):
    text = """
    !p = !sparse.pattern<csr, ?x?>
    func.func @main(%a: !sparse.csr<?x?xf32>, %nodes: tensor<?xi64>, %seed: tensor<i64>)
        -> (tensor<2x?xi64>, tensor<?xi64>) {
      %p = sparse.pattern %a : (!sparse.csr<?x?xf32>) -> !p
      %block, %sources = sparse.sample_neighbors %p, %nodes, %seed {k = 3}
          : (!p, tensor<?xi64>, tensor<i64>) -> (!p, tensor<?xi64>)
      %edges = sparse.indices %block : (!p) -> tensor<2x?xi64>
      return %edges, %sources : tensor<2x?xi64>, tensor<?xi64>
    }"""
    inputs = [equal_rows(20, 12), np.array([15, 3, 4]), SEED]
    block, sources = sample_neighbors(*inputs, 3)
    run_jobs(sparse_run, [Job("pattern", text, inputs, expect(block.coords, sources))])
