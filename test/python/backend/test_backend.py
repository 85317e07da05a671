"""Functions give eager PyTorch's values and gradients under our back end of `torch.compile`."""

import gc
import math
from functools import partial

import pytest
import torch
from support.backend import (
    EDGES,
    NODES,
    WIDTH,
    add_up,
    compiled,
    inputs,
    layer,
    outcome,
    reduce,
    require_same,
)
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

import sparse_mlir
import sparse_mlir.torch
from sparse_mlir._source import Source


def attend(x, w, s, t):
    scores = (x[s] * x[t]) @ w[:, :1]
    powers = (scores - reduce(scores.detach(), t, "amax", -math.inf, True)[t]).exp()
    return add_up(x[s] * (powers / add_up(powers, t)[t]), t)


def pyg_softmax(x, w, s, t):
    scores = (x[s] + x[t]) @ w[:, :3]
    powers = (scores - reduce(scores.detach(), t, "amax")[t]).exp()
    return powers / (add_up(powers, t) + 1e-16)[t]


TAKEN = {
    "layer": layer,
    "attend": attend,
    "softmax": pyg_softmax,
    "gather": lambda x, w, s, t: add_up(x.gather(0, s[:, None].expand(-1, WIDTH)), t),
    "onto_features": lambda x, w, s, t: x.index_add(0, t, x[s], alpha=0.5),
    "from_the_end": lambda x, w, s, t: (x * 2).index_put_((t - 3,), x[s - 5], accumulate=True),
    "i32": lambda x, w, s, t: add_up(x[s.int()], t.int()),
    "mean": lambda x, w, s, t: reduce(x[s], t, "mean"),
    "tied_max": lambda x, w, s, t: reduce(x[s], t, "amax"),
    "min_of_others": lambda x, w, s, t: reduce(x[s], t, "amin", 7.0),
    "index_reduce": lambda x, w, s, t: x.index_reduce(0, t, x[s] + 9, "amax", include_self=False),
    "counts": lambda x, w, s, t: (add_up(x[s], t), add_up(torch.ones_like(t), t)),
    "degrees": lambda x, w, s, t: (add_up(x[s], t), add_up(x.new_ones(EDGES), t)),
    "links": lambda x, w, s, t: (x[s] * x[t]).sum(-1),
    "transposed": lambda x, w, s, t: add_up(x.T.contiguous().T.index_select(0, s) @ w.T, t),
    "edge_result": lambda x, w, s, t: (add_up(m := x[s] @ w + x[t], t), m),
    "two_hops": lambda x, w, s, t: add_up(add_up(x[s], t)[s], t),
    "detached": lambda x, w, s, t: add_up(x[s] * w[0].detach(), t),
    "parts": lambda x, w, s, t: add_up(torch.cat([x[s][:, 1::2], x[t][:, -6:]], 1) @ w, t),
    "chunks": lambda x, w, s, t: add_up(torch.mul(*(x[s] + x[t]).chunk(2, 1)), t),
    "heads": lambda x, w, s, t: add_up(x[s].view(-1, 3, 4).softmax(1).amax(2, keepdim=True), t),
    "towers": lambda x, w, s, t: add_up(
        (torch.cat([x[:, None, :5][s], x[:, None, 5:][t]], 2)[:, 0] @ w)[:, None].square(), t
    ),
    "stack": lambda x, w, s, t: add_up(torch.stack([x[s][:, 2], x[t].norm(dim=1)], -1), t),
    "layer_norm": lambda x, w, s, t: add_up(functional.layer_norm(x[s], [WIDTH], w[0]), t),
    "bmm": lambda x, w, s, t: add_up(x[s].view(-1, 4, 3) @ x[t].view(-1, 3, 4), t),
    "relations": lambda x, w, s, t: add_up(
        torch.bmm(x[s][:, None], w.view(3, -1, 4)[s % 6 - 3]), t
    ),
    "two_layers": lambda x, w, s, t: layer((layer(x, w, s, t) @ w + x).relu(), w, s, t),
    "normalised": lambda x, w, s, t: add_up(
        x[s] * (add_up(x[t][:, 0].abs(), t) + 1).pow_(-0.5)[s][:, None], t
    ),
    "promotion": lambda x, w, s, t: add_up(x[s].float() * x[t] * s[:, None], t),
}


