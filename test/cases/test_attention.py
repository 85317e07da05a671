"""Each way of writing attention out becomes the fused kernels, and keeps its meaning."""

import json
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest
from ops.attention import weigh
from ops.gradient import vjp_function
from ops.operands import hub_rows, uniform
from support import graph
from support.compare import assert_close, assert_same_bits
from support.jobs import OPTIMISED, UNOPTIMISED, Job, Mode, Pack
from support.tool import TOOL
from support.values import DTYPES, Sparse

from cases.notation import csr, f32, vjp_case

ALIASES = """
!graph = !sparse.csr<?x?xf32>
!edges = !sparse.csr<?x?x?xf32, dense_dims = 1>
!batch = !sparse.csr<?x?x?xf32>
!cube = tensor<?x?x?xf32>
!matrix = tensor<?x?xf32>
!vector = tensor<?xf32>
!scalar = tensor<f32>
!index = tensor<?xi64>
!int = tensor<i64>
"""


def leaky(x):
    return np.where(x > 0, x, 0.2 * x)


def additive(s, t):
    return leaky(s.T[..., :, None] + t.T[..., None, :])


def dot(q, k):
    return np.einsum("n...f,m...f->...nm", q, k)


@dataclass(frozen=True)
class Form:
    """`text` makes `%scores` from `%a` and the operands; `scores` gives them as [..., n, m]."""

    #: Names, and a letter for each dimension.
    operands: dict[str, str]
    text: str
    scores: object
    edges: str = "!edges"
    #: Whether the text also adds the values of `%a`.
    adds_graph: bool = False

    @property
    def values(self):
        return {"!edges": "mhg", "!graph": "mg", "!batch": "hmg"}[self.edges]


TERMS = {"s": "nh", "t": "mh"}
BY_ROW = """
%n = sparse.dim %s {axis = 0} : (!matrix) -> !int
%h = sparse.dim %s {axis = 1} : (!matrix) -> !int
%rows = sparse.reshape %s, %n, %h : (!matrix, !int, !int) -> tensor<?x1x?xf32>
"""
ACTIVATE = "%scores = sparse.leaky_relu %sum {slope = 0.2} : !edges"
WITH_HEADS = """
%kt = sparse.transpose %k {permutation = [2, 1, 0]} : !cube
%dots = sparse.masked_matmul %q, %kt, %a : (!cube, !cube, !graph) -> !edges
"""

