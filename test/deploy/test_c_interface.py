"""Libraries from sparse-compile, called through the C interface."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.files import assert_same
from support.tool import CHECKOUT, IS_SANITIZED, run_tool
from support.values import DTYPES, Sparse

from deploy.capi import CError, Context, load_module, runtime

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="Python cannot load a library built with ASan")

GRAPH = """\
!a = !sparse.csr<?x?xf32>
!x = tensor<?x2xf32>
!hybrid = !sparse.coo<?x3xf64, dense_dims = 1>
func.func private @loss(%a: !a, %x: !x) -> tensor<f32> {
  %h = sparse.matmul %a, %x : (!a, !x) -> !x
  %t = sparse.tanh %h : !x
  %l = sparse.sum %t : (!x) -> tensor<f32>
  return %l : tensor<f32>
}
func.func @step(%a: !a, %x: !x) -> (tensor<f32>, !a) {
  %l, %da = sparse.grad @loss(%a, %x) {wrt = [0]} : (!a, !x) -> (tensor<f32>, !a)
  return %l, %da : tensor<f32>, !a
}
func.func @same(%h: !hybrid, %x: !x) -> (!hybrid, !x, !x) {
  %y = sparse.negate %x : !x
  return %h, %x, %y : !hybrid, !x, !x
}
func.func @scalars(%a: bf16, %b: f16, %p: !sparse.pattern<coo, ?x?>) -> (bf16, f16, tensor<i64>) {
  %c = arith.mulf %a, %a : bf16
  %d = arith.mulf %b, %b : f16
  %n = sparse.nnz %p : (!sparse.pattern<coo, ?x?>) -> tensor<i64>
  return %c, %d, %n : bf16, f16, tensor<i64>
}
"""
RANDOM = np.random.default_rng(5)
A = Sparse.at(RANDOM.random((40, 30)) < 0.2, RANDOM.normal(size=(40, 30)).astype("f"), "csr")
X = RANDOM.normal(size=(30, 2)).astype("f")


def compile_graph(folder, graph, *flags, status=0, env=None):
    (folder / "graph.mlir").write_text(graph)
    return run_tool("sparse-compile", "graph.mlir", *flags, cwd=folder, status=status, env=env)


@pytest.fixture
def module(tmp_path, device):
    compile_graph(tmp_path, GRAPH, "-o", "libdemo.so", f"--device={device}")
    return load_module(tmp_path / "libdemo.so", "demo")


def check_step(context, module, a_value, a):
    results = context.call(module, "step", [a_value, context.create(X)], 2)
    loss, gradient = map(context.read, results)
    hidden = np.tanh(a.to_dense().astype("d") @ X)
    np.testing.assert_allclose(loss, hidden.sum(), atol=1e-4)
    np.testing.assert_array_equal(gradient.coords, a.coords)
    np.testing.assert_allclose(gradient.values, ((1 - hidden**2) @ X.T)[a.mask], atol=1e-5)


def test_gradients_with_new_values_and_on_several_threads(module, device):
    def work(scale):
        context = Context(device)
        first, scaled = context.create(A), A.with_values(A.values * scale)
        check_step(context, module, first, A)
        check_step(context, module, context.with_values(first, scaled.values), scaled)
        runtime().sparse_context_destroy(context.handle)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [2, 3, 4]))


def test_entries_may_be_in_any_order_and_layout(module, device):
    context = Context(device)
    halves = Sparse(np.tile(A.coords[:, ::-1], 2), np.tile(A.values[::-1] / 2, 2), A.shape)
    check_step(context, module, context.create(halves), A)


def test_new_values_never_meet_other_entries_than_the_first(module, device):
    context = Context(device)
    backwards = context.create(Sparse(A.coords[:, ::-1].copy(), A.values[::-1].copy(), A.shape))
    with pytest.raises(CError, match="unsorted or repeated"):
        context.with_values(backwards, A.values[::-1].copy())
    shown = context.read(backwards)
    check_step(context, module, context.with_values(backwards, shown.values), A)


def test_buffers_are_neither_written_nor_kept(module, device):
    context = Context(device)
    hybrid, x = Sparse(np.array([[0, 4]]), np.arange(6.0).reshape(2, 3), (5, 3)), X.copy()
    arguments = [context.create(hybrid), context.create(x)]
    results = context.call(module, "same", arguments, 3)
    np.testing.assert_array_equal(x, X)
    for argument in arguments:
        runtime().sparse_value_release(argument)
    wanted = [Sparse(hybrid.coords.copy(), hybrid.values.copy(), (5, 3)), X, -X]
    for array in context.borrowed:
        array[...] = 0
    for result, want in zip(results, wanted, strict=True):
        assert_same(context.read(result), want)


def test_scalars_and_patterns(module, device):
    context = Context(device)
    numbers = [context.create(np.array(1.5, DTYPES[name])) for name in ("bf16", "f16")]
    for pattern in (context.create(A), context.create(A, is_pattern=1, values=None)):
        results = context.call(module, "scalars", [*numbers, pattern], 3)
        assert [float(context.read(result)) for result in results] == [2.25, 2.25, A.nnz]


def test_refusals(module, device):
    context = Context(device)
    a, x = context.create(A), context.create(X)
    outside = Sparse(np.array([[0], [30]]), np.ones(1, "f"), A.shape)
    for action, words in [
        (lambda: context.create(outside), "30"),
        (lambda: context.create(A, rank=13), "rank from 2 to 12, found 13"),
        (lambda: context.create(A, dtype=99), "dtype"),
        (lambda: context.create(A, index_dtype=0), "index_dtype"),
        (lambda: context.create(A, nnz=A.nnz - 1), "offsets"),
        (lambda: context.create(X, values=None), "values are NULL"),
        (lambda: context.create(X, shape=(-1, 2)), "negative"),
        (lambda: context.create(X, shape=(2**62, 2**62)), "63|overflow|too"),
        (lambda: context.with_values(x, X), "expected a sparse value"),
        (lambda: context.call(module, "stpe", [a, x], 2), "did you mean 'step'"),
        (lambda: context.call(module, "step", [a], 2), r"cannot call @step\(.*1 argument "),
        (lambda: context.call(module, "step", [x, x], 2), "graph.mlir:10.*argument 1.*30x2xf32"),
        (lambda: context.call(module, "step", [a, context.create(X[1:])], 2), "graph.mlir:5:"),
        (lambda: context.call(module, "step", [a, None], 2), "graph.mlir:5:"),
        (lambda: Context("abacus"), "unknown device"),
    ]:
        with pytest.raises(CError, match=words):
            action()
    check_step(context, module, a, A)


def test_a_library_knows_its_device(tmp_path):
    graph = "func.func @main(%x: tensor<?x2xf32>) { return }"
    compile_graph(tmp_path, graph, "-o", "gpu.so", "--device=cuda")
    context = Context("cpu")
    with pytest.raises(CError, match="compiled for cuda; compile it with --device=cpu"):
        context.call(load_module(tmp_path / "gpu.so", "gpu"), "main", [context.create(X)], 0)


def test_any_function_name_gives_a_header_for_c_and_cpp(tmp_path):
    name = r'"*/ \22 ??/\0A#error é"'
    graph = (
        f"func.func @{name}() {{ return }}\nfunc.func @int(%x: f32) -> f32 {{ return %x : f32 }}"
    )
    compile_graph(tmp_path, graph, "-o", "2-odd.o")
    (tmp_path / "use.c").write_text('#include "2-odd.h"\nvoid *address = (void *)_2_odd_int;\n')
    for language in (["-xc", "-std=c99"], ["-xc++"]):
        flags = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{CHECKOUT / 'include'}"]
        subprocess.run(["cc", *language, *flags, "use.c"], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("graph", "flags", "compiler", "words"),
    [
        (GRAPH.replace("tanh", "tahn"), [], "cc", "graph.mlir:6:8: error: "),
        (GRAPH.replace("@same", "@module"), [], "cc", "both be called old_module"),
        (GRAPH, ["--devise=cuda"], "cc", "did you mean '--device'"),
        (GRAPH, ["--header=missing/a.h"], "cc", "missing"),
        (GRAPH, [], "no-such-compiler", "cannot run the C compiler 'no-such-compiler'"),
        (GRAPH, [], "false", "could not link"),
    ],
    ids=range(6),
)
def test_a_failure_leaves_the_old_library(tmp_path, graph, flags, compiler, words):
    (tmp_path / "libold.so").write_text("old")
    env = {"CC": compiler, "TMPDIR": str(tmp_path)}
    done = compile_graph(tmp_path, graph, "-o", "libold.so", *flags, status=1, env=env)
    assert words in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["graph.mlir", "libold.so"]
    assert (tmp_path / "libold.so").read_text() == "old"


def test_factors_are_held_between_calls(tmp_path, device):
    graph = """
    func.func @factor(%a: !sparse.csr<?x?xf64>) -> !sparse.factors<f64> {
      %f = sparse.factor %a : (!sparse.csr<?x?xf64>) -> !sparse.factors<f64>
      return %f : !sparse.factors<f64>
    }
    func.func @solve(%f: !sparse.factors<f64>, %b: tensor<?xf64>) -> tensor<?xf64> {
      %x = sparse.solve %f, %b : (!sparse.factors<f64>, tensor<?xf64>) -> tensor<?xf64>
      return %x : tensor<?xf64>
    }"""
    compile_graph(tmp_path, graph, "-o", "libheld.so", f"--device={device}")
    module, context = load_module(tmp_path / "libheld.so", "held"), Context(device)
    dense = np.array([[0, 2.0, 1], [3, 0, 0], [1, 1, 4]])
    (factors,) = context.call(
        module, "factor", [context.create(Sparse.at(dense != 0, dense, "csr"))], 1
    )
    for b in np.eye(3):
        (x,) = context.call(module, "solve", [factors, context.create(b)], 1)
        np.testing.assert_allclose(dense @ context.read(x), b, atol=1e-15)
    np.testing.assert_array_equal(context.read(factors).to_dense(), dense)