@pytest.mark.parametrize("name", TAKEN)
def test_gathers_and_scatters_are_taken_over(name, device):
    report = require_same(TAKEN[name], inputs(device), fullgraph=True)
    assert (len(report.regions), report.left) == (1, [])


@pytest.mark.parametrize("function", [attend, pyg_softmax])
def test_a_softmax_over_no_finite_score_is_nan(function, device):
    x, w, s, t = inputs(device)
    with torch.no_grad():
        x.abs_(), w.abs_()
        x[t[0]] = -math.inf
    found, expected = compiled(function)[0](x, w, s, t), function(x, w, s, t)
    assert expected.isnan().any()
    torch.testing.assert_close(found, expected, equal_nan=True)


@pytest.mark.parametrize("width", [32, 96])
def test_wide_rows_go_through_polynomials(width):
    def gated(x, w, s, t):
        gates = (x[s] + x[t]).sigmoid()
        return add_up(gates * x[s], t), (gates * x[t]).sum(1)

    ours, arguments = compiled(gated)[0], inputs(width=width, dtype=torch.float32)
    found, expected = outcome(ours, arguments), outcome(gated, arguments)
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-4)


def test_elementwise_functions_agree_at_their_kinks():
    functions = [
        *(torch.relu, torch.abs, torch.sigmoid, torch.square, torch.neg, torch.erf, torch.sin),
        *(functional.leaky_relu, functional.elu, functional.selu, functional.gelu, functional.silu),
        *(functional.softplus, functional.relu6, functional.hardtanh),
        partial(functional.gelu, approximate="tanh"),
        lambda v: v.clamp(-1, 2),
        lambda v: v.clamp(min=0),
        lambda v: v.clamp_max(1),
        lambda v: torch.maximum(v, -v),
        lambda v: torch.where(v > 0, v, 2 - v),
        lambda v: v.masked_fill(v == 1, -3.0),
        lambda v: v**3 + 2 / (v**2 + 1) ** 0.5,
    ]

    def apply_all(x, s, t):
        rows = x[s]
        return add_up(torch.cat([function(rows) for function in functions], 1), t)

    x = torch.arange(-3.0, 8, dtype=torch.float64)[:, None].requires_grad_()
    report = require_same(apply_all, (x, torch.arange(EDGES) % NODES, inputs()[3]))
    assert (len(report.regions), report.left) == (1, [])


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x, w, s, t: x[s] @ w, "lookup"),
        (lambda x, w, s, t: x[s] + x[t], "whole row"),
        (lambda x, w, s, t: x[:, s], "first axis"),
        (lambda x, w, s, t: add_up(x[s].cumsum(0), t), "no op for cumsum"),
        (lambda x, w, s, t: reduce(x[s], t, "prod"), "prod"),
        (lambda x, w, s, t: reduce(x[s], t, "amax", 0.5, True), "includes"),
        (lambda x, w, s, t: x.gather(0, s[:WIDTH].view(1, -1)), "differ within a row"),
        (
            lambda x, w, s, t: x.scatter_add(0, t[:5, None].expand(-1, WIDTH), w.data),
            "one whole row",
        ),
        (lambda x, w, s, t: add_up(x[s].unsqueeze_(1), t), "unsqueeze_"),
        (lambda x, w, s, t: torch.func.grad(lambda v: layer(v, w, s, t).sum())(x), "torch.func"),
    ],
)
def test_the_rest_is_left_with_a_reason(function, reason):
    left = require_same(function).left
    assert any(reason in each.reason for each in left), left