FORMS = {
    "masked_terms": Form(
        TERMS,
        f"""{BY_ROW}
        %left = sparse.mask_as %rows, %a : (tensor<?x1x?xf32>, !graph) -> !edges
        %right = sparse.mask_as %t, %a : (!matrix, !graph) -> !edges
        %sum = sparse.add %right, %left : !edges
        {ACTIVATE}""",
        additive,
    ),
    "dense_terms": Form(
        TERMS,
        f"""{BY_ROW}
        %sum = sparse.add %rows, %t : (tensor<?x1x?xf32>, !matrix) -> !cube
        %all = sparse.leaky_relu %sum {{slope = 0.2}} : !cube
        %scores = sparse.mask_as %all, %a : (!cube, !graph) -> !edges""",
        additive,
    ),
    "gathered_terms": Form(
        TERMS,
        f"""%zero = arith.constant dense<0> : !int
        %both = sparse.indices %a : (!graph) -> tensor<2x?xi64>
        %i = sparse.gather %both, %zero : (tensor<2x?xi64>, !int) -> !index
        %second = sparse.slice %both, 1, 2 {{axis = 0}} : (tensor<2x?xi64>) -> tensor<1x?xi64>
        %j = sparse.reshape %second : (tensor<1x?xi64>) -> !index
        %left = sparse.gather %s, %i : (!matrix, !index) -> !matrix
        %right = sparse.gather %t, %j : (!matrix, !index) -> !matrix
        %values = sparse.add %left, %right : !matrix
        %sum = sparse.with_values %a, %values : (!graph, !matrix) -> !edges
        {ACTIVATE}""",
        additive,
    ),
    "terms_added_to_zeros": Form(
        {"s": "n", "t": "m"},
        """%zeros = sparse.full_like %a, 0.0 : !graph
        %left = sparse.add %zeros, %s {axis = 0} : (!graph, !vector) -> !graph
        %sum = sparse.add %left, %t : (!graph, !vector) -> !graph
        %scores = sparse.leaky_relu %sum {slope = 0.2} : !graph""",
        additive,
        "!graph",
    ),
    "terms_times_ones_with_edge_bias": Form(
        {"s": "n", "t": "m"},
        """%ones = sparse.full_like %a, 1.0 : !graph
        %left = sparse.multiply %ones, %s {axis = 0} : (!graph, !vector) -> !graph
        %right = sparse.multiply %t, %ones : (!vector, !graph) -> !graph
        %sum = sparse.add %left, %right : !graph
        %bent = sparse.leaky_relu %sum {slope = 0.2} : !graph
        %scores = sparse.add %bent, %a : !graph""",
        additive,
        "!graph",
        adds_graph=True,
    ),
    "dense_product": Form(
        {"q": "nf", "k": "mf"},
        """%kt = sparse.transpose %k : !matrix
        %dots = sparse.matmul %q, %kt : !matrix
        %all = sparse.divide %dots, 4.0 : !matrix
        %scores = sparse.mask_as %all, %a : (!matrix, !graph) -> !graph""",
        lambda q, k: dot(q, k) / 4,
        "!graph",
    ),
    "heads_with_learnt_scales": Form(
        {"q": "nhf", "k": "mhf", "c": "h"},
        f"""{WITH_HEADS}
        %small = sparse.multiply 0.25, %dots : !edges
        %scores = sparse.multiply %small, %c : (!edges, !vector) -> !edges""",
        lambda q, k, c: dot(q, k) * c[:, None, None] / 4,
    ),
    "heads_with_biases": Form(
        {"q": "nhf", "k": "mhf", "b": "mh", "c": "nmh"},
        f"""{WITH_HEADS}
        %small = sparse.multiply %dots, 0.25 : !edges
        %some = sparse.add %small, %b : (!edges, !matrix) -> !edges
        %scores = sparse.add %c, %some : (!cube, !edges) -> !edges""",
        lambda q, k, b, c: dot(q, k) / 4 + b.T[:, None] + c.transpose(2, 0, 1),
    ),
    "batch_with_one_mask": Form(
        {"q": "hnf", "k": "hfm"},
        """%dots = sparse.masked_matmul %q, %k, %a : (!cube, !cube, !graph) -> !batch
        %count = sparse.dim %q {axis = 2} : (!cube) -> !int
        %real = sparse.cast %count : (!int) -> !scalar
        %root = sparse.sqrt %real : !scalar
        %scores = sparse.divide %dots, %root : (!batch, !scalar) -> !batch""",
        lambda q, k: q @ k / q.shape[2] ** 0.5,
        "!batch",
    ),
}

SMALL = {"n": 9, "m": 13, "h": 3, "f": 5, "g": 7}, uniform(0.4)
WIDE = {"n": 20, "m": 1200, "h": 4, "f": 8, "g": 32}, hub_rows
TALL = (
    {"n": 1200, "m": 20, "h": 2, "f": 16, "g": 8},
    lambda rng, shape: hub_rows(rng, shape[::-1]).T,
)
DROPOUT = """
%seed = arith.constant dense<7> : !int
%weights = sparse.dropout %soft, %seed {{rate = 0.4, stream = 3}} : {edges}
"""


