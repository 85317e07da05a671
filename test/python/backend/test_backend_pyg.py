"""What PyG's users rely on, beside the values of its layers."""

import copy

import pytest
import torch
from support.backend import NODES, WIDTH, compiled, inputs, outcome

# PyG 2.8 calls this on import; PyTorch 2.16 no longer has it.
vars(torch.jit).setdefault("script", lambda definition: definition)
from torch_geometric import EdgeIndex, nn  # noqa: E402


@pytest.mark.parametrize("is_sorted", [False, True])
def test_an_edge_index_is_taken_over(is_sorted, device):
    x, _, s, t = inputs(device)
    edges = EdgeIndex(torch.stack([s, t]), sparse_size=(NODES, NODES))
    edges = edges.sort_by("row")[0] if is_sorted else edges
    layer = nn.GATv2Conv(WIDTH, 4, 2, add_self_loops=False).to(x)
    ours, report = compiled(layer, fullgraph=True)
    torch.testing.assert_close(outcome(ours, (x, edges)), outcome(layer, (x, edges.as_tensor())))
    assert (len(report.regions), report.left) == (1, [])


class Network(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.attend = nn.GATv2Conv(width, width // 4, 4, add_self_loops=False)
        self.average = nn.SAGEConv(width, width)
        self.largest = nn.EdgeConv(torch.nn.Linear(2 * width, width))

    def forward(self, x, edges):
        return self.largest(self.average(self.attend(x, edges).relu(), edges).relu(), edges)


def test_two_trainings_give_the_same_bits(device):
    """Hubs make the order of sums matter, which PyTorch's own scatters leave open on a GPU."""
    nodes, count = (500, 8000) if device == "cpu" else (20_000, 300_000)
    start, x = Network(32).to(device), torch.randn(nodes, 32, device=device)
    graphs = [(torch.rand(2, count, device=device) ** 4 * nodes).long() for _ in range(2)]

    def train():
        model = copy.deepcopy(start)
        forward, _ = compiled(model)
        optimizer = torch.optim.Adam(model.parameters(), 1e-2)
        for edges in graphs * 4:
            optimizer.zero_grad()
            (forward(x, edges) - x).square().mean().backward()
            optimizer.step()
        return list(model.parameters())

    first, second = train(), train()
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    assert not any(map(torch.equal, first, start.parameters()))