class Reverse(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return x.clone()

    @staticmethod
    def backward(context, gradient):
        return -gradient


def own_gradient(x, w, s, t):
    return add_up(Reverse.apply(x[s] * x[t]) * x[s], t)


def without_gradients(x, w, s, t):
    rows = x[s] * 2
    with torch.no_grad():
        scale = add_up(rows * x[t], t)
    return add_up(rows * scale[t], t)


def table_changes(x, w, s, t):
    table = x * 1
    before = table[s]
    table[2:5] *= 3
    return add_up(before * table[s], t)


def index_changes(x, w, s, t):
    s = s.clone()
    before = x.detach()[s[:]]
    s[:4] = 0
    return add_up(before * x[s[:]], t)


def rows_change_through_a_view(x, w, s, t):
    rows = x[s] + x[t]
    first = add_up(rows * 3, t)
    rows[:, :3].mul_(2)
    return first, add_up(rows, t)


def base_has_a_view(x, w, s, t):
    base = x.new_zeros(NODES, WIDTH)
    view = base[:, 1]
    base[0] = 1
    base.index_add_(0, t, x[s])
    return base, view * 2


def sums_accumulate(x, w, s, t):
    total = x * 1
    early = total[s]
    total.index_add_(0, t, x[s].relu_())
    total.index_add_(0, s, early * total[t])
    return total.tanh_()


def layer_in_a_checkpoint(x, w, s, t):
    return checkpoint(layer, x, w, s, t, use_reentrant=False).sin()


@pytest.mark.parametrize(
    "function",
    [
        *(own_gradient, without_gradients, table_changes, index_changes),
        *(rows_change_through_a_view, sums_accumulate, layer_in_a_checkpoint),
    ],
)
def test_effects_keep_their_order_and_meaning(function):
    assert require_same(function).regions


def test_a_scatter_is_seen_through_views_and_arguments():
    require_same(base_has_a_view)
    x, _, s, t = inputs()
    ours, expected = torch.ones_like(x), torch.ones_like(x)
    compiled(lambda out: out.index_add_(0, t, x[s].detach()))[0](ours)
    torch.testing.assert_close(ours, expected.index_add_(0, t, x[s].detach()))


def test_views_of_one_tensor_may_be_unrelated_in_the_next_call():
    ours, _ = compiled(layer)
    x, w, s, t = inputs()
    ours(x, w, s[:], s[:])
    torch.testing.assert_close(ours(x, w, s, t), layer(x, w, s, t))


@pytest.mark.parametrize("dynamic", [None, True])
def test_new_sizes_compile_nothing(dynamic):
    def mean(x, w, s, t):
        counts = add_up(x.new_ones(len(t)), t, 2 * len(x))
        return add_up((x[s] @ w).view(len(s), 2, -1), t, 2 * len(x)) / (counts + 1)[:, None, None]

    ours, report = compiled(mean, dynamic=dynamic, fullgraph=True)
    for step in range(5):
        arguments = inputs(nodes=NODES + 3 * step + 2, edges=EDGES + 7 * step)
        with torch.compiler.set_stance("fail_on_recompile" if step > 1 else "default"):
            torch.testing.assert_close(outcome(ours, arguments), outcome(mean, arguments))
    assert report.regions
    assert not report.left


def test_edges_that_a_mask_picks_may_be_none_or_one():
    def masked(x, w, s, t, mask):
        return layer(x, w, s[mask], t[mask])

    with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True):
        ours, report = compiled(masked, fullgraph=True)
        for count in (9, 1, 0):
            arguments = *inputs(), torch.arange(EDGES) < count
            torch.testing.assert_close(outcome(ours, arguments), outcome(masked, arguments))
    assert len(report.regions) == 1


@pytest.mark.parametrize("size", [2, WIDTH])
def test_sizes_may_be_equal_by_chance(size):
    require_same(layer, inputs(nodes=size, edges=size, width=size))


@pytest.mark.parametrize("is_inside", [False, True])
def test_autocast_is_followed(is_inside):
    def within(*arguments):
        with torch.autocast("cpu"):
            return layer(*arguments)

    arguments = inputs(dtype=torch.float32)
    ours, report = compiled(within if is_inside else layer)
    with torch.autocast("cpu", enabled=not is_inside):
        found = ours(*arguments)
    assert found.dtype is torch.bfloat16
    assert "matmul" in report.regions[0].graph
    torch.testing.assert_close(found, within(*arguments), atol=0.1, rtol=0.05)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_inference(mode):
    with mode():
        assert "matmul" in require_same(layer).regions[0].graph


#: The first runs without another back end, and the second within one.
alone_and_within = pytest.mark.parametrize("layer", [layer, lambda *given: layer(*given).cumsum(1)])


@alone_and_within
def test_saved_tensors_may_be_copied_dropped_and_used_twice(layer):
    ours, _ = compiled(layer)
    arguments = inputs()
    expected = outcome(layer, arguments)
    with torch.autograd.graph.saved_tensors_hooks(torch.clone, torch.clone):
        torch.testing.assert_close(outcome(ours, arguments), expected)
    recomputed = partial(checkpoint, ours, use_reentrant=False)
    torch.testing.assert_close(outcome(recomputed, arguments), expected)
    torch.compiler.reset()  # The first backward pass decides if PyTorch may reuse saved tensors.
    loss = ours(*arguments).sum()
    first, second = (torch.autograd.grad(loss, arguments[:2], retain_graph=True) for _ in range(2))
    torch.testing.assert_close(first, second, rtol=0, atol=0)


