"""What `torch.compile` calls with each of Dynamo's graphs, and the report on that."""

import functools
from collections.abc import Callable
from typing import Any

import torch

from ._report import Report
from ._rewrite import rewrite
from ._whole import without_back_end


def backend(
    module: Any,
    example_inputs: list[Any],
    mode: str | None = None,
    options: dict[str, Any] | None = None,
    name: str | None = None,
) -> Any:
    """Takes over message passing, and gives the rest of the graph to Inductor.

    `mode` and `options` are Inductor's. The option `dense_backend` names another back end for the
    rest, such as `aot_eager`, which needs no C++ compiler. The option `report` is a `Report` to
    fill.
    """
    options = dict(options or {})
    dense = options.pop("dense_backend", "inductor")
    if rewrite(module, options.pop("report", Report())):
        return without_back_end(module)
    if dense != "inductor":
        keywords = {key: value for key, value in [("mode", mode), ("options", options)] if value}
        return torch._dynamo.lookup_backend(dense)(module, example_inputs, **keywords)
    settings = torch._TorchCompileInductorWrapper(mode, options, None)
    return settings(module, example_inputs)


def explain(model: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Report:
    """Calls the model once, and reports what the back end takes over and what it leaves.

    Like `torch._dynamo.explain`, it makes Dynamo forget what it has compiled.
    """
    report = Report()
    collect = functools.partial(backend, options={"dense_backend": "eager", "report": report})
    original = getattr(model, "_orig_mod", None)
    if original is None:
        original = torch._dynamo.eval_frame.innermost_fn(model)
    torch._dynamo.reset()
    try:
        torch.compile(original, backend=collect)(*arguments, **keywords)
    finally:
        torch._dynamo.reset()
    return report
