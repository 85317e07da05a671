import pytest
import torch


@pytest.fixture(autouse=True)
def _start_afresh():
    torch.compiler.reset()
    torch.manual_seed(0)