@alone_and_within
def test_the_tape_goes_with_the_backward_pass(layer):
    def count_tapes():
        gc.collect()
        return sum(type(each) is sparse_mlir.torch._kernels._Record for each in gc.get_objects())

    before = count_tapes()
    loss = compiled(layer)[0](*inputs()).sum()
    assert count_tapes() == before + 1
    loss.backward()
    assert count_tapes() == before


@pytest.mark.parametrize("width", [1, WIDTH])
def test_dropout_on_edges_draws_eagers_mask(width, device):
    def model(x, w, s, t):
        weights = functional.dropout((x[s] * x[t])[:, :width].tanh(), 0.3)
        return add_up(functional.dropout(add_up(x[s] * weights, t), p=0.6)[s], t)

    ours, report = compiled(model, fullgraph=True)
    arguments, outcomes = inputs(device), []
    for function in (ours, model):
        torch.manual_seed(1)
        outcomes.append([outcome(function, arguments) for _ in range(2)])
    torch.testing.assert_close(*outcomes)
    assert (len(report.regions), report.left) == (1, [])


def test_products_of_fewer_digits_stay_with_pytorch():
    def model(x, w, s, t):
        return add_up((add_up(x[s], t) @ w)[s], t)

    with torch.autocast("cpu"):
        report = sparse_mlir.torch.explain(model, *inputs(dtype=torch.float32))
    assert ["matmul" in region.graph for region in report.regions] == [False, False]


def test_sparse_tensors_give_eager_results():
    def product(x, w, s, t):
        matrix = torch.sparse_coo_tensor(torch.stack([t, s]), x[s, 0], (NODES, NODES))
        return torch.sparse.mm(matrix, x @ w)

    require_same(product)


def test_explain_names_regions_reasons_and_lines():
    def model(x, w, s, t):
        return layer(x, w, s, t)[:, s]

    report = sparse_mlir.torch.explain(model, *inputs())
    [region], [left] = report.regions, report.left
    assert left.line == f"{__file__}:{model.__code__.co_firstlineno + 1}"
    assert all(part in str(report) for part in (left.reason, left.line, "sparse.segment_reduce"))
    assert "tensor<?x12xf64>" in sparse_mlir.compile(region.graph).main.signature


def test_the_products_around_a_layer_join_its_region(device):
    def model(x, w, s, t):
        square = w[:WIDTH, :WIDTH]
        hidden = add_up((x @ square).relu()[s], t)
        return (hidden.relu() @ square).cumsum(1) @ square

    [region] = require_same(model, inputs(device)).regions
    assert region.graph.count("sparse.matmul") == 2


@pytest.mark.parametrize(("last", "calls"), [(torch.tanh, 0), (partial(torch.cumsum, dim=1), 1)])
def test_a_graph_that_is_all_ours_needs_no_other_back_end(last, calls, device):
    def model(x, w, s, t):
        return last(add_up((x * 2)[s], t) / 3 + w[0]).view(-1, 3)

    graphs, arguments = [], inputs(device)
    options = {"dense_backend": lambda module, _: graphs.append(module) or module}
    ours = torch.compile(model, backend="sparse_mlir", options=options)
    torch.testing.assert_close(outcome(ours, arguments), outcome(model, arguments))
    assert len(graphs) == calls


def test_an_unused_result_gives_no_gradient(device):
    def model(x, w, s, t):
        messages = torch.tanh(x[s] - x[t])
        pulls = add_up(messages @ w, t)
        x + pulls
        add_up(pulls.cumsum(1)[s], t)
        return add_up(messages, t)

    require_same(model, inputs(device))


def test_regions_follow_the_precision_that_pytorch_allows(device, monkeypatch):
    precisions, compile_source = [], Source.compile
    monkeypatch.setattr(
        Source, "compile", lambda s, *a: precisions.append(s.precision) or compile_source(s, *a)
    )
    ours, _ = compiled(lambda x, w, s, t: add_up(x[s].cos() * x[t].sinh(), t))
    try:
        for allowed, wanted in (("highest", "full"), ("high", "tf32")):
            torch.set_float32_matmul_precision(allowed)
            precisions.clear()
            ours(*inputs(device, dtype=torch.float32))
            assert set(precisions) == {wanted}
    finally:
        torch.set_float32_matmul_precision("highest")
