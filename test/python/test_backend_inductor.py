"""PyG models train under the back end as users name it, with Inductor for the dense rest."""

from pathlib import Path


def test_a_model_trains_on_new_graphs_with_ddp_and_fsdp(run_python):
    assert run_python(Path(__file__).with_name("train_compiled.py")).count("agrees") == 5
