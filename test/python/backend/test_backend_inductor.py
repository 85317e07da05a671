"""PyG models train under the back end as users name it, with Inductor for the dense rest."""

from pathlib import Path


def test_a_model_trains_on_new_graphs_with_ddp_fsdp_and_cuda_graphs(run_python, device):
    printed = run_python(Path(__file__).with_name("train_compiled.py"), device)
    assert printed.count("agrees") == (7 if device == "cpu" else 2)
