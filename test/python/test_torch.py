"""PyTorch's tensors as arguments and results."""

import pytest
import torch
from support.python_graphs import GATHER, PRODUCT, identity, unary

import sparse_mlir
from sparse_mlir import Error, Pattern

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")


def matrix(device, *shape):
    torch.manual_seed(0)
    return torch.randn(shape or (4, 6), dtype=torch.float64).relu().to(device)


@pytest.mark.parametrize(
    ("element", "dtype"), [("bf16", "bfloat16"), ("i1", "bool"), ("complex<f32>", "complex64")]
)
def test_element_types_come_back(compile_graph, device, element, dtype):
    x = torch.tensor([1, 0, 1], dtype=getattr(torch, dtype), device=device)
    torch.testing.assert_close(compile_graph(identity(f"tensor<?x{element}>")).main(x), x)


@pytest.mark.parametrize(
    "layout",
    [
        lambda a: a.to_sparse_coo(),
        lambda a: a.T.to_sparse_coo().t(),
        lambda a: a.to_sparse_csr(),
        lambda a: a.to_sparse_csc(),
        lambda a: a.to_sparse_bsr((2, 2)),
        lambda a: a.to_sparse_bsc((2, 3)),
        lambda a: a,
    ],
    ids=["coo", "uncoalesced", "csr", "csc", "bsr", "bsc", "dense"],
)
def test_every_layout(compile_graph, device, layout):
    a, x = matrix(device), matrix(device, 6, 3)
    torch.testing.assert_close(compile_graph(PRODUCT).main(layout(a), x), a @ x)


def test_sparse_results(compile_graph, device):
    a, cube = matrix(device), matrix(device, 3, 4, 2)
    batch = torch.stack([a, a.flip(0)])
    for kind, given, expected in [
        ("csr<?x?xf64>", a.to_sparse_coo(), a.to_sparse_csr()),
        ("coo<?x?xf64>", a.to_sparse_csr(), a.to_sparse_coo()),
        ("coo<?x?x?xf64, dense_dims = 1>", cube, cube.to_sparse(2)),
        ("csr<?x?x?xf64>", batch.to_sparse_csr(), batch.to_sparse_coo()),
    ]:
        torch.testing.assert_close(compile_graph(identity(f"!sparse.{kind}")).main(given), expected)


def test_views_are_read_as_they_appear(compile_graph, device):
    negate = compile_graph(unary("negate", "tensor<?xcomplex<f32>>")).main
    x = torch.randn(9, dtype=torch.complex64, device=device)
    for view in (x[1:], x[::2], x.conj(), x.conj().imag, x[:1].expand(5), x[:0]):
        torch.testing.assert_close(negate(view), -view.to(x.dtype))


@pytest.mark.parametrize(
    ("element", "value"),
    [
        ("i32", 2.5),
        ("i8", 128),
        ("ui8", -1),
        ("i1", 2),
        ("f32", 1j),
        ("f16", 70000),
        ("f16", 70000.0),
    ],
)
def test_lossy_conversions_are_refused(compile_graph, device, element, value):
    with pytest.raises(Error, match=rf"argument 0: .* {element}, but found {value} at \[1\]"):
        compile_graph(identity(f"tensor<?x{element}>")).main(
            torch.tensor([1, value], device=device)
        )


def test_changes_in_place_are_seen(compile_graph, device):
    main, x = compile_graph(PRODUCT).main, matrix(device, 6, 3)
    a = matrix(device).to_sparse_coo()
    handle, before = Pattern(a).with_values(a.values()), a.to_dense()
    for given in (a, handle):
        main(given, x)
    # Going through `.data` hides a change from PyTorch's own count of versions.
    a._values().data *= 2
    a._indices().data[1] = 5 - a._indices()[1]
    torch.testing.assert_close(main(a, x), 2 * before.flip(1) @ x)
    torch.testing.assert_close(main(handle, x), 2 * before @ x)


def test_gradients_are_not_lost_silently(compile_graph):
    main, dual = compile_graph(identity("tensor<f32>")).main, torch.autograd.forward_ad
    with pytest.raises(Error, match="requires gradients"):
        main(torch.ones((), requires_grad=True))
    with dual.dual_level(), pytest.raises(Error, match="has a tangent"):
        main(dual.make_dual(torch.ones(()), torch.ones(())))


def test_tensor_on_another_device_is_refused(compile_graph, device):
    other = "meta" if device == "cpu" else "cpu"
    with pytest.raises(Error, match=f"expected a tensor on {device}.*found one on {other}"):
        compile_graph(identity("tensor<?xf32>")).main(torch.ones(2, device=other))


def test_mask_is_no_index(compile_graph, device):
    x = torch.tensor([5.0, 6, 7], device=device)
    with pytest.raises(Error, match=r"argument 1: .*booleans.*nonzero"):
        compile_graph(GATHER).main(x, x > 5)


def test_results_are_on_the_modules_device_whatever_the_default(compile_graph, device):
    a = matrix(device)
    for layout in ("coo", "csr"):
        main = compile_graph(identity(f"!sparse.{layout}<?x?xf64>")).main
        for given in (a, a.to_sparse_csc()):
            with torch.device("meta"):
                results = main(given), Pattern(given).with_values(a[a != 0]).to_csr()
            assert [result.device for result in results] == [a.device] * 2
            torch.testing.assert_close(results[0].to_dense(), a)


def test_cuda_is_the_current_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 77)
    for name in ("cuda", torch.device("cuda")):
        with pytest.raises(Error, match="cannot use the device 'cuda:77'"):
            sparse_mlir.compile(GATHER, name)
    with pytest.raises(Error, match="cannot use the device 'cuda:77'"):
        sparse_mlir.set_memory_limit(1 << 30, "cuda")
