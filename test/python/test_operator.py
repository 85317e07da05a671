"""Functions within `torch.compile` and `torch.export`. The oracle is PyTorch's own ops."""

import functools
import subprocess

import numpy as np
import pytest
import torch
from support.python_graphs import PRODUCT, SQUARES, unary
from support.tool import TOOL
from support.twins import MESSAGES, SCORES, WEIGHTS, filled, make_twins, messages
from torch._dynamo.testing import CompileCounterWithBackend
from torch.autograd import forward_ad
from torch.utils.checkpoint import checkpoint

import sparse_mlir
from sparse_mlir import Error, Pattern, _dispatch, _pattern

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

compile_whole = functools.partial(torch.compile, fullgraph=True, backend="aot_eager")


@pytest.fixture(autouse=True)
def _fresh_compiler():
    torch.compiler.reset()


def with_gradients(function, *arguments):
    arguments = [each.clone().requires_grad_() if is_real(each) else each for each in arguments]
    y = function(*arguments)
    return y, torch.autograd.grad(y.cos().sum(), [*filter(is_real, arguments)])


def is_real(value):
    return isinstance(value, torch.Tensor) and value.is_floating_point()


def graph_of(normal, nodes, edges):
    x = normal(nodes, 2)
    return x, normal(edges, 1), *torch.randint(nodes, (2, edges), device=x.device).clone()


@pytest.mark.parametrize("name", ["messages", "weights", "scores"])
def test_whole_graph(bridge, normal, device, name):
    ours, theirs = make_twins(name, bridge, device)
    inputs = normal(3, 2), normal(4)
    expected = with_gradients(theirs, *inputs)
    torch.testing.assert_close(with_gradients(compile_whole(ours), *inputs), expected)


@pytest.mark.parametrize("backend", ["aot_eager", pytest.param("inductor", marks=pytest.mark.slow)])
def test_new_sizes_and_edges_compile_nothing(bridge, normal, backend, monkeypatch):
    # As in a new process.
    monkeypatch.setattr(_dispatch, "_libraries", {})
    aggregate, product = bridge(MESSAGES), bridge(PRODUCT)

    def ours(x, w, source, target):
        h = aggregate(x, w, source, target=target, count=x.shape[0])
        pattern = Pattern.from_coo(torch.stack([target, source]), (h.shape[0], x.shape[0]))
        return product(pattern.with_values(w[:, 0]), h) + x

    def theirs(x, w, source, target):
        h = messages(x, w, source, target, len(x))
        return filled([target, source], w[:, 0], (len(x), len(x))) @ h + x

    counter = CompileCounterWithBackend(backend)
    compiled = compile_whole(ours, backend=counter, dynamic=True)
    for nodes, edges in [(5, 9), (7, 20), (7, 20)]:
        inputs = [each.clone() for each in graph_of(normal, nodes, edges)]
        torch.testing.assert_close(
            with_gradients(compiled, *inputs), with_gradients(theirs, *inputs)
        )
    # NumPy writes past the count of changes.
    (inputs[2].numpy() if inputs[2].is_cpu else inputs[2].data)[:] = 0
    torch.testing.assert_close(with_gradients(compiled, *inputs), with_gradients(theirs, *inputs))
    assert counter.frame_count == 1
    inputs[2][0] = 7
    with pytest.raises(Error, match=r"sparse\.gather"):
        with_gradients(compiled, *inputs)


def test_sizes_that_follow_from_arguments_break_no_graph(bridge, normal):
    aggregate = bridge(MESSAGES)
    report = torch._dynamo.explain(lambda *given: aggregate(*given, 6) + 1)(*graph_of(normal, 5, 9))
    assert (report.graph_count, report.graph_break_count) == (1, 0)


def test_each_pattern_is_an_input(bridge, normal):
    product, counter = bridge(PRODUCT), CompileCounterWithBackend("aot_eager")
    compiled = compile_whole(lambda a, x: product(a, x), backend=counter)
    for shift in range(3):
        a, x = normal(3).diag().roll(shift, 1), normal(3, 2)
        torch.testing.assert_close(compiled(Pattern(a).coalesce().with_values(a[a != 0]), x), a @ x)
    assert counter.frame_count == 1


