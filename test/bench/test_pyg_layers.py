"""PyG's layers give eager's values and gradients under our back end of `torch.compile`."""

import importlib
import sys

import pytest
from support.tool import CHECKOUT, IS_SANITIZED

if IS_SANITIZED:
    pytest.skip("that build has no Python package", allow_module_level=True)
sys.path.append(str(CHECKOUT))
pyg_layers = importlib.import_module("bench.pyg_layers")
convolutions = pyg_layers.convolutions

#: One of each kind. `scripts/bench pyg_layers --only-check` runs them all, which takes minutes.
SAMPLE = "GCNConv GATConv PNAConv TransformerConv RGCNConv HeteroConv PointTransformerConv"


def test_the_benchmark_lists_every_layer():
    listed = {*convolutions.LAYERS, *convolutions.NEED_PACKAGES, "MessagePassing"}
    assert listed == set(convolutions.nn.conv.__all__)


@pytest.mark.parametrize("name", SAMPLE.split())
def test_a_layer_is_taken_over_and_right(name, device):
    error, report = pyg_layers.check(name, device)
    assert error < pyg_layers.TOLERANCE
    assert any("segment_reduce" in region.graph for region in report.regions)