def job_of(form, workload, drops, order):
    """Gives the result and gradients, or the gradients and theirs. Checks only the result."""
    sizes, fill = workload
    rng = np.random.default_rng(0)

    def draw(letters):
        return rng.standard_normal([sizes[each] for each in letters], np.float32)

    mask = fill(rng, (sizes["n"], sizes["m"]))
    a = Sparse.at(mask, draw("nm"), "csr")
    *operands, v = (draw(letters) for letters in [*form.operands.values(), form.values])
    inputs = [*operands, v, a]
    arguments = [
        (f"%{name}", graph.type_of(value))
        for name, value in zip([*form.operands, "v", "a"], inputs, strict=True)
    ]
    type_, weights = graph.type_of(v), "%weights" if drops else "%soft"
    lines = [
        form.text,
        f"%soft = sparse.softmax %scores : {form.edges}",
        DROPOUT.format(edges=form.edges) * drops,
        f"%y = sparse.matmul {weights}, %v : ({form.edges}, {type_}) -> {type_}",
    ]
    results, wrt = [("%y", type_)], range(len(inputs) - 1)
    text = ALIASES + graph.function("op", arguments, lines, results)
    name = "main" if order == 1 else "first"
    first, arguments, results = vjp_function(
        name, "op", arguments, results, [type_], wrt, order == 1
    )
    text += first
    inputs.append(draw(form.values.replace("m", "n")))
    if order == 2:
        types = [each for _, each in results]
        text += vjp_function("main", "first", arguments, results, types, wrt, True)[0]
        inputs += [*operands, v]

    def check(results):
        scores = form.scores(*(each.astype(float) for each in operands))
        scores = scores + a.to_dense() * form.adds_graph
        formula = f"{'h' * (scores.ndim - 2)}nm,{form.values}->{form.values.replace('m', 'n')}"
        want = np.einsum(formula, weigh(scores, mask), v).astype(np.float32)
        assert_close(results[0], want, 1e-4, 1e-4)

    return Job(form.text, text, inputs, check if order == 1 and not drops else lambda _: None)


@pytest.mark.parametrize("name", FORMS)
def test_form_is_fused(name):
    command = [TOOL.with_name("sparse-opt"), "--sparse-autodiff"]
    text = job_of(FORMS[name], SMALL, True, 1).text
    lowered = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    assert "plan.attend_grad" in lowered
    assert not any(
        op in lowered for op in ("row_softmax", "plan.sddmm", "leaky_relu", "plan.dropout")
    )


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("workload", "drops", "order"),
    [(SMALL, False, 1), (SMALL, True, 2), (WIDE, False, 1), (WIDE, True, 1), (TALL, True, 1)],
    ids=["small", "second_derivatives", "wide", "wide_dropout", "tall_dropout"],
)
def test_fusion_keeps_results(sparse_run, device, workload, drops, order):
    jobs = [job_of(form, workload, drops, order) for form in FORMS.values()]
    pack = Pack(jobs)
    fused = pack.evaluate(sparse_run, Mode("poisoned", (), {"SPARSE_DEBUG_MEMORY": "1"}))
    for job, results, wanted in zip(
        jobs, fused, pack.evaluate(sparse_run, UNOPTIMISED), strict=True
    ):
        job.check(results)
        for got, want in zip(results, wanted, strict=True):
            assert_close(got, want, 0, 1e-4 * np.abs(want).max())


@pytest.mark.parametrize("element", ["f16", "bf16", "f64"])
def test_additive_scores_in_other_types(sparse_run, device, element):
    dtype = DTYPES[element]
    jobs = [job_of(FORMS["masked_terms"], each, True, 1) for each in (SMALL, WIDE, TALL)]

    def evaluate(name, mode):
        return Pack(
            [
                Job("", job.text.replace("f32", name), [x.astype(dtype) for x in job.inputs], None)
                for job in jobs
            ]
        ).evaluate(sparse_run, mode)

    tolerance = {"f16": 4e-3, "bf16": 3e-2, "f64": 1e-12}[element]
    for results, wanted in zip(
        evaluate(element, OPTIMISED), evaluate("f64", UNOPTIMISED), strict=True
    ):
        for got, want in zip(results, wanted, strict=True):
            assert_close(got.astype(float), want, 0, tolerance * np.abs(want).max())


