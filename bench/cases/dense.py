"""The dense ops of a layer against PyTorch's, alone and with their gradients."""

import functools
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from bench.case import Case, eager
from bench.workloads import Workload

Operands = Callable[[Workload, int, int], list[Tensor]]


def _matrix(workload: Workload, rows: int, columns: int) -> list[Tensor]:
    return [workload.normal(rows, columns)]


def _near_one(workload: Workload, rows: int, columns: int) -> list[Tensor]:
    return [1 + workload.normal(rows, columns) / 100]


def _with_vectors(workload: Workload, rows: int, columns: int) -> list[Tensor]:
    return [workload.normal(rows, columns), workload.normal(columns), workload.normal(columns)]


def _with_targets(workload: Workload, rows: int, columns: int) -> list[Tensor]:
    return [workload.normal(rows, columns), workload.positive(rows, columns) - 0.5]


def _with_labels(workload: Workload, rows: int, columns: int) -> list[Tensor]:
    return [workload.normal(rows, columns), workload.integers(columns, rows)]


def _node_numbers(workload: Workload, rows: int, columns: int) -> list[Tensor]:
    return [workload.integers(rows, rows * columns // 8)]


@dataclass(frozen=True)
class DenseOp:
    #: As a graph writes it, with the operands `%x0`, `%x1` and so on.
    text: str
    peer: Callable[..., Any]
    operands: Operands = _matrix
    #: The gradients of so many operands are timed too.
    gradients: int = 1


OPS = {
    "layer_norm": DenseOp(
        "layer_norm %x0, %x1, %x2",
        lambda x, scale, bias: functional.layer_norm(x, scale.shape, scale, bias),
        _with_vectors,
        gradients=3,
    ),
    "gelu": DenseOp("gelu %x0", functional.gelu),
    "gelu_tanh": DenseOp(
        "gelu %x0 {approximate}", lambda x: functional.gelu(x, approximate="tanh")
    ),
    "silu": DenseOp("silu %x0", functional.silu),
    "erf": DenseOp("erf %x0", torch.erf),
    "sign": DenseOp("sign %x0", torch.sign, gradients=0),
    "atan2": DenseOp("atan2 %x0, %x1", torch.atan2, _with_targets, gradients=2),
    "clamp": DenseOp("clamp %x0, -0.5, 0.5", lambda x: x.clamp(-0.5, 0.5)),
    "norm": DenseOp("norm %x0 {axes = [1]}", lambda x: torch.linalg.vector_norm(x, dim=1)),
    "logsumexp": DenseOp("logsumexp %x0 {axes = [1]}", lambda x: x.logsumexp(1)),
    "prod": DenseOp("prod %x0 {axes = [1]}", lambda x: x.prod(1), _near_one),
    "cumsum": DenseOp("cumsum %x0 {axis = 1}", lambda x: x.cumsum(1)),
    "sort": DenseOp("sort %x0", lambda x: x.sort(stable=True), gradients=0),
    "unique": DenseOp("unique %x0", lambda x: x.unique(return_inverse=True), _node_numbers, 0),
    "binary_cross_entropy": DenseOp(
        "binary_cross_entropy %x0, %x1", functional.binary_cross_entropy_with_logits, _with_targets
    ),
    "cross_entropy_ignoring": DenseOp(
        "cross_entropy %x0, %x1 {ignore_index = 0}",
        lambda x, labels: functional.cross_entropy(x, labels, ignore_index=0),
        _with_labels,
    ),
}


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _types(tensors: list[Tensor]) -> list[str]:
    return [f"tensor<{'?x' * x.dim()}{'f32' if x.is_floating_point() else 'i64'}>" for x in tensors]


def _function(name: str, op: str, arguments: list[Tensor], results: list[Tensor]) -> str:
    """A function that gives the results of one op."""
    given, returned = ", ".join(_types(arguments)), ", ".join(_types(results))
    parameters = ", ".join(f"%x{i}: {type_}" for i, type_ in enumerate(_types(arguments)))
    names = ", ".join(f"%y{i}" for i in range(len(results)))
    return (
        f"func.func {name}({parameters}) -> ({returned}) {{\n"
        f"  {names} = sparse.{op} : ({given}) -> ({returned})\n"
        f"  return {names} : {returned}\n}}\n"
    )


def _case(name: str, text: str, inputs: list[Tensor], call: Callable[[], Any], count: int) -> Case:
    graph = Path(_folder().name) / f"{name}.mlir"
    graph.write_text(text)
    return Case(graph, [*inputs], [".npy"] * count, [eager("PyTorch", call)])


def forward(name: str, workload: Workload) -> Case:
    op = OPS[name]
    inputs = op.operands(workload, *map(int, workload.name.split("x")))

    def call() -> tuple[Tensor, ...]:
        found = op.peer(*inputs)
        return (found,) if isinstance(found, Tensor) else tuple(found)

    results = list(call())
    return _case(name, _function("@main", op.text, inputs, results), inputs, call, len(results))


def with_gradients(name: str, workload: Workload) -> Case:
    op = OPS[name]
    operands = op.operands(workload, *map(int, workload.name.split("x")))
    leaves = [x.detach().requires_grad_() for x in operands[: op.gradients]]
    result = op.peer(*operands)
    dout = workload.normal(*result.shape)

    def call() -> tuple[Tensor, ...]:
        y = op.peer(*leaves, *operands[op.gradients :])
        return y.detach(), *torch.autograd.grad(y, leaves, dout)

    inputs = [*operands, dout]
    arguments = ", ".join(f"%x{i}" for i in range(len(inputs)))
    vjp = f"vjp @op({arguments}) {{wrt = {list(range(op.gradients))}}}"
    text = _function("private @op", op.text, operands, [result])
    text += _function("@main", vjp, inputs, [result, *leaves])
    return _case(f"{name}_grad", text, inputs, call, 1 + op.gradients)
