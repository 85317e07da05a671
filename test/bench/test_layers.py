"""The benchmark's layers give the values and gradients of PyG, on awkward graphs."""

import functools
import importlib
import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from support.jobs import OPTIMISED, UNOPTIMISED
from support.tool import CHECKOUT, TOOL

sys.path.append(str(CHECKOUT))
layers = importlib.import_module("bench.cases.layers")
layer_graphs = importlib.import_module("bench.layer_graphs")

NODES = 23
#: Of the largest element of a result.
TOLERANCE = 1e-4
#: No multiple of any vector's length, nor is a head's quarter of it.
ODD_WIDTH = 44


def awkward_edges():
    """In no order. Node 0 is a hub, 18 only sends, 19 only receives, and 22 is isolated."""
    rng = np.random.default_rng(0)
    edges = [
        *rng.integers(18, size=(45, 2)).tolist(),
        *([source, 0] for source in rng.integers(18, size=40)),
        *[[18, 3], [4, 19], [5, 5], [6, 7], [6, 7]],
        # All that node 20 receives is one edge three times, and node 21 has a self loop alone.
        *[[8, 20]] * 3,
        [21, 21],
    ]
    return torch.tensor(rng.permutation(edges).T)


EDGES = {"awkward": awkward_edges(), "no_edges": torch.zeros(2, 0, dtype=torch.int64)}


def tolerance_of(result):
    # Some gradients are 0 but for rounding.
    return TOLERANCE * np.abs(result).max(initial=0.1)


@functools.cache
def problem(layer, edges, width):
    """Our inputs, and PyG's results in 64 bits. No rounding brings them across a kink or a tie."""
    for seed in range(20):
        torch.manual_seed(seed)
        instance = layers.Instance(layer, EDGES[edges], NODES, width)
        inputs = [each.numpy().copy() for each in instance.our_inputs()]
        instance.module.double()
        instance.cotangents = [each.double() for each in instance.cotangents]
        features = [each.detach().double() for each in instance.features]
        noise = [1e-5 * torch.randn_like(each) for each in features]
        runs = []
        for sign in (0, 1, -1):
            moved = zip(features, noise, strict=True)
            instance.features = [(each + sign * step).requires_grad_() for each, step in moved]
            results = instance.step(instance.module, instance.edges)
            runs.append([each.detach().numpy() for each in results])
        # Where the layer is smooth, the middle run lies halfway between the others.
        if all(
            np.abs(above + below - 2 * want).max(initial=0) < tolerance_of(want) / 4
            for want, above, below in zip(*runs, strict=True)
        ):
            return inputs, [each.astype(np.float32) for each in runs[0]]
    raise AssertionError(f"every draw of {layer} lies at a kink")


@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
@pytest.mark.parametrize("sizes", ["sized", "unsized"])
@pytest.mark.parametrize("edges", EDGES)
@pytest.mark.parametrize("layer", layers.LAYERS)
def test_equals_pyg(sparse_run, device, layer, edges, sizes, mode):
    text, width = layer_graphs.text_of(layer), layers.WIDTH
    if sizes == "unsized":
        text, width = layer_graphs.without_sizes(text), ODD_WIDTH
    inputs, wanted = problem(layer, edges, width)
    results = sparse_run.evaluate(text, inputs, [".npy"] * len(wanted), *mode.flags, env=mode.env)
    for position, (got, want) in enumerate(zip(results, wanted, strict=True)):
        message = f"result {position}"
        np.testing.assert_allclose(got, want, 0, tolerance_of(want), False, message, strict=True)


@pytest.mark.slow
def test_rows_agree_and_report_memory_and_their_mean(tmp_path):
    figures = tmp_path / "figures.json"
    flags = ["--rows=edges/*", "--graphs=rmat6", "--budget=1", "--threads=1", "--no-compiled"]
    command = [sys.executable, "-m", "bench", *flags, f"--json={figures}", f"--sparse-run={TOOL}"]
    printed = subprocess.check_output(command, cwd=CHECKOUT, text=True)
    run = json.loads(figures.read_text())
    results = {row["name"]: row["workloads"][0] for row in run["rows"]}
    assert [result["problems"] for result in results.values()] == [[]] * 11
    ratios = [row["ratios"]["fastest"] for row in run["rows"] if "weighted" not in row["name"]]
    assert run["mean_of_layers"] == pytest.approx(np.prod(ratios) ** (1 / 9))
    assert "Geometric mean of the nine layers" in printed

    # The result has 64 nodes. Eager PyG also holds the sources' rows, before and after weighting.
    result, rows = results["edges/weighted_sum_forward"], 64 * 128 * 4
    peers = {peer["name"]: peer["peak_bytes"] for peer in result["peers"]}
    assert rows <= result["peak_bytes"] < result["report"]["peak_bytes"] - rows
    assert peers["PyG edge index"] > 10 * rows > peers["PyG sparse adjacency"] >= rows
    assert "our own ops" in peers


@pytest.mark.slow
def test_a_model_of_three_layers_is_timed():
    flags = ["models", "--layers=gine", "--rounds=1", f"--tool={TOOL}"]
    command = [sys.executable, "-m", "bench.compile_time", *flags]
    printed = subprocess.check_output(command, cwd=CHECKOUT, text=True)
    name, *times = printed.splitlines()[2].split("|")[1:4]
    assert name == " `gine` "
    assert min(map(float, times)) > 0
