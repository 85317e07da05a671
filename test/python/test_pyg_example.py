"""The stand-in for PyG's GATConv gives PyG's results, or refuses."""

import runpy
import sys

import pytest
import torch
from support.tool import CHECKOUT

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::DeprecationWarning")]


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(CHECKOUT / "examples" / "pyg" / "replace_layer.py"))


def test_example_agrees_with_pyg(example, device, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", f"--device={device}", "--nodes=200", "--repeats=1"])
    example["main"]()  # It exits if they differ.
    assert "after" in capsys.readouterr().out


def test_repeated_edges_loops_and_another_graph(example, device):
    torch.manual_seed(0)
    original = example["GATConv"](5, 3, heads=2).to(device)
    graphs = [torch.randint(nodes, (2, 40)).to(device) for nodes in (4, 4, 6)]
    ours = example["CompiledGATConv"](original, graphs[0], 4)
    for edge_index in graphs:
        x = torch.randn(edge_index.max() + 1, 5).to(device).requires_grad_()
        found, expected = (
            [y := layer(x, edge_index), *torch.autograd.grad(y.square().sum(), x)]
            for layer in (ours, original)
        )
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    "setting", [{"concat": False}, {"add_self_loops": False}, {"aggr": "mean"}, {"bias": False}]
)
def test_other_settings_are_refused(example, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        example["CompiledGATConv"](example["GATConv"](5, 3, **setting), torch.zeros(2, 0).long(), 4)
