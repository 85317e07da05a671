"""Under our back end, no plan of an index is stale, and a bad index is an exception."""

import pytest
import torch
from support.backend import NODES, WIDTH, add_up, compiled, inputs, layer, outcome, require_same

import sparse_mlir


def two_regions(x, w, s, t):
    return layer(layer(x, w, s, t).cumsum(1), w, t, s)


# The longer indices are compared with those of earlier calls, also on a GPU.
@pytest.mark.parametrize("edges", [41, 1 << 16])
def test_an_index_that_changes_in_place_is_seen(edges, device):
    ours, report = compiled(two_regions)
    arguments = x, w, s, t = inputs(device, nodes=edges // 4, edges=edges)
    for view in (t, t.data, torch.from_dlpack(t), torch.from_dlpack(s)):
        for _ in range(3):
            ours(x, w, s, t)
        view[5:9] = (view[5:9] + 1) % NODES % len(x)
        torch.testing.assert_close(outcome(ours, arguments), outcome(two_regions, arguments))
    assert len(report.regions) == 2


def test_copies_of_an_index_may_differ_in_one_element(device):
    ours, _ = compiled(layer)
    x, w, s, t = inputs(device, nodes=1 << 10, edges=1 << 16)
    copies = [t.clone() for _ in range(6)]
    copies[-1][7] = (t[7] + 1) % len(x)
    for copy in copies:
        torch.testing.assert_close(outcome(ours, (x, w, s, copy)), outcome(layer, (x, w, s, copy)))


def test_an_index_may_change_between_regions(device):
    def model(x, w, s, t):
        t = t.clone()
        first = add_up(x.detach()[s], t).cumsum(1)
        t[:9] = 0
        return add_up(first[s] * x[t], t)

    assert len(require_same(model, inputs(device)).regions) == 2


def test_one_index_may_serve_tables_of_two_sizes(device):
    def model(x, w, s, t):
        return add_up(add_up(x[s], t, 2 * NODES).cumsum(1)[s], t)

    x, w, s, t = inputs(device)
    require_same(model, (x, w, s - 5, t))


def narrow(x, w, s, t):
    return add_up(x[:, 0].index_select(0, s), t)


@pytest.mark.parametrize("function", [layer, narrow])
def test_a_bad_index_is_an_error_at_the_users_line(function, device):
    ours, _ = compiled(function)
    arguments = inputs(device)
    for index in arguments[2:]:
        for bad in (NODES, -1, 1 << 40):
            index[5] = bad
            with pytest.raises(sparse_mlir.Error, match=rf"backend\w*.py:\d+: .*index {bad} "):
                ours(*arguments)
            index[5] = 0
            torch.testing.assert_close(outcome(ours, arguments), outcome(function, arguments))


@pytest.mark.parametrize(
    ("function", "size", "may_wrap"),
    [
        (lambda x, i: x[:, i[0]], WIDTH, True),
        (lambda x, i: x[i], NODES, True),
        (lambda x, i: x[i, i], NODES, True),
        (lambda x, i: x[i * 0, i], WIDTH, True),
        (lambda x, i: x.index_put((i[0], i[1]), x[0, 0]), NODES, True),
        (lambda x, i: x.gather(1, i), WIDTH, False),
        (lambda x, i: x.gather(1, i[:1].expand(NODES, -1)), WIDTH, False),
        (lambda x, i: x.scatter(0, i, 2.0), NODES, False),
    ],
)
def test_an_index_that_is_left_is_checked_too(function, size, may_wrap, device):
    ours, report = compiled(function)
    x, least = inputs(device)[0], -size * may_wrap
    for number in (size, least, least - 1, size - 1):
        index = torch.tensor([[2, number, 1], [3, 4, 5]], device=device)
        if least <= number < size:
            torch.testing.assert_close(ours(x, index), function(x, index))
            continue
        with pytest.raises(sparse_mlir.Error, match=f"index {number} at position (0, )?1 "):
            ours(x, index)
    assert report.left