def test_patterns_are_sorted_once_but_never_stale(bridge, normal, device, monkeypatch):
    made, positions = [], _pattern.Positions
    monkeypatch.setattr(_pattern, "Positions", lambda *given: made.append(0) or positions(*given))
    product, values, x = bridge(PRODUCT), normal(2), normal(2, 1).requires_grad_()
    edges = [torch.tensor(each, device=device) for each in ([[1, 0], [0, 0]], [[1, 0], [1, 1]])]

    def check_calls():
        for each in edges * 2:
            (y,) = torch.ops.sparse_mlir.call(product.program, [values, x], [each], [2, 2])
            torch.testing.assert_close(y, filled(each, values, (2, 2)) @ x)

    sparse_mlir.empty_cache()
    check_calls()
    assert len(made) == 2
    edges[0].data[1, 0] = 1
    check_calls()
    assert len(made) == 3
    matrix = normal(2, 2).to_sparse_csr()
    for _ in range(2):
        torch.autograd.grad(product(matrix, x).sum(), x, create_graph=True)
    assert len(made) == 4


def test_sparse_result_leaves_the_graph_with_its_gradients(bridge, normal):
    scores, mask = bridge(SCORES), normal(3, 3).relu()
    compiled, pattern = compile_whole(lambda u: scores(pattern, u, u.T)), Pattern(mask)
    u = normal(3, 2)
    torch.testing.assert_close(
        with_gradients(lambda u: compiled(u).to_csr().to_dense(), u),
        with_gradients(lambda u: (u @ u.T) ** 2 * (mask != 0), u),
    )


def test_what_no_graph_can_hold_runs_between_graphs(bridge, normal):
    a, x, weights = normal(3, 3).relu(), normal(3, 2), bridge(WEIGHTS)
    y, found = torch.compile(lambda x: weights(a, x + 1, 2.0)[:2], backend="aot_eager")(x)
    assert found.layout is torch.sparse_csr
    torch.testing.assert_close(y, ((2 * a).sin() @ (x + 1)).tanh())


def test_lowered_graph_runs_between_graphs(bridge):
    command = [TOOL.with_name("sparse-opt"), "--sparse-lower"]
    squares = bridge(subprocess.check_output(command, input=SQUARES, text=True))
    assert torch.compile(lambda x: squares(x + 1), backend="aot_eager")(torch.ones(2)) == 8


def test_backward_pass_uses_the_tape_unless_it_is_checkpointed(bridge, normal, capfd):
    function = bridge("""func.func @main(%x: tensor<?xf64>) -> tensor<?xf64> {
      %y = sparse.exp %x : tensor<?xf64>
      sparse.print %y {label = "ran"} : tensor<?xf64>
      return %y : tensor<?xf64>
    }""")
    x = normal(3)
    for runs, model in [
        (1, lambda x: function(x * 2)),
        (2, lambda x: checkpoint(lambda x: function(x * 2), x, use_reentrant=False)),
    ]:
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            found = with_gradients(compile_whole(model), x)
        torch.testing.assert_close(found, with_gradients(lambda x: (x * 2).exp(), x))
        assert capfd.readouterr().err.count("ran") == runs
        assert "sparse_mlir::backward" in {event.name for event in profile.events()}


def test_transforms_and_autocast_within_a_graph(bridge, normal, device):
    squares, x = bridge(SQUARES), torch.tensor([[1.0, 2], [3, 4]], device=device)
    torch.testing.assert_close(
        compile_whole(torch.vmap(torch.func.grad(lambda x: squares(x))))(x), 2 * x
    )
    eye = torch.eye(2, device=device)
    with torch.autocast(torch.device(device).type, torch.bfloat16):
        y, (gradient,) = with_gradients(compile_whole(lambda x: squares((eye @ x).flatten())), x)
    assert (y.dtype, y.item(), gradient.dtype) == (torch.float32, 30, torch.float32)
    torch.testing.assert_close(gradient, -y.sin() * 2 * x, rtol=1e-2, atol=0)


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_forward_mode_within_a_graph(bridge, normal, backend):
    sin, x = bridge(unary("sin", "tensor<?xf64>")), normal(3)

    def push_forward(x):
        with forward_ad.dual_level():
            tangent = forward_ad.unpack_dual(sin(forward_ad.make_dual(x, 2 * x))).tangent
        return tangent, torch.func.jacfwd(lambda x: sin(x))(x)

    found = compile_whole(push_forward, backend=backend)(x)
    torch.testing.assert_close(found, (2 * x * x.cos(), x.cos().diag()))


def test_size_that_only_a_run_can_tell(bridge, normal):
    concat = bridge("""!t = tensor<?xf64>
    func.func @main(%x: !t, %y: !t) -> !t {
      %z = sparse.concat %x, %y {axis = 0} : (!t, !t) -> !t
      return %z : !t
    }""")
    x = normal(3)
    found = with_gradients(compile_whole(lambda x: concat(x, x.cos()) * x.repeat(2)), x)
    expected = with_gradients(lambda x: torch.cat([x, x.cos()]) * x.repeat(2), x)
    torch.testing.assert_close(found, expected)


