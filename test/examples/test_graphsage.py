"""Sampled training learns, repeats to the bit, and does as well as training on the whole graph."""

import re

import numpy as np
import pytest
from support.graphsage import TEXT, train, write_graph


def test_learns_from_the_neighbours_and_repeats(sparse_run, device, tmp_path):
    folder = write_graph(tmp_path / "graph", 1e6)
    first, again = (train(sparse_run, folder, 300, 6, flags=[f"--threads={n}"]) for n in (1, 3))
    assert first == again
    assert first[1] > 0.8
    _, alone = train(sparse_run, folder, 300, 6, text=re.sub(r"k = \d+", "k = 0", TEXT))
    assert alone < 0.45


@pytest.mark.slow
def test_cora_is_learnt_as_well_as_from_the_whole_graph(sparse_run, device, data_dir):
    """With all 140 training nodes and all neighbours, a step is one on the whole graph."""

    def accuracy(batch, epochs, text):
        cora = data_dir / "graphs" / "cora"
        return np.mean([train(sparse_run, cora, batch, epochs, seed, text)[1] for seed in range(3)])

    whole = accuracy(140, 60, re.sub(r"k = \d+", "k = 2708", TEXT))
    assert whole > 0.79
    assert accuracy(70, 30, TEXT) > whole - 0.015