def test_threads_change_no_bit(sparse_run):
    pack = Pack([job_of(FORMS["masked_terms"], each, True, 1) for each in (WIDE, TALL)])
    one, three = (pack.evaluate(sparse_run, Mode("", (f"--threads={n}",))) for n in (1, 3))
    for results, wanted in zip(one, three, strict=True):
        for got, want in zip(results, wanted, strict=True):
            assert_same_bits(got, want)


def test_gradients_of_a_row_masked_as_a_whole(sparse_run, device):
    """The bias swallows the scores, so both keys weigh a half. A log-sum-exp would make it 1."""
    ones, mask = f32([[1], [1]]), csr({(0, 0): 1, (0, 1): 1}, (1, 2))
    inputs = [f32([[1]]), ones, f32([[2], [4]]), mask, f32([-1e30, -1e30])]
    gradients = {2: ones / 2, 4: f32([-0.5, 0.5])}
    job = vjp_case("attention", inputs, f32([[3]]), f32([[1]]), gradients, {"key_bias": True})
    job.check(Pack([job]).evaluate(sparse_run, OPTIMISED)[0])


def test_nothing_is_stored_for_an_entry(sparse_run, device):
    """More heads must take far less further memory than one weight for each entry would."""
    nodes, peaks = 500, []
    for heads in (1, 17):
        sizes = {"n": nodes, "m": nodes, "h": heads, "g": 1}
        job = job_of(FORMS["masked_terms"], (sizes, uniform(1)), False, 1)
        inputs = sparse_run.input_flags(job.inputs)
        sparse_run(job.text, *inputs, "--benchmark=1", "--report=report.json", "--threads=1")
        peaks.append(json.loads((sparse_run.folder / "report.json").read_text())["peak_bytes"])
    assert peaks[1] - peaks[0] < 16 * nodes * nodes * 4 / 3


LAYERS_IN_A_LOOP = """
!rows = tensor<?x?xf64>
!mask = !sparse.csr<?x?xf64>
func.func private @loss(%x: !rows, %a: !mask) -> tensor<f64> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %last = scf.for %layer = %zero to %three step %one iter_args(%h = %x) -> !rows {
    %next = sparse.attention %h, %x, %h, %a : (!rows, !rows, !rows, !mask) -> !rows
    scf.yield %next : !rows
  }
  %bent = sparse.sin %last : !rows
  %loss = sparse.sum %bent : (!rows) -> tensor<f64>
  return %loss : tensor<f64>
}
func.func @main(%x: !rows, %a: !mask) -> tensor<f64> {
  %loss, %dx = sparse.grad @loss(%x, %a) {wrt = [0]} : (!rows, !mask) -> (tensor<f64>, !rows)
  %squares = sparse.square %dx : !rows
  %penalty = sparse.sum %squares : (!rows) -> tensor<f64>
  %both = sparse.add %loss, %penalty : tensor<f64>
  return %both : tensor<f64>
}
"""


def test_second_derivatives_through_a_loop(sparse_run, device):
    rng = np.random.default_rng(0)
    mask = Sparse.at(uniform(0.5)(rng, (6, 6)), np.ones((6, 6)), "csr")
    inputs = sparse_run.input_flags([rng.standard_normal((6, 3)), mask])
    sparse_run(LAYERS_IN_A_LOOP, *inputs, "--check-grad")


@pytest.mark.parametrize("name", FORMS)
def test_fusion_keeps_refusals(sparse_run, name):
    """Each dense operand in turn lacks the end of its first dimension."""
    job = job_of(FORMS[name], SMALL, False, 1)
    for position in range(len(FORMS[name].operands) + 1):
        inputs = [x[:-1] if i == position else x for i, x in enumerate(job.inputs)]
        assert "graph.mlir:" in sparse_run.error(job.text, *sparse_run.input_flags(inputs))
