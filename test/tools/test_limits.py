"""What is too large or too deep is refused with its cause, before memory is taken for it."""

import json
import re

import pytest
from support.files import identity

MATRIX = "!sparse.coo<?x?xf32>"


def applying(op, result, argument=MATRIX):
    return f"""func.func @main(%a: {argument}) -> {result} {{
      %b = sparse.{op} : ({argument}) -> {result}
      return %b : {result}
    }}"""


@pytest.mark.parametrize(
    ("graph", "literal", "message"),
    [
        (
            applying("to_dense %a", "tensor<?x?xf32>"),
            "1000000x1000000{(0, 0): 1}",
            r"graph.mlir:2:.*to_dense: .*needs 3.6 TiB",
        ),
        (
            applying("to_dense %a", "tensor<?x?xf32>"),
            f"{2**40}x{2**40}{{}}",
            rf"graph.mlir:2:.*to_dense: .*{2**40}x{2**40}",
        ),
        (
            applying("convert %a", "!sparse.csr<?x?xf32>"),
            f"{2**50}x2{{}}",
            r"graph.mlir:3:.*needs 8.0 PiB",
        ),
        (
            applying("eye %a", "tensor<?x?xf32>", "tensor<2xi64>"),
            f"[3, {2**61}]",
            r"graph.mlir:2:.*eye: .*needs .* EiB",
        ),
        (identity("tensor<?x?xf32>"), "1000000x1000000{}", r"input 1: .*needs 3.6 TiB"),
        (identity(f"tensor<{'1x' * 13}f32>"), "1", r"graph.mlir:1:.*rank.*12"),
        (identity("tensor<f32>"), "[" * 100_000, "nested deeper than the highest rank, 12"),
        ("module {" * 100_000, "1", "graph.mlir:1: error: brackets are nested more than 200 deep"),
    ],
    ids=range(8),
)
def test_too_large_or_too_deep(sparse_run, device, graph, literal, message):
    assert re.search(message, sparse_run.error(graph, f"--input={literal}"))


def test_a_huge_shape_with_few_entries_costs_little(sparse_run, device):
    graph = applying("transpose %a", MATRIX)
    flags = [f"--input={2**60}x{2**61}{{(5, {2**60}): 3}}", "--benchmark=1", "--report=r.json"]
    assert sparse_run(graph, *flags).stdout == f"{2**61}x{2**60}{{({2**60}, 5): 3}}\n"
    assert json.loads((sparse_run.folder / "r.json").read_text())["peak_bytes"] < 2**20
