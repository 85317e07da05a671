"""`--output=a.png` and `--sparse-draw`."""

import re
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import PIL.Image
import pytest
from support.files import convert, identity, refusal
from support.tool import CHECKOUT, run_tool

MATRIX = "!sparse.coo<?x?xf32>"


def picture(sparse_run, literal, type_):
    """Without its frame."""
    (path,) = convert(sparse_run, [(literal, type_, "a.png")])
    return np.asarray(PIL.Image.open(path))[1:-1, 1:-1]


@pytest.mark.parametrize(
    ("literal", "type_", "stored"),
    [
        ("2x3{(0, 1): 0, (1, 2): 7}", MATRIX, [[0, 1, 0], [0, 0, 1]]),
        ("2x1x2{(1, 0, 0)}", "!sparse.pattern<csr, ?x?x?>", [[0, 0], [1, 0]]),
        ("3x2{(1): [5, 7]}", "!sparse.coo<?x?xf32, dense_dims = 1>", [[0, 1, 0]]),
        ("[[0, 2], [3, 0]]", "tensor<?x?xi32>", [[0, 1], [1, 0]]),
        ("0x2{}", MATRIX, [[0, 0]]),
    ],
)
def test_a_small_pattern_has_a_square_for_each_entry(sparse_run, literal, type_, stored):
    wanted = np.kron(255 - 255 * np.array(stored), np.ones((32, 32)))
    np.testing.assert_array_equal(picture(sparse_run, literal, type_), wanted)


def test_every_entry_of_a_huge_pattern_shows(sparse_run):
    size = 2**62
    crowd = ", ".join(f"(0, {column}): 1" for column in range(50))
    literal = f"{size}x{size}{{{crowd}, ({size - 1}, {size // 2}): 1}}"
    image = picture(sparse_run, literal, MATRIX)
    assert image.shape == (1024, 1024)
    assert np.argwhere(image < 255).tolist() == [[0, 0], [1023, 512]]
    assert image[0, 0] < image[1023, 512] < 200


def test_a_flat_matrix_keeps_some_height(sparse_run):
    image = picture(sparse_run, "2x1000000{(1, 999999): 1}", MATRIX)
    assert np.argwhere(image < 255).tolist() == [[row, 1023] for row in range(16, 32)]


def test_pictures_that_cannot_be(sparse_run):
    assert "scalar" in sparse_run.error(identity("tensor<f32>"), "--input=1", "--output=a.png")
    picture(sparse_run, "[[1]]", MATRIX)
    assert "written, but not read" in refusal(sparse_run, "a.png", MATRIX)


def render(tmp_path, graph, *passes):
    """The texts of each node and cluster that Graphviz makes, with its fill."""
    drawing = run_tool("sparse-opt", graph, *passes, "--sparse-draw", cwd=tmp_path).stdout
    svg = subprocess.run(["dot", "-Tsvg"], input=drawing.encode(), capture_output=True, check=True)
    assert not svg.stderr
    groups = ET.fromstring(svg.stdout).iterfind(".//{*}g/{*}g")
    return [
        (group.find("{*}path").get("fill"), [text.text for text in group.iterfind("{*}text")])
        for group in groups
        if group.get("class") != "edge"
    ]


def test_pattern_work_is_coloured_apart(tmp_path):
    passes = ["--sparse-inline", "--sparse-autodiff", "--sparse-hoist", "--sparse-fuse"]
    nodes = render(tmp_path, CHECKOUT / "examples/gcn/train.mlir", *passes)
    plans = {fill for fill, texts in nodes if texts and texts[0].startswith("plan.")}
    kernels = {fill for fill, texts in nodes if texts and re.match("spmm|gemm|fused", texts[0])}
    assert len(plans) == len(kernels) == 1
    assert plans != kernels


def test_a_name_stays_text(tmp_path):
    name = r'a"]; b [label="<i>&lt;\N'
    written = name.replace("\\", r"\5C").replace('"', r"\22")
    (tmp_path / "odd.mlir").write_text(identity("tensor<f32>").replace("main", f'"{written}"'))
    assert [f"@{name}"] in [texts for _, texts in render(tmp_path, "odd.mlir")]