@pytest.mark.parametrize("sparse", [False, True])
def test_opcheck(bridge, normal, sparse):
    x, w, source, target = graph_of(normal, 5, 9)
    x.requires_grad_()
    if sparse:
        arrays = [w[:, 0].requires_grad_(), x, normal()]
        operands = bridge(WEIGHTS).program, arrays, [torch.stack([source, target])], [6, 5]
    else:
        operands = bridge(MESSAGES).program, [x, w, source, target, None], [], [6]
    torch.library.opcheck(torch.ops.sparse_mlir.call.default, operands)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text, x: ("nonsense", [x], [], []), "text of a program"),
        (lambda text, x: (text + ":vjp,3", [x], [], []), "text of a program"),
        (lambda text, x: (text, [x, x], [], []), "expected 1 arrays"),
        (lambda text, x: (text, [x], [], [1]), "do not fit"),
        (lambda text, x: (text, [x[None]], [], []), r"argument 0: expected tensor<\?xf32>"),
    ],
)
@pytest.mark.parametrize("where", ["cpu", "meta"])
def test_bad_operands(bridge, change, message, where):
    with pytest.raises(Error, match=message):
        torch.ops.sparse_mlir.call(*change(bridge(SQUARES).program, torch.ones(2, device=where)))


class Network(torch.nn.Module):
    def __init__(self, aggregate, product, pattern):
        super().__init__()
        self.aggregate, self.product, self.pattern = aggregate, product, pattern
        self.values = torch.nn.Parameter(torch.tensor([1.0, 2, 3], dtype=torch.float64))

    def forward(self, x, w, source, target):
        h = self.aggregate(x, w, source, target, x.shape[0])
        return h + self.product(self.pattern.with_values(self.values), h.T).T


@pytest.mark.parametrize("strict", [False, True])
def test_export(bridge, normal, device, strict, tmp_path, run_python):
    listed = [[1, 0, 1], [0, 1, 1]]
    network = Network(bridge(MESSAGES), bridge(PRODUCT), Pattern.from_coo(listed, (2, 2))).to(
        device
    )
    nodes, edges = torch.export.Dim("nodes"), torch.export.Dim("edges")
    example = tuple(each.clone() for each in graph_of(normal, 5, 9))
    shapes = [{0: nodes}, {0: edges}, {0: edges}, {0: edges}]
    exported = torch.export.export(network, example, dynamic_shapes=shapes, strict=strict)

    def theirs(x, w, source, target):
        h = messages(x, w, source, target, len(x))
        return h + h @ filled(listed_tensor, network.values.detach(), (2, 2)).T

    listed_tensor, inputs = torch.tensor(listed, device=device), graph_of(normal, 8, 13)
    expected = with_gradients(theirs, *inputs)
    for program in (exported, exported.run_decompositions()):
        torch.testing.assert_close(with_gradients(program.module(), *inputs), expected)
    if strict:
        return
    torch.export.save(exported, tmp_path / "network.pt2")
    torch.save((inputs, expected), tmp_path / "data.pt")
    run_python("""
        import torch
        import sparse_mlir.torch

        (x, *others), (y, (gradient, _)) = torch.load("data.pt")
        found = torch.export.load("network.pt2").module()(x.requires_grad_(), *others)
        found.cos().sum().backward()
        torch.testing.assert_close((found, x.grad), (y, gradient))
    """)


@pytest.mark.parametrize("layout", ["coo", "csr", "csc", "bsr", "bsc"])
def test_export_of_a_sparse_buffer(bridge, normal, device, layout):
    dense, x, product = normal(4, 6).relu(), normal(6, 3), bridge(PRODUCT)
    blocks = {"blocksize": (2, 3)} if layout[0] == "b" else {}

    class Fixed(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.a = torch.nn.Buffer(
                dense.to_sparse(layout=getattr(torch, f"sparse_{layout}"), **blocks)
            )

        def forward(self, x):
            return product(self.a, x)

    torch.testing.assert_close(torch.export.export(Fixed(), (x,)).module()(x), dense @ x)


def test_keywords(compile_graph, bridge):
    a, x = np.array([[2.0]]), np.array([[3.0]])
    for product in (compile_graph(PRODUCT).main, bridge(PRODUCT)):
        assert product(x=x, a=a) == product(a, x=x) == 6
        for arguments, keywords, message in [
            ((a,), {"y": x}, "no argument 'y'; its names are: a, x"),
            ((a,), {"a": a, "x": x}, "more than one value"),
            ((), {"x": x}, "lacks a value for argument 'a'"),
        ]:
            with pytest.raises(TypeError, match=message):
                product(*arguments, **keywords)
    named = unary("negate", "tensor<f32>").replace("%x", "%self")
    assert sparse_mlir.compile(named).main(self=1) == -1
