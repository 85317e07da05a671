"""Compiles graphs of sparse and dense tensor ops, and calls them from NumPy, SciPy and PyTorch."""

from collections.abc import Callable
from typing import Any

from . import _load, _native, ops  # noqa: F401 (`_load` is imported for its effect)
from ._factors import Factors
from ._function import Function
from ._memory import empty_cache, set_memory_limit
from ._module import Module, compile, list_devices
from ._native import Error
from ._pattern import Pattern, Sparse
from ._tracing.derivatives import grad, jacobian, jvp, value_and_grad, vjp
from ._tracing.jit import Traced, jit
from ._tracing.trees import tree_map
from ._tracing.value import Value

__all__ = [
    "Error",
    "Factors",
    "Function",
    "Module",
    "Pattern",
    "Sparse",
    "Traced",
    "Value",
    "compile",
    "differentiable",
    "empty_cache",
    "grad",
    "jacobian",
    "jit",
    "jvp",
    "list_devices",
    "ops",
    "set_memory_limit",
    "tree_map",
    "value_and_grad",
    "vjp",
]
__version__: str = _native.version


def differentiable(function: Function) -> Callable[..., Any]:
    """Makes a graph's function one that PyTorch's autograd can differentiate.

    Its results are PyTorch tensors. The backward pass is compiled from the graph, for those
    arguments that require gradients, and reads what the forward pass has left on a tape.
    """
    from ._autograd import Differentiable  # PyTorch is optional, and slow to import.

    return Differentiable(function)
