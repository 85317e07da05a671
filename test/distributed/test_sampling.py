"""Sampled training with each batch shared out: the ranks give the results of one process."""

import numpy as np
import pytest
from support.graphsage import TEXT, train, write_graph
from support.values import Sparse

WITHOUT_DROPOUT = TEXT.replace("rate = 0.5", "rate = 0.0")
SPLIT_FEATURES = WITHOUT_DROPOUT.replace(
    "@main(%a: !graph, %x: !dense,", "@main(%a: !graph, %x: !dense {sparse.shard = 0},"
)

# Then every rank samples the whole batch, and takes a share of the sources.
WHOLE_SEEDS = SPLIT_FEATURES.replace("!nodes {sparse.shard = 0}", "!nodes")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has 201 nodes to train on, so that the last batch of 50 leaves ranks without a seed."""
    return write_graph(tmp_path_factory.mktemp("graph"), 100_500)


@pytest.mark.parametrize(
    "text", [WITHOUT_DROPOUT, SPLIT_FEATURES, WHOLE_SEEDS], ids=["seeds", "both", "features"]
)
def test_ranks_agree_with_one_process(sparse_run, on_ranks, device, folder, text):
    assert text != TEXT
    got, want = (train(run, folder, 50, 4, text=text) for run in (on_ranks(3), sparse_run))
    np.testing.assert_allclose(got[0], want[0], rtol=1e-4)
    assert got[1] == pytest.approx(want[1], abs=0.002)


def test_ranks_learn_with_dropout(on_ranks, device, folder):
    assert train(on_ranks(2), folder, 67, 30)[1] > 0.6


def on_sample(line, result="tensor<?xf32>"):
    return f"""
    !a = !sparse.csr<?x?xf32>
    !nodes = tensor<?xi64>
    func.func @main(%a: !a, %x: tensor<?xf32>, %seeds: !nodes {{sparse.shard = 0}}) -> {result} {{
      %seed = arith.constant dense<1> : tensor<i64>
      %block, %sources = sparse.sample_neighbors %a, %seeds, %seed {{k = 2}}
          : (!a, !nodes, tensor<i64>) -> (!a, !nodes)
      %h = sparse.gather %x, %sources : (tensor<?xf32>, !nodes) -> tensor<?xf32>
      {line}
      return %y : {result}
    }}"""


AGGREGATED = on_sample("%y = sparse.matmul %block, %h : (!a, tensor<?xf32>) -> tensor<?xf32>")


@pytest.mark.parametrize(
    ("text", "seeds", "message"),
    [
        (AGGREGATED, [4, 1, 2, 4], "4 is at the positions 0 and 3"),
        (AGGREGATED, [4, 1, 2, 5], "node 5 at position 3"),
        (AGGREGATED.replace("%a: !a", "%a: !a {sparse.shard = 0}"), [0], "the whole graph"),
        (on_sample("%y = sparse.negate %h : tensor<?xf32>"), [0], "a sample of its own"),
        (
            on_sample("%y = sparse.sum %h : (tensor<?xf32>) -> tensor<f32>", "tensor<f32>"),
            [0],
            "a sample of its own",
        ),
        (on_sample("%y = sparse.slice %h, 0, 2 : tensor<?xf32>"), [0], "the `dim` of a block"),
    ],
    ids=["repeat", "range", "graph", "result", "sum", "slice"],
)
def test_what_would_differ_from_one_process_is_refused(on_ranks, text, seeds, message):
    run = on_ranks(2)
    full = Sparse.at(np.ones((5, 5), bool), np.ones((5, 5), "f"), "csr")
    assert message in run.error(text, *run.input_flags([full, np.ones(5, "f"), np.array(seeds)]))
